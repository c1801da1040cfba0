"""Find the topics of a table's documents, and cluster by them."""

from dataclasses import dataclass

import numpy as np
from Orange.data import Table

from ..clustering import Clustering
from ..progress import Progress, part, silent
from ..text import TermCounts, Tokens
from ..topics import CorpusTopics, CutOff, Topic, TopicReader
from ..topics.clusters import PaperCentres, WordCentres
from .building import mark_as_words, new_table
from .counting import Counted
from .preprocessed import Preprocessing, is_preprocessed
from .texts import TextSource, title_column


@dataclass(frozen=True, eq=False)
class TopicSource:
    """Reads the topics of a table, and of new documents in the same way."""

    text: TextSource
    reader: TopicReader
    #: Which of the text's columns is the title.
    title: int | None
    #: For a corpus that came with tags: how to tag more.
    tagging: Preprocessing | None

    def read(self, data: Table, progress: Progress = silent) -> CorpusTopics:
        tags = None
        if self.tagging is not None:
            is_tagged = is_preprocessed(data, self.text) and data.pos_tags is not None
            corpus = data if is_tagged else self.tagging.tagged(self.text.texts(data))
            if corpus.pos_tags is not None:
                tags = list(zip(corpus.tokens, corpus.pos_tags, strict=True))
        sections = list(zip(*self.text.sections(data), strict=True))
        return self.reader.read(sections, self.title, tags, progress)

    def __call__(self, data: Table) -> TermCounts:
        return self.read(data).counts()


@dataclass(frozen=True, eq=False)
class TableTopics:
    """The topics of a table."""

    source: TopicSource
    tokens: Tokens
    topics: CorpusTopics
    description: str
    notices: tuple[str, ...]

    @classmethod
    def find(
        cls, data: Table, text: TextSource, cutoff: CutOff, progress: Progress
    ) -> "TableTopics":
        tokens = text.tokens(data, part(progress, 0, 0.1))  # which also settles the language
        language, notices = tokens.language, tokens.notices
        reader, tagging, what = TopicReader(language.code, cutoff), None, "Noun phrases"
        if is_preprocessed(data, text) and data.pos_tags is not None:
            tagging, what = Preprocessing(data), "Noun phrases, by the corpus's own tags,"
        elif language.code != "en":
            reader, what = (
                reader.with_phrases_of(tokens, part(progress, 0.1, 0.2)),
                "Complete phrases",
            )
            notices += (
                f"There is no tagger for {language.name}, so complete phrases are used as topics. "
                "To get noun phrases, tag the corpus in Preprocess Text.",
            )
        title = title_column(data)
        has_title = title is not None and title.name in text.columns and len(text.columns) > 1
        place = text.columns.index(title.name) if title is not None and has_title else None
        source = TopicSource(text, reader, place, tagging)
        topics = source.read(data, part(progress, 0.2, 1))
        return cls(source, tokens, topics, f"{what} of {text.describe(language.code)}", notices)

    def as_terms(self) -> Counted:
        """For Term Weighting."""
        return Counted(self.topics.counts(), self.source, self.description, self.notices)


@dataclass(frozen=True, eq=False)
class TopicPlacer:
    """Puts new documents in clusters by topics."""

    source: TopicSource
    rule: PaperCentres | WordCentres
    names: list[str]

    def __call__(self, data: Table) -> Clustering:
        if not len(data):
            empty = np.zeros((0, len(self.names)))
            return Clustering(empty.astype(bool), empty, self.names)
        return Clustering(*self.rule.place(self.source.read(data)), self.names)


def topics_table(trees: dict[str, list[Topic]]) -> Table | None:
    """A row for each topic of each tree. Cluster Namer and Word List take it as it is."""
    rows = [(title, topic) for title, tree in trees.items() for topic in tree]
    if not rows:
        return None
    numbers = {
        "Weight": np.array([topic.weight for _, topic in rows]),
        "Frequency": np.array([topic.frequency for _, topic in rows]),
        "Main": np.array([topic.is_main for _, topic in rows]),
    }
    texts = {
        "Topic": [topic.text for _, topic in rows],
        "Parent": [topic.parent.text if topic.parent else "" for _, topic in rows],
        "Tree": [title for title, _ in rows],
    }
    return mark_as_words(new_table("Topics", numbers, texts))
