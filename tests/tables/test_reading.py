"""Which columns are read, in tables that are not as tidy as a corpus."""

import numpy as np
import pytest
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table
from Orange.widgets.data import oweditdomain as edit
from orangecontrib.text import Corpus

from orangecontrib.textclustering import Clustering
from orangecontrib.textclustering.base.progress import silent
from orangecontrib.textclustering.clusters.model import ClusterModel
from orangecontrib.textclustering.tables.building import rebuild
from orangecontrib.textclustering.tables.cluster_columns import write_clustering
from orangecontrib.textclustering.tables.documents import read_documents
from orangecontrib.textclustering.tables.read_clusters import choose_clustering, split_labels
from orangecontrib.textclustering.tables.texts import choose_text
from orangecontrib.textclustering.tables.vectors import read_features
from orangecontrib.textclustering.vectors.rows import RowVectorizer
from tests.samples import BOTH, LABELS, TEXTS, plain_table, table
from tests.widgets.bench import clustering

MEMBERSHIPS = np.vstack((LABELS[:, None] == np.arange(3), [True, True, False]))


def clustered(data=None):
    found = Clustering(MEMBERSHIPS, MEMBERSHIPS * [0.5, 0.4, 0.3], ["ball", "cake", "moon"])
    model = ClusterModel.of(RowVectorizer(), RowVectorizer(), found.names)
    return write_clustering(read_documents(data or table([*TEXTS, BOTH])), found, model, "test")


def edited(data, name, mapping):
    changes = [edit.CategoriesMapping(mapping)]
    metas = [
        edit.apply_transform(v, data, changes) if v.name == name else v for v in data.domain.metas
    ]
    return data.transform(Domain([], metas=metas))


def members(data):
    found = clustering(data)
    return {
        n: np.flatnonzero(own).tolist()
        for n, own in zip(found.names, found.memberships.T, strict=True)
    }


@pytest.mark.parametrize(
    ("texts", "kind"),
    [
        ([f"late delivery{'s' * n}" for n in range(24)], "terms"),
        ([f"Ford Alpha Sport{'s' * n}" for n in range(24)], "features"),
        (["a long note on one row only"] + [""] * 23, "features"),
    ],
)
def test_a_plain_table_is_about_its_text_only_if_that_reads_like_sentences(texts, kind):
    data = rebuild(
        plain_table(texts), features=([ContinuousVariable("x")], np.arange(24.0)[:, None] / 3)
    )
    assert read_features(data, "", "", True, silent).vectors.vectorizer.reads_texts == (
        kind == "terms"
    )


@pytest.mark.parametrize("name", ["heart_disease", "zoo", "titanic", "brown-selected"])
def test_oranges_own_tables_are_measurements(name):
    assert not read_features(Table(name), "", "", True, silent).vectors.vectorizer.of_texts


def test_a_long_repeated_question_does_not_outweigh_its_answers():
    data = plain_table(question=["What do you think about all of this? " * 5, "Why? " * 40] * 15)
    assert choose_text(data).columns == ("text",)


@pytest.mark.parametrize("form", ["HR {}", "Ticket {}", "https://example.org/{}", "r{}"])
def test_ids_are_not_text(form):
    metas = np.array([[form.format(1000 + row), text] for row, text in enumerate(TEXTS)], object)
    domain = Domain([], metas=[StringVariable("id"), StringVariable("body")])
    assert choose_text(Corpus.from_numpy(domain, np.empty((30, 0)), metas=metas)).columns == (
        "body",
    )


def test_names_follow_their_rows_through_edit_domain():
    before = members(clustered())
    renamed = edited(clustered(), "Cluster", [("moon", "Mine"), ("ball", "ball"), ("cake", "cake")])
    assert members(renamed) == {
        "Mine": before["moon"],
        "ball": before["ball"],
        "cake": before["cake"],
    }
    merged = edited(clustered(), "Cluster", [("ball", "fun"), ("cake", "fun"), ("moon", "moon")])
    assert members(merged) == {"fun": [*range(20), 30], "moon": before["moon"]}
    assert members(edited(clustered(), "cake", [("no", "out"), ("yes", "in")])) == before


def test_clusters_whose_own_columns_were_dropped_are_read_from_the_cluster_column():
    data = clustered()
    fewer = data.transform(
        Domain([], metas=[data.domain[name] for name in ("text", "Cluster", "cake")])
    )
    assert members(fewer) == members(data)


def test_peoples_labels_are_neither_preferred_to_a_result_nor_replaced():
    data = table([*TEXTS, BOTH], Cluster=["north", "south"] * 15 + ["east"])
    assert choose_clustering(data)[0].replaceable(data) == []
    domain = Domain([], [data.domain["Cluster"]], data.domain.metas[:1])
    assert choose_clustering(clustered(data.transform(domain)))[0].title == "Cluster (1)"


def test_an_empty_class_is_passed_over():
    data = table(team=LABELS)
    domain = Domain([], [DiscreteVariable("label", "ab")], data.domain.metas)
    assert choose_clustering(data.transform(domain))[0].title == "team"


@pytest.mark.parametrize(
    ("cell", "labels"),
    [("grain; wheat", ["grain", "wheat"]), ("a|b;;", ["a", "b"]), (" ? ", []), ("a, b", ["a, b"])],
)
def test_labels_are_split_and_trimmed(cell, labels):
    assert split_labels(cell) == labels
