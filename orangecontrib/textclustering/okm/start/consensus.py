"""The partition on which several agree. Any one of them turns on near ties; this is steadier."""

import numpy as np
import scipy.sparse as sp
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from ...base.arrays import Ints, largest
from .graph import indicators, renumbered


def consensus(
    partitions: list[Ints], fewest_rows: int, n_groups: int = 0, votes: float = 0
) -> Ints:
    """So many groups; or else those whose rows are together in a share of `votes` of partitions."""
    own = sp.hstack([indicators(labels) for labels in partitions], format="csr")
    n_rows = own.shape[0]
    together = own @ own.T.toarray() / np.float32(len(partitions))
    tree = linkage(1 - squareform(together, checks=False).astype(float), "average")
    branches = tree[:, :2].astype(int)
    if n_groups:  # a few stray rows that branch off are no group
        sizes = np.append(np.ones(n_rows), tree[:, 3])
        forks = np.flatnonzero(sizes[branches].min(axis=1) >= fewest_rows)
        if len(forks) < n_groups - 1:
            return max(partitions, key=lambda labels: labels.max())
        n_joins = np.append(forks, len(tree))[len(forks) + 1 - n_groups]
    else:
        n_joins = np.searchsorted(tree[:, 2], 1 - votes)
    root = np.arange(2 * n_rows)
    for join in reversed(range(n_joins)):
        root[branches[join]] = root[n_rows + join]
    labels = renumbered(root[:n_rows])
    sizes = np.bincount(labels)
    kept = largest(sizes, n_groups or max(int((sizes >= fewest_rows).sum()), 1))
    agreement = (indicators(labels).T @ together)[kept].T / sizes[kept]
    return renumbered(np.where(agreement.any(axis=1), agreement.argmax(axis=1), -1))
