"""Tell noun phrases from other phrases, by a lexicon in English and by company in any language."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..base.arrays import Floats, Ints
from .languages import fold
from .tagging import english_tag, is_english_word, is_filler
from .tokens import Tokens

_AMBIGUOUS = ("VB", "VBP", "VBZ", "VBG")  # the lexicon has one tag a word: "vote", "shipping"


class Grammar:
    """How the words of a corpus are used."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens, self.language = tokens, tokens.language
        self._used = np.flatnonzero(np.bincount(tokens.words))  # a few texts use few spellings
        lowered = [tokens.spellings[spelling].lower() for spelling in self._used.tolist()]
        self._index = {word: index for index, word in enumerate(dict.fromkeys(lowered))}
        self._lowered = np.array([self._index[word] for word in lowered], int)
        #: (stems,) the function words that may stand inside a name.
        self.is_link = tokens.among(self.language.links)
        self.is_article = tokens.among(self.language.articles)
        self._articles = {fold(word) for word in self.language.articles.split()}

    def noun_phrase(self, words: Sequence[str]) -> float:
        """From 0 to 1, how surely some words, none of them a function word, are a noun phrase."""
        if self.language.code == "en":
            *modifiers, head = words
            return self._english_noun(head) * float(
                np.prod([self._english_modifier(word) for word in modifiers])
            )
        if not self._articles:
            return 1.0
        if self.language.code == "de" and words[-1].istitle():
            return 1.0
        if not words[0].islower():  # a proper name needs no article
            return max(0.6, self._follows_article(words[0]))
        return max(0.1, self._follows_article(words[0]))

    def is_filler(self, word: str) -> bool:
        """Whether an English word is a date or shorthand, which say nothing of a subject."""
        return self.language.code == "en" and is_filler(word)

    def is_unit(self, word: str) -> bool:
        """Whether a word mostly comes after a number, like "pct", "tonnes" or "years"."""
        return self._share(self._after_number, word) > 0.4

    def takes_object(self, word: str) -> bool:
        """Whether a word mostly comes before an article, like a verb or a preposition."""
        return self._share(self._before_article, word) > 0.3

    def is_plain_verb(self, word: str) -> bool:
        """Whether an English word can start a request: "delete" and "book", but not "booked"."""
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
        """1 for a word that comes after an article as often as nouns do."""
        return min(1.0, self._share(self._after_article, word) / 0.2)

    def _share(self, counts: Floats, word: str) -> float:
        index = self._index.get(word.lower())
        return 0.0 if index is None else float(counts[index] / (self._uses[index] + 1))

    @cached_property
    def _uses(self) -> Floats:
        return self._count(self.tokens.words)

    @cached_property
    def _at_articles(self) -> Ints:
        stop = self.tokens.is_stop[self.tokens.stem_of]
        is_article = np.zeros(len(stop), bool)
        for index in np.flatnonzero(stop):
            is_article[index] = fold(self.tokens.spellings[index]) in self._articles
        return np.flatnonzero(is_article[self.tokens.words])

    @cached_property
    def _after_article(self) -> Floats:
        return self._count(self.tokens.words[self._at_articles + 1])

    @cached_property
    def _before_article(self) -> Floats:
        return self._count(self.tokens.words[self._at_articles - 1])

    @cached_property
    def _after_number(self) -> Floats:
        spellings = self.tokens.spellings
        is_number = np.zeros(len(spellings), bool)
        is_number[self._used] = [spellings[each][:1].isdigit() for each in self._used.tolist()]
        return self._count(self.tokens.words[1:][is_number[self.tokens.words[:-1]]])

    def _count(self, spellings: Ints) -> Floats:
        counts = np.bincount(spellings, minlength=len(self.tokens.spellings))[self._used]
        return np.bincount(self._lowered, counts, len(self._index)).astype(float)
