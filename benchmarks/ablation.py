"""Go from Orange's k-Means to our default, and change one thing at each step."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from orangecontrib.textclustering import OverlappingKMeans, compare_clusterings
from orangecontrib.textclustering.base.arrays import Bools, Rows
from orangecontrib.textclustering.base.clustering import one_hot
from orangecontrib.textclustering.base.progress import silent
from orangecontrib.textclustering.pipeline import find_clusters
from orangecontrib.textclustering.text.documents import Documents
from orangecontrib.textclustering.text.meaning import asked_model
from orangecontrib.textclustering.vectors.counters import Words
from orangecontrib.textclustering.vectors.passages import PassageVectorizer
from orangecontrib.textclustering.vectors.rows import weigh_terms
from tools.offline import stay_offline

from .corpora import Corpus, load
from .report import show

CORPORA = (
    "reuters-262",
    "congress-bills",
    "stackoverflow-titles",
    "patient-feedback",
    "hotel-reviews",
)
SEEDS = range(3)


def bag_of_words(texts: list[str]) -> Rows:
    """Give what Orange's Bag of Words makes of a corpus, with its defaults."""
    stay_offline()
    from Orange.data import Domain, StringVariable
    from orangecontrib.text import Corpus as OrangeCorpus
    from orangecontrib.text.vectorization import BowVectorizer

    domain, metas = Domain([], metas=[StringVariable("the text")]), np.array(texts, object)[:, None]
    corpus = OrangeCorpus.from_numpy(domain, np.empty((len(texts), 0)), metas=metas)
    return BowVectorizer().transform(corpus).X.copy()


def steps(corpus: Corpus, seeds=SEEDS) -> Iterator[tuple[str, list[Bools]]]:
    """Give each step, with the memberships for each seed."""
    from Orange.clustering import KMeans

    def k_means(rows: Rows, **settings) -> list[Bools]:
        methods = (KMeans(corpus.k, random_state=seed, **settings) for seed in seeds)
        return [one_hot(method.fit(rows.astype(float)).labels, corpus.k) for method in methods]

    def okm(encoded, **settings) -> list[Bools]:
        methods = (OverlappingKMeans(corpus.k, random_state=seed, **settings) for seed in seeds)
        return [find_clusters(encoded, method).memberships for method in methods]

    documents = Documents(corpus.texts, corpus.language)
    words = Words(documents.language)
    weighted = weigh_terms(words, documents.counts())
    yield "Orange's Bag of Words and k-Means", k_means(bag_of_words(corpus.texts))
    yield "stems, and no stop words", k_means(documents.counts().matrix)
    yield "log TF×IDF, in rows of length 1", k_means(weighted.rows)
    yield "random starts, still the best of 10", k_means(weighted.rows, init="random")
    yield "cosine distance", okm(weighted.corpus(documents), overlap=0, init="random", n_init=10)
    yield "the informed start", okm(weighted.corpus(documents), overlap=0)

    whole = PassageVectorizer.fit_transform(documents, words, False, None)
    exact = PassageVectorizer.fit_transform(documents, words, False, None, is_exact=True)
    yield "the pipeline's term weights", okm(exact, overlap=0)
    yield "its sample and its threshold", okm(whole, overlap=0)
    passages = PassageVectorizer.fit_transform(documents, words, True, None)
    yield "passages", okm(passages, overlap=0)
    yield "overlap between passages", okm(passages, overlap_penalty=np.inf)
    yield "overlap within a passage: our default by words", okm(passages)
    model = asked_model(corpus.sentence_model, documents, silent)
    yield (
        "meaning: our default with a model",
        okm(PassageVectorizer.fit_transform(documents, words, True, model)),
    )


def main() -> None:
    scores = pd.DataFrame(
        (step, name, compare_clusterings(corpus.truth, found)["agreement"])
        for name in CORPORA
        for corpus in [load(name)]
        for step, runs in steps(corpus)
        for found in runs
    ).set_axis(["step", "corpus", "kappa"], axis=1)
    means, spreads = (
        scores.pivot_table("kappa", "step", "corpus", summary, sort=False)
        for summary in ("mean", "std")
    )
    cells = means.map("{:.2f}".format) + spreads.map(lambda s: f" ±{s:.2f}" * (s >= 0.005))
    cells["mean"] = means.mean(axis=1)
    cells["gain"] = cells["mean"].diff()
    show("Kappa after each step", cells.reset_index())
