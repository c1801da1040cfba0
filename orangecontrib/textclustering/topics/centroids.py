"""The paper's two kinds of centroid, which are also the names of its clusters."""

import numpy as np

from ..base.arrays import Bools, Ints, largest
from .corpus import CorpusTopics

_CANDIDATES = 30
_TOPICS_IN_NAME = 3


def heaviest_topics(topics: CorpusTopics, members: Ints, telling: bool) -> Ints:
    """Give the topics with the most weight in a cluster.

    With `telling`, weight counts in so far as this cluster has it, and the others do not.
    """
    totals = topics.total_weights(members)
    if telling:
        totals = (totals * totals / np.maximum(topics.corpus_weights, 1e-9)).round(9)
    present = np.flatnonzero(totals)
    return present[largest(totals[present], _CANDIDATES)]


def common_topics(topics: CorpusTopics, members: Ints) -> Ints:
    """Give the topics that every document of a cluster has, if any, heaviest first."""
    common = np.flatnonzero(topics.weights[members].getnnz(axis=0) == len(members))
    return common[largest(topics.total_weights(members)[common], _CANDIDATES)]


def name_by_topics(
    topics: CorpusTopics, memberships: Bools, centroid: str, telling: bool
) -> list[str]:
    """Name each cluster by a few topics of its centroid, of which no two share a word."""
    names = []
    for column in memberships.T:
        members = np.flatnonzero(column)
        ranked = common_topics(topics, members) if centroid == "common" else np.zeros(0, int)
        if not len(ranked):
            ranked = heaviest_topics(topics, members, telling)
        chosen = []
        used = set[str]()
        for topic in ranked:
            if not used & topics.words(topic):
                chosen.append(topics.texts[topic])
                used |= topics.words(topic)
        names.append(", ".join(chosen[:_TOPICS_IN_NAME]))
    return names
