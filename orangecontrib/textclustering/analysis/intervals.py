"""How far scores depend on which documents happen to be there. The clusterings are taken as given.

The usual bootstrap will not do for scores over pairs: it draws a document twice, and that pair
always agrees. So each document is left out in turn (a jackknife). Nothing is drawn at random, and
so an interval depends on its own methods and the truth alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import t as student

from ..base.arrays import Bools, Floats
from ..base.progress import Progress, part, silent
from .scores import Scorer

_RISK = 0.05


@dataclass(frozen=True)
class Difference:
    size: float
    #: Half the width of its 95 % interval.
    margin: float

    @property
    def is_real(self) -> bool:
        """Whether it is more than chance."""
        return abs(self.size) > self.margin + 1e-9


@dataclass(frozen=True, eq=False)
class Evidence:
    """One score of several methods. What is not defined is NaN."""

    #: (methods,)
    values: Floats
    #: (methods, methods) the jackknife's estimate.
    covariance: Floats
    n_documents: int

    @property
    def margins(self) -> Floats:
        """(methods,) half the width of each 95 % interval."""
        return self._margin(self.covariance.diagonal())

    def difference(self, first: int, second: int) -> Difference:
        own = self.select([first, second]).covariance
        margin = self._margin(own.trace() - 2 * own[0, 1])
        return Difference(float(self.values[first] - self.values[second]), float(margin))

    def select(self, methods: Sequence[int]) -> "Evidence":
        covariance = self.covariance[list(methods)][:, list(methods)]
        return Evidence(self.values[list(methods)], covariance, self.n_documents)

    def _margin(self, variance: Floats) -> Floats:
        return student.isf(_RISK / 2, self.n_documents - 1) * np.sqrt(np.maximum(variance, 0))


def evidence(
    truth: Bools, found: Sequence[Bools], beta: float = 1.0, progress: Progress = silent
) -> dict[str, Evidence]:
    """Give the evidence for each score of `compare_clusterings`."""
    scores, left_out = [], []
    for done, memberships in enumerate(found):
        step = part(progress, done / len(found), (done + 1) / len(found))
        scorer = Scorer(truth, memberships, beta, part(step, 0, 0.2))
        scores.append(scorer.scores())
        left_out.append((scorer.without_each(part(step, 0.2, 1)), scorer.kinds.of_documents))

    def covariance(key: str) -> Floats:
        if key not in left_out[0][0]:
            return np.full((len(found), len(found)), np.nan)
        without = np.array([by_kind[key][kinds] for by_kind, kinds in left_out])
        without -= without.mean(axis=1, keepdims=True)
        return without @ without.T * (1 - 1 / len(truth))

    return {
        key: Evidence(np.array([own[key] for own in scores]), covariance(key), len(truth))
        for key in scores[0]
    }
