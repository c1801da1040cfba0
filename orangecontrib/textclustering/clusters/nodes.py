"""The model's part of a membership: a small tree of nodes that scores each passage.

Every node has one method, `decision_function`. It gives each passage's *margin*, which is 0 or more
if the passage is in the cluster, and its *strength*. Each cluster has a tree of its own, with a
`Classifier` at its root, which nothing that is done to another cluster changes.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Protocol

import numpy as np
from scipy.special import expit, logit

from ..base.arrays import Bools, Floats
from ..base.schema import Stored
from ..okm.centres import Centres
from ..text.documents import Documents
from ..text.mentions import count_mentions
from ..vectors.corpus import EncodedCorpus
from ..vectors.vectors import Vectors

#: The log-odds that a margin of 1 stands for, until checked documents say otherwise.
SLOPE = 15.0
#: The margin of what cannot be placed at all, such as an empty text.
NEVER = -9.0


class Node(Stored):
    def decision_function(self, passages: "Scorer") -> tuple[Floats, Floats]:
        """Give the margin and the strength of each passage."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Centre(Node):
    """Takes the passages that OKM assigns to one centre of a run, if they are near enough."""

    run: Centres
    index: int
    #: The least strength that a passage needs.
    threshold: float = 0.0
    #: Whether it grew from the cluster's definition, rather than being found.
    is_defined: bool = False
    #: That definition's description and keywords, and what a passage gains for mentioning one.
    phrases: tuple[str, ...] = ()
    bonus: float = 0.0

    def decision_function(
        self, passages: "Scorer", parent: Node | None = None
    ) -> tuple[Floats, Floats]:
        assignment = passages.assignment(self.run, parent)
        strengths = assignment.strengths[self.index]
        counts, is_named = passages.mentions(self.phrases) if self.phrases else (0, False)
        margins = strengths + self.bonus * counts - self.threshold
        limited = np.minimum(margins, assignment.limits[self.index])
        margins = np.where(is_named, margins.clip(0), limited)
        return np.where(assignment.is_placed, margins, NEVER), strengths


class Method(Protocol):
    def place(self, documents: Documents) -> tuple[Bools, Floats]:
        """(documents, clusters) give the memberships and the strengths."""


@dataclass(frozen=True, eq=False)
class ByMethod(Node):
    """Takes the documents that another method than OKM puts in one of its clusters."""

    method: Method
    index: int

    def decision_function(self, passages: "Scorer") -> tuple[Floats, Floats]:
        assignment = passages.assignment_by(self.method)
        strengths = assignment.strengths[self.index]
        return np.minimum(strengths, assignment.limits[self.index]), strengths


@dataclass(frozen=True, eq=False)
class AnyOf(Node):
    """Takes what any of some nodes takes, as a merger does."""

    nodes: tuple[Node, ...] = ()

    def decision_function(self, passages: "Scorer") -> tuple[Floats, Floats]:
        nothing = np.where(passages.vectors.usable, -1.0, NEVER), np.zeros(len(passages.vectors))
        each = [node.decision_function(passages) for node in self.nodes]
        margins, strengths = np.max(each or [nothing], axis=0)
        return margins, strengths


@dataclass(frozen=True, eq=False)
class Subset(Node):
    """The kinds of node that take some of the passages of a parent cluster."""

    parent: "Classifier"


@dataclass(frozen=True, eq=False)
class Subcluster(Subset):
    """Takes those of its parent's passages that go to one centre, as after Split."""

    centre: Centre

    def decision_function(self, passages: "Scorer") -> tuple[Floats, Floats]:
        in_parent = passages.margins(self.parent)
        margins, strengths = self.centre.decision_function(passages, self.parent)
        return np.where(in_parent < 0, in_parent, np.minimum(margins, in_parent)), strengths


@dataclass(frozen=True, eq=False)
class Outside(Node):
    """Takes what a node takes and some others do not: a cluster that was found among the rest."""

    node: Node
    others: Node

    def decision_function(self, passages: "Scorer") -> tuple[Floats, Floats]:
        margins, strengths = self.node.decision_function(passages)
        outside = (-passages.margins(self.others) - 1e-9).clip(-1)
        return np.minimum(margins, outside), strengths


@dataclass(frozen=True, eq=False)
class Lesson(Stored):
    """What a user's decisions have taught a cluster. It turns a margin into a probability."""

    #: The keys of the documents that it has learnt from.
    keys: tuple[int, ...] = ()
    #: One direction for each cluster that was checked, and which of them is this cluster's.
    directions: Centres | None = None
    index: int = 0
    #: The logistic regression's coefficients, for the `features`.
    coefficients: tuple[float, ...] = (SLOPE, 0.0, 0.0, 0.0)
    #: (features,) its product with a document's vector is added to the probability.
    weights: Floats | None = None
    threshold: float = 0.5


@dataclass(frozen=True, eq=False)
class Classifier(Node):
    """Adjusts a node's margins by what a user has taught, and by the strictness."""

    node: Node
    lesson: Lesson | None = None
    #: From -1 to 1. The threshold moves by this share of the members' usual margin.
    strictness: float = 0.0
    usual_margin: float = 0.0

    def decision_function(self, passages: "Scorer") -> tuple[Floats, Floats]:
        untaught, strengths = self.node.decision_function(passages)
        margins = untaught
        if self.lesson is not None:
            chances = passages.probabilities(self.lesson, untaught) + passages.correction(
                self.lesson
            )
            taught = (logit(chances.clip(0.01, 0.99)) - logit(self.lesson.threshold)) / SLOPE
            margins = np.where(untaught > NEVER / 2, taught.round(9), NEVER)
        margins = margins - self.strictness * self.usual_margin
        # All non-answers have one vector, and so nothing may move one of them.
        return np.where(passages.non_answers, untaught, margins), strengths


def walk(node: Node) -> Iterator[Node]:
    """Give a node and all that it is made of, but for the `others` that it keeps outside."""
    yield node
    for name, value in vars(node).items():
        for inner in value if isinstance(value, tuple) else [value]:
            if isinstance(inner, Node) and name != "others":
                yield from walk(inner)


def rewriter(change: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Give a function that applies a change to every node and run of a tree, from the leaves up.

    What several trees share is changed once, and so stays shared.
    """

    done: dict[Stored, Any] = {}

    def rewritten(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(rewritten, value))
        if not isinstance(value, Stored):
            return value
        if value not in done:
            parts = map(rewritten, vars(value).values())
            done[value] = change(type(value)(*parts) if isinstance(value, Node) else value)
        return done[value]

    return rewritten


class Assignment(NamedTuple):
    """What a run of OKM makes of some passages."""

    is_placed: Bools
    #: (centres, passages)
    strengths: Floats
    #: The highest margin: infinity if the passage is assigned, and else its shortfall, below 0.
    limits: Floats

    @classmethod
    def of(cls, is_placed: Bools, assigned: Bools, strengths: Floats) -> "Assignment":
        """From the (placed passages, centres) memberships and strengths."""
        weakest = np.where(assigned, strengths, np.inf).min(axis=1, keepdims=True)
        whole = np.zeros((2, assigned.shape[1], len(is_placed)))
        whole[0][:, is_placed] = strengths.T
        whole[1][:, is_placed] = np.where(assigned, np.inf, (strengths - weakest).clip(-1, -1e-9)).T
        return cls(is_placed, *whole)


class Scorer:
    """Some passages, and the intermediate results that several nodes share."""

    def __init__(self, corpus: EncodedCorpus, vectors: Vectors) -> None:
        self.corpus = corpus
        self.vectors = vectors
        self.non_answers = corpus.non_answers[vectors.numbers]
        self._kept: dict[object, Any] = {}

    def margins(self, node: Node) -> Floats:
        """Give those of a node that others depend on."""
        if node not in self._kept:
            self._kept[node] = node.decision_function(self)[0]
        return self._kept[node]

    def assignment(self, run: Centres, parent: Node | None) -> Assignment:
        """Assign all passages, or else those of a parent, of which none is then left over."""
        kept = self.vectors.placed if parent is None else self._kept.setdefault((parent,), {})
        if run not in kept:
            if parent is None:
                is_placed = self.vectors.usable
                assigned, strengths = self.corpus.vectorizer.assign(run, self.vectors)
                assigned, strengths = assigned[is_placed], strengths[is_placed]
            else:
                is_placed = self.margins(parent) >= 0
                own = self.vectors.take(np.flatnonzero(is_placed))
                assigned, strengths = self.corpus.vectorizer.assign(run, own)
                assigned[np.arange(len(own)), strengths.argmax(axis=1)] = True
            kept[run] = Assignment.of(is_placed, assigned, strengths)
        return kept[run]

    def assignment_by(self, method: Method) -> Assignment:
        if method not in self._kept:
            assigned, strengths = method.place(self.corpus.documents)
            rows = self.vectors.rows
            self._kept[method] = Assignment.of(rows >= 0, assigned[rows], strengths[rows])
        return self._kept[method]

    def mentions(self, phrases: tuple[str, ...]) -> tuple[Floats, Bools]:
        """See `count_mentions`."""
        count = partial(count_mentions, self.corpus.units, phrases)
        counts, is_named = self.corpus.once(("mentions", phrases), None, count)
        return counts[self.vectors.numbers], is_named[self.vectors.numbers]

    def probabilities(self, lesson: Lesson, margins: Floats) -> Floats:
        """Give the probabilities of a lesson's logistic regression."""
        if lesson.directions is None:
            return expit(lesson.coefficients[0] * margins + lesson.coefficients[-1])
        if lesson.directions not in self._kept:
            cosines = self.vectors.cosines(lesson.directions.points)
            self._kept[lesson.directions] = cosines, leads(cosines)
        strengths, lead = (each[:, lesson.index] for each in self._kept[lesson.directions])
        return expit(features(margins, strengths, lead) @ lesson.coefficients)

    def correction(self, lesson: Lesson) -> Floats | float:
        """Give what a lesson's weights add to the probabilities."""
        if lesson.weights is None:
            return 0.0
        self.prepare([lesson])
        return self._kept[lesson][self.vectors.owners]

    def prepare(self, lessons: Iterable[Lesson]) -> None:
        """Multiply by the weights of many lessons at once, which is faster than one at a time."""
        new = {a: a.weights for a in lessons if a.weights is not None and a not in self._kept}
        if new:
            width = max(map(len, new.values()))
            weights = np.array([np.pad(each, (0, width - len(each))) for each in new.values()])
            self._kept.update(zip(new, self.vectors.documents.products(weights).T, strict=True))


def leads(strengths: Floats) -> Floats:
    """(rows, clusters) give how far each strength is above the best of the row's others."""
    if strengths.shape[1] < 2:
        return strengths
    second, first = np.partition(strengths, -2, axis=1)[:, -2:].T[:, :, None]
    return strengths - np.where(strengths == first, second, first)


def features(margins: Floats, strengths: Floats, lead: Floats) -> Floats:
    """Stack what a lesson's logistic regression looks at, along a last axis."""
    return np.stack((margins.clip(-1), strengths, lead, np.ones_like(lead)), axis=-1)
