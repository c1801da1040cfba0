"""A clustering, whatever method made it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from .arrays import Bools, Floats, Ints, medians
from .schema import Stored


@dataclass(frozen=True, eq=False)
class Clustering(Stored):
    """Named clusters. A document may be in several, or in none.

    Parameters
    ----------
    memberships : bool array of shape (documents, clusters)
    strengths : array of shape (documents, clusters)
    names : list of str
    ids, preferred, usual, colors, parents : optional
        What only some clusterings have. The comment on each field explains it.
    """

    #: (documents, clusters)
    memberships: Bools
    #: (documents, clusters) how well each document fits each cluster, from 0 to 1.
    strengths: Floats
    names: list[str]
    #: The lasting id of each cluster, if they have any.
    ids: list[int] | None = field(default=None, kw_only=True)
    #: (documents,) the cluster that is the strongest whatever the strengths say, or -1.
    preferred: Ints | None = field(default=None, kw_only=True)
    #: (clusters,) the median strengths of the documents that the clusters were made with.
    usual: Floats | None = field(default=None, kw_only=True)
    #: The clusters' colours as "#rrggbb", if they are not those of the palette, by position.
    colors: list[str] | None = field(default=None, kw_only=True)
    #: (clusters,) for the finer level, the position of each one's cluster at the top.
    parents: Ints | None = field(default=None, kw_only=True)

    def select(self, documents: Ints) -> "Clustering":
        """The same clusters, over some of the documents."""
        preferred = None if self.preferred is None else self.preferred[documents]
        shown = self.memberships[documents], self.strengths[documents], self.names
        return Clustering(*shown, ids=self.ids, preferred=preferred, colors=self.colors)

    @cached_property
    def sizes(self) -> Ints:
        """(clusters,) the number of documents in each cluster."""
        return self.memberships.sum(axis=0)

    @cached_property
    def strongest(self) -> Ints:
        """(documents,) each document's strongest cluster, or -1 if it is in none."""
        if self.preferred is None:
            return strongest(self.memberships, self.strengths)
        bonus = one_hot(self.preferred, len(self.names))
        return strongest(self.memberships, self.strengths + bonus)

    @property
    def shared(self) -> Ints:
        """(clusters,) the number of each one's documents that are in another cluster too."""
        return self.memberships[self.memberships.sum(axis=1) > 1].sum(axis=0)

    @property
    def clusters_per_document(self) -> float:
        return clusters_per_document(self.memberships)

    def median_strengths(self) -> list[float]:
        """Those of each cluster's own documents."""
        return list(map(float, medians(self.strengths, self.memberships)))

    def fits_nowhere(self) -> Bools:
        """(documents,) who has less than half the usual strength in each of its clusters."""
        usual = np.array(self.median_strengths() if self.usual is None else self.usual)
        return ~np.any(self.memberships & (self.strengths >= usual / 2), axis=1)

    def unclustered_notices(self) -> list[str]:
        """What to tell a user about the documents that are in no cluster, if there are any."""
        count = np.count_nonzero(~self.memberships.any(axis=1))
        documents = "1 document is" if count == 1 else f"{count:,} documents are"
        reason = "empty, only stop words, or too unlike every cluster"
        return [f"{documents} in no cluster: {reason}."] if count else []


def strongest(memberships: Bools, strengths: Floats) -> Ints:
    """For each document the strongest of its own clusters, or -1 if it is in none."""
    rows, clusters = np.nonzero(memberships)
    order = np.lexsort((-strengths[rows, clusters], rows))  # a tie goes to the earlier cluster
    firsts = order[np.diff(rows, prepend=-1) > 0]
    best = np.full(len(memberships), -1)
    best[rows[firsts]] = clusters[firsts]
    return best


def clusters_per_document(memberships: Bools) -> float:
    """The mean number of clusters of the documents that have any."""
    return float(memberships.sum() / max(np.count_nonzero(memberships.any(axis=1)), 1))


def shared_counts(first: Bools, second: Bools) -> Ints:
    """(first's sets, second's sets) how many documents each two sets have in common."""
    return (sp.csr_matrix(first, dtype=int).T @ sp.csr_matrix(second, dtype=int)).toarray()


def one_hot(labels: Ints | Floats, n_clusters: int) -> Bools:
    """Memberships from one label for each document. -1 and NaN mean no cluster."""
    return labels[:, None] == np.arange(n_clusters)


def cut_weights(weights: Floats, share: float = 0.5) -> Bools:
    """Put each document in the clusters that have a share of its top weight."""
    return (weights >= share * weights.max(axis=1, keepdims=True)) & (weights > 0)


def are_numbered(names: list[str]) -> bool:
    """Whether clusters still have the numbers that a method gave them, rather than names."""
    return all(re.fullmatch(r"(C|Topic )[\d.]+( \(\d+\))?", name) for name in names)


def numbered(n_clusters: int) -> list[str]:
    """C1, C2, ...: what clusters are called until they are named."""
    return [f"C{number}" for number in range(1, n_clusters + 1)]


def free_names(proposed: Sequence[str], taken: Sequence[str] = ()) -> list[str]:
    """Names that differ from each other and from those that are taken: "Cluster (1)"."""
    used = set(taken)
    names = []
    for wish in proposed:
        name = wish
        number = 0
        while name in used:
            number += 1
            name = f"{wish} ({number})"
        used.add(name)
        names.append(name)
    return names


def positions_of(selected: Sequence[str], names: Sequence[str]) -> list[int]:
    """The clusters with some names. A name that is gone stands for the one that now includes it."""
    found = set()
    for wish in selected:
        exact = [place for place, name in enumerate(names) if name == wish]
        lead = _phrases_of(wish)[0]
        wider = [place for place, name in enumerate(names) if lead in _phrases_of(name)]
        if exact or len(wider) == 1:
            found.update(exact or wider)
    return sorted(found)


def _phrases_of(name: str) -> list[str]:
    return name.casefold().replace(" and ", ", ").split(", ")
