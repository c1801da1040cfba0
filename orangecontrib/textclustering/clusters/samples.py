"""The record of a random sample in a model, and the rules for when its answers still hold.

An answer says what a document is about, so it outlasts teaching and most edits. It holds for as
long as the cluster means the same, and the data are those that the sample was drawn from.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..base.arrays import Ints
from ..base.schema import Stored
from ..clusters.model import Cluster, ClusterModel
from ..text.documents import Documents, digest

_SKETCH = 256  # keys
#: Data count as the same if they share this much of their texts, as after a few typos are mended.
_SAME_DATA = 0.98


@dataclass(frozen=True)
class Draw(Stored):
    #: The keys of the measured documents. No cluster learns from them.
    keys: tuple[int, ...]
    #: The lowest keys of the data that they were drawn from.
    sketch: tuple[int, ...]
    #: The samples of other data. They are kept for when those data come back.
    others: tuple["Draw", ...] = ()

    @classmethod
    def empty(cls, keys: Ints) -> Self:
        return cls((), tuple(np.unique(keys)[:_SKETCH].tolist()))

    def is_from(self, keys: Ints) -> bool:
        """Estimate Jaccard's index of the two sets of texts from their lowest keys."""
        first, second = set(self.sketch), set(self.empty(keys).sketch)
        lowest = set(sorted(first | second)[:_SKETCH])
        return len(lowest & first & second) >= _SAME_DATA * len(lowest)


@dataclass(frozen=True)
class Answers(Stored):
    """The keys of the measured documents that belong in a cluster, and of those that do not."""

    inside: tuple[int, ...]
    outside: tuple[int, ...]
    #: See `meaning_of`.
    meaning: str

    @classmethod
    def of(cls, belongs: dict[int, bool], model: ClusterModel, cluster: Cluster) -> Self:
        inside = tuple(sorted(key for key in belongs if belongs[key]))
        outside = tuple(sorted(key for key in belongs if not belongs[key]))
        return cls(inside, outside, meaning_of(model, cluster))

    def about(self, keys: set[int]) -> Self | None:
        """Give the answers about some documents, or None if there are none."""
        inside, outside = (tuple(sorted(keys & {*own})) for own in (self.inside, self.outside))
        return replace(self, inside=inside, outside=outside) if inside or outside else None


def meaning_of(model: ClusterModel, cluster: Cluster) -> str:
    """Give a digest of a cluster's definitions and rules, and of which clusters a group holds.

    A rule counts, because it may have been written to catch the very documents of the sample.
    """
    parts: set[str] = set()
    for each in model.branch(cluster.id):
        parts.update(each.definition.texts, (f"rule {line}" for line in each.rule.splitlines()))
        if each.classifier is None:
            parts.update(f"child {child.id}" for child in model.children(each.id))
    return digest(repr(sorted(parts))).hex()


def answers_for(model: ClusterModel, cluster: Cluster) -> dict[int, bool]:
    """Say by key whether measured documents belong in a cluster, as it is now meant."""
    own = cluster.answers
    if own is not None and own.meaning == meaning_of(model, cluster):
        return dict.fromkeys(own.outside, False) | dict.fromkeys(own.inside, True)
    return answers_for_any(model, [] if cluster.classifier else model.children(cluster.id))


def answers_for_any(model: ClusterModel, clusters: Sequence[Cluster]) -> dict[int, bool]:
    """Say whether they belong in any of some clusters, if they were measured for all of these."""
    parts = [answers_for(model, cluster) for cluster in clusters]
    keys = set.intersection(*map(set, parts)) if parts else set()
    return {key: any(part[key] for part in parts) for key in keys}


def decisions_for(model: ClusterModel, cluster: Cluster) -> dict[int, bool]:
    """Say the same of the documents that a user has placed, or has given as examples."""
    leaves = model.leaves(cluster.id)
    removed = set.intersection(*(set(leaf.removed) for leaf in leaves))
    added = (key for leaf in leaves for key in leaf.added)
    examples = _keys_of(text for c in model.branch(cluster.id) for text in c.definition.examples)
    return (
        dict.fromkeys(examples, True) | dict.fromkeys(removed, False) | dict.fromkeys(added, True)
    )


def _keys_of(texts: Iterable[str]) -> list[int]:
    return Documents(list(texts)).keys.tolist()
