"""Estimate a cluster's true share from a random sample that a user has checked.

The unchecked documents fall into two strata: those that the cluster has, and the others. The
sample tells how many of each stratum truly belong, with Jeffreys' prior. Since the strata are
nearly pure, the interval is narrower than that of the sample alone. This is the stratified form
of prediction-powered inference.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq
from scipy.stats import norm

from ..base.arrays import Bools, Floats, Ints

#: The chance that an interval misses.
RISK = 0.05
_DRAWS = 4000


@dataclass(frozen=True)
class Estimate:
    corrected: float
    low: float
    high: float
    #: NaN if the sample has none of the members.
    precision: float
    #: NaN if no document is known to belong.
    recall: float


@dataclass(frozen=True, eq=False)
class Sample:
    """The checked documents of a random sample, as they bear on one cluster."""

    #: Whether the cluster took each document by itself, and whether the user says that it belongs.
    predicted: Bools
    truth: Bools
    #: How much each stands for among the unchecked documents. Only the proportions matter.
    weights: Floats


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
        return np.ones(len(copies))
    sizes, counts = np.unique(copies, return_counts=True)
    rate = brentq(lambda rate: -np.expm1(-rate * sizes) @ counts - n_drawn, 0, 50)
    return 1 / np.expm1(np.minimum(rate * copies, 50))


def estimate_share(members: Bools, truth: Floats, weights: Floats, sample: Sample) -> Estimate:
    """Estimate the share of some documents that truly belong to a cluster.

    `truth` is 1 or 0 for each document that a user has checked or placed, and NaN for the others.
    The interval is for these very documents, so it shrinks to a point when all are checked.
    """
    is_unchecked = np.isnan(truth) & (weights > 0)
    found, missed = (weights[(truth == 1) & part].sum() for part in (members, ~members))
    draws = np.full(_DRAWS, found + missed)
    random = np.random.default_rng(0)
    rates = []
    for is_member in (True, False):
        rest, own = weights[is_unchecked & (members == is_member)], sample.predicted == is_member
        rate, drawn = _stratum(rest, sample.truth[own], sample.weights[own], random)
        draws += rest.sum() * drawn
        rates.append((rest.sum(), rate))

    (inside, hit_rate), (outside, miss_rate) = rates
    found += inside * np.nan_to_num(hit_rate, nan=1)  # with no evidence, the count stands
    missed += outside * np.nan_to_num(miss_rate, nan=0)
    total, counted = weights.sum(), weights[members].sum()
    corrected = (found + missed) / total
    low, high = np.quantile(draws, [RISK / 2, 1 - RISK / 2]) / total
    is_known = not np.isnan(hit_rate)
    return Estimate(
        float(corrected),
        float(min(low, corrected)),
        float(max(high, corrected)),
        float(found / counted) if is_known and counted else np.nan,
        float(found / (found + missed)) if is_known and corrected else np.nan,
    )


def _stratum(
    rest: Floats, truth: Bools, weights: Floats, random: np.random.Generator
) -> tuple[float, Floats]:
    """Give the share of a stratum's sample that belongs, and draws of that share in its `rest`."""
    if not len(rest):
        return 0.0, np.zeros(_DRAWS)
    rest_size = effective_size(rest)
    # A sample that happens to lack the heavy documents would seem more precise than it is.
    size = min(effective_size(weights), np.count_nonzero(weights) * rest_size / len(rest))
    rate = float(weights @ truth / weights.sum()) if size else np.nan
    hits = size * rate if size else 0.0
    chances = random.beta(hits + 0.5, size - hits + 0.5, _DRAWS)
    return rate, random.binomial(round(rest_size), chances) / round(rest_size)
