"""The dialog that leads through one job of a language model."""

from collections.abc import Callable
from functools import partial

from AnyQt.QtCore import Qt, pyqtSignal
from AnyQt.QtGui import QKeyEvent
from AnyQt.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QProgressBar,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)
from Orange.widgets.utils.concurrent import ConcurrentMixin, TaskState

from ...base.errors import InputError
from ...chat.drafting import MOST_THEMES
from ...chat.server import ChatServer
from ...clusters.names import with_names
from ...clusters.placement import Placement
from ..common.base import TaskProgress
from ..common.controls import plain_label
from .connection import ConnectionForm, with_key
from .jobs import CHECK, DRAFT, Job, Run
from .pages import Page

#: Makes what a widget keeps of the clusters after the job. It runs in the worker thread.
Outcome = Callable[[Placement], object]


class SetUp(Page):
    """The first page: what the job needs to know, and how the model is reached."""

    def __init__(self, job: Job) -> None:
        super().__init__(job.explanation, "Start")
        form = QFormLayout(fieldGrowthPolicy=QFormLayout.AllNonFixedFieldsGrow)
        self.about = QLineEdit(placeholderText="The question that was asked, or the subject")
        self.number = QSpinBox(maximum=MOST_THEMES, specialValueText="Automatic")
        if job is CHECK:
            self.number = QSpinBox(minimum=1, maximum=10_000, value=200)
            form.addRow("Documents:", self.number)
        else:
            form.addRow("The texts answer:", self.about)
        if job is DRAFT:
            form.addRow("Clusters in all:", self.number)
        self.connection = ConnectionForm()
        self.problem = plain_label()
        self.problem.setStyleSheet("font-weight: bold")
        self.column.addLayout(form)
        self.column.addSpacing(8)
        self.column.addWidget(self.connection)
        self.column.addWidget(self.problem, 1, Qt.AlignTop)


class AssistantDialog(QDialog, ConcurrentMixin):
    """Sends nothing until Start is pressed, and changes nothing itself.

    It has its own thread, since a widget starts its work again whenever a selection changes.
    """

    #: With the outcome.
    succeeded = pyqtSignal(object)

    def __init__(self, parent: QWidget, job: Job, placement: Placement, outcome: Outcome) -> None:
        QDialog.__init__(self, parent, windowTitle=job.title)
        ConcurrentMixin.__init__(self)
        self.setAttribute(Qt.WA_DeleteOnClose)
        self._work = partial(_work, job, placement, outcome)
        self.set_up = SetUp(job)
        self.page: Page = self.set_up
        self.bar = QProgressBar(textVisible=False)
        buttons = QDialogButtonBox(QDialogButtonBox.Cancel, rejected=self.reject)
        self.cancel_button = buttons.button(QDialogButtonBox.Cancel)
        self.go_button = buttons.addButton("Start", QDialogButtonBox.AcceptRole)
        self.go_button.clicked.connect(self._go_on)
        # This role puts it apart, so that the main button keeps its place from prompt to prompt.
        self.stop_button = buttons.addButton("Stop and Keep", QDialogButtonBox.ResetRole)
        self.stop_button.setToolTip("Ask no more, and use what the model has answered so far.")
        self.stop_button.clicked.connect(self._stop)
        for button in buttons.buttons():
            button.setAutoDefault(False)
        layout = QVBoxLayout(self)
        layout.addWidget(self.set_up, 1)
        layout.addWidget(self.bar)
        layout.addWidget(buttons)
        self._show(self.set_up)
        self.resize(760, 500)

    def done(self, result: int) -> None:
        self.cancel()
        self.set_up.connection.cancel()
        super().done(result)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Once a job runs, a stray Enter neither gives consent nor ends it."""
        if self.task is None or event.key() not in (Qt.Key_Return, Qt.Key_Enter):
            super().keyPressEvent(event)

    def on_partial_result(self, make_page: Callable[[], Page]) -> None:
        self._show(make_page())

    def on_done(self, outcome: object) -> None:
        self.succeeded.emit(outcome)
        if notices := self._run.conversation.notices:
            self._show(Page("\n".join(["The job is done, but not in full.", *notices]), "Close"))
            self.cancel_button.hide()
        else:
            self.accept()

    def on_exception(self, ex: Exception) -> None:
        self._show(self.set_up)
        if not isinstance(ex, InputError):
            raise ex
        self.set_up.problem.setText(str(ex))

    def _go_on(self) -> None:
        if self.page is self.set_up:
            try:
                self._begin(self.set_up.connection.confirm())
            except InputError as error:
                self.on_exception(error)
        elif self.task is None:
            self.accept()
        else:
            self._answer(self.page.answer())

    def _begin(self, server: ChatServer | None) -> None:
        self.set_up.problem.clear()
        self._run = Run(self.set_up.about.text(), self.set_up.number.value())
        key = self.set_up.connection.key.text()
        self.bar.setRange(0, 0)
        self._show(Page("Working…"))
        self.start(partial(self._work, self._run, server, key))

    def _answer(self, answer: object) -> None:
        self._show(Page("Working…"))
        self._run.answers.put(answer)

    def _stop(self) -> None:
        self._run.conversation.stop()
        if self.page.action:
            self._answer("")

    def _show(self, page: Page) -> None:
        former, self.page = self.page, page
        if former is not page:
            self.layout().replaceWidget(former, page)
            former.hide()
            page.show()
        self.bar.setVisible(not page.action)
        self.stop_button.setVisible(page.can_stop)
        self.go_button.setText(page.action)
        self.go_button.setVisible(bool(page.action))

    def _show_progress(self, percent: float) -> None:
        self.bar.setRange(0, 100)
        self.bar.setValue(int(percent))

    def _connect_signals(self, state: TaskState) -> None:
        super()._connect_signals(state)
        state.progress_changed.connect(self._show_progress)


def _work(
    job: Job,
    placement: Placement,
    outcome: Outcome,
    run: Run,
    server: ChatServer | None,
    key: str,
    state: TaskState,
) -> object:
    progress = TaskProgress(state)
    run.begin(server and with_key(server, key), progress)
    return outcome(with_names(job.work(placement, run), progress))
