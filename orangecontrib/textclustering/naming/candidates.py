"""The phrases that a cluster's name is chosen from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from ..arrays import Bools, Ints
from ..phrases import MAX_WORDS, index_phrases, usual_spelling
from ..progress import Progress
from ..text import Tokens, tokenize
from ..text.tokens import BREAK


@dataclass(frozen=True, eq=False)
class Candidates:
    """Phrases, as stems."""

    #: (phrases, longest) filled up with breaks.
    stems: Ints
    #: The texts that the phrases were found in.
    source: Tokens
    #: For phrases that the user gave, how they are written.
    texts: list[str] | None = None

    def __len__(self) -> int:
        return len(self.stems)

    def keep(self, phrases: Bools) -> "Candidates":
        """Only some of the phrases."""
        texts = self.texts and [self.texts[phrase] for phrase in np.flatnonzero(phrases)]
        return Candidates(self.stems[phrases], self.source, texts)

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

    def spell(self, index: int, sample: Tokens) -> str:
        """A phrase as a cluster's texts spell it; failing that, as its source does."""
        phrase = self.phrase(index)
        starts = occurrences(sample, phrase)
        if not len(starts):
            if self.texts:
                return self.texts[index]
            sample, starts = self.source, occurrences(self.source, phrase)
        return usual_spelling(sample, starts, np.zeros_like(starts), np.array([len(phrase)]))[0]


def occurrences(tokens: Tokens, phrase: Ints) -> Ints:
    """Where in the tokens a sequence of stems starts."""
    starts = np.flatnonzero(tokens.sequence == phrase[0])
    for offset, stem in enumerate(phrase[1:], 1):
        starts = starts[tokens.sequence[starts + offset] == stem]
    return starts


def is_mostly_negated(tokens: Tokens, phrase: Ints) -> bool:
    """Whether a phrase would say the opposite of the texts, which mostly negate it."""
    starts = np.flatnonzero((tokens.plain == tokens.plain[phrase[0]])[tokens.sequence])
    for offset, stem in enumerate(tokens.plain[phrase[1:]], 1):
        starts = starts[tokens.plain[tokens.sequence[starts + offset]] == stem]
    return 2 * int(tokens.lacks_negator(starts, len(phrase)).sum()) > len(starts)


def complete_candidates(tokens: Tokens, min_frequency: int, progress: Progress) -> Candidates:
    """The complete phrases of some texts."""
    return Candidates(index_phrases(tokens, min_frequency, progress=progress).stems, tokens)


def short_candidates(tokens: Tokens) -> Candidates:
    """Every term and every pair of terms: what a cluster has even if it repeats no phrase.

    A negated word comes with its negator.
    """
    stems, is_term = tokens.sequence, tokens.is_term[tokens.sequence]
    words, pairs = np.flatnonzero(is_term), np.flatnonzero(is_term[:-1] & is_term[1:])
    edges = np.stack((np.append(words, pairs), np.append(words, pairs + 1)))
    negators = edges + tokens.to_negator[edges] * tokens.is_negated[stems[edges]]
    firsts, lasts = np.minimum(edges, negators).min(axis=0), np.maximum(edges, negators).max(axis=0)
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
    return Candidates(stems[:, :-1], tokens, list(phrases)).keep(usable)
