"""The work of Clustering Sweep: run a grid on several corpora, and score each run."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table

from ..analysis.factors import UNIT, VIEW, factors_of
from ..analysis.internal import InternalScores, all_in_one, cluster_counts, shuffled
from ..analysis.measures import MEASURES
from ..analysis.runs import Run
from ..analysis.scores import compare_clusterings
from ..analysis.sweep import ALGORITHMS, LEVELS, Setup, methods_of, setups_of
from ..base.arrays import Bools, Ints, count_true, fingerprints
from ..base.clustering import free_names
from ..base.errors import InputError
from ..base.memo import Memo
from ..base.progress import Progress, nth, part
from ..base.versions import read_record
from ..base.wording import listed
from ..text.documents import Documents
from ..text.meaning import MissingModelError, SentenceModel
from ..vectors.counters import Words
from .inputs import Input, leak_notices
from .matching import match_rows
from .runs import Runner
from .truth import may_have_read, not_as_features, unlabelled_notices
from .vectors import read_features

#: The share of the rows with which a run is repeated, to see how steady it is.
_RESAMPLED = 0.9


@dataclass(frozen=True)
class Grid:
    """What a sweep is to run on each corpus."""

    #: The text and the language.
    choices: tuple[str, str]
    algorithms: list[str]
    #: The ticked levels of each factor.
    levels: dict[str, list]
    #: None for as many as each corpus has labels.
    cluster_counts: range | None
    restarts: int
    steadiness: bool
    sentence_model_for: Callable[[Documents], SentenceModel]


class Corpus:
    """An input that is clustered, with the results that other inputs have for its documents."""

    def __init__(self, source: Input, name: str, grid: Grid, progress: Progress) -> None:
        self._source = source
        self.name = name
        self._grid = grid
        labels = source.truth
        self._data = not_as_features(source.data, labels.variables if labels else ())
        features = read_features(self._data, *grid.choices, True, progress)
        self.notices = list(features.notices)
        self.description = (features.counted or features).description
        self.truth: Bools | None = None
        if labels:
            if may_have_read(features.documents.reader, labels):
                raise InputError(
                    f'The truth, "{labels.title}", is part of what would be clustered. '
                    "Choose another text, or another truth."
                )
            self.truth = labels(self._data).memberships
            self.notices += unlabelled_notices(self.truth, labels.title)
            self.description += f', against "{labels.title}"'

        model = None
        methods = methods_of(grid.algorithms, grid.levels)
        if any(method.view == "meaning" for method in methods):
            if not features.is_text:
                raise InputError("Meaning needs a text column, not term columns or numbers.")
            model = grid.sentence_model_for(features.documents)
        self.runner = Runner(features, model)
        self._fingerprints = fingerprints(features.vectors.rows)
        self._counts = self._cluster_counts()
        self._memo = Memo()
        #: The results from outside: each one's input, and its memberships in the order of the rows.
        self.results: dict[Setup, tuple[Input, Bools]] = {}

        self.has_passages = isinstance(getattr(features.counted, "counter", None), Words)
        if not self.has_passages and "pipeline" in grid.algorithms and len(grid.levels["unit"]) > 1:
            self.notices.append("Only raw text has passages, so whole rows were clustered.")
        if not features.counted and any(method.weighting != "default" for method in methods):
            self.notices.append("The input is not text or counts, so no weighting applies.")

    def add_result(self, other: Input) -> None:
        """Take the clusters of an input, if they are those of these documents."""
        rows = match_rows(self._source.data, other.data)
        if other.result is None or rows is None:
            return
        name = other.result.method
        if other.sender.has_own_title and other is not self._source:
            name = other.sender.title
        # Results with one name are one method, though the canvas numbers the copies of a widget.
        name = re.sub(r" \(\d+\)$", "", name)
        name = free_names([name], [setup.algorithm for setup in self.results])[0]
        self.results[Setup("", name)] = other, other.result(other.data).memberships[rows]
        if self._source.truth:
            self.notices += leak_notices({name: other}, self._source.truth)

    def runs(self, methods: Sequence[Setup], progress: Progress) -> Iterator[Run]:
        """Give each run as it ends. All are judged on the same rows, whatever they clustered."""
        runner = self.runner
        internal = InternalScores(runner.features.vectors.rows, runner.metric, part(progress, 0, 0))

        def judge(found: Bools) -> dict[str, float]:
            if self.truth is None:
                return internal(found)
            labelled = self.truth.any(axis=1)
            return internal(found) | compare_clusterings(self.truth[labelled], found[labelled])

        def scored(setup: Setup, title: str, found: Bools, record: str) -> Run:
            scores = judge(found) | cluster_counts(found)
            random = judge(shuffled(found, found if self.truth is None else self.truth))
            factors = factors_of(title, record)
            return Run(self.name, setup, title, factors, record, scores, one_cluster, random)

        one_cluster = judge(all_in_one(len(self._data)))
        setups = setups_of(methods, self._counts, self._grid.restarts)
        for done, setup in enumerate(setups):
            step = nth(progress, done, len(setups))
            found = runner.memberships(setup, part(step, 0, 0.5))
            run = scored(setup, runner.title(setup), found, runner.record(setup))
            if self._grid.steadiness:
                run.scores["steadiness"] = self._steadiness(setup, found, part(step, 0.5, 1))
            yield run
        for setup, (other, found) in self.results.items():
            yield scored(setup, setup.algorithm, found, other.record)

    def _cluster_counts(self) -> list[int]:
        """Give those of the numbers of clusters that are possible, and tell of the others."""
        asked: Sequence[int] | None = self._grid.cluster_counts
        if asked is None:
            if self.truth is None:
                raise InputError("There are no labels to count. Choose a truth, or give a range.")
            asked = [count_true(self.truth.any(axis=0))]
        most = len(np.unique(self._fingerprints))
        too_many = f"Only {most} documents differ, so there can be no more clusters."
        if asked[0] > most:
            raise InputError(f"{too_many} Lower their number.")
        if asked[-1] > most:
            self.notices.append(too_many)
        return [k for k in asked if k <= most]

    def _steadiness(self, setup: Setup, found: Bools, progress: Progress) -> float:
        def resample() -> tuple[Ints, Runner]:
            by_content = np.argsort(self._fingerprints, kind="stable")
            order = np.random.default_rng(setup.restart).permutation(by_content)
            kept = np.sort(order[: int(np.ceil(_RESAMPLED * len(order)))])
            data = self._data[kept]
            features = read_features(data, *self._grid.choices, True, part(progress, 0, 0))
            return kept, Runner(features, self.runner.sentence_model)

        with suppress(InputError):  # too little may be left to cluster
            kept, fewer = self._memo.once("fewer", setup.restart, resample)
            return compare_clusterings(found[kept], fewer.memberships(setup, progress))["omega"]
        return np.nan


@dataclass(frozen=True, eq=False)
class Sweep:
    """The runs of a sweep, or those that have ended."""

    inputs: Sequence[Input]
    #: By name.
    corpora: dict[str, Corpus]
    notices: list[str]
    runs: list[Run] = field(default_factory=list)
    outputs: dict[str, Table] = field(default_factory=dict)
    offer = ""

    @property
    def scored(self) -> list[Input]:
        """The inputs whose own clusters were scored."""
        return [each for corpus in self.corpora.values() for each, _ in corpus.results.values()]

    @property
    def description(self) -> str:
        return "; ".join(dict.fromkeys(each.description for each in self.corpora.values()))

    @property
    def sentence_model(self) -> SentenceModel | None:
        """None unless all corpora have the same, since each language has its own."""
        first, *others = (each.runner.sentence_model for each in self.corpora.values())
        return first if all(other == first for other in others) else None

    def runs_of(self, corpus: str) -> list[Run]:
        """Give the runs of the corpus with a name, or else of the first."""
        name = corpus if corpus in self.corpora else next(iter(self.corpora))
        return [run for run in self.runs if run.corpus == name]

    def selected(self, corpus: str, selection: list) -> Run | None:
        return next((run for run in self.runs_of(corpus) if list(run.setup) == selection), None)


def run_sweep(
    inputs: Sequence[Input], grid: Grid, progress: Progress, report: Callable[[Sweep], None]
) -> Sweep:
    """Run a grid on each corpus. All are read first, so that a fault in the last is told at once.

    Parameters
    ----------
    inputs : list of Input
        One that has a method's clusters for the documents of another is scored beside that one's
        runs. Each of the others is a corpus.
    grid : Grid
    progress : callable
    report : callable
        Now and then gets the runs that have ended.

    Returns
    -------
    sweep : Sweep
    """
    if not grid.algorithms or not all(methods_of([name], grid.levels) for name in grid.algorithms):
        raise InputError("Tick an algorithm, and at least one box of each of its factors.")
    if grid.cluster_counts is not None and not grid.cluster_counts:
        raise InputError("Let the number of clusters go from low to high.")
    corpora, notices = _read_corpora(inputs, grid, part(progress, 0, 0))
    levels = dict(grid.levels)
    if not any(corpus.has_passages for corpus in corpora.values()):
        levels["unit"] = ["documents"]
    if not any(corpus.runner.features.counted for corpus in corpora.values()):
        levels["weighting"] = ["default"]

    sweep = Sweep(inputs, corpora, notices)
    reported = 0.0
    for done, corpus in enumerate(corpora.values()):
        step = nth(progress, done, len(corpora))
        with _named(corpus.name, len(corpora)):
            for run in corpus.runs(methods_of(grid.algorithms, levels), step):
                sweep.runs.append(run)
                if time.monotonic() - reported > 0.5:
                    report(replace(sweep, runs=list(sweep.runs)))
                    reported = time.monotonic()
    return replace(sweep, outputs={"scores": _runs_table(sweep)})


def selected_run(name: str, selection: list, sweep: Sweep, progress: Progress) -> dict:
    """Give the output with the clusters of one run. A result from outside is sent on as it came."""
    run = sweep.selected(name, selection)
    if run is None:
        return {"data": None}
    corpus = sweep.corpora[run.corpus]
    if run.setup in corpus.results:
        return {"data": corpus.results[run.setup][0].data}
    return {"data": corpus.runner.clustered(run.setup, progress)}


def _read_corpora(
    inputs: Sequence[Input], grid: Grid, progress: Progress
) -> tuple[dict[str, Corpus], list[str]]:
    """Give the corpora by name, each with the results for its documents; and their notices."""
    sources = [each for each in inputs if not each.result]
    for each in sorted(inputs, key=lambda each: not each.truth):
        if each.result and all(match_rows(own.data, each.data) is None for own in sources):
            sources.append(each)
    sources.sort(key=inputs.index)
    names = free_names([own.name if own.sender.is_renamed else own.data.name for own in sources])

    corpora = {}
    notices = []
    for name, source in zip(names, sources, strict=True):
        with _named(name, len(sources)) as prefix:
            corpus = corpora[name] = Corpus(source, name, grid, progress)
            for each in inputs:
                if each not in sources or (each is source and each.column):
                    corpus.add_result(each)
        notices += [prefix + notice for notice in corpus.notices]
    unlabelled = [f'"{name}"' for name, corpus in corpora.items() if corpus.truth is None]
    if 0 < len(unlabelled) < len(corpora):
        notices.append(
            f"No truth was found in {listed(unlabelled)}, so no corpus is scored against one. "
            "Give the labels the same column name in all corpora, or make them the target."
        )
        for corpus in corpora.values():
            corpus.truth = None
    return corpora, notices


@contextmanager
def _named(corpus: str, n_corpora: int) -> Iterator[str]:
    """Say which of several corpora a fault is in. It gives what to put before a notice."""
    prefix = f"{corpus}: " if n_corpora > 1 else ""
    try:
        yield prefix
    except MissingModelError:
        raise
    except InputError as error:
        raise InputError(f"{prefix}{error}") from error


def _runs_table(sweep: Sweep) -> Table:
    """Give a row for each run, with the factors that it really had."""
    measures = [key for key in MEASURES if any(key in run.scores for run in sweep.runs)]
    titles = [*(each.title for each in ALGORITHMS.values()), *(run.title for run in sweep.runs)]
    domain = Domain(
        [
            DiscreteVariable("Corpus", list(sweep.corpora)),
            DiscreteVariable("Algorithm", list(dict.fromkeys(titles))),
            *(DiscreteVariable(name.title(), list(own.values())) for name, own in LEVELS.items()),
            ContinuousVariable("Clusters", number_of_decimals=0),
            ContinuousVariable("Seed", number_of_decimals=0),
            *(ContinuousVariable(MEASURES[key].title, number_of_decimals=3) for key in measures),
        ],
        metas=[*map(StringVariable, ("Method", "Settings", "Caveats"))],
    )
    rows = []
    for run in sweep.runs:
        settings = read_record(run.record)
        weighting = settings.get("weighting")
        rows.append(
            [
                run.corpus,
                run.title,
                LEVELS["unit"].get(run.factors.get(UNIT)),
                LEVELS["view"].get(run.factors.get(VIEW)),
                LEVELS["start"].get(settings.get("init")),
                LEVELS["overlap"].get(float(settings.get("overlap", "nan"))),
                weighting if weighting in LEVELS["weighting"].values() else None,
                run.setup.n_clusters or run.scores["found"],
                settings.get("random_state"),
                *map(run.scores.get, measures),
                run.label,
                run.record,
                " ".join(sweep.notices),
            ]
        )
    table = Table.from_list(domain, rows)
    table.name = "Scores"
    return table
