"""Reports in which the user's text stays text. Orange's own would take it for markup."""

from collections.abc import Mapping
from html import escape
from typing import Any

from Orange.widgets.widget import OWWidget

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
