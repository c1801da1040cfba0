"""One vector for each document: the numbers that a table brings, or the weights of its terms."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Floats, Rows, dense, unit_rows
from ..base.progress import Progress, silent
from ..text.documents import Documents
from ..text.terms import TermCounts, concealed, term_digest
from ..text.weighting import TermWeighting, fit_weights
from .corpus import EncodedCorpus, Queries, Vectorizer
from .counters import Counter
from .vectors import Vectors


class RowVectorizer(Vectorizer):
    """Gives each document one row. Under cosine, a row of zeros is in no cluster."""

    def rows(self, documents: Documents) -> Rows:
        """Clusters that another method places need no numbers."""
        return np.zeros((len(documents), 0))

    def encode(self, corpus: EncodedCorpus, progress: Progress) -> Vectors:
        return Vectors.of_rows(self.rows(corpus.documents), self.metric == "cosine")


@dataclass(frozen=True, eq=False)
class Columns(RowVectorizer):
    """Numbers that a table brings: counts, weights, an embedding or measurements."""

    names: Sequence[str]
    #: Whether the rows stand for texts, and not for measurements.
    of_texts: bool = True
    #: A gap becomes `fill`. Then `offset` is taken off, and the rest divided by `scale`.
    fill: Floats | float = 0.0
    offset: Floats | float = 0.0
    scale: Floats | float = 1.0

    @property
    def metric(self) -> str:
        return "cosine" if self.of_texts else "euclidean"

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
        """Take the columns for counts of terms."""
        return TermCounts(sp.csr_matrix(self.rows(documents)), list(self.names), list(self.names))


@dataclass(frozen=True, eq=False)
class WeightedTerms(RowVectorizer):
    """The weights of the terms that were fitted, by one of the thesis's schemes."""

    counter: Counter
    keys: Sequence[str]
    weighting: TermWeighting
    #: The rare terms among the keys. They are stored as digests.
    private: frozenset[str] = frozenset()

    @property
    def terms(self) -> Sequence[str]:
        """The key of each column of the rows."""
        return [self.keys[kept] for kept in self.weighting.kept_]

    def rows(self, documents: Documents) -> sp.csr_matrix:
        if not len(documents):
            return sp.csr_matrix((0, len(self.weighting.kept_)))
        return self.weighting.transform(self.counter.count(documents).for_keys(self.keys))

    def encode_seeds(self, queries: Queries) -> Floats:
        return unit_rows(queries.terms(self.keys) * self.weighting.idf_)[:, self.weighting.kept_]

    def ignoring(self, stems: frozenset[str]) -> "WeightedTerms":
        stored = stems.union(map(term_digest, stems))
        return replace(self, keys=["" if key in stored else key for key in self.keys])

    def _for_storage(self) -> "WeightedTerms":
        return replace(self, keys=concealed(self.keys, self.private))


@dataclass(frozen=True, eq=False)
class Weighted:
    """A fitted vectorizer, the rows that it was fitted on, and the labels of their columns."""

    vectorizer: RowVectorizer
    rows: Rows
    labels: list[str]

    def corpus(self, documents: Documents) -> EncodedCorpus:
        """Give the corpus of the documents that these rows belong to."""
        corpus = self.vectorizer.transform(documents)
        make = partial(Vectors.of_rows, self.rows, self.vectorizer.metric == "cosine")
        corpus.once("vectors", self.vectorizer, make)
        return corpus


def weigh_terms(
    counter: Counter, counts: TermCounts, weighting: TermWeighting | None = None
) -> Weighted:
    """Fit weights to what a counter has counted; by default, the best weights for OKM."""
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
    vectorizer = WeightedTerms(counter, keys, fitted, counts.rare_terms.intersection(keys))
    return Weighted(vectorizer, weights, labels)
