"""Find the words that a negator reaches."""

import numpy as np

from ..base.arrays import Bools, Ints
from .pieces import BREAK
from .tokens import Vocabulary

_REACH = 6  # words: "not find the night staff helpful"
_GAP = 3  # stop words between a negator and its word: "not at all happy"


def find_negations(
    sequence: Ints, vocabulary: Vocabulary, is_word: Bools, offsets: Ints, lacks_term: Bools
) -> tuple[Ints, Ints]:
    """Find the scope of each negator.

    Parameters
    ----------
    sequence : array of shape (tokens,)
        The stem of each token.
    vocabulary : Vocabulary
    is_word : array of shape (stems,)
        The stems that can be negated.
    offsets : array of shape (texts + 1,)
        Where each text starts.
    lacks_term : array of shape (texts,)
        The texts in which a stop word may be negated, so that they get a term.

    Returns
    -------
    to_negator : array of shape (tokens,)
        The steps from each word to the negator that reaches it, or 0.
    targets : array
        The position of each negator's own word: "helpful" in "not very helpful staff".
    """
    among = vocabulary.among
    negators = vocabulary.language.negators
    leads = among(f"{negators.before} {negators.lacking}")
    leads |= vocabulary.is_stop & [stem.endswith("n't") for stem in vocabulary.stems]
    trails = among(negators.after)
    is_half = among(negators.halves)
    is_word = is_word & ~among(negators.degrees)
    # A negation stays within its clause, and the next negator takes over.
    ends = among(f"{negators.ends} {vocabulary.language.conjunctions}") | leads | trails
    ends[BREAK] = True

    def walk(starts: Ints, step: int, length: int) -> tuple[Ints, Bools]:
        """(starts, length) the positions on one side, and which come before the negation ends."""
        positions = (starts[:, None] + step * np.arange(1, length + 1)) % len(sequence)
        return positions, ~np.logical_or.accumulate(ends[sequence[positions]], axis=1)

    def nearest_word(starts: Ints, step: int) -> Ints:
        """Give the steps to the nearest word on one side, or 0."""
        positions, reached = walk(starts, step, _GAP + 1)
        found = reached & is_word[sequence[positions]]
        return step * (found.argmax(axis=1) + 1) * found.any(axis=1)

    at = np.flatnonzero((leads | trails | is_half).take(sequence))
    positions, reached = walk(at, -1, _GAP)
    at = at[
        ~is_half[sequence[at]]
        | (reached & among(negators.helpers)[sequence[positions]]).any(axis=1)
    ]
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
    targets = (at + steps)[steps != 0]

    # "It was not there" has only stop words. The last that its last negator reaches is the target.
    at = np.flatnonzero((leads | trails).take(sequence))
    texts = np.searchsorted(offsets, at, side="right") - 1
    at = at[lacks_term[texts] & (np.diff(texts, append=-1) != 0)]
    positions, reached = walk(at, 1, _GAP + 1)
    reached &= vocabulary.is_stop[sequence[positions]]
    steps = np.logical_and.accumulate(reached, axis=1).sum(axis=1)
    to_negator[at + steps] = -steps
    return to_negator, np.append(targets, at + steps)
