"""Fisher's exact test, for many 2 × 2 tables at once."""

import numpy as np
from scipy.special import gammaln

from ..base.arrays import Floats, Ints, ranges

_ROUNDING = 1e-7  # log-probabilities that differ by less are equal


def fisher_p_values(hits: Ints, sizes: Ints, other_hits: Ints, other_sizes: Ints) -> Floats:
    """Test `hits` of `sizes` against `other_hits` of `other_sizes`. All are (rows, columns).

    The two-sided p-value is the probability of all the counts that are no likelier than the one
    observed. `scipy.stats.fisher_exact` gives the same, but would take minutes for many groups.
    """
    log_factorials = gammaln(np.arange((sizes + other_sizes).max(initial=0) + 1) + 1)

    def log_choose(n: Ints, k: Ints) -> Floats:
        return log_factorials[n] - log_factorials[k] - log_factorials[n - k]

    p_values = np.empty(hits.shape)
    rows = zip(hits, hits + other_hits, sizes, other_sizes, strict=True)
    for row, (own, both, size, other_size) in enumerate(rows):
        # Every count that a table could have, for one table after another.
        lowest = np.maximum(both - other_size, 0)
        lengths = np.minimum(both, size) - lowest + 1
        starts = np.cumsum(lengths) - lengths
        tables = np.repeat(np.arange(len(own)), lengths)
        inside = ranges(lowest, lengths)
        log_p = (
            log_choose(size[tables], inside)
            + log_choose(other_size[tables], both[tables] - inside)
            - log_choose(size + other_size, both)[tables]
        )
        observed = log_p[starts + own - lowest]
        is_as_unlikely = log_p <= observed[tables] + _ROUNDING
        p_values[row] = np.add.reduceat(np.exp(log_p) * is_as_unlikely, starts)
    return p_values.clip(0, 1)
