"""The rows of a table as documents."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import scipy.sparse as sp
from Orange.data import Table, Variable

from ..base.arrays import Rows
from ..base.clustering import Clustering
from ..base.errors import InputError
from ..base.limits import check_texts
from ..base.memo import Memo
from ..base.progress import Progress, silent
from ..base.schema import Stored
from ..base.threads import interruptible
from ..text import LANGUAGES, TermCounts
from ..text.documents import Documents
from ..text.study import Questions
from .building import TERM_MARK, columns, marked, new_table, rebuild, strings
from .preprocessed import Preprocessing, count_tokens, preprocessing_of, removed_stems
from .study import read_questions
from .texts import TextSource, choose_text, chosen_columns, title_column


@dataclass(frozen=True, eq=False)
class TableReader(Stored):
    """What a model needs from a table, in a form that can be applied to another."""

    text: TextSource | None = None
    preprocessing: Preprocessing | None = None
    #: Numeric columns, which Orange can compute for a table that lacks them.
    variables: Sequence[Variable] = ()
    #: Reads clusters that were made elsewhere.
    clusters: Callable[[Table], Clustering] | None = None

    @classmethod
    def of(cls, data: Table, text: TextSource) -> "TableReader":
        return cls(text, preprocessing_of(data, text))


def read_documents(data: Table, choice: str = "", language: str = "") -> "TableDocuments":
    """The texts that a user chose in a widget, or else the likeliest."""
    text = choose_text(data, chosen_columns(data, choice), language)
    return TableDocuments(data, TableReader.of(data, text))


class TableDocuments(Documents):
    """Nothing is read until it is needed."""

    def __init__(self, table: Table, reader: TableReader) -> None:
        self.table = table
        self.reader = reader
        self.are_prose = reader.text is not None
        self.source = reader.text or TextSource(())
        self.stated = self.source.language
        self.fixed = self.source.stated_by == "user"
        self.column = " + ".join(self.source.columns)

    @cached_property
    def questions(self) -> Questions | None:  # type: ignore[override]
        return read_questions(self.table) if self.are_prose else None

    def __len__(self) -> int:
        return len(self.table)

    def like(self, texts: Sequence[str]) -> Documents:
        table = new_table("", {}, {"text": texts})
        return TableDocuments(
            table, replace(self.reader, text=replace(self.source, columns=("text",)))
        )

    def output(self, **changes: Any) -> Table:
        """Give the table with the changes of `rebuild`. Later widgets read the same text in it."""
        table = rebuild(self.table, **changes)
        if self.are_prose:
            self.source.remember(table)
        return table

    def reading(self, **more: Any) -> "TableDocuments":
        """With other fields in the reader."""
        return TableDocuments(self.table, replace(self.reader, **more))

    @cached_property
    def texts(self) -> Sequence[str]:  # type: ignore[override]
        """For measurements, each row's first values."""
        if self.are_prose:
            return check_texts(self.source.texts(self.table))
        domain = self.table.domain
        variables = [v for v in domain.metas if v.is_string] + list(domain.variables[:30])
        cells = [[f"{v.name}: {cell}" for cell in strings(self.table, v)] for v in variables]
        return [", ".join(row) for row in zip(*cells, strict=True)] or [""] * len(self)

    @property
    def notices(self) -> tuple[str, ...]:
        if not self.are_prose:
            return ()
        guessed = self.source.stated_by == "nobody" and self.language != self.stated
        # That of the language is the first, and is no news if nobody has stated one.
        return self.source.notices + (super().notices[1:] if guessed else super().notices)

    @property
    def description(self) -> str:
        """For a widget: "title + text (English)"."""
        return f"{self.column} ({LANGUAGES[self.language].name})"

    def ignored(self, progress: Progress = silent) -> frozenset[str]:
        """The stems of the words that Preprocess Text removed."""
        steps = self.reader.preprocessing
        if steps is None:
            return frozenset()
        tokens = self.all_tokens(progress)

        def make() -> frozenset[str]:
            return interruptible(lambda: removed_stems(tokens, steps), progress)

        return self._table_memo.once("ignored", None, make, progress)

    def sections(self) -> tuple[Sequence[Sequence[str]], int | None, Any]:
        title = title_column(self.table)
        names = self.source.columns
        tags = None
        has_title = title is not None and title.name in names and len(names) > 1
        if self.reader.preprocessing is not None:
            tagged = self.reader.preprocessing.tagged
            corpus = self.table if self._has_own_tokens() else tagged(list(self.texts))
            if corpus.pos_tags is not None:
                tags = list(zip(corpus.tokens, corpus.pos_tags, strict=True))
        sections = list(zip(*self.source.sections(self.table), strict=True))
        return sections, names.index(title.name) if title and has_title else None, tags

    def columns(self, names: Sequence[str]) -> Rows:
        domain = self.table.domain
        known = {v.name: v for v in (*domain.attributes, *self.reader.variables)}
        present = [index for index, name in enumerate(names) if name in known]
        if len(present) == len(names):
            return columns(self.table, [known[name] for name in names])
        if not present or not marked(domain, TERM_MARK):
            lacking = next(name for name in names if name not in known)
            raise InputError(f'The clusters were made from a column "{lacking}", which is gone.')
        found = sp.csr_matrix(columns(self.table, [known[names[index]] for index in present]))
        return found @ sp.eye(len(names), format="csr")[present]  # no text has the other terms

    def own_terms(self, progress: Progress = silent) -> TermCounts:
        if self.reader.preprocessing is None:
            return super().own_terms(progress)
        apply = self.reader.preprocessing.apply

        def make() -> TermCounts:
            corpus = self.table if self._has_own_tokens() else apply(list(self.texts))
            return count_tokens(corpus, progress)

        return self._table_memo.once("own terms", None, make, progress)

    @cached_property
    def _table_memo(self) -> Memo:
        """For what Preprocess Text has left, which depends on more than the texts."""
        return Memo()

    def _has_own_tokens(self) -> bool:
        steps = self.reader.preprocessing
        return bool(steps and steps.made(self.table, self.source))
