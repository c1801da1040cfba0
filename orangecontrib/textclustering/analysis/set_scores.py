"""The scores that match true sets with found clusters: kappa, overlapping NMI and best match."""

from itertools import starmap
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from ..base.arrays import Floats, Ints
from .pairs import Kinds, ratio


class _Tables:
    """Two-by-two tables, each of a true set against a found cluster, and their scores.

    The arguments count the documents in both, in each and in all. They broadcast.
    """

    def __init__(self, both: Floats, true: Floats, found: Floats, n: float) -> None:
        def entropy(*counts: Floats) -> Any:
            return -sum(count * np.log2(np.maximum(count, 1) / max(n, 1)) for count in counts)

        self.true = true
        self.found = found
        by_chance = ratio(true * found, n)
        #: Cohen's kappa (1960).
        self.kappa = ratio(2 * (both - by_chance), true + found - 2 * by_chance)
        self.f1 = ratio(2 * both, true + found)
        self.true_entropy = entropy(true, n - true)
        self.found_entropy = entropy(found, n - found)
        agreeing = entropy(both, n - true - found + both)
        differing = entropy(true - both, found - both)
        self.mutual_information = self.true_entropy + self.found_entropy - (agreeing + differing)
        #: A set tells as much about its complement as about its twin; that must not count.
        self.are_alike = agreeing >= differing


class SetScores:
    """The matches are made once, on all documents, and stay when a document is left out."""

    def __init__(self, kinds: Kinds) -> None:
        self._kinds = kinds
        self._both = (kinds.truth.T * kinds.sizes) @ kinds.found
        true = kinds.sizes @ kinds.truth
        every = _Tables(self._both, true[:, None], kinds.sizes @ kinds.found, kinds.sizes.sum())
        self._every = every
        self._one_to_one = linear_sum_assignment(every.kappa * every.true, maximize=True)
        self._by_f1 = _best_of_each_side(every.f1)
        self._by_information = _best_of_each_side(every.mutual_information * every.are_alike)

    def without(self, kinds: slice, count: int) -> dict[str, Floats]:
        """For each of some kinds, give the scores when `count` of its documents are left out."""

        def tables(true: Ints, found: Ints) -> _Tables:
            in_true = self._kinds.truth[kinds, true]
            in_found = self._kinds.found[kinds, found]
            return _Tables(
                self._both[true, found] - count * (in_true & in_found),
                self._every.true[true, 0] - count * in_true,
                self._every.found[found] - count * in_found,
                self._kinds.sizes.sum() - count,
            )

        matched = tables(*self._one_to_one)
        labels, clusters = starmap(tables, self._by_f1)
        of_labels = _weighted_mean(labels.f1, labels.true)
        of_clusters = _weighted_mean(clusters.f1, clusters.found)
        # A true set that is left without a cluster counts as 0.
        kappa = ratio((matched.kappa * matched.true).sum(axis=1), labels.true.sum(axis=1))

        # ONMI is divided by the larger entropy (McDaid, Greene and Hurley 2011).
        labels, clusters = starmap(tables, self._by_information)
        are_alike = [self._every.are_alike[match] for match in self._by_information]
        mutual = labels.mutual_information @ are_alike[0]
        mutual += clusters.mutual_information @ are_alike[1]
        larger = np.maximum(labels.true_entropy.sum(axis=1), clusters.found_entropy.sum(axis=1))
        # With no entropy, each set holds everything or nothing.
        are_equal = labels.true.any(axis=1) == clusters.found.any(axis=1)
        return {
            "agreement": kappa,
            "onmi": np.where(larger > 0, ratio(mutual / 2, larger), are_equal),
            "best_match_f1": (of_labels + of_clusters) / 2,
        }


def _weighted_mean(values: Floats, weights: Floats) -> Floats:
    return ratio((values * weights).sum(axis=1), weights.sum(axis=1))


def _best_of_each_side(scores: Floats) -> list[tuple[Ints, Ints]]:
    """Give the cells of each true set's best cluster, and those of each cluster's best true set."""
    true, found = (np.arange(size) for size in scores.shape)
    return [(true, scores.argmax(axis=1)), (scores.argmax(axis=0), found)]
