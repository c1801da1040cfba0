"""The Cluster Namer widget."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from AnyQt.QtWidgets import QFileDialog, QHBoxLayout
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Input, Msg
from orangecontrib.text.topics import Topic

from ..base.clustering import positions_of
from ..base.progress import Progress
from ..base.wording import split_words
from ..chat.screening import WRITTEN_BY_MODEL
from ..clusters.written_names import WrittenNames, written_names
from ..naming.options import NamingOptions
from ..tables.building import select_rows
from ..tables.named_clusters import NamedClusters, name_table
from . import icon_path
from .assistant.dialog import AssistantDialog
from .assistant.jobs import NAME
from .common.base import Job, OutputJob, table_output
from .common.controls import Advanced, Choice, Presets, form, spin
from .common.meaning import VIEWS, MeaningWidget
from .common.plots import cluster_colors
from .common.reading import ClustersWidget
from .common.reports import report_view
from .common.table_view import Column, TableView
from .common.text_view import summaries_markup, text_view

_RULES = {
    "contrast": "Most telling phrase",
    "thesis": "Nearest the centroid",
    "model": "A language model",
}
_THESIS = {"rule": "thesis", "candidates": "cluster", "min_frequency": 3}
_SOURCES = {"cluster": "The cluster's documents", "corpus": "The whole corpus"}


def selected_outputs(
    selection: list[str], named: NamedClusters, progress: Progress
) -> dict[str, Any]:
    names = named.clustering.names
    clusters = positions_of(selection, names)
    rows = np.flatnonzero(named.clustering.memberships[:, clusters].any(axis=1))
    return {
        "selected_data": select_rows(named.outputs["data"], rows),
        "topic": named.topic(clusters),
        "view": summaries_markup(names, named.summaries, clusters, named.model_summaries),
    }


class OWClusterNamer(ClustersWidget, MeaningWidget):
    name = "Cluster Namer"
    description = "Give each cluster of any clustering a name from its documents."
    icon = icon_path("ClusterNamer")
    priority = 40
    keywords = "label, name, summary, topics"
    EMPTY_HINT = "Connect texts with clusters, for example from Overlapping K-Means or k-Means."

    class Inputs(ClustersWidget.Inputs):
        phrases = Input("Phrases", Table)
        centroids = Input("Centroids", Table)

    class Outputs:
        data = table_output("Data", default=True)
        names = table_output("Names", dynamic=False)
        selected_data = table_output("Selected Data")
        topic = table_output("Topic", Topic, dynamic=False)

    class Error(ClustersWidget.Error):
        unreadable = Msg("The list of words cannot be read: {}. Save it as text in UTF-8.")

    settings_version = 4
    rule = Setting("contrast")
    candidates = Setting("cluster")
    min_frequency = Setting(3)
    banned_words = Setting("", schema_only=True)
    written: WrittenNames = Setting({}, schema_only=True)
    selection: list[str] = Setting([], schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.phrases: Table | None = None
        self.centroids: Table | None = None
        box = form(self.controlArea, "Names")
        tip = (
            "A sentence model helps to find the phrase that fits most of the documents. Automatic "
            "uses it once it is on this computer, unless raw text was clustered by words alone."
        )
        self.add_meaning(box, "Judge by:", VIEWS, tip)
        row = QHBoxLayout()
        tip = "No name will have any of these words or phrases. Put commas between them."
        edit = gui.lineEdit(None, self, "banned_words", callback=self.setting_changed, tooltip=tip)
        edit.setPlaceholderText("word, another word")
        edit.setMaxLength(10**7)
        row.addWidget(edit)
        row.addWidget(gui.button(None, self, "Load…", self._ask_for_words, autoDefault=False))
        box.addRow("Banned words:", row)
        self.ask_button = gui.button(
            None, self, "Ask a Language Model…", self._ask_model, autoDefault=False
        )
        self.ask_button.setToolTip(NAME.explanation)
        box.addRow(self.ask_button)

        self.advanced = Advanced(self.controlArea)
        box = form(self.advanced.body, "")
        tip = "Our rule looks for a telling noun phrase. The second is the rule of the thesis."
        box.addRow("Naming rule:", Choice(self, "rule", _RULES, tip))
        tip = "A phrase's frequency is counted in these documents."
        box.addRow("Count phrases in:", Choice(self, "candidates", _SOURCES, tip))
        tip = "A phrase should occur at least this often. A rarer one is used if no other fits."
        box.addRow("Minimum frequency:", spin(self, "min_frequency", 1, 1000, tip))
        self.presets = Presets(self, box, _THESIS)
        gui.rubber(self.controlArea)

        self.view = TableView(lines=2)
        self.view.selected.connect(self._select)
        self.summary = text_view(
            "Select clusters to read typical quotes, and to send their documents."
        )
        self.summary.setMaximumHeight(130)
        self.mainArea.layout().addWidget(self.view, 1)
        self.mainArea.layout().addWidget(self.summary)

    @Inputs.phrases
    def set_phrases(self, phrases: Table | None) -> None:
        self.phrases = phrases
        for control in (self.controls.candidates, self.controls.min_frequency):
            control.setEnabled(phrases is None)

    @Inputs.centroids
    def set_centroids(self, centroids: Table | None) -> None:
        self.centroids = centroids

    def changed_since(self, version: int) -> str:
        return "names"

    def job(self) -> Job | None:
        if self.data is None:
            return None
        banned = split_words(self.banned_words)
        is_by_model = self.rule == "model"
        rule = "contrast" if is_by_model else self.rule
        written = self.written if is_by_model else None
        options = NamingOptions(
            rule, self.candidates, self.min_frequency, banned, self.fuller_names
        )
        tables = self.data, self.phrases, self.centroids
        meaning = self.chosen_meaning()
        return partial(
            name_table, *tables, self.choices(), options, meaning, self.keep_terms, written
        )

    def output_job(self) -> OutputJob:
        return partial(selected_outputs, list(self.selection))

    def show_result(self) -> None:
        super().show_result()
        self.ask_button.setEnabled(self.result is not None)
        if self.result is None:
            self.view.set_columns([])
            self.summary.clear()
            return
        named = self.result.clustering
        table = self.result.outputs["names"]
        names = named.names
        words = [
            Column("Other good phrases", table.get_column("Runners-up"), wide=True),
            Column("Top words", table.get_column("Top words"), wide=True),
        ]
        if any(self.result.model_summaries):
            words = [Column(WRITTEN_BY_MODEL, self.result.model_summaries, wide=True)]
        self.view.set_columns(
            [
                Column("Name", names, colors=cluster_colors(named), bold=[True] * len(names)),
                Column("Size", named.sizes),
                *words,
                Column("Former name", table.get_column("Was"), order=np.arange(len(names))),
            ]
        )
        self.view.select_rows(positions_of(self.selection, names))

    def show_selection(self, view: str) -> None:
        self.summary.setHtml(view)

    def load_banned_words(self, path: str) -> None:
        """Add the words of a text file to the banned ones."""
        self.Error.unreadable.clear()
        try:
            words = split_words(Path(path).read_text(encoding="utf-8-sig"))
        except (OSError, UnicodeDecodeError) as error:
            self.Error.unreadable(error)
            return
        self.banned_words = ", ".join(dict.fromkeys(split_words(self.banned_words) + words))
        self.setting_changed()

    def _ask_for_words(self) -> None:
        path, _ = QFileDialog.getOpenFileName(
            self, "Banned Words", self.dialog_path(), "Text (*.txt *.csv);;All (*)"
        )
        if path:
            self.load_banned_words(path)

    def _ask_model(self) -> None:
        dialog = AssistantDialog(self, NAME, self.result.clustering, written_names)
        dialog.succeeded.connect(self._keep_written)
        dialog.open()

    def _keep_written(self, written: WrittenNames) -> None:
        self.written = written
        self.rule = "model"
        self.commit.now()

    def _select(self) -> None:
        self.selection = [self.result.clustering.names[i] for i in self.view.selected_rows()]
        self.update_outputs()

    def report_result(self) -> None:
        source = _SOURCES[self.candidates] if self.phrases is None else "The input"
        self.report_input(
            {
                "Naming rule": _RULES[self.rule],
                "Language model": self.result.clustering.model.help_statement or "none",
                "Phrases counted in": source,
                "Banned words": self.banned_words or "none",
            }
        )
        report_view(self, "Names", self.view)
