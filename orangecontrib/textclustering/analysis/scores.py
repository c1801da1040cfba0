"""Compare found clusters with true sets."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.metrics import normalized_mutual_info_score

from ..base.arrays import Bools, Floats, Ints, distinct_rows
from ..base.errors import InputError
from ..base.progress import Progress, part, silent
from .pair_scores import PairScores, adjusted_rand
from .pairs import Kinds, ratio
from .set_scores import SetScores

_BLOCK = 5000  # kinds of documents that are left out at a time


@dataclass(frozen=True)
class Score:
    """How a score is shown. For all of them, higher is better and 1 is perfect."""

    title: str
    explanation: str


SCORES = {
    "agreement": Score(
        "Kappa",
        "Cohen's kappa between each label and a cluster of its own, averaged by the labels' sizes. "
        "One big cluster scores 0, and chance a little more.",
    ),
    "mean": Score("Mean", "The mean of Omega, ONMI, BCubed F and best-match F1."),
    "omega": Score(
        "Omega",
        "How often two documents share as many clusters as labels, beyond what chance gives.",
    ),
    "onmi": Score("ONMI", "How much knowing a document's clusters tells about its labels."),
    "bcubed_f1": Score("BCubed F", "The balance of BCubed precision and recall."),
    "best_match_f1": Score(
        "Best match",
        "How well each label matches its best cluster, and each cluster its best label.",
    ),
    "ari": Score(
        "ARI",
        "The adjusted Rand index. It is not defined with overlap, where Omega takes its place.",
    ),
    "nmi": Score(
        "NMI",
        "Normalized mutual information. It is not defined with overlap, where ONMI takes its "
        "place. It is too high on few documents or many clusters, and so has no interval.",
    ),
    "pairwise_f": Score(
        "Pairwise F",
        "The thesis's balance of pairwise precision and recall, which one big cluster can win.",
    ),
    "pairwise_precision": Score(
        "Pairwise P",
        "Of the pairs of documents that share a cluster, the share with a common label.",
    ),
    "pairwise_recall": Score(
        "Pairwise R",
        "Of the pairs of documents that share a label, the share with a common cluster.",
    ),
    "bcubed_precision": Score(
        "BCubed P", "For the average document, how many of its cluster mates share its labels."
    ),
    "bcubed_recall": Score(
        "BCubed R", "For the average document, how many of its label mates share its clusters."
    ),
}
#: Those that are shown unless a user asks for all.
MAIN_SCORES = ("agreement", "omega", "onmi", "bcubed_f1", "pairwise_f")


def compare_clusterings(
    truth: Any, found: Any, beta: float = 1.0, *, progress: Progress = silent
) -> dict[str, float]:
    """Score found clusters against true sets. Each is a bool matrix, documents x sets.

    The result has the keys of `SCORES`, and `pairwise_f1`. `beta` is how many times more recall
    counts than precision in `pairwise_f`. A ratio with nothing to count is 0. `ari` and `nmi` are
    NaN if a document has several true sets or several clusters.
    """
    return Scorer(truth, found, beta, progress).scores()


class Scorer:
    """Gives the scores of one clustering, on all documents and without each of them."""

    def __init__(self, truth: Any, found: Any, beta: float, progress: Progress) -> None:
        truth, found = _checked(truth, "truth"), _checked(found, "found")
        if len(truth) != len(found) or not len(truth):
            raise InputError(
                f"truth has {len(truth)} documents and found has {len(found)}. "
                "They need the same number, and at least one."
            )
        self.kinds, self._beta = Kinds.of(truth, found), beta
        self._pairs, self._sets = PairScores(self.kinds, progress), SetScores(self.kinds)
        sides = self.kinds.truth, self.kinds.found
        self._overlaps = any(sets.sum(axis=1).max() > 1 for sets in sides)

    def scores(self) -> dict[str, float]:
        scores = self._without(np.zeros(1, int), 0, self._pairs.bcubed())
        return {key: float(own[0]) for key, own in scores.items()} | {"nmi": self._nmi()}

    def without_each(self, progress: Progress) -> dict[str, Floats]:
        """For each of the `kinds`, give the scores when one of its documents is left out."""
        bcubed, blocks = self._pairs.bcubed_without_each(part(progress, 0, 0.8)), []
        for start in range(0, len(bcubed), _BLOCK):
            progress(0.8 + 0.2 * start / len(bcubed))
            kinds = np.arange(start, min(start + _BLOCK, len(bcubed)))
            blocks.append(self._without(kinds, 1, bcubed[kinds]))
        return {key: np.concatenate([block[key] for block in blocks]) for key in blocks[0]}

    def _without(self, kinds: Ints, count: int, bcubed: Floats) -> dict[str, Floats]:
        scores = self._sets.without(kinds, count) | self._pairs.without(kinds, count)
        pairwise = scores["pairwise_precision"], scores["pairwise_recall"]
        undefined = np.full(len(kinds), np.nan)
        scores |= {
            "pairwise_f": f_score(*pairwise, self._beta),
            "pairwise_f1": f_score(*pairwise),
            "bcubed_precision": bcubed[:, 0],
            "bcubed_recall": bcubed[:, 1],
            "bcubed_f1": f_score(bcubed[:, 0], bcubed[:, 1]),
            "ari": undefined if self._overlaps else adjusted_rand(self.kinds, count)[kinds],
        }
        averaged = [scores[key] for key in ("omega", "onmi", "bcubed_f1", "best_match_f1")]
        return scores | {"mean": np.mean(averaged, axis=0)}

    def _nmi(self) -> float:
        """Were each combination of clusters taken as a cluster, mere overlap would raise it."""
        if self._overlaps:
            return np.nan
        sides = self.kinds.truth, self.kinds.found
        labels = (distinct_rows(sets)[1][self.kinds.of_documents] for sets in sides)
        return float(normalized_mutual_info_score(*labels))


def f_score(precision: Any, recall: Any, beta: float = 1.0) -> Floats:
    """The thesis's F (6.1)."""
    return ratio((beta**2 + 1) * precision * recall, beta**2 * precision + recall)


def _checked(sets: Any, name: str) -> Bools:
    matrix = np.asarray(sets.astype(bool).toarray() if sp.issparse(sets) else sets)
    if matrix.ndim != 2 or (matrix.dtype != bool and not np.isin(matrix, (0, 1)).all()):
        raise InputError(f"{name} must be a yes/no matrix, with a row for each document.")
    return matrix.astype(bool, copy=False) if matrix.shape[1] else np.zeros((len(matrix), 1), bool)
