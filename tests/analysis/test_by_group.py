"""Weights, copies of rows and crossed groups, in the shares and in their tests."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import mannwhitneyu, sem, t

from orangecontrib.textclustering import Clustering, InputError
from orangecontrib.textclustering.analysis.copied_rows import find_copies
from orangecontrib.textclustering.analysis.differences import in_words
from orangecontrib.textclustering.analysis.groups import ByGroup, Groups
from orangecontrib.textclustering.clusters.bases import Base
from orangecontrib.textclustering.tables.group_columns import read_groups
from tests.samples import plain_table

SEEDS = st.integers(0, 10**6)


def by_group(memberships, groups, weights=None, texts=()):
    names = [f"c{index}" for index in range(memberships.shape[1])]
    if not isinstance(groups, Groups):
        groups = Groups.of_categories("g", list("abcd"[: groups.max() + 1]), groups * 1.0)
    clustering = Clustering(memberships, memberships * 1.0, names)
    return ByGroup(clustering, groups, Base.of(len(memberships), weights), texts)


@given(SEEDS)
def test_whole_weights_give_the_shares_and_means_of_repeated_rows(seed):
    random = np.random.default_rng(seed)
    memberships, values = random.random((40, 3)) < 0.5, np.arange(40.0) % 4
    weights = random.integers(0, 4, 40) + (np.arange(40) < 4)
    rows = np.repeat(np.arange(40), weights)
    weighted = by_group(memberships, Groups.of_numbers("n", values), weights)
    repeated = by_group(memberships[rows], Groups.of_numbers("n", values[rows]))
    for name in ("shares", "shares_elsewhere", "overall"):
        assert getattr(weighted, name) == pytest.approx(getattr(repeated, name))
    assert weighted.means.means == pytest.approx(repeated.means.means)


@given(SEEDS, st.sampled_from([0.001, 7, 50_000]))
def test_equal_weights_of_any_size_change_nothing(seed, weight):
    random = np.random.default_rng(seed)
    memberships, groups = random.random((60, 3)) < 0.4, Groups.of_numbers("n", np.arange(60.0) % 3)
    plain, weighted = (by_group(memberships, groups, each) for each in (None, np.full(60, weight)))
    assert weighted.p_values == pytest.approx(plain.p_values)
    assert np.array(weighted.intervals) == pytest.approx(np.array(plain.intervals), abs=1e-6)


def test_without_weights_a_mean_has_students_interval_and_mann_and_whitneys_test():
    values, members = np.random.default_rng(0).integers(1, 6, 90) * 1.0, np.arange(90) < 30
    values[:10] = 5
    means = by_group(members[:, None], Groups.of_numbers("n", values)).means
    assert means.margins[0] == pytest.approx(t.ppf(0.975, 29) * sem(values[members]))
    expected = mannwhitneyu(values[members], values[~members], use_continuity=False).pvalue
    assert means.p_values[0] == pytest.approx(expected)


@pytest.mark.parametrize("heavy_members", [False, True])
def test_unequal_weights_neither_make_findings_nor_narrow_the_intervals(heavy_members):
    random, marked, covered = np.random.default_rng(0), [], []
    for _ in range(150):
        memberships = random.random((1500, 1)) < 0.06
        weights = (
            np.where(memberships[:, 0], 6, 1) if heavy_members else random.lognormal(0, 1, 1500)
        )
        found = by_group(memberships, Groups.of_numbers("n", np.arange(1500.0) % 2), weights)
        truth, (low, high) = 0.36 / 1.3 if heavy_members else 0.06, found.intervals
        marked.append((found.p_values <= 0.05).any())
        covered.append((low <= truth) & (truth <= high))
    assert np.mean(marked) <= 0.07
    assert np.mean(covered) >= 0.93


def test_a_difference_that_only_the_weights_show_is_marked():
    rows = np.arange(800)
    members, labels = rows % 4 < 2, rows % 2
    weights = np.where(members & (labels == 0), 3, 1)
    assert not by_group(members[:, None], labels).marks.any()
    assert in_words(by_group(members[:, None], labels, weights)) == [
        "“c0” is more common in a: 75% of those documents, against 50% of the others."
    ]


@pytest.mark.parametrize("copies", [np.full(200, 10), np.where(np.arange(200) < 5, 30, 1)])
def test_copies_never_turn_chance_into_a_finding_without_a_warning(copies):
    random, rows, warned = np.random.default_rng(0), np.repeat(np.arange(200), copies), 0
    texts = [f"answer {row}" for row in rows]
    for _ in range(30):
        memberships, labels = random.random((200, 6)) < 0.2, random.integers(0, 3, 200)
        found = by_group(memberships[rows], labels[rows], texts=texts)
        invented = (found.marks != 0) & (by_group(memberships, labels).p_values[:, :-1] > 0.1)
        assert found.rest_on_copies[:, :-1][invented].all()
        warned += bool(found.notices)
    assert warned > 20


def test_a_finding_that_holds_without_the_copies_gets_no_warning():
    labels = np.arange(100) % 2
    texts = [f"answer {row}" for row in range(100)]
    found = by_group(np.tile(labels, 3)[:, None] == 1, np.tile(labels, 3), texts=texts * 3)
    assert (found.copies.sum(), found.marks.any(), found.notices) == (200, True, ())


def test_a_short_answer_of_many_people_is_no_copy_but_a_long_one_is():
    long = "The very same long sentence, which no two people would type"
    texts = [*["Very good"] * 6, *[long] * 6, "one", "two", "three"]
    labels = np.arange(len(texts)) % 2
    assert np.flatnonzero(find_copies(texts, labels)).tolist() == [8, 9, 10, 11]
    twice = find_copies(texts * 2, np.tile(labels, 2))
    assert twice[np.array(texts * 2) == "Very good"].sum() == 6


def test_a_short_answer_in_one_group_is_a_copy_only_if_it_is_frequent():
    texts = [*["Fine"] * 2, *["Awful"] * 12, *map(str, range(30))]
    copies = find_copies(texts, (np.arange(len(texts)) >= 20) * 1)
    assert np.flatnonzero(copies).tolist() == list(range(3, 14))


def test_crossed_groups_are_compared_within_their_outer_group():
    rows = np.arange(800)
    teams = Groups.of_categories("team", ["A", "B"], rows % 2 * 1.0)
    months = Groups.of_categories("month", ["May", "June"], rows // 400 * 1.0)
    of_a = rows % 2 == 0
    found = by_group(np.column_stack((of_a, of_a & (rows >= 600))), teams.crossed(months))
    assert found.groups.names == ["A · May", "A · June", "B · May", "B · June"]
    assert found.marks.tolist() == [[0, 0, 0, 0], [-1, 1, 0, 0]]
    assert in_words(found) == [
        "In A, “c1” is more common in June: 50% of those documents, against 0% of the others there."
    ]


def test_too_many_pairs_get_a_message():
    many = Groups.of_categories("ward", list(map(str, range(40))), np.arange(40.0))
    with pytest.raises(InputError, match="makes 1,600 groups"):
        many.crossed(many)


@pytest.mark.parametrize(
    "months", [["Jan", "Feb", "Mar"], ["November", "December", "January"], ["Apr", "May", "Sept"]]
)
def test_the_names_of_months_are_periods_in_their_order(months):
    groups = read_groups(plain_table(["text"] * 4, month=[*months, None]), "month")
    assert (groups.periods, groups.labels.tolist()) == (tuple(months), [0, 1, 2, 3])
