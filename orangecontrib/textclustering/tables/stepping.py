"""The steps of OKM and of k-means, on two columns of a table."""

from dataclasses import replace

import numpy as np
from Orange.data import Table, Variable

from ..base.arrays import Floats, dense, fingerprints
from ..base.errors import InputError
from ..base.progress import Progress
from ..clusters.model import ClusterModel
from ..clusters.placement import Placement
from ..okm import Centres, Costs
from ..okm.overlap import overlap_to_penalty
from ..okm.stepping import State, states
from ..vectors.rows import Columns
from .building import columns
from .cluster_columns import centroids_table, write_clustering
from .documents import TableDocuments, TableReader

MAX_POINTS = 5000


class Walk:
    """OKM's states, and those of k-means from the same start.

    Both start from the centres `start` if those are of use, and else from random points. The
    penalty is `alpha`, or else follows from `overlap`.
    """

    def __init__(
        self,
        data: Table,
        names: tuple[str, str],
        n_clusters: int,
        overlap: float,
        alpha: float | None,
        start: list[list[float]],
        seed: int,
        progress: Progress,
    ) -> None:
        self.data = data
        self.variables = _plane_of(data, names)
        if len(data) > MAX_POINTS:
            raise InputError(f"At most {MAX_POINTS:,} points can be drawn. Use Data Sampler first.")
        points = dense(columns(data, self.variables))
        #: Which rows have both coordinates.
        self.usable = np.isfinite(points).all(axis=1)
        points = points[self.usable]
        if not len(points):
            raise InputError(
                "No row has a value on both axes. Choose numeric columns that are filled."
            )
        distinct = points[np.unique(fingerprints(points), return_index=True)[1]]
        if len(distinct) < n_clusters:
            raise InputError(
                f"There are only {len(distinct)} different points. Add some, or use fewer clusters."
            )
        missing = len(data) - len(points)
        notice = f"Rows with a missing coordinate are in no cluster. There are {missing:,}."
        self.notices = [notice] if missing else []

        margin = 0.12 * (np.ptp(points, axis=0).max() or 1)
        frame = _corners(points, margin)
        centres = np.array(start, float).reshape(-1, 2)
        is_far = np.abs(centres - frame.mean(axis=0)) > np.ptp(frame, axis=0).max()
        if len(centres) != n_clusters or is_far.any():
            centres = np.random.default_rng(seed).permutation(distinct)[:n_clusters]
        costs = Costs(points, centres, "euclidean", np.inf)
        penalty = overlap_to_penalty(overlap) if alpha is None else alpha
        self.okm = states(replace(costs, penalty=penalty), progress)
        self.k_means = states(costs, progress)
        self.n_steps = max(len(self.okm), len(self.k_means)) - 1

        # A centre of OKM can lie outside the points, and must stay within reach.
        visited = np.vstack([state.costs.centres for state in self.okm])
        #: The lower and the upper corner of the plane that is shown.
        self.corners = _corners(np.vstack([frame, _corners(visited, margin / 2)]), 0)

    def at(self, step: int) -> list[State]:
        """Give the state of OKM and that of k-means. One that has stopped stays as it is."""
        return [history[: step + 1][-1] for history in (self.okm, self.k_means)]


def show_step(step: int, point: int | None, beside: bool, walk: Walk, progress: Progress) -> dict:
    """Give the outputs of a step, the regions of each method shown, and a point's candidates."""
    okm, k_means = walk.at(step)
    points = okm.costs.centres
    vectorizer = Columns([v.name for v in walk.variables], False, np.nan)
    centres = Centres(points, "euclidean", okm.costs.penalty, points.var(axis=0).sum() or 1)
    model = ClusterModel.of(centres, vectorizer, len(centres))
    documents = TableDocuments(walk.data, TableReader(variables=walk.variables))
    clustering = Placement.of(model, documents)
    clustering.memberships[walk.usable] = okm.memberships  # what is drawn, half-way or not
    regions = [state.regions(walk.corners) for state in ((okm, k_means) if beside else (okm,))]
    if point is not None and point >= len(okm.memberships):
        point = None
    return {
        "data": write_clustering(documents, clustering, model, "OKM Step by Step"),
        "centroids": centroids_table(points, walk.variables, clustering.names),
        "view": (step, regions, point, [] if point is None else okm.candidates(point)),
    }


def _plane_of(data: Table, names: tuple[str, str]) -> list[Variable]:
    """Give the two numeric features with these names, or else the first two."""
    numeric = {v.name: v for v in data.domain.attributes if v.is_continuous}
    if len(numeric) < 2 or not len(data):
        raise InputError("Connect points with two numeric features, as Paint Data makes them.")
    x = numeric.get(names[0]) or next(v for v in numeric.values() if v.name != names[1])
    del numeric[x.name]
    return [x, numeric.get(names[1]) or next(iter(numeric.values()))]


def _corners(points: Floats, margin: float) -> Floats:
    return np.array([points.min(axis=0) - margin, points.max(axis=0) + margin])
