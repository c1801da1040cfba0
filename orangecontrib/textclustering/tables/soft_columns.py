"""Find the soft memberships that any other tool has written: a numeric column for each cluster."""

import re
from collections import defaultdict

import numpy as np
from Orange.data import Table, Variable

from .building import EMBEDDING_MARK, TERM_MARK, column
from .read_clusters import ClusterColumns

_MARKS = (TERM_MARK, EMBEDDING_MARK, "cluster-role")


def soft_memberships(data: Table) -> ClusterColumns | None:
    """Give columns from 0 to 1 that add up to 1 in each row, or else that are numbered alike."""
    domain = data.domain
    roles = [
        [variable for variable in variables if _holds_shares(data, variable)]
        for variables in (domain.metas, domain.attributes, domain.class_vars)
    ]
    by_stem = defaultdict(list)
    for variable in (variable for role in roles for variable in role):
        by_stem[re.sub(r"\d+", "#", variable.name)].append(variable)
    numbered = [group for group in reversed(by_stem.values()) if _is_soft(data, group)]
    whole = [group for group in (*numbered, *roles) if _is_soft(data, group, total=1)]
    chosen = next(iter(whole + numbered), None)
    if chosen is None:
        return None
    return ClusterColumns("Soft memberships", "topics", tuple(chosen), True)


def _holds_shares(data: Table, variable: Variable) -> bool:
    if not variable.is_continuous or any(variable.attributes.get(mark) for mark in _MARKS):
        return False
    values = np.nan_to_num(column(data, variable))
    return bool(values.min() >= 0 and values.max() <= 1 + 1e-6)


def _is_soft(data: Table, group: list[Variable], total: float | None = None) -> bool:
    """Columns of nothing but 0 and 1 are labels. Rows may be empty, and files round the numbers."""
    if len(group) < 2:
        return False
    values = np.nan_to_num(np.column_stack([column(data, variable) for variable in group]))
    sums = values.sum(axis=1)
    adds_up = total is None or np.allclose(sums[sums > 0], total, atol=0.005 * len(group))
    return adds_up and not np.isin(values, (0, 1)).all()
