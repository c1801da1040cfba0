"""Time and memory of the library, as ratios to a peer in the same run."""

import json
import os
import subprocess
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from functools import partial
from itertools import product
from multiprocessing import get_context
from pathlib import Path

from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from threadpoolctl import threadpool_limits

from orangecontrib.textclustering import (
    cluster_by_topics,
    cluster_documents,
    complete_phrases,
)

from .corpora import load, newswire
from .quality import ours, score
from .report import seconds, show

#: Run by the Python that BERTOPIC_PYTHON names, since BERTopic needs PyTorch. Prints its CPU time.
_BERTOPIC = """
import json, sys, time
from bertopic import BERTopic
from sentence_transformers import SentenceTransformer
texts, start = json.load(sys.stdin), time.process_time()
BERTopic(embedding_model=SentenceTransformer("all-MiniLM-L6-v2"), nr_topics=16).fit(texts)
print(time.process_time() - start)
"""


def pipeline() -> None:
    corpus = load("reuters-10788")
    texts, table = corpus.texts, []

    def k_means(k: int) -> None:
        vectorizer = TfidfVectorizer(stop_words="english", min_df=2, sublinear_tf=True)
        KMeans(k, n_init=10, random_state=0).fit(vectorizer.fit_transform(texts))

    for cores, k in product(("one", "all"), (15, 50)):
        clock = time.process_time if cores == "one" else time.perf_counter
        with threadpool_limits(1) if cores == "one" else nullcontext():
            named = seconds(partial(cluster_documents, texts, k), 3, clock)
            unnamed = seconds(partial(ours, corpus, "words", k), 3, clock)
            peer = seconds(partial(k_means, k), 3, clock)
        table.append(
            {"cores": cores, "k": k, "ours, s": named, "ours / scikit-learn": named / peer}
            | {"naming / clustering": named / unnamed - 1}
        )
    show("Text to names, against a pruned TfidfVectorizer and KMeans(n_init=10)", table)


def against_bertopic() -> None:
    texts = load("reuters-2000").texts
    own = seconds(lambda: cluster_documents(texts, 15, meaning=True), 1, time.process_time)
    command = [os.environ["BERTOPIC_PYTHON"], "-c", _BERTOPIC]
    # Threads that wait for each other would add to its CPU time.
    env = os.environ | {"OMP_NUM_THREADS": "1", "NUMBA_NUM_THREADS": "1"}
    peer = float(subprocess.check_output(command, input=json.dumps(texts), text=True, env=env))
    show("reuters-2000, with meaning", [{"ours, s": own, "BERTopic, s": peer, "ratio": own / peer}])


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
    texts = newswire(size, words)
    work = {
        "words": cluster_documents,
        "meaning": partial(cluster_documents, meaning=True),
        "phrases": complete_phrases,
        "topics": partial(cluster_by_topics, n_clusters=50),
    }[task]
    work(texts[:200])  # loads the lexicon
    watch = Watch()
    work(texts, progress=watch)
    return {"task": task, "texts": len(texts), **watch.figures()}


def _in_new_process(function, *arguments) -> dict:
    with ProcessPoolExecutor(1, get_context("spawn"), warnings.simplefilter, ["ignore"]) as pool:
        return pool.submit(function, *arguments).result()


def _cluster_requests() -> dict:
    corpus, watch = load("assistant-148316"), Watch()
    found = cluster_documents(corpus.texts, corpus.k, meaning=True, progress=watch)
    return watch.figures() | {"agreement": score(corpus, found.memberships)}


def many_requests() -> None:
    show("assistant-148316, with meaning", [_in_new_process(_cluster_requests)])


def scale() -> None:
    runs = product(("words", "meaning", "phrases", "topics"), (10_000, 100_000), [None])
    show("Scale", [_in_new_process(_measure, *run) for run in (*runs, ("words", 1_000_000, 15))])
