"""Score the clusterings of several tables against a truth, or against each other."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Any

import numpy as np
from Orange.data import Table

from ..base.arrays import Bools, count_true, largest
from ..base.clustering import Clustering, clusters_per_document, free_names
from ..base.errors import InputError
from ..base.progress import Progress, part
from ..base.versions import as_record
from ..review.internal import Neighbours, all_in_one, cohesion, shuffled
from ..review.intervals import Evidence, evidence
from ..review.scores import SCORES, compare_clusterings
from .building import new_table
from .matching import match_rows
from .read_clusters import ClusterColumns, find_clusterings
from .vectors import read_features

#: The choice of a user who wants no truth. "" is automatic.
NO_TRUTH = "(none)"
BASELINES = ("All in one cluster", "Random")
EXPLANATIONS = {score.title: score.explanation for score in SCORES.values()} | {
    "Agreement": "The mean Omega with each of the other methods.",
    "Modularity": "How many links between near neighbours stay within a cluster, beyond chance. "
    "It peaks near the number of subjects.",
    "Cohesion": "How alike the members of a cluster are; it grows with the number of clusters.",
    "Clusters": "The number of clusters that have a document.",
    "Per document": "The mean number of clusters of the documents that are in any.",
    "Unclustered": "The share of the documents that are in no cluster.",
}
_COUNTS = ("Clusters", "Per document", "Unclustered")


@dataclass(frozen=True)
class Sender:
    """The widget that a table comes from. Outside a canvas, nothing is known of it."""

    title: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    #: Whether a user has given it its title.
    is_renamed: bool = False


@dataclass(frozen=True, eq=False)
class Comparison:
    """Clusterings of the same documents, in the row order of `data`."""

    data: Table
    methods: dict[str, Clustering]
    truth: Clustering | None
    truth_title: str
    #: All that could be the truth.
    truth_titles: list[str]
    #: By title; a value for each method, and then for each baseline.
    columns: dict[str, np.ndarray]
    #: For the columns that are scores against the truth.
    evidence: dict[str, Evidence]
    #: Each method's settings, seed and versions.
    records: list[str]
    notices: list[str]
    #: That of the pairwise F.
    beta: float

    @property
    def rows(self) -> list[str]:
        return [*self.methods, *BASELINES]

    def best(self, title: str) -> Bools:
        """Which rows have a column's best score."""
        values = np.nan_to_num(self.columns[title], nan=-np.inf)
        return (values >= values.max() - 1e-9) & np.isfinite(values) & (title not in _COUNTS)

    def cells(self, title: str) -> list[str]:
        """A column as text, with the intervals."""
        digits = 0 if title == "Clusters" else 3
        texts = [
            "–" if np.isnan(value) else f"{value:z.{digits}f}" for value in self.columns[title]
        ]
        if title not in self.evidence:
            return texts
        margins = self.evidence[title].margins
        return [f"{text} ± {margin:.3f}" for text, margin in zip(texts, margins, strict=True)]

    def verdicts(self, title: str) -> list[str]:
        """For each pair of methods, the best first, whether their scores differ by chance."""
        if title not in self.evidence:
            return []
        names, own, lines = list(self.methods), self.evidence[title], []
        for first, second in combinations(largest(own.values[: len(names)], len(names)), 2):
            gap = own.difference(first, second, len(names))
            if not gap.is_real and round(gap.size, 3) == 0:
                lines.append(f"{names[first]} and {names[second]} are level.")
                continue
            lines.append(
                f"{names[first]} leads {names[second]} by {gap.size:.3f} ± {gap.margin:.3f}: "
                + ("more than chance." if gap.is_real else "that may be chance.")
            )
        return lines

    def table(self) -> Table:
        margins = {f"{title} ±": own.margins for title, own in self.evidence.items()}
        texts = {"Method": self.rows, "Settings": [*self.records, *[""] * len(BASELINES)]}
        beta = {"β of F": np.full(len(self.rows), self.beta)} if self.evidence else {}
        return new_table("Scores", self.columns | margins | beta, texts)


def choose_truth(found: Sequence[ClusterColumns], data: Table, title: str) -> ClusterColumns | None:
    """The labels with a title; else a class, or labels that plainly are such; else none."""
    named = next((each for each in found if each.title == title), None)
    if named is not None or title == NO_TRUTH:
        return named
    return next(
        (
            each
            for each in found
            if each.variables[0] in data.domain.class_vars
            or each.title.lower() in ("label", "labels", "class", "category")
            or (each.kind == "labels" and each.variables[0].is_discrete)
        ),
        None,
    )


def labelled_rows(truth: Clustering, title: str) -> tuple[Bools, list[str]]:
    """The documents that can be scored, and a notice of the others."""
    labelled = truth.strongest >= 0
    if not labelled.any():
        raise InputError(f'No document has a label in "{title}". Choose another truth, or none.')
    missing = count_true(~labelled)
    notice = f'Documents with no label in "{title}", left out of the scores: {missing:,}.'
    return labelled, [notice] if missing else []


def method_titles(found: Sequence[ClusterColumns], senders: Sequence[Sender]) -> list[str]:
    """Call each input after its widget. Where that has its usual title, such as Cluster Namer, the
    method says more if it is known and tells the input apart."""
    methods = [each.method for each in found]
    return free_names(
        [
            sender.title or method
            if sender.is_renamed or methods.count(method) > 1 or method == each.title
            else method
            for each, method, sender in zip(found, methods, senders, strict=True)
        ],
        BASELINES,
    )


def compare_tables(
    tables: Sequence[Table],
    senders: Sequence[Sender],
    truth_title: str,
    beta: float,
    threshold: float,
    progress: Progress,
) -> Comparison:
    """Score each table's newest clustering."""
    data, truth, chosen_truth, titles = tables[0], None, None, list[str]()
    inputs, records, notices = [], [], []
    for number, (table, sender) in enumerate(zip(tables, senders, strict=True), 1):
        progress(0.2 * number / len(tables))
        name = sender.title or f"Input {number}"
        if not len(table):
            raise InputError(f'"{name}" has no rows. Check the widgets before this one.')
        rows = match_rows(data, table, (senders[0].title or "Input 1", name))
        found = find_clusterings(table)
        labels = [each for each in found if not each.is_result]
        titles += [each.title for each in labels if each.title not in titles]
        own_truth = choose_truth(labels, table, truth_title)
        if own_truth and (not chosen_truth or own_truth.title == truth_title != chosen_truth.title):
            truth, chosen_truth = own_truth(table).select(rows), own_truth
        columns = next((each for each in found if each is not own_truth), None)
        if columns is None:
            notices.append(f'"{name}" has no clusters, so it is not in the table.')
        else:
            clustering = replace(columns, threshold=threshold)(table).select(rows)
            inputs.append((columns, sender, clustering))
            records.append(columns.settings or as_record(sender.settings))
    if not inputs:
        raise InputError("No input has clusters. Connect the output of a clustering widget.")

    all_columns, all_senders, clusterings = zip(*inputs, strict=True)
    methods = dict(zip(method_titles(all_columns, all_senders), clusterings, strict=True))
    truth_title = chosen_truth.title if chosen_truth else ""
    found_sets = [clustering.memberships for clustering in clusterings]
    labels_or_first = found_sets[0] if truth is None else truth.memberships
    found_sets += [all_in_one(len(data)), shuffled(found_sets[0], labels_or_first)]
    if truth is None:
        weighed: dict[str, Evidence] = {}
        scores = _without_truth(data, found_sets, part(progress, 0.2, 1))
    else:
        labelled, more = labelled_rows(truth, truth_title)
        notices += more
        scored = truth.memberships[labelled], [each[labelled] for each in found_sets]
        by_key = evidence(*scored, beta, part(progress, 0.2, 1))
        weighed = {score.title: by_key[key] for key, score in SCORES.items()}
        scores = {title: own.values for title, own in weighed.items()}
    scores |= _counts(found_sets)
    return Comparison(
        data, methods, truth, truth_title, titles, scores, weighed, records, notices, beta
    )


def _without_truth(
    data: Table, found_sets: list[Bools], progress: Progress
) -> dict[str, np.ndarray]:
    n_methods = len(found_sets) - len(BASELINES)
    omegas = np.full((len(found_sets), n_methods), np.nan)
    for first, second in combinations(range(len(found_sets)), 2):
        if first < n_methods:
            step = part(progress, first / n_methods / 2, (first + 1) / n_methods / 2)
            scores = compare_clusterings(found_sets[first], found_sets[second], progress=step)
            omegas[second, first] = scores["omega"]
            if second < n_methods:
                omegas[first, second] = scores["omega"]
    agreement = np.ma.masked_invalid(omegas).mean(axis=1).filled(np.nan)
    try:
        vectors = read_features(data, "", "", True, part(progress, 0.5, 1)).vectors
    except InputError:  # nothing but the clusters came with the table
        unknown = np.full(len(found_sets), np.nan)
        return {"Agreement": agreement, "Modularity": unknown, "Cohesion": unknown}
    neighbours = Neighbours(vectors.rows, vectors.usual_metric, part(progress, 1, 1))
    modularity = np.array([neighbours.modularity(found) for found in found_sets])
    cohesions = [cohesion(vectors.rows, found, vectors.usual_metric) for found in found_sets]
    return {"Agreement": agreement, "Modularity": modularity, "Cohesion": np.array(cohesions)}


def _counts(found_sets: list[Bools]) -> dict[str, np.ndarray]:
    clustered = np.array([count_true(found.any(axis=1)) for found in found_sets])
    values = (
        np.array([count_true(found.any(axis=0)) for found in found_sets]),
        np.array([clusters_per_document(found) for found in found_sets]),
        1 - clustered / len(found_sets[0]),
    )
    return dict(zip(_COUNTS, values, strict=True))
