"""The lines of the tree of clusters: the largest first, and the small ones folded together."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from ..base.arrays import Bools, count_true
from ..base.wording import percent
from ..clusters.bases import Base
from ..clusters.model import GENERAL, Cluster
from .explored import Explored

#: In place of an id, for the lines that are no cluster.
ALL, NONE, SMALL = -1, -2, -3
#: So many clusters are always shown. The others are folded, unless they are very few.
UNFOLDED, FEWEST_FOLDED = 12, 4
_GENERAL = (
    "These remarks only repeat the subject of the study. Rename the cluster if it has its own."
)


Key = TypeVar("Key")


@dataclass(frozen=True)
class Line:
    id: int
    #: The id of the line that it stands under.
    parent: int | None
    #: The name, the size, the share and the number of hits.
    cells: list[str]
    cluster: Cluster | None = None

    @property
    def tip(self) -> str:
        if self.cluster is None:
            return ""
        return self.cluster.note or (
            _GENERAL if self.cluster.kind == GENERAL else self.cluster.name
        )


def outline(explored: Explored, base: Base, hits: Bools | None) -> list[Line]:
    """Give each line after the one that it stands under. `hits` marks what a search has found."""
    placement = explored.placement
    shares = base.shares(explored.everything.memberships)
    lines = []

    def add(
        id_: int, parent: int | None, name: str, members: Bools, counted: Bools | None = None
    ) -> None:
        column = (members if counted is None else counted)[:, None]
        [size] = base.counts(column)
        [share] = base.shares(column)
        n_hits = 0 if hits is None else count_true(hits & members)
        cells = [name, f"{size:,}", percent(share), f"{n_hits:,}" if n_hits else ""]
        lines.append(Line(id_, parent, cells, placement.model[id_] if id_ >= 0 else None))

    def add_branches(clusters: list[Cluster], parent: int | None = None) -> None:
        for cluster in explored.largest_first(clusters, shares):
            add(cluster.id, parent, cluster.name, explored.members(cluster.id))
            add_branches(placement.model.children(cluster.id), cluster.id)

    subjects = [each for each in explored.largest_first(explored.top, shares) if not each.kind]
    small = subjects[UNFOLDED:] if len(subjects) >= UNFOLDED + FEWEST_FOLDED else []
    add(
        ALL,
        None,
        "All documents" if base.question is None else "All respondents",
        np.ones(len(placement.keys), bool),
    )
    add_branches(subjects[: len(subjects) - len(small)])
    if small:
        members = np.any([explored.members(cluster.id) for cluster in small], axis=0)
        add(SMALL, None, f"{len(small)} smaller clusters", members)
        add_branches(small, SMALL)
    add_branches([each for each in explored.top if each.kind])
    # Over all questions, a respondent is in no cluster only if none of their answers is.
    is_placed = base.pooled(placement.strongest >= 0)
    add(NONE, None, "In no cluster", placement.strongest < 0, base.included & ~is_placed)
    return lines


def matching(typed: str, names: Mapping[Key, str]) -> list[Key]:
    """Give the keys of the names that hold some text. The whole name is the best match, then its
    start, and then the start of one of its words."""
    typed = " ".join(typed.casefold().split())
    found = {key: name.casefold() for key, name in names.items() if typed in name.casefold()}

    def distance(key: Key) -> tuple[bool, bool, bool]:
        return found[key] != typed, not found[key].startswith(typed), f" {typed}" not in found[key]

    return sorted(found, key=distance) if typed else list(found)
