"""Test whether methods differ across corpora, as Demšar (2006) advises."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from ..base.arrays import Floats

_RISK = 0.05


@dataclass(frozen=True, eq=False)
class RankTest:
    #: (methods,) where 1 is the best.
    mean_ranks: Floats
    n_corpora: int
    p_value: float
    #: Nemenyi's: two mean ranks that differ by more do so by more than chance.
    critical_difference: float

    @classmethod
    def of(cls, scores: Floats) -> "RankTest":
        """Test (methods, corpora) scores: two methods by Wilcoxon's test, more by Friedman's."""
        scores = scores.round(9)
        n_methods, n_corpora = scores.shape
        if not np.ptp(scores, axis=0).any():
            p_value = 1.0
        elif n_methods == 2:
            p_value = stats.wilcoxon(*scores).pvalue
        else:
            p_value = stats.friedmanchisquare(*scores).pvalue
        quantile = stats.studentized_range.isf(_RISK, n_methods, np.inf) / np.sqrt(2)
        critical = quantile * np.sqrt(n_methods * (n_methods + 1) / (6 * n_corpora))
        mean_ranks = stats.rankdata(-scores, axis=0).mean(axis=1)
        return cls(mean_ranks, n_corpora, float(p_value), float(critical))

    def __str__(self) -> str:
        are_two = len(self.mean_ranks) == 2
        name = "Wilcoxon's signed-rank test" if are_two else "Friedman's test"
        p_value = "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.3f}"
        result = f"{name} over {self.n_corpora} corpora gives {p_value}"
        if self.p_value >= _RISK:
            too_few = are_two and 2 / 2**self.n_corpora >= _RISK
            more = " This test needs at least six corpora to show a difference." if too_few else ""
            return f"{result}: the order of the methods may be chance.{more}"
        if are_two:
            return f"{result}: the two methods differ by more than chance."
        return (
            f"{result}. Two methods differ by more than chance if their mean ranks are more than "
            f"{self.critical_difference:.2f} apart (Nemenyi's test, at 5 %)."
        )
