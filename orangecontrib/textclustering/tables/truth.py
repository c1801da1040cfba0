"""The labels that clusters are scored against, which no method may have seen."""

from collections.abc import Iterator, Sequence

from Orange.data import Table, Variable
from Orange.projection import DomainProjection

from ..base.arrays import Bools, count_true
from ..base.errors import InputError
from ..base.versions import read_record
from .building import TERM_MARK, column, rebuild, sources_of
from .computed import recipe_of
from .documents import TableReader
from .read_clusters import LABEL_TITLES, ClusterColumns, find_clusterings
from .term_columns import scheme_of


def likely_labels(data: Table) -> list[Variable]:
    """Give the features that a user is likely to score against: those that plainly are labels, and
    the one categorical column of a table of numbers, such as the species of the irises."""
    features = data.domain.attributes
    categorical = [variable for variable in features if variable.is_discrete]
    plain = (each for each in find_clusterings(data) if are_plainly_labels(each, data))
    labels = [variable for each in plain for variable in each.variables if variable in features]
    return list(dict.fromkeys([*labels, *(categorical if len(categorical) == 1 else ())]))


def are_plainly_labels(columns: ClusterColumns, data: Table) -> bool:
    """Tell whether people must have given these, by their role, their title or their cells."""
    return (
        set(columns.variables) <= set(data.domain.class_vars)
        or columns.title.lower() in LABEL_TITLES
        or (columns.kind == "labels" and columns.variables[0].is_discrete)
    )


def unlabelled_notices(truth: Bools, title: str) -> list[str]:
    """Tell of the documents that cannot be scored. It is an error if none can."""
    if not truth.any():
        raise InputError(f'No document has a label in "{title}". Choose another truth, or none.')
    missing = count_true(~truth.any(axis=1))
    notice = f'Documents with no label in "{title}", left out of the scores: {missing:,}.'
    return [notice] if missing else []


def not_as_features(data: Table, variables: Sequence[Variable]) -> Table:
    """Give the table with those of some columns that are features as metas."""
    moved = [variable for variable in variables if variable in data.domain.attributes]
    if not moved:
        return data
    return rebuild(data, added={each: column(data, each) for each in moved}, dropped=moved)


def may_have_seen(result: ClusterColumns, data: Table, truth: ClusterColumns) -> bool:
    """Say whether the truth was among a method's input. Ours keep what they read. Of the others,
    we know only that Orange's methods read all features."""
    reader = getattr(recipe_of(result.variables[0]), "reader", None)
    if reader is None or reader.clusters is not None:
        reader = TableReader(variables=data.domain.attributes)
    others = str(read_record(result.settings).get("codes")).split(" + ")
    if any(v.attributes.get(TERM_MARK) and not scheme_of(v) for v in reader.variables[:1]):
        # Bag of Words keeps no record of the columns that it read.
        others += [each.name for each in getattr(data, "text_features", ())]
    return may_have_read(reader, truth) or any(each.name in others for each in truth.variables)


def may_have_read(reader: TableReader, truth: ClusterColumns) -> bool:
    """Tell whether the truth is among a reader's columns, or those that they were computed from."""
    return not {variable.name for variable in truth.variables}.isdisjoint(_names_read(reader))


def _names_read(reader: TableReader) -> Iterator[str]:
    """Give the names of a reader's columns, and of those that they were computed from."""
    yield from reader.text.columns if reader.text else ()
    sources = [each for variable in reader.variables for each in sources_of(variable)]
    yield from (each.name for each in sources)
    for step in {id(step): step for step in map(recipe_of, sources)}.values():
        if isinstance(inner := getattr(step, "reader", None), TableReader):  # our term columns
            yield from _names_read(inner)
        elif isinstance(projection := getattr(step, "projection", None), DomainProjection):  # PCA
            yield from _names_read(TableReader(variables=projection.pre_domain.attributes))
