"""A division deals documents out among some centres: all documents, or those of one cluster."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from ..arrays import Bools, Floats, Ints, Rows, squared_lengths
from ..clustering import one_hot
from ..documents import Documents
from ..okm import Centres
from .spaces import Space

#: The number of a division, and of a centre in it.
Centre = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Match:
    """What a division has made of the documents that it was given."""

    documents: Ints
    #: (these documents, centres)
    memberships: Bools
    strengths: Floats
    #: (these documents,) the centre that is the strongest whatever the strengths say, or -1.
    preferred: Ints | None = None


class Division(Protocol):
    def match(self, documents: Any, earlier: Sequence[Match]) -> Match:
        """`earlier` are the matches of the divisions before this one."""


@dataclass(frozen=True, eq=False)
class ByCentres:
    """OKM's own assignment."""

    space: Space
    centres: Centres
    #: If any are given, their documents alone are dealt out, and none of them is left over.
    within: tuple[Centre, ...] = ()

    def match(self, documents: Documents, earlier: Sequence[Match]) -> Match:
        return self.match_rows(rows_in(self.space, documents), earlier)

    def match_rows(self, rows: Rows, earlier: Sequence[Match] = ()) -> Match:
        chosen = np.flatnonzero(usable_rows(self.space, rows))
        if self.within:
            chosen = np.flatnonzero(gather(earlier, self.within, rows.shape[0])[0])
        memberships, strengths = self.centres.place(rows[chosen])
        if self.within:
            memberships |= one_hot(strengths.argmax(axis=1), len(self.centres))
        return Match(chosen, memberships, strengths)


def rows_in(space: Space, documents: Documents) -> Rows:
    """All the divisions of a model have one space, as a rule, and so its rows are made once."""
    return documents.own_memo.once("rows", space, lambda: space.rows(documents))


def usable_rows(space: Space, rows: Rows) -> Bools:
    """An empty text is in no cluster, under any distance; nor is a point with a gap."""
    lengths = squared_lengths(rows)
    return lengths > 0 if space.of_texts else np.isfinite(lengths)


def gather(matches: Sequence[Match], centres: Sequence[Centre], size: int) -> tuple[Bools, Floats]:
    """(documents,) who is with any of some centres, and the strength with the nearest."""
    members, strengths = np.zeros(size, bool), np.zeros(size)
    for division, centre in centres:
        match = matches[division]
        members[match.documents] |= match.memberships[:, centre]
        best = np.maximum(strengths[match.documents], match.strengths[:, centre])
        strengths[match.documents] = best
    return members, strengths
