"""Run OKM on a table."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from Orange.data import Table

from ..arrays import Bools, Rows, largest, squared_lengths
from ..clustering import Clustering, numbered
from ..errors import InputError
from ..okm import OverlappingKMeans
from ..progress import Progress
from .features import Features
from .terms import term_of
from .write_clusters import centroids_table, write_clustering


@dataclass(frozen=True, eq=False)
class Placer:
    """Puts rows in fitted clusters. An empty text is in none, under any distance."""

    reader: Callable[[Table], Rows]
    model: OverlappingKMeans
    are_documents: bool

    def __call__(self, data: Table) -> Clustering:
        return self.place(self.reader(data))

    def usable(self, matrix: Rows) -> Bools:
        """Which rows can be clustered."""
        if self.are_documents:
            return squared_lengths(matrix) > 0
        return np.ones(matrix.shape[0], bool)

    def place(self, matrix: Rows) -> Clustering:
        usable = self.usable(matrix)
        shape = len(usable), self.model.n_clusters_
        memberships, strengths = np.zeros(shape, bool), np.zeros(shape)
        if usable.any():
            memberships[usable], strengths[usable] = self.model.place(matrix[usable])
        return Clustering(memberships, strengths, numbered(shape[1]))


@dataclass(frozen=True, eq=False)
class ClusteredTable:
    """OKM's result on a table."""

    features: Features
    placer: Placer
    clustering: Clustering

    @classmethod
    def fit(
        cls, features: Features, model: OverlappingKMeans, progress: Progress
    ) -> "ClusteredTable":
        placer = Placer(features.reader, model, features.kind != "features")
        usable = placer.usable(features.matrix)
        if not usable.any():
            raise InputError("No document has any term. Check the text column and the weighting.")
        model.fit(features.matrix[usable], progress=progress)
        return cls(features, placer, placer.place(features.matrix))

    def notices(self) -> list[str]:
        unclustered = self.clustering.unclustered_notices()
        return [*self.features.notices, *self.placer.model.notices_, *unclustered]

    def add_to(self, data: Table, method: str) -> Table:
        """The table with the cluster columns."""
        result = write_clustering(data, self.clustering, self.placer, method, with_fit=True)
        if self.features.text is not None:
            self.features.text.remember(result)
        return result

    def centroids(self) -> Table:
        """The centres, in the units of the table's own columns."""
        centres = self.placer.model.cluster_centers_ * self.features.scale + self.features.offset
        return centroids_table(centres, self.features.variables, self.clustering.names)

    def top_features(self, count: int) -> list[list[str]]:
        """For each cluster, the terms or features in which its centre most exceeds the others."""
        centres = self.placer.model.cluster_centers_
        others = (centres.sum(axis=0) - centres) / max(len(centres) - 1, 1)
        return [
            [term_of(self.features.variables[i]) for i in largest(row, count) if row[i] > 0]
            for row in centres - others
        ]
