"""Fisher's exact test, for many 2 × 2 tables at once."""

import numpy as np
from scipy.stats import hypergeom

from ..base.arrays import Floats, Ints

_ROUNDING = 1e-7  # log-probabilities that differ by less are equal


def fisher_p_values(hits: Ints, total: int, marked: Ints, drawn: Ints) -> Floats:
    """Give what `scipy.stats.fisher_exact` gives, which takes one table at a time.

    Of `total` items some are `marked`, some are `drawn`, and the `hits` are both. The two-sided
    p-value is the probability of all the outcomes that are no likelier than this one.
    """
    # With marked and unmarked swapped where needed, every outcome is at or above the mode.
    is_high = hits >= (drawn + 1) * (marked + 1) // (total + 2)
    hits = np.where(is_high, hits, drawn - hits)
    marked = np.where(is_high, marked, total - marked)
    observed = hypergeom.logpmf(hits, total, marked, drawn) + _ROUNDING

    # The lower tail ends at `low`. Bisection finds it, since the distribution has one peak.
    low = np.maximum(drawn + marked - total, 0) - 1
    high = np.minimum(hits, (drawn + 1) * (marked + 1) // (total + 2) + 1)
    while (high - low > 1).any():
        middle = (low + high) // 2
        is_in_tail = hypergeom.logpmf(middle, total, marked, drawn) <= observed
        low = np.where(is_in_tail, middle, low)
        high = np.where(is_in_tail, high, middle)
    upper_tail = hypergeom.sf(hits - 1, total, marked, drawn)
    lower_tail = hypergeom.sf(drawn - low - 1, total, total - marked, drawn)
    return np.nan_to_num(upper_tail + lower_tail, nan=1).clip(0, 1)
