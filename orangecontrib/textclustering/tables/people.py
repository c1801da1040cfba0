"""Which rows of a study are those of one person."""

import numpy as np
import pandas as pd
from Orange.data import Table, Variable

from ..base.arrays import Ints
from .building import column
from .own_cells import own_columns
from .profiles import Profile
from .study import RESPONDENT, WAVE, study_column

_MOST_COLUMNS = 500
#: Of a panel's ids, this share differs within a wave, and more than this share comes back.
_DISTINCT_IDS, _FEWEST_RETURNS = 0.9, 0.02


def read_people(data: Table) -> Ints | None:
    """(rows,) give a study's rows a number that those of one person share, also across waves."""
    respondent, wave = (study_column(data, role) for role in (RESPONDENT, WAVE))
    if respondent is None and wave is None:
        return None
    people = _numbered(data, respondent) if respondent else np.arange(len(data))
    people = np.where(people < 0, len(data) + np.arange(len(data)), people)
    ids = _returning_ids(data, people, _numbered(data, wave)) if wave else None
    return pd.factorize(people if ids is None else np.where(ids < 0, -1 - people, ids))[0]


def _returning_ids(data: Table, people: Ints, waves: Ints) -> Ints | None:
    """Find a panel's ids: a column that tells people apart within a wave, and recurs in others.

    One that only counts the rows of each file is the last choice. It does no harm if the people
    differ, since the design effect is estimated from what they say.
    """
    found = []
    firsts = np.unique(people, return_index=True)[1]
    for variable in own_columns(data.domain)[:_MOST_COLUMNS]:
        ids = _numbered(data, variable)
        rows = firsts[ids[firsts] >= 0]
        n_in_waves = len(np.unique(waves[rows] * len(data) + ids[rows]))
        n_returns = n_in_waves - len(np.unique(ids[rows]))
        is_distinct = n_in_waves > _DISTINCT_IDS * len(rows) and not variable.is_time
        if (
            is_distinct
            and n_returns > _FEWEST_RETURNS * len(firsts)
            and not Profile.of(data, variable).is_prose
        ):
            counts_rows = np.all(np.diff(ids[rows])[np.diff(waves[rows]) == 0] == 1)
            found.append((not counts_rows, n_returns, ids))
    return max(found, key=lambda each: each[:2])[2] if found else None


def _numbered(data: Table, variable: Variable) -> Ints:
    """Number a column's values in the order in which they come. A missing one is -1."""
    cells = column(data, variable)
    return pd.factorize(np.where(cells == "", np.nan, cells) if variable.is_string else cells)[0]
