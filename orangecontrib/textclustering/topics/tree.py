"""Arrange topics like the index of a book: "oil price" under "oil"."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from heapq import nlargest


@dataclass(frozen=True)
class Topic:
    """A weighted noun phrase.

    Attributes
    ----------
    text : str
    weight : float
    frequency : int
        How often it occurs.
    words : frozenset of str
        The stems of its informative words, which identify it.
    parent : Topic or None
        The longest, and then the heaviest, topic that it contains.
    is_main : bool
        Whether it is the most frequent topic of its branch.
    """

    text: str
    weight: float
    frequency: int
    words: frozenset[str] = field(repr=False)
    parent: "Topic | None" = field(default=None, repr=False)
    is_main: bool = False


def find_parents(topics: Sequence[Topic]) -> list[int | None]:
    """Give the position of each topic's parent, through an inverted index.

    A topic is listed under its rarest word alone: any topic that contains it has that word.
    """
    uses = Counter(word for topic in topics for word in topic.words)
    listed = defaultdict(list)
    for position, topic in enumerate(topics):
        listed[min(topic.words, key=uses.__getitem__)].append(position)

    def rank(position: int) -> tuple[int, float, str]:
        return len(topics[position].words), topics[position].weight, topics[position].text

    parents = []
    for topic in topics:
        candidates = [position for word in topic.words for position in listed.get(word, ())]
        contained = [position for position in candidates if topics[position].words < topic.words]
        parents.append(max(contained, key=rank, default=None))
    return parents


def main_topics(topics: Sequence[Topic], parents: Sequence[int | None]) -> set[int]:
    """Give the position of the most frequent topic in each branch."""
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
    """Link topics to their parents, and list each before its children, the heavier first."""
    topics = sorted(topics, key=lambda topic: (-topic.weight, topic.text))
    parents = find_parents(topics)
    main = main_topics(topics, parents)
    children = defaultdict(list)
    for position, parent in enumerate(parents):
        children[parent].append(position)
    tree = []

    def add(above: int | None, parent: Topic | None) -> None:
        for position in children[above]:
            tree.append(replace(topics[position], parent=parent, is_main=position in main))
            add(position, tree[-1])

    add(None, None)
    return tree


def prune(tree: list[Topic], query: str, limit: int) -> list[Topic]:
    """Keep the `limit` heaviest topics that hold a query in lower case, and their parents."""
    matching = [topic for topic in tree if query in topic.text.lower()]
    kept = set()
    topic: Topic | None
    for topic in nlargest(limit, matching, lambda topic: topic.weight):
        while topic is not None:
            kept.add(topic.words)
            topic = topic.parent
    return [topic for topic in tree if topic.words in kept]
