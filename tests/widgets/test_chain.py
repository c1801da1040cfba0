"""The controls of Overlapping K-Means, and the inputs of Cluster Namer."""

import pyqtgraph as pg
import pytest
from Orange.data import Domain, Table
from orangecontrib.text import preprocess

from orangecontrib.textclustering.okm import graph
from orangecontrib.textclustering.text.meaning import MissingModelError, SentenceModel
from tests.samples import BOTH, LABELS, TEXTS, posts, table
from tests.widgets.bench import EMBEDDING, NAMER, OKM, WEIGHTING, choose, clustering, messages

GROUPS = ("rec.sport.hockey", "sci.space", "rec.autos", "sci.med", "sci.crypt")
REFUSED = "centroids belong to other clusters"


def names(bench, title=NAMER):
    return clustering(bench.output(title, "Data")).names


def shown(widget):
    fields = {name: getattr(widget.controls, name) for name in ("language", "units", "codes")}
    fields["meaning"] = widget.controls.meaning
    return {name for name, field in fields.items() if field.isVisibleTo(widget)}


def preprocessed(corpus):
    steps = preprocess.LowercaseTransformer(), preprocess.RegexpTokenizer(r"\w{4,}")
    return preprocess.PreprocessorList(list(steps))(corpus)


@pytest.mark.parametrize("is_weighted_first", [True, False])
def test_detail_changes_the_automatic_number_on_the_same_graph(
    bench, monkeypatch, is_weighted_first
):
    data = table(posts(GROUPS, 40)[0])
    widget = bench.run(OKM, bench.result(WEIGHTING, data) if is_weighted_first else data)
    monkeypatch.setattr(graph, "similarities", None)
    numbers = []
    for detail in (0, 50, 100):
        widget.controls.detail.setValue(detail)
        bench.settle()
        numbers.append(len(names(bench, OKM)))
        [mark] = (each for each in widget.merit_plot.items() if isinstance(each, pg.InfiniteLine))
        assert mark.value() == numbers[-1]
    assert numbers[0] < numbers[1] < numbers[2]
    assert widget.controls.detail.isEnabled()
    widget.controls.n_clusters.setValue(4)
    assert not widget.controls.detail.isEnabled()


def test_a_given_number_is_not_called_automatic(bench):
    widget = bench.run(OKM, table([*TEXTS, *["n/a", "none", "no comment"] * 2]), n_clusters=4)
    assert "automatically" not in widget.summary.text()
    assert widget.merit_plot.isHidden()


def test_the_panel_shows_only_what_applies(bench):
    coded = table(subject=LABELS)
    widget = bench.run(OKM, coded)
    assert shown(widget) == {"language", "meaning", "units", "codes"}
    for data, controls in (
        (bench.result(WEIGHTING, table()), set()),
        (bench.result(WEIGHTING, coded), {"codes"}),
        (bench.result(EMBEDDING, coded), set()),
        (preprocessed(table()), {"language", "meaning"}),
        (Table("iris"), set()),
    ):
        bench.send("input", data)
        assert shown(widget) == controls
        assert "whole rows" in widget.source_note.text()
    bench.send("input", table())
    choose(widget.presets, "As in the thesis")
    bench.settle()
    assert shown(widget) == {"language", "meaning"}


def test_a_control_that_causes_an_error_can_be_reached(bench):
    widget = bench.run(OKM, bench.result(WEIGHTING, table()), codes="iris")
    bench.send("input", Table("iris"))
    assert widget.Error.active
    assert "codes" in shown(widget)


@pytest.mark.parametrize(
    ("texts", "settings", "advice"),
    [
        (TEXTS, {}, "move Overlap to the right"),
        (TEXTS, {"units": "documents"}, "set Cluster to Passages"),
        (TEXTS, {"overlap": 100, "n_clusters": 1}, "raise Number"),
        ([*TEXTS, BOTH], {}, ""),
    ],
)
def test_a_run_with_next_to_no_overlap_says_what_gives_more(bench, texts, settings, advice):
    said = bench.run(OKM, table(texts), **settings).summary.text()
    assert advice in said
    assert ("For more overlap" in said) == bool(advice)


@pytest.mark.parametrize("is_thesis", [False, True])
def test_a_workflow_of_the_last_release_is_told_once_if_it_changes(bench, is_thesis):
    stored = {"init": "random", "overlap": 100, "n_clusters": 3} if is_thesis else {}
    widget = bench.run(OKM, table(), __version__=3, **stored)
    assert ("earlier version" in messages(widget)) != is_thesis
    assert "Whole documents" not in messages(widget)
    assert not messages(
        bench.run(OKM, table(), "again", **widget.settingsHandler.pack_data(widget))
    )


def test_the_recommended_settings_are_not_those_that_were_used_last(bench, monkeypatch):
    handler = bench.add(OKM, "first").settingsHandler
    monkeypatch.setattr(handler.known_settings["overlap"], "default", 100)
    widget = bench.add(OKM)
    assert widget.overlap == 100
    choose(widget.presets, "Recommended")
    assert widget.overlap == 50


def test_the_thesis_names_alike_with_or_without_its_centroids(bench):
    texts = [f"Reporters said, and said again: {text}" for text in posts(GROUPS, 30)[0]]
    for widget in (
        bench.run(WEIGHTING, preprocessed(table(texts))),
        bench.after(WEIGHTING, OKM, n_clusters=8),
        bench.after(OKM, NAMER),
    ):
        choose(widget.presets, "As in the thesis")
    bench.settle()
    unlinked = names(bench)
    bench.link(OKM, "Centroids", NAMER, "Centroids")
    bench.settle()
    assert REFUSED not in messages(bench[NAMER])
    assert names(bench) == unlinked
    assert not any(name.endswith("(1)") for name in unlinked)


def test_centroids_are_refused_unless_they_are_those_of_the_clusters(bench):
    bench.run(WEIGHTING, table())
    bench.after(WEIGHTING, OKM, n_clusters=3)
    bench.after(WEIGHTING, "k-Means", k=3, normalize=False)
    namer = bench.after(OKM, NAMER, rule="thesis")
    other = bench.after("k-Means", NAMER, "other", rule="thesis")
    before = names(bench), names(bench, "other")
    link = bench.link("k-Means", "Centroids", NAMER, "Centroids")
    bench.link("k-Means", "Centroids", "other", "Centroids")
    bench.settle()
    assert REFUSED in messages(namer)
    assert not messages(other)
    assert (names(bench), names(bench, "other")) == before

    bench.scheme.remove_link(link)
    backwards = bench.output(OKM, "Centroids")[[2, 1, 0]]
    bench.link(bench.source(backwards, "centroids"), "Data", NAMER, "Centroids")
    bench.settle()
    assert not messages(namer)
    bench.send("centroids", Table.from_numpy(Domain(backwards.domain.attributes), backwards.X))
    assert REFUSED in messages(namer)


def test_clusters_of_columns_are_named_by_meaning_if_the_model_is_here(bench, monkeypatch):
    of_columns = bench.result(OKM, bench.result(WEIGHTING, table()))
    assert bench.run(NAMER, of_columns).result.clustering.model.naming.meaning
    by_words = bench.run(NAMER, bench.result(OKM, table()), "by words")
    assert not by_words.result.clustering.model.naming.meaning

    def missing(name):
        raise MissingModelError(name)

    monkeypatch.setattr(SentenceModel, "find", missing)
    elsewhere = bench.run(NAMER, of_columns, "elsewhere")
    assert not messages(elsewhere)
    assert len(names(bench, "elsewhere")) == 3
    assert elsewhere.offer.isVisibleTo(elsewhere)
