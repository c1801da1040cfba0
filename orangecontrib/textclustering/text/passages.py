"""Passages: the parts of a document that can each have a subject of their own."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..base.arrays import Bools, Ints, ranges
from ..base.memo import Memo
from ..base.progress import Progress, silent
from .clauses import all_clause_spans
from .documents import Documents, keys_of
from .pieces import BREAK
from .tokens import Tokens

#: A longer document gets longer passages, so that it counts from start to end.
MAX_PASSAGES = 24
_BATCH = 1000  # documents between two calls of the progress callback


class Passages(Documents):
    """The passages of some documents, in order. Each can be read as a document itself."""

    def __init__(self, documents: Documents, progress: Progress = silent) -> None:
        self.stated = documents.language
        self.fixed = True
        self.questions = None
        self._tokens = documents.all_tokens(progress)
        self._whole_texts = documents.texts
        self._document_keys = documents.keys
        self._document_counts = documents.counts(progress)
        self._ignored = documents.ignored(progress)
        self._memo = Memo()
        #: (passages + 1,) the number of each one's first clause.
        self._clauses = _first_clauses(self._tokens)
        #: (documents + 1,) the number of each one's first passage.
        self.firsts = np.searchsorted(self._tokens.clauses[self._clauses], self._tokens.offsets)
        self._counts = np.diff(self.firsts)

    def __len__(self) -> int:
        return int(self.firsts[-1])

    @cached_property
    def owners(self) -> Ints:
        return np.repeat(np.arange(len(self._counts)), self._counts)

    @property
    def rare_terms(self) -> frozenset[str]:
        return self._document_counts.rare_terms

    @property
    def sentences(self) -> Ints:
        """(passages,) the number of the sentence that each one ends in."""
        ends = self._tokens.ends_sentence[self._clauses[1:] - 1]
        return np.cumsum(ends) - ends

    @cached_property
    def texts(self) -> "PassageTexts":  # type: ignore[override]
        return PassageTexts(self)

    @cached_property
    def keys(self) -> Ints:
        """A number for each passage that depends on its document's text alone."""
        return self._keys(np.arange(len(self)), self._document_keys[self.owners])

    def exact_keys(self, passages: Ints) -> Ints:
        """Give keys that tell spellings apart, by which workflows know the quotes of a user."""
        texts = (self._whole_texts[row] for row in self.owners[passages].tolist())
        return self._keys(passages, keys_of(texts))

    def _keys(self, passages: Ints, document_keys: Ints) -> Ints:
        places = passages - self.firsts[self.owners[passages]]
        return (document_keys + places * 0x9E3779B97F4B) % 2**48

    @cached_property
    def ends_sentence(self) -> Bools:
        """(passages,) those that end a sentence, as the last of every document does."""
        return self._tokens.ends_sentence[self._clauses[1:] - 1]

    def all_tokens(self, progress: Progress = silent) -> Tokens:
        offsets = self._tokens.clauses[self._clauses]
        return self._memo.once("tokens", None, lambda: self._tokens.split(offsets), progress)

    def ignored(self, progress: Progress = silent) -> frozenset[str]:
        return self._ignored

    def spans(self, rows: Sequence[int]) -> list[tuple[int, int]]:
        """Give the start and end, in its own text, of each passage of some documents."""
        texts = [self._whole_texts[row] for row in rows]
        spans = []
        for row, clauses in zip(rows, all_clause_spans(texts, self._tokens.language), strict=True):
            bounds = self._clauses[self.firsts[row] : self.firsts[row + 1] + 1]
            bounds = (bounds - bounds[0]).tolist()
            spans += [(clauses[first][0], clauses[end - 1][1]) for first, end in pairwise(bounds)]
        return spans

    def read(self, passages: Ints, progress: Progress = silent) -> list[str]:
        """Give the texts of many passages, in much less time than one at a time takes."""
        rows = self.owners[passages]
        cuts = self._cuts
        uncut = np.unique(rows[cuts[passages, 1] == 0])
        for start in range(0, len(uncut), _BATCH):
            progress(start / len(uncut))
            some = uncut[start : start + _BATCH]
            cuts[ranges(self.firsts[some], self._counts[some])] = self.spans(some.tolist())
        return [
            self._whole_texts[row][first:end]
            for row, (first, end) in zip(rows.tolist(), cuts[passages].tolist(), strict=True)
        ]

    @cached_property
    def _cuts(self) -> Ints:
        """(passages, 2) the start and end of each that has been read, or that is a whole text."""
        cuts = np.zeros((len(self), 2), np.int32)
        cuts[self._counts[self.owners] == 1, 1] = np.iinfo(np.int32).max
        return cuts

    def read_runs(self, firsts: Ints, lasts: Ints) -> list[str]:
        """Give the text from each of some passages to a later one of the same document."""
        rows = self.owners[firsts]
        spans = self.spans(rows.tolist())
        counts = self._counts[rows]
        shifts = np.cumsum(counts) - counts - self.firsts[rows]
        return [
            self._whole_texts[row][spans[first][0] : spans[last][1]]
            for row, first, last in zip(rows, firsts + shifts, lasts + shifts, strict=True)
        ]


class PassageTexts(Sequence[str]):
    """The texts of passages, each cut from its document when it is asked for."""

    def __init__(self, passages: Passages) -> None:
        self._passages = passages

    def __len__(self) -> int:
        return len(self._passages)

    def __getitem__(self, number: int) -> str:  # type: ignore[override]
        return self._passages.read(np.array([range(len(self))[number]]))[0]


def _first_clauses(tokens: Tokens) -> Ints:
    """A sentence starts a passage. So does a clause, if it and one before it say something."""
    starts = tokens.clauses[:-1]
    if not len(starts):
        return np.zeros(1, int)
    is_term = tokens.is_term[tokens.stem_of].take(tokens.words)
    terms = np.add.reduceat(is_term, starts, dtype=np.int32)
    words = np.add.reduceat(tokens.words != BREAK, starts, dtype=np.int32)
    says_something = (terms >= 2) | ((terms == 1) & (words >= 3))  # "rude waiter", "it was cold"

    opens_sentence = np.append(True, tokens.ends_sentence[:-1])
    said_before = np.cumsum(says_something) - says_something
    said_before -= said_before[opens_sentence][np.cumsum(opens_sentence) - 1]
    firsts = np.flatnonzero(opens_sentence | (says_something & (said_before > 0)))

    # A long document is divided into equal stretches, and one passage starts in each.
    rows = tokens.documents_at(starts[firsts])
    lengths = np.diff(tokens.offsets)[rows]
    stretches = (starts[firsts] - tokens.offsets[rows]) * MAX_PASSAGES // lengths
    is_long = np.bincount(rows)[rows] > MAX_PASSAGES
    opens_stretch = np.diff(rows * MAX_PASSAGES + stretches, prepend=-1) > 0
    return np.append(firsts[~is_long | opens_stretch], len(starts))
