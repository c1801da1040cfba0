"""What Cluster Explorer does, in its thread, after each click."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from ...base.errors import InputError
from ...base.progress import Progress
from ...legacy.edits import replay
from ...text.meaning import MissingModelError
from .session import Kept, Session
from .views import Choice, Explored, Listing

#: Something that a user has asked for. It gives the next state, or else something to show.
Step = Callable[[Session, Kept, Progress], object]


@dataclass(eq=False)
class View:
    """What has come of it."""

    #: The first is the state that was begun with.
    states: list[Kept]
    n_steps: int
    #: The positions of the edits of version 1 whose documents have not been seen yet.
    waiting: list[int] = field(default_factory=list)
    answers: list[object] = field(default_factory=list)
    problem: str = ""
    listing: Listing = field(init=False)
    row: int | None = None
    document: str = ""


@dataclass(frozen=True, eq=False)
class Browse:
    """The state of the widget."""

    kept: Kept
    #: By their position, the edits of version 1 that are still to be made.
    old_edits: dict[int, dict]
    steps: Sequence[Step]
    choice: Choice
    level: str
    row: int | None
    #: What is shown now, which is kept if it still holds.
    listing: Listing | None

    def __call__(self, session: Session, progress: Progress) -> dict:
        view = View([self.kept.opened()], len(self.steps))
        for position, edit in self.old_edits.items():
            try:
                view.states.append(session.edited(view.states[-1], partial(replay, edit), progress))
            except InputError:
                view.waiting.append(position)
        first = view.states[-1]
        for step in self.steps:
            try:
                answer = step(session, view.states[-1], progress)
            except MissingModelError:
                raise
            except InputError as error:
                view.problem = str(error)
            else:
                (view.states if isinstance(answer, Kept) else view.answers).append(answer)  # type: ignore[arg-type]
        result = session.placed(view.states[-1], progress)
        former = None if self.listing is None else self.listing.explored
        make = partial(Explored.of, session, result, self.level, former)
        explored = session.memo.once("explored", (result, self.level), make, progress)
        choice = (
            self.choice if view.states[-1] is first else _following(self.choice, former, explored)
        )
        view.listing = self._listing(explored, choice, view, progress)
        rows = view.listing.rows
        view.row = self.row if self.row in rows else next(iter(rows.tolist()), None)
        view.document = "" if view.row is None else view.listing.document_markup(view.row)
        return {"selected_data": view.listing.selected_data, "data": explored.output, "view": view}

    def _listing(
        self, explored: Explored, choice: Choice, view: View, progress: Progress
    ) -> Listing:
        if self.listing is not None and (self.listing.explored, self.listing.choice) == (
            explored,
            choice,
        ):
            return self.listing
        try:
            return Listing.of(explored, choice, progress)
        except InputError as error:  # a search that cannot be made
            view.problem = str(error)
            return Listing.of(explored, replace(choice, query=""), progress)


def _following(choice: Choice, before: Explored | None, after: Explored) -> Choice:
    """A selection follows its clusters' ids. A cluster that an edit has made is selected."""
    if before is None:
        return choice
    old, new = (each.clustering.cluster_model for each in (before, after))
    made = [cluster.name for cluster in new.children(None) if cluster.id >= old.next_id]
    if made:
        return replace(choice, names=tuple(made), mode="any", query="", order="typical")
    ids = {cluster.id for cluster in old.clusters if cluster.name in choice.names}
    names = [c.name for c in new.clusters if c.id in ids or c.name in choice.names]
    return replace(
        choice,
        names=tuple(sorted(names)),
        mode=choice.mode if len(names) == len(choice.names) else "any",
    )
