"""From vectors to a model: broad clusters, a floor for what fits nowhere, and fine clusters."""

from dataclasses import replace

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Bools, Floats, Ints, Rows, fingerprints, means
from ..base.clustering import one_hot, strongest
from ..base.errors import InputError
from ..base.progress import Progress, part
from ..okm.centres import Centres, compact
from ..okm.k_means import OverlappingKMeans
from ..okm.start.starter import Guide
from ..text.documents import Documents
from .divisions import ByCentres, Match, rows_in, usable_rows
from .joint import JointSpace, terms_of
from .model import ClusterModel
from .spaces import Space, TermSpace, Vectors

#: A document with less than this share of a cluster's usual strength is not in it.
FLOOR = 0.4
_FEWEST_IN_SUBCLUSTER = 5  # documents


def fit_model(
    documents: Documents, vectors: Vectors, okm: OverlappingKMeans, progress: Progress
) -> tuple[ClusterModel, Match]:
    """The model, and what its broad clusters make of the documents."""
    usable = usable_rows(vectors.space, vectors.rows)
    if not usable.any():
        raise InputError("No document has any term. Check the text column and the weighting.")
    division, match = fit_division(documents, vectors, okm, part(progress, 0, 0.9), fine=True)
    model = ClusterModel.of(division, vectors.space, okm.n_clusters_)
    labels = np.full(len(documents), -1)
    labels[match.documents] = strongest(match.memberships, match.strengths)
    for cluster in range(okm.n_clusters_):
        progress(0.9 + 0.1 * cluster / okm.n_clusters_)
        if okm.fine_groups_ is not None:
            points = _fine_centres(vectors.rows, labels == cluster, okm.fine_groups_)
            if len(points) > 1:
                model = model.split(cluster, replace(division.centres, points=compact(points)))
    return model, match


def fit_division(
    documents: Documents,
    vectors: Vectors,
    okm: OverlappingKMeans,
    progress: Progress,
    fine: bool = False,
) -> tuple[ByCentres, Match]:
    """As in the thesis, with a Euclidean distance or with weights, it is OKM with nothing added."""
    usable = usable_rows(vectors.space, vectors.rows)
    counted = usable if vectors.counted is None else usable & vectors.counted
    is_part = vectors.counted is not None and not vectors.space.of_texts  # some measurements
    if is_bare(okm) or not vectors.space.of_texts:
        usable = counted if is_part else usable
        rows = vectors.rows if okm.metric == "cosine" and not is_part else vectors.rows[usable]
        division = ByCentres(vectors.space, okm.learn(rows, progress, Guide(vectors.memo)).centres_)
        return division, division.match(documents, [])
    keys = (
        documents.keys if documents.are_prose else (fingerprints(vectors.rows) * 2**31).astype(int)
    )
    progress(0)
    okm.learn(
        vectors.rows,
        progress,
        Guide(vectors.memo, keys, vectors.counted, vectors.non_answers, fine),
    )
    division = with_floors(ByCentres(vectors.space, okm.centres_), documents, counted)
    progress(1)
    return largest_first(division, division.match(documents, []), okm)


def is_bare(okm: OverlappingKMeans) -> bool:
    """Whether these are the settings of a paper, to which nothing is to be added."""
    is_thesis = okm.init == "random" and okm.overlap == 1
    return is_thesis or okm.metric == "euclidean" or okm.weighted


def with_floors(division: ByCentres, documents: Documents, counted: Bools) -> ByCentres:
    """So that a text that fits nowhere is put nowhere."""
    division = replace(division, floors=np.zeros(len(division.centres)))
    chosen = np.flatnonzero(counted)
    memberships, strengths = division.place(documents, chosen)
    if isinstance(division.space, JointSpace) and len(chosen):
        space, rows = division.space, rows_in(division.space, documents)[chosen]
        bare = rows @ sp.diags(1.0 * (np.arange(rows.shape[1]) < rows.shape[1] - len(space.origin)))
        words = (
            division.of_words().place(bare)[1].max(axis=1) * space.terms.known(documents)[chosen]
        )
        ratio = np.median(words) / max(np.median(strengths.max(axis=1)), 1e-9)
        division = replace(division, by_words=float(np.clip(ratio, 0.1, 1).round(6)))
    own = zip(memberships.T, strengths.T, strict=True)
    usual = np.array([np.median(each[members]) if members.any() else 0 for members, each in own])
    # A few near copies can make a cluster so tight that its other members would seem strays.
    return replace(division, floors=FLOOR * np.minimum(usual, 1.5 * np.median(usual)))


def largest_first(
    division: ByCentres, match: Match, okm: OverlappingKMeans
) -> tuple[ByCentres, Match]:
    """The floors have changed the sizes. The estimator is told, so that the two agree."""
    assert division.floors is not None
    order = np.argsort(-match.memberships.sum(axis=0), kind="stable")
    okm.cluster_centers_ = okm.cluster_centers_[order]
    okm.centres_ = replace(okm.centres_, points=okm.cluster_centers_)
    okm.memberships_, okm.strengths_ = okm.memberships_[:, order], okm.strengths_[:, order]
    okm.labels_ = strongest(okm.memberships_, okm.strengths_)
    division = replace(division, centres=okm.centres_, floors=division.floors[order])
    shown = match.memberships[:, order], match.strengths[:, order]
    return division, Match(match.documents, *shown, source=division)


def _fine_centres(rows: Rows, members: Bools, groups: Ints) -> Floats:
    """The centres of the fine subjects that lie mostly in one cluster, largest first."""
    chosen = np.flatnonzero(members & (groups >= 0))
    inside = np.bincount(groups[chosen], minlength=groups.max() + 1)
    whole = np.bincount(groups[groups >= 0], minlength=len(inside))
    kept = np.flatnonzero((inside >= _FEWEST_IN_SUBCLUSTER) & (3 * inside >= whole))
    kept = kept[np.argsort(-inside[kept], kind="stable")]
    return means(rows[chosen], one_hot(groups[chosen], len(inside))[:, kept])


def vectors_in(space: Space, documents: Documents) -> Vectors:
    """The rows of documents in a space that is already fitted."""

    def make() -> Vectors:
        rows, terms = rows_in(space, documents), terms_of(space)
        if not isinstance(terms, TermSpace):
            return Vectors(space, rows, [])
        counts = terms.counter.count(documents)
        counted = counts.counted
        if isinstance(space, JointSpace) and (counted & space.embedded(documents)).any():
            counted = counted & space.embedded(documents)
        return Vectors(space, rows, [], counted, counts.non_answers)

    return documents.own_memo.once("vectors", space, make)


def centres_around(vectors: Vectors, memberships: Bools) -> Centres:
    """For clusters that another method has made: the means of their documents."""
    rows = np.nan_to_num(vectors.rows) if isinstance(vectors.rows, np.ndarray) else vectors.rows
    points = means(rows, memberships)
    if vectors.space.of_texts:
        return Centres(compact(points), "cosine", 0.2)
    return Centres(points, "euclidean", 1.0, float(points.var(axis=0).sum() or 1))
