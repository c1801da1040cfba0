"""Run a grid of clusterings, as chapter 6 of the thesis does."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from ..arrays import Bools, Rows
from ..clustering import clusters_per_document
from ..estimator import OverlappingKMeans
from ..okm import THESIS_SETTINGS
from ..progress import Progress, part, silent
from ..weighting import SCHEMES, TermWeighting
from .internal import cohesion
from .scores import compare_clusterings

#: Each algorithm's title, and its settings of `OverlappingKMeans`.
ALGORITHMS: dict[str, tuple[str, dict[str, Any]]] = {
    "okm": ("OKM", {}),
    "thesis": ("Thesis's OKM", THESIS_SETTINGS),
    "weighted": ("Weighted OKM", {"weighted": True}),
    "kmeans": ("k-means", {"overlap": 0.0, "init": "random"}),
    "informed": ("k-means from OKM's start", {"overlap": 0.0}),
}
#: Our default, and the four schemes exactly as the thesis has them.
WEIGHTINGS = {"default": "Log TF×IDF", **SCHEMES}


def weighting_for(name: str) -> TermWeighting | None:
    """One of `WEIGHTINGS`. The default is None, as `fit_weights` takes it."""
    return None if name == "default" else TermWeighting(name, sublinear=False, unit_length=False)


@dataclass(frozen=True)
class Setup:
    """One run of the grid. The same setup gives the same clusters again."""

    weighting: str
    algorithm: str
    n_clusters: int
    restart: int

    @property
    def seed(self) -> int:
        """It varies with the number of clusters, or neighbouring points would share their luck."""
        return 100 * self.n_clusters + self.restart

    def model(self, metric: str = "cosine") -> OverlappingKMeans:
        settings: dict[str, Any] = ALGORITHMS[self.algorithm][1] | {"metric": metric}
        return OverlappingKMeans(self.n_clusters, random_state=self.seed, **settings)


def sweep(
    matrices: Mapping[str, Rows],
    algorithms: Sequence[str],
    cluster_counts: Sequence[int],
    restarts: int,
    truth: Bools | None = None,
    metric: str = "cosine",
    progress: Progress = silent,
) -> Iterator[tuple[Setup, dict[str, float]]]:
    """Each run with its scores, as it ends. `matrices` are the documents under each weighting.

    The scores are "cohesion", "per_document" and, with a `truth`, those of `compare_clusterings`
    over the documents that have a label.
    """
    grid = list(product(cluster_counts, matrices, algorithms, range(restarts)))
    labelled = None if truth is None else truth.any(axis=1)
    for done, (n_clusters, weighting, algorithm, restart) in enumerate(grid):
        setup, rows = Setup(weighting, algorithm, n_clusters, restart), matrices[weighting]
        step = part(progress, done / len(grid), (done + 1) / len(grid))
        found = setup.model(metric).learn(rows, step).memberships_
        scores = {
            "cohesion": cohesion(rows, found, metric),
            "per_document": clusters_per_document(found),
        }
        if truth is not None:
            scores |= compare_clusterings(truth[labelled], found[labelled])
        yield setup, scores
