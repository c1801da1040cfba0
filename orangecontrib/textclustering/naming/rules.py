"""What a phrase must be like to serve as a name. Each rule gives a factor from 0 to 1."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..base.arrays import Bools, Ints
from ..text import Tokens
from ..text.codes import is_code
from ..text.grammar import Grammar
from ..text.languages import fold
from ..text.tokens import BREAK
from .candidates import Candidates

#: What is left of a phrase's worth if it breaks a rule: it is a last resort, poor, or second best.
LAST_RESORT, POOR, SECOND_BEST = 0.01, 0.35, 0.7
_MAX_TERMS, _MAX_CHARACTERS = 4, 8  # the second in scripts without spaces
_ROMAN_NUMBER = re.compile("[IVX]{2,}").fullmatch


def well_formed(candidates: Candidates) -> Bools:
    """Which phrases are a few different terms, with only linking words between them.

    A negation may have other stop words too: "staff were not helpful".
    """
    tokens, stems = candidates.source, candidates.stems
    is_term, used = tokens.is_term[stems], stems != BREAK
    is_link = tokens.among(tokens.language.links)[stems]
    last = is_term[np.arange(len(stems)), np.maximum(used.sum(axis=1) - 1, 0)]
    is_linked = (is_term | is_link | ~used).all(axis=1) & is_term[:, 0] & last
    is_worded = (is_term | tokens.is_stop[stems] | ~used).all(axis=1)
    is_negation = is_worded & ((used & ~is_term).sum(axis=1) <= 4)
    terms = np.sort(np.where(is_term & ~tokens.unspaced[stems], stems, BREAK), axis=1)
    return (
        np.where(tokens.is_negated[stems].any(axis=1), is_negation, is_linked)
        & ~tokens.is_version[stems[:, 0]]
        & (
            is_term.sum(axis=1)
            <= np.where(tokens.unspaced[stems[:, 0]], _MAX_CHARACTERS, _MAX_TERMS)
        )
        & (is_link.sum(axis=1) <= 2)
        & ~((terms[:, 1:] == terms[:, :-1]) & (terms[:, 1:] != BREAK)).any(axis=1)
    )


@dataclass(frozen=True, eq=False)
class Wording:
    """A phrase, as some texts have it."""

    tokens: Tokens
    grammar: Grammar
    stems: Ints
    #: Where in the tokens it starts. The first is not in capitals, if any is not.
    starts: Ints

    @cached_property
    def words(self) -> list[str]:
        """Its terms, but for the numbers of versions."""
        own = self.tokens.words[self.starts[0] :][: len(self.stems)]
        is_word = self.tokens.is_term[self.stems] & ~self.tokens.is_version[self.stems]
        return [self.tokens.spellings[word] for word in own[is_word]]

    @property
    def is_negation(self) -> bool:
        return bool(self.tokens.is_negated[self.stems].any())

    @property
    def has_code(self) -> bool:
        """Grammar and word lists would misjudge it."""
        return bool(self.tokens.is_version[self.stems].any()) or any(map(is_code, self.words))


def says_more_than_a_word(phrase: Wording) -> float:
    """ "crude oil" tells more than "oil", and a single Chinese character very little."""
    if len(phrase.stems) > 1:
        return 1.0
    return POOR / 2 if phrase.tokens.unspaced[phrase.stems[0]] else SECOND_BEST


def has_no_filler(phrase: Wording) -> float:
    """No date, shorthand, unit, numeral, or function word of another language."""
    grammar, others = phrase.grammar, phrase.tokens.other_languages
    is_filler = (
        grammar.is_filler(word)
        or grammar.is_unit(word)
        or _ROMAN_NUMBER(word)
        or any(fold(word) in language.stop_words for language in others)
        for word in phrase.words
    )
    return LAST_RESORT if any(is_filler) else 1.0


def has_substance(phrase: Wording) -> float:
    """Not only words that could be said about anything: "thing", "really"."""
    words = ["".join(phrase.words)] if phrase.tokens.unspaced[phrase.stems[0]] else phrase.words
    is_vague = all(fold(word) in phrase.tokens.language.vague_words for word in words)
    return POOR if is_vague and not phrase.has_code else 1.0


def is_whole(phrase: Wording) -> float:
    """No piece of a longer phrase: "Revenue Code" nearly always follows "Internal"."""
    tokens, starts, bound = phrase.tokens, phrase.starts, 0.0
    for step, beside in ((-1, starts - 1), (1, starts + len(phrase.stems))):
        stems = tokens.sequence[beside + step * phrase.grammar.is_link[tokens.sequence[beside]]]
        counts = np.unique(stems[(tokens.is_term | tokens.is_negator)[stems]], return_counts=True)[
            1
        ]
        bound = max(bound, (counts.max(initial=0) - 1) / max(len(starts) - 1, 1))
    return 1 - (1 - POOR) * bound**2


def is_a_noun_phrase(phrase: Wording) -> float:
    """A name says what the texts are about, where "explained" or "very" leave that open."""
    if phrase.has_code or phrase.tokens.unspaced[phrase.stems[0]]:
        return 1.0
    if phrase.is_negation:  # "not helpful" is a finding, though it has no noun
        return SECOND_BEST
    grammar, words = phrase.grammar, phrase.words
    if grammar.takes_object(words[0]) or grammar.takes_object(words[-1]):
        return POOR
    return max(POOR, grammar.noun_phrase(words))


RULES: list[Callable[[Wording], float]] = [
    says_more_than_a_word,
    has_no_filler,
    has_substance,
    is_whole,
    is_a_noun_phrase,
]
