"""Praise and complaint, with the real English sentence model."""

import pickle

import numpy as np
import pandas as pd
import pytest

from orangecontrib.textclustering import InputError, cluster_documents, load_clusters
from orangecontrib.textclustering.clusters.names import with_new_names
from orangecontrib.textclustering.clusters.tones import tone_kinds
from orangecontrib.textclustering.datasets import SURVEY
from orangecontrib.textclustering.naming.options import NamingOptions
from orangecontrib.textclustering.text import tone
from orangecontrib.textclustering.text.documents import Documents
from orangecontrib.textclustering.text.meaning import (
    ENGLISH,
    MULTILINGUAL,
    MissingModelError,
    SentenceModel,
    hub,
)
from orangecontrib.textclustering.text.passages import Passages
from orangecontrib.textclustering.text.tone import ToneJudge, choose_judge
from orangecontrib.textclustering.text.tone_examples import examples

#: Each text, and its tone in Food and in Service.
REVIEWS = {
    "Great food, rude waiter.": (1, -1),
    "The food was tasteless, but the waiter gave charming service.": (-1, 1),
    "Delicious food and a superb meal.": (1, None),
    "Horrible food, the meal was inedible.": (-1, None),
    "The food was not good.": (-1, None),
    "We had the food on Friday.": (0, None),
    "Our waiter gave wonderful service.": (None, 1),
    "The waiter ignored us, dreadful service.": (None, -1),
    "The waiter was not rude at all, and he was helpful.": (None, 1),
    "": (None, None),
}
TEXTS, KINDS = list(REVIEWS), np.array(list(REVIEWS.values()), float)
KNOWN = {"Food": ["food", "meal"], "Service": ["waiter", "service"]}
FRENCH = [
    "Le repas était très bon et le serveur est aimable.",
    "Nous ne sommes pas du tout contents.",
]


@pytest.fixture(scope="module")
def plain():
    found = cluster_documents(TEXTS, 2, known=KNOWN, meaning=True).locked()
    names = np.array(found.names)
    return found.check({row: names[~np.isnan(own)].tolist() for row, own in enumerate(KINDS)})


@pytest.fixture(scope="module")
def toned(plain):
    return plain.with_tones()


def same(first, second):
    return np.array_equal(first, second, equal_nan=True)


def judge():
    return ToneJudge(SentenceModel.find(ENGLISH))


def test_each_membership_is_judged_on_its_own_passages(plain, toned):
    assert plain.tones is None
    assert same(tone_kinds(toned.tones), KINDS)
    assert np.nanmax(np.abs(toned.tones)) <= 1
    assert toned.without_tones().tones is None
    with pytest.raises(InputError, match="with_tones"):
        plain.tone_shares()


def test_a_tone_does_not_depend_on_the_other_rows(toned):
    assert toned.on(TEXTS[:1]).tones[0] == pytest.approx(toned.tones[0], abs=1e-5)


def test_an_unclear_passage_takes_on_its_context_and_a_clear_one_does_not():
    texts = [
        "We had the fish. It was absolutely delicious.",
        "We had the fish. It was absolutely disgusting.",
        "Awful room. Awful food. Filthy pool. Terrible noise. The staff were wonderful.",
        "No comment",
    ]
    found = judge().passage_tones(Passages(Documents(texts)))
    assert np.sign(found).tolist() == [1, 1, -1, -1, -1, -1, -1, -1, 1, 0]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Friendly staff", 1),
        ("The nurses were caring", 1),
        ("The nurses weren't caring", -1),
        ("rooms were quiet", 1),
        ("no long waits", 1),
        ("Nothing could have been done better", 1),
        ("More could have been done", -1),
        ("The ceiling leaked onto our bed", -1),
        ("We came on a Wednesday", 0),
    ],
)
def test_plain_wordings_get_their_tone(text, kind):
    assert tone_kinds(judge().judge([text])) == kind


@pytest.mark.parametrize(
    "text",
    [
        "Nothing, the visit was perfect",
        "Can't fault the staff",
        "could not have been more efficient",
    ],
)
def test_a_denied_fault_is_praise(text):
    result = cluster_documents([text, "Awful food"], 1, known={"All": []}).add([0], "All")
    assert tone_kinds(result.with_tones().tones)[0, 0] == 1


def test_corrections_teach_similar_texts_and_no_others(tmp_path):
    waits = [
        f"We only had to queue for {n} minutes at the {place}"
        for n, place in enumerate(["desk", "bar", "till", "gate"], 2)
    ]
    others = ["Horrible food, the meal was inedible.", "The waiter ignored us, dreadful service."]
    result = cluster_documents([*waits, *others], 1, known={"All": []}, meaning=True)
    result = result.add(range(6), "All").with_tones()
    assert tone_kinds(result.tones)[3, 0] == -1
    taught = result.correct_tone([0, 1, 2], "All", 1)
    assert tone_kinds(taught.tones)[3, 0] > -1
    assert tone_kinds(taught.tones)[4:, 0].tolist() == [-1, -1]
    assert np.array_equal(taught.correct_tone([0, 1, 2], "All", None).tones, result.tones)
    assert tone_kinds(result.locked().correct_tone([0, 1, 2], "All", 1).tones)[3, 0] == -1
    taught.save(tmp_path / "saved")
    assert load_clusters(tmp_path / "saved").on(waits[3:]).tones[0, 0] == taught.tones[3, 0]


def test_an_answer_with_no_word_is_neutral():
    assert not judge().passage_tones(Passages(Documents(["👍", "❤️", "10/10"]))).any()


def test_the_passage_that_a_rule_finds_is_the_evidence_and_gives_the_tone():
    text = "Lovely weather. The car was slow and the toilets are filthy."
    found = cluster_documents([*REVIEWS, text], 2, known=KNOWN).with_rule("Food", "loo OR toilets")
    [(start, end)] = found.evidence(len(REVIEWS), "Food")
    assert text[start:end].endswith("the toilets are filthy.")
    assert tone_kinds(found.with_tones().tones[-1, 0]) == -1


def test_whole_documents_get_the_mean_of_their_passages():
    found = cluster_documents(TEXTS, 1, known={"All": ["food", "waiter"]}, passages=False)
    tones = found.add([0, 2, 3], "All").with_tones().tones[:, 0]
    assert tones[3] < -0.5 < tones[0] < 0.5 < tones[2]


def test_words_alone_judge_english_with_no_model(monkeypatch):
    monkeypatch.setattr(hub, "snapshot", lambda name: None)
    found = cluster_documents(TEXTS, 2, known=KNOWN)
    with pytest.raises(MissingModelError):
        found.with_tones(download=False)
    by_words = found.with_tones(meaning=False)
    assert tone_kinds(by_words.tones[[2, 3, 4], 0]).tolist() == [1, -1, -1]
    assert by_words.with_tones().placement.model.tone_judge.model is None


def test_a_language_that_cannot_be_judged_is_named(monkeypatch):
    english = SentenceModel.find(ENGLISH)
    for meaning in (False, ENGLISH):
        with pytest.raises(InputError, match="in French, so their tones cannot be judged"):
            choose_judge(Documents(FRENCH, "fr"), None, meaning)
    with pytest.raises(InputError, match="cannot be judged in Basque"):
        choose_judge(Documents(["Janaria oso ona zen"], "eu"), english)
    with pytest.raises(InputError, match="another language than English"):
        choose_judge(Documents(["Roedd bwyd ofnadwy", "Gwasanaeth ardderchog diolch"]), english)
    monkeypatch.setattr(hub, "snapshot", lambda name: None)
    with pytest.raises(MissingModelError, match=MULTILINGUAL):
        choose_judge(Documents(FRENCH, "fr"), english, may_download=False)


def test_a_new_batch_in_another_language_is_not_judged_as_english(toned, monkeypatch):
    find = hub.snapshot
    monkeypatch.setattr(hub, "snapshot", lambda name: None if name == MULTILINGUAL else find(name))
    with pytest.raises(MissingModelError, match=MULTILINGUAL):
        toned.on(Documents(FRENCH, "fr")).with_tones(download=False)


def test_a_multilingual_model_at_hand_is_used(monkeypatch):
    monkeypatch.setattr(tone, "_TRANSLATIONS", ("The children sleep", "The children are asleep"))
    model = SentenceModel.find(ENGLISH)
    assert choose_judge(Documents(FRENCH, "fr"), model) == ToneJudge(model, "fr")


def test_bars_add_up_to_the_shares(toned):
    weights = np.arange(1.0, 11)
    frame = toned.tone_shares(weights, non_answers=False)
    assert frame.loc["Food", ["praise", "neutral", "complaint"]].tolist() == [2, 1, 3]
    shares = toned.shares(weights, non_answers=False)
    assert frame.filter(like="share").sum(axis=1).tolist() == pytest.approx(shares.share.tolist())
    assert frame.attrs["base"] == shares.attrs["base"]


def test_a_correction_holds_for_one_cluster_and_can_be_taken_back(toned):
    corrected = toned.correct_tone([0], "Service", 1)
    assert corrected.tones[0].tolist() == [toned.tones[0, 0], 1]
    assert corrected.on(TEXTS[::-1]).tones[-1, 1] == 1
    assert corrected.merge(["Food", "Service"]).tones[0, 0] == 1
    assert corrected.group(["Food", "Service"]).tones[0, 0] == 1
    assert same(corrected.correct_tone([0], "Service", None).tones, toned.tones)
    with pytest.raises(InputError, match='Row 2 is not in "Service"'):
        toned.correct_tone([2], "Service", 1)
    with pytest.raises(InputError, match="1 for praise"):
        toned.correct_tone([0], "Food", 0.5)


def parts_of(result, name):
    """(documents,) give the tone of the part that each is in."""
    parts = [result.members(f"{name}: {part}") for part in ("complaints", "neutral", "praise")]
    assert np.array_equal(np.sum(parts, axis=0), result.members(name))
    return np.where(result.members(name), np.argmax(parts, axis=0) - 1, np.nan)


def test_a_split_by_tone_keeps_the_cluster_and_applies_to_new_texts(toned, tmp_path):
    split = toned.split_by_tone("Food")
    assert np.array_equal(split.memberships, toned.memberships)
    assert same(parts_of(split, "Food"), KINDS[:, 0])
    assert with_new_names(split.placement, NamingOptions()).subclusters.names[0] == "Food: praise"
    with pytest.raises(InputError, match="A group cannot"):
        toned.group(toned.names).split_by_tone(toned.placement.model.next_id)
    split.with_rule("Food", "zebra").save(tmp_path / "saved")
    new = ["Lovely food, a perfect meal", "Disgusting food", "Lovely zebra", "Awful zebra"]
    for meaning in (None, False):
        batch = load_clusters(tmp_path / "saved", meaning).on(new)
        assert parts_of(batch, "Food").tolist() == [1, -1, 1, -1]
    assert batch.placement.model.tone_judge.model is None


def test_a_split_by_tone_follows_corrections_made_before_and_after(toned):
    split = toned.correct_tone([2], "Food", -1).split_by_tone("Food")
    assert parts_of(split, "Food")[2] == -1
    split = split.correct_tone([3], "Food: complaints", 0).correct_tone([2], "Food", None)
    assert parts_of(split, "Food")[[2, 3]].tolist() == [1, 0]
    assert same(parts_of(split, "Food"), tone_kinds(split.tones[:, 0]))


def test_the_parts_stay_in_step_with_the_tones_while_a_cluster_is_taught():
    texts = pd.read_csv(SURVEY, keep_default_na=False).answer.tolist()
    found = cluster_documents(texts, 2, known={"Pool": [], "Staff": []}, meaning=True)
    split = found.with_tones().split_by_tone("Pool")
    taught = split.check({row: ["Pool"] * ("swim" in texts[row]) for row in split.to_check()})
    for result in (split, taught.with_strictness("Pool", -0.5)):
        free = ~result.decided()
        assert same(parts_of(result, "Pool")[free], tone_kinds(result.tones[free, 0]))


def test_no_split_changes_a_tone_and_each_part_has_its_own():
    answers = pd.read_csv(SURVEY, keep_default_na=False).answer
    texts = (answers + " " + answers[::-1].to_numpy()).tolist()
    found = cluster_documents(texts, 4, meaning=True).with_tones()
    for column, name in enumerate(found.names):
        split = found.split_by_tone(name)
        assert same(split.tones, found.tones)
        assert same(found.split(name, 2).tones, found.tones)
        assert same(parts_of(split, name), tone_kinds(found.tones[:, column]))


def test_files_and_pickles_keep_the_tones(toned, tmp_path):
    corrected = toned.correct_tone([2], "Food", 0)
    corrected.save(tmp_path / "saved")
    loaded = load_clusters(tmp_path / "saved")
    assert loaded.tones.shape == (0, 2)
    assert same(loaded.on(TEXTS).tones, corrected.tones)
    assert same(pickle.loads(pickle.dumps(corrected)).tones, corrected.tones)


def test_no_example_has_two_tones():
    tones = {(each.text.casefold(), each.tone) for each in examples() if each.weight == 1}
    assert len(tones) == len(dict(tones))


def test_a_corrected_tone_outlasts_changes_of_the_tree():
    result = cluster_documents(TEXTS, 2, known=KNOWN).with_tones(meaning=False).locked()
    split = result.split("Food", 2)
    part = next(id_ for id_ in split.subclusters.ids[:2] if split.members(id_)[3])
    in_whole, in_part = (split.correct_tone([3], each, 1) for each in ("Food", part))
    assert split.tones_of([part])[3] < 0
    assert in_whole.ungroup("Food").tones_of([part])[3] == 1
    assert in_whole.move_under([part], None).tones_of([part])[3] == 1
    assert in_part.split("Food", 2).tones_of(["Food"])[3] == 1
