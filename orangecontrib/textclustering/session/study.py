"""The clusters that Cluster Explorer shows: those from upstream, or the workflow's own."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from Orange.data import Table

from ..base.clustering import are_numbered
from ..base.colors import rarest_color
from ..base.errors import InputError
from ..base.memo import Memo
from ..base.progress import Progress, part, silent
from ..clusters.correcting import absence_notices
from ..clusters.editing import with_names_of
from ..clusters.emerging import Subject, is_covered, new_subjects
from ..clusters.model import ClusterModel
from ..clusters.names import with_names, with_new_names
from ..clusters.placement import Placement
from ..tables.building import require_rows
from ..tables.cluster_columns import write_clustering
from ..tables.clustered_table import ClusteredTable, documents_of, other_text
from ..tables.documents import TableDocuments
from ..tables.embedding_columns import sentence_model_of
from ..tables.okm_clusters import OKMJob
from ..tables.read_clusters import ClusterColumns, find_clusterings
from ..tables.study import latest_wave
from ..tables.weights import weight_choices
from ..text.documents import digest, keys_of
from ..text.meaning.choice import Meaning
from ..vectors.corpus import Vectorizer
from .columns import column_names
from .explored import Explored
from .kept import Kept
from .recovery import Recovery, fingerprint

MAX_EXPLORED = 300  # clusters at the top
#: In place of the title of a column: find the clusters in the texts.
FIND = "(find)"
Edit = Callable[[Placement, Progress], Placement]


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
class Study:
    """One input, and what edits do not change."""

    documents: TableDocuments
    reading: Reading
    #: Those of the columns that could be read as clusters.
    titles: list[str]
    #: The columns on offer: to show, and to weight or rank by.
    column_names: list[str]
    weight_choices: dict[str, str]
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
    #: The vectorizer with which new subjects were last looked for.
    _scanned: Vectorizer | None = None

    @classmethod
    def open(
        cls, data: Table, reading: Reading, recovery: Recovery, kept: Kept, progress: Progress
    ) -> "Study":
        require_rows(data)
        columns = find_clusterings(data)
        documents = documents_of(data, reading.source, reading.language, part(progress, 0, 0.1))
        titles = [each.title for each in columns]
        study = cls(documents, reading, titles, column_names(documents), weight_choices(data))
        study.unsaved = recovery.find(study.fingerprint, kept.content())
        is_asked = reading.clustering == FIND
        if columns and not reading.clustering and documents.are_prose:
            is_asked = bool(other_text(columns[0], documents))
        if is_asked or (documents.are_prose and reading.finds_clusters(columns, data)):
            study.basis = FIND if is_asked else ""
            return study
        try:
            table = study._read(data, reading.clustering, part(progress, 0.1, 0.9))
        except InputError as error:  # clusters that are kept or loaded need none
            study.table = error
        else:
            study.basis = _basis_of(table)
        return study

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
            table = self._read(found.outputs["data"], "", part(progress, 0.8, 1))
            # The tree counts what is in no cluster, and in a study it counts respondents.
            told = *self.notices, *table.result.unclustered_notices()
            new = (notice for notice in found.notices if notice not in told)
            self.is_found = True
            self.finding_notices = tuple(new)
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
        self._last = kept.model, result
        self.lost = tuple(absence_notices(result))
        made_from = model.text_columns
        shown = self.documents.source.columns
        if result.questions and set(made_from) <= set(result.questions.names):
            return result
        if len(shown) == 1 and shown[0] in dict(model.questions):
            return result
        if made_from and shown and " ".join(made_from).casefold() != " ".join(shown).casefold():
            self.lost += (
                f'These clusters were made from the texts in "{" + ".join(made_from)}", and now '
                f'place those in "{" + ".join(shown)}". Start Over finds clusters of their own.',
            )
        return result

    def editable(self, kept: Kept, progress: Progress) -> Placement:
        """Give the documents in clusters that can be edited and saved, whatever has made them."""
        result = self.placed(kept, progress)
        if kept.model is None:
            result = painted(self.upstream().with_centres(result, progress), colors_of(result))
            assert isinstance(result.texts, TableDocuments)
            self.documents = result.texts
        return result

    def edited(self, kept: Kept, edit: Edit, progress: Progress) -> Kept:
        """From its first edit on, a clustering belongs to the workflow."""
        result = self.editable(kept, progress)
        found = kept.found if kept.model else result.model.clusters
        result = painted(with_names(edit(result, progress), progress))
        result = result.with_model(
            replace(result.model, text_columns=self.documents.source.columns)
        )
        self._last = result.model, result
        self.lost = ()
        basis = kept.basis if kept.model else self.basis
        return Kept(result.model, basis, lineage=self.lineage_of(kept), found=found)

    def new_subjects(self, explored: Explored, progress: Progress) -> list[Subject]:
        """Give the subjects that are new in the last wave, and that are no clusters yet."""
        result = explored.placement
        is_new = latest_wave(self.documents.table)
        if is_new is None or not (result.texts.are_prose and result.model.can_be_saved):
            return []
        find = partial(new_subjects, result, is_new, progress)
        vectorizer = result.model.vectorizer
        if self._scanned is None or not vectorizer.scores_as(self._scanned):
            self._scanned = vectorizer  # but new keywords change no neighbourhood
        found = self.memo.once(("subjects", explored.lineage), self._scanned, find, progress)
        rows = np.arange(len(is_new))
        clusters = explored.everything.memberships.T
        return [each for each in found if not is_covered(np.isin(rows, each.rows), clusters)]

    def lineage_of(self, kept: Kept) -> object:
        return self._lineage if kept.model is None else kept.lineage

    def taking_upstream(self, kept: Kept, progress: Progress) -> Kept:
        former = self.placed(kept, progress)
        if not any(cluster.typed or cluster.note for cluster in former.model.clusters):
            return Kept()
        return self.edited(Kept(), lambda result, _: with_names_of(result, former), progress)

    def write(self, result: Placement) -> Table:
        keep_terms = self.reading.keep_terms
        colors = colors_of(result)
        result = replace(result, colors=colors if all(colors) else None)
        if isinstance(self.table, ClusteredTable):
            return self.table.write(result, keep_terms)
        own = self.documents, result, result.model, "Saved clusters"
        return write_clustering(*own, keep_terms=keep_terms, with_fit=True)

    def _read(self, data: Table, title: str, progress: Progress) -> ClusteredTable:
        """Take the clusters that a table has, and name them if they have only numbers."""
        own = self.reading
        table = ClusteredTable.read(data, title, own.source, own.language, part(progress, 0, 0.5))
        result = table.result
        model = result.model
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
    """Each cluster at the top gets a colour, and keeps it."""
    model = result.model
    colors = list(given or colors_of(result))
    for place, cluster in enumerate(model.children(None)):
        if not cluster.color or given:
            colors[place] = colors[place] or rarest_color(colors)
            model = model.changed(cluster.id, color=colors[place])
    return result if model is result.model else result.with_model(model)


def _basis_of(table: ClusteredTable) -> str:
    """Give a digest of the members of some clusters, and of the names that people gave them."""
    result = table.result
    keys = keys_of(table.documents.texts)
    members = sorted(np.sort(keys[own]).tobytes() for own in result.memberships.T)
    typed = [(c.name, c.note) for c in result.model.clusters if c.typed or c.note]
    if not are_numbered(table.given.names) and not result.model.can_be_saved:
        typed = [(name, "") for name in table.given.names]
    basis = hashlib.sha256(b"|".join(members)).hexdigest()[:16]
    return f"{basis} {digest(repr(typed)).hex()}" if typed else basis
