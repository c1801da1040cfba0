"""Read the table of the clusters that a user knows of."""

import pandas as pd
from Orange.data import Table

from ..text.codebook import heading_notices
from .building import strings
from .own_cells import in_file_order


def known_table(data: Table) -> pd.DataFrame:
    """Give the cells of a codebook as strings, in rows that are numbered from 1."""
    table = pd.DataFrame({v.name: strings(data, v) for v in in_file_order(data)})
    table.index += 1
    table.attrs["notices"] = heading_notices(list(table))
    return table
