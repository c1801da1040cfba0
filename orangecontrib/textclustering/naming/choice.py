"""Make a name of a few phrases, which together are true of a cluster's documents."""

from collections.abc import Iterator

import numpy as np

from ..base.arrays import Floats
from .shortlist import Shortlist

#: A document that the name already covers still counts this much for a further phrase.
_COVERED = 0.35
#: What a further phrase must add, as a share of what the first gave.
_ENOUGH = 0.1


def best_first(
    phrases: Shortlist, closeness: Floats, appeal: Floats
) -> Iterator[tuple[int, float]]:
    """Again and again the phrase that adds most, and what it adds: 1 is enough to be in the name.

    `closeness` is each one's to the documents, by meaning. `appeal` is a factor for coming first.
    """
    free, first = np.ones(len(phrases.texts), bool), 0.0
    missed = np.ones(phrases.covers.shape[1])
    while free.any():
        gains = phrases.worth * closeness * (phrases.covers @ missed)
        best = int(np.where(free, (gains * (1 if first else appeal)).round(9), -1).argmax())
        if not first and not phrases.is_poor[best]:  # then nothing poor is added to it
            free &= ~phrases.is_poor
        first = first or gains[best] + 1e-12
        yield best, gains[best] / first / _ENOUGH
        missed[phrases.covers[best]] = _COVERED
        free &= [not terms & phrases.terms[best] for terms in phrases.terms]  # no word twice
