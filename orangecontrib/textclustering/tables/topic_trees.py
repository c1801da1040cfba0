"""Find the topics of a table's documents."""

from dataclasses import dataclass

import numpy as np
from Orange.data import Table

from ..base.progress import Progress, part
from ..topics import CorpusTopics, CutOff, Topic, TopicReader
from .building import mark_as_words, new_table
from .documents import TableDocuments


@dataclass(frozen=True, eq=False)
class TableTopics:
    documents: TableDocuments
    reader: TopicReader
    topics: CorpusTopics
    description: str
    notices: tuple[str, ...]

    @classmethod
    def find(cls, documents: TableDocuments, cutoff: CutOff, progress: Progress) -> "TableTopics":
        tokens = documents.all_tokens(part(progress, 0, 0.1))
        what, notices = "Noun phrases", documents.notices
        steps = documents.reader.preprocessing
        if steps and (steps.has_tagger or documents.table.pos_tags is not None):
            reader = TopicReader(documents.language, cutoff)
            what = "Noun phrases, by the corpus's own tags,"
        else:
            documents = documents.reading(preprocessing=None)
            reader = TopicReader.of(tokens, cutoff, part(progress, 0.1, 0.2))
        if reader.phrases is not None:
            what = "Complete phrases"
            notices += (
                f"There is no tagger for {tokens.language.name}, so complete phrases are used as "
                "topics. To get noun phrases, tag the corpus in Preprocess Text.",
            )
        topics = reader.topics(documents, part(progress, 0.2, 1))
        return cls(documents, reader, topics, f"{what} of {documents.description}", notices)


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
