"""How documents become rows of numbers, in a way that can be repeated on new ones."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
import scipy.sparse as sp

from ..arrays import Floats, Rows, dense
from ..documents import Documents
from ..memo import Memo
from ..progress import Progress, silent
from ..text import TermCounts
from ..weighting import TermWeighting, fit_weights


class Space(Protocol):
    @property
    def of_texts(self) -> bool:
        """Whether rows stand for texts, not measurements. A row of zeros is then in no cluster."""

    def rows(self, documents: Documents) -> Rows: ...


class Counter(Protocol):
    def count(self, documents: Documents, progress: Progress = silent) -> TermCounts: ...


@dataclass(frozen=True)
class Words:
    """Counts the stems of words."""

    language: str

    def count(self, documents: Documents, progress: Progress = silent) -> TermCounts:
        return documents.read_as(self.language).counts(progress)


@dataclass(frozen=True)
class OwnTokens:
    """Counts the tokens that a corpus brings."""

    def count(self, documents: Documents, progress: Progress = silent) -> TermCounts:
        return documents.own_terms(progress)


@dataclass(frozen=True, eq=False)
class Columns:
    """Numbers that a table brings: counts, weights, an embedding or measurements."""

    names: Sequence[str]
    of_texts: bool = True
    #: A gap becomes `fill`. Then `offset` is taken off, and the rest divided by `scale`.
    fill: Floats | float = 0.0
    offset: Floats | float = 0.0
    scale: Floats | float = 1.0

    def rows(self, documents: Documents) -> Rows:
        rows = documents.columns(self.names)
        if not sp.issparse(rows) or np.any(self.offset):
            rows = dense(rows)
            return (np.where(np.isfinite(rows), rows, self.fill) - self.offset) / self.scale
        rows = sp.csr_matrix(rows, dtype=float, copy=True)
        fill, scale = (np.resize(x, len(self.names))[rows.indices] for x in (self.fill, self.scale))
        rows.data = np.where(np.isfinite(rows.data), rows.data, fill) / scale
        return rows

    def count(self, documents: Documents, progress: Progress = silent) -> TermCounts:
        return TermCounts(sp.csr_matrix(self.rows(documents)), list(self.names), list(self.names))


@dataclass(frozen=True, eq=False)
class TermSpace:
    """The weights of the terms that were fitted."""

    counter: Counter
    keys: list[str]
    weighting: TermWeighting
    of_texts: bool = True

    def rows(self, documents: Documents) -> sp.csr_matrix:
        if not len(documents):
            return sp.csr_matrix((0, len(self.weighting.kept_)))
        return self.weighting.transform(self.counter.count(documents).for_keys(self.keys))


@dataclass(frozen=True, eq=False)
class Vectors:
    """The rows of some documents in a space."""

    space: Space
    rows: Rows
    #: What a user calls each column.
    labels: list[str]
    #: Keeps the starts of OKM on these rows.
    memo: Memo = field(default_factory=Memo)

    @property
    def usual_metric(self) -> str:
        """Cosine for documents, Euclidean for measurements."""
        return "cosine" if self.space.of_texts else "euclidean"


def weigh_terms(
    counter: Counter, counts: TermCounts, weighting: TermWeighting | None = None
) -> Vectors:
    """Fit a space to what a counter has counted; by default, the best for clustering."""
    weighting, weights = fit_weights(counts.matrix, weighting)
    labels = [counts.labels[column] for column in weighting.kept_]
    needed, weighting = weighting.without_dropped_terms()
    return Vectors(TermSpace(counter, [counts.keys[c] for c in needed], weighting), weights, labels)


def weigh_words(documents: Documents, progress: Progress = silent) -> Vectors:
    """The default vectors of texts."""
    counts, counter = documents.counts(progress), Words(documents.language)
    return documents.once("weights", None, lambda: weigh_terms(counter, counts), progress)
