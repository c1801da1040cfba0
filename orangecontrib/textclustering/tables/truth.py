"""The labels that clusters are scored against, which no method may have seen."""

from collections.abc import Iterator, Sequence

from Orange.data import Table, Variable

from ..base.arrays import Bools, count_true
from ..base.clustering import Clustering
from ..base.errors import InputError
from .building import column, rebuild
from .documents import TableReader
from .read_clusters import ClusterColumns, find_clusterings

#: The choice of a user who wants no truth. "" is automatic.
NO_TRUTH = "(none)"


def choose_truth(found: Sequence[ClusterColumns], data: Table, title: str) -> ClusterColumns | None:
    """The labels with a title; else a class, or labels that plainly are such; else none."""
    named = next((each for each in found if each.title == title), None)
    if named is not None or title == NO_TRUTH:
        return named
    return next((each for each in found if _are_plainly_labels(each, data)), None)


def likely_labels(data: Table) -> list[Variable]:
    """Give the features that a user is likely to score against: those that plainly are labels, and
    the one categorical column of a table of numbers, such as the species of the irises."""
    features = data.domain.attributes
    categorical = [variable for variable in features if variable.is_discrete]
    if len(categorical) == 1:
        return categorical
    plain = (each for each in find_clusterings(data) if _are_plainly_labels(each, data))
    return [variable for each in plain for variable in each.variables if variable in features]


def _are_plainly_labels(columns: ClusterColumns, data: Table) -> bool:
    return (
        columns.variables[0] in data.domain.class_vars
        or columns.title.lower() in ("label", "labels", "class", "category")
        or (columns.kind == "labels" and columns.variables[0].is_discrete)
    )


def labelled_rows(truth: Clustering, title: str) -> tuple[Bools, list[str]]:
    """The documents that can be scored, and a notice of the others."""
    labelled = truth.strongest >= 0
    if not labelled.any():
        raise InputError(f'No document has a label in "{title}". Choose another truth, or none.')
    missing = count_true(~labelled)
    notice = f'Documents with no label in "{title}", left out of the scores: {missing:,}.'
    return labelled, [notice] if missing else []


def not_as_features(data: Table, variables: Sequence[Variable]) -> Table:
    """Give the table with those of some columns that are features as metas."""
    moved = [variable for variable in variables if variable in data.domain.attributes]
    if not moved:
        return data
    return rebuild(data, added={each: column(data, each) for each in moved}, dropped=moved)


def may_have_seen(result: ClusterColumns, data: Table, truth: ClusterColumns) -> bool:
    """Say whether the truth was among a method's input. Ours keep what they read. Of the others,
    we know only that Orange's methods read all features."""
    recipe = getattr(result.variables[0].compute_value, "compute_shared", None)
    reader = getattr(recipe, "reader", None)
    if reader is None or reader.clusters is not None:
        reader = TableReader(variables=data.domain.attributes)
    return may_have_read(reader, truth)


def may_have_read(reader: TableReader, truth: ClusterColumns) -> bool:
    read = {*_names_behind(reader.variables), *(reader.text.columns if reader.text else ())}
    return any(variable.name in read for variable in truth.variables)


def _names_behind(variables: Sequence[Variable]) -> Iterator[str]:
    """Give the columns' names, and those of the columns that they are indicators or scalings of."""
    for variable in variables:
        while variable is not None:
            yield variable.name
            variable = getattr(variable.compute_value, "variable", None)
