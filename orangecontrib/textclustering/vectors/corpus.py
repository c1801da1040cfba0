"""What both vectorizers can do, and the corpus that they encode."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Bools, Floats, Ints, Rows, dense, unit_rows
from ..base.memo import Memo, Value
from ..base.progress import Progress, silent
from ..base.schema import Stored
from ..okm import Centres
from ..text.documents import Documents
from ..text.meaning import SentenceModel
from ..text.passages import Passages
from ..text.terms import TermCounts
from .counters import Counter
from .vectors import Vectors


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """The rows that OKM learns from."""

    #: The number of each one's vector.
    numbers: Ints
    rows: Rows
    #: For passages, the document of each.
    owners: Ints | None = None
    #: They choose a sample that stays much the same when a few rows change.
    keys: Ints | None = None
    #: Whether these are all the rows, for OKM as in its paper: with no threshold.
    is_exact: bool = True


@dataclass(frozen=True, eq=False)
class Queries:
    """Groups of short texts, each of which is to become one vector."""

    texts: list[str]
    counts: TermCounts
    #: (queries, texts) which text is in which.
    groups: sp.csr_matrix
    #: (queries,) the weight of their words, against their weight in a passage.
    emphasis: Floats

    def terms(self, keys: Sequence[str]) -> Floats:
        return dense(
            self.groups @ unit_rows(sp.csr_matrix(self.counts.for_keys(keys), dtype=float))
        )


class Vectorizer(Stored):
    """Turns documents into vectors, in a way that can be repeated on new ones."""

    has_passages = False
    #: Counts the terms, if the vectors have any.
    counter: Counter
    sentence_model: SentenceModel | None = None

    @property
    def metric(self) -> str:
        return "cosine"

    @property
    def language(self) -> str | None:
        """The language that it reads all texts in, if it reads words."""
        return getattr(getattr(self, "counter", None), "language", None)

    @property
    def reads_texts(self) -> bool:
        """Whether its numbers come from the texts, and not from a table's columns."""
        return hasattr(self, "counter") and not isinstance(self.counter, Vectorizer)

    def transform(self, documents: Documents) -> "EncodedCorpus":
        """Give the corpus of some documents. Its parts are computed when they are needed."""
        return EncodedCorpus(self, documents)

    def encode(self, corpus: "EncodedCorpus", progress: Progress) -> Vectors:
        raise NotImplementedError

    def encode_seeds(self, queries: Queries) -> Floats:
        """(queries, features) give unit vectors, to compare with those of the corpus."""
        raise NotImplementedError

    def non_answers(self, corpus: "EncodedCorpus") -> Bools:
        """(vectors,) tell which only decline to answer."""
        return np.zeros(len(corpus.units), bool)

    def training_set(self, corpus: "EncodedCorpus", wanted: Bools) -> TrainingSet:
        """Choose among the `wanted` vectors those that OKM learns from."""
        chosen = np.flatnonzero(wanted)
        return TrainingSet(chosen, corpus.vectors().take(chosen).as_rows())

    def assign(self, centres: Centres, vectors: Vectors) -> tuple[Bools, Floats]:
        """(vectors, centres) give OKM's memberships and the strengths."""
        return centres.place(vectors.terms)

    def terms_of(self, points: Floats) -> Floats:
        """Give the part of some centres that weighs terms or features, without any meaning."""
        return points

    def widened(self, documents: Documents, keywords: Sequence[str] = ()) -> Self:
        """Give a vectorizer that also knows some keywords, and the terms of other documents."""
        return self

    def ignoring(self, stems: frozenset[str]) -> Self:
        """Give a vectorizer with which some words draw no document to any cluster."""
        return self

    def scores_as(self, former: "Vectorizer") -> bool:
        """Tell whether centres give documents the same scores here as with a former vectorizer."""
        return self is former


class EncodedCorpus:
    """Documents as a vectorizer reads them, with all that has been computed for them."""

    def __init__(self, vectorizer: Vectorizer, documents: Documents) -> None:
        self.vectorizer = vectorizer
        self.documents = documents
        self._memo = Memo()

    def with_vectorizer(self, vectorizer: Vectorizer) -> "EncodedCorpus":
        """Keep what still holds: all but the vectors, if the texts are read in the same way."""
        corpus = EncodedCorpus(vectorizer, self.documents)
        former = self.vectorizer
        if (vectorizer.language, vectorizer.has_passages) == (former.language, former.has_passages):
            corpus._memo = self._memo
        return corpus

    def widened(self, keywords: Sequence[str] = ()) -> "EncodedCorpus":
        """Let the vectorizer also know some keywords, and the terms of these documents."""
        return self.with_vectorizer(self.vectorizer.widened(self.documents, keywords))

    def once(
        self, slot: Hashable, key: object, make: Callable[[], Value], progress: Progress = silent
    ) -> Value:
        """Keep what a later step has computed from these documents and a `key`."""
        return self._memo.once(slot, key, make, progress)

    @property
    def texts(self) -> Documents:
        """The documents, read in the language that the vectorizer was fitted in."""
        language = self.vectorizer.language
        if language is None:
            return self.documents
        return self.once("texts", None, lambda: self.documents.read_as(language))

    @property
    def passages(self) -> Passages:
        return self.once("passages", None, lambda: Passages(self.texts))

    @property
    def units(self) -> Documents:
        """The texts that the vectors stand for: the passages, or else the documents."""
        return self.passages if self.vectorizer.has_passages else self.texts

    @property
    def non_answers(self) -> Bools:
        """(units,) those that only decline to answer."""
        return self.vectorizer.non_answers(self)

    def vectors(self, progress: Progress = silent) -> Vectors:
        encode = partial(self.vectorizer.encode, self, progress)
        return self.once("vectors", self.vectorizer, encode, progress)
