"""What is typical of each cluster, in terms of its words."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from ..arrays import Bools, Floats, Ints, fingerprints, largest, means, unit_rows
from ..documents import Documents
from ..errors import InputError
from ..limits import check_clusters
from ..text import Tokens
from ..weighting import TermWeighting


def key_of(memberships: Bools) -> tuple:
    """Equal for equal memberships."""
    return memberships.shape, np.packbits(memberships).tobytes()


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
        if not tokens.counts.nnz:
            raise InputError(
                "The texts have no words to make names of: only stop words, or nothing."
            )
        check_clusters(memberships.shape[1], len(tokens), 1)
        self.tokens, self.memberships = tokens, memberships
        self.weighting = weighting or TermWeighting()
        #: (documents, stems)
        self.weights = self.weighting.fit_transform(tokens.counts)
        #: The documents, in an order that looks random but depends on their content alone.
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

    @classmethod
    def of(cls, documents: Documents, memberships: Bools) -> "Profiles":
        """With the default weights, which names, summaries and views all share."""
        tokens = documents.tokens()
        return documents.once("profiles", key_of(memberships), lambda: cls(tokens, memberships))

    def centroid(self, cluster: int) -> Floats:
        return self.centroids[cluster].toarray().ravel()

    def contrast(self, cluster: int) -> Floats:
        """A centroid, less the mean of the other centroids."""
        own = self.centroid(cluster)
        if not own.any():  # every word is in every document
            return unit_rows(means(self.tokens.counts, self.memberships[:, [cluster]]))[0]
        return own - (self._sum - own) / max(self.centroids.shape[0] - 1, 1)

    def members(self, cluster: int) -> Ints:
        """A cluster's documents, in `order`."""
        return self.order[self.memberships[self.order, cluster]]

    def most_typical(self, cluster: int, count: int) -> Ints:
        """The documents of a cluster that are nearest its centroid."""
        members = self.members(cluster)
        return members[largest((self.weights[members] @ self.centroid(cluster)).round(9), count)]

    @cached_property
    def _sum(self) -> Floats:
        return np.asarray(self.centroids.sum(axis=0)).ravel()
