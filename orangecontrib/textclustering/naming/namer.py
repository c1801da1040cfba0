"""Name clusters: gather candidates, rank them for each cluster, and choose."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp

from ..arrays import Bools, Floats, Ints, largest
from ..clustering import numbered, one_hot
from ..documents import Documents, Texts
from ..errors import InputError, warn_of
from ..progress import Progress, part, silent
from ..text import Tokens
from ..weighting import TermWeighting
from .candidates import Candidates, complete_candidates, given_candidates, short_candidates
from .choice import choose_names
from .profiles import Profiles, key_of
from .rules import Ranked, most_telling, nearest_to_centroid
from .wording import Wording, banned_stems, without_banned

_SAMPLE_WORDS = 20_000  # of each cluster, in which our rule looks for phrases
_WORDS_PER_TEXT = 1000
_ENOUGH_CANDIDATES = 5
_TOP_WORDS = 100
_SMALL = 0.6  # of the mean size


@dataclass(frozen=True)
class NamingOptions:
    """How names are chosen."""

    #: "contrast" is our rule. "thesis" takes the phrase nearest the centroid.
    rule: str = "contrast"
    #: Whether candidates come from the "cluster"'s own documents, or the whole "corpus".
    source: str = "cluster"
    min_frequency: int = 3
    #: Words, or phrases, that no name may hold, in any inflection.
    banned_words: Sequence[str] = ()
    #: Whether large clusters, too, readily get a second phrase.
    fuller_names: bool = False
    #: Candidates to use in place of the complete phrases.
    phrases: Sequence[str] | None = None
    #: The weighting scheme of the thesis's rule.
    scheme: str = "tf"

    def __post_init__(self) -> None:
        if self.rule not in ("contrast", "thesis") or self.source not in ("cluster", "corpus"):
            raise InputError(
                "rule must be 'contrast' or 'thesis', and source 'cluster' or 'corpus'."
            )
        if isinstance(self.banned_words, str):
            raise InputError("Give the banned words as a list, not as one string.")
        object.__setattr__(self, "banned_words", tuple(self.banned_words))


@dataclass(frozen=True)
class ClusterName:
    """What can be said of one cluster."""

    text: str
    runners_up: list[str]
    #: The words that most set it apart, with their weights.
    top_words: dict[str, float]


def name_clusters(
    texts: Texts,
    memberships: Any,
    language: str = "en",
    *,
    progress: Progress = silent,
    **options: Any,
) -> list[str]:
    """A name for each cluster, whatever made the clusters.

    `memberships` is a bool matrix (documents x clusters), or a whole number for each document,
    with -1 for no cluster. `options` are those of `NamingOptions`.
    """
    documents = Documents.of(texts, language)
    tokens = documents.tokens(part(progress, 0, 0.5))
    warn_of(documents.notices)
    given = np.asarray(memberships.toarray() if sp.issparse(memberships) else memberships)
    if given.ndim == 1 and given.dtype.kind in "iu":
        given = one_hot(given, given.max(initial=-1) + 1)
    if given.ndim != 2 or len(given) != len(tokens) or not np.isin(given, (0, 1)).all():
        raise InputError(
            f"memberships must be a yes/no matrix with a row for each of the {len(tokens)} texts, "
            "or a whole number for each."
        )
    names = suggest_names(documents, given == 1, NamingOptions(**options), part(progress, 0.5, 1))
    return [name.text for name in names]


def suggest_names(
    documents: Documents,
    memberships: Bools,
    options: NamingOptions,
    progress: Progress = silent,
    centroids: Mapping[str, Floats] | None = None,
) -> list[ClusterName]:
    """Name each cluster. One that has no words keeps its number."""
    if not documents.are_prose:
        return [ClusterName(name, [], {}) for name in numbered(memberships.shape[1])]
    if options.rule == "thesis" or centroids is not None:
        weighting = TermWeighting(options.scheme, sublinear=False)
        own = weighting if options.rule == "thesis" else None
        return _names(Profiles(documents.tokens(), memberships, own, centroids), options, progress)
    profiles, key = Profiles.of(documents, memberships), (key_of(memberships), options)
    return documents.once("names", key, lambda: _names(profiles, options, progress), progress)


def _names(profiles: Profiles, options: NamingOptions, progress: Progress) -> list[ClusterName]:
    n_clusters = profiles.memberships.shape[1]
    namer = _Namer(profiles, options)
    rankings, top_words = [], []
    for cluster in range(n_clusters):
        progress(cluster / n_clusters)
        namer.progress = part(progress, cluster / n_clusters, (cluster + 1) / n_clusters)
        rankings.append(namer.rank(cluster))
        top_words.append(namer.top_words(cluster))
    chosen = [ranking[:1] for ranking in rankings]
    if options.rule == "contrast":
        # A second phrase says more, but a search for both finds less: dearest in a large cluster.
        readily = [options.fuller_names or namer.breadth(i) <= _SMALL for i in range(n_clusters)]
        chosen = choose_names(rankings, readily)
    return [
        ClusterName(
            ", ".join(name.text for name in names) or number,
            [name.text for name in ranking if name not in names][:8],
            words,
        )
        for names, ranking, words, number in zip(
            chosen, rankings, top_words, numbered(n_clusters), strict=True
        )
    ]


class _Namer:
    """What the clusters of one corpus share while they are named."""

    def __init__(self, profiles: Profiles, options: NamingOptions) -> None:
        self.profiles, self.tokens, self.options = profiles, profiles.tokens, options
        self.progress: Progress = silent
        self._sizes = profiles.memberships.sum(axis=0)
        self.banned = banned_stems(self.tokens, options.banned_words)

    def breadth(self, cluster: int) -> float:
        """A cluster's size, over the mean size."""
        return float(self._sizes[cluster] / max(self._sizes.mean(), 1e-9))

    def top_words(self, cluster: int) -> dict[str, float]:
        contrast = self.profiles.contrast(cluster).round(12)
        contrast[[entry[0] for entry in self.banned if len(entry) == 1]] = 0
        stems = np.flatnonzero(contrast > 0)
        return {
            self.tokens.usual_spellings[stem]: float(contrast[stem])
            for stem in stems[largest(contrast[stems], _TOP_WORDS)]
        }

    def rank(self, cluster: int) -> list[Ranked]:
        """A cluster's best candidates. If there are too few, rarer phrases are let in."""
        sample = self._sample(self.profiles.members(cluster), _SAMPLE_WORDS)
        if not sample.counts.nnz:
            return []
        candidates = self._shared_candidates
        if candidates is None:
            candidates = complete_candidates(sample, self.options.min_frequency, self.progress)
        ranking = self._rank(candidates, cluster, sample)
        ours = self.options.rule == "contrast" and self.options.phrases is None
        if len(ranking) < (_ENOUGH_CANDIDATES if ours else 1):
            known = {name.terms for name in ranking}
            more = self._rank(short_candidates(sample), cluster, sample)
            ranking += [name for name in more if name.terms not in known]
        return sorted(ranking, key=lambda name: -name.score)

    def _rank(self, candidates: Candidates, cluster: int, sample: Tokens) -> list[Ranked]:
        candidates = without_banned(candidates, self.banned)
        if self.options.rule == "thesis":
            centroid = self.profiles.centroid(cluster)
            return nearest_to_centroid(candidates, centroid, self.profiles.weighting, sample)
        members = self.profiles.memberships[:, cluster]
        contrast = self.profiles.contrast(cluster)
        breadth = self.breadth(cluster)
        return most_telling(
            candidates, contrast, members, breadth, self._holders, self._wording, sample
        )

    def _sample(self, documents: Ints, n_words: int) -> Tokens:
        """For our rule, enough of some documents. The thesis's reads them all."""
        if self.options.rule == "thesis":
            return self.tokens.select(documents)
        lengths = np.minimum(np.diff(self.tokens.offsets)[documents], _WORDS_PER_TEXT)
        enough = int(np.searchsorted(np.cumsum(lengths), n_words)) + 1
        return self.tokens.select(documents[:enough], max(_WORDS_PER_TEXT, n_words // enough))

    @cached_property
    def _shared_candidates(self) -> Candidates | None:
        if self.options.phrases is not None:
            candidates = given_candidates(self.tokens, self.options.phrases, self.progress)
        elif self.options.source == "corpus":
            candidates = complete_candidates(
                self._corpus, self.options.min_frequency, self.progress
            )
        else:
            return None
        if self.options.rule == "contrast":  # once, rather than for every cluster
            return candidates.keep(self._wording.well_formed(candidates))
        return candidates

    @cached_property
    def _corpus(self) -> Tokens:
        return self._sample(self.profiles.order, 25 * _SAMPLE_WORDS)

    @cached_property
    def _wording(self) -> Wording:
        return Wording(self._corpus)

    @cached_property
    def _holders(self) -> sp.csr_matrix:
        return self.tokens.counts.sign().T.tocsr().astype(np.float32)
