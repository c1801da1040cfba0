"""A number's mean in each cluster, and whether it differs from the mean of the other documents."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from ..base.arrays import Floats, Ints, Rows
from .design_effects import design_effects

_FEWEST = 10  # effective documents on either side of a test


@dataclass(frozen=True, eq=False)
class Means:
    #: (clusters,) weighted.
    means: Floats
    #: Half the width of a 95 % interval.
    margins: Floats
    overall: float
    p_values: Floats

    @classmethod
    def of(cls, members: Rows, values: Floats, weights: Floats, people: Ints | None) -> "Means":
        """`members` is sparse, (clusters, documents). Documents with no value do not count."""
        known = np.flatnonzero(~np.isnan(values) & (weights > 0))
        members = members[:, known]
        people = None if people is None else np.unique(people[known], return_inverse=True)[1]
        values = values[known]
        weights = weights[known]
        with np.errstate(all="ignore"):
            overall = weights @ values / weights.sum()
            deviations = values - overall
            totals = members @ weights
            squares = members @ weights**2
            sizes = totals**2 / squares  # effective, after Kish
            other_sizes = (weights.sum() - totals) ** 2 / (weights @ weights - squares)
            shifts = members @ (weights * deviations) / totals
            # The sum of (weight × distance from the cluster's mean)², multiplied out.
            spreads = (
                members @ (weights * deviations) ** 2
                - 2 * shifts * (members @ (weights**2 * deviations))
                + shifts**2 * squares
            )
            effects = design_effects(members, weights * deviations, totals / weights.sum(), people)
            sizes /= effects
            other_sizes /= effects
            errors = np.sqrt(effects * spreads.clip(0) * sizes / (sizes - 1)) / totals
            margins = stats.t.ppf(0.975, sizes - 1) * errors
            z = _rank_test(members, values, weights, people)
        can_tell = (np.minimum(sizes, other_sizes).round(6) >= _FEWEST) & (z * shifts > 0)
        p_values = np.where(can_tell, 2 * stats.norm.sf(abs(z)), 1)
        return cls(overall + shifts, margins, float(overall), p_values)


def _rank_test(members: Rows, values: Floats, weights: Floats, people: Ints | None) -> Floats:
    """Give Mann and Whitney's z, with weighted ranks. A few huge values do not mislead it."""
    places = np.unique(values, return_inverse=True)[1]
    tied = np.bincount(places, weights)
    scores = weights * (np.cumsum(tied) - tied / 2 - weights.sum() / 2)[places]
    shares = members @ weights / weights.sum()
    squares = members @ weights**2
    spreads = (1 - shares) ** 2 * squares + shares**2 * (weights @ weights - squares)
    variances = spreads * (scores @ scores) / (weights @ weights)
    variances *= design_effects(members, scores, shares, people)
    return members @ scores / np.sqrt(variances * len(values) / (len(values) - 1))
