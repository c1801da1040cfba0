"""Arrange topics like the index of a book: "oil price" under "oil"."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Topic:
    """A weighted noun phrase."""

    text: str
    weight: float
    #: How often it occurs.
    frequency: int
    #: The stems of its informative words, which identify it.
    words: frozenset[str] = field(repr=False)
    #: The longest, and then the heaviest, topic that it contains.
    parent: "Topic | None" = field(default=None, repr=False)
    #: Whether it is the most frequent topic of its branch.
    is_main: bool = False


def find_parents(topics: Sequence[Topic]) -> list[int | None]:
    """The position of each topic's parent, through an inverted index.

    A topic is listed under its rarest word alone: any topic that contains it has that word.
    """
    uses = Counter(word for topic in topics for word in topic.words)
    listed = defaultdict(list)
    for position, topic in enumerate(topics):
        listed[min(topic.words, key=uses.__getitem__)].append(position)
    return [
        max(
            (
                p
                for word in topic.words
                for p in listed.get(word, ())
                if topics[p].words < topic.words
            ),
            key=lambda p: (len(topics[p].words), topics[p].weight, topics[p].text),
            default=None,
        )
        for topic in topics
    ]


def main_topics(topics: Sequence[Topic], parents: Sequence[int | None]) -> set[int]:
    """The position of the most frequent topic in each branch."""
    branches = defaultdict(list)
    for position in range(len(topics)):
        root = position
        while (parent := parents[root]) is not None:
            root = parent
        branches[root].append(position)
    return {
        max(branch, key=lambda p: (topics[p].frequency, topics[p].weight, topics[p].text))
        for branch in branches.values()
    }


def build_tree(topics: Sequence[Topic]) -> list[Topic]:
    """The topics with their parents, each before its children, and heavier before lighter."""
    topics = sorted(topics, key=lambda topic: (-topic.weight, topic.text))
    parents = find_parents(topics)
    main, children = main_topics(topics, parents), defaultdict(list)
    for position, parent in enumerate(parents):
        children[parent].append(position)
    tree = []

    def add(above: int | None, parent: Topic | None) -> None:
        for position in children[above]:
            tree.append(replace(topics[position], parent=parent, is_main=position in main))
            add(position, tree[-1])

    add(None, None)
    return tree
