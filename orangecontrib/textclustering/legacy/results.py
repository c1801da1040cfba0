"""Stand-ins for the pickled results of version 1."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..clusters.by_topics import ByProximity, ClustersByTopics, TopicWords
from ..clusters.divisions import ByCentres, Match
from ..clusters.editing import ClusteredDocuments
from ..clusters.model import ClusterModel
from ..clusters.spaces import TermSpace
from ..okm import Centres, k_means
from ..topics import TopicReader
from .words import Words1


class StandIn:
    """Has whatever fields were pickled. With a `today`, it becomes what that returns."""

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(name)

    def __setstate__(self, state: dict) -> None:
        vars(self).update(state)
        if hasattr(self, "today"):
            new = self.today()
            self.__dict__, self.__class__ = dict(vars(new)), type(new)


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
        space = TermSpace(Words1(self.language, self.terms), self.terms, self.weighting)
        model = ClusterModel.of(ByCentres(space, self.model.centres_), space, self.names)
        match = Match(np.arange(len(self.memberships)), self.memberships, self.strengths)
        keys = np.zeros(len(self.memberships), int)
        shown = model.clustering([match], keys, model.children(None))
        model = with_usual(model, shown.median_strengths())
        return ClusteredDocuments.assemble(model, (match,), keys, None, self.model)


class WordCentres(StandIn):
    def cluster_model(self, reader: TopicReader, names: list[str]) -> ClusterModel:
        space = TermSpace(TopicWords(reader), self.words, self.weighting)
        return ClusterModel.of(ByCentres(space, self.model.centres_), space, names)


class PaperCentres(StandIn):
    def cluster_model(self, reader: TopicReader, names: list[str]) -> ClusterModel:
        return ClusterModel.of(
            ByProximity(reader, self.keys, self.weights, self.overlap), None, names
        )


class TopicClusters(StandIn):
    def today(self) -> ClustersByTopics:
        model = self.rule.cluster_model(TopicReader(), self.names)
        shown = self.memberships, self.strengths, self.names
        return ClustersByTopics(*shown, self.centres, model, self.notices)
