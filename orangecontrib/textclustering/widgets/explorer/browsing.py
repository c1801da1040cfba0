"""What Cluster Explorer does, in its thread, after each click."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from ...base.errors import InputError
from ...base.progress import Progress
from ...legacy.edits import replay
from ...tables.building import select_rows
from ...tables.weights import weight_choices
from ...text.meaning import MissingModelError
from ..common.table_view import Column
from .cards import Deck, Wanted
from .changes import Change
from .columns import column_names, read_columns
from .explored import Explored, Pictures
from .figures import Counting, Figures
from .listing import Choice, Listing
from .session import Kept, Session
from .steps import Answers

#: Something that a user has asked for. It gives the next state, or else something to show.
Step = Callable[[Session, Kept, Progress], object]


@dataclass(frozen=True, eq=False)
class Browsed:
    """All that is shown outside the Check view."""

    listing: Listing
    pictures: Pictures
    figures: Figures
    columns: list[Column]
    #: The columns on offer: to show, and to weight or rank by.
    column_names: list[str]
    weight_choices: dict[str, str]
    #: The document that is open, and its markup.
    row: int | None
    document: str


@dataclass(eq=False)
class View:
    """What the worker hands back to the widget."""

    #: The first is the state that was begun with.
    states: list[Kept]
    n_steps: int
    #: The positions of the edits of version 1 whose documents have not been seen yet.
    waiting: list[int] = field(default_factory=list)
    answers: list[object] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    explored: Explored = field(init=False)
    #: What has moved since the state that was shown before.
    change: Change | None = None
    #: The ids of the clusters that are new at the top.
    made: list[int] = field(default_factory=list)
    deck: Deck | None = None
    browsed: Browsed | None = None


@dataclass(frozen=True, eq=False)
class Browse:
    """The state of the widget. Calling it does the steps, and prepares the views and outputs."""

    kept: Kept
    #: By their position, the edits of version 1 that are still to be made.
    old_edits: dict[int, dict]
    steps: Sequence[Step]
    choice: Choice
    counting: Counting
    columns: tuple[str, ...]
    level: str
    row: int | None
    #: What is shown now, which is kept where it still holds.
    explored: Explored | None
    browsed: Browsed | None
    #: What the Check view needs, if it is open.
    wanted: Wanted | None
    #: Whether to learn and deal new cards only, and leave the other views and the outputs.
    is_brief: bool

    def __call__(self, session: Session, progress: Progress) -> dict:
        view = self._after_steps(session, progress)
        result, once = session.placed(view.states[-1], progress), session.memo.once
        explore = partial(Explored.of, result, session.lineage_of(view.states[-1]))
        view.explored = explored = once("explored", result, explore, progress)
        before = self.explored
        if before is not None and before is not explored and before.lineage is explored.lineage:
            view.change = Change.between(before, explored)
            if len(view.states) > 1:
                next_id = before.clustering.model.next_id
                view.made = [cluster.id for cluster in explored.top if cluster.id >= next_id]
        data = session.documents.table
        columns = once("columns", self.columns, partial(read_columns, data, self.columns), progress)
        if self.wanted is not None:
            view.deck = Deck.of(explored, self.wanted, columns)
        if self.is_brief:
            return {"view": view}

        view.states[-1].stored()
        view.browsed = self._browsed(session, view, columns, progress)
        listing = view.browsed.listing
        sent = result.with_model(result.model.flattened()) if self.level == "fine" else result
        output = once("output", (result, self.level), partial(session.write, sent), progress)
        rows = listing.rows if listing.is_narrowed else listing.rows[:0]
        selected = once("selected", (listing, self.level), partial(select_rows, output, rows))
        return {"selected_data": selected, "data": output, "view": view}

    def _after_steps(self, session: Session, progress: Progress) -> View:
        view = View([self.kept.opened()], len(self.steps))
        for position, edit in self.old_edits.items():
            try:
                view.states.append(session.edited(view.states[-1], partial(replay, edit), progress))
            except InputError:
                view.waiting.append(position)
        for step in _with_answers_joined(self.steps):
            try:
                answer = step(session, view.states[-1], progress)
                if isinstance(answer, Kept) and not self.is_brief:
                    answer.stored()  # which refuses a model that no workflow could hold
            except MissingModelError:
                raise
            except InputError as error:
                view.problems.append(str(error))
            else:
                if isinstance(answer, Kept):
                    view.states.append(answer)
                else:
                    view.answers.append(answer)
        return view

    def _browsed(
        self, session: Session, view: View, columns: list[Column], progress: Progress
    ) -> Browsed:
        explored, data, once = view.explored, session.documents.table, session.memo.once
        former = None if self.browsed is None else self.browsed.pictures
        pictures = once("pictures", explored, partial(Pictures.of, explored, former), progress)
        count = partial(Figures.of, explored, data, self.counting)
        figures = once("figures", (explored, self.counting), count, progress)
        on_offer = once(
            "on offer", None, lambda: (column_names(session.documents), weight_choices(data))
        )

        choice = self.choice
        if self.browsed is not None and self.browsed.listing.explored is not explored:
            made = view.made if self.wanted is None else []
            choice = _following(choice, self.browsed.listing.explored, explored, made)
        try:
            listing = once(
                "listing",
                (explored, choice),
                partial(Listing.of, explored, choice, progress),
                progress,
            )
        except InputError as error:  # a search that cannot be made
            view.problems.append(str(error))
            listing = Listing.of(explored, replace(choice, query=""), progress)
        row = self.row if self.row in listing.rows else next(iter(listing.rows[:1].tolist()), None)
        document = "" if row is None else listing.document_markup(row, columns)
        return Browsed(listing, pictures, figures, columns, *on_offer, row, document)


def _with_answers_joined(steps: Sequence[Step]) -> list[Step]:
    """The clusters learn from several answers as fast as from one, and so catch up with a user."""
    joined: list[Step] = []
    for step in steps:
        last = joined[-1] if joined else None
        if (
            isinstance(last, Answers)
            and isinstance(step, Answers)
            and last.are_measuring == step.are_measuring
        ):
            joined[-1] = replace(step, clusters={**last.clusters, **step.clusters})
        else:
            joined.append(step)
    return joined


def _following(choice: Choice, before: Explored, after: Explored, made: list[int]) -> Choice:
    """A selection follows its clusters' ids. Clusters that an edit has `made` are selected,
    unless there are no others."""
    if made:
        names = sorted(cluster.name for cluster in after.top if cluster.id in made)
        names = names if len(names) < len(after.top) or len(names) == 1 else []
        return Choice(tuple(names), "any", "", "typical", "", None)
    ids = {cluster.id for cluster in before.clusters if cluster.name in choice.names}
    ids = ids if before.lineage is after.lineage else set()
    names = sorted(c.name for c in after.clusters if c.id in ids or c.name in choice.names)
    mode = choice.mode if len(names) == len(choice.names) else "any"
    return replace(choice, names=tuple(names), mode=mode)
