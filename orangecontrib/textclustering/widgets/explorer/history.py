"""The base of Cluster Explorer: the clusters that a workflow keeps, and the steps to them."""

import uuid
from concurrent.futures import wait
from functools import partial

from Orange.widgets.settings import Setting

from ...base.progress import Progress
from ..common.reading import ClustersWidget
from .autosave import Autosave
from .browsing import Step, View
from .session import Edit, Kept, Session

_UNDO = 100  # steps


class KeepingWidget(ClustersWidget, openclass=True):
    """Steps wait in `pending` until the worker has done them, so that a quick user loses none."""

    VIEW_SETTINGS = (
        *ClustersWidget.VIEW_SETTINGS,
        "stored_model",
        "basis",
        "edits",
        "waiting",
        "widget_id",
    )

    #: See `Kept`.
    stored_model = Setting("", schema_only=True)
    basis = Setting("", schema_only=True)
    #: By which the widget finds its recovery file again.
    widget_id = Setting("", schema_only=True)
    #: The edits of version 1, and the positions of those that are not yet part of the model.
    edits: list[dict] = Setting([], schema_only=True)
    waiting: list[int] | None = Setting(None, schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.kept = Kept(None, self.basis, self.stored_model)
        self.pending: list[Step] = []
        self.past: list[Kept] = []
        self.future: list[Kept] = []
        #: Old edits are tried once for each input.
        self._tried = False
        self.settingsAboutToBePacked.connect(self._store_now)
        self.widget_id = self.widget_id or uuid.uuid4().hex
        self.autosave = Autosave(self, self.widget_id)
        #: The fingerprint of the texts that were last shown.
        self._texts = ""

    def onDeleteWidget(self) -> None:
        self.autosave.close()
        super().onDeleteWidget()

    def handleNewSignals(self) -> None:
        self._tried = False
        if self.result is not None:  # row numbers mean nothing in other data
            self.pending = [partial(_in_session, self.result, step) for step in self.pending]
        super().handleNewSignals()

    def old_edits(self) -> dict[int, dict]:
        waiting = range(len(self.edits)) if self.waiting is None else self.waiting
        return {} if self._tried else {position: self.edits[position] for position in waiting}

    def do(self, step: Step) -> None:
        self.pending.append(step)
        if self.result is None and self.task is None:
            self.commit.now()
        else:
            self.update_outputs()

    def edit(self, change: Edit) -> None:
        self.do(lambda session, kept, progress: session.edited(kept, change, progress))

    def undo(self) -> None:
        if self.pending:
            self.pending.pop()
        elif self.past:
            self.future.append(self.kept)
            self._change_to(self.past.pop())
        self._go_on()

    def redo(self) -> None:
        if self.future:
            self.past.append(self.kept)
            self._change_to(self.future.pop())
            self._go_on()

    def take_in(self, view: View) -> None:
        """Store what the worker has made of the steps."""
        if not self._tried and self.edits:
            self.waiting = view.waiting
        self._tried = True
        del self.pending[: view.n_steps]
        self._texts = self.result.fingerprint
        if len(view.states) > 1:
            self.past, self.future = (self.past + view.states[:-1])[-_UNDO:], []
            self._change_to(view.states[-1])
        else:
            self._keep(view.states[-1])

    def _change_to(self, kept: Kept) -> None:
        self._keep(kept)
        self.autosave.changed(kept.content if kept.model else None, self._texts)
        self.autosave.mark_modified()

    def _keep(self, kept: Kept) -> None:
        self.kept, self.basis = kept, kept.basis
        if kept.file or kept.model is None:
            self.stored_model = kept.file

    def _store_now(self) -> None:
        """Wait for the steps that are under way, so that a saved workflow has every decision."""
        if self.pending and self.result is not None:
            self.update_outputs()
            wait([self.task.future])
            self._on_task_done(self.task.future)
        self.stored_model = self.kept.stored()

    def _go_on(self) -> None:
        if self.result is None:
            self.commit.now()
        else:
            self.update_outputs()


def _in_session(own: Session, step: Step, _: Session, kept: Kept, progress: Progress) -> object:
    """Do a step on the input that it was asked for."""
    return step(own, kept, progress)
