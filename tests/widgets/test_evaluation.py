"""Compare Clusterings, Clustering Sweep and Grade Names."""

import numpy as np
import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QApplication, QPushButton
from Orange.data import ContinuousVariable, Table
from orangecontrib.text.topics import LdaWrapper, LsiWrapper, NmfWrapper
from orangecontrib.text.vectorization import BowVectorizer

from orangecontrib.textclustering import compare_clusterings
from orangecontrib.textclustering.tables.building import rebuild
from tests.samples import BOTH, LABELS, TEXTS, posts, table
from tests.widgets.bench import COMPARE, GRADES, OKM, SWEEP, choose, clustering, messages

TRUTH = LABELS[:, None] == np.arange(3)


def compare(bench, *tables, **settings):
    widget = bench.add(COMPARE, **settings)
    for number, data in enumerate(tables):
        bench.link(bench.source(data, f"method {number}"), "Data", COMPARE, "Data")
    bench.settle()
    return widget


def scores(bench, column, name=COMPARE):
    output = bench.output(name, "Scores")
    return dict(zip(output.get_column("Method"), output.get_column(column), strict=True))


def test_methods_are_scored_beside_the_baselines(bench):
    data = table(labels=LABELS)
    widget = compare(bench, bench.result(OKM, data), table(labels=LABELS, Cluster=LABELS // 2))
    omega = scores(bench, "Omega")
    assert list(omega) == ["OKM", "method 1", "All in one cluster", "Random"]
    lumped = compare_clusterings(TRUTH, LABELS[:, None] // 2 == np.arange(2))
    assert list(omega.values())[:3] == pytest.approx([1, lumped["omega"], 0])
    assert abs(omega["Random"]) < 0.15
    row = widget.view.columns[0].values.index("Omega")
    assert [column.bold[row] for column in widget.view.columns[1:]] == [True, False, False, False]
    assert widget.view.columns[1].text(row) == "1.000 ± 0.000"
    assert "OKM leads method 1" in widget.explanation.toPlainText()
    assert "more than chance" in widget.explanation.toPlainText()
    assert "random_state: 0" in scores(bench, "Settings")["OKM"]
    assert "scikit-learn" in scores(bench, "Settings")["method 1"]


def test_rows_are_named_after_their_widgets_and_none_is_dropped_in_silence(bench):
    bench.run("k-Means", Table("iris"))
    bench.after("input", "Distances")
    bench.after("Distances", "Hierarchical Clustering", output="Distances", selection_method=2)
    widget = bench.add(COMPARE)
    for sender in ("k-Means", "Hierarchical Clustering", bench.source(None, "broken")):
        bench.link(sender, "Data", COMPARE, "Data")
    bench.settle()
    settings = scores(bench, "Settings")
    assert list(settings)[:2] == ["k-Means", "Hierarchical Clustering"]
    assert "linkage: Ward" in settings["Hierarchical Clustering"]
    assert '"broken"' in messages(widget)


def test_the_scores_are_copied_as_latex_and_markdown(bench):
    widget = bench.add(COMPARE)
    data = table(labels=LABELS, Cluster=LABELS)
    bench.link(bench.source(data, "50% of a|b_c"), "Data", COMPARE, "Data")
    bench.settle()
    copied = {}
    for button in widget.controlArea.findChildren(QPushButton):
        button.click()
        copied[button.text()] = QApplication.clipboard().text()
    assert r"Score & 50\% of a$|$b\_c & All in one cluster" in copied["LaTeX"]
    assert r"Omega & \textbf{1.000 $\pm$ 0.000}" in copied["LaTeX"]
    assert r"| Score | 50% of a\|b\_c |" in copied["Markdown"]


@pytest.mark.parametrize("form", ["separated", "yes/no"])
def test_the_truth_may_overlap(bench, form):
    data = table([*TEXTS, BOTH], labels=[*LABELS, "0; 1"])
    if form == "yes/no":
        flags = np.vstack((TRUTH, [1, 1, 0])).astype(float)
        data = rebuild(
            table([*TEXTS, BOTH]), features=(list(map(ContinuousVariable, "abc")), flags)
        )
    widget = compare(bench, bench.result(OKM, data))
    choose(widget.controls.truth, "labels" if form == "separated" else "Yes/no columns")
    bench.settle()
    assert scores(bench, "Mean")["OKM"] == pytest.approx(1)


def test_rows_are_matched_by_text_when_their_ids_are_new(bench):
    order = np.random.default_rng(0).permutation(30)
    again = table([TEXTS[row] for row in order], Cluster=LABELS[order])
    compare(bench, table(labels=LABELS, Cluster=LABELS), again)
    assert scores(bench, "Mean")["method 1"] == pytest.approx(1)


@pytest.mark.parametrize("texts", [TEXTS[:29], [*TEXTS[:29], BOTH]])
def test_different_documents_get_a_message(bench, texts):
    widget = compare(bench, table(Cluster=LABELS), table(texts, Cluster=LABELS[: len(texts)]))
    assert "different documents" in messages(widget)
    assert bench.output(COMPARE, "Scores") is None


@pytest.mark.parametrize("model", [LdaWrapper, LsiWrapper, NmfWrapper])
def test_topic_models_are_cut_at_a_threshold(bench, model):
    data = table(labels=LABELS)
    topics = model(num_topics=3).fit_transform(BowVectorizer().transform(data))
    widget = compare(bench, bench.result(OKM, data), topics, topic_percent=1)
    loose = scores(bench, "Per document")["method 1"]
    widget.controls.topic_percent.setValue(100)
    bench.settle()
    assert scores(bench, "Per document")["method 1"] == 1 < loose


def test_without_a_truth_methods_are_compared_with_each_other(bench):
    compare(bench, bench.result(OKM, table()), table(Cluster=LABELS))
    assert scores(bench, "Agreement")["OKM"] == pytest.approx(1)
    cohesion = scores(bench, "Cohesion")
    assert cohesion["OKM"] > cohesion["Random"] > cohesion["All in one cluster"]


def test_missing_labels_one_cluster_and_no_cluster_have_defined_scores(bench):
    labels = [None] * 5 + list(LABELS[5:])
    nobody = table(Cluster=[1, *[None] * 30], texts=["x", *TEXTS])[1:]
    widget = compare(bench, table(labels=labels, Cluster=[0] * 30), nobody)
    assert "left out of the scores: 5" in messages(widget)
    assert np.isfinite(bench.output(COMPARE, "Scores").X).all()
    assert scores(bench, "Unclustered")["method 1"] == 1


def test_a_cell_of_the_heat_map_sends_its_documents(bench):
    widget = compare(bench, table(labels=LABELS, Cluster=np.arange(30) % 2))
    model = widget.heat_map.model()
    assert model.counts.tolist() == [[5, 5, 5], [5, 5, 5]]
    widget.heat_map.setCurrentIndex(model.index(1, 2))
    bench.settle()
    assert bench.output(COMPARE, "Selected Data").documents == TEXTS[21::2]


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


def named(*names):
    return table(Cluster=[names[label] for label in LABELS])


def grade_all(bench, widget, grade_of):
    asked = []
    while widget.position < len(widget.items):
        asked.append(widget.name_label.text())
        QTest.keyClick(widget, str(grade_of(asked[-1])))
    bench.settle()
    return asked


def test_names_are_graded_blind_once_and_never_lost(bench):
    widget = bench.add(GRADES)
    bench.link(bench.source(named("good a", "good b", "poor"), "first"), "Data", GRADES, "Data")
    bench.link(bench.source(named("Poor", "fair a", "fair b"), "second"), "Data", GRADES, "Data")
    bench.settle()
    assert "first" not in widget.count_label.text() + widget.documents.toPlainText().split("\n")[0]
    assert len(grade_all(bench, widget, lambda name: "pfg".index(name[0].lower()))) == 5
    assert scores(bench, "Score", GRADES) == pytest.approx({"first": 2 / 3, "second": 1 / 3})
    assert scores(bench, "Share of 2", GRADES) == pytest.approx({"first": 2 / 3, "second": 0})

    bench.send("second", None)
    bench.send("first", None)
    assert len(bench.output(GRADES, "Grades")) == 5
    bench.send("first", named("good a", "new", "fair b")[::-1])
    assert grade_all(bench, widget, lambda name: 0) == ["new"]
    QTest.keyClick(widget, Qt.Key_Left)
    shown = widget.name_label.text()
    QTest.keyClick(widget, "2")
    assert [row[3] for row in widget.grades if row[1] == shown] == [2]
    bench.send("first", table(TEXTS[:3], Cluster=["good a"] * 3))
    assert widget.name_label.text() == "good a"  # another corpus


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "tab"])
def test_grades_are_saved_read_back_and_merged(bench, tmp_path, suffix):
    data = named("a", "b", "1984")
    first = bench.run(GRADES, data, "first")
    grade_all(bench, first, lambda name: 2)
    bench.output("first", "Grades").save(str(tmp_path / f"grades.{suffix}"))
    second = bench.run(GRADES, data)
    bench.link(bench.source(Table(str(tmp_path / f"grades.{suffix}"))), "Data", GRADES, "Grades")
    bench.settle()
    assert second.name_label.text() == "All names are graded."
    second.controls.ask_again.click()
    assert len(grade_all(bench, second, lambda name: 1)) == 3
    assert list(scores(bench, "Score", GRADES).values()) == [0.75]
    assert "agree on 0% of 3 names" in second.agreement.text()
    second.controls.grader.setText("B")
    second._grader_changed()
    assert [row[2] for row in second.grades].count("B") == 3


def test_numbered_clusters_and_broken_grades_get_messages(bench):
    widget = bench.run(GRADES, named("C1", "C2", "C3"))
    bench.link(bench.source(Table("iris")), "Data", GRADES, "Grades")
    bench.settle()
    assert "Cluster Namer" in messages(widget)
    assert 'no column "Corpus"' in messages(widget)


def test_a_method_that_has_never_sent_anything_is_named_and_the_others_keep_their_names(bench):
    widget = bench.add(COMPARE)
    bench.add("k-Means", "Idle")
    for title in ("First", "Second"):
        bench.after(bench.source(table()), OKM, title)
    bench.link("First", "Data", COMPARE, "Data")
    bench.settle()
    bench.link("Idle", "Data", COMPARE, "Data")
    bench.settle()
    assert '"Idle"' in messages(widget)
    bench.link("Second", "Data", COMPARE, "Data")
    bench.settle()
    assert '"Idle"' in messages(widget)
    assert list(widget.result.comparison.methods) == ["First", "Second"]
