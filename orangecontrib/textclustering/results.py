"""Documents in the clusters of a model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from .arrays import Bools, count_true, squared_lengths
from .clustering import Clustering, free_names
from .documents import Documents, Texts
from .errors import InputError, warn_of
from .estimator import OverlappingKMeans
from .model.clusters import ClusterModel
from .model.divisions import Match, rows_in
from .naming import NamingOptions, suggest_names
from .progress import Progress, silent
from .saving import replacing
from .storage import read_model, write_model

#: A cluster's id or its name.
Which = int | str


@dataclass(frozen=True, eq=False)
class ClusteredDocuments(Clustering):
    """Named clusters of documents. Each edit gives a new result, and renames no other cluster."""

    cluster_model: ClusterModel
    matches: tuple[Match, ...]
    #: None after pickling, which keeps no text.
    documents: Documents | None
    #: The estimator that found the first clusters.
    model: OverlappingKMeans | None = None

    @classmethod
    def of(
        cls,
        cluster_model: ClusterModel,
        documents: Documents,
        known: Sequence[Match] = (),
        model: OverlappingKMeans | None = None,
    ) -> "ClusteredDocuments":
        matches = cluster_model.match(documents, known)
        return cls.assemble(cluster_model, matches, len(documents), documents, model)

    def on(self, texts: Texts) -> "ClusteredDocuments":
        """Other texts in these clusters. A text of unknown words is in none."""
        return self.of(self.cluster_model, Documents.of(texts), model=self.model)

    def place(self, texts: Texts) -> Clustering:
        """The memberships and strengths of other texts."""
        placed = self.cluster_model.place(Documents.of(texts))
        if len(placed.memberships) and not placed.memberships.any():
            warn_of(["None of the texts fits a cluster. Are they in the clusters' language?"])
        return placed

    def predict(self, texts: Texts) -> Bools:
        """(texts, clusters) the clusters that each text is in."""
        return self.place(texts).memberships

    def save(self, path: str | Path) -> None:
        """Write the clusters, without the documents, for `load_clusters`."""
        with replacing(path) as file:
            write_model(self.cluster_model, file)

    def named(self, options: NamingOptions, progress: Progress = silent) -> "ClusteredDocuments":
        """With new names for all clusters that a user has not named."""
        model = replace(self.cluster_model, naming=options)
        for cluster in model.clusters:
            model = model if cluster.typed else model.changed(cluster.id, name="")
        return self._after(model, progress)

    def rename(self, cluster: Which, name: str) -> "ClusteredDocuments":
        return self._after(self.cluster_model.rename(self._id(cluster), name))

    def merge(self, clusters: Sequence[Which], progress: Progress = silent) -> "ClusteredDocuments":
        """Make one of several. It has the first one's id."""
        return self._after(self.cluster_model.merge(list(map(self._id, clusters))), progress)

    def split(self, cluster: Which, progress: Progress = silent) -> "ClusteredDocuments":
        """Make two of one, by what was clustered."""
        model, id_ = self.cluster_model, self._id(cluster)
        assert model.space is not None
        members = self._shown(model, [id_]).memberships[:, 0]
        rows = rows_in(model.space, self._own_documents())[members]
        halves = OverlappingKMeans(2, "cosine" if model.space.of_texts else "euclidean")
        if count_true(squared_lengths(rows)) < 2 or halves.learn(rows, progress).n_clusters_ < 2:
            raise InputError(f'"{model[id_].name}" cannot be split: its documents are all alike.')
        split = model.split(id_, halves.centres_).ungroup(id_)
        if model[id_].typed:  # the name stays with the larger half
            split = split.rename(model.next_id, model[id_].name)
        return self._after(split, progress)

    def discard(self, clusters: Sequence[Which]) -> "ClusteredDocuments":
        return self._after(self.cluster_model.discard(list(map(self._id, clusters))))

    def _id(self, cluster: Which) -> int:
        named = (each.id for each in self.cluster_model.clusters if each.name == cluster)
        return self.cluster_model[next(named, cluster)].id  # type: ignore[index]

    def _own_documents(self) -> Documents:
        if self.documents is None or not len(self.documents):
            raise InputError("This needs texts, which are not stored. Use `.on(texts)` first.")
        return self.documents

    def _shown(self, model: ClusterModel, ids: Sequence[int]) -> Clustering:
        return model.clustering(self.matches, len(self.memberships), [model[id_] for id_ in ids])

    def _after(self, model: ClusterModel, progress: Progress = silent) -> "ClusteredDocuments":
        """The result under an edited model. Clusters with no name are new, and get one."""
        result = self
        if len(model.divisions) > len(self.matches):
            result = replace(self, matches=model.match(self._own_documents(), self.matches))
        top = model.children(None)
        if not all(cluster.name for cluster in top):
            shown = result._shown(model, [cluster.id for cluster in top])
            names = _filled_names(self._own_documents(), shown, model.naming, progress)
            for cluster, name, usual in zip(top, names, shown.median_strengths(), strict=True):
                if not cluster.name:
                    model = model.changed(cluster.id, name=name, usual_strength=usual)
        size = len(self.memberships)
        return self.assemble(model, result.matches, size, self.documents, self.model)

    @classmethod
    def assemble(
        cls, model: ClusterModel, matches: tuple[Match, ...], size: int, *more: object
    ) -> "ClusteredDocuments":
        top = model.clustering(matches, size, model.children(None))
        shown = top.memberships, top.strengths, top.names
        marks = {"ids": top.ids, "preferred": top.preferred, "usual": top.usual}
        return cls(*shown, model, matches, *more, **marks)  # type: ignore[arg-type]

    def __getstate__(self) -> dict:
        return vars(self) | {"documents": None}


def _filled_names(
    documents: Documents, clustering: Clustering, options: NamingOptions, progress: Progress
) -> list[str]:
    """The names, with the best one that is still free in place of each empty one."""
    names = list(clustering.names)
    suggestions = suggest_names(documents, clustering.memberships, options, progress=progress)
    for cluster in np.flatnonzero([not name for name in names]):
        offered = [suggestions[cluster].text, *suggestions[cluster].runners_up]
        free = next((name for name in offered if name not in names), offered[0])
        names[cluster] = free_names([free], names)[0]
    return names


def load_clusters(path: str | Path) -> ClusteredDocuments:
    """The clusters that `save` wrote, with no documents in them."""
    return ClusteredDocuments.of(read_model(Path(path)), Documents([]))
