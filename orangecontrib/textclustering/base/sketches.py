"""Know a set of documents again by a small sample of their keys, though a few have changed."""

from collections.abc import Sequence

import numpy as np

from .arrays import Ints

SKETCH = 128  # documents


def sketch(keys: Ints) -> list[int]:
    """The lowest keys: a fair sample, small enough to save."""
    return np.unique(keys)[:SKETCH].tolist()


def resemblance(first: Sequence[int], second: Sequence[int]) -> float:
    """From sketches, the share of the documents in either set that are in both (MinHash)."""
    lowest = sorted({*first, *second})[:SKETCH]
    both = set(first) & set(second)
    return len(both.intersection(lowest)) / len(lowest) if lowest else 1.0
