"""The methods that OKM is usually compared with, on the same rows.

Each takes the rows, a number of clusters and a seed, and gives (rows, clusters) memberships.
"""

from collections.abc import Callable

import numpy as np
import scipy.sparse as sp
from sklearn.cluster import AgglomerativeClustering, KMeans, SpectralClustering, kmeans_plusplus
from sklearn.decomposition import NMF, LatentDirichletAllocation, TruncatedSVD
from sklearn.metrics import pairwise_distances_argmin
from sklearn.mixture import GaussianMixture

from ..base.arrays import Bools, Floats, Rows, dense, unit_rows
from ..base.clustering import cut_weights, one_hot
from ..base.errors import InputError
from .internal import all_in_one, usable_rows

Peer = Callable[[Rows, int, int], Bools]
#: For the methods whose time or memory grows with the square of the rows.
MAX_ROWS = 15_000


def run_peer(peer: Peer, rows: Rows, k: int, seed: int, metric: str) -> Bools:
    """Cluster some rows by one of the methods of this module.

    Parameters
    ----------
    peer : callable
    rows : array or sparse matrix of shape (documents, features)
        For LDA, the counts of the terms.
    k, seed : int
    metric : "cosine" or "euclidean"
        Under cosine, the rows are scaled to unit length, and a row of zeros is in no cluster.

    Returns
    -------
    memberships : bool array of shape (documents, clusters)
        No cluster is empty.
    """
    usable = usable_rows(rows, metric)
    rows = rows[usable]
    if metric == "cosine" and peer is not lda:
        rows = unit_rows(rows)
    found = peer(rows, min(k, rows.shape[0]), seed)
    memberships = np.zeros((len(usable), found.shape[1]), bool)
    memberships[usable] = found
    return memberships[:, found.any(axis=0)]


def k_means(rows: Rows, k: int, seed: int) -> Bools:
    """The best of ten runs from k-means++ starts."""
    return one_hot(KMeans(k, n_init=10, random_state=seed).fit_predict(rows), k)


def lsa_k_means(rows: Rows, k: int, seed: int) -> Bools:
    """k-means after latent semantic analysis."""
    return k_means(_latent(rows, seed, 100), k, seed)


def spectral(rows: Rows, k: int, seed: int) -> Bools:
    """Spectral clustering on the graph of the 15 nearest neighbours."""
    check_size(rows, "Spectral clustering")
    if k >= rows.shape[0] - 1:  # too many for the eigensolver
        return k_means(rows, k, seed)
    neighbours = min(15, rows.shape[0] // 3 + 1)
    method = SpectralClustering(
        k, affinity="nearest_neighbors", n_neighbors=neighbours, random_state=seed
    )
    return one_hot(method.fit_predict(rows), k)


def hierarchical(rows: Rows, k: int, seed: int) -> Bools:
    """Agglomerative clustering with Ward's linkage."""
    check_size(rows, "Hierarchical clustering")
    if k == 1:
        return all_in_one(rows.shape[0])
    return one_hot(AgglomerativeClustering(k).fit_predict(as_points(rows, seed)), k)


def fuzzy_c_means(rows: Rows, k: int, seed: int) -> Bools:
    """Fuzzy c-means.

    In many dimensions, the usual fuzzifier of 2 and a start from random memberships both draw all
    centres to the mean. So the fuzzifier falls with the dimensions, and the start is k-means++.
    """
    from skfuzzy.cluster import cmeans

    points = as_points(rows, seed)
    seeds = kmeans_plusplus(points, k, random_state=seed)[0]
    start = one_hot(pairwise_distances_argmin(points, seeds), k).T.astype(float)
    fuzzifier = min(2, 1 + 2 / points.shape[1])
    return cut_weights(cmeans(points.T, k, fuzzifier, 1e-3, 300, init=start)[1].T)


def gaussian_mixture(rows: Rows, k: int, seed: int) -> Bools:
    """EM, with diagonal covariances as in Weka."""
    if k == 1:
        return all_in_one(rows.shape[0])
    points = as_points(rows, seed)
    method = GaussianMixture(k, covariance_type="diag", random_state=seed)
    return cut_weights(method.fit(points).predict_proba(points))


def nmf(rows: Rows, k: int, seed: int) -> Bools:
    """Non-negative matrix factorization."""
    if rows.min() < 0:
        raise InputError("NMF cannot take negative values, and this input has some. Untick NMF.")
    return cut_weights(NMF(k, max_iter=400, random_state=seed).fit_transform(rows))


def lda(counts: Rows, k: int, seed: int) -> Bools:
    """Latent Dirichlet allocation."""
    method = LatentDirichletAllocation(k, max_iter=30, random_state=seed)
    return cut_weights(method.fit_transform(counts))


#: By their keys in `sweep.ALGORITHMS`. Louvain is Orange's, and so is added in `tables.runs`.
PEERS: dict[str, Peer] = {
    "sklearn": k_means,
    "lsa": lsa_k_means,
    "spectral": spectral,
    "ward": hierarchical,
    "fuzzy": fuzzy_c_means,
    "em": gaussian_mixture,
    "nmf": nmf,
    "lda": lda,
}


def as_points(rows: Rows, seed: int, dimensions: int = 100) -> Floats:
    """Give dense rows to a method that cannot take sparse ones: terms are reduced by LSA."""
    return _latent(rows, seed, dimensions) if sp.issparse(rows) else rows


def check_size(rows: Rows, method: str) -> None:
    """Refuse more than `MAX_ROWS`."""
    if rows.shape[0] > MAX_ROWS:
        raise InputError(
            f"{method} takes at most {MAX_ROWS:,} rows here. Untick it, or add a Data Sampler."
        )


def _latent(rows: Rows, seed: int, dimensions: int) -> Rows:
    if min(rows.shape) <= 2 or (rows.shape[1] <= dimensions and not sp.issparse(rows)):
        return dense(rows)
    svd = TruncatedSVD(min(dimensions, min(rows.shape) - 1), random_state=seed)
    return unit_rows(svd.fit_transform(rows))
