"""The work of Clustering Sweep: from what its controls ask for to the runs."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass, field, replace
from typing import Any

from Orange.data import Table

from ...analysis.runs import Run
from ...analysis.sweep import ALGORITHMS, methods_of, setups_of
from ...base.arrays import count_true
from ...base.errors import InputError
from ...base.progress import Progress, part
from ...base.wording import listed
from ...tables.runs import SweptTable, runs_table
from ...text.meaning import MissingModelError, SentenceModel
from ..common.base import TaskProgress
from ..common.meaning import Meaning


@dataclass(frozen=True)
class Request:
    """What the widget's controls ask for."""

    #: The text and the language.
    choices: tuple[str, str]
    truth: str
    algorithms: list[str]
    #: The ticked levels of each factor.
    levels: dict[str, list[Any]]
    #: None for as many as each corpus has labels.
    cluster_counts: range | None
    restarts: int
    steadiness: bool
    meaning: Meaning


@dataclass(frozen=True, eq=False)
class Result:
    corpora: list[SweptTable]
    runs: list[Run]
    notices: list[str] = field(default_factory=list)
    outputs: dict[str, Table] = field(default_factory=dict)
    offer: str = ""

    @property
    def description(self) -> str:
        return "; ".join(dict.fromkeys(each.description for each in self.corpora))

    @property
    def sentence_model(self) -> SentenceModel | None:
        """None unless all corpora have the same, since each language has its own."""
        first = self.corpora[0].sentence_model
        return first if all(each.sentence_model == first for each in self.corpora) else None

    def corpus(self, name: str) -> int:
        """Give the number of the corpus with a name, or else of the first."""
        return next((n for n, each in enumerate(self.corpora) if each.name == name), 0)

    def selected(self, corpus: str, selection: list) -> Run | None:
        own = (run for run in self.runs if run.corpus == self.corpus(corpus))
        return next((run for run in own if list(astuple(run.setup)) == selection), None)


def sweep(tables: dict[str, Table], ask: Request, progress: TaskProgress) -> Result:
    """Every corpus is read first, so that a fault in the last is told at once."""
    is_empty = any(not methods_of([name], ask.levels) for name in ask.algorithms)
    if is_empty or not ask.algorithms:
        raise InputError("Tick an algorithm, and at least one box of each of its factors.")
    if ask.cluster_counts is not None and not ask.cluster_counts:
        raise InputError("Let the number of clusters go from low to high.")
    corpora, counts, notices = [], [], []
    for name, data in tables.items():
        prefix = f"{name}: " if len(tables) > 1 else ""
        with _named(prefix):
            corpora.append(swept := _read(name, data, ask, part(progress, 0, 0)))
            own_counts, more = _cluster_counts(swept, ask.cluster_counts)
        counts.append(own_counts)
        notices += [prefix + notice for notice in (*swept.notices, *more, *_unused(swept, ask))]

    unlabelled = [f'"{each.name}"' for each in corpora if each.truth is None]
    if 0 < len(unlabelled) < len(corpora):
        notices.append(
            f"No truth was found in {listed(unlabelled)}, so no corpus is scored against one. "
            "Give the labels the same column name in all corpora, or make them the target."
        )
    levels = dict(ask.levels)
    if not any(each.can_have_passages for each in corpora):
        levels["unit"] = ["documents"]
    if not any(each.features.counted for each in corpora):
        levels["weighting"] = ["default"]
    methods, runs, reported = methods_of(ask.algorithms, levels), [], 0.0
    for number, swept in enumerate(corpora):
        step = part(progress, number / len(corpora), (number + 1) / len(corpora))
        setups = setups_of(methods, counts[number], ask.restarts)
        with _named(f"{swept.name}: " if len(tables) > 1 else ""):
            for run in swept.runs(number, setups, ask.steadiness, step):
                runs.append(run)
                if time.monotonic() - reported > 0.5:
                    progress.report(Result(corpora, list(runs)))
                    reported = time.monotonic()
    return Result(corpora, runs, notices, {"scores": runs_table(corpora, runs)})


def selected_run(
    corpus: str, selection: list, result: Result, progress: Progress
) -> dict[str, Table | None]:
    run = result.selected(corpus, selection)
    return {"data": run and result.corpora[run.corpus].clustered(run.setup, progress)}


@contextmanager
def _named(prefix: str) -> Iterator[None]:
    """Say which corpus a fault is in."""
    try:
        yield
    except MissingModelError:
        raise
    except InputError as error:
        raise InputError(f"{prefix}{error}") from error


def _read(name: str, data: Table, ask: Request, progress: Progress) -> SweptTable:
    swept = SweptTable.read(name, data, ask.choices, ask.truth, progress)
    if all(method.view == "words" for method in methods_of(ask.algorithms, ask.levels)):
        return swept
    if not swept.features.is_text:
        raise InputError("Meaning needs a text column, not term columns or numbers.")
    return replace(swept, sentence_model=ask.meaning.needed(swept.features.documents))


def _cluster_counts(swept: SweptTable, asked: Sequence[int] | None) -> tuple[list[int], list[str]]:
    """Give the numbers of clusters that are possible, and a notice of the others."""
    if asked is None:
        if swept.truth is None:
            raise InputError("There are no labels to count. Choose a truth, or give the clusters.")
        asked = [count_true(swept.truth.any(axis=0))]
    counts = [k for k in asked if k <= swept.most_clusters]
    too_many = f"Only {swept.most_clusters} documents differ, so there can be no more clusters."
    if not counts:
        raise InputError(f"{too_many} Lower their number.")
    return counts, [too_many] if len(counts) < len(asked) else []


def _unused(swept: SweptTable, ask: Request) -> list[str]:
    """Tell of the factors that were varied, and that this input does not have."""
    factors = {factor for name in ask.algorithms for factor in ALGORITHMS[name].factors}
    notices = []
    if (
        "weighting" in factors
        and ask.levels["weighting"] != ["default"]
        and not swept.features.counted
    ):
        notices.append("The input is not text or counts, so the weightings do not apply to it.")
    if "unit" in factors and len(ask.levels["unit"]) > 1 and not swept.can_have_passages:
        notices.append("Only raw text can be split into passages, so whole rows were clustered.")
    return notices
