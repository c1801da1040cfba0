"""The offer of a sentence model, and its download beside a widget's other work."""

from AnyQt.QtCore import pyqtSignal
from AnyQt.QtWidgets import QFileDialog, QGridLayout, QProgressBar, QPushButton, QWidget
from Orange.widgets.utils.concurrent import ConcurrentMixin, TaskState

from ...text.meaning import MissingModelError, UnusableModelError, bring, is_hub_name, size_of
from .base import TaskProgress
from .controls import plain_label


class Offer(QWidget, ConcurrentMixin):
    """Hidden unless there is something to offer."""

    downloaded = pyqtSignal()
    declined = pyqtSignal()

    def __init__(self) -> None:
        QWidget.__init__(self)
        ConcurrentMixin.__init__(self)
        self.name = ""
        #: Whether the offer was to go on with another model of the same name.
        self.was_here = False
        #: The folder that the user has shown as the model's, if any.
        self.folder = ""
        self.button = QPushButton(autoDefault=False, clicked=self._start_or_cancel)
        self.words_button = QPushButton("Use Words Alone", autoDefault=False, clicked=self.declined)
        self.bar = QProgressBar()
        self.problem = plain_label()
        layout = QGridLayout(self, spacing=2)
        layout.setContentsMargins(0, 0, 0, 0)
        for each in (self.button, self.words_button, self.bar, self.problem):
            layout.addWidget(each)
        self.offer("")

    def offer(self, name: str, is_needed: bool = False, is_here: bool = False) -> None:
        """If it `is_needed`, words alone are the other choice. Another may be here by its name."""
        if self.task is None:
            self.name = name
            if name:
                self.was_here = is_here
            self._asks_for_folder = not is_here and not is_hub_name(name)
            if is_here:
                self.button.setText("Use the Model That Is Here")
            elif self._asks_for_folder:
                self.button.setText("Choose the Model's Folder…")
            else:
                self.button.setText(f"Download a Sentence Model ({size_of(name)})")
            source = f"{name}, from huggingface.co" if is_hub_name(name) else name
            self.button.setToolTip(f"The model is {source}. It runs on this computer.")
            self.button.show()
            self.words_button.setVisible(is_needed)
            self.problem.setVisible(bool(self.problem.text()))
            self.bar.hide()
            self.setVisible(bool(name))

    def offer_remedy(
        self, error: MissingModelError, has_words: bool = True, can_refit: bool = False
    ) -> None:
        """Offer what helps against an error. For a model that cannot be run, that is only words.

        A widget that `can_refit` its clusters may also go on with another model of the same name.
        """
        self.offer(error.name, has_words, error.is_different and can_refit)
        if isinstance(error, UnusableModelError) and self.task is None:
            self.button.hide()
            self.setVisible(has_words)

    def on_partial_result(self, result: object) -> None:
        """There is none."""

    def on_done(self, result: object) -> None:
        self.offer("")
        self.downloaded.emit()

    def on_exception(self, ex: Exception) -> None:
        self.problem.setText(str(ex))
        self._offer_again()

    def _offer_again(self) -> None:
        self.offer(self.name, not self.words_button.isHidden())

    def _start_or_cancel(self) -> None:
        if self.task is not None:
            self.cancel()
            self._offer_again()
            return
        self.folder = ""
        if self._asks_for_folder:
            title = f'The Sentence Model "{self.name}"'
            self.folder = QFileDialog.getExistingDirectory(self, title)
            if not self.folder:
                return
        name = self.folder or self.name
        self.problem.clear()
        self.button.setText("Cancel the Download")
        self.bar.setValue(0)
        self.bar.show()
        self.start(lambda state: bring(name, TaskProgress(state)))

    def _connect_signals(self, state: TaskState) -> None:
        super()._connect_signals(state)
        state.progress_changed.connect(lambda percent: self.bar.setValue(int(percent)))
