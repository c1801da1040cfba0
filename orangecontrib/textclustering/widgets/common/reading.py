"""The bases of the widgets that read text, clusters or topics, with the controls for that."""

from collections.abc import Callable
from functools import partial
from typing import Any

from Orange.data import Table
from Orange.widgets.settings import Setting

from ...tables.documents import read_documents
from ...tables.texts import TEXT, text_columns
from ...text import LANGUAGES
from ...topics import CutOff
from .base import Job, ThreadedWidget
from .controls import Choice, check, form, plain_label, spin
from .reports import report_settings

_CUTOFFS = {
    "coverage": "Share of the total weight",
    "count": "Number of topics",
    "weight": "Minimum weight",
    "relative": "Share of the top weight",
}


class TextWidget(ThreadedWidget, openclass=True):
    """A widget that reads text, with the controls for which text and in which language.

    Its result has a `description` of what was read.
    """

    #: "" is automatic, and "text:" with a name is a column. Widgets may offer more.
    source = Setting("", schema_only=True)
    language = Setting("", schema_only=True)

    def __init__(self, source_label: str = "Text:") -> None:
        super().__init__()
        self.input_form = form(self.controlArea, "Input")
        tip = "Choose the column to read. The line below says what Automatic has chosen."
        self.input_form.addRow(source_label, Choice(self, "source", {"": "Automatic"}, tip))
        languages = {"": "Automatic"} | {code: each.name for code, each in LANGUAGES.items()}
        tip = "The language decides which words are skipped, and which are forms of one word."
        self.input_form.addRow("Language:", Choice(self, "language", languages, tip))
        self.source_note = plain_label()
        self.input_form.addRow(self.source_note)

    def other_sources(self, data: Table) -> dict[str, str]:
        """What else than text the widget can read in a table."""
        return {}

    def handleNewSignals(self) -> None:
        sources = {"": "Automatic"}
        if self.data is not None:
            sources |= self.other_sources(self.data)
            sources |= {TEXT + v.name: v.name for v in text_columns(self.data.domain)}
        self.controls.source.set_items(sources)
        super().handleNewSignals()

    def job_on_documents(self, work: Callable, *settings: Any) -> Job | None:
        """Make the job that gives `work(documents, *settings, progress)`."""
        if self.data is None:
            return None
        read = partial(read_documents, self.data, self.source, self.language)
        return lambda progress: work(read(), *settings, progress)

    def show_result(self) -> None:
        self.source_note.setText("" if self.result is None else self.result.description)

    def report_input(self, settings: dict[str, object]) -> None:
        """Report what was read, and then some settings."""
        report_settings(self, {"Input": self.result.description, **settings})


class ClustersWidget(TextWidget, openclass=True):
    """A widget that also reads a clustering. Its result has the `titles` of all that there are."""

    clustering = Setting("", schema_only=True)
    fuller_names = Setting(False)
    keep_terms = Setting(False)

    def __init__(self) -> None:
        super().__init__()
        tip = "Choose the column or columns that hold the clusters. Automatic takes the newest."
        self.input_form.insertRow(
            0, "Clusters:", Choice(self, "clustering", {"": "Automatic"}, tip)
        )
        tip = "Each name gets up to three phrases, even where one would be enough."
        self.input_form.addRow(check(self, "fuller_names", "Fuller names", tip))
        tip = "The output keeps a column for each term. It then cannot be saved as a spreadsheet."
        self.input_form.addRow(check(self, "keep_terms", "Keep term columns in the output", tip))

    def choices(self) -> tuple[str, str, str]:
        return self.clustering, self.source, self.language

    def show_result(self) -> None:
        super().show_result()
        if self.result is not None or self.data is None:
            titles = [] if self.result is None else self.result.titles
            self.controls.clustering.set_items(self.clustering_choices(titles))

    def clustering_choices(self, titles: list[str]) -> dict[str, str]:
        return {"": "Automatic"} | {title: title for title in titles}


class TopicsWidget(TextWidget, openclass=True):
    """Has the controls for how many of a document's noun phrases are its topics."""

    cutoff_rule = Setting("coverage")
    cutoff_value = Setting(80)

    def __init__(self) -> None:
        super().__init__()
        box = form(self.controlArea, "Topics of a document")
        tip = "A document's topics are its heaviest noun phrases. This rule decides how many."
        box.addRow("Cut off by:", Choice(self, "cutoff_rule", _CUTOFFS, tip))
        tip = "The paper keeps the heaviest noun phrases that make up 80 % of the total weight."
        box.addRow("Cut off at:", spin(self, "cutoff_value", 1, 100, tip))
        self.connect_control("cutoff_rule", self._show_unit)
        self._show_unit(self.cutoff_rule)

    def _show_unit(self, rule: str) -> None:
        self.controls.cutoff_value.setSuffix(" topics" if rule == "count" else " %")

    def cutoff(self) -> CutOff:
        per = 1 if self.cutoff_rule == "count" else 100
        return CutOff(self.cutoff_rule, self.cutoff_value / per)
