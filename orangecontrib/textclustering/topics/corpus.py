"""The topics of documents: all the stages, in order."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from itertools import repeat
from statistics import mode

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Floats, Ints, largest
from ..base.progress import Progress, silent, tracked
from ..base.schema import Stored
from ..text import TermCounts, Tokens, get_language, tokenize
from ..text.documents import Documents
from ..text.parts_of_speech import Tagged, Tagger
from ..text.phrases import index_phrases
from ..text.pieces import BREAK, positions_in
from .cutoff import CutOff
from .syntax import known_phrases, noun_phrases
from .transform import describe, in_context, topics_of_phrase
from .tree import Topic, build_tree
from .word_weights import Section, word_weights

_LONGEST_PHRASE = 5  # words, where complete phrases stand in for noun phrases
_MAX_REMEMBERED = 300_000  # noun phrases

#: A document's tokens and their Penn or Universal tags.
GivenTags = tuple[Sequence[str], Sequence[str]]


@dataclass(frozen=True, eq=False)
class CorpusTopics:
    """The topics of many documents. Columns are sorted, so they ignore the documents' order."""

    #: (documents, topics)
    weights: sp.csr_matrix
    frequencies: sp.csr_matrix
    #: For each topic: its stems, sorted and joined by spaces; and its usual text.
    keys: list[str]
    texts: list[str]

    def __len__(self) -> int:
        return int(self.weights.shape[0])

    @cached_property
    def word_counts(self) -> TermCounts:
        """How often each document has each word in its topics."""
        by_topic = TermCounts.of([key.split(" ") for key in self.keys])
        return replace(by_topic, matrix=(self.frequencies @ by_topic.matrix).sorted_indices())

    def words(self, topic: int) -> frozenset[str]:
        return frozenset(self.keys[topic].split(" "))

    @cached_property
    def corpus_weights(self) -> Floats:
        """(topics,) summed over all documents."""
        return self.total_weights(np.arange(len(self)))

    def total_weights(self, documents: Ints) -> Floats:
        """(topics,) summed over some documents; rounded, so that their order does not matter."""
        return self.weights[documents].sum(axis=0).A1.round(9)

    def tree(self, documents: Ints, limit: int | None = None) -> list[Topic]:
        """Give the tree of one document, or of several together: of all topics, or the heaviest."""
        totals = self.total_weights(documents)
        frequencies = self.frequencies[documents].sum(axis=0).A1
        present = np.flatnonzero(totals)
        return build_tree(
            [
                Topic(self.texts[t], float(totals[t]), int(frequencies[t]), self.words(t))
                for t in present[largest(totals[present], limit or len(present))]
            ]
        )


@dataclass(frozen=True)
class TopicReader(Stored):
    """Finds the topics of documents."""

    language: str = "en"
    cutoff: CutOff = CutOff()  # noqa: RUF009  it is frozen
    #: Complete phrases, as stems, to use where there are no tags.
    phrases: Collection[tuple[str, ...]] | None = None

    @classmethod
    def of(cls, tokens: Tokens, cutoff: CutOff, progress: Progress = silent) -> "TopicReader":
        """Make the reader for some texts. A language with no tagger gets their complete phrases."""
        if tokens.language.code == "en":
            return cls("en", cutoff)
        index = index_phrases(tokens, 2, 1, _LONGEST_PHRASE, progress)
        fits = tokens.is_term | tokens.among(tokens.language.links)
        fits[BREAK] = True  # which fills up the shorter phrases
        usable = index.stems[fits[index.stems].all(axis=1)].tolist()
        phrases = {tuple(tokens.stems[stem] for stem in phrase if stem) for phrase in usable}
        return cls(tokens.language.code, cutoff, phrases)

    def topics(self, documents: Documents, progress: Progress = silent) -> CorpusTopics:
        return self.read(*documents.sections(), progress)

    def count(self, documents: Documents, progress: Progress = silent) -> TermCounts:
        """Count the topics as terms."""
        topics = self.topics(documents, progress)
        return TermCounts(topics.frequencies, topics.keys, topics.texts)

    def read(
        self,
        sections: Sequence[Sequence[str]],
        title: int | None = None,
        tags: Sequence[GivenTags] | None = None,
        progress: Progress = silent,
    ) -> CorpusTopics:
        """Find the topics of documents.

        Parameters
        ----------
        sections : sequence of sequences of str
            The texts of each document.
        title : int, optional
            Which of those is the title.
        tags : sequence, optional
            Each document's tokens and their tags, to use in place of our tagger's.
        progress : callable

        Returns
        -------
        CorpusTopics
        """
        tagger = Tagger(get_language(self.language))
        transform = lru_cache(_MAX_REMEMBERED)(partial(self._transform, tagger))
        spellings: Counter[tuple[str, str]] = Counter()
        keys = []
        weights = []
        frequencies = []
        ends = [0]
        for row, texts in enumerate(tracked(sections, progress, 20)):
            tagged = tagger.with_given_tags(texts, *tags[row]) if tags else map(tagger.tag, texts)
            parsed = [self._parse(text, index == title) for index, text in enumerate(tagged)]
            for weight, text, key, frequency in self._topics(parsed, transform):
                spellings[key, text] += 1
                keys.append(key)
                weights.append(weight)
                frequencies.append(frequency)
            ends.append(len(keys))
        progress(1)

        # The commonest text of each topic comes last, and so stays.
        usual = dict(sorted(spellings, key=lambda pair: (pair[0], spellings[pair], pair[1])))
        columns = positions_in(list(usual), keys)
        shape = len(sections), len(usual)
        return CorpusTopics(
            sp.csr_matrix((weights, columns, ends), shape, float).sorted_indices(),
            sp.csr_matrix((frequencies, columns, ends), shape, float).sorted_indices(),
            list(usual),
            list(usual.values()),
        )

    def _parse(self, text: Tagged, is_title: bool) -> Section:
        if self.phrases is None:
            return Section(text, noun_phrases(text.tags, self.language == "en"), is_title)
        return Section(text, known_phrases(text, self.phrases, _LONGEST_PHRASE), is_title)

    def _topics(
        self, sections: list[Section], transform: Callable[..., list[tuple[str, str]]]
    ) -> list[tuple[float, str, str, int]]:
        """Give the weight, text, key and frequency of each topic of one document."""
        texts_of = defaultdict(list)
        for (words, tags), phrases, _ in sections:
            spellings = tuple([word.spelling for word in words])
            for start, end in phrases:
                for text, key in transform(spellings[start:end], tags[start:end]):
                    texts_of[key].append(text)

        weight_of = word_weights(sections)
        topics = []
        for key, texts in texts_of.items():
            weights = [weight_of[stem] for stem in key.split(" ")]
            commonest = texts[0] if len(texts) == 1 else mode(texts)
            topics.append((round(sum(weights) / len(weights), 9), commonest, key, len(texts)))
        topics.sort(key=lambda topic: (-topic[0], topic[1]))
        return topics[: self.cutoff.kept([weight for weight, *_ in topics])]

    def _transform(
        self, tagger: Tagger, spellings: tuple[str, ...], tags: str
    ) -> list[tuple[str, str]]:
        phrase = tuple(map(in_context, map(tagger.word, spellings), tags, repeat(tagger.language)))
        if self.phrases is None:
            return topics_of_phrase(phrase, tagger.language)
        return [describe(phrase)] if tags[-1] in "np" else []


def extract_topics(
    text: str, title: str = "", *, language: str = "en", cutoff: CutOff | None = None
) -> list[Topic]:
    """Find the topic tree of one document.

    In other languages than English, the phrases that the text repeats stand in for noun phrases.

    Parameters
    ----------
    text, title : str
        The words of the title weigh more.
    language : str
        An ISO 639-1 code.
    cutoff : CutOff, optional
        Which noun phrases are topics. By default, the heaviest that make up 80% of the weight.

    Returns
    -------
    list of Topic
        Parents come before their children, and heavier topics before lighter ones.
    """
    reader = TopicReader.of(tokenize([title, text], language), cutoff or CutOff())
    return reader.read([[title, text]], title=0).tree(np.zeros(1, int))
