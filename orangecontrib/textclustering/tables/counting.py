"""Count the terms of a table, in a way that can be repeated on new documents."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
import scipy.sparse as sp
from Orange.data import Table, Variable

from ..errors import InputError
from ..progress import Progress
from ..text import TermCounts, count_terms
from .building import columns
from .preprocessed import Preprocessing, count_tokens, is_preprocessed
from .texts import TextSource


class Counter(Protocol):
    """Counts the terms of new documents."""

    def __call__(self, data: Table) -> TermCounts: ...


@dataclass(frozen=True, eq=False)
class Counted:
    """The terms of a table."""

    counts: TermCounts
    counter: Counter
    #: What was counted, for the user.
    description: str
    notices: tuple[str, ...] = ()


@dataclass(frozen=True)
class _WordCounter:
    source: TextSource

    def __call__(self, data: Table) -> TermCounts:
        return count_terms(self.source.tokens(data))


@dataclass(frozen=True)
class _TokenCounter:
    source: TextSource
    preprocessing: Preprocessing

    def __call__(self, data: Table) -> TermCounts:
        return count_tokens(self.preprocessing.apply(self.source.texts(data)))


@dataclass(frozen=True)
class _ColumnCounter:
    variables: Sequence[Variable]

    def __call__(self, data: Table) -> TermCounts:
        matrix = sp.csr_matrix(columns(data, self.variables), copy=True)
        matrix.data = np.nan_to_num(matrix.data)
        names = [variable.name for variable in self.variables]
        return TermCounts(matrix, names, names)


def count_text(data: Table, source: TextSource, progress: Progress) -> Counted:
    """The tokens that Preprocess Text left, if it ran; otherwise the stems of the words."""
    if is_preprocessed(data, source):
        counter = _TokenCounter(source, Preprocessing(data))
        return Counted(count_tokens(data, progress), counter, "The corpus's tokens", source.notices)
    tokens = source.tokens(data, progress)
    progress(1)
    settled = replace(source, language=tokens.language.code, stated_by="user")
    description = f"Words of {source.describe(tokens.language.code)}"
    return Counted(count_terms(tokens), _WordCounter(settled), description, tokens.notices)


def count_columns(data: Table, variables: Sequence[Variable]) -> Counted:
    """Columns that already hold counts. A missing count is 0."""
    variables = [variable for variable in variables if variable.is_continuous]
    if not variables:
        raise InputError("The data has neither text nor numeric columns. Connect a corpus.")
    counter = _ColumnCounter(variables)
    counts = counter(data)
    if counts.matrix.nnz and counts.matrix.data.min() < 0:
        name = counts.keys[counts.matrix.indices[counts.matrix.data.argmin()]]
        raise InputError(
            f'The column "{name}" has negative values, so it does not hold counts. '
            "Connect a corpus, or a table of counts."
        )
    return Counted(counts, counter, f"Counts in {len(variables):,} columns")


def holds_counts(data: Table, variables: Sequence[Variable]) -> bool:
    """Whether term columns are plain counts, which nobody has weighted yet."""
    if not variables or "scheme" in variables[0].attributes:
        return False
    values = np.nan_to_num(sp.csr_matrix(columns(data, variables)).data)
    return bool((values >= 0).all() and (values == values.round()).all())
