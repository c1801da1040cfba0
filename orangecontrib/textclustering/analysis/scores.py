"""Compare found clusters with true sets."""

from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.metrics import normalized_mutual_info_score
from sklearn.utils import gen_batches

from ..base.arrays import Bools, Floats
from ..base.errors import InputError
from ..base.progress import Progress, part, silent
from .pair_scores import PairScores
from .pairs import Kinds, ratio
from .set_scores import SetScores

_BLOCK = 5000  # kinds of documents that are left out at a time


def compare_clusterings(
    truth: Any, found: Any, beta: float = 1.0, *, progress: Progress = silent
) -> dict[str, float]:
    """Score found clusters against true sets. Both may overlap.

    A document that is in no cluster is together with no other document, in every score.

    Parameters
    ----------
    truth : bool array or sparse matrix of shape (documents, true sets)
        Which sets each document belongs in.
    found : bool array or sparse matrix of shape (documents, clusters)
        Which clusters each document was put in.
    beta : float, default=1.0
        How many times more recall counts than precision in `pairwise_f`.
    progress : callable, optional
        Called with the share of the work that is done.

    Returns
    -------
    scores : dict of str to float
        `agreement` (Cohen's kappa), `omega`, `onmi`, `best_match_f1`, `bcubed_precision`,
        `bcubed_recall`, `bcubed_f1`, `pairwise_precision`, `pairwise_recall`, `pairwise_f1`,
        `pairwise_f`, `mean`, `ari` and `nmi`. The last two are NaN if either side overlaps.
        A ratio with nothing to count is 0.

    Raises
    ------
    InputError
        If the two are not yes/no matrices with the same number of rows.
    """
    return Scorer(truth, found, beta, progress).scores()


class Scorer:
    """Gives the scores of one clustering, on all documents and without each of them."""

    def __init__(self, truth: Any, found: Any, beta: float, progress: Progress) -> None:
        truth = _checked(truth, "truth")
        found = _checked(found, "found")
        if len(truth) != len(found) or not len(truth):
            raise InputError(
                f"truth has {len(truth)} documents and found has {len(found)}. "
                "They need the same number, and at least one."
            )
        self.kinds = Kinds.of(truth, found)
        self._beta = beta
        self._pairs = PairScores(self.kinds, progress)
        self._sets = SetScores(self.kinds)
        self._nmi = np.nan
        if max(self.kinds.n_true.max(), self.kinds.n_found.max()) <= 1:
            self._nmi = _nmi(truth, found)

    def scores(self) -> dict[str, float]:
        """Give the scores on all documents."""
        scores = self._without(slice(1), 0, self._pairs.bcubed())
        return {key: float(own[0]) for key, own in scores.items()} | {"nmi": self._nmi}

    def without_each(self, progress: Progress) -> dict[str, Floats]:
        """For each of the `kinds`, give the scores when one of its documents is left out."""
        bcubed = self._pairs.bcubed_without_each(part(progress, 0, 0.8))
        blocks = []
        for kinds in gen_batches(len(bcubed), _BLOCK):
            progress(0.8 + 0.2 * kinds.start / len(bcubed))
            blocks.append(self._without(kinds, 1, bcubed[kinds]))
        return {key: np.concatenate([block[key] for block in blocks]) for key in blocks[0]}

    def _without(self, kinds: slice, count: int, bcubed: Floats) -> dict[str, Floats]:
        scores = self._sets.without(kinds, count) | self._pairs.without(kinds, count)
        pairwise = scores["pairwise_precision"], scores["pairwise_recall"]
        scores |= {
            "pairwise_f": f_score(*pairwise, self._beta),
            "pairwise_f1": f_score(*pairwise),
            "bcubed_precision": bcubed[:, 0],
            "bcubed_recall": bcubed[:, 1],
            "bcubed_f1": f_score(bcubed[:, 0], bcubed[:, 1]),
            # The ARI is defined where NMI is, and there it equals Omega.
            "ari": np.where(np.isnan(self._nmi), np.nan, scores["omega"]),
        }
        averaged = [scores[key] for key in ("omega", "onmi", "bcubed_f1", "best_match_f1")]
        return scores | {"mean": np.mean(averaged, axis=0)}


def f_score(precision: Any, recall: Any, beta: float = 1.0) -> Floats:
    """Give the thesis's F (6.1), in which recall counts `beta` times as much as precision."""
    return ratio((beta**2 + 1) * precision * recall, beta**2 * precision + recall)


def _nmi(truth: Bools, found: Bools) -> float:
    """Give the NMI of two partitions, in which each document with no set is a set of its own."""
    alone = -1 - np.arange(len(truth))
    labels = (np.where(sets.any(axis=1), sets.argmax(axis=1), alone) for sets in (truth, found))
    return float(normalized_mutual_info_score(*labels))


def _checked(sets: Any, name: str) -> Bools:
    matrix = np.asarray(sets.astype(bool).toarray() if sp.issparse(sets) else sets)
    if matrix.ndim != 2 or (matrix.dtype != bool and not np.isin(matrix, (0, 1)).all()):
        raise InputError(f"{name} must be a yes/no matrix, with a row for each document.")
    return matrix.astype(bool, copy=False) if matrix.shape[1] else np.zeros((len(matrix), 1), bool)
