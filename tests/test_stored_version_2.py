"""What version 2 stored opens whole. Commit 140ac2f wrote these files, and they never change."""

import gzip
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from Orange.data import Table

from orangecontrib.textclustering import OverlappingKMeans, TermWeighting, load_clusters
from orangecontrib.textclustering.clusters.decisions import Source, among
from orangecontrib.textclustering.result import ClusteredDocuments
from orangecontrib.textclustering.tables.building import column
from orangecontrib.textclustering.text.documents import keys_of
from tests.samples import table
from tests.widgets.bench import EXPLORER, OKM, Bench, choose, messages

FOLDER = Path(__file__).parent / "stored" / "version-2"
EXPECTED = json.loads(gzip.decompress((FOLDER / "expected.json.gz").read_bytes()))
OLD, NEW = EXPECTED["old texts"], EXPECTED["new texts"]


def stored(name):
    return pickle.loads(gzip.decompress((FOLDER / f"{name}.pkl.gz").read_bytes()))


def matrix(rows_of_clusters, size):
    return np.column_stack([np.isin(np.arange(size), rows) for rows in rows_of_clusters])


def everything(result):
    return result.placement.clustering_of(list(result.placement.model.clusters)).memberships


def placed_by_user(result, cluster, then):
    """Version 2 knew its decisions by the keys of the exact texts."""
    placed, exact = result.on(OLD), keys_of(OLD)
    own = placed.cluster(cluster.id).decisions[Source.USER]
    return all(
        np.array_equal(among(placed.placement.keys, keys), np.isin(exact, then[name]))
        for name, keys in (("added", own.added), ("removed", own.removed))
    )


def check_whole(result, expected):
    """The tree and the decisions are exact, and 95% of the texts keep all their clusters."""
    for cluster, then in zip(result.placement.model.clusters, expected["clusters"], strict=True):
        for name in ("id", "name", "parent", "typed", "note", "color", "strictness"):
            assert getattr(cluster, name) == then[name]
        assert placed_by_user(result, cluster, then)
    assert list(result.placement.model.naming.banned_words) == expected["banned"]
    for texts, rows in ((OLD, expected["old"]), (NEW, expected["new"])):
        placed = result.on(texts)
        same = (everything(placed) == matrix(rows, len(texts))).all(axis=1)
        assert same.mean() >= 0.95
        assert same[placed.decided()].all()
        assert texts is NEW or same[expected["offers"]].all()  # offers move no document


@pytest.mark.parametrize("name", ["words", "meaning"])
def test_saved_clusters_with_every_kind_of_edit_open(name, tmp_path):
    result = load_clusters(FOLDER / f"{name}.clusters")
    check_whole(result, EXPECTED["models"][name])
    result.save(tmp_path / "again")
    check_whole(load_clusters(tmp_path / "again"), EXPECTED["models"][name])


@pytest.mark.parametrize("name", ["words", "meaning", "unedited"])
def test_a_pickled_result_opens(name):
    result, expected = stored(f"result-{name}"), EXPECTED["models"][name]
    for each in (result, pickle.loads(pickle.dumps(result))):
        assert np.array_equal(everything(each), matrix(expected["old"], len(OLD)))
        check_whole(each, expected)


def test_a_workflow_keeps_its_edits_and_its_pending_offers_move_nothing():
    with Bench(FOLDER / "workflow.ows") as bench:
        bench.link(bench.source(table(OLD)), "Data", OKM, "Data")
        bench.settle()
        assert not bench.errors()
        assert EXPECTED["workflow"]["offers"]
        check_whole(
            ClusteredDocuments(bench[EXPLORER].session.view.explored.placement),
            EXPECTED["workflow"],
        )


@pytest.mark.parametrize("name", EXPECTED["tables"])
def test_a_table_keeps_its_columns_and_is_still_a_template(name):
    expected = EXPECTED["tables"][name]
    new = table(NEW[:60]) if expected["input"] == "texts" else Table("iris")[::11]
    for template in (stored(name), pickle.loads(pickle.dumps(stored(name)))):
        domain = template.domain
        assert [v.name for v in (*domain.variables, *domain.metas)] == expected["columns"]
        for title, values in expected["own"].items():
            own = column(template, domain[title])
            np.testing.assert_allclose(own, np.array(values, float), atol=1e-5, err_msg=title)
        applied, same = new.transform(domain), np.ones(len(new), bool)
        for title, values in expected["new"].items():
            if domain[title].attributes.get("cluster-role") in ("member", None):
                # An 8-bit sentence model rounds differently on another system.
                tolerance = 0.03 if title.startswith("Dim") else 1e-3
                same &= np.isclose(column(applied, domain[title]), values, atol=tolerance)
        assert same.mean() >= 0.95


@pytest.mark.parametrize("rule", ["words", "paper"])
def test_a_result_by_topics_opens(rule):
    result, expected = stored(f"topic-result-{rule}"), EXPECTED[f"topic-result-{rule}"]
    assert result.names == expected["names"]
    assert result.sizes.tolist() == expected["sizes"]
    assert result.centres.tolist() == expected["centres"]


def test_the_estimators_predict_as_they_did():
    model, rows = stored("estimator"), Table("iris").X[::11]
    assert type(model) is OverlappingKMeans
    assert np.array_equal(model.predict(rows), EXPECTED["estimator"]["memberships"])
    np.testing.assert_allclose(model.transform(rows), EXPECTED["estimator"]["strengths"], atol=1e-6)
    weighting = stored("term-weighting")
    assert type(weighting) is TermWeighting
    weights = weighting.transform([[3, 1, 0], [0, 2, 1], [1, 0, 4]])
    np.testing.assert_allclose(weights, EXPECTED["term-weighting"])


def test_an_older_workflow_says_once_that_its_clusters_differ():
    with Bench(FOLDER / "workflow.ows") as bench:
        bench.link(bench.source(table(OLD)), "Data", OKM, "Data")
        bench.settle()
        assert 'choose "Whole documents"' in messages(bench[OKM])
        choose(bench[OKM].controls.units, "Whole documents")
        bench.settle()
        assert "earlier version" not in messages(bench[OKM])
