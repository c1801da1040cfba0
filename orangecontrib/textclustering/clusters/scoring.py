"""Score documents by their passages."""

from collections.abc import Iterable
from dataclasses import dataclass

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
    blocks: dict[Classifier, list[tuple]] = {classifier: [] for classifier in classifiers}
    if not blocks:
        return {}
    vectors = corpus.vectors(progress)
    starts = np.unique(vectors.firsts[vectors.owners[::_BLOCK]]).tolist() or [0]
    for start, end in zip(starts, [*starts[1:], len(vectors)], strict=True):
        block = vectors if len(starts) == 1 else vectors.take(np.arange(start, end))
        scorer = Scorer(corpus, block)
        scorer.prepare(each.lesson for each in blocks if each.lesson)
        for classifier, parts in blocks.items():
            progress(1)
            margins, strengths = classifier.decision_function(scorer)
            best = block.best(margins)
            bests = np.flatnonzero(margins == best[block.owners])
            bests = bests[np.diff(block.owners[bests], prepend=-1) > 0]
            taken = np.flatnonzero(margins >= 0)
            taken = taken[block.are_own(strengths)[taken]]
            numbers = (start + each.astype(np.int32) for each in (taken, bests))
            parts.append((best, block.best(strengths), *numbers))
    scores = {}
    for classifier in list(blocks):
        progress(1)
        scores[classifier] = Scores(*map(np.concatenate, zip(*blocks.pop(classifier), strict=True)))
    return scores
