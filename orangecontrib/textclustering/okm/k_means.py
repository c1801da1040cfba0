"""OKM as a scikit-learn estimator."""

from collections.abc import Iterator
from dataclasses import replace
from numbers import Integral, Real
from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from ..base import arrays
from ..base.arrays import Bools, Floats, Rows
from ..base.clustering import strongest
from ..base.errors import InputError, warn_of
from ..base.limits import check_clusters
from ..base.progress import Progress, part, silent
from ..base.schema import Stored
from ..base.threads import one_thread
from ..base.validation import checked_rows
from . import Centres, Costs
from .overlap import overlap_to_penalty
from .run import Run, run_okm
from .start import Starter, automatic_number, seeds_of
from .weighted import WeightedCosts


class OverlappingKMeans(Stored, TransformerMixin, BaseEstimator):
    """K-means in which a row may be in several clusters (Cleuziou 2007).

    A row is compared with its image, the mean of the centres of its clusters. The result does not
    depend on the order of the rows, or on the number of cores.

    Parameters
    ----------
    n_clusters : int or "auto"
    metric : "cosine" or "euclidean"
        Under cosine, a row that shares no feature with any centre is in no cluster.
    overlap_penalty : float or None
        α: a row in a clusters costs a^α times its error. 0 is plain OKM. None follows `overlap`.
    init : "informed", "random" or array of shape (clusters, features)
    n_init : int
        The number of starts. The run with the lowest objective is kept.
    max_iter : int
    tol : float
        Stop when the objective changes by less than this. 0 runs all `max_iter` iterations.
    random_state : int, RandomState or None
    overlap : float
        From 0 (k-means) to 1 (plain OKM).
    detail : float
        From 0 (broad) to 1 (fine). It scales the automatic number, which it leaves alone at 0.5.
    stop : "relative" or "distortion"
        Whether `tol` is a share of the objective, or a change of the thesis's distortion.
    weighted : bool
        Let each cluster learn feature weights (weighted OKM).

    Attributes
    ----------
    memberships_ : bool array of shape (rows, clusters)
        What `predict` gives for the same rows. Clusters are numbered from the largest, unless
        `init` is an array.
    strengths_ : array of shape (rows, clusters)
        What `transform` gives for the same rows.
    labels_ : array of shape (rows,)
        The strongest cluster, or -1.
    cluster_centers_ : array of shape (clusters, features)
    centres_ : Centres
        All that `predict` needs.
    feature_weights_ : array of shape (clusters, features), or None unless `weighted`
    n_clusters_, n_iter_ : int
    n_clusters_merits_ : dict
        With "auto", the merit of each number of clusters, best first.
    overlap_penalty_, objective_ : float
    objective_history_ : list of float
    """

    #: For an estimator that was pickled before it had this parameter.
    detail = 0.5

    def __init__(
        self,
        n_clusters: int | str = "auto",
        metric: str = "cosine",
        overlap_penalty: float | None = None,
        init: str | Floats = "informed",
        n_init: int = 1,
        max_iter: int = 100,
        tol: float = 1e-3,
        random_state: Any = 0,
        *,
        overlap: float = 0.5,
        detail: float = 0.5,
        stop: str = "relative",
        weighted: bool = False,
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.overlap_penalty = overlap_penalty
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state
        self.overlap = overlap
        self.detail = detail
        self.stop = stop
        self.weighted = weighted

    def fit(self, X: Rows, y: object = None, progress: Progress = silent) -> "OverlappingKMeans":
        """Find the clusters of dense or sparse rows."""
        self.fit_quietly(X, progress)
        warn_of(too_few_notices(self.n_clusters_, self.n_clusters))
        return self

    def fit_quietly(self, X: Rows, progress: Progress = silent) -> "OverlappingKMeans":
        """`fit`, with no warning if there are fewer clusters than were asked for."""
        self.check_parameters()
        rows = self._checked_rows(X, reset=True)
        progress(0)
        starter = Starter(rows, self.metric)
        usual = overlap_to_penalty(self.overlap, starter.usual_penalty)
        self.overlap_penalty_ = usual if self.overlap_penalty is None else self.overlap_penalty
        self.n_clusters_merits_: dict[int, float] = {}
        with one_thread():
            runs = []
            for restart, centres in enumerate(self._starts(starter, part(progress, 0, 0.5))):
                costs = Costs(starter.rows, centres, self.metric, self.overlap_penalty_)
                costs = WeightedCosts.even(costs) if self.weighted else costs
                step = part(
                    progress, 0.5 + restart / self.n_init / 2, 0.5 + (restart + 1) / self.n_init / 2
                )
                runs.append(run_okm(costs, self.max_iter, self.tol, self.stop, step))
                runs = [min(runs, key=lambda run: min(run.history))]
            self._assign_and_keep(runs[0], rows, starter)
        progress(1)
        return self

    def predict(self, X: Rows) -> Bools:
        """(rows, clusters) the clusters that each row is in."""
        return self.place(X)[0]

    def fit_predict(self, X: Rows, y: object = None) -> Bools:
        """Fit, and return `memberships_`."""
        return self.fit(X).memberships_

    def transform(self, X: Rows) -> Floats:
        """(rows, clusters) strengths from 0 to 1.

        Under cosine, the cosine with the centre. Otherwise 1 / (1 + d² / the usual d²).
        """
        return self.place(X)[1]

    def place(self, X: Rows) -> tuple[Bools, Floats]:
        """`predict` and `transform` at once."""
        check_is_fitted(self)
        return self.centres_.place(self._checked_rows(X, reset=False))

    def _starts(self, starter: Starter, progress: Progress) -> Iterator[Floats]:
        """Give the first centres of each run."""
        if not isinstance(self.init, str):
            if self.n_clusters not in ("auto", len(self.init)):
                raise InputError(f"init has {len(self.init)} centres, not {self.n_clusters}.")
            yield starter.given(self.init)
            return
        seeds = seeds_of(self.random_state, self.n_init)
        if isinstance(self.n_clusters, str):
            self.n_clusters_merits_ = starter.merits(seeds[0], progress)
            n_clusters = automatic_number(self.n_clusters_merits_, self.detail)
        else:
            n_clusters = self.n_clusters
        n_clusters = min(n_clusters, starter.n_distinct)
        check_clusters(n_clusters, *starter.rows.shape)
        random = check_random_state(self.random_state)
        for seed in seeds:
            if self.init == "random":
                yield starter.random(n_clusters, random)
            else:
                yield starter.informed(n_clusters, seed, part(progress, 1, 1))

    def _assign_and_keep(self, run: Run, rows: Rows, starter: Starter) -> None:
        """Store a run. Its clusters are put in order of size, and empty ones are dropped."""
        self.objective_history_ = run.history
        self.objective_ = min(run.history)
        self.n_iter_ = len(run.history)
        error = max(float(-run.costs.nearness().max(axis=1).mean()), 1e-12)
        points = run.costs.centres + (0 if starter.origin is None else starter.origin)
        weights = getattr(run.costs, "weights", None)
        centres = Centres(
            points, self.metric, self.overlap_penalty_, error, starter.origin, weights
        )
        sizes = centres.place(rows)[0].sum(axis=0)
        order = np.argsort(-sizes * isinstance(self.init, str), kind="stable")
        order = order[sizes[order] > 0] if sizes.any() else order[:1]
        self.cluster_centers_ = points[order]
        self.n_clusters_ = len(order)
        self.feature_weights_ = None if weights is None else weights[order]
        self.centres_ = replace(
            centres, points=self.cluster_centers_, weights=self.feature_weights_
        )
        self.memberships_, self.strengths_ = self.centres_.place(rows)
        self.labels_ = strongest(self.memberships_, self.strengths_)

    def _checked_rows(self, X: Rows, reset: bool) -> Rows:
        rows = checked_rows(self, X, reset)
        return arrays.canonical(rows) if reset or sp.issparse(rows) else rows

    def check_parameters(self) -> None:
        def at_least(value: Any, least: int, kind: type = Real) -> bool:
            return isinstance(value, kind) and bool(value >= least)  # type: ignore[operator]

        rules = {
            "n_clusters": (
                self.n_clusters == "auto" or at_least(self.n_clusters, 1, Integral),
                "'auto' or a whole number from 1",
            ),
            "metric": (self.metric in ("cosine", "euclidean"), "'cosine' or 'euclidean'"),
            "overlap_penalty": (
                self.overlap_penalty is None or at_least(self.overlap_penalty, 0),
                "None or at least 0",
            ),
            "init": (
                not isinstance(self.init, str) or self.init in ("informed", "random"),
                "'informed', 'random' or an array of centres",
            ),
            "n_init": (at_least(self.n_init, 1, Integral), "a whole number from 1"),
            "max_iter": (at_least(self.max_iter, 1, Integral), "a whole number from 1"),
            "tol": (at_least(self.tol, 0), "at least 0"),
            "overlap": (at_least(self.overlap, 0) and self.overlap <= 1, "from 0 to 1"),
            "detail": (at_least(self.detail, 0) and self.detail <= 1, "from 0 to 1"),
            "random_state": (
                not isinstance(self.random_state, Integral) or 0 <= int(self.random_state) < 2**32,
                "a seed from 0 to 2³² − 1",
            ),
            "stop": (self.stop in ("relative", "distortion"), "'relative' or 'distortion'"),
        }
        for name, (holds, expected) in rules.items():
            if not holds:
                raise InputError(f"{name} must be {expected}, not {getattr(self, name)!r}.")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def too_few_notices(n_made: int, n_asked: int | str) -> list[str]:
    """Say if fewer clusters were made than were asked for."""
    if isinstance(n_asked, str) or n_made >= n_asked:
        return []
    return [
        f"Only {n_made} of the {n_asked} clusters could be made: there are too few different "
        "documents. Lower the number of clusters."
    ]
