"""Choose the phrase that names a cluster, and a second if it names another part of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..base.arrays import Floats, largest
from .shortlist import Shortlist

#: A phrase whose cosine with the cluster is higher by this much scores e times as much.
_TEMPERATURE = 0.22
#: A further phrase must reach this share of the members anew.
_REAL_PART = 0.05
#: If the name reaches this share of the members, a further phrase must score as high as the first.
#: The fewer it reaches, the less is asked.
_ENOUGH = 0.62
#: Half as much is asked after a single word, which says little; or if the phrase's documents have
#: other terms altogether, as after a merger.
_UNRELATED = 0.1
#: A phrase that this share of the name's documents have too is broader, and names no other part.
_BROADER = 0.75
_SYNONYMS = 0.55  # the cosine of "profit" and "earnings" is higher


@dataclass(frozen=True, eq=False)
class Ranking:
    """A cluster's phrases, which are known by their places in the shortlist."""

    shortlist: Shortlist
    scores: Floats
    #: (phrases, phrases) their cosines by meaning, or zeros.
    similarities: Floats

    @classmethod
    def by_words(cls, shortlist: Shortlist) -> "Ranking":
        return cls(shortlist, shortlist.scores, np.zeros((len(shortlist.scores),) * 2))

    @classmethod
    def by_meaning(cls, shortlist: Shortlist, vectors: Floats, centroid: Floats) -> "Ranking":
        """Favour the phrases whose unit vectors lie near the unit centroid of the members."""
        scores = shortlist.scores * np.exp(vectors @ centroid / _TEMPERATURE)
        return cls(shortlist, scores, vectors @ vectors.T)

    @cached_property
    def order(self) -> list[int]:
        return largest(self.scores.round(9), len(self.scores)).tolist()

    def names(self, most: int, fuller: bool) -> Iterator[list[int]]:
        """Give the phrases of the best name, then those of the next best, and so on."""
        for first in self.order:
            chosen = [first]
            for other in self.order:
                if len(chosen) < most and self._adds(other, chosen, fuller):
                    chosen.append(other)
            yield chosen

    def key_phrases(self, chosen: list[int], count: int) -> list[int]:
        """Follow the phrases of a name with the best others that repeat no word."""
        chosen = list(chosen)
        for other in self.order:
            if len(chosen) < count and not self._repeats_a_word(other, chosen):
                chosen.append(other)
        return chosen

    def _adds(self, other: int, chosen: list[int], fuller: bool) -> bool:
        if self.shortlist.is_poor[other] or self.similarities[other, chosen].max() > _SYNONYMS:
            return False
        is_wanted = fuller or self._is_second_phrase(other, chosen)
        return is_wanted and not self._repeats_a_word(other, chosen)

    def _is_second_phrase(self, other: int, chosen: list[int]) -> bool:
        own, named = self.shortlist.covers[other], self.shortlist.reaches[chosen].any(axis=0)
        is_other_subject = self.shortlist.contexts[other, chosen].max() < _UNRELATED
        is_one_word = len(self.shortlist.phrases[chosen[0]].words) == 1
        leniency = 2 if is_other_subject or is_one_word else 1
        comparable = min(named.mean() / _ENOUGH, 1) ** 2 / leniency
        is_broader = (own & named).sum() > _BROADER * named.sum()
        return bool(
            not is_broader
            and not self.shortlist.is_poor[chosen[0]]
            and all(self.shortlist.phrases[each].is_short for each in (*chosen, other))
            and self.scores[other] >= comparable * self.scores[chosen[0]]
            and (own & ~named).sum() >= max(_REAL_PART * len(own), 2)
        )

    def _repeats_a_word(self, other: int, chosen: list[int]) -> bool:
        new, phrases = self.shortlist.phrases[other], self.shortlist.phrases
        return any(new.shares_a_word(phrases[each]) for each in chosen)
