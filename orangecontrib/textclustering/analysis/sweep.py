"""The grid of a sweep: algorithms, the factors that each has, numbers of clusters and seeds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from ..base.arrays import Bools, Rows, count_true, squared_lengths, unit_rows
from ..base.progress import Progress
from ..base.threads import interruptible
from ..okm import THESIS_SETTINGS
from ..okm.k_means import OverlappingKMeans
from ..text.weighting import SCHEMES, TermWeighting
from . import peers


@dataclass(frozen=True)
class Algorithm:
    title: str
    #: The fields of `Setup` that make a difference to it.
    factors: tuple[str, ...]
    #: Where `OverlappingKMeans` differs from its defaults; or what a run records of a peer.
    settings: dict[str, Any] = field(default_factory=dict)
    peer: peers.Peer | None = None


def _peer(title: str, peer: peers.Peer, details: str, *factors: str) -> Algorithm:
    return Algorithm(title, factors, {"method": details}, peer)


_ROWS = "weighting", "view"
_REDUCED = "terms in 100 dimensions"
ALGORITHMS = {
    "pipeline": Algorithm("OKM pipeline", ("unit", "view", "start", "overlap")),
    "okm": Algorithm("Bare OKM", (*_ROWS, "start", "overlap")),
    "thesis": Algorithm("Thesis's OKM", ("weighting",), THESIS_SETTINGS),
    "weighted": Algorithm("Weighted OKM", ("weighting", "start", "overlap"), {"weighted": True}),
    "sklearn": Algorithm("k-means", _ROWS, {"init": "k-means++", "n_init": 10}, peers.k_means),
    "lsa": _peer("LSA + k-means", peers.lsa_k_means, f"best of 10 starts on {_REDUCED}", *_ROWS),
    "spectral": _peer("Spectral", peers.spectral, "15 nearest neighbours", *_ROWS),
    "ward": _peer("Hierarchical", peers.hierarchical, f"Ward on {_REDUCED}", *_ROWS),
    "louvain": _peer("Louvain", peers.louvain, "30 neighbours on terms in 25 dimensions", *_ROWS),
    "fuzzy": _peer("Fuzzy c-means", peers.fuzzy_c_means, f"m = 1 + 2/d on {_REDUCED}", *_ROWS),
    "em": _peer("EM", peers.gaussian_mixture, f"diagonal Gaussians on {_REDUCED}", *_ROWS),
    "nmf": _peer("NMF", peers.nmf, "up to 400 iterations", "weighting"),
    "lda": _peer("LDA", peers.lda, "30 passes over the counts"),
}
#: Our default, and the four schemes exactly as the thesis has them.
WEIGHTINGS = {"default": "Log TF×IDF", **SCHEMES}
#: The levels of each factor, and their titles.
LEVELS: dict[str, dict[Any, str]] = {
    "unit": {"passages": "Passages", "documents": "Documents"},
    "view": {"words": "Words", "meaning": "Meaning"},
    "start": {"informed": "Informed", "random": "Random"},
    "overlap": {0.0: "None", 0.5: "0.5", 0.75: "0.75", 1.0: "1"},
    "weighting": WEIGHTINGS,
}


def weighting_for(name: str) -> TermWeighting | None:
    """One of `WEIGHTINGS`. The default is None, as `fit_weights` takes it."""
    return None if name == "default" else TermWeighting(name, sublinear=False, unit_length=False)


@dataclass(frozen=True)
class Setup:
    """One run of the grid. The same setup gives the same clusters again.

    A factor that its algorithm lacks has the default.
    """

    weighting: str
    algorithm: str
    #: 0 for Louvain, which finds its own.
    n_clusters: int
    restart: int
    unit: str = "documents"
    view: str = "words"
    start: str = "informed"
    overlap: float = 0.5

    @property
    def seed(self) -> int:
        """It varies with the number of clusters, or neighbouring points would share their luck."""
        return 100 * self.n_clusters + self.restart

    @property
    def method(self) -> "Setup":
        """What the runs of one curve have in common."""
        return replace(self, n_clusters=0, restart=0)

    def model(self, metric: str = "cosine") -> OverlappingKMeans:
        factors: dict[str, Any] = {"init": self.start, "overlap": self.overlap, "metric": metric}
        settings = factors | ALGORITHMS[self.algorithm].settings
        return OverlappingKMeans(self.n_clusters, random_state=self.seed, **settings)

    def settings(self, metric: str) -> dict[str, Any]:
        algorithm = ALGORITHMS[self.algorithm]
        if algorithm.peer is None:
            return self.model(metric).get_params()
        return {
            "n_clusters": self.n_clusters or None,
            "random_state": self.seed,
        } | algorithm.settings

    def run(self, rows: Rows, metric: str, progress: Progress) -> Bools:
        """Give the memberships by a peer or the bare estimator. For LDA, the rows are counts."""
        peer = ALGORITHMS[self.algorithm].peer
        if peer is None:
            return self.model(metric).learn(rows, progress).memberships_
        usable = squared_lengths(rows) > (0 if metric == "cosine" else -1)
        is_scaled = metric == "cosine" and peer is not peers.lda
        rows = unit_rows(rows[usable]) if is_scaled else rows[usable]
        k = min(self.n_clusters, rows.shape[0])
        found = interruptible(partial(peer, rows, k, self.seed), progress)
        memberships = np.zeros((len(usable), count_true(found.any(axis=0))), bool)
        memberships[usable] = found[:, found.any(axis=0)]
        return memberships


def methods_of(algorithms: Sequence[str], levels: Mapping[str, Sequence[Any]]) -> list[Setup]:
    """Give each algorithm with every combination of the `levels` of the factors that it has."""
    methods = []
    for name in algorithms:
        factors = ALGORITHMS[name].factors
        for chosen in product(*(levels[factor] for factor in factors)):
            method = replace(
                Setup("default", name, 0, 0), **dict(zip(factors, chosen, strict=True))
            )
            # With meaning, the words have the pipeline's own weights.
            methods.append(
                replace(method, weighting="default") if method.view != "words" else method
            )
    return list(dict.fromkeys(methods))


def setups_of(methods: Sequence[Setup], counts: Sequence[int], restarts: int) -> list[Setup]:
    """Give the runs in an order that completes each curve once before it repeats any."""
    setups = (
        replace(method, n_clusters=k * (method.algorithm != "louvain"), restart=restart)
        for restart, k, method in product(range(restarts), counts, methods)
    )
    return list(dict.fromkeys(setups))
