"""Score several clusterings of the same documents, and say which differences are real."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from statistics import fmean

import numpy as np

from ..base.arrays import Bools, largest
from ..base.clustering import Clustering, one_hot
from ..base.progress import Progress, nth
from ..base.wording import listed
from .factors import Factors, confounded, credit, differing, unclustered_caveat, unscaled_caveat
from .internal import all_in_one, cluster_counts, shuffled
from .intervals import Difference, Evidence, evidence, tabulate
from .measures import BASELINES, MAIN_SCORES, MEASURES, SCORES, with_margin
from .scores import compare_clusterings

_MEASURES = MEASURES | {"found": replace(MEASURES["found"], title="Clusters")}
#: The measure of each column that a comparison can have, by its title.
COLUMNS = {measure.title: measure for measure in _MEASURES.values()}


@dataclass(frozen=True, eq=False)
class Method:
    """A clustering, and what is known of how it was made."""

    clustering: Clustering
    #: Short, and unlike the others': "OKM, no overlap".
    name: str
    #: With all that it ran: "OKM (passages, words, informed start, no overlap)".
    label: str
    factors: Factors
    #: Its settings, its seed and the versions.
    record: str
    #: Whether a user has chosen its name.
    is_renamed: bool

    @cached_property
    def can_be_hardened(self) -> bool:
        """Whether it overlaps, and its strengths tell a document's strongest cluster."""
        strengths = self.clustering.strengths[self.clustering.memberships]
        return self.clustering.clusters_per_document > 1 and bool(np.ptp(strengths))


class Comparison:
    """A table with a row for each method and each baseline, and a column for each measure.

    Parameters
    ----------
    methods : list of Method
    scores : dict of str to Evidence
        As `scores_against` or `scores_without_truth` gives them.
    """

    def __init__(self, methods: list[Method], scores: dict[str, Evidence]) -> None:
        self.methods = methods
        self.rows = [*(method.label for method in methods), *BASELINES]
        found = [method.clustering.memberships for method in methods]
        # A shuffle has the counts of its method.
        counts = tabulate([*map(cluster_counts, [*found, all_in_one(1), *found])])
        self._scores = {_MEASURES[key].title: own for key, own in (scores | counts).items()}
        #: By title. Of the methods' shuffles, each column has the highest.
        self.columns = {}
        n_kept = len(methods) + 1
        for title, own in self._scores.items():
            shuffles = np.nan_to_num(own.values[n_kept:][: len(methods)], nan=-np.inf)
            self.columns[title] = own.select([*range(n_kept), n_kept + int(shuffles.argmax())])

    @property
    def main_columns(self) -> list[str]:
        """The columns that are shown unless a user asks for all."""
        hidden = [SCORES[key].title for key in SCORES if key not in MAIN_SCORES]
        if not self.columns["Unclustered"].values.any():
            hidden.append("Unclustered")
        return [title for title in self.columns if title not in hidden]

    def has_intervals(self, title: str) -> bool:
        return bool(np.isfinite(self.columns[title].margins).any())

    def cells(self, title: str) -> list[str]:
        """Give a column as text, with the intervals."""
        own = self.columns[title]
        digits = 0 if title == "Clusters" else 3
        return [with_margin(*cell, digits) for cell in zip(own.values, own.margins, strict=True)]

    def cautions(self) -> list[str]:
        """Say what keeps the methods from being compared like for like."""
        factors = {method.name: method.factors for method in self.methods}
        cautions = [unscaled_caveat(factors)]
        if names := confounded(factors.values()):
            cautions.append(
                f"This comparison cannot tell what is due to {listed(names, 'or')}: the methods "
                "differ in several things at once. To test one, add a method that changes it alone."
            )
        shares = dict(zip(factors, self.columns["Unclustered"].values, strict=False))
        return [*filter(None, [*cautions, unclustered_caveat(shares)])]

    def verdicts(self, title: str, of: int | None = None, in_brief: bool = False) -> list[str]:
        """Say which differences in a column are more than chance, and what they may be due to.

        Parameters
        ----------
        title : str
            That of the column.
        of : int, optional
            The number of a method. Its pairs come first, and among them those that differ least.
        in_brief : bool, default=False
            Whether to compare only the best two methods.

        Returns
        -------
        sentences : list of str
            None for a column that has no intervals.
        """
        if not self.has_intervals(title):
            return []
        own = self.columns[title]
        values, baselines = np.split(own.values, [len(self.methods)])
        ranked = largest(values, np.isfinite(values).sum())
        lowest = own.values - own.margins
        weak = [self.methods[n].name for n in ranked if lowest[n] <= np.nanmax(baselines)]
        lines = [f"Not clearly above both baselines: {'; '.join(weak)}."] if weak else []
        if in_brief:
            return lines + [self._lead(own, pair) for pair in combinations(ranked[:2], 2)]
        hardened = [n for n, method in enumerate(self.methods) if method.can_be_hardened]
        for place, number in enumerate(hardened, 2 * len(self.methods) + 1):
            gain = self._scores[title].difference(number, place)
            if of in (None, number) and np.isfinite(gain.size):
                lines.append(
                    f'Overlap changes the score of "{self.methods[number].name}" by '
                    f"{gain.size:+z.3f} ± {gain.margin:.3f}, against each document's strongest "
                    f"cluster alone: {_chance(gain)}."
                )
        pairs = sorted(
            combinations(ranked, 2),
            key=lambda pair: (of not in pair, len(differing(self._factors(pair)))),
        )
        return lines + [
            f"{self._lead(own, pair)} They {credit(self._factors(pair))}" for pair in pairs
        ]

    def _factors(self, numbers: Sequence[int]) -> list[Factors]:
        return [self.methods[number].factors for number in numbers]

    def _lead(self, column: Evidence, pair: Sequence[int]) -> str:
        gap = column.difference(*pair)
        first, second = (self.methods[number].name for number in pair)
        if not gap.is_real and round(gap.size, 3) == 0:
            return f'"{first}" and "{second}" are level.'
        return f'"{first}" leads "{second}" by {with_margin(*gap)}: {_chance(gap)}.'


def scores_against(
    truth: Bools, methods: list[Method], beta: float, progress: Progress
) -> dict[str, Evidence]:
    """Score some methods on the documents that have a label.

    Parameters
    ----------
    truth, beta, progress
        As for `compare_clusterings`.
    methods : list of Method

    Returns
    -------
    scores : dict of str to Evidence
        Those that are defined for some method. The rows are the methods, one big cluster, each
        method's shuffle, and then the strongest clusters of each method that can be hardened.
    """
    labelled = truth.any(axis=1)
    truth = truth[labelled]
    found = [method.clustering.memberships[labelled] for method in methods]
    hardened = [
        one_hot(method.clustering.strongest[labelled], len(method.clustering.names))
        for method in methods
        if method.can_be_hardened
    ]
    rows = [*found, all_in_one(len(truth)), *(shuffled(each, truth) for each in found), *hardened]
    scores = evidence(truth, rows, beta, progress)
    defined = (key for key in SCORES if np.isfinite(scores[key].values[: len(methods)]).any())
    return {key: scores[key] for key in defined}


def scores_without_truth(
    internal: Callable[[Bools], dict[str, float]], methods: list[Method], progress: Progress
) -> dict[str, Evidence]:
    """Score some methods against each other, and by the `internal` scores of the documents' rows.

    The rows of the result are the methods, one big cluster, and each method's shuffle.
    """
    found = [method.clustering.memberships for method in methods]
    rows = [*found, all_in_one(len(found[0])), *(shuffled(each, each) for each in found)]
    scores = []
    for done, row in enumerate(rows):
        step = nth(progress, done, len(rows))
        others = (other for other in found if other is not row)
        omegas = [compare_clusterings(other, row, progress=step)["omega"] for other in others]
        scores.append({"consensus": fmean(omegas or [np.nan])} | internal(row))
    return tabulate(scores)


def _chance(difference: Difference) -> str:
    return "more than chance" if difference.is_real else "that may be chance"
