"""The grid of a sweep: algorithms, the factors that each has, numbers of clusters and seeds."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from ..okm import THESIS_SETTINGS
from ..okm.k_means import OverlappingKMeans
from ..text.weighting import SCHEMES, TermWeighting


class Algorithm(NamedTuple):
    title: str
    #: Where `OverlappingKMeans` differs from its defaults; or what a run records of a peer.
    settings: dict[str, Any]
    #: The fields of `Setup` that make a difference to it.
    factors: tuple[str, ...] = ("weighting", "view")


OKM_VARIANTS = {
    "pipeline": Algorithm("OKM pipeline", {}, ("unit", "view", "start", "overlap")),
    "okm": Algorithm("Bare OKM", {}, ("weighting", "view", "start", "overlap")),
    "thesis": Algorithm("Thesis's OKM", THESIS_SETTINGS, ("weighting",)),
    "weighted": Algorithm("Weighted OKM", {"weighted": True}, ("weighting", "start", "overlap")),
}
ALGORITHMS = OKM_VARIANTS | {
    "sklearn": Algorithm("k-means", {"init": "k-means++", "n_init": 10}),
    "lsa": Algorithm("LSA + k-means", {"method": "best of 10 starts on terms in 100 dimensions"}),
    "spectral": Algorithm("Spectral", {"method": "15 nearest neighbours"}),
    "ward": Algorithm("Hierarchical", {"method": "Ward on terms in 100 dimensions"}),
    "louvain": Algorithm("Louvain", {"method": "30 neighbours on terms in 25 dimensions"}),
    "fuzzy": Algorithm("Fuzzy c-means", {"method": "m = 1 + 2/d on terms in 100 dimensions"}),
    "em": Algorithm("EM", {"method": "diagonal Gaussians on terms in 100 dimensions"}),
    "nmf": Algorithm("NMF", {"method": "up to 400 iterations"}, ("weighting",)),
    "lda": Algorithm("LDA", {"weighting": "counts", "method": "30 passes over the counts"}, ()),
}
#: The levels of each factor, and their titles.
LEVELS: dict[str, dict[Any, str]] = {
    "unit": {"passages": "Passages", "documents": "Documents"},
    "view": {"words": "Words", "meaning": "Meaning"},
    "start": {"informed": "Informed", "random": "Random"},
    "overlap": {0.0: "None", 0.5: "0.5", 0.75: "0.75", 1.0: "1"},
    "weighting": {"default": "Log TF×IDF", **SCHEMES},
}


def weighting_for(scheme: str) -> TermWeighting:
    """Give one of the four schemes, exactly as the thesis has it."""
    return TermWeighting(scheme, sublinear=False, unit_length=False)


class Setup(NamedTuple):
    """One run of the grid. The same setup gives the same clusters again.

    A factor that its algorithm lacks has the default. Workflows store the fields in this order.
    """

    weighting: str
    algorithm: str
    #: 0 for a method that has its own number.
    n_clusters: int = 0
    restart: int = 0
    unit: str = "documents"
    view: str = "words"
    start: str = "informed"
    overlap: float = 0.5

    @property
    def seed(self) -> int:
        """It varies with the number of clusters, so that neighbouring points are independent."""
        return 100 * self.n_clusters + self.restart

    @property
    def method(self) -> "Setup":
        """What the runs of one curve have in common."""
        return self._replace(n_clusters=0, restart=0)

    def model(self, metric: str = "cosine") -> OverlappingKMeans:
        """Make the estimator for one of the `OKM_VARIANTS`."""
        factors: dict[str, Any] = {"init": self.start, "overlap": self.overlap, "metric": metric}
        settings = factors | ALGORITHMS[self.algorithm].settings
        return OverlappingKMeans(self.n_clusters, random_state=self.seed, **settings)

    def settings(self, metric: str) -> dict[str, Any]:
        """Give what a run records of its algorithm."""
        if self.algorithm in OKM_VARIANTS:
            return self.model(metric).get_params()
        own = {"n_clusters": self.n_clusters or None, "random_state": self.seed}
        return own | ALGORITHMS[self.algorithm].settings


def methods_of(algorithms: Sequence[str], levels: Mapping[str, Sequence[Any]]) -> list[Setup]:
    """Give each algorithm with every combination of the `levels` of the factors that it has."""
    methods = []
    for name in algorithms:
        factors = ALGORITHMS[name].factors
        for chosen in product(*(levels[factor] for factor in factors)):
            method = Setup("default", name)._replace(**dict(zip(factors, chosen, strict=True)))
            if method.view == "meaning":  # the words then have the pipeline's own weights
                method = method._replace(weighting="default")
            methods.append(method)
    return list(dict.fromkeys(methods))


def setups_of(methods: Sequence[Setup], counts: Sequence[int], restarts: int) -> list[Setup]:
    """Give the runs in an order that completes each curve once before it repeats any."""
    setups = (
        method._replace(n_clusters=0 if method.algorithm == "louvain" else k, restart=restart)
        for restart, k, method in product(range(restarts), counts, methods)
    )
    return list(dict.fromkeys(setups))
