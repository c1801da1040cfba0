"""The table of the clusters' shares, corrected by a random sample once there is one."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..base.arrays import Bools, count_true
from ..base.errors import InputError
from ..base.wording import counted
from ..clusters.model import Cluster
from .bases import Base
from .decisions import Decisions, Source, among
from .estimates import (
    FEWEST_ANSWERS,
    estimate_accuracy,
    estimate_share,
    odds_of_being_left,
)
from .measuring import measurement_of, truth_of
from .non_answers import find_non_answers, made_answers
from .placement import Placement, Which
from .samples import Measurement, frame_numbers

MEASURED, OUT_OF_DATE, NOT_MEASURED = "measured", "out of date", "not measured"
NOT_CHECKED = "The counts have not been checked."
#: Precision and recall are withdrawn once a user or a language model has decided this share of a
#: cluster since it was measured. The sample cannot tell how many errors they have left.
_MOST_CORRECTED = 0.1
_FIGURES = "corrected low high outside precision recall sampled status".split()


def share_table(
    placement: Placement, base: Base, clusters: Sequence[Which] | None = None
) -> pd.DataFrame:
    """See `ClusteredDocuments.shares`."""
    chosen = chosen_clusters(placement, clusters)
    memberships = (
        placement.memberships if clusters is None else placement.clustering_of(chosen).memberships
    )
    columns = {"count": base.counts(memberships), "share": base.shares(memberships)}
    frame = pd.DataFrame(columns, pd.Index([each.name for each in chosen], name="cluster"))
    status = NOT_CHECKED
    has_sample = any(each.measurement for each in placement.model.clusters)
    if has_sample and base.pooling is not None:
        status = "The sample measures each question by itself. Choose one to see its ranges."
    elif has_sample:
        sample = _Sample(placement, base)
        rows = list(map(sample.figures, chosen, frame.share))
        frame[_FIGURES] = pd.DataFrame(rows, frame.index, _FIGURES)
        status = _summary(rows)
    frame.attrs.update(base=base.statement, status=status)
    return frame


def non_answers(placement: Placement) -> Bools:
    """(documents,) give those that are blank, or only decline to answer."""
    found = find_non_answers(placement.corpus.texts)
    return found & ~made_answers(placement.model, placement.memberships, placement.keys)


def base_of(
    placement: Placement, weights: ArrayLike | None, has_non_answers: bool, question: str = ""
) -> Base:
    left_out = None if has_non_answers else non_answers(placement)
    return Base.of(len(placement.keys), weights, left_out, placement.questions, question)


def chosen_clusters(placement: Placement, clusters: Sequence[Which] | None) -> list[Cluster]:
    if clusters is None:
        return placement.model.children(None)
    if isinstance(clusters, str | int):
        raise InputError("Give the clusters as a list.")
    return [placement.cluster(each) for each in clusters]


class _Sample:
    """Works on distinct texts, since copies share their clusters and are no further evidence."""

    def __init__(self, result: Placement, base: Base) -> None:
        self.model = model = result.model
        self.keys, self.rows, which, self.copies = np.unique(result.keys, True, True, True)
        self.weights = np.bincount(which, base.weights, len(self.keys)) / (base.weights.sum() or 1)
        self.frames = frame_numbers(model.frames, self.keys)
        #: The draws that answer one question are a random sample of that question's answers.
        self.is_asked = np.ones(len(self.keys), bool)
        if result.questions and base.question:
            self.is_asked = result.questions.answers_to(base.question)[self.rows]
        #: Mending the errors in the sample does not mend those that they stand for.
        self.unaided = result.with_model(model.having(map(_without_answers, model.clusters)))

    def figures(self, cluster: Cluster, share: float) -> dict[str, Any]:
        record = measurement_of(self.model, cluster)
        if record is None:
            had_any = any(each.measurement for each in self.model.branch(cluster.id))
            return _no_figures(OUT_OF_DATE if had_any else NOT_MEASURED)
        said = truth_of(self.model, cluster)
        truth = np.where(among(self.keys, said.keys), among(self.keys, said.added), np.nan)
        is_eligible = (~among(self.keys, record.known) | np.isnan(truth)) & self.is_asked
        is_sampled = among(self.keys, record.drawn) & is_eligible & ~np.isnan(truth)
        if status := self._lack(is_eligible, is_sampled, record):
            return _no_figures(status)
        odds = np.zeros(len(self.keys))
        for frame in np.unique(self.frames[self.is_asked]):
            own = is_eligible & (self.frames == frame)
            odds[own] = odds_of_being_left(self.copies[own], count_true(own & is_sampled))
        odds *= is_sampled
        were_members = np.isin(self.keys, record.members)
        is_later = is_eligible & ~is_sampled & ~np.isnan(truth)
        then_known = np.where(is_later, np.nan, truth)
        estimate = estimate_share(were_members, then_known, self.weights, odds, self.frames)
        # Later decisions do not enter the estimate, but they bound it.
        least, most = self.weights @ (truth == 1), self.weights @ (truth != 0)
        corrected, low, high = np.clip(estimate, least, most).round(12)
        members = self.unaided.members(cluster.id)[self.rows] & self.is_asked
        is_mended = is_later | self._coded_later(cluster, is_eligible, is_sampled)
        n_corrected = count_true(
            is_mended & (were_members | np.where(is_later, truth == 1, members))
        )
        is_answered = among(self.keys, self.model.decisions_on(cluster.id, [Source.SAMPLE]).keys)
        precision, recall = estimate_accuracy(members, truth, self.weights, odds * is_answered)
        if n_corrected > _MOST_CORRECTED * count_true(members):
            precision = recall = np.nan
        return {
            "precision": precision,
            "recall": recall,
            "sampled": count_true(is_sampled & is_answered & members & (self.weights > 0)),
            "corrected": corrected,
            "low": low,
            "high": high,
            "outside": not low - 1e-9 <= share <= high + 1e-9,
            "answers": count_true(is_sampled & is_answered),
            "status": MEASURED,
        }

    def _coded_later(self, cluster: Cluster, is_eligible: Bools, is_sampled: Bools) -> Bools:
        """Mark a language model's codes, unless the sample has its due share of them.

        The model is not asked about the sample, which therefore cannot show what it has mended.
        """
        is_coded = among(
            self.keys, self.model.decisions_on(cluster.id, [Source.LANGUAGE_MODEL]).keys
        )
        is_unseen = 2 * is_coded[is_sampled].mean() < is_coded[is_eligible].mean()
        return is_coded & is_eligible & ~is_sampled & is_unseen

    def _lack(self, is_eligible: Bools, is_sampled: Bools, record: Measurement) -> str:
        """Give the status of a sample that is too small, or that lacks draws from some frame."""
        n_sampled, n_eligible = count_true(is_sampled), count_true(is_eligible)
        if n_sampled < min(FEWEST_ANSWERS, n_eligible) or not self.weights[is_sampled].any():
            is_elsewhere = len(record.drawn - record.known) >= FEWEST_ANSWERS
            return OUT_OF_DATE if is_elsewhere else NOT_MEASURED
        due = np.bincount(self.frames, is_eligible) * n_sampled / n_eligible
        is_short = np.bincount(self.frames, is_sampled) < np.minimum(due - 0.5, FEWEST_ANSWERS)
        return OUT_OF_DATE if is_short.any() else ""


def _without_answers(cluster: Cluster) -> Cluster:
    later = cluster.decisions[Source.USER].without(cluster.decisions[Source.SAMPLE].keys)
    return cluster.with_decisions(Source.USER, later).with_decisions(Source.SAMPLE, Decisions())


def _no_figures(status: str) -> dict[str, Any]:
    return {"outside": False, "sampled": 0, "answers": 0, "status": status}


def _summary(rows: list[dict[str, Any]]) -> str:
    """Each cluster rests on its own number of answers, which is 0 if it has no figures."""
    sizes = sorted(row["answers"] for row in rows if row["status"] == MEASURED)
    if not sizes and any(row["status"] == OUT_OF_DATE for row in rows):
        return (
            "The measurement is out of date, because the clusters have changed, or there are other "
            "data or new rows. These counts have not been checked. Measure again to renew it."
        )
    if not sizes:
        return f"{NOT_CHECKED} Measure at least {FEWEST_ANSWERS} documents."
    fewest = f"{sizes[0]:,} to " if sizes[0] < sizes[-1] else ""
    text = f"Measured on a random sample of {fewest}{counted(sizes[-1], 'document')}."
    if lacking := len(rows) - len(sizes):
        text += f" For {counted(lacking, 'cluster')}, the figures are out of date or missing."
    return text
