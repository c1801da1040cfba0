"""The next documents for the Check view. The worker prepares several, so that no key waits."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np

from ...base.arrays import Bools, count_true
from ...clusters.choosing import to_check
from ...clusters.decisions import among
from ...clusters.measuring import measured, to_measure
from ...clusters.teaching import learners
from ..common.table_view import Column
from .columns import cells_markup
from .evidence import Highlighter
from .explored import Explored

_AHEAD = 12  # documents


@dataclass(frozen=True)
class Wanted:
    """Which documents the Check view asks for."""

    #: A random sample, rather than those that would teach most.
    is_measuring: bool
    #: The rows that the user has skipped, or is looking at.
    avoided: tuple[int, ...]


@dataclass(frozen=True)
class Option:
    """A cluster that can be ticked. One that is yet to be made has no id."""

    id: int | None
    name: str
    color: str


@dataclass(frozen=True)
class Card:
    """A document, with the ids of the clusters that are suggested for it."""

    row: int
    heading: str
    markup: str
    suggested: frozenset[int]


@dataclass(frozen=True, eq=False)
class Deck:
    wanted: Wanted
    options: list[Option]
    cards: list[Card]
    #: (documents,) whether each is checked or, while measuring, is one of the sample.
    is_done: Bools
    #: The number of different texts among those.
    n_done: int
    is_locked: bool

    @classmethod
    def of(cls, explored: Explored, wanted: Wanted, columns: Sequence[Column]) -> Self:
        result, model = explored.clustering, explored.clustering.model
        if wanted.is_measuring:
            rows, is_done = to_measure(result, _AHEAD + len(wanted.avoided)), measured(result)
        else:
            is_avoided = np.isin(result.keys, result.keys[list(wanted.avoided)])
            rows, is_done = (
                to_check(result, _AHEAD, ~is_avoided),
                among(result.keys, model.checked),
            )
        clusters = learners(model, [cluster.id for cluster in explored.top])
        evidence, cards = Highlighter(explored, clusters), []
        for row in rows.tolist():
            heading = cells_markup(columns, row)
            if (copies := count_true(result.keys == result.keys[row])) > 1:
                heading += f" &nbsp;·&nbsp; <b>{copies:,} identical documents</b>"
            if wanted.is_measuring:  # our own answer would sway the person's
                markup = evidence.plain_markup(row)
                suggested = []
            else:
                markup = evidence.markup(row)
                suggested = [each.id for each in compress(clusters, evidence.memberships[row])]
            cards.append(Card(row, heading, markup or "<i>(no text)</i>", frozenset(suggested)))
        options = [Option(each.id, each.name, explored.color_of(each)) for each in clusters]
        n_done = len(np.unique(result.keys[is_done]))
        return cls(wanted, options, cards, is_done, n_done, model.is_locked)
