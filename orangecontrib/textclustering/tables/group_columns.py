"""A table's columns as groups of documents."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

import numpy as np
from Orange.data import Domain, Table, Variable

from ..base.errors import InputError
from ..review.groups import ByGroup, Groups
from .building import EMBEDDING_MARK, TERM_MARK, column, new_table, strings


def own_columns(domain: Domain) -> list[Variable]:
    """Those that came from the user: no terms, embedding or clusters."""
    marks = TERM_MARK, EMBEDDING_MARK, "cluster-role"
    return [
        v for v in (*domain.variables, *domain.metas) if not any(m in v.attributes for m in marks)
    ]


def group_columns(domain: Domain) -> list[Variable]:
    """Those that could group the documents, the likeliest first."""
    usable = [variable for variable in own_columns(domain) if not variable.is_string][:500]
    is_few = lambda v: v.is_discrete and 1 < len(v.values) <= 30  # noqa: E731
    return sorted(usable, key=lambda v: (v not in domain.class_vars, not is_few(v), not v.is_time))


def read_groups(data: Table, name: str) -> Groups:
    if name not in data.domain or (variable := data.domain[name]).is_string:
        raise InputError(f'There is no categorical, numeric or date column "{name}" to group by.')
    values = column(data, variable)
    if variable.is_discrete:
        return Groups.of_categories(name, list(variable.values), values)
    if variable.is_time:
        offset = variable.timezone.utcoffset(None) if variable.timezone else None
        return Groups.of_times(name, values + (offset.total_seconds() if offset else 0))
    return Groups.of_numbers(name, values)


def counts_table(found: ByGroup) -> Table:
    """A row for each cluster in each group."""
    clusters, groups = (each.ravel() for each in np.indices(found.counts.shape))
    low, high = np.array([found.intervals(c) for c in range(len(found.counts))]).swapaxes(0, 1)
    numbers = {"Count": found.counts, "Share": found.shares, "Share from": low, "Share to": high}
    numbers = {title: cells.ravel() for title, cells in numbers.items()}
    if (means := found.means) is not None:
        numbers |= {
            "Cluster's mean": means.means[clusters],
            "Cluster's mean ±": means.margins[clusters],
            "Overall mean": np.full(len(clusters), means.overall),
        }
    texts = {
        "Cluster": np.array(found.clustering.names, object)[clusters],
        "Group": np.array(found.groups.names, object)[groups],
        "Difference": np.array(["", "more", "less"], object)[found.marks.ravel()],
    }
    return new_table("Counts", numbers | {"Group size": found.groups.sizes[groups]}, texts)


def own_cells(data: Table, left_out: Sequence[Variable] = ()) -> list[tuple[str, Sequence[Any]]]:
    """The user's columns for a workbook: numbers, dates and texts, each as what it is."""

    def cells(variable: Variable) -> Sequence[Any]:
        if variable.is_discrete:
            return strings(data, variable)
        if not variable.is_time:
            return column(data, variable).tolist()
        if not variable.have_date:
            return strings(data, variable)
        epoch = datetime(1970, 1, 1, tzinfo=UTC)
        return [
            None
            if np.isnan(seconds)
            else (epoch + timedelta(seconds=seconds)).astimezone(variable.timezone or UTC)
            for seconds in column(data, variable).tolist()
        ]

    return [(v.name, cells(v)) for v in own_columns(data.domain) if v not in left_out]
