"""The Cluster Namer widget."""

import re
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from AnyQt.QtWidgets import QFileDialog, QHBoxLayout
from Orange.data import Domain, StringVariable, Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Input, Msg
from orangecontrib.text.topics import Topic

from ..base.clustering import free_names, positions_of
from ..base.progress import Progress, part
from ..clusters.names import quotes_of, suggested_names, with_names
from ..clusters.placement import Placement
from ..naming.options import NamingOptions
from ..naming.profiles import Profiles
from ..naming.quotes import Quote, as_text
from ..naming.thesis import nearest_to_centroids
from ..tables.building import new_table, select_rows
from ..tables.cluster_columns import safe_names
from ..tables.clustered import ClusteredTable
from ..tables.embedding_columns import sentence_model_of
from ..tables.naming_inputs import read_phrases, thesis_profiles, weights_by_stem
from ..text.meaning import SentenceModel
from . import icon_path
from .common.base import Job, OutputJob, table_input, table_output
from .common.controls import Advanced, Choice, Presets, form, spin
from .common.meaning import AUTOMATIC, DEFAULT, WORDS, Meaning, MeaningWidget
from .common.plots import cluster_colors
from .common.reading import ClustersWidget
from .common.reports import report_settings, report_view
from .common.table_view import Column, TableView
from .common.text_view import summaries_markup, text_view

_RULES = {"contrast": "Most telling phrase", "thesis": "Nearest the centroid"}
_SOURCES = {"cluster": "The cluster's documents", "corpus": "The whole corpus"}


@dataclass(frozen=True, eq=False)
class Result:
    named: Placement
    former_names: list[str]
    top_words: list[dict[str, float]]
    summaries: list[list[Quote]]
    titles: list[str]
    description: str
    notices: tuple[str, ...]
    outputs: dict[str, Table]
    sentence_model: SentenceModel | None
    offer: str = ""

    def clusters(self, selection: list[str]) -> list[int]:
        return positions_of(selection, self.named.names)


def run(
    tables: tuple,
    choices: tuple[str, str, str],
    options: NamingOptions,
    meaning: Meaning,
    keep_terms: bool,
    progress: Progress,
) -> Result:
    data, phrases, centroids = tables
    table = ClusteredTable.read(data, *choices, part(progress, 0, 0.4), needs_text=True)
    documents, former = table.documents, table.result
    notices, weights, model = table.notices, None, former.model
    if centroids is not None:
        weights = weights_by_stem(centroids, former.names, documents.tokens())
        if weights is None:
            notices += (
                "The connected centroids belong to other clusters, or are not made of terms. "
                "The clustering's own centroids are used instead.",
            )
    chosen = None if meaning.choice == AUTOMATIC else meaning.model(documents)
    used = sentence_model_of(model, data) if meaning.choice == AUTOMATIC else chosen
    options = replace(
        options, meaning=used, phrases=None if phrases is None else tuple(read_phrases(phrases))
    )
    profiles = thesis_profiles(former, data, weights) if options.rule == "thesis" else None
    typed = [cluster.name for cluster in model.clusters if cluster.typed]
    naming = part(progress, 0.4, 0.6)
    if profiles is None:
        found = suggested_names(
            former.with_model(replace(model, naming=options)), model.children(None), naming, typed
        )
    else:
        found = nearest_to_centroids(profiles, options, naming)
    top = [
        c.name if c.typed else name.text or c.name
        for c, name in zip(model.children(None), found, strict=True)
    ]
    names = dict(zip(former.ids or [], free_names(top), strict=True))
    clusters = [replace(c, name=names.get(c.id, c.name * c.typed)) for c in model.clusters]
    named = former.with_model(replace(model, clusters=tuple(clusters), naming=options))
    named = replace(with_names(named, part(progress, 0.6, 0.7)), colors=table.given.colors)
    shown = named.model.children(None)
    summaries = quotes_of(named, shown, part(progress, 0.7, 0.9))
    profiles = Profiles(named.units.tokens(), named.unit_memberships(shown))
    words = [profiles.top_words(cluster, options.banned_words, 100) for cluster in range(len(top))]
    texts = {
        "Name": named.names,
        "Cluster": safe_names(named.names),
        "Was": former.names,
        "Runners-up": ["; ".join(name.runners_up) for name in found],
        "Top words": [", ".join(list(own)[:10]) for own in words],
        "Summary": list(map(as_text, summaries)),
    }
    outputs = {
        "data": table.write(named, keep_terms),
        "names": new_table("Names", {"Size": named.sizes}, texts),
    }
    about = table.titles, table.description, notices
    return Result(named, former.names, words, summaries, *about, outputs, chosen)


def selected_outputs(
    selection: list[str], result: Result, progress: Progress
) -> dict[str, Table | None]:
    clusters, named = result.clusters(selection), result.named
    rows = np.flatnonzero(named.memberships[:, clusters].any(axis=1))
    weights: dict[str, float] = {}
    for cluster in clusters or range(len(named.names)):
        for word, weight in result.top_words[cluster].items():
            weights[word] = max(weight, weights.get(word, 0))
    words = sorted(weights, key=lambda word: -weights[word])[:200]
    topic = Topic.from_numpy(
        Domain([], metas=[StringVariable("Word")]),
        np.empty((len(words), 0)),
        metas=np.array(words, object)[:, None],
        W=np.array([weights[word] for word in words]),
        attributes={"topic-method-name": "Cluster Namer"},
    )
    topic.name = "; ".join(named.names[i] for i in clusters) or "All clusters"
    view = summaries_markup(named.names, result.summaries, clusters)
    return {
        "selected_data": select_rows(result.outputs["data"], rows),
        "topic": topic,
        "view": view,
    }


def split_words(text: str) -> list[str]:
    """The entries of a list that is separated by commas, semicolons or line ends."""
    return [word.strip() for word in re.split(r"[,;\t\r\n]", text) if word.strip()]


class OWClusterNamer(ClustersWidget, MeaningWidget):
    name = "Cluster Namer"
    description = "Give each cluster of any clustering a name from its documents."
    icon = icon_path("ClusterNamer")
    priority = 40
    keywords = "label, name, summary, topics"
    EMPTY_HINT = "Connect texts with clusters, for example from Overlapping K-Means or k-Means."

    class Inputs:
        data = table_input("Data", default=True)
        phrases = Input("Phrases", Table)
        centroids = Input("Centroids", Table)

    class Outputs:
        data = table_output("Data", default=True)
        names = table_output("Names", dynamic=False)
        selected_data = table_output("Selected Data")
        topic = table_output("Topic", Topic, dynamic=False)

    class Error(ClustersWidget.Error):
        unreadable = Msg("The list of words cannot be read: {}. Save it as text in UTF-8.")

    VIEW_SETTINGS = MeaningWidget.VIEW_SETTINGS
    RECOMMENDED: ClassVar[dict[str, Any]] = {
        "rule": "contrast",
        "candidates": "cluster",
        "min_frequency": 3,
    }

    rule = Setting("contrast")
    candidates = Setting("cluster")
    min_frequency = Setting(3)
    banned_words = Setting("", schema_only=True)
    selection: list[str] = Setting([], schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.phrases: Table | None = None
        self.centroids: Table | None = None
        box = form(self.controlArea, "Names")
        choices = {
            AUTOMATIC: "As the clustering",
            WORDS: "Words alone",
            DEFAULT: "Words and meaning",
        }
        tip = "A sentence model helps to find the phrase that fits most of the documents."
        self.add_meaning(box, "Judge by:", choices, tip)
        row = QHBoxLayout()
        tip = "No name will have any of these words or phrases. Put commas between them."
        edit = gui.lineEdit(None, self, "banned_words", callback=self.setting_changed, tooltip=tip)
        edit.setPlaceholderText("word, another word")
        edit.setMaxLength(10**7)
        row.addWidget(edit)
        row.addWidget(gui.button(None, self, "Load…", self._ask_for_words, autoDefault=False))
        box.addRow("Banned words:", row)

        self.advanced = Advanced(self.controlArea)
        box = form(self.advanced.body, "")
        tip = "Our rule looks for a telling noun phrase. The other is the rule of the thesis."
        box.addRow("Naming rule:", Choice(self, "rule", _RULES, tip))
        tip = "A phrase's frequency is counted in these documents."
        box.addRow("Count phrases in:", Choice(self, "candidates", _SOURCES, tip))
        tip = "A phrase should occur at least this often. A rarer one is used if no other fits."
        box.addRow("Minimum frequency:", spin(self, "min_frequency", 1, 1000, tip))
        self.presets = Presets(self, "As in the thesis", self.RECOMMENDED | {"rule": "thesis"})
        box.insertRow(0, "Settings:", self.presets)
        gui.rubber(self.controlArea)

        self.view = TableView(lines=2)
        self.view.selected.connect(self._select)
        self.summary = text_view(
            "Select clusters to read typical quotes, and to send their documents."
        )
        self.summary.setMaximumHeight(130)
        self.mainArea.layout().addWidget(self.view, 1)
        self.mainArea.layout().addWidget(self.summary)

    @Inputs.data
    def set_data(self, data: Table | None) -> None:
        self.data = data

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
        options = NamingOptions(
            self.rule, self.candidates, self.min_frequency, banned, self.fuller_names
        )
        tables = self.data, self.phrases, self.centroids
        return partial(run, tables, self.choices(), options, self.chosen_meaning(), self.keep_terms)

    def output_job(self) -> OutputJob:
        return partial(selected_outputs, list(self.selection))

    def show_result(self) -> None:
        super().show_result()
        if self.result is None:
            self.view.set_columns([])
            self.summary.clear()
            return
        named, table = self.result.named, self.result.outputs["names"]
        names = named.names
        self.view.set_columns(
            [
                Column("Name", names, colors=cluster_colors(named), bold=[True] * len(names)),
                Column("Size", named.sizes),
                Column("Other good phrases", table.get_column("Runners-up"), wide=True),
                Column("Top words", table.get_column("Top words"), wide=True),
                Column("Former name", self.result.former_names, order=np.arange(len(names))),
            ]
        )
        self.view.select_rows(self.result.clusters(self.selection))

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

    def _select(self) -> None:
        self.selection = [self.result.named.names[i] for i in self.view.selected_rows()]
        self.update_outputs()

    def send_report(self) -> None:
        if self.result is not None:
            settings = {
                "Input": self.result.description,
                "Naming rule": _RULES[self.rule],
                "Phrases counted in": _SOURCES[self.candidates]
                if self.phrases is None
                else "The input",
                "Banned words": self.banned_words or "none",
            }
            report_settings(self, settings)
            report_view(self, "Names", self.view)
