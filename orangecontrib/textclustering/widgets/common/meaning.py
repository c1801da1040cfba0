"""The choice of a sentence model, which a workflow remembers."""

from dataclasses import asdict

from AnyQt.QtWidgets import (
    QFileDialog,
    QFormLayout,
    QInputDialog,
    QMenu,
    QToolButton,
)
from Orange.widgets import gui
from Orange.widgets.settings import Setting

from ...legacy.sentence_models import migrate_meaning
from ...text.meaning import MissingModelError, SentenceModel, is_path, public_name
from ...text.meaning.choice import AUTOMATIC, DEFAULT, WORDS, Meaning
from .controls import Choice
from .download import Offer
from .reading import TextWidget

VIEWS = {AUTOMATIC: "Automatic", WORDS: "Words alone", DEFAULT: "Words and meaning"}


class MeaningWidget(TextWidget, openclass=True):
    """Its result has the `sentence_model` that was used, and the name of one to `offer`."""

    VIEW_SETTINGS = (*TextWidget.VIEW_SETTINGS, "model_used")
    #: Whether the widget can do without a model.
    HAS_WORDS = True

    meaning = Setting(AUTOMATIC, schema_only=True)
    #: The name and digest; empty if a model would have been used, had it been here.
    model_used: dict | None = Setting(None, schema_only=True)

    def add_meaning(self, box: QFormLayout, label: str, choices: dict[str, str], tip: str) -> None:
        if self.model_used == {} and self.meaning == AUTOMATIC:
            self.meaning = WORDS
        self._required = SentenceModel(**self.model_used) if self.model_used else None
        self._choices = choices
        self._take_choice(self.meaning)
        self.offer = Offer()
        menu = QMenu(self)
        menu.addAction("A model from huggingface.co…", self._ask_for_name)
        menu.addAction("A model in a folder…", self._ask_for_folder)
        other = QToolButton(
            text="…", toolTip="Choose another sentence model.", popupMode=QToolButton.InstantPopup
        )
        other.setMenu(menu)
        self.meaning_row = gui.hBox(None, spacing=2)
        row = self.meaning_row.layout()
        row.addWidget(Choice(self, "meaning", {}, tip, self._meaning_changed), 1)
        row.addWidget(other)
        box.addRow(label, self.meaning_row)
        box.addRow(self.offer)
        self.offer.downloaded.connect(self._downloaded)
        self.offer.declined.connect(lambda: self.choose_meaning(WORDS))
        self._list_choices()

    def chosen_meaning(self) -> Meaning:
        return Meaning(self._folder or self.meaning, self._required)

    def choose_meaning(self, choice: str) -> None:
        self._take_choice(choice)
        self._required = None
        self._list_choices()
        self.commit.now()

    def show_result(self) -> None:
        super().show_result()
        if self.result is not None:
            model = self.result.sentence_model
            offered = self.result.offer
            if model:
                self.model_used = asdict(model)
            else:
                self.model_used = {} if offered else None
            # A model that the user has picked stays the same, whatever else gets its name.
            self._required = None if self.meaning in self._choices else model
            self.offer.offer(offered)

    def on_exception(self, ex: Exception) -> None:
        super().on_exception(ex)
        if isinstance(ex, MissingModelError):
            self.offer.offer_remedy(ex, self.HAS_WORDS, can_refit=True)

    def onDeleteWidget(self) -> None:
        self.offer.shutdown()
        super().onDeleteWidget()

    @classmethod
    def migrate_settings(cls, settings: dict, version: int | None) -> None:
        super().migrate_settings(settings, version)
        migrate_meaning(settings, version)

    def _take_choice(self, choice: str) -> None:
        """A folder's path is kept out of the settings, and so out of the workflow's file."""
        is_folder = choice not in (AUTOMATIC, WORDS, DEFAULT) and is_path(choice)
        self._folder = choice if is_folder else ""
        self.meaning = self._chosen = f"{public_name(choice)}/" if is_folder else choice

    def _list_choices(self) -> None:
        own = {} if self.meaning in self._choices else {self.meaning: self.meaning}
        self.controls.meaning.set_items(self._choices | own)

    def _downloaded(self) -> None:
        if self.meaning == WORDS:
            self._take_choice(DEFAULT)
        if self.offer.folder:
            self._take_choice(self.offer.folder)
            self._list_choices()
        if self.offer.was_here:  # the user has agreed to another version than was used
            self._required = None
        self.commit.now()

    def _meaning_changed(self) -> None:
        if self.meaning != self._chosen:
            self.choose_meaning(self.meaning)

    def _ask_for_name(self) -> None:
        prompt = "Type the name of a sentence-transformers model that has an ONNX file."
        if name := QInputDialog.getText(self, "Sentence Model", prompt)[0].strip():
            self.choose_meaning(name)

    def _ask_for_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Sentence Model"):
            self.choose_meaning(folder)
