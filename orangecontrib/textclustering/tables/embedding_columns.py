"""The vectors of a sentence model as the features of a table."""

from collections.abc import Callable

import numpy as np
from Orange.data import ContinuousVariable, Table

from ..base.arrays import Floats
from ..base.clustering import free_names
from ..base.errors import InputError
from ..base.progress import Progress, silent
from ..clusters.model import ClusterModel
from ..text.documents import Documents
from ..text.meaning import SentenceModel, embed
from .building import EMBEDDING_MARK, TERM_MARK, marked, taken_names
from .computed import Column, Recipe, recipe_of
from .documents import TableDocuments, TableReader


class EmbeddingRecipe(Recipe):
    """Embeds new documents, for Apply Domain."""

    def __init__(self, reader: TableReader, model: SentenceModel) -> None:
        super().__init__()
        self.reader = reader
        self.model = model

    def __call__(self, data: Table, progress: Progress = silent) -> Floats:
        """(dimensions, documents)"""
        return embed(self.model, TableDocuments(data, self.reader).texts, progress).T.astype(float)


class TableEmbedding:
    """What Sentence Embedding makes of a table.

    The vectors replace any terms or embedding, and other features become metas.
    """

    #: No other model is offered.
    offer = ""

    def __init__(
        self,
        documents: TableDocuments,
        model_for: Callable[[Documents], SentenceModel],
        progress: Progress,
    ) -> None:

        if not documents.counts(progress).matrix.nnz:
            raise InputError("The texts have no words. Check which column is used as the text.")
        self.sentence_model = model = model_for(documents)
        output = _with_embedding(documents, model, progress)
        dimensions = len(output.domain.attributes)
        self.description = f"{documents.description}, in {dimensions} dimensions of {model.name}"
        self.notices = documents.source.notices
        self.outputs = {"data": output}


def _with_embedding(documents: TableDocuments, model: SentenceModel, progress: Progress) -> Table:
    data = documents.table
    recipe = EmbeddingRecipe(TableReader(documents.source), model)
    vectors = np.ascontiguousarray(recipe(data, progress).T)
    replaced = marked(data.domain, EMBEDDING_MARK) + marked(data.domain, TERM_MARK)
    wishes = [f"Dim{number}" for number in range(1, vectors.shape[1] + 1)]
    variables = [
        ContinuousVariable(name, compute_value=Column(recipe, index))
        for index, name in enumerate(free_names(wishes, taken_names(data, replaced)))
    ]
    for variable in variables:
        variable.attributes |= {"hidden": True, "skip-normalization": True, EMBEDDING_MARK: True}
    return documents.output(features=(variables, vectors), dropped=replaced)


def sentence_model_of(model: ClusterModel, data: Table) -> SentenceModel | None:
    """Give the model that clusters were made with, by OKM or through Sentence Embedding."""
    for variable in marked(data.domain, EMBEDDING_MARK)[:1]:
        recipe = recipe_of(variable)
        if isinstance(recipe, EmbeddingRecipe) and not hasattr(model.vectorizer, "counter"):
            return recipe.model
    return model.vectorizer.sentence_model
