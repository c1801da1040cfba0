"""The clusters that Cluster Explorer shows: those from upstream, or the workflow's own."""

import base64
import hashlib
import io
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from Orange.data import Table

from ...base.archive import write_archive
from ...base.clustering import are_numbered
from ...base.errors import InputError
from ...base.memo import Memo
from ...base.progress import Progress, part, silent
from ...clusters.correcting import absence_notices
from ...clusters.editing import with_names_of
from ...clusters.model import ClusterModel
from ...clusters.names import with_names, with_new_names
from ...clusters.placement import Placement
from ...loading import read_model
from ...session.recovery import Recovery, fingerprint
from ...tables.building import require_rows
from ...tables.cluster_columns import write_clustering
from ...tables.clustered import ClusteredTable, documents_of, other_text
from ...tables.documents import TableDocuments
from ...tables.embedding_columns import sentence_model_of
from ...tables.okm_clusters import OKMJob
from ...tables.read_clusters import ClusterColumns, find_clusterings
from ...text.documents import digest, keys_of
from ...text.meaning.choice import Meaning
from ..common.plots import default_colors

MAX_EXPLORED = 300  # clusters at the top
#: In place of the title of a column: find the clusters in the texts.
FIND = "(find)"
Edit = Callable[[Placement, Progress], Placement]


@dataclass(eq=False)
class Kept:
    """What a workflow stores. With no model, the clusters are those from upstream."""

    model: ClusterModel | None = None
    #: Stands for the clusters from upstream that the user last saw.
    basis: str = ""
    #: The model's file as text, once it has been written.
    file: str = ""
    #: What the user is told about a model that has just been opened.
    notices: tuple[str, ...] = ()
    #: Edits hand this on. Only between states with the same lineage do ids mean the same clusters.
    lineage: object = field(default_factory=object)

    @classmethod
    def read(cls, model: ClusterModel, basis: str) -> "Kept":
        """Keep a model from a file. If it was converted, only this state says so."""
        return cls(replace(model, is_converted=False), basis, notices=tuple(model.notices))

    def opened(self) -> "Kept":
        if self.model is not None or not self.file:
            return self
        model = read_model(io.BytesIO(base64.b64decode(self.file)))
        return Kept.read(model, self.basis) if model.is_converted else replace(self, model=model)

    def stored(self) -> str:
        """Give the model's file as text. It is written the first time that it is asked for."""
        if self.model is not None and not self.file:
            file = io.BytesIO()
            write_archive(self.model, file)
            self.file = base64.b64encode(file.getvalue()).decode()
        return self.file

    def content(self) -> bytes:
        return base64.b64decode(self.stored())


@dataclass(frozen=True)
class Reading:
    """A user's settings for the input."""

    #: The title of the columns with the clusters, or `FIND`. Left empty, it is automatic.
    clustering: str
    source: str
    language: str
    meaning: str
    #: Whether Automatic takes any column of categories, as it did in earlier versions.
    reads_categories: bool
    fuller_names: bool
    keep_terms: bool

    def finds_clusters(self, columns: list[ClusterColumns], data: Table) -> bool:
        """Tell whether the table's texts are to be clustered, rather than one of `columns` read."""
        if self.clustering in (FIND, *(each.title for each in columns)):
            return self.clustering == FIND
        targets = set(data.domain.class_vars)  # several yes/no targets are someone's coding
        return not any(
            each.is_result
            or self.reads_categories
            or (each.kind == "yes/no" and targets.issuperset(each.variables))
            for each in columns
            if each.kind != "numbers"  # in a survey, "Cluster" may number the sampling units
        )


@dataclass(eq=False)
class Session:
    """One input, and what edits do not change."""

    documents: TableDocuments
    reading: Reading
    #: Those of the columns that could be read as clusters.
    titles: list[str]
    #: The clusters from upstream, or why there are none. It is None while they are yet to be found
    #: in the texts, which is never needed for clusters that are kept or loaded.
    table: ClusteredTable | InputError | None = None
    basis: str = ""
    #: Whether the clusters were found here, what the user is told about that, and the sentence
    #: model that would have helped.
    is_found: bool = False
    finding_notices: tuple[str, ...] = ()
    offer: str = ""
    #: What the user is told about decisions whose documents are not in this input.
    lost: tuple[str, ...] = ()
    #: A file with work on these texts that was never saved.
    unsaved: Path | None = None
    memo: Memo = field(default_factory=Memo)
    _lineage: object = field(default_factory=object)
    #: The model that was last asked for, and the documents in it.
    _last: tuple[ClusterModel, Placement] | None = None

    @classmethod
    def open(
        cls, data: Table, reading: Reading, recovery: Recovery, kept: Kept, progress: Progress
    ) -> "Session":
        require_rows(data)
        columns = find_clusterings(data)
        documents = documents_of(data, reading.source, reading.language, part(progress, 0, 0.1))
        session = cls(documents, reading, [each.title for each in columns])
        session.unsaved = recovery.find(session.fingerprint, kept.content())
        is_asked = reading.clustering == FIND
        if columns and not reading.clustering and documents.are_prose:
            is_asked = bool(other_text(columns[0], documents))
        if is_asked or (documents.are_prose and reading.finds_clusters(columns, data)):
            session.basis = FIND if is_asked else ""
            return session
        try:
            table = session._read(data, reading.clustering, part(progress, 0.1, 0.9))
        except InputError as error:  # clusters that are kept or loaded need none
            session.table = error
        else:
            keys = keys_of(table.documents.texts)
            members = sorted(np.sort(keys[own]).tobytes() for own in table.result.memberships.T)
            typed = [(c.name, c.note) for c in table.result.model.clusters if c.typed or c.note]
            if not are_numbered(table.given.names) and not table.result.model.can_be_saved:
                typed = [(name, "") for name in table.given.names]
            session.basis = hashlib.sha256(b"|".join(members)).hexdigest()[:16]
            if typed:
                session.basis += f" {digest(repr(typed)).hex()}"
        return session

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.documents.keys)

    @property
    def notices(self) -> tuple[str, ...]:
        own = self.table if isinstance(self.table, ClusteredTable) else self.documents
        return own.notices

    @property
    def description(self) -> str:
        if self.is_found:
            model = self.upstream().result.model.vectorizer.sentence_model
            how = "words and meaning" if model else "words"
            return f"Clusters found in {self.documents.description or 'the data'}, by {how}"
        if isinstance(self.table, ClusteredTable):
            return self.table.description
        return self.documents.description if self.documents.are_prose else ""

    def upstream(self, progress: Progress = silent) -> ClusteredTable:
        """Give the clusters that came with the input, or that are found in its texts."""
        if self.table is None:
            own = self.reading
            choices = own.source, own.language, Meaning(own.meaning, None)
            found = OKMJob(self.documents.table, *choices)(part(progress, 0.1, 0.8))
            self._read(found.outputs["data"], "", part(progress, 0.8, 1))
            new = (notice for notice in found.notices if notice not in self.notices)
            self.is_found, self.finding_notices = True, tuple(new)
            self.offer = "" if own.meaning else found.offer
        if not isinstance(self.table, ClusteredTable):
            raise InputError(str(self.table))
        return self.table

    def placed(self, kept: Kept, progress: Progress) -> Placement:
        """Give the documents in the clusters."""
        if kept.model is None:
            return self.upstream(progress).result
        if self._last is not None and self._last[0] is kept.model:
            return self._last[1]
        if kept.model.vectorizer.reads_texts and not self.documents.are_prose:
            raise InputError("These clusters are of texts. Choose a text column under Settings.")
        model, keys = kept.model.for_documents(self.documents)
        if self._last is not None and self._last[1].texts is self.documents:
            result = replace(self._last[1], keys=keys).with_model(model, progress)
        else:
            result = Placement.of(model, self.documents, progress)
        self._last, self.lost = (kept.model, result), tuple(absence_notices(result))
        made_from, shown = model.text_columns, self.documents.source.columns
        if made_from and shown and " ".join(made_from).casefold() != " ".join(shown).casefold():
            self.lost += (
                f'These clusters were made from the texts in "{" + ".join(made_from)}", and now '
                f'place those in "{" + ".join(shown)}". Start Over finds clusters of their own.',
            )
        return result

    def edited(self, kept: Kept, edit: Edit, progress: Progress) -> Kept:
        """From its first edit on, a clustering belongs to the workflow."""
        result = self.placed(kept, progress)
        if kept.model is None:
            result = painted(self.upstream().with_centres(result, progress), colors_of(result))
            assert isinstance(result.texts, TableDocuments)
            self.documents = result.texts
        result = painted(with_names(edit(result, progress), progress))
        result = result.with_model(
            replace(result.model, text_columns=self.documents.source.columns)
        )
        self._last, self.lost = (result.model, result), ()
        basis = kept.basis if kept.model else self.basis
        return Kept(result.model, basis, lineage=self.lineage_of(kept))

    def lineage_of(self, kept: Kept) -> object:
        return self._lineage if kept.model is None else kept.lineage

    def taking_upstream(self, kept: Kept, progress: Progress) -> Kept:
        former = self.placed(kept, progress)
        if not any(cluster.typed or cluster.note for cluster in former.model.clusters):
            return Kept()
        return self.edited(Kept(), lambda result, _: with_names_of(result, former), progress)

    def write(self, result: Placement) -> Table:
        colors, keep_terms = colors_of(result), self.reading.keep_terms
        are_usual = colors == _palette(len(colors)) or not all(colors)
        result = replace(result, colors=None if are_usual else colors)
        if isinstance(self.table, ClusteredTable):
            return self.table.write(result, keep_terms)
        own = self.documents, result, result.model, "Saved clusters"
        return write_clustering(*own, keep_terms=keep_terms, with_fit=True)

    def _read(self, data: Table, title: str, progress: Progress) -> ClusteredTable:
        """Take the clusters that a table has, and name them if they have only numbers."""
        own = self.reading
        table = ClusteredTable.read(data, title, own.source, own.language, part(progress, 0, 0.5))
        result, model = table.result, table.result.model
        if len(result.names) > MAX_EXPLORED:
            raise InputError(
                f'"{table.columns.title}" has {len(result.names):,} clusters, and '
                f"at most {MAX_EXPLORED} can be shown. Lower the number of clusters."
            )
        if are_numbered([cluster.name for cluster in model.clusters if not cluster.typed]):
            meaning = sentence_model_of(model, data)
            naming = replace(model.naming, fuller_names=own.fuller_names, meaning=meaning)
            result = with_new_names(result, naming, part(progress, 0.5, 1))
        self.table = table = replace(table, result=painted(result, table.given.colors))
        self.documents = table.documents
        return table


def colors_of(result: Placement) -> list[str]:
    return [cluster.color for cluster in result.model.children(None)]


def painted(result: Placement, given: list[str] | None = None) -> Placement:
    """Each cluster at the top gets a colour of its own, and keeps it."""
    model, colors = result.model, given or colors_of(result)
    free = (color for color in _palette(len(colors)) if color not in colors)
    for cluster, color in zip(model.children(None), colors, strict=True):
        if not cluster.color or given:
            model = model.changed(cluster.id, color=color or next(free, "#999999"))
    return result if model is result.model else result.with_model(model)


def _palette(count: int) -> list[str]:
    return [color.name() for color in default_colors(count)]
