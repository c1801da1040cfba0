"""Match the rows of tables that hold the same documents, in whatever order."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np
from Orange.data import Table

from ..base.arrays import Ints
from ..base.errors import InputError
from .building import columns, strings
from .inputs import Input
from .texts import choose_text, has_prose, text_columns


def match_rows(reference: Table, other: Table) -> Ints | None:
    """For each row of one table, find the row of another that is the same document.

    Bag of Words, Topic Modelling and saving all renew the rows' ids, so content is tried next.

    Parameters
    ----------
    reference, other : Table

    Returns
    -------
    rows : int array of shape (rows of `reference`,), or None
        None if the tables hold different documents.
    """
    if len(reference) != len(other):
        return None
    for keys in _keys(reference, other):
        ours, theirs = (np.array([*map(hash, own)]) for own in keys)
        if len(ours) and np.array_equal(np.sort(ours), np.sort(theirs)):
            return np.argsort(theirs, kind="stable")[np.argsort(np.argsort(ours, kind="stable"))]
    return None


def _keys(*tables: Table) -> Iterator[Iterable[Iterable]]:
    """Give what may identify the rows of two tables, the surest first."""
    first, second = tables
    yield first.ids, second.ids
    texts = [*map(_texts, tables)]
    yield texts
    names = [v.name for v in first.domain.metas if v.is_string and v.name in second.domain]
    yield (zip(*(strings(data, data.domain[n]) for n in names), strict=True) for data in tables)
    if any(texts):
        # Another program has its own heading, may lack the titles, or joins them in its own way.
        ours, theirs = map(_letters, texts)
        yield ours, theirs
        for variable in text_columns(first.domain):
            yield _letters(strings(first, variable)), theirs
        for variable in text_columns(second.domain):
            yield ours, _letters(strings(second, variable))
    elif all(data.X.size and not data.is_sparse() for data in tables):
        # A method may have added features of its own.
        shared = {v.name for v in first.domain.attributes if v.name in second.domain}
        yield (_numbers(data, shared) for data in tables)
        # Two results may have the same names. The rest counts only if it tells most rows apart.
        if result := Input(second, "").result:
            shared -= {variable.name for variable in result.variables}
            if len(set(_numbers(first, shared))) >= 0.9 * len(first):
                yield (_numbers(data, shared) for data in tables)


def _texts(data: Table) -> list[str]:
    with suppress(InputError):
        if has_prose(data):
            return choose_text(data).texts(data)
    return []


def _letters(texts: list[str]) -> list[str]:
    return [re.sub(r"\W+", "", text) for text in texts]


def _numbers(data: Table, names: set[str]) -> list[bytes]:
    """Give each row of the columns with some names, or of all features if there are none."""
    matrix = columns(data, [data.domain[name] for name in sorted(names)]) if names else data.X
    return [row.tobytes() for row in matrix]
