"""The part of Cluster Explorer that puts its views and controls together."""

from functools import partial

from AnyQt.QtCore import QSize
from AnyQt.QtWidgets import (
    QGridLayout,
    QHBoxLayout,
    QMenu,
    QSplitter,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)
from Orange.widgets import gui
from Orange.widgets.settings import Setting

from ...text.meaning.choice import AUTOMATIC, WORDS
from ..common.controls import Choice, plain_label, search_box
from ..common.download import Offer
from ..common.text_view import text_view
from . import steps
from .bars import Banner, ChangeBar, RecoveryBar
from .checking import CheckingWidget
from .commands import push_button
from .drawings import MapView, UpSetView
from .listing import ORDERS, TONES
from .menus import enable_commands, make_buttons, make_commands
from .session import Session
from .shares_pane import SharesPane

#: The tabs beside the documents, in the order in which they are shown, by their stored numbers.
MAP, INTERSECTIONS, DOCUMENT, CLUSTER, SHARES = range(5)
_TABS = {
    SHARES: "Shares",
    DOCUMENT: "Document",
    CLUSTER: "Cluster",
    MAP: "Map",
    INTERSECTIONS: "Intersections",
}
_LEVELS = {"broad": "Clusters at the top", "fine": "Finest subclusters"}
_MEANINGS = {AUTOMATIC: "Automatic", WORDS: "Words alone"}


class WindowWidget(CheckingWidget, openclass=True):
    VIEW_SETTINGS = (
        *CheckingWidget.VIEW_SETTINGS,
        *"level only_overlaps tab shown_columns rating".split(),
    )

    #: For clusters that are found here.
    meaning = Setting(AUTOMATIC, schema_only=True)
    level = Setting("broad", schema_only=True)
    tab = Setting(SHARES, schema_only=True)
    only_overlaps = Setting(True)
    shown_columns: list[str] = Setting([], schema_only=True)
    rating = Setting("", schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.commands = make_commands(self)
        self.buttons = make_buttons(self.commands)
        self.banner = Banner(
            partial(self.do, Session.taking_upstream), partial(self.do, steps.keep_own)
        )
        self.recovery_bar = RecoveryBar(self._recover, self._discard_unsaved)
        self.change_bar, self.offer = ChangeBar(self._list_change, self.undo), Offer()
        self._add_control_area()
        splitter = QSplitter(childrenCollapsible=False)
        splitter.addWidget(self._documents())
        splitter.addWidget(self._side())
        splitter.setSizes([520, 450])
        self.pages = QTabWidget()
        self.pages.addTab(splitter, "Documents")
        self.pages.addTab(self.check_pane, "Check")
        self.pages.setTabToolTip(1, "Teach and measure the clusters, one document at a time.")
        self.pages.currentChanged.connect(lambda index: self.set_checking(index == 1))
        layout = self.mainArea.layout()
        layout.addWidget(self.recovery_bar)
        layout.addWidget(self.banner)
        layout.addWidget(self.offer)
        layout.addWidget(self.pages, 1)
        layout.addWidget(self.change_bar)

    def sizeHint(self) -> QSize:
        return QSize(1350, 700)

    def open_tab(self, tab: int) -> None:
        self.tabs.setCurrentIndex(list(_TABS).index(tab))

    def show_chosen(self) -> None:
        super().show_chosen()
        enable_commands(self.commands, self)

    def show_query(self, query: str) -> None:
        if query != self.query.strip():
            self.query = query
            self.search.blockSignals(True)
            self.search.setText(query)
            self.search.blockSignals(False)

    def draw_upset(self) -> None:
        if self.browsed is not None:
            own = self.browsed.pictures
            self.upset_view.draw(
                own.explored, own.overlaps if self.only_overlaps else own.combinations
            )

    def show_column(self, name: str, is_shown: bool) -> None:
        others = [each for each in self.shown_columns if each != name]
        self.shown_columns = [*others, name] if is_shown else others
        self.update_outputs()

    def _add_control_area(self) -> None:
        page, grid, self.status = QWidget(), QGridLayout(spacing=3), plain_label()
        for place, title in enumerate(("New…", "Edit", "Undo", "Save…", "Export…", "More")):
            grid.addWidget(self.buttons[title], *divmod(place, 3))
        layout = _column(page, self.tree, self.status, self.name_box)
        layout.addLayout(grid)
        tip = "For clusters that are found here. Automatic adds a sentence model, if there is one."
        self.input_form.insertRow(3, "Meaning:", Choice(self, "meaning", _MEANINGS, tip))
        tip = "The level of the tree that the output has columns for."
        self.input_form.addRow("Send:", Choice(self, "level", _LEVELS, tip, self.update_outputs))
        self.controls.clustering.setToolTip(
            "Automatic reads the newest clusters that a widget has made, or else finds clusters "
            "in the texts. You can also choose a column of categories."
        )
        self.control_tabs = QTabWidget(minimumWidth=350)
        self.control_tabs.addTab(page, "Clusters")
        self.control_tabs.addTab(self.input_form.parentWidget(), "Settings")
        self.controlArea.layout().addWidget(self.control_tabs, 1)

    def _documents(self) -> QWidget:
        self.search = search_box('Search: words, "a phrase", OR, NOT, ~meaning', self._search)
        self.search.blockSignals(True)
        self.search.setText(self.query)
        self.search.blockSignals(False)
        self.heading = plain_label()
        self.document_view.selected.connect(self._open_document)
        self.buttons["Columns"] = push_button("Columns", "Show other columns beside the documents.")
        menu = QMenu(self.buttons["Columns"])
        menu.aboutToShow.connect(partial(self._list_columns, menu))
        self.buttons["Columns"].setMenu(menu)
        page, row = QWidget(), QHBoxLayout()
        row.addWidget(
            Choice(self, "order", ORDERS, "Which documents are listed.", self.update_outputs)
        )
        tip = "The tone that the documents have in the selected clusters."
        row.addWidget(Choice(self, "tone", TONES, tip, self.update_outputs))
        self.controls.tone.setMinimumContentsLength(7)
        row.addStretch()
        row.addWidget(self.buttons["Columns"])
        row.addWidget(self.buttons["Correct"])
        _column(page, self.search, self.heading, self.document_view, grows=2).addLayout(row)
        return page

    def _side(self) -> QTabWidget:
        self.shares = SharesPane(self, self.choose_tones)
        self.map_view, self.upset_view, page = MapView(), UpSetView(), gui.vBox(None, margin=4)
        label = "Only documents in two or more clusters"
        gui.checkBox(page, self, "only_overlaps", label, callback=self.draw_upset)
        page.layout().addWidget(self.upset_view)
        self.document_text, self.tabs = text_view("Select a document to read it."), QTabWidget()
        parts = self.shares, self.document_text, self.details, self.map_view, page
        for part, title in zip(parts, _TABS.values(), strict=True):
            self.tabs.addTab(part, title)
        self.open_tab(self.tab)
        self.tabs.currentChanged.connect(lambda index: setattr(self, "tab", list(_TABS)[index]))
        self.drawings = [self.shares.chart, self.map_view, self.upset_view]
        for drawing in self.drawings:
            drawing.picked.connect(self.select)
        return self.tabs

    def _list_columns(self, menu: QMenu) -> None:
        menu.clear()
        for name in self.browsed.column_names if self.browsed else ():
            action = menu.addAction(name.replace("&", "&&"))
            action.setCheckable(True)
            action.setChecked(name in self.shown_columns)
            action.toggled.connect(partial(self.show_column, name))
        if menu.isEmpty():
            menu.addAction("The data has no other columns").setEnabled(False)

    def _recover(self) -> None:
        self.do(partial(steps.recover, self.autosave.recovery))

    def _discard_unsaved(self) -> None:
        self.autosave.recovery.delete(self.result.unsaved)
        self.result.unsaved = None
        self.recovery_bar.hide()

    def _list_change(self) -> None:
        self.show_query("")
        self.order, self.tone = "typical", ""
        self.pages.setCurrentIndex(0)
        self.select_names(set(), "any", self.change_bar.change)

    def _search(self, query: str) -> None:
        self.query = query
        self.update_outputs()

    def _open_document(self) -> None:
        rows = self.document_view.selected_rows()
        if rows and self.row not in rows:
            self.row = rows[0]
            self.open_tab(DOCUMENT)
            self.update_outputs()


def _column(page: QWidget, *parts: QWidget, grows: int = 0) -> QVBoxLayout:
    """Put some parts one under the other. The one at the position `grows` takes the spare room."""
    layout = QVBoxLayout(page, spacing=4)
    layout.setContentsMargins(4, 4, 4, 4)
    for place, part in enumerate(parts):
        layout.addWidget(part, int(place == grows))
    return layout
