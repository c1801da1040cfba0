"""What a phrase must be like to serve as a name. Each rule gives a factor from 0 to 1."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Bools, Ints
from ..text import Tokens
from ..text.codes import is_code
from ..text.grammar import Grammar
from ..text.languages import fold
from ..text.pieces import BREAK
from ..text.tagging import is_common_english_word
from .candidates import Candidates

#: What is left of a phrase's worth if it breaks a rule: it is a last resort, poor, or second best.
LAST_RESORT, POOR, SECOND_BEST = 0.01, 0.35, 0.7
_VAGUE = 0.6  # the list of vague words has real subjects too, such as "room"
_REQUEST = _LOOSE = 0.8  # "Delete account" and "New card" are nearly as good as any
_MAX_TERMS, _MAX_CHARACTERS = 4, 8  # the second in scripts without spaces
_ROMAN_NUMBER = re.compile("[IVX]{2,}").fullmatch


def well_formed(candidates: Candidates) -> Bools:
    """Which phrases are a few different terms, with only linking words between them.

    A negation may have other stop words too: "staff were not helpful".
    """
    tokens = candidates.source
    stems = candidates.stems
    is_term = tokens.is_term[stems]
    used = stems != BREAK
    is_link = tokens.among(tokens.language.links)[stems]
    if tokens.language.code == "en":  # "delete my account"
        is_link[:, 1:2] |= tokens.among(tokens.language.articles)[stems[:, 1:2]]
    last = tokens.is_term[candidates.lasts]
    is_linked = (is_term | is_link | ~used).all(axis=1) & is_term[:, 0] & last
    is_worded = (is_term | tokens.is_stop[stems] | ~used).all(axis=1)
    is_negation = is_worded & ((used & ~is_term).sum(axis=1) <= 4)
    terms = np.sort(np.where(is_term & ~tokens.unspaced[stems], stems, BREAK), axis=1)
    most_terms = np.where(tokens.unspaced[stems[:, 0]], _MAX_CHARACTERS, _MAX_TERMS)
    return (
        np.where(tokens.is_negated[stems].any(axis=1), is_negation, is_linked)
        & ~tokens.is_version[stems[:, 0]]
        & (is_term.sum(axis=1) <= most_terms)
        & (is_link.sum(axis=1) <= 2)
        & ~((terms[:, 1:] == terms[:, :-1]) & (terms[:, 1:] != BREAK)).any(axis=1)
    )


@dataclass(frozen=True, eq=False)
class Wording:
    """A phrase, as some texts have it."""

    tokens: Tokens
    grammar: Grammar
    stems: Ints
    #: Where in the tokens it starts.
    starts: Ints
    #: Its terms as they are shown, but for the numbers of versions.
    words: list[str]

    @property
    def is_negation(self) -> bool:
        return bool(self.tokens.is_negated[self.stems].any())

    @property
    def is_request(self) -> bool:
        """Whether an article follows the first word, as in the English "book a flight"."""
        has_article = len(self.stems) > 2 and self.grammar.is_article[self.stems[1]]
        return bool(has_article and self.tokens.language.code == "en" and not self.is_negation)

    @property
    def has_code(self) -> bool:
        """Grammar and word lists would misjudge it."""
        return bool(self.tokens.is_version[self.stems].any()) or any(map(is_code, self.words))


def says_more_than_a_character(phrase: Wording) -> float:
    """A single Chinese character tells very little."""
    return POOR / 2 if len(phrase.stems) == 1 and phrase.tokens.unspaced[phrase.stems[0]] else 1.0


def has_no_filler(phrase: Wording) -> float:
    """No date, shorthand, unit, numeral, or function word of another language."""
    grammar = phrase.grammar
    others = phrase.tokens.other_languages
    is_filler = (
        grammar.is_filler(word)
        or grammar.is_unit(word)
        or _ROMAN_NUMBER(word)
        or any(fold(word) in language.stop_words for language in others)
        for word in phrase.words
    )
    return LAST_RESORT if any(is_filler) else 1.0


def has_substance(phrase: Wording) -> float:
    """Not only words that could be said about anything: "thing", "Much time", "Transfer take"."""
    words = ["".join(phrase.words)] if phrase.tokens.unspaced[phrase.stems[0]] else phrase.words
    are_vague = [fold(word) in phrase.tokens.language.vague_words for word in words]
    if phrase.has_code or not any(are_vague):
        return 1.0
    is_loose = [
        are_vague[end] and phrase.grammar.noun_phrase([words[end]]) < POOR for end in (0, -1)
    ]
    return _VAGUE if all(are_vague) or is_loose[1] else _LOOSE if is_loose[0] else 1.0


def is_whole(phrase: Wording) -> float:
    """No piece of a longer phrase: "Revenue Code" nearly always follows "Internal"."""
    tokens = phrase.tokens
    starts = phrase.starts
    bound = 0.0
    for step, beside in ((-1, starts - 1), (1, starts + len(phrase.stems))):
        stems = tokens.sequence[beside + step * phrase.grammar.is_link[tokens.sequence[beside]]]
        counts = Counter(stems[tokens.is_term[stems] | tokens.is_negator[stems]].tolist())
        bound = max(bound, (max(counts.values(), default=0) - 1) / max(len(starts) - 1, 1))
    return 1 - (1 - POOR) * bound**2


def is_no_end_of_a_name(phrase: Wording) -> float:
    """ "Corp" and "Street" follow a different name each time."""
    tokens = phrase.tokens
    starts = phrase.starts
    if not phrase.words[0].istitle():
        return 1.0
    before = tokens.words[starts - 1][tokens.is_term[tokens.sequence[starts - 1]]]
    share = sum(not tokens.spellings[word].islower() for word in before.tolist()) / len(starts)
    return 1 - (1 - POOR / 2) * share**2


def is_no_heading(phrase: Wording) -> float:
    """A word that mostly stands in capitals before a mark, as "NOTE:" does, introduces the rest."""
    tokens = phrase.tokens
    starts = phrase.starts
    ends_text = tokens.documents_at(starts + 2) > tokens.documents_at(starts)
    is_before_mark = (tokens.words[starts + 1] == BREAK) & ~ends_text
    is_heading = is_before_mark & tokens.in_capitals[tokens.words[starts]]
    is_ordinary = is_common_english_word(phrase.words[0])
    return LAST_RESORT if is_heading.mean() > 0.7 and is_ordinary else 1.0


def is_a_noun_phrase(phrase: Wording) -> float:
    """A name says what the texts are about, where "explained" or "very" leave that open."""
    if phrase.has_code or phrase.tokens.unspaced[phrase.stems[0]]:
        return 1.0
    if phrase.is_negation:  # "not helpful" is a finding, though it has no noun
        return SECOND_BEST
    grammar = phrase.grammar
    words = phrase.words
    if phrase.is_request:  # "Delete account"
        if not grammar.is_plain_verb(words[0]):
            return LAST_RESORT
        is_vague = fold(words[0]) in phrase.tokens.language.vague_words  # "Get card"
        return (_VAGUE if is_vague else _REQUEST) * max(POOR, grammar.noun_phrase(words[1:]))
    # "pending" says less than "card declined".
    least = POOR * (SECOND_BEST if len(words) == 1 else 1)
    if grammar.takes_object(words[0]) or grammar.takes_object(words[-1]):
        return least
    return max(least, grammar.noun_phrase(words))


RULES: list[Callable[[Wording], float]] = [
    says_more_than_a_character,
    has_no_filler,
    has_substance,
    is_whole,
    is_no_end_of_a_name,
    is_no_heading,
    is_a_noun_phrase,
]
