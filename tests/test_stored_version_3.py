"""What version 3 stored opens whole. Commit 548352f wrote these files, and they never change."""

import gzip
import io
import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pytest
from Orange.data import Table

from orangecontrib.textclustering import InputError, load_clusters
from orangecontrib.textclustering.tables.building import column
from tests.samples import table
from tests.test_stored_version_2 import everything, matrix
from tests.widgets.bench import EXPLORER, OKM, Bench
from tests.widgets.exploring import current

FOLDER = Path(__file__).parent / "stored" / "version-3"
EXPECTED = json.loads(gzip.decompress((FOLDER / "expected.json.gz").read_bytes()))
OLD, NEW = EXPECTED["old texts"], EXPECTED["new texts"]
FILES = ["words", "meaning", "partition", "subclusters"]


def stored(name):
    return pickle.loads(gzip.decompress((FOLDER / f"{name}.pkl.gz").read_bytes()))


def check_whole(result, expected):
    """The tree, the decisions and the sample are exact, and 95% of other texts stay."""
    placed = result.on(OLD)
    for cluster, then in zip(result.placement.model.clusters, expected["clusters"], strict=True):
        for name in ("id", "name", "parent", "typed", "note", "color", "strictness", "rule"):
            assert getattr(cluster, name) == then[name]
        definition = cluster.definition
        own = [definition.description, list(definition.keywords), list(definition.examples)]
        assert own == then["definition"]
        members = placed.members(cluster.id)
        assert members[then["added"]].all()
        assert not members[then["removed"]].any()
        assert placed.decided(cluster.id)[then["added"]].all()
        for row, tone in then["tones"]:
            assert placed.tones_of([cluster.id])[row, 0] == tone or row in then["answered no"]
        decided = [row for each in expected["clusters"] for row in each["added"] + each["removed"]]
        assert members[np.setdiff1d(then["answered yes"], decided).astype(int)].all()
        assert not members[np.setdiff1d(then["answered no"], decided).astype(int)].any()
    for name, then in expected.get("shares", {}).items():
        now = placed.shares().loc[name]
        assert now.status == then["status"]
        if now.status == "measured":
            assert now.low <= then["corrected"] <= now.high
    assert list(result.placement.model.naming.banned_words) == expected["banned"]
    assert placed.placement.model.has_tones == expected["has tones"]
    assert placed.measured.sum() == len({OLD[row] for row in expected["sample"]})
    assert not set(placed.to_check(len(OLD)).tolist()) & set(expected["checked"])
    sampled = {OLD[row] for row in expected["sample"]}
    for texts, rows in ((OLD, expected["old"]), (NEW, expected["new"])):
        same = (everything(result.on(texts)) == matrix(rows, len(texts))).all(axis=1)
        assert same[[text not in sampled for text in texts]].mean() >= 0.95


@pytest.mark.parametrize("name", FILES)
def test_saved_clusters_with_every_kind_of_edit_open(name, tmp_path):
    result = load_clusters(FOLDER / f"{name}.clusters")
    check_whole(result, EXPECTED["models"][name])
    result.save(tmp_path / "again")
    check_whole(load_clusters(tmp_path / "again"), EXPECTED["models"][name])


@pytest.mark.parametrize("name", ["words", "meaning", "unedited"])
def test_a_pickled_result_opens(name):
    result, expected = stored(f"result-{name}"), EXPECTED["models"][name]
    others = np.setdiff1d(range(len(OLD)), expected["sample"])
    for each in (result, pickle.loads(pickle.dumps(result))):
        assert np.array_equal(everything(each)[others], matrix(expected["old"], len(OLD))[others])
        check_whole(each, expected)


def test_a_workflow_keeps_all_its_work():
    with Bench(FOLDER / "workflow.ows") as bench:
        bench.link(bench.source(table(OLD)), "Data", OKM, "Data")
        bench.settle()
        assert not bench.errors()
        check_whole(current(bench, EXPLORER), EXPECTED["workflow"])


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
    assert np.array_equal(model.predict(rows), EXPECTED["estimator"]["memberships"])
    np.testing.assert_allclose(model.transform(rows), EXPECTED["estimator"]["strengths"], atol=1e-6)
    weights = stored("term-weighting").transform([[3, 1, 0], [0, 2, 1], [1, 0, 4]])
    np.testing.assert_allclose(weights, EXPECTED["term-weighting"])


def first(objects, kind):
    return next(each for each in objects if each["kind"] == kind)


DAMAGES = {
    "an unknown kind": lambda objects: first(objects, "centre").update(kind="estimator"),
    "a missing key": lambda objects: first(objects, "cluster").pop("name"),
    "an unknown parent": lambda objects: first(objects, "cluster").update(parent=999),
    "a centre that is not there": lambda objects: first(objects, "centre").update(index=999),
    "a missing array": lambda objects: first(objects, "centres").update(points={"array": 999}),
    "a word for a threshold": lambda objects: first(objects, "centre").update(threshold="high"),
    "no model": lambda objects: objects.pop(),
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_file_that_was_damaged_by_hand_is_refused(damage, tmp_path):
    path = tmp_path / "damaged.clusters"
    with zipfile.ZipFile(FOLDER / "words.clusters") as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            if name == "model.json":
                stored_json = json.load(io.BytesIO(content))
                DAMAGES[damage](stored_json["objects"])
                content = json.dumps(stored_json)
            new.writestr(name, content)
    with pytest.raises(InputError, match="damaged"):
        load_clusters(path)


def test_an_old_key_is_converted_when_its_text_appears_and_differing_variants_stay_apart():
    result = load_clusters(FOLDER / "words.clusters")
    variants = ["The sauna is lovely", "the sauna is LOVELY"]
    assert result.on(OLD).on(variants).members("Spa").tolist() == [True, False]
    assert not result.on([OLD[3].upper()]).decided().any()
    assert result.on(OLD).on([OLD[3].upper()]).decided("Spa").all()


def test_an_old_sample_does_not_measure_added_rows():
    result = load_clusters(FOLDER / "words.clusters")
    assert "measured" not in set(result.on(OLD + NEW).shares().status)
