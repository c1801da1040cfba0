"""Which documents an edit has moved."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ...base.arrays import Bools, Ints
from ...base.wording import counted
from ...clusters.model import Cluster
from .explored import Explored


@dataclass(frozen=True, eq=False)
class Change:
    #: By the name of a cluster, the rows that have joined it, and those that have left it.
    joined: dict[str, Ints]
    left: dict[str, Ints]

    @classmethod
    def between(cls, before: Explored, after: Explored) -> Self:
        """Compare the clusters at the top or, if none of those has changed, their subclusters.

        Clusters that were only grouped, split or ungrouped have moved no document.
        """
        change = cls._among(before.top, after.top, before, after)
        if not len(change.rows):
            ids = {*(before.everything.ids or [])} & {*(after.everything.ids or [])}
            lasting = [cluster for cluster in after.clusters if cluster.id in ids]
            change = cls._among([], lasting, before, after)
        return change

    @classmethod
    def _among(
        cls, old: Sequence[Cluster], new: Sequence[Cluster], before: Explored, after: Explored
    ) -> Self:
        joined, left = {}, {}
        gone = {c.name: c.id for c in old if _is_only_in(c, before, after)}
        for cluster in new:
            if cluster.id in (before.everything.ids or []):
                # A merged cluster has the id of one part, and may have the name of another.
                former = gone.pop(cluster.name, cluster.id)
                if former != cluster.id:
                    gone[before.clustering.cluster(cluster.id).name] = cluster.id
                was_in, is_in = before.members(former), after.members(cluster.id)
                joined[cluster.name], left[cluster.name] = is_in & ~was_in, was_in & ~is_in
            elif _is_only_in(cluster, after, before):
                joined[cluster.name] = after.members(cluster.id)
        left |= {name: before.members(id_) for name, id_ in gone.items()}
        return cls(_as_rows(joined), _as_rows(left))

    @property
    def rows(self) -> Ints:
        return np.union1d(_rows_of(self.joined), _rows_of(self.left))

    @property
    def summary(self) -> str:
        if not self.joined and not self.left:
            return "No document joined or left a cluster."
        n_joined, n_left = len(_rows_of(self.joined)), len(_rows_of(self.left))
        if not n_joined:
            return f"{counted(n_left, 'document')} left {_where(self.left)}, and none joined."
        joining = f"{counted(n_joined, 'document')} joined {_where(self.joined)}"
        return (
            f"{joining}, and {f'{n_left:,} left {_where(self.left)}' if n_left else 'none left'}."
        )

    def of_row(self, row: int) -> str:
        """Say what has happened to one document."""
        moves = (
            f"{verb} “{name}”"
            for verb, clusters in (("joined", self.joined), ("left", self.left))
            for name, rows in clusters.items()
            if row in rows
        )
        return ", ".join(moves)


def _is_only_in(cluster: Cluster, own: Explored, other: Explored) -> bool:
    """Tell whether the other state has neither a cluster nor any part of it."""
    branch = own.clustering.model.branch(cluster.id)
    return {each.id for each in branch}.isdisjoint(other.everything.ids or [])


def _as_rows(clusters: dict[str, Bools]) -> dict[str, Ints]:
    return {name: np.flatnonzero(own) for name, own in clusters.items() if own.any()}


def _rows_of(clusters: dict[str, Ints]) -> Ints:
    return np.unique(np.concatenate([np.zeros(0, int), *clusters.values()]))


def _where(clusters: dict[str, Ints]) -> str:
    return f"“{next(iter(clusters))}”" if len(clusters) == 1 else "a cluster"
