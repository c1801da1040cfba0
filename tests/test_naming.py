import numpy as np
import pytest

from orangecontrib.textclustering import InputError, cluster_documents, name_clusters
from orangecontrib.textclustering.naming import rules
from orangecontrib.textclustering.text import LANGUAGES
from tests.samples import BAKING, FOOTBALL, LABELS, NAMES, SPACE, TEXTS, lead, leads


@pytest.mark.parametrize("source", ["cluster", "corpus"])
def test_names_are_the_noun_phrases_of_the_clusters(source):
    names = name_clusters(TEXTS, LABELS, source=source)
    assert list(map(lead, names)) == ["football team", "chocolate cake", "space station"]
    assert name_clusters(TEXTS, LABELS[:, None] == np.arange(3), source=source) == names


def alone(texts, **options):
    """The name of some texts, beside others."""
    return name_clusters([*texts, *SPACE], np.repeat([0, 1], [len(texts), 10]), **options)[0]


RULE_CASES = {
    "says_more_than_a_word": (["crude oil"] * 3 + ["oil"] * 2, "crude oil"),
    "has_no_filler": (["Monday. cts. dividend"] * 3 + ["Monday. cts"], "dividend"),
    "has_substance": (["thing. parking"] * 3 + ["thing"], "parking"),
    "is_whole": (["Internal Revenue Code"] * 5 + ["Revenue Code"], "Internal Revenue Code"),
    "is_a_noun_phrase": (["explained. treatment"] * 3 + ["explained"], "treatment"),
}


@pytest.mark.parametrize("rule", rules.RULES, ids=lambda rule: rule.__name__)
def test_each_rule_is_needed(rule, monkeypatch):
    texts, right = RULE_CASES[rule.__name__]
    assert lead(alone(texts)) == right
    monkeypatch.setattr(rules, "RULES", [each for each in rules.RULES if each is not rule])
    assert lead(alone([f"{text} " for text in texts])) != right


def test_a_name_neither_starts_nor_ends_with_a_function_word():
    assert alone(["the cost of living is", "a cost of living and"] * 2) == "cost of living"


def test_one_writers_legal_notice_is_no_name():
    notice = " This message is confidential legal property and meant for the named recipient only."
    assert not {"message", "legal", "recipient"} & set(
        alone([t + notice for t in BAKING]).replace(",", "").split()
    )


def test_a_further_phrase_is_added_only_if_it_tells_more_or_the_user_asks():
    texts = ["hotel room"] * 8 + ["hotel room. Breakfast"] * 4
    assert [alone(texts, fuller_names=fuller) for fuller in (False, True)] == [
        "hotel room",
        "hotel room, Breakfast",
    ]


def test_meaning_prefers_the_phrase_that_is_true_of_all():
    texts = ["fruit. Tom"] * 2 + [
        "fresh fruit. Tom",
        "apple. Tom",
        "pear",
        "plum",
        "mango",
        "banana",
    ]
    assert [lead(alone(texts, meaning=meaning)) for meaning in (False, True)] == ["Tom", "fruit"]


def test_each_cluster_is_described_by_phrases_and_different_quotes():
    result = cluster_documents(TEXTS)
    for name, members, about in zip(
        result.names, result.memberships.T, result.descriptions, strict=True
    ):
        assert about.key_phrases[0] == lead(name)
        assert len({quote.text for quote in about.quotes}) in (2, 3)
        assert all(members[quote.document] for quote in about.quotes)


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
    assert set(name.split(", ")[:2]) == {"chocolate cake", "space station"}


def test_a_cluster_without_words_keeps_its_number():
    memberships = np.column_stack([np.arange(11) < 10, np.arange(11) == 10, np.zeros(11, bool)])
    assert name_clusters([*FOOTBALL, "the"], memberships)[1:] == ["C2", "C3"]


def test_signatures_addresses_and_markup_are_never_names():
    signature = " <div class='note'>&nbsp;</div> Acme Customer Care. http://acme.example.com/help"
    signed = [text + signature for text in FOOTBALL + BAKING] + SPACE
    assert leads(name_clusters(signed, LABELS)) == NAMES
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


def test_a_poor_phrase_is_not_added_to_a_good_one():
    assert alone(["parking. really"] * 4 + ["really", "parking"]) == "parking"
