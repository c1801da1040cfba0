"""Find the soft memberships that any other tool has written: a numeric column for each cluster."""

import re
from collections import defaultdict

import numpy as np
from Orange.data import Table, Variable

from .building import EMBEDDING_MARK, TERM_MARK, column
from .read_clusters import ClusterColumns


def soft_memberships(data: Table) -> ClusterColumns | None:
    """Give columns from 0 to 1 that add up to 1 in each row, or else that are numbered alike."""
    roles = [
        [variable for variable in variables if _holds_shares(data, variable)]
        for variables in (data.domain.metas, data.domain.attributes, data.domain.class_vars)
    ]
    by_stem = defaultdict(list)
    for role in roles:
        for variable in role:
            by_stem[re.sub(r"\d+", "#", variable.name)].append(variable)
    numbered = [*reversed(by_stem.values())]
    for groups, must_add_up in ((numbered + roles, True), (numbered, False)):
        for group in groups:
            if len(group) > 1 and _is_soft(data, group, must_add_up):
                return ClusterColumns("Soft memberships", "topics", tuple(group), True)
    return None


def _holds_shares(data: Table, variable: Variable) -> bool:
    is_marked = variable.attributes.keys() & {TERM_MARK, EMBEDDING_MARK, "cluster-role"}
    if is_marked or not variable.is_continuous:
        return False
    values = column(data, variable)
    return not np.any((values < 0) | (values > 1 + 1e-6))


def _is_soft(data: Table, group: list[Variable], must_add_up: bool) -> bool:
    """Columns of nothing but 0 and 1 are labels. Rows may be empty, and files round the numbers."""
    values = np.nan_to_num([column(data, variable) for variable in group])
    sums = values.sum(axis=0)
    adds_up = np.allclose(sums[sums > 0], 1, atol=0.005 * len(group))
    return (adds_up or not must_add_up) and not np.isin(values, (0, 1)).all()
