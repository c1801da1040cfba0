"""Texts as markup, with the passages that put them in clusters highlighted."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from itertools import compress, groupby, pairwise
from operator import itemgetter

import numpy as np

from ..analysis.pulls import pulls
from ..base.arrays import Bools
from ..base.colors import tint
from ..base.wording import MAX_SHOWN
from ..clusters.model import Cluster
from ..clusters.names import profiles_of
from ..naming.profiles import Profiles
from ..text.passages import Passages
from .explored import Explored

Span = tuple[int, int]
_HIT = "#ffc800"


@dataclass(frozen=True)
class Mark:
    start: int
    end: int
    #: The positions of the clusters that it is evidence for.
    clusters: tuple[int, ...]
    color: str


class Highlighter:
    """Marks the evidence for some clusters. Where whole documents were clustered, the whole text
    is the evidence, and so the words that draw it to its clusters are marked instead."""

    def __init__(
        self, explored: Explored, clusters: Sequence[Cluster], preferred: Sequence[Cluster] = ()
    ) -> None:
        """A passage that is in one of the `preferred` clusters has its colour."""
        self._result = explored.placement
        self._clusters = clusters
        self._is_preferred = np.isin([c.id for c in clusters], [c.id for c in preferred])
        self.colors = [explored.color_of(cluster) for cluster in clusters]
        places = [explored.places[cluster.id] for cluster in clusters]
        #: (documents, clusters)
        self.memberships = explored.everything.memberships[:, places]
        units = self._result.units
        self._passages = units if isinstance(units, Passages) else None
        self.has_passages = self._passages is not None
        if self.has_passages:
            self._evidence = self._result.unit_memberships(clusters)
        self._known_spans: dict[int, list[Span]] = {}

    def marks(self, row: int) -> list[Mark]:
        is_marked = self.memberships[row].any() and self._result.texts.are_prose
        return self._find(row) if is_marked else []

    def best_start(self, row: int) -> int:
        """Give where a document's best passage for any of its clusters starts."""
        if self._passages is None or not self.memberships[row].any():
            return 0
        result, own = self._result, compress(self._clusters, self.memberships[row])
        leaves = (leaf for cluster in own for leaf in result.model.leaves(cluster.id))
        scores = (result.scores[leaf.classifier] for leaf in leaves if leaf.classifier)
        best = max(scores, key=lambda each: each.margins[row]).best[row]
        start, marks = self._spans(row)[best - self._passages.firsts[row]][0], self.marks(row)
        is_marked = any(mark.start <= start < mark.end for mark in marks)  # a rule marks another
        return start if is_marked or not marks else marks[0].start

    def markup(self, row: int, hits: Sequence[Span] = ()) -> str:
        """Give a document, with the numbers of its clusters after each passage.

        Of a very long one, only the start is given, and then the evidence in the rest.
        """
        text, marks = self._result.texts.texts[row], self.marks(row)
        parts = [self.excerpt(text, (0, MAX_SHOWN), marks, hits, self.has_passages)]
        for mark in (mark for mark in marks if mark.start >= MAX_SHOWN):
            parts.append(self.excerpt(text, (mark.start, mark.start + 300), [mark], (), True))
        return "\n\n".join(parts).replace("\n", "<br/>")

    def excerpt(
        self, text: str, span: Span, marks: Sequence[Mark], hits: Sequence[Span], numbered: bool
    ) -> str:
        """Give a stretch of a text. The hits of a search are drawn over the evidence."""
        first, last = span[0], min(span[1], len(text))
        edges = {edge for mark in marks for edge in (mark.start, mark.end)}
        edges |= {first, last, *(edge for hit in hits for edge in hit)}
        parts = ["…"] if first else []
        for start, end in pairwise(sorted(edge for edge in edges if first <= edge <= last)):
            mark = next((mark for mark in marks if mark.start <= start < mark.end), None)
            if any(hit[0] <= start < hit[1] for hit in hits):
                parts.append(f"<b>{tint(text[start:end], _HIT, 0.55)}</b>")
            elif mark is not None:
                parts.append(tint(text[start:end], mark.color, 0.3))
            else:
                parts.append(escape(text[start:end]))
            if numbered and mark is not None and end in (mark.end, last):
                parts.append(f"<sup><b>{','.join(str(c + 1) for c in mark.clusters)}</b></sup>")
        return "".join(parts) + ("…" if last < len(text) else "")

    @cached_property
    def _profiles(self) -> Profiles:
        """Only `markup` needs these, which the worker makes. The list marks no single words."""
        return profiles_of(self._result, self.memberships)

    def _find(self, row: int) -> list[Mark]:
        if self._passages is None:
            text, own = self._result.texts.texts[row], np.flatnonzero(self.memberships[row])
            words = pulls(self._profiles, text[:MAX_SHOWN], row, own)
            return [Mark(w.start, w.end, (w.cluster,), self.colors[w.cluster]) for w in words]
        evidence = self._evidence[self._passages.firsts[row] : self._passages.firsts[row + 1]]
        # A passage in several clusters gets the colour of the one that would otherwise show least.
        ranks = np.where(self._is_preferred, 0, evidence.sum(axis=0))
        passages, marks = zip(self._spans(row), map(_clusters_of, evidence), strict=True), []
        for clusters, run in groupby(passages, itemgetter(1)):
            spans = [span for span, _ in run]  # neighbours with the same clusters get one mark
            if clusters:
                color = self.colors[min(clusters, key=lambda place: ranks[place])]
                marks.append(Mark(spans[0][0], spans[-1][1], clusters, color))
        return marks

    def _spans(self, row: int) -> list[Span]:
        assert self._passages is not None
        if row not in self._known_spans:
            self._known_spans[row] = self._passages.spans([row])
        return self._known_spans[row]


def _clusters_of(evidence: Bools) -> tuple[int, ...]:
    return tuple(np.flatnonzero(evidence).tolist())
