"""The topics of documents: all the stages, in order."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import repeat

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Floats, Ints, largest
from ..base.progress import Progress, silent
from ..base.schema import Stored
from ..text import TermCounts, Tokens, get_language, tokenize
from ..text.documents import Documents
from ..text.parts_of_speech import Tagged, Tagger, Word
from ..text.phrases import index_phrases
from .cutoff import CutOff
from .syntax import known_phrases, noun_phrases
from .transform import Stems, describe, in_context, topics_of_phrase
from .tree import Topic, build_tree
from .word_weights import Section, word_weights

_LONGEST_PHRASE = 5  # words, where complete phrases stand in for noun phrases
_MAX_REMEMBERED = 300_000  # noun phrases

#: A topic's text and its stems.
Named = tuple[str, Stems]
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
        rows = [dict.fromkeys(key.split(" "), 1.0) for key in self.keys]
        words = sorted({word for row in rows for word in row})
        by_word = TermCounts.from_rows(rows, words, words).matrix
        return TermCounts((self.frequencies @ by_word).sorted_indices(), words, words)

    def words(self, topic: int) -> frozenset[str]:
        return frozenset(self.keys[topic].split(" "))

    @cached_property
    def corpus_weights(self) -> Floats:
        """(topics,) summed over all documents."""
        return self.total_weights(np.arange(len(self)))

    def total_weights(self, documents: Ints) -> Floats:
        """(topics,) summed over some documents; rounded, so that their order does not matter."""
        return np.asarray(self.weights[documents].sum(axis=0)).ravel().round(9)

    def tree(self, documents: Ints, limit: int | None = None) -> list[Topic]:
        """The tree of one document, or of several together: of all topics, or the heaviest."""
        totals = self.total_weights(documents)
        frequencies = np.asarray(self.frequencies[documents].sum(axis=0)).ravel()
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
        """The reader for some texts. A language with no tagger gets their complete phrases."""
        if tokens.language.code == "en":
            return cls("en", cutoff)
        index = index_phrases(tokens, 2, 1, _LONGEST_PHRASE, progress)
        links = set(tokenize([tokens.language.links], tokens.language.code, detect=False).stems)
        fits = tokens.is_term | [stem in links for stem in tokens.stems]
        usable = index.stems[fits[index.stems].all(axis=1)].tolist()
        phrases = {tuple(tokens.stems[stem] for stem in phrase if stem) for phrase in usable}
        return cls(tokens.language.code, cutoff, phrases)

    def topics(self, documents: Documents, progress: Progress = silent) -> CorpusTopics:
        make = partial(self.read, *documents.sections(), progress)
        return documents.own_memo.once("topics", self, make, progress)

    def count(self, documents: Documents, progress: Progress = silent) -> TermCounts:
        """The topics as terms."""
        topics = self.topics(documents, progress)
        return TermCounts(topics.frequencies, topics.keys, topics.texts)

    def read(
        self,
        sections: Sequence[Sequence[str]],
        title: int | None = None,
        tags: Sequence[GivenTags] | None = None,
        progress: Progress = silent,
        tagger: Tagger | None = None,
    ) -> CorpusTopics:
        """`sections` has each document's texts, of which number `title` is the title.

        A `tagger` that is given saves looking up the words that it has seen.
        """
        tagger = tagger or Tagger(get_language(self.language))
        remembered: dict[str, tuple[Named, ...]] = {}
        columns: dict[Stems, int] = {}
        spellings: Counter[tuple[int, str]] = Counter()
        indices, weights, frequencies, ends = [], [], [], [0]
        for row, texts in enumerate(sections):
            if row % 20 == 0:
                progress(row / len(sections))
            if len(remembered) > _MAX_REMEMBERED:
                remembered.clear()
            tagged = (
                map(tagger.tag, texts)
                if tags is None
                else tagger.with_given_tags(texts, *tags[row])
            )
            parsed = [self._parse(text, index == title) for index, text in enumerate(tagged)]
            for (text, words), weight, frequency in self._topics(parsed, remembered):
                column = columns.setdefault(words, len(columns))
                spellings[column, text] += 1
                indices.append(column)
                weights.append(weight)
                frequencies.append(frequency)
            ends.append(len(indices))

        progress(1)
        keys = [" ".join(words) for words in columns]
        usual = [(0, "")] * len(keys)
        for (column, text), count in spellings.items():
            usual[column] = max(usual[column], (count, text))
        progress(1)
        order = sorted(range(len(keys)), key=keys.__getitem__)
        places, shape = np.argsort(order)[np.array(indices, int)], (len(sections), len(keys))
        matrices = (sp.csr_matrix((v, places, ends), shape, float) for v in (weights, frequencies))
        return CorpusTopics(
            next(matrices).sorted_indices(),
            next(matrices).sorted_indices(),
            [keys[column] for column in order],
            [usual[column][1] for column in order],
        )

    def _parse(self, text: Tagged, is_title: bool) -> Section:
        if self.phrases is None:
            return Section(text, noun_phrases(text.tags, self.language == "en"), is_title)
        return Section(text, known_phrases(text, self.phrases, _LONGEST_PHRASE), is_title)

    def _topics(
        self, sections: list[Section], remembered: dict[str, tuple[Named, ...]]
    ) -> list[tuple[Named, float, int]]:
        """One document's topics, each with its weight and frequency."""
        found = defaultdict(list)
        for section in sections:
            words, tags = section.text.words, section.text.tags
            spellings = [word.spelling for word in words]
            for start, end in section.phrases:
                key = " ".join([tags[start:end], *spellings[start:end]])
                if key not in remembered:
                    remembered[key] = tuple(self._transform(words[start:end], tags[start:end]))
                for text, stems in remembered[key]:
                    found[stems].append(text)
        weight_of = word_weights(sections).__getitem__
        topics = [
            (
                (_most_common(texts), stems),
                round(sum(map(weight_of, stems)) / len(stems), 9),
                len(texts),
            )
            for stems, texts in found.items()
        ]
        topics.sort(key=lambda topic: (-topic[1], topic[0][0]))
        return topics[: self.cutoff.kept([weight for _, weight, _ in topics])]

    def _transform(self, words: list[Word], tags: str) -> list[Named]:
        language = get_language(self.language)
        phrase = tuple(map(in_context, words, tags, repeat(language)))
        if self.phrases is None:
            return topics_of_phrase(phrase, language)
        return [describe(phrase)] if tags[-1] in "np" else []


def _most_common(texts: list[str]) -> str:
    return texts[0] if len(texts) == 1 else Counter(texts).most_common(1)[0][0]


def extract_topics(
    text: str, title: str = "", *, language: str = "en", cutoff: CutOff | None = None
) -> list[Topic]:
    """The topic tree of one document: parents before their children, heavier before lighter.

    In other languages than English, the phrases that the text repeats stand in for noun phrases.
    """
    reader = TopicReader.of(tokenize([title, text], language), cutoff or CutOff())
    return reader.read([[title, text]], title=0).tree(np.zeros(1, int))
