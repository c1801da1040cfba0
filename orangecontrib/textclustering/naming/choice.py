"""Make a name of a few phrases, which together are true of a cluster's documents."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Floats
from .shortlist import Shortlist

#: A document that the name already covers still counts this much for a further phrase.
_COVERED = 0.35
#: What a further phrase must add, as a share of what the first gave: by words, and by meaning.
_ENOUGH_WORDS, _ENOUGH_MEANING = 0.1, 0.02
#: Beside meaning, the words' score counts to this power.
_POWER_OF_WORDS = 0.4


def best_first(
    phrases: Shortlist, closeness: Floats | None, appeal: Floats
) -> Iterator[tuple[int, float]]:
    """Again and again the phrase that adds most, and what it adds: 1 is enough to be in the name.

    `closeness` (phrases, documents) is by meaning. `appeal` is a factor for coming first.
    """
    free, first = np.ones(len(phrases.texts), bool), 0.0
    reached = np.zeros((phrases.covers if closeness is None else closeness).shape[1])
    while free.any():
        if closeness is None:
            gains, enough = phrases.worth * (phrases.covers @ (1 - reached)), _ENOUGH_WORDS
        else:
            gains = (closeness - reached).clip(0).mean(axis=1) * phrases.scores**_POWER_OF_WORDS
            enough = _ENOUGH_MEANING
        best = int(np.where(free, (gains * (1 if first else appeal)).round(9), -1).argmax())
        if not first and not phrases.is_poor[best]:  # then nothing poor is added to it
            free &= ~phrases.is_poor
        first = first or gains[best] + 1e-12
        yield best, gains[best] / first / enough
        own = phrases.covers[best] * (1 - _COVERED) if closeness is None else closeness[best]
        reached = np.maximum(reached, own)
        free &= [not terms & phrases.terms[best] for terms in phrases.terms]  # no word twice
