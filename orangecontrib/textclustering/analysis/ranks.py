"""Test whether methods differ across corpora, as Demšar (2006) advises."""

import numpy as np
from scipy import stats

from ..base.arrays import Floats

_RISK = 0.05


def rank_test(scores: Floats) -> tuple[Floats, str]:
    """Compare two methods by Wilcoxon's signed-rank test, or more by Friedman's and Nemenyi's.

    Parameters
    ----------
    scores : array of shape (methods, corpora)
        Higher is better.

    Returns
    -------
    mean_ranks : array of shape (methods,)
        1 is the best.
    finding : str
        The p-value, and what follows from it.
    """
    scores = scores.round(9)
    n_methods, n_corpora = scores.shape
    if n_methods == 2:
        name = "Wilcoxon's signed-rank test"
        test = stats.wilcoxon
    else:
        name = "Friedman's test"
        test = stats.friedmanchisquare
    p_value = test(*scores).pvalue if np.ptp(scores, axis=0).any() else 1.0
    finding = f"{name} over {n_corpora} corpora gives "
    finding += "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"
    if p_value >= _RISK:
        finding += ": the order of the methods may be chance."
        if n_methods == 2 and n_corpora < 6:
            finding += " This test needs at least six corpora to show a difference."
    elif n_methods == 2:
        finding += ": the two methods differ by more than chance."
    else:
        quantile = stats.studentized_range.isf(_RISK, n_methods, np.inf)
        critical = quantile * np.sqrt(n_methods * (n_methods + 1) / (12 * n_corpora))
        finding += (
            ". Two methods differ by more than chance if their mean ranks are more than "
            f"{critical:.2f} apart (Nemenyi's test, at 5 %)."
        )
    return stats.rankdata(-scores, axis=0).mean(axis=1), finding
