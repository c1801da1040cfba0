"""The passages that a report shows: quotes, and the evidence for each membership."""

from collections.abc import Collection, Sequence

import numpy as np

from ..base.arrays import Bools
from ..base.progress import Progress
from ..clusters.model import Cluster
from ..clusters.results import ClusteredDocuments
from ..clusters.tones import tone_kinds
from ..naming.quotes import Passage, Quoter


class Quotations:
    """Quotes a result's clusters, which are known by their ids. Measurements have no quotes."""

    def __init__(self, result: ClusteredDocuments) -> None:
        self._result = result
        self._quoters: dict[int, Quoter] = {}

    def best(
        self, cluster_id: int, among: Bools | None, count: int, tone: int | None = None
    ) -> list[Passage]:
        """Quote from `among` some documents, and only passages that have any given `tone`."""
        if not self._result.units.are_prose:
            return []
        quoter, judge = self._quoter(cluster_id), self._result.cluster_model.tone_judge
        wanted = None if among is None else among[quoter.passages.owners]
        if tone is None or judge is None or wanted is None:
            return quoter.best(count, wanted)
        has_tone = tone_kinds(judge.passage_tones(quoter.passages)) == tone
        return quoter.best(count, wanted & has_tone) or quoter.best(count, wanted)

    def with_keys(self, cluster_id: int, keys: Collection[int]) -> list[Passage]:
        is_possible = keys and self._result.units.are_prose
        return self._quoter(cluster_id).with_keys(keys) if is_possible else []

    def _quoter(self, cluster_id: int) -> Quoter:
        if cluster_id not in self._quoters:
            members = self._result.unit_memberships([self._result.cluster(cluster_id)])
            self._quoters[cluster_id] = Quoter(self._result.units, members[:, 0])
        return self._quoters[cluster_id]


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
