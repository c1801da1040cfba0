"""What a further wave shows: planted subjects, and subjects and changes that are made up."""

import numpy as np
import pandas as pd

from orangecontrib.textclustering import cluster_documents
from orangecontrib.textclustering.analysis.groups import ByGroup, Groups
from orangecontrib.textclustering.base.clustering import Clustering
from orangecontrib.textclustering.clusters.bases import Base

from .corpora import Corpus, load
from .report import show

CORPORA = (
    "banking-intents",
    "assistant-queries",
    "stackoverflow-titles",
    "happy-moments",
    "patient-feedback",
    "reuters-2000",
    "congress-bills",
    "newsgroups-2000",
)
WAVE, PLANTED, TRIALS = 1000, 30, 10


def _trial(corpus: Corpus, has_label: np.ndarray, random: np.random.Generator) -> dict:
    """Cluster a wave that lacks a label, and add a second with and without it."""
    others = random.permutation(np.flatnonzero(~has_label))
    first, second = others[WAVE : 2 * WAVE], others[:WAVE]
    planted = np.append(second[PLANTED:], random.permutation(np.flatnonzero(has_label))[:PLANTED])
    result = cluster_documents([corpus.texts[row] for row in first], meaning=True)

    def purities(wave: np.ndarray) -> list[float]:
        rows = np.append(first, wave)
        both = result.on([corpus.texts[row] for row in rows])
        subjects = both.new_subjects(np.arange(len(first), len(rows)))
        return [has_label[rows[subject.rows]].mean() for subject in subjects]

    return {
        "corpus": corpus.name,
        "proposed": max(purities(planted), default=0) >= 0.5,
        "false alarms": bool(purities(second)),
    }


def main() -> None:
    trials = []
    for corpus in map(load, CORPORA):
        random = np.random.default_rng(1)
        sizes = corpus.truth.sum(axis=0)
        usable = np.flatnonzero((sizes >= PLANTED) & (len(corpus.texts) - sizes >= 1.5 * WAVE))
        for label in np.resize(random.permutation(usable), TRIALS):
            trials.append(_trial(corpus, corpus.truth[:, label], random))
    table = pd.DataFrame(trials).groupby("corpus", sort=False).mean()
    table.loc["mean"] = table.mean()
    show("New subjects", table.reset_index())


def _marks_a_change(corpus: Corpus, size: int, seed: int) -> bool:
    """Cluster some random texts, and compare as many others with them, as the next wave."""
    rows = np.random.default_rng(seed).permutation(len(corpus.texts))[: 2 * size]
    texts = [corpus.texts[row] for row in rows]
    both = cluster_documents(texts[:size], meaning=True).on(texts)
    found = Clustering(both.memberships, both.strengths, list(both.names))
    waves = Groups.of_categories("Wave", ["first", "second"], np.repeat([0.0, 1], size))
    return bool(ByGroup(found, waves, Base.of(len(texts), np.ones(len(texts))), texts).marks.any())


def false_changes(sizes=(300, WAVE)) -> None:
    rows = {
        corpus.name: {
            f"waves of {size:,}": np.mean([_marks_a_change(corpus, size, s) for s in range(TRIALS)])
            for size in sizes
        }
        for corpus in map(load, CORPORA)
    }
    table = pd.DataFrame(rows).T
    table.loc["mean"] = table.mean()
    show("Trials with a change marked between random waves", table.reset_index(names="corpus"))
