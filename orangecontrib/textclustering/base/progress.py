"""Progress callbacks. A callback cancels the work by raising an exception."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")

#: Called now and then with the share of the work that is done, from 0 to 1.
Progress = Callable[[float], None]


def silent(done: float) -> None:
    """The callback of callers who do not watch."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """The callback for a stage that fills `start` to `end` of the whole work."""
    return lambda done: progress(start + done * (end - start))


def tracked(items: Sequence[Item], progress: Progress, step: int) -> Iterator[Item]:
    """Yield the items, and report the progress before every `step` of them."""
    for start in range(0, len(items), step):
        progress(start / len(items))
        yield from items[start : start + step]


def nth(progress: Progress, done: int, total: int) -> Progress:
    """The callback for the next of some equal stages, of which `done` are over."""
    return part(progress, done / total, (done + 1) / total)
