"""The user's other columns, which are shown beside each document."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from Orange.data import Table

from ..base.arrays import Floats
from ..base.wording import snippet
from ..clusters.placement import Placement
from ..tables.building import column, strings
from ..tables.documents import TableDocuments
from ..tables.own_cells import in_file_order

_MOST_COLUMNS = 60  # on offer
DOT = " &nbsp;·&nbsp; "


@dataclass(frozen=True, eq=False)
class OtherColumn:
    title: str
    cells: Sequence[str]
    #: What numbers, dates and categories are sorted by.
    order: Floats | None


def column_names(documents: TableDocuments) -> list[str]:
    """Give the names of the columns that can be shown."""
    variables = in_file_order(documents.table)
    return [v.name for v in variables if v.name not in documents.source.columns][:_MOST_COLUMNS]


def read_columns(data: Table, names: Sequence[str]) -> list[OtherColumn]:
    """Give those of some columns that a table has."""
    variables = [data.domain[name] for name in names if name in data.domain]
    return [
        OtherColumn(each.name, strings(data, each), None if each.is_string else column(data, each))
        for each in variables
    ]


def question_of(placement: Placement, row: int) -> str:
    """Give the question that a document answers, if there are several."""
    questions = placement.questions
    return "" if questions is None else questions.names[questions.positions[row]]


def heading_markup(placement: Placement, columns: Sequence[OtherColumn], row: int) -> str:
    """Give what stands above a document: its row number and cells, and then its question."""
    cells = (
        f"{escape(each.title)}: <b>{escape(snippet(each.cells[row], 80))}</b>" for each in columns
    )
    heading = DOT.join([f"Row {row + 1:,}", *cells])
    question = question_of(placement, row)
    return f"{heading}<br/><b>{escape(question)}</b>" if question else heading
