"""What Cluster Explorer's worker does for an export."""

from dataclasses import dataclass, field, replace

from ..analysis.bins import PERIODS
from ..analysis.nouns import Nouns
from ..base.errors import InputError
from ..base.progress import Progress, part
from ..export.content import Report
from ..export.entries import Entry, list_entries
from ..export.writing import export
from ..tables.clustered_table import ClusteredTable
from ..tables.group_columns import group_columns, read_crossed
from ..tables.own_cells import own_cells
from ..tables.weights import read_chosen_weights
from ..text.documents import digest
from .kept import Kept
from .study import Study


@dataclass(frozen=True)
class Export:
    """What a user has chosen in the dialog."""

    title: str = ""
    group_by: str = ""
    full_texts: bool = False
    #: The `text_key` of each name, quote or other text that is not to be handed over.
    removed: frozenset[str] = frozenset()
    then_by: str = ""
    #: See `read_weights`.
    weights: str = ""
    without_non_answers: bool = False
    #: See `Report`.
    chosen: frozenset[tuple[int, int]] = frozenset()
    #: A search, to whose documents the further quotes on offer are limited.
    query: str = ""
    #: See `Report`, `Nouns` and `read_crossed`.
    question: str = ""
    tone: str = ""
    period: str = ""
    cluster_noun: str = ""
    document_noun: str = ""

    @property
    def nouns(self) -> Nouns:
        return Nouns(self.cluster_noun, self.document_noun)


@dataclass(frozen=True, eq=False)
class Draft:
    """What the dialog shows for a wish."""

    wish: Export
    #: For some fields of the wish, the label of each value that they can have.
    choices: dict[str, dict[str, str]]
    title: str = ""
    entries: list[Entry] = field(default_factory=list)
    notices: tuple[str, ...] = ()
    #: Why the wish cannot be exported.
    problem: str = ""


def text_key(text: str) -> str:
    """Stands for a text in a workflow, which keeps none."""
    return digest(text).hex()


def draft(wish: Export, study: Study, kept: Kept, progress: Progress) -> Draft:
    result = study.placed(kept, progress)
    variables = group_columns(study.documents.table)
    columns = {"": "(none)"} | {each.name: each.name for each in variables}
    choices = {"group_by": columns, "then_by": columns, "weights": study.weight_choices}
    if any(each.is_time and each.name in (wish.group_by, wish.then_by) for each in variables):
        choices["period"] = {"": "Automatic periods"} | {each: each.title() for each in PERIODS}
    if result.model.has_tones and wish.group_by:
        choices["tone"] = {"": "Any tone", "complaint": "Complaints only", "praise": "Praise only"}
    if result.questions:
        choices["question"] = {"": "All questions"} | {q: q for q in result.questions.names}
    offer = Draft(wish, choices)
    try:
        plain = _plain_report(study, kept, part(progress, 0, 0.7))
        report, notices = _as_wished(plain, wish, study)
        among = result.search(wish.query)
        entries = list_entries(report, among, part(progress, 0.7, 1))
    except InputError as error:
        return replace(offer, problem=str(error))
    notices = (report.base.statement, *notices)
    return replace(offer, title=plain.title, entries=entries, notices=notices)


def write(path: str, wish: Export, study: Study, kept: Kept, progress: Progress) -> str:
    report, notices = _as_wished(_plain_report(study, kept, part(progress, 0, 0.2)), wish, study)
    data = study.documents.table
    table = study.table
    replaced = table.columns.replaceable(data) if isinstance(table, ClusteredTable) else []
    is_workbook = path.lower().endswith(".xlsx")
    texts = (each.text for entry in list_entries(report) for each in entry.branch())
    report = replace(
        report,
        columns=own_cells(data, replaced) if is_workbook else (),
        removed=frozenset(text for text in texts if text and text_key(text) in wish.removed),
    )
    export(report, path, wish.full_texts, part(progress, 0.2, 1))
    has = "every document" if is_workbook or wish.full_texts else "names, phrases and quotes only"
    return "\n".join([f"Exported, with {has}: {path}", *notices])


def _plain_report(study: Study, kept: Kept, progress: Progress) -> Report:
    """Give the report with no groups or weights. It is kept while the user reviews it."""
    method = {"Input": study.description}
    name = study.documents.table.name
    if isinstance(study.table, ClusteredTable) and kept.basis in ("", study.basis):
        method |= {
            "Method": study.table.columns.method,
            "Settings": study.table.columns.settings or "not recorded",
        }
    if kept.model is not None:
        method["Edits"] = "The clusters were edited, or loaded, in Cluster Explorer"
    title = "Clusters" if name in ("", "untitled") else f"Clusters of {name}"
    result = study.placed(kept, progress)
    return study.memo.once(
        "report", (result, method), lambda: Report.of(title, result, method, progress), progress
    )


def _as_wished(report: Report, wish: Export, study: Study) -> tuple[Report, tuple[str, ...]]:
    """Give the report with the user's groups and base, and what the user should be told."""
    data = study.documents.table
    names = [name for name in (wish.group_by, wish.then_by) if name in data.domain]
    questions = report.result.questions
    weights = read_chosen_weights(data, wish.weights)
    report = replace(
        report.weighted(weights.values, weights.source),
        title=wish.title or report.title.replace("Clusters", wish.nouns("Clusters"), 1),
        groups=read_crossed(data, names, period=wish.period) if names else None,
        without_non_answers=wish.without_non_answers,
        chosen=wish.chosen,
        question=wish.question if questions and wish.question in questions.names else "",
        tone=wish.tone if names and report.result.model.has_tones else "",
        nouns=wish.nouns,
    )
    return report, (*weights.notices, *report.notices)
