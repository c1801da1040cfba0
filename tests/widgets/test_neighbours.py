"""Our outputs in the widgets of Orange and orange3-text."""

import numpy as np
import pytest
from Orange.data import Table

from orangecontrib.textclustering.widgets.common.plots import cluster_colors
from tests.samples import BOTH, NAMES, TEXTS, leads, table
from tests.test_command_line import EXPECTED, save
from tests.widgets.bench import EXPLORER, NAMER, OKM, PHRASES, WEIGHTING, choose, clustering
from tools.canvas import wait_for


def full(data, start):
    return next(name for name in clustering(data).names if name.startswith(start))


@pytest.fixture
def named(bench):
    bench.run(WEIGHTING, table([*TEXTS, BOTH]))
    bench.after(WEIGHTING, OKM)
    bench.after(OKM, NAMER)
    return bench.output(NAMER, "Data")


def test_words_go_to_word_cloud_and_phrases_to_word_list(bench, named):
    bench[NAMER].view.selectRow(clustering(named).names.index(full(named, "Space station")))
    cloud = bench.after(NAMER, "Word Cloud", output="Topic", signal="Topic")
    assert "orbit" in [row[1] for row in cloud.tablemodel]
    assert "cake" not in [row[1] for row in cloud.tablemodel]
    bench.after("input", PHRASES)
    bench.after(PHRASES, "Word List", output="Phrases", update_rule_index=1)
    assert set(bench.output("Word List", "Words").get_column("Words")) >= set(map(str.lower, NAMES))


@pytest.mark.parametrize("plot", ["Scatter Plot", "t-SNE"])
def test_clusters_keep_their_colours_in_plots(bench, named, plot):
    explorer = bench.after(OKM, EXPLORER, keep_terms=True)
    explorer.session.select([0])
    explorer.commands["Discard"].trigger()
    widget = bench.after(EXPLORER, plot)
    wait_for(lambda: widget.data is not None and getattr(widget, "task", None) is None)
    choose(widget.controls.attr_color, "Cluster")
    shown = widget.get_palette().palette.tolist()
    assert shown == [list(color.getRgb()[:3]) for color in cluster_colors(clustering(named))[1:]]
    choose(widget.controls.attr_color, full(named, "Space station"))
    assert np.sum(widget.get_color_data()) == 10


def test_select_rows_feeds_a_venn_diagram_and_corpus_viewer(bench, named):
    venn = bench.add("Venn Diagram")
    for name in ("Football team", "Chocolate cake"):
        rows = bench.after(NAMER, "Select Rows", name)
        rows.remove_all_rows()
        rows.add_row(named.domain[full(named, name)], 0, (2,))  # is yes
        rows.conditions_changed()
        bench.settle()
        assert clustering(bench.output(name, "Matching Data")).sizes.max() == 11
        bench.link(name, "Matching Data", "Venn Diagram", "Data")
    bench.settle()
    assert [len(area) for area in venn.disjoint] == [0, 10, 10, 1]
    viewer = bench.after("Football team", "Corpus Viewer", output="Matching Data")
    assert len(viewer.corpus) == 11


def test_hierarchical_clusters_are_named(bench, named):
    bench.after(WEIGHTING, "Distances", metric_id=4)
    options = {"selection_method": 2, "top_n": 3, "linkage": 1}
    bench.after("Distances", "Hierarchical Clustering", output="Distances", **options)
    bench.after("Hierarchical Clustering", NAMER, "second")
    assert leads(clustering(bench.output("second", "Data")).names) >= NAMES


@pytest.mark.parametrize("suffix", ["xlsx", "csv", "tab", "pkl"])
def test_a_saved_table_still_carries_its_clustering(bench, named, tmp_path, suffix):
    explorer = bench.after(NAMER, EXPLORER)
    for cluster, name in enumerate(["1984", "a=b, c; 'd'"]):
        explorer.session.select([cluster])
        explorer.session.rename(name)
        bench.settle()
    saver, path = bench.after(EXPLORER, "Save Data"), str(tmp_path / f"saved.{suffix}")
    saver.filter = next(key for key in saver.get_filters() if f"*.{suffix})" in key)
    saver.filename = path
    saver.save_file()
    before, after = clustering(bench.output(EXPLORER, "Data")), clustering(Table(path))
    assert after.names == before.names
    assert np.array_equal(after.memberships, before.memberships)
    assert np.array_equal(after.strongest, before.strongest)
    assert np.allclose(after.strengths, before.strengths, atol=1e-3)
    assert len(bench.result(NAMER, Table(path), "Names")) == 3


@pytest.mark.parametrize(
    "form",
    [{}, {"delimiter": "\t", "encoding": "utf-8-sig"}, {"delimiter": ";", "encoding": "cp1252"}],
)
def test_a_file_opened_in_the_corpus_widget_gives_the_clean_result(bench, tmp_path, form):
    path = save(tmp_path / "answers.csv", line_end="\r\n", **form)
    bench.add("Corpus", recent_files=[path])
    bench.after("Corpus", OKM, output="Corpus")
    bench.after(OKM, NAMER)
    assert leads(clustering(bench.output(NAMER, "Data")).names) == set(EXPECTED)
