"""The words that draw a document to its clusters."""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Ints, largest
from ..naming.profiles import Profiles
from ..text import find_words

_TELLING = 6  # words of a document
_WEAKEST = 0.25  # of its strongest


@dataclass(frozen=True)
class Pull:
    start: int
    end: int
    cluster: int


def pulls(profiles: Profiles, text: str, row: int, clusters: Ints) -> list[Pull]:
    """A few telling words, each with the one of some clusters that gains most by it."""
    tokens = profiles.tokens
    own = profiles.weights[row]
    if not own.nnz or not len(clusters):
        return []
    gains = own.data * np.array([profiles.contrast(cluster)[own.indices] for cluster in clusters])
    best = gains.max(axis=0)
    by_stem = {
        tokens.stems[tokens.plain[own.indices[term]]]: int(clusters[gains[:, term].argmax()])
        for term in largest(best, _TELLING)
        if best[term] > max(_WEAKEST * best.max(), 0)
    }
    words = find_words(text, tokens.language)
    return [Pull(start, end, by_stem[stem]) for start, end, stem in words if stem in by_stem]
