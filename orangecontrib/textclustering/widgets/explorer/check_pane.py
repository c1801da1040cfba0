"""The Check view: one document, and its clusters to tick by keyboard."""

from collections.abc import Sequence

from AnyQt.QtCore import QEvent, QObject, QSize, Qt, pyqtSignal
from AnyQt.QtGui import QColor, QKeyEvent, QKeySequence
from AnyQt.QtWidgets import (
    QAbstractSlider,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QRadioButton,
    QWidget,
)

from ...clusters.placement import Which
from ..common.controls import plain_label
from ..common.text_view import text_view
from .cards import Card, Option
from .commands import push_button

_PURPOSES = {
    False: "These documents teach the clusters most. They are hard ones, so the rest are more "
    "often right. Stop when the suggestions no longer get better.",
    True: "This random sample measures how right the clusters are, and teaches nothing. Read each "
    "document to its end, and tick all clusters that it belongs in.",
}
_KEYS = (
    "<b>Enter</b> confirms. <b>1</b> to <b>9</b> tick or untick a cluster, and so does typing "
    "part of its name and then Enter. <b>←</b> goes back.{}"
)
_TEACHING_KEYS = " <b>→</b> skips. A new name makes a new cluster."
_OPTION = Qt.UserRole


class CheckPane(QWidget):
    """All keys go to the box `finder`, which keeps the focus."""

    confirmed, skipped, went_back, undone = (pyqtSignal() for _ in range(4))
    #: Whether the user now wants to measure.
    mode_chosen = pyqtSignal(bool)

    def __init__(self) -> None:
        super().__init__()
        self.card: Card | None = None
        self._options: list[Option] = []
        #: Ids, and the names of clusters that are yet to be made.
        self._ticked: set[Which] = set()
        self.teach = QRadioButton("Teach", checked=True)
        self.measure = QRadioButton("Measure")
        self.measure.toggled.connect(self._show_mode)
        self.measure.toggled.connect(self.mode_chosen)
        self.purpose, self.progress = plain_label(), plain_label()
        self.keys = QLabel(wordWrap=True)
        self.document = text_view("")
        self.finder = QLineEdit(placeholderText="Type to find a cluster")
        self.finder.installEventFilter(self)
        self.finder.textChanged.connect(self._list)
        self.list = QListWidget(wordWrap=True, iconSize=QSize(10, 10))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarAlwaysOff)
        self.list.setResizeMode(QListWidget.Adjust)
        self.list.itemClicked.connect(self._toggle)
        self.back = push_button("Back", "Answer the last document anew.", self.went_back.emit)
        self.skip = push_button("Skip", "Leave this document out.", self.skipped.emit)
        self.confirm = push_button(
            "Confirm", "It is in exactly the ticked clusters.", self.confirmed.emit
        )
        parts = self.teach, self.measure, self.document, self.list, self.back, self.skip
        for part in (self, self.confirm, *parts):
            part.setFocusPolicy(Qt.ClickFocus)
            part.setFocusProxy(self.finder)
        self._lay_out()
        self._show_mode()

    @property
    def ticked(self) -> frozenset[Which]:
        return frozenset(self._ticked)

    def show_card(
        self, card: Card | None, options: Sequence[Option], ticked: frozenset[Which] | None = None
    ) -> None:
        """The ticks and the typing stay for as long as the card does."""
        is_new, self.card, self._options = card is not self.card, card, list(options)
        if is_new:
            self._ticked = set(() if card is None else card.suggested if ticked is None else ticked)
            self.document.setHtml(
                f'<p>{card.heading}</p><p style="font-size:large">{card.markup}</p>' if card else ""
            )
            self.finder.clear()
        made = {option.name: option.id for option in options if option.id is not None}
        ticks = {made.get(each, each) if isinstance(each, str) else each for each in self._ticked}
        self._ticked = {each for each in ticks if isinstance(each, str) or each in made.values()}
        for control in (self.confirm, self.list):
            control.setEnabled(card is not None)
        self.skip.setEnabled(card is not None and not self.measure.isChecked())
        self._list(keep_place=not is_new)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return event.type() == QEvent.KeyPress and self._press(event)

    def _press(self, event: QKeyEvent) -> bool:
        """Act on a key, unless it is for typing."""
        key, is_typing = event.key(), bool(self.finder.text())
        if key in (Qt.Key_Return, Qt.Key_Enter):
            if is_typing:
                self._toggle(self.list.currentItem())
            elif self.card is not None and not event.isAutoRepeat():
                self.confirmed.emit()
        elif key in (Qt.Key_Up, Qt.Key_Down):
            row = self.list.currentRow() + (1 if key == Qt.Key_Down else -1)
            self.list.setCurrentRow(min(max(row, 0), self.list.count() - 1))
        elif key in (Qt.Key_PageUp, Qt.Key_PageDown):
            is_down = key == Qt.Key_PageDown
            step = (
                QAbstractSlider.SliderPageStepAdd if is_down else QAbstractSlider.SliderPageStepSub
            )
            self.document.verticalScrollBar().triggerAction(step)
        elif key == Qt.Key_Escape:  # which would otherwise close the window
            self.finder.clear()
        elif is_typing:
            return False
        elif Qt.Key_1 <= key <= Qt.Key_9:
            self._toggle(self.list.item(key - Qt.Key_1))
        elif key == Qt.Key_Space:
            self._toggle(self.list.currentItem())
        elif key in (Qt.Key_Left, Qt.Key_Right):
            (self.went_back if key == Qt.Key_Left else self.skipped).emit()
        elif event.matches(QKeySequence.Undo):
            self.undone.emit()
        else:
            return False
        return True

    def _toggle(self, item: QListWidgetItem | None) -> None:
        if item is not None and self.card is not None:
            self._ticked ^= {item.data(_OPTION)}
            self.finder.clear()
            self._list(keep_place=True)

    def _list(self, *_: object, keep_place: bool = False) -> None:
        """List the clusters that match what is typed, the best match first."""
        names = {option.name for option in self._options}
        new = sorted(each for each in self._ticked if isinstance(each, str) and each not in names)
        entries = list(enumerate([*self._options, *(Option(None, name, "") for name in new)], 1))
        typed = " ".join(self.finder.text().split())
        if typed:
            entries = [each for each in entries if typed.casefold() in each[1].name.casefold()]
            entries.sort(key=lambda each: _distance(typed, each[1].name))
        row, position = self.list.currentRow(), self.list.verticalScrollBar().value()
        self.list.clear()
        for number, option in entries:
            which = option.name if option.id is None else option.id
            item = self._add(f"{number}  {option.name}{' (new)' * (option.id is None)}", which)
            item.setData(Qt.DecorationRole, QColor(option.color or Qt.gray))
        is_taken = any(option.name.casefold() == typed.casefold() for _, option in entries)
        if typed and not is_taken and not self.measure.isChecked():
            self._add(f"Make a new cluster “{typed}”", typed)
        self.list.setCurrentRow(row if keep_place else 0 if typed else -1)
        if keep_place:
            self.list.verticalScrollBar().setValue(position)

    def _add(self, text: str, which: Which) -> QListWidgetItem:
        item, is_ticked = QListWidgetItem(text, self.list), which in self._ticked
        item.setFlags(Qt.ItemIsEnabled | Qt.ItemIsSelectable)  # a click anywhere on it toggles it
        item.setData(_OPTION, which)
        item.setCheckState(Qt.Checked if is_ticked else Qt.Unchecked)
        font = item.font()
        font.setBold(is_ticked)
        item.setFont(font)
        return item

    def _show_mode(self) -> None:
        is_measuring = self.measure.isChecked()
        self.purpose.setText(_PURPOSES[is_measuring])
        self.keys.setText(_KEYS.format("" if is_measuring else _TEACHING_KEYS))

    def _lay_out(self) -> None:
        modes, buttons = QHBoxLayout(spacing=12), QHBoxLayout()
        modes.addWidget(self.teach)
        modes.addWidget(self.measure)
        modes.addWidget(self.purpose, 1)
        for button in (self.back, self.skip, self.confirm):
            buttons.addWidget(button)
        layout = QGridLayout(self)
        layout.addLayout(modes, 0, 0, 1, 2)
        layout.addWidget(self.document, 1, 0, 2, 1)
        layout.addWidget(self.finder, 1, 1)
        layout.addWidget(self.list, 2, 1)
        layout.addWidget(self.keys, 3, 0)
        layout.addLayout(buttons, 3, 1)
        layout.addWidget(self.progress, 4, 0, 1, 2)
        layout.setRowStretch(2, 1)
        layout.setColumnStretch(0, 5)
        layout.setColumnStretch(1, 3)


def _distance(typed: str, name: str) -> tuple[bool, bool, bool]:
    """The whole name is the best match, then its start, and then the start of one of its words."""
    typed, name = typed.casefold(), name.casefold()
    return name != typed, not name.startswith(typed), f" {typed}" not in name
