"""The model's part of a membership: a score for each passage, and one threshold that cuts it.

A *margin* is a score less its threshold, so a passage with a margin of 0 or more is in the cluster.
Each cluster has a classifier of its own, which nothing that is done to another cluster changes.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Protocol

import numpy as np
from scipy.special import expit, logit

from ..base.arrays import Bools, Floats, Ints
from ..base.progress import Progress, silent
from ..base.schema import Stored
from ..okm import Centres
from ..text.documents import Documents
from ..text.languages import fold
from ..text.mentions import mentions
from .spaces import Space
from .vectors import Vectors

#: The log-odds that a margin of 1 stands for, until checked documents say otherwise.
SLOPE = 15.0
#: The margin of what cannot be placed at all, such as an empty text.
NEVER = -9.0
_FEW_TERMS = 8
_BLOCK = 100_000  # passages that are scored at a time


class Method(Protocol):
    """Another method than OKM, which places whole documents."""

    def place(self, documents: Documents) -> tuple[Bools, Floats]: ...


class Divider(Protocol):
    """Takes a part of a parent cluster by something other than its subject, such as its tone."""

    is_defined: bool

    def scores(self, scorer: "Scorer", parent: "Classifier") -> tuple[Floats, Floats]: ...


@dataclass(frozen=True, eq=False)
class Centre(Stored):
    """One centre of a run of OKM. The run's other centres compete with it for passages."""

    run: Centres | Method
    index: int
    #: The least strength that a passage needs.
    threshold: float = 0.0
    #: Whether it grew from the cluster's definition, rather than being found.
    is_defined: bool = False
    #: That definition's description and keywords, and what a passage gains for mentioning one.
    phrases: tuple[str, ...] = ()
    bonus: float = 0.0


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
class Classifier(Stored):
    """Takes the passages that any of its sources takes. A merger has several sources."""

    sources: tuple["Centre | Classifier | Divider", ...]
    #: For a subcluster, the classifier of the cluster that it was split from.
    within: "Classifier | None" = None
    lesson: Lesson | None = None
    #: From -1 to 1. The threshold moves by this share of the members' usual margin.
    strictness: float = 0.0
    usual_margin: float = 0.0
    #: For a cluster that was found among the rest, what the other clusters took at that time.
    outside: "Classifier | None" = None

    @property
    def has_divider(self) -> bool:
        return not all(isinstance(each, Centre | Classifier) for each in self.sources)

    def parts(self) -> Iterator["Classifier"]:
        """Give this classifier, and all that it is made of."""
        yield self
        for inner in (*self.sources, self.within):
            if isinstance(inner, Classifier):
                yield from inner.parts()


@dataclass(frozen=True, eq=False)
class Scores(Stored):
    """What a classifier has made of some documents. Each counts by its best passage."""

    #: (documents,)
    margins: Floats
    strengths: Floats
    #: The numbers of the passages that are in the cluster, and of each document's best.
    taken: Ints
    best: Ints


def leads(strengths: Floats) -> Floats:
    """(rows, clusters) give how far each strength is above the best of the row's others."""
    if strengths.shape[1] < 2:
        return strengths
    second, first = np.partition(strengths, -2, axis=1)[:, -2:].T[:, :, None]
    return strengths - np.where(strengths == first, second, first)


def features(margins: Floats, strengths: Floats, lead: Floats) -> Floats:
    """Stack what a lesson's logistic regression looks at, along a last axis."""
    return np.stack((margins.clip(-1), strengths, lead, np.ones_like(lead)), axis=-1)


def count_mentions(passages: Documents, phrases: Sequence[str]) -> tuple[Floats, Bools]:
    """(passages,) count up to two of a definition's phrases, and tell which are sure members.

    Those have the first phrase, which is the description, in a document of only a few words.
    """
    found = mentions(passages.all_tokens(), list(dict.fromkeys(map(fold, phrases))))
    n_terms = np.bincount(passages.owners, passages.counts().matrix.getnnz(axis=1))
    return found.sum(axis=1).clip(max=2), (found[:, 0] > 0) & (n_terms <= _FEW_TERMS)[
        passages.owners
    ]


class Scorer:
    """Works out the margins and strengths of some vectors, and does nothing twice."""

    def __init__(self, space: Space, documents: Documents, vectors: Vectors) -> None:
        self.space, self.documents, self.vectors = space, documents, vectors
        self._placed: dict[Classifier, dict] = {}
        self._directions: dict[Centres, tuple[Floats, Floats]] = {}
        self._corrections: dict[Lesson, Floats] = {}
        self._gates: dict[Classifier, Floats] = {}

    def scores(self, classifier: Classifier) -> tuple[Floats, Floats]:
        """(passages,) give the margins and the strengths."""
        untaught, strengths = self.untaught(classifier)
        margins = untaught
        if (lesson := classifier.lesson) is not None:
            chances = self.calibrated(lesson, margins)
            if lesson.weights is not None:
                self.prepare([classifier])
                chances += self._corrections[lesson][self.vectors.owners]
            taught = (logit(chances.clip(0.01, 0.99)) - logit(lesson.threshold)) / SLOPE
            margins = np.where(margins > NEVER / 2, taught.round(9), NEVER)
        margins = margins - classifier.strictness * classifier.usual_margin
        return np.where(self._declines, untaught, margins), strengths

    @cached_property
    def _declines(self) -> Bools:
        """(passages,) the non-answers. They all have one vector, and so no lesson may move them."""
        return self.space.non_answers(self.documents)[self.vectors.numbers]

    def untaught(self, classifier: Classifier) -> tuple[Floats, Floats]:
        """(passages,) give the margins before any lesson and strictness, and the strengths."""
        each = [self._of_source(source, classifier.within) for source in classifier.sources]
        nothing = np.where(self.vectors.usable, -1.0, NEVER), np.zeros(len(self.vectors))
        margins, strengths = np.max(each or [nothing], axis=0)
        if classifier.outside is not None:
            margins = np.minimum(margins, (-self._gate(classifier.outside) - 1e-9).clip(-1))
        if classifier.within is None or classifier.has_divider:
            return margins, strengths
        gate = self._gate(classifier.within)
        return np.where(gate < 0, gate, np.minimum(margins, gate)), strengths

    def calibrated(self, lesson: Lesson, margins: Floats) -> Floats:
        """(passages,) give the probabilities, before the lesson's weights correct them."""
        if lesson.directions is None:
            return expit(lesson.coefficients[0] * margins + lesson.coefficients[-1])
        if lesson.directions not in self._directions:
            strengths = self.vectors.cosines(lesson.directions.points)
            self._directions[lesson.directions] = strengths, leads(strengths)
        strengths, lead = (each[:, lesson.index] for each in self._directions[lesson.directions])
        return expit(features(margins, strengths, lead) @ lesson.coefficients)

    def prepare(self, classifiers: Iterable[Classifier]) -> None:
        """Multiply by the weights of many lessons at once, which is faster than one at a time."""
        lessons = dict.fromkeys(part.lesson for each in classifiers for part in each.parts())
        new = {
            lesson: lesson.weights
            for lesson in lessons
            if lesson and lesson.weights is not None and lesson not in self._corrections
        }
        if new:
            width = max(map(len, new.values()))
            weights = np.array([np.pad(each, (0, width - len(each))) for each in new.values()])
            products = self.vectors.documents.products(weights)
            self._corrections.update(zip(new, products.T, strict=True))

    def _gate(self, classifier: Classifier) -> Floats:
        if classifier not in self._gates:
            self._gates[classifier] = self.scores(classifier)[0]
        return self._gates[classifier]

    def _of_source(
        self, source: Centre | Classifier | Divider, within: Classifier | None
    ) -> tuple[Floats, Floats]:
        if isinstance(source, Centre):
            return self._of_centre(source, within)
        if isinstance(source, Classifier):
            return self.scores(source)
        assert within is not None
        return source.scores(self, within)

    def _of_centre(self, centre: Centre, within: Classifier | None) -> tuple[Floats, Floats]:
        placed = self.vectors.placed if within is None else self._placed.setdefault(within, {})
        if centre.run not in placed:
            placed[centre.run] = self._place(centre.run, within)
        chosen, shortfalls, all_strengths = placed[centre.run]
        margins, strengths = np.full(len(self.vectors), NEVER), np.zeros(len(self.vectors))
        strengths[chosen] = all_strengths[centre.index]
        counts, is_named = np.zeros((2, len(chosen)))
        if centre.phrases:
            units = self.space.as_fitted(self.space.units(self.documents))
            count = partial(count_mentions, units, centre.phrases)
            found = units.once(("mentions", centre.phrases), None, count)
            counts, is_named = (each[self.vectors.numbers][chosen] for each in found)
        own = strengths[chosen] + centre.bonus * counts - centre.threshold
        margins[chosen] = np.where(is_named, own.clip(0), np.minimum(own, shortfalls[centre.index]))
        return margins, strengths

    def _place(self, run: Centres | Method, within: Classifier | None) -> tuple:
        """Give the passages that are placed; and (centres, these passages) the strengths, and how
        far each falls short of being assigned, which is infinity if it is assigned."""
        vectors = self.vectors
        if not isinstance(run, Centres):
            chosen = np.arange(len(vectors))
            assigned, strengths = (each[vectors.rows] for each in run.place(self.documents))
        elif within is None:
            chosen = np.flatnonzero(vectors.usable)
            assigned, strengths = (each[chosen] for each in self.space.place(run, vectors))
        else:  # the parts of a cluster leave none of its passages over
            chosen = np.flatnonzero(self._gate(within) >= 0)
            assigned, strengths = self.space.place(run, vectors.take(chosen))
            assigned[np.arange(len(chosen)), strengths.argmax(axis=1)] = True
        weakest = np.where(assigned, strengths, np.inf).min(axis=1, keepdims=True)
        shortfalls = np.where(assigned, np.inf, (strengths - weakest).clip(-1, -1e-9))
        return chosen, np.ascontiguousarray(shortfalls.T), np.ascontiguousarray(strengths.T)


def score_documents(
    classifiers: Iterable[Classifier],
    space: Space,
    documents: Documents,
    progress: Progress = silent,
) -> dict[Classifier, Scores]:
    """Score documents, a block at a time, so that memory does not grow with their passages."""
    blocks: dict[Classifier, list[tuple]] = {classifier: [] for classifier in classifiers}
    if not blocks:
        return {}
    vectors = space.vectors(documents, progress)
    starts = np.unique(vectors.firsts[vectors.owners[::_BLOCK]]).tolist() or [0]
    for start, end in zip(starts, [*starts[1:], len(vectors)], strict=True):
        block = vectors if len(starts) == 1 else vectors.take(np.arange(start, end))
        scorer = Scorer(space, documents, block)
        scorer.prepare(blocks)
        for classifier, parts in blocks.items():
            progress(1)
            margins, strengths = scorer.scores(classifier)
            best = block.best(margins)
            bests = np.flatnonzero(margins == best[block.owners])
            bests = bests[np.diff(block.owners[bests], prepend=-1) > 0]
            taken = np.flatnonzero(margins >= 0)
            taken = taken[block.are_own(strengths)[taken]]
            numbers = (start + each.astype(np.int32) for each in (taken, bests))
            parts.append((best, block.best(strengths), *numbers))
    scores = {}
    for classifier in list(blocks):
        progress(1)
        scores[classifier] = Scores(*map(np.concatenate, zip(*blocks.pop(classifier), strict=True)))
    return scores
