"""Show a phrase as the documents spell it."""

import numpy as np

from ...base.arrays import Floats, Ints
from ..pieces import BREAK
from ..tokens import Tokens


def usual_spelling(tokens: Tokens, starts: Ints, phrases: Ints, lengths: Ints) -> list[str]:
    """Give the spelling that the occurrences of each phrase vote for.

    Occurrence i starts at `starts[i]`, and is of the phrase `phrases[i]`. Phrase p has
    `lengths[p]` words, and must occur.
    """
    if not len(starts):
        return []
    spellings = np.zeros(len(starts), np.uint64)  # a hash of the words and the spaces between
    for offset in range(lengths.max()):
        inside = np.flatnonzero(lengths[phrases] > offset)
        word = 2 * tokens.words[starts[inside] + offset].astype(np.uint64)
        if offset:
            word += tokens.glued[starts[inside] + offset]
        spellings[inside] = spellings[inside] * np.uint64(0x9E3779B97F4A7C15) + word

    order = np.lexsort((spellings, phrases))
    starts, phrases, spellings = starts[order], phrases[order], spellings[order]
    new = np.append(True, (spellings[1:] != spellings[:-1]) | (phrases[1:] != phrases[:-1]))
    votes = np.add.reduceat(_votes(tokens, starts, lengths[phrases]), np.flatnonzero(new))
    starts, phrases = starts[new], phrases[new]
    ranked = np.lexsort((-votes, phrases))
    winners = starts[ranked[np.searchsorted(phrases[ranked], np.arange(len(lengths)))]]
    return list(map(tokens.spell, winners.tolist(), lengths.tolist()))


def _votes(tokens: Tokens, starts: Ints, lengths: Ints) -> Floats:
    """Capitals say little about a word at the start of a sentence, or in a headline."""
    before, first, after = (tokens.words[at] for at in (starts - 1, starts, starts + lengths))
    capitals = tokens.in_capitals
    shouted = capitals[first] & (capitals[before] | capitals[after] | (lengths > 1))
    return np.where(shouted, 1.0, np.where(before == BREAK, 8.0, 16.0))
