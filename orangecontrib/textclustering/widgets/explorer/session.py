"""The clusters that Cluster Explorer shows: those from upstream, or the workflow's own."""

import base64
import hashlib
import io
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
from Orange.data import Table

from ...base.archive import write_archive
from ...base.clustering import are_numbered
from ...base.errors import InputError
from ...base.memo import Memo
from ...base.progress import Progress, part
from ...clusters.model import ClusterModel
from ...clusters.results import ClusteredDocuments
from ...clusters.spaces import Columns
from ...loading import read_model
from ...tables.building import require_rows
from ...tables.cluster_columns import write_clustering
from ...tables.clustered import ClusteredTable, documents_of
from ...tables.documents import TableDocuments
from ...tables.embedding_columns import sentence_model_of
from ..common.plots import default_colors

MAX_EXPLORED = 300  # clusters at the top
Edit = Callable[[ClusteredDocuments, Progress], ClusteredDocuments]


@dataclass(frozen=True, eq=False)
class Kept:
    """What a workflow stores. With no model, the clusters are those from upstream."""

    model: ClusterModel | None = None
    #: The model's file, as text.
    stored: str = ""
    #: Stands for the clusters from upstream that the user last saw.
    basis: str = ""

    @classmethod
    def of(cls, model: ClusterModel, basis: str) -> "Kept":
        file = io.BytesIO()
        write_archive(model, file)
        return cls(model, base64.b64encode(file.getvalue()).decode(), basis)

    def opened(self) -> "Kept":
        if self.model is not None or not self.stored:
            return self
        return replace(self, model=read_model(io.BytesIO(base64.b64decode(self.stored))))


@dataclass(eq=False)
class Session:
    """One input, and what edits do not change."""

    documents: TableDocuments
    #: The clusters from upstream; or why there are none.
    table: ClusteredTable | InputError
    basis: str
    keep_terms: bool
    notices: tuple[str, ...]
    memo: Memo = field(default_factory=Memo)
    _last: ClusteredDocuments | None = None

    @classmethod
    def open(
        cls,
        data: Table,
        choices: tuple[str, str, str],
        fuller_names: bool,
        keep_terms: bool,
        progress: Progress,
    ) -> "Session":
        require_rows(data)
        try:
            table = ClusteredTable.read(data, *choices, part(progress, 0, 0.5))
            if len(table.result.names) > MAX_EXPLORED:
                raise InputError(
                    f'"{table.columns.title}" has {len(table.result.names):,} clusters, and '
                    f"at most {MAX_EXPLORED} can be shown. Lower the number of clusters."
                )
        except InputError as error:  # clusters that are kept or loaded need none
            documents = documents_of(data, *choices[1:], progress)
            return cls(documents, error, "", keep_terms, documents.notices)
        result, model = table.result, table.result.cluster_model
        if are_numbered([cluster.name for cluster in model.clusters if not cluster.typed]):
            naming = replace(
                model.naming, fuller_names=fuller_names, meaning=sentence_model_of(model, data)
            )
            result = result.named(naming, part(progress, 0.5, 0.9))
        table = replace(table, result=painted(result, table.given.colors))
        keys = table.documents.keys
        members = sorted(np.sort(keys[own]).tobytes() for own in result.memberships.T)
        basis = hashlib.sha256(b"|".join(members)).hexdigest()[:16]
        return cls(table.documents, table, basis, keep_terms, table.notices)

    @property
    def titles(self) -> list[str]:
        return self.table.titles if isinstance(self.table, ClusteredTable) else []

    @property
    def description(self) -> str:
        if isinstance(self.table, ClusteredTable):
            return self.table.description
        return self.documents.description if self.documents.are_prose else ""

    @property
    def upstream(self) -> ClusteredTable:
        if isinstance(self.table, InputError):
            raise self.table
        return self.table

    def placed(self, kept: Kept, progress: Progress) -> ClusteredDocuments:
        """The documents in the clusters."""
        if kept.model is None:
            return self.upstream.result
        if self._last is None or self._last.cluster_model is not kept.model:
            space = kept.model.space
            if (
                not isinstance(getattr(space, "counter", space), Columns)
                and not self.documents.are_prose
            ):
                raise InputError("These clusters are of texts. Choose a text column under Input.")
            if self._last is not None and self._last.documents is self.documents:
                self._last = self._last.under(kept.model, progress)
            else:
                self._last = ClusteredDocuments.of(kept.model, self.documents, progress)
        return self._last

    def edited(self, kept: Kept, edit: Edit, progress: Progress) -> Kept:
        """From its first edit on, a clustering belongs to the workflow."""
        result = self.placed(kept, progress)
        if kept.model is None:
            result = painted(self.upstream.with_centres(result, progress), colors_of(result))
            assert isinstance(result.documents, TableDocuments)
            self.documents = result.documents
        self._last = painted(edit(result, progress))
        return Kept.of(self._last.cluster_model, kept.basis if kept.model else self.basis)

    def taking_upstream(self, kept: Kept, progress: Progress) -> Kept:
        former = self.placed(kept, progress)
        if not any(cluster.typed or cluster.note for cluster in former.cluster_model.clusters):
            return Kept()
        return self.edited(Kept(), lambda result, _: result.with_names_of(former), progress)

    def write(self, result: ClusteredDocuments) -> Table:
        colors = colors_of(result)
        result = replace(
            result, colors=None if colors == _palette(len(colors)) or not all(colors) else colors
        )
        with suppress(InputError):
            return self.upstream.write(result, self.keep_terms)
        own = self.documents, result, result.cluster_model, "Saved clusters"
        return write_clustering(*own, keep_terms=self.keep_terms, with_fit=True)


def colors_of(result: ClusteredDocuments) -> list[str]:
    return [cluster.color for cluster in result.cluster_model.children(None)]


def painted(result: ClusteredDocuments, given: list[str] | None = None) -> ClusteredDocuments:
    """Each cluster at the top gets a colour of its own, and keeps it."""
    model, colors = result.cluster_model, given or colors_of(result)
    free = (color for color in _palette(len(colors)) if color not in colors)
    for cluster, color in zip(model.children(None), colors, strict=True):
        if not cluster.color or given:
            model = model.changed(cluster.id, color=color or next(free, "#999999"))
    return result if model is result.cluster_model else result.under(model)


def _palette(count: int) -> list[str]:
    return [color.name() for color in default_colors(count)]
