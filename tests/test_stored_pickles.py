"""The pickles of version 1 open whole, and place new texts as they did. They never change."""

import gzip
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from Orange.data import Table

from orangecontrib.textclustering import Documents, OverlappingKMeans, load_clusters
from orangecontrib.textclustering.legacy.version_1_words import counter_of_version_1
from orangecontrib.textclustering.result import ClusteredDocuments
from orangecontrib.textclustering.tables.building import column
from tests.samples import TEXTS, table

FOLDER = Path(__file__).parent / "stored" / "pickles-1"
EXPECTED = json.loads(gzip.decompress((FOLDER / "expected.json.gz").read_bytes()))
NEW = EXPECTED["new texts"]


def stored(name):
    return pickle.loads(gzip.decompress((FOLDER / f"{name}.pkl.gz").read_bytes()))


@pytest.mark.parametrize("name", EXPECTED["tables"])
def test_a_table_is_still_a_template(name):
    expected = EXPECTED["tables"][name]
    new = table(NEW) if expected["input"] == "texts" else Table("iris")[::11]
    for template in (stored(name), pickle.loads(pickle.dumps(stored(name)))):
        applied = new.transform(template.domain)
        for title, values in expected["new"].items():
            found = column(applied, applied.domain[title])
            if name != "explorer-split" or "(strength)" not in title:  # halves now have their own
                np.testing.assert_allclose(found, np.array(values, float), atol=1e-5, err_msg=title)


def test_a_result_is_todays_and_can_be_edited_and_saved(tmp_path):
    result, expected = stored("result"), EXPECTED["result"]
    assert type(result) is ClusteredDocuments
    assert (result.names, result.sizes.tolist()) == (expected["names"], expected["sizes"])
    result.save(tmp_path / "clusters")
    for each in (result, load_clusters(tmp_path / "clusters")):
        assert np.array_equal(each.predict(NEW), expected["memberships"])
        np.testing.assert_allclose(each.place(NEW).strengths, expected["strengths"], atol=1e-5)
    assert len(result.on(TEXTS).split(0).subclusters.names) > 3


@pytest.mark.parametrize("rule", ["words", "paper"])
def test_a_result_by_topics_opens(rule):
    result, expected = stored(f"topic-result-{rule}"), EXPECTED[f"topic-result-{rule}"]
    assert result.names == expected["names"]
    assert result.sizes.tolist() == expected["sizes"]
    assert result.centres.tolist() == expected["centres"]


def test_an_estimator_predicts_as_it_did():
    model, rows = stored("estimator"), Table("iris").X[::11]
    assert type(model) is OverlappingKMeans
    assert np.array_equal(model.predict(rows), EXPECTED["estimator"]["memberships"])
    np.testing.assert_allclose(model.transform(rows), EXPECTED["estimator"]["strengths"], atol=1e-5)


def test_a_model_counts_words_by_the_rules_of_its_version():
    texts = Documents(["Did not answer", "It would not work", "Wills, or will"])
    counts = counter_of_version_1("en").count(texts).for_keys(["answer", "would", "work", "will"])
    assert counts.toarray().tolist() == [[1, 0, 0, 0], [0, 1, 1, 0], [0, 0, 0, 1]]
