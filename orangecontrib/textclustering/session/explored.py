"""One state of the clusters, as all views of Cluster Explorer need it. The worker makes it."""

from collections.abc import Iterable

import numpy as np

from ..analysis.layout import lay_out
from ..analysis.overlaps import intersections
from ..base.arrays import Bools
from ..base.clustering import shared_counts
from ..clusters.correcting import decided
from ..clusters.decisions import Source, among
from ..clusters.model import GENERAL, NO_ANSWERS, Cluster
from ..clusters.placement import Placement
from ..clusters.shares import non_answers

_INTERSECTIONS = 40


class Explored:
    def __init__(self, placement: Placement, lineage: object) -> None:
        model = placement.model
        self.placement = placement
        #: See `Kept`.
        self.lineage = lineage
        self.clusters = model.clusters
        #: The arrays of the clusters of all levels, and each one's position there, by its id.
        self.everything = placement.clustering_of(model.clusters)
        self.places = {cluster.id: place for place, cluster in enumerate(model.clusters)}
        #: The clusters at the top, as they are listed.
        self.top = self.largest_first(model.children(None), self.everything.sizes)
        #: (documents,)
        self.non_answers = non_answers(placement)
        self.decided = decided(placement)
        #: The keys of the documents that a language model has decided, here or in other data.
        self.model_keys = model.keys_decided_by([Source.LANGUAGE_MODEL])
        #: Whether a random sample lies in these data.
        self.has_sample = among(placement.keys, model.sample_keys).any()

    def members(self, id_: int) -> Bools:
        return self.everything.memberships[:, self.places[id_]]

    def color_of(self, cluster: Cluster) -> str:
        """A subcluster has the colour of its cluster at the top."""
        while cluster.parent is not None:
            cluster = self.placement.model[cluster.parent]
        return cluster.color

    def largest_first(self, clusters: Iterable[Cluster], sizes: np.ndarray) -> list[Cluster]:
        """Sort by the sizes of all clusters, but put general remarks and non-answers last."""
        kinds = "", GENERAL, NO_ANSWERS
        return sorted(clusters, key=lambda c: (kinds.index(c.kind), -sizes[self.places[c.id]]))


class Pictures:
    """The map and the intersections. Clusters that were on the `former` map keep their places."""

    def __init__(self, explored: Explored, former: "Pictures | None") -> None:
        self.clusters = explored.top
        places = [explored.places[cluster.id] for cluster in self.clusters]
        memberships = explored.everything.memberships[:, places]
        self.sizes = memberships.sum(axis=0)
        nodes = former.nodes if former else {}
        fixed = {place: nodes[c.id] for place, c in enumerate(self.clusters) if c.id in nodes}
        laid_out = lay_out(
            [c.name for c in self.clusters], shared_counts(memberships, memberships), fixed
        )
        self.links = laid_out.links
        #: By the id of each cluster.
        self.nodes: dict = {
            c.id: node for c, node in zip(self.clusters, laid_out.nodes, strict=True)
        }
        #: Those of several clusters, and all.
        self.overlaps = intersections(memberships, 2, _INTERSECTIONS)
        self.combinations = intersections(memberships, 1, _INTERSECTIONS)
