"""Estimate a cluster's true share from a random sample that a user has checked.

The texts of each frame fall into two strata: those that the cluster had, and the others. The
sample tells how many of each stratum truly belong, with Jeffreys' prior. Since the strata are
nearly pure, the interval is narrower than that of the sample alone. This is the stratified form
of prediction-powered inference.
"""

import numpy as np
from scipy.optimize import brentq
from scipy.stats import norm

from ..base.arrays import Bools, Floats, Ints, count_true

#: The chance that an interval misses.
RISK = 0.05
#: No figure rests on fewer answers, which would give such as "about 98% (3% to 98%)".
FEWEST_ANSWERS = 10
_DRAWS = 4000


def effective_size(weights: Floats) -> float:
    """Give the size of the unweighted sample that is as precise as a weighted one (Kish)."""
    squares = float(weights @ weights)
    return float(weights.sum()) ** 2 / squares if squares else 0.0


def wilson(share: Floats | float, size: Floats | float) -> tuple[Floats, Floats]:
    """Give Wilson's 95% interval for a share of a sample. With weights, give the effective size."""
    share, spread = np.asarray(share), norm.isf(RISK / 2) ** 2 / np.maximum(size, 1e-12)
    middle = (share + spread / 2) / (1 + spread)
    margin = np.sqrt(spread * (share * (1 - share)).clip(0) + spread**2 / 4) / (1 + spread)
    return (middle - margin).clip(0), (middle + margin).clip(max=1)


def odds_of_being_left(copies: Ints, n_drawn: int) -> Floats:
    """Give the odds against each distinct text being in a sample of `n_drawn` distinct texts.

    Rows are drawn, so a text with many copies is nearly sure to be checked. It then says little
    about the texts that were not, and these odds are how many of those it stands for.
    """
    if not 0 < n_drawn < len(copies):
        return np.zeros(len(copies))
    sizes, counts = np.unique(copies, return_counts=True)
    rate = brentq(lambda rate: -np.expm1(-rate * sizes) @ counts - n_drawn, 0, 50)
    return 1 / np.expm1(np.minimum(rate * copies, 50))


def estimate_share(
    members: Bools, truth: Floats, weights: Floats, odds: Floats, frames: Ints | int = 0
) -> tuple[float, float, float]:
    """Estimate the share of some texts that belong to a cluster, and its 95% interval.

    `truth` is 1 or 0 where it is known, and NaN elsewhere. `odds` says how many of the unknown
    texts each sampled one stands for, and is 0 outside the sample. The interval is for these very
    texts, so it shrinks to a point when all are known.
    """
    weights = weights / (weights.sum() or 1)
    estimate = float(weights @ (truth == 1))
    draws = np.full(_DRAWS, estimate)
    random = np.random.default_rng(0)
    strata = 2 * frames + members
    is_unknown = np.isnan(truth) & (weights > 0)
    for stratum in np.unique(strata[is_unknown]):
        own = strata == stratum
        rest = weights[own & is_unknown]
        evidence = (weights * odds)[own]
        rest_size = effective_size(rest)
        # A sample that happens to lack the heavy documents would seem more precise than it is.
        size = min(effective_size(evidence), count_true(evidence) * rest_size / len(rest))
        # With no evidence, the count stands.
        rate = np.average(truth[own] == 1, weights=evidence) if size else stratum % 2
        chances = random.beta(size * rate + 0.5, size * (1 - rate) + 0.5, _DRAWS)
        estimate += rest.sum() * rate
        draws += rest.sum() * random.binomial(round(rest_size), chances) / round(rest_size)
    low, high = np.quantile(draws, [RISK / 2, 1 - RISK / 2])
    return estimate, min(low, estimate), max(high, estimate)


def estimate_accuracy(
    members: Bools, truth: Floats, weights: Floats, odds: Floats
) -> tuple[float, float]:
    """Estimate a cluster's precision and recall. Each is NaN if few answers bear on it."""
    precision = estimate_share(members, truth, weights * members, odds)[0]
    found = precision * (weights @ members)
    belonging = estimate_share(members, truth, weights, odds)[0] * weights.sum()
    is_evidence = (weights > 0) & ((odds > 0) | ~np.isnan(truth).any())
    return (
        precision if count_true(is_evidence & members) >= FEWEST_ANSWERS else np.nan,
        found / belonging if count_true(is_evidence & (truth == 1)) >= FEWEST_ANSWERS else np.nan,
    )
