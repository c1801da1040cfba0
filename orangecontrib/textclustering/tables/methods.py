"""The work of Compare Clusterings: score the clusters of several tables, and cross two of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from Orange.data import Table

from ..analysis.comparison import Comparison, Method, scores_against, scores_without_truth
from ..analysis.factors import Factors, differing, factors_of, label, phrases
from ..analysis.internal import InternalScores
from ..analysis.measures import BASELINES
from ..base.arrays import Bools, Ints, count_true, largest
from ..base.clustering import Clustering, free_names, shared_counts
from ..base.errors import InputError
from ..base.progress import Progress, part
from .building import new_table, select_rows
from .inputs import Input, leak_notices
from .matching import match_rows
from .truth import not_as_features, unlabelled_notices
from .vectors import read_features


@dataclass(frozen=True, eq=False)
class ComparedTables:
    """Clusterings of the same documents, in the row order of the first input."""

    inputs: Sequence[Input]
    #: Those that have clusters.
    scored: list[Input]
    comparison: Comparison
    #: Empty if there is no truth.
    truth_title: str
    #: What the heat map can show, by title.
    clusterings: dict[str, Clustering]
    notices: list[str]
    outputs: dict[str, Table]

    def pair(self, rows: str, columns: str) -> tuple[str, str]:
        """Give the two that were asked for; by default the first method and the last clustering."""
        titles = list(self.clusterings)
        return rows if rows in titles else titles[0], columns if columns in titles else titles[-1]


def compare_tables(
    inputs: Sequence[Input], beta: float, threshold: float, progress: Progress
) -> ComparedTables:
    """Score the clusters of each input against a truth from any of them, or else each other.

    Parameters
    ----------
    inputs : list of Input
        They hold the same documents, in any order.
    beta : float
        That of the pairwise F.
    threshold : float
        With soft memberships, a document is in each cluster that has this share of its top weight.
    progress : callable

    Returns
    -------
    compared : ComparedTables
    """
    inputs = [replace(each, guesses=True) for each in inputs]
    rows = {}
    results = {}
    notices = []
    for done, each in enumerate(inputs):
        progress(0.2 * done / len(inputs))
        rows[each] = _rows_of(each, inputs[0])
        if each.result:
            results[each] = replace(each.result, threshold=threshold)(each.data).select(rows[each])
        elif not each.column:
            notices.append(f'"{each.name}" has no clusters, so it is not in the table.')
    if not results:
        raise InputError(
            "No input has clusters. Connect the output of a clustering widget, or choose a column."
        )
    methods = describe_methods(results)
    clusterings = {method.name: method.clustering for method in methods}

    # The first that has the chosen truth, or else any.
    source = max(inputs, key=lambda each: (each.truth_title in each.labels, bool(each.truth)))
    if labels := source.truth:
        notices += leak_notices(dict(zip(clusterings, results, strict=True)), labels)
        truth = clusterings[f"Truth: {labels.title}"] = labels(source.data).select(rows[source])
        notices += unlabelled_notices(truth.memberships, labels.title)
        scores = scores_against(truth.memberships, methods, beta, part(progress, 0.2, 1))
    else:
        internal = _internal_scores(inputs[0], part(progress, 0.2, 0.6))
        scores = scores_without_truth(internal, methods, part(progress, 0.6, 1))
    comparison = Comparison(methods, scores)
    outputs = {"scores": _scores_table(comparison, beta, notices)}
    title = labels.title if labels else ""
    return ComparedTables(inputs, list(results), comparison, title, clusterings, notices, outputs)


def cross_table(
    rows: str, columns: str, cells: list[list[str]], compared: ComparedTables, progress: Progress
) -> dict:
    """Give the counts of a heat map, and the documents of its selected `cells`.

    Each column is put near the row that it matches best, and the tiny ones last.
    """
    down, across = (compared.clusterings[title] for title in compared.pair(rows, columns))
    counts = shared_counts(down.memberships, across.memberships)
    order = largest(across.sizes)
    is_tiny = across.sizes[order] < 0.01 * len(across.memberships)
    if counts.size:
        order = order[np.lexsort((counts[:, order].argmax(axis=0), is_tiny))]
    chosen = np.zeros(len(down.memberships), bool)
    for row, column in cells:
        if row in down.names and column in across.names:
            first = down.memberships[:, down.names.index(row)]
            chosen |= first & across.memberships[:, across.names.index(column)]
    return {
        "view": (counts[:, order], down.names, [across.names[index] for index in order]),
        "selected_data": select_rows(compared.inputs[0].data, np.flatnonzero(chosen)),
    }


def _rows_of(other: Input, first: Input) -> Ints:
    """For each document of the first input, give its row in another."""
    if not len(other.data):
        raise InputError(f'"{other.name}" has no rows. Check the widgets before this one.')
    rows = match_rows(first.data, other.data)
    if rows is None:
        raise InputError(
            f'"{first.name}" ({len(first.data):,} rows) and "{other.name}" ({len(other.data):,} '
            "rows) hold different documents. Sample or filter before all the methods. If a file "
            "has nothing but clusters, join it to the documents with Merge Data."
        )
    return rows


def _internal_scores(source: Input, progress: Progress) -> Callable[[Bools], dict[str, float]]:
    data = not_as_features(source.data, source.result.variables if source.result else ())
    try:
        vectors = read_features(data, "", "", True, progress).vectors
    except InputError:  # nothing but the clusters came with the table
        return lambda found: {"modularity": np.nan, "cohesion": np.nan}
    return InternalScores(vectors.rows, vectors.vectorizer.metric, part(progress, 1, 1))


def _scores_table(comparison: Comparison, beta: float, notices: list[str]) -> Table:
    numbers: dict[str, Any] = {title: own.values for title, own in comparison.columns.items()}
    for title in filter(comparison.has_intervals, comparison.columns):
        numbers[f"{title} ±"] = comparison.columns[title].margins
    if "Pairwise F" in numbers:
        numbers["β of F"] = beta
    methods = comparison.methods
    texts = {
        "Method": [*(each.name if each.is_renamed else each.label for each in methods), *BASELINES],
        "Label": comparison.rows,
        "Settings": [*(each.record for each in methods), "", ""],
        "Caveats": " ".join([*notices, *comparison.cautions()]),
    }
    return new_table("Scores", numbers, texts)


def describe_methods(results: Mapping[Input, Clustering]) -> list[Method]:
    """Name some results. Those of one kind are told apart by their factors, or else their widgets.

    Parameters
    ----------
    results : dict of Input to Clustering
        The clusters that were read from each input.

    Returns
    -------
    methods : list of Method
    """
    origins = [each.sender.origin for each in results]
    described = [_title_and_factors(*result) for result in results.items()]
    methods = []
    names = list(BASELINES)
    labels = list(BASELINES)
    for each, origin, (title, factors) in zip(results, origins, described, strict=True):
        alike = [own for other, own in described if other == title]
        if alike.count(factors) > 1:
            # The clusters of one widget may arrive twice, once as they are and once edited.
            title = (each.sender if origins.count(origin) > 1 else origin).title or title
        names += free_names([", ".join([title, *phrases(factors, differing(alike))])], names)
        labels += free_names([label(title, factors, differing(alike))], labels)
        methods.append(
            Method(results[each], names[-1], labels[-1], factors, each.record, origin.is_renamed)
        )
    return methods


def _title_and_factors(source: Input, clustering: Clustering) -> tuple[str, Factors]:
    columns = source.result
    origin = source.sender.origin
    assert columns is not None
    algorithm = columns.method.split(", ")[0]
    if columns.method == columns.title:  # the columns do not say what made them
        algorithm = origin.title or columns.title
    factors = factors_of(algorithm, columns.settings)
    factors["number of clusters"] = f"k = {count_true(clustering.sizes)}"
    return origin.title if origin.is_renamed else algorithm, factors
