"""A clustering, whatever method made it."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from .arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Clustering:
    """Named clusters. A document may be in several, or in none."""

    #: (documents, clusters)
    memberships: Bools
    #: (documents, clusters) how well each document fits each cluster, from 0 to 1.
    strengths: Floats
    names: list[str]
    #: (documents,) the cluster that wins when strengths tie, if that is known.
    preferred: Ints | None = field(default=None, kw_only=True)
    #: The clusters' colours as "#rrggbb", if they are not those that Orange gives by position.
    colors: list[str] | None = field(default=None, kw_only=True)

    def select(self, documents: Ints) -> "Clustering":
        """The same clusters, over some of the documents."""
        return replace(
            self,
            memberships=self.memberships[documents],
            strengths=self.strengths[documents],
            preferred=None if self.preferred is None else self.preferred[documents],
        )

    @cached_property
    def sizes(self) -> Ints:
        """(clusters,) the number of documents in each cluster."""
        return self.memberships.sum(axis=0)

    @cached_property
    def strongest(self) -> Ints:
        """(documents,) each document's strongest cluster, or -1 if it is in none."""
        if self.preferred is None:
            return strongest(self.memberships, self.strengths)
        return strongest(
            self.memberships, self.strengths + one_hot(self.preferred, len(self.names))
        )

    @property
    def clusters_per_document(self) -> float:
        """The mean number of clusters of the documents that have any."""
        return float(self.sizes.sum() / max(np.count_nonzero(self.strongest >= 0), 1))

    @cached_property
    def typical_strengths(self) -> Floats:
        """(clusters,) the median strength of each cluster's documents."""
        columns = zip(self.strengths.T, self.memberships.T, strict=True)
        return np.array([np.median(all_[own]) if own.any() else 0 for all_, own in columns])

    def fits_nowhere(self, typical: Floats | None = None) -> Bools:
        """(documents,) who has less than half the typical strength in each of its clusters."""
        typical = self.typical_strengths if typical is None else typical
        return ~np.any(self.memberships & (self.strengths >= typical / 2), axis=1)

    def unclustered_notices(self) -> list[str]:
        """What to tell a user about the documents that are in no cluster, if there are any."""
        count = np.count_nonzero(self.strongest < 0)
        documents = "1 document is" if count == 1 else f"{count:,} documents are"
        reason = "empty, only stop words, or with no word in common with the others"
        return [f"{documents} in no cluster: {reason}."] if count else []


def strongest(memberships: Bools, strengths: Floats) -> Ints:
    """For each document the strongest of its own clusters, or -1 if it is in none."""
    if not memberships.shape[1]:
        return np.full(len(memberships), -1)
    best = np.where(memberships, strengths, -np.inf).argmax(axis=1)
    return np.where(memberships.any(axis=1), best, -1)


def one_hot(labels: Ints | Floats, n_clusters: int) -> Bools:
    """Memberships from one label for each document. -1 and NaN mean no cluster."""
    return labels[:, None] == np.arange(n_clusters)


def are_numbered(names: list[str]) -> bool:
    """Whether clusters still have the numbers that a method gave them, rather than names."""
    return all(re.fullmatch(r"(C|Topic )\d+( \(\d+\))?", name) for name in names)


def numbered(n_clusters: int) -> list[str]:
    """C1, C2, ...: what clusters are called until they are named."""
    return [f"C{number}" for number in range(1, n_clusters + 1)]
