"""Clusters by Group, and its statistics."""

import numpy as np
import pytest
from Orange.data import ContinuousVariable, TimeVariable

from orangecontrib.textclustering import Clustering
from orangecontrib.textclustering.analysis.differences import differences, in_words
from orangecontrib.textclustering.analysis.groups import ByGroup, Groups
from orangecontrib.textclustering.clusters.bases import Base
from orangecontrib.textclustering.tables.building import rebuild
from tests.samples import BOTH, LABELS, TEXTS, table
from tests.widgets.bench import GROUPS, OKM, choose, messages

RANDOM = np.random.default_rng(0)


def by_group(memberships, groups, weights=None, texts=()):
    names = [f"c{index}" for index in range(memberships.shape[1])]
    return ByGroup(
        Clustering(memberships, memberships * 1.0, names),
        groups,
        Base.of(len(memberships), weights),
        texts,
    )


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
        marked += bool(differences(by_group(memberships, groups)))
    assert marked <= 0.07 * 300


def test_a_planted_difference_is_marked_and_said_in_words():
    sides, said = np.repeat([0.0, 1], 500), []
    for _ in range(100):
        memberships = RANDOM.random((1000, 20)) < 0.1
        memberships[500:, 0] = RANDOM.random(500) < 0.2
        said += in_words(
            by_group(memberships, Groups.of_categories("g", ["old", "young"], sides)), 1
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
    assert "ghastly queue: 100%, against 0%" in widget.findings.toPlainText()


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
    assert (widget.chart.chart.kind, len(widget.chart.chart.series)) == ("lines", 2)


def test_every_clusters_mean_is_drawn_with_room_for_its_name_and_is_sent(bench):
    labels = np.arange(400) % 40
    data = table([TEXTS[0]] * 400, Cluster=[f"C{label + 1}" for label in labels])
    data = rebuild(data, features=([ContinuousVariable("rating")], labels[:, None] * 1.0))
    chart = bench.run(GROUPS, data, group_by="rating").chart
    assert len(chart.chart.categories) == 40
    assert chart.minimumHeight() > 40 * chart.fontMetrics().height()
    counts = bench.output(GROUPS, "Counts")
    means = dict(
        zip(counts.get_column("Cluster"), counts.get_column("Cluster's mean"), strict=True)
    )
    assert means == pytest.approx({f"C{label + 1}": label for label in range(40)})
    assert "Further differences, marked" in bench[GROUPS].findings.toPlainText()


def survey(**more):
    """Three subjects of ten answers each, of which the first weighs eight times as much."""
    data = table(Cluster=[f"C{label + 1}" for label in LABELS], region=["N", "S"] * 15, **more)
    weights = np.where(LABELS == 0, 2.4, 0.3)
    return rebuild(data, features=([ContinuousVariable("weight")], weights[:, None]))


def shares(bench):
    return bench.output(GROUPS, "Counts").get_column("Share")[::2].tolist()


def test_a_column_weights_the_shares_and_the_table_says_so(bench):
    widget = bench.run(GROUPS, survey())
    assert shares(bench) == pytest.approx([1 / 3] * 3)
    assert widget.legend.text().startswith("Base: 30 documents. ")
    choose(widget.controls.weights, "weight")
    bench.settle()
    assert shares(bench) == pytest.approx([0.8, 0.1, 0.1])
    counts, base = (
        bench.output(GROUPS, "Counts"),
        "Base: 30 documents; weighted (effective size 15).",
    )
    assert (set(counts.get_column("Count")), set(counts.get_column("Base"))) == ({5}, {base})
    assert widget.legend.text().startswith(base)
    bench.send("input", table(Cluster=["C1", "C2"] * 15, region=["N", "S"] * 15))
    assert '"weight", which was chosen for the weights, is not in the data' in messages(widget)


def test_row_weights_are_used_unless_the_user_declines(bench):
    data = survey()
    with data.unlocked_reference():
        data.W = data.X[:, 0].copy()
    widget = bench.run(GROUPS, data)
    assert shares(bench) == pytest.approx([0.8, 0.1, 0.1])
    assert "weighted by the table's row weights" in widget.note.text()
    choose(widget.controls.weights, "None")
    bench.settle()
    assert shares(bench) == pytest.approx([1 / 3] * 3)


def test_non_answers_can_be_left_out_of_the_base(bench):
    texts = [*TEXTS[:20], *["n/a", "", "No comment", "?!", "Don't know"] * 4]
    data = table(texts, Cluster=["C1"] * 10 + ["C2"] * 10 + [None] * 20, side=["a", "b"] * 20)
    widget = bench.run(GROUPS, data)
    assert shares(bench) == [0.25, 0.25]
    widget.controls.without_non_answers.click()
    bench.settle()
    assert shares(bench) == [0.5, 0.5]
    assert widget.legend.text().startswith("Base: 20 documents, without 20 non-answers.")
    bench.send("input", table(["n/a"] * 4, Cluster=["C1", "C2"] * 2, side=["a", "b"] * 2))
    assert "Every text is a non-answer" in messages(widget)


def test_copies_of_rows_get_a_warning(bench):
    sides = ["a"] * 7 + ["b"] * 3 + ["a"] * 3 + ["b"] * 7
    columns = {"Cluster": ["C1"] * 10 + ["C2"] * 10, "side": sides}
    widget = bench.run(GROUPS, table(TEXTS[:20], **columns))
    assert (messages(widget), widget.result.found.marks.any()) == ("", False)
    bench.send("input", table(TEXTS[:20] * 5, **{name: 5 * c for name, c in columns.items()}))
    assert "80 rows repeat the text and the group of another" in messages(widget)
    assert "Without the copies of rows, this may be chance" in widget.findings.toPlainText()


def test_a_group_is_crossed_with_months_and_each_pair_has_its_size_and_words(bench):
    data = table(team=["A", "B"] * 15, month=["Dec", "Jan", "Feb"] * 10)
    clustered = bench.result(OKM, data, n_clusters=3)
    widget = bench.run(GROUPS, clustered, group_by="team")
    choose(widget.controls.then_by, "month")
    bench.settle()
    counts, found = bench.output(GROUPS, "Counts"), widget.result.found
    pairs = list(zip(counts.get_column("team"), counts.get_column("month"), strict=True))
    assert pairs == [(team, month) for team in "AB" for month in ("Dec", "Jan", "Feb")] * 3
    for row, (team, month) in zip(counts, pairs, strict=True):
        members = found.clustering.memberships[
            :, found.clustering.names.index(row["Cluster"].value)
        ]
        own = [d["text"].value for d in data[members] if (d["team"], d["month"]) == (team, month)]
        assert row["Count"] == len(own)
        words = row["Words"].value.lower().split(", ")
        assert len(words) == 5
        assert all(word[:4] in " ".join(own).lower() for word in words)
    assert (widget.chart.chart.kind, len(widget.chart.chart.series)) == (
        "lines",
        2,
    )  # a line for each team
    widget.table.select_cells([[found.clustering.names[0], "B · Jan"]])
    bench.settle()
    chosen = bench.output(GROUPS, "Selected Data")
    assert {(d["team"].value, d["month"].value) for d in chosen} == {("B", "Jan")}
