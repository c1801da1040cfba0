"""Weighted terms as the features of a table."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp
from Orange.data import ContinuousVariable, Table, Variable

from ..text import TermCounts
from ..weighting import TermWeighting, fit_weights
from .building import TERM_MARK, free_names, mark_as_words, new_table, rebuild
from .computed import Column, Recipe
from .counting import Counted, Counter


class TermRecipe(Recipe):
    """The weights of new documents, over the terms that were fitted."""

    def __init__(self, counter: Counter, keys: list[str], weighting: TermWeighting) -> None:
        super().__init__()
        self.counter, self.keys, self.weighting = counter, keys, weighting

    def __call__(self, data: Table) -> sp.csc_matrix:
        return self.rows(data).tocsc()  # Orange takes it apart by column

    def rows(self, data: Table) -> sp.csr_matrix:
        if not len(data):
            return sp.csr_matrix((0, len(self.weighting.kept_)))
        return self.weighting.transform(self.counter(data).for_keys(self.keys))


@dataclass(frozen=True, eq=False)
class Terms:
    """The weights of a table's terms."""

    counted: Counted
    weighting: TermWeighting
    #: (documents, kept terms)
    weights: sp.csr_matrix

    @classmethod
    def fit(cls, counted: Counted, weighting: TermWeighting | None = None) -> "Terms":
        """Weigh the counts; by default, in the way that is best for clustering."""
        return cls(counted, *fit_weights(counted.counts.matrix, weighting))

    @cached_property
    def kept(self) -> TermCounts:
        """The counts of the terms that were kept."""
        return self.counted.counts.keep(self.weighting.kept_)

    @cached_property
    def recipe(self) -> TermRecipe:
        return TermRecipe(self.counted.counter, self.counted.counts.keys, self.weighting)

    def variables(self, taken: list[str]) -> list[Variable]:
        """A column for each term, marked as orange3-text marks its own."""
        names = free_names(self.kept.labels, taken)
        idfs = self.weighting.idf_[self.weighting.kept_].tolist()
        marks = {"hidden": True, "skip-normalization": True, TERM_MARK: True}
        variables = []
        for index, (name, label) in enumerate(zip(names, self.kept.labels, strict=True)):
            variable = ContinuousVariable(
                name, compute_value=Column(self.recipe, index), sparse=True
            )
            variable.attributes.update(marks, scheme=self.weighting.scheme, idf=idfs[index])
            if name != label:
                variable.attributes["term"] = label
            variables.append(variable)
        return variables

    def add_to(self, data: Table, replaced: list[Variable]) -> Table:
        """The table with the terms as its features, in place of the `replaced` columns."""
        gone = {variable.name for variable in replaced}
        taken = [v.name for v in (*data.domain.variables, *data.domain.metas) if v.name not in gone]
        return rebuild(data, features=(self.variables(taken), self.weights), dropped=replaced)

    def statistics(self) -> dict[str, np.ndarray]:
        """The numbers that are shown for each term."""
        kept = self.weighting.kept_
        occurrences = np.asarray(self.kept.matrix.sum(axis=0)).ravel()
        return {
            "Documents": self.weighting.document_frequency_[kept],
            "Occurrences": occurrences.round().astype(int),
            "IDF": self.weighting.idf_[kept],
            "Total weight": np.asarray(self.weights.sum(axis=0)).ravel(),
        }

    def table(self) -> Table:
        """A row for each term."""
        return mark_as_words(new_table("Terms", self.statistics(), {"Term": self.kept.labels}))


def term_of(variable: Variable) -> str:
    """The word that a term column stands for, whatever the column had to be called."""
    return str(variable.attributes.get("term", variable.name))
