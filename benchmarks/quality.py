"""Clusters and names, against the peers."""

import re
from itertools import product

import numpy as np
import pandas as pd
import Stemmer
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF
from sklearn.preprocessing import scale

from orangecontrib.textclustering import (
    OverlappingKMeans,
    cluster_by_topics,
    cluster_documents,
    compare_clusterings,
    name_clusters,
)
from orangecontrib.textclustering.clustering import one_hot
from orangecontrib.textclustering.evaluation.internal import all_in_one
from orangecontrib.textclustering.text import count_terms, tokenize
from orangecontrib.textclustering.weighting import fit_weights

from .corpora import MAIN, Corpus, frame, labels, load, shipped, stored_peer
from .report import seconds, show

SEEDS = range(3)
SEPARATE_GROUPS = """
    comp.windows.x misc.forsale rec.autos rec.motorcycles rec.sport.baseball rec.sport.hockey
    sci.crypt sci.med sci.space soc.religion.christian talk.politics.guns talk.politics.mideast
""".split()


def score(corpus: Corpus, runs) -> float:
    return float(np.mean([compare_clusterings(corpus.truth, found)["mean"] for found in runs]))


def weights(corpus: Corpus):
    return fit_weights(count_terms(tokenize(corpus.texts, corpus.language)).matrix)[1]


def okm(rows, k, **options) -> list:
    return [OverlappingKMeans(k, random_state=s, **options).fit_predict(rows) for s in SEEDS]


def live_peers(corpus: Corpus, rows) -> dict[str, float]:
    """scikit-learn's k-means and NMF, on the rows that we cluster."""
    k = corpus.k
    k_means = [one_hot(KMeans(k, n_init=10, random_state=s).fit_predict(rows), k) for s in SEEDS]
    topics = [NMF(k, max_iter=400, random_state=s).fit_transform(rows) for s in SEEDS]
    cut = [(each >= each.max(axis=1, keepdims=True) / 2) & (each > 0) for each in topics]
    return {"k-means": score(corpus, k_means), "NMF": score(corpus, cut)}


def per_document(runs) -> float:
    return float(np.mean([found.sum() / found.any(axis=1).sum() for found in runs]))


def findable(corpus: Corpus, memberships, names: list[str]) -> float:
    """Search for all the words of each name: the F1 of the hits, weighted by cluster size."""
    stemmer = Stemmer.Stemmer(corpus.language)

    def stems(text: str) -> set[str]:
        return set(stemmer.stemWords(re.findall(r"\w+", text.casefold())))

    queries = list(map(stems, names))
    hits = np.array([[query <= words for query in queries] for words in map(stems, corpus.texts)])
    f1 = 2 * (hits & memberships).sum(axis=0) / (hits.sum(axis=0) + memberships.sum(axis=0))
    return float(np.average(f1, weights=memberships.sum(axis=0)))


def clusters() -> None:
    table, variants = [], []
    for corpus in map(load, MAIN):
        rows = weights(corpus)
        ours, automatic = okm(rows, corpus.k), okm(rows, "auto")
        peers = live_peers(corpus, rows)
        for peer in ("STC", "Lingo", "BERTopic"):
            peers[peer] = score(corpus, [stored_peer(corpus, peer)[0]])
        own = score(corpus, ours)
        table.append(
            {"corpus": corpus.name, "ours": own, **peers}
            | {"one cluster": score(corpus, [all_in_one(len(corpus.texts))])}
            | {"ours / best": own / max(peers.values()), "per document": per_document(ours)}
        )
        variants.append(
            {
                "corpus": corpus.name,
                "default": own,
                "automatic k": score(corpus, automatic),
                "its k": " ".join(str(found.shape[1]) for found in automatic),
                "no overlap": score(corpus, okm(rows, corpus.k, overlap=0)),
                "plain OKM": score(corpus, okm(rows, corpus.k, overlap=1)),
                "random start": score(corpus, okm(rows, corpus.k, init="random")),
                "weighted": score(corpus, okm(rows, corpus.k, weighted=True)),
            }
        )
    for title, rows in (("Mean score", table), ("Variants", variants)):
        show(title, [*rows, {"corpus": "mean", **pd.DataFrame(rows).mean(numeric_only=True)}])


def other_corpora() -> None:
    corpora = [
        load("congress-bills").sample(400, 12),
        load("newsgroups-2000").sample(400, 20),
        load("republique-numerique").sample(400, 12),
        load("reuters-10788").sample(500, 12),
        load("reuters-2000", titles_only=True),
        load("congress-bills", titles_only=True),
        shipped("reuters-r8-test", 1500, 8),
        shipped("reuters-r52-train", 3000, 20),
        shipped("20newsgroups-train", 4000, 20),
        shipped("book-excerpts", 140, 2),
    ]
    table = []
    for corpus in corpora:
        rows = weights(corpus)
        ours = okm(rows, corpus.k)
        table.append(
            {"corpus": corpus.name, "k": corpus.k, "ours": score(corpus, ours)}
            | live_peers(corpus, rows)
            | {"one cluster": score(corpus, [all_in_one(len(corpus.texts))])}
            | {"per document": per_document(ours)}
        )
    show("Subsets, titles and the corpora of orange3-text", table)

    table = frame("emotions")
    songs, truth = scale(table.iloc[:, :72].astype(float)), labels(table.labels)
    runs = {
        "ours": okm(songs, 6, metric="euclidean"),
        "weighted": okm(songs, 6, metric="euclidean", weighted=True),
        "k-means": [
            one_hot(KMeans(6, n_init=10, random_state=s).fit_predict(songs), 6) for s in SEEDS
        ],
    }
    means = {
        name: pd.DataFrame([compare_clusterings(truth, found) for found in each]).mean()
        for name, each in runs.items()
    }
    show("emotions", pd.DataFrame(means).T[["omega", "bcubed_f1"]].reset_index(names="method"))


def number_of_clusters() -> None:
    random, table = np.random.default_rng(7), []
    for n_groups, each in product((3, 6, 12), (50, 100, 300)):
        mixtures = [random.permutation(SEPARATE_GROUPS)[:n_groups] for _ in range(4)]
        corpora = [
            shipped("20newsgroups-train", n_groups * each, n_groups, groups, seed)
            for seed, groups in enumerate(mixtures)
        ]
        found = [OverlappingKMeans().fit(weights(corpus)).n_clusters_ for corpus in corpora]
        near = sum(abs(k - n_groups) <= max(1, n_groups / 3) for k in found)
        table.append({"groups": n_groups, "posts each": each, "chosen": str(found), "near": near})
    show("The automatic number, on four mixtures each", table)
    rows = weights(load("newsgroups-2000"))
    automatic = OverlappingKMeans().fit(rows)
    times = [
        seconds(lambda k=k: OverlappingKMeans(k).fit(rows)) for k in ("auto", automatic.n_clusters_)
    ]
    show(
        "Its cost", [{"automatic, s": times[0], "given, s": times[1], "ratio": times[0] / times[1]}]
    )


def names() -> None:
    table = []
    for corpus, seed in product(map(load, MAIN), SEEDS):
        result = cluster_documents(corpus.texts, corpus.k, corpus.language, seed)
        fuller = name_clusters(corpus.texts, result.memberships, corpus.language, fuller_names=True)
        table.append(
            {
                "corpus": corpus.name,
                "findable": findable(corpus, result.memberships, result.names),
                "several words": np.mean([" " in name for name in result.names]),
                "digits": np.mean([bool(re.search(r"\d", name)) for name in result.names]),
                "repeated": float(len(result.names) - len(set(result.names))),
                "findable, fuller": findable(corpus, result.memberships, fuller),
            }
        )
        if seed == 0:
            print(f"\n{corpus.name}: {'; '.join(result.names)}")
    means = pd.DataFrame(table).groupby("corpus", sort=False).mean()
    means.loc["mean"] = means.mean()
    show("Names", means.reset_index())


def topics() -> None:
    table = []
    for corpus in map(load, MAIN):
        row = {"corpus": corpus.name}
        for title, options in {
            "default": {},
            "with overlap": {"overlap": True},
            "paper's rule": {"rule": "paper"},
        }.items():
            result = cluster_by_topics(corpus.texts, corpus.k, language=corpus.language, **options)
            row[title] = score(corpus, [result.memberships])
        k_means = live_peers(corpus, weights(corpus))["k-means"]
        table.append(row | {"default / k-means": row["default"] / k_means})
    show("Clusters by topics", table)
