"""Sum up the runs of a sweep: as curves over the numbers of clusters, and as a table by corpus."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ..base.clustering import free_names
from ..base.wording import listed
from .factors import LABELLED, Factors, credit, differing, label, phrases, unclustered_caveat
from .measures import BASELINES, MEASURES
from .ranks import rank_test
from .sweep import Setup

Item = TypeVar("Item")


@dataclass(frozen=True, eq=False)
class Run:
    """One clustering of one corpus, and its scores."""

    corpus: str
    setup: Setup
    #: That of the algorithm.
    title: str
    factors: Factors
    #: Its settings, its seed and the versions.
    record: str
    scores: dict[str, float]
    #: The scores of one big cluster, and of the same clusters when they are dealt out by chance.
    one_cluster: dict[str, float]
    random: dict[str, float]

    @property
    def label(self) -> str:
        return label(self.title, self.factors)


class Summary(NamedTuple):
    value: float = np.nan
    #: The standard deviation over the seeds. NaN if they all gave the same, or for the best.
    spread: float = np.nan


@dataclass(frozen=True)
class Curve:
    title: str
    x: list[int]
    y: list[float]
    #: Half the height of each point's error bar, or NaN.
    spread: list[float]
    #: For each point, the setup of its best run. A baseline has none.
    keys: list[Setup] = field(default_factory=list)


def measures_of(runs: Sequence[Run]) -> dict[str, str]:
    """Give the titles of the measures that a sweep can show, by their keys."""
    titles = {}
    for key, measure in MEASURES.items():
        values = [run.scores[key] for run in runs if key in run.scores]
        if values and np.isfinite(values).all():
            titles[key] = measure.title
    return titles


class Scores:
    """One measure of some runs.

    Parameters
    ----------
    runs : list of Run
    measure : str
        A key of `MEASURES`.
    best : bool
        Whether the best seed stands for a method, rather than the mean over the seeds.
    """

    def __init__(self, runs: Sequence[Run], measure: str, best: bool) -> None:
        # A result from outside cannot be run again, and so has no steadiness.
        self._runs = [run for run in runs if measure in run.scores]
        self._measure = measure
        self._best = best
        methods = _by_method(self._runs)
        self._factors = [own[0].factors for own in methods]
        self._varied = set(differing(self._factors)).intersection(LABELLED)
        #: The runs of each method, by what tells it apart from the others.
        names = [", ".join([r.title, *phrases(r.factors, self._varied)]) for r, *_ in methods]
        self._methods = dict(zip(free_names(names), methods, strict=True))

    def curves(self) -> list[Curve]:
        """Give a curve for each method. The runs are those of one corpus."""
        curves = []
        for name, runs in self._methods.items():
            points = _by_count(runs)
            bests = [max(own, key=lambda run: run.scores[self._measure]) for own in points]
            y, spread = map(list, zip(*map(self._summary, points), strict=True))
            keys = [run.setup for run in bests]
            curves.append(Curve(name, [*map(_count, points)], y, spread, keys))
        return curves

    def baseline_curves(self) -> list[Curve]:
        points = _by_count([run for run in self._runs if run.setup.n_clusters] or self._runs)
        rows = zip(*map(self._baselines, points), strict=True)
        return [
            Curve(title, [*map(_count, points)], [each.value for each in row], [])
            for title, row in zip(BASELINES, rows, strict=False)
        ]

    def figure_caption(self) -> str:
        """Say what the curves have in common, what they differ in, and how to read them."""
        equal = set(LABELLED) - self._varied
        lines = []
        for runs in _grouped(self._runs, lambda run: tuple(phrases(run.factors, equal))):
            if shared := ", ".join(phrases(runs[0].factors, equal)):
                lines.append(f"{listed([*dict.fromkeys(run.title for run in runs)])}: {shared}.")
        return " ".join([f"{self._over_seeds()}.", *lines, *self._caveats()])

    def table(self) -> tuple[list[str], dict[str, list[Summary]]]:
        """Give the labels of the methods and baselines, and their cells for each corpus."""
        methods = self._methods.values()
        # A text has every factor, where measurements have only some.
        labels = [max((run.label for run in runs), key=len) for runs in methods]
        columns = {}
        for corpus in dict.fromkeys(run.corpus for run in self._runs):
            own = [[run for run in runs if run.corpus == corpus] for runs in methods]
            cells = [self._summary(runs) if runs else Summary() for runs in own]
            columns[corpus] = cells + self._baselines([run for runs in own for run in runs])
        return [*labels, *BASELINES][: len(columns[corpus])], columns

    def ranks(self) -> tuple[np.ndarray, str]:
        """Give the mean rank of each row of the `table`, and what the rank test finds.

        The baselines have no rank, nor has a method that is missing for some corpus.
        """
        labels, columns = self.table()
        values = np.array(list(columns.values()))[:, :, 0].T
        ranked = np.flatnonzero(np.isfinite(values[: len(self._methods)]).all(axis=1))
        ranks = np.full(len(labels), np.nan)
        if min(len(ranked), len(columns)) < 2 or MEASURES[self._measure].is_count:
            return ranks, ""
        ranks[ranked], finding = rank_test(values[ranked])
        return ranks, finding

    def table_caption(self, finding: str) -> str:
        """Say what the table's cells are, with the `finding` of the rank test."""
        corpora = _grouped((run for run in self._runs if run.setup.n_clusters), lambda r: r.corpus)
        counts = [_count(point) for runs in corpora for point in _by_count(runs)]
        every = sorted(set(counts))
        text = self._over_seeds()
        if len(counts) > len(corpora):
            text += (
                f", averaged over {len(every)} numbers of clusters from {every[0]} to {every[-1]}"
            )
        elif every:
            text += f", with {listed([*map(str, every if len(every) == 1 else counts)])} clusters"
        return " ".join(filter(None, [f"{text}.", finding, *self._caveats()]))

    def _summary(self, runs: Sequence[Run], of: str = "scores") -> Summary:
        """Sum up one method on one corpus: over the seeds, and over the numbers of clusters."""
        values = np.array([[getattr(r, of)[self._measure] for r in own] for own in _by_count(runs)])
        if self._best:
            return Summary(values.max(axis=1).mean())
        by_seed = values.mean(axis=0)
        return Summary(by_seed.mean(), by_seed.std(ddof=1) if np.ptp(by_seed) > 1e-9 else np.nan)

    def _baselines(self, runs: Sequence[Run]) -> list[Summary]:
        """Give the score of one big cluster, and the highest of the methods' shuffles."""
        if self._measure not in runs[0].random:
            return []
        shuffles = [self._summary(own, "random") for own in _by_method(runs)]
        return [Summary(runs[0].one_cluster[self._measure]), max(shuffles)]

    def _over_seeds(self) -> str:
        title = MEASURES[self._measure].title
        n_seeds = len({run.setup.restart for run in self._runs})
        points = _grouped(self._runs, lambda run: (run.corpus, run.setup._replace(restart=0)))
        vary = [np.ptp([run.scores[self._measure] for run in runs]) > 1e-9 for runs in points]
        if not any(vary):
            return f"{title}: one run each" + (
                ", as the seed changed nothing" if n_seeds > 1 else ""
            )
        if self._best:
            return f"{title}: the best of {n_seeds} seeds"
        where = "" if all(vary) else " where the seed matters"
        return f"{title}: the mean ± the standard deviation of {n_seeds} seeds{where}"

    def _caveats(self) -> list[str]:
        """Say what keeps the methods from being compared like for like."""
        caveats = [f"The methods {credit(self._factors)}"] if len(self._methods) > 1 else []
        overlaps = any(run.scores["per_document"] > 1 for run in self._runs)
        if "overlap" in self._varied and not overlaps:
            caveats.append("No run has put a document in two clusters.")
        shares = {}
        for name, runs in self._methods.items():
            shares[name] = float(np.mean([run.scores["unclustered"] for run in runs]))
            if not runs[0].setup.n_clusters:
                counts = [str(_count(own)) for own in _grouped(runs, lambda run: run.corpus)]
                caveats.append(f'"{name}" has its own number of clusters: {listed(counts)}.')
        return [*filter(None, [*caveats, unclustered_caveat(shares, " on average")])]


def _grouped(items: Iterable[Item], key: Callable[[Item], Any]) -> list[list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())


def _by_method(runs: Iterable[Run]) -> list[list[Run]]:
    return _grouped(runs, lambda run: run.setup.method)


def _by_count(runs: Iterable[Run]) -> list[list[Run]]:
    return _grouped(runs, lambda run: run.setup.n_clusters)


def _count(runs: Sequence[Run]) -> int:
    """Give the number of clusters that some runs were asked for, or else found on average."""
    return runs[0].setup.n_clusters or round(np.mean([run.scores["found"] for run in runs]))
