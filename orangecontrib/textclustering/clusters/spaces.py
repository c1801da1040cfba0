"""How documents become rows of numbers, in a way that can be repeated on new ones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Bools, Floats, Rows, dense
from ..base.progress import Progress, silent
from ..base.schema import Stored
from ..okm import Centres
from ..text import TermCounts
from ..text.documents import Documents
from ..text.meaning import SentenceModel
from ..text.terms import concealed, count_plain_words, term_digest
from ..text.weighting import TermWeighting, fit_weights
from .vectors import Vectors


class Counter(Protocol):
    def count(self, documents: Documents, progress: Progress = silent) -> TermCounts: ...


class Space(Stored):
    """Makes vectors of documents. This plain kind gives each one row, for exact OKM."""

    #: Whether rows stand for texts, not measurements. A row of zeros is then in no cluster.
    of_texts = True
    #: Whether OKM learns from a sample, and a row that fits no cluster is put in none.
    has_thresholds = False
    has_passages = False
    sentence_model: SentenceModel | None = None

    def rows(self, documents: Documents) -> Rows:
        """Clusters that another method places need no numbers."""
        return np.zeros((len(documents), 0))

    def vectors(self, documents: Documents, progress: Progress = silent) -> Vectors:
        """Give the vectors of documents. They are made once, and kept with the documents."""
        return documents.own_memo.once(
            "vectors", self, lambda: self.make_vectors(documents, progress), progress
        )

    def make_vectors(self, documents: Documents, progress: Progress) -> Vectors:
        return Vectors.of_rows(self.rows(documents), self.of_texts)

    def units(self, documents: Documents) -> Documents:
        """Give the texts that the vectors stand for: the passages, or else the documents."""
        return documents

    def as_fitted(self, documents: Documents) -> Documents:
        """Give documents, read in the language that the space was fitted in."""
        language = getattr(getattr(self, "counter", None), "language", None)
        return documents if language is None else documents.read_as(language)

    def non_answers(self, documents: Documents) -> Bools:
        """(vectors,) tell which only decline to answer."""
        return np.zeros(len(documents), bool)

    def scores_as(self, former: "Space") -> bool:
        """Tell whether centres give documents the same scores here as in a former space."""
        return self is former

    def place(self, centres: Centres, vectors: Vectors) -> tuple[Bools, Floats]:
        """(vectors, centres) give OKM's memberships and the strengths."""
        return centres.place(vectors.terms)

    def terms_of(self, points: Floats) -> Floats:
        """Give the part of some centres that weighs terms or features, without any meaning."""
        return points

    def training_rows(self, documents: Documents, wanted: Bools) -> tuple[np.ndarray, Rows]:
        """Choose among the `wanted` vectors those that OKM learns from, and give their rows."""
        chosen = np.flatnonzero(wanted)
        return chosen, self.vectors(documents).take(chosen).as_rows()

    def widened(self, documents: Documents, keywords: Sequence[str] = ()) -> "Space":
        """Give a space that also knows some keywords, and the terms of other documents."""
        return self

    def ignoring(self, stems: frozenset[str]) -> "Space":
        """Give a space in which some words draw no document to any cluster."""
        return self

    @property
    def usual_metric(self) -> str:
        return "cosine" if self.of_texts else "euclidean"


@dataclass(frozen=True)
class Words(Stored):
    """Counts the stems of words."""

    language: str

    def count(self, documents: Documents, progress: Progress = silent) -> TermCounts:
        return documents.read_as(self.language).counts(progress)


@dataclass(frozen=True)
class PlainWords(Words):
    """Counts words as they stand, for a vocabulary that was made by other rules than today's."""

    stop_words: frozenset[str] = frozenset()

    def count(self, documents: Documents, progress: Progress = silent) -> TermCounts:
        tokens = documents.read_as(self.language).all_tokens(progress)
        return count_plain_words(tokens, self.stop_words)


@dataclass(frozen=True)
class OwnTokens(Stored):
    """Counts the tokens that a corpus brings."""

    def count(self, documents: Documents, progress: Progress = silent) -> TermCounts:
        return documents.own_terms(progress)


@dataclass(frozen=True, eq=False)
class Columns(Space):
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
class TermSpace(Space):
    """The weights of the terms that were fitted, by one of the thesis's schemes."""

    counter: Counter
    keys: Sequence[str]
    weighting: TermWeighting
    #: The rare terms among the keys. They are stored as digests.
    private: frozenset[str] = frozenset()

    def rows(self, documents: Documents) -> sp.csr_matrix:
        if not len(documents):
            return sp.csr_matrix((0, len(self.weighting.kept_)))
        return self.weighting.transform(self.counter.count(documents).for_keys(self.keys))

    def counts(self, documents: Documents) -> TermCounts:
        return self.counter.count(documents)

    @property
    def terms(self) -> Sequence[str]:
        """The key of each column of the rows."""
        return [self.keys[kept] for kept in self.weighting.kept_]

    def _for_storage(self) -> "TermSpace":
        return replace(self, keys=concealed(self.keys, self.private))

    def ignoring(self, stems: frozenset[str]) -> "TermSpace":
        stored = stems.union(map(term_digest, stems))
        return replace(self, keys=["" if key in stored else key for key in self.keys])


@dataclass(frozen=True, eq=False)
class Weighted:
    """A fitted space, the rows of the documents that it was fitted on, and its columns' labels."""

    space: Space
    rows: Rows
    labels: list[str]

    @property
    def usual_metric(self) -> str:
        return self.space.usual_metric


def weigh_terms(
    counter: Counter, counts: TermCounts, weighting: TermWeighting | None = None
) -> Weighted:
    """Fit a space to what a counter has counted; by default, with the best weights for OKM."""
    is_ours = weighting is None or weighting.sublinear  # the thesis's formulas count every row
    fitted, weights = fit_weights(counts.matrix, weighting, counts.counted if is_ours else None)
    if counts.non_answers.any() and counts.counted.any() and is_ours:
        last = len(counts.keys) - 1
        fitted.kept_ = np.union1d(fitted.kept_, last)
        fitted.idf_[last] = 1
        weights = fitted.transform(counts.matrix)
    labels = [counts.labels[column] for column in fitted.kept_]
    needed, fitted = fitted.without_dropped_terms()
    keys = [counts.keys[column] for column in needed]
    space = TermSpace(counter, keys, fitted, counts.rare_terms.intersection(keys))
    return Weighted(space, weights, labels)
