"""The steps that write a codebook, and read one."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ..base.errors import InputError
from ..base.progress import Progress
from ..clusters.codebook import apply_codebook, codebook_table, has_own_numbers
from ..clusters.editing import discard
from ..clusters.placement import Placement
from ..files.codebook import write_codebook
from ..text.codebook import Codebook, column_roles
from .kept import Kept
from .study import Study


@dataclass(frozen=True, eq=False)
class CodebookWish:
    """A table, and how it is to be read. Calling it is the step that applies it."""

    table: pd.DataFrame
    #: For each heading, one of `ROLES`, or "".
    roles: dict[str, str]
    #: Whether its numbers are those of the clusters.
    by_number: bool
    #: Whether the clusters that it does not name are discarded.
    alone: bool = False

    def __call__(self, study: Study, kept: Kept, progress: Progress) -> tuple[Kept, str]:
        book = Codebook.of(self.table, self.roles)
        result, notices = apply_codebook(
            study.editable(kept, progress), book, self.by_number, progress
        )
        if self.alone:
            result = _without_unnamed(result, {entry.name for entry in book.entries})
        said = "\n".join(["The codebook was read.", *notices])
        return study.edited(kept, lambda *_: result, progress), said


def save(path: str, study: Study, kept: Kept, progress: Progress) -> str:
    write_codebook(codebook_table(study.placed(kept, progress), progress), path)
    return f"The codebook is in {Path(path).name}. Its examples quote the documents."


def preview(
    read: Callable[[], pd.DataFrame], study: Study, kept: Kept, progress: Progress
) -> CodebookWish:
    """Read a table, and guess what the user will want."""
    table = read()
    try:
        by_number = has_own_numbers(study.placed(kept, progress).model, Codebook.of(table))
    except InputError:  # which other roles may mend
        by_number = False
    return CodebookWish(table, column_roles(table), by_number)


def _without_unnamed(result: Placement, names: set[str]) -> Placement:
    model = result.model
    top = result.ids or []
    return discard(result, [i for i in top if names.isdisjoint(c.name for c in model.branch(i))])
