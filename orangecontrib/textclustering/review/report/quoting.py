"""Passages to quote: for a finding, or for the user to choose from."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...base.arrays import Bools, Ints, fingerprints, largest
from ...clusters.results import ClusteredDocuments
from ...naming.profiles import Profiles
from ...text import plain_text

_FEWEST_WORDS, _MOST_WORDS = 8, 45  # of a quote that reads well
_LONGEST = 400  # characters


@dataclass(frozen=True)
class Passage:
    text: str
    #: The row of its document.
    row: int
    #: Stands for it in a workflow, which keeps no text.
    key: int


class Quoter:
    """Finds the passages that put documents in the clusters at the top."""

    def __init__(self, result: ClusteredDocuments) -> None:
        self._result, self._units = result, result.texts
        self._owners = np.arange(len(self._units))
        self._columns = {id_: column for column, id_ in enumerate(result.ids or [])}

    def best(self, cluster_id: int, among: Bools, count: int) -> list[Passage]:
        """Give the passages of some documents that say most plainly what the cluster is about."""
        if not self._units.are_prose:
            return []
        members = self._members(cluster_id)
        members = members[among[self._owners[members]]]
        fit = self._profiles.weights[members] @ self._profiles.contrast(self._columns[cluster_id])
        lengths = np.diff(self._profiles.tokens.offsets)[members]
        ease = np.minimum(lengths / _FEWEST_WORDS, 1) ** 2 * np.minimum(_MOST_WORDS / lengths, 1)
        ranked = members[largest(((fit.clip(0) + 1e-3) * ease).round(9), len(members))]
        firsts = np.unique(self._wordings[ranked], return_index=True)[1]
        return self._read(ranked[np.sort(firsts)[:count]])

    def with_keys(self, cluster_id: int, keys: Collection[int]) -> list[Passage]:
        """Give those of some passages that are still in the cluster."""
        if not keys:
            return []
        members = self._members(cluster_id)
        return self._read(members[np.isin(self._units.keys[members], list(keys))])

    @cached_property
    def _profiles(self) -> Profiles:
        return Profiles.of(self._units, self._result.memberships)

    @cached_property
    def _wordings(self) -> np.ndarray:
        """(passages,) equal for those that have the same terms."""
        return fingerprints(self._profiles.tokens.counts)

    def _members(self, cluster_id: int) -> Ints:
        return self._profiles.members(self._columns[cluster_id])

    def _read(self, numbers: Ints) -> list[Passage]:
        texts = [self._units.texts[number] for number in numbers]
        rows, keys = self._owners[numbers].tolist(), self._units.keys[numbers].tolist()
        return [Passage(*each) for each in zip(map(_quoted, texts), rows, keys, strict=True)]


def _quoted(text: str) -> str:
    prose = " ".join(plain_text(text).split()).rstrip(" ,;")
    return prose if len(prose) <= _LONGEST else prose[:_LONGEST].rsplit(" ", 1)[0] + " …"
