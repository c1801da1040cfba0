"""What is typical of each cluster, in terms of its words."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
import scipy.sparse as sp
from sklearn.base import clone

from ..base.arrays import Bools, Floats, Ints, fingerprints, largest, means, unit_rows
from ..base.limits import check_clusters
from ..text import Tokens
from ..text.weighting import TermWeighting
from .candidates import stems_of


class Profiles:
    """The centroids of clusters from any source, over the stems of their texts.

    `centroids` maps a stem to its weight in each cluster. Without it, a centroid is the mean of
    the cluster's documents.
    """

    def __init__(
        self,
        tokens: Tokens,
        memberships: Bools,
        weighting: TermWeighting | None = None,
        centroids: Mapping[str, Floats] | None = None,
    ) -> None:
        check_clusters(memberships.shape[1], len(tokens), 1)
        self.tokens = tokens
        self.memberships = memberships
        self.weighting = clone(weighting or TermWeighting())
        #: (documents, stems)
        self.weights = self.weighting.fit_transform(tokens.counts)
        #: The documents in an order that depends on their content alone.
        self.order = np.argsort(fingerprints(tokens.counts), kind="stable")
        if centroids is None:
            members = sp.csr_matrix(memberships[self.order].T, dtype=float)
            members.indices = self.order[members.indices].astype(members.indptr.dtype)
            sums = members @ self.weights  # added up in `order`, so that it rounds alike
        else:
            zeros = np.zeros(memberships.shape[1])
            sums = sp.csr_matrix(np.array([centroids.get(stem, zeros) for stem in tokens.stems]).T)
        #: (clusters, stems) of unit length.
        self.centroids = unit_rows(sums.sorted_indices())

    def centroid(self, cluster: int) -> Floats:
        return self.centroids[cluster].toarray().ravel()

    def contrast(self, cluster: int) -> Floats:
        """A centroid, less the mean of the other centroids."""
        own = self.centroid(cluster)
        if not own.any():  # every word is in every document
            return unit_rows(means(self.tokens.counts, self.memberships[:, [cluster]]))[0]
        return own - (self._sum - own) / max(self.centroids.shape[0] - 1, 1)

    def top_words(self, cluster: int, banned: Sequence[str], count: int) -> dict[str, float]:
        """The words that most set a cluster apart, with their weights."""
        contrast = self.contrast(cluster).round(12)
        single = [entry[0] for entry in stems_of(self.tokens, banned) if len(entry) == 1]
        stems = np.flatnonzero((contrast > 0) & ~np.isin(self.tokens.plain, single))
        best = stems[largest(contrast[stems], count)]
        return {self.tokens.usual_spellings[stem]: float(contrast[stem]) for stem in best}

    def members(self, cluster: int) -> Ints:
        """A cluster's documents, in `order`."""
        return self.order[self.memberships[self.order, cluster]]

    @cached_property
    def _sum(self) -> Floats:
        return self.centroids.sum(axis=0).A1
