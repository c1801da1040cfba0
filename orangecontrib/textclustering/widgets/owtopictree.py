"""The Topic Tree widget."""

from dataclasses import dataclass, field
from functools import partial
from html import escape
from itertools import islice

import numpy as np
from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QSplitter
from Orange.data import Table
from Orange.widgets.settings import Setting

from ..base.arrays import Ints, largest
from ..base.errors import InputError
from ..base.progress import Progress
from ..tables.building import select_rows
from ..tables.documents import read_documents
from ..tables.read_clusters import ClusterColumns, find_clusterings
from ..tables.topic_trees import TableTopics, topics_table
from ..text import get_language
from ..text.parts_of_speech import Tagger
from ..topics import CutOff, Topic
from . import icon_path
from .common.base import Job, OutputJob, table_input, table_output
from .common.controls import Choice, form, search_box
from .common.reading import TopicsWidget
from .common.reports import report_settings
from .common.table_view import Column, TableView
from .common.text_view import HIGHLIGHT, MAX_SHOWN, Snippets, marked_text, text_view
from .common.tree_view import TreeView, visible_trees

_SCOPES = {"": "The documents selected below"}
_MAX_TOPICS = 20_000  # in all trees together
_SHOWN_DOCUMENTS = 3


@dataclass(frozen=True, eq=False)
class Forest:
    """The trees for one choice of documents."""

    documents: dict[str, Ints]
    trees: dict[str, list[Topic]]
    table: Table | None


@dataclass(frozen=True, eq=False)
class Result:
    data: Table
    found: TableTopics
    texts: list[str]
    clusterings: dict[str, ClusterColumns]
    description: str
    notices: tuple[str, ...]
    _last: dict[tuple, Forest] = field(default_factory=dict)

    def forest(self, scope: str, documents: list[int], progress: Progress) -> Forest:
        """A tree for each cluster of a clustering, or one for some documents, or for all."""
        key = scope, tuple(documents)
        if key not in self._last:
            rows = np.array([row for row in documents if row < len(self.texts)], int)
            groups: dict[str, Ints] = (
                {"Selected": rows} if len(rows) else {"All": np.arange(len(self.texts))}
            )
            if scope in self.clusterings:
                clustering = self.clusterings[scope](self.data)
                members = map(np.flatnonzero, clustering.memberships.T)
                groups = dict(zip(clustering.names, members, strict=True))
            trees: dict[str, list[Topic]] = {}
            for title, rows in groups.items():
                progress(len(trees) / len(groups))
                trees[title] = self.found.topics.tree(rows, _MAX_TOPICS // len(groups) + 1)
            self._last.clear()
            self._last[key] = Forest(groups, trees, topics_table(trees))
        return self._last[key]


def run(data: Table, choice: str, language: str, cutoff: CutOff, progress: Progress) -> Result:
    found = TableTopics.find(read_documents(data, choice, language), cutoff, progress)
    if not found.topics.keys:
        raise InputError("No document has a noun phrase. Check the text column and the language.")
    clusterings = {columns.title: columns for columns in find_clusterings(data)}
    return Result(
        data, found, list(found.documents.texts), clusterings, found.description, found.notices
    )


def explore(
    scope: str,
    documents: list[int],
    chosen: list[list[str]],
    query: str,
    result: Result,
    progress: Progress,
) -> dict:
    forest, topics = result.forest(scope, documents, progress), result.found.topics
    column_of = {key: column for column, key in enumerate(topics.keys)} if chosen else {}
    weights, wanted = np.zeros(len(topics)), []
    for title, key in chosen:
        if title in forest.documents and key in column_of:
            rows = forest.documents[title]
            weights[rows] += topics.weights[rows][:, column_of[key]].toarray().ravel()
            wanted.append(topics.words(column_of[key]))
    rows = np.flatnonzero(weights)
    shown = (
        rows[largest(weights[rows], _SHOWN_DOCUMENTS)]
        if wanted
        else forest.documents.get("Selected", rows)
    )
    texts = [_highlighted(result, row, wanted) for row in shown[:_SHOWN_DOCUMENTS]]
    if len(rows) > _SHOWN_DOCUMENTS:
        texts.append(f"and {len(rows) - _SHOWN_DOCUMENTS:,} more documents")
    return {
        "topics": forest.table,
        "selected_data": select_rows(result.data, rows),
        "view": (forest, query, visible_trees(forest.trees, query), "<hr/>".join(texts)),
    }


def _highlighted(result: Result, row: int, topics: list[frozenset[str]]) -> str:
    """A text in which words are marked wherever all those of a topic stand close together."""
    text = result.texts[row]
    words = Tagger(get_language(result.found.reader.language)).find_words(text[:MAX_SHOWN])
    stems = [stem for *_, stem in words]
    marks = [
        (start, end, HIGHLIGHT, 0.45)
        for index, (start, end, stem) in enumerate(words)
        for topic in topics
        if stem in topic
        and topic <= set(stems[max(index - len(topic) - 1, 0) : index + len(topic) + 2])
    ]
    return f"<b>Row {row + 1}</b><br/>{marked_text(text, marks)}"


class OWTopicTree(TopicsWidget):
    name = "Topic Tree"
    description = "Show the weighted noun phrases of documents or clusters, like a book's index."
    icon = icon_path("TopicTree")
    priority = 60
    keywords = "noun phrases, keywords, index, voronkov"

    class Inputs:
        data = table_input("Data")

    class Outputs:
        topics = table_output("Topics", default=True, dynamic=False)
        selected_data = table_output("Selected Data")

    VIEW_SETTINGS = (*TopicsWidget.VIEW_SETTINGS, "scope", "documents")

    #: "" for the selected documents, or the title of a clustering.
    scope = Setting("", schema_only=True)
    documents: list[int] = Setting([], schema_only=True)
    selection: list[list[str]] = Setting([], schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        box = form(self.controlArea, "Show the topics of")
        box.addRow(Choice(self, "scope", _SCOPES, callback=self._scope_changed))
        self.document_view = TableView()
        self.document_view.setToolTip("If you select none, the tree shows all the documents.")
        self.document_view.setMinimumHeight(120)
        self.document_view.selected.connect(self._documents_changed)
        box.addRow(self.document_view)

        self.search = search_box("Search topics…", lambda _: self.update_outputs())
        self.tree = TreeView()
        self.tree.selected.connect(self._select)
        self.text = text_view("Select a topic to see it in the texts.")
        splitter = QSplitter(Qt.Horizontal)
        splitter.addWidget(self.tree)
        splitter.addWidget(self.text)
        splitter.setSizes([360, 320])
        self.mainArea.layout().addWidget(self.search)
        self.mainArea.layout().addWidget(splitter, 1)
        self._shown: tuple[Forest, str] | None = None

    @Inputs.data
    def set_data(self, data: Table | None) -> None:
        if self.data is not None:  # row numbers mean nothing in other data
            self.documents = []
        self.data = data

    def job(self) -> Job | None:
        if self.data is None:
            return None
        return partial(run, self.data, self.source, self.language, self.cutoff())

    def output_job(self) -> OutputJob:
        choices = self.scope, list(self.documents), list(self.selection)
        return partial(explore, *choices, self.search.text())

    def show_result(self) -> None:
        super().show_result()
        self.show_selection(None)
        if self.result is None:
            self.document_view.set_columns([])
            return
        rows = np.arange(len(self.result.texts))
        texts = Column("Document", Snippets(self.result.texts), order=rows, wide=True)
        self.document_view.set_columns([Column("Row", rows + 1), texts])
        self.document_view.select_rows(self.documents)
        titles = {title: f'Each group in "{title}"' for title in self.result.clusterings}
        titles |= {"Cluster": "Each cluster"} if "Cluster" in titles else {}
        self.controls.scope.set_items(_SCOPES | titles)
        self.document_view.setEnabled(self.scope not in titles)

    def show_selection(self, view: tuple | None) -> None:
        forest, query, trees, text = view or (None, "", {}, "")
        if self._shown != (forest, query):
            self._shown = None if forest is None else (forest, query)
            is_small = sum(map(len, trees.values())) < 200
            self.tree.show_trees(trees, self.selection, open_=is_small or bool(query))
        self.text.setHtml(text)

    def _scope_changed(self) -> None:
        self.document_view.setEnabled(not self.scope)
        self.selection = []
        self.update_outputs()

    def _documents_changed(self) -> None:
        self.documents, self.selection = self.document_view.selected_rows(), []
        self.update_outputs()

    def _select(self) -> None:
        self.selection = self.tree.chosen()
        self.update_outputs()

    def send_report(self) -> None:
        if self.result is not None:
            cutoff = f"{self.controls.cutoff_rule.currentText()}: {self.cutoff_value}"
            report_settings(self, {"Input": self.result.description, "Topics kept": cutoff})
            lines = "\n".join(islice(self.tree.lines(), 200))
            self.report_raw("Topics", f"<pre>{escape(lines)}</pre>")
