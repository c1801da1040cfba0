"""The informed start under cosine: the subjects of a sample, and how many there are."""

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from ..base.arrays import Floats, Ints, Rows, unit_rows
from ..base.progress import Progress
from . import graph

#: The graph is cut into so many times the groups that are wanted.
OVERCUT = 1.4
#: The finest cut has so many times the square root of the rows as pieces.
PIECES = 1.5
#: The price in `NeighbourGraph.merits`, for passages and for whole documents as rows of terms.
PASSAGES_PRICE, DOCUMENTS_PRICE = 0.8, 1.2
#: For rows with meaning, it is this times the square of the share of the links that the finest cut
#: keeps. So crisp, narrow subjects stay apart, and shades of one subject are joined.
MEANING_PRICE = 4.4
#: Fewer rows that are linked only to each other are strays, unless they are a hundredth of all.
#: They would be joined last, and so take a cluster from a real subject.
_FEWEST = 5


class NeighbourGraph:
    """Links the rows of a sample to their nearest neighbours, and divides them into subjects.

    Parameters
    ----------
    rows : sparse matrix or array of unit rows
    owners : array of shape (rows,), or None
        For passages, the document of each.
    """

    def __init__(self, rows: Rows, owners: Ints | None, progress: Progress) -> None:
        # Only an embedding has negative values.
        self._has_meaning = bool(rows.min() < 0)
        if self._has_meaning and not sp.issparse(rows):
            # All its rows point roughly the same way; what differs is the rest.
            rows = unit_rows(rows - rows.mean(axis=0))
        self._terms_price = DOCUMENTS_PRICE if owners is None else PASSAGES_PRICE
        cosines = graph.similarities(rows, progress)
        self._size = n_owners = len(cosines)
        if owners is not None:
            graph.keep_one_for_each_owner(cosines, owners)
            n_owners = len(np.unique(owners))
        n_neighbours = min(graph.NEIGHBOURS, int(n_owners**0.5) + 1, self._size)
        links = graph.neighbour_graph(cosines, n_neighbours)
        components = connected_components(links, directed=False)[1]
        is_stray = np.bincount(components)[components] < min(_FEWEST, self._size / 100)
        self._linked = np.flatnonzero((links.getnnz(axis=1) > 0) & ~is_stray)
        self._links = links[self._linked][:, self._linked]
        self._coordinates: Floats = np.zeros((len(self._linked), 0))

    def partition(self, n_groups: int, progress: Progress) -> Ints:
        """Divide the rows into at most `n_groups`. A stray row gets -1."""
        labels = np.full(self._size, -1)
        if len(self._linked):
            groups = self._partitions(int(OVERCUT * n_groups), progress)[:n_groups][-1]
            labels[self._linked] = graph.move_to_most_linked(self._links, groups)
        return labels

    def merits(self, progress: Progress) -> dict[int, float]:
        """Give the merit of each number of groups."""
        size = len(self._linked)
        if not size:
            return {}
        n_pieces = round(max(PIECES * size**0.5, min(size / 3, 20)))
        within, chance = graph.link_shares(self._links, self._partitions(n_pieces, progress))
        price = MEANING_PRICE * within[-1] ** 2 if self._has_meaning else self._terms_price
        # Without the square root, this is modularity. With it, a group costs more when there are
        # few. So three large subjects stay whole, and sixty small ones stay apart.
        return dict(enumerate((within - price * np.sqrt(chance)).tolist(), 1))

    def _partitions(self, n_pieces: int, progress: Progress) -> list[Ints]:
        coordinates = self._coordinates
        if coordinates.shape[1] < min(n_pieces, len(self._linked)):
            coordinates = graph.spectral_coordinates(self._links, n_pieces, progress)
        if not self._coordinates.shape[1]:  # keeping later ones would change earlier answers
            self._coordinates = coordinates
        pieces = graph.spectral_partition(coordinates[:, :n_pieces])
        progress(1)
        return graph.joined(self._links, graph.move_to_most_linked(self._links, pieces))
