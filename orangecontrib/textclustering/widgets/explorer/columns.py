"""The user's other columns, which are shown beside each document."""

from collections.abc import Sequence
from html import escape

from Orange.data import Table

from ...base.wording import snippet
from ...tables.building import column, strings
from ...tables.documents import TableDocuments
from ...tables.own_cells import in_file_order
from ..common.table_view import Column

_MOST_COLUMNS = 60  # on offer


def column_names(documents: TableDocuments) -> list[str]:
    """Give the names of the columns that can be shown."""
    variables = in_file_order(documents.table)
    return [v.name for v in variables if v.name not in documents.source.columns][:_MOST_COLUMNS]


def read_columns(data: Table, names: Sequence[str]) -> list[Column]:
    """Give those of some columns that a table has. Numbers and dates sort by their values."""
    variables = [data.domain[name] for name in names if name in data.domain]
    return [
        Column(each.name, strings(data, each), None if each.is_string else column(data, each))
        for each in variables
    ]


def cells_markup(columns: Sequence[Column], row: int) -> str:
    """Give a document's row number and cells, on one line."""
    cells = (
        f"{escape(each.title)}: <b>{escape(snippet(each.text(row), 80))}</b>" for each in columns
    )
    return " &nbsp;·&nbsp; ".join([f"Row {row + 1:,}", *cells])
