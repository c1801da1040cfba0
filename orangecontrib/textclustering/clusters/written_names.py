"""Keep a language model's names apart from their clusters, for a widget that makes those anew."""

from typing import Any

import numpy as np

from ..chat.screening import Summary
from .assisting import with_replies
from .placement import Placement

#: Plain values, as a workflow can hold them.
WrittenNames = dict[str, Any]
#: A cluster is known by so many of its members' keys, of which this share must be found again.
_SKETCH, _ALIKE = 32, 0.8


def written_names(placement: Placement) -> WrittenNames:
    """Give the names and the summaries that a model has written, and what it is called."""
    clusters = [
        {
            "members": sorted(_sketch(placement, cluster.id)),
            "name": cluster.name if cluster.is_named_by_model else "",
            "summary": cluster.summary.text,
            "quotations": list(map(list, cluster.summary.quotations)),
        }
        for cluster in placement.model.clusters
        if cluster.summary
    ]
    models = [name for job, name in placement.model.helpers if job == "named"]
    return {"clusters": clusters, "models": models}


def with_stored_names(placement: Placement, written: WrittenNames) -> Placement:
    """Give each cluster what was written of one with nearly the same members, if there was one."""
    replies = {}
    for cluster in placement.model.clusters if written else ():
        own = _sketch(placement, cluster.id)
        shares = [
            len(own.intersection(each["members"])) / max(len(own), len(each["members"]), 1)
            for each in written["clusters"]
        ]
        if max(shares, default=0) >= _ALIKE:
            best = written["clusters"][np.argmax(shares)]
            summary = Summary(best["summary"], tuple(map(tuple, best["quotations"])))
            replies[cluster.id] = best["name"], summary
    return with_replies(placement, replies, written["models"]) if replies else placement


def _sketch(placement: Placement, id_: int) -> set[int]:
    """The smallest hashes of two sets overlap about as much as the sets do (MinHash)."""
    return set(np.unique(placement.keys[placement.members(id_)])[:_SKETCH].tolist())
