"""OKM as a scikit-learn estimator."""

from dataclasses import replace
from numbers import Integral, Real
from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from ..base import arrays
from ..base.arrays import Bools, Floats, Rows, squared_lengths
from ..base.clustering import strongest
from ..base.errors import InputError, warn_of
from ..base.limits import check_clusters
from ..base.progress import Progress, part, silent
from ..base.schema import Stored
from ..base.threads import one_thread
from ..base.validation import checked_rows
from . import Centres, Costs
from .overlap import overlap_to_penalty, passage_penalty
from .run import Run, run_okm
from .start import Guide, Starter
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
        From 0 (k-means) to 1 (plain OKM). At 0.5 it is as much as the data call for.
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
        With "auto", the merit of each number of clusters: the chosen one, then the best first.
    overlap_penalty_, objective_ : float
    objective_history_ : list of float
    notices_ : list of str
        Also given as `DataNotice` warnings.
    """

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
        self.stop = stop
        self.weighted = weighted

    def fit(self, X: Rows, y: object = None, progress: Progress = silent) -> "OverlappingKMeans":
        """Find the clusters of dense or sparse rows."""
        warn_of(self.learn(X, progress).notices_)
        return self

    def learn(self, X: Rows, progress: Progress, guide: Guide | None = None) -> "OverlappingKMeans":
        """`fit`, with no warnings, and with what a `guide` knows of the rows."""
        self.check_parameters()
        rows, guide = self._checked_rows(X, reset=True), guide or Guide()
        asked = None if isinstance(self.n_clusters, str) else self.n_clusters
        progress(0)
        starter = Starter(rows, self.metric, guide)
        asked = asked and asked - guide.reserved
        n_clusters = asked and min(asked, starter.n_distinct)
        check_clusters(n_clusters or 1, *rows.shape)
        if not isinstance(self.init, str) and self.n_clusters not in ("auto", len(self.init)):
            raise InputError(f"init has {len(self.init)} centres, not {self.n_clusters}.")
        with one_thread():
            self._keep(self._best_run(starter, n_clusters, part(progress, 0, 0.9)), rows, starter)
            self.fine_groups_ = starter.fine_groups(part(progress, 0.9, 1))
        progress(1)
        self.notices_ = []
        if asked and self.n_clusters_ < asked:
            self.notices_.append(
                f"Only {self.n_clusters_ + guide.reserved} of the {self.n_clusters} clusters could "
                "be made: there are too few different documents. Lower the number of clusters."
            )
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

    def _best_run(self, starter: Starter, n_clusters: int | None, progress: Progress) -> Run:
        random = check_random_state(self.random_state)
        n_init = self.n_init if isinstance(self.init, str) else 1
        rows, best = starter.rows, None
        lengths = squared_lengths(rows)
        for restart in range(n_init):
            step = part(progress, restart / n_init, (restart + 1) / n_init)
            centres = self._start(starter, n_clusters, random, part(step, 0, 0.6))
            check_clusters(len(centres), *rows.shape)
            costs = Costs(rows, centres, self.metric, 0.0, lengths)
            if best is None:  # later runs share these, so that their objectives compare
                n_clusters = len(centres)
                self.n_clusters_merits_ = starter.merits
                self.overlap_penalty_ = self._penalty(starter, costs, part(step, 0.6, 0.6))
            costs = replace(costs, penalty=self.overlap_penalty_)
            step(0.6)
            if self.weighted:
                costs = WeightedCosts.even(costs)
            run = run_okm(costs, self.max_iter, self.tol, self.stop, part(step, 0.6, 1))
            if best is None or min(run.history) < min(best.history):
                best = run
        assert best is not None
        return best

    def _start(
        self,
        starter: Starter,
        n_clusters: int | None,
        random: np.random.RandomState,
        progress: Progress,
    ) -> Floats:
        if not isinstance(self.init, str):
            return starter.given(self.init)
        if self.init == "informed":
            return starter.informed(n_clusters, random, progress)
        return starter.random(n_clusters or len(starter.informed(None, random, progress)), random)

    def _penalty(self, starter: Starter, start: Costs, progress: Progress) -> float:
        if self.overlap_penalty is not None:
            return self.overlap_penalty
        if starter.guide.owners is not None:
            return passage_penalty(self.overlap)
        # Random rows say nothing of the overlap, and so the start does not change its amount.
        if isinstance(self.init, str) and self.init == "random" and 0 < self.overlap < 1:
            random = check_random_state(self.random_state)
            centres = starter.informed(len(start.centres), random, progress)
            start = Costs(starter.rows, centres, self.metric, 0.0)
        return overlap_to_penalty(self.overlap, start)

    def _keep(self, run: Run, rows: Rows, starter: Starter) -> None:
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
