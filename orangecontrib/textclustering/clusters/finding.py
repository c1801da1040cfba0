"""Find clusters: run OKM on a sample of the passages, and give each centre a threshold."""

from dataclasses import dataclass, replace

import numpy as np
from sklearn.base import clone

from ..base.arrays import Bools, Floats, Rows
from ..base.errors import InputError
from ..base.limits import check_clusters
from ..base.progress import Progress, part
from ..base.threads import one_thread
from ..okm.centres import Centres, compact
from ..okm.k_means import OverlappingKMeans
from ..okm.overlap import overlap_to_penalty
from ..okm.start import Starter, automatic_number, seeds_of
from ..vectors.corpus import EncodedCorpus, TrainingSet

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


def find(
    corpus: EncodedCorpus,
    okm: OverlappingKMeans,
    wanted: Bools,
    progress: Progress,
    fewest: int = 2,
) -> Found:
    """Find centres among the `wanted` passages, with the settings of an estimator.

    The automatic number is at least `fewest`.
    """
    vectors = corpus.vectors(part(progress, 0, 0))
    wanted = wanted & vectors.usable
    if not wanted.any():
        raise InputError("No document has any term. Check the text column and the weighting.")

    def prepare() -> tuple[TrainingSet, Starter]:
        own = corpus.vectorizer.training_set(corpus, wanted)
        return own, Starter(own.rows, okm.metric, own.owners, own.keys)

    # The starter keeps its graph, so that another detail or overlap is quick.
    key = corpus.vectorizer, wanted.tobytes(), okm.metric
    training, starter = corpus.once("training set", key, prepare, progress)
    declines = np.flatnonzero(corpus.non_answers & wanted & (not training.is_exact))
    has_non_answers = len(declines) >= max(2, _FEWEST_NON_ANSWERS * len(corpus.documents))
    seeds = seeds_of(okm.random_state, okm.n_init)
    with one_thread():
        merits = {}
        if okm.n_clusters == "auto" or (has_non_answers and int(okm.n_clusters) <= 6):
            merits = starter.merits(seeds[0], part(progress, 0, 0.4), fewest)
        n_clusters = automatic_number(merits, okm.detail)
        if okm.n_clusters != "auto":
            # Among few clusters, the non-answers get none if a real subject would lose its own.
            has_non_answers &= int(okm.n_clusters) > min(n_clusters, 6)
            n_clusters = int(okm.n_clusters) - has_non_answers
        n_clusters = min(n_clusters, starter.n_distinct)
        check_clusters(n_clusters, *training.rows.shape)
        penalty = overlap_to_penalty(okm.overlap, starter.usual_penalty)
        okm = clone(okm).set_params(n_clusters=n_clusters, overlap_penalty=penalty)
        fitted = _best_fit(okm, training.rows, starter, seeds, part(progress, 0.4, 1))
    fitted.n_clusters_merits_ = merits
    if training.is_exact:
        return Found(fitted.centres_, 0.0, fitted)
    points = fitted.cluster_centers_
    if has_non_answers:
        points = np.vstack((points, vectors.take(declines[:1]).sums(np.ones((1, 1)))))
    centres = replace(fitted.centres_, points=compact(points))
    strengths = corpus.vectorizer.assign(centres, vectors.take(training.numbers))[1].max(axis=1)
    return Found(centres, THRESHOLD * float(np.median(strengths)), fitted)


def _best_fit(
    okm: OverlappingKMeans, rows: Rows, starter: Starter, seeds: list[int], progress: Progress
) -> OverlappingKMeans:
    """An informed start for passages must know their documents, and so is passed in."""
    if okm.init == "random":
        return okm.fit_quietly(rows, progress)
    fits = []
    for done, seed in enumerate(seeds):
        step = part(progress, done / len(seeds), (done + 1) / len(seeds))
        start = starter.informed(int(okm.n_clusters), seed, part(step, 0, 0.5))
        if starter.origin is not None:
            start = start + starter.origin
        fits.append(clone(okm).set_params(init=start).fit_quietly(rows, part(step, 0.5, 1)))
    return min(fits, key=lambda fit: fit.objective_)


def mean_vectors(corpus: EncodedCorpus, memberships: Bools) -> Floats:
    """(clusters, features) give the mean vector of each cluster, from (passages, clusters)."""
    vectors = corpus.vectors()
    memberships = memberships & vectors.usable[:, None]
    return vectors.sums(memberships) / np.maximum(memberships.sum(axis=0), 1)[:, None]


def centres_around(corpus: EncodedCorpus, memberships: Bools) -> Centres:
    """For clusters that OKM has not made, give the means of their (passages, clusters)."""
    points = mean_vectors(corpus, memberships)
    if corpus.vectorizer.metric == "cosine":
        return Centres(compact(points), "cosine", 0.2)
    return Centres(points, "euclidean", 1.0, float(points.var(axis=0).sum() or 1))


def beside(run: Centres, rivals: Floats) -> Centres:
    """Add the centres of other clusters to a run, so that they keep their passages."""
    if run.weights is not None:
        return run
    rivals = compact(rivals) if run.metric == "cosine" else rivals
    return replace(run, points=np.vstack((run.points, rivals)))
