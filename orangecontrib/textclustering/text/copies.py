"""Near copies, such as reposts and form letters, which must not count as many documents."""

import re
import zlib
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from ..base.arrays import Bools, Ints
from .words import CODE_MARK, NOT_MARK

#: The odd factors of MinHash, in 6 bands of 3. Most pairs of copies agree in a whole band.
_FACTORS = np.random.RandomState(0).randint(2**31, size=(6, 3), dtype=np.int64).astype(np.uint32)
_FACTORS = 2 * _FACTORS + 1
_SHARED = 0.7  # of the terms of either text are in both
_FEWEST_TERMS = 5  # shorter texts are copies only if all their terms are the same
_TEMPLATE = 0.8  # if this share of all texts are copies, their differences are all that there is
_DECISIVE = re.compile(rf"[{NOT_MARK}{CODE_MARK}\d]").search


class Copies(NamedTuple):
    #: (texts,) a number that near copies share, and -1 for a text with no terms.
    groups: Ints
    #: (texts,) those to learn from. Of m copies √m count, so what many say is a subject.
    counted: Bools


def find_copies(counts: sp.csr_matrix, keys: list[str]) -> Copies:
    """Group texts by their (texts, keys) counts of terms."""
    rows = np.flatnonzero(counts.getnnz(axis=1))
    found = Copies(np.full(counts.shape[0], -1), np.zeros(counts.shape[0], bool))
    if len(rows):
        used = np.flatnonzero(counts.getnnz(axis=0)).tolist()  # a few texts have few of the terms
        counts = counts[rows][:, used]
        keys = [keys[column] for column in used]
        codes = np.array([zlib.crc32(key.encode(errors="replace")) for key in keys], np.uint32)
        content = counts @ codes.astype(float)
        same = np.unique(content, return_inverse=True)[1]
        groups = _groups_of_copies(counts, keys, codes)
        if np.bincount(groups).max() > _TEMPLATE * len(rows):
            groups = same
        place = _places(groups, content, _places(same))  # each wording once, before any twice
        found.groups[rows] = groups
        found.counted[rows] = place < np.maximum(np.sqrt(np.bincount(groups)), 3)[groups]
    return found


def _places(groups: Ints, *keys: np.ndarray) -> Ints:
    """Give each row's place in its group, by the last of the keys first."""
    order = np.lexsort((*keys, groups))
    places = np.empty(len(groups), int)
    places[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return places


def _groups_of_copies(counts: sp.csr_matrix, keys: list[str], codes: Ints) -> Ints:
    """Link the texts that share a band of MinHash and most terms, and give the linked groups."""
    has = counts.astype(bool)
    sizes = has.getnnz(axis=1)
    is_shared = has.getnnz(axis=0) > 1  # a reference number is not
    is_decisive = is_shared & [bool(_DECISIVE(key)) for key in keys]
    content = has @ codes.astype(float)
    # Texts that differ in a negation or in a code are no copies, so they share no band.
    verdict = has @ (codes * is_decisive).astype(float)
    links = sp.csr_matrix((len(sizes), len(sizes)), dtype=bool)
    for factors in _FACTORS:
        band = verdict.astype(np.uint64)
        for factor in factors:
            lowest = np.minimum.reduceat((codes * factor)[has.indices], has.indptr[:-1])
            band = band * np.uint64(0x9E3779B97F4A7C15) + lowest
        order = np.lexsort((content, band))
        alike = np.flatnonzero(np.diff(band[order]) == 0)
        first = order[alike]
        second = order[alike + 1]
        both = has[first].multiply(has[second]).getnnz(axis=1)
        either = sizes[first] + sizes[second] - both
        is_copy = (both == either) | ((both >= _FEWEST_TERMS) & (both >= _SHARED * either))
        links += sp.csr_matrix((is_copy, (first, second)), links.shape)
    return connected_components(links, directed=False)[1]
