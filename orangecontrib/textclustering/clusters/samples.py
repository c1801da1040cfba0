"""What a model records of its random sample.

The texts that a sample was drawn from are its *frame*. Texts that come later form a frame of their
own, which needs its own draws. Each frame is a stratum of the estimate.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce

import numpy as np

from ..base.arrays import Ints
from ..base.schema import Stored


@dataclass(frozen=True, eq=False)
class Measurement(Stored):
    """A cluster as it was when its sample was begun, and the documents that were drawn for it.

    The share is estimated from this record and the answers, so no later correction can bias it.
    """

    #: A digest of the cluster's definition. If that changes, the measurement is out of date.
    meaning: str
    drawn: frozenset[int] = frozenset()
    #: The documents that a person had already decided, and that therefore are no evidence.
    known: frozenset[int] = frozenset()
    #: The keys of the members.
    members: Ints = field(default_factory=lambda: np.zeros(0, np.int64))

    @classmethod
    def of_union(cls, parts: Sequence["Measurement"], meaning: str) -> "Measurement":
        return cls(
            meaning,
            frozenset.intersection(*(part.drawn for part in parts)),
            frozenset.intersection(*(part.known for part in parts)),
            reduce(np.union1d, (part.members for part in parts)),
        )


def frame_numbers(frames: Sequence[Ints], keys: Ints) -> Ints:
    """Give the frame of each key. The keys that are in none get the next number."""
    numbers = np.full(len(keys), len(frames))
    for number, frame in enumerate(frames):
        numbers[np.isin(keys, frame)] = number
    return numbers


def refined(frames: Sequence[Ints], keys: Ints) -> tuple[Ints, ...]:
    """Give the frames for drawing among some keys: each lies wholly among them or outside them."""
    numbers = frame_numbers(frames, keys)
    present = [keys[numbers == number] for number in range(len(frames) + 1)]
    absent = [np.setdiff1d(frame, keys, assume_unique=True) for frame in frames]
    return tuple(frame for frame in (*present, *absent) if len(frame))
