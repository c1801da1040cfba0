"""Clustering Sweep."""

import numpy as np
import pytest
from Orange.data import Table

from orangecontrib.textclustering import compare_clusterings
from tests.samples import LABELS, TEXTS, iris_as_csv, posts, table
from tests.widgets.bench import SWEEP, choose, clustering, messages

TRUTH = LABELS[:, None] == np.arange(3)


def test_the_sweep_draws_its_grid_and_sends_the_run_that_is_clicked(bench, tmp_path):
    options = {"k_from": 2, "k_to": 4, "k_step": 1, "restarts": 2, "weightings": ["default", "tf"]}
    algorithms = ["okm", "thesis", "weighted", "kmeans", "informed"]
    widget = bench.run(SWEEP, table(labels=LABELS), algorithms=algorithms, **options)
    runs = bench.output(SWEEP, "Scores")
    assert len(runs) == 3 * 2 * 5 * 2
    assert len(widget.plot.curves) == 10
    assert widget.plot.curves[0].y[1] == pytest.approx(1)
    choose(widget.controls.summary, "Best of the restarts")
    choose(widget.controls.measure, "Omega")
    assert bench.output(SWEEP, "Scores") is runs
    curve = widget.plot.curves[6]
    dots = [item for item in widget.plot.listDataItems() if getattr(item, "scatter", None)][6]
    dots.sigPointsClicked.emit(dots, dots.scatter.points()[2:], None)
    bench.settle()
    found = clustering(bench.output(SWEEP, "Data")).memberships
    assert compare_clusterings(TRUTH, found)["omega"] == pytest.approx(curve.y[2])
    widget.create_report_html()
    assert "<img" in widget.report_html or "<svg" in widget.report_html


def test_by_default_the_sweep_varies_overlap_alone_and_says_so(bench):
    widget = bench.run(SWEEP, table(labels=LABELS), k_to=5, restarts=1)
    assert "differ in: overlap. Held equal:" in widget.explanation.text()
    for question, differing in (("The start", "start"), ("Words or meaning", "words or meaning")):
        choose(widget.question, question)
        bench.settle()
        assert f"differ in: {differing}. " in widget.explanation.text()
    assert "MiniLM" in bench.output(SWEEP, "Scores").get_column("Settings")[1]


@pytest.mark.filterwarnings("ignore:Graph is not fully connected")
def test_the_sweep_runs_the_peers_and_sends_their_clusters(bench):
    widget = bench.add(SWEEP, k_from=3, k_to=3, restarts=2)
    choose(widget.question, "OKM or its peers")
    bench.link(bench.source(table([*TEXTS, ""], labels=[*LABELS, None])), "Data", SWEEP, "Data")
    bench.settle()
    assert len(widget.plot.curves) == 7
    runs = bench.output(SWEEP, "Scores")
    assert runs.get_column("Steadiness").min() > 0.3
    for curve in widget.plot.curves:
        widget.plot.point_clicked.emit(curve.keys[0])
        bench.settle()
        found = clustering(bench.output(SWEEP, "Data")).memberships
        assert not found[-1].any()
        assert compare_clusterings(TRUTH, found[:-1])["mean"] >= curve.y[0] - 1e-9 > 0.5


def test_without_labels_the_sweep_peaks_at_the_true_number(bench):
    options = {"k_to": 8, "k_step": 1, "restarts": 1, "steadiness": False}
    widget = bench.run(SWEEP, table(posts(each=150)[0]), **options)
    assert widget.controls.measure.currentText() == "Modularity"
    assert widget.plot.curves[0].x[np.argmax(widget.plot.curves[0].y)] == 3


def test_the_sweep_shows_curves_before_it_ends(bench):
    widget, seen = bench.add(SWEEP, k_to=8), []
    draw = widget.plot.show_curves
    widget.plot.show_curves = lambda curves, left: (
        seen.append(len(widget.runs)),
        draw(curves, left),
    )
    bench.link(bench.source(Table("iris")), "Data", SWEEP, "Data")
    bench.settle()
    assert any(0 < count < 18 for count in seen)
    assert seen[-1] == 18


def test_the_sweep_stops_at_the_number_of_different_documents(bench):
    widget = bench.run(SWEEP, table(TEXTS[:6]), restarts=1)
    assert set(bench.output(SWEEP, "Scores").get_column("Clusters")) == {2, 5}
    assert "Only 6 documents differ" in messages(widget)


@pytest.mark.parametrize("source", ["", "features"])
def test_the_truth_is_never_a_feature(bench, source):
    options = {"k_from": 3, "k_to": 3, "restarts": 1, "truth": "iris", "source": source}
    bench.run(SWEEP, Table("iris"), **options)
    expected = bench.output(SWEEP, "Scores").get_column("Omega").tolist()
    bench.send("input", iris_as_csv())
    assert bench.output(SWEEP, "Scores").get_column("Omega").tolist() == expected
