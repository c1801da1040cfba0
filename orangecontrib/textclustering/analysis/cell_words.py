"""The words of each cluster in each group."""

from itertools import pairwise

import numpy as np
import pandas as pd
import scipy.sparse as sp

from ..base.arrays import Ints, largest
from ..base.progress import Progress
from ..text.documents import Documents
from .groups import ByGroup

_WORDS = 5
#: How many documents are read for the whole table, and at least for each cell.
_SAMPLE = 20_000
_SAMPLE_OF_CELL = 8
_WORDS_PER_TEXT = 60


def cell_words(found: ByGroup, documents: Documents, progress: Progress) -> np.ndarray:
    """(clusters, groups) list the words that many of a cell's documents have, and few others."""
    included = found.base.of_answers(found.base.included)
    rows, clusters = np.nonzero(found.clustering.memberships & included[:, None])
    memberships, groups = sp.csr_matrix(found.groups.sides[0])[found.groups.labels[rows]].nonzero()
    rows = rows[memberships]
    cells = clusters[memberships] * len(found.sizes) + groups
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
    scores.sort_indices()
    for cell, (start, end) in enumerate(pairwise(scores.indptr)):
        terms = scores.indices[start + largest(scores.data[start:end], _WORDS)]
        words[cell] = ", ".join(tokens.usual_spellings[term] for term in terms)
    return words.reshape(found.counts.shape)


def _spread_sample(cells: Ints, count: int) -> Ints:
    """Give the positions of at most `count` entries of each cell, at even steps."""
    places = pd.Series(cells).groupby(cells).cumcount()
    steps = np.ceil(np.bincount(cells) / count)
    return np.flatnonzero(places % steps[cells] == 0)
