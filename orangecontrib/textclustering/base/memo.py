"""Keep what has been computed, for as long as it holds."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Any, TypeVar

from .progress import Progress, silent

Value = TypeVar("Value")


class Memo:
    """Keeps one value in each slot, so that it does not grow however often a setting changes."""

    def __init__(self) -> None:
        self.kept: dict[Hashable, tuple[object, Any]] = {}
        self._locks: dict[Hashable, Lock] = {}

    def once(
        self, slot: Hashable, key: object, make: Callable[[], Value], progress: Progress = silent
    ) -> Value:
        """The slot's value if it was made for an equal key; otherwise a new one."""
        with self.alone(slot, progress):
            if slot not in self.kept or self.kept[slot][0] != key:
                self.kept.pop(slot, None)
                self.kept[slot] = key, make()
            return self.kept[slot][1]

    @contextmanager
    def alone(self, slot: Hashable, progress: Progress) -> Iterator[None]:
        """Wait until no other thread works on a slot. The wait can be cancelled."""
        lock = self._locks.setdefault(slot, Lock())
        while not lock.acquire(timeout=0.1):
            progress(0)
        try:
            yield
        finally:
            lock.release()
