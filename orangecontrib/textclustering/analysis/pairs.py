"""Count pairs of documents by how many true sets, t, and found clusters, f, the two share.

No pair is visited. Documents with the same sets are one *kind*. For a kind with few sets, the
documents that hold each of its subsets are counted, and inclusion-exclusion gives the rest. Only
kinds with very many sets are compared with the other kinds one by one.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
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
    #: How many true sets and found clusters each kind has: its t and f with itself.
    n_true: Ints
    n_found: Ints

    @classmethod
    def of(cls, truth: Bools, found: Bools) -> "Kinds":
        firsts, kinds, sizes = distinct_rows(np.hstack((truth, found)))
        truth, found = truth[firsts], found[firsts]
        return cls(truth, found, sizes.astype(float), kinds, truth.sum(axis=1), found.sum(axis=1))


def ratio(part: Any, whole: Any) -> Floats:
    """Divide. A ratio with nothing to count is 0."""
    return np.where(whole != 0, part / np.where(whole != 0, whole, 1), 0)


def pair_histograms(kinds: Kinds, progress: Progress) -> Iterator[Histograms]:
    """Give parts that add up to the histogram of every kind."""
    n_sets = kinds.n_true + kinds.n_found
    n_subsets = 2.0 ** np.minimum(n_sets, 60)
    affordable = np.cumsum(np.bincount(n_sets, n_subsets))[n_sets] <= _MAX_SUBSETS
    light = affordable & (_SUBSET_COST * n_subsets <= len(n_sets)) & (len(n_sets) > _FEW_KINDS)
    lights = np.flatnonzero(light)
    heavies = np.flatnonzero(~light)
    yield from _by_subsets(kinds, lights, part(progress, 0, 0.5))
    yield from _one_by_one(kinds, heavies, np.arange(len(light)), part(progress, 0.5, 0.75))
    yield from _one_by_one(kinds, lights, heavies, part(progress, 0.75, 1))


def _one_by_one(kinds: Kinds, rows: Ints, others: Ints, progress: Progress) -> Iterator[Histograms]:
    """Count the pairs of each kind in `rows` with the documents of the kinds in `others`."""
    if not len(others):
        return
    truth, found = (sets[others].T.astype(np.float32) for sets in (kinds.truth, kinds.found))
    height = kinds.n_true[others].max() + 1
    width = kinds.n_found[others].max() + 1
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
    """Count the pairs among the kinds in `rows`."""
    if not len(rows):
        return
    shapes = pd.Series(rows).groupby([kinds.n_true[rows], kinds.n_found[rows]]).indices
    height, width = np.max(list(shapes), axis=0) + 1
    # moments[a, b, kind] is the sum, over all documents, of C(t, a) · C(f, b).
    moments = np.zeros((height, width, len(rows)))
    random = np.random.default_rng(0)
    true_codes = _codes(kinds.truth[rows], random)
    found_codes = _codes(kinds.found[rows], random)
    for a, b in np.ndindex(height, width):
        progress(a / height)
        subsets = []
        owners = []
        for (t, f), own in shapes.items():
            if t >= a and f >= b:
                true = _subsets(true_codes[own, :t], a)
                found = _subsets(found_codes[own, :f], b)
                subsets.append(np.ravel(true[:, :, None] + found[:, None, :]))
                owners.append(own.repeat(true.shape[1] * found.shape[1]))
        if subsets:
            subset = pd.factorize(np.concatenate(subsets))[0]
            owner = np.concatenate(owners)
            holders = np.bincount(subset, kinds.sizes[rows][owner])
            moments[a, b] = np.bincount(owner, holders[subset], len(rows))
    for (t, f), own in shapes.items():
        yield (
            rows[own],
            _exactly(t) @ moments[: t + 1, : f + 1, own].transpose(2, 0, 1) @ _exactly(f).T,
        )


def _codes(sets: Bools, random: np.random.Generator) -> np.ndarray:
    """Give each set a random 64-bit code. Each row of the result starts with its own sets'."""
    codes: Any = random.integers(2**64, size=sets.shape[1], dtype=np.uint64)
    return codes[np.argsort(~sets, kind="stable")[:, : sets.sum(axis=1).max()]]


def _subsets(codes: np.ndarray, size: int) -> np.ndarray:
    """(rows, subsets) give the code of each subset of a size: the sum of its sets' codes."""
    chosen = list(combinations(range(codes.shape[1]), size))
    return codes[:, np.array(chosen, np.intp).reshape(len(chosen), size)].sum(axis=2)


def _exactly(most: int) -> Floats:
    """Inclusion-exclusion: from Σ C(t, a) for each a, to the number with exactly each t."""
    exact, moment = np.ogrid[: most + 1, : most + 1]
    return (-1.0) ** (moment - exact) * comb(moment, exact).round()
