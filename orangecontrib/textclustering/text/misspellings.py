"""Let a misspelt word count as the term of a vocabulary that it was meant to be."""

from collections import defaultdict
from difflib import get_close_matches
from functools import cache

import numpy as np
import scipy.sparse as sp

from .languages import LANGUAGES, Language
from .tagging import english_words
from .terms import TermCounts

_FEWEST_LETTERS = 6  # among shorter stems, a letter more or less is usually another word
_LEAST_SIMILARITY = 0.82  # one wrong letter in six is 0.83


def counts_with_misspellings(
    counts: TermCounts, keys: list[str], language: Language
) -> sp.csr_matrix:
    """(texts, keys) as `counts.for_keys`, but a text with none of the keys is read for typos.

    Each of its words then counts as the most similar key with the same first letter, or as
    nothing. That depends on the text and the keys alone.
    """
    known = counts.for_keys(keys)
    is_lost = known.getnnz(axis=1) == 0
    lost = sp.diags(is_lost, dtype=counts.matrix.dtype) @ counts.matrix
    by_initial = defaultdict(list)
    for key in filter(_is_long_word, keys):
        by_initial[key[0]].append(key)

    meant = list(counts.keys)
    for column in np.flatnonzero(lost.getnnz(axis=0)).tolist():
        stem = counts.keys[column]
        if not _is_long_word(stem):
            continue
        if language.code == "en" and stem in _english_stems():
            continue
        for key in get_close_matches(stem, by_initial[stem[0]], 1, _LEAST_SIMILARITY):
            meant[column] = key
    return known + TermCounts(lost, meant, counts.labels).for_keys(keys)


def _is_long_word(stem: str) -> bool:
    return len(stem) >= _FEWEST_LETTERS and stem.isalpha()


@cache
def _english_stems() -> frozenset[str]:
    """Stems, since how a stem is most often spelt depends on the other texts."""
    return frozenset(LANGUAGES["en"].stem([word.lower() for word in english_words()]))
