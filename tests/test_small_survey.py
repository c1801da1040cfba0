"""A few dozen short answers, with what real ones come with."""

import json

import numpy as np
import pytest

from orangecontrib.textclustering import InputError, cluster_documents, load_clusters, name_clusters
from orangecontrib.textclustering.__main__ import main
from tests.samples import by_words_fails, groups

ANSWERS = """\
Parking is too expensive|Could not find a parking space|The car park is always full
More parking spaces please|Parking fees are too high|Parking was a nightmare|Not enough parking
The car park is badly lit|Parking machine was broken|Cheaper parking for visitors
Hard to find parking in the morning|Parking spaces are too narrow
The food was cold|Food in the canteen is bland|More vegetarian food please
The canteen food is overpriced|Cold food and small portions|Better food options at lunch
Food quality has dropped|Lunch menu never changes, same food|Healthier food in the canteen
The food was too salty|Fresh food would be nice|Canteen runs out of food early
The wifi keeps dropping|Wifi is very slow|Cannot connect to the wifi|Wifi signal is weak upstairs
Slow wifi in the library|Wifi password changes too often|Please fix the wifi
Wifi connection drops every hour|Guest wifi is unreliable|Faster wifi needed
Wifi coverage is poor|The wifi login page is broken""".replace("\n", "|").split("|")
SUBJECTS = {frozenset(range(start, start + 12)) for start in (0, 12, 24)}
TOILETS = ["The toilets are dirty", "Dirty toilets again", "Toilets smell", "Blocked toilets"]
FOOTERS = [
    "\r\n\r\nKind regards,\r\nMaria Olsen\r\nCustomer Care, Nordvik Ltd",
    "\n\nSent from my Samsung Galaxy smartphone",
    "\n\nThis message is confidential and intended solely for the addressee. If you have\n"
    "received it in error, please notify the sender and delete it.",
]
both_views = pytest.mark.parametrize("meaning", [False, True])


@both_views
def test_the_automatic_number_keeps_its_subjects_whole(meaning):
    assert groups(cluster_documents(ANSWERS, meaning=meaning).memberships) == SUBJECTS


@both_views
def test_salutations_signatures_and_notices_change_nothing(meaning):
    letters = [f"Dear team,\n{text}{FOOTERS[row % 3]}" for row, text in enumerate(ANSWERS)]
    plain, found = (cluster_documents(texts, meaning=meaning) for texts in (ANSWERS, letters))
    assert groups(found.memberships) == SUBJECTS
    assert sorted(found.names) == sorted(plain.names)


@both_views
@pytest.mark.parametrize(
    "known", [{"Heating": ["cold rooms", "radiator"]}, {"Office space": []}, {"Slow delivery": []}]
)
@pytest.mark.xfail(reason="a subject that no text has takes two or three texts", strict=True)
def test_one_shared_word_does_not_hand_a_subject_to_a_known_cluster(meaning, known):
    assert cluster_documents(ANSWERS, 4, meaning=meaning, known=known).sizes[0] <= 1


@by_words_fails("the name's unknown word outweighs its common one")
def test_a_name_needs_only_its_subjects_word(meaning):
    found = cluster_documents(ANSWERS, 3, meaning=meaning, known={"Parking facilities": []})
    assert found.memberships[:12, 0].sum() == found.sizes[0] > 10


@both_views
def test_keywords_count_though_each_is_in_one_text(meaning):
    known = {"Price": ["expensive", "overpriced", "fees"]}
    added = cluster_documents(ANSWERS, 3, meaning=meaning).add_known(known)
    for found in (added, cluster_documents(ANSWERS, 4, meaning=meaning, known=known)):
        assert np.flatnonzero(found.members("Price")).tolist() == [0, 4, 15]


@both_views
def test_an_empty_known_cluster_takes_its_texts_when_they_come(meaning, tmp_path):
    found = cluster_documents(ANSWERS, 3, meaning=meaning).add_known({"Pool": ["swimming pool"]})
    found.save(tmp_path / "saved")
    assert not found.members("Pool").any()
    assert load_clusters(tmp_path / "saved").on(["The swimming pool is closed"]).members("Pool")[0]


@both_views
def test_a_subject_of_new_words_is_found_or_added_and_no_other_text_moves(meaning):
    later = cluster_documents(ANSWERS, 3, meaning=meaning).on([*ANSWERS, *TOILETS])
    for found in (later.cluster_rest(), later.add_known({"Toilets": []})):
        assert groups(found.memberships) == SUBJECTS | {frozenset(range(36, 40))}


def test_the_rest_is_one_cluster_if_it_is_one_subject():
    found = cluster_documents(ANSWERS, 3)
    again = found.discard([found.names[found.strongest[-1]]]).cluster_rest()
    assert groups(again.memberships) == SUBJECTS


@pytest.mark.parametrize(
    "sides", [("clean", "not clean"), ("like Office 2019", "like Office 2021")]
)
def test_a_name_takes_no_side_that_half_its_texts_are_against(sides):
    texts = [f"{thing} is {side}" for side in sides for thing in ("It", "This", "That", "All")]
    name = name_clusters([*texts, *ANSWERS[:12]], [0] * 8 + [1] * 12)[0]
    assert "not" not in name
    assert ("2019" in name) == ("2021" in name)


def test_a_late_german_negator_reaches_the_verb():
    texts = [f"WLAN funktioniert {where} nicht" for where in ("im Zimmer", "abends", "am Pool")]
    name = name_clusters([*texts, "Kaltes Essen", "Essen war kalt"], [0, 0, 0, 1, 1], "de")[0]
    assert "WLAN" in name
    assert "funktioniert" not in name or "nicht" in name


def test_what_cannot_be_done_is_said():
    found = cluster_documents(ANSWERS, 3)
    assert not found.search("€").any()
    with pytest.raises(InputError, match="no brackets"):
        found.search("NOT (wifi OR food)")
    with pytest.raises(InputError, match="no row 99"):
        found.move([99], 0)
    with pytest.raises(InputError, match="by name"):
        cluster_documents(ANSWERS, known=["wifi", "food"])


def printed(capsys, path, lines, *options):
    path.write_text("\n".join(lines), encoding="utf-8")
    assert main([str(path), "--json", *options]) == 0
    return {frozenset(c["documents"]) for c in json.loads(capsys.readouterr().out)["clusters"]}


QUOTED = [f'"{answer}"' for answer in ANSWERS]


@pytest.mark.parametrize(
    "lines",
    [
        ["answer", QUOTED[0], "", *QUOTED[1:]],
        ["Staff survey, May 2026", "id;answer", *(f"{n};{a}" for n, a in enumerate(ANSWERS))],
    ],
    ids=["a blank second answer", "a title with a comma"],
)
def test_files_as_people_save_them(capsys, tmp_path, lines):
    assert printed(capsys, tmp_path / "a.csv", lines) == SUBJECTS


def test_neither_time_stamps_nor_peoples_names_are_the_text(capsys, tmp_path):
    people = [f"{a} {b}" for a in ("Ann", "Bob", "Dora") for b in ("Lee", "Olsen", "Brown", "Ward")]
    words = "parking", "food", "wifi"
    rows = [
        f"1/{n % 28 + 1}/2026 10:{n:02}:11 AM,{people[n % 12]},{words[n // 12]}" for n in range(36)
    ]
    assert printed(capsys, tmp_path / "a.csv", ["when,who,comment", *rows], "-k", "3") == SUBJECTS


def test_saved_clusters_read_the_column_that_they_were_made_from(capsys, tmp_path):
    saved = str(tmp_path / "saved")
    printed(capsys, tmp_path / "a.csv", ["answer", *QUOTED], "--save", saved)
    rows = [
        f"Thanks for telling us and we will pass it on to team {n},{a}"
        for n, a in enumerate(QUOTED)
    ]
    assert printed(capsys, tmp_path / "b.csv", ["Reply,Answer", *rows], "--use", saved) == SUBJECTS
