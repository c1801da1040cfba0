"""Learn from a user's decisions.

A check decides all clusters of a document, and teaches in three steps:

1. Linear discriminant analysis finds a direction for each cluster, from the checked documents and
   from the others as they are now placed.
2. A logistic regression turns a passage's margin and those directions into a probability.
3. Kernel ridge regression fits what that still gets wrong on the decided documents.

A decision about one cluster repeats only step 3, for that cluster, and so changes no other.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import scipy.linalg
from scipy.special import expit

from ..base.arrays import Bools, Floats, Ints, unit_rows
from ..base.progress import Progress, silent
from ..base.threads import one_thread
from ..okm.centres import Centres, compact
from ..vectors.corpus import EncodedCorpus
from ..vectors.vectors import Vectors
from .decisions import Source, among
from .model import Cluster, ClusterModel
from .nodes import SLOPE, Classifier, Lesson, Scorer, features, leads
from .non_answers import find_non_answers

#: The ridge of the kernel regression: the larger, the less one decision moves its neighbours.
RIDGE = 0.7
#: The ridge of the discriminant analysis, as a multiple of the mean variance.
SHRINKAGE = 3.0
#: How firmly the logistic regression's coefficients keep to the untaught ones, and each cluster's
#: to those that all clusters share. The last is the intercept, whose scale is smaller.
PRIOR = 0.04 * np.array([1, 1, 1, 10])
#: Lower probabilities are taken for noise, and no threshold is under twice as much.
NOISE = 0.1
#: After so many checks, the regression and the threshold go half the way that the checks suggest.
FEW_CHECKS = 10
_SAMPLE = 10_000  # passages, beside those of the decided documents
_MOST_DECIDED = 3000  # documents; the kernel is quadratic in them


def learners(model: ClusterModel, ids: Sequence[int]) -> list[Cluster]:
    """Give the clusters that learn for some: themselves or, for a group, its children."""
    found: dict[int, Cluster] = {}
    for cluster in (model[id_] for id_ in ids):
        below = [child.id for child in model.children(cluster.id)]
        own = [cluster] if cluster.classifier else learners(model, below)
        found |= {each.id: each for each in own}
    return list(found.values())


def taught(
    model: ClusterModel,
    corpus: EncodedCorpus,
    keys: Ints,
    ids: Sequence[int],
    is_check: bool,
    progress: Progress = silent,
) -> ClusterModel:
    """Give some clusters new lessons, from all decisions about them in these documents."""
    clusters = learners(model, ids)
    if not clusters:
        return model
    # All non-answers have one vector, so a lesson about one of them would move them all.
    is_answer = ~find_non_answers(corpus.texts)
    rows, is_decided, is_in = _decisions(model, clusters, keys, is_answer)
    if model.is_locked or not len(rows):
        return model
    vectors = corpus.vectors(progress)
    if not vectors.terms.shape[1]:  # another method places these documents
        return model
    if is_check:
        vectors = vectors.sample(corpus.documents.keys, _SAMPLE, rows)
    else:
        vectors = vectors.take(np.flatnonzero(np.isin(vectors.owners, rows)))
    classifiers = [_on_top_of_old_lesson(cluster, keys) for cluster in clusters]
    scorer = Scorer(corpus, vectors)
    untaught = [each.node.decision_function(scorer) for each in classifiers]
    margins, strengths = np.transpose(untaught, (1, 2, 0))
    examples = _Examples(vectors, np.searchsorted(vectors.rows, rows), is_decided, is_in)
    progress(1)
    with one_thread():
        if is_check:
            is_checked = among(
                keys[rows], model.checked | model.keys_decided_by([Source.LANGUAGE_MODEL])
            )
            trust = is_checked.sum() / (is_checked.sum() + FEW_CHECKS)
            lessons = _after_check(examples, is_checked, trust, margins, strengths)
        else:
            lessons = [classifier.lesson or Lesson() for classifier in classifiers]
        columns = [scorer.probabilities(*pair) for pair in zip(lessons, margins.T, strict=True)]
        probabilities = vectors.best(np.array(columns).T)
        weights = compact(examples.kernel_ridge(probabilities))
        if is_check:
            best = _best_thresholds(probabilities + vectors.documents.products(weights))
            thresholds = (0.5 + trust * (best - 0.5)).round(6).tolist()
            lessons = [replace(a, threshold=b) for a, b in zip(lessons, thresholds, strict=True)]
    # Parents last, so that their new classifiers reach the children's.
    for place in sorted(range(len(clusters)), key=lambda i: len(model.branch(clusters[i].id))):
        learnt_from = tuple(keys[rows[is_decided[:, place]]].tolist())
        lesson = replace(lessons[place], keys=learnt_from, weights=weights[place])
        model = model.with_classifier(
            clusters[place].id, replace(classifiers[place], lesson=lesson)
        )
    return model


class _Examples:
    """The decided documents among some vectors."""

    def __init__(self, vectors: Vectors, rows: Ints, is_decided: Bools, is_in: Bools) -> None:
        self.vectors, self.rows = vectors, rows
        #: (rows, clusters)
        self.is_decided, self.is_in = is_decided, is_in
        order = np.argsort(rows)
        self._own = vectors.documents.take(rows[order])
        self._order = order
        self._kernel = self._own.kernel()

    def kernel_ridge(self, probabilities: Floats) -> Floats:
        """(clusters, features) fit the errors of the documents' probabilities, by kernel ridge."""
        errors = (self.is_in - probabilities[self.rows])[self._order]
        is_decided, dual = self.is_decided[self._order], np.zeros(errors.shape)
        alike = defaultdict(list)  # clusters with the same decided documents share the work
        for column, own in enumerate(is_decided.T):
            alike[own.tobytes()].append(column)
        for columns in alike.values():
            if len(own := np.flatnonzero(is_decided[:, columns[0]])):
                kernel = self._kernel[np.ix_(own, own)] + RIDGE * np.eye(len(own))
                cells = np.ix_(own, np.array(columns))
                dual[cells] = scipy.linalg.solve(kernel, errors[cells], assume_a="pos")
        return self._own.sums(dual)


def _decisions(
    model: ClusterModel, clusters: list[Cluster], keys: Ints, may_teach: Bools
) -> tuple[Ints, Bools, Bools]:
    """Give the decided documents, one row for each text; and for (these, clusters) which are
    decided, and which are in."""
    teaching = []
    for cluster in clusters:
        sampled = model.decisions_on(cluster.id, [Source.SAMPLE]).keys
        by_user = model.decisions_on(cluster.id, [Source.USER]).without(sampled)
        teaching.append(model.decisions_on(cluster.id, [Source.LANGUAGE_MODEL]).then(by_user))
    rows = np.unique(keys, return_index=True)[1]
    decided = frozenset().union(*(each.keys for each in teaching))
    rows = rows[among(keys[rows], decided) & may_teach[rows]][:_MOST_DECIDED]
    is_decided = np.array([among(keys[rows], each.keys) for each in teaching]).T
    is_in = np.array([among(keys[rows], each.added) for each in teaching]).T
    return rows, is_decided, is_in


def _on_top_of_old_lesson(cluster: Cluster, keys: Ints) -> Classifier:
    """A lesson is learnt anew from its documents. If they are gone, as in the next batch, it is
    kept as it is, and the new lesson is learnt on top of it."""
    classifier = cluster.classifier
    assert classifier is not None
    lesson = classifier.lesson
    if lesson is None or not lesson.keys or np.isin(lesson.keys, keys).mean() > 0.5:
        return classifier
    return replace(classifier, node=replace(classifier, strictness=0.0), lesson=None)


def _after_check(
    examples: _Examples, is_checked: Bools, trust: float, margins: Floats, strengths: Floats
) -> list[Lesson]:
    """Find the directions and the coefficients. `margins` and `strengths` are the untaught ones."""
    vectors, rows = examples.vectors, examples.rows

    def regress(cosines: Floats) -> tuple[Floats, Floats]:
        own = features(margins, cosines, leads(cosines))
        seen = vectors.best(own)[rows[is_checked]]
        is_in, is_decided = examples.is_in[is_checked], examples.is_decided[is_checked]
        untaught = np.array([SLOPE, 0, 0, 0])
        shared = _logistic_regression(seen[is_decided], is_in[is_decided], untaught)
        coefficients = np.array([
            _logistic_regression(seen[decided, column], is_in[decided, column], shared)
            for column, decided in enumerate(is_decided.T)
        ])  # fmt: skip
        return untaught + trust * (coefficients - untaught), own

    # The directions need the members, and so these are first estimated without any directions.
    coefficients, own = regress(strengths)
    probabilities = vectors.best(expit((own * coefficients).sum(axis=-1)))
    probabilities += vectors.documents.products(examples.kernel_ridge(probabilities))
    members = probabilities > _best_thresholds(probabilities)
    members[rows] = np.where(examples.is_decided, examples.is_in, members[rows])
    # Of a member, the passages count that are nearest to this cluster; or else its best one.
    lead = leads(strengths)
    counted = members[vectors.owners] & (lead >= np.minimum(vectors.best(lead), 0)[vectors.owners])
    directions = Centres(
        compact(_discriminants(vectors, counted & vectors.usable[:, None])), "cosine", 0
    )
    coefficients = regress(vectors.cosines(directions.points))[0].round(6)
    return [
        Lesson((), directions, index, tuple(row)) for index, row in enumerate(coefficients.tolist())
    ]


def _best_thresholds(probabilities: Floats) -> Floats:
    """(clusters,) give half the F1 that the probabilities promise, which is the threshold with the
    highest F1 if they are right (Lipton, Elkan and Naryanaswamy 2014)."""
    expected, thresholds = (
        probabilities.clip(0, 1) * (probabilities > NOISE),
        np.full(probabilities.shape[1], 0.5),
    )
    for _ in range(3):
        members = probabilities > thresholds
        sizes = expected.sum(axis=0) + members.sum(axis=0) + 1e-9
        thresholds = ((expected * members).sum(axis=0) / sizes).clip(2 * NOISE)
    return thresholds


def _discriminants(vectors: Vectors, members: Bools) -> Floats:
    """(clusters, features) give the members' means, with the directions of meaning turned down in
    which the members of a cluster differ among themselves."""
    means = unit_rows(vectors.sums(members))
    width, used = vectors.meaning.shape[1], members.any(axis=1)
    if width and used.any():
        meaning, own = vectors.meaning[used], members[used].astype(np.float32)
        centres = own.T @ meaning / np.maximum(own.sum(axis=0), 1)[:, None]
        spread = meaning - own / own.sum(axis=1, keepdims=True) @ centres
        covariance = (spread.T @ spread).astype(float)
        covariance += SHRINKAGE * (covariance.trace() / width + 1e-9) * np.eye(width)
        lengths = np.linalg.norm(means[:, :width], axis=1, keepdims=True)
        means[:, :width] = unit_rows(np.linalg.solve(covariance, means[:, :width].T).T) * lengths
    return unit_rows(means)


def _logistic_regression(rows: Floats, is_in: Bools, prior: Floats) -> Floats:
    """Fit a logistic regression by Newton's method, with a normal prior on its coefficients."""

    def loss(coefficients: Floats) -> float:
        odds = rows @ coefficients
        return np.logaddexp(0, odds).sum() - odds @ is_in + PRIOR @ (coefficients - prior) ** 2 / 2

    coefficients = prior
    for _ in range(20):
        probabilities = expit(rows @ coefficients)
        gradient = rows.T @ (probabilities - is_in) + PRIOR * (coefficients - prior)
        step = np.linalg.solve(
            (rows.T * probabilities * (1 - probabilities)) @ rows + np.diag(PRIOR), gradient
        )
        if np.abs(step).max() < 1e-3:
            break
        before = loss(coefficients)
        while loss(coefficients - step) > before + 1e-9:
            step /= 2
        coefficients = coefficients - step
    return coefficients
