"""The Sentence Embedding widget."""

from AnyQt.QtCore import QSize
from Orange.widgets import gui

from ..tables.embedding_columns import TableEmbedding
from ..text.meaning.choice import AUTOMATIC
from . import icon_path
from .common.base import Job, table_output
from .common.controls import form
from .common.meaning import MeaningWidget


class OWSentenceEmbedding(MeaningWidget):
    name = "Sentence Embedding"
    description = "Turn documents into vectors of their meaning, on this computer."
    icon = icon_path("SentenceEmbedding")
    priority = 57
    keywords = "meaning, vectors, minilm, sbert, offline"
    want_main_area = False
    HAS_WORDS = False

    class Outputs:
        data = table_output("Data")

    def __init__(self) -> None:
        super().__init__()
        tip = "Automatic is a small model for English, and a multilingual one for other languages."
        self.add_meaning(form(self.controlArea, "Meaning"), "Model:", {AUTOMATIC: "Automatic"}, tip)
        gui.rubber(self.controlArea)

    def sizeHint(self) -> QSize:
        return QSize(380, 300)

    def job(self) -> Job | None:
        return self.job_on_documents(TableEmbedding, self.chosen_meaning().needed)

    def report_result(self) -> None:
        self.report_input({"Model's digest": self.result.sentence_model.digest})
