"""Find the words that a negator reaches."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Ints
from .negators import Negators

_REACH = 6  # words: "not find the night staff helpful"
_GAP = 3  # stop words between a negator and its word: "not at all happy"


class Negations(NamedTuple):
    #: (tokens,) the steps from each word to the negator that reaches it, or 0.
    to_negator: Ints
    #: The position of each negator's own word: "helpful" in "not very helpful staff".
    targets: Ints


def find_negations(
    sequence: Ints, is_term: Bools, among: Callable[[str], Bools], negators: Negators
) -> Negations:
    """`sequence` has the stems, of which 0 is a break. `among` tells which are of some words."""
    leads, trails = among(f"{negators.before} {negators.lacking}"), among(negators.after)
    is_half, is_helper = among(negators.halves), among(negators.helpers)
    is_word, ends = is_term & ~among(negators.degrees), among(negators.ends)
    ends[0] = True
    ends |= leads | trails  # the next negator takes over

    def walk(starts: Ints, step: int, length: int) -> tuple[Ints, Bools]:
        """(starts, length) the positions on one side, and which come before the negation ends."""
        positions = (starts[:, None] + step * np.arange(1, length + 1)) % len(sequence)
        return positions, ~np.logical_or.accumulate(ends[sequence[positions]], axis=1)

    def nearest_word(starts: Ints, step: int) -> Ints:
        """The steps to the nearest word on one side, or 0."""
        positions, reached = walk(starts, step, _GAP + 1)
        found = reached & is_word[sequence[positions]]
        return step * (found.argmax(axis=1) + 1) * found.any(axis=1)

    at = np.flatnonzero((leads | trails | is_half).take(sequence))
    positions, reached = walk(at, -1, _GAP)
    at = at[~is_half[sequence[at]] | (reached & is_helper[sequence[positions]]).any(axis=1)]
    ahead = nearest_word(at, 1) * (leads | is_half)[sequence[at]]
    behind = nearest_word(at, -1) * (trails | is_half)[sequence[at]]
    # "funktioniert nicht richtig" negates both sides; "Essen war nicht gut" spares the meal.
    behind[(ahead > 0) & (behind < -1)] = 0

    to_negator = np.zeros(len(sequence), np.int8)
    to_negator[(at + behind)[behind < 0]] = -behind[behind < 0]
    if not negators.helpers:  # "WLAN funktioniert im Zimmer nicht": all but the first word
        positions, reached = walk(at[(ahead == 0) & (leads & trails)[sequence[at]]], -1, _REACH)
        reached &= is_word[sequence[positions]]
        reached &= reached.cumsum(axis=1) < reached.sum(axis=1, keepdims=True)
        to_negator[positions[reached]] = 1 + np.nonzero(reached)[1]
    positions, reached = walk(at[ahead > 0], 1, _REACH)
    reached &= is_word[sequence[positions]]
    to_negator[positions[reached]] = -1 - np.nonzero(reached)[1]
    steps = np.where(ahead > 0, ahead, behind)
    return Negations(to_negator, np.unique((at + steps)[steps != 0]))
