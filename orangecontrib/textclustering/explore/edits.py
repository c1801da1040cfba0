"""Rename, merge, split and discard clusters, in a way that outlasts a change upstream.

An edit knows its clusters by their documents, not by their numbers. It is stored as
{"action": ..., "targets": [sketch, ...], "names": [the targets' names], "text": a typed name}.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..arrays import Bools, Ints, Rows
from ..clustering import Clustering
from ..grading import text_digest
from ..okm import OverlappingKMeans

Edit = dict[str, Any]

_SKETCH = 128  # documents
#: Clusters are the same if they share this much of the documents that are in either.
_SAME = 0.75


def document_keys(texts: Sequence[str]) -> Ints:
    """A number for each text that depends on nothing else."""
    return (np.frombuffer(b"".join(map(text_digest, texts)), ">u8") >> 16).astype(np.int64)


def sketch(keys: Ints, members: Bools) -> list[int]:
    """The lowest keys of a cluster's documents: a fair sample, small enough to save."""
    return np.unique(keys[members])[:_SKETCH].tolist()


def resemblance(first: list[int], second: list[int]) -> float:
    """From sketches, the share of the documents in either cluster that are in both (MinHash)."""
    lowest, both = sorted({*first, *second})[:_SKETCH], set(first) & set(second)
    return len(both.intersection(lowest)) / len(lowest) if lowest else 1.0


def new_edit(
    action: str, keys: Ints, shown: Clustering, clusters: Sequence[int], text: str = ""
) -> Edit:
    """An edit of some of the clusters that are shown."""
    targets = [sketch(keys, shown.memberships[:, cluster]) for cluster in clusters]
    names = [shown.names[cluster] for cluster in clusters]
    return {"action": action, "targets": targets, "names": names, "text": text}


def describe(edit: Edit) -> str:
    """For a user: 'the name "Oil"', 'merging "a" and "b"'."""
    if edit["action"] == "rename":
        return f'the name "{edit["text"]}"'
    doing = {"merge": "merging", "split": "splitting", "discard": "discarding"}[edit["action"]]
    return f"{doing} " + " and ".join(f'"{name}"' for name in edit["names"])


@dataclass(frozen=True, eq=False)
class Step:
    """A merge, split or discard whose clusters are known by number, so that new rows can follow."""

    action: str
    clusters: tuple[int, ...]
    #: For a split: what tells the two halves apart.
    model: OverlappingKMeans | None = None

    def sources(self, n_clusters: int) -> list[int]:
        """For each cluster afterwards, the cluster that it comes from."""
        if self.action == "split":
            return sorted([*range(n_clusters), *self.clusters])
        gone = self.clusters[1:] if self.action == "merge" else self.clusters
        return [cluster for cluster in range(n_clusters) if cluster not in gone]

    def apply(self, before: Clustering, rows: Callable[[], Rows]) -> Clustering:
        """`rows` gives the matrix that a split was learnt on. Names are carried along."""
        sources, first = self.sources(len(before.names)), self.clusters[0]
        memberships, strengths = before.memberships[:, sources], before.strengths[:, sources]
        if self.action == "merge":
            memberships[:, first] = before.memberships[:, self.clusters].any(axis=1)
            strengths[:, first] = before.strengths[:, self.clusters].max(axis=1)
        elif self.model is not None and len(memberships):
            halves, fits = self.model.place(rows())
            halves[:, 0] |= ~halves.any(axis=1)
            memberships[:, first : first + 2] &= halves
            best = fits.max(axis=1, keepdims=True)
            strengths[:, first : first + 2] *= np.where(best > 0, fits / np.maximum(best, 1e-9), 1)
        return Clustering(memberships, strengths, [before.names[source] for source in sources])


@dataclass(frozen=True, eq=False)
class Edited:
    """A clustering after its edits. New clusters have the name "", and still need one."""

    clustering: Clustering
    steps: list[Step]
    #: For each cluster, a number that it keeps through edits of the others, to colour it by.
    identities: list[int]
    #: The edits whose clusters are no longer there, or cannot be split.
    set_aside: list[Edit]
    #: The clusters that the last edit made.
    newest: list[int]


def apply_edits(
    clustering: Clustering,
    edits: Sequence[Edit],
    keys: Ints,
    rows: Callable[[], Rows],
    learn_split: Callable[[Bools], OverlappingKMeans | None],
) -> Edited:
    """Make each edit whose clusters can be found."""
    steps, set_aside, typed = [], [], set()
    identities = list(range(len(clustering.names)))
    sketches = [sketch(keys, members) for members in clustering.memberships.T]
    next_identity = len(identities)
    changed: list[int] = []
    for edit in edits:
        changed = []
        found = _find_targets(edit, sketches, clustering.names)
        action, names = edit["action"], list(clustering.names)
        model = (
            learn_split(clustering.memberships[:, found[0]])
            if found and action == "split"
            else None
        )
        leaves_none = action == "discard" and len(found) == len(names)
        if not found or leaves_none or (action == "split" and model is None):
            set_aside.append(edit)
        elif action == "rename":
            names[found[0]] = edit["text"]
            typed.add(edit["text"])
            clustering = replace(clustering, names=names)
        else:
            steps.append(Step(action, found, model))
            sources, first = steps[-1].sources(len(names)), found[0]
            clustering = steps[-1].apply(clustering, rows)
            identities, sketches = [identities[i] for i in sources], [sketches[i] for i in sources]
            changed = {"merge": [first], "split": [first, first + 1], "discard": []}[action]
            kept_name = next((names[i] for i in found if names[i] in typed), "")
            for cluster in changed:  # a typed name stays with a merger, or with the larger half
                clustering.names[cluster] = kept_name if cluster == first else ""
                sketches[cluster] = sketch(keys, clustering.memberships[:, cluster])
            if action == "split":
                identities[first + 1], next_identity = next_identity, next_identity + 1
    return Edited(clustering, steps, identities, set_aside, changed)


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
