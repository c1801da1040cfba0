"""The library, the command line and the widgets share their documents and their clusters."""

import gc
import weakref

import numpy as np
from Orange.data import ContinuousVariable

from orangecontrib.textclustering import cluster_documents
from orangecontrib.textclustering.okm import graph
from orangecontrib.textclustering.tables.building import rebuild
from orangecontrib.textclustering.text import documents
from tests.samples import TEXTS, groups, lead, posts, table, true_groups
from tests.test_command_line import clusters, save
from tests.widgets.bench import EXPLORER, NAMER, OKM, WEIGHTING, clustering
from tools.canvas import wait_for


def counted(monkeypatch, module, name):
    calls, function = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *a, **k: calls.append(1) or function(*a, **k))
    return calls


def by_name(found):
    pairs = zip(found.names, found.memberships.T, strict=True)
    return {lead(name): np.flatnonzero(members).tolist() for name, members in pairs}


def test_all_three_give_the_same_clusters_and_names(bench, tmp_path, capsys):
    texts = posts()[0]
    expected = by_name(cluster_documents(texts))
    path = save(tmp_path / "posts.csv", [["id", "text"], *enumerate(texts)], "\t")
    assert clusters(capsys, path, "--save", tmp_path / "saved") == expected
    assert clusters(capsys, path, "--use", tmp_path / "saved") == expected
    for last in (NAMER, EXPLORER):
        assert by_name(clustering(bench.result(last, bench.result(OKM, table(texts))))) == expected


def test_a_chain_tokenises_once_and_a_setting_repeats_only_what_follows(bench, monkeypatch):
    tokenised = counted(monkeypatch, documents, "tokenize")
    graphs = counted(monkeypatch, graph, "similarities")
    bench.run(WEIGHTING, table(posts(each=41)[0]))
    okm = bench.after(WEIGHTING, OKM)
    bench.after(OKM, NAMER)
    bench.after(NAMER, EXPLORER)
    okm.controls.overlap.setValue(80)
    bench.settle()
    okm.controls.n_clusters.setValue(5)
    bench.settle()
    assert len(clustering(bench.output(EXPLORER, "Data")).names) == 5
    assert (len(tokenised), len(graphs)) == (1, 1)


def test_former_results_are_freed(bench):
    okm, former = bench.run(OKM, table()), []
    for overlap in (10, 20, 30):
        former.append(weakref.ref(okm.result))
        okm.controls.overlap.setValue(overlap)
        bench.settle()
    former.append(weakref.ref(okm.result))
    bench.send("input", None)
    wait_for(lambda: gc.collect() >= 0 and not any(each() for each in former), 10)
    assert okm.result is None


def test_a_split_looks_at_what_was_clustered(bench):
    variables = [ContinuousVariable(f"Dim{i}") for i in range(8)]
    for variable in variables:
        variable.attributes["embedding-feature"] = True
    random, halves = np.random.default_rng(0), np.arange(30) % 2
    vectors = 3 * np.eye(2, 8)[halves] + random.normal(0, 0.2, (30, 8))
    data = bench.result(OKM, rebuild(table(TEXTS), features=(variables, vectors)), n_clusters=1)
    explorer = bench.run(EXPLORER, data, level="fine")
    explorer.session.select([0])
    explorer.session.split()
    bench.settle()
    assert groups(clustering(bench.output(EXPLORER, "Data")).memberships) == true_groups(halves)
