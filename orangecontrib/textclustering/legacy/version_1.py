"""Convert the pickled results of version 1."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..clusters.by_topics import ByProximity, ClustersByTopics, TopicWords
from ..clusters.model import ClusterModel
from ..okm import Centres, k_means
from ..result import ClusteredDocuments
from ..topics import TopicReader
from ..vectors.rows import RowVectorizer, WeightedTerms
from .stand_ins import StandIn
from .version_1_words import counter_of_version_1
from .version_2 import as_stored, converted

__all__ = ["ByProximity", "ClustersByTopics", "TopicWords"]  # old pickles look for them here


def with_usual(model: ClusterModel, strengths: Any) -> ClusterModel:
    pairs = zip(model.clusters, map(float, strengths), strict=True)
    return replace(model, clusters=tuple(replace(c, usual_strength=usual) for c, usual in pairs))


class OverlappingKMeans(StandIn):
    def today(self) -> k_means.OverlappingKMeans:
        new: Any = k_means.OverlappingKMeans()
        state = vars(self)
        if "cluster_centers_" in state:
            fitted = self.cluster_centers_, self.metric, self.overlap_penalty_
            more = state.pop("_usual_error"), state.pop("_origin"), self.feature_weights_
            new.centres_ = Centres(*fitted, *more)
        vars(new).update(state)
        return new


class DocumentClusters(StandIn):
    def today(self) -> ClusteredDocuments:
        space = WeightedTerms(counter_of_version_1(self.language), self.terms, self.weighting)
        model = converted(ClusterModel.of(self.model.centres_, space, self.names), tokenizer=1)
        columns = zip(self.memberships.T, self.strengths.T, strict=True)
        found = dict(zip((cluster.classifier for cluster in model.clusters), columns, strict=True))
        result = as_stored(model, found, np.zeros(len(self.memberships), int), self.model)
        return ClusteredDocuments(result.with_model(with_usual(model, result.median_strengths())))


class WordCentres(StandIn):
    def cluster_model(self, reader: TopicReader, names: list[str]) -> ClusterModel:
        space = WeightedTerms(TopicWords(reader), self.words, self.weighting)
        return ClusterModel.of(self.model.centres_, space, names)


class PaperCentres(StandIn):
    def cluster_model(self, reader: TopicReader, names: list[str]) -> ClusterModel:
        rule = ByProximity(reader, self.keys, self.weights, self.overlap)
        return ClusterModel.of(rule, RowVectorizer(), names)


class TopicClusters(StandIn):
    def today(self) -> ClustersByTopics:
        model = converted(self.rule.cluster_model(TopicReader(), self.names), tokenizer=1)
        shown = self.memberships, self.strengths, self.names
        return ClustersByTopics(*shown, self.centres, model, self.notices)
