"""The base of our widgets: all their work is done in a thread."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from copy import deepcopy
from pathlib import Path
from typing import Any

from AnyQt.QtCore import QSize, Qt, QTimer
from AnyQt.QtGui import QColor, QPalette
from AnyQt.QtWidgets import QDialog, QLabel, QVBoxLayout
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.concurrent import ConcurrentWidgetMixin, TaskState
from Orange.widgets.widget import Input, Msg, Output, OWWidget
from orangewidget.utils.overlay import OverlayWidget
from orangewidget.utils.signals import PartialSummary, summarize

from ...base.errors import InputError
from ...base.memo import Memo
from ...base.progress import Progress

_PACKAGE_FOLDER = Path(__file__).resolve().parents[2]

#: Computes a result from what it was bound to. It must not touch the widget.
Job = Callable[["TaskProgress"], Any]
#: Makes outputs from a result, by the names that they have in `Outputs`. Nor must this.
#: What it has under the name "view" is no output, but goes to `show_selection`.
OutputJob = Callable[[Any, Progress], dict[str, Any]]


def table_output(name: str, kind: type = Table, **options: Any) -> Any:
    """An output that is summarised in the worker thread."""
    return Output(name, kind, auto_summary=False, **options)


class _CancelledError(Exception):
    """Unwinds a job whose result is no longer wanted."""


class ThreadedWidget(OWWidget, ConcurrentWidgetMixin, openclass=True):
    """A widget that is a view on one result.

    A subclass says how the result is computed (`job`), shown (`show_result`) and turned into
    outputs (`output_job`). A new input or setting calls for `commit`; a new selection only for
    `update_outputs`.
    """

    #: What the widget says while it has nothing to work on.
    EMPTY_HINT = "Connect a table with texts, for example from Import Texts or Corpus."
    #: The settings that the result does not depend on.
    VIEW_SETTINGS: tuple[str, ...] = (
        "auto_commit",
        "earlier_version",
        "controlAreaVisible",
        "savedWidgetGeometry",
        "selection",
    )

    settings_version = 3
    auto_commit = Setting(True)
    #: The version of an older workflow, until its user has seen a result; otherwise 0.
    earlier_version = Setting(0, schema_only=True)

    class Inputs:
        # Orange would take a second to summarise a large corpus.
        data = Input("Data", Table, default=True, auto_summary=False)

    class Error(OWWidget.Error):
        unusable = Msg("{}")
        out_of_memory = Msg("There is not enough memory. Use fewer documents, terms or clusters.")

    class Warning(OWWidget.Warning):
        notices = Msg("{}")
        changed_method = Msg(
            "This workflow was saved by an earlier version, whose {} were somewhat different.{}"
        )
        cancelled = Msg("Cancelled before it finished. Press Run Again, or change a setting.")

    def __init__(self) -> None:
        OWWidget.__init__(self)
        ConcurrentWidgetMixin.__init__(self)
        self.data: Table | None = None
        self.result: Any = None
        #: Keeps what follows from the input alone, while settings change.
        self.memo = Memo()
        #: The last result, kept until the next is there, so that they can share their tokens.
        self._former: Any = None
        self._selection_moved = False
        self._sent: dict[str, Any] = {}
        self._settings_of_result: dict[str, Any] | None = None
        self.input_summaries: dict[str, Any] = {"Data": {}, **self.input_summaries}
        for name in self._outputs():
            self.output_summaries[getattr(self.Outputs, name).name] = {}
        self.cancel_button = gui.button(self.buttonsArea, self, "Cancel", self._cancel_or_rerun)
        self.cancel_button.setAutoDefault(False)
        self.cancel_button.setEnabled(False)
        gui.auto_apply(self.buttonsArea, self, "auto_commit")
        self.empty_hint = self._add_empty_hint()
        palette = QPalette()  # in Orange's dark theme, the hints in fields would be black on black
        palette.setColor(QPalette.PlaceholderText, QColor(128, 128, 128))
        self.setPalette(palette)
        # Left to itself, Qt opens a window at no more than two thirds of the screen.
        self.resize(self.sizeHint().boundedTo(self.screen().availableSize()))

    @Inputs.data
    def set_data(self, data: Table | None) -> None:
        self.data = data

    def job(self) -> Job | None:
        """The work for the present inputs and settings, or None if there is no input."""
        raise NotImplementedError

    def output_job(self) -> OutputJob:
        """The outputs that depend on the selection. Those that do not are `result.outputs`."""
        return lambda result, progress: {}

    def show_result(self) -> None:
        """Fill the views from `self.result`, or empty them if it is None."""
        raise NotImplementedError

    def show_selection(self, view: Any) -> None:
        """Show what the `output_job` has prepared."""

    def report_result(self) -> None:
        """Write the report of `self.result`."""
        raise NotImplementedError

    def send_report(self) -> None:
        if self.result is not None:
            self.report_result()

    def changed_since(self, version: int) -> str:
        """Say what comes out differently than it did in a version: "clusters", "names"."""
        return ""

    def advice_after_change(self) -> str:
        return ""

    @classmethod
    def migrate_settings(cls, settings: dict, version: int | None) -> None:
        if version and version < cls.settings_version:
            is_first = settings.pop("is_from_version_1", False)
            settings["earlier_version"] = 1 if is_first else version

    def handleNewSignals(self) -> None:
        counts = " ".join(f"{len(table):,}" for table in self.input_tables())
        self.set_partial_input_summary("Data", PartialSummary(counts or None, f"{counts} rows"))
        self.memo = Memo()
        self.commit.now()

    def dialog_path(self, name: str = "") -> str:
        """Give where a file dialog starts: in the workflow's folder, or else in the home folder.

        An example's folder is part of the add-on, and an update would delete what is saved there.
        """
        folder = self.workflowEnv().get("basedir")
        is_users = folder and not Path(folder).resolve().is_relative_to(_PACKAGE_FOLDER)
        return str(Path(folder if is_users else Path.home(), name))

    def input_tables(self) -> list[Table]:
        return [] if self.data is None else [self.data]

    def setting_changed(self) -> None:
        """Recompute, unless a control was only touched."""
        if self._current_settings() != self._settings_of_result:
            self.commit.deferred()

    @gui.deferred
    def commit(self) -> None:
        self.cancel()
        self.clear_messages()
        self._former = self.result or self._former
        self.result = None
        self._settings_of_result = self._current_settings()
        self.show_result()
        job = self.job()
        self.empty_hint.setVisible(job is None)
        if job is None:
            self._clear_outputs()
        else:
            self._start(job)

    def update_outputs(self) -> None:
        """Send what depends on the selection again."""
        if self.result is not None:
            self._start(None)
        elif self.task is not None:
            self._selection_moved = True

    def on_done(self, done: tuple[Any, dict[str, Any], dict[str, PartialSummary]]) -> None:
        result, outputs, summaries = done
        self._show_button("Cancel", enabled=False)
        if result is not self.result:
            self.result = result
            self._former = None
            notices = getattr(result, "notices", ())
            self.Warning.notices("\n".join(notices), shown=bool(notices))
            changed = self.earlier_version and self.changed_since(self.earlier_version)
            self.Warning.changed_method(changed, self.advice_after_change(), shown=bool(changed))
            self.earlier_version = 0
            self.show_result()
        if self._selection_moved:  # while the result was being computed
            self._selection_moved = False
            QTimer.singleShot(0, self.update_outputs)
        if "view" in outputs:
            self.show_selection(outputs.pop("view"))
        for name, value in outputs.items():
            self._send(name, value, summaries[name])

    def on_partial_result(self, result: Any) -> None:
        """Most jobs have none."""

    def on_exception(self, ex: Exception) -> None:
        self._clear_outputs()
        if isinstance(ex, InputError):
            self.Error.unusable(str(ex))
        elif isinstance(ex, MemoryError):
            self.Error.out_of_memory()
        else:
            self.progressBarFinished()
            self.setInvalidated(False)
            raise ex

    def onDeleteWidget(self) -> None:
        for dialog in self.findChildren(QDialog):  # one may have a thread of its own
            dialog.reject()
        self.shutdown()
        super().onDeleteWidget()

    def sizeHint(self) -> QSize:
        """Small enough for a 1366 × 768 screen."""
        return QSize(980, 600)

    def _add_empty_hint(self) -> QLabel:
        """Put the hint over the empty views, or above the controls if there are no views."""
        hint = QLabel(self.EMPTY_HINT, wordWrap=True, alignment=Qt.AlignCenter, margin=12)
        if not self.want_main_area:
            self.controlArea.layout().addWidget(hint)
            return hint
        hint.setAutoFillBackground(True)
        hint.setFrameShape(QLabel.StyledPanel)
        hint.setFixedWidth(48 * self.fontMetrics().averageCharWidth())
        overlay = OverlayWidget(self, alignment=Qt.AlignCenter)
        overlay.setAttribute(Qt.WA_TransparentForMouseEvents)
        QVBoxLayout(overlay).addWidget(hint)
        overlay.setWidget(self.mainArea)
        return hint

    def _start(self, job: Job | None) -> None:
        self._show_button("Cancel", enabled=self.result is None)
        self.start(_work, job, self.result, self.output_job())

    def _disconnect_signals(self, state: TaskState) -> None:
        """Orange leaves each task with its widget for ever, and each task holds its result."""
        super()._disconnect_signals(state)
        state.setParent(None)

    def _on_task_done(self, future: Future) -> None:
        state = self.task
        try:
            super()._on_task_done(future)
        finally:
            self._disconnect_signals(state)

    def _cancel_or_rerun(self) -> None:
        if self.task is None:
            self.commit.now()
            return
        self.cancel()
        self._clear_outputs()
        self._settings_of_result = None
        self.Warning.cancelled()
        self._show_button("Run Again", enabled=True)

    def _show_button(self, text: str, enabled: bool) -> None:
        self.cancel_button.setText(text)
        self.cancel_button.setEnabled(enabled)

    def _clear_outputs(self) -> None:
        self._former = None
        self._show_button("Cancel", enabled=False)
        for name in self._outputs():
            self._send(name, None, summarize(None))

    def _send(self, name: str, value: Any, summary: PartialSummary) -> None:
        if value is not None and value is self._sent.get(name):
            return  # or the widgets downstream would start over
        self._sent[name] = value
        output = getattr(self.Outputs, name)
        output.send(value)
        self.set_partial_output_summary(output.name, summary)

    def _outputs(self) -> list[str]:
        return [signal.id for signal in self.get_signals("outputs", ignore_old_style=True)]

    def _current_settings(self) -> dict[str, Any]:
        names = self.settingsHandler.provider.settings.keys() - set(self.VIEW_SETTINGS)
        return {name: deepcopy(getattr(self, name)) for name in names}


_SECONDS_BETWEEN_REPORTS = 0.25


class TaskProgress:
    """A progress callback that drives a widget's progress bar, and stops when it is cancelled."""

    def __init__(self, state: TaskState) -> None:
        self._state = state
        self._due = 0.0

    def __call__(self, done: float) -> None:
        if self._state.is_interruption_requested():
            raise _CancelledError
        # While Python code runs here, the window cannot keep up with more frequent reports.
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + _SECONDS_BETWEEN_REPORTS
            self._state.set_progress_value(100 * done)

    def report(self, partial_result: Any) -> None:
        """Hand something to the widget's `on_partial_result`."""
        self._state.set_partial_result(partial_result)


def _work(job: Job | None, result: Any, output_job: OutputJob, state: TaskState) -> tuple:
    """Give a result, its outputs and their summaries. With no job, only the selection is new."""
    progress = TaskProgress(state)
    outputs: dict[str, Any] = {}
    if job is not None:
        result = job(progress)
        outputs = getattr(result, "outputs", {})
    outputs = outputs | output_job(result, progress)
    summaries = {name: summarize(value) for name, value in outputs.items() if name != "view"}
    return result, outputs, summaries
