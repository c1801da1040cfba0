"""Clusters by Group, and its statistics."""

import numpy as np
import pytest
from Orange.data import ContinuousVariable, TimeVariable

from orangecontrib.textclustering import Clustering
from orangecontrib.textclustering.review.groups import ByGroup, Groups
from orangecontrib.textclustering.tables.building import rebuild
from tests.samples import BOTH, TEXTS, table
from tests.widgets.bench import GROUPS, choose

RANDOM = np.random.default_rng(0)


def by_group(memberships, groups):
    names = [f"c{index}" for index in range(memberships.shape[1])]
    return ByGroup(Clustering(memberships, memberships * 1.0, names), groups)


@pytest.mark.parametrize("kind", ["category", "number"])
def test_shuffled_groups_are_seldom_marked(kind):
    memberships, marked = RANDOM.random((600, 12)) < np.linspace(0.02, 0.4, 12), 0
    values = RANDOM.integers(0, 4, 600) * 1.0 if kind == "category" else RANDOM.lognormal(0, 2, 600)
    for _ in range(300):
        shuffled = RANDOM.permutation(values)
        groups = (
            Groups.of_numbers("n", shuffled)
            if kind == "number"
            else Groups.of_categories("g", list("abcd"), shuffled)
        )
        marked += bool(by_group(memberships, groups).findings())
    assert marked <= 0.07 * 300


def test_a_planted_difference_is_marked_and_said_in_words():
    sides, said = np.repeat([0.0, 1], 500), []
    for _ in range(100):
        memberships = RANDOM.random((1000, 20)) < 0.1
        memberships[500:, 0] = RANDOM.random(500) < 0.2
        said += by_group(memberships, Groups.of_categories("g", ["old", "young"], sides)).findings(
            1
        )
    assert sum(line.startswith("“c0” is more common in young") for line in said) >= 80


@pytest.mark.parametrize(
    ("days", "first"),
    [
        (20, "2021-01-01"),
        (150, "week of 2020-12-28"),
        (700, "2021-01"),
        (2000, "2021 Q1"),
        (9000, "2021"),
    ],
)
def test_periods_suit_the_span(days, first):
    groups = Groups.of_times("t", np.append(1609459200 + 86400.0 * np.arange(days), np.nan))
    assert (groups.names[0], groups.names[-1], groups.sizes.sum()) == (first, "(missing)", days + 1)


def test_every_membership_counts_and_a_cell_sends_its_documents_and_phrases(bench):
    texts = [
        f"{text} {'Ghastly queue' if row % 2 else 'Lovely'} {row}x"
        for row, text in enumerate(TEXTS[:20])
    ]
    data = table(
        [*texts, BOTH],
        labels=["a"] * 10 + ["b"] * 10 + ["a;b"],
        side=["odd" if r % 2 else "even" for r in range(20)] + [None],
    )
    widget = bench.run(GROUPS, data, clustering="labels", selection=[["a", "odd"]])
    counts = bench.output(GROUPS, "Counts")
    assert list(counts.get_column("Group")[:3]) == ["even", "odd", "(missing)"]
    assert counts.get_column("Count").tolist() == [5, 5, 1, 5, 5, 1]
    assert bench.output(GROUPS, "Selected Data").documents == texts[1:10:2]
    assert "Ghastly queue: 100%, against 0%" in widget.findings.toPlainText()


def test_a_number_gives_each_clusters_mean_and_a_date_gives_lines(bench):
    variables = [ContinuousVariable("rating"), TimeVariable("date", have_date=1)]
    values = np.column_stack((np.repeat([1.0, 5], 15), 86400.0 * np.arange(30)))
    data = rebuild(table(Cluster=np.repeat(["C1", "C2"], 15)), features=(variables, values))
    widget = bench.run(GROUPS, data, group_by="rating")
    assert (
        "rating is higher: 5.00 on average, against 3.00 overall" in widget.findings.toPlainText()
    )
    choose(widget.controls.group_by, "date")
    bench.settle()
    assert len(widget.chart.plotItem.listDataItems()) == 2


def test_every_clusters_mean_is_drawn_with_room_for_its_name_and_is_sent(bench):
    labels = np.arange(400) % 40
    data = table([TEXTS[0]] * 400, Cluster=[f"C{label + 1}" for label in labels])
    data = rebuild(data, features=([ContinuousVariable("rating")], labels[:, None] * 1.0))
    chart = bench.run(GROUPS, data, group_by="rating").chart
    assert len(chart.getAxis("left")._tickLevels[0]) == 40
    assert chart.minimumHeight() > 40 * chart.fontMetrics().height()
    counts = bench.output(GROUPS, "Counts")
    means = dict(
        zip(counts.get_column("Cluster"), counts.get_column("Cluster's mean"), strict=True)
    )
    assert means == pytest.approx({f"C{label + 1}": label for label in range(40)})
    assert "more, marked" in bench[GROUPS].findings.toPlainText()
