"""The phrases that best tell a cluster's documents from the others."""

import math
from dataclasses import dataclass
from itertools import product, starmap

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Bools, Floats, Ints, largest, unit_rows
from ..base.progress import Progress
from ..text.grammar import Grammar
from ..text.passages import Passages
from ..text.pieces import BREAK
from . import candidates as found
from . import rules
from .options import NamingOptions
from .sample import Sample
from .spelling import Speller, are_one_word

_LONGEST = 8  # words of a phrase
_FEWEST_JUDGED, _MOST_JUDGED, _KEPT = 28, 120, 20  # phrases
_READ = 40  # occurrences of a phrase, by which its spelling and its grammar are judged
#: A phrase scores the geometric mean of its terms' F1, times their number and the share of the
#: members that use it, each to a power. So "crude oil" beats "oil" only if many members say so.
_LENGTH, _USE = 0.5, 0.24
#: "wonderful" is a stray word if fewer of the members that have "views" have it too.
_TOGETHER = 0.15
#: Whole documents share the words of their genre, such as "company", which a sentence model also
#: finds apt. So there, a phrase's score is multiplied by its specificity to this power.
_SPECIFICITY = 4


@dataclass(frozen=True, eq=False)
class Phrase:
    text: str
    #: Its terms as they are shown, and their stems.
    words: list[str]
    stems: frozenset[int]
    #: What the rules leave of its score, from 0 to 1.
    quality: float

    @property
    def is_short(self) -> bool:
        """Whether it leaves room for another phrase in a name."""
        return len(self.words) <= 2 or " " not in self.text

    def shares_a_word(self, other: "Phrase") -> bool:
        """Tell whether both have one word, in any form or spelling: "top ups" and "top-up"."""
        pairs = product({*self.words, "".join(self.words)}, {*other.words, "".join(other.words)})
        return bool(self.stems & other.stems) or any(starmap(are_one_word, pairs))


@dataclass(frozen=True, eq=False)
class Shortlist:
    """A cluster's best phrases, best first."""

    phrases: list[Phrase]
    scores: Floats
    #: (phrases, the cluster's documents) which document has all the terms of which phrase.
    covers: Bools
    #: The same, for only the most telling term of each phrase.
    reaches: Bools
    #: (phrases, phrases) the cosine between the terms of the documents that have each phrase.
    contexts: Floats
    #: (phrases,) whether the rules find it poor, or it is rare.
    is_poor: Bools
    #: The cluster's texts that all this was found in.
    rows: Ints


class PhraseTable:
    """The candidates in a sample of the texts, and where they occur."""

    def __init__(self, sample: Sample, options: NamingOptions, progress: Progress) -> None:
        self.sample, self.options = sample, options
        self.rows, self.tokens = sample.rows, sample.tokens
        tokens = sample.tokens
        self.grammar = Grammar(tokens)
        self.speller = Speller(tokens, self.grammar)
        if options.phrases is None:
            parts = [
                found.word_candidates(tokens),
                found.complete_candidates(tokens, 2, progress, _LONGEST),
            ]
            parts += [found.short_candidates(tokens)] if sample.is_small else []
        else:
            parts = [found.given_candidates(tokens, options.phrases, progress)]
        candidates = found.without_banned(found.joined(parts), options.banned_words)
        # A name is shown to clients and saved in clear, and so must not give a person away.
        has_rare_word = sample.is_rare[candidates.stems].any(axis=1)
        self.candidates = candidates.keep(rules.well_formed(candidates) & ~has_rare_word)
        self.lengths = (self.candidates.stems != BREAK).sum(axis=1)
        progress(0)
        phrases, starts = self.candidates.occurrences(tokens)
        # "helpful" in "not very helpful" says the opposite of its text.
        ends = starts + self.lengths[phrases] - 1
        is_true = (tokens.to_negator[starts] >= 0) & (tokens.to_negator[ends] <= 0)
        self.starts, phrases = starts[is_true], phrases[is_true]
        self.offsets = np.searchsorted(phrases, np.arange(len(self.candidates) + 1))
        self.texts = tokens.documents_at(self.starts)
        cells = np.ones(len(phrases), np.float32), self.texts, self.offsets.copy()
        #: (sample, phrases) how often.
        self.counts = sp.csc_matrix(cells, (len(self.rows), len(self.candidates))).tocsr()
        self.counts.sum_duplicates()
        #: (phrases, stems) which has which term.
        self.phrase_terms = self.candidates.counts().sign()

    def shortlist(self, members: Bools) -> Shortlist:
        """Score the phrases of a cluster, whose `members` are given over all texts."""
        rows = np.flatnonzero(members[self.rows])
        grouping = self.sample.grouping(members)
        counts, term_counts = grouping @ self.counts, grouping @ self.sample.terms
        f1 = self.sample.f1_scores(term_counts)
        if not counts.nnz:
            flags, numbers = np.zeros((0, 0), bool), np.zeros((0, 0))
            return Shortlist([], numbers, flags, flags, numbers, flags, self.rows[rows])

        present, is_rare = np.unique(counts.indices), self._are_rare(counts)
        terms, shares = self.phrase_terms[present], counts.getnnz(axis=0)[present] / counts.shape[0]
        sizes = terms.getnnz(axis=1)
        geometric_means = np.exp(terms @ np.log(f1 + 1e-9) / sizes)
        scores = geometric_means * sizes**_LENGTH * shares**_USE  # the phrases' scores
        scores *= np.where(is_rare[present], rules.POOR, 1)
        if self.options.meaning and not isinstance(self.sample.documents, Passages):
            scores *= self._specificities(members)[present] ** _SPECIFICITY
        order = largest(scores.round(9), _MOST_JUDGED)
        present, terms, sizes, scores = present[order], terms[order], sizes[order], scores[order]

        has_term = term_counts.sign().T.tocsr()
        covers = (terms @ has_term).toarray() == sizes[:, None]
        own_terms = np.split(terms.indices, terms.indptr[1:-1])
        reaches = has_term[[own[f1[own].argmax()] for own in own_terms]].toarray() > 0
        scores *= np.minimum(covers.sum(axis=1) / reaches.sum(axis=1) / _TOGETHER, 1)

        phrases = self._judged(present, scores, members)
        qualities = np.array([phrase.quality for phrase in phrases])
        scores, cluster = scores[: len(phrases)] * qualities, self.tokens.select(rows)
        best = [
            place
            for place in largest(scores.round(9), _KEPT).tolist()
            if not found.misleads(cluster, self.candidates.phrase(present[place]))
        ]
        contexts = unit_rows(sp.csr_matrix(covers[best]) @ has_term.T @ sp.diags(f1))
        return Shortlist(
            [phrases[place] for place in best],
            scores[best],
            covers[best],
            reaches[best],
            (contexts @ contexts.T).toarray(),
            (qualities[best] < rules.SECOND_BEST) | is_rare[present[best]],
            self.rows[rows],
        )

    def _judged(self, candidates: Ints, scores: Floats, members: Bools) -> list[Phrase]:
        """Apply the rules to the first candidates, and to more while those might still win."""
        phrases, best = list[Phrase](), 0.0
        rest = np.maximum.accumulate(scores[::-1])[::-1]
        for index, score, promise in zip(candidates.tolist(), scores, rest, strict=True):
            if len(phrases) >= _FEWEST_JUDGED and promise < rules.POOR * best:
                break
            phrases.append(self._phrase(index, members))
            best = max(best, score * phrases[-1].quality)
        return phrases

    def _specificities(self, members: Bools) -> Floats:
        """(phrases,) give the share of the texts outside a cluster that do not have each phrase."""
        others = self.counts[~members[self.rows]]
        return np.asarray(1 - others.getnnz(axis=0) / (others.shape[0] + 1))

    def _are_rare(self, counts: sp.csr_matrix) -> Bools:
        """(phrases,) tell which miss the minimum frequency, which is lower in a tiny cluster."""
        frequency = (self.counts if self.options.source == "corpus" else counts).sum(axis=0).A1
        enough = min(self.options.min_frequency, max(counts.shape[0] / 2, 2))
        return np.asarray((frequency < enough) & (self.options.phrases is None))

    def distinctive(self, members: Bools, count: int) -> list[tuple[str, float, float]]:
        """The phrases that some documents have far more often than the rest of the sample do, with
        their shares of both."""
        own, holders = members[self.rows], self.counts.sign().T.tocsr()
        sizes = max(own.sum(), 1), max((~own).sum(), 1)
        inside, anywhere = holders @ own.astype(np.float32), np.diff(holders.indptr)
        here, there, pooled = inside / sizes[0], (anywhere - inside) / sizes[1], anywhere / len(own)
        z = (here - there) / np.sqrt(pooled * (1 - pooled) * (1 / sizes[0] + 1 / sizes[1]) + 1e-12)
        judged = [p for p in largest(z, _MOST_JUDGED).tolist() if z[p] >= 3 and inside[p] >= 3]
        worth = z * np.where(self.lengths > 1, 1, rules.SECOND_BEST**0.5)
        phrases = {index: self._phrase(index, members) for index in judged}
        best, used = list[int](), set[int]()
        for index in sorted(judged, key=lambda each: -worth[each] * phrases[each].quality ** 0.5):
            if not phrases[index].stems & used and len(best) < count:
                best.append(index)
                used |= phrases[index].stems
        return [(phrases[p].text, float(here[p]), float(there[p])) for p in best]

    def _phrase(self, index: int, members: Bools) -> Phrase:
        """Spell and judge a candidate as some texts have it: "parking", where others say "park"."""
        tokens, stems = self.tokens, self.candidates.phrase(index)
        own = slice(self.offsets[index], self.offsets[index + 1])
        starts = self.starts[own][members[self.rows[self.texts[own]]]]
        starts = starts[:: len(starts) // _READ + 1]
        words, start = self.speller.words(starts, len(stems))
        is_term = tokens.is_term[stems]
        terms = [words[place] for place in np.flatnonzero(is_term & ~tokens.is_version[stems])]
        wording = rules.Wording(tokens, self.grammar, stems, starts, terms)
        if wording.is_request:
            words[1] = ""
        return Phrase(
            self.speller.text(words, start),
            terms,
            frozenset(tokens.plain[stems[is_term]].tolist()),
            math.prod(rule(wording) for rule in rules.RULES),
        )
