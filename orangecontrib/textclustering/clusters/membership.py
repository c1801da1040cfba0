"""The one rule for membership. Three things decide, in this order, and nothing else does.

1. The model: the cluster's classifier scores the document's passages.
2. The cluster's rule, if it has one.
3. A decision about this document. A person's overrules a language model's.

So a membership depends on the text and the model alone, and never on the other documents.
"""

from collections.abc import Mapping

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from ..base.clustering import one_hot
from .classifier import Centre, Classifier, Scores
from .decisions import BY_PERSON, Source, among
from .model import Cluster, ClusterModel


def leaf_memberships(
    model: ClusterModel, scores: Mapping[Classifier, Scores], hits: Mapping[str, Bools], keys: Ints
) -> Bools:
    """(documents, leaves) apply the rule. `hits` has the documents that each search finds."""
    leaves = model.all_leaves()
    if not leaves:
        return np.zeros((len(keys), 0), bool)
    columns = [scores[leaf.classifier].margins for leaf in leaves if leaf.classifier]

    by_model = np.array(
        [
            leaf.decisions[Source.GIVEN].applied(margins >= 0, keys)
            for leaf, margins in zip(leaves, columns, strict=True)
        ]
    ).T
    by_rule = np.zeros_like(by_model)
    if ruled := [cluster for cluster in model.clusters if cluster.rule]:
        ids, fits = [leaf.id for leaf in leaves], np.transpose(columns) + 2 * by_model
        for cluster in ruled:
            own = np.isin(ids, [leaf.id for leaf in model.leaves(cluster.id)])
            best = np.where(own, fits, -np.inf).argmax(axis=1)
            by_rule |= one_hot(best, len(leaves)) & hits[cluster.rule][:, None]

    decided = [leaf.decided_by((Source.LANGUAGE_MODEL, *BY_PERSON)) for leaf in leaves]
    added = np.array([among(keys, each.added) for each in decided]).T
    removed = np.array([among(keys, each.removed) for each in decided]).T
    memberships = (by_model | by_rule) & ~removed
    if not model.overlap:
        claims = _claims(model, scores) + 10 * by_rule
        best = np.where(memberships, claims, -np.inf).argmax(axis=1)
        memberships &= one_hot(best, len(leaves)) & ~added.any(axis=1, keepdims=True)
    return memberships | added


def strengths_of(
    model: ClusterModel, cluster: Cluster, scores: Mapping[Classifier, Scores]
) -> Floats:
    """(documents,) give a cluster's strengths. Those of a group are the best of its children's."""
    if cluster.classifier is not None:
        return scores[cluster.classifier].strengths
    return np.max([strengths_of(model, child, scores) for child in model.children(cluster.id)], 0)


def _claims(model: ClusterModel, scores: Mapping[Classifier, Scores]) -> Floats:
    """(documents, leaves) with no overlap, a defined cluster wins, and else the strongest."""
    columns = []
    for top in model.children(None):
        strengths = strengths_of(model, top, scores)
        for leaf in model.leaves(top.id):
            assert leaf.classifier is not None
            sources = (source for part in leaf.classifier.parts() for source in part.sources)
            is_defined = any(isinstance(each, Centre) and each.is_defined for each in sources)
            columns.append(2 * is_defined + strengths + 1e-6 * scores[leaf.classifier].strengths)
    return np.array(columns).T
