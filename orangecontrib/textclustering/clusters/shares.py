"""The table of the clusters' shares, corrected by a random sample once there is one."""

from collections.abc import Sequence
from dataclasses import asdict, fields, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..base.arrays import Bools, Ints, count_true
from ..base.errors import InputError
from ..clusters.model import Cluster
from .bases import Base, counted
from .estimates import Estimate, Sample, estimate_share, odds_of_being_left
from .measuring import current_model
from .non_answers import non_answers as find_non_answers
from .samples import answers_for, decisions_for

if TYPE_CHECKING:
    from ..clusters.results import ClusteredDocuments as Result
    from ..clusters.results import Which

MEASURED, OUT_OF_DATE, NOT_MEASURED = "measured", "out of date", "not measured"
#: Fewer answers would give figures such as "about 98% (3% to 98%)".
FEWEST_ANSWERS = 10


def shares(
    self: "Result",
    weights: ArrayLike | None = None,
    *,
    non_answers: bool = True,
    clusters: Sequence["Which"] | None = None,
) -> pd.DataFrame:
    """Give the `count` and the `share` of each cluster; by default, of those at the top.

    Once there is a sample, the table also has the `corrected` share, its 95% interval from `low`
    to `high`, `precision`, `recall`, the number of members that were `sampled`, and a `status`.
    Figures that are out of date are NaN. Survey `weights` apply to all but the counts, and with
    `non_answers=False` the base leaves those out. `attrs["base"]` and `attrs["status"]` are
    sentences to show with the table.
    """
    base, chosen = base_of(self, weights, non_answers), chosen_clusters(self, clusters)
    memberships = self.memberships if clusters is None else self.showing(chosen).memberships
    columns = {"count": base.counts(memberships), "share": base.shares(memberships)}
    frame = pd.DataFrame(columns, pd.Index([each.name for each in chosen], name="cluster"))
    status = "The counts have not been checked."
    if self.cluster_model.sample is not None:
        measurement = _Measurement(self, base)
        rows = list(map(measurement.figures, chosen, memberships.T))
        names = [*(each.name for each in fields(Estimate)), "sampled", "status"]
        frame[names] = pd.DataFrame(rows, frame.index, names)
        status = measurement.summary([row["answers"] for row in rows])
    frame.attrs.update(base=base.statement, status=status)
    return frame


def non_answers(self: "Result") -> Bools:
    """(documents,) give those that are blank, or only decline to answer."""
    documents = self.cluster_model.space.as_fitted(self.texts)
    return documents.once("non-answers", None, lambda: find_non_answers(documents))


def base_of(result: "Result", weights: ArrayLike | None, non_answers: bool) -> Base:
    return Base.of(len(result.keys), weights, None if non_answers else result.non_answers)


def chosen_clusters(result: "Result", clusters: Sequence["Which"] | None) -> list[Cluster]:
    if clusters is None:
        return result.cluster_model.children(None)
    if isinstance(clusters, str | int):
        raise InputError("Give the clusters as a list.")
    return [result.cluster(each) for each in clusters]


class _Measurement:
    """Works on distinct texts, since copies share their clusters and are no further evidence."""

    def __init__(self, result: "Result", base: Base) -> None:
        self.result, self.model = result, current_model(result)
        self.keys, self.rows, which, copies = np.unique(result.keys, True, True, True)
        self.weights = np.bincount(which, base.weights, len(self.keys)).astype(float)
        self.is_drawn = np.isin(self.keys, self.model.sample_keys)
        in_frame = self.is_drawn | ~np.isin(self.keys, self.model.checked)
        self.odds, self.n_in_frame = np.zeros(len(self.keys)), count_true(in_frame)
        self.odds[in_frame] = odds_of_being_left(copies[in_frame], count_true(self.is_drawn))
        self.unaided = self._without_decisions_on_sample()

    def figures(self, cluster: Cluster, members: Bools) -> dict[str, Any]:
        answers = answers_for(self.model, self.model[cluster.id])
        sampled, answered = self._found(answers)
        is_too_small = len(sampled) < min(FEWEST_ANSWERS, self.n_in_frame)
        if is_too_small or not self.weights[sampled].any():
            had_any = not answers and any(c.answers for c in self._branch(cluster))
            return {"sampled": 0, "answers": 0, "status": OUT_OF_DATE if had_any else NOT_MEASURED}
        truth = np.full(len(self.keys), np.nan)
        truth[sampled] = answered
        decided, belongs = self._found(decisions_for(self.model, cluster))
        truth[decided] = belongs
        unaided = members if self.unaided is self.result else self.unaided.members(cluster.id)
        predicted, weights = unaided[self.rows[sampled]], (self.weights * self.odds)[sampled]
        sample = Sample(predicted, truth[sampled] == 1, weights)
        estimate = estimate_share(members[self.rows], truth, self.weights, sample)
        return {
            **asdict(estimate),
            "sampled": count_true(weights[predicted] > 0),
            "answers": len(sampled),
            "status": MEASURED,
        }

    def summary(self, n_answers: list[int]) -> str:
        """Each cluster rests on its own number of answers, which is 0 if it has no figures."""
        if self.model.sample is None:
            return (
                "The measurement is out of date, because its sample was drawn from other data. "
                "These counts have not been checked."
            )
        sizes = sorted(filter(None, n_answers)) or [count_true(self.is_drawn)]
        if not any(n_answers) and sizes[0] < FEWEST_ANSWERS:
            return f"The counts have not been checked. Measure at least {FEWEST_ANSWERS} documents."
        fewest = f"{sizes[0]:,} to " if sizes[0] < sizes[-1] else ""
        text = f"Measured on a random sample of {fewest}{counted(sizes[-1], 'document')}."
        if lacking := n_answers.count(0):
            text += f" For {counted(lacking, 'cluster')}, the figures are out of date or missing."
        return text

    def _branch(self, cluster: Cluster) -> list[Cluster]:
        return self.result.cluster_model.branch(cluster.id)

    def _found(self, belongs: dict[int, bool]) -> tuple[Ints, Bools]:
        """Give the positions of those of some keys that are in the data, and their values."""
        keys, values = np.array(list(belongs), np.int64), np.array(list(belongs.values()), bool)
        places = np.searchsorted(self.keys, keys)
        is_there = places < np.searchsorted(self.keys, keys, "right")
        return places[is_there], values[is_there]

    def _without_decisions_on_sample(self) -> "Result":
        """Mending the errors in the sample does not mend those that they stand for."""
        drawn = set(self.model.sample_keys)
        if all(drawn.isdisjoint(c.added + c.removed) for c in self.model.clusters):
            return self.result
        clusters = (
            replace(c, added=tuple({*c.added} - drawn), removed=tuple({*c.removed} - drawn))
            for c in self.model.clusters
        )
        return self.result.under(self.model.having(clusters))
