"""The Topic Tree widget."""

from functools import partial
from html import escape
from itertools import islice

import numpy as np
from AnyQt.QtCore import Qt
from Orange.data import Table
from Orange.widgets.settings import Setting

from ..base.arrays import largest
from ..base.progress import Progress
from ..base.wording import MAX_SHOWN
from ..tables.building import select_rows
from ..tables.topic_trees import Forest, TopicTrees
from ..topics.tree import prune
from . import icon_path
from .common.base import Job, OutputJob, table_output
from .common.controls import Choice, form, search_box, splitter
from .common.reading import TopicsWidget
from .common.table_view import Column, TableView
from .common.text_view import HIGHLIGHT, Snippets, marked_text, text_view
from .common.tree_view import TreeView

_SCOPES = {"": "The documents selected below"}
_SHOWN_TOPICS = 2000  # in all trees together
_SHOWN_DOCUMENTS = 3


def explore(
    scope: str,
    documents: list[int],
    chosen: list[list[str]],
    query: str,
    found: TopicTrees,
    progress: Progress,
) -> dict:
    """Prepare the outputs and the views for the chosen documents and topics."""
    forest = found.forest(scope, documents, progress)
    weights = forest.weights(chosen)
    rows = np.flatnonzero(weights)
    shown = rows[largest(weights[rows])] if chosen else forest.groups.get("Selected", rows)
    texts = []
    for row in shown[:_SHOWN_DOCUMENTS]:
        spans = found.spans(found.texts[row][:MAX_SHOWN], [key for _, key in chosen])
        marks = [(*span, HIGHLIGHT, 0.45) for span in spans]
        texts.append(f"<b>Row {row + 1}</b><br/>{marked_text(found.texts[row], marks)}")
    if len(rows) > _SHOWN_DOCUMENTS:
        texts.append(f"and {len(rows) - _SHOWN_DOCUMENTS:,} more documents")
    trees = {
        title: prune(tree, query, _SHOWN_TOPICS // len(forest.trees) + 1)
        for title, tree in forest.trees.items()
    }
    return {
        "topics": forest.table,
        "selected_data": select_rows(found.data, rows),
        "view": (forest, query, trees, "<hr/>".join(texts)),
    }


class OWTopicTree(TopicsWidget):
    name = "Topic Tree"
    description = "Show the weighted noun phrases of documents or clusters, like a book's index."
    icon = icon_path("TopicTree")
    priority = 60
    keywords = "noun phrases, keywords, index, voronkov"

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
        self.mainArea.layout().addWidget(self.search)
        self.mainArea.layout().addWidget(
            splitter(Qt.Horizontal, {self.tree: 360, self.text: 320}), 1
        )
        self._shown: tuple[Forest, str] | None = None

    def set_data(self, data: Table | None) -> None:
        if self.data is not None:  # row numbers mean nothing in other data
            self.documents = []
        self.data = data

    def job(self) -> Job | None:
        return self.job_on_documents(TopicTrees, self.cutoff())

    def output_job(self) -> OutputJob:
        choices = self.scope, list(self.documents), list(self.selection)
        return partial(explore, *choices, self.search.text().strip().lower())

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
        if "Cluster" in titles:
            titles["Cluster"] = "Each cluster"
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
        self.documents = self.document_view.selected_rows()
        self.selection = []
        self.update_outputs()

    def _select(self) -> None:
        self.selection = self.tree.chosen()
        self.update_outputs()

    def report_result(self) -> None:
        cutoff = f"{self.controls.cutoff_rule.currentText()}: {self.cutoff_value}"
        self.report_input({"Topics kept": cutoff})
        lines = "\n".join(islice(self.tree.lines(), 200))
        self.report_raw("Topics", f"<pre>{escape(lines)}</pre>")
