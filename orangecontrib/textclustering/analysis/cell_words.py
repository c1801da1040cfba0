"""The words of each cluster in each group."""

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Ints
from ..base.progress import Progress
from ..text.documents import Documents
from .groups import ByGroup

_WORDS = 5
#: How many documents are read for the whole table, and at least for each cell.
_SAMPLE, _SAMPLE_OF_CELL = 20_000, 8
_WORDS_PER_TEXT = 60


def cell_words(found: ByGroup, documents: Documents, progress: Progress) -> np.ndarray:
    """(clusters, groups) list the words that many of a cell's documents have, and few others."""
    rows, clusters = np.nonzero(found.clustering.memberships & found.base.included[:, None])
    cells = clusters * len(found.sizes) + found.groups.labels[rows]
    kept = _spread_sample(cells, max(_SAMPLE // found.counts.size, _SAMPLE_OF_CELL))
    sample, places = np.unique(rows[kept], return_inverse=True)
    tokens = documents.tokens(progress).select(sample, _WORDS_PER_TEXT)
    in_cell = sp.csr_matrix(
        (np.ones(len(kept)), (cells[kept], places)), (found.counts.size, len(sample))
    )
    scores = in_cell @ tokens.counts.sign()
    rarity = np.log((len(sample) + 1) / np.maximum(tokens.document_frequency, 1))
    # A word that just one document has comes after all that are shared.
    scores.data = np.where(scores.data > 1, scores.data, -1) * rarity[scores.indices]
    words = np.full(found.counts.size, "", object)
    for cell, terms in _best_columns(scores).items():
        words[cell] = ", ".join([tokens.usual_spellings[term] for term in terms])
    return words.reshape(found.counts.shape)


def _spread_sample(cells: Ints, count: int) -> Ints:
    """Give the positions of at most `count` entries of each cell, at even steps."""
    order = np.argsort(cells, kind="stable")
    ordered = cells[order]
    places = np.arange(len(cells)) - np.searchsorted(ordered, ordered)
    steps = np.ceil(np.bincount(cells) / count).astype(int)
    return order[places % steps[ordered] == 0]


def _best_columns(scores: sp.csr_matrix) -> dict[int, list[int]]:
    """Give the columns of the highest stored scores of each row. Sorting them all is slower."""
    lengths = np.diff(scores.indptr)
    filled = np.flatnonzero(lengths)
    values = scores.data - 1e-9 * scores.indices  # which breaks all ties
    best: dict[int, list[int]] = {row: [] for row in filled.tolist()}
    for _ in range(min(_WORDS, lengths.max())):
        highest = np.maximum.reduceat(values, scores.indptr[filled])
        places = np.flatnonzero((values == highest.repeat(lengths[filled])) & (values > -np.inf))
        values[places] = -np.inf
        rows = np.searchsorted(scores.indptr, places, "right") - 1
        for row, column in zip(rows.tolist(), scores.indices[places].tolist(), strict=True):
            best[row].append(column)
    return best
