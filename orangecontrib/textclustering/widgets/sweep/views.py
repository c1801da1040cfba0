"""What Clustering Sweep shows of its runs: the figure, the table, and what their methods share."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import astuple

import numpy as np

from ...analysis.factors import LABELLED, Factors, confounded, differing, phrases
from ...analysis.runs import COUNTS, MethodsByCorpora, Run, baselines, by_method, summary
from ...analysis.sweep import ALGORITHMS, Setup
from ...base.wording import listed
from ...tables.method_labels import BASELINES
from ...tables.runs import MEASURES, SweptTable
from ..common.curves import Curve
from ..common.table_view import Column


def measures_of(runs: Sequence[Run]) -> dict[str, str]:
    """Give the titles of the measures that are defined for every run."""
    return {
        key: score.title
        for key, score in MEASURES.items()
        if np.isfinite([run.scores.get(key, np.nan) for run in runs]).all()
    }


def curves(swept: SweptTable, runs: Sequence[Run], measure: str, best: bool) -> list[Curve]:
    """Give a curve for each method. A point stands for its best run."""
    groups, result = by_method(runs), []
    varied = _varied(swept, list(groups))
    for method, own in groups.items():
        points = _by_count(own)
        summaries = [summary(each, measure, best) for each in points.values()]
        bests = [max(each, key=lambda run: run.scores[measure]) for each in points.values()]
        title = ALGORITHMS[method.algorithm].title
        result.append(
            Curve(
                title=", ".join([title, *phrases(swept.factors(method), varied)]),
                x=[k or round(np.mean([run.scores["found"] for run in own])) for k in points],
                y=[each.value for each in summaries],
                spread=np.nan_to_num([each.spread for each in summaries]).tolist(),
                keys=[list(astuple(run.setup)) for run in bests],
            )
        )
    return result


def baseline_curves(runs: Sequence[Run], measure: str, best: bool) -> list[Curve]:
    points = _by_count([run for run in runs if run.setup.n_clusters] or runs)
    x = [k or round(own[0].scores["found"]) for k, own in points.items()]
    rows = zip(*(baselines(own, measure, best) for own in points.values()), strict=True)
    return [
        Curve(title, x, [each.value for each in row])
        for title, row in zip(BASELINES, rows, strict=False)
    ]


def held_equal(swept: SweptTable, runs: Sequence[Run]) -> str:
    """Give what the legend leaves out, since the methods that have it agree."""
    methods = list(by_method(runs))
    equal = [name for name in LABELLED if name not in _varied(swept, methods)]
    shared: Factors = {}
    for method in methods:
        shared |= swept.factors(method)
    return ", ".join(shared[name] for name in equal if name in shared)


def what_differs(swept: SweptTable, runs: Sequence[Run]) -> str:
    """So that nobody credits one thing with what another does."""
    factors = [swept.factors(method) for method in by_method(runs)]
    names, mixed = differing(factors), confounded(factors)
    if not names:
        return ""
    text = f"The methods differ in {listed(names)}{' alone' if len(names) == 1 else ''}."
    if mixed:
        text += " Some of these change only together, and so none of those gets the credit."
    if "overlap" in names and all(run.scores["per_document"] <= 1 for run in runs):
        text += " But no run has put a document in two clusters."
    return text


def table_columns(
    corpora: Sequence[SweptTable], table: MethodsByCorpora, measure: str
) -> list[Column]:
    # A text has every factor, where measurements have only some.
    fullest = max(corpora, key=lambda each: (each.can_have_passages, bool(each.features.counted)))
    labels = [fullest.label(method) for method in table.methods]
    n_baselines = len(table.columns[0]) - len(labels)
    columns = [Column("Method", [*labels, *BASELINES[:n_baselines]], wide=len(corpora) < 4)]
    for swept, cells in zip(corpora, table.columns, strict=True):
        values = np.array([cell.value for cell in cells])
        bold = (values >= values.max() - 1e-9) & (measure not in COUNTS)
        columns.append(Column(swept.name, list(map(str, cells)), order=values, bold=bold))
    if table.test is not None:
        ranks = np.append(table.test.mean_ranks, [np.inf] * n_baselines)
        texts = [f"{rank:.2f}" if np.isfinite(rank) else "–" for rank in ranks]
        columns.append(Column("Mean rank", texts, order=ranks, bold=ranks == ranks.min()))
    return columns


def caption(runs: Sequence[Run], table: MethodsByCorpora, measure: str, best: bool) -> str:
    """Say what the table's cells are, and what the rank test finds."""
    n_seeds = len({run.setup.restart for run in runs})
    over_seeds = f"the {'best' if best else 'mean ± the standard deviation'} of {n_seeds} seeds"
    counts = [
        sorted({run.setup.n_clusters for run in runs if run.corpus == corpus} - {0})
        for corpus in range(len(table.columns))
    ]
    every = sorted({k for own in counts for k in own})
    text = f"{MEASURES[measure].title}: {over_seeds if n_seeds > 1 else 'one seed'}"
    if max(map(len, counts)) > 1:
        text += f", averaged over {len(every)} numbers of clusters from {every[0]} to {every[-1]}"
    elif every:
        numbers = every if len(every) == 1 else [own[0] for own in counts]
        text += f", with {listed(list(map(str, numbers)))} clusters"
    return f"{text}. {table.test or ''}".strip()


def _varied(swept: SweptTable, methods: Sequence[Setup]) -> list[str]:
    """Give the factors of a label that tell methods apart."""
    names = differing([swept.factors(method) for method in methods])
    return [name for name in names if name in LABELLED]


def _by_count(runs: Sequence[Run]) -> dict[int, list[Run]]:
    groups = defaultdict(list)
    for run in runs:
        groups[run.setup.n_clusters].append(run)
    return groups
