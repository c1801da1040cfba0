"""The phrases that a cluster's name is chosen from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Bools, Ints
from ..base.progress import Progress
from ..text import Tokens, find_words, tokenize
from ..text.phrases import MAX_WORDS, index_phrases
from ..text.pieces import BREAK


@dataclass(frozen=True, eq=False)
class Candidates:
    """Phrases, as stems."""

    #: (phrases, longest) filled up with breaks.
    stems: Ints
    #: The texts that the phrases were found in.
    source: Tokens

    def __len__(self) -> int:
        return len(self.stems)

    @property
    def lengths(self) -> Ints:
        """(phrases,) the number of words in each."""
        return np.count_nonzero(self.stems != BREAK, axis=1)

    @property
    def lasts(self) -> Ints:
        """(phrases,) the stem of each one's last word."""
        return self.stems[np.arange(len(self)), self.lengths - 1]

    def keep(self, phrases: Bools) -> "Candidates":
        """Only some of the phrases."""
        return Candidates(self.stems[phrases], self.source)

    def phrase(self, index: int) -> Ints:
        """The stems of one phrase."""
        return self.stems[index][self.stems[index] != BREAK]

    def counts(self) -> sp.csr_matrix:
        """(phrases, stems) each phrase as a pseudo-document: the counts of its terms."""
        phrases, places = np.nonzero(self.source.is_term[self.stems])
        return sp.csr_matrix(
            (np.ones(len(phrases)), (phrases, self.stems[phrases, places])),
            shape=(len(self), len(self.source.stems)),
        )

    def occurrences(self, tokens: Tokens) -> tuple[Ints, Ints]:
        """For each occurrence of a phrase: the phrase, and where it starts. Sorted by phrase."""
        starts = np.flatnonzero(tokens.sequence != BREAK)
        # Word by word, phrases and places are coded by the distinct beginning that they have.
        phrases = np.arange(len(self))
        own = np.zeros(len(self), int)
        there = np.zeros_like(starts)
        lengths = self.lengths
        found = [np.zeros((2, 0), int)]
        for length in range(1, lengths.max(initial=0) + 1):
            codes = own * len(tokens.stems) + self.stems[phrases, length - 1]
            distinct, own = np.unique(codes, return_inverse=True)
            codes = there * len(tokens.stems) + tokens.sequence[starts + length - 1]
            there = np.searchsorted(distinct, codes).clip(max=len(distinct) - 1)
            starts, there = (each[distinct[there] == codes] for each in (starts, there))
            ends = lengths[phrases] == length
            complete = np.full(len(distinct), -1)
            complete[own[ends]] = phrases[ends]
            found.append(np.stack((complete[there], starts))[:, complete[there] >= 0])
            phrases, own = phrases[~ends], own[~ends]
        pairs = np.hstack(found)
        pairs = pairs[:, np.argsort(pairs[0], kind="stable")]
        return pairs[0], pairs[1]


def joined(parts: Sequence[Candidates]) -> Candidates:
    """Each phrase of any part, once."""
    width = max(part.stems.shape[1] for part in parts)
    stems = np.vstack([np.pad(p.stems, ((0, 0), (0, width - p.stems.shape[1]))) for p in parts])
    stems = stems[np.lexsort(stems.T[::-1])]
    return Candidates(stems[np.diff(stems, axis=0, prepend=-1).any(axis=1)], parts[0].source)


def without_banned(candidates: Candidates, words: Sequence[str]) -> Candidates:
    """The candidates that hold none of some words and phrases, in any inflection."""
    stems = candidates.source.plain[candidates.stems]
    banned = stems_of(candidates.source, words)
    found: Any = np.isin(stems, [entry[0] for entry in banned if len(entry) == 1]).any(axis=1)
    for entry in banned:
        if 1 < len(entry) <= stems.shape[1]:
            windows = np.lib.stride_tricks.sliding_window_view(stems, len(entry), axis=1)
            found |= (windows == entry).all(axis=2).any(axis=1)
    return candidates.keep(~found)


def stems_of(tokens: Tokens, words: Sequence[str]) -> list[list[int]]:
    """Each word, or phrase, as stems. Those that the texts lack are left out."""
    index = {stem: position for position, stem in enumerate(tokens.stems)} if words else {}
    entries = ([stem for *_, stem in find_words(word, tokens.language)] for word in words)
    return [[index[s] for s in entry] for entry in entries if entry and index.keys() >= set(entry)]


def is_mostly_negated(tokens: Tokens, phrase: Ints) -> bool:
    """Whether a phrase would say the opposite of the texts, which mostly negate it."""
    starts = np.flatnonzero((tokens.plain == tokens.plain[phrase[0]])[tokens.sequence])
    for offset, stem in enumerate(tokens.plain[phrase[1:]], 1):
        starts = starts[tokens.plain[tokens.sequence[starts + offset]] == stem]
    return 2 * int(tokens.lacks_negator(starts, len(phrase)).sum()) > len(starts)


def takes_sides(tokens: Tokens, phrase: Ints) -> bool:
    """Whether it has a negation or a version, where the texts have another about as often."""
    for stem in phrase[(tokens.is_negated | tokens.is_version)[phrase]]:
        at = np.flatnonzero(tokens.sequence == stem)
        if tokens.is_negated[stem]:
            rivals = (tokens.sequence == tokens.plain[stem]) & ~tokens.negated
        else:
            follows = np.roll(np.isin(tokens.sequence, tokens.sequence[at - 1]), 1)
            rivals = follows & tokens.is_version[tokens.sequence] & (tokens.sequence != stem)
        if 4 * rivals.sum() > 3 * len(at):
            return True
    return False


def misleads(tokens: Tokens, phrase: Ints) -> bool:
    """Whether a phrase would misreport some texts."""
    is_negated = tokens.to_negator.any() and is_mostly_negated(tokens, phrase)
    return bool(is_negated or takes_sides(tokens, phrase))


def complete_candidates(
    tokens: Tokens, min_frequency: int, progress: Progress, longest: int = MAX_WORDS
) -> Candidates:
    """The complete phrases of some texts."""
    return Candidates(index_phrases(tokens, min_frequency, 1, longest, progress).stems, tokens)


def word_candidates(tokens: Tokens) -> Candidates:
    """The terms that can stand alone."""
    stems = np.flatnonzero((tokens.document_frequency > 0) & ~tokens.is_negated)
    return Candidates(stems[:, None], tokens)


def short_candidates(tokens: Tokens) -> Candidates:
    """Every term and every pair of terms: what a cluster has even if it repeats no phrase.

    A negated word comes with its negator.
    """
    stems = tokens.sequence
    is_term = tokens.is_term[tokens.sequence]
    words = np.flatnonzero(is_term)
    pairs = np.flatnonzero(is_term[:-1] & is_term[1:])
    edges = np.stack((np.append(words, pairs), np.append(words, pairs + 1)))
    negators = edges + tokens.to_negator[edges] * tokens.is_negated[stems[edges]]
    firsts = np.minimum(edges, negators).min(axis=0)
    lasts = np.maximum(edges, negators).max(axis=0)
    places = firsts[:, None] + np.arange((lasts - firsts).max(initial=1) + 1)
    found = np.where(places <= lasts[:, None], stems.take(places, mode="clip"), BREAK)
    return Candidates(np.unique(found, axis=0), tokens)


def given_candidates(tokens: Tokens, phrases: Sequence[str], progress: Progress) -> Candidates:
    """Phrases from elsewhere, without those that have a word that the texts lack."""
    given = tokenize(phrases, tokens.language.code, progress, detect=False)
    index = {stem: position for position, stem in enumerate(tokens.stems)}
    translated = np.array([index.get(stem, -1) for stem in given.stems], np.int32)[given.sequence]
    stems = np.zeros((len(given), MAX_WORDS + 1), np.int32)
    words = np.flatnonzero(translated != BREAK)
    rows = given.documents_at(words)
    places = np.arange(len(words)) - np.searchsorted(rows, rows)
    stems[rows, np.minimum(places, MAX_WORDS)] = translated[words]
    usable = (stems >= 0).all(axis=1) & (stems[:, -1] == BREAK) & tokens.is_term[stems].any(axis=1)
    return Candidates(stems[:, :-1], tokens).keep(usable)
