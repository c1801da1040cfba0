"""Reports in which the user's text stays text. Orange's own would take it for markup."""

from collections.abc import Iterator, Mapping
from html import escape
from typing import Any

from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QTreeWidget, QTreeWidgetItem
from Orange.widgets.widget import OWWidget

from .heat_map import HeatMap
from .table_view import TableView

_MAX_ROWS = 100


def report_settings(widget: OWWidget, settings: Mapping[str, Any]) -> None:
    lines = (f"<b>{escape(name)}:</b> {escape(str(value))}" for name, value in settings.items())
    widget.report_raw(f"<p>{'<br/>'.join(lines)}</p>")


def report_view(widget: OWWidget, title: str, view: TableView) -> None:
    """The first rows of a view, as they are sorted there."""
    header = "".join(f"<th>{escape(column.title)}</th>" for column in view.columns)
    rows = (
        "".join(f"<td>{escape(column.text(row))}</td>" for column in view.columns)
        for row in view.shown_rows[:_MAX_ROWS]
    )
    more = len(view.shown_rows) - _MAX_ROWS
    widget.report_raw(
        title,
        f"<table><tr>{header}</tr>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"
        + (f"<p>and {more:,} more</p>" if more > 0 else ""),
    )


def report_heat_map(widget: OWWidget, title: str, view: HeatMap) -> None:
    model = view.model()
    columns = range(min(model.columnCount(), _MAX_ROWS // 2))
    header = "".join(f"<th>{escape(model.headerData(c, Qt.Horizontal))}</th>" for c in columns)
    rows = (
        f"<tr><th>{escape(model.headerData(row, Qt.Vertical))}</th>"
        + "".join(f"<td>{escape(model.index(row, c).data())}</td>" for c in columns)
        + "</tr>"
        for row in range(min(model.rowCount(), _MAX_ROWS))
    )
    widget.report_raw(title, f"<table><tr><th></th>{header}</tr>{''.join(rows)}</table>")


def report_tree(widget: OWWidget, title: str, tree: QTreeWidget) -> None:
    """Its first three columns."""

    def rows(item: QTreeWidgetItem, depth: int) -> Iterator[str]:
        for child in map(item.child, range(item.childCount())):
            cells = "</td><td>".join(escape(child.text(column)) for column in range(3))
            yield f"<tr><td>{'&emsp;' * depth}{cells}</td></tr>"
            yield from rows(child, depth + 1)

    widget.report_raw(title, f"<table>{''.join(rows(tree.invisibleRootItem(), 0))}</table>")
