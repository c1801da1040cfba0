"""Compare Clusterings."""

import numpy as np
import pytest
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.projection import PCA
from orangecontrib.text.topics import LdaWrapper, LsiWrapper, NmfWrapper
from orangecontrib.text.vectorization import BowVectorizer

from orangecontrib.textclustering import compare_clusterings
from orangecontrib.textclustering.base.progress import silent
from orangecontrib.textclustering.tables.building import rebuild
from orangecontrib.textclustering.tables.inputs import Input, Sender
from orangecontrib.textclustering.tables.methods import compare_tables
from tests.samples import BOTH, LABELS, TEXTS, iris_as_csv, table
from tests.widgets.bench import (
    COMPARE,
    EXPLORER,
    NAMER,
    OKM,
    WEIGHTING,
    choose,
    copies,
    messages,
    scores,
)
from tests.widgets.test_right_input import strings
from tools.canvas import on_result

TRUTH = LABELS[:, None] == np.arange(3)


def compare(bench, *tables, **settings):
    widget = bench.add(COMPARE, **settings)
    for number, data in enumerate(tables):
        bench.link(bench.source(data, f"method {number}"), "Data", COMPARE, "Data")
    bench.settle()
    return widget


def test_methods_are_scored_beside_the_baselines(bench):
    data = table(labels=LABELS)
    widget = compare(bench, bench.result(OKM, data), table(labels=LABELS, Cluster=LABELS // 2))
    omega = scores(bench, "Omega")
    assert list(omega) == ["OKM", "method 1", "All in one cluster", "Random"]
    lumped = compare_clusterings(TRUTH, LABELS[:, None] // 2 == np.arange(2))
    assert list(omega.values())[:3] == pytest.approx([1, lumped["omega"], 0])
    assert abs(omega["Random"]) < 0.15
    column = next(column for column in widget.view.columns if column.title == "Omega")
    assert column.bold.tolist() == [True, False, False, False]
    assert column.text(0).split() == ["1.000", "±", "0.000"]
    assert '"OKM" leads "method 1"' in widget.explanation.toPlainText()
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
    copied = copies(widget)
    assert r"Method & Kappa & Omega" in copied["LaTeX"]
    assert r"50\% of a$|$b\_c & \textbf{1.000 $\pm$ 0.000}" in copied["LaTeX"]
    assert r"\caption{Scored against" in copied["LaTeX"]
    assert r"| 50% of a\|b\_c | **1.000 ± 0.000** |" in copied["Markdown"]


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
    assert model.cells.tolist() == [[5, 5, 5], [5, 5, 5]]
    widget.heat_map.setCurrentIndex(model.index(1, 2))
    bench.settle()
    assert bench.output(COMPARE, "Selected Data").documents == TEXTS[21::2]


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
    assert [method.name for method in widget.result.comparison.methods] == ["First", "Second"]


def test_five_scores_are_shown_and_the_others_on_request(bench):
    widget = compare(bench, table(labels=LABELS, Cluster=LABELS // 2))
    result, titles = widget.result, [column.title for column in widget.view.columns]
    assert titles[1:6] == ["Kappa", "Omega", "ONMI", "BCubed F", "Pairwise F"]
    assert titles[6:] == ["Clusters", "Per document"]
    widget.controls.all_scores.click()
    assert {"Mean", "NMI", "BCubed R"} <= {column.title for column in widget.view.columns}
    assert widget.result is result


def soft(weights, names, as_features=False):
    data, variables = table(labels=LABELS), list(map(ContinuousVariable, names))
    if as_features:
        return rebuild(data, features=(variables, weights))
    return rebuild(data, added=dict(zip(variables, weights.T, strict=True)))


def noisy_weights(seed):
    weights = TRUTH + 1.2 * np.random.default_rng(seed).random(TRUTH.shape)
    return weights / weights.sum(axis=1, keepdims=True)


def test_nmi_is_not_offered_for_a_method_that_overlaps(bench):
    compare(bench, table(labels=LABELS, Cluster=LABELS), soft(noisy_weights(0), "abc"))
    for title in ("ARI", "NMI"):
        assert scores(bench, title)["method 0"] == pytest.approx(1)
        assert np.isnan(scores(bench, title)["method 1"])
    assert "NMI ±" not in bench.output(COMPARE, "Scores").domain
    bench.send("method 0", None)
    assert "NMI" not in bench.output(COMPARE, "Scores").domain


@pytest.mark.parametrize(
    ("names", "scale", "as_features"),
    [("abc", 1, False), (["p_0", "p_1", "p_2"], 0.8, False), (["V1", "V2", "V3"], 1, True)],
)
def test_anyones_soft_memberships_are_cut_and_scored(bench, names, scale, as_features):
    weights = (scale * noisy_weights(0)).round(3)
    compare(bench, soft(weights, names, as_features))
    expected = compare_clusterings(TRUTH, weights >= weights.max(axis=1, keepdims=True) / 2)
    assert scores(bench, "Kappa")["method 0"] == pytest.approx(expected["agreement"])


def test_soft_memberships_beside_measurements_are_matched_by_those(bench):
    iris = Table("iris")
    variables = [*iris.domain.attributes, *map(ContinuousVariable, ("u1", "u2", "u3"))]
    numbers = np.hstack((iris.X, 0.1 + 0.7 * (iris.Y[:, None] == range(3))))
    compare(bench, iris, Table.from_numpy(Domain(variables), numbers[::-1]))
    assert scores(bench, "Kappa")["method 1"] == pytest.approx(1)


def test_what_overlap_adds_is_measured_against_the_strongest_cluster(bench):
    weights = noisy_weights(0)
    widget = compare(bench, soft(weights, "abc"))
    hard = compare_clusterings(TRUTH, weights == weights.max(axis=1, keepdims=True))["agreement"]
    gain = scores(bench, "Kappa")["method 0"] - hard
    assert gain < -0.1
    assert f'"method 0" by {gain:+.3f} ±' in widget.explanation.toPlainText()


def test_the_order_of_the_links_changes_no_interval_verdict_or_baseline():
    tables = {
        "soft": soft(noisy_weights(0), "abc"),
        "hard": table(labels=LABELS, Cluster=LABELS % 2),
    }
    tables["hard"], seen = tables["hard"][::-1], []
    for order in (["soft", "hard"], ["hard", "soft"]):
        inputs = [Input(tables[name], name, Sender(name)) for name in order]
        found = compare_tables(inputs, 1, 0.5, silent).comparison
        cells = {t: dict(zip(found.rows, found.cells(t), strict=True)) for t in found.columns}
        seen.append((cells, found.verdicts("Kappa")))
    assert seen[0] == seen[1]


def test_a_method_that_is_no_better_than_a_baseline_is_named(bench):
    widget = compare(bench, table(labels=LABELS, Cluster=LABELS), table(Cluster=np.arange(30) % 3))
    assert "Not clearly above both baselines: method 1." in widget.explanation.toPlainText()


@pytest.mark.parametrize(("name", "settings"), [("k-Means", {}), (OKM, {"source": "features"})])
def test_a_method_that_had_the_truth_as_a_feature_is_warned_of(bench, name, settings):
    bench.run(name, iris_as_csv(), **settings)
    widget = bench.after(name, COMPARE, truth="iris")
    assert 'The truth, "iris", was among the features of' in messages(widget)
    bench.send("input", Table("iris"))
    assert not messages(widget)


def test_a_truth_that_went_through_pca_or_was_learnt_as_codes_is_warned_of(bench):
    iris = iris_as_csv()
    components = PCA(n_components=2)(iris)(iris)
    widget = compare(bench, bench.result(OKM, components), iris, truth="iris")
    assert 'The truth, "iris", was among the features of "OKM"' in messages(widget)
    bench.send("method 1", table(labels=LABELS))
    bench.send("method 0", bench.result(OKM, table(labels=LABELS), codes="labels"))
    assert 'The truth, "labels",' in messages(widget)


def test_a_difference_in_the_features_is_not_put_down_to_the_start(bench):
    iris, options = Table("iris"), {"n_clusters": 3, "overlap": 0}
    theirs = bench.result("k-Means", iris, k=3, normalize=True)
    widget = compare(bench, theirs, bench.result(OKM, iris, normalize=False, **options))
    assert "differ in normalization and start at once" in widget.explanation.toPlainText()
    bench.send("method 1", bench.result(OKM, iris, normalize=True, **options))
    assert "They differ in start alone." in widget.explanation.toPlainText()
    bench.send("method 1", bench.result(OKM, PCA(n_components=4)(iris)(iris), **options))
    assert "differ in the features and start at once" in widget.explanation.toPlainText()


def test_kept_clusters_are_not_labelled_with_the_new_settings_upstream(bench):
    okm = bench.run(OKM, table(labels=LABELS), n_clusters=4, init="random")
    bench.after(OKM, EXPLORER).session.edit(on_result(lambda result, _: result.merge([0, 1])))
    bench.after(EXPLORER, COMPARE)
    assert "random start" in bench.output(COMPARE, "Scores").get_column("Method")[0]
    okm.init, okm.n_clusters = "informed", 2
    okm.setting_changed()
    bench.settle()
    assert (
        bench.output(COMPARE, "Scores").get_column("Method")[0] == "OKM (edited, passages, words)"
    )


def test_results_and_labels_that_other_programs_wrote_as_numbers_are_read(bench):
    def iris_with(**columns):
        iris = Table("iris")
        variables = [*iris.domain.attributes, *map(ContinuousVariable, columns)]
        return Table.from_numpy(Domain(variables), np.column_stack((iris.X, *columns.values())))

    species = np.repeat([0, 1, 2], 50)
    soft = {f"p{each}": 0.1 + 0.7 * (species == each) for each in range(3)}
    first, second = (iris_with(label=species, Cluster=each) for each in (species, species // 2 * 2))
    compare(
        bench,
        first,
        second,
        iris_with(**soft),
        iris_with(**dict(zip(soft, [*soft.values()][::-1], strict=True))),
    )
    kappas = list(scores(bench, "Kappa").values())
    assert kappas[0] == kappas[2] == kappas[3] == pytest.approx(1)
    assert kappas[1] < 0.9
    assert "4 features" in bench.run(OKM, iris_with(label=species)).result.description


def test_the_same_term_columns_have_the_same_weighting_for_both_methods(bench):
    weighted = bench.result(WEIGHTING, table(labels=LABELS))
    results = bench.result(OKM, weighted, n_clusters=3), bench.result("k-Means", weighted, k=3)
    said = compare(bench, *results).explanation.toPlainText()
    assert "They differ in start" in said
    assert "weighting" not in said


def test_rows_are_matched_by_all_features_that_only_look_like_memberships(bench):
    shares = np.random.default_rng(0).random((30, 2))
    variables = [*map(ContinuousVariable, ("q1", "q2", "sex", "label", "Cluster"))]
    rows = np.column_stack((shares, np.arange(30) % 2, LABELS, LABELS))
    orders = rows, rows[np.random.default_rng(1).permutation(30)]
    compare(bench, *(Table.from_numpy(Domain(variables), each) for each in orders))
    assert list(scores(bench, "Omega").values())[:2] == [1, 1]


def test_an_empty_column_called_category_is_no_truth(bench):
    data = rebuild(
        table(Cluster=LABELS), added={ContinuousVariable("category"): np.full(30, np.nan)}
    )
    assert not messages(compare(bench, data))


def test_yes_no_features_beside_a_yes_no_class_are_clustered(bench):
    flags = np.column_stack((np.arange(30) % 2, np.arange(30) // 15, LABELS))
    domain = Domain([*map(ContinuousVariable, "abc")], DiscreteVariable("ill", ("no", "yes")))
    widget = bench.run(OKM, Table.from_numpy(domain, flags, LABELS // 2), n_clusters=2)
    assert widget.result.description.startswith("3 features")


def test_labels_beside_a_clustered_text_are_not_warned_of(bench):
    labels = DiscreteVariable("labels", "abc")
    data = rebuild(table(), features=([labels], LABELS[:, None] * 1.0))
    assert not messages(compare(bench, bench.result(OKM, data)))


def test_named_clusters_are_called_after_the_method_that_made_them(bench):
    bench.run(WEIGHTING, table(labels=LABELS), scheme="idf")
    bench.after(WEIGHTING, "k-Means")
    bench.after(WEIGHTING, "Louvain Clustering", auto_commit=True, k_neighbors=5)
    bench.add(COMPARE)
    for number, method in enumerate(("k-Means", "Louvain Clustering"), 1):
        bench.after(method, NAMER, f"{NAMER} ({number})")
        bench.link(f"{NAMER} ({number})", "Data", COMPARE, "Data")
    bench.settle()
    assert list(bench.output(COMPARE, "Scores").get_column("Method")[:2]) == [
        "k-Means (documents, words, IDF, k-means++ start ×10, no overlap)",
        "Louvain Clustering",
    ]


def test_methods_that_differ_in_several_things_get_a_caution(bench):
    data = table(labels=LABELS)
    ours = bench.result(OKM, data, n_clusters=3)
    widget = compare(bench, ours, bench.result(OKM, data, n_clusters=2, overlap=0, init="random"))
    said = widget.explanation.toPlainText()
    assert "differ in start, overlap and number of clusters at once" in said
    assert widget.Information.cautions.is_shown()
    bench.send("method 1", bench.result(OKM, data, n_clusters=3, overlap=0))
    assert "They differ in overlap alone." in widget.explanation.toPlainText()
    assert not widget.Information.cautions.is_shown()


def test_a_label_says_what_the_method_ran(bench):
    data = table(labels=LABELS)
    weighted = bench.result(WEIGHTING, data, scheme="presence")
    compare(
        bench,
        bench.result(OKM, data, n_clusters=3),
        bench.result(OKM, data, n_clusters=3, units="documents", overlap=0, meaning="default"),
        bench.result(OKM, weighted, n_clusters=3, init="random"),
    )
    assert list(bench.output(COMPARE, "Scores").get_column("Method")[:3]) == [
        "OKM (passages, words, pipeline, informed start, overlap 0.5)",
        "OKM (documents, meaning, pipeline, informed start, no overlap)",
        "OKM (documents, words, bare, Presence, random start, overlap 0.5)",
    ]


def test_a_label_says_that_clusters_were_known(bench):
    data = table(labels=LABELS)
    found = bench.result(OKM, data, n_clusters=3)
    bench.run(OKM, data, n_clusters=3)
    bench.link(bench.source(strings(name=["rocket"]), "known"), "Data", OKM, "Known Clusters")
    bench.settle()
    widget = compare(bench, found, bench.output(OKM, "Data"))
    first, second = bench.output(COMPARE, "Scores").get_column("Method")[:2]
    assert first.startswith("OKM (unguided, ")
    assert second.startswith("OKM (known clusters, ")
    assert "They differ in the user's guidance alone." in widget.explanation.toPlainText()


def test_a_label_says_that_clusters_were_taught_or_edited(bench):
    bench.run(OKM, table(labels=LABELS), n_clusters=3)
    explorer = bench.after(OKM, EXPLORER)
    bench.after(EXPLORER, COMPARE)

    def label_after(edit):
        explorer.session.edit(on_result(edit))
        bench.settle()
        return bench.output(COMPARE, "Scores").get_column("Method")[0]

    assert label_after(lambda result, _: result.rename(0, "Mine")).startswith("OKM (passages, ")
    assert label_after(lambda result, _: result.merge([0, 1])).startswith("OKM (edited, ")
    assert label_after(lambda result, _: result.check({0: []})).startswith("OKM (taught, ")


def test_clusters_that_arrive_twice_are_told_apart_by_their_senders(bench):
    bench.run(OKM, table(labels=LABELS))
    bench.after(OKM, EXPLORER)
    bench.after(OKM, COMPARE)
    bench.link(EXPLORER, "Data", COMPARE, "Data")
    bench.settle()
    assert list(scores(bench, "Kappa"))[:2] == [OKM, EXPLORER]


@pytest.mark.parametrize("unit_length", [False, True])
@pytest.mark.parametrize("ours", [False, True], ids=["Bag of Words", "Term Weighting"])
def test_rows_that_are_not_of_unit_length_are_named_as_a_cause(bench, ours, unit_length):
    data = table(labels=LABELS)
    if ours:
        weighted = bench.result(WEIGHTING, data, scheme="tf", unit_length=unit_length)
    else:
        norm = BowVectorizer.L2 if unit_length else BowVectorizer.NONE
        weighted = BowVectorizer(norm).transform(data)
    theirs = bench.result(NAMER, bench.result("k-Means", weighted, k=3))
    widget = compare(bench, bench.result(OKM, weighted, n_clusters=3), theirs)
    for text in (widget.explanation.toPlainText(), *copies(widget).values()):
        assert ('not of unit length for "k-Means"' in text) != unit_length


def test_every_export_carries_the_caveats_on_the_screen(bench):
    data = table(labels=[None, *LABELS[1:]])
    taught = bench.result(OKM, data, codes="labels")
    widget = compare(bench, taught, bench.result(OKM, data, n_clusters=2, overlap=0), None)
    widget.create_report_html()
    caveats = ["left out of the scores: 1", "may be far too high", "cannot tell what is due to"]
    for text in (*copies(widget).values(), widget.report_html):
        assert all(each in text for each in (*caveats, "send no data", "chance"))
    assert all(each in scores(bench, "Caveats")["Random"] for each in caveats)
