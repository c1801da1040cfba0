"""The Cluster Explorer widget."""

from functools import partial

import numpy as np
from AnyQt.QtCore import QSize, Qt
from AnyQt.QtGui import QKeySequence
from AnyQt.QtWidgets import QComboBox, QFileDialog, QGridLayout, QPushButton, QSplitter, QTabWidget
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Msg, OWWidget

from ..explore.history import Edit, describe, new_edit
from . import icon_path
from .common.base import Job, OutputJob, table_input, table_output
from .common.controls import search_box
from .common.plots import cluster_colors
from .common.reading import ClustersWidget
from .common.reports import report_settings, report_view
from .common.table_view import Column, TableView
from .common.text_view import Snippets, text_view
from .explorer.browsing import Browse, Listing
from .explorer.drawings import MapView, UpSetView
from .explorer.session import Session


class OWClusterExplorer(ClustersWidget):
    name = "Cluster Explorer"
    description = "See where clusters overlap and why, edit them, and export a page."
    icon = icon_path("ClusterExplorer")
    priority = 50
    keywords = "upset, map, rename, merge, split, html"

    class Inputs:
        data = table_input("Data")

    class Outputs:
        selected_data = table_output("Selected Data", default=True)
        data = table_output("Data")

    class Warning(ClustersWidget.Warning):
        set_aside = Msg(
            "Set aside: edits whose cluster has changed, or cannot be split.\nThey are {}."
        )
        name_in_use = Msg('Another cluster is called "{}". Choose another name, or merge them.')

    class Error(ClustersWidget.Error):
        not_exported = Msg("The page is not saved. {}")

    class Information(OWWidget.Information):
        exported = Msg("The page, with the text of all documents, is in {}")

    VIEW_SETTINGS = (
        *ClustersWidget.VIEW_SETTINGS,
        "edits",
        "mode",
        "query",
        "only_overlaps",
        "tab",
    )

    only_overlaps = Setting(True)
    tab = Setting(0, schema_only=True)
    edits: list[Edit] = Setting([], schema_only=True)
    #: The names of the selected clusters; documents are in "any", "all" or "exactly" those.
    selection: list[str] = Setting([], schema_only=True)
    mode = Setting("any", schema_only=True)
    query = Setting("", schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.listing: Listing | None = None
        self._document: int | None = None
        self._export_to, self._to_newest = "", False
        self._undo = [self.edits[:count] for count in range(len(self.edits))]
        self._redo: list[list[Edit]] = []
        self._add_editor()
        splitter = QSplitter()
        splitter.addWidget(self._drawings())
        splitter.addWidget(self._documents())
        splitter.setSizes([560, 400])
        self.mainArea.layout().addWidget(splitter)
        self.show_result()

    def sizeHint(self) -> QSize:
        return QSize(1280, 660)

    def _add_editor(self) -> None:
        box = gui.vBox(self.controlArea, "Clusters")
        self.cluster_view = TableView()
        self.cluster_view.setMinimumHeight(90)
        self.cluster_view.selected.connect(lambda: self.select(self.cluster_view.selected_rows()))
        self.name_box = QComboBox(editable=True, insertPolicy=QComboBox.NoInsert)
        self.name_box.setSizeAdjustPolicy(QComboBox.AdjustToMinimumContentsLengthWithIcon)
        self.name_box.setCompleter(None)
        self.name_box.setToolTip("Type a name and press Enter, or pick a runner-up.")
        self.name_box.lineEdit().setPlaceholderText("Select a cluster to rename it")
        self.name_box.lineEdit().editingFinished.connect(
            lambda: self.rename(self.name_box.currentText())
        )
        self.name_box.textActivated.connect(self.rename)
        self.cluster_view.doubleClicked.connect(lambda: self.name_box.setFocus(Qt.TabFocusReason))
        grid, self.buttons = QGridLayout(spacing=3), {}
        actions = {
            "Merge": partial(self.edit, "merge"),
            "Split": partial(self.edit, "split"),
            "Discard": partial(self.edit, "discard"),
            "Undo": self.undo,
            "Redo": self.redo,
            "Export…": self._ask_to_export,
            "Forget the edits that are set aside": self.forget_set_aside,
        }
        for place, (title, action) in enumerate(actions.items()):
            self.buttons[title] = QPushButton(title, autoDefault=False)
            self.buttons[title].clicked.connect(lambda _, action=action: action())
            grid.addWidget(self.buttons[title], place // 3, place % 3, 1, 1 if place < 6 else 3)
        self._forget_button = self.buttons[title]
        self.buttons["Undo"].setShortcut(QKeySequence.Undo)
        self.buttons["Redo"].setShortcut(QKeySequence.Redo)
        self.buttons["Export…"].setToolTip("Save a web page for someone who has no Orange.")
        box.layout().addWidget(self.cluster_view, 1)
        box.layout().addWidget(self.name_box)
        box.layout().addLayout(grid)

    def _drawings(self) -> QTabWidget:
        self.map_view, self.upset_view, page = MapView(), UpSetView(), gui.vBox(None, margin=4)
        gui.checkBox(page, self, "only_overlaps", "Only overlaps", callback=self._draw_upset)
        page.layout().addWidget(self.upset_view)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.map_view, "Map")
        self.tabs.addTab(page, "Intersections")
        self.tabs.setCurrentIndex(self.tab)
        self.tabs.currentChanged.connect(partial(setattr, self, "tab"))
        for drawing in (self.map_view, self.upset_view):
            drawing.picked.connect(self.select)
        return self.tabs

    def _documents(self) -> QSplitter:
        self.heading, self.document_text = text_view(""), text_view("")
        self.search = search_box("Search these documents…", self._search)
        self.search.setText(self.query)
        self.document_view = TableView(TableView.SingleSelection)
        self.document_view.selected.connect(self._open_document)
        listed, splitter = gui.vBox(None), QSplitter(Qt.Vertical)
        listed.layout().addWidget(self.search)
        listed.layout().addWidget(self.document_view)
        for part in (self.heading, listed, self.document_text):
            splitter.addWidget(part)
        splitter.setSizes([150, 210, 240])
        return splitter

    @Inputs.data
    def set_data(self, data: Table | None) -> None:
        self.data = data

    def job(self) -> Job | None:
        if self.data is None:
            return None
        return partial(Session.open, self.data, self.choices(), self.fuller_names, self.keep_terms)

    def output_job(self) -> OutputJob:
        state = list(self.edits), list(self.selection), self.mode, self.query.strip()
        return Browse(*state, self._document, self.listing, self._export_to, self._to_newest)

    def select(self, clusters: list[int], mode: str = "any", add: bool = False) -> None:
        if self.listing is not None:
            names = {self.listing.explored.clustering.names[cluster] for cluster in clusters}
            if add and mode == self.mode == "any":
                names ^= set(self.selection)
            self.selection, self.mode, self._document = sorted(names), mode, None
            self._to_newest = False
            self._show_chosen()
            self.update_outputs()

    def rename(self, text: str) -> None:
        """Give the selected cluster a name."""
        name = " ".join(text.split())
        chosen = self._chosen()
        if self.listing is None or len(chosen) != 1 or not name:
            return
        names = self.listing.explored.clustering.names
        self.Warning.name_in_use(name, shown=name in names and name != names[chosen[0]])
        if name not in names:
            self.edit("rename", name)

    def edit(self, action: str, text: str = "") -> None:
        """Rename, merge, split or discard the selected clusters."""
        if self.listing is not None and self._chosen():
            shown = self.listing.explored.clustering
            edit = new_edit(action, self.result.table.documents.keys, shown, self._chosen(), text)
            self.selection, self.mode = [text] if text else [], "any"
            self._to_newest = action in ("merge", "split")
            self._redo.clear()
            self._change_edits([*self.edits, edit], self._undo)

    def undo(self) -> None:
        if self._undo:
            self._change_edits(self._undo.pop(), self._redo)

    def redo(self) -> None:
        if self._redo:
            self._change_edits(self._redo.pop(), self._undo)

    def forget_set_aside(self) -> None:
        if self.listing is not None:
            stale = self.listing.explored.set_aside
            self._change_edits([edit for edit in self.edits if edit not in stale], self._undo)

    def export(self, path: str) -> None:
        """Write the HTML page, in the worker thread."""
        self._export_to = path
        self.update_outputs()

    def show_result(self) -> None:
        super().show_result()
        if self.result is None:
            self.listing = self._document = None
            for view in (self.map_view, self.upset_view, self.heading, self.document_text):
                view.clear()
            for table in (self.cluster_view, self.document_view):
                table.set_columns([])
            self._show_chosen()

    def show_selection(self, view: tuple) -> None:
        former = self.listing
        listing, row, text, exported, problem = view
        self.listing, explored = listing, listing.explored
        if self._to_newest:
            self.selection = sorted(explored.clustering.names[i] for i in listing.clusters)
            self._to_newest = False
        if former is None or former.explored is not explored:
            names, colors = explored.clustering.names, cluster_colors(explored.clustering)
            self.cluster_view.set_columns(
                [
                    Column("Name", names, colors=colors, wide=True),
                    Column("Size", explored.clustering.sizes),
                ]
            )
            self.map_view.draw(explored)
            self._draw_upset()
            aside = "; ".join(map(describe, explored.set_aside))
            self.Warning.set_aside(aside, shown=bool(aside))
        if former is not listing:
            rows = np.arange(len(all_texts := self.result.table.documents.texts))
            texts = Column("Document", Snippets(all_texts), order=rows, wide=True)
            columns = [Column("Row", rows + 1), Column("Strength", listing.strengths), texts]
            self.document_view.set_columns(columns, listing.rows)
            self.heading.setHtml(listing.heading)
            self._show_chosen()
        self.document_view.select_rows([] if row is None else [row])
        self.document_text.setHtml(text)
        self._export_to = ""
        self.Error.not_exported(problem, shown=bool(problem))
        self.Information.exported(exported, shown=bool(exported) and not problem)

    def _chosen(self) -> list[int]:
        names = [] if self.listing is None else self.listing.explored.clustering.names
        return [cluster for cluster, name in enumerate(names) if name in self.selection]

    def _show_chosen(self) -> None:
        chosen, explored = self._chosen(), self.listing and self.listing.explored
        if chosen != self.cluster_view.selected_rows():
            self.cluster_view.select_rows(chosen)
        for drawing in (self.map_view, self.upset_view):
            drawing.show_selection(chosen, self.mode)
        offered = []
        if explored and len(chosen) == 1:
            suggestion = explored.overview.suggestions[chosen[0]]
            offered = [
                explored.clustering.names[chosen[0]],
                suggestion.text,
                *suggestion.runners_up,
            ]
        if not (self.name_box.hasFocus() and offered[:1] == [self.name_box.itemText(0)]):
            self.name_box.clear()  # unless the user is typing there
            self.name_box.addItems(list(dict.fromkeys(offered)))
        self.name_box.setEnabled(len(chosen) == 1)
        n_clusters = len(explored.clustering.names) if explored else 0
        possible = {
            "Merge": len(chosen) > 1,
            "Split": len(chosen) == 1,
            "Discard": 0 < len(chosen) < n_clusters,
            "Undo": bool(self._undo),
            "Redo": bool(self._redo),
            "Export…": explored is not None,
        }
        for title, enabled in possible.items():
            self.buttons[title].setEnabled(enabled)
        self._forget_button.setVisible(bool(explored and explored.set_aside))

    def _draw_upset(self) -> None:
        if self.listing is not None:
            explored = self.listing.explored
            found = (
                explored.overview.overlaps if self.only_overlaps else explored.overview.combinations
            )
            self.upset_view.draw(explored, found)
            self.upset_view.show_selection(self._chosen(), self.mode)

    def _change_edits(self, edits: list[Edit], history: list[list[Edit]]) -> None:
        history.append(self.edits)
        self.edits = edits
        self.update_outputs()

    def _search(self, query: str) -> None:
        self.query = query
        self.update_outputs()

    def _open_document(self) -> None:
        self._document = next(iter(self.document_view.selected_rows()), None)
        self.update_outputs()

    def _ask_to_export(self) -> None:
        path, _ = QFileDialog.getSaveFileName(
            self, "Export a Page", "clusters.html", "HTML (*.html)"
        )
        if path:
            self.export(path if path.lower().endswith((".html", ".htm")) else f"{path}.html")

    def send_report(self) -> None:
        if self.listing is not None:
            made = [describe(e) for e in self.edits if e not in self.listing.explored.set_aside]
            report_settings(
                self, {"Input": self.result.description, "Edits": "; ".join(made) or "none"}
            )
            report_view(self, "Clusters", self.cluster_view)
            self.report_plot("Map", self.map_view.scene())
            self.report_plot("Intersections", self.upset_view.scene())
