"""Rows that repeat the text and the group of another, and so may be no further evidence."""

from collections.abc import Sequence

import numpy as np

from ..base.arrays import Bools, Ints

_SHORT = 40  # characters; different people do not type the same longer text
_UNLIKELY = 0.01


def find_copies(texts: Sequence[str], labels: Ints) -> Bools:
    """(rows,) mark all rows but one of each text in each group.

    A short text such as "Very good" is what many people say, if it occurs in several groups or so
    seldom that chance may have put it in one. It counts as copied only as often as most texts are.
    """
    # Python's hashes have 64 bits, and strings remember them.
    hashes, ids = np.unique(np.fromiter(map(hash, texts), np.int64), return_inverse=True)
    if len(hashes) == len(ids):
        return np.zeros(len(ids), bool)
    _, firsts, pairs, counts = np.unique(
        ids * (labels.max() + 1) + labels,
        return_index=True,
        return_inverse=True,
        return_counts=True,
    )
    is_short = np.fromiter(map(len, texts), int)[firsts] <= _SHORT
    is_spread = is_short & (np.bincount(ids[firsts]) > 1)[ids[firsts]]
    usual = 1 if is_spread.all() else np.median(counts[~is_spread])
    chance_of_one_group = (np.bincount(labels) / len(ids))[labels[firsts]] ** (counts - 1)
    is_common = is_spread | (is_short & (chance_of_one_group > _UNLIKELY))
    originals = np.where(is_common, np.ceil(counts / usual), 1)

    order = np.argsort(pairs, kind="stable")
    places = np.empty(len(ids), int)
    places[order] = np.arange(len(ids)) - np.repeat(np.cumsum(counts) - counts, counts)
    return places >= originals[pairs]
