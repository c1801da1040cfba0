"""The choice of centre documents exactly as the paper has it."""

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Floats, Ints
from ..base.progress import Progress, part

_BLOCK = 1_000_000  # proximities at a time


def proximity(first: sp.csr_matrix, second: sp.csr_matrix) -> sp.csr_matrix:
    """w_ij: over the topics that two documents have in common, the sum of their mean weights."""
    return (first @ second.sign().T + first.sign() @ second.T) / 2


def _total_proximity(weights: sp.csr_matrix, to: Ints) -> Floats:
    """(documents,) Σ w_ij over the documents j in `to`, with w_ii = 0, and with no matrix."""
    present = weights.sign()
    counted = np.zeros(weights.shape[0])
    counted[to] = 1
    totals = (weights @ (present.T @ counted) + present @ (weights.T @ counted)) / 2
    return totals - counted * weights.sum(axis=1).A1


def _greatest_proximity(weights: sp.csr_matrix, progress: Progress) -> Floats:
    """(documents,) max_j w_ij, a block of rows at a time."""
    n_documents = weights.shape[0]
    both = sp.hstack((weights, weights.sign()), format="csr")
    swapped = sp.hstack((weights.sign(), weights)).T.tocsr()
    greatest = np.zeros(n_documents)
    step = max(1, _BLOCK // n_documents)
    for start in range(0, n_documents, step):
        progress(start / n_documents)
        block = both[start : start + step] @ swapped
        rows = start + np.repeat(np.arange(block.shape[0]), np.diff(block.indptr))
        np.maximum.at(greatest, rows, block.data * (block.indices != rows) / 2)
    return greatest


def choose_centres(weights: sp.csr_matrix, copy_of: Floats, count: int, progress: Progress) -> Ints:
    """Take the document that is nearest to all others, discount those that it serves, and repeat.

    `copy_of` is the same for documents with the same topics, of which only one can be a centre.
    Ties go to the earlier document.
    """
    everyone = np.arange(weights.shape[0])
    greatest = _greatest_proximity(weights, part(progress, 0, 0.9))
    degree = _total_proximity(weights, everyone)  # D
    available = np.ones(len(everyone), bool)
    centres: list[int] = []
    while len(centres) < count and available.any():
        progress(0.9)
        centre = int(np.where(available, degree.round(9), -np.inf).argmax())
        centres.append(centre)
        available[centre] = False
        to_centre = proximity(weights, weights[centre]).toarray().ravel()
        served = np.flatnonzero(available & (to_centre > 0) & (to_centre >= greatest - 1e-9))
        degree -= _total_proximity(weights, served)
        degree[served] = 0
        available[copy_of == copy_of[centre]] = False
    return np.array(centres)
