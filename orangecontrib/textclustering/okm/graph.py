"""Find subjects in a sample of unit rows, from the graph of their nearest neighbours.

Spectral clustering, like k-means, cuts a large subject into pieces and lumps small ones. So the
graph is cut finer than needed, and the pieces with the most links between them are joined again.
"""

import numpy as np
import scipy.linalg
import scipy.sparse as sp
from scipy.sparse.linalg import LinearOperator, eigsh

from ..base.arrays import Floats, Ints, Rows, unit_rows
from ..base.progress import Progress

NEIGHBOURS = 25
#: Added to every degree, as a share of the mean, so that a stray pair of rows is not a cluster.
REGULARISATION = 0.01
_ROUNDS = 6  # of moving rows; they seldom move after that
_BLOCK = 500  # rows
_COLUMNS = 32  # that are ranked at a time, and so fit in the processor's cache


def similarities(rows: Rows, progress: Progress) -> Floats:
    """(rows, rows) give the cosines of unit rows, and 0 for a row with itself."""
    rows = sp.csr_matrix(rows, dtype=np.float32)
    frequency = rows.getnnz(axis=0)
    is_filled = frequency > rows.shape[0] / 16  # such columns multiply faster as arrays
    terms, filled = rows[:, (frequency > 1) & ~is_filled], rows[:, is_filled].toarray()
    cosines, transposed = filled @ filled.T, terms.T.tocsr()
    for start in range(0, len(cosines), _BLOCK):
        progress(start / len(cosines))
        cosines[start : start + _BLOCK] += (terms[start : start + _BLOCK] @ transposed).toarray()
    np.fill_diagonal(cosines, 0)
    return cosines


def keep_one_for_each_owner(cosines: Floats, owners: Ints) -> None:
    """Leave each passage its cosine with the nearest passage of each other document, and no more.

    Otherwise the passages of two similar documents would be each other's only neighbours.
    """
    order = np.argsort(owners, kind="stable")
    for own in np.split(order, np.flatnonzero(np.diff(owners[order])) + 1):
        if len(own) > 1:
            block = cosines[own]
            block *= block == block.max(axis=0)
            block[:, own] = 0
            cosines[own] = block


def neighbour_graph(cosines: Floats, n_neighbours: int) -> sp.csr_matrix:
    """Link each row to its most similar ones, and them to it."""
    size, least = len(cosines), np.empty(len(cosines), cosines.dtype)
    for start in range(0, size, _COLUMNS):
        block = cosines[:, start : start + _COLUMNS].T.copy()
        block.partition(size - n_neighbours)
        least[start : start + _COLUMNS] = block[:, size - n_neighbours]
    columns, rows = np.divmod(np.flatnonzero(cosines >= np.maximum(least, 1e-3)), size)
    links = sp.csr_matrix((cosines[columns, rows], (rows, columns)), cosines.shape, float)
    return links + links.T


def spectral_coordinates(graph: sp.csr_matrix, dimensions: int, progress: Progress) -> Floats:
    """(rows, dimensions) give the leading eigenvectors of the normalised graph."""
    size = graph.shape[0]
    degrees = graph @ np.ones(size)
    scale = sp.diags(1 / np.sqrt(degrees + REGULARISATION * degrees.mean()))
    normalised = (scale @ graph @ scale).tocsr().astype(np.float32)
    if size <= max(_BLOCK, 3 * dimensions):  # a small graph is solved faster as a whole
        return np.linalg.eigh(normalised.toarray().astype(float))[1][:, ::-1][:, :dimensions]

    def times(vector: Floats) -> Floats:
        progress(0)
        return normalised @ vector

    start = np.random.RandomState(0).random_sample(size).astype(np.float32)
    operator = LinearOperator((size, size), times, dtype=np.float32)
    return eigsh(operator, dimensions, which="LA", v0=start, tol=1e-2)[1][:, ::-1]


def spectral_partition(coordinates: Floats) -> Ints:
    """Make as many groups as there are coordinates, with no random choice.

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


def move_to_most_linked(graph: sp.csr_matrix, labels: Ints) -> Ints:
    """Move each row to the group that it has the most links with, beyond chance."""
    degrees, rows = graph @ np.ones(len(labels)), np.arange(len(labels))
    for _ in range(_ROUNDS):
        gains = (graph @ indicators(labels)).toarray()
        gains -= np.outer(degrees / degrees.sum(), np.bincount(labels, degrees))
        gains[rows, labels] += degrees**2 / degrees.sum() + 1e-9
        moved = gains.argmax(axis=1)
        if np.array_equal(moved, labels) or len(np.unique(moved)) <= labels.max():
            break
        labels = moved
    return labels


def joined(graph: sp.csr_matrix, pieces: Ints) -> list[Ints]:
    """Give partitions into 1, 2... groups, by joining those with most links for their size."""
    own = indicators(pieces)
    links = (own.T @ graph @ own).toarray()
    partitions = [pieces]
    while len(links) > 1:
        volumes = links.sum(axis=1) + 1e-9
        affinity = (links + 1e-9) / np.outer(volumes, volumes)
        np.fill_diagonal(affinity, -1)
        first, second = np.unravel_index(affinity.argmax(), affinity.shape)
        numbers = np.arange(len(links))
        groups = renumbered(np.where(numbers == second, first, numbers))
        own = np.eye(len(links) - 1)[groups]
        links = own.T @ links @ own
        partitions.append(groups[partitions[-1]])
    return partitions[::-1]


def link_shares(graph: sp.csr_matrix, partitions: list[Ints]) -> tuple[Floats, Floats]:
    """For each partition of `joined`, give the share of the links that stay within its groups, and
    the share that would do so by chance."""
    pieces = indicators(partitions[-1])
    shares = (pieces.T @ graph @ pieces).toarray() / graph.sum()
    a_row_of_each = np.unique(partitions[-1], return_index=True)[1]
    within, chance = [], []
    for labels in partitions:
        groups = labels[a_row_of_each]
        within.append(shares[groups[:, None] == groups].sum())
        chance.append(np.square(np.bincount(groups, shares.sum(axis=1))).sum())
    return np.array(within), np.array(chance)


def indicators(labels: Ints, n_groups: int = 0) -> sp.csr_matrix:
    """(rows, groups) give 1 for each row's group."""
    cells = np.ones(len(labels), np.float32), labels, np.arange(len(labels) + 1)
    return sp.csr_matrix(cells, (len(labels), n_groups or labels.max() + 1))


def renumbered(labels: Ints) -> Ints:
    """Number the groups from 0, with no gaps."""
    return np.unique(labels, return_inverse=True)[1]
