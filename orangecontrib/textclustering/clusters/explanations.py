"""Say in plain words what the table of `shares` means."""

from typing import Any

import numpy as np
import pandas as pd

from ..base.wording import percent
from .estimates import FEWEST_ANSWERS
from .shares import MEASURED, OUT_OF_DATE

MEANINGS = {
    "count": "The number of documents in the cluster. It is never weighted.",
    "share": "The cluster's share of the base, as counted.",
    "corrected": "The share that truly belongs in the cluster, as estimated from the sample.",
    "low": "The lower end of the 95% interval for the true share in these documents.",
    "high": "The upper end of the 95% interval for the true share in these documents.",
    "outside": "Whether the counted share lies outside that interval.",
    "precision": "Of the documents in the cluster, the share that truly belongs there.",
    "recall": "Of the documents that truly belong, the share that the cluster has found.",
    "sampled": "The number of the cluster's documents that are in the sample.",
    "status": "Whether the sample measures the cluster as it is now, on these data.",
}
#: A cluster needs more teaching if its precision or its recall is lower.
GOOD_ENOUGH = 0.7


def needs_teaching(frame: pd.DataFrame) -> list[str]:
    """Find the clusters whose measured precision or recall is below 70%.

    Parameters
    ----------
    frame : DataFrame
        What the method `shares` of a result gives.

    Returns
    -------
    list of str
        Their names, the worst first.
    """
    if "status" not in frame:
        return []
    worst = frame[["precision", "recall"]].min(axis=1)
    return worst[worst < GOOD_ENOUGH].sort_values(kind="stable").index.tolist()


def measured_range(row: Any) -> str:
    """Word the interval in a row of `shares`, and say if the counted share lies outside it."""
    text = f"Measured range: {percent(row.low)} to {percent(row.high)}."
    if row.outside:
        text += f" The count is too {'low' if row.share < row.low else 'high'}."
    return text


def accuracy(row: Any) -> list[str]:
    """Word the precision and the recall in a row of `shares`, if it has them."""
    sentences = []
    if not np.isnan(row.precision):
        sentences.append(f"About {row.precision:.0%} of its documents belong in it (precision).")
    if not np.isnan(row.recall):
        sentences.append(f"It has found about {row.recall:.0%} of those that belong (recall).")
    return sentences


def explain(frame: pd.DataFrame) -> list[str]:
    """Put each cluster's share, and what was measured of it, into plain sentences.

    Parameters
    ----------
    frame : DataFrame
        What the method `shares` of a result gives.

    Returns
    -------
    list of str
        A few sentences for each row.
    """
    return [" ".join(_sentences(row)) for row in frame.itertuples(index=False)]


def _sentences(row: Any) -> list[str]:
    counted = f"The cluster has {percent(row.share)} of the documents."
    status = getattr(row, "status", None)
    if status == OUT_OF_DATE:
        return [counted, "Its measurement is out of date, because it or the data have changed."]
    if status != MEASURED:
        return [counted, "That count has not been checked."]
    sentences = [counted, measured_range(row), *accuracy(row)]
    faults = []
    if row.precision < GOOD_ENOUGH:
        faults.append("takes in too many documents that do not belong")
    if row.recall < GOOD_ENOUGH:
        faults.append("misses too many that belong")
    if faults:
        sentences.append(f"It needs more teaching, because it {' and '.join(faults)}.")
    if row.sampled < FEWEST_ANSWERS:
        sentences.append("The sample has too few of its documents to tell its precision.")
    elif np.isnan(row.precision):
        sentences.append("It has been corrected too much since then to tell its precision.")
    return sentences
