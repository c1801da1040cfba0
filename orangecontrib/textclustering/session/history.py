"""The states of the clusters that Undo and Redo go through, and the steps to the next."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ..base.progress import Progress
from .kept import Kept
from .study import Study

#: What a user has asked for. It gives the next state, something to show, or a tuple of both.
Step = Callable[[Study, Kept, Progress], object]
_UNDO = 100  # steps


@dataclass(eq=False)
class History:
    kept: Kept
    #: Is called when the clusters are no longer as they were.
    on_change: Callable[[], None]
    #: Steps wait here until the worker has done them, so that a quick user loses none.
    pending: list[Step] = field(default_factory=list)
    past: list[Kept] = field(default_factory=list)
    future: list[Kept] = field(default_factory=list)

    def extend(self, states: list[Kept], n_steps: int) -> None:
        """Take the states that some steps have led to. The first is the one they began with."""
        del self.pending[:n_steps]
        *earlier, self.kept = states
        if earlier:
            self.past = (self.past + earlier)[-_UNDO:]
            self.future = []
            self.on_change()

    def undo(self) -> None:
        if self.pending:
            self.pending.pop()
        else:
            self._go(self.past, self.future)

    def redo(self) -> None:
        self._go(self.future, self.past)

    def _go(self, ahead: list[Kept], behind: list[Kept]) -> None:
        if ahead:
            behind.append(self.kept)
            self.kept = ahead.pop()
            self.on_change()
