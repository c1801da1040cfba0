"""Match the rows of tables that hold the same documents, in whatever order."""

from collections.abc import Callable, Sequence

import numpy as np
import scipy.sparse as sp
from Orange.data import Table

from ..base.arrays import Ints
from ..base.errors import InputError
from .building import columns, strings
from .read_clusters import find_clusterings
from .soft_columns import soft_memberships
from .texts import choose_text, has_prose


def match_rows(reference: Table, other: Table, names: tuple[str, str]) -> Ints:
    """For each row of `reference`, the row of `other` that is the same document.

    Bag of Words, Topic Modelling and saving all renew the rows' ids, so content is tried next.
    """
    if len(reference) == len(other):
        numbers = (_numbers_shared_by(reference, other, each) for each in (False, True))
        for key in (_ids, _texts, _strings_shared_by(reference, other), *numbers):
            ours, theirs = key(reference), key(other)
            if len(ours) and len(theirs):
                first, second = (sorted(range(len(k)), key=k.__getitem__) for k in (ours, theirs))
                if all(ours[i] == theirs[j] for i, j in zip(first, second, strict=True)):
                    rows = np.empty(len(reference), np.intp)
                    rows[first] = second
                    return rows
    raise InputError(
        f'"{names[0]}" ({len(reference):,} rows) and "{names[1]}" ({len(other):,} rows) hold '
        "different documents. Give every method the same data: sample or filter before them all."
    )


def _ids(data: Table) -> Sequence:
    return data.ids.tolist()


def _texts(data: Table) -> Sequence:
    try:
        return choose_text(data).texts(data) if has_prose(data) else []
    except InputError:
        return []


def _strings_shared_by(first: Table, second: Table) -> Callable[[Table], Sequence]:
    names = [
        variable.name
        for variable in first.domain.metas
        if variable.is_string and variable.name in second.domain
    ]
    return lambda data: list(zip(*(strings(data, data.domain[n]) for n in names), strict=True))


def _results(data: Table) -> set[str]:
    """Give the names of the columns that hold a method's clusters."""
    found = next((each for each in find_clusterings(data) if each.is_result), None)
    found = found or soft_memberships(data)
    return {variable.name for variable in found.variables} if found else set()


def _numbers_shared_by(
    first: Table, second: Table, without_results: bool
) -> Callable[[Table], Sequence]:
    """Take the features that both have, since a method may have added its own.

    Two results may have columns of the same names. The other features then count only if they tell
    nearly all rows apart.
    """

    def key(data: Table) -> Sequence:
        if sp.issparse(data.X) or not data.X.size or _texts(data):
            return []
        others = {variable.name for variable in second.domain.attributes}
        others -= _results(second) if without_results else set()
        shared = [data.domain[v.name] for v in first.domain.attributes if v.name in others]
        rows = [row.tobytes() for row in (columns(data, shared) if shared else data.X)]
        return [] if without_results and len(set(rows)) < 0.9 * len(rows) else rows

    return key
