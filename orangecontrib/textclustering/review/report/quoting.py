"""Passages to quote: for a finding, or for the user to choose from."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...base.arrays import Bools, Floats, Ints, dense, fingerprints, largest, unit_rows
from ...base.progress import Progress
from ...clusters.model import Cluster
from ...clusters.results import ClusteredDocuments
from ...naming.profiles import Profiles
from ...text import find_words, plain_text

_FEWEST_WORDS, _MOST_WORDS = 8, 45  # of a quote that reads well
_FEWEST_TERMS = 4
_SECOND_BEST = 0.6  # the worth of a part of a sentence, or of a quote with no word of the name
_JUDGED = 40  # passages, whose texts are read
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
        self._result, self._units = result, result.units
        self._owners = self._units.owners
        self._columns = {id_: column for column, id_ in enumerate(result.ids or [])}

    def best(self, cluster_id: int, among: Bools, count: int) -> list[Passage]:
        """Give the passages of some documents that say most plainly what the cluster is about."""
        if not self._units.are_prose:
            return []
        members = self._members(cluster_id)
        members = members[among[self._owners[members]]]
        worths = self._worths(cluster_id, members).round(9)
        ranked = largest(worths, len(members))
        firsts = np.unique(self._wordings[members[ranked]], return_index=True)[1]
        judged = ranked[np.sort(firsts)[:_JUDGED]]
        members, worths = members[judged], worths[judged]
        passages = self._read(members)
        worths *= [1 if _is_sentence(each.text) else _SECOND_BEST for each in passages]
        terms = unit_rows(self._profiles.weights[members])
        likeness, closest = dense(terms @ terms.T), np.zeros(len(members))
        chosen: list[int] = []
        for _ in range(min(count, len(members))):  # each unlike those before it
            gains = worths * (1 - closest**2)
            gains[chosen] = -np.inf
            chosen.append(int(gains.round(9).argmax()))
            closest = np.maximum(closest, likeness[chosen[-1]])
        return [passages[place] for place in chosen]

    def with_keys(self, cluster_id: int, keys: Collection[int]) -> list[Passage]:
        """Give those of some passages that are still in the cluster."""
        if not keys:
            return []
        members = self._members(cluster_id)
        return self._read(members[np.isin(self._units.keys[members], list(keys))])

    @cached_property
    def _profiles(self) -> Profiles:
        top = self._result.cluster_model.children(None)
        return Profiles.of(self._units, self._result.unit_memberships(top))

    @cached_property
    def _wordings(self) -> np.ndarray:
        """(passages,) equal for those that have the same terms."""
        return fingerprints(self._profiles.tokens.counts)

    def _worths(self, cluster_id: int, members: Ints) -> Floats:
        """A good quote is typical, is neither a scrap nor long, and has a word of the name."""
        profiles, tokens = self._profiles, self._profiles.tokens
        fit = profiles.weights[members] @ profiles.contrast(self._columns[cluster_id])
        counts, lengths = tokens.counts[members], np.diff(tokens.offsets)[members]
        fullness = np.minimum(lengths / _FEWEST_WORDS, 1) * np.minimum(
            (counts.getnnz(axis=1) + 1) / (_FEWEST_TERMS + 1), 1
        )
        brevity = np.minimum(_MOST_WORDS / lengths, 1)
        name = self._result.cluster(cluster_id).name
        words = " ".join(name[start:end] for start, end, _ in find_words(name, tokens.language))
        has_name = counts @ tokens.among(words).astype(float) > 0
        return (fit.clip(0) + 1e-3) * fullness * brevity * np.where(has_name, 1, _SECOND_BEST)

    def _members(self, cluster_id: int) -> Ints:
        return self._profiles.members(self._columns[cluster_id])

    def _read(self, numbers: Ints) -> list[Passage]:
        texts = self._units.read(numbers)
        rows, keys = self._owners[numbers].tolist(), self._units.keys[numbers].tolist()
        return [Passage(*each) for each in zip(map(_quoted, texts), rows, keys, strict=True)]


def evidence_texts(
    result: ClusteredDocuments, clusters: Sequence[Cluster], progress: Progress
) -> list[dict[int, str]]:
    """For each cluster, give the passages that put each of its documents there, by row."""
    units = result.units
    if not units.are_prose:
        return [{} for _ in clusters]
    numbers = [np.flatnonzero(result.unit_memberships([cluster])) for cluster in clusters]
    wanted = np.unique(np.concatenate(numbers))
    text_of = dict(zip(wanted.tolist(), units.read(wanted, progress), strict=True))
    found = []
    for own in numbers:
        texts: dict[int, str] = {}
        gaps = np.where(np.diff(own, prepend=-1) == 1, " ", " … ").tolist()
        for number, row, gap in zip(own.tolist(), units.owners[own].tolist(), gaps, strict=True):
            texts[row] = texts[row] + gap + text_of[number] if row in texts else text_of[number]
        found.append(texts)
    return found


def _is_sentence(text: str) -> bool:
    return not text[:1].islower() and not text[-1:].isalnum()


def _quoted(text: str) -> str:
    prose = " ".join(plain_text(text).split()).rstrip(" ,;([")
    return prose if len(prose) <= _LONGEST else prose[:_LONGEST].rsplit(" ", 1)[0] + " …"
