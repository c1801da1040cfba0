"""Compare found clusters with true sets."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from ..base.arrays import Bools, Floats, distinct_rows
from ..base.errors import InputError
from ..base.progress import Progress, silent
from .pairs import Kinds, pair_histograms


@dataclass(frozen=True)
class Score:
    """How a score is shown. For all of them, higher is better and 1 is perfect."""

    title: str
    explanation: str


SCORES = {
    "agreement": Score(
        "Kappa",
        "Cohen's kappa between each label and a cluster of its own, averaged by the labels' sizes. "
        "Chance and one big cluster both score about 0.",
    ),
    "mean": Score("Mean", "The mean of Omega, ONMI, BCubed F and best-match F1."),
    "omega": Score(
        "Omega",
        "How often two documents share as many clusters as labels, beyond what chance gives.",
    ),
    "onmi": Score("ONMI", "How much knowing a document's clusters tells about its labels."),
    "bcubed_f1": Score("BCubed F", "The balance of BCubed precision and recall."),
    "best_match_f1": Score(
        "Best match",
        "How well each label matches its best cluster, and each cluster its best label.",
    ),
    "ari": Score(
        "ARI", "The adjusted Rand index. It knows no overlap: each combination counts as a cluster."
    ),
    "nmi": Score(
        "NMI",
        "Normalized mutual information. As for ARI, each combination counts as a cluster. "
        "It is too high on few documents, and its interval is then too narrow: prefer ARI.",
    ),
    "pairwise_f": Score(
        "Pairwise F",
        "The thesis's balance of pairwise precision and recall, which one big cluster can win.",
    ),
    "pairwise_precision": Score(
        "Pairwise P",
        "Of the pairs of documents that share a cluster, the share with a common label.",
    ),
    "pairwise_recall": Score(
        "Pairwise R",
        "Of the pairs of documents that share a label, the share with a common cluster.",
    ),
    "bcubed_precision": Score(
        "BCubed P", "For the average document, how many of its cluster mates share its labels."
    ),
    "bcubed_recall": Score(
        "BCubed R", "For the average document, how many of its label mates share its clusters."
    ),
}


def compare_clusterings(
    truth: Any, found: Any, beta: float = 1.0, *, progress: Progress = silent
) -> dict[str, float]:
    """Score found clusters against true sets. Each is a bool matrix, documents x sets.

    The result has the keys of `SCORES`, and `pairwise_f1`. `beta` is how many times more recall
    counts than precision in `pairwise_f`. A ratio with nothing to count is 0.
    """
    truth, found = _checked(truth, "truth"), _checked(found, "found")
    if len(truth) != len(found) or not len(truth):
        raise InputError(
            f"truth has {len(truth)} documents and found has {len(found)}. "
            "They need the same number, and at least one."
        )
    kinds = Kinds.of(truth, found)
    pairs, bcubed_precision, bcubed_recall = _count_pairs(kinds, progress)
    precision = _ratio(pairs[1:, 1:].sum(), pairs[:, 1:].sum())
    recall = _ratio(pairs[1:, 1:].sum(), pairs[1:].sum())
    both = (kinds.truth.T * kinds.sizes) @ kinds.found
    sizes = kinds.sizes @ kinds.truth, kinds.sizes @ kinds.found
    scores = {
        "omega": omega(pairs),
        "onmi": overlapping_nmi(both, *sizes, len(truth)),
        "bcubed_f1": f_score(bcubed_precision, bcubed_recall),
        "best_match_f1": best_match_f1(both, *sizes),
    }
    combinations = distinct_rows(truth)[1], distinct_rows(found)[1]
    return {
        "agreement": matched_kappa(both, *sizes, len(truth)),
        "mean": sum(scores.values()) / len(scores),
        **scores,
        "ari": float(adjusted_rand_score(*combinations)),
        "nmi": float(normalized_mutual_info_score(*combinations)),
        "pairwise_f": f_score(precision, recall, beta),
        "pairwise_f1": f_score(precision, recall),
        "pairwise_precision": precision,
        "pairwise_recall": recall,
        "bcubed_precision": bcubed_precision,
        "bcubed_recall": bcubed_recall,
    }


def f_score(precision: float, recall: float, beta: float = 1.0) -> float:
    """The thesis's F (6.1)."""
    return _ratio((beta**2 + 1) * precision * recall, beta**2 * precision + recall)


def omega(pairs: Floats) -> float:
    """The Omega index (Collins and Dent 1988), from a square histogram of pairs by [t, f]."""
    if not pairs.sum():
        return 1.0
    shares = pairs / pairs.sum()
    by_chance = shares.sum(axis=0) @ shares.sum(axis=1)
    return 1.0 if by_chance == 1 else float((shares.trace() - by_chance) / (1 - by_chance))


def overlapping_nmi(both: Floats, true_sizes: Floats, found_sizes: Floats, n: int) -> float:
    """Overlapping NMI, over the larger entropy (McDaid, Greene and Hurley 2011)."""

    def bits(count: Floats) -> Floats:
        return -count * np.log2(np.maximum(count, 1) / n)

    true_bits, found_bits = (bits(sizes) + bits(n - sizes) for sizes in (true_sizes, found_sizes))
    only_true, only_found = true_sizes[:, None] - both, found_sizes - both
    agreeing = bits(both) + bits(n - both - only_true - only_found)
    differing = bits(only_true) + bits(only_found)
    # A set tells as much about its complement as about its twin; that must not count.
    mutual = (true_bits[:, None] + found_bits - agreeing - differing) * (agreeing >= differing)
    larger = max(true_bits.sum(), found_bits.sum())
    if not larger:  # each set holds everything or nothing
        return float(true_sizes.any() == found_sizes.any())
    return float((mutual.max(axis=0).sum() + mutual.max(axis=1).sum()) / 2 / larger)


def matched_kappa(both: Floats, true_sizes: Floats, found_sizes: Floats, n: int) -> float:
    """The mean of the true sets' kappas (Cohen 1960), weighted by their sizes.

    Sets and clusters are matched one to one, so that the mean is highest. A set that is left
    without a cluster counts as 0.
    """
    true_shares, found_shares = true_sizes[:, None] / n, found_sizes / n
    by_chance = true_shares * found_shares
    differing_by_chance = true_shares + found_shares - 2 * by_chance
    kappas = 2 * (both / n - by_chance) / np.maximum(differing_by_chance, 1e-12)
    weighted = kappas * true_sizes[:, None]
    return _ratio(weighted[linear_sum_assignment(weighted, maximize=True)].sum(), true_sizes.sum())


def best_match_f1(both: Floats, true_sizes: Floats, found_sizes: Floats) -> float:
    """Each set's F1 with its best match, weighted by its size; the mean of the two sides."""
    f1 = 2 * both / np.maximum(true_sizes[:, None] + found_sizes, 1)
    of_truth = _ratio(f1.max(axis=1) @ true_sizes, true_sizes.sum())
    return (of_truth + _ratio(f1.max(axis=0) @ found_sizes, found_sizes.sum())) / 2


def _count_pairs(kinds: Kinds, progress: Progress) -> tuple[Floats, float, float]:
    """The pairs by [t, f], and extended BCubed precision and recall (Amigó et al. 2009)."""
    n_true, n_found = kinds.truth.sum(axis=1), kinds.found.sum(axis=1)
    side = max(n_true.max(), n_found.max()) + 1
    t, f = np.indices((side, side))
    right = np.minimum(t, f)
    terms = np.stack((right / np.maximum(f, 1), f > 0, right / np.maximum(t, 1), t > 0), axis=-1)
    pairs, sums = np.zeros((side, side)), np.zeros((len(n_true), 4))
    for rows, histograms in pair_histograms(kinds, progress):
        _, height, width = histograms.shape
        pairs[:height, :width] += np.tensordot(kinds.sizes[rows], histograms, 1)
        sums[rows] += np.tensordot(histograms, terms[:height, :width], 2)
    np.subtract.at(pairs, (n_true, n_found), kinds.sizes)  # a document and itself are no pair

    alone = (n_found == 0) & (n_true > 0)  # in no cluster: counts as a cluster of its own
    precision = (sums[:, 0] + alone) / np.maximum(sums[:, 1], 1)
    recall = (sums[:, 2] + alone / np.maximum(n_true, 1)) / np.maximum(sums[:, 3], 1)
    means = (float(np.average(each, weights=kinds.sizes)) for each in (precision, recall))
    return pairs, next(means), next(means)


def _ratio(part: Any, whole: Any) -> float:
    return float(part / whole) if whole else 0.0


def _checked(sets: Any, name: str) -> Bools:
    matrix = np.asarray(sets.astype(bool).toarray() if sp.issparse(sets) else sets)
    if matrix.ndim != 2 or (matrix.dtype != bool and not np.isin(matrix, (0, 1)).all()):
        raise InputError(f"{name} must be a yes/no matrix, with a row for each document.")
    return matrix.astype(bool, copy=False) if matrix.shape[1] else np.zeros((len(matrix), 1), bool)
