"""The phrases that best tell a cluster's documents from the others."""

import math
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Bools, Floats, Ints, largest, ranges
from ..base.progress import Progress
from ..text import Tokens
from ..text.grammar import Grammar
from ..text.phrases import usual_starts
from . import candidates as found
from . import rules
from .options import NamingOptions
from .passages import repeated_passages

_WORDS_PER_TEXT = 400
_LONGEST = 8  # words of a phrase
FEW_WORDS = 3000  # so few texts repeat little, and every pair of words is a candidate
_JUDGED, _KEPT = 60, 24  # phrases


@dataclass(frozen=True, eq=False)
class Shortlist:
    """A cluster's best phrases."""

    texts: list[str]
    #: The stems of each one's terms.
    terms: list[frozenset[int]]
    #: (phrases, the cluster's documents) which has which.
    covers: Bools
    #: (phrases,) the worth of a document that a phrase covers: F1's, times the rules' factors.
    worth: Floats
    #: (phrases,) whether the rules find it poor, or it is rare.
    is_poor: Bools

    @property
    def scores(self) -> Floats:
        return self.worth * self.covers.sum(axis=1)


class PhraseTable:
    """The candidates in a sample of the documents, and where they occur."""

    def __init__(
        self, tokens: Tokens, rows: Ints, options: NamingOptions, progress: Progress
    ) -> None:
        self.rows, self.options = rows, options
        self.tokens = tokens = tokens.select(
            rows, max(_WORDS_PER_TEXT, 20_000 // max(len(rows), 1))
        )
        self.grammar, self._factors = Grammar(tokens), dict[int, float]()
        if options.phrases is None:
            parts = [
                found.word_candidates(tokens),
                found.complete_candidates(tokens, 2, progress, _LONGEST),
            ]
            parts += [found.short_candidates(tokens)] if len(tokens.words) < FEW_WORDS else []
        else:
            parts = [found.given_candidates(tokens, options.phrases, progress)]
        candidates = found.without_banned(found.joined(parts), options.banned_words)
        self.candidates = candidates.keep(rules.well_formed(candidates))
        self.lengths = (self.candidates.stems != 0).sum(axis=1)
        progress(0)
        phrases, starts = self.candidates.occurrences(tokens)
        ends, passages = starts + self.lengths[phrases] - 1, repeated_passages(tokens)
        # "helpful" in "not very helpful" says the opposite of its text.
        is_negated = (starts + tokens.to_negator[starts] < starts) | (tokens.to_negator[ends] > 0)
        true = ~passages[starts] & ~passages[ends] & ~is_negated
        self.starts, phrases = starts[true], phrases[true]
        self.offsets = np.searchsorted(phrases, np.arange(len(self.candidates) + 1))
        self.texts = tokens.documents_at(self.starts)
        cells = np.ones(len(phrases), np.float32), self.texts.copy(), self.offsets.copy()
        #: (phrases, sample) how often.
        self.counts = sp.csr_matrix(cells, (len(self.candidates), len(rows)))
        self.counts.sum_duplicates()
        self.holders = self.counts.sign()

    def shortlist(self, members: Bools) -> Shortlist:
        """`members` is over all documents."""
        own = members[self.rows]
        inside = self.holders @ own.astype(np.float32)
        worth = 2 / (np.diff(self.holders.indptr) + max(own.sum(), 1))
        frequency = self.counts @ (own | (self.options.source == "corpus")).astype(np.float32)
        enough = min(self.options.min_frequency, max(own.sum() / 2, 2))  # less in a tiny cluster
        is_rare = (frequency < enough) & (self.options.phrases is None)
        promise = inside * worth * np.where(is_rare, rules.POOR, 1)
        judged = np.flatnonzero(promise)
        judged = judged[
            largest((promise * np.where(self.lengths > 1, 1, rules.SECOND_BEST))[judged], _JUDGED)
        ]
        factors = np.array([self._factor(phrase) for phrase in judged.tolist()])
        order = largest((promise[judged] * factors).round(9), _KEPT)
        best, cluster = judged[order], self.tokens.select(np.flatnonzero(own))
        is_true = [
            not (
                cluster.to_negator.any()
                and found.is_mostly_negated(cluster, self.candidates.phrase(phrase))
            )
            and not found.takes_sides(cluster, self.candidates.phrase(phrase))
            for phrase in best
        ]
        best, order = best[is_true], order[is_true]
        terms = (self.candidates.phrase(phrase) for phrase in best)
        return Shortlist(
            [
                self.tokens.spell(*each)
                for each in zip(self._usual(best, own), self.lengths[best], strict=True)
            ],
            [
                frozenset(self.tokens.plain[stems[self.tokens.is_term[stems]]].tolist())
                for stems in terms
            ],
            self.holders[best].astype(bool).toarray()[:, own],
            promise[best] * factors[order] / inside[best],
            (factors[order] <= rules.POOR) | is_rare[best],
        )

    def distinctive(self, members: Bools, count: int) -> list[tuple[str, float, float]]:
        """The phrases that some documents have far more often than the rest of the sample do, with
        their shares of both."""
        own = members[self.rows]
        sizes = max(own.sum(), 1), max((~own).sum(), 1)
        inside, anywhere = self.holders @ own.astype(np.float32), np.diff(self.holders.indptr)
        here, there, pooled = inside / sizes[0], (anywhere - inside) / sizes[1], anywhere / len(own)
        z = (here - there) / np.sqrt(pooled * (1 - pooled) * (1 / sizes[0] + 1 / sizes[1]) + 1e-12)
        judged = [p for p in largest(z, _JUDGED).tolist() if z[p] >= 3 and inside[p] >= 3]
        best, used = list[int](), set[int]()
        for phrase in sorted(judged, key=lambda each: -z[each] * self._factor(each) ** 0.5):
            terms = {s for s in self.candidates.phrase(phrase).tolist() if self.tokens.is_term[s]}
            if not terms & used and len(best) < count:
                best.append(phrase)
                used |= terms
        starts = self._usual(np.array(best, int), own)
        return [
            (
                self.tokens.spell(start, self.lengths[phrase]),
                float(here[phrase]),
                float(there[phrase]),
            )
            for start, phrase in zip(starts, best, strict=True)
        ]

    def _usual(self, phrases: Ints, texts: Bools) -> Ints:
        """Where each phrase has the spelling that some texts mostly give it."""
        places = ranges(self.offsets[phrases], np.diff(self.offsets)[phrases])
        which = np.repeat(np.arange(len(phrases)), np.diff(self.offsets)[phrases])
        kept = texts[self.texts[places]]
        return usual_starts(
            self.tokens, self.starts[places[kept]], which[kept], self.lengths[phrases]
        )

    def _factor(self, phrase: int) -> float:
        if phrase not in self._factors:
            starts = self.starts[self.offsets[phrase] : self.offsets[phrase + 1]][:100]
            plainest = self.tokens.in_capitals[self.tokens.words[starts]].argsort(kind="stable")
            wording = rules.Wording(
                self.tokens, self.grammar, self.candidates.phrase(phrase), starts[plainest]
            )
            self._factors[phrase] = math.prod(rule(wording) for rule in rules.RULES)
        return self._factors[phrase]
