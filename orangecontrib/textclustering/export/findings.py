"""The few things that a reader should learn first.

A cluster that is `skipped` has no subject, or was measured as poor. It makes no finding.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..analysis.differences import Difference
from ..analysis.nouns import Nouns
from ..base.arrays import Bools, Floats
from ..base.clustering import Clustering
from ..base.wording import listed, percent
from ..clusters.bases import Base
from ..clusters.explanations import measured_range
from ..clusters.shares import MEASURED

_RANKS = ("largest", "second largest", "third largest")
_DIFFERENCES = 3


@dataclass(frozen=True, eq=False)
class Finding:
    text: str
    #: The id of the cluster that it is about.
    cluster: int
    #: (documents,) those that back it.
    documents: Bools
    #: Says which of the cluster's documents those are, unless they are all: "in North".
    place: str = ""
    #: The tone that they all have, if it is about that.
    tone: int | None = None


def of_sizes(
    top: Clustering, base: Base, figures: pd.DataFrame, skipped: Bools, nouns: Nouns
) -> list[Finding]:
    """Name the largest clusters. They must come first in `top`, and in its `figures`."""
    shares = figures.share.to_numpy()
    findings = []
    for cluster, rank in zip(np.flatnonzero(~skipped & (shares > 0)), _RANKS, strict=False):
        claim = f"is the {rank} cluster, with {percent(shares[cluster])} of the documents."
        text = _ranking(nouns(claim), cluster, top.names, shares, skipped)
        if (own := figures.iloc[cluster]).get("status") == MEASURED:
            text += f" {measured_range(own)}"
        findings.append(
            Finding(
                text,
                _id(top, cluster),
                top.memberships[:, cluster] & base.of_answers(base.included),
            )
        )
    return findings


def of_tones(
    top: Clustering, base: Base, kinds: Floats, skipped: Bools, nouns: Nouns
) -> list[Finding]:
    """Name the cluster with the most complaints, and that with the most praise."""
    findings = []
    for tone, noun in ((-1, "complaints"), (1, "praise")):
        has_tone = (kinds == tone) & base.of_answers(base.included)[:, None]
        shares = base.shares(has_tone)
        cluster = int(np.argmax(shares * ~skipped))
        if shares[cluster] and not skipped[cluster]:
            within = shares[cluster] / base.shares(top.memberships)[cluster]
            claim = (
                f"draws the most {noun}: {percent(shares[cluster])} of all documents, and "
                f"{percent(within)} of its own."
            )
            text = _ranking(nouns(claim), cluster, top.names, shares, skipped)
            findings.append(
                Finding(text, _id(top, cluster), has_tone[:, cluster], f"with {noun}", tone)
            )
    return findings


def of_groups(differences: list[Difference]) -> list[Finding]:
    """Give the surest differences, each of another cluster. Those with most to quote come first."""
    surest: dict[int, Difference] = {}
    for each in sorted(differences, key=lambda each: each.is_an_absence):
        if not (each.rests_on_copies or each.is_of_missing):
            surest.setdefault(each.cluster, each)
    return list(map(of_difference, list(surest.values())[:_DIFFERENCES]))


def of_difference(difference: Difference) -> Finding:
    cluster = _id(difference.found.clustering, difference.cluster)
    return Finding(difference.text, cluster, difference.documents, difference.place)


def _id(top: Clustering, position: int) -> int:
    assert top.ids is not None
    return top.ids[position]


def _ranking(claim: str, cluster: int, names: list[str], shares: Floats, skipped: Bools) -> str:
    """Make a claim about a cluster's rank true, by naming those that have more or as much."""

    def named(clusters: Bools) -> str:
        return listed([f"“{names[each]}”" for each in np.flatnonzero(clusters)])

    is_tied = np.isclose(shares, shares[cluster])
    text = f"“{names[cluster]}” {claim}"
    if passed := named(skipped & (is_tied | (shares > shares[cluster]))):
        text = f"Apart from {passed}, {text}"
    is_tied[cluster] = False
    if tied := named(is_tied & ~skipped):
        text += f" It ties with {tied}."
    return text
