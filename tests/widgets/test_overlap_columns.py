"""The number of a document's clusters, and their combination."""

import pickle

import numpy as np
import pytest
from Orange.data import Table

from orangecontrib.textclustering.tables.building import strings
from orangecontrib.textclustering.tables.cluster_columns import MAX_COMBINATIONS
from orangecontrib.textclustering.tables.group_columns import group_columns
from orangecontrib.textclustering.tables.inputs import cluster_column_choices
from orangecontrib.textclustering.tables.read_clusters import find_clusterings
from orangecontrib.textclustering.tables.texts import text_columns
from tests.samples import BOTH, TEXTS, table
from tests.widgets.bench import EXPLORER, NAMER, OKM, WEIGHTING, choose, clustering

TITLES = {"Number of clusters", "Combination"}


def combinations(data):
    return strings(data, data.domain["Combination"])


def check_columns(data):
    found = clustering(data)
    names = np.array(found.names)
    assert data.get_column("Number of clusters").tolist() == found.memberships.sum(axis=1).tolist()
    assert combinations(data) == [" + ".join(names[row]) for row in found.memberships]
    assert not any(f"{title} (1)" in data.domain for title in TITLES)


@pytest.fixture
def clustered(bench):
    bench.run(WEIGHTING, table([*TEXTS, BOTH, ""]))
    bench.after(WEIGHTING, OKM)
    return bench.output(OKM, "Data")


def test_they_follow_names_and_edits(bench, clustered):
    assert combinations(clustered)[-2:] == ["C1 + C2", ""]
    check_columns(clustered)
    bench.after(OKM, NAMER)
    check_columns(bench.output(NAMER, "Data"))
    explorer = bench.after(NAMER, EXPLORER)
    explorer.session.select([0])
    explorer.commands["Discard"].trigger()
    bench.settle()
    check_columns(bench.output(EXPLORER, "Data"))
    assert bench.output(EXPLORER, "Data").get_column("Number of clusters").max() == 1


def test_they_are_computed_for_new_texts_and_saved(bench, clustered, tmp_path):
    named = bench.result(NAMER, clustered)
    placed = table([BOTH, "zebras juggle", TEXTS[25]]).transform(
        pickle.loads(pickle.dumps(named)).domain
    )
    assert placed.get_column("Number of clusters").tolist() == [2, 0, 1]
    check_columns(placed)
    named.save(str(tmp_path / "named.tab"))
    check_columns(bench.result(NAMER, Table(str(tmp_path / "named.tab"))))


def test_they_are_never_offered_as_clusters_groups_or_text(clustered):
    offered = [
        *(each.title for each in find_clusterings(clustered)),
        *cluster_column_choices(clustered),
        *(each.name for each in (*group_columns(clustered), *text_columns(clustered.domain))),
    ]
    assert TITLES.isdisjoint(offered)


def test_rare_combinations_share_one_value(bench):
    pairs = [f"{a};{b}" for a in "abcdefghij" for b in "klmnopqrst"]
    labels = [*pairs, *["j;t"] * 9, "a"]
    named = bench.result(NAMER, table((TEXTS * 4)[: len(labels)], labels=labels))
    names, found = clustering(named).names, combinations(named)
    assert len(named.domain["Combination"].values) == 20 + MAX_COMBINATIONS + 1
    assert found[-2:] == [f"{names[9]} + {names[19]}", names[0]]
    assert found.count("Other combination") == len(pairs) - MAX_COMBINATIONS


@pytest.mark.parametrize("is_weighted_first", [True, False])
def test_the_manuals_ways_to_t_sne_give_a_picture(bench, is_weighted_first):
    data = table([*TEXTS, BOTH])
    if is_weighted_first:
        data = bench.result(
            NAMER, bench.result(OKM, bench.result(WEIGHTING, data)), keep_terms=True
        )
    else:
        data = bench.result(WEIGHTING, bench.result(NAMER, bench.result(OKM, data)))
    plot = bench.run("t-SNE", data)
    for title in TITLES:
        choose(plot.controls.attr_color, title)
        colors = plot.get_color_data()
        assert len(plot.get_embedding()) == len(colors) == 31
        assert colors[-1] not in colors[:-1]
