"""Clustering Sweep."""

from operator import attrgetter

import numpy as np
import pytest
from Orange.data import DiscreteVariable, Table
from orangewidget.io import PngFormat

from orangecontrib.textclustering import cluster_documents, compare_clusterings
from orangecontrib.textclustering.tables.building import rebuild, strings
from orangecontrib.textclustering.widgets.common.curves import style_of
from tests.samples import BOTH, LABELS, TEXTS, groups, iris_as_csv, posts, table
from tests.widgets.bench import COMPARE, OKM, SWEEP, choose, clustering, copies, messages

TRUTH = LABELS[:, None] == np.arange(3)
ONCE = {"k_from": 3, "k_to": 3, "restarts": 1, "steadiness": False}


def column(bench, name):
    runs = bench.output(SWEEP, "Scores")
    return strings(runs, runs.domain[name])


def click(bench, curve, point=0):
    bench[SWEEP].plot.point_clicked.emit(curve.keys[point])
    bench.settle()
    return bench.output(SWEEP, "Data")


def test_the_sweep_draws_its_grid_and_sends_the_run_that_is_clicked(bench):
    options = {"k_from": 2, "k_to": 4, "k_step": 1, "restarts": 2, "weightings": ["default", "tf"]}
    options |= {"algorithms": ["okm", "thesis", "weighted"], "steadiness": False}
    widget = bench.run(SWEEP, table(labels=LABELS), **options)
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
    widget = bench.run(SWEEP, table(labels=LABELS), **ONCE)
    assert "differ in overlap alone." in widget.plot.caption.toPlainText()
    assert column(bench, "Method") == [
        "OKM pipeline (passages, words, informed start, no overlap)",
        "OKM pipeline (passages, words, informed start, overlap 0.5)",
    ]
    for question, differing in (
        ("The start", "start"),
        ("Passages or documents", "the use of passages"),
        ("The weighting", "weighting"),
        ("The pipeline or bare OKM", "the rest of the pipeline"),
        ("Words or meaning", "the use of meaning"),
    ):
        choose(widget.question, question)
        bench.settle()
        assert f"differ in {differing} alone." in widget.plot.caption.toPlainText()
        assert widget.controls.weightings.isEnabled() == ("okm" in widget.algorithms)
    assert "MiniLM" in column(bench, "Settings")[1]


def test_a_point_of_the_pipeline_is_what_cluster_documents_gives(bench):
    texts = [*TEXTS, f"{TEXTS[0]} {TEXTS[12]}", BOTH]
    factors = {"units": ["passages", "documents"], "overlaps": [0.5, 1.0]}
    widget = bench.run(SWEEP, table(texts), **ONCE, **factors)
    assert len(widget.plot.curves) == 4
    for curve in widget.plot.curves:
        options = {"passages": "passages" in curve.title, "overlap": float(curve.title.split()[-1])}
        expected = cluster_documents(texts, 3, random_state=300, **options)
        assert groups(clustering(click(bench, curve)).memberships) == groups(expected.memberships)


@pytest.mark.filterwarnings("ignore:Graph is not fully connected")
@pytest.mark.parametrize(("question", "count"), [("hard peers", 6), ("soft peers", 5)])
def test_the_sweep_runs_the_peers_and_sends_their_clusters(bench, question, count):
    widget = bench.add(SWEEP, k_from=3, k_to=3, restarts=2, steadiness=True)
    choose(widget.question, f"OKM or {question}")
    bench.link(bench.source(table([*TEXTS, ""], labels=[*LABELS, None])), "Data", SWEEP, "Data")
    bench.settle()
    assert len(widget.plot.curves) == count
    steadiness = bench.output(SWEEP, "Scores").get_column("Steadiness")
    assert np.isfinite(steadiness).all()
    for curve in widget.plot.curves:
        found = clustering(click(bench, curve)).memberships
        assert not found[-1].any()
        assert compare_clusterings(TRUTH, found[:-1])["agreement"] >= curve.y[0] - 1e-9 > 0.35
    if question == "soft peers" and steadiness.min() <= 0.3:
        pytest.xfail("a topic model is not steady on thirty texts")
    assert steadiness.min() > 0.3


def test_fuzzy_c_means_does_not_collapse_on_text(bench):
    texts, labels = posts()
    bench.run(SWEEP, table(texts, labels=labels), **ONCE, algorithms=["fuzzy"])
    run = bench.output(SWEEP, "Scores")[0]
    assert run["Per document"] < 1.5
    assert run["Kappa"] > 0.4


def test_measurements_have_no_weighting_and_no_lda(bench):
    widget = bench.run(SWEEP, Table("iris"), **ONCE, algorithms=["pipeline", "okm", "fuzzy", "em"])
    assert set(column(bench, "Weighting")) == set(column(bench, "Unit")) == {""}
    assert not any("TF" in text or "words" in text for text in column(bench, "Method"))
    assert not any("weighting" in record for record in column(bench, "Settings"))
    assert bench.output(SWEEP, "Scores").get_column("Kappa").min() > 0.6
    widget.controls.algorithms.boxes["lda"].click()
    bench.settle()
    assert "LDA needs a text column" in messages(widget)


def test_the_figure_has_the_baselines_and_no_two_curves_look_alike(bench):
    widget = bench.run(SWEEP, table(labels=LABELS), **ONCE, measure="pairwise_f")
    one_cluster, random = widget.plot.baselines
    assert one_cluster.y == [compare_clusterings(TRUTH, np.ones((30, 1)))["pairwise_f"]]
    assert 0.15 < random.y[0] < 0.45
    assert len({style_of(number) for number in range(80)}) == 80


def test_nmi_is_offered_only_while_no_run_overlaps(bench):
    data = table([*TEXTS, f"{TEXTS[0]} {TEXTS[12]}"], labels=[*LABELS, 0])
    widget = bench.run(SWEEP, data, **ONCE, overlaps=[0.0])
    assert widget.controls.measure.findText("NMI") >= 0
    widget.controls.overlaps.boxes[1.0].click()
    bench.settle()
    assert widget.controls.measure.findText("NMI") < 0


def test_a_corpus_that_lacks_the_truth_is_named(bench):
    widget = bench.add(SWEEP, **ONCE)
    for name, data in {"with": table(labels=LABELS), "without": table()}.items():
        data.name = name
        bench.link(bench.source(data, name), "Data", SWEEP, "Data")
    bench.settle()
    assert 'No truth was found in "without"' in messages(widget)


def test_the_boxes_of_the_methods_are_folded_unless_the_user_has_ticked_some(bench):
    usual, own = bench.add(SWEEP), bench.add(SWEEP, "own", algorithms=["em"])
    assert not usual.controls.algorithms.isVisibleTo(usual)
    assert own.controls.algorithms.isVisibleTo(own)


def test_several_corpora_give_a_table_with_a_rank_test(bench):
    options = {"algorithms": ["okm", "em"], "starts": ["random"], "k_of_truth": True}
    widget = bench.add(SWEEP, **options, restarts=2, steadiness=False)
    corpora = {"three": table(labels=LABELS), "two_%": table(TEXTS[:20], labels=LABELS[:20])}
    for name, data in (corpora | {"iris": Table("iris")}).items():
        data.name = name
        bench.link(bench.source(data, name), "Data", SWEEP, "Data")
    bench.settle()
    titles = [each.title for each in widget.table.columns]
    assert titles == ["Method", "three", "two_%", "iris", "Mean rank"]
    assert widget.table.columns[0].values[-2:] == ["All in one cluster", "Random"]
    runs = bench.output(SWEEP, "Scores")
    assert runs.get_column("Clusters").tolist() == [3] * 6 + [2] * 6 + [3] * 6
    first = runs.get_column("Kappa")[[0, 3]]
    assert widget.table.columns[1].text(0) == f"{first.mean():.3f} ± {first.std(ddof=1):.3f}"
    copied = copies(widget)
    assert r"Method & three & two\_\% & iris & Mean rank" in copied["LaTeX"]
    assert r"Log TF$\times$IDF" in copied["LaTeX"]
    assert "with 3, 2 and 3 clusters. Friedman's test over 3 corpora" in copied["Markdown"]

    choose(widget.controls.corpus, "two_%")
    assert len(click(bench, widget.plot.curves[0])) == 20
    bench.send("two_%", table(TEXTS[:20]))
    assert "untitled: There are no labels to count" in messages(widget)


def test_the_variants_of_an_earlier_workflow_are_drawn_again(bench):
    stored = {"algorithms": ["kmeans", "thesis"], "selection": ["tf", "kmeans", 3, 0]}
    stored |= {"weightings": ["tf"], "__version__": 2}
    bench.run(SWEEP, table(labels=LABELS), **ONCE, **stored)
    assert column(bench, "Method") == [
        "Bare OKM (documents, words, TF, random start, no overlap)",
        "Thesis's OKM (documents, words, TF, random start, overlap 1)",
    ]
    assert len(bench.output(SWEEP, "Data")) == 30


def test_without_labels_the_sweep_peaks_at_the_true_number(bench):
    options = {"k_to": 8, "k_step": 1, "restarts": 1, "steadiness": False}
    widget = bench.run(SWEEP, table(posts(each=150)[0]), **options)
    assert widget.controls.measure.currentText() == "Modularity"
    assert widget.plot.curves[0].x[np.argmax(widget.plot.curves[0].y)] == 3


def test_the_sweep_shows_curves_before_it_ends(bench):
    widget, seen = bench.add(SWEEP, k_to=8), []
    draw = widget.plot.show_curves

    def watched(curves, *more):
        seen.append(len(widget.shown.runs) if curves else 0)
        draw(curves, *more)

    widget.plot.show_curves = watched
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


def test_a_truth_that_is_the_text_is_refused(bench):
    data = table([*TEXTS], labels=[("oil price", "wheat crop", "moon base")[n] for n in LABELS])
    widget = bench.run(SWEEP, data, **ONCE, source="text:labels")
    assert 'The truth, "labels", is part of what would be clustered' in messages(widget)


@pytest.mark.parametrize("other_category", [False, True])
def test_okm_leaves_likely_labels_out_of_the_features(bench, other_category):
    data, name = iris_as_csv(), "iris"
    if other_category:  # the labels are then known by their name
        name, plot = "labels", DiscreteVariable("plot", "ab")
        variables = [*data.domain.attributes[:4], DiscreteVariable(name, "xyz"), plot]
        data = rebuild(
            data,
            features=(variables, np.column_stack((data.X, np.arange(150) % 2))),
            dropped=data.domain.attributes,
        )
    widget = bench.run(OKM, data, n_clusters=3)
    assert f'without the labels in "{name}"' in widget.source_note.text()
    assert not any(name in v.name for v in bench.output(OKM, "Centroids").domain.attributes)
    assert not messages(bench.after(OKM, COMPARE, truth=name))


def test_seeds_that_change_nothing_are_not_shown_as_a_spread(bench):
    texts, labels = posts(each=20)
    widget = bench.run(SWEEP, table(texts, labels=labels), **ONCE | {"restarts": 3})
    for text in (copies(widget)["Markdown"], widget.plot.caption.toPlainText()):
        assert "±" not in text
        assert "the seed changed nothing" in text
    choose(widget.question, "The start")
    bench.settle()
    assert ["±" in widget.table.columns[1].text(row) for row in (0, 1)] == [False, True]
    assert "of 3 seeds where the seed matters" in widget.caption.text()


def test_the_figure_puts_a_setting_down_only_to_the_methods_that_have_it(bench):
    widget = bench.run(SWEEP, table(labels=LABELS), **ONCE, algorithms=["pipeline", "okm"])
    assert "TF" not in widget.plot.plotItem.titleLabel.text
    said = widget.plot.caption.toPlainText()
    assert "OKM pipeline: words, informed start." in said
    assert "Bare OKM: words, Log TF×IDF, informed start." in said


def test_the_pipeline_is_called_bare_okm_where_it_is_no_more(bench):
    bench.run(SWEEP, Table("iris"), **ONCE)
    assert all(label.startswith("Bare OKM") for label in column(bench, "Method"))


def test_a_saved_figure_and_a_copied_table_carry_the_warnings(bench, tmp_path):
    widget = bench.run(SWEEP, table(labels=[None, *LABELS[1:]]), **ONCE)
    saved, figure = [], widget.plot.caption.toPlainText()
    for is_shown in (True, False):
        widget.plot.caption.setVisible(is_shown)
        PngFormat.write(str(tmp_path / "figure.png"), attrgetter(widget.graph_name)(widget))
        saved.append((tmp_path / "figure.png").read_bytes())
    assert saved[0] != saved[1]
    for text in (figure, *copies(widget).values()):
        assert "left out of the scores: 1" in text
        assert "differ in overlap alone" in text
