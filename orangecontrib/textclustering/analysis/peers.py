"""The methods that OKM is usually compared with, on the same rows."""

from collections.abc import Callable

import numpy as np
import scipy.sparse as sp
from sklearn.cluster import AgglomerativeClustering, KMeans, SpectralClustering, kmeans_plusplus
from sklearn.decomposition import NMF, LatentDirichletAllocation, TruncatedSVD
from sklearn.metrics import pairwise_distances_argmin
from sklearn.mixture import GaussianMixture

from ..base.arrays import Bools, Floats, Ints, Rows, dense, unit_rows
from ..base.clustering import cut_weights, one_hot
from ..base.errors import InputError

#: Takes rows, a number of clusters and a seed.
Peer = Callable[[Rows, int, int], Bools]
#: For the methods whose time or memory grows with the square of the rows.
MAX_ROWS = 15_000
_DIMENSIONS, _NEIGHBOURS = 100, 15


def k_means(rows: Rows, k: int, seed: int) -> Bools:
    return _sets(KMeans(k, n_init=10, random_state=seed).fit_predict(rows))


def lsa_k_means(rows: Rows, k: int, seed: int) -> Bools:
    return k_means(_latent(rows, seed), k, seed)


def spectral(rows: Rows, k: int, seed: int) -> Bools:
    _check_size(rows, "Spectral clustering")
    if k >= rows.shape[0] - 1:  # too many for the eigensolver
        return k_means(rows, k, seed)
    neighbours = min(_NEIGHBOURS, rows.shape[0] // 3 + 1)
    method = SpectralClustering(
        k, affinity="nearest_neighbors", n_neighbors=neighbours, random_state=seed
    )
    return _sets(method.fit_predict(rows))


def nmf(rows: Rows, k: int, seed: int) -> Bools:
    if rows.min() < 0:
        raise InputError("NMF cannot take negative values, and this input has some. Untick NMF.")
    return cut_weights(NMF(k, max_iter=400, random_state=seed).fit_transform(rows))


def lda(counts: Rows, k: int, seed: int) -> Bools:
    method = LatentDirichletAllocation(k, max_iter=30, random_state=seed)
    return cut_weights(method.fit_transform(counts))


def fuzzy_c_means(rows: Rows, k: int, seed: int) -> Bools:
    """In many dimensions, the usual fuzzifier of 2 and a start from random memberships both draw
    all centres to the mean. So it falls with the dimensions, and the start is k-means++."""
    from skfuzzy.cluster import cmeans

    points = _as_array(rows, seed)
    seeds = kmeans_plusplus(points, k, random_state=seed)[0]
    start = one_hot(pairwise_distances_argmin(points, seeds), k).T.astype(float)
    fuzzifier = min(2, 1 + 2 / points.shape[1])
    return cut_weights(cmeans(points.T, k, fuzzifier, 1e-3, 300, init=start)[1].T)


def gaussian_mixture(rows: Rows, k: int, seed: int) -> Bools:
    """EM, with diagonal covariances as in Weka."""
    if k == 1:
        return np.ones((rows.shape[0], 1), bool)
    points, method = (
        _as_array(rows, seed),
        GaussianMixture(k, covariance_type="diag", random_state=seed),
    )
    return cut_weights(method.fit(points).predict_proba(points))


def hierarchical(rows: Rows, k: int, seed: int) -> Bools:
    """Ward's linkage."""
    _check_size(rows, "Hierarchical clustering")
    rows = _as_array(rows, seed)
    return _sets(AgglomerativeClustering(k).fit_predict(rows)) if k > 1 else k_means(rows, 1, seed)


def louvain(rows: Rows, k: int, seed: int) -> Bools:
    """Orange's, after LSA as in its widget. It finds its own number of clusters."""
    from Orange.clustering.louvain import Louvain
    from Orange.data import Table

    _check_size(rows, "Louvain")
    rows = _as_array(rows, seed, 25)
    method = Louvain(k_neighbors=min(30, len(rows) // 3 + 1), random_state=seed)
    return _sets(method(Table.from_numpy(None, rows)))


def _as_array(rows: Rows, seed: int, dimensions: int = _DIMENSIONS) -> Floats:
    """For the methods that cannot take sparse rows, terms are reduced by LSA."""
    return _latent(rows, seed, dimensions) if sp.issparse(rows) else rows


def _latent(rows: Rows, seed: int, dimensions: int = _DIMENSIONS) -> Rows:
    if min(rows.shape) <= 2 or (rows.shape[1] <= dimensions and not sp.issparse(rows)):
        return dense(rows)
    svd = TruncatedSVD(min(dimensions, min(rows.shape) - 1), random_state=seed)
    return unit_rows(svd.fit_transform(rows))


def _sets(labels: Ints) -> Bools:
    return one_hot(labels, labels.max() + 1)


def _check_size(rows: Rows, method: str) -> None:
    if rows.shape[0] > MAX_ROWS:
        raise InputError(
            f"{method} takes at most {MAX_ROWS:,} rows here. Untick it, or add a Data Sampler."
        )
