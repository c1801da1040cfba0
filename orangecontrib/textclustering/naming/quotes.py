"""Show a cluster by a few of its passages, which are about its subject and read well alone."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from itertools import compress

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Bools, Floats, Ints, largest
from ..base.progress import Progress, silent, tracked
from ..text import Language, find_words, plain_text, split_sentences
from ..text.passages import Passages
from ..text.tagging import is_common_english_word
from ..text.words import is_term
from .sample import Sample

_QUOTES = 3  # of a cluster
_READ = 8  # passages whose texts are read, for each quote that is wanted
_FEWEST_WORDS, _MOST_WORDS = 9, 30  # in a quote of a good length
_MOST_CHARACTERS = 300
_AWKWARD = 0.5  # what is left of the score of a part of a sentence, a headline or a row of figures
_AVOIDED = 0.1  # and of one that lacks the cluster's telling terms, or may have a person's name
_REPEATED = 0.6  # a quote with this share of its terms in an earlier one says nothing new


@dataclass(frozen=True)
class Quote:
    """A sentence of a summary, or a part of one."""

    text: str
    #: The row of the text that it stands in.
    document: int


@dataclass(frozen=True)
class Passage:
    """A quote that can be found again."""

    text: str
    #: The row of its document.
    row: int
    #: Stands for it in a workflow, which keeps no text.
    key: int


@dataclass(frozen=True)
class _Candidate:
    passage: Passage
    terms: frozenset[str]
    score: float


def as_text(summary: list[Quote]) -> str:
    """A summary in which each sentence is followed by its document's row number, from 1."""
    return " ".join(f"{quote.text} [{quote.document + 1}]" for quote in summary)


def summarize(sample: Sample, memberships: Bools, progress: Progress = silent) -> list[list[Quote]]:
    """Choose up to three quotes for each cluster, from a sample of passages."""
    best = (Quoter(sample, members).best() for members in tracked(list(memberships.T), progress, 1))
    return [[Quote(passage.text, passage.row) for passage in own] for own in best]


class Quoter:
    """The passages of one cluster. Those that follow each other in a sentence are quoted as a run.

    If the cluster's `members` are whole documents, any of their passages may be quoted.
    """

    def __init__(self, sample: Sample, members: Bools) -> None:
        documents = sample.documents
        assert isinstance(documents, Passages)
        if len(members) != len(documents):
            members = members[documents.owners]
        self.passages = documents
        self._sample = sample
        self._members = members
        continues = np.append(False, members[:-1] & ~documents.ends_sentence[:-1]) & members
        #: (runs,) the first and the last passage of each.
        self._firsts = np.flatnonzero(members & ~continues)
        self._lasts = np.flatnonzero(members & ~np.append(continues[1:], False))

    def best(self, count: int = _QUOTES, among: Bools | None = None) -> list[Passage]:
        """Give the best quotes that differ from each other, from `among` some passages or all."""
        wanted = self._members if among is None else self._members & among
        runs = np.flatnonzero(wanted[self._firsts])
        if not len(runs):
            return []
        sample = self._sample.with_enough_of(wanted)
        f1 = sample.f1_scores(sample.grouping(self._members) @ sample.terms)
        f1[sample.is_rare] = 0
        is_telling = (f1 >= f1.max() / 2) & ~sample.is_rare
        scores = self._relevance(sample, f1, is_telling) * self._readability()
        runs = runs[np.argsort(self.passages.keys[self._firsts[runs]], kind="stable")]
        runs = runs[scores[runs] > 0] if scores[runs].any() else runs
        runs = runs[largest(scores[runs].round(9), _READ * count)]
        telling = set(compress(sample.tokens.stems, is_telling))
        rare = set(compress(sample.tokens.stems, sample.is_rare))
        candidates = map(partial(self._candidate, telling, rare), self._read(runs), scores[runs])
        return _different([each for each in candidates if each.passage.text], count)

    def with_keys(self, keys: Collection[int]) -> list[Passage]:
        """Give those of some quotes that are still in the cluster."""
        is_chosen = np.isin(self.passages.exact_keys(self._firsts), list(keys))
        return self._read(np.flatnonzero(is_chosen))

    def _relevance(self, sample: Sample, f1: Floats, is_telling: Bools) -> Floats:
        """(runs,) add up the F1 of each one's terms, and divide by the root of their number."""
        places = np.flatnonzero(self._members[sample.rows])
        runs = np.searchsorted(self._firsts, sample.rows[places], side="right") - 1
        shape = len(self._firsts), len(sample.rows)
        terms = (sp.csr_matrix((np.ones(len(places)), (runs, places)), shape) @ sample.terms).sign()
        scores = terms @ f1 / np.sqrt(terms.getnnz(axis=1) + 1)
        return np.asarray(scores * np.where(terms @ is_telling, 1, _AVOIDED))

    def _readability(self) -> Floats:
        """(runs,) give 1 to a whole sentence of a good length, and less to others."""
        offsets = self.passages.tokens().offsets
        ends_sentence = self.passages.ends_sentence
        n_words = np.maximum(offsets[self._lasts + 1] - offsets[self._firsts] - 1, 1)
        length = np.minimum(n_words / _FEWEST_WORDS, 1) * np.minimum(_MOST_WORDS / n_words, 1)
        is_whole = ends_sentence[self._firsts - 1] & ends_sentence[self._lasts]
        return np.asarray(length * np.where(is_whole, 1, _AWKWARD))

    def _read(self, runs: Ints) -> list[Passage]:
        passages = self.passages
        firsts = self._firsts[runs]
        language = passages.tokens().language
        texts = (_trimmed(text, language) for text in passages.read_runs(firsts, self._lasts[runs]))
        rows = passages.owners[firsts].tolist()
        keys = passages.exact_keys(firsts).tolist()
        return list(map(Passage, texts, rows, keys))

    def _candidate(
        self, telling: set[str], rare: set[str], passage: Passage, score: float
    ) -> _Candidate:
        text = passage.text
        words = find_words(text, self.passages.tokens().language)
        terms = {stem: text[start:end] for start, end, stem in words if is_term(stem)}
        is_mostly_letters = 3 * sum(map(str.isalpha, text)) > 2 * len(text)
        if not is_mostly_letters or text.isupper() or text[:1].islower():
            score *= _AWKWARD
        if any(self._may_be_a_name(terms[stem], stem in rare) for stem in terms.keys() - telling):
            score *= _AVOIDED
        return _Candidate(passage, frozenset(terms), score)

    def _may_be_a_name(self, word: str, is_rare: bool) -> bool:
        """Two clues of three: it has a capital, it is rare, and the dictionary lacks it."""
        is_unknown = self.passages.language == "en" and not is_common_english_word(word)
        return word.istitle() + is_rare + is_unknown >= 2


def _trimmed(passage: str, language: Language) -> str:
    """Cut a long passage, and drop what only tied it to the rest of its sentence."""
    text = " ".join(plain_text(passage[: 20 * _MOST_CHARACTERS]).split())
    if len(text) > _MOST_CHARACTERS:
        text = next(iter(split_sentences(text, language)), "")
    if len(text) > _MOST_CHARACTERS:
        return text[:_MOST_CHARACTERS].rsplit(" ", 1)[0] + "…"
    first, _, rest = text.partition(" ")
    return (rest if rest and first in language.conjunctions.split() else text).rstrip(" ,;:，、")


def _different(candidates: list[_Candidate], count: int) -> list[Passage]:
    """Take the best, then the best that says something else, if possible in another document."""
    quotes: list[Passage] = []
    while candidates and len(quotes) < count:
        best = max(candidates, key=lambda candidate: round(candidate.score, 9))
        quotes.append(best.passage)
        others = [each for each in candidates if each.terms != best.terms]
        new = [c for c in others if len(c.terms & best.terms) < _REPEATED * len(c.terms)]
        new = new or (others if len(quotes) < 2 else [])
        candidates = [each for each in new if each.passage.row != best.passage.row] or new
    return quotes
