"""Sum up the runs of a sweep: over the seeds, and as a table of methods by corpora."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats
from .ranks import RankTest
from .sweep import Setup

#: The measures that are counts, of which no value is better than another.
COUNTS = ("per_document", "found")


@dataclass(frozen=True, eq=False)
class Run:
    #: The number of its corpus.
    corpus: int
    setup: Setup
    scores: dict[str, float]
    #: The scores of the same clusters when they are dealt out by chance, and of one big cluster.
    random: dict[str, float]
    one_cluster: dict[str, float]


@dataclass(frozen=True)
class Summary:
    value: float
    #: The standard deviation over the seeds; NaN for a single seed, or for the best of them.
    spread: float

    def __str__(self) -> str:
        return f"{self.value:z.3f}" + ("" if np.isnan(self.spread) else f" ± {self.spread:.3f}")


def summary(runs: Sequence[Run], measure: str, best: bool, of: str = "scores") -> Summary:
    """Give the mean or the `best` over the seeds, averaged over the numbers of clusters."""
    by_count = defaultdict(list)
    for run in runs:
        by_count[run.setup.n_clusters].append(getattr(run, of)[measure])
    values: Floats = np.array(list(by_count.values()))
    if best:
        return Summary(float(values.max(axis=1).mean()), np.nan)
    by_seed = values.mean(axis=0)
    return Summary(float(by_seed.mean()), by_seed.std(ddof=1) if len(by_seed) > 1 else np.nan)


def by_method(runs: Sequence[Run]) -> dict[Setup, list[Run]]:
    groups = defaultdict(list)
    for run in runs:
        groups[run.setup.method].append(run)
    return groups


def baselines(runs: Sequence[Run], measure: str, best: bool) -> list[Summary]:
    """Give the score of one big cluster, and the highest of the methods' shuffles."""
    if measure not in runs[0].random:
        return []
    shuffles = [summary(own, measure, best, "random") for own in by_method(runs).values()]
    one_cluster = Summary(runs[0].one_cluster[measure], np.nan)
    return [one_cluster, max(shuffles, key=lambda each: each.value)]


@dataclass(frozen=True, eq=False)
class MethodsByCorpora:
    methods: list[Setup]
    #: For each corpus: a summary for each method, and then for any baselines.
    columns: list[list[Summary]]
    test: RankTest | None

    @classmethod
    def of(cls, runs: Sequence[Run], measure: str, best: bool) -> "MethodsByCorpora":
        """Every method must have run on every corpus."""
        methods, columns = list(by_method(runs)), []
        for corpus in dict.fromkeys(run.corpus for run in runs):
            own = [run for run in runs if run.corpus == corpus]
            groups = by_method(own)
            cells = [summary(groups[method], measure, best) for method in methods]
            columns.append(cells + baselines(own, measure, best))
        scores = np.array([[cell.value for cell in column[: len(methods)]] for column in columns])
        can_test = min(scores.shape) > 1 and measure not in COUNTS
        return cls(methods, columns, RankTest.of(scores.T) if can_test else None)
