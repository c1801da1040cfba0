"""What has changed: the documents that an edit has moved, and the subjects that are new."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..base.arrays import Bools, count_true
from ..base.wording import counted, percent
from ..clusters.emerging import Subject
from ..clusters.model import Cluster
from .explored import Explored


@dataclass(frozen=True, eq=False)
class Change:
    #: By the name of a cluster, the documents that have joined it, and those that have left it.
    joined: dict[str, Bools]
    left: dict[str, Bools]
    summary: str

    @classmethod
    def between(cls, before: Explored, after: Explored) -> Self:
        """Compare the clusters at the top or, if none of those has changed, their subclusters.

        Clusters that were only grouped, split or ungrouped have moved no document.
        """
        joined, left = _moves(before.top, after.top, before, after)
        if not joined and not left:
            lasting = [cluster for cluster in after.clusters if cluster.id in before.places]
            joined, left = _moves([], lasting, before, after)
        return cls(joined, left, _summary(joined, left))

    @property
    def moved(self) -> Bools:
        return np.any([*self.joined.values(), *self.left.values()], axis=0)

    def of_row(self, row: int) -> str:
        """Say what has happened to one document."""
        return ", ".join(
            f"{verb} “{name}”"
            for verb, clusters in (("joined", self.joined), ("left", self.left))
            for name, moved in clusters.items()
            if moved[row]
        )


def describe_subjects(subjects: Sequence[Subject]) -> str:
    """Say what the first of some proposals is."""
    if not subjects:
        return ""
    first = subjects[0]
    place = f" (1 of {len(subjects)})" if subjects[1:] else ""
    return (
        f"What is new{place}: “{first.name}” is in {percent(first.share)} of the last wave's "
        f"documents, and was in {percent(first.former_share)} before."
    )


def _moves(
    old: Sequence[Cluster], new: Sequence[Cluster], before: Explored, after: Explored
) -> list[dict[str, Bools]]:
    joined = {}
    left = {}
    gone = {c.name: c.id for c in old if _is_only_in(c, before, after)}
    for cluster in new:
        is_in = after.members(cluster.id)
        if cluster.id in before.places:
            # A merged cluster has the id of one part, and may have the name of another.
            former = gone.pop(cluster.name, cluster.id)
            if former != cluster.id:
                gone[before.placement.model[cluster.id].name] = cluster.id
            joined[cluster.name] = is_in & ~before.members(former)
            left[cluster.name] = before.members(former) & ~is_in
        elif _is_only_in(cluster, after, before):
            joined[cluster.name] = is_in
    left |= {name: before.members(id_) for name, id_ in gone.items()}
    return [{name: own for name, own in moves.items() if own.any()} for moves in (joined, left)]


def _is_only_in(cluster: Cluster, own: Explored, other: Explored) -> bool:
    """Tell whether the other state has neither a cluster nor any part of it."""
    return all(each.id not in other.places for each in own.placement.model.branch(cluster.id))


def _summary(joined: dict[str, Bools], left: dict[str, Bools]) -> str:
    n_joined, n_left = (count_true(np.any([*own.values()], axis=0)) for own in (joined, left))
    if joined:
        leaving = f"{n_left:,} left {_where(left)}" if left else "none left"
        return f"{counted(n_joined, 'document')} joined {_where(joined)}, and {leaving}."
    if left:
        return f"{counted(n_left, 'document')} left {_where(left)}, and none joined."
    return "No document joined or left a cluster."


def _where(clusters: dict[str, Bools]) -> str:
    return f"“{next(iter(clusters))}”" if len(clusters) == 1 else "a cluster"
