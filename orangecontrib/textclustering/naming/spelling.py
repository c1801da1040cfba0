"""Write a phrase as a person would write it on a chart: in sentence case, and as a noun."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher

import numpy as np

from ..base.arrays import Ints
from ..text import Language, Tokens
from ..text.grammar import Grammar
from ..text.languages import fold
from ..text.pieces import BREAK
from ..text.tagging import english_spelling, english_tag, is_common_english_word

#: A use counts so many times as much if it is a noun, and again if it is a plural: "Rooms".
_PREFERRED = 3
_SOME = 0.25  # a smaller share of a word's uses is no evidence of how it is written
_SIMILAR = 0.72  # "satisfied" and "satisfactory"; "women" and "woman"


class Speller:
    """Chooses among the forms and the capitals that some texts give a phrase."""

    def __init__(self, tokens: Tokens, grammar: Grammar) -> None:
        self.tokens = tokens
        self.grammar = grammar
        self._is_english = tokens.language.code == "en"
        #: (tokens,) capitals say little at the start of a sentence, or after a word in capitals.
        self._is_inside = np.roll((tokens.words != BREAK) & ~tokens.in_capitals[tokens.words], 1)
        #: For each word in lower case, how it is typed inside sentences.
        self._typings = defaultdict[str, dict[str, int]](dict)
        words, counts = np.unique(tokens.words[self._is_inside], return_counts=True)
        for word, count in zip(words.tolist(), counts.tolist(), strict=True):
            typed = tokens.spellings[word]
            typings = self._typings[typed.lower()]
            typings[typed] = typings.get(typed, 0) + count
        #: Texts that were put in lower case say nothing of how a word is written.
        self._has_capitals = any(word != word.lower() for word in tokens.spellings)

    def words(self, starts: Ints, length: int) -> tuple[list[str], int]:
        """Give the words of a phrase that occurs at `starts`, and one start that has that form."""
        spellings = self.tokens.spellings
        rows = self.tokens.words[starts[:, None] + np.arange(length)].tolist()
        typed = [[spellings[word] for word in row] for row in rows]
        forms = defaultdict[str, list[int]](list)
        for use, words in enumerate(typed):
            forms[" ".join(words).lower()].append(use)
        best = max(sorted(forms), key=lambda form: len(forms[form]) * self._appeal(form))
        uses = forms[best]
        is_inside = self._is_inside[starts].tolist()
        words = [
            self._cased(
                Counter(typed[use][place] for use in uses),
                Counter(typed[use][place] for use in uses if is_inside[use]),
            )
            for place in range(length)
        ]
        return words, starts[uses[0]]

    def text(self, words: Sequence[str], start: int) -> str:
        """Join words as they are joined at `start`."""
        glued = self.tokens.glued[start : start + len(words)].tolist()
        spaced = (word if glue else f" {word}" for word, glue in zip(words, glued, strict=True))
        return " ".join("".join(spaced).split())

    def _appeal(self, form: str) -> float:
        """Of the forms of one stem, prefer "connection" to "connected"."""
        if not self._is_english:
            return 1.0
        head = form.rpartition(" ")[2]
        if head.endswith(("'s", "’s")):
            return 1 / _PREFERRED**2
        as_noun = max(self.grammar.noun_phrase([head]), 1 / _PREFERRED)
        is_plural = english_tag(head) == "NNS" and not self.grammar.takes_object(head)
        return as_noun * (_PREFERRED if is_plural else 1)

    def _cased(self, in_phrase: Counter[str], inside: Counter[str]) -> str:
        """Give a word the capitals that it has inside sentences: in this phrase, or anywhere."""
        usual = _commonest(in_phrase)
        lower = _lower(usual, self.tokens.language)
        anywhere = Counter(self._typings.get(usual.lower()))
        if anywhere[usual.upper()] > max(1, _SOME * anywhere.total()):  # "PIN"
            return usual.upper()
        if self._is_english and not self._has_capitals:
            return english_spelling(lower)
        is_common = self._is_english and is_common_english_word(usual)
        is_known = inside.total() > max(2 if in_phrase[lower] else 1, _SOME * in_phrase.total())
        counts = inside if is_known else anywhere
        if not counts:
            return lower if is_common else usual
        # Many write a common word with a capital for emphasis, and a name without one in haste.
        enough = 1 - _SOME if self._is_english and not is_common else _SOME
        if counts[lower] >= enough * counts.total():
            return lower
        return _commonest(counts - Counter({lower: counts[lower]}))


def capitalized(text: str, language: Language) -> str:
    """Start with a capital, unless the first word is written like "iPhone" or "v2.1"."""
    first = text.partition(" ")[0]
    if not first.islower() or any(map(str.isdigit, first)):
        return text
    return ("İ" if language.code == "tr" and text[0] == "i" else text[0].title()) + text[1:]


def listed(phrases: Sequence[str], language: Language) -> str:
    """Make one name of some phrases: "Wheat and corn". Without a known "and", commas join them."""
    word = next(iter(language.conjunctions.split()), "")
    has_and = any(word in phrase.split() for phrase in phrases)
    if len(phrases) > 1 and word in language.links.split() and not has_and:
        phrases = [*phrases[:-2], f"{phrases[-2]} {word} {phrases[-1]}"]
    return capitalized(", ".join(phrases), language)


def are_one_word(first: str, second: str) -> bool:
    """Tell whether two words look like forms or spellings of one, which a stemmer may miss."""
    short, long = sorted((fold(first), fold(second)), key=len)
    if len(short) < 4 or not short.isalpha():
        return short == long
    if short in long or (len(short) > 5 and short[:5] == long[:5]):
        return True
    return short[0] == long[0] and SequenceMatcher(None, short, long).ratio() >= _SIMILAR


def _lower(word: str, language: Language) -> str:
    return (word.replace("I", "ı").replace("İ", "i") if language.code == "tr" else word).lower()


def _commonest(counts: Counter[str]) -> str:
    return max(counts, key=lambda word: (counts[word], word))
