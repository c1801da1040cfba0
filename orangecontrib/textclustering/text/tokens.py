"""A corpus as arrays of integers, which weighting, phrases and naming all share."""

from bisect import bisect_left
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Bools, Ints, ranges
from ..base.limits import check_texts
from ..base.progress import Progress, part, silent
from .answers import find_missing_codes, find_non_answers
from .clauses import find_clauses
from .codes import is_amount
from .context import CODE_MARK, NOT_MARK, read_in_context
from .detection import Detected, detect_languages
from .languages import Language, get_language
from .pieces import BREAK, cut_into_pieces, positions_in, split_at_spaces
from .speakers import find_speakers
from .words import STOP_MARK, is_term, is_unspaced, stem_words

_BATCH = 20_000  # words between two calls of the progress callback
_OF_STEMS = ("is_negated", "is_version", "is_negator")


@dataclass(frozen=True, eq=False)
class Tokens:
    """The words of a corpus. Their ids ignore the texts' order.

    A word whose neighbour changes its meaning has a spelling and a stem of its own: "satisfied"
    after "not", and "10" after "Windows".
    """

    language: Language
    #: Each distinct word as it was typed: "Violins", "violin".
    spellings: list[str]
    #: Each spelling with the neighbour that it needs: "not satisfied", "Windows 10".
    labels: list[str]
    stems: list[str]
    #: (stems,) the stem that each would be without its neighbour; for most, itself.
    plain: Ints
    #: (spellings,) the stem of each spelling.
    stem_of: Ints
    #: (spellings,) which spellings are all capitals.
    in_capitals: Bools
    #: (stems,) which stems are stop words; which can carry a subject; which are characters of a
    #: script that is written without spaces.
    is_stop: Bools
    is_term: Bools
    unspaced: Bools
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
    speakers: frozenset[str] = frozenset()
    #: Other languages that some of the texts are in.
    other_languages: tuple[Language, ...] = ()
    #: Whether those are more than a few stray texts.
    is_mixed: bool = False
    #: What a user should be told about the language.
    notices: tuple[str, ...] = ()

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

    @cached_property
    def is_negated(self) -> Bools:
        """(stems,) the stems of the words that a negator is aimed at: "hot" in "no hot water"."""
        return np.array([stem.startswith(NOT_MARK) for stem in self.stems])

    @cached_property
    def is_version(self) -> Bools:
        """(stems,) the numbers that belong to the word before: "10" in "Windows 10"."""
        return np.array([CODE_MARK in stem[1:-1] for stem in self.stems])

    @cached_property
    def is_negator(self) -> Bools:
        """(stems,) "not", "never", "didn't"."""
        negates = self.language.is_negator
        return np.array([stem[:1] == STOP_MARK and negates(stem[1:]) for stem in self.stems])

    def among(self, words: str) -> Bools:
        """(stems,) which are stems of some words, given with spaces between."""
        found = np.zeros(len(self.stems), bool)
        for stem in stem_words(words.split(), self.language):
            place = bisect_left(self.stems, stem)
            if self.stems[place : place + 1] == [stem]:
                found[place] = True
        return found

    def lacks_negator(self, starts: Ints, length: int) -> Bools:
        """Which spans have a word that is negated from outside, and so mislead by themselves."""
        steps = self.to_negator[starts[:, None] + np.arange(length)]
        places = np.arange(length) + steps
        return np.asarray(((places < 0) | (places >= length)).any(axis=1))

    def documents_at(self, positions: Ints) -> Ints:
        """The text that each position in `words` belongs to."""
        return np.searchsorted(self.offsets, positions, side="right") - 1

    def spell(self, start: int, length: int) -> str:
        """Some consecutive words, as they were typed."""
        words = self.words[start : start + length].tolist()
        glued = self.glued[start : start + length].tolist()
        return "".join(
            self.spellings[word] if glue else " " + self.spellings[word]
            for word, glue in zip(words, glued, strict=True)
        ).lstrip()

    def in_context(self, start: int, length: int, reach: int = 8) -> tuple[str, str, str]:
        """The words before some words, these, and those after, as far as the nearest breaks."""
        end = start + length
        before = int(np.append(self.words[max(start - reach, 0) : start][::-1], BREAK).argmin())
        after = int(np.append(self.words[end : end + reach], BREAK).argmin())
        return self.spell(start - before, before), self.spell(start, length), self.spell(end, after)

    def select(self, documents: Ints, max_words: int | None = None) -> "Tokens":
        """Some of the texts, or just their first words. Each becomes a single clause."""
        lengths = np.diff(self.offsets)[documents]
        if max_words is not None:
            lengths = np.minimum(lengths, max_words + 1)
        positions = ranges(self.offsets[documents], lengths)
        offsets = np.concatenate(([0], np.cumsum(lengths)))
        words = self.words[positions]
        words[offsets[1:] - 1] = BREAK
        glued, to_negator = self.glued[positions], self.to_negator[positions]
        to_negator[offsets[1:] - 1] = 0
        return self._with(
            words=words,
            glued=glued,
            to_negator=to_negator,
            in_non_answer=self.in_non_answer[positions],
            offsets=offsets,
            clauses=offsets,
            ends_sentence=np.ones(len(lengths), bool),
        )

    def split(self, offsets: Ints) -> "Tokens":
        """The same words, with passages for texts. `offsets` are some of `clauses`, both ends too.

        A passage that stops before a conjunction gets a BREAK, so positions in `words` change.
        """
        at = offsets[1:][self.words[offsets[1:] - 1] != BREAK]
        return self._with(
            words=np.insert(self.words, at, BREAK),
            glued=np.insert(self.glued, at, False),
            to_negator=np.insert(self.to_negator, at, 0),
            in_non_answer=np.insert(self.in_non_answer, at, self.in_non_answer[at - 1]),
            offsets=offsets + np.searchsorted(at, offsets, side="right"),
            clauses=self.clauses + np.searchsorted(at, self.clauses, side="right"),
        )

    def _with(self, **arrays: Any) -> "Tokens":
        """Other words, with the same spellings and stems."""
        other = replace(self, **arrays)
        # These go through all stems, and would cost more than a few texts do.
        vars(other).update({name: getattr(self, name) for name in _OF_STEMS})
        return other

    def with_stop_words(self, stems: Collection[str]) -> "Tokens":
        """The same texts, with more stems counted as stop words."""
        more = np.array([stem in stems for stem in self.stems])
        more |= more[self.plain] & self.is_negated
        return replace(self, is_stop=self.is_stop | more, is_term=self.is_term & ~more)

    @cached_property
    def counts(self) -> sp.csr_matrix:
        """(texts, stems) how often each text has each stem that is a term.

        What is said to be missing also counts plainly: "no parking" is about parking.
        """
        counts = self.tally(np.flatnonzero(self.is_term.take(self.sequence)), None, len(self.stems))
        is_negated_term = self.is_negated & self.is_term & self.is_term[self.plain]
        at = np.flatnonzero(is_negated_term.take(self.sequence))
        negators = self.language.negators
        lacking = self.among(f"{negators.lacking} {negators.of}")
        negator = (at + self.to_negator[at]).clip(max=len(self.words) - 1)
        at = at[lacking[self.sequence[negator]] | lacking[self.sequence[at - 1]]]
        return counts + self.tally(at, self.plain[self.sequence[at]], len(self.stems))

    @cached_property
    def document_frequency(self) -> Ints:
        """(stems,) the number of texts that have each term."""
        return np.bincount(self.counts.indices, minlength=len(self.stems))

    def tally(self, positions: Ints, columns: Ints | None, width: int) -> sp.csr_matrix:
        """(texts, width) count a column (by default the stem) for each of sorted positions."""
        indices = self.sequence[positions] if columns is None else columns
        counts = sp.csr_matrix(
            (np.ones(len(indices), np.int32), indices, np.searchsorted(positions, self.offsets)),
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


def tokenize(
    texts: Iterable[str], language: str = "en", progress: Progress = silent, detect: bool = True
) -> Tokens:
    """Split texts into words.

    With `detect`, texts that are plainly in another language than `language` are read as that
    language, with a notice.
    """
    chunks = split_at_spaces(check_texts(texts), part(progress, 0, 0.6))
    progress(0.6)
    stated = get_language(language)
    detected = detect_languages(chunks, stated) if detect else Detected(stated)
    main = detected.main

    pieces = cut_into_pieces(chunks, main, part(progress, 0.65, 0.85))
    spellings = pieces.spellings
    clauses, ends_sentence = find_clauses(pieces)
    speakers = find_speakers(pieces, main)
    is_non_answer = find_non_answers(pieces, main) | find_missing_codes(chunks)

    stemmed = [""]
    for start in range(1, len(spellings), _BATCH):
        progress(0.85 + 0.15 * start / len(spellings))
        stemmed += stem_words(spellings[start : start + _BATCH], main)
    stems = sorted(dict.fromkeys(stemmed))  # nearly in order already, unlike a set
    tokens = Tokens(
        language=main,
        spellings=spellings,
        labels=spellings,
        stems=stems,
        plain=np.arange(len(stems)),
        stem_of=positions_in(stems, stemmed),
        in_capitals=np.array([word.isupper() for word in spellings]),
        is_stop=np.array([stem.startswith(STOP_MARK) for stem in stems]),
        is_term=np.array(
            [is_term(stem) and not (stem < ":" and is_amount(stem)) for stem in stems]
        ),
        unspaced=np.array([is_unspaced(stem) for stem in stems]),
        words=pieces.words,
        glued=pieces.glued,
        to_negator=np.zeros(len(pieces.words), np.int8),
        offsets=pieces.offsets,
        clauses=clauses,
        ends_sentence=ends_sentence,
        in_non_answer=np.repeat(is_non_answer, np.diff(pieces.offsets)),
        speakers=frozenset(stem_words(speakers.of_corpus, main)),
        other_languages=detected.others,
        is_mixed=detected.is_mixed,
        notices=detected.notices,
    )
    progress(1)
    return read_in_context(tokens, speakers.positions)
