"""A division deals documents out among some centres: all documents, or those of one cluster."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np

from ..base.arrays import Bools, Floats, Ints, Rows, squared_lengths
from ..base.clustering import one_hot
from ..base.progress import Progress, silent
from ..okm import Centres
from ..text.documents import Documents
from .joint import EVERY_KEY, JointSpace
from .spaces import Space, TermSpace

#: The number of a division, and of a centre in it.
Centre = tuple[int, int]
_SECOND = 0.5**0.5


@dataclass(frozen=True, eq=False)
class Match:
    """What a division has made of the documents that it was given."""

    documents: Ints
    #: (these documents, centres)
    memberships: Bools
    strengths: Floats
    #: (these documents,) the centre that is the strongest whatever the strengths say, or -1.
    preferred: Ints | None = None
    #: The division, if an edit may replace it.
    source: object = None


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
    #: Only documents that are with none of these are dealt out.
    outside: tuple[Centre, ...] = ()
    #: (centres,) with less strength, a document fits nowhere. If there are floors, strengths also
    #: count the words that the space does not know.
    floors: Floats | None = None
    #: (centres,) a user's strictness: what a member must have, and what makes anyone a member.
    least: Floats | None = None
    reach: Floats | None = None
    #: The strength that words alone give, as a share of that with meaning.
    by_words: float = 1.0

    def match(self, documents: Documents, earlier: Sequence[Match]) -> Match:
        chosen = self.chosen(documents, earlier)
        memberships, strengths = self.place(documents, chosen)
        if self.within:
            memberships |= one_hot(strengths.argmax(axis=1), len(self.centres))
        if self.floors is not None:  # a text with a second subject has less of each
            fits = (memberships & (strengths >= self.floors)).any(axis=1, keepdims=True)
            memberships &= fits & (strengths >= self.floors * _SECOND)
        if self.least is not None:
            memberships &= strengths >= self.least
        if self.reach is not None:
            memberships |= strengths >= self.reach
        return Match(chosen, memberships, strengths, source=self)

    def chosen(self, documents: Documents, earlier: Sequence[Match]) -> Ints:
        """The documents that are dealt out."""
        if self.within:
            return np.flatnonzero(gather(earlier, self.within, len(documents))[0])
        usable = usable_rows(self.space, rows_in(self.space, documents))
        return np.flatnonzero(usable & ~gather(earlier, self.outside, len(documents))[0])

    def place(self, documents: Documents, chosen: Ints) -> tuple[Bools, Floats]:
        """OKM's memberships and the strengths of some documents."""
        space, rows = self.space, rows_in(self.space, documents)[chosen]
        memberships, strengths = self.centres.place(rows)
        if isinstance(space, JointSpace):
            bare = np.flatnonzero(rows[:, -len(space.origin) :].getnnz(axis=1) == 0)
            if len(bare) and space.key_limit < EVERY_KEY:
                memberships[bare], strengths[bare] = self.of_words().place(rows[bare])
                strengths[bare] = np.minimum(strengths[bare] / self.by_words, 1)
        if self.floors is not None and isinstance(space, TermSpace | JointSpace):
            known = documents.own_memo.once("known", space, lambda: space.known(documents))
            strengths = strengths * known[chosen, None]
        return memberships, strengths.round(9)

    def of_words(self) -> Centres:
        """The centres without their meaning."""
        assert isinstance(self.space, JointSpace)
        points = self.centres.points.copy()
        points[:, -len(self.space.origin) :] = 0
        return replace(self.centres, points=points, penalty=self.centres.penalty * self.by_words)


def rows_in(space: Space, documents: Documents, progress: Progress = silent) -> Rows:
    """All the divisions of a model have one space, as a rule, and so its rows are made once."""
    extra = [progress] if isinstance(space, JointSpace) else []
    return documents.own_memo.once("rows", space, lambda: space.rows(documents, *extra), progress)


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
