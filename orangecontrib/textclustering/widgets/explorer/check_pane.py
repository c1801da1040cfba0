"""The Check view: one document, and its clusters to tick by keyboard."""

from AnyQt.QtCore import QEvent, QObject, QSize, Qt, pyqtSignal
from AnyQt.QtGui import QColor, QKeyEvent, QKeySequence
from AnyQt.QtWidgets import (
    QAbstractSlider,
    QGridLayout,
    QLabel,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QRadioButton,
    QWidget,
)

from ...clusters.placement import Which
from ...session.cards import Card, Option
from ...session.check_queue import Answer, Queue
from ...session.outline import FEWEST_FOLDED, matching
from ..common.controls import plain_label
from ..common.text_view import text_view
from .bars import beside, push_button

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
_UNFOLDED = 18  # clusters, which leaves room for the small ones that are suggested


class CheckPane(QWidget):
    """All keys go to the box `finder`, which keeps the focus."""

    confirmed, skipped, went_back, undone = (pyqtSignal() for _ in range(4))

    def __init__(self) -> None:
        super().__init__()
        self.card: Card | None = None
        self._options: list[Option] = []
        #: Ids, and the names of clusters that are yet to be made.
        self.ticked: frozenset[Which] = frozenset()
        self._is_folded = True
        self.teach = QRadioButton("Teach", checked=True)
        self.measure = QRadioButton("Measure")
        self.measure.toggled.connect(self._show_mode)
        self.purpose = plain_label()
        self.progress = plain_label()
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

    def show_queue(self, queue: Queue, answer: Answer | None = None) -> None:
        """The ticks and the typing stay for as long as the card does, or are those of an answer."""
        card = queue.current
        is_new = card is not self.card
        self.card = card
        self._options = queue.options
        if is_new:
            self.ticked = answer.ticked if answer else card.suggested if card else frozenset()
            self.document.setHtml(
                f'<p>{card.heading}</p><p style="font-size:large">{card.markup}</p>' if card else ""
            )
            self.finder.clear()
        made: dict[Which, Which] = {option.name: option.which for option in self._options}
        ticks = (made.get(each, each) for each in self.ticked)
        self.ticked = frozenset(
            each for each in ticks if isinstance(each, str) or each in made.values()
        )
        self.document.setPlaceholderText(
            "No document is left." if queue.is_over else "Choosing the next document…"
        )
        self.progress.setText(queue.progress)
        self.confirm.setEnabled(card is not None)
        self.list.setEnabled(card is not None)
        self.skip.setEnabled(card is not None and not queue.is_measuring)
        self.back.setEnabled(bool(queue.answers))
        self._list(keep_place=not is_new)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return event.type() == QEvent.KeyPress and self._press(event)

    def _press(self, event: QKeyEvent) -> bool:
        """Act on a key, unless it is for typing."""
        key = event.key()
        is_typing = bool(self.finder.text())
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
            if item.data(_OPTION) is None:
                self._is_folded = False
            else:
                self.ticked ^= {item.data(_OPTION)}
            self.finder.clear()
            self._list(keep_place=True)

    def _list(self, *_: object, keep_place: bool = False) -> None:
        """List the clusters that match what is typed, the best match first.

        Small clusters are folded unless they are suggested or ticked; but not while measuring, when
        no cluster may be overlooked more than another.
        """
        names = {option.name for option in self._options}
        new = sorted(each for each in self.ticked if isinstance(each, str) and each not in names)
        options = [*self._options, *(Option(name, name) for name in new)]
        typed = " ".join(self.finder.text().split())
        is_teaching = not self.measure.isChecked()
        places = matching(typed, dict(enumerate(option.name for option in options)))
        is_long = len(options) >= _UNFOLDED + FEWEST_FOLDED
        if is_long and self._is_folded and is_teaching and not typed:
            needed = self.ticked | (self.card.suggested if self.card else set())
            places = [each for each in places if each < _UNFOLDED or options[each].which in needed]
        row = self.list.currentRow()
        position = self.list.verticalScrollBar().value()
        self.list.clear()
        for place in places:
            option = options[place]
            mark = " (new)" if isinstance(option.which, str) else ""
            item = self._add(f"{place + 1}  {option.name}{mark}", option.which)
            item.setData(Qt.DecorationRole, QColor(option.color))
        if not typed and len(places) < len(options):
            self.list.addItem(f"{len(options) - len(places)} more: type part of a name, or click")
        if (
            typed
            and is_teaching
            and all(each.name.casefold() != typed.casefold() for each in options)
        ):
            self._add(f"Make a new cluster “{typed}”", typed)
        self.list.setCurrentRow(row if keep_place else 0 if typed else -1)
        if keep_place:
            self.list.verticalScrollBar().setValue(position)

    def _add(self, text: str, which: Which) -> QListWidgetItem:
        item = QListWidgetItem(text, self.list)
        is_ticked = which in self.ticked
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
        layout = QGridLayout(self)
        layout.addWidget(
            beside(self.teach, self.measure, self.purpose, grows=self.purpose), 0, 0, 1, 2
        )
        layout.addWidget(self.document, 1, 0, 2, 1)
        layout.addWidget(self.finder, 1, 1)
        layout.addWidget(self.list, 2, 1)
        layout.addWidget(self.keys, 3, 0)
        layout.addWidget(beside(self.back, self.skip, self.confirm), 3, 1)
        layout.addWidget(self.progress, 4, 0, 1, 2)
        layout.setRowStretch(2, 1)
        layout.setColumnStretch(0, 5)
        layout.setColumnStretch(1, 3)
