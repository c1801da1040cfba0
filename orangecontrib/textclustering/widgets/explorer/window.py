"""The parts of Cluster Explorer's window. The widget says what they do."""

from collections.abc import Callable, Mapping

from AnyQt.QtCore import Qt, pyqtSignal
from AnyQt.QtWidgets import (
    QComboBox,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QPlainTextEdit,
    QPushButton,
    QSlider,
    QVBoxLayout,
    QWidget,
)

from ...clusters.model import Cluster
from ..common.controls import plain_label
from ..common.text_view import text_view


def button_grid(
    actions: Mapping[str, tuple[Callable[[], object], str]], width: int
) -> tuple[QGridLayout, dict[str, QPushButton]]:
    """Each action is what a button does, and its tooltip."""
    grid, buttons = QGridLayout(spacing=3), {}
    for place, (title, (action, tip)) in enumerate(actions.items()):
        buttons[title] = QPushButton(title, autoDefault=False, toolTip=tip, minimumWidth=56)
        buttons[title].clicked.connect(lambda _, action=action: action())
        grid.addWidget(buttons[title], place // width, place % width)
    return grid, buttons


class NameBox(QComboBox):
    named = pyqtSignal(str)

    def __init__(self) -> None:
        super().__init__(editable=True, insertPolicy=QComboBox.NoInsert)
        self.setSizeAdjustPolicy(QComboBox.AdjustToMinimumContentsLengthWithIcon)
        self.setCompleter(None)
        self.setToolTip("Type a name and press Enter, or pick a runner-up.")
        self.lineEdit().setPlaceholderText("Select a cluster to rename it")
        self.lineEdit().editingFinished.connect(lambda: self.named.emit(self.currentText()))
        self.textActivated.connect(self.named)

    def offer(self, names: list[str]) -> None:
        if not (self.hasFocus() and names[:1] == [self.itemText(0)]):  # the user is typing there
            self.clear()
            self.addItems(list(dict.fromkeys(filter(None, names))))
        self.setEnabled(bool(names))


class _Note(QPlainTextEdit):
    finished = pyqtSignal()

    def focusOutEvent(self, event: object) -> None:
        super().focusOutEvent(event)
        self.finished.emit()


class Details(QWidget):
    """One cluster's description, strictness and note."""

    def __init__(self) -> None:
        super().__init__()
        self.cluster: Cluster | None = None
        self.description = text_view("Select one cluster to see its key phrases and quotes.")
        self.strictness = QSlider(
            Qt.Horizontal, minimum=-10, maximum=10, pageStep=2, tracking=False
        )
        self.strictness.setToolTip(
            "How like the cluster a document must be. Those that you placed stay."
        )
        self.note = _Note(
            placeholderText="A note, which goes into exports",
            maximumHeight=70,
            tabChangesFocus=True,
        )
        layout, row = QVBoxLayout(self), QHBoxLayout()
        for each in (QLabel("Looser"), self.strictness, QLabel("Stricter")):
            row.addWidget(each)
        layout.addWidget(self.description, 1)
        layout.addLayout(row)
        layout.addWidget(self.note)

    def show_cluster(self, cluster: Cluster | None, description: str) -> None:
        is_typing = (
            self.note.hasFocus() and cluster and self.cluster and cluster.id == self.cluster.id
        )
        self.cluster = cluster
        self.description.setHtml(description)
        self.strictness.blockSignals(True)
        self.strictness.setValue(round(10 * cluster.strictness) if cluster else 0)
        self.strictness.blockSignals(False)
        if not is_typing:
            self.note.setPlainText(cluster.note if cluster else "")
        for control in (self.strictness, self.note):
            control.setEnabled(cluster is not None)


_CHANGED = "The clusters upstream have changed. If you take them, only names and notes follow."


class Banner(QWidget):
    """Asks whether to take the clusters from upstream."""

    def __init__(self, take: Callable[[], None], keep: Callable[[], None]) -> None:
        super().__init__()
        actions = {
            "Take the New": (
                take,
                "Names follow to clusters with much the same documents.",
            ),
            "Keep Mine": (keep, "New rows are placed in your clusters."),
        }
        grid, self.buttons = button_grid(actions, 2)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(4, 0, 0, 0)
        layout.addWidget(plain_label(_CHANGED), 1)
        layout.addLayout(grid)
        self.hide()
