"""The controls for one cluster: its name, definition, strictness and note."""

from AnyQt.QtCore import QEvent, QObject, QSignalBlocker, Qt, pyqtSignal
from AnyQt.QtWidgets import (
    QComboBox,
    QFormLayout,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QWidget,
)

from ...clusters.model import Cluster
from ..common.text_view import text_view
from .bars import beside

#: For each part of a cluster that a user can type: its label, its lines, and what it is for.
_FIELDS = {
    "description": ("Description:", 1, "What the cluster is about, in a few words"),
    "keywords": ("Keywords:", 1, "Words and phrases, with commas between them"),
    "examples": ("Examples:", 3, "Texts that belong here, one on each line"),
    "rule": ("Rule:", 2, "A search, such as: rude OR unhelpful. All its hits are members."),
    "note": ("Note:", 2, "It goes into exports, and moves no document"),
}


class NameBox(QComboBox):
    named = pyqtSignal(str)

    def __init__(self) -> None:
        super().__init__(editable=True, insertPolicy=QComboBox.NoInsert)
        self.setSizeAdjustPolicy(QComboBox.AdjustToMinimumContentsLengthWithIcon)
        self.setCompleter(None)
        self.setToolTip("Type a name and press Enter, or pick another from the list.")
        self.lineEdit().setPlaceholderText("Select a cluster to rename it")
        self.lineEdit().editingFinished.connect(lambda: self.named.emit(self.currentText()))
        self.textActivated.connect(self.named)

    def offer(self, names: list[str]) -> None:
        if not (self.hasFocus() and names[:1] == [self.itemText(0)]):  # the user is typing there
            self.clear()
            self.addItems(list(dict.fromkeys(filter(None, names))))
            self.lineEdit().setCursorPosition(0)
        self.setEnabled(bool(names))


class ClusterPane(QWidget):
    """What is typed counts when the user presses Enter, or leaves the field."""

    #: The cluster's id, a key of `fields`, and its new text.
    typed = pyqtSignal(int, str, str)
    strictness_set = pyqtSignal(float)

    def __init__(self) -> None:
        super().__init__()
        self._id: int | None = None
        #: The text that each field had when it was last filled or sent.
        self._sent = dict.fromkeys(_FIELDS, "")
        self.summary = text_view(
            "Select one cluster to see its key phrases and quotes, and to define it."
        )
        self.strictness = QSlider(
            Qt.Horizontal, minimum=-10, maximum=10, pageStep=2, tracking=False
        )
        self.strictness.setToolTip(
            "How like the cluster a document must be. Those that you placed stay."
        )
        self.strictness.valueChanged.connect(lambda value: self.strictness_set.emit(value / 10))
        self.fields = {key: self._field(lines, tip) for key, (_, lines, tip) in _FIELDS.items()}
        layout = QFormLayout(self)
        layout.setFieldGrowthPolicy(QFormLayout.AllNonFixedFieldsGrow)
        for key, field in self.fields.items():
            layout.addRow(_FIELDS[key][0], field)
        scale = beside(QLabel("Looser"), self.strictness, QLabel("Stricter"))
        layout.insertRow(len(_FIELDS) - 1, "Strictness:", scale)
        layout.addRow(self.summary)

    def show_cluster(self, cluster: Cluster | None, summary: str, is_outdated: bool) -> None:
        """While edits are under way, the controls keep what the user has put in them."""
        id_ = None if cluster is None else cluster.id
        if is_outdated and id_ == self._id:
            return
        for key, text in _texts_of(cluster).items():
            field = self.fields[key]
            is_typing = id_ == self._id and _text(field) != self._sent[key]
            if not is_typing and _text(field) != text:
                (field.setText if isinstance(field, QLineEdit) else field.setPlainText)(text)
            self._sent[key] = text
            is_group = cluster is not None and cluster.classifier is None
            field.setEnabled(cluster is not None and (not is_group or key in ("rule", "note")))
        self._id = id_
        self.summary.setHtml(summary)
        with QSignalBlocker(self.strictness):
            self.strictness.setValue(round(10 * cluster.strictness) if cluster else 0)
        self.strictness.setEnabled(cluster is not None)

    def send_typed(self) -> None:
        for key, field in self.fields.items():
            if self._id is not None and _text(field) != self._sent[key]:
                self._sent[key] = _text(field)
                self.typed.emit(self._id, key, self._sent[key])

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.FocusOut:
            self.send_typed()
        elif event.type() == QEvent.KeyPress and event.key() in (Qt.Key_Return, Qt.Key_Enter):
            is_for_new_line = watched in (self.fields["examples"], self.fields["note"])
            if not is_for_new_line and not event.modifiers() & Qt.ShiftModifier:
                self.send_typed()
                return True
        return False

    def _field(self, lines: int, tip: str) -> QLineEdit | QPlainTextEdit:
        field = QLineEdit() if lines == 1 else QPlainTextEdit(tabChangesFocus=True)
        if lines > 1:
            field.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 12)
        field.setPlaceholderText(tip)
        field.setToolTip(tip)
        field.installEventFilter(self)
        return field


def _text(field: QLineEdit | QPlainTextEdit) -> str:
    return (field.text() if isinstance(field, QLineEdit) else field.toPlainText()).strip()


def _texts_of(cluster: Cluster | None) -> dict[str, str]:
    if cluster is None:
        return dict.fromkeys(_FIELDS, "")
    return {
        "description": cluster.definition.description,
        "keywords": ", ".join(cluster.definition.keywords),
        "examples": "\n".join(cluster.definition.examples),
        "rule": cluster.rule,
        "note": cluster.note,
    }
