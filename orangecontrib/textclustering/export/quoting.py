"""The passages that a report shows: quotes, and the evidence for each membership."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Bools, Floats
from ..base.progress import Progress
from ..clusters.model import Cluster
from ..clusters.names import passage_sample
from ..clusters.placement import Placement
from ..clusters.tones import TONE_NAMES, passage_tones, tone_kinds, tones_of
from ..naming.quotes import Passage, Quoter

_QUOTES = 3  # of a cluster, or of a finding


@dataclass(frozen=True)
class Quotation(Passage):
    #: The name of the tone that its document has in the cluster, if there are tones.
    tone: str

    def __str__(self) -> str:
        return f"{self.tone.capitalize()}: {self.text}" if self.tone else self.text


class ClusterQuoter:
    """Quotes one cluster at the top. Rows of measurements have no quotes."""

    def __init__(self, result: Placement, cluster: Cluster) -> None:
        self._corpus = result.corpus
        self._judge = result.model.tone_judge
        self._tones: Floats = np.full(len(result.memberships), np.nan)
        if self._judge:
            self._tones = tones_of(result, [cluster.id])[:, 0]
        #: (documents,) 1 for praise, -1 for a complaint, 0 for neither, and NaN for no tone.
        self.kinds = tone_kinds(self._tones)
        members = result.unit_memberships([cluster])[:, 0]
        self._quoter = Quoter(passage_sample(result), members) if result.units.are_prose else None

    def usual(self, among: Bools) -> list[Quotation]:
        """Give a quote of each tone that the cluster has, or without tones its best quotes."""
        if not self._judge:
            return self.best(among)
        return [
            quote
            for tone in TONE_NAMES
            for quote in self.best(among & (self.kinds == tone), 1, tone)
        ]

    def best(self, among: Bools, count: int = _QUOTES, tone: int | None = None) -> list[Quotation]:
        """Quote from `among` some documents.

        If those all have one `tone`, take the half that has it most clearly, and if possible
        passages that have it themselves.
        """
        if self._quoter is None or not among.any():
            return []
        passages = self._quoter.passages
        if tone is None or not self._judge:
            return self._labelled(self._quoter.best(count, among[passages.owners]))
        clarity = tone * self._tones
        clearest = among & (clarity >= np.median(clarity[among]))
        has_tone = tone_kinds(passage_tones(self._judge, self._corpus)) == tone
        found = self._quoter.best(count, clearest[passages.owners] & has_tone)
        return self._labelled(found) or self.best(clearest, count)

    def shared_with(self, other: "ClusterQuoter", among: Bools) -> list[Quotation]:
        """Quote what one document, from `among` those of two clusters, says of each."""
        for own in self.best(among, 1):
            both = [own, *other.best(np.arange(len(among)) == own.row, 1)]
            longest = max(both, key=lambda quote: len(quote.text))
            return [longest] if all(quote.text in longest.text for quote in both) else both
        return []

    def with_keys(self, keys: Collection[int]) -> list[Quotation]:
        return self._labelled(self._quoter.with_keys(keys)) if keys and self._quoter else []

    def _labelled(self, passages: list[Passage]) -> list[Quotation]:
        return [Quotation(**vars(p), tone=TONE_NAMES.get(self.kinds[p.row], "")) for p in passages]


def evidence_texts(
    result: Placement, clusters: Sequence[Cluster], progress: Progress
) -> dict[tuple[int, int], str]:
    """Give the passages that put a document in a cluster, by its row and the cluster's position."""
    units = result.units
    if not units.are_prose:
        return {}
    numbers = [np.flatnonzero(result.unit_memberships([cluster])) for cluster in clusters]
    wanted = np.unique(np.concatenate(numbers))
    text_of = dict(zip(wanted.tolist(), units.read(wanted, progress), strict=True))
    texts: dict[tuple[int, int], str] = {}
    for position, own in enumerate(numbers):
        gaps = np.where(np.diff(own, prepend=-1) == 1, " ", " … ").tolist()
        for number, row, gap in zip(own.tolist(), units.owners[own].tolist(), gaps, strict=True):
            key = row, position
            texts[key] = texts[key] + gap + text_of[number] if key in texts else text_of[number]
    return texts
