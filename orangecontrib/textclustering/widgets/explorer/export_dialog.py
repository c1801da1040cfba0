"""The review before an export."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from AnyQt.QtCore import Qt, QTimer, Signal, Slot
from AnyQt.QtGui import QKeyEvent
from AnyQt.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialogButtonBox,
    QLabel,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from ...export.entries import Entry
from ...session.exporting import Draft, Export, text_key
from ..common.controls import plain_label, search_box
from ..common.table_view import plain_tooltip
from .bars import beside
from .dialogs import Dialog

_KINDS = {
    "summary": "Summary page: only what is listed below, and counts",
    "full": "Full page: with search, and the text of every document",
    "workbook": "Workbook: with every document and all your columns",
}
_HELP = (
    "Untick anything that is not to be shown, and tick other quotes to add them. "
    "A cluster or a group that is unticked gets a number for its name."
)
_CHOSEN = "group_by", "then_by", "period", "tone", "weights", "question"
_TYPING_PAUSE = 400  # milliseconds


class ExportReview(Dialog):
    """Lists every text that a summary page would show, for the user to untick.

    The findings, and so their quotes, depend on the groups and the base. When those change, the
    dialog asks for a new draft, and cannot be accepted until it has listed that.
    """

    changed = Signal(Export)

    def __init__(self, parent: QWidget, former: Export) -> None:
        super().__init__(parent, "Export")
        self._wish = former
        self.title = QLineEdit(former.title)
        self.kind = QComboBox()
        self.kind.addItems(list(_KINDS.values()))
        self.cluster_noun = QLineEdit(former.cluster_noun, placeholderText="cluster")
        self.cluster_noun.setToolTip("The word for a cluster on the page and in charts: theme.")
        self.document_noun = QLineEdit(former.document_noun, placeholderText="document")
        self.document_noun.setToolTip("The word for a document: answer, or person/people.")
        #: By the field of the wish.
        self.combos = {name: self._combo(name) for name in _CHOSEN}
        self.without_non_answers = QCheckBox("Leave non-answers out of the base")
        self.without_non_answers.setChecked(former.without_non_answers)
        self.without_non_answers.toggled.connect(partial(self._change, "without_non_answers"))
        pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE)
        pause.timeout.connect(lambda: self._change("query", self.search.text().strip()))
        self.search: QLineEdit = search_box(
            "Offer quotes from the documents with…", lambda _: pause.start()
        )
        self.status = plain_label()
        self.texts = QTreeWidget(headerHidden=True)
        self.texts.itemChanged.connect(self._ticked)
        self.form.addRow("Title:", self.title)
        self.form.addRow("Kind:", self.kind)
        self.form.addRow("Words:", beside(self.cluster_noun, self.document_noun))
        group, then_by, period, tone, weights, question = self.combos.values()
        self.form.addRow("Compare by:", beside(group, QLabel("then by:"), then_by, period, tone))
        self.form.addRow(
            "Base:", beside(question, QLabel("Weights:"), weights, self.without_non_answers)
        )
        for row in (self.status, plain_label(_HELP), self.texts, self.search):
            self.form.addRow(row)
        self.resize(820, 640)

    @property
    def items(self) -> list[QTreeWidgetItem]:
        """Those that can be ticked and unticked."""
        rows = self.texts.findItems("", Qt.MatchContains | Qt.MatchRecursive)
        return [row for row in rows if row.data(0, Qt.UserRole) is not None]

    @property
    def ending(self) -> str:
        return "xlsx" if list(_KINDS)[self.kind.currentIndex()] == "workbook" else "html"

    def wish(self) -> Export:
        is_full = list(_KINDS)[self.kind.currentIndex()] == "full"
        return replace(
            self._wish,
            title=self.title.text(),
            full_texts=is_full,
            cluster_noun=self.cluster_noun.text(),
            document_noun=self.document_noun.text(),
        )

    def ask(self, on_accept: Callable[[], object]) -> None:
        super().ask(on_accept)
        self._ask_for_draft()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in the search box is meant for the search."""
        if not (self.search.hasFocus() and event.key() in (Qt.Key_Return, Qt.Key_Enter)):
            super().keyPressEvent(event)

    @Slot(object)
    def show_draft(self, draft: object) -> None:
        wish = self._wish
        if not isinstance(draft, Draft):
            return
        if replace(draft.wish, removed=wish.removed, chosen=wish.chosen) != wish:
            return  # a later one is on its way
        self.title.setPlaceholderText(draft.title)
        for name, combo in self.combos.items():
            combo.clear()
            for key, label in draft.choices.get(name, {}).items():
                combo.addItem(label, key)
            combo.setCurrentIndex(max(combo.findData(getattr(wish, name)), 0))
            combo.setVisible(name in draft.choices)
        self.status.setText(draft.problem or "\n".join(draft.notices))
        scrolled = self.texts.verticalScrollBar().value()
        self.texts.clear()
        for entry in draft.entries:
            self._add(self.texts.invisibleRootItem(), entry, is_bold=True)
        self.texts.doItemsLayout()
        self.texts.verticalScrollBar().setValue(scrolled)
        self._allow_export(not draft.problem)

    def _combo(self, name: str) -> QComboBox:
        combo = QComboBox(minimumContentsLength=10, visible=False)
        combo.setSizeAdjustPolicy(QComboBox.AdjustToMinimumContentsLengthWithIcon)
        combo.activated.connect(lambda _: self._change(name, combo.currentData()))
        return combo

    def _change(self, name: str, value: object) -> None:
        if getattr(self._wish, name) != value:
            self._wish = replace(self._wish, **{name: value})  # type: ignore[arg-type]
            self._ask_for_draft()

    def _ask_for_draft(self) -> None:
        self.status.setText("Preparing…")
        self._allow_export(False)
        self.changed.emit(self._wish)

    def _allow_export(self, is_allowed: bool) -> None:
        self.findChild(QDialogButtonBox).button(QDialogButtonBox.Ok).setEnabled(is_allowed)
        self.texts.setEnabled(is_allowed)

    def _add(self, above: QTreeWidgetItem, entry: Entry, is_bold: bool = False) -> None:
        item = QTreeWidgetItem([" ".join(entry.label.split())])
        item.setToolTip(0, plain_tooltip(entry.label))
        font = item.font(0)
        font.setBold(is_bold or bool(entry.text and entry.children))
        item.setFont(0, font)
        if entry.text or entry.quote:
            item.setData(0, Qt.UserRole, entry)
            item.setCheckState(0, self._state_of(entry))
        above.addChild(item)
        for child in entry.children:
            self._add(item, child)
        is_on_offer = all(
            each.quote and each.quote not in self._wish.chosen for each in entry.children
        )
        item.setExpanded(not is_on_offer or bool(self._wish.query))

    def _state_of(self, entry: Entry) -> Qt.CheckState:
        if entry.quote:
            is_shown = entry.quote in self._wish.chosen
        else:
            is_shown = text_key(entry.text) not in self._wish.removed
        return Qt.Checked if is_shown else Qt.Unchecked

    def _ticked(self, item: QTreeWidgetItem) -> None:
        """A text that is listed twice is shown in both places, or in neither."""
        entry = item.data(0, Qt.UserRole)
        wish = self._wish
        if entry is None or item.checkState(0) == self._state_of(entry):
            return
        if entry.quote:
            self._wish = replace(wish, chosen=wish.chosen ^ {entry.quote})
        else:
            self._wish = replace(wish, removed=wish.removed ^ {text_key(entry.text)})
        for other in self.items:
            own = other.data(0, Qt.UserRole)
            if (own.text, own.quote) == (entry.text, entry.quote):
                other.setCheckState(0, item.checkState(0))
