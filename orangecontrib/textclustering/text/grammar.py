"""Tell noun phrases from other phrases, by a lexicon in English and by company in any language."""

from collections import Counter
from collections.abc import Sequence
from math import prod

import numpy as np

from .tagging import english_tag, is_english_word, is_filler
from .tokens import Tokens, count_words

_AMBIGUOUS = ("VB", "VBP", "VBZ", "VBG")  # the lexicon has one tag a word: "vote", "shipping"


class Grammar:
    """How the words of a corpus are used."""

    def __init__(self, tokens: Tokens) -> None:
        self.language = tokens.language
        #: (stems,) the function words that may stand inside a name.
        self.is_link = tokens.among(self.language.links)
        self.is_article = tokens.among(self.language.articles)

        words = tokens.words
        spellings = tokens.spellings
        articles = np.flatnonzero((self.is_article & tokens.is_stop)[tokens.sequence])
        numbers = np.flatnonzero(np.array([word[:1].isdigit() for word in spellings])[words])
        self._uses = count_words(spellings, words)
        self._after_article = count_words(spellings, words[articles + 1])
        self._before_article = count_words(spellings, words[articles - 1])
        self._after_number = count_words(spellings, words[numbers + 1])

    def noun_phrase(self, words: Sequence[str]) -> float:
        """Rate from 0 to 1 how surely some content words are a noun phrase."""
        if self.language.code == "en":
            *modifiers, head = words
            return self._english_noun(head) * prod(map(self._english_modifier, modifiers))
        if not self.language.articles:
            return 1.0
        if self.language.code == "de" and words[-1].istitle():
            return 1.0
        if not words[0].islower():  # a proper name needs no article
            return max(0.6, self._follows_article(words[0]))
        return max(0.1, self._follows_article(words[0]))

    def is_filler(self, word: str) -> bool:
        """Tell whether an English word is a date or shorthand, which say nothing of a subject."""
        return self.language.code == "en" and is_filler(word)

    def is_unit(self, word: str) -> bool:
        """Tell whether a word mostly comes after a number, like "pct", "tonnes" or "years"."""
        return self._share(self._after_number, word) > 0.4

    def takes_object(self, word: str) -> bool:
        """Tell whether a word mostly comes before an article, like a verb or a preposition."""
        return self._share(self._before_article, word) > 0.3

    def is_plain_verb(self, word: str) -> bool:
        """Tell whether an English word can start a request: "book", but not "booked"."""
        tag = english_tag(word)
        return tag in ("VB", "VBP") or (tag in ("NN", "JJ") and self.takes_object(word))

    def _english_noun(self, word: str) -> float:
        tag = english_tag(word)
        if not is_english_word(word):  # a name or jargon
            if not word.islower():
                return 1.0
            guess = 0.8 if tag.startswith("NN") and len(word) > 5 else 0.3
            return max(guess, self._follows_article(word))
        if tag.startswith("NN"):
            return 1.0
        if tag in _AMBIGUOUS:
            return max(0.05, 0.8 * self._follows_article(word))
        return 0.05

    def _english_modifier(self, word: str) -> float:
        tag = english_tag(word)
        if tag.startswith("VB"):
            return max(0.1, self._follows_article(word))
        if tag in ("JJR", "JJS") or (tag == "NNS" and word.islower()):  # "figures show"
            return 0.5
        if not tag.startswith(("NN", "JJ")):
            return 0.05
        return 1.0 if tag == "JJ" and is_english_word(word) else self._english_noun(word)

    def _follows_article(self, word: str) -> float:
        """Give 1 for a word that comes after an article as often as nouns do."""
        return min(1.0, self._share(self._after_article, word) / 0.2)

    def _share(self, counts: Counter[str], word: str) -> float:
        return counts[word.lower()] / (self._uses[word.lower()] + 1)
