"""The thesis's rule (5.5): weigh each phrase as a document, and compare it with the centroid."""

from collections.abc import Collection
from typing import ClassVar

import numpy as np

from ..base.arrays import Bools, largest, unit_rows
from ..base.progress import Progress, part
from ..text.phrases import usual_spelling
from ..text.weighting import TermWeighting
from . import candidates as found
from .options import ClusterName, NamingOptions
from .profiles import Profiles
from .sample import Sample

_KEPT = 9


class ThesisNamer:
    reads_passages: ClassVar[bool] = False

    def __init__(self, sample: Sample, options: NamingOptions, progress: Progress) -> None:
        self.tokens = sample.documents.tokens()
        self.options = options

    def names(
        self, memberships: Bools, taken: Collection[str], progress: Progress
    ) -> list[ClusterName]:
        weighting = TermWeighting(self.options.scheme, sublinear=False)
        profiles = Profiles(self.tokens, memberships, weighting)
        return nearest_to_centroids(profiles, self.options, progress)


def nearest_to_centroids(
    profiles: Profiles, options: NamingOptions, progress: Progress
) -> list[ClusterName]:
    tokens, n_clusters, names, shared = profiles.tokens, profiles.memberships.shape[1], [], None
    if options.phrases is not None:
        shared = found.given_candidates(tokens, options.phrases, progress)
    elif options.source == "corpus":
        shared = found.complete_candidates(tokens, options.min_frequency, progress)
    for cluster in range(n_clusters):
        step = part(progress, cluster / n_clusters, (cluster + 1) / n_clusters)
        own = tokens.select(profiles.members(cluster))
        candidates = shared or found.complete_candidates(own, options.min_frequency, step)
        texts = _nearest(candidates, profiles, cluster, options) if own.counts.nnz else []
        if own.counts.nnz and not texts:  # it repeats no phrase
            texts = _nearest(found.short_candidates(own), profiles, cluster, options)
        names.append(ClusterName(next(iter(texts), ""), texts))
    return names


def _nearest(
    candidates: found.Candidates, profiles: Profiles, cluster: int, options: NamingOptions
) -> list[str]:
    candidates = found.without_banned(candidates, options.banned_words)
    if not len(candidates):
        return []
    cosines = unit_rows(profiles.weighting.transform(candidates.counts())) @ profiles.centroid(
        cluster
    )
    own, texts = profiles.tokens.select(profiles.members(cluster)), list[str]()
    for index in largest(cosines.round(12), 4 * _KEPT):
        phrase = found.Candidates(candidates.stems[[index]], own)
        if len(texts) == _KEPT or found.is_mostly_negated(own, phrase.phrase(0)):
            continue
        for tokens in (own, candidates.source):
            which, starts = phrase.occurrences(tokens)
            if len(starts):
                texts += usual_spelling(tokens, starts, which, np.array([len(phrase.phrase(0))]))
                break
    return texts
