"""The scores that match true sets with found clusters: kappa, overlapping NMI and best match."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from ..base.arrays import Bools, Floats, Ints
from .pairs import Kinds, ratio


@dataclass(frozen=True, eq=False)
class _Tables:
    """Two-by-two tables, each of a true set against a found cluster, in arrays that broadcast."""

    both: Floats
    true: Floats
    found: Floats
    n: float

    def kappa(self) -> Floats:
        """Cohen's kappa (1960)."""
        by_chance = ratio(self.true * self.found, self.n)
        return ratio(2 * (self.both - by_chance), self.true + self.found - 2 * by_chance)

    def f1(self) -> Floats:
        return ratio(2 * self.both, self.true + self.found)

    def mutual_information(self) -> Floats:
        return self.entropy(self.true) + self.entropy(self.found) - sum(self._joint_entropy())

    def are_alike(self) -> Bools:
        """A set tells as much about its complement as about its twin; that must not count."""
        agreeing, differing = self._joint_entropy()
        return agreeing >= differing

    def entropy(self, sizes: Floats) -> Floats:
        return self._bits(sizes) + self._bits(self.n - sizes)

    def _joint_entropy(self) -> tuple[Floats, Floats]:
        """Give the part from the cells where the two agree, and the part from the others."""
        only_true, only_found = self.true - self.both, self.found - self.both
        agreeing = self._bits(self.both) + self._bits(self.n - self.true - only_found)
        return agreeing, self._bits(only_true) + self._bits(only_found)

    def _bits(self, count: Floats) -> Floats:
        return -count * np.log2(np.maximum(count, 1) / max(self.n, 1))


class SetScores:
    """The matches are made once, on all documents, and stay when a document is left out."""

    def __init__(self, kinds: Kinds) -> None:
        self._kinds = kinds
        self._both = (kinds.truth.T * kinds.sizes) @ kinds.found
        self._true, self._found = kinds.sizes @ kinds.truth, kinds.sizes @ kinds.found
        every = _Tables(self._both, self._true[:, None], self._found, kinds.sizes.sum())
        weighted = every.kappa() * every.true
        self._one_to_one = linear_sum_assignment(weighted, maximize=True)
        self._by_f1 = _best_of_each_side(every.f1())
        self._are_alike = every.are_alike()
        self._by_information = _best_of_each_side(every.mutual_information() * self._are_alike)

    def without(self, kinds: Ints, count: int) -> dict[str, Floats]:
        """For each of some kinds, give the scores when `count` of its documents are left out."""

        def tables(true: Ints, found: Ints) -> _Tables:
            in_true, in_found = (
                self._kinds.truth[kinds][:, true],
                self._kinds.found[kinds][:, found],
            )
            return _Tables(
                self._both[true, found] - count * (in_true & in_found),
                self._true[true] - count * in_true,
                self._found[found] - count * in_found,
                self._kinds.sizes.sum() - count,
            )

        matched = tables(*self._one_to_one)
        labels, clusters = (tables(*match) for match in self._by_f1)
        true_total, found_total = labels.true.sum(axis=1), clusters.found.sum(axis=1)
        of_labels = ratio((labels.f1() * labels.true).sum(axis=1), true_total)
        of_clusters = ratio((clusters.f1() * clusters.found).sum(axis=1), found_total)
        return {
            # A true set that is left without a cluster counts as 0.
            "agreement": ratio((matched.kappa() * matched.true).sum(axis=1), true_total),
            "onmi": _overlapping_nmi(
                [tables(*match) for match in self._by_information],
                [self._are_alike[match] for match in self._by_information],
            ),
            "best_match_f1": (of_labels + of_clusters) / 2,
        }


def _best_of_each_side(scores: Floats) -> list[tuple[Ints, Ints]]:
    """Give the cells of each true set's best cluster, and those of each cluster's best true set."""
    true, found = (np.arange(size) for size in scores.shape)
    return [(true, scores.argmax(axis=1)), (scores.argmax(axis=0), found)]


def _overlapping_nmi(sides: list[_Tables], are_alike: list[Bools]) -> Floats:
    """Divide by the larger entropy (McDaid, Greene and Hurley 2011)."""
    labels, clusters = sides
    mutual = labels.mutual_information() @ are_alike[0]
    mutual += clusters.mutual_information() @ are_alike[1]
    larger = np.maximum(
        labels.entropy(labels.true).sum(axis=1), clusters.entropy(clusters.found).sum(axis=1)
    )
    # With no entropy, each set holds everything or nothing.
    are_equal = labels.true.any(axis=1) == clusters.found.any(axis=1)
    return np.where(larger > 0, ratio(mutual / 2, larger), are_equal)
