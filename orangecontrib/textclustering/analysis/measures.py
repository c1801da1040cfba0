"""What the tables and figures of a comparison can show of a clustering."""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Bools, Floats


@dataclass(frozen=True)
class Measure:
    """How a measure is shown. Unless it is a count, higher is better."""

    title: str
    explanation: str
    is_count: bool = False

    def best(self, values: Floats) -> Bools:
        """Tell which of some values are the best. A missing value is NaN."""
        highest = np.nan_to_num(values, nan=-np.inf).max()
        return (values >= highest - 1e-9) & (not self.is_count)


#: The scores against a truth, by their keys in `compare_clusterings`. For each, 1 is perfect.
SCORES = {
    "agreement": Measure(
        "Kappa",
        "Cohen's kappa between each label and a cluster of its own, averaged by the labels' sizes. "
        "One big cluster scores 0, and chance a little more.",
    ),
    "omega": Measure(
        "Omega",
        "How often two documents share as many clusters as labels, beyond what chance gives.",
    ),
    "onmi": Measure("ONMI", "How much knowing a document's clusters tells about its labels."),
    "bcubed_f1": Measure("BCubed F", "The balance of BCubed precision and recall."),
    "pairwise_f": Measure(
        "Pairwise F",
        "The thesis's balance of pairwise precision and recall, which one big cluster can win.",
    ),
    "mean": Measure("Mean", "The mean of Omega, ONMI, BCubed F and best-match F1."),
    "best_match_f1": Measure(
        "Best match",
        "How well each label matches its best cluster, and each cluster its best label.",
    ),
    "ari": Measure("ARI", "The adjusted Rand index, which is Omega where nothing overlaps."),
    "nmi": Measure(
        "NMI",
        "Normalized mutual information. With overlap, ONMI takes its place. It is too high on few "
        "documents, or with many clusters or unclustered documents, and so has no interval.",
    ),
    "pairwise_precision": Measure(
        "Pairwise P",
        "Of the pairs of documents that share a cluster, the share with a common label.",
    ),
    "pairwise_recall": Measure(
        "Pairwise R",
        "Of the pairs of documents that share a label, the share with a common cluster.",
    ),
    "bcubed_precision": Measure(
        "BCubed P", "For the average document, how many of its cluster mates share its labels."
    ),
    "bcubed_recall": Measure(
        "BCubed R", "For the average document, how many of its label mates share its clusters."
    ),
}
#: The scores that are shown unless a user asks for all.
MAIN_SCORES = list(SCORES)[:5]
MEASURES = SCORES | {
    "consensus": Measure("Agreement", "The mean Omega with each of the other methods."),
    "modularity": Measure(
        "Modularity",
        "How many links between near neighbours stay within a cluster, beyond chance. "
        "It peaks near the number of subjects.",
    ),
    "steadiness": Measure(
        "Steadiness", "The Omega between a run and the same run without a tenth of the documents."
    ),
    "cohesion": Measure(
        "Cohesion", "How alike the members of a cluster are; it grows with the number of clusters."
    ),
    "found": Measure("Clusters found", "The number of clusters that have a document.", True),
    "per_document": Measure(
        "Per document", "The mean number of clusters of the documents that are in any.", True
    ),
    "unclustered": Measure(
        "Unclustered", "The share of the documents that are in no cluster.", True
    ),
}
BASELINES = ("All in one cluster", "Random")


def with_margin(value: float, margin: float = np.nan, digits: int = 3) -> str:
    """Give "0.412 ± 0.051". Either number may be NaN."""
    if np.isnan(value):
        return "–"
    text = f"{value:z.{digits}f}"
    return text if np.isnan(margin) else f"{text} ± {margin:.3f}"
