"""With the NumPy that Orange pins, integers on Windows have 32 bits unless they ask for more."""

import numpy as np
import scipy.sparse as sp

from orangecontrib.textclustering.analysis.layout import lay_out
from orangecontrib.textclustering.vectors.vectors import own_products


def test_passages_find_their_context_among_billions_of_cells():
    values = np.arange(1.0, 70_001)
    rows = sp.diags(values, format="csr")
    owners = np.arange(len(values), dtype=np.int32)
    assert np.array_equal(own_products(rows, rows, owners), values**2)


def test_clusters_of_many_documents_get_the_same_map():
    shared = np.array([[60, 5, 1], [5, 50, 9], [1, 9, 55]]) * 1000
    maps = [lay_out(list("abc"), shared.astype(kind)) for kind in (np.int32, np.int64)]
    assert maps[0] == maps[1]
