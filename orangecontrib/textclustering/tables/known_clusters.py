"""Read the table of the clusters that a user knows of."""

import re

from Orange.data import Table, Variable

from ..base.errors import InputError
from .building import strings

_OF_EXAMPLES = re.compile("keyword|example|text|word|term", re.IGNORECASE).search
_OF_NAMES = re.compile("name|cluster|label|theme|topic|categor|code", re.IGNORECASE).search


def read_known(table: Table) -> dict[str, list[str]]:
    """Names are in one column, and keywords or examples in the other. A name may come again."""
    known: dict[str, list[str]] = {}
    columns = [[cell.strip() for cell in strings(table, each)] for each in _columns(table)]
    for row, (name, *examples) in enumerate(zip(*columns, strict=True), 1):
        if not name and any(examples):
            raise InputError(f"Row {row} of the known clusters has no name.")
        if name:
            known.setdefault(name, []).extend(filter(None, examples))
    return known


def known_notices(table: Table) -> list[str]:
    """A list with no headings would lose its first cluster unseen."""
    headings = [variable.name for variable in _columns(table)]
    if any(_OF_NAMES(heading) or _OF_EXAMPLES(heading) for heading in headings):
        return []
    return [f'"{headings[0]}" was read as the heading of the known clusters, not as one of them.']


def _columns(table: Table) -> list[Variable]:
    """The names first. Orange puts categories before strings, whatever the order in the file, so
    the headings decide where they can, and then which column has no gaps."""
    variables = [v for v in (*table.domain.variables, *table.domain.metas) if not v.is_continuous]
    if not 1 <= len(variables) <= 2:
        raise InputError(
            f"The known clusters have {len(variables)} columns of text. They need one with names, "
            "and may have one with keywords or examples."
        )

    def rank(variable: Variable) -> tuple[int, bool]:
        by_heading = bool(_OF_EXAMPLES(variable.name)) - bool(_OF_NAMES(variable.name))
        return by_heading, not all(strings(table, variable))

    return sorted(variables, key=rank)
