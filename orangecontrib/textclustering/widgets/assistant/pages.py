"""What the dialog shows while a job runs. Prompts and replies are plain text on every page."""

from collections.abc import Sequence
from typing import Any

from AnyQt.QtWidgets import (
    QApplication,
    QHBoxLayout,
    QHeaderView,
    QPlainTextEdit,
    QPushButton,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from ...base.wording import split_words
from ...chat.drafting import Theme
from ..common.controls import plain_label

_MASKED = "E-mail addresses and telephone numbers are masked, but people's names are not."


class Page(QWidget):
    """A message. If there is an `action`, a button of that name hands the `answer` to the job."""

    def __init__(self, text: str, action: str = "", can_stop: bool = False) -> None:
        super().__init__()
        self.action = action
        #: Whether the job can end here, and keep what it has done.
        self.can_stop = can_stop
        self.message = plain_label(text.strip())
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(0, 0, 0, 0)
        self.column.addWidget(self.message)

    def answer(self) -> Any:
        return None


class Consent(Page):
    """Says where texts would go, and how many, and shows the first prompt."""

    def __init__(self, where: str, prompt: str, n_texts: int) -> None:
        super().__init__(
            f"Your texts would leave this computer. Up to {n_texts:,} texts or parts of texts "
            f"would go to {where}. {_MASKED}\n\n"
            "This is the first prompt. Any others are like it.",
            "Send",
        )
        self.prompt = QPlainTextEdit(readOnly=True, plainText=prompt)
        self.column.addWidget(self.prompt)


class Paste(Page):
    """Shows a prompt to copy, and takes the reply."""

    def __init__(self, prompt: str, number: int, n_texts: int, problem: str) -> None:
        super().__init__(
            f"Prompt {number}. Copy it into a new chat with your assistant. Whoever runs the "
            f"assistant then gets up to {n_texts:,} of your texts or parts of texts in this job. "
            f"{_MASKED}",
            "Use the Reply",
            can_stop=number > 1,
        )
        self.prompt = QPlainTextEdit(readOnly=True, plainText=prompt)
        self.copy = QPushButton("Copy the Prompt", autoDefault=False)
        self.copy.clicked.connect(lambda: QApplication.clipboard().setText(prompt))
        self.problem = plain_label(problem)
        self.problem.setStyleSheet("font-weight: bold")
        self.reply = QPlainTextEdit(tabChangesFocus=True)
        self.reply.setPlaceholderText(
            "Paste the whole reply here. If it was cut off, ask for the rest, and paste that too."
        )
        for each in (self.prompt, self.copy, self.problem, self.reply):
            self.column.addWidget(each)

    def answer(self) -> str:
        return self.reply.toPlainText()


class CodebookEditor(Page):
    """A row for each drafted cluster, whose cells can be edited."""

    def __init__(self, themes: Sequence[Theme], notices: Sequence[str]) -> None:
        super().__init__(
            "This is the model's codebook, which takes the place of the clusters in which you "
            "have typed and decided nothing, even if you have merged or split them. Double-click "
            "a cell to change it. A cluster with no name is named from its texts."
            "\n\n" + "\n".join(notices),
            "Apply",
        )
        self._drafted = {
            (theme.name, theme.description, ", ".join(theme.keywords)): theme for theme in themes
        }
        self.table = QTableWidget(len(self._drafted), 3, alternatingRowColors=True)
        self.table.setHorizontalHeaderLabels(["Name", "Description", "Keywords"])
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.Stretch)
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.Interactive)
        self.table.setColumnWidth(0, 22 * self.fontMetrics().averageCharWidth())
        self.table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeToContents)
        for row, cells in enumerate(self._drafted):
            for column, text in enumerate(cells):
                self.table.setItem(row, column, QTableWidgetItem(text))
        self.add = QPushButton("Add a Cluster", autoDefault=False, clicked=self._add)
        self.remove = QPushButton("Remove the Selected", autoDefault=False, clicked=self._remove)
        buttons = QHBoxLayout()
        buttons.addWidget(self.add)
        buttons.addWidget(self.remove)
        buttons.addStretch()
        self.column.addWidget(self.table)
        self.column.addLayout(buttons)

    def answer(self) -> list[Theme]:
        self.table.setCurrentCell(-1, -1)  # which ends the editing of a cell
        return [self._theme(row) for row in range(self.table.rowCount())]

    def _theme(self, row: int) -> Theme:
        items = (self.table.item(row, column) for column in range(3))
        name, description, keywords = (" ".join(it.text().split()) if it else "" for it in items)
        edited = Theme(name, description, tuple(split_words(keywords)))
        return self._drafted.get((name, description, keywords), edited)

    def _add(self) -> None:
        row = self.table.rowCount()
        self.table.insertRow(row)
        self.table.setCurrentCell(row, 0)
        self.table.edit(self.table.currentIndex())

    def _remove(self) -> None:
        for row in sorted({index.row() for index in self.table.selectedIndexes()}, reverse=True):
            self.table.removeRow(row)
