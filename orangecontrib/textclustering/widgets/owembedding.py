"""The Sentence Embedding widget."""

from dataclasses import dataclass
from functools import partial

from AnyQt.QtCore import QSize
from Orange.data import Table
from Orange.widgets import gui

from ..base.errors import InputError
from ..base.progress import Progress
from ..tables.documents import read_documents
from ..tables.embedding_columns import with_embedding
from ..text.meaning import SentenceModel
from . import icon_path
from .common.base import Job, table_input, table_output
from .common.controls import form
from .common.meaning import AUTOMATIC, Meaning, MeaningWidget
from .common.reports import report_settings


@dataclass(frozen=True, eq=False)
class Result:
    sentence_model: SentenceModel
    description: str
    notices: tuple[str, ...]
    outputs: dict[str, Table]
    offer: str = ""


def run(data: Table, choice: str, language: str, meaning: Meaning, progress: Progress) -> Result:
    documents = read_documents(data, choice, language)
    if not documents.counts(progress).matrix.nnz:
        raise InputError("The texts have no words. Check which column is used as the text.")
    model = meaning.needed(documents)
    output = with_embedding(documents, model, progress)
    description = (
        f"{documents.description}, in {len(output.domain.attributes)} dimensions of {model.name}"
    )
    return Result(model, description, documents.source.notices, {"data": output})


class OWSentenceEmbedding(MeaningWidget):
    name = "Sentence Embedding"
    description = "Turn documents into vectors of their meaning, on this computer."
    icon = icon_path("SentenceEmbedding")
    priority = 15
    keywords = "meaning, vectors, minilm, sbert, offline"
    want_main_area = False
    HAS_WORDS = False

    class Inputs:
        data = table_input("Data")

    class Outputs:
        data = table_output("Data")

    def __init__(self) -> None:
        super().__init__()
        tip = "Automatic is a small model for English, and a multilingual one for other languages."
        self.add_meaning(form(self.controlArea, "Meaning"), "Model:", {AUTOMATIC: "Automatic"}, tip)
        gui.rubber(self.controlArea)

    def sizeHint(self) -> QSize:
        return QSize(380, 300)

    @Inputs.data
    def set_data(self, data: Table | None) -> None:
        self.data = data

    def job(self) -> Job | None:
        if self.data is None:
            return None
        return partial(run, self.data, self.source, self.language, self.chosen_meaning())

    def send_report(self) -> None:
        if self.result is not None:
            report_settings(
                self,
                {
                    "Input": self.result.description,
                    "Model's digest": self.result.sentence_model.digest,
                },
            )
