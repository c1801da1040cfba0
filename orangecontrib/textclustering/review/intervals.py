"""How far scores depend on which documents happen to be there. The clusterings are taken as given.

The usual bootstrap will not do for scores over pairs: it draws a document twice, and that pair
always agrees. So a group of documents is left out in turn, the same for all methods (a jackknife).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb

import numpy as np
from scipy.stats import t as student

from ..base.arrays import Bools, Floats, distinct_rows
from ..base.progress import Progress, part, silent
from .scores import compare_clusterings

_GROUPS = 20
_RISK = 0.05


@dataclass(frozen=True)
class Difference:
    size: float
    #: Half the width of its interval. Those of all pairs of methods hold together, at 95 %.
    margin: float

    @property
    def is_real(self) -> bool:
        """Whether it is more than chance."""
        return abs(self.size) > self.margin + 1e-9


@dataclass(frozen=True, eq=False)
class Evidence:
    """One score of several methods."""

    #: (methods,)
    values: Floats
    #: (methods, groups) without each group of documents.
    without: Floats
    #: Whether the score is too high on few documents, as NMI is. Its intervals then allow for that.
    is_biased: bool = False

    @property
    def margins(self) -> Floats:
        """(methods,) half the width of each 95 % interval."""
        return self._margin(self.values, self.without, _RISK)

    def difference(self, first: int, second: int, n_methods: int = 2) -> Difference:
        """Corrected for all the pairs among `n_methods` (Bonferroni)."""
        gap, gaps = (each[first] - each[second] for each in (self.values, self.without))
        margin = self._margin(gap, gaps, _RISK / max(comb(n_methods, 2), 1))
        return Difference(float(gap), float(margin))

    def _margin(self, values: Floats, without: Floats, risk: float) -> Floats:
        freedom = without.shape[-1] - 1
        if freedom < 1:
            return np.ones(without.shape[:-1])
        bias = freedom * np.abs(without.mean(axis=-1) - values) * self.is_biased
        return student.isf(risk / 2, freedom) * np.sqrt(freedom * without.var(axis=-1)) + bias


def evidence(
    truth: Bools, found: Sequence[Bools], beta: float = 1.0, progress: Progress = silent
) -> dict[str, Evidence]:
    """For each score of `compare_clusterings`."""
    n_groups, groups = min(_GROUPS, len(truth)), np.empty(len(truth), int)
    by_content = np.argsort(distinct_rows(np.hstack((truth, *found)))[1], kind="stable")
    groups[by_content] = np.random.default_rng(0).permutation(len(truth)) % n_groups
    parts = [groups != group for group in range(-1, n_groups * (n_groups > 1))]
    runs = []
    for done, kept in enumerate(parts):
        step = part(progress, done / len(parts), (done + 1) / len(parts))
        runs.append([compare_clusterings(truth[kept], f[kept], beta, progress=step) for f in found])
    tables = {key: np.array([[each[key] for each in run] for run in runs]) for key in runs[0][0]}
    return {key: Evidence(table[0], table[1:].T, key == "nmi") for key, table in tables.items()}
