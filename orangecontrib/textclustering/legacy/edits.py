"""The edits that Cluster Explorer stored in version 1, made again on today's clusters.

Each is {"action": ..., "targets": [sketch, ...], "names": [...], "text": a typed name}.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..base.clustering import free_names, shared_counts
from ..base.errors import InputError
from ..base.progress import Progress
from ..base.sketches import SKETCH, resemblance, sketch
from ..clusters import editing
from ..clusters.editing import as_given
from ..clusters.known import add_from
from ..clusters.placement import Placement
from ..text.documents import keys_of

_SAME = 0.75  # of the documents of either cluster are in both
_ENOUGH = 0.25  # of a sketch's documents must be there


def describe(edit: dict[str, Any]) -> str:
    if edit["action"] == "rename":
        return f'the name "{edit["text"]}"'
    doing = {"merge": "merging", "split": "splitting", "discard": "discarding"}[edit["action"]]
    return f"{doing} " + " and ".join(f'"{name}"' for name in edit["names"])


def replay(edit: dict[str, Any], result: Placement, progress: Progress) -> Placement:
    """An `InputError` if the edit's documents are not there."""
    ids: list[int] = []
    for target, name in zip(edit["targets"], edit["names"], strict=True):
        keys = keys_of(result.texts.texts)
        alike = [resemblance(target, sketch(keys[members])) for members in result.memberships.T]
        free = [
            (share, id_)
            for share, id_ in zip(alike, result.ids or [], strict=True)
            if id_ not in ids
        ]
        share, id_ = max(
            free, key=lambda pair: (pair[0], result.cluster(pair[1]).name == name), default=(0, 0)
        )
        if share < _SAME:
            id_, result = (
                result.model.next_id,
                _rebuilt(result, target, name, ids, progress),
            )
        ids.append(id_)
    if edit["action"] == "rename":
        model = result.model
        for other in [c for c in model.clusters if c.name == edit["text"] and not c.typed]:
            model = model.changed(other.id, name="")
        return result.with_model(model.rename(ids[0], edit["text"]))
    if edit["action"] == "merge":
        return editing.merge(result, ids, progress)
    if edit["action"] == "discard":
        return editing.discard(result, ids)
    whole, larger = result.cluster(ids[0]), result.model.next_id
    halves = editing.ungroup(editing.split(result, ids[0], 2, progress), ids[0])
    return editing.rename(halves, larger, whole.name) if whole.typed else halves


def _rebuilt(
    result: Placement,
    target: Sequence[int],
    name: str,
    spared: list[int],
    progress: Progress,
) -> Placement:
    """With a cluster around a sketch's documents, in place of those that lie mostly inside it."""
    keys = keys_of(result.texts.texts)
    id_ = result.model.next_id
    examples = np.isin(keys, target)
    if len(np.unique(keys[examples])) < max(_ENOUGH * len(target), 1):
        raise InputError("The documents of this edit are not in the data.")
    name = free_names([name], [cluster.name for cluster in result.model.clusters])[0]
    grown = add_from(result, examples, name, progress)
    # Up to its highest key, a sketch has every member. Past that, the new centre must tell.
    is_covered = (keys <= max(target)) | (len(target) < SKETCH)
    memberships = grown.memberships.copy()
    memberships[is_covered & ~examples, -1] = False
    grown = as_given(grown, memberships)
    inside = shared_counts(result.memberships, grown.members(id_)[:, None])[:, 0]
    edited = [c for c in result.model.children(None) if c.typed or c.id in spared]
    replaced = [
        each
        for each, share in zip(result.ids or [], inside / np.maximum(result.sizes, 1), strict=True)
        if share > 0.5 and result.cluster(each) not in edited
    ]
    return editing.discard(grown.with_model(grown.model.changed(id_, typed=False)), replaced)
