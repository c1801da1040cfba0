import numpy as np
import pytest

from orangecontrib.textclustering import InputError, name_clusters
from orangecontrib.textclustering.text import LANGUAGES
from tests.samples import BAKING, FOOTBALL, LABELS, NAMES, SPACE, TEXTS


@pytest.mark.parametrize("source", ["cluster", "corpus"])
def test_names_are_the_noun_phrases_of_the_clusters(source):
    expected = ["football team", "chocolate cake", "space station"]
    assert name_clusters(TEXTS, LABELS, source=source) == expected
    assert name_clusters(TEXTS, LABELS[:, None] == np.arange(3), source=source) == expected


def test_the_thesis_takes_the_phrase_nearest_the_centroid_however_it_reads():
    texts = ["wheat prices rose sharply"] * 3 + ["wheat exports"] * 3 + FOOTBALL
    labels = np.repeat([0, 1], [6, 10])
    assert name_clusters(texts, labels, rule="thesis")[0] == "wheat exports"
    assert name_clusters(texts[:4] + FOOTBALL, labels[2:], rule="thesis")[0] == texts[0]


def test_given_phrases_are_the_only_candidates():
    phrases = ["referee", "the brown sugar", "distant planets", "unknown words"]
    names = name_clusters(TEXTS, LABELS, phrases=[p.removeprefix("the ") for p in phrases])
    assert names == ["referee", "brown sugar", "distant planet"]


def test_banned_words_are_kept_out_in_any_inflection():
    names = name_clusters(TEXTS, LABELS, banned_words=["\ufeffTeams", "chocolate cake", "SPACE\r"])
    assert not {"team", "space"} & set(" ".join(names).split())
    assert "chocolate cake" not in names


def test_no_two_names_are_alike_even_for_equal_clusters():
    memberships = np.column_stack([LABELS == 0] * 4 + [LABELS == 1])
    names = [frozenset(name.rstrip("s").split()) for name in name_clusters(TEXTS, memberships)]
    assert len(set(names)) == 5


def test_a_cluster_that_repeats_no_phrase_still_has_a_name():
    names = name_clusters([*FOOTBALL, "We bought a grand piano."], np.repeat([0, 1], [10, 1]))
    assert names[1] == "grand piano"


def test_a_cluster_with_two_subjects_gets_two_phrases():
    name = name_clusters(TEXTS, np.repeat([0, 1], [10, 20]))[1]
    assert set(name.split(", ")) == {"chocolate cake", "space station"}


def test_a_cluster_without_words_keeps_its_number():
    memberships = np.column_stack([np.arange(11) < 10, np.arange(11) == 10, np.zeros(11, bool)])
    assert name_clusters([*FOOTBALL, "the"], memberships)[1:] == ["C2", "C3"]


def test_signatures_addresses_and_markup_are_never_names():
    signature = " <div class='note'>&nbsp;</div> Acme Customer Care. http://acme.example.com/help"
    signed = [text + signature for text in FOOTBALL + BAKING] + SPACE
    assert set(name_clusters(signed, LABELS)) == NAMES
    assert "Acme" not in name_clusters(signed, np.repeat([0, 1], [20, 10]))[0]


def test_function_words_of_another_language_are_no_names():
    german = [
        f"Wir sind nicht mit dem {thing} gefahren, und das ist auch nicht so schlimm für uns."
        for thing in ("Zug", "Bus", "Zug", "Auto")
    ]
    name = name_clusters(TEXTS + german, np.append(LABELS, [3] * 4))[3]
    assert not set(name.lower().split()) & LANGUAGES["de"].stop_words


@pytest.mark.parametrize("memberships", [np.ones((3, 2)), np.full((30, 2), 0.5), np.zeros(30)])
def test_memberships_of_the_wrong_shape_are_refused(memberships):
    with pytest.raises(InputError, match="30 texts"):
        name_clusters(TEXTS, memberships)
