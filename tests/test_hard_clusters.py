"""Small subjects, rare subjects, strays, copies and non-answers."""

import json

import numpy as np
import pandas as pd
import pytest

from orangecontrib.textclustering import Documents, cluster_documents
from orangecontrib.textclustering.tables.files import sample_corpora
from tests.samples import (
    BAKING,
    FOOTBALL,
    LABELS,
    SHARED,
    TEXTS,
    by_words_fails,
    groups,
    needs_shared,
    posts,
    true_groups,
)

both_ways = pytest.mark.parametrize("meaning", [False, True])
NON_ANSWERS = ["No comment", "n/a", "Don't know", "Nothing", "not sure, sorry", "None"] * 7
THINGS = "violin mortgage tomato bicycle dentist passport laptop umbrella kitten ferry".split()


def reposts(count):
    endings = ["wow", "so true", "read this", "finally", "at last", "please share"]
    base = "City council approves new tram lanes along the river after a long debate"
    return [f"RT @user{n}: {base} {endings[n % 6]}" for n in range(count)]


@both_ways
def test_rows_with_no_usable_text_change_nothing(meaning):
    texts = posts()[0]
    before, after = (
        cluster_documents(each, meaning=meaning) for each in (texts, [*texts, "", "of"])
    )
    assert np.array_equal(after.strengths[:-2], before.strengths)
    assert (after.names, after.subclusters.names) == (before.names, before.subclusters.names)


@both_ways
def test_ten_subjects_of_four_texts_are_ten_clusters(meaning):
    frames = ["My {}", "About the {}", "Which {}?", "This {} again"]
    found = cluster_documents(
        [f.format(thing) for thing in THINGS for f in frames], meaning=meaning
    )
    assert groups(found.memberships) == true_groups(np.repeat(range(10), 4))


@by_words_fails("the graph's sample has too few of the rare subjects' passages")
def test_rare_subjects_are_found_beside_a_huge_one(meaning):
    found = cluster_documents([*posts(("rec.sport.hockey",), 390)[0], *TEXTS[10:]], meaning=meaning)
    for first in (390, 400):
        own = found.memberships[first : first + 10].sum(axis=0)
        assert (2 * own / (10 + found.sizes)).max() > 0.6


@both_ways
def test_rare_subjects_beside_a_huge_one_are_found_among_the_rest(meaning):
    hockey = posts(("rec.sport.hockey",), 100)[0]
    found = cluster_documents(hockey, 2, meaning=meaning).on([*hockey, *TEXTS[10:]]).cluster_rest()
    for first in (100, 110):
        own = found.memberships[first : first + 10].sum(axis=0)
        assert (2 * own / (10 + found.sizes)).max() > 0.6


@both_ways
def test_a_stray_text_with_one_common_word_fits_nowhere(meaning):
    strays = ["Our sales team moves to the third floor", "My passport has no extra pages"]
    found = cluster_documents([*TEXTS, *strays], meaning=meaning)
    assert found.fits_nowhere().tolist() == [False] * 30 + [True] * 2


@both_ways
def test_a_phrase_that_all_texts_share_joins_nothing(meaning):
    texts = [f"Dear support people: {text}" for text in FOOTBALL + BAKING]
    assert groups(cluster_documents(texts, meaning=meaning).memberships) == true_groups(LABELS[:20])


@both_ways
def test_non_answers_are_one_cluster_and_leave_the_subjects_alone(meaning):
    found, alone = (
        cluster_documents(each, meaning=meaning) for each in (TEXTS + NON_ANSWERS, TEXTS)
    )
    assert found.sizes.tolist() == [42, 10, 10, 10]
    assert found.names[0] == "No answer"
    assert np.allclose(np.sort(found.strengths[:30, 1:]), np.sort(alone.strengths), atol=1e-3)
    assert (
        groups(cluster_documents(TEXTS + NON_ANSWERS, 3, meaning=meaning).memberships)
        == true_groups()
    )


@both_ways
def test_reposts_count_in_full_but_move_no_other_text(meaning):
    found = cluster_documents(TEXTS + reposts(60), meaning=meaning)
    assert groups(found.memberships) == true_groups(np.append(LABELS, [3] * 60))
    assert not {"rt", "wow"} & set(found.names[0].lower().split())


def test_texts_that_differ_in_a_negation_are_no_copies():
    letter = "I am {} with the parcel that your driver left at my door on the hill"
    counts = Documents([letter.format(w) for w in ["happy"] * 50 + ["not happy"] * 2]).counts()
    assert counts.counted[:50].sum() == 8
    assert counts.counted[50:].all()


@both_ways
def test_overlap_is_rare_among_single_subjects_but_two_subjects_get_both(meaning):
    found = cluster_documents(TEXTS, meaning=meaning)
    assert found.clusters_per_document == 1
    both = found.predict(
        [f"{first} {second}" for first, second in zip(FOOTBALL, BAKING, strict=True)]
    )
    assert (both.sum(axis=1) == 2).mean() >= 0.8


def test_each_document_of_a_cluster_is_in_one_of_its_subclusters():
    found = cluster_documents(posts(each=200)[0], 3).split(0).split(2, 3)
    fine = found.subclusters
    assert len(fine.names) == len(set(fine.names)) > 3
    assert np.array_equal(fine.memberships @ (fine.parents[:, None] == range(3)), found.memberships)


def found_in(case, meaning):
    texts = json.loads((SHARED / "cases" / f"{case}.json").read_text(encoding="utf-8"))["texts"]
    return cluster_documents(texts, meaning=meaning)


@needs_shared
@by_words_fails("subjects of four texts that share a word are joined")
def test_the_reference_case_of_small_subjects(meaning):
    found = found_in("many-small-subjects", meaning)
    assert groups(found.memberships) == true_groups(np.arange(40) // 4)


@needs_shared
@both_ways
def test_the_reference_case_of_strays(meaning):
    assert found_in("outliers-not-marked", meaning).fits_nowhere()[30:].all()


@needs_shared
@pytest.mark.xfail(reason="coffee and sugar share a cluster", strict=True)
def test_three_rare_subjects_are_not_lumped_beside_a_huge_one():
    stories = pd.read_csv(SHARED / "corpora" / "reuters-10788.csv.gz", keep_default_na=False)
    sizes = {"crude": 15, "coffee": 15, "sugar": 15, "earn": 700}
    chosen = pd.concat(stories[stories.labels == label][:size] for label, size in sizes.items())
    found = cluster_documents(list(chosen.title + ". " + chosen.text)).memberships
    for first in (0, 15, 30):
        assert (2 * found[first : first + 15].sum(axis=0) / (15 + found.sum(axis=0))).max() > 0.7


def test_two_clusters_of_many_subjects_are_families_not_one_subject_and_the_rest():
    texts = list(
        pd.read_csv(sample_corpora()["book-excerpts"], sep="\t", skiprows=[1, 2]).Text.dropna()
    )
    assert cluster_documents(texts, 2).sizes.min() >= len(texts) / 4


def test_misspellings_of_different_words_make_no_cluster():
    words = ("cappuccino", "espresso", "lemonade")
    wrong = [word[:cut] + word[cut + 1 :] for word in words for cut in (2, 3, 5, 6)]
    found = cluster_documents([*words * 3, *wrong], 3)
    labels = np.array([0, 1, 2] * 3 + [0] * 4 + [1] * 4 + [2] * 4)
    assert sorted(tuple(set(labels[own])) for own in found.memberships.T) == [(0,), (1,), (2,)]
