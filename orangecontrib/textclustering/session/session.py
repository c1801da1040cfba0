"""All that a user can do in Cluster Explorer, and the state that it leads to."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from inspect import signature
from typing import Any

from ..base.progress import Progress
from ..base.wording import split_words
from ..clusters import correcting, editing, known, tones
from ..clusters.emerging import Subject
from ..clusters.model import Cluster
from ..clusters.placement import Placement, Which
from . import steps
from .check_queue import Queue
from .exporting import text_key
from .history import History, Step
from .jobs import Display, Job, View
from .kept import Kept
from .listing import Choice
from .outline import ALL, NONE
from .study import Study


class Session:
    """Nothing is computed here. A wish is noted, and `on_change` is called; whoever listens then
    runs the `job` in another thread, and hands its view to `take`."""

    def __init__(
        self,
        history: History,
        choice: Choice,
        old_edits: dict[int, dict],
        dismissed: Iterable[str],
        on_change: Callable[[], None],
    ) -> None:
        self.history = history
        self.choice = choice
        self.old_edits = old_edits
        #: The `_subject_key` of each new subject that the user does not want.
        self.dismissed = set(dismissed)
        self._on_change = on_change
        self.study: Study | None = None
        #: The fingerprint of the texts that were last shown.
        self.texts = ""
        self.is_checking = False
        self.is_measuring = False
        self.clear()

    def clear(self) -> None:
        """Forget the input. Row numbers mean nothing in other data, so waiting steps keep it."""
        if self.study is not None:
            self.history.pending = [partial(_on, self.study, step) for step in self.history.pending]
        self.study = None
        self.view: View | None = None
        #: The document that is open.
        self.row: int | None = None
        self.choice = replace(self.choice, change=None, subject=None)
        self._queues = Queue(), Queue(is_measuring=True)
        self._renamed: tuple | None = None

    def job(self, display: Display, is_brief: bool) -> Job:
        history = self.history
        wanted = self.queue.wanted if self.is_checking else None
        state = history.kept, self.old_edits, list(history.pending), self.choice, self.row
        return Job(*state, display, self.view, wanted, is_brief)

    def take(self, study: Study, view: View) -> None:
        self.study = study
        self.texts = study.fingerprint
        self.view = view
        self.choice = view.choice
        self.old_edits = view.waiting
        self.history.extend(view.states, view.n_steps)
        if view.deck is not None and view.deck.is_measuring == self.is_measuring:
            answers = (step for step in self.history.pending if isinstance(step, steps.Answers))
            self.queue.deal(view.deck, {row for step in answers for row in step.clusters})

    # Steps

    def do(self, step: Step) -> None:
        """If the step gives a state, Undo takes it back. A string that it gives is shown."""
        self.history.pending.append(step)
        self.deal_anew()

    def edit(self, change: Callable[..., Placement], *arguments: Any, **options: Any) -> None:
        """Do a step that calls one of the library's edits, with a `progress` if it takes one."""

        def edit(placement: Placement, progress: Progress) -> Placement:
            if "progress" in signature(change).parameters:
                options["progress"] = progress
            return change(placement, *arguments, **options)

        self.do(lambda study, kept, progress: study.edited(kept, edit, progress))

    def undo(self) -> None:
        self.history.undo()
        self.deal_anew()

    def redo(self) -> None:
        self.history.redo()
        self.deal_anew()

    # The selection

    @property
    def clusters(self) -> tuple[Cluster, ...]:
        return self.view.explored.clusters if self.view else ()

    @property
    def chosen(self) -> list[int]:
        """The ids of the selected clusters."""
        return [cluster.id for cluster in self.clusters if cluster.name in self.choice.names]

    @property
    def single(self) -> Cluster | None:
        """The selected cluster, if there is just one."""
        return next((each for each in self.clusters if (each.name,) == self.choice.names), None)

    def choose(self, **changes: Any) -> None:
        """Change some fields of the `Choice`."""
        self.choice = replace(self.choice, **changes)
        self._on_change()

    def select(self, ids: Iterable[int], mode: str = "any", add: bool = False) -> None:
        """Select clusters. `NONE` alone selects the documents that are in no cluster."""
        ids = set(ids)
        if add and mode == self.choice.mode == "any":
            ids ^= set(self.chosen)
        names = sorted(cluster.name for cluster in self.clusters if cluster.id in ids)
        mode = "none" if ids == {NONE} else mode
        self.list_only(
            replace(self.choice, names=tuple(names), mode=mode, change=None, subject=None)
        )

    def list_only(self, choice: Choice) -> None:
        self.choice = choice
        self.open(None)

    def open(self, row: int | None) -> None:
        self.row = row
        self._on_change()

    # Edits of the selected clusters

    def edit_chosen(self, change: Callable[..., Placement], *arguments: Any) -> None:
        if self.chosen:
            self.edit(change, self.chosen, *arguments)

    def edit_single(self, change: Callable[..., Placement], *arguments: Any) -> None:
        if self.single is not None:
            self.edit(change, self.single.id, *arguments)

    def rename(self, text: str) -> None:
        name = " ".join(text.split())
        wish = self.chosen, name, self.view  # Enter sends it twice
        if name and (name,) != self.choice.names and wish != self._renamed:
            self._renamed = wish
            self.edit_single(editing.rename, name)

    def set_text(self, id_: int, part: str, text: str) -> None:
        """Change a cluster's note, its rule or a part of its definition."""
        if part in ("note", "rule"):
            self.edit(editing.annotate if part == "note" else editing.with_rule, id_, text)
        else:
            lists = {"keywords": split_words(text), "examples": text.splitlines()}
            self.edit(known.define, id_, **{part: lists.get(part, text)})

    def split(self) -> None:
        """Split the selected cluster, or else cluster the documents that are in none."""
        if self.chosen:
            self.edit_single(editing.split)
        else:
            self.edit(editing.cluster_rest)

    def move_under(self, parent: int) -> None:
        self.edit_chosen(editing.move_under, parent if parent >= 0 else None)

    @property
    def has_loose_edits(self) -> bool:
        is_editing = not all(isinstance(step, steps.Detail) for step in self.history.pending)
        return is_editing or self.history.kept.has_loose_edits

    def set_detail(self, detail: float) -> None:
        pending = self.history.pending
        pending[:] = [step for step in pending if not isinstance(step, steps.Detail)]
        self.do(steps.Detail(detail))

    def choose_tones(self, are_wanted: bool, meaning: bool | str = True) -> None:
        if are_wanted:
            self.do(partial(steps.judge_tones, meaning))
        else:
            self.edit(tones.without_tones)

    def move(self, rows: list[int], target: int | None, add: bool = False) -> None:
        """Move documents out of the selected clusters: to another, or just out."""
        to = [] if target is None or target < 0 else [target]
        away = None if target in (ALL, NONE) else self.chosen or None
        self.edit(correcting.move, rows, to, [] if add else away)

    def correct_tone(self, rows: list[int], tone: int | None) -> None:
        self.edit(tones.correct_tone, rows, self.chosen[0], tone)

    # New subjects

    @property
    def subjects(self) -> list[Subject]:
        """Those on offer."""
        if self.view is None or self.is_checking:
            return []
        found = self.view.browsed.subjects
        return [each for each in found if self._subject_key(each) not in self.dismissed]

    def list_subject(self) -> None:
        self.list_only(Choice(subject=self.subjects[0]))

    def add_subject(self) -> None:
        self.edit(steps.with_subject, self.subjects[0])

    def dismiss_subject(self) -> None:
        self.dismissed.add(self._subject_key(self.subjects[0]))
        self.choose(subject=None)

    def _subject_key(self, subject: Subject) -> str:
        """With other texts, such as a further wave, the subject may be proposed again."""
        return text_key(f"{self.texts} {subject.name}")

    # The Check view

    @property
    def queue(self) -> Queue:
        return self._queues[self.is_measuring]

    def set_checking(self, is_checking: bool, is_measuring: bool) -> None:
        self.is_checking = is_checking
        self.is_measuring = is_measuring
        self.deal_anew()

    def answer(self, ticked: frozenset[Which]) -> None:
        """Answer for the current card. The next is ready at once, so `on_change` is not called."""
        row = self.queue.answer(ticked)
        self.history.pending.append(
            steps.Answers({row: sorted(ticked, key=str)}, self.is_measuring)
        )

    def deal_anew(self) -> None:
        """After an edit, the suggestions on the cards no longer hold."""
        self.queue.put_away()
        self._on_change()


def _on(own: Study, step: Step, _: Study, kept: Kept, progress: Progress) -> object:
    """Do a step on the input that it was asked for."""
    return step(own, kept, progress)
