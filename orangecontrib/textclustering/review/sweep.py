"""Run a grid of clusterings, as chapter 6 of the thesis does."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from ..base.arrays import Bools, Rows, count_true, fingerprints, squared_lengths, unit_rows
from ..base.clustering import clusters_per_document
from ..base.memo import Memo
from ..base.progress import Progress, part, silent
from ..base.threads import interruptible
from ..okm import THESIS_SETTINGS
from ..okm.k_means import OverlappingKMeans
from ..okm.start import Guide
from ..text.weighting import SCHEMES, TermWeighting
from . import peers
from .internal import Neighbours, cohesion
from .scores import compare_clusterings

#: The share of the rows with which a run is repeated, to see how steady it is.
_RESAMPLED = 0.9


@dataclass(frozen=True)
class Algorithm:
    title: str
    #: Where `OverlappingKMeans` differs from its defaults; or else another method.
    settings: dict[str, Any] = field(default_factory=dict)
    peer: peers.Peer | None = None
    #: What a report says of a peer.
    details: str = ""


ALGORITHMS = {
    "okm": Algorithm("OKM"),
    "informed": Algorithm("k-means from OKM's start", {"overlap": 0.0}),
    "more": Algorithm("OKM, more overlap", {"overlap": 0.75}),
    "plain": Algorithm("OKM, most overlap", {"overlap": 1.0}),
    "random": Algorithm("OKM, random start", {"init": "random"}),
    "kmeans": Algorithm("k-means, random start", {"overlap": 0.0, "init": "random"}),
    "meaning": Algorithm("OKM with meaning"),
    "thesis": Algorithm("Thesis's OKM", THESIS_SETTINGS),
    "weighted": Algorithm("Weighted OKM", {"weighted": True}),
    "sklearn": Algorithm("scikit-learn's k-means", {}, peers.k_means, "best of 10 starts"),
    "lsa": Algorithm("LSA + k-means", {}, peers.lsa_k_means, "100 dimensions, best of 10 starts"),
    "spectral": Algorithm("Spectral", {}, peers.spectral, "15 nearest neighbours"),
    "nmf": Algorithm("NMF", {}, peers.nmf, "topics cut at half the top weight"),
    "ward": Algorithm("Hierarchical", {}, peers.hierarchical, "Ward, terms in 100 dimensions"),
    "louvain": Algorithm("Louvain", {}, peers.louvain, "30 neighbours, terms in 25 dimensions"),
}
#: Our default, and the four schemes exactly as the thesis has them.
WEIGHTINGS = {"default": "Log TF×IDF", **SCHEMES}


def weighting_for(name: str) -> TermWeighting | None:
    """One of `WEIGHTINGS`. The default is None, as `fit_weights` takes it."""
    return None if name == "default" else TermWeighting(name, sublinear=False, unit_length=False)


def what_differs(algorithms: Sequence[str], weightings: Sequence[str], any_overlap: bool) -> str:
    """So that nobody credits one thing with what another does."""
    own = [OverlappingKMeans(**ALGORITHMS[name].settings) for name in algorithms]
    traits: dict[str, Any] = {"weighting": weightings}
    traits["words or meaning"] = [a == "meaning" for a in algorithms]
    traits["method"] = [ALGORITHMS[a].peer or a == "weighted" for a in algorithms]
    if not any(ALGORITHMS[name].peer for name in algorithms):
        names = {"start": "init", "overlap": "overlap", "stopping rule": "stop"}
        traits |= {title: [getattr(okm, name) for okm in own] for title, name in names.items()}
    differing = [name for name, values in traits.items() if len(set(values)) > 1]
    equal = ", ".join(["documents", *(name for name in traits if name not in differing)])
    text = f"The curves differ in: {', '.join(differing)}. Held equal: {equal}."
    if "overlap" in differing and not any_overlap:
        text += " But no run has put a document in two clusters."
    return text if differing else ""


@dataclass(frozen=True)
class Setup:
    """One run of the grid. The same setup gives the same clusters again."""

    weighting: str
    algorithm: str
    #: 0 for Louvain, which finds its own.
    n_clusters: int
    restart: int

    @property
    def seed(self) -> int:
        """It varies with the number of clusters, or neighbouring points would share their luck."""
        return 100 * self.n_clusters + self.restart

    def model(self, metric: str = "cosine") -> OverlappingKMeans:
        settings: dict[str, Any] = ALGORITHMS[self.algorithm].settings | {"metric": metric}
        return OverlappingKMeans(self.n_clusters, random_state=self.seed, **settings)

    def settings(self, metric: str) -> dict[str, Any]:
        algorithm, own = ALGORITHMS[self.algorithm], self.model(metric).get_params()
        if algorithm.peer:
            own = {"n_clusters": self.n_clusters or None, "random_state": self.seed}
            own |= {"method": algorithm.details}
        return {"weighting": WEIGHTINGS[self.weighting]} | own

    def run(self, rows: Rows, metric: str, progress: Progress, memo: Memo | None = None) -> Bools:
        """The memberships. OKM is the bare estimator, so that all methods get the same rows."""
        peer = ALGORITHMS[self.algorithm].peer
        if peer is None:
            return self.model(metric).learn(rows, progress, Guide(memo or Memo())).memberships_
        usable = squared_lengths(rows) > (0 if metric == "cosine" else -1)
        rows = unit_rows(rows[usable]) if metric == "cosine" else rows[usable]
        k = min(self.n_clusters, rows.shape[0])
        found = interruptible(partial(peer, rows, k, self.seed), progress)
        memberships = np.zeros((len(usable), count_true(found.any(axis=0))), bool)
        memberships[usable] = found[:, found.any(axis=0)]
        return memberships


def sweep(
    matrices: Mapping[str, Rows],
    algorithms: Sequence[str],
    cluster_counts: Sequence[int],
    restarts: int,
    truth: Bools | None = None,
    metric: str = "cosine",
    progress: Progress = silent,
    *,
    with_meaning: Mapping[str, Rows] | None = None,
    steadiness: bool = False,
) -> Iterator[tuple[Setup, dict[str, float]]]:
    """Each run with its scores, as it ends. `matrices` are the documents under each weighting.

    The scores are "modularity", "cohesion", "per_document", "found" and, with a `truth`, those of
    `compare_clusterings` over the documents that have a label. All runs are judged on the first
    matrix. "steadiness" is the Omega with a second run that lacks a tenth of the rows.
    """
    grid = dict.fromkeys(
        Setup(weighting, algorithm, k * (algorithm != "louvain"), restart)
        for restart, k, weighting, algorithm in product(
            range(restarts), cluster_counts, matrices, algorithms
        )
    )
    first, memo = next(iter(matrices.values())), Memo()
    neighbours = Neighbours(first, metric, part(progress, 0, 0))
    by_content = np.argsort(fingerprints(first), kind="stable")
    labelled = None if truth is None else truth.any(axis=1)
    for done, setup in enumerate(grid):
        step = part(progress, done / len(grid), (done + 1) / len(grid))
        view = with_meaning if setup.algorithm == "meaning" and with_meaning else matrices
        rows, key = view[setup.weighting], (setup.weighting, view is matrices)
        found = setup.run(rows, metric, part(step, 0, 0.5), memo.once(key, None, Memo))
        scores = {
            "modularity": neighbours.modularity(found),
            "cohesion": cohesion(first, found, metric),
            "per_document": clusters_per_document(found),
            "found": float(found.shape[1]),
        }
        if steadiness:
            shuffled = np.random.default_rng(setup.restart).permutation(by_content)
            kept = np.sort(shuffled[: int(np.ceil(_RESAMPLED * len(shuffled)))])
            starts = memo.once((*key, "fewer"), setup.restart, Memo)
            again = setup.run(rows[kept], metric, part(step, 0.5, 1), starts)
            scores["steadiness"] = compare_clusterings(found[kept], again)["omega"]
        if truth is not None:
            scores |= compare_clusterings(truth[labelled], found[labelled])
        yield setup, scores
