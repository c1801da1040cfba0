"""Find clusters: run OKM on a sample of the passages, and give each centre a threshold."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from sklearn.base import clone

from ..base.arrays import Bools, Floats, Ints, Rows, count_true
from ..base.errors import InputError
from ..base.limits import check_clusters
from ..base.progress import Progress, part
from ..base.threads import one_thread
from ..okm.centres import Centres, compact
from ..okm.k_means import OverlappingKMeans
from ..okm.overlap import PENALTY, overlap_to_penalty, usual_penalty
from ..okm.start import Starter, automatic_number, seeds_of
from ..text.documents import Documents
from .spaces import Space

#: A passage needs this share of the median strength to be in a cluster.
THRESHOLD = 0.55
#: The non-answers get a cluster if they are this share of the documents.
_FEWEST_NON_ANSWERS = 0.01


@dataclass(frozen=True, eq=False)
class Found:
    """New centres, and the fitted estimator that they come from."""

    centres: Centres
    threshold: float
    estimator: OverlappingKMeans


@dataclass(frozen=True, eq=False)
class _Sample:
    """The passages that OKM learns from. Their graph is kept, so that another detail is quick."""

    passages: Ints
    rows: Rows
    starter: Starter

    @classmethod
    def of(cls, space: Space, documents: Documents, wanted: Bools, metric: str) -> "_Sample":
        passages, rows = space.training_rows(documents, wanted)
        if not space.has_thresholds:
            return cls(passages, rows, Starter(rows, metric))
        units = space.units(documents)
        owners = units.owners[passages] if space.has_passages else None
        starter = Starter(rows, metric, owners, units.keys[passages])
        return cls(passages, rows, starter)


def find(
    space: Space,
    documents: Documents,
    okm: OverlappingKMeans,
    wanted: Bools,
    progress: Progress,
    fewest: int = 2,
) -> Found:
    """Find centres among the `wanted` passages, with the settings of an estimator.

    The automatic number is at least `fewest`.
    """
    vectors = space.vectors(documents, part(progress, 0, 0))
    wanted = wanted & vectors.usable
    if not wanted.any():
        raise InputError("No document has any term. Check the text column and the weighting.")
    make = partial(_Sample.of, space, documents, wanted, okm.metric)
    sample = documents.own_memo.once(
        "sample", (space, wanted.tobytes(), okm.metric), make, progress
    )
    declines = space.non_answers(documents) & wanted & space.has_thresholds
    has_non_answers = count_true(declines) >= max(2, _FEWEST_NON_ANSWERS * len(documents))
    seeds = seeds_of(okm.random_state, okm.n_init)
    with one_thread():
        merits = {}
        if okm.n_clusters == "auto" or (has_non_answers and int(okm.n_clusters) <= 6):
            merits = sample.starter.merits(seeds[0], part(progress, 0, 0.4), fewest)
        n_clusters = automatic_number(merits, okm.detail)
        if okm.n_clusters != "auto":
            # Among few clusters, the non-answers get none if a real subject would lose its own.
            has_non_answers &= int(okm.n_clusters) > min(n_clusters, 6)
            n_clusters = int(okm.n_clusters) - has_non_answers
        n_clusters = min(n_clusters, sample.starter.n_distinct)
        check_clusters(n_clusters, *sample.rows.shape)
        usual = PENALTY if space.has_passages else usual_penalty(sample.starter.rows, okm.metric)
        okm = clone(okm).set_params(
            n_clusters=n_clusters, overlap_penalty=overlap_to_penalty(okm.overlap, usual)
        )
        fitted = _best_fit(okm, sample, seeds, part(progress, 0.4, 1))
    fitted.n_clusters_merits_ = merits
    if not space.has_thresholds:
        return Found(fitted.centres_, 0.0, fitted)
    points = fitted.cluster_centers_
    if has_non_answers:
        points = np.vstack(
            (points, vectors.take(np.flatnonzero(declines)[:1]).sums(np.ones((1, 1))))
        )
    centres = replace(fitted.centres_, points=compact(points))
    strengths = space.place(centres, vectors.take(sample.passages))[1].max(axis=1)
    return Found(centres, THRESHOLD * float(np.median(strengths)), fitted)


def _best_fit(
    okm: OverlappingKMeans, sample: _Sample, seeds: list[int], progress: Progress
) -> OverlappingKMeans:
    """An informed start for passages must know their documents, and so is passed in."""
    if okm.init == "random":
        return okm.fit_quietly(sample.rows, progress)
    fits = []
    for done, seed in enumerate(seeds):
        step = part(progress, done / len(seeds), (done + 1) / len(seeds))
        start = sample.starter.informed(int(okm.n_clusters), seed, part(step, 0, 0.5))
        if sample.starter.origin is not None:
            start = start + sample.starter.origin
        fits.append(clone(okm).set_params(init=start).fit_quietly(sample.rows, part(step, 0.5, 1)))
    return min(fits, key=lambda fit: fit.objective_)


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


def beside(run: Centres, rivals: Floats) -> Centres:
    """Add the centres of other clusters to a run, so that they keep their passages."""
    if run.weights is not None:
        return run
    rivals = compact(rivals) if run.metric == "cosine" else rivals
    return replace(run, points=np.vstack((run.points, rivals)))
