"""Count pairs of documents by how many true sets, t, and found clusters, f, the two share.

No pair is visited. Documents with the same sets are one *kind*. For a kind with few sets, the
documents that hold each of its subsets are counted, and inclusion-exclusion gives the rest. Only
kinds with very many sets are compared with the other kinds one by one.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

import numpy as np
from scipy.special import comb

from ..base.arrays import Bools, Floats, Ints, distinct_rows
from ..base.progress import Progress, part

_SUBSET_COST = 8  # of counting one subset, in comparisons of two kinds
_FEW_KINDS = 300  # so few are compared sooner than their subsets are listed
_MAX_SUBSETS = 40_000_000
_BLOCK = 2_000_000  # cells

#: Kinds, and for each the number of documents by [t, f], itself included.
Histograms = tuple[Ints, np.ndarray]


@dataclass(frozen=True, eq=False)
class Kinds:
    """The distinct combinations of true sets and found clusters."""

    truth: Bools
    found: Bools
    #: How many documents are of each kind.
    sizes: Floats
    #: The kind of each document.
    of_documents: Ints

    @classmethod
    def of(cls, truth: Bools, found: Bools) -> "Kinds":
        firsts, kinds, sizes = distinct_rows(np.hstack((truth, found)))
        return cls(truth[firsts], found[firsts], sizes.astype(float), kinds)


def ratio(part: Any, whole: Any) -> Floats:
    """Divide. A ratio with nothing to count is 0."""
    return np.where(whole != 0, part / np.where(whole != 0, whole, 1), 0)


def pair_histograms(kinds: Kinds, progress: Progress) -> Iterator[Histograms]:
    """Parts that add up to the histogram of every kind."""
    n_sets = kinds.truth.sum(axis=1) + kinds.found.sum(axis=1)
    n_subsets = 2.0 ** np.minimum(n_sets, 60)
    affordable = np.cumsum(np.bincount(n_sets, n_subsets))[n_sets] <= _MAX_SUBSETS
    light = affordable & (_SUBSET_COST * n_subsets <= len(n_sets)) & (len(n_sets) > _FEW_KINDS)
    lights, heavies = np.flatnonzero(light), np.flatnonzero(~light)
    yield from _by_subsets(kinds, lights, part(progress, 0, 0.5))
    yield from _one_by_one(kinds, heavies, np.arange(len(light)), part(progress, 0.5, 0.75))
    yield from _one_by_one(kinds, lights, heavies, part(progress, 0.75, 1))


def _one_by_one(kinds: Kinds, rows: Ints, others: Ints, progress: Progress) -> Iterator[Histograms]:
    if not len(others):
        return
    truth, found = (sets[others].T.astype(np.float32) for sets in (kinds.truth, kinds.found))
    height, width = (int(sets.sum(axis=0).max()) + 1 for sets in (truth, found))
    step = max(1, _BLOCK // max(len(others), height * width))
    for start in range(0, len(rows), step):
        progress(start / len(rows))
        block = rows[start : start + step]
        cells = ((kinds.truth[block] @ truth) * width + kinds.found[block] @ found).astype(np.intp)
        cells += np.arange(len(block))[:, None] * (height * width)
        weights = np.tile(kinds.sizes[others], len(block))
        counts = np.bincount(cells.ravel(), weights, len(block) * height * width)
        yield block, counts.reshape(-1, height, width)


def _by_subsets(kinds: Kinds, rows: Ints, progress: Progress) -> Iterator[Histograms]:
    if not len(rows):
        return
    # A subset is known by the sum of its sets' random 64-bit codes.
    random = np.random.default_rng(0)
    codes: list[Any] = [
        random.integers(2**64, size=sets.shape[1], dtype=np.uint64)
        for sets in (kinds.truth, kinds.found)
    ]
    n_true, n_found = kinds.truth[rows].sum(axis=1), kinds.found[rows].sum(axis=1)
    shapes = {}  # kinds with equally many sets, their codes, and their moments
    for t, f in set(zip(n_true.tolist(), n_found.tolist(), strict=True)):
        own = rows[(n_true == t) & (n_found == f)]
        true_codes = codes[0][np.nonzero(kinds.truth[own])[1]].reshape(len(own), t)
        found_codes = codes[1][np.nonzero(kinds.found[own])[1]].reshape(len(own), f)
        shapes[t, f] = own, true_codes, found_codes, np.zeros((len(own), t + 1, f + 1))

    # moments[a, b] = Σ over documents of C(t, a) · C(f, b)
    for a, b in product(range(n_true.max() + 1), range(n_found.max() + 1)):
        progress(a / (n_true.max() + 1))
        able = [shape for (t, f), shape in shapes.items() if t >= a and f >= b]
        if not able:
            continue
        keys = [
            (_subsets(true, a)[:, :, None] + _subsets(found, b)[:, None, :]).reshape(len(own), -1)
            for own, true, found, _ in able
        ]
        weights = [
            np.repeat(kinds.sizes[own], k.shape[1]) for (own, *_), k in zip(able, keys, strict=True)
        ]
        subset = np.unique(np.concatenate([k.ravel() for k in keys]), return_inverse=True)[1]
        holders = np.bincount(subset, np.concatenate(weights))[subset]
        parts = np.split(holders, np.cumsum([k.size for k in keys])[:-1])
        for (own, *_, moments), held in zip(able, parts, strict=True):
            moments[:, a, b] = held.reshape(len(own), -1).sum(axis=1)
    for (t, f), (own, *_, moments) in shapes.items():
        yield own, _exactly(t) @ moments @ _exactly(f).T


def _subsets(codes: np.ndarray, size: int) -> np.ndarray:
    """(rows, subsets) the code of each subset of a size."""
    chosen = list(combinations(range(codes.shape[1]), size))
    return codes[:, np.array(chosen, np.intp).reshape(len(chosen), size)].sum(axis=2)


def _exactly(most: int) -> Floats:
    """Inclusion-exclusion: from Σ C(t, a) for each a, to the number with exactly each t."""
    exact, moment = np.ogrid[: most + 1, : most + 1]
    return (-1.0) ** (moment - exact) * comb(moment, exact).round()
