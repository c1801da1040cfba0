"""One state of the clusters, as all views of Cluster Explorer need it. The worker makes it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...analysis.layout import ClusterMap, lay_out
from ...analysis.overlaps import Intersection, intersections
from ...base.arrays import Bools
from ...base.clustering import Clustering, shared_counts
from ...clusters.correcting import decided
from ...clusters.decisions import among
from ...clusters.model import Cluster
from ...clusters.placement import Placement
from ...clusters.shares import non_answers
from .session import colors_of

_INTERSECTIONS = 40


@dataclass(frozen=True, eq=False)
class Explored:
    clustering: Placement
    #: The clusters of all levels, in the order of the model's.
    everything: Clustering
    #: Those of the clusters at the top.
    colors: list[str]
    #: The clusters at the top as they are shown, with any of non-answers last.
    top: list[Cluster]
    #: (documents,)
    non_answers: Bools
    decided: Bools
    #: Whether a random sample lies in these data.
    has_sample: bool
    #: See `Kept`.
    lineage: object

    @classmethod
    def of(cls, result: Placement, lineage: object) -> Self:
        model = result.model
        top = model.children(None)
        is_last = [bool(cluster.kind) for cluster in top]
        return cls(
            result,
            result.clustering_of(model.clusters),
            colors_of(result),
            [top[place] for place in np.argsort(is_last, kind="stable")],
            non_answers(result),
            decided(result),
            bool(among(result.keys, model.sample_keys).any()),
            lineage,
        )

    @property
    def clusters(self) -> tuple[Cluster, ...]:
        return self.clustering.model.clusters

    def place_of(self, id_: int) -> int:
        """Give a cluster's position in `everything`."""
        return (self.everything.ids or []).index(id_)

    def members(self, id_: int) -> Bools:
        return self.everything.memberships[:, self.place_of(id_)]

    def color_of(self, cluster: Cluster) -> str:
        """A subcluster has the colour of its cluster at the top."""
        while cluster.parent is not None:
            cluster = self.clustering.model[cluster.parent]
        return cluster.color


@dataclass(frozen=True, eq=False)
class Pictures:
    """The map and the intersections."""

    explored: Explored
    cluster_map: ClusterMap
    #: Those of several clusters, and all.
    overlaps: list[Intersection]
    combinations: list[Intersection]

    @classmethod
    def of(cls, explored: Explored, former: "Pictures | None") -> Self:
        """Clusters that were on the `former` map keep their places."""
        result, nodes = explored.clustering, {}
        if former is not None:
            ids = former.explored.clustering.ids or []
            nodes = dict(zip(ids, former.cluster_map.nodes, strict=True))
        places = {place: nodes[id_] for place, id_ in enumerate(result.ids or []) if id_ in nodes}
        shared = shared_counts(result.memberships, result.memberships)
        return cls(
            explored,
            lay_out(result.names, shared, places),
            intersections(result.memberships, 2, _INTERSECTIONS),
            intersections(result.memberships, 1, _INTERSECTIONS),
        )
