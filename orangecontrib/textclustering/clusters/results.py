"""Documents in the clusters of a model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from ..base.arrays import Bools, Ints
from ..base.clustering import Clustering, Subclusters, free_names
from ..base.errors import InputError, warn_of
from ..base.progress import Progress, part, silent
from ..base.saving import replacing
from ..naming import NamingOptions, suggest_names
from ..naming.quotes import Quote, summarize
from ..okm.k_means import OverlappingKMeans
from ..text.documents import Documents, Texts
from .divisions import Match
from .model import Cluster, ClusterModel
from .storage import write_model

#: A cluster's id or its name.
Which = int | str


@dataclass(frozen=True)
class Description:
    key_phrases: list[str]
    #: Typical, and different from each other.
    quotes: list[Quote]


@dataclass(frozen=True, eq=False)
class PlacedDocuments(Clustering):
    """The clusters that have no parent, and the way to all the others."""

    cluster_model: ClusterModel
    matches: tuple[Match, ...]
    #: (documents,) by which a user's decisions are known; zeros for as long as there are none.
    keys: Ints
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
        progress: Progress = silent,
    ) -> Self:
        matches = cluster_model.match(documents, known, progress)
        keys = documents.keys if cluster_model.has_decisions else np.zeros(len(documents), int)
        return cls.assemble(cluster_model, matches, keys, documents, model)

    @classmethod
    def assemble(
        cls, model: ClusterModel, matches: tuple[Match, ...], keys: Ints, *more: object
    ) -> Self:
        top = model.clustering(matches, keys, model.children(None))
        shown = top.memberships, top.strengths, top.names
        marks = {"ids": top.ids, "preferred": top.preferred, "usual": top.usual}
        return cls(*shown, model, matches, keys, *more, **marks)  # type: ignore[arg-type]

    @cached_property
    def subclusters(self) -> Subclusters:
        """The clusters that have no children."""
        model = self.cluster_model
        counts = [len(model.leaves(cluster.id)) for cluster in model.children(None)]
        fine, parents = self.showing(model.all_leaves()), np.repeat(np.arange(len(counts)), counts)
        shown = fine.memberships, fine.strengths, fine.names
        return Subclusters(*shown, parents, ids=fine.ids, usual=fine.usual)

    @cached_property
    def descriptions(self) -> list[Description]:
        """One for each cluster."""
        names = suggest_names(self.texts, self.memberships, self.cluster_model.naming)
        quotes = summarize(self.texts, self.memberships)
        return [Description(name.key_phrases, own) for name, own in zip(names, quotes, strict=True)]

    @property
    def texts(self) -> Documents:
        if self.documents is None or not len(self.documents):
            raise InputError("This needs texts, which are not stored. Use `.on(texts)` first.")
        return self.documents

    def cluster(self, which: Which) -> Cluster:
        """One of any level."""
        named = (each for each in self.cluster_model.clusters if each.name == which)
        return next(named, None) or self.cluster_model[which]  # type: ignore[index]

    def members(self, which: Which) -> Bools:
        return self.showing([self.cluster(which)]).memberships[:, 0]

    def showing(self, clusters: list[Cluster]) -> Clustering:
        return self.cluster_model.clustering(self.matches, self.keys, clusters)

    def on(self, texts: Texts) -> Self:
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

    def under(self, model: ClusterModel, progress: Progress = silent) -> Self:
        """The same documents under an edited model."""
        before = self.cluster_model
        if model.divisions is before.divisions and (self.keys.any() or not model.has_decisions):
            return self.assemble(model, self.matches, self.keys, self.documents, self.model)
        return self.of(model, self.texts, self.matches, self.model, progress)

    def named(self, options: NamingOptions, progress: Progress = silent) -> Self:
        """With new names for all clusters that a user has not named."""
        clusters = (c if c.typed else replace(c, name="") for c in self.cluster_model.clusters)
        model = replace(self.cluster_model, naming=options, clusters=tuple(clusters))
        return self.under(model).completed(progress, former=self.cluster_model)

    def completed(
        self, progress: Progress = silent, by_words: bool = True, former: ClusterModel | None = None
    ) -> Self:
        """With a name and a usual strength for each cluster that has no name, top level first."""
        model = self.cluster_model
        for step, is_top in enumerate((True, False)):
            new = [c for c in model.clusters if not c.name and (c.parent is None) == is_top]
            if not new:
                continue
            shown, texts = self.showing(new), [""] * len(new)
            taken = [cluster.name for cluster in model.clusters if cluster.name]
            if by_words:
                own = part(progress, step / 2, (step + 1) / 2)
                found = suggest_names(self.texts, shown.memberships, model.naming, own, taken)
                texts = [name.text for name in found]
            for cluster, text, usual in zip(new, texts, shown.median_strengths(), strict=True):
                wish = text or (former[cluster.id].name if former else _number(model, cluster))
                taken += free_names([wish], taken)
                usual = cluster.usual_strength if former else usual
                model = model.changed(cluster.id, name=taken[-1], usual_strength=usual)
        progress(1)
        return self.under(model)

    def __getstate__(self) -> dict:
        return vars(self) | {"documents": None}


def _number(model: ClusterModel, cluster: Cluster) -> str:
    """C2, or C2.1 for its first child."""
    place = [each.id for each in model.children(cluster.parent)].index(cluster.id) + 1
    return (
        f"C{place}"
        if cluster.parent is None
        else f"{_number(model, model[cluster.parent])}.{place}"
    )
