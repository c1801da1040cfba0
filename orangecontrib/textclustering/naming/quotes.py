"""Summarise a cluster with a few of its own sentences, which cover its main topics."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Bools, Ints, largest
from ..base.progress import Progress, silent
from ..text import plain_text, split_sentences
from ..text.documents import Documents
from ..text.parts_of_speech import Tagger
from ..text.words import is_term
from ..topics.corpus import TopicReader
from ..topics.cutoff import CutOff
from .profiles import Profiles

_DOCUMENTS = 10  # the most typical of a cluster
_CHARACTERS = 1200  # of each
_TOPICS = 25
_SENTENCES = 3
_FEWEST_WORDS, _MOST_WORDS = 6, 45
_REPEATED = 0.5  # a sentence with this share of its terms in an earlier one says nothing new


@dataclass(frozen=True)
class Quote:
    """A sentence of a summary."""

    text: str
    #: The row of the document that it stands in.
    document: int


@dataclass(frozen=True)
class _Sentence:
    quote: Quote
    terms: frozenset[str]
    n_words: int
    #: Whether it starts where a sentence does.
    is_whole: bool


def as_text(summary: list[Quote]) -> str:
    """A summary in which each sentence is followed by its document's row number, from 1."""
    return " ".join(f"{quote.text} [{quote.document + 1}]" for quote in summary)


def summarize(
    documents: Documents,
    memberships: Bools,
    progress: Progress = silent,
    only: Sequence[int] | None = None,
) -> list[list[Quote]]:
    """Two or three quotes for each cluster, or `only` for some."""
    clusters = range(memberships.shape[1]) if only is None else only
    if not documents.are_prose:
        return [[] for _ in clusters]
    tagger = documents.once("tagger", None, lambda: Tagger(documents.tokens().language))
    return _summaries(
        documents.texts, Profiles.of(documents, memberships), clusters, tagger, progress
    )


def _summaries(
    texts: Sequence[str],
    profiles: Profiles,
    clusters: Sequence[int],
    tagger: Tagger,
    progress: Progress,
) -> list[list[Quote]]:
    tokens, summaries = profiles.tokens, list[list[Quote]]()
    stem_index = {stem: index for index, stem in enumerate(tokens.stems)}
    for cluster in clusters:
        progress(len(summaries) / len(clusters))
        rows = profiles.most_typical(cluster, _DOCUMENTS)
        prose = (plain_text(texts[row][: 20 * _CHARACTERS]) for row in rows)
        starts = [text[:_CHARACTERS] for text in prose]
        reader = TopicReader.of(tokens.select(rows, _CHARACTERS // 5), CutOff())
        topics = reader.read([[start] for start in starts], tagger=tagger)
        # A topic matters if it is heavy here, and its words set this cluster apart.
        contrast = np.append(np.maximum(profiles.contrast(cluster), 0), 0)
        words = [topics.words(topic) for topic in range(len(topics.keys))]
        telling = [
            sum(contrast[stem_index.get(stem, -1)] for stem in each) / len(each) for each in words
        ]
        weights = (np.sqrt(topics.corpus_weights) * (np.array(telling) + 1e-3) ** 2).round(12)
        main = {words[topic]: weights[topic] for topic in largest(weights, _TOPICS)}
        summaries.append(_cover(main, _sentences(rows, starts, tagger)))
    return summaries


def _sentences(rows: Ints, texts: list[str], tagger: Tagger) -> list[_Sentence]:
    """The sentences of some texts. One that runs on, as in texts with no full stops, is cut up."""
    found = []
    for row, text in zip(rows.tolist(), texts, strict=True):
        sentences = split_sentences(text, tagger.language)
        if len(text) == _CHARACTERS and len(sentences) > 1:
            sentences.pop()  # it was cut short
        for sentence in sentences:
            words = tagger.find_words(sentence)
            step = len(words) + 1 if len(words) <= 2 * _MOST_WORDS else _MOST_WORDS
            for first in range(0, len(words), step):
                piece = words[first : first + step]
                quoted = (
                    sentence if len(piece) == len(words) else sentence[piece[0][0] : piece[-1][1]]
                )
                terms = frozenset(stem for *_, stem in piece if is_term(stem))
                found.append(_Sentence(Quote(quoted, row), terms, len(piece), not first))
    return found


def _cover(topics: dict[frozenset[str], float], sentences: list[_Sentence]) -> list[Quote]:
    """Again and again, take the sentence that adds the most weight of topics for its length."""

    def worth(sentence: _Sentence) -> float:
        gain = sum(weight for words, weight in topics.items() if words <= sentence.terms)
        length = max(sentence.n_words, 16) ** 0.8 * max(sentence.n_words / _MOST_WORDS, 1)
        is_fragment = (
            not sentence.is_whole
            or sentence.n_words < _FEWEST_WORDS
            or sentence.quote.text.isupper()
        )
        return gain / length * (0.3 if is_fragment else 1)

    summary: list[Quote] = []
    while sentences and len(summary) < _SENTENCES:
        best = max(sentences, key=worth)
        if len(summary) > 1 and not worth(best):
            break
        summary.append(best.quote)
        # A topic that is covered counts for little, but enough to keep to the subject.
        topics = {
            words: weight * (0.2 if words <= best.terms else 1) for words, weight in topics.items()
        }
        new = [
            s
            for s in sentences
            if len(s.terms & best.terms) < _REPEATED * min(len(s.terms), len(best.terms))
        ]
        new = new or [s for s in sentences if len(summary) < 2 and s.terms != best.terms]
        sentences = [s for s in new if s.quote.document != best.quote.document] or new
    return summary
