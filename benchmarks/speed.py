"""Time and memory of the library, as ratios to a peer in the same run."""

import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import textblob.en
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from threadpoolctl import threadpool_limits

from orangecontrib.textclustering import (
    OverlappingKMeans,
    cluster_by_topics,
    cluster_documents,
    compare_clusterings,
    complete_phrases,
)

from .corpora import load, newswire
from .quality import weights
from .report import seconds, show


def pipeline() -> None:
    corpus, table = load("reuters-10788"), []
    rows = weights(corpus)

    def k_means(k: int, **options) -> None:
        vectors = TfidfVectorizer(**options).fit_transform(corpus.texts)
        KMeans(k, n_init=10, random_state=0).fit(vectors)

    def per_iteration(make) -> float:
        """Between a short run and a long one, so that checking the input does not count."""
        short, long = make(2), make(12)
        extra = seconds(lambda: long.fit(rows), 15) - seconds(lambda: short.fit(rows), 15)
        return extra / (long.n_iter_ - short.n_iter_)

    for cores in ("one", "all"):
        with threadpool_limits(1) if cores == "one" else nullcontext():
            for k in (15, 50):
                start = rows[np.random.default_rng(0).permutation(rows.shape[0])[:k]].toarray()
                ours = seconds(lambda k=k: cluster_documents(corpus.texts, k))
                plain = seconds(lambda k=k: k_means(k), 1)
                pruned = seconds(
                    lambda k=k: k_means(k, stop_words="english", min_df=2, sublinear_tf=True), 1
                )
                steps = [
                    per_iteration(
                        lambda n, kind=kind, k=k, start=start: kind(
                            k, init=start, n_init=1, max_iter=n, tol=0
                        )
                    )
                    for kind in (OverlappingKMeans, KMeans)
                ]
                table.append(
                    {"cores": cores, "k": k, "ours, s": ours, "ours / default": ours / plain}
                    | {"ours / pruned": ours / pruned, "iteration, ms": 1000 * steps[0]}
                    | {"iteration / KMeans's": steps[0] / steps[1]}
                )
    show("Text to names, against TfidfVectorizer and KMeans(n_init=10)", table)


class Watch:
    """A progress callback that notes the longest time in which work could not be cancelled."""

    def __init__(self) -> None:
        self.start = self.last = time.perf_counter()
        self.gap = 0.0

    def __call__(self, done: float) -> None:
        now = time.perf_counter()
        self.gap, self.last = max(self.gap, now - self.last), now

    def figures(self) -> dict:
        """Peak memory is read from Linux."""
        self(1)
        peak = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 2**20
        return {"seconds": self.last - self.start, "peak GB": peak, "longest wait, s": self.gap}


def _measure(task: str, size: int, words: int | None) -> dict:
    texts = newswire(size, words) if size else load("reuters-10788").texts
    work = {
        "names": lambda texts, watch: cluster_documents(texts, progress=watch),
        "names, k = 50": lambda texts, watch: cluster_documents(texts, 50, progress=watch),
        "phrases": lambda texts, watch: complete_phrases(texts, progress=watch),
        "topics": lambda texts, watch: cluster_by_topics(texts, 50, progress=watch),
        "topics, paper": lambda texts, watch: cluster_by_topics(
            texts, 50, rule="paper", progress=watch
        ),
    }[task]
    work(texts[:200], Watch())  # loads the lexicon
    watch = Watch()
    work(texts, watch)
    return {"task": task, "texts": len(texts), **watch.figures()}


def _in_new_process(function, *arguments) -> dict:
    with ProcessPoolExecutor(1, get_context("spawn"), warnings.simplefilter, ["ignore"]) as pool:
        return pool.submit(function, *arguments).result()


def scale() -> None:
    tasks = ("names", "names, k = 50", "phrases", "topics")
    runs = [(task, size, None) for task in tasks for size in (10_000, 100_000)]
    show("Scale", [_in_new_process(_measure, *run) for run in (*runs, ("names", 1_000_000, 15))])


def topics() -> None:
    texts = load("reuters-10788").texts
    tagging = {
        "over tag": seconds(lambda: [textblob.en.tag(text) for text in texts], 2),
        "over parse": seconds(lambda: [textblob.en.parse(text) for text in texts], 2),
    }
    runs = [_in_new_process(_measure, task, 0, None) for task in ("topics", "topics, paper")]
    ratios = [run | {key: run["seconds"] / value for key, value in tagging.items()} for run in runs]
    show("Topics and clusters, against TextBlob's tagging alone", ratios)


def _measure_scores(n_sets: int, per_row: float) -> dict:
    random, times = np.random.default_rng(0), []
    for size in (10_000, 100_000):
        truth, found = random.random((2, size, n_sets)) < per_row / n_sets
        times.append(seconds(lambda truth=truth, found=found: compare_clusterings(truth, found), 5))
    return {"sets": n_sets, "per row": per_row, "100,000 rows, s": times[1]} | {
        "over 10,000": times[1] / times[0],
        "peak GB": Watch().figures()["peak GB"],
    }


def scores() -> None:
    cases = ((10, 1.5), (20, 1.5), (50, 1.5), (30, 3.0))
    show("Scores of random sets", [_in_new_process(_measure_scores, *case) for case in cases])
