"""The graph of nearest neighbours among a sample of rows, and its spectral partitions."""

import numpy as np
import scipy.linalg
import scipy.sparse as sp
from scipy.sparse.linalg import LinearOperator, eigsh

from ..arrays import Floats, Ints, Rows, dense, unit_rows
from ..clustering import one_hot
from ..progress import Progress

_LATENT_DIMENSIONS = 100
_LATENT_WEIGHT = 0.15
_FEWEST_FOR_LSA = 100  # rows; fewer leave so few dimensions that unrelated subjects meet
#: Added to every degree, as a share of the mean, so that a stray pair of rows is not a cluster.
_REGULARISATION = 0.01


def similarities(rows: Rows, random: np.random.RandomState, progress: Progress) -> Floats:
    """(rows, rows) the cosines of unit rows, plus a little of their cosines after LSA.

    The second part lets texts be neighbours when their words only keep the same company.
    """
    rows = rows.astype(np.float32)
    n_rows = rows.shape[0]
    cosines = np.empty((n_rows, n_rows), np.float32)
    transposed = rows.T.tocsr() if sp.issparse(rows) else rows.T
    for start in range(0, n_rows, 500):
        progress(start / n_rows)
        cosines[start : start + 500] = dense(rows[start : start + 500] @ transposed)
    if n_rows >= _FEWEST_FOR_LSA:
        latent = _latent_rows(cosines, random)
        cosines += (_LATENT_WEIGHT * latent) @ latent.T
    np.fill_diagonal(cosines, 0)
    return cosines


def _latent_rows(cosines: Floats, random: np.random.RandomState) -> Floats:
    """Unit rows in the leading dimensions of LSA, by two rounds of subspace iteration."""
    basis = random.standard_normal((len(cosines), min(_LATENT_DIMENSIONS, len(cosines) // 8 + 1)))
    for _ in range(2):
        basis = scipy.linalg.qr(cosines @ basis.astype(np.float32), mode="economic")[0]
    projected = cosines @ basis
    values, vectors = np.linalg.eigh(basis.T @ projected)
    return unit_rows(projected @ vectors[:, values > 1e-3] / np.sqrt(values[values > 1e-3]))


def neighbour_graph(similarity: Floats, n_neighbours: int) -> sp.csr_matrix:
    """Link each row to its most similar ones, and they to it."""
    n_rows = len(similarity)
    least = np.partition(similarity, n_rows - n_neighbours, axis=1)[:, n_rows - n_neighbours]
    rows, columns = np.divmod(
        np.flatnonzero(similarity >= np.maximum(least, 1e-3)[:, None]), n_rows
    )
    links = sp.csr_matrix((similarity[rows, columns], (rows, columns)), similarity.shape, float)
    return links + links.T


def spectral_coordinates(graph: sp.csr_matrix, dimensions: int, progress: Progress) -> Floats:
    """(rows, dimensions) the leading eigenvectors of the normalised graph."""
    n_rows = graph.shape[0]
    degrees = graph @ np.ones(n_rows)
    scale = sp.diags(1 / np.sqrt(degrees + _REGULARISATION * degrees.mean()))
    normalised = (scale @ graph @ scale).tocsr()
    if n_rows <= max(500, 3 * dimensions):
        return np.linalg.eigh(normalised.toarray())[1][:, ::-1][:, :dimensions]

    def times(vector: Floats) -> Floats:
        progress(0)
        return normalised @ vector

    start = np.random.RandomState(0).random_sample(n_rows)
    operator = LinearOperator(normalised.shape, times, dtype=float)
    return eigsh(operator, dimensions, which="LA", v0=start, tol=1e-3)[1][:, ::-1]


def spectral_partition(coordinates: Floats) -> Ints:
    """As many groups as there are coordinates, with no random choice.

    A pivoted QR picks one row for each group (Damle, Minden and Ying 2019); k-means refines that.
    """
    n_groups = coordinates.shape[1]
    pivots = scipy.linalg.qr(coordinates.T, mode="r", pivoting=True)[1][:n_groups]
    left, _, right = np.linalg.svd(coordinates[pivots].T)
    labels = (coordinates @ (left @ right)).argmax(axis=1)
    directions = unit_rows(coordinates)
    for _ in range(10):
        centres = unit_rows(one_hot(labels, n_groups).T @ directions)
        labels = (directions @ centres.T).argmax(axis=1)
    return np.unique(labels, return_inverse=True)[1]


def follow_neighbours(graph: sp.csr_matrix, labels: Ints) -> Ints:
    """Move each row to the group that it has the most links with, beyond chance."""
    n_groups = labels.max() + 1
    degrees = (graph @ np.ones(len(labels)))[:, None]
    for _ in range(6):
        groups = one_hot(labels, n_groups).astype(float)
        chance = degrees * (degrees.T @ groups - degrees * groups) / degrees.sum()
        moved = (graph @ groups - chance + 1e-9 * groups).argmax(axis=1)
        if np.array_equal(moved, labels) or len(np.unique(moved)) < n_groups:
            break
        labels = moved
    return labels


def links_between(graph: sp.csr_matrix, labels: Ints) -> Floats:
    """(groups, groups) the weight of the links between each two groups."""
    groups = one_hot(labels, labels.max() + 1).astype(float)
    return groups.T @ (graph @ groups)


def modularity(graph: sp.csr_matrix, labels: Ints, resolution: float) -> float:
    """The share of the links that stay within groups, less `resolution` times that by chance."""
    shares = links_between(graph, labels) / graph.sum()
    return float(shares.trace() - resolution * (shares.sum(axis=1) ** 2).sum())
