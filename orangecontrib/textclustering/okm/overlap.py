"""The penalty α for an amount of overlap."""

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Rows

#: For passages, embeddings and measurements.
PENALTY = 0.1
#: For whole documents as rows of terms, α is this over their mean number of terms. A long document
#: is far from every centre, so a second centre takes only a little off its error.
TERMS_PENALTY = 0.3


def usual_penalty(rows: Rows, metric: str) -> float:
    """Give the α of the default overlap, for whole documents or points."""
    if metric != "cosine" or rows.min() < 0:
        return PENALTY
    n_terms = sp.csr_matrix(rows).count_nonzero() / rows.shape[0]
    return min(TERMS_PENALTY / n_terms, PENALTY)


def overlap_to_penalty(overlap: float, usual: float = PENALTY) -> float:
    """Give the α for an overlap: 0 is k-means, ½ gives the `usual` α, and 1 is plain OKM."""
    return usual * (1 - overlap) / overlap if overlap else np.inf
