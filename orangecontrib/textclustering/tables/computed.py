"""Let Apply Domain compute our columns for new documents."""

import uuid
from typing import Any

import scipy.sparse as sp
from Orange.data import Table, Variable
from Orange.data.util import SharedComputeValue

from ..base.schema import Stored


class Recipe(Stored):
    """Computes many columns of a table at once. It equals only itself and its pickled copies."""

    def __init__(self) -> None:
        self._key = uuid.uuid4().int

    def __call__(self, data: Table) -> Any:
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Recipe) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __init_subclass__(cls) -> None:
        for name in ("__eq__", "__hash__"):  # Orange warns unless a class has these itself
            setattr(cls, name, getattr(Recipe, name))


class Column(Stored, SharedComputeValue):
    """One of a recipe's columns: `key` indexes a mapping, or the columns of a CSC matrix."""

    def __init__(self, recipe: Recipe, key: Any) -> None:
        super().__init__(recipe)
        self.key = key

    def compute(self, data: Table, shared_data: Any) -> Any:
        return shared_data[:, self.key] if sp.issparse(shared_data) else shared_data[self.key]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Column) and super().__eq__(other) and self.key == other.key

    def __hash__(self) -> int:
        return hash((self.compute_shared, self.key))


def recipe_of(variable: Variable) -> Any:
    """Give what computes a column along with others, be it ours or another add-on's; or None."""
    return getattr(variable.compute_value, "compute_shared", None)
