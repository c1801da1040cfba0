"""Name clusters: list each one's best phrases, and choose one or two of them."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Bools, unit_rows
from ..base.clustering import free_names, numbered, one_hot
from ..base.errors import InputError, warn_of
from ..base.progress import Progress, part, silent
from ..text import find_words
from ..text.documents import Documents, Texts
from ..text.meaning import asked_model, embed
from ..text.terms import non_answers
from ..text.weighting import TermWeighting
from .choice import Ranking
from .options import ClusterName, NamingOptions
from .profiles import Profiles
from .sample import EMBEDDED, Sample, spread
from .shortlist import PhraseTable, Shortlist
from .spelling import listed
from .thesis import nearest_to_centroids

_MOST_PHRASES, _KEY_PHRASES = 2, 9
#: The name of the texts that decline to answer, in any language.
NO_ANSWER = "No answer"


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
    return namer.names(documents, memberships, options.fuller_names, taken, progress)


class _Namer:
    """What the clusters of one corpus share while they are named."""

    def __init__(self, documents: Documents, options: NamingOptions, progress: Progress) -> None:
        self.tokens, self.options = documents.tokens(), options
        self.non_answers = non_answers(self.tokens)
        self.table = PhraseTable(Sample.of(documents), options, progress)

    def names(
        self,
        documents: Documents,
        memberships: Bools,
        fuller: bool,
        taken: Collection[str],
        progress: Progress,
    ) -> list[ClusterName]:
        names, rankings = [ClusterName("", [])] * memberships.shape[1], {}
        for cluster, members in enumerate(memberships.T):
            progress(cluster / len(names))
            if 2 * self.non_answers[members].sum() > members.sum():
                names[cluster] = self._name_of_non_answers(documents, members)
            elif (shortlist := self._shortlist(documents, members, progress)).phrases:
                rankings[cluster] = self._ranking(documents, shortlist, members)

        # The cluster with the best claim to its first phrase chooses first.
        used = {self._stems(name) for name in taken}
        for cluster in sorted(rankings, key=lambda each: -rankings[each].scores.max().round(9)):
            names[cluster] = self._free_name(rankings[cluster], fuller, used)
            used.add(self._stems(names[cluster].text))
        texts = iter(free_names([name.text for name in names if name.text], list(taken)))
        return [replace(name, text=next(texts)) if name.text else name for name in names]

    def _shortlist(self, documents: Documents, members: Bools, progress: Progress) -> Shortlist:
        """A cluster that has none of the given phrases is named by its own."""
        sample, table = self.table.sample.showing(documents, members), self.table
        if sample is not table.sample:
            table = PhraseTable(sample, self.options, progress)
        shortlist = table.shortlist(members)
        if shortlist.phrases or not len(shortlist.rows) or self.options.phrases is None:
            return shortlist
        options = replace(self.options, phrases=None)
        make = partial(PhraseTable, sample, options, progress)
        return documents.once("own phrases", (sample, options), make, progress).shortlist(members)

    def _ranking(self, documents: Documents, shortlist: Shortlist, members: Bools) -> Ranking:
        model = self.options.meaning
        if model is None:
            return Ranking.by_words(shortlist)
        origin = self.table.sample.mean_vector(documents, model)
        texts = documents.read(spread(shortlist.rows, EMBEDDED))
        centroid = unit_rows(embed(model, texts) - origin).mean(axis=0, keepdims=True)
        vectors = embed(model, [phrase.text for phrase in shortlist.phrases]) - origin
        return Ranking.by_meaning(shortlist, unit_rows(vectors), unit_rows(centroid)[0])

    def _free_name(self, ranking: Ranking, fuller: bool, used: set[frozenset[str]]) -> ClusterName:
        """Give the best name that differs from the used ones by more than inflection and order."""
        language, phrases = self.tokens.language, ranking.shortlist.phrases

        def text(chosen: list[int]) -> str:
            return listed([phrases[each].text for each in chosen], language)

        most = _MOST_PHRASES + fuller
        free = (c for c in ranking.names(most, fuller) if self._stems(text(c)) not in used)
        chosen = next(free, ranking.order[:1])
        key_phrases = [text([each]) for each in ranking.key_phrases(chosen, _KEY_PHRASES)]
        return ClusterName(text(chosen), key_phrases)

    def _name_of_non_answers(self, documents: Documents, members: Bools) -> ClusterName:
        """Their key phrases are what they say most often."""
        texts = documents.read(np.flatnonzero(members & self.non_answers))
        said = Counter(sorted(" ".join(text.split()).strip(" .!?").capitalize() for text in texts))
        banned = [self._stems(word) for word in self.options.banned_words]
        phrases = dict.fromkeys([NO_ANSWER, *(text for text, _ in said.most_common(200))])
        allowed = [
            p for p in phrases if not any(each and each <= self._stems(p) for each in banned)
        ]
        return ClusterName(next(iter(allowed), ""), allowed[:_KEY_PHRASES])

    def _stems(self, text: str) -> frozenset[str]:
        return frozenset(stem for *_, stem in find_words(text, self.tokens.language))
