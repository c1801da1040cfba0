"""Praise and complaint, which say how a thing was and not what it was."""

from collections.abc import Sequence

import numpy as np

from ..base.arrays import Bools, Floats
from .meaning import SentenceModel, embed
from .tagging import english_polarities

#: Multilingual models put these where the same words of other languages are.
_PRAISE = ("good", "excellent", "wonderful", "great", "pleasant", "I loved it", "very pleased")
_COMPLAINT = ("bad", "awful", "terrible", "poor", "unpleasant", "I hated it", "very disappointed")
_CLEAR = 0.2  # of a word's polarity, which goes from -1 to 1


def tone_directions(model: SentenceModel) -> Floats:
    """(2, dimensions) give the mean vector of praise, and that of complaint."""
    return np.array(
        [embed(model, texts).mean(axis=0, dtype=float) for texts in (_PRAISE, _COMPLAINT)]
    )


def opinion_words(words: Sequence[str], language: str) -> Bools:
    """Tell which words clearly praise or complain. Only English has a lexicon for that."""
    polarities = english_polarities() if language == "en" else {}
    return np.array(
        [abs(polarities.get(word.rpartition(" ")[2], 0)) > _CLEAR for word in words], bool
    )
