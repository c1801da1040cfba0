"""The graph of nearest neighbours among a sample of rows, and its spectral partitions."""

from collections.abc import Callable

import numpy as np
import scipy.linalg
import scipy.sparse as sp
from scipy.sparse.linalg import LinearOperator, eigsh

from ...base.arrays import Floats, Ints, Rows, squared_lengths, unit_rows
from ...base.progress import Progress

_LATENT_DIMENSIONS = 100
_LATENT_WEIGHT = 0.15
_FEWEST_FOR_LSA = 100  # rows; fewer leave so few dimensions that unrelated subjects meet
#: Added to every degree, as a share of the mean, so that a stray pair of rows is not a cluster.
_REGULARISATION = 0.01


def similarities(rows: Rows, progress: Progress) -> Floats:
    """(rows, rows) the cosines of unit rows. Those of their terms are in part taken after LSA.

    That lets texts be neighbours when their words only keep the same company.
    """
    rows = sp.csr_matrix(rows, dtype=np.float32)
    n_rows, frequency = rows.shape[0], rows.getnnz(axis=0)
    is_filled = frequency > 0.6 * n_rows  # an embedding's columns, which multiply faster as arrays
    terms, filled = rows[:, (frequency > 1) & ~is_filled], rows[:, is_filled].toarray()
    weight = _LATENT_WEIGHT / (2 if filled.shape[1] > _LATENT_DIMENSIONS else 1)  # beside meaning
    if n_rows >= _FEWEST_FOR_LSA and terms.nnz and terms.shape[1] > 2:
        latent = _latent_rows(terms, progress) * np.sqrt(squared_lengths(terms))[:, None]
        filled = np.hstack((filled, latent * weight**0.5)).astype(np.float32)
        terms = terms * np.float32((1 - weight) ** 0.5)
    cosines, transposed = filled @ filled.T, terms.T.tocsr()
    for start in range(0, n_rows, 500):
        progress(start / n_rows)
        cosines[start : start + 500] += (terms[start : start + 500] @ transposed).toarray()
    np.fill_diagonal(cosines, 0)
    return cosines


def _latent_rows(terms: sp.csr_matrix, progress: Progress) -> Floats:
    """Unit rows in the leading dimensions of LSA."""
    transposed, dimensions = terms.T.tocsr(), min(_LATENT_DIMENSIONS, terms.shape[0] // 8 + 1)
    times = lambda vectors: terms @ (transposed @ vectors)  # noqa: E731
    values, vectors = _leading(times, terms.shape[0], dimensions, progress)
    return unit_rows(vectors * np.sqrt(np.maximum(values, 0)))


def _leading(
    times: Callable[[Floats], Floats], size: int, count: int, progress: Progress
) -> tuple[Floats, Floats]:
    """The largest eigenvalues of a symmetric matrix, and their vectors, with no random choice."""
    if size <= max(500, 3 * count):
        values, vectors = np.linalg.eigh(times(np.eye(size)))
    else:

        def watched(vector: Floats) -> Floats:
            progress(0)
            return times(vector)

        start = np.random.RandomState(0).random_sample(size).astype(np.float32)
        operator = LinearOperator((size, size), watched, dtype=np.float32)
        values, vectors = eigsh(operator, count, which="LA", v0=start, tol=1e-2)
    return values[::-1][:count], vectors[:, ::-1][:, :count]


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
    normalised = (scale @ graph @ scale).tocsr().astype(np.float32)
    return _leading(normalised.__matmul__, n_rows, dimensions, progress)[1]


def spectral_partition(coordinates: Floats) -> Ints:
    """As many groups as there are coordinates, with no random choice.

    A pivoted QR picks one row for each group (Damle, Minden and Ying 2019); k-means refines that.
    """
    n_groups = coordinates.shape[1]
    pivots = scipy.linalg.qr(coordinates.T, mode="r", pivoting=True)[1][:n_groups]
    left, _, right = np.linalg.svd(coordinates[pivots].T)
    labels = (coordinates @ (left @ right)).argmax(axis=1)
    directions = unit_rows(coordinates)
    for _ in range(5):
        centres = unit_rows(indicators(labels, n_groups).T @ directions)
        labels = (directions @ centres.T).argmax(axis=1)
    return renumbered(labels)


def follow_neighbours(graph: sp.csr_matrix, labels: Ints) -> Ints:
    """Move each row to the group that it has the most links with, beyond chance."""
    n_groups, rows = labels.max() + 1, np.arange(len(labels))
    degrees = graph @ np.ones(len(labels))
    cells = np.repeat(rows * n_groups, np.diff(graph.indptr))
    for _ in range(6):
        links = np.bincount(cells + labels[graph.indices], graph.data, len(rows) * n_groups)
        gains = links.reshape(-1, n_groups)
        gains -= np.outer(degrees / degrees.sum(), np.bincount(labels, degrees))
        gains[rows, labels] += degrees**2 / degrees.sum() + 1e-9
        moved = gains.argmax(axis=1)
        if np.array_equal(moved, labels) or not np.bincount(moved, minlength=n_groups).all():
            break
        labels = moved
    return labels


def indicators(labels: Ints, n_groups: int = 0) -> sp.csr_matrix:
    """(rows, groups) 1 for each row's group."""
    cells = np.ones(len(labels), np.float32), labels, np.arange(len(labels) + 1)
    return sp.csr_matrix(cells, (len(labels), n_groups or labels.max() + 1))


def renumbered(labels: Ints) -> Ints:
    """From 0, with no gaps. -1, for no group, stays."""
    return np.unique(np.append(labels, -1), return_inverse=True)[1][:-1] - 1
