"""A table that has clusters, as a model that can be named and edited."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from Orange.data import Table

from ..base.arrays import Bools, Floats
from ..base.clustering import Clustering, free_names, one_hot
from ..base.errors import InputError
from ..base.progress import Progress
from ..base.schema import Stored
from ..base.versions import as_record, with_setting
from ..clusters.decisions import BY_PERSON
from ..clusters.editing import as_given, with_centres
from ..clusters.model import ClusterModel
from ..clusters.nodes import Centre
from ..clusters.placement import Placement
from ..text.documents import Documents
from ..vectors.counters import Words
from ..vectors.passages import PassageVectorizer
from ..vectors.rows import RowVectorizer
from .cluster_columns import ClusterRecipe, write_clustering
from .computed import recipe_of
from .documents import TableDocuments, TableReader, read_documents
from .read_clusters import ClusterColumns, choose_clustering
from .records import vectorizer_record
from .texts import choose_text, chosen_columns, has_prose
from .vectors import read_features


@dataclass(frozen=True, eq=False)
class Given(Stored):
    """Places documents in the clusters that were made elsewhere, and that a table brings."""

    #: The names of those clusters, or their positions.
    columns: Sequence[str] | Sequence[int]

    def place(self, documents: Documents) -> tuple[Bools, Floats]:
        assert isinstance(documents, TableDocuments)
        assert documents.reader.clusters is not None
        found = documents.reader.clusters(documents.table)
        names = np.array(free_names(found.names), object)
        own = names if isinstance(self.columns[0], str) else np.arange(len(names))
        same = own[:, None] == np.array(self.columns, object)
        # The table may name a strongest cluster that the strengths do not, as when they are equal.
        best = (found.strengths * found.memberships).max(axis=1, keepdims=True)
        is_rival = found.memberships & (found.strengths == best)
        strengths = found.strengths - 1e-9 * is_rival
        strengths = np.where(one_hot(found.strongest, len(names)), best, strengths)
        return found.memberships @ same, strengths @ same


@dataclass(frozen=True, eq=False)
class ClusteredTable:
    documents: TableDocuments
    columns: ClusterColumns
    #: Those of all the clusterings that the table has.
    titles: list[str]
    #: As the columns have it.
    given: Clustering
    result: Placement

    @classmethod
    def read(
        cls,
        data: Table,
        title: str,
        choice: str,
        language: str,
        progress: Progress,
        needs_text: bool = False,
    ) -> "ClusteredTable":
        """With the model that made the columns, if they are as it made them."""
        columns, titles = choose_clustering(data, title)
        given = columns(data)
        if not given.memberships.any():
            raise InputError(
                f'No document is in any cluster of "{columns.title}". If this comes from Apply '
                "Domain: a template read from .tab, .csv or .xlsx cannot place new texts. Save "
                "it as .pkl, or use Save Clusters in Cluster Explorer."
            )
        documents = documents_of(data, choice, language, progress, needs_text)
        names = free_names(given.names)
        recipe = recipe_of(columns.variables[0])
        if isinstance(recipe, ClusterRecipe) and _can_read(recipe.reader, documents):
            reader = replace(recipe.reader, text=documents.reader.text)
            steps = reader.preprocessing or documents.reader.preprocessing
            own = TableDocuments(data, replace(reader, preprocessing=steps))
            with suppress(InputError):  # it may need a sentence model that is not here
                result = Placement.of(recipe.model, own, progress=progress)
                if result.names == names and recipe.model.is_converted:
                    result = as_given(result, given.memberships)
                if result.names == names and np.array_equal(result.memberships, given.memberships):
                    return cls(own, columns, titles, given, result)
        documents = documents.reading(clusters=columns)
        model = ClusterModel.of(Given(names), RowVectorizer(), names)
        result = Placement.of(model, documents).with_new(range(len(names)))
        return cls(documents, columns, titles, given, result)

    def with_centres(self, result: Placement, progress: Progress) -> Placement:
        """Clusters that can be edited and stored. Those from elsewhere get centres in the space in
        which OKM would cluster the table."""
        if result.model.can_be_saved:
            return result
        data = self.documents.table
        if self.documents.are_prose:
            data = data.copy()
            self.documents.source.remember(data)
        features = read_features(data, "", "", True, progress)
        variables = features.documents.reader.variables
        documents = self.documents.reading(variables=variables, clusters=None)
        corpus = features.vectors.vectorizer.transform(documents)
        is_of_words = corpus.vectorizer.language and features.is_text
        can_be_saved = ClusterModel((), corpus.vectorizer, 0).can_be_saved
        if documents.are_prose and (is_of_words or not can_be_saved):
            words = Words(documents.language)
            corpus = PassageVectorizer.fit_transform(documents, words, False, None, progress)
        return with_centres(result, corpus)

    @property
    def notices(self) -> tuple[str, ...]:
        notices = [*self.documents.notices, *self.result.model.notices]
        if made_from := other_text(self.columns, self.documents):
            notices.append(
                f'The clusters of "{self.columns.title}" were made from the texts in '
                f'"{made_from}", and not from those shown here.'
            )
        return tuple(notices)

    @property
    def description(self) -> str:
        place = f", in {self.documents.description}" if self.documents.are_prose else ""
        return f'Clusters of "{self.columns.title}"{place}'

    def write(self, result: Placement, keep_terms: bool) -> Table:
        """The table, with these clusters in place of those that it had."""
        assert isinstance(result.texts, TableDocuments)
        data = self.documents.table
        model = result.model
        columns = self.columns
        fit = columns.companions(data, "fit")
        replaced = columns.replaceable(data) + fit
        replaced += columns.companions(data, "count") + columns.companions(data, "combination")
        if len(self.result.model.clusters) > len(self.result.names):
            replaced += columns.companions(data, "subcluster")
        settings = columns.settings
        if not np.array_equal(result.memberships, self.result.memberships):
            runs = _runs(model)
            upstream = _runs(self.result.model)
            if upstream and runs.isdisjoint(upstream):  # they were kept from another run
                settings = as_record(vectorizer_record(model.vectorizer, ()))
            is_taught = model.keys_decided_by(BY_PERSON)
            settings = with_setting(settings, "guidance", "taught" if is_taught else "edited")
        if model.helpers or self.result.model.helpers:
            helpers = " and ".join(dict.fromkeys(name for _, name in model.helpers))
            settings = with_setting(settings, "language_model", re.sub("[,;]", "", helpers))
        return write_clustering(
            result.texts,
            result,
            model,
            columns.method,
            replaced=replaced,
            keep_terms=keep_terms,
            with_fit=bool(fit),
            settings=settings,
        )


def model_behind(columns: ClusterColumns) -> ClusterModel | None:
    """Give the model that Apply Domain would compute some columns with, if they are ours."""
    recipe = recipe_of(columns.variables[0])
    return recipe.model if isinstance(recipe, ClusterRecipe) else None


def other_text(columns: ClusterColumns, documents: TableDocuments) -> str:
    """Name the text that our clusters were made from, if that is not the documents' own."""
    data = documents.table
    if columns.kind != "ours" or not documents.are_prose:
        return ""
    recipe = recipe_of(columns.variables[0])
    source = recipe.reader.text if isinstance(recipe, ClusterRecipe) else choose_text(data)
    if source is None or not all(name in data.domain for name in source.columns):
        return ""
    return "" if source.columns == documents.source.columns else " + ".join(source.columns)


def _runs(model: ClusterModel) -> set[int]:
    """Give something that tells apart the runs of OKM that a model's centres come from."""
    runs = {node.run for node in model.nodes if isinstance(node, Centre)}
    return {hash(run.points.tobytes()) for run in runs}


def documents_of(
    data: Table, choice: str, language: str, progress: Progress, needs_text: bool = False
) -> TableDocuments:
    """The texts; or, of a table of measurements, its rows."""
    if not (needs_text or chosen_columns(data, choice) or has_prose(data)):
        return TableDocuments(data, TableReader())
    documents = read_documents(data, choice, language)
    documents.tokens(progress)
    return documents


def _can_read(reader: TableReader, documents: TableDocuments) -> bool:
    """Whether a model's reader needs no other text than that of the documents."""
    return reader.text is None or reader.text.columns == documents.source.columns
