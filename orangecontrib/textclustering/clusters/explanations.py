"""Say in plain words what the table of `shares` means."""

from typing import Any

import numpy as np
import pandas as pd

from .shares import MEASURED, OUT_OF_DATE

MEANINGS = {
    "count": "The number of documents in the cluster. It is never weighted.",
    "share": "The cluster's share of the base, as counted.",
    "corrected": "The share that truly belongs in the cluster, as estimated from the sample.",
    "low": "The lower end of the 95% interval for the true share in these documents.",
    "high": "The upper end of the 95% interval for the true share in these documents.",
    "precision": "Of the documents in the cluster, the share that truly belongs there.",
    "recall": "Of the documents that truly belong, the share that the cluster has found.",
    "sampled": "The number of the cluster's documents that are in the sample.",
    "status": "Whether the sample measures the cluster as it is now, on these data.",
}
#: A cluster needs more teaching if its precision or its recall is lower.
GOOD_ENOUGH = 0.7
#: With fewer of its members in the sample, a cluster's precision and recall are only rough.
FEW = 10


def needs_teaching(frame: pd.DataFrame) -> list[str]:
    """Give the names of the clusters with a low precision or recall, the worst first."""
    if "status" not in frame:
        return []
    worst = frame[["precision", "recall"]].min(axis=1)
    return worst[worst < GOOD_ENOUGH].sort_values(kind="stable").index.tolist()


def explain(frame: pd.DataFrame) -> list[str]:
    """Give a few sentences for each cluster."""
    return [" ".join(_sentences(row)) for row in frame.itertuples(index=False)]


def _sentences(row: Any) -> list[str]:
    counted = f"The cluster has {_percent(row.share)} of the documents."
    status = getattr(row, "status", None)
    if status == OUT_OF_DATE:
        return [counted, "Its measurement is out of date, because it or the data have changed."]
    if status != MEASURED:
        return [counted, "That count has not been checked."]
    sentences = [
        counted,
        f"The true share is about {_percent(row.corrected)}, and with 95% confidence between "
        f"{_percent(row.low)} and {_percent(row.high)}.",
    ]
    if not np.isnan(row.precision):
        sentences.append(f"About {row.precision:.0%} of its documents belong in it (precision).")
    if not np.isnan(row.recall):
        sentences.append(f"It has found about {row.recall:.0%} of those that belong (recall).")
    faults = [
        *(["takes in too many documents that do not belong"] * (row.precision < GOOD_ENOUGH)),
        *(["misses too many that belong"] * (row.recall < GOOD_ENOUGH)),
    ]
    if faults:
        sentences.append(f"It needs more teaching, because it {' and '.join(faults)}.")
    if row.sampled < FEW and row.low < row.high:
        members = f"only {row.sampled}" if row.sampled else "none"
        sentences.append(f"The sample has {members} of its documents, so measure more to be sure.")
    return sentences


def _percent(share: float) -> str:
    return f"{share:.1%}"
