"""Array types, and the few array operations that several stages share."""

from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
#: A two-dimensional NumPy array or a SciPy CSR matrix, one row for each document.
Rows = Any


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The ranges from each start, of each length, one after the other."""
    ends = np.cumsum(lengths)
    return np.repeat(starts - (ends - lengths), lengths) + np.arange(lengths.sum())


def dense(matrix: Rows) -> Floats:
    """A small matrix, such as a few centres, as a NumPy array."""
    return np.asarray(matrix.toarray() if sp.issparse(matrix) else matrix)


def unit_rows(rows: Rows) -> Rows:
    """A copy with each row scaled to length 1. Rows of zeros stay zero."""
    lengths = np.sqrt(squared_lengths(rows))
    lengths[lengths == 0] = 1
    if not sp.issparse(rows):
        return rows / lengths[:, None]
    scaled = rows.data / np.repeat(lengths, np.diff(rows.indptr))
    return sp.csr_matrix((scaled, rows.indices.copy(), rows.indptr.copy()), rows.shape)


def squared_lengths(rows: Rows) -> Floats:
    """The squared Euclidean length of each row."""
    if sp.issparse(rows):
        squares = sp.csr_matrix((rows.data**2, rows.indices, rows.indptr), rows.shape)
        return squares @ np.ones(rows.shape[1], rows.dtype)
    return (rows * rows).sum(axis=1)


def fingerprints(rows: Rows) -> Floats:
    """A number for each row that depends on its content alone.

    Sorting by it gives an order that looks random, and is the same however the rows arrived.
    """
    direction = np.random.RandomState(0).random_sample(rows.shape[1])
    if sp.issparse(rows):
        projected = rows @ direction
    else:
        projected = np.ascontiguousarray(rows * direction).sum(axis=1)
    mantissa, exponent = np.frexp(projected)
    return (mantissa * 2**12 + exponent * np.pi) % 1


def count_true(flags: Any) -> int:
    """How many of some flags are set."""
    return int(np.count_nonzero(flags))


def largest(values: Floats | Ints, count: int | None = None) -> Ints:
    """The positions of the `count` (or all) largest values, in order; ties go to the earlier."""
    return np.argsort(-values, kind="stable")[:count]


def distinct_rows(flags: Bools) -> tuple[Ints, Ints, Ints]:
    """For a bool matrix: a row of each distinct kind, each row's kind, and each kind's size."""
    packed = np.packbits(flags, axis=1)
    words = np.zeros((len(flags), packed.shape[1] // 8 * 8 + 8), np.uint8)
    words[:, : packed.shape[1]] = packed
    keys = words.view(np.uint64)
    order = np.lexsort(keys.T)
    keys = keys[order]
    new = np.ones(len(flags), bool)
    new[1:] = (keys[1:] != keys[:-1]).any(axis=1)
    kind = np.empty(len(flags), np.intp)
    kind[order] = np.cumsum(new) - 1
    return order[new], kind, np.bincount(kind)


def means(rows: Rows, memberships: Bools) -> Floats:
    """(clusters, features) the mean of each cluster's rows; zeros for a cluster with none."""
    sums = dense(sp.csr_matrix(memberships, dtype=float).T.tocsr() @ rows)
    return sums / np.maximum(memberships.sum(axis=0), 1)[:, None]


def canonical(rows: Rows) -> Rows:
    """Rows in whichever form takes less memory, so that how they arrived changes nothing."""
    if sp.issparse(rows):
        rows = sp.csr_matrix(rows)
        if not rows.has_canonical_format or not rows.data.all():
            rows = rows.copy()
            rows.sum_duplicates()
            rows.eliminate_zeros()
    filled = rows.nnz if sp.issparse(rows) else np.count_nonzero(rows)
    return dense(rows) if 3 * filled >= 2 * rows.shape[0] * rows.shape[1] else sp.csr_matrix(rows)


def shifted(rows: Rows, origin: Floats) -> Rows:
    """Rows less an origin. Sparse rows stay sparse."""
    if not sp.issparse(rows):
        return rows - origin
    return rows - sp.csr_matrix(np.ones((rows.shape[0], 1))) @ sp.csr_matrix(origin)


def medians(values: Floats, chosen: Bools) -> Floats:
    """(columns,) give the median of the chosen values of each column, or 0 if it has none."""
    columns = zip(values.T, chosen.T, strict=True)
    return np.array([np.median(each[own]) if own.any() else 0.0 for each, own in columns])
