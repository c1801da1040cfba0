"""Our rule for names: list each one's best phrases, and choose one or two of them."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from typing import ClassVar

import numpy as np

from ..base.arrays import Bools, unit_rows
from ..base.clustering import free_names
from ..base.progress import Progress
from ..text import find_words
from ..text.meaning import embed
from ..text.terms import non_answers
from .choice import Ranking
from .options import ClusterName, NamingOptions
from .sample import EMBEDDED, Sample, spread
from .shortlist import PhraseTable, Shortlist
from .spelling import listed

_MOST_PHRASES, _KEY_PHRASES = 2, 9
#: The name of the texts that decline to answer, in any language.
NO_ANSWER = "No answer"


class ContrastNamer:
    """Finds the phrases that tell a cluster from the others."""

    reads_passages: ClassVar[bool] = True

    def __init__(self, sample: Sample, options: NamingOptions, progress: Progress) -> None:
        self.documents = sample.documents
        self.tokens = sample.documents.tokens()
        self.options = options
        self.non_answers = non_answers(self.tokens)
        self.table = PhraseTable(sample, options, progress)

    def names(
        self, memberships: Bools, taken: Collection[str], progress: Progress
    ) -> list[ClusterName]:
        names = [ClusterName("", [])] * memberships.shape[1]
        rankings = {}
        for cluster, members in enumerate(memberships.T):
            progress(cluster / len(names))
            if 2 * self.non_answers[members].sum() > members.sum():
                names[cluster] = self._name_of_non_answers(members)
            elif (shortlist := self._shortlist(members, progress)).phrases:
                rankings[cluster] = self._ranking(shortlist)

        # The cluster with the best claim to its first phrase chooses first.
        used = {self._stems(name) for name in taken}
        for cluster in sorted(rankings, key=lambda each: -rankings[each].scores.max().round(9)):
            names[cluster] = self._distinct_name(rankings[cluster], used)
            used.add(self._stems(names[cluster].text))
        texts = iter(free_names([name.text for name in names if name.text], list(taken)))
        return [replace(name, text=next(texts)) if name.text else name for name in names]

    def _shortlist(self, members: Bools, progress: Progress) -> Shortlist:
        """A cluster that has none of the given phrases is named by its own."""
        sample = self.table.sample.with_enough_of(members)
        is_same = sample is self.table.sample
        table = self.table if is_same else PhraseTable(sample, self.options, progress)
        shortlist = table.shortlist(members)
        if shortlist.phrases or not len(shortlist.rows) or self.options.phrases is None:
            return shortlist
        return PhraseTable(sample, replace(self.options, phrases=None), progress).shortlist(members)

    def _ranking(self, shortlist: Shortlist) -> Ranking:
        model = self.options.meaning
        if model is None:
            return Ranking.by_words(shortlist)
        origin = self.table.sample.mean_vector(model)
        texts = self.documents.read(spread(shortlist.rows, EMBEDDED))
        centroid = unit_rows(embed(model, texts) - origin).mean(axis=0, keepdims=True)
        vectors = embed(model, [phrase.text for phrase in shortlist.phrases]) - origin
        return Ranking.by_meaning(shortlist, unit_rows(vectors), unit_rows(centroid)[0])

    def _distinct_name(self, ranking: Ranking, used: set[frozenset[str]]) -> ClusterName:
        """Give the best name that differs from the used ones by more than inflection and order."""
        language = self.tokens.language
        phrases = ranking.shortlist.phrases

        def text(chosen: list[int]) -> str:
            return listed([phrases[each].text for each in chosen], language)

        fuller = self.options.fuller_names
        most = _MOST_PHRASES + 1 if fuller else _MOST_PHRASES
        free = (c for c in ranking.names(most, fuller) if self._stems(text(c)) not in used)
        chosen = next(free, ranking.order[:1])
        key_phrases = [text([each]) for each in ranking.key_phrases(chosen, _KEY_PHRASES)]
        return ClusterName(text(chosen), key_phrases)

    def _name_of_non_answers(self, members: Bools) -> ClusterName:
        """Their key phrases are what they say most often."""
        texts = self.documents.read(np.flatnonzero(members & self.non_answers))
        said = Counter(sorted(" ".join(text.split()).strip(" .!?").capitalize() for text in texts))
        banned = [self._stems(word) for word in self.options.banned_words]
        phrases = dict.fromkeys([NO_ANSWER, *(text for text, _ in said.most_common(200))])
        allowed = [
            p for p in phrases if not any(each and each <= self._stems(p) for each in banned)
        ]
        return ClusterName(next(iter(allowed), ""), allowed[:_KEY_PHRASES])

    def _stems(self, text: str) -> frozenset[str]:
        return frozenset(stem for *_, stem in find_words(text, self.tokens.language))
