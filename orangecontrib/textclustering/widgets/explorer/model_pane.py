"""The tab of Cluster Explorer that has the jobs of a language model."""

from dataclasses import dataclass
from functools import partial

from AnyQt.QtCore import pyqtSignal
from AnyQt.QtWidgets import QVBoxLayout, QWidget

from ...base.progress import Progress
from ...clusters.assisting import without_checks
from ...clusters.placement import Placement
from ...session.history import Step
from ...session.kept import Kept
from ...session.session import Session
from ...session.study import Study
from ..assistant.dialog import AssistantDialog
from ..assistant.jobs import CHECK, DRAFT, NAME, Job
from ..common.controls import plain_label
from .commands import Commands

_OPTIONAL = (
    "This is optional. You can use a chat assistant in your browser, or a server. Nothing is sent "
    "until you have chosen one."
)
_REMOVE = "Remove the Model's Decisions"


@dataclass(frozen=True)
class _Start:
    """What a job starts from. A step gives it, so that it has all the edits that came before."""

    job: Job
    study: Study
    placement: Placement

    @classmethod
    def step(cls, job: Job, study: Study, kept: Kept, progress: Progress) -> "_Start":
        return cls(job, study, study.editable(kept, progress))

    def last_step(self, done: Placement) -> Step:
        """The job is an edit of the input that it began with, though another may have come."""
        return lambda _, kept, progress: self.study.edited(kept, lambda *_: done, progress)


class ModelPane(QWidget):
    finished = pyqtSignal()

    def __init__(self, commands: Commands, session: Session) -> None:
        super().__init__()
        self._session = session
        layout = QVBoxLayout(self)
        layout.addWidget(plain_label(_OPTIONAL))
        for job in (DRAFT, CHECK, NAME):
            title = f"{job.title}…"
            commands.add(
                title, partial(session.do, partial(_Start.step, job)), job.explanation, "texts"
            )
            layout.addSpacing(10)
            layout.addWidget(commands.buttons[title])
            layout.addWidget(plain_label(job.explanation))
        tip = "Take out all its codes, with what the clusters have learnt from them."
        commands.add(_REMOVE, partial(session.edit, without_checks), tip, "a model's decisions")
        layout.addStretch()
        layout.addWidget(commands.buttons[_REMOVE])

    def open_dialog(self, answer: object) -> None:
        """Take what a step has given."""
        is_open = any(each.isVisible() for each in self.findChildren(AssistantDialog))
        if isinstance(answer, _Start) and not is_open:  # a double click asks twice
            dialog = AssistantDialog(self, answer.job, answer.placement, answer.last_step)
            dialog.succeeded.connect(partial(self._finish, answer.job))
            dialog.open()

    def _finish(self, job: Job, step: Step) -> None:
        session = self._session
        session.do(step)
        if job is NAME and session.view and not session.single:  # so that a summary is in view
            session.select([session.view.explored.top[0].id])
        self.finished.emit()
