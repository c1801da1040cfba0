"""Find the complete phrases of a corpus.

A phrase is *complete* when its occurrences are not all preceded by the same word, nor all followed
by the same word: "Nicolas Sarkozy" is, "President Nicolas" is not. A break counts as a different
word each time.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...base.arrays import Ints, ranges
from ...base.errors import InputError, warn_of
from ...base.progress import Progress, part, silent, tracked
from ..pieces import BREAK
from ..tokenizer import tokenize
from ..tokens import Tokens
from .spelling import usual_spelling
from .suffixes import SuffixArray, suffix_array

#: n copies of one word hold n complete phrases, so their length needs a limit.
MAX_WORDS = 12
_BATCH = 300_000  # occurrences


@dataclass(frozen=True, slots=True)
class Phrase:
    """A complete phrase.

    Attributes
    ----------
    text : str
        As the documents mostly spell it.
    frequency : int
        How often it occurs, in any inflection.
    documents : tuple of int
        The rows of the texts that have it.
    """

    text: str
    frequency: int
    documents: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class PhraseIndex:
    """Phrases as runs of a suffix array, most frequent first."""

    tokens: Tokens
    #: (words,) the suffix array.
    positions: Ints
    #: (phrases,) where each phrase's run starts, how long it is, and the phrase's number of words.
    firsts: Ints
    frequencies: Ints
    lengths: Ints

    def __len__(self) -> int:
        return len(self.firsts)

    def occurrences(self, phrase: int) -> Ints:
        """Give where in the tokens a phrase starts, in the order of the texts."""
        return np.sort(self.positions[self.firsts[phrase] :][: self.frequencies[phrase]])

    def documents(self, phrases: Ints) -> Ints:
        """Give the texts that have any of some phrases."""
        starts = self.positions[ranges(self.firsts[phrases], self.frequencies[phrases])]
        return np.unique(self.tokens.documents_at(starts))

    @cached_property
    def stems(self) -> Ints:
        """(phrases, longest) the stems of each phrase, filled up with breaks."""
        offsets = np.arange(self.lengths.max(initial=1))
        words = self.positions[self.firsts][:, None] + offsets
        stems = self.tokens.sequence.take(words, mode="clip")
        return np.where(offsets < self.lengths[:, None], stems, BREAK)

    def describe(self, progress: Progress = silent) -> tuple[list[str], Ints]:
        """Give the text of each phrase, and the number of documents that have it."""
        texts: list[str] = []
        n_documents = [np.zeros(0, np.intp)]
        # A phrase costs about as much as 15 occurrences.
        batch_of = np.cumsum(self.frequencies + 15) // _BATCH
        for batch in np.split(np.arange(len(self)), np.flatnonzero(np.diff(batch_of)) + 1):
            progress(len(texts) / max(len(self), 1))
            starts = self.positions[ranges(self.firsts[batch], self.frequencies[batch])]
            phrase = np.repeat(np.arange(len(batch), dtype=np.int64), self.frequencies[batch])
            texts += usual_spelling(self.tokens, starts, phrase, self.lengths[batch])
            pairs = np.sort(phrase * len(self.tokens) + self.tokens.documents_at(starts))
            n_documents.append(np.bincount(phrase[np.diff(pairs, prepend=-1) > 0]))
        return texts, np.concatenate(n_documents)


def complete_phrases(
    texts: Iterable[str],
    language: str = "en",
    min_frequency: int = 3,
    *,
    min_words: int = 1,
    max_words: int = MAX_WORDS,
    progress: Progress = silent,
) -> list[Phrase]:
    """Find the complete phrases of some texts.

    No phrase crosses punctuation. Stop words are stripped from both ends, and the phrase that is
    left is counted wherever it occurs. Words are compared by their stems. A negated word is
    another word than the plain one, and keeps its negator: "no hot water".

    Parameters
    ----------
    texts : iterable of str
    language : str
        An ISO 639-1 code.
    min_frequency : int
        How often a phrase must occur.
    min_words, max_words : int
        The limits on a phrase's length.
    progress : callable
        Is called with the share of the work that is done.

    Returns
    -------
    list of Phrase
        The most frequent come first.
    """
    tokens = tokenize(texts, language, part(progress, 0, 0.3))
    warn_of(tokens.notices)
    index = index_phrases(tokens, min_frequency, min_words, max_words, part(progress, 0.3, 0.6))
    spellings, _ = index.describe(part(progress, 0.6, 0.8))
    phrases = []
    for phrase, text in enumerate(tracked(spellings, part(progress, 0.8, 1), 100)):
        documents = tuple(dict.fromkeys(tokens.documents_at(index.occurrences(phrase)).tolist()))
        phrases.append(Phrase(text, int(index.frequencies[phrase]), documents))
    return phrases


def index_phrases(
    tokens: Tokens,
    min_frequency: int = 3,
    min_words: int = 1,
    max_words: int = MAX_WORDS,
    progress: Progress = silent,
) -> PhraseIndex:
    """Find the complete phrases of tokens, except those of only numbers and stop words."""
    if min_frequency < 1 or not 1 <= min_words <= max_words <= 100:
        raise InputError(
            "The least frequency must be 1 or more, and the lengths from 1 to 100 words."
        )
    if not tokens.sequence.any():
        return PhraseIndex(tokens, *[np.zeros(0, np.intp)] * 4)
    suffixes = suffix_array(tokens.sequence, max_words + 1, part(progress, 0, 0.5))
    starts, lengths = _complete(
        tokens, suffixes, min_frequency, max_words, part(progress, 0.5, 0.8)
    )
    starts, lengths = _strip_stop_words(tokens, starts, lengths)

    rank = np.empty(len(tokens.words), np.int32)
    rank[suffixes.positions] = np.arange(len(suffixes.positions), dtype=np.int32)
    found = []
    for length in range(min_words, max_words + 1):
        progress(0.8 + 0.2 * length / max_words)
        firsts, counts = _runs_around(suffixes, rank[starts[lengths == length]], length)
        found.append(np.stack((firsts, counts, np.full(len(firsts), length))))
    firsts, frequencies, lengths = np.hstack(found)
    order = np.lexsort((lengths, firsts, -frequencies))
    return PhraseIndex(
        tokens, suffixes.positions, firsts[order], frequencies[order], lengths[order]
    )


def _complete(
    tokens: Tokens, suffixes: SuffixArray, min_frequency: int, max_words: int, progress: Progress
) -> tuple[Ints, Ints]:
    """Give one start, and the length, of each frequent complete phrase."""
    before = tokens.sequence[suffixes.positions - 1]  # before the first word comes the last break
    differs_before = np.append(False, (before[1:] != before[:-1]) | (before[1:] == BREAK))
    changes = np.cumsum(differs_before, dtype=np.int32)
    starts = []
    lengths = []
    for length in range(1, max_words + 1):
        progress(length / max_words)
        firsts, ends = suffixes.runs(length)
        left_complete = changes[ends - 1] > changes[firsts]
        # Two neighbours in the run that share no more than the phrase go on differently.
        parting = np.flatnonzero(suffixes.shared == length)
        right_complete = np.searchsorted(parting, ends) > np.searchsorted(parting, firsts + 1)
        keep = left_complete & right_complete & (ends - firsts >= min_frequency)
        starts.append(suffixes.positions[firsts[keep]])
        lengths.append(np.full(keep.sum(), length))
    if min_frequency == 1:  # what occurs once is complete only from one break to the next
        breaks = np.append(-1, np.flatnonzero(tokens.sequence == BREAK))
        between = np.diff(breaks) - 1
        fits = (between > 0) & (between <= max_words)
        starts.append(breaks[:-1][fits] + 1)
        lengths.append(between[fits])
    return np.concatenate(starts), np.concatenate(lengths)


def _strip_stop_words(tokens: Tokens, starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Shorten phrases until no stop word is at an end, and drop those that have no term.

    A negated word keeps its negator. A phrase that lacks it would mislead, and is dropped.
    """
    first = lengths.copy()
    last = np.full(len(starts), -1)
    has_term, has_negator, misleads = np.zeros((3, len(starts)), bool)
    for offset in range(lengths.max(initial=0)):
        inside = np.flatnonzero(lengths > offset)
        inside = inside[~tokens.is_stop[tokens.sequence[starts[inside] + offset]]]
        at = starts[inside] + offset
        is_negated = tokens.is_negated[tokens.sequence[at]]
        negator = offset + (tokens.to_negator[at] * is_negated).astype(int)  # or the word itself
        first[inside] = np.minimum(first[inside], negator.clip(max=offset))
        last[inside] = np.maximum(last[inside], negator.clip(min=offset))
        has_term[inside] |= tokens.is_term[tokens.sequence[at]]
        has_negator[inside] |= is_negated
        misleads[inside] |= (negator < 0) | (negator >= lengths[inside])
    # "could not fault" and "ne marche pas" read better than "not fault" and "marche pas".
    is_helper = tokens.among(tokens.language.negators.helpers)
    first -= has_negator & (first > 0) & is_helper[tokens.sequence[starts + first - 1]]
    keep = has_term & ~misleads
    return (starts + first)[keep], (last - first + 1)[keep]


def _runs_around(suffixes: SuffixArray, ranks: Ints, length: int) -> tuple[Ints, Ints]:
    """Give the first suffix and the size of each run of `length` words that holds `ranks`."""
    firsts, ends = suffixes.runs(length)
    run = np.searchsorted(ends, ranks, side="right")
    repeated = np.append(firsts, len(suffixes.positions))[run] <= ranks
    run = np.unique(run[repeated])
    alone = np.unique(ranks[~repeated])
    return np.append(firsts[run], alone), np.append((ends - firsts)[run], np.ones_like(alone))
