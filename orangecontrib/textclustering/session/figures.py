"""The shares that Cluster Explorer shows, with their intervals, tones and ratings."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from Orange.data import Table

from ..analysis.charts import Chart, share_charts
from ..analysis.nouns import Nouns
from ..analysis.ratings import rank_by_rating
from ..base.errors import InputError
from ..base.wording import counted
from ..clusters.bases import Base
from ..clusters.explanations import accuracy, explain, measured_range, needs_teaching
from ..clusters.model import Cluster
from ..clusters.shares import MEASURED, share_table
from ..clusters.tones import JUDGED_BY_PROGRAM, tone_shares
from ..tables.people import read_people
from ..tables.weights import Weights, read_chosen_weights, read_numbers
from .explored import Explored


@dataclass(frozen=True)
class Counting:
    """A user's settings for the shares."""

    #: See `read_weights`.
    weights: str
    without_non_answers: bool
    #: The column to rank the clusters by, if any.
    rating: str
    #: The words of the charts for slides.
    nouns: Nouns


def base_for(
    data: Table, explored: Explored, counting: Counting, question: str
) -> tuple[Base, tuple[str, ...]]:
    """Give the base of the shares, and what the user should know about its weights."""
    try:
        weights = read_chosen_weights(data, counting.weights)
    except InputError as error:
        weights = Weights(notices=(f"{error} The shares are not weighted.",))
    left_out = explored.non_answers if counting.without_non_answers else None
    questions = explored.placement.questions
    return Base.of(len(data), weights.values, left_out, questions, question), weights.notices


@dataclass(frozen=True, eq=False)
class Bar:
    """One cluster at the top."""

    cluster: Cluster
    share: float
    #: The measured range of the true share.
    interval: tuple[float, float] | None
    #: The shares of the base that are its complaints, its neutral documents and its praise.
    tones: tuple[float, float, float] | None
    #: What is written under the bar, and in its tooltip.
    lines: list[str]
    explanation: str


@dataclass(frozen=True, eq=False)
class Figures:
    base: Base
    bars: list[Bar]
    #: Whether the counts have been checked, and which clusters need more teaching.
    status: str
    #: What else the reader of the bars must know.
    legend: list[str]
    notices: list[str]
    #: For slides: the shares and, if there are tones, the shares by tone.
    charts: list[Chart]

    @classmethod
    def of(cls, explored: Explored, base: Base, data: Table, counting: Counting) -> Self:
        rating = counting.rating
        result = explored.placement
        notices: list[str] = []
        shares = share_table(result, base)
        tones = ranking = None
        if result.model.has_tones:
            tones = tone_shares(result, base)
        if rating in data.domain:
            try:
                ratings, of_ratings = read_numbers(data, rating)
                notices += of_ratings
                ratings = np.where(base.of_answers(base.included), ratings, np.nan)
                weights = base.of_answers(base.weights) if base.is_weighted else None
                ranking = rank_by_rating(
                    result,
                    ratings,
                    weights,
                    base.question or "",
                    read_people(data),
                    missing_codes=(),
                )
            except InputError as error:
                notices.append(str(error))

        top = result.model.children(None)
        listed = explored.largest_first(top, base.shares(explored.everything.memberships))
        explanations = explain(shares)
        bars = []
        for place in map(top.index, listed) if ranking is None else ranking.position:
            row = shares.iloc[place]
            lines = []
            interval = by_tone = None
            if "status" in shares:
                lines.append(_measurement(row))
                interval = (row.low, row.high) if row.status == MEASURED else None
            if tones is not None:
                own = tones.iloc[place]
                by_tone = own.complaint_share, own.neutral_share, own.praise_share
                lines.append(
                    f"Complaints: {own.complaint:,.0f}. Neutral: {own.neutral:,.0f}. "
                    f"Praise: {own.praise:,.0f}."
                )
            if ranking is not None:
                lines.append(_rating(ranking.loc[top[place].name], rating))
            bars.append(Bar(top[place], row.share, interval, by_tone, lines, explanations[place]))

        status = shares.attrs["status"]
        legend = [base.statement]
        if any(bar.interval for bar in bars):
            legend.append("The line on a bar is the measured range of the true share (95%).")
        if tones is not None:
            legend.append(JUDGED_BY_PROGRAM)
        if tones is not None and base.pooling is not None:
            legend.append("One respondent can have several tones.")
        if weak := needs_teaching(shares):
            legend.append(f"These need more teaching: {', '.join(f'“{name}”' for name in weak)}.")
        if ranking is not None:
            legend.append(f'The clusters with the lowest "{rating}" come first.')
            if not np.array_equal(ranking["count"], shares["count"].iloc[ranking.position]):
                rated = counted(ranking.attrs["size"], "document")
                legend.append(f"The means are from the {rated} of the base with a rating.")
        return cls(base, bars, status, legend, notices, share_charts(result, base, counting.nouns))


def _measurement(row: pd.Series) -> str:
    if row.status != MEASURED:
        return f"{row.status.capitalize()}."
    return " ".join([measured_range(row), *accuracy(row)])


def _rating(row: pd.Series, title: str) -> str:
    if np.isnan(row["mean"]):
        return f"None of its documents has a value for {title}."
    if np.isnan(row.others):
        return f"Mean {title} {row['mean']:.2f}."
    verdict = "a clear gap" if row.is_clear else "may be chance"
    return f"Mean {title} {row['mean']:.2f}, and of others {row.others:.2f} ({verdict})."
