"""Rows that repeat the text and the group of another, and so may be no further evidence."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..base.arrays import Bools, Ints

_SHORT = 40  # characters; different people do not type the same longer text
_UNLIKELY = 0.01


def find_copies(texts: Sequence[str], labels: Ints) -> Bools:
    """(rows,) mark all rows but one of each text in each group.

    A short text such as "Very good" is what many people say, if it occurs in several groups or so
    seldom that chance may have put it in one. It counts as copied only as often as most texts are.
    """
    # Python's hashes have 64 bits, and strings remember them.
    rows = pd.DataFrame({"text": map(hash, texts), "group": labels})
    in_group = rows.groupby(["text", "group"])
    places = in_group.cumcount().to_numpy()
    counts = in_group.text.transform("size")
    is_short = np.fromiter(map(len, texts), int) <= _SHORT
    is_spread = is_short & (rows.groupby("text").group.transform("nunique") > 1)
    usual = 1 if is_spread.all() else counts[~is_spread & (places == 0)].median()
    chance_of_one_group = (np.bincount(labels) / len(labels))[labels] ** (counts - 1)
    is_common = is_spread | (is_short & (chance_of_one_group > _UNLIKELY))
    return places >= np.where(is_common, np.ceil(counts / usual), 1)
