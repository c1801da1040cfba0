"""Score the clusterings of several tables against a truth, or against each other."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from Orange.data import Table

from ..analysis.factors import confounded, credit, differing
from ..analysis.internal import Neighbours, all_in_one, cohesion, shuffled
from ..analysis.intervals import Difference, Evidence, evidence
from ..analysis.scores import MAIN_SCORES, SCORES, compare_clusterings
from ..base.arrays import Bools, Floats, count_true, largest
from ..base.clustering import Clustering, clusters_per_document, one_hot
from ..base.errors import InputError
from ..base.progress import Progress, part
from ..base.wording import listed
from .building import new_table
from .matching import match_rows
from .method_labels import BASELINES, Method, Sender, describe_methods
from .read_clusters import ClusterColumns, find_clusterings
from .soft_columns import soft_memberships
from .truth import choose_truth, labelled_rows, may_have_seen, not_as_features
from .vectors import read_features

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
_ON_REQUEST = {"Unclustered", *(SCORES[key].title for key in SCORES if key not in MAIN_SCORES)}


@dataclass(frozen=True, eq=False)
class Comparison:
    """Clusterings of the same documents, in the row order of `data`."""

    data: Table
    methods: list[Method]
    truth: Clustering | None
    truth_title: str
    #: All that could be the truth.
    truth_titles: list[str]
    #: By title; a value for each method, and then for each baseline.
    columns: dict[str, np.ndarray]
    #: For the columns that have intervals.
    evidence: dict[str, Evidence]
    #: By title, and by the number of a method that overlaps: what it gains over putting each
    #: document in its strongest cluster alone.
    overlap_gains: dict[str, dict[int, Difference]]
    notices: list[str]
    #: That of the pairwise F.
    beta: float

    @property
    def rows(self) -> list[str]:
        return [*(method.label for method in self.methods), *BASELINES]

    @property
    def main_columns(self) -> list[str]:
        return [title for title in self.columns if title not in _ON_REQUEST]

    def best(self, title: str) -> Bools:
        """Which rows have a column's best score."""
        values = np.nan_to_num(self.columns[title], nan=-np.inf)
        return (values >= values.max() - 1e-9) & np.isfinite(values) & (title not in _COUNTS)

    def cells(self, title: str) -> list[str]:
        """A column as text, with the intervals."""
        values, digits = self.columns[title], 0 if title == "Clusters" else 3
        own = self.evidence.get(title)
        return [
            ("–" if np.isnan(value) else f"{value:z.{digits}f}")
            + ("" if np.isnan(margin) else f" ± {margin:.3f}")
            for value, margin in zip(values, own.margins if own else values * np.nan, strict=True)
        ]

    def verdicts(self, title: str, of: int | None = None) -> list[str]:
        """Say which differences are more than chance, and what they can be put down to.

        The pairs with the method `of` come first, and among them those that differ least.
        """
        if title not in self.evidence:
            return []
        own, methods = self.evidence[title], self.methods
        values = own.values[: len(methods)]
        ranked = [number for number in largest(values, len(values)) if np.isfinite(values[number])]
        pairs = sorted(
            combinations(ranked, 2),
            key=lambda pair: (of not in pair, len(differing([methods[n].factors for n in pair]))),
        )
        lines, baseline = [], np.nanmax(own.values[len(methods) :])
        if weak := [methods[n].name for n in ranked if values[n] - own.margins[n] <= baseline]:
            lines.append(f"Not clearly above both baselines: {'; '.join(weak)}.")
        lines += [
            f'Overlap changes the score of "{methods[number].name}" by {gain.size:+z.3f} ± '
            f"{gain.margin:.3f}, against each document's strongest cluster alone: {_chance(gain)}."
            for number, gain in self.overlap_gains[title].items()
            if of in (None, number) and np.isfinite(gain.size)
        ]
        for pair in pairs:
            gap, (first, second) = own.difference(*pair), (methods[number] for number in pair)
            if not gap.is_real and round(gap.size, 3) == 0:
                verdict = f'"{first.name}" and "{second.name}" are level.'
            else:
                lead = f'"{first.name}" leads "{second.name}" by {gap.size:.3f} ± {gap.margin:.3f}'
                verdict = f"{lead}: {_chance(gap)}."
            lines.append(f"{verdict} {credit(first.factors, second.factors)}")
        return lines

    def caution(self) -> str:
        """Name the factors that this comparison cannot judge, if there are any."""
        names = confounded([method.factors for method in self.methods])
        if not names:
            return ""
        return (
            f"This comparison cannot tell what is due to {listed(names, 'or')}: the methods differ "
            "in several things at once. To test one thing, add a method that changes it alone."
        )

    def table(self) -> Table:
        margins = {f"{title} ±": own.margins for title, own in self.evidence.items()}
        beta = {"β of F": np.full(len(self.rows), self.beta)} if self.evidence else {}
        titles = [method.name if method.is_renamed else method.label for method in self.methods]
        texts = {
            "Method": [*titles, *BASELINES],
            "Label": self.rows,
            "Settings": [*(method.record for method in self.methods), *[""] * len(BASELINES)],
        }
        return new_table("Scores", self.columns | margins | beta, texts)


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
    inputs, results, notices = [], [], []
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
        others = [each for each in found if each is not own_truth]
        columns = _result_among(others, table)
        if columns is not None and others and columns not in others:
            notices.append(
                f'In "{name}", the columns from "{columns.variables[0].name}" on were read as soft '
                'memberships. To have another column read as the clusters, call it "Cluster".'
            )
        if columns is None:
            notices.append(f'"{name}" has no clusters, so it is not in the table.')
        else:
            clustering = replace(columns, threshold=threshold)(table).select(rows)
            inputs.append((columns, sender, clustering))
            results.append((columns, table))
    if not inputs:
        raise InputError("No input has clusters. Connect the output of a clustering widget.")

    methods, scoring = describe_methods(inputs), part(progress, 0.2, 1)
    found_sets = [method.clustering.memberships for method in methods]
    if truth is None or chosen_truth is None:
        truth_title, weighed, gains = "", dict[str, Evidence](), dict[str, dict[int, Difference]]()
        features = not_as_features(data, results[0][0].variables)
        scores = _without_truth(features, found_sets, scoring)
    else:
        truth_title = chosen_truth.title
        labelled, more = labelled_rows(truth, truth_title)
        seen = [may_have_seen(*result, chosen_truth) for result in results]
        notices += more + _leak_notices(methods, seen, truth_title)
        weighed, gains = _against_truth(truth.memberships, methods, labelled, beta, scoring)
        scores = {title: own.values for title, own in weighed.items()}
        weighed = {title: own for title, own in weighed.items() if np.isfinite(own.margins).any()}
    scores |= _counts(found_sets)
    return Comparison(
        data, methods, truth, truth_title, titles, scores, weighed, gains, notices, beta
    )


def _result_among(found: Sequence[ClusterColumns], table: Table) -> ClusterColumns | None:
    if found and found[0].is_result:
        return found[0]
    return soft_memberships(table) or next(iter(found), None)


def _leak_notices(methods: Sequence[Method], seen: Sequence[bool], truth: str) -> list[str]:
    names = [f'"{method.name}"' for method, own in zip(methods, seen, strict=True) if own]
    notice = (
        f'The truth, "{truth}", was among the features of {listed(names)}, or was learnt from, '
        "so those scores may be far too high. Make it the target or a meta with Select Columns "
        "before clustering, and do not use it as codes."
    )
    return [notice] if names else []


def _chance(difference: Difference) -> str:
    return "more than chance" if difference.is_real else "that may be chance"


def _against_truth(
    truth: Bools, methods: Sequence[Method], labelled: Bools, beta: float, progress: Progress
) -> tuple[dict[str, Evidence], dict[str, dict[int, Difference]]]:
    """Give the scores that are defined for some method, and what overlap adds to each."""
    truth, clusterings = truth[labelled], [method.clustering for method in methods]
    found_sets = [each.memberships[labelled] for each in clusterings]
    shown = [*found_sets, all_in_one(len(truth)), *(shuffled(each, truth) for each in found_sets)]
    hardened = {
        number: one_hot(each.strongest[labelled], len(each.names))
        for number, each in enumerate(clusterings)
        if methods[number].is_graded and each.clusters_per_document > 1
    }
    by_key = evidence(truth, [*shown, *hardened.values()], beta, progress)
    weighed, gains = {}, {}
    for key in dict.fromkeys([*MAIN_SCORES, *SCORES]):
        own, title = by_key[key], SCORES[key].title
        if np.isfinite(own.values[: len(methods)]).any():
            weighed[title] = own.select(_with_best_shuffle(own.values[: len(shown)]))
            gains[title] = {
                number: own.difference(number, place)
                for place, number in enumerate(hardened, len(shown))
            }
    return weighed, gains


def _with_best_shuffle(values: Floats) -> list[int]:
    """Of the methods, the one big cluster and each method's shuffle, keep only the best shuffle."""
    kept = len(values) // 2 + 1
    return [*range(kept), kept + int(np.nan_to_num(values[kept:], nan=-np.inf).argmax())]


def _without_truth(data: Table, methods: list[Bools], progress: Progress) -> dict[str, np.ndarray]:
    shuffles = [shuffled(found, found) for found in methods]
    found_sets = [*methods, all_in_one(len(data)), *shuffles]
    omegas = np.full((len(found_sets), len(methods)), np.nan)
    for first, second in combinations(range(len(found_sets)), 2):
        if first < len(methods):
            step = part(progress, first / len(methods) / 2, (first + 1) / len(methods) / 2)
            scores = compare_clusterings(found_sets[first], found_sets[second], progress=step)
            omegas[second, first] = scores["omega"]
            if second < len(methods):
                omegas[first, second] = scores["omega"]
    columns = {"Agreement": np.ma.masked_invalid(omegas).mean(axis=1).filled(np.nan)}
    try:
        vectors = read_features(data, "", "", True, part(progress, 0.5, 1)).vectors
    except InputError:  # nothing but the clusters came with the table
        columns["Modularity"] = columns["Cohesion"] = np.full(len(found_sets), np.nan)
    else:
        rows, metric = vectors.rows, vectors.usual_metric
        neighbours = Neighbours(rows, metric, part(progress, 1, 1))
        columns["Modularity"] = np.array([neighbours.modularity(found) for found in found_sets])
        columns["Cohesion"] = np.array([cohesion(rows, found, metric) for found in found_sets])
    return {title: values[_with_best_shuffle(values)] for title, values in columns.items()}


def _counts(methods: list[Bools]) -> dict[str, np.ndarray]:
    """A shuffle has the counts of its method, and as with the scores, the highest is given."""
    values: tuple[tuple[list[float], float], ...] = (
        ([count_true(found.any(axis=0)) for found in methods], 1),
        ([clusters_per_document(found) for found in methods], 1.0),
        ([1 - found.any(axis=1).mean() for found in methods], 0.0),
    )
    return {
        title: np.array([*own, of_one_cluster, max(own)])
        for title, (own, of_one_cluster) in zip(_COUNTS, values, strict=True)
    }
