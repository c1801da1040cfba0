"""Read the table of the clusters that a user knows of."""

from Orange.data import Table

from ..errors import InputError
from .building import strings


def read_known(table: Table) -> dict[str, list[str]]:
    """Names are in one column, and keywords or examples in the other. A name may come again."""
    domain = table.domain
    variables = [v for v in (*domain.variables, *domain.metas) if not v.is_continuous]
    if not 1 <= len(variables) <= 2:
        raise InputError(
            f"The known clusters have {len(variables)} columns of text. They need one with names, "
            "and may have one with keywords or examples."
        )
    columns = [[cell.strip() for cell in strings(table, variable)] for variable in variables]
    # Orange puts categories before strings, whatever the order in the file.
    columns.sort(key=lambda cells: not all(cells))
    if len(columns) == 2 and all(columns[1]) and len(set(columns[1])) < len(set(columns[0])):
        columns.reverse()
    known: dict[str, list[str]] = {}
    for row, (name, *examples) in enumerate(zip(*columns, strict=True), 1):
        if not name and any(examples):
            raise InputError(f"Row {row} of the known clusters has no name.")
        if name:
            known.setdefault(name, []).extend(filter(None, examples))
    return known
