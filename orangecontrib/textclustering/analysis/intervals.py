"""How far scores depend on which documents happen to be there. The clusterings are taken as given.

The usual bootstrap will not do for scores over pairs: it draws a document twice, and that pair
always agrees. So each document is left out in turn (a jackknife). Nothing is drawn at random, and
so an interval depends on its own methods and the truth alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.stats import t as student

from ..base.arrays import Bools, Floats
from ..base.progress import Progress, nth, part, silent
from .scores import Scorer


class Difference(NamedTuple):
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
    #: (methods, methods) the jackknife's estimate, times the square of Student's 97.5 % quantile.
    covariance: Floats

    @property
    def margins(self) -> Floats:
        """(methods,) half the width of each 95 % interval."""
        return np.sqrt(self.covariance.diagonal())

    def difference(self, first: int, second: int) -> Difference:
        """Give by how much one method leads another, on the same documents."""
        own = self.select([first, second]).covariance
        margin = np.sqrt(np.maximum(own.trace() - 2 * own[0, 1], 0))
        return Difference(self.values[first] - self.values[second], margin)

    def select(self, methods: list[int]) -> "Evidence":
        return Evidence(self.values[methods], self.covariance[methods][:, methods])


def evidence(
    truth: Bools, found: Sequence[Bools], beta: float = 1.0, progress: Progress = silent
) -> dict[str, Evidence]:
    """Score several clusterings, with 95 % intervals.

    Parameters
    ----------
    truth, beta, progress
        As for `compare_clusterings`.
    found : list of bool arrays of shape (documents, clusters)
        The memberships by each method.

    Returns
    -------
    evidence : dict of str to Evidence
        For each score of `compare_clusterings`. NMI has no interval.
    """
    scores = []
    left_out = []
    for done, memberships in enumerate(found):
        step = nth(progress, done, len(found))
        scorer = Scorer(truth, memberships, beta, part(step, 0, 0.2))
        scores.append(scorer.scores())
        left_out.append((scorer.without_each(part(step, 0.2, 1)), scorer.kinds.of_documents))

    result = tabulate(scores)
    scale = (1 - 1 / len(truth)) * student.isf(0.025, len(truth) - 1) ** 2
    for key in result.keys() - {"nmi"}:
        without = np.array([by_kind[key][kinds] for by_kind, kinds in left_out])
        without -= without.mean(axis=1, keepdims=True)
        result[key] = Evidence(result[key].values, without @ without.T * scale)
    return result


def tabulate(scores: Sequence[dict[str, float]]) -> dict[str, Evidence]:
    """Turn the scores of each method into a column for each score, with no intervals."""
    unknown = np.full((len(scores), len(scores)), np.nan)
    return {key: Evidence(np.array([own[key] for own in scores]), unknown) for key in scores[0]}
