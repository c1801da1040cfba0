"""All that is shown of a set of clusters, whatever they are called."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, dense, largest
from ..clustering import Clustering, shared_counts
from ..documents import Documents
from ..naming import ClusterName, NamingOptions, Profiles, suggest_names
from ..progress import Progress, part
from ..text import find_words
from ..topics.summaries import Quote, summarize
from .overlaps import Intersection, intersections

_INTERSECTIONS = 40
_CLUSTERS_OF_DOCUMENT = 4
_WEAKEST_PULL = 0.15  # of the strongest in the document


@dataclass(frozen=True)
class Pull:
    """A word of a document, and the cluster that it draws the document to."""

    start: int
    end: int
    cluster: int
    #: From 0 to 1, where 1 is the document's strongest word.
    strength: float


@dataclass(frozen=True, eq=False)
class Overview:
    """Rows that are not text have no profiles, and so no names or summaries."""

    profiles: Profiles | None
    suggestions: list[ClusterName]
    summaries: list[list[Quote]]
    #: (documents, clusters) the strengths; if the method gives none, cosines with the centroids.
    typicality: Floats
    #: (clusters, clusters)
    shared: Ints
    #: Those of several clusters, and all.
    overlaps: list[Intersection]
    combinations: list[Intersection]

    @classmethod
    def of(
        cls, clustering: Clustering, documents: Documents, naming: NamingOptions, progress: Progress
    ) -> "Overview":
        memberships, typicality = clustering.memberships, clustering.strengths
        suggestions = suggest_names(documents, memberships, naming, part(progress, 0.1, 0.6))
        summaries = summarize(documents, memberships, part(progress, 0.6, 0.9))
        profiles = Profiles.of(documents, memberships) if documents.are_prose else None
        if profiles and not typicality[~memberships].any():
            typicality = profiles.weights @ dense(profiles.centroids).T
        found = (intersections(memberships, least, _INTERSECTIONS) for least in (2, 1))
        shared = shared_counts(memberships, memberships)
        return cls(profiles, suggestions, summaries, typicality, shared, *found)

    def nearest_clusters(self, clustering: Clustering, row: int) -> Ints:
        """A document's own clusters, strongest first, and then a few that it is not in."""
        own = clustering.memberships[row]
        return largest(self.typicality[row] + own, max(_CLUSTERS_OF_DOCUMENT, int(own.sum())))

    def pulls(self, text: str, row: int, clusters: Ints) -> list[Pull]:
        """For each telling word, which of some clusters gains most by it over the others."""
        if self.profiles is None:
            return []
        tokens, own = self.profiles.tokens, self.profiles.weights[row]
        gains = own.data * np.array([self.profiles.contrast(c)[own.indices] for c in clusters])
        if not own.nnz or gains.max() <= 0:
            return []
        strengths = gains.max(axis=0) / gains.max()
        by_stem = {
            tokens.stems[stem]: (int(clusters[best]), float(strength))
            for stem, best, strength in zip(
                own.indices, gains.argmax(axis=0), strengths, strict=True
            )
            if strength >= _WEAKEST_PULL
        }
        words = find_words(text, tokens.language)
        return [Pull(start, end, *by_stem[stem]) for start, end, stem in words if stem in by_stem]
