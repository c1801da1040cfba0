"""Find clusters: run OKM on a sample of the passages, and give each centre a threshold."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..base.arrays import Bools, Floats, Ints, Rows, count_true, means, unit_rows
from ..base.clustering import one_hot
from ..base.errors import InputError
from ..base.memo import Memo
from ..base.progress import Progress, part
from ..okm.centres import Centres, compact
from ..okm.k_means import OverlappingKMeans
from ..okm.start import Guide
from ..text.documents import Documents
from .classifier import Centre, Classifier
from .model import ClusterModel
from .spaces import Space

#: A passage needs this share of the median strength to be in a cluster.
THRESHOLD = 0.55
#: The fewest passages of the sample that make a subcluster.
FEWEST_IN_SUBCLUSTER = 10
#: The non-answers get a cluster if they are this share of the documents.
_FEWEST_NON_ANSWERS = 0.01


@dataclass(frozen=True, eq=False)
class Found:
    """A cluster, and its subclusters if it has several narrow subjects."""

    classifier: Classifier
    parts: list[Classifier]


def find(
    space: Space,
    documents: Documents,
    okm: OverlappingKMeans,
    progress: Progress,
    wanted: Bools | None = None,
    rivals: Floats | None = None,
    reserved: int = 0,
    outside: Classifier | None = None,
) -> list[Found]:
    """Find clusters among the `wanted` passages; by default, among all.

    `rivals` are the centres of the clusters that are already there, which keep their passages.
    `reserved` says how many of the estimator's `n_clusters` those are.
    """
    vectors = space.vectors(documents, part(progress, 0, 0))
    memo = documents.own_memo.once(
        "start", (space, wanted is None) if wanted is None else object(), Memo
    )
    wanted = vectors.usable if wanted is None else wanted & vectors.usable
    if not wanted.any():
        raise InputError("No document has any term. Check the text column and the weighting.")
    declines = space.non_answers(documents) & wanted
    chosen, rows = memo.once("rows", None, lambda: space.training_rows(documents, wanted), progress)
    if not space.has_thresholds:
        run = okm.learn(rows, progress, Guide(memo, reserved=reserved)).centres_
        return [
            Found(each, [])
            for each in classifiers_of(_beside(run, rivals), len(run), outside=outside)
        ]

    keys = space.units(documents).keys[chosen]
    fewest = 2 if rivals is None and outside is None else 1
    guide = Guide(memo, keys, vectors.owners[chosen], reserved, True, fewest)
    points = np.zeros((0, rows.shape[1]))
    if _deserve_cluster(declines, len(documents), okm, rows, guide, part(progress, 0, 0.3)):
        points = vectors.take(np.flatnonzero(declines)[:1]).sums(np.ones((1, 1)))
        guide = replace(guide, reserved=reserved + 1)
    okm.learn(rows, part(progress, 0, 0.9), guide)
    own = replace(okm.centres_, points=compact(np.vstack((okm.cluster_centers_, points))))
    run = _beside(own, rivals)
    strengths = space.place(own, vectors.take(chosen))[1].max(axis=1)
    classifiers = classifiers_of(
        run, len(own), THRESHOLD * float(np.median(strengths)), outside=outside
    )

    found = []
    for index, classifier in enumerate(classifiers):
        fine = _fine_centres(rows, okm.labels_ == index, okm.fine_groups_)
        parts = classifiers_of(replace(run, points=compact(fine)), len(fine), within=classifier)
        found.append(Found(classifier, parts if len(parts) > 1 else []))
    progress(1)
    return found


def divide(
    model: ClusterModel,
    documents: Documents,
    within: Classifier,
    wanted: Bools,
    n_clusters: int | str,
    progress: Progress,
) -> list[Classifier]:
    """Find the subclusters of a cluster, whose passages are `wanted`."""
    space, vectors = model.space, model.space.vectors(documents)
    chosen, rows = space.training_rows(documents, wanted & vectors.usable)
    if len(chosen) < 2:
        return []
    guide = Guide()
    if space.has_thresholds:
        guide = Guide(keys=space.units(documents).keys[chosen], owners=vectors.owners[chosen])
    okm = OverlappingKMeans(n_clusters, space.usual_metric, overlap=model.overlap)
    run = okm.learn(rows, progress, guide).centres_
    run = replace(run, points=compact(run.points)) if space.has_thresholds else run
    return classifiers_of(run, len(run), within=within)


def classifiers_of(
    run: Centres, count: int, threshold: float = 0.0, **limits: Any
) -> list[Classifier]:
    """Make a classifier of each of the first centres of a run."""
    return [Classifier((Centre(run, index, threshold),), **limits) for index in range(count)]


def with_found(model: ClusterModel, found: list[Found]) -> ClusterModel:
    """Add found clusters and their subclusters to a model. They have no names yet."""
    first = model.next_id
    model = model.extended([each.classifier for each in found])
    for id_, each in enumerate(found, first):
        model = model.extended(each.parts, parent=id_)
    return model


def mean_vectors(space: Space, documents: Documents, memberships: Bools) -> Floats:
    """(clusters, features) give the mean vector of each cluster, from (passages, clusters)."""
    vectors = space.vectors(documents)
    memberships = memberships & vectors.usable[:, None]
    return vectors.sums(memberships) / np.maximum(memberships.sum(axis=0), 1)[:, None]


def centres_around(space: Space, documents: Documents, memberships: Bools) -> Centres:
    """For clusters that another method has made, give the means of their documents."""
    points = mean_vectors(space, documents, memberships)
    if space.of_texts:
        return Centres(compact(points), "cosine", 0.2)
    return Centres(points, "euclidean", 1.0, float(points.var(axis=0).sum() or 1))


def _beside(run: Centres, rivals: Floats | None) -> Centres:
    if rivals is None or run.weights is not None:
        return run
    return replace(
        run, points=np.vstack((run.points, compact(rivals) if run.metric == "cosine" else rivals))
    )


def _deserve_cluster(
    declines: Bools, size: int, okm: OverlappingKMeans, rows: Rows, guide: Guide, progress: Progress
) -> bool:
    """Non-answers get no cluster if they are few, or if a real subject would lose its own."""
    if count_true(declines) < max(2, _FEWEST_NON_ANSWERS * size):
        return False
    if isinstance(okm.n_clusters, str) or okm.n_clusters - guide.reserved > 6:
        return True
    natural = OverlappingKMeans().learn(rows, progress, replace(guide, reserved=0)).n_clusters_
    return okm.n_clusters - guide.reserved > natural


def _fine_centres(rows: Rows, members: Bools, groups: Ints | None) -> Floats:
    """Give the centres of the narrow subjects that lie mostly in one cluster, largest first."""
    groups = np.full(len(members), -1) if groups is None else groups
    chosen = np.flatnonzero(members & (groups >= 0))
    inside = np.bincount(groups[chosen], minlength=groups.max() + 1)
    whole = np.bincount(groups[groups >= 0], minlength=len(inside))
    kept = np.flatnonzero((inside >= FEWEST_IN_SUBCLUSTER) & (3 * inside >= whole))
    kept = kept[np.argsort(-inside[kept], kind="stable")]
    return means(unit_rows(rows[chosen]), one_hot(groups[chosen], len(inside))[:, kept])
