"""How documents become rows of numbers, in a way that can be repeated on new ones."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Bools, Floats, Rows, dense
from ..base.memo import Memo
from ..base.progress import Progress, silent
from ..text import TermCounts
from ..text.documents import Documents
from ..text.weighting import TermWeighting, fit_weights, log_counts
from ..text.words import vague_stems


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
    #: The IDF of a term that is too rare to be kept, if `known` is to count such terms.
    rare_idf: float = 0.0

    def rows(self, documents: Documents) -> sp.csr_matrix:
        if not len(documents):
            return sp.csr_matrix((0, len(self.weighting.kept_)))
        return self.weighting.transform(self.counter.count(documents).for_keys(self.keys))

    def known(self, documents: Documents) -> Floats:
        """(documents,) the length that the kept terms would have in a unit row of all terms.

        Without it, a stray text with one common word would look like a perfect member.
        Everyday words count half.
        """
        if not self.rare_idf or not len(documents):
            return np.ones(len(documents))
        counts = self.counter.count(documents)
        everyday = vague_stems(self.counter.language) if isinstance(self.counter, Words) else ()
        pairs = zip(self.keys, self.weighting.idf_, strict=True)
        idf = {key: own / 2 if key in everyday else own for key, own in pairs}
        squares = counts.matrix.astype(float)
        squares.data = log_counts(squares) ** 2
        kept, whole = (
            squares @ np.square([idf.get(key, other) for key in counts.keys])
            for other in (0, self.rare_idf)
        )
        return np.sqrt(kept / np.maximum(whole, 1e-12))


@dataclass(frozen=True, eq=False)
class Vectors:
    """The rows of some documents in a space."""

    space: Space
    rows: Rows
    #: What a user calls each column, or each of the first.
    labels: list[str]
    #: Which rows are to be learnt from, and which are non-answers; if that is known.
    counted: Bools | None = None
    non_answers: Bools | None = None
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
    is_ours = weighting is None or weighting.sublinear  # the thesis's formulas count every row
    fitted, weights = fit_weights(counts.matrix, weighting, counts.counted if is_ours else None)
    if counts.non_answers.any() and counts.counted.any() and is_ours:
        last = len(counts.keys) - 1
        fitted.kept_, fitted.idf_[last] = np.union1d(fitted.kept_, last), 1
        weights = fitted.transform(counts.matrix)
    labels = [counts.labels[column] for column in fitted.kept_]
    drops_only_rare = fitted.max_terms is None and fitted.max_df == 1 and fitted.min_df <= 2
    needed, fitted = fitted.without_dropped_terms()
    counts_unknown = is_ours and drops_only_rare and fitted.scheme == "tfidf"
    n_texts = counts.counted.sum()  # among very few, most words are new and so tell little
    rare_idf = np.log(n_texts + 1) * min(n_texts / 24, 1) * counts_unknown
    space = TermSpace(counter, [counts.keys[c] for c in needed], fitted, rare_idf=float(rare_idf))
    return Vectors(space, weights, labels, counts.counted, counts.non_answers)


def weigh_words(documents: Documents, progress: Progress = silent) -> Vectors:
    """The default vectors of texts."""
    counts, counter = documents.counts(progress), Words(documents.language)
    progress(1)
    words = documents.once("weights", None, lambda: weigh_terms(counter, counts), progress)
    progress(1)
    return words
