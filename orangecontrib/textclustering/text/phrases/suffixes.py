"""The suffix array of a corpus, in which all occurrences of a phrase lie side by side."""

from dataclasses import dataclass

import numpy as np
import sklearn  # noqa: F401  on Windows it loads vcomp140.dll, which pydivsufsort needs and lacks
from pydivsufsort import divsufsort

from ...base.arrays import Ints
from ...base.progress import Progress
from ...base.threads import interruptible
from ..pieces import BREAK

_BATCH = 500_000


@dataclass(frozen=True, eq=False)
class SuffixArray:
    """The positions of all words, sorted by what follows from there."""

    #: (words,)
    positions: Ints
    #: (words + 1,) how many words each suffix shares with the one before (the LCP array), up to
    #: the first break. The first and the last are 0.
    shared: Ints

    def runs(self, length: int) -> tuple[Ints, Ints]:
        """The first and one past the last suffix of each repeated phrase of `length` words."""
        edges = np.flatnonzero(np.diff(self.shared >= length))
        return edges[::2], edges[1::2] + 1


def suffix_array(sequence: Ints, depth: int, progress: Progress) -> SuffixArray:
    """Sort the suffixes of stems that end with a break. Shared words are counted up to `depth`."""
    positions = interruptible(lambda: divsufsort(sequence), progress)
    positions = positions[np.count_nonzero(sequence == BREAK) :]  # breaks sort first
    shared = np.zeros(len(positions) + 1, np.int8)
    for start in range(1, len(positions), _BATCH):
        progress(start / len(positions))
        ranks = np.arange(start, min(start + _BATCH, len(positions)))
        here = positions[ranks]
        before = positions[ranks - 1]
        for offset in range(depth):
            word = sequence[here + offset]
            same = (word == sequence[before + offset]) & (word != BREAK)
            ranks, here, before = ranks[same], here[same], before[same]
            shared[ranks] += 1
    return SuffixArray(positions, shared)
