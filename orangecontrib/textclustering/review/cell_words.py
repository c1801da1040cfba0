"""The words of each cluster in each group."""

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Ints, largest
from ..base.progress import Progress
from ..text.documents import Documents
from .groups import ByGroup

_WORDS = 5
_SAMPLE = 50  # documents of a cell
_WORDS_PER_TEXT = 100


def cell_words(found: ByGroup, documents: Documents, progress: Progress) -> np.ndarray:
    """(clusters, groups) list the words that many of a cell's documents have, and few others."""
    rows, clusters = np.nonzero(found.clustering.memberships & found.base.included[:, None])
    cells = clusters * len(found.sizes) + found.groups.labels[rows]
    kept = _spread_sample(cells)
    sample, places = np.unique(rows[kept], return_inverse=True)
    tokens = documents.tokens(progress).select(sample, _WORDS_PER_TEXT)
    has_term = tokens.counts.sign()
    in_cell = sp.csr_matrix(
        (np.ones(len(kept)), (cells[kept], places)), (found.counts.size, len(sample))
    )
    rarity = np.log((len(sample) + 1) / np.maximum(tokens.document_frequency, 1))
    counts = in_cell @ has_term
    counts.sort_indices()
    words = np.full(found.counts.size, "", object)
    for cell in np.flatnonzero(counts.getnnz(axis=1)).tolist():
        own = slice(*counts.indptr[cell : cell + 2])
        terms, frequencies = counts.indices[own], counts.data[own]
        # A word that just one document has comes after all that are shared.
        scores = np.where(frequencies > 1, frequencies * rarity[terms], -rarity[terms])
        best = terms[largest(scores, _WORDS)]
        words[cell] = ", ".join(tokens.usual_spellings[term] for term in best)
    return words.reshape(found.counts.shape)


def _spread_sample(cells: Ints) -> Ints:
    """Give the positions of a few entries of each cell, at even steps."""
    order = np.argsort(cells, kind="stable")
    ordered = cells[order]
    places = np.arange(len(cells)) - np.searchsorted(ordered, ordered)
    steps = np.ceil(np.bincount(cells) / _SAMPLE).astype(int)
    return order[places % steps[ordered] == 0]
