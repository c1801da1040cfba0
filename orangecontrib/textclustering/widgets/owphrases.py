"""The Complete Phrase Extractor widget."""

from dataclasses import dataclass
from functools import partial
from html import escape

import numpy as np
from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QSplitter
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting

from ..base.errors import InputError
from ..base.progress import Progress, part
from ..tables.building import mark_as_words, new_table, select_rows
from ..tables.documents import TableDocuments, read_documents
from ..text.phrases import MAX_WORDS, PhraseIndex, index_phrases
from ..text.pieces import BREAK
from ..text.tokens import Tokens
from . import icon_path
from .common.base import Job, OutputJob, table_input, table_output
from .common.controls import form, search_box, spin
from .common.reading import TextWidget
from .common.reports import report_settings, report_view
from .common.table_view import Column, TableView
from .common.text_view import HIGHLIGHT, text_view, tint

_MAX_CONTEXTS = 100
_TIPS = {
    "Frequency": "This is how often the phrase occurs in all the documents.",
    "Documents": "This is the number of documents that have the phrase.",
    "Length": "This is the number of words in the phrase.",
}


@dataclass(frozen=True, eq=False)
class Result:
    documents: TableDocuments
    index: PhraseIndex
    columns: list[Column]
    lowered: list[str]
    row_of: dict[str, int]
    description: str
    notices: tuple[str, ...]
    outputs: dict[str, Table]

    def rows(self, phrases: list[str]) -> list[int]:
        return [self.row_of[phrase] for phrase in phrases if phrase in self.row_of]


def run(
    data: Table, choice: str, language: str, limits: tuple[int, int, int], progress: Progress
) -> Result:
    documents = read_documents(data, choice, language)
    tokens = documents.tokens(part(progress, 0, 0.3))
    if not tokens.is_term.any():
        raise InputError(
            "The texts have only stop words and numbers. Check the text column and the language."
        )
    if limits[1] > limits[2]:
        raise InputError("The minimum length is above the maximum length. Change one of them.")
    index = index_phrases(tokens, *limits, part(progress, 0.3, 0.6))
    texts, n_documents = index.describe(part(progress, 0.6, 0.95))
    numbers = {"Frequency": index.frequencies, "Documents": n_documents, "Length": index.lengths}
    columns = [Column("Phrase", texts, order=index.firsts, wide=True)]
    columns += [Column(title, values, tip=_TIPS[title]) for title, values in numbers.items()]
    notices = documents.notices
    if not texts:
        notices += ("No phrase is frequent enough. Lower the minimum frequency or length.",)
    return Result(
        documents,
        index,
        columns,
        [text.lower() for text in texts],
        {text: row for row, text in enumerate(texts)},
        f"{documents.description}: {len(texts):,} phrases",
        notices,
        {"phrases": mark_as_words(new_table("Phrases", numbers, {"Phrase": texts}))},
    )


def selected_documents(
    phrases: list[str], result: Result, progress: Progress
) -> dict[str, Table | None]:
    documents = result.index.documents(np.array(result.rows(phrases), int))
    return {"selected_data": select_rows(result.documents.table, documents)}


def _in_context(tokens: Tokens, start: int, length: int, reach: int = 8) -> tuple[str, str, str]:
    """The words before some words, these, and those after, as far as the nearest breaks."""
    end = start + length
    before = int(np.append(tokens.words[max(start - reach, 0) : start][::-1], BREAK).argmin())
    after = int(np.append(tokens.words[end : end + reach], BREAK).argmin())
    return (
        tokens.spell(start - before, before),
        tokens.spell(start, length),
        tokens.spell(end, after),
    )


def contexts(index: PhraseIndex, rows: list[int]) -> str:
    """Markup for phrases with the words around them."""
    lines, tokens = list[str](), index.tokens
    for row in rows[:_MAX_CONTEXTS]:
        for start in index.occurrences(row)[: max(_MAX_CONTEXTS // len(rows), 1)]:
            before, phrase, after = _in_context(tokens, start, index.lengths[row])
            lines.append(
                f"<tr><td align=right>{tokens.documents_at(start) + 1}&nbsp;&nbsp;</td>"
                f"<td>{escape(before)} {tint(phrase, HIGHLIGHT)} {escape(after)}</td></tr>"
            )
    more = index.frequencies[rows].sum() - len(lines)
    return f"<table>{''.join(lines)}</table>" + (f"<p>and {more:,} more</p>" if more else "")


class OWPhraseExtractor(TextWidget):
    name = "Complete Phrase Extractor"
    description = "Find the phrases that documents repeat, and show them in context."
    icon = icon_path("PhraseExtractor")
    priority = 30
    keywords = "keyphrases, n-grams, collocations, suffix array"

    class Inputs:
        data = table_input("Data")

    class Outputs:
        phrases = table_output("Phrases", default=True, dynamic=False)
        selected_data = table_output("Selected Data")

    min_frequency = Setting(3)
    min_words = Setting(1)
    max_words = Setting(MAX_WORDS)
    selection: list[str] = Setting([], schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        box = form(self.controlArea, "Phrases")
        tip = "A phrase must occur at least this often. The thesis uses 3."
        box.addRow("Minimum frequency:", spin(self, "min_frequency", 2, 10_000, tip))
        tip = "Set this to 2 to leave out single words."
        box.addRow("Minimum length:", spin(self, "min_words", 1, 30, tip, suffix=" word(s)"))
        tip = "Longer phrases are left out. Words such as “of” count towards the length."
        box.addRow("Maximum length:", spin(self, "max_words", 1, 30, tip, suffix=" word(s)"))
        gui.rubber(self.controlArea)

        self.search = search_box("Search phrases…", lambda _: self._filter())
        self.view = TableView()
        self.view.selected.connect(self._select)
        self.context = text_view("Select phrases to see them in context, with their row numbers.")
        splitter = QSplitter(Qt.Vertical)
        splitter.addWidget(self.view)
        splitter.addWidget(self.context)
        splitter.setSizes([330, 200])
        self.mainArea.layout().addWidget(self.search)
        self.mainArea.layout().addWidget(splitter, 1)

    @Inputs.data
    def set_data(self, data: Table | None) -> None:
        self.data = data

    def job(self) -> Job | None:
        if self.data is None:
            return None
        limits = self.min_frequency, self.min_words, self.max_words
        return partial(run, self.data, self.source, self.language, limits)

    def output_job(self) -> OutputJob:
        return partial(selected_documents, list(self.selection))

    def show_result(self) -> None:
        super().show_result()
        self.view.set_columns([] if self.result is None else self.result.columns)
        if self.result is not None:
            self.view.select_rows(self.result.rows(self.selection))
        if self.search.text():
            self._filter()
        self._show_context()

    def _filter(self) -> None:
        if self.result is not None:
            self.view.search(self.result.lowered, self.search.text())

    def _select(self) -> None:
        self.selection = [self.result.columns[0].values[row] for row in self.view.selected_rows()]
        self._show_context()
        self.update_outputs()

    def _show_context(self) -> None:
        rows = self.view.selected_rows()
        self.context.setHtml(contexts(self.result.index, rows) if rows else "")

    def send_report(self) -> None:
        if self.result is not None:
            settings = {
                "Input": self.result.description,
                "Minimum frequency": self.min_frequency,
                "Length": f"{self.min_words} to {self.max_words} words",
            }
            report_settings(self, settings)
            report_view(self, "Phrases", self.view)
