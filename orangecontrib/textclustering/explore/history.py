"""Rename, merge, split and discard clusters, in a way that outlasts a change upstream.

An edit knows its clusters by their documents, not by their numbers. It is stored as
{"action": ..., "targets": [sketch, ...], "names": [the targets' names], "text": a typed name}.
"""

from collections.abc import Sequence
from typing import Any

from ..arrays import Ints
from ..clustering import Clustering
from ..errors import InputError
from ..progress import Progress
from ..results import ClusteredDocuments
from ..sketches import resemblance, sketch

Edit = dict[str, Any]

#: Clusters are the same if they share this much of the documents that are in either.
_SAME = 0.75


def new_edit(
    action: str, keys: Ints, shown: Clustering, clusters: Sequence[int], text: str = ""
) -> Edit:
    """An edit of some of the clusters that are shown."""
    targets = [sketch(keys[shown.memberships[:, cluster]]) for cluster in clusters]
    names = [shown.names[cluster] for cluster in clusters]
    return {"action": action, "targets": targets, "names": names, "text": text}


def describe(edit: Edit) -> str:
    """For a user: 'the name "Oil"', 'merging "a" and "b"'."""
    if edit["action"] == "rename":
        return f'the name "{edit["text"]}"'
    doing = {"merge": "merging", "split": "splitting", "discard": "discarding"}[edit["action"]]
    return f"{doing} " + " and ".join(f'"{name}"' for name in edit["names"])


def apply_edit(
    result: ClusteredDocuments, edit: Edit, keys: Ints, progress: Progress
) -> ClusteredDocuments:
    """The same result, if the edit's clusters cannot be found, or cannot be edited so."""
    sketches = [sketch(keys[members]) for members in result.memberships.T]
    found = [result.names[cluster] for cluster in _find_targets(edit, sketches, result.names)]
    try:
        match edit["action"] if found else "":
            case "rename":
                return result.rename(found[0], edit["text"])
            case "merge":
                return result.merge(found, progress)
            case "split":
                return result.split(found[0], progress)
            case "discard":
                return result.discard(found)
    except InputError:
        pass
    return result


def _find_targets(edit: Edit, sketches: list[list[int]], names: list[str]) -> tuple[int, ...]:
    """The clusters that an edit is about, in order; none unless each is found beyond doubt."""
    found = []
    for target, name in zip(edit["targets"], edit["names"], strict=True):
        alike = [resemblance(target, own) for own in sketches]
        best = [cluster for cluster, share in enumerate(alike) if share == max(*alike, _SAME)]
        if len(best) > 1:
            best = [cluster for cluster in best if names[cluster] == name]
        if len(best) != 1 or best[0] in found:
            return ()
        found += best
    return tuple(sorted(found))
