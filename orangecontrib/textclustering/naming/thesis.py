"""The thesis's rule (5.5): weigh each phrase as a document, and compare it with the centroid."""

from collections.abc import Collection
from functools import partial
from typing import ClassVar

import numpy as np

from ..base.arrays import Bools, largest, unit_rows
from ..base.progress import Progress, nth
from ..text.grammar import Grammar
from ..text.languages import fold
from ..text.phrases import usual_spelling
from ..text.tokens import Tokens
from ..text.weighting import TermWeighting
from . import candidates as found
from .options import ClusterName, NamingOptions
from .profiles import Profiles
from .rules import POOR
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
    tokens = profiles.tokens
    n_clusters = profiles.memberships.shape[1]
    nearest = partial(_nearest, profiles, options, _stop_list(tokens))
    names = []
    shared = None
    if options.phrases is not None:
        shared = found.given_candidates(tokens, options.phrases, progress)
    elif options.source == "corpus":
        shared = found.complete_candidates(tokens, options.min_frequency, progress)
    for cluster in range(n_clusters):
        step = nth(progress, cluster, n_clusters)
        own = tokens.select(profiles.members(cluster))
        candidates = shared or found.complete_candidates(own, options.min_frequency, step)
        texts = nearest(candidates, cluster) if own.counts.nnz else []
        if own.counts.nnz and not texts:  # it repeats no phrase
            texts = nearest(found.short_candidates(own), cluster)
        names.append(ClusterName(next(iter(texts), ""), texts))
    return names


def _stop_list(tokens: Tokens) -> Bools:
    """(stems,) mark the words that no name begins or ends with (5.4).

    The thesis leaves its list open. Our own stop words are only the function words, so this adds
    units, shorthand, and the words of the long stop list that are no nouns, such as "said".
    """
    grammar = Grammar(tokens)

    def is_listed(word: str) -> bool:
        is_vague = fold(word) in tokens.language.vague_words
        is_empty = is_vague and grammar.noun_phrase([word.lower()]) < POOR
        return is_empty or grammar.is_unit(word) or grammar.is_filler(word)

    is_stop = np.zeros(len(tokens.stems), bool)
    terms = np.flatnonzero(tokens.is_term)
    is_stop[terms] = [is_listed(tokens.usual_spellings[stem]) for stem in terms]
    return is_stop


def _nearest(
    profiles: Profiles,
    options: NamingOptions,
    is_stop: Bools,
    candidates: found.Candidates,
    cluster: int,
) -> list[str]:
    candidates = candidates.keep(~is_stop[candidates.stems[:, 0]] & ~is_stop[candidates.lasts])
    candidates = found.without_banned(candidates, options.banned_words)
    if not len(candidates):
        return []
    weights = profiles.weighting.transform(candidates.counts())
    cosines = unit_rows(weights) @ profiles.centroid(cluster)
    own = profiles.tokens.select(profiles.members(cluster))
    texts = list[str]()
    for index in largest(cosines.round(12), 4 * _KEPT):
        phrase = found.Candidates(candidates.stems[[index]], own)
        if len(texts) == _KEPT or found.is_mostly_negated(own, phrase.phrase(0)):
            continue
        for tokens in (own, candidates.source):
            which, starts = phrase.occurrences(tokens)
            if len(starts):
                texts += usual_spelling(tokens, starts, which, phrase.lengths)
                break
    return texts
