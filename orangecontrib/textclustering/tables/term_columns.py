"""Weighted terms as the features of a table."""

from collections.abc import Sequence

import scipy.sparse as sp
from Orange.data import ContinuousVariable, Table, Variable

from ..base.clustering import free_names
from ..vectors.rows import Weighted, WeightedTerms
from .building import TERM_MARK
from .computed import Column, Recipe, recipe_of
from .documents import TableDocuments, TableReader


class TermRecipe(Recipe):
    """The weights of new documents, over the terms that were fitted."""

    def __init__(self, reader: TableReader, vectorizer: WeightedTerms) -> None:
        super().__init__()
        self.reader = reader
        self.space = vectorizer

    def __call__(self, data: Table) -> sp.csc_matrix:
        return self.space.rows(TableDocuments(data, self.reader)).tocsc()  # Orange takes columns

    @classmethod
    def behind(cls, data: Table, variables: Sequence[Variable]) -> "TermRecipe | None":
        """The recipe of just these columns, if the table still has the texts for it."""
        recipe = recipe_of(variables[0])
        if not isinstance(recipe, cls) or recipe.reader.text is None:
            return None
        whole = [Column(recipe, index) for index in range(len(recipe.space.weighting.kept_))]
        has_text = all(name in data.domain for name in recipe.reader.text.columns)
        return recipe if has_text and [v.compute_value for v in variables] == whole else None


def term_variables(reader: TableReader, vectors: Weighted, taken: list[str]) -> list[Variable]:
    """A column for each term, marked as orange3-text marks its own."""
    assert isinstance(vectors.vectorizer, WeightedTerms)
    recipe = TermRecipe(reader, vectors.vectorizer)
    weighting = vectors.vectorizer.weighting
    marks = {"hidden": True, "skip-normalization": True, TERM_MARK: True}
    variables = []
    idfs = weighting.idf_[weighting.kept_].tolist()
    for index, name in enumerate(free_names(vectors.labels, taken)):
        variable = ContinuousVariable(name, compute_value=Column(recipe, index), sparse=True)
        variable.attributes.update(marks, _scheme=weighting.scheme, _idf=idfs[index])
        if name != vectors.labels[index]:
            variable.attributes["_term"] = vectors.labels[index]
        variables.append(variable)
    return variables


def term_of(variable: Variable) -> str:
    """The word that a term column stands for, whatever the column had to be called."""
    return str(variable.attributes.get("_term", variable.attributes.get("term", variable.name)))


def scheme_of(variable: Variable) -> str:
    """The scheme by which Term Weighting made a column, if it did. Version 1 had no underscore."""
    return str(variable.attributes.get("_scheme", variable.attributes.get("scheme", "")))
