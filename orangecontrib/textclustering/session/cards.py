"""The next documents for the Check view. The worker prepares several, so that no key waits."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from itertools import compress

import numpy as np

from ..base.arrays import Bools, count_true
from ..clusters.assisting import disagreements
from ..clusters.choosing import to_check
from ..clusters.decisions import among
from ..clusters.measuring import measured, to_measure
from ..clusters.placement import Which
from ..clusters.teaching import learners
from .columns import DOT, OtherColumn, heading_markup
from .evidence import Highlighter
from .explored import Explored

_AHEAD = 12  # documents


@dataclass(frozen=True)
class Wanted:
    """Which documents the Check view asks for."""

    #: A random sample, rather than those that would teach most.
    is_measuring: bool
    #: The rows that the user has skipped, or is looking at.
    avoided: list[int]


@dataclass(frozen=True)
class Option:
    """A cluster that can be ticked."""

    #: Its id; or its name, if it is yet to be made.
    which: Which
    name: str
    color: str = "#999999"


@dataclass(frozen=True)
class Card:
    """A document, with the ids of the clusters that are suggested for it."""

    row: int
    heading: str
    markup: str
    suggested: frozenset[int]


class Deck:
    """Some cards. Those that teach are among the documents that are `shown`, and begin with
    those on which a language model and the clusters disagree."""

    def __init__(
        self, explored: Explored, wanted: Wanted, shown: Bools, columns: Sequence[OtherColumn]
    ) -> None:
        placement = explored.placement
        keys = placement.keys
        self.is_measuring = wanted.is_measuring
        self.is_locked = placement.model.is_locked
        if wanted.is_measuring:
            rows = to_measure(placement, _AHEAD + len(wanted.avoided))
            #: (documents,) whether each is one of the sample or, while teaching, is checked.
            self.is_done = measured(placement)
        else:
            is_open = shown & ~np.isin(keys, keys[wanted.avoided])
            disputed = [row for row in disagreements(placement).tolist() if is_open[row]][:_AHEAD]
            is_open &= ~np.isin(keys, keys[disputed])
            rows = np.array([*disputed, *to_check(placement, _AHEAD, is_open)], int)
            self.is_done = among(keys, placement.model.checked)
        #: The number of different texts among those.
        self.n_done = len(np.unique(keys[self.is_done]))
        self.n_questions = len(placement.questions.names) if placement.questions else 1
        clusters = learners(placement.model, [cluster.id for cluster in explored.top])
        self.options = [Option(each.id, each.name, explored.color_of(each)) for each in clusters]
        evidence = Highlighter(explored, clusters)
        self.cards = []
        for row in rows.tolist():
            heading = heading_markup(placement, columns, row)
            if (copies := count_true(keys == keys[row])) > 1:
                heading = f"<b>{copies:,} identical documents</b>{DOT}{heading}"
            if wanted.is_measuring:  # our own answer would sway the person's
                markup = escape(placement.texts.texts[row]).replace("\n", "<br/>")
                suggested = []
            else:
                if keys[row] in explored.model_keys:
                    note = ", against the clusters" if row in disputed else ""
                    heading = f"<b>Ticked by a language model{note}</b>{DOT}{heading}"
                markup = evidence.markup(row)
                suggested = [each.id for each in compress(clusters, evidence.memberships[row])]
            self.cards.append(
                Card(row, heading, markup or "<i>(no text)</i>", frozenset(suggested))
            )
