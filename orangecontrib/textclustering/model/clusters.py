"""Clusters that keep their identity through edits, and can take in new documents."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..clustering import Clustering, numbered
from ..documents import Documents
from ..errors import InputError
from ..naming import NamingOptions
from ..okm import Centres
from .divisions import ByCentres, Centre, Division, Match, gather
from .spaces import Space


@dataclass(frozen=True)
class Cluster:
    """The documents of some centres; or, if it has children, theirs."""

    #: Never changes, and is never used again.
    id: int
    name: str
    #: A merger has several.
    centres: tuple[Centre, ...]
    parent: int | None = None
    #: Whether a user gave the name.
    typed: bool = False
    #: The median strength of the documents that it was made with.
    usual_strength: float = 0.0


@dataclass(frozen=True, eq=False)
class ClusterModel:
    """Holds no document. Each edit takes ids, and gives a new model."""

    clusters: tuple[Cluster, ...]
    divisions: tuple[Division, ...]
    #: What was clustered, and so what a split looks at.
    space: Space | None
    next_id: int
    #: How new clusters are named.
    naming: NamingOptions = field(default_factory=NamingOptions)

    @classmethod
    def of(cls, division: Division, space: Space | None, names: list[str] | int) -> "ClusterModel":
        """A cluster for each centre of a division. Its position is its id."""
        names = numbered(names) if isinstance(names, int) else names
        clusters = tuple(Cluster(index, name, ((0, index),)) for index, name in enumerate(names))
        return cls(clusters, (division,), space, len(clusters))

    def __getitem__(self, id_: int) -> Cluster:
        for cluster in self.clusters:
            if cluster.id == id_:
                return cluster
        raise InputError(f"There is no cluster {id_!r}.")

    def children(self, id_: int | None) -> list[Cluster]:
        """With None, the clusters that have no parent."""
        return [cluster for cluster in self.clusters if cluster.parent == id_]

    def branch(self, id_: int) -> list[Cluster]:
        """A cluster and all below it, each before its children."""
        return [self[id_], *(c for child in self.children(id_) for c in self.branch(child.id))]

    def leaves(self, id_: int) -> list[Cluster]:
        return [cluster for cluster in self.branch(id_) if not self.children(cluster.id)]

    def centres_below(self, id_: int) -> tuple[Centre, ...]:
        """The centres whose documents are a cluster's."""
        return tuple(centre for leaf in self.leaves(id_) for centre in leaf.centres)

    def place(self, documents: Documents) -> Clustering:
        """Put documents in the clusters that have no parent."""
        return self.clustering(self.match(documents), len(documents), self.children(None))

    def match(self, documents: Documents, known: Sequence[Match] = ()) -> tuple[Match, ...]:
        """What each division makes of documents. The first few may be `known`."""
        matches = list(known)
        for division in self.divisions[len(known) :]:
            matches.append(division.match(documents, matches))
        return tuple(matches)

    def clustering(self, matches: Sequence[Match], size: int, shown: list[Cluster]) -> Clustering:
        """Some of the clusters, over the documents that were matched."""
        memberships, strengths = (np.zeros((size, len(shown)), kind) for kind in (bool, float))
        preferred = None if matches[0].preferred is None else np.full(size, -1)
        for column, cluster in enumerate(shown):
            memberships[:, column] = gather(matches, self.centres_below(cluster.id), size)[0]
            strengths[:, column] = gather(matches, cluster.centres, size)[1]
            if preferred is not None:
                own = [centre for division, centre in cluster.centres if division == 0]
                preferred[np.isin(matches[0].preferred, own)] = column  # type: ignore[arg-type]
        usual = np.array([cluster.usual_strength for cluster in shown])
        names, ids = [c.name for c in shown], [c.id for c in shown]
        return Clustering(memberships, strengths, names, ids=ids, preferred=preferred, usual=usual)

    def changed(self, id_: int, **changes: Any) -> "ClusterModel":
        """With other values in some fields of a cluster."""
        new = replace(self[id_], **changes)
        return self._with(new if cluster.id == id_ else cluster for cluster in self.clusters)

    def rename(self, id_: int, name: str) -> "ClusterModel":
        name = " ".join(name.split())
        if not name or any(c.name == name and c.id != id_ for c in self.clusters):
            raise InputError(f'A cluster needs a name of its own, and "{name}" is none.')
        return self.changed(id_, name=name, typed=True)

    def merge(self, ids: Sequence[int]) -> "ClusterModel":
        """The first takes in the others. It keeps a name that a user gave; else it has none."""
        parts = [self[id_] for id_ in dict.fromkeys(ids)]
        first, below = parts[0], {c.id for part in parts for c in self.branch(part.id)[1:]}
        if len(parts) < 2 or below & set(ids):
            raise InputError("Merge two or more clusters, of which none is inside another.")
        name = next((part.name for part in parts if part.typed), "")
        centres = tuple(centre for part in parts for centre in part.centres)
        clusters = [
            replace(cluster, parent=first.id) if cluster.parent in ids else cluster
            for cluster in self.changed(first.id, name=name, centres=centres).clusters
            if cluster.id == first.id or cluster.id not in ids
        ]
        # Where there are children, all documents must be theirs.
        for part in [part for part in parts if below and not self.children(part.id)]:
            own = {"name": "", "typed": False} if part.name == name else {}
            id_ = self.next_id if part is first else part.id
            clusters.append(replace(part, id=id_, parent=first.id, **own))  # type: ignore[arg-type]
        return self._with(clusters).changed(first.id, typed=bool(name))

    def split(self, id_: int, centres: Centres) -> "ClusterModel":
        """Give a cluster a child for each centre, in place of those that it has."""
        assert self.space is not None
        division, number = (
            ByCentres(self.space, centres, self.centres_below(id_)),
            len(self.divisions),
        )
        former = self.branch(id_)[1:]
        children = [Cluster(self.next_id + i, "", ((number, i),), id_) for i in range(len(centres))]
        model = replace(self, divisions=(*self.divisions, division))
        return model._with([*(c for c in self.clusters if c not in former), *children])

    def ungroup(self, id_: int) -> "ClusterModel":
        """Let a cluster's children take its place."""
        children = [replace(child, parent=self[id_].parent) for child in self.children(id_)]
        others = [cluster for cluster in self.clusters if cluster.parent != id_]
        return self._with(c for each in others for c in (each.id == id_ and children) or [each])

    def discard(self, ids: Sequence[int]) -> "ClusterModel":
        """Remove clusters, with all below them. Their documents join no others for that."""
        gone = {cluster.id for id_ in ids for cluster in self.branch(id_)}
        return self._with(cluster for cluster in self.clusters if cluster.id not in gone)

    def _with(self, clusters: Iterable[Cluster], /) -> "ClusterModel":
        kept = tuple(clusters)
        if not kept:
            raise InputError("At least one cluster must be left.")
        return replace(self, clusters=kept, next_id=max(self.next_id, *(c.id + 1 for c in kept)))
