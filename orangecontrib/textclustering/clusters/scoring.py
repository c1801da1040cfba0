"""Score documents by their passages."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.progress import Progress, silent
from ..base.schema import Stored
from ..vectors.corpus import EncodedCorpus
from .nodes import Classifier, Scorer

_BLOCK = 100_000  # passages that are scored at a time


@dataclass(frozen=True, eq=False)
class Scores(Stored):
    """What a classifier has made of some documents. Each counts by its best passage."""

    #: (documents,)
    margins: Floats
    strengths: Floats
    #: The numbers of the passages that are in the cluster, and of each document's best.
    taken: Ints
    best: Ints


def score_documents(
    classifiers: Iterable[Classifier],
    corpus: EncodedCorpus,
    progress: Progress = silent,
) -> dict[Classifier, Scores]:
    """Score documents, a block at a time, so that memory does not grow with their passages."""
    taken: dict[Classifier, list[Ints]] = {classifier: [] for classifier in classifiers}
    if not taken:
        return {}
    vectors = corpus.vectors(progress)
    size = len(vectors.firsts)
    scores = {
        each: Scores(np.empty(size), np.empty(size), np.zeros(0, int), np.empty(size, np.int32))
        for each in taken
    }
    starts = np.unique(vectors.firsts[vectors.owners[::_BLOCK]]).tolist() or [0]
    for start, end in zip(starts, [*starts[1:], len(vectors)], strict=True):
        block = vectors if len(starts) == 1 else vectors.take(np.arange(start, end))
        rows = slice(*np.searchsorted(vectors.firsts, [start, end]))
        scorer = Scorer(corpus, block)
        scorer.prepare(each.lesson for each in scores if each.lesson)
        for classifier, own in scores.items():
            progress(1)
            margins, strengths = classifier.decision_function(scorer)
            own.margins[rows] = block.best(margins)
            own.strengths[rows] = block.best(strengths)
            bests = np.flatnonzero(margins == own.margins[rows][block.owners])
            own.best[rows] = start + bests[np.diff(block.owners[bests], prepend=-1) > 0]
            is_taken = (margins >= 0) & block.are_own(strengths)
            taken[classifier].append(start + np.flatnonzero(is_taken).astype(np.int32))
    return {each: replace(own, taken=np.concatenate(taken[each])) for each, own in scores.items()}
