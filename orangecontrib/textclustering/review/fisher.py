"""Fisher's exact test, for many 2 × 2 tables at once."""

import numpy as np
from scipy.special import gammaln

from ..base.arrays import Floats, Ints

_ROUNDING = 1e-7  # log-probabilities that differ by less are equal


def fisher_p_values(counts: Ints, cluster_sizes: Ints, group_sizes: Ints, total: int) -> Floats:
    """Test each cluster in each group against the rest of the `total` documents.

    The two-sided p-value is the probability of all the counts that are no likelier than the one
    observed. `scipy.stats.fisher_exact` gives the same, but would take minutes for many groups.
    """
    log_factorials = gammaln(np.arange(total + 1) + 1)

    def log_choose(n: Ints | int, k: Ints) -> Floats:
        value = (
            log_factorials[n] - log_factorials[k.clip(0, n)] - log_factorials[(n - k).clip(0, n)]
        )
        return np.where((k >= 0) & (k <= n), value, -np.inf)

    # Every count that a group could have, from none to all of it, for one group after another.
    groups = np.repeat(np.arange(len(group_sizes)), group_sizes + 1)
    starts = np.cumsum(group_sizes + 1) - (group_sizes + 1)
    inside = np.arange(len(groups)) - starts[groups]
    outside = group_sizes[groups] - inside
    log_draws = log_choose(total, group_sizes)[groups]

    p_values = np.empty(counts.shape)
    for cluster, size in enumerate(cluster_sizes):
        log_p = log_choose(size, inside) + log_choose(total - size, outside) - log_draws
        observed = log_p[starts + counts[cluster]]
        is_as_unlikely = log_p <= observed[groups] + _ROUNDING
        p_values[cluster] = np.add.reduceat(np.exp(log_p) * is_as_unlikely, starts)
    return p_values.clip(0, 1)
