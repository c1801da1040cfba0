"""What can be said of a clustering with no truth, and the baselines that any must beat."""

import numpy as np

from ..arrays import Bools, Rows, distinct_rows, means, squared_lengths, unit_rows


def cohesion(rows: Rows, memberships: Bools, metric: str = "cosine") -> float:
    """How alike the members of a cluster are, from 0 to 1. Smaller clusters score higher.

    Under cosine, the mean cosine of a member with its cluster's mean. Otherwise, the share of the
    variance that is not within clusters.
    """
    sizes = memberships.sum(axis=0)
    if not sizes.any():
        return np.nan
    if metric == "cosine":
        return float(
            sizes @ np.sqrt(squared_lengths(means(unit_rows(rows), memberships))) / sizes.sum()
        )

    def variance(groups: Bools) -> float:
        between = groups.sum(axis=0) @ squared_lengths(means(rows, groups))
        return float((squared_lengths(rows) @ groups.sum(axis=1) - between) / groups.sum())

    total = variance(all_in_one(len(memberships)))
    return max(0.0, 1 - variance(memberships) / total) if total > 0 else 1.0


def all_in_one(n_documents: int) -> Bools:
    """Every document in the same cluster."""
    return np.ones((n_documents, 1), bool)


def shuffled(memberships: Bools, truth: Bools) -> Bools:
    """Clusters of the same sizes and overlap, dealt out at random, whatever the rows' order."""
    order = np.argsort(distinct_rows(np.hstack((truth, memberships)))[1], kind="stable")
    result = np.empty_like(memberships)
    result[order] = memberships[np.random.default_rng(0).permutation(order)]
    return result
