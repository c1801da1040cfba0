"""The Complete Phrase Extractor widget."""

from html import escape

from AnyQt.QtCore import Qt
from Orange.widgets import gui
from Orange.widgets.settings import Setting

from ..base.colors import tint
from ..tables.phrases import TablePhrases
from ..text.phrases import MAX_WORDS
from . import icon_path
from .common.base import Job, OutputJob, table_output
from .common.controls import form, search_box, spin, splitter
from .common.reading import TextWidget
from .common.reports import report_view
from .common.table_view import Column, TableView
from .common.text_view import HIGHLIGHT, text_view

_MAX_CONTEXTS = 100
_TIPS = {
    "Frequency": "This is how often the phrase occurs in all the documents.",
    "Documents": "This is the number of documents that have the phrase.",
    "Length": "This is the number of words in the phrase.",
}


class OWPhraseExtractor(TextWidget):
    name = "Complete Phrase Extractor"
    description = "Find the phrases that documents repeat, and show them in context."
    icon = icon_path("PhraseExtractor")
    priority = 30
    keywords = "keyphrases, n-grams, collocations, suffix array"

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

        self.view = TableView()
        self.search = search_box("Search phrases…", self.view.search)
        self.view.selected.connect(self._select)
        self.context = text_view("Select phrases to see them in context, with their row numbers.")
        self.mainArea.layout().addWidget(self.search)
        self.mainArea.layout().addWidget(
            splitter(Qt.Vertical, {self.view: 330, self.context: 200}), 1
        )

    def job(self) -> Job | None:
        limits = self.min_frequency, self.min_words, self.max_words
        return self.job_on_documents(TablePhrases, *limits)

    def output_job(self) -> OutputJob:
        selection = list(self.selection)
        return lambda found, _: {"selected_data": found.having(selection)}

    def show_result(self) -> None:
        super().show_result()
        found = self.result
        if found is None:
            self.view.set_columns([])
        else:
            phrases = Column("Phrase", found.texts, order=found.index.firsts, wide=True)
            numbers = (Column(title, found.numbers[title], tip=tip) for title, tip in _TIPS.items())
            self.view.set_columns([phrases, *numbers])
            self.view.select_rows(found.rows(self.selection))

        self._show_context()

    def _select(self) -> None:
        self.selection = [self.result.texts[row] for row in self.view.selected_rows()]
        self._show_context()
        self.update_outputs()

    def _show_context(self) -> None:
        rows = self.view.selected_rows()
        if not rows:
            self.context.clear()
            return
        limit = max(_MAX_CONTEXTS // len(rows), 1)
        lines = [
            f"<tr><td align=right>{document + 1}&nbsp;&nbsp;</td>"
            f"<td>{escape(before)} {tint(phrase, HIGHLIGHT.name(), 0.45)} {escape(after)}</td></tr>"
            for row in rows[:_MAX_CONTEXTS]
            for document, before, phrase, after in self.result.contexts(row, limit)
        ]
        more = self.result.index.frequencies[rows].sum() - len(lines)
        rest = f"<p>and {more:,} more</p>" if more else ""
        self.context.setHtml(f"<table>{''.join(lines)}</table>{rest}")

    def report_result(self) -> None:
        length = f"{self.min_words} to {self.max_words} words"
        self.report_input({"Minimum frequency": self.min_frequency, "Length": length})
        report_view(self, "Phrases", self.view)
