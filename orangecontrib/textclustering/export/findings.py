"""The few things that a reader should learn first."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..analysis.differences import Difference, differences
from ..analysis.groups import ByGroup
from ..base.arrays import Bools, Floats
from ..base.clustering import Clustering
from ..base.wording import listed, percent
from ..clusters.bases import Base
from ..clusters.explanations import measured_range
from ..clusters.tones import tone_kinds

_MOST_OF_A_KIND = 3
_RANKS = ("largest", "second largest", "third largest")


@dataclass(frozen=True, eq=False)
class Finding:
    text: str
    #: The position of the cluster that it is about.
    cluster: int
    #: (documents,) those that back it.
    documents: Bools
    #: Says which of the cluster's documents those are, unless they are all: "in North".
    place: str = ""
    #: (documents,) those to quote, if only some of them make the point clearly.
    clearest: Bools | None = None
    #: 1 or -1, if it is about praise or complaints.
    tone: int | None = None

    @classmethod
    def of_difference(cls, difference: Difference) -> "Finding":
        return cls(difference.text, difference.cluster, difference.documents, difference.place)


def of_sizes(
    clustering: Clustering, base: Base, figures: pd.DataFrame, skipped: Bools
) -> list[Finding]:
    """Name the first clusters of a clustering that has the largest first.

    `skipped` marks the clusters that have no subject, or that were measured as poor.
    """
    findings = []
    for cluster, rank in zip(np.flatnonzero(~skipped).tolist(), _RANKS, strict=False):
        members = clustering.memberships[:, cluster] & base.included
        own = figures.iloc[cluster]
        passed = [f"“{clustering.names[each]}”" for each in np.flatnonzero(skipped[:cluster])]
        opening = f"Apart from {listed(passed)}, " if passed else ""
        text = (
            f"{opening}“{clustering.names[cluster]}” is the {rank} cluster, with "
            f"{percent(own.share)} of the documents."
        )
        if not np.isnan(own.get("corrected", np.nan)):
            text += f" {measured_range(own)}"
        if members.any():
            findings.append(Finding(text, cluster, members))
    return findings


def of_groups(found: ByGroup, skipped: Bools) -> list[Finding]:
    """Give the surest differences, each of another cluster. Those with most to quote come first."""
    surest: dict[int, Difference] = {}
    for each in sorted(differences(found), key=_is_an_absence):
        if not (skipped[each.cluster] or each.rests_on_copies or each.is_of_missing):
            surest.setdefault(each.cluster, each)
    return [Finding.of_difference(each) for each in list(surest.values())[:_MOST_OF_A_KIND]]


def of_tones(clustering: Clustering, base: Base, tones: Floats, skipped: Bools) -> list[Finding]:
    """Name the cluster with the most complaints, and that with the most praise."""
    findings = []
    for kind, noun in ((-1, "complaints"), (1, "praise")):
        has_tone = (tone_kinds(tones) == kind) & base.included[:, None] & ~skipped
        shares = base.shares(has_tone)
        if shares[cluster := int(shares.argmax())]:
            within = shares[cluster] / base.shares(clustering.memberships[:, [cluster]])[0]
            text = (
                f"“{clustering.names[cluster]}” draws the most {noun}: {percent(shares[cluster])} "
                f"of all documents, and {percent(within)} of its own."
            )
            tied = [f"“{clustering.names[c]}”" for c in np.flatnonzero(shares == shares[cluster])]
            if len(tied) > 1:
                text += f" It ties with {listed(tied[1:])}."
            documents, strengths = has_tone[:, cluster], abs(tones[:, cluster])
            clearest = documents & (strengths >= np.median(strengths[documents]))
            findings.append(Finding(text, cluster, documents, f"with {noun}", clearest, kind))
    return findings


def _is_an_absence(difference: Difference) -> bool:
    return difference.group is not None and not difference.is_higher
