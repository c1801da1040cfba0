"""Does a phrase read like a name? Each rule is a small method."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Any

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..text import Tokens, find_words
from ..text.codes import is_code
from ..text.grammar import Grammar
from ..text.languages import fold
from ..text.tokens import BREAK
from ..text.words import STOP_MARK, stem_words
from .boilerplate import boilerplate_stems
from .candidates import Candidates, occurrences

_ROMAN_NUMBER = re.compile("[IVX]{2,}")
_MAX_TERMS = 4
_MAX_CHARACTERS = 8  # in scripts without spaces
#: By the number of terms. A single word finds more of its cluster, but says less.
_LENGTH_FACTOR = (0, 0.47, 1, 0.9, 0.7)
_BREADTH_BONUS = 0.3
_BARE_VERB = 0.55
#: In place of the test for a noun phrase, which "not helpful" would fail.
_NEGATED_PHRASE = 0.6
_UNSPACED_LENGTH_FACTOR = (0, 0.15, 0.6, 0.7, 0.8, 0.8, 0.7, 0.5, 0.4)


def banned_stems(tokens: Tokens, words: Iterable[str]) -> list[Ints]:
    """Each banned word, or phrase, as stems. Those that the texts lack are left out."""
    index = {stem: position for position, stem in enumerate(tokens.stems)}
    entries = ([stem for *_, stem in find_words(word, tokens.language)] for word in words)
    return [
        np.array([index[stem] for stem in entry])
        for entry in entries
        if entry and all(stem in index for stem in entry)
    ]


def without_banned(candidates: Candidates, banned: list[Ints]) -> Candidates:
    """The candidates that hold none of the banned words and phrases."""
    stems = candidates.source.plain[candidates.stems]
    found: Any = np.isin(stems, [entry[0] for entry in banned if len(entry) == 1]).any(axis=1)
    for entry in banned:
        if 1 < len(entry) <= stems.shape[1]:
            windows = np.lib.stride_tricks.sliding_window_view(stems, len(entry), axis=1)
            found |= (windows == entry).all(axis=2).any(axis=1)
    return candidates.keep(~found)


class Wording:
    """Judges the form of phrases, whichever cluster they are for."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens, self.language, self.grammar = tokens, tokens.language, Grammar(tokens)
        links = set(stem_words(self.language.links.split(), self.language))
        self.is_link = np.array([stem in links for stem in tokens.stems])
        self._foreign = {word for other in tokens.other_languages for word in other.stop_words}
        self._boilerplate = boilerplate_stems(tokens)
        self._has_versions = np.zeros(len(tokens.stems), bool)
        self._has_versions[tokens.sequence[:-1][tokens.is_version[tokens.sequence[1:]]]] = True
        self._word_factors = np.where(tokens.is_term, np.nan, 1)  # filled in when first needed

    def well_formed(self, candidates: Candidates) -> Bools:
        """Which phrases are a few different terms, with only linking words between them.

        A negation may have other stop words too: "staff were not helpful".
        """
        stems = candidates.stems
        is_term, used = self.tokens.is_term[stems], stems != BREAK
        last = np.maximum(used.sum(axis=1) - 1, 0)
        most = np.where(self.tokens.unspaced[stems[:, 0]], _MAX_CHARACTERS, _MAX_TERMS)
        terms = np.sort(np.where(is_term & ~self.tokens.unspaced[stems], stems, BREAK), axis=1)
        repeats = ((terms[:, 1:] == terms[:, :-1]) & (terms[:, 1:] != BREAK)).any(axis=1)
        is_linked = (is_term | self.is_link[stems] | ~used).all(axis=1)
        is_linked &= is_term[:, 0] & is_term[np.arange(len(stems)), last]
        is_negation = self.tokens.is_negated[stems].any(axis=1)
        is_short = (used & ~is_term).sum(axis=1) <= 4
        is_worded = (is_term | self.tokens.is_stop[stems] | ~used).all(axis=1)
        return (
            np.where(is_negation, is_short & is_worded, is_linked)
            & ~self.tokens.is_version[stems[:, 0]]
            & (is_term.sum(axis=1) <= most)
            & (self.is_link[stems].sum(axis=1) <= 2)
            & ~repeats
        )

    def first_impression(self, candidates: Candidates, breadth: float) -> Floats:
        """From 0 to 1 for each well-formed phrase, by its length and its worst word.

        `breadth` is the cluster's size over the mean size. A broad subject suits a single word.
        """
        stems = np.unique(candidates.stems)
        for stem in stems[np.isnan(self._word_factors[stems])]:
            self._word_factors[stem] = self._word_factor(stem)
        n_terms = self.tokens.is_term[candidates.stems].sum(axis=1)
        n_terms += self.tokens.is_negated[candidates.stems].any(axis=1)  # the negator says much
        factors = np.where(
            self.tokens.unspaced[candidates.stems[:, 0]],
            np.take(_UNSPACED_LENGTH_FACTOR, n_terms, mode="clip"),
            np.take(_LENGTH_FACTOR, n_terms, mode="clip"),
        )
        factors[n_terms == 1] *= 1 + _BREADTH_BONUS * min(breadth, 2)
        return factors * self._word_factors[candidates.stems].min(axis=1)

    def readability(self, text: str, phrase: Ints, sample: Tokens) -> float:
        """From 0 to 1, how well a phrase of a cluster's `sample` would read as its name."""
        starts = occurrences(sample, phrase)
        wholeness = self._wholeness(starts, len(phrase), sample)
        wholeness *= self._cohesion(starts, phrase, sample)
        if self.tokens.unspaced[phrase[0]]:
            return wholeness * self._substance([text])
        if self.tokens.is_negated[phrase].any():
            return wholeness * _NEGATED_PHRASE
        if self.tokens.is_version[phrase[-1]] or is_code(text):
            return wholeness  # a code is a name, whatever the lexicon says
        found = [(text[start:end], stem) for start, end, stem in find_words(text, self.language)]
        found = [(word, stem) for word, stem in found if not stem.isdigit()]
        groups = [
            [word for word, _ in group]
            for is_link, group in groupby(found, key=lambda pair: pair[1].startswith(STOP_MARK))
            if not is_link
        ]
        if not groups:
            return 0.0
        words = [word for group in groups for word in group]
        # In French and its kin only the first word is the noun: "accès à internet".
        nouns = groups if self.language.code == "en" else groups[:1]
        grammar = np.prod([self.grammar.noun_phrase(group) for group in nouns])
        if self.language.code == "en" and len(groups) > 1:
            grammar *= 0.85  # "energy" names more than "Secretary of Energy"
        if len(words) == 1 and self.grammar.could_be_verb(text):
            grammar *= _BARE_VERB
        leads_on = sample.is_term[sample.sequence[starts + 1]].sum() > 0.7 * len(starts) > 3
        if len(words) == 1 and leads_on and self.language.code != "en":
            grammar *= 0.4  # an adjective that has lost its noun: "grande"
        if text.isupper() and not all(
            self.tokens.usual_spellings[stem].isupper() for stem in phrase
        ):
            grammar *= 0.3  # known from headlines alone
        if self.grammar.takes_object(words[0]) or self.grammar.takes_object(words[-1]):
            grammar *= 0.3
        return float(wholeness * grammar * self._substance(words))

    def _word_factor(self, stem: int) -> float:
        """Low for a word that spoils any name that it is in."""
        word = self.tokens.usual_spellings[self.tokens.plain[stem]]
        if self._boilerplate[stem] or fold(word) in self._foreign:
            return 0.001
        if self.tokens.is_version[stem]:
            return 1.0
        if self.grammar.is_filler(word):
            return 0.05
        if self.grammar.is_unit(word) or _ROMAN_NUMBER.fullmatch(word):
            return 0.25
        everywhere = self.tokens.document_frequency[stem] > 0.8 * len(self.tokens) > 20
        everywhere &= not self._has_versions[stem]
        return 0.3 if everywhere else 1.0

    def _cohesion(self, starts: Ints, phrase: Ints, sample: Tokens) -> float:
        """Low for frequent words that seldom stand together: "program of education"."""
        if len(phrase) == 1:
            return 1.0
        rarest = sample.document_frequency[phrase[sample.is_term[phrase]]].min()
        together = len(np.unique(sample.documents_at(starts)))
        return float(min(1, 2 * (together + 0.5) / (rarest + 0.5)) ** 0.25)

    def _wholeness(self, starts: Ints, length: int, sample: Tokens) -> float:
        """Low for a piece of a longer phrase: "Health and Human", "Revenue Code"."""
        if len(starts) < 2:
            return 0.5
        bound = 0.0
        for step, neighbours in ((-1, starts - 1), (1, starts + length)):
            beyond = neighbours + step * self.is_link[sample.sequence[neighbours]]
            stems = sample.sequence[beyond]
            counts = np.unique(stems[self.tokens.is_term[stems]], return_counts=True)[1]
            bound = max(bound, (counts.max(initial=0) - 1) / (len(starts) - 1))
            # "International Coffee" goes on in several ways, but always with a capital.
            edges = sample.words[np.stack((neighbours - step, neighbours))[:, :50]]
            in_name = [
                sample.is_term[sample.stem_of[other]]
                and sample.spellings[own].istitle()
                and sample.spellings[other].istitle()
                for own, other in edges.T.tolist()
            ]
            bound = max(bound, 0.9 * sum(in_name) / len(in_name))
        return 1 - 0.9 * bound**2

    def _substance(self, words: list[str]) -> float:
        """Low for words that could be said about anything."""
        vague = [fold(word) in self.language.vague_words for word in words]
        if all(vague):
            return 0.15
        # Only the English list is so long that it holds many nouns: "computer", "interest".
        return (0.85 if self.language.code == "en" else 0.4) ** sum(vague)
