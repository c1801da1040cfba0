"""The questions that Cluster Explorer asks."""

import re
from collections.abc import Callable

from AnyQt.QtCore import Qt, pyqtSignal
from AnyQt.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QHeaderView,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from ...base.wording import counted, snippet, split_words
from ...session.codebooks import CodebookWish
from ...session.outline import ALL, NONE, Line
from ...text.codebook import ROLES
from ..common.base import ThreadedWidget
from ..common.controls import plain_label
from .tree import ClusterTree

_PREVIEWED = 50  # rows


def confirm(parent: QWidget, title: str, consequence: str) -> bool:
    """Ask before something that drops a user's edits."""
    text = f"{consequence} Undo brings them back, until you close the workflow. Go on?"
    return bool(QMessageBox.question(parent, title, text) == QMessageBox.Yes)


def ask_for_path(widget: ThreadedWidget, title: str, name: str, ending: str) -> str:
    """Ask where to save a file, and give its path the ending."""
    start = widget.dialog_path(f"{name}.{ending}")
    path, _ = QFileDialog.getSaveFileName(widget, title, start, f"*.{ending}")
    return path if not path or path.lower().endswith(f".{ending}") else f"{path}.{ending}"


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent, windowTitle=title, minimumWidth=460)
        self.setAttribute(Qt.WA_DeleteOnClose)
        self.form = QFormLayout(self)

    def ask(self, on_accept: Callable[[], object]) -> None:
        self.accepted.connect(on_accept)
        buttons = QDialogButtonBox(QDialogButtonBox.Ok | QDialogButtonBox.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.form.addRow(buttons)
        self.open()


class NewCluster(Dialog):
    """From some documents; or else from its name, and any keywords, examples or rule."""

    def __init__(self, parent: QWidget, query: str = "", n_documents: int = 0) -> None:
        super().__init__(parent, "New Cluster")
        is_by_meaning = query.startswith("~")
        self.name = QLineEdit(_words_of(query))
        self.examples = QPlainTextEdit(tabChangesFocus=True)
        self.examples.setPlainText(query.lstrip("~ ") if is_by_meaning else "")
        self.examples.setPlaceholderText("One on each line. The name may be enough.")
        self.rule = QLineEdit("" if is_by_meaning else query)
        self.rule.setPlaceholderText("A search, if all its hits are to be members")
        self.form.addRow("Name:", self.name)
        self.name.selectAll()
        if n_documents:
            start = f"It starts with {counted(n_documents, 'document')}, and takes in others alike."
            self.form.addRow(plain_label(start))
        else:
            self.form.addRow("Keywords or\nexamples:", self.examples)
            self.form.addRow("Rule:", self.rule)

    def answer(self) -> tuple[str, list[str], str]:
        return self.name.text(), self.examples.toPlainText().splitlines(), self.rule.text()


class NewClusters(Dialog):
    """From a list of names, each with any keywords."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "New Clusters")
        self.lines = QPlainTextEdit(tabChangesFocus=True)
        self.lines.setPlaceholderText("Parking\nStaff: reception, helpful, rude")
        self.alone = QCheckBox("Discard the clusters that are there now")
        self.form.addRow(plain_label("Type one name on each line. Keywords may follow a colon."))
        self.form.addRow(self.lines)
        self.form.addRow(self.alone)

    def known(self) -> dict[str, list[str]]:
        known: dict[str, list[str]] = {}
        for line in filter(str.strip, self.lines.toPlainText().splitlines()):
            name, _, keywords = line.replace("\t", ":", 1).partition(":")
            known.setdefault(" ".join(name.split()), []).extend(split_words(keywords))
        return known


class ClusterPicker(Dialog):
    """One click, or part of a name and Enter, picks a cluster. `other` is a line that is none."""

    picked = pyqtSignal(int)

    def __init__(self, parent: QWidget, lines: list[Line], other: str) -> None:
        super().__init__(parent, "Choose a Cluster")
        lines = [line for line in lines if line.id not in (ALL, NONE)]
        if other:
            lines.append(Line(ALL, None, [other, "", "", ""]))
        self.tree = ClusterTree()
        self.tree.show_lines(lines)
        self.tree.setFocusProxy(self.tree.finder)
        self.tree.selected.connect(self._pick)
        self.form.addRow(self.tree.finder)
        self.form.addRow(self.tree)
        self.resize(460, 520)

    def _pick(self, ids: list[int]) -> None:
        if ids and self.isVisible():
            self.accept()
            self.picked.emit(ids[0])


def _words_of(query: str) -> str:
    """Give what a search asks for, without its operators, as the wish for a name."""
    wanted = re.sub(r'(?<!\S)(NOT\s+|-)("[^"]*"|\S+)|\bAND\b|[~"“”]', " ", query)
    return " ".join(re.sub(r"\s+(OR|or)\b", ",", wanted).split())


class CodebookColumns(Dialog):
    """Shows the start of a table, with a box over each column that says what it holds."""

    def __init__(self, parent: QWidget, guess: CodebookWish) -> None:
        super().__init__(parent, "Read a Codebook")
        self._table = guess.table
        rows = guess.table.head(_PREVIEWED).values
        view = QTableWidget(
            len(rows) + 1, len(guess.roles), editTriggers=QTableWidget.NoEditTriggers
        )
        view.setHorizontalHeaderLabels(list(guess.roles))
        view.horizontalHeader().setMinimumSectionSize(120)
        view.horizontalHeader().setSectionResizeMode(QHeaderView.Stretch)
        view.verticalHeader().hide()
        #: By heading.
        self.roles = {heading: QComboBox() for heading in guess.roles}
        for column, (heading, box) in enumerate(self.roles.items()):
            for role in ("", *ROLES):
                box.addItem(role.capitalize() or "Not used", role)
            box.setCurrentIndex(box.findData(guess.roles[heading]))
            view.setCellWidget(0, column, box)
            for row, cells in enumerate(rows, 1):
                view.setItem(row, column, QTableWidgetItem(snippet(cells[column])))
        self.by_number = QCheckBox("Its numbers are those of my clusters", checked=guess.by_number)
        self.by_number.setToolTip("A row then renames the cluster that has its number.")
        self.alone = QCheckBox("Discard the clusters that it does not name")
        hint = f"The table has {counted(len(guess.table), 'row')}. Say what each column holds."
        for part in (plain_label(hint), view, self.by_number, self.alone):
            self.form.addRow(part)
        self.resize(920, 440)

    def wish(self) -> CodebookWish:
        roles = {heading: box.currentData() for heading, box in self.roles.items()}
        return CodebookWish(self._table, roles, self.by_number.isChecked(), self.alone.isChecked())
