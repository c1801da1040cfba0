"""The scores over pairs of documents: Omega, pairwise precision and recall, and BCubed.

A pair shares t true sets and f found clusters.
"""

from dataclasses import replace
from itertools import product

import numpy as np

from ..base.arrays import Floats
from ..base.progress import Progress, nth
from .pairs import Kinds, pair_histograms, ratio


class PairScores:
    """Omega (Collins and Dent 1988), the thesis's pairwise precision and recall, and extended
    BCubed (Amigó, Gonzalo, Artiles and Verdejo 2009). The pairs are counted once for all."""

    def __init__(self, kinds: Kinds, progress: Progress) -> None:
        self._kinds = kinds
        n_true = kinds.n_true
        n_found = kinds.n_found
        levels = np.arange(max(n_true.max(), n_found.max()) + 1)
        t, f = np.meshgrid(levels, levels, indexing="ij")
        right = np.minimum(t, f)
        #: [t, f] what a pair adds to BCubed precision and recall, and whether it counts for them.
        self._credit = np.dstack((ratio(right, f), ratio(right, t)))
        self._counts = np.dstack((f > 0, t > 0))
        tests = np.dstack((t == f, right > 0))
        cells = np.dstack((self._credit, self._counts, tests))

        sums = np.zeros((len(n_true), cells.shape[2]))
        by_true, by_found = np.zeros((2, len(n_true), len(levels)))
        for rows, histograms in pair_histograms(kinds, progress):
            sums[rows] += _totals(histograms, cells)
            by_true[rows, : histograms.shape[1]] += histograms.sum(axis=2)
            by_found[rows, : histograms.shape[2]] += histograms.sum(axis=1)
        credit, self._mates, passing = np.hsplit(sums, [2, 4])

        # A document and itself are no pair.
        itself = tests[n_true, n_found], n_true[:, None] == levels, n_found[:, None] == levels
        #: For a document of each kind: its partners that pass the tests, and those by t and by f.
        self._partners = np.hstack((passing, by_true, by_found)) - np.hstack(itself)
        self._pairs = kinds.sizes @ self._partners / 2
        alone = (n_found == 0) & (n_true > 0)  # in no cluster: counts as a cluster of its own
        credit += np.column_stack((alone, ratio(alone, n_true)))
        #: (kinds, 2) the BCubed precision and recall of a document.
        self._bcubed = credit / np.maximum(self._mates, 1)

    def without(self, kinds: slice, count: int) -> dict[str, Floats]:
        """For each of some kinds, give the scores when `count` of its documents are left out."""
        pairs = self._pairs - count * self._partners[kinds]
        agreeing, right = pairs[:, :2].T
        by_true, by_found = np.hsplit(pairs[:, 2:], 2)
        return {
            "omega": _beyond_chance(agreeing, by_true, by_found),
            "pairwise_precision": ratio(right, by_found[:, 1:].sum(axis=1)),
            "pairwise_recall": ratio(right, by_true[:, 1:].sum(axis=1)),
        }

    def bcubed(self) -> Floats:
        """(1, 2) give precision and recall."""
        return np.average(self._bcubed, 0, self._kinds.sizes)[None]

    def bcubed_without_each(self, progress: Progress) -> Floats:
        """(kinds, 2) give precision and recall when one document of each kind is left out.

        Its own score goes, and that of each mate moves by (score − credit) / (mates − 1).
        """
        kinds = self._kinds
        totals = kinds.sizes @ self._bcubed - self._bcubed
        per_mate = ratio(1, np.maximum(self._mates - 1, 0))
        gains = self._bcubed * per_mate, self._counts
        losses = -per_mate, self._credit
        for done, (side, (weights, cells)) in enumerate(product(range(2), (gains, losses))):
            weighted = replace(kinds, sizes=kinds.sizes * weights[:, side])
            for rows, histograms in pair_histograms(weighted, nth(progress, done, 4)):
                totals[rows, side] += _totals(histograms, cells[:, :, side])
            totals[:, side] -= weights[:, side] * cells[kinds.n_true, kinds.n_found, side]
        return ratio(totals, kinds.sizes.sum() - 1)


def _beyond_chance(agreeing: Floats, by_true: Floats, by_found: Floats) -> Floats:
    """Correct the number of pairs with t = f for chance, given the pairs by t and by f."""
    pairs = by_true.sum(axis=1)
    by_chance = ratio((by_true * by_found).sum(axis=1), pairs)
    is_trivial = np.isclose(by_chance, pairs, rtol=1e-14, atol=0)
    return np.where(is_trivial, 1, ratio(agreeing - by_chance, pairs - by_chance))


def _totals(histograms: np.ndarray, cells: np.ndarray) -> Floats:
    """For each histogram, add up `cells[t, f]` over its pairs."""
    _, height, width = histograms.shape
    return np.tensordot(histograms, cells[:height, :width], 2)
