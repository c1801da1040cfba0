"""The user's own clusters, which stay when a new detail or a draft replaces the others."""

from collections.abc import Iterable
from dataclasses import replace

from .decisions import BY_PERSON, Source
from .model import Cluster, ClusterModel


def own_clusters(model: ClusterModel) -> list[Cluster]:
    """Give each tree of clusters in which a person has typed or decided something.

    That a checked document is not in a cluster does not count, or one check would keep them all.
    """
    settled = settled_keys(model)

    def is_own(cluster: Cluster) -> bool:
        removed = cluster.decisions[Source.USER].removed - settled
        has_decisions = cluster.decided_by(BY_PERSON).added or removed or cluster.tones
        return bool(cluster.is_touched or has_decisions)

    branches = (model.branch(top.id) for top in model.children(None))
    return [each for branch in branches if any(map(is_own, branch)) for each in branch]


def settled_keys(model: ClusterModel) -> frozenset[int]:
    """Give the documents of which a user has said that they are in just their present clusters."""
    sources = Source.GIVEN, Source.USER
    decided = (model.decisions_on(top.id, sources).keys for top in model.children(None))
    return (model.checked | model.keys_decided_by([Source.USER])).intersection(*decided)


def keeping(model: ClusterModel, clusters: Iterable[Cluster]) -> ClusterModel:
    """Drop all other clusters, and the record of a language model's jobs that leave no trace."""
    model = replace(model, clusters=tuple(clusters))
    has_trace = {
        "drafted": any(c.definition.is_drafted or c.is_named_by_model for c in model.clusters),
        "checked": bool(model.keys_decided_by([Source.LANGUAGE_MODEL])),
        "named": any(c.summary or c.is_named_by_model for c in model.clusters),
    }
    return replace(model, helpers=tuple((job, by) for job, by in model.helpers if has_trace[job]))
