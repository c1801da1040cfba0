"""Which combinations of clusters documents are in."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Bools, distinct_rows, largest


@dataclass(frozen=True)
class Intersection:
    """The documents that are in these clusters, and in no other."""

    clusters: tuple[int, ...]
    size: int


def intersections(memberships: Bools, least_clusters: int, count: int) -> list[Intersection]:
    """The largest intersections of at least so many clusters."""
    firsts, _, sizes = distinct_rows(memberships)
    enough = np.flatnonzero(memberships[firsts].sum(axis=1) >= least_clusters)
    return [
        Intersection(tuple(np.flatnonzero(memberships[firsts[kind]]).tolist()), int(sizes[kind]))
        for kind in enough[largest(sizes[enough], count)]
    ]


def documents_in(memberships: Bools, clusters: Sequence[int], mode: str) -> Bools:
    """Who is in "any" of some clusters, in "all" of them, or in "exactly" those."""
    count = memberships[:, list(clusters)].sum(axis=1)
    if mode == "any":
        return count > 0
    return (count == len(clusters)) & (mode == "all" or memberships.sum(axis=1) == count)
