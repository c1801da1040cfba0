"""Clusters that keep their identity through edits, and can take in new documents."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any

import numpy as np

from ..base.arrays import Ints
from ..base.clustering import Clustering, numbered
from ..base.errors import InputError
from ..base.progress import Progress, silent
from ..naming import NamingOptions
from ..okm import Centres
from ..text.documents import Documents
from .divisions import ByCentres, Centre, Division, Match, gather, rows_in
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
    note: str = ""
    #: As "#rrggbb", once it has been shown in one.
    color: str = ""
    #: From -1, which takes in more documents, to 1, which keeps only the most typical.
    strictness: float = 0.0
    #: The keys of the documents that a user has put in, or taken out. Only leaves have any.
    added: tuple[int, ...] = ()
    removed: tuple[int, ...] = ()
    #: Those that stay as they were, though the centres now say otherwise, until a user agrees.
    held_in: tuple[int, ...] = ()
    held_out: tuple[int, ...] = ()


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
    #: The table's columns that the texts were in, for the command line to find in the next table.
    text_columns: tuple[str, ...] = ()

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

    @property
    def has_decisions(self) -> bool:
        """Whether any document is placed by its key."""
        return any(c.added or c.removed or c.held_in or c.held_out for c in self.clusters)

    def all_leaves(self) -> list[Cluster]:
        return [leaf for cluster in self.children(None) for leaf in self.leaves(cluster.id)]

    def place(self, documents: Documents, shown: list[Cluster] | None = None) -> Clustering:
        """Put documents in some clusters; by default, those that have no parent."""
        keys = documents.keys if self.has_decisions else np.zeros(len(documents), int)
        return self.clustering(self.match(documents), keys, shown or self.children(None))

    def match(
        self, documents: Documents, known: Sequence[Match] = (), progress: Progress = silent
    ) -> tuple[Match, ...]:
        """What each division makes of documents. What is `known` is kept if it still holds."""
        matches: list[Match] = []
        for division, old in zip_longest(self.divisions, known[: len(self.divisions)]):
            progress(0)
            if isinstance(division, ByCentres):
                rows_in(division.space, documents, progress)
                is_same = old is not None and old.source is division
                depends = bool(division.within or division.outside)
                if not is_same or (
                    depends
                    and not np.array_equal(old.documents, division.chosen(documents, matches))
                ):
                    old = None
            matches.append(old or division.match(documents, matches))
        return tuple(matches)

    def clustering(self, matches: Sequence[Match], keys: Ints, shown: list[Cluster]) -> Clustering:
        """Some of the clusters, over the documents that were matched."""
        size = len(keys)
        memberships, strengths = (np.zeros((len(shown), size), kind).T for kind in (bool, float))
        preferred = None if matches[0].preferred is None else np.full(size, -1)
        for column, cluster in enumerate(shown):
            for leaf in self.leaves(cluster.id):
                members = gather(matches, leaf.centres, size)[0]
                for pinned, value in (
                    (leaf.held_in, True),
                    (leaf.held_out, False),
                    (leaf.added, True),
                    (leaf.removed, False),
                ):
                    if pinned:
                        members[np.isin(keys, pinned)] = value
                memberships[:, column] |= members
            own = cluster.centres or [c for each in self.branch(cluster.id) for c in each.centres]
            strengths[:, column] = gather(matches, own, size)[1]
            if preferred is not None:
                first = [centre for division, centre in cluster.centres if division == 0]
                preferred[np.isin(matches[0].preferred, first)] = column  # type: ignore[arg-type]
        usual = np.array([cluster.usual_strength for cluster in shown])
        names, ids = [c.name for c in shown], [c.id for c in shown]
        arrays = map(np.ascontiguousarray, (memberships, strengths))
        return Clustering(
            next(arrays), next(arrays), names, ids=ids, preferred=preferred, usual=usual
        )

    def flattened(self) -> "ClusterModel":
        """With the leaves alone."""
        return self._with(replace(leaf, parent=None) for leaf in self.all_leaves())

    def with_division(self, number: int, **changes: Any) -> "ClusterModel":
        divisions: list[Any] = list(self.divisions)
        divisions[number] = replace(divisions[number], **changes)
        return replace(self, divisions=tuple(divisions))

    def extended(
        self, division: Division, names: Sequence[str], typed: bool = False
    ) -> "ClusterModel":
        """With a cluster for each of the first centres of one more division."""
        number = len(self.divisions)
        new = [
            Cluster(self.next_id + i, name, ((number, i),), typed=typed)
            for i, name in enumerate(names)
        ]
        return replace(self, divisions=(*self.divisions, division))._with([*self.clusters, *new])

    def move(self, ids: Sequence[int], parent: int | None) -> "ClusterModel":
        """Put clusters under another, or at the top. One that had no children keeps its own
        documents, in a child."""
        if any(parent == cluster.id for id_ in ids for cluster in self.branch(id_)):
            raise InputError("A cluster cannot be moved into itself.")
        model = self
        if parent is not None and not self.children(parent):
            own = replace(
                self[parent], id=self.next_id, name="", typed=False, note="", parent=parent
            )
            model = self._with([*self.clusters, own])
        left = {self[id_].parent for id_ in ids} | {parent}
        model = model._with(replace(c, parent=parent) if c.id in ids else c for c in model.clusters)
        for id_ in (
            each for each in left if each is not None
        ):  # their own centres no longer speak for all their documents
            model = model.changed(id_, centres=(), added=(), removed=(), held_in=(), held_out=())
        return model._without_empty_groups()

    def group(self, ids: Sequence[int]) -> "ClusterModel":
        """Put clusters under a new one, which has no name yet."""
        group = Cluster(self.next_id, "", (), self[ids[0]].parent)
        if any(self[id_].parent != group.parent for id_ in ids):
            group = replace(group, parent=None)
        first = self.clusters.index(self[ids[0]])
        own = [replace(c, parent=group.id) if c.id == ids[0] else c for c in self.clusters]
        return self._with([*own[:first], group, *own[first:]]).move(ids, group.id)

    def _without_empty_groups(self) -> "ClusterModel":
        parents = {cluster.parent for cluster in self.clusters}
        kept = [cluster for cluster in self.clusters if cluster.centres or cluster.id in parents]
        return self if len(kept) == len(self.clusters) else self._with(kept)._without_empty_groups()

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
        centres *= all(part.centres for part in parts)
        note = "\n".join(part.note for part in parts if part.note)
        clusters = [
            replace(cluster, parent=first.id) if cluster.parent in ids else cluster
            for cluster in self.changed(first.id, name=name, centres=centres, note=note).clusters
            if cluster.id == first.id or cluster.id not in ids
        ]
        # Where there are children, all documents must be theirs.
        for part in [part for part in parts if below and not self.children(part.id)]:
            own = {"name": "", "typed": False} if part.name == name else {}
            id_ = self.next_id if part is first else part.id
            clusters.append(replace(part, id=id_, parent=first.id, **own))  # type: ignore[arg-type]
        return self._with(clusters).changed(first.id, typed=bool(name))._without_empty_groups()

    def split(self, id_: int, centres: Centres) -> "ClusterModel":
        """Give a cluster a child for each centre, in place of those that it has."""
        assert self.space is not None
        division, number = (
            ByCentres(self.space, centres, self.centres_below(id_)),
            len(self.divisions),
        )
        first = self.divisions[0]
        if isinstance(first, ByCentres) and first.floors is not None:  # for strengths on its scale
            division = replace(division, floors=np.zeros(len(centres)), by_words=first.by_words)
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
        parents = {c.parent for c in self.clusters if c.id not in gone}
        bare = {c.parent for c in self.clusters} - parents  # they have lost all their children
        kept = (
            replace(c, centres=()) if c.id in bare else c for c in self.clusters if c.id not in gone
        )
        return self._with(kept)._without_empty_groups()

    def _with(self, clusters: Iterable[Cluster], /) -> "ClusterModel":
        kept = tuple(clusters)
        if not kept:
            raise InputError("At least one cluster must be left.")
        return replace(self, clusters=kept, next_id=max(self.next_id, *(c.id + 1 for c in kept)))
