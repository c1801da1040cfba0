"""A corpus as arrays of integers, which weighting, phrases and naming all share."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Bools, Ints, ranges
from .languages import Language
from .pieces import BREAK
from .words import stem_words


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The distinct words of a corpus and their stems. Their ids ignore the texts' order."""

    language: Language
    #: Each distinct word as it was typed: "Violins", "violin".
    spellings: list[str]
    #: In alphabetical order.
    stems: list[str]
    #: (spellings,) the stem of each spelling.
    stem_of: Ints
    #: (stems,) which stems are stop words, and which can carry a subject.
    is_stop: Bools
    is_term: Bools

    def beyond_ascii(self, test: Callable[[str], bool]) -> Bools:
        """(stems,) mark those that pass a test, which none can that starts in ASCII."""
        found = np.zeros(len(self.stems), bool)
        first = bisect_left(self.stems, "\x80")
        found[first:] = list(map(test, self.stems[first:]))
        return found

    def among(self, words: str) -> Bools:
        """(stems,) mark the stems of some words, which are given with spaces between."""
        found = np.zeros(len(self.stems), bool)
        for stem in stem_words(words.split(), self.language):
            place = bisect_left(self.stems, stem)
            if self.stems[place : place + 1] == [stem]:
                found[place] = True
        return found


@dataclass(frozen=True, eq=False)
class Tokens(Vocabulary):
    """The words of a corpus, in the order of its texts.

    A word whose neighbour changes its meaning has a spelling and a stem of its own: "satisfied"
    after "not", and "10" after "Windows".
    """

    #: Each spelling with the neighbour that it needs: "not satisfied", "Windows 10".
    labels: list[str]
    #: (spellings,) which spellings are all capitals.
    in_capitals: Bools
    #: (stems,) the stem that each would be without its neighbour; for most, itself.
    plain: Ints
    #: (stems,) the characters of scripts that are written without spaces.
    unspaced: Bools
    #: (stems,) the words that a negator is aimed at: "hot" in "no hot water".
    is_negated: Bools
    #: (stems,) the numbers that belong to the word before: "10" in "Windows 10".
    is_version: Bools
    #: (stems,) "not", "never", "didn't".
    is_negator: Bools
    #: (tokens,) the spelling of every word of every text. Each text ends with a BREAK.
    words: Ints
    #: (tokens,) which words follow the one before with no space: "l'" + "énergie".
    glued: Bools
    #: (tokens,) for a term in the scope of a negator, the steps to that negator; otherwise 0.
    to_negator: Ints
    #: (texts + 1,) where each text starts in `words`.
    offsets: Ints
    #: (clauses + 1,) where each clause starts in `words`. Every text starts one.
    clauses: Ints
    #: (clauses,) which clauses end a sentence.
    ends_sentence: Bools
    #: (tokens,) the words of the texts that only decline to answer.
    in_non_answer: Bools
    #: If the texts are the turns of a transcript, the stems of its speakers. These depend on all
    #: the texts, so they are still terms: a fit should leave them out of its vocabulary.
    speakers: frozenset[str]
    #: Other languages that some of the texts are in.
    other_languages: tuple[Language, ...]
    #: Whether those are more than a few stray texts.
    is_mixed: bool
    #: What a user should be told about the language.
    notices: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def sequence(self) -> Ints:
        """(tokens,) the stem of every word."""
        return self.stem_of.take(self.words)

    @property
    def negated(self) -> Bools:
        """(tokens,) the terms in the scope of a negator: both in "no hot water"."""
        return self.to_negator != 0

    def lacks_negator(self, starts: Ints, length: int) -> Bools:
        """Tell which spans have a word that is negated from outside, and so mislead."""
        steps = self.to_negator[starts[:, None] + np.arange(length)]
        places = np.arange(length) + steps
        return np.asarray(((places < 0) | (places >= length)).any(axis=1))

    def documents_at(self, positions: Ints) -> Ints:
        """Give the text that each position in `words` belongs to."""
        return np.searchsorted(self.offsets, positions, side="right") - 1

    def spell(self, start: int, length: int) -> str:
        """Give some consecutive words, as they were typed."""
        words = self.words[start : start + length].tolist()
        glued = self.glued[start : start + length].tolist()
        return "".join(
            self.spellings[word] if glue else " " + self.spellings[word]
            for word, glue in zip(words, glued, strict=True)
        ).lstrip()

    def select(self, documents: Ints, max_words: int | None = None) -> "Tokens":
        """Take some of the texts, or just their first words. Each becomes a single clause."""
        lengths = np.diff(self.offsets)[documents]
        if max_words is not None:
            lengths = np.minimum(lengths, max_words + 1)
        positions = ranges(self.offsets[documents], lengths)
        offsets = np.concatenate(([0], np.cumsum(lengths)))
        words, to_negator = self.words[positions], self.to_negator[positions]
        words[offsets[1:] - 1] = BREAK
        to_negator[offsets[1:] - 1] = 0
        return replace(
            self,
            words=words,
            glued=self.glued[positions],
            to_negator=to_negator,
            in_non_answer=self.in_non_answer[positions],
            offsets=offsets,
            clauses=offsets,
            ends_sentence=np.ones(len(lengths), bool),
        )

    def split(self, offsets: Ints) -> "Tokens":
        """Make passages the texts. Their `offsets` are some of `clauses`, with both ends.

        A passage that stops before a conjunction gets a BREAK, so positions in `words` change.
        """
        at = offsets[1:][self.words[offsets[1:] - 1] != BREAK]
        return replace(
            self,
            words=np.insert(self.words, at, BREAK),
            glued=np.insert(self.glued, at, False),
            to_negator=np.insert(self.to_negator, at, 0),
            in_non_answer=np.insert(self.in_non_answer, at, self.in_non_answer[at - 1]),
            offsets=offsets + np.searchsorted(at, offsets, side="right"),
            clauses=self.clauses + np.searchsorted(at, self.clauses, side="right"),
        )

    def with_stop_words(self, stems: Collection[str]) -> "Tokens":
        """Count more stems as stop words."""
        more = np.array([stem in stems for stem in self.stems])
        more |= more[self.plain] & self.is_negated
        return replace(self, is_stop=self.is_stop | more, is_term=self.is_term & ~more)

    @cached_property
    def counts(self) -> sp.csr_matrix:
        """(texts, stems) how often each text has each stem that is a term.

        What is said to be missing also counts plainly: "no parking" is about parking.
        """
        terms = np.flatnonzero(self.is_term.take(self.sequence))
        counts = self.tally(terms, self.sequence[terms], len(self.stems))
        is_negated_term = self.is_negated & self.is_term & self.is_term[self.plain]
        at = np.flatnonzero(is_negated_term.take(self.sequence))
        lacking = self.among(f"{self.language.negators.lacking} {self.language.negators.of}")
        negators = self.sequence.take(at + self.to_negator[at], mode="clip")
        at = at[lacking[negators] | lacking[self.sequence[at - 1]]]
        return counts + self.tally(at, self.plain[self.sequence[at]], len(self.stems))

    @cached_property
    def document_frequency(self) -> Ints:
        """(stems,) the number of texts that have each term."""
        return np.bincount(self.counts.indices, minlength=len(self.stems))

    def tally(self, positions: Ints, columns: Ints, width: int) -> sp.csr_matrix:
        """(texts, width) count one column for each of some sorted positions, in its text's row."""
        counts = sp.csr_matrix(
            (np.ones(len(columns), np.int32), columns, np.searchsorted(positions, self.offsets)),
            shape=(len(self), width),
        )
        counts.sum_duplicates()
        return counts

    @cached_property
    def usual_spellings(self) -> list[str]:
        """For each stem, the label that it most often has."""
        uses = np.bincount(self.words, minlength=len(self.spellings))
        order = np.lexsort((-np.arange(len(uses)), -uses, self.stem_of))
        firsts = order[np.searchsorted(self.stem_of[order], np.arange(len(self.stems)))]
        return [self.labels[word] for word in firsts.tolist()]


def count_words(spellings: list[str], words: Ints) -> Counter[str]:
    """Count some words, which are given as ids of spellings, by their spelling in lower case."""
    uses = np.bincount(words)
    counts = Counter[str]()
    for word in np.flatnonzero(uses).tolist():
        counts[spellings[word].lower()] += int(uses[word])
    return counts
