"""The vectors of raw text: for each passage its words, its meaning, and some of its document's."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Bools, Floats, Ints, squared_lengths, unit_rows
from ..base.progress import Progress, part, silent
from ..okm import Centres
from ..text import TermCounts, counts_with_misspellings, find_words, get_language
from ..text.documents import Documents
from ..text.meaning import SentenceModel, embed
from ..text.opinions import opinion_words, tone_directions
from ..text.passages import Passages
from ..text.terms import concealed, term_digest
from ..text.weighting import log_counts
from .corpus import EncodedCorpus, Queries, TrainingSet, Vectorizer
from .counters import Counter, Words
from .rows import WeightedTerms, weigh_terms
from .vectors import Vectors, own_products

#: A passage's vector is its own, plus this many times the mean of its document's passages.
CONTEXT = 2.0
#: The share of meaning in a cosine. The rest is words.
MEANING = 0.6
#: Terms weigh by this power of their IDF. At 1, rare words drown the few words of a passage.
IDF_POWER = 0.5
#: A passage that so many documents have is a formula, and does not count in its document's mean.
REPEATS = 3
#: The weight of words such as "excellent" while clusters are found.
OPINION_WEIGHT = 0.2
#: So many times a query's tone is added to it. Sentence models put "rude" near "polite".
SEED_TONE = 4.0
#: OKM learns from at most so many passages.
TRAINING_SAMPLE = 12_000
_BLOCK = 20_000  # passages that are embedded at a time


@dataclass(frozen=True, eq=False)
class PassageVectorizer(Vectorizer):
    """A vector has length 1, if the terms that the space does not know are counted too.

    Without them, a stray text with one common word would look like a perfect member.
    """

    counter: Counter
    keys: Sequence[str]
    #: (keys,) the weight of each term, and that of any other.
    weights: Floats
    unknown_weight: float
    has_passages: bool = False
    has_thresholds: bool = True
    context: float = CONTEXT
    #: The contents of the passages that many documents repeat.
    repeated: tuple[int, ...] = ()
    sentence_model: SentenceModel | None = None
    #: (dimensions,) the mean vector. All point roughly one way, and what differs is the rest.
    origin: Floats = field(default_factory=lambda: np.zeros(0))
    meaning_share: float = 0.0
    #: The stems of the words that are read as if they were not there.
    ignored: frozenset[str] = frozenset()
    #: The rare terms among the keys. They are stored as digests.
    private: frozenset[str] = frozenset()

    @classmethod
    def fit_transform(
        cls,
        documents: Documents,
        counter: Counter,
        passages: bool,
        model: SentenceModel | None,
        progress: Progress = silent,
        is_exact: bool = False,
    ) -> EncodedCorpus:
        """Learn the terms and the mean meaning of some documents, and give their corpus."""
        reading = part(progress, 0, 0.05 if model else 1)
        counts = counter.count(documents, part(reading, 0, 0.6))
        reading(0.7)
        terms = weigh_terms(counter, counts).vectorizer
        reading(0.8)
        assert isinstance(terms, WeightedTerms)
        n_texts = counts.counted.sum()  # among very few, most words are new and so tell little
        fitted = cls(
            counter,
            terms.keys,
            terms.weighting.idf_**IDF_POWER,
            float(np.log(n_texts + 1) * min(n_texts / 24, 1)) ** IDF_POWER,
            context=CONTEXT,
            has_passages=passages and isinstance(counter, Words),
            has_thresholds=not is_exact,
            ignored=documents.all_tokens().speakers,
            private=terms.private,
        )
        corpus = fitted.transform(documents)
        if fitted.has_passages:
            fitted = replace(fitted, repeated=_repeated(documents, corpus.passages))
        if model is None:
            return corpus.with_vectorizer(fitted)
        sample = fitted._sample(corpus, fitted.counts(corpus).matrix.getnnz(axis=1) > 0)
        done = 0.05 + 0.95 * len(sample) / len(corpus.units)
        texts = fitted._without_ignored(corpus.units.read(sample), documents.language)
        vectors = embed(model, texts, part(progress, 0.05, done))
        # A little short of the mean, so that a text keeps a direction even if it is the only one.
        origin = vectors.sum(axis=0, dtype=float) / (len(vectors) + 0.01)
        fitted = replace(fitted, sentence_model=model, origin=origin, meaning_share=MEANING)
        corpus = corpus.with_vectorizer(fitted)
        corpus.vectors(part(progress, done, 1))
        return corpus

    @property
    def dimensions(self) -> int:
        return len(self.origin)

    def non_answers(self, corpus: EncodedCorpus) -> Bools:
        return self.counts(corpus).non_answers

    def scores_as(self, former: Vectorizer) -> bool:
        """One that was only widened has the same scores."""
        same = ("ignored", "meaning_share", "sentence_model", "has_passages")
        return all(getattr(self, name) == getattr(former, name, None) for name in same)

    def counts(self, corpus: EncodedCorpus) -> TermCounts:
        """Count the terms of each passage."""
        return corpus.units.counts() if self.has_passages else self.counter.count(corpus.documents)

    def encode(self, corpus: EncodedCorpus, progress: Progress) -> Vectors:
        documents = corpus.documents
        if not len(documents):
            empty = Vectors.of_rows(sp.csr_matrix((0, len(self.keys))), True)
            return replace(empty, meaning=np.zeros((0, self.dimensions)))
        read = 0.05 if self.meaning_share else 0.7
        self.counter.count(documents, part(progress, 0, read))
        units = corpus.units
        counts = self.counts(corpus)
        owners = units.owners
        words = self._words(counts, owners)
        has_words = words.getnnz(axis=1) > 0
        has_meaning = has_words & ~counts.non_answers & (self.meaning_share > 0)
        meaning = self._meaning(units, has_meaning, part(progress, read, 1))
        has_meaning &= meaning.any(axis=1)
        progress(1)

        # A long passage says more of its document than a short one, and a formula says little.
        weights = np.sqrt(words.getnnz(axis=1))
        if self.repeated:
            weights[np.isin(counts.contents, self.repeated)] *= 1e-6  # not 0, which is not stored
        weights /= np.maximum(np.bincount(owners, weights), 1)[owners]
        averaging = sp.csr_matrix((self.context * weights, (owners, np.arange(len(owners)))))

        share = self.meaning_share * has_meaning
        mean_meaning = averaging.astype(np.float32) @ meaning
        for start in range(0, len(meaning), _BLOCK):
            progress(1)
            block = slice(start, start + _BLOCK)
            joined = unit_rows(meaning[block] + mean_meaning[owners[block]])
            meaning[block] = joined * np.sqrt(share[block, None])

        context = (averaging @ words).sorted_indices()
        # The sum of a passage's terms and its context is never built: |a + b|² = 1 + 2ab + |b|².
        squares = 1 + 2 * own_products(words, context, owners) + squared_lengths(context)[owners]
        progress(1)
        scale = np.sqrt((1 - share) / squares) * has_words
        terms, context = sp.diags(scale) @ words[:, : len(self.keys)], context[:, : len(self.keys)]
        has_known_words = has_words & (context.getnnz(axis=1) > 0)[owners]
        usable, rows = has_meaning | has_known_words, np.arange(len(documents))
        return Vectors(meaning, terms, owners, rows, usable, context, scale, self.context)

    def encode_seeds(self, queries: Queries) -> Floats:
        words = unit_rows(queries.terms(self.keys) * self.weights ** (1 / IDF_POWER))
        if self.sentence_model is None or not self.meaning_share:
            return np.hstack((np.zeros((len(words), self.dimensions)), words))
        vectors = embed(self.sentence_model, queries.texts).astype(float)
        meaning = unit_rows(queries.groups @ (vectors * ~queries.counts.non_answers[:, None]))
        [common] = unit_rows(self.origin[None])  # what all documents share tells none apart
        meaning -= np.outer(meaning @ common, common)
        praise, complaint = tone_directions(self.sentence_model)
        [tone] = unit_rows((praise - complaint)[None])
        meaning = unit_rows(meaning + SEED_TONE * np.outer(meaning @ tone, tone))
        words *= queries.emphasis[:, None] * (1 - self.meaning_share) ** 0.5
        return unit_rows(np.hstack((meaning * self.meaning_share**0.5, words)))

    def assign(self, centres: Centres, vectors: Vectors) -> tuple[Bools, Floats]:
        if centres.metric != "cosine" or centres.weights is not None:
            return centres.place(vectors.as_rows()[:, : centres.points.shape[1]])
        cosines, lengths = vectors.known_cosines(centres.points)
        assigned, strengths = centres.place_by_products(cosines)
        strengths *= lengths[:, None]
        return assigned, strengths.round(9, out=strengths)

    def terms_of(self, points: Floats) -> Floats:
        return points[:, self.dimensions :]

    def _for_storage(self) -> "PassageVectorizer":
        return replace(self, keys=concealed(self.keys, self.private))

    def training_set(self, corpus: EncodedCorpus, wanted: Bools) -> TrainingSet:
        if not self.has_thresholds:
            return super().training_set(corpus, wanted)
        sample = self._sample(corpus, wanted)
        rows = self._damp_praise_and_complaint(corpus, corpus.vectors().take(sample))
        # A passage that has nothing in common with any other would only blur some centre.
        is_linked = rows[:, rows.getnnz(axis=0) > 1].getnnz(axis=1) > 0
        if is_linked.any():
            sample, rows = sample[is_linked], rows[is_linked]
        owners = corpus.units.owners[sample] if self.has_passages else None
        return TrainingSet(sample, rows, owners, corpus.units.keys[sample], is_exact=False)

    def _damp_praise_and_complaint(self, corpus: EncodedCorpus, vectors: Vectors) -> sp.csr_matrix:
        """Turn opinions down, so that clusters form around things and not around "awful"."""
        if self.sentence_model is not None and self.meaning_share:
            tones = np.linalg.qr((tone_directions(self.sentence_model) - self.origin).T)[0]
            opinion = (1 - OPINION_WEIGHT) * vectors.meaning @ tones @ tones.T
            vectors = replace(vectors, meaning=vectors.meaning - opinion)
        is_opinion = opinion_words(self._labels(corpus), corpus.documents.language)
        weights = np.append(np.ones(self.dimensions), np.where(is_opinion, OPINION_WEIGHT, 1))
        return vectors.as_rows() @ sp.diags(weights)

    def _labels(self, corpus: EncodedCorpus) -> list[str]:
        """Give the word that shows each term: "violins" for the stem "violin"."""
        counts = self.counts(corpus)
        shown = dict(zip(counts.keys, counts.labels, strict=True))
        return [shown.get(key, key) for key in counts.revealed(self.keys)]

    def widened(self, documents: Documents, keywords: Sequence[str] = ()) -> "PassageVectorizer":
        """New terms keep the weight that they had while unknown, so no cosine changes."""
        counts = self.counter.count(documents)
        shared = compress(counts.keys, counts.frequencies > 1)
        known = {*self.keys, *counts.revealed(self.keys)}
        new = sorted(
            key for key in {*keywords, *shared} if known.isdisjoint((key, term_digest(key)))
        )
        if not new or not self.unknown_weight or not self.has_thresholds:
            return self
        weights = np.append(self.weights, np.full(len(new), self.unknown_weight))
        private = self.private | counts.rare_terms.intersection(new)
        return replace(self, keys=[*self.keys, *new], weights=weights, private=private)

    def ignoring(self, stems: frozenset[str]) -> "PassageVectorizer":
        return replace(self, ignored=self.ignored | stems)

    def _words(self, counts: TermCounts, owners: Ints) -> sp.csr_matrix:
        """Give unit rows over the space's terms, and after them the texts' other terms."""
        keys = counts.revealed(self.keys)
        known = counts.for_keys(keys)
        own = set(keys)
        others = [key for key in counts.keys if key not in own]
        other = counts.matrix[:, [key not in own for key in counts.keys]]
        is_lost = (np.bincount(owners, known.getnnz(axis=1)) == 0)[owners]
        if is_lost.any() and isinstance(self.counter, Words):
            lost = replace(counts, matrix=sp.diags(is_lost, dtype=int) @ counts.matrix)
            # A saved vectorizer has only the digests of its private terms.
            common = ["" if key in self.private else key for key in self.keys]
            known += counts_with_misspellings(lost, common, get_language(self.counter.language))
            other = sp.diags(~is_lost | (known.getnnz(axis=1) == 0), dtype=int) @ other
        rows = sp.hstack((known, other), format="csr", dtype=float)
        weights = np.append(self.weights, np.full(len(others), self.unknown_weight or 1e-6))
        weights[[key.lstrip("¬") in self.ignored for key in (*keys, *others)]] = 0
        rows.data = log_counts(rows) * weights[rows.indices]
        rows.eliminate_zeros()
        return unit_rows(rows.sorted_indices())

    def _meaning(self, units: Documents, wanted: Bools, progress: Progress) -> Floats:
        meaning = np.zeros((len(wanted), self.dimensions), np.float32)
        chosen = np.flatnonzero(wanted)
        for start in range(0, len(chosen), _BLOCK):
            assert self.sentence_model is not None
            some = chosen[start : start + _BLOCK]
            step = part(progress, start / len(chosen), (start + len(some)) / len(chosen))
            texts = self._without_ignored(units.read(some, part(step, 0, 0)), units.language)
            vectors = embed(self.sentence_model, texts, step)
            meaning[some] = unit_rows(vectors - self.origin) * vectors.any(axis=1, keepdims=True)
        return meaning

    def _without_ignored(self, texts: list[str], language: str) -> list[str]:
        def kept(text: str) -> str:
            for start, end, stem in reversed(find_words(text, get_language(language))):
                text = text[:start] + text[end:] if stem in self.ignored else text
            return text

        return list(map(kept, texts)) if self.ignored else texts

    def _sample(self, corpus: EncodedCorpus, wanted: Bools) -> Ints:
        """The lowest keys make a sample that stays much the same when a few documents change."""
        units = corpus.units
        owners = units.owners
        counted = self.counter.count(corpus.documents).counted[owners] & wanted
        chosen = np.flatnonzero(counted)
        chosen = chosen[np.argsort(units.keys[chosen], kind="stable")]
        is_kept = np.bincount(owners)[owners[chosen]] == 1  # but a part of a text counts once
        is_kept[np.unique(self.counts(corpus).contents[chosen], return_index=True)[1]] = True
        return np.sort(chosen[is_kept][:TRAINING_SAMPLE])


def _repeated(documents: Documents, passages: Passages) -> tuple[int, ...]:
    """Find the passages that stand in several different documents, beside other passages."""
    is_distinct = np.zeros(len(documents), bool)
    is_distinct[np.unique(documents.keys, return_index=True)[1]] = True
    chosen = (is_distinct & (np.diff(passages.firsts) > 1))[passages.owners]
    contents, counts = np.unique(passages.counts().contents[chosen], return_counts=True)
    return tuple(contents[counts >= REPEATS].tolist())
