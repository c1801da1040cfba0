"""The informed start under cosine: the subjects of a sample, and how many there are."""

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Floats, Ints, Rows, largest, unit_rows
from ..base.memo import Memo
from ..base.progress import Progress
from . import graph

#: The graph is cut into so many times the groups that are wanted.
OVERCUT = 1.4
#: The most clusters that the automatic number gives, so that a person can read them.
MAX_AUTOMATIC = 20
#: The price in `graph.merits`, for clusters and for subclusters.
BROAD, FINE = 0.7, 2.0
#: The finest cut has so many times the square root of the rows as pieces.
PIECES = 1.5


class Subjects:
    """The neighbour graph of a sample. Its partitions give -1 to rows that have no neighbour."""

    def __init__(self, rows: Rows, owners: Ints | None, progress: Progress) -> None:
        if not sp.issparse(rows) and rows.min() < 0:
            # All the rows of an embedding point roughly the same way; what differs is the rest.
            rows = unit_rows(rows - rows.mean(axis=0))
        cosines = graph.similarities(rows, progress)
        self.size = n_owners = len(cosines)
        if owners is not None:
            graph.keep_one_for_each_owner(cosines, owners)
            n_owners = len(np.unique(owners))
        n_neighbours = min(graph.NEIGHBOURS, int(n_owners**0.5) + 1, self.size)
        links = graph.neighbour_graph(cosines, n_neighbours)
        self.linked = np.flatnonzero(links.getnnz(axis=1))
        self.graph = links[self.linked][:, self.linked]
        size = len(self.linked)
        self.n_pieces = round(min(max(PIECES * size**0.5, min(size / 3, MAX_AUTOMATIC)), size))
        self._memo = Memo()

    def partition(self, n_groups: int, progress: Progress) -> Ints:
        """Divide the rows into `n_groups`, or fewer if there are too few rows."""
        if not len(self.linked):
            return np.full(self.size, -1)
        partitions = self._partitions(int(OVERCUT * n_groups), progress)
        return self._polished(partitions[:n_groups][-1])

    def merits(self, progress: Progress) -> dict[int, float]:
        """Give the merit of each number of broad groups, best first."""
        partitions = self._partitions(self.n_pieces, progress)
        if not partitions:
            return {}
        merits = graph.merits(self.graph, partitions, BROAD)[:MAX_AUTOMATIC]
        return {int(index) + 1: float(merits[index]) for index in largest(merits, len(merits))}

    def fine_partition(self, progress: Progress) -> Ints:
        """Divide the rows into as many groups as there are narrow subjects."""
        partitions = self._partitions(self.n_pieces, progress)
        if not partitions:
            return np.full(self.size, -1)
        return self._polished(partitions[graph.merits(self.graph, partitions, FINE).argmax()])

    def _partitions(self, n_pieces: int, progress: Progress) -> list[Ints]:
        def make() -> list[Ints]:
            if not len(self.linked):
                return []
            pieces = graph.spectral_partition(self._coordinates(n_pieces, progress))
            progress(1)
            return graph.joined(self.graph, graph.follow_neighbours(self.graph, pieces))

        return self._memo.once(n_pieces == self.n_pieces, n_pieces, make, progress)

    def _coordinates(self, count: int, progress: Progress) -> Floats:
        """Most numbers of groups share the coordinates that the subclusters need."""
        dimensions = max(count, self.n_pieces)
        return self._memo.once(
            "coordinates",
            dimensions,
            lambda: graph.spectral_coordinates(self.graph, dimensions, progress),
            progress,
        )[:, :count]

    def _polished(self, labels: Ints) -> Ints:
        everyone = np.full(self.size, -1)
        everyone[self.linked] = graph.follow_neighbours(self.graph, labels)
        return everyone
