"""The Cluster Explorer widget."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from AnyQt.QtCore import QSize, Qt
from AnyQt.QtGui import QCursor, QKeySequence
from AnyQt.QtWidgets import (
    QAction,
    QFileDialog,
    QHBoxLayout,
    QInputDialog,
    QMenu,
    QSplitter,
    QTabWidget,
)
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Msg, OWWidget

from ..clusters.model import Cluster
from ..legacy.edits import describe
from ..review.groups import percent
from ..text.meaning import MissingModelError
from . import icon_path
from .common.base import Job, OutputJob, table_input, table_output
from .common.controls import Choice, plain_label, search_box
from .common.download import Offer
from .common.reports import report_settings, report_tree
from .common.text_view import text_view
from .explorer import steps, views
from .explorer.browsing import Browse, View
from .explorer.dialogs import NewCluster
from .explorer.documents import DocumentList
from .explorer.drawings import MapView, UpSetView
from .explorer.export_steps import Draft
from .explorer.exporting import ExportingWidget
from .explorer.session import Session
from .explorer.tree import ALL, NONE, ClusterTree
from .explorer.window import Banner, Details, NameBox, button_grid

_LEVELS = {"broad": "Broad clusters", "fine": "Finest clusters"}
_MAP, _INTERSECTIONS, _DOCUMENT, _CLUSTER = range(4)
_CLUSTERS_FILE = "Saved clusters (*.clusters);;All files (*)"


class OWClusterExplorer(ExportingWidget):
    name = "Cluster Explorer"
    description = "Read, correct and keep clusters, and export a workbook or a page."
    icon = icon_path("ClusterExplorer")
    priority = 50
    keywords = "edit, code, search, upset, map, rename, merge, split, html, excel"

    class Inputs:
        data = table_input("Data")

    class Outputs:
        selected_data = table_output("Selected Data", default=True)
        data = table_output("Data")

    class Warning(ExportingWidget.Warning):
        not_done = Msg("{}")
        waiting = Msg("These edits are kept until their documents are in the data: {}.")

    class Information(OWWidget.Information):
        done = Msg("{}")

    graph_name = "shown_drawing"
    VIEW_SETTINGS = (
        *ExportingWidget.VIEW_SETTINGS,
        *"mode query order level only_overlaps tab".split(),
    )

    only_overlaps = Setting(True)
    tab = Setting(_MAP, schema_only=True)
    level = Setting("broad", schema_only=True)
    #: These four are a `views.Choice`.
    selection: list[str] = Setting([], schema_only=True)
    mode = Setting("any", schema_only=True)
    query = Setting("", schema_only=True)
    order = Setting("typical", schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.listing: views.Listing | None = None
        self._row: int | None = None
        self._renamed: tuple | None = None
        self._to_open: set[int] = set()
        self.banner, self.offer = (
            Banner(partial(self.do, Session.taking_upstream), partial(self.do, steps.keep_own)),
            Offer(),
        )
        self.offer.downloaded.connect(lambda: self.commit.now())
        self.offer.declined.connect(partial(self.do, steps.by_words))
        self._add_clusters()
        splitter = QSplitter()
        splitter.addWidget(self._documents())
        splitter.addWidget(self._side())
        splitter.setSizes([490, 480])
        for part in (self.banner, self.offer):
            self.mainArea.layout().addWidget(part)
        self.mainArea.layout().addWidget(splitter, 1)
        self.show_result()

    @classmethod
    def migrate_settings(cls, settings: dict, version: int | None) -> None:
        super().migrate_settings(settings, version)
        if settings.get("order") == "offered":
            settings["order"] = "typical"

    def sizeHint(self) -> QSize:
        return QSize(1350, 700)

    def _add_clusters(self) -> None:
        self.tree, self.name_box, self.fit_note, page = (
            ClusterTree(),
            NameBox(),
            plain_label(),
            gui.vBox(None, margin=4),
        )
        self.tree.selected.connect(lambda: self.select_ids(self.tree.chosen()))
        self.tree.documents_dropped.connect(lambda id_, add: self.place(id_, add=add))
        self.tree.clusters_dropped.connect(self.move_clusters)
        self.name_box.named.connect(self.rename)
        actions: dict[str, tuple[Callable[[], object], str]] = {
            "New…": (
                self.ask_for_cluster,
                "From a name, keywords or examples; or from the hits of the search.",
            ),
            "Split": (
                self.split,
                "Find the subjects inside a cluster, or among the documents in none.",
            ),
            "Merge": (self.merge, "Make one cluster of the selected ones."),
            "Group": (
                self.group,
                "Put several clusters under a new one, or let one's parts take its place.",
            ),
            "Discard": (self.discard, "Drop the clusters. Their rows stay in the data."),
            "Ignore…": (self._ask_for_words, "Words that are to neither name nor attract."),
            "Undo": (self.undo, ""),
            "Redo": (self.redo, ""),
            "Save…": (
                self._ask_to_save,
                "Save Clusters: the model, without documents, for other data.",
            ),
            "Load…": (self._ask_to_load, "Load Clusters, and place these documents in them."),
            "Export…": (
                self.ask_to_export,
                "A workbook or a page, for someone with no Orange.",
            ),
        }
        grid, self.buttons = button_grid(actions, 4)
        self.buttons["Undo"].setShortcut(QKeySequence.Undo)
        self.buttons["Redo"].setShortcut(QKeySequence.Redo)
        self._act(self.tree, "Rename", "F2", lambda: self.name_box.setFocus(Qt.TabFocusReason))
        self._act(
            self.tree, "Move Under…", "Ctrl+M", partial(self._pick, self.move_clusters, "The top")
        )
        self.tree.setContextMenuPolicy(Qt.ActionsContextMenu)
        page.layout().addWidget(self.tree, 1)
        page.layout().addWidget(self.fit_note)
        page.layout().addWidget(self.name_box)
        page.layout().addLayout(grid)
        self.input_form.addRow(
            "Send:",
            Choice(
                self,
                "level",
                _LEVELS,
                "The level of the tree that the output has.",
                self.update_outputs,
            ),
        )
        tabs = QTabWidget(minimumWidth=350)
        tabs.addTab(page, "Clusters")
        tabs.addTab(self.input_form.parentWidget(), "Input and output")
        self.controlArea.layout().addWidget(tabs, 1)

    def _documents(self) -> Any:
        page, row = gui.vBox(None), QHBoxLayout()
        self.search = search_box('Search: words, "a phrase", OR, NOT, ~meaning', self._search)
        self.search.setText(self.query)
        self.heading, self.document_view = plain_label(), DocumentList()
        self.document_view.selected.connect(self._open_document)
        row.addWidget(self.search, 1)
        row.addWidget(
            Choice(self, "order", views.ORDERS, "Which documents are listed.", self.update_outputs)
        )
        actions: dict[str, tuple[Callable[[], object], str]] = {
            "Move to…": (partial(self._pick, self.place, "No cluster"), "M"),
            "Add to…": (partial(self._pick, partial(self.place, add=True), ""), "A"),
            "Remove": (partial(self.place, None), "Del"),
            "Confirm": (self.confirm, "C"),
            "Make Cluster…": (partial(self.ask_for_cluster, True), "N"),
        }
        for title, (action, key) in actions.items():
            self._act(self.document_view, title, key, action)
        tips = {
            title: (action, f"The selected documents. Key: {key}")
            for title, (action, key) in actions.items()
        }
        grid, buttons = button_grid(tips, 5)
        self.buttons |= buttons
        page.layout().addLayout(row)
        page.layout().addWidget(self.heading)
        page.layout().addWidget(self.document_view, 1)
        page.layout().addLayout(grid)
        return page

    def _side(self) -> QTabWidget:
        self.map_view, self.upset_view, page = MapView(), UpSetView(), gui.vBox(None, margin=4)
        gui.checkBox(page, self, "only_overlaps", "Only overlaps", callback=self._draw_upset)
        page.layout().addWidget(self.upset_view)
        self.document_text, self.details, self.tabs = text_view(""), Details(), QTabWidget()
        parts = self.map_view, page, self.document_text, self.details
        for part, title in zip(parts, ("Map", "Intersections", "Document", "Cluster"), strict=True):
            self.tabs.addTab(part, title)
        self.tabs.setCurrentIndex(self.tab)
        self.tabs.currentChanged.connect(partial(setattr, self, "tab"))
        for drawing in (self.map_view, self.upset_view):
            drawing.picked.connect(self.select)
        self.details.strictness.valueChanged.connect(lambda value: self.set_strictness(value / 10))
        self.details.note.finished.connect(self._store_note)
        return self.tabs

    def _act(self, view: Any, title: str, key: str, action: Callable[[], object]) -> None:
        view.addAction(
            QAction(
                title,
                view,
                shortcut=QKeySequence(key),
                shortcutContext=Qt.WidgetShortcut,
                triggered=lambda: action(),
            )
        )

    @property
    def shown_drawing(self) -> Any:
        """For Save Image."""
        return (self.upset_view if self.tab == _INTERSECTIONS else self.map_view).scene()

    @Inputs.data
    def set_data(self, data: Table | None) -> None:
        self.data = data

    def job(self) -> Job | None:
        if self.data is None:
            return None
        return partial(Session.open, self.data, self.choices(), self.fuller_names, self.keep_terms)

    def output_job(self) -> OutputJob:
        choice = views.Choice(tuple(self.selection), self.mode, self.query.strip(), self.order)
        return Browse(
            self.kept,
            self.old_edits(),
            list(self.pending),
            choice,
            self.level,
            self._row,
            self.listing,
        )

    # What is selected

    def select(self, clusters: list[int], mode: str = "any", add: bool = False) -> None:
        """By their positions at the top."""
        if self.listing is not None:
            names = {self.listing.explored.clustering.names[cluster] for cluster in clusters}
            self._select(
                names ^ set(self.selection) if add and mode == self.mode == "any" else names, mode
            )

    def select_ids(self, ids: list[int]) -> None:
        names = {cluster.name for cluster in self._clusters() if cluster.id in ids}
        self._select(names, "none" if ids == [NONE] else "any")

    def chosen(self) -> list[int]:
        """The ids of the selected clusters."""
        return [cluster.id for cluster in self._clusters() if cluster.name in self.selection]

    def _clusters(self) -> tuple[Cluster, ...]:
        return (
            () if self.listing is None else self.listing.explored.clustering.cluster_model.clusters
        )

    def _select(self, names: set[str], mode: str) -> None:
        self._store_note()
        self.selection, self.mode, self._row = sorted(names), mode, None
        self._show_chosen()
        self.update_outputs()

    # Edits

    def rename(self, text: str) -> None:
        ids, name = self.chosen(), " ".join(text.split())
        if len(ids) == 1 and name and [name] != self.selection and (ids, name) != self._renamed:
            self._renamed = ids, name  # Enter sends it twice
            self.edit(lambda result, _: result.rename(ids[0], name))

    def merge(self) -> None:
        ids = self.chosen()
        self.edit(lambda result, progress: result.merge(ids, progress))

    def split(self) -> None:
        ids = self.chosen()
        self._to_open = set(ids)
        self.edit(
            lambda result, progress: (
                result.split(ids[0], progress=progress)
                if ids
                else result.cluster_rest(progress=progress)
            )
        )

    def group(self) -> None:
        ids = self.chosen()
        self.edit(
            lambda result, progress: (
                result.group(ids, progress) if ids[1:] else result.ungroup(ids[0])
            )
        )

    def discard(self) -> None:
        ids = self.chosen()
        self.edit(lambda result, _: result.discard(ids))

    def move_clusters(self, parent: int) -> None:
        if ids := self.chosen():
            self.edit(lambda result, _: result.move_under(ids, parent if parent >= 0 else None))

    def set_strictness(self, value: float) -> None:
        for id_ in self.chosen()[:1]:
            self.edit(lambda result, _, id_=id_: result.with_strictness(id_, value))  # type: ignore[misc]

    def _store_note(self) -> None:
        cluster, note = self.details.cluster, self.details.note.toPlainText().strip()
        if cluster is not None and note != cluster.note:
            self.details.cluster = replace(cluster, note=note)
            self.edit(lambda result, _: result.annotate(cluster.id, note))

    def place(self, target: int | None, add: bool = False) -> None:
        """Move the selected documents out of the selected clusters: to another, or just out."""
        rows, to = (
            self.document_view.selected_rows(),
            [] if target is None or target < 0 else [target],
        )
        away = [] if add else None if target in (ALL, NONE) else self.chosen() or None
        if rows:
            self._step_past(rows)
            self.edit(lambda result, _: result.move(rows, to, away))

    def confirm(self) -> None:
        """Say that the selected documents are right where they are."""
        if rows := self.document_view.selected_rows():
            self._step_past(rows)
            self.edit(lambda result, _: result.confirm(rows))

    def _step_past(self, rows: list[int]) -> None:
        """So that a user can go on down the list by keyboard."""
        shown = self.document_view.shown_rows.tolist()
        after = shown[max(map(shown.index, set(rows[-50:]) & set(shown)), default=-1) + 1 :]
        self._row = next((row for row in after[: len(rows) + 1] if row not in set(rows)), None)

    def ask_for_cluster(self, from_selected: bool = False) -> None:
        rows = self.document_view.selected_rows() if from_selected else []
        if not from_selected and self.listing is not None and self.listing.found is not None:
            rows = self.listing.rows.tolist()
        dialog = self.dialog = NewCluster(self, self.query.strip('~" '), len(rows))

        def make() -> None:
            name, examples = dialog.name.text(), dialog.lines()
            self.edit(
                lambda result, progress: (
                    result.add_from(rows, name, progress)
                    if rows
                    else result.add_known({name: examples}, progress)
                )
            )

        dialog.accepted.connect(make)
        dialog.ask()

    def ignore(self, words: list[str]) -> None:
        self.edit(lambda result, progress: result.ignore(words, progress))

    def _ask_for_words(self) -> None:
        text, is_ok = QInputDialog.getText(self, "Ignore Words", "Words, with commas between them:")
        if is_ok and text.strip():
            self.ignore(text.split(","))

    def _pick(self, action: Callable[[int], None], other: str) -> None:
        """A menu of all clusters."""
        menu = self.dialog = QMenu(self)
        menu.setAttribute(Qt.WA_DeleteOnClose)
        menus: dict[int | None, QMenu] = {None: menu}
        for id_, item in self.tree.rows.items():
            if id_ >= 0:
                cluster, title = (
                    next(c for c in self._clusters() if c.id == id_),
                    item.text(0).replace("&", "&&"),
                )
                if item.childCount():
                    menus[id_] = menus[cluster.parent].addMenu(title)
                menus.get(id_, menus[cluster.parent]).addAction(title, partial(action, id_))
        if other:
            menu.addAction(other, partial(action, ALL))
        menu.popup(QCursor.pos())

    # Files

    def save_clusters(self, path: str) -> None:
        self.do(partial(steps.save, path))

    def load_clusters(self, path: str) -> None:
        self.do(partial(steps.load, path))

    def _ask_to_save(self) -> None:
        if path := QFileDialog.getSaveFileName(
            self, "Save Clusters", "my.clusters", _CLUSTERS_FILE
        )[0]:
            self.save_clusters(path)

    def _ask_to_load(self) -> None:
        if path := QFileDialog.getOpenFileName(self, "Load Clusters", "", _CLUSTERS_FILE)[0]:
            self.load_clusters(path)

    # Showing

    def show_result(self) -> None:
        super().show_result()
        if self.result is None:
            self.listing = self._row = None
            for view in (
                self.map_view,
                self.upset_view,
                self.heading,
                self.document_text,
                self.fit_note,
            ):
                view.clear()
            self.tree.show_listing(None)
            self.document_view.show_listing(None)
            self.banner.hide()
            self._show_chosen()

    def show_selection(self, view: View) -> None:
        former, listing, explored = self.listing, view.listing, view.listing.explored
        self.listing, self._renamed = listing, None
        self.take_in(view)
        self.offer.offer("")
        if len(view.states) > 1 or former is None:
            self.selection = sorted(
                explored.everything.names[i] for i in listing.clusters
            ) or self.selection * (former is None)
            self.mode, self.order = listing.choice.mode, listing.choice.order
            self._show_query(listing.choice.query if len(view.states) > 1 else self.query)
        if former is None or former.explored is not explored:
            self.map_view.draw(explored)
            self._draw_upset()
            total = len(explored.decided)
            left = (explored.clustering.strongest < 0).sum()
            self.fit_note.setText(
                f"{percent(left / total)} fit nowhere, "
                f"and {percent(explored.n_poor / total)} fit poorly."
            )
        if former is not listing:
            if former is None or former.explored is not explored or former.hits is not listing.hits:
                self.tree.show_listing(listing, self._to_open)
            self._to_open = set()
            self.document_view.show_listing(listing)
            self.heading.setText(listing.heading)
        if view.row not in self.document_view.selected_rows():
            self.document_view.select_rows(
                [] if view.row is None else [view.row], make_current=True
            )
        self.document_text.setHtml(view.document)
        self.banner.setVisible(
            bool(self.kept.model and self.result.basis and self.basis != self.result.basis)
        )
        self._show_chosen()
        self._show_answers(view)

    def on_exception(self, ex: Exception) -> None:
        super().on_exception(ex)
        if isinstance(ex, MissingModelError):
            self.offer.offer_remedy(ex)
        else:
            self.pending.clear()
        self._show_chosen()

    def onDeleteWidget(self) -> None:
        self.offer.shutdown()
        super().onDeleteWidget()

    def _show_answers(self, view: View) -> None:
        waiting = "; ".join(describe(self.edits[position]) for position in self.waiting or ())
        self.Warning.waiting(waiting, shown=bool(waiting))
        self.Warning.not_done(view.problem, shown=bool(view.problem))
        self.Information.done.clear()
        for answer in view.answers:
            if isinstance(answer, Draft):
                self.review(answer)
            else:
                self.Information.done(answer)

    def _show_chosen(self) -> None:
        ids, listing = self.chosen(), self.listing
        self.tree.choose(ids or [NONE if self.mode == "none" else ALL])
        top = [] if listing is None else listing.explored.clustering.ids or []
        for drawing in (self.map_view, self.upset_view):
            drawing.show_selection(
                [place for place, id_ in enumerate(top) if id_ in ids], self.mode
            )
        single = next((c for c in self._clusters() if [c.id] == ids), None)
        is_current = listing is not None and list(listing.choice.names) == self.selection
        about = (listing.runners_up, listing.description) if listing and is_current else ([], "")
        self.name_box.offer([single.name, *about[0]] if single else [])
        self.details.show_cluster(single, about[1])
        has_parts = single is not None and any(c.parent == single.id for c in self._clusters())
        possible = dict.fromkeys(self.buttons, listing is not None) | {
            "Split": single is not None or (listing is not None and self.mode == "none"),
            "Merge": len(ids) > 1,
            "Group": len(ids) > 1 or has_parts,
            "Discard": bool(ids) and not set(ids) >= set(top),
            "Undo": bool(self.past),
            "Redo": bool(self.future),
            "Load…": self.data is not None,
        }
        for title, enabled in possible.items():
            self.buttons[title].setEnabled(enabled)
        self.buttons["Group"].setText("Ungroup" if has_parts else "Group")

    def _draw_upset(self) -> None:
        if self.listing is not None:
            explored = self.listing.explored
            self.upset_view.draw(
                explored, explored.overlaps if self.only_overlaps else explored.combinations
            )

    def _show_query(self, query: str) -> None:
        if query != self.query.strip():
            self.query = query
            self.search.blockSignals(True)
            self.search.setText(query)
            self.search.blockSignals(False)

    def _search(self, query: str) -> None:
        self.query = query
        self.update_outputs()

    def _open_document(self) -> None:
        rows = self.document_view.selected_rows()
        if rows and self._row not in rows:
            self._row = rows[0]
            self.tabs.setCurrentIndex(_DOCUMENT)
            self.update_outputs()

    def send_report(self) -> None:
        if self.listing is not None:
            whose = (
                "The workflow's own, as edited or loaded" if self.kept.model else "From upstream"
            )
            report_settings(self, {"Input": self.result.description, "Clusters": whose})
            report_tree(self, "Clusters", self.tree)
            self.report_plot("Map", self.map_view.scene())
            self.report_plot("Intersections", self.upset_view.scene())
