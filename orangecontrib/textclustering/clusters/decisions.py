"""Decisions about single documents, which are known by the keys of their texts."""

from collections.abc import Iterable, Set
from dataclasses import dataclass
from enum import IntEnum
from functools import reduce

import numpy as np

from ..base.arrays import Bools, Ints
from ..base.schema import Stored


class Source(IntEnum):
    """Who made a decision. A later source overrules an earlier one."""

    #: Nobody: the documents stay where another method put them, or where they were before a draft.
    GIVEN = 0
    LANGUAGE_MODEL = 1
    #: A person's answer about a document of the random sample. It teaches nothing.
    SAMPLE = 2
    USER = 3


BY_PERSON = (Source.SAMPLE, Source.USER)


@dataclass(frozen=True)
class Decisions(Stored):
    """The keys of the documents that were put in a cluster, and of those that were taken out."""

    added: frozenset[int] = frozenset()
    removed: frozenset[int] = frozenset()

    @classmethod
    def of(cls, added: Ints, removed: Ints) -> "Decisions":
        return cls(frozenset(added.tolist()), frozenset(removed.tolist()))

    @classmethod
    def in_order(cls, layers: Iterable["Decisions"]) -> "Decisions":
        """Combine decisions, of which the later overrule the earlier."""
        return reduce(cls.then, layers, cls())

    @classmethod
    def of_union(cls, parts: list["Decisions"]) -> "Decisions":
        """A document is in a union if it is in any part, and out of it if it is out of all."""
        return cls(
            frozenset().union(*(part.added for part in parts)),
            frozenset.intersection(*(part.removed for part in parts)),
        )

    @property
    def keys(self) -> frozenset[int]:
        return self.added | self.removed

    def then(self, later: "Decisions") -> "Decisions":
        return Decisions(
            self.added - later.removed | later.added, self.removed - later.added | later.removed
        )

    def only(self, keys: Set[int]) -> "Decisions":
        return Decisions(self.added & keys, self.removed & keys)

    def without(self, keys: Set[int]) -> "Decisions":
        return Decisions(self.added - keys, self.removed - keys)

    def applied(self, members: Bools, keys: Ints) -> Bools:
        """Correct the members of a cluster, among the documents with some keys."""
        return members & ~among(keys, self.removed) | among(keys, self.added)


#: What a new cluster has, for each source.
NO_DECISIONS = (Decisions(),) * len(Source)


def among(keys: Ints, chosen: Set[int]) -> Bools:
    """Tell for each key whether it is in a set."""
    return np.isin(keys, np.fromiter(chosen, np.int64)) if chosen else np.zeros(len(keys), bool)
