"""Name clusters: list each one's best phrases, and put a few of them together."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Bools, Floats, Ints, fingerprints, largest, unit_rows
from ..base.clustering import free_names, numbered, one_hot
from ..base.errors import InputError, warn_of
from ..base.progress import Progress, part, silent
from ..text import find_words
from ..text.documents import Documents, Texts
from ..text.meaning import asked_model, embed
from ..text.weighting import TermWeighting
from .choice import best_first
from .options import ClusterName, NamingOptions
from .profiles import Profiles
from .rules import SECOND_BEST
from .shortlist import FEW_WORDS, PhraseTable, Shortlist
from .thesis import nearest_to_centroids

_SAMPLE_WORDS = 300_000  # in which phrases are looked for
_FEW_MEMBERS, _EMBEDDED = 12, 80  # documents of a cluster
_MOST_PHRASES, _KEY_PHRASES = 3, 9
_NEARLY_ALL = 0.85  # of the members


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
    with -1 for no cluster. `options` are those of `NamingOptions`, with `meaning` as in
    `cluster_documents`. A cluster with no words keeps its number.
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
    meaning = options.pop("meaning", False)
    model = asked_model(meaning, documents, progress) if meaning else None
    names = suggest_names(
        documents, given == 1, NamingOptions(**options, meaning=model), part(progress, 0.5, 1)
    )
    return [name.text or number for name, number in zip(names, numbered(len(names)), strict=True)]


def suggest_names(
    documents: Documents,
    memberships: Bools,
    options: NamingOptions,
    progress: Progress = silent,
    taken: Collection[str] = (),
    profiles: Profiles | None = None,
) -> list[ClusterName]:
    """Names that differ from those that are `taken`. The thesis's rule looks at `profiles`."""
    if not documents.are_prose:
        return [ClusterName("", [])] * memberships.shape[1]
    if not documents.tokens().counts.nnz:
        raise InputError("The texts have no words to make names of: only stop words, or nothing.")
    if options.rule == "thesis":
        weighting = TermWeighting(options.scheme, sublinear=False)
        profiles = profiles or Profiles(documents.tokens(), memberships, weighting)
        return nearest_to_centroids(profiles, options, progress)
    key = replace(options, fuller_names=False)
    namer = documents.once("namer", key, lambda: _Namer(documents, key, progress), progress)
    return namer.names(documents, memberships, options.fuller_names, set(taken), progress)


class _Namer:
    """What the clusters of one corpus share while they are named."""

    def __init__(self, documents: Documents, options: NamingOptions, progress: Progress) -> None:
        self.tokens, self.counts, self.options = documents.tokens(), documents.counts(), options
        #: Without near copies, in an order that looks random but depends on the content alone.
        self.order = np.argsort(fingerprints(self.tokens.counts), kind="stable")
        lengths = np.diff(self.tokens.offsets).clip(max=400)
        counted = self.order[self.counts.counted[self.order]]
        if lengths.sum() < FEW_WORDS:  # where each text matters
            counted = self.order[~self.counts.non_answers[self.order]]
        sample = counted[np.cumsum(lengths[counted]) <= _SAMPLE_WORDS]
        self.table = PhraseTable(self.tokens, sample, options, progress)
        self._origin: Floats | None = None

    def names(
        self,
        documents: Documents,
        memberships: Bools,
        fuller: bool,
        taken: set[str],
        progress: Progress,
    ) -> list[ClusterName]:
        lists = []
        for done, members in enumerate(memberships.T):
            progress(done / memberships.shape[1] / 2)
            lists.append(self._shortlist(members, progress))
        names, leads = [ClusterName("", [])] * len(lists), set[frozenset[int]]()
        # The cluster with the best claim to its first phrase chooses first.
        claims = np.array([phrases.scores.max(initial=0) for phrases in lists])
        for done, cluster in enumerate(largest(claims.round(9), len(lists))):
            progress(0.5 + done / len(lists) / 2)
            phrases, members = lists[cluster], memberships[:, cluster]
            if 2 * self.counts.non_answers[members].sum() > members.sum():
                texts, count = self._non_answers(documents, members)
            elif phrases.texts:
                appeal = np.array([SECOND_BEST if terms in leads else 1 for terms in phrases.terms])
                closeness = self._closeness(documents, phrases, members)
                ranked = list(islice(best_first(phrases, closeness, appeal), _KEY_PHRASES))
                leads.add(phrases.terms[ranked[0][0]])
                texts = [phrases.texts[index] for index, _ in ranked]
                count = _MOST_PHRASES if fuller else _phrases_needed(phrases, ranked)
            else:
                continue
            names[cluster] = ClusterName(_free_name(texts, min(count, _MOST_PHRASES), taken), texts)
            taken.add(names[cluster].text)
        return names

    def _shortlist(self, members: Bools, progress: Progress) -> Shortlist:
        """A cluster that the sample has missed, or that repeats nothing, is looked at by itself."""
        phrases, seen = self.table.shortlist(members), members[self.table.rows].sum()
        own = self.order[(members & ~self.counts.non_answers)[self.order]][:200]
        is_missed = seen < min(_FEW_MEMBERS, (members & self.counts.counted).sum() / 2)
        if len(own) and (is_missed or not phrases.texts):
            others = self.table.rows[~members[self.table.rows]][: 4 * len(own)]
            options = self.options if is_missed else replace(self.options, phrases=None)
            return PhraseTable(self.tokens, np.append(own, others), options, progress).shortlist(
                members
            )
        return phrases

    def _closeness(self, documents: Documents, phrases: Shortlist, members: Bools) -> Floats:
        """(phrases,) the mean cosine with some members, by meaning. With no model, 1."""
        if (model := self.options.meaning) is None:
            return np.ones(len(phrases.texts))

        def vectors(chosen: Bools, count: int) -> Floats:
            rows: Ints = np.flatnonzero(chosen & self.counts.counted)
            rows = rows if len(rows) else np.flatnonzero(chosen)
            lowest = rows[largest(-documents.keys[rows], count)]  # which clustering has embedded
            return embed(model, documents.read(lowest)).astype(np.float32)

        if self._origin is None:
            everyone = vectors(np.ones(len(members), bool), 4 * _EMBEDDED)
            self._origin = everyone.sum(axis=0) / (len(everyone) + 1)
        own, texts = embed(model, phrases.texts), vectors(members, _EMBEDDED)
        cosines = unit_rows(own - self._origin) @ unit_rows(texts - self._origin).T
        return cosines.clip(1e-3).mean(axis=1)

    def _non_answers(self, documents: Documents, members: Bools) -> tuple[list[str], int]:
        """They are named by what they say most often."""

        def stems(text: str) -> tuple[str, ...]:
            return tuple(stem for *_, stem in find_words(text, self.tokens.language))

        rows = np.flatnonzero(members & self.counts.non_answers)
        said = Counter(sorted(" ".join(text.split()).strip(" .!") for text in documents.read(rows)))
        banned = {stem for word in self.options.banned_words for stem in stems(word)}
        kinds: dict[tuple[str, ...], list] = {}
        for text, count in said.most_common(200):
            if not banned & set(stems(text)):
                kinds.setdefault(stems(text), [text, 0])[1] += count
        ranked = sorted(kinds.values(), key=lambda kind: -kind[1])[:_KEY_PHRASES]
        return [text for text, _ in ranked], max(sum(n > 0.15 * len(rows) for _, n in ranked), 1)


def _phrases_needed(phrases: Shortlist, ranked: list[tuple[int, float]]) -> int:
    """A phrase of several words that nearly all members have says it all."""
    first = ranked[0][0]
    if len(phrases.terms[first]) > 1 and phrases.covers[first].mean() >= _NEARLY_ALL:
        return 1
    return 1 + [*(adds >= 1 for _, adds in ranked[1:]), False].index(False)


def _free_name(phrases: list[str], count: int, taken: set[str]) -> str:
    """With more phrases, or other ones, if another cluster has those."""
    wishes = [phrases[:size] for size in range(count, _MOST_PHRASES + 1)]
    wishes += [[*phrases[: _MOST_PHRASES - 1], other] for other in phrases[_MOST_PHRASES:]]
    used = {frozenset(name.casefold().split(", ")) for name in taken}
    free = (wish for wish in wishes if frozenset(map(str.casefold, wish)) not in used)
    return free_names([", ".join(next(free, wishes[0]))], list(taken))[0] if phrases else ""
