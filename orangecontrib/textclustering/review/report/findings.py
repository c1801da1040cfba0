"""The few things that a reader should learn first."""

from dataclasses import dataclass

import numpy as np

from ...base.arrays import Bools
from ...base.clustering import Clustering
from ..bases import Base
from ..differences import Difference, differences
from ..groups import ByGroup, percent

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

    @classmethod
    def of_difference(cls, difference: Difference) -> "Finding":
        return cls(difference.text, difference.cluster, difference.documents, difference.place)


def of_sizes(clustering: Clustering, base: Base, skipped: Bools) -> list[Finding]:
    """Name the first clusters of a clustering that has the largest first.

    `skipped` marks the clusters of non-answers, of which there is nothing to learn.
    """
    findings = []
    for cluster, rank in zip(np.flatnonzero(~skipped).tolist(), _RANKS, strict=False):
        members = clustering.memberships[:, cluster] & base.included
        opening = "Apart from non-answers, " * bool(skipped[:cluster].any())
        text = (
            f"{opening}“{clustering.names[cluster]}” is the {rank} cluster, with "
            f"{percent(base.shares(members[:, None])[0])} of the documents."
        )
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


def _is_an_absence(difference: Difference) -> bool:
    return difference.group is not None and not difference.is_higher
