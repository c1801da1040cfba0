"""What Cluster Explorer's worker does after each click."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from ..base.errors import InputError
from ..base.progress import Progress
from ..clusters.emerging import Subject
from ..clusters.model import NO_ANSWERS
from ..legacy.edits import replay
from ..tables.building import select_rows
from ..text.meaning import MissingModelError
from .cards import Deck, Wanted
from .changes import Change
from .columns import OtherColumn, read_columns
from .explored import Explored, Pictures
from .figures import Counting, Figures, base_for
from .history import Step
from .kept import Kept
from .listing import Choice, Listing
from .outline import Line, outline
from .steps import Answers
from .study import Study


@dataclass(frozen=True, eq=False)
class Browsed:
    """All that is shown outside the tree and the Check view."""

    listing: Listing
    pictures: Pictures
    figures: Figures
    subjects: list[Subject]
    columns: list[OtherColumn]
    #: The document that is open, and its markup.
    row: int | None
    document: str


@dataclass(eq=False)
class View:
    """What the worker hands back."""

    #: The first is the state that was begun with.
    states: list[Kept]
    n_steps: int
    choice: Choice
    #: By their position, the edits of version 1 whose documents have not been seen yet.
    waiting: dict[int, dict]
    #: What the steps have given other than states, and why some could not be done.
    answers: list[object] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    #: What has moved since the state that was shown before.
    change: Change | None = None
    deck: Deck | None = None
    explored: Explored = field(init=False)
    lines: list[Line] = field(init=False)
    weight_notices: tuple[str, ...] = ()
    #: While the user is checking, it lags behind `explored`.
    browsed: Browsed = field(init=False)


@dataclass(frozen=True)
class Display:
    """A user's settings for what is shown and sent."""

    counting: Counting
    #: The question whose answers are shown. With none, all are.
    question: str
    columns: list[str]
    level: str


@dataclass(frozen=True, eq=False)
class Job:
    """The state of a session. Calling it does the steps, and prepares the views and outputs."""

    kept: Kept
    old_edits: dict[int, dict]
    steps: Sequence[Step]
    choice: Choice
    row: int | None
    display: Display
    #: What is shown now.
    former: View | None
    #: What the Check view needs, if it is open.
    wanted: Wanted | None
    #: Whether to learn and deal new cards only, and leave the other views and the outputs.
    is_brief: bool

    def __call__(self, study: Study, progress: Progress) -> dict:
        display = self.display
        former = self.former
        once = partial(study.memo.once, progress=progress)
        data = study.documents.table
        view = self._after_steps(study, progress)
        kept = view.states[-1]
        result = study.placed(kept, progress)
        explored = once("explored", result, partial(Explored, result, study.lineage_of(kept)))
        view.explored = explored
        if (
            former
            and former.explored is not explored
            and former.explored.lineage is explored.lineage
        ):
            view.change = Change.between(former.explored, explored)

        question = ""
        shown = np.ones(len(data), bool)
        if result.questions and display.question in result.questions.names:
            question = display.question
            shown = result.questions.answers_to(question)
        wish = explored, display.counting, question
        base, view.weight_notices = once("base", wish, partial(base_for, data, *wish))
        columns = once("columns", display.columns, partial(read_columns, data, display.columns))
        if self.wanted is not None:
            view.deck = Deck(explored, self.wanted, shown, columns)
        if self.is_brief and former:
            view.browsed = former.browsed
            view.lines = outline(explored, base, None)
            return {"view": view}

        kept.stored()
        view.choice = choice = self._choice_after(view)
        try:
            make = partial(Listing, explored, choice, shown, progress)
            listing = once("listing", (explored, choice, question), make)
        except InputError as error:  # a search that cannot be made
            view.problems.append(str(error))
            listing = Listing(explored, replace(choice, query=""), shown, progress)
        view.lines = once(
            "lines", (base, choice.query), partial(outline, explored, base, listing.hits)
        )
        row = self.row if self.row in listing.rows else next(iter(listing.rows[:1].tolist()), None)
        former_pictures = former.browsed.pictures if former else None
        view.browsed = Browsed(
            listing,
            once("pictures", explored, partial(Pictures, explored, former_pictures)),
            once("figures", base, partial(Figures.of, explored, base, data, display.counting)),
            once("new", explored, partial(study.new_subjects, explored, progress)),
            columns,
            row,
            "" if row is None else listing.document_markup(row, columns),
        )

        sent = result.with_model(result.model.flattened()) if display.level == "fine" else result
        output = once("output", (result, display.level), partial(study.write, sent))
        rows = listing.rows if listing.is_narrowed else listing.rows[:0]
        selected = once("selected", (listing, display.level), partial(select_rows, output, rows))
        return {"selected_data": selected, "data": output, "view": view}

    def _after_steps(self, study: Study, progress: Progress) -> View:
        view = View([self.kept.opened()], len(self.steps), self.choice, dict(self.old_edits))
        for position, edit in () if self.former else self.old_edits.items():  # once for each input
            with suppress(InputError):
                view.states.append(study.edited(view.states[-1], partial(replay, edit), progress))
                del view.waiting[position]
        for step in _with_answers_joined(self.steps):
            try:
                given = step(study, view.states[-1], progress)
                for answer in given if isinstance(given, tuple) else [given]:
                    if not isinstance(answer, Kept):
                        view.answers.append(answer)
                        continue
                    if not self.is_brief:
                        answer.stored()  # which refuses a model that no workflow could hold
                    view.states.append(answer)
            except MissingModelError:
                raise
            except InputError as error:
                view.problems.append(str(error))
        return view

    def _choice_after(self, view: View) -> Choice:
        """A selection follows its clusters' ids. The clusters that an edit has made are selected,
        unless there are no others."""
        choice = self.choice
        after = view.explored
        before = self.former.browsed.listing.explored if self.former else after
        ids = set()
        if before.lineage is after.lineage:
            ids = {cluster.id for cluster in before.clusters if cluster.name in choice.names}
            made = [each.name for each in after.top if each.id >= before.placement.model.next_id]
            if made and len(view.states) > 1 and self.wanted is None:
                is_all = len(made) >= sum(each.kind != NO_ANSWERS for each in after.top) > 1
                return Choice(() if is_all else tuple(sorted(made)))
        names = sorted(c.name for c in after.clusters if c.id in ids or c.name in choice.names)
        if before is after and not names:  # a stored selection waits for its clusters
            return choice
        mode = choice.mode if len(names) == len(choice.names) else "any"
        return replace(choice, names=tuple(names), mode=mode)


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
