"""Copy a view as a table for a paper."""

from collections.abc import Callable

from AnyQt.QtWidgets import QApplication, QHBoxLayout, QLabel, QPushButton

from ...analysis.markup import Cells, as_latex, as_markdown
from .table_view import TableView


def copy_buttons(view: TableView, caption: Callable[[], str]) -> QHBoxLayout:
    """Make the buttons that copy a view as it is sorted, with a caption below it."""

    def copy(as_text: Callable[[Cells, str], str]) -> None:
        if columns := view.columns:
            rows = [
                [(c.text(row), c.bold is not None and bool(c.bold[row])) for c in columns]
                for row in view.shown_rows
            ]
            headings = [(column.title, False) for column in columns]
            QApplication.clipboard().setText(as_text([headings, *rows], caption()))

    layout = QHBoxLayout()
    layout.addWidget(QLabel("Copy as:"))
    for title, as_text in (("LaTeX", as_latex), ("Markdown", as_markdown)):
        button = QPushButton(title, autoDefault=False)
        button.clicked.connect(lambda _=False, as_text=as_text: copy(as_text))
        layout.addWidget(button)
    return layout
