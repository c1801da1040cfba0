"""The one rule for membership. Three things decide, in this order, and nothing else does.

1. The model: the cluster's classifier scores the document's passages.
2. The cluster's rule, if it has one.
3. A decision about this document. A person's overrules a language model's.

So a membership depends on the text and the model alone, and never on the other documents.
"""

from collections.abc import Mapping

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from ..base.clustering import one_hot, strongest
from .decisions import BY_PERSON, Source, among
from .model import Cluster, ClusterModel
from .nodes import Centre, Classifier, walk
from .scoring import Scores


def leaf_memberships(
    model: ClusterModel, scores: Mapping[Classifier, Scores], hits: Mapping[str, Bools], keys: Ints
) -> Bools:
    """(documents, leaves) take the three steps. `hits` has the documents that each rule finds."""
    if not model.clusters:
        return np.zeros((len(keys), 0), bool)
    memberships = _by_model(model, scores, keys)
    by_rule = _by_rule(model, scores, hits, memberships)
    memberships |= by_rule
    added, removed = _by_decision(model, keys)
    memberships[removed] = False
    if not model.overlap:
        memberships = _only_one(model, scores, memberships, by_rule)
        memberships[added.any(axis=1)] = False
    memberships |= added
    return memberships


def _by_model(model: ClusterModel, scores: Mapping[Classifier, Scores], keys: Ints) -> Bools:
    """The documents of a clustering that another method made stay as they were given."""
    return np.transpose([
        leaf.decisions[Source.GIVEN].applied(scores[classifier].margins >= 0, keys)
        for leaf, classifier in zip(model.all_leaves(), model.leaf_classifiers, strict=True)
    ])  # fmt: skip


def _by_rule(
    model: ClusterModel,
    scores: Mapping[Classifier, Scores],
    hits: Mapping[str, Bools],
    by_model: Bools,
) -> Bools:
    """In a cluster with subclusters, a hit goes to the leaf that fits it best."""
    by_rule = np.zeros(by_model.shape, bool, order="F")  # untouched zeros take no memory
    for cluster in model.clusters:
        if cluster.rule:
            rows = np.flatnonzero(hits[cluster.rule])
            own = np.isin([leaf.id for leaf in model.all_leaves()], model.leaf_ids(cluster.id))
            margins = np.transpose([scores[each].margins[rows] for each in model.leaf_classifiers])
            by_rule[rows] |= _best(
                _preferring(own & np.ones_like(margins, bool), by_model[rows]), margins
            )
    return by_rule


def _by_decision(model: ClusterModel, keys: Ints) -> tuple[Bools, Bools]:
    decided = [leaf.decided_by((Source.LANGUAGE_MODEL, *BY_PERSON)) for leaf in model.all_leaves()]
    added = np.transpose([among(keys, each.added) for each in decided])
    removed = np.transpose([among(keys, each.removed) for each in decided])
    if not model.overlap:  # the cluster that a person gives replaces that of a language model
        by_person = (leaf.decided_by(BY_PERSON).added for leaf in model.all_leaves())
        added = _preferring(added, np.transpose([among(keys, each) for each in by_person]))
    return added, removed


def _only_one(
    model: ClusterModel, scores: Mapping[Classifier, Scores], memberships: Bools, by_rule: Bools
) -> Bools:
    """With no overlap, a rule wins, then a cluster with a definition, and then the strongest."""
    is_defined = [
        any(isinstance(node, Centre) and node.is_defined for node in walk(classifier))
        for classifier in model.leaf_classifiers
    ]
    memberships = _preferring(_preferring(memberships, by_rule), np.array(is_defined))
    tops = [top for top in model.children(None) for _ in model.leaves(top.id)]
    of_top = np.transpose([strengths_of(model, top, scores) for top in tops])
    highest = np.where(memberships, of_top, -np.inf).max(axis=1, keepdims=True)
    of_leaf = np.transpose([scores[each].strengths for each in model.leaf_classifiers])
    return _best(memberships & (of_top == highest), of_leaf)


def _preferring(candidates: Bools, preferred: Bools) -> Bools:
    """Keep each row's preferred candidates, if it has any."""
    both = candidates & preferred
    return np.where(both.any(axis=1, keepdims=True), both, candidates)


def _best(candidates: Bools, values: Floats) -> Bools:
    """Keep each row's candidate with the highest value."""
    return one_hot(strongest(candidates, values), candidates.shape[1])


def strengths_of(
    model: ClusterModel, cluster: Cluster, scores: Mapping[Classifier, Scores]
) -> Floats:
    """(documents,) give a cluster's strengths. Those of a group are the best of its children's."""
    if cluster.classifier is not None:
        return scores[cluster.classifier].strengths
    return np.max([strengths_of(model, child, scores) for child in model.children(cluster.id)], 0)
