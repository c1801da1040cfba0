"""What Cluster Explorer's worker does for an export."""

from contextlib import suppress
from dataclasses import dataclass, replace

from ...base.errors import InputError
from ...base.progress import Progress, part
from ...review.report import Report, export
from ...tables.clustered import ClusteredTable
from ...tables.group_columns import group_columns, read_groups
from ...tables.own_cells import own_cells
from .session import Kept, Session


@dataclass(frozen=True)
class Export:
    """What a user has chosen in the dialog."""

    title: str = ""
    group_by: str = ""
    full_texts: bool = False
    #: The names, quotes and other texts that are not to be handed over.
    removed: frozenset[str] = frozenset()


def draft(session: Session, kept: Kept, progress: Progress) -> Report:
    """Make the report for the user to review, with the groups of every column that has some."""
    report, data = _report(session, kept, part(progress, 0, 0.8)), session.documents.table
    names = {}
    for variable in group_columns(data):
        with suppress(InputError):  # the export says why a column cannot be used
            names[variable.name] = read_groups(data, variable.name, part(progress, 0.8, 0.8)).names
        progress(0.8)
    return replace(report, group_names=names)


def _report(session: Session, kept: Kept, progress: Progress) -> Report:
    method, name = {"Input": session.description}, session.documents.table.name
    if isinstance(session.table, ClusteredTable) and kept.basis in ("", session.basis):
        method |= {
            "Method": session.table.columns.method,
            "Settings": session.table.columns.settings or "not recorded",
        }
    if kept.model is not None:
        method["Edits"] = "The clusters were edited, or loaded, in Cluster Explorer"
    title = "Clusters" if name in ("", "untitled") else f"Clusters of {name}"
    return Report.of(title, session.placed(kept, progress), method, progress)


def write(path: str, wish: Export, session: Session, kept: Kept, progress: Progress) -> str:
    report = _report(session, kept, part(progress, 0, 0.2))
    data = session.documents.table
    replaced = (
        session.table.columns.replaceable(data) if isinstance(session.table, ClusteredTable) else []
    )
    is_workbook = path.lower().endswith(".xlsx")
    groups = read_groups(data, wish.group_by) if wish.group_by in data.domain else None
    columns = own_cells(data, replaced) if is_workbook else ()
    report = replace(report, title=wish.title or report.title, groups=groups, columns=columns)
    export(report.without(set(wish.removed)), path, wish.full_texts, part(progress, 0.2, 1))
    has = "every document" if is_workbook or wish.full_texts else "names, phrases and quotes only"
    return f"Exported, with {has}: {path}"
