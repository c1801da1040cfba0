"""The topics of a table's documents, and their trees."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np
from Orange.data import Table

from ..base.arrays import Floats, Ints
from ..base.errors import InputError
from ..base.memo import Memo
from ..base.progress import Progress, part, tracked
from ..text.languages import get_language
from ..text.parts_of_speech import Tagger
from ..topics import CorpusTopics, CutOff, Topic, TopicReader
from .building import mark_as_words, new_table
from .documents import TableDocuments
from .read_clusters import find_clusterings

_MAX_TOPICS = 20_000  # in all trees together


@dataclass(frozen=True, eq=False)
class TableTopics:
    """The topics of each row of a table."""

    documents: TableDocuments
    reader: TopicReader
    topics: CorpusTopics
    description: str
    notices: tuple[str, ...]

    @classmethod
    def find(cls, documents: TableDocuments, cutoff: CutOff, progress: Progress) -> "TableTopics":
        """Use the corpus's own tags if it has any, and otherwise our tagger or complete phrases."""
        tokens = documents.all_tokens(part(progress, 0, 0.1))
        what = "Noun phrases"
        notices = documents.notices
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


class Forest:
    """A topic tree for each of some groups of documents, by the group's title."""

    def __init__(self, topics: CorpusTopics, groups: dict[str, Ints], progress: Progress) -> None:
        self.topics = topics
        self.groups = groups
        self.trees = {
            title: topics.tree(groups[title], _MAX_TOPICS // len(groups) + 1)
            for title in tracked(list(groups), progress, 1)
        }
        self.table = _topics_table(self.trees)

    def weights(self, chosen: list[list[str]]) -> Floats:
        """(documents,) add up the weights of some topics, each a title of a tree and a key."""
        weights = np.zeros(len(self.topics))
        for title, key in chosen:
            column = bisect_left(self.topics.keys, key)
            if title in self.groups and self.topics.keys[column : column + 1] == [key]:
                rows = self.groups[title]
                weights[rows] += self.topics.weights[rows, column].toarray().ravel()
        return weights


class TopicTrees:
    """What Topic Tree finds in a table."""

    def __init__(self, documents: TableDocuments, cutoff: CutOff, progress: Progress) -> None:
        self.found = TableTopics.find(documents, cutoff, progress)
        if not self.found.topics.keys:
            raise InputError(
                "No document has a noun phrase. Check the text column and the language."
            )
        self.data = documents.table
        self.texts = documents.texts
        self.description = self.found.description
        self.notices = self.found.notices
        self.clusterings = {columns.title: columns for columns in find_clusterings(self.data)}
        self._memo = Memo()

    def forest(self, scope: str, documents: list[int], progress: Progress) -> Forest:
        """Give a tree for each cluster of the clustering `scope`, or one for some documents."""

        def make() -> Forest:
            rows = np.array([row for row in documents if row < len(self.texts)], int)
            groups: dict[str, Ints] = {"Selected": rows}
            if not len(rows):
                groups = {"All": np.arange(len(self.texts))}
            if scope in self.clusterings:
                clustering = self.clusterings[scope](self.data)
                members = map(np.flatnonzero, clustering.memberships.T)
                groups = dict(zip(clustering.names, members, strict=True))
            return Forest(self.found.topics, groups, progress)

        return self._memo.once("forest", (scope, documents), make, progress)

    def spans(self, text: str, keys: list[str]) -> list[tuple[int, int]]:
        """Find the words of some topics wherever all those of one stand close together."""
        words = Tagger(get_language(self.found.reader.language)).find_words(text)
        stems = [stem for *_, stem in words]
        topics = [set(key.split(" ")) for key in keys]
        return [
            (start, end)
            for index, (start, end, stem) in enumerate(words)
            for topic in topics
            if stem in topic
            and topic <= set(stems[max(index - len(topic) - 1, 0) : index + len(topic) + 2])
        ]


def _topics_table(trees: dict[str, list[Topic]]) -> Table | None:
    """Make a row for each topic of each tree. Cluster Namer and Word List take it as it is."""
    topics = [topic for tree in trees.values() for topic in tree]
    if not topics:
        return None
    numbers = {
        "Weight": [topic.weight for topic in topics],
        "Frequency": [topic.frequency for topic in topics],
        "Main": [topic.is_main for topic in topics],
    }
    texts = {
        "Topic": [topic.text for topic in topics],
        "Parent": [topic.parent.text if topic.parent else "" for topic in topics],
        "Tree": [title for title, tree in trees.items() for _ in tree],
    }
    return mark_as_words(new_table("Topics", numbers, texts))
