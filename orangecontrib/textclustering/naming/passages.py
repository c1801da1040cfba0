"""Signatures, legal notices and quoted replies: passages that different texts repeat."""

import numpy as np

from ..base.arrays import Bools, Ints
from ..text import Tokens
from ..text.tokens import BREAK

_WORDS = 7  # so many in a row are not repeated by chance
_FEWEST_TEXTS = 3
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def repeated_passages(tokens: Tokens) -> Bools:
    """(tokens,) the words of such passages. What is all that a text says is its subject, though."""
    at = np.flatnonzero(tokens.sequence != BREAK)
    stems, texts = tokens.sequence[at].astype(np.uint64), tokens.documents_at(at)
    marked = _in_long_passage(stems, texts) | _in_clause_of_most(tokens, at, stems, texts)
    own_terms = np.bincount(texts, ~marked & tokens.is_term[tokens.sequence[at]], len(tokens))
    found = np.zeros(len(tokens.sequence), bool)
    found[at] = marked & (own_terms >= 3)[texts]
    return found


def _in_long_passage(stems: np.ndarray, texts: Ints) -> Bools:
    count = max(len(stems) - _WORDS + 1, 0)
    codes = np.zeros(count, np.uint64)
    for offset in range(_WORDS):
        codes = codes * _MIXER + stems[offset : offset + count]
    starts = np.flatnonzero(texts[:count] == texts[_WORDS - 1 :][:count])
    starts = starts[_n_texts(codes[starts], texts[starts]) >= _FEWEST_TEXTS]
    marked = np.zeros(len(stems), bool)
    marked[starts[:, None] + np.arange(_WORDS)] = True
    return marked


def _in_clause_of_most(tokens: Tokens, at: Ints, stems: np.ndarray, texts: Ints) -> Bools:
    """A short signature is told by standing alone, between full stops, in most of the texts."""
    is_first = np.diff(at, prepend=-2) > 1
    firsts = np.flatnonzero(is_first)
    if not len(firsts):
        return np.zeros(0, bool)
    codes = np.add.reduceat((stems * _MIXER) ** 2 + stems, firsts)
    return (_n_texts(codes, texts[firsts]) > max(len(tokens) / 2, 5))[np.cumsum(is_first) - 1]


def _n_texts(codes: np.ndarray, texts: Ints) -> Ints:
    """For each code, the number of texts that have it. `texts` is sorted."""
    order = np.argsort(codes, kind="stable")
    is_new = np.append(True, codes[order][1:] != codes[order][:-1])[: len(codes)]
    kind, counts = np.cumsum(is_new) - 1, np.empty(len(codes), int)
    counts[order] = np.bincount(kind, is_new | (np.diff(texts[order], prepend=-1) != 0))[kind]
    return counts
