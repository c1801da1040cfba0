"""A clustered table that a user explores and edits."""

from dataclasses import dataclass, field, replace

from Orange.data import Table

from ...clustering import are_numbered
from ...errors import InputError
from ...explore.history import Edit, apply_edit
from ...explore.layout import ClusterMap, lay_out
from ...explore.overview import Overview
from ...memo import Memo
from ...progress import Progress, part
from ...results import ClusteredDocuments
from ...tables.clustered import ClusteredTable
from ..common.plots import default_colors

MAX_EXPLORED = 300  # clusters


@dataclass(frozen=True, eq=False)
class Explored:
    """The clusters after one list of edits."""

    clustering: ClusteredDocuments
    overview: Overview
    cluster_map: ClusterMap
    colors: list[str]
    set_aside: list[Edit]
    #: The clusters that the last edit made.
    newest: list[int]
    output: Table


@dataclass(eq=False)
class Session:
    """Keeps what edits do not change."""

    table: ClusteredTable
    keep_terms: bool
    titles: list[str]
    description: str
    notices: tuple[str, ...]
    memo: Memo = field(default_factory=Memo)

    @classmethod
    def open(
        cls,
        data: Table,
        choices: tuple[str, str, str],
        fuller_names: bool,
        keep_terms: bool,
        progress: Progress,
    ) -> "Session":
        table = ClusteredTable.read(data, *choices, part(progress, 0, 0.5))
        if len(table.result.names) > MAX_EXPLORED:
            raise InputError(
                f'"{table.columns.title}" has {len(table.result.names):,} clusters, and at most '
                f"{MAX_EXPLORED} can be shown. Lower the number of clusters."
            )
        if are_numbered(table.result.names):
            naming = replace(table.result.cluster_model.naming, fuller_names=fuller_names)
            table = replace(table, result=table.result.named(naming, part(progress, 0.5, 0.9)))
        return cls(table, keep_terms, table.titles, table.description, table.documents.notices)

    def after(self, edits: list[Edit], progress: Progress) -> Explored:
        return self.memo.once("explored", edits, lambda: self._explore(edits, progress), progress)

    def _explore(self, edits: list[Edit], progress: Progress) -> Explored:
        if any(edit["action"] == "split" for edit in edits):
            self.table = self.table.with_space(progress)
        documents, result, set_aside = self.table.documents, self.table.result, []
        before = result
        for edit in edits:
            before, result = result, apply_edit(result, edit, documents.keys, progress)
            set_aside += [edit] * (result is before)
        overview = Overview.of(result, documents, result.cluster_model.naming, progress)
        ids, first = result.ids or [], self.table.result.ids or []
        given = dict(zip(first, self.table.given.colors or _palette(len(first)), strict=True))
        colors = [given.get(id_) or _palette(max(ids) + 1)[id_] for id_ in ids]
        result = replace(result, colors=None if colors == _palette(len(ids)) else colors)
        model, former = result.cluster_model, before.cluster_model.clusters
        newest = [place for place, each in enumerate(model.children(None)) if each not in former]
        cluster_map = lay_out(result.names, overview.shared)
        output = self.table.write(result, self.keep_terms)
        return Explored(result, overview, cluster_map, colors, set_aside, newest, output)


def _palette(count: int) -> list[str]:
    return [color.name() for color in default_colors(count)]
