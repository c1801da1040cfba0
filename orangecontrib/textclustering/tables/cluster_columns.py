"""Put a clustering inside a table, where it survives sampling, filtering and saving.

The columns are metas, and their `attributes` say what they are:

    cluster-role   "strongest", "member", "strength", "count", "combination", "fit" or "subcluster"
    cluster-set    the name of the "strongest" column that they belong with
    cluster-index  for "member" and "strength", the cluster's number from 0
    cluster-name   for "member", the cluster's name
    _cluster-id    for "member", the cluster's lasting id
    cluster-method for "strongest", what made the clusters
    _cluster-settings  for "strongest", its settings and the versions
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table, Variable

from ..base.arrays import Bools, Floats
from ..base.clustering import Clustering, free_names
from ..base.clustering import strongest as strongest_of
from ..base.colors import palette
from ..base.errors import warn_of
from ..base.versions import as_record
from ..clusters.model import ClusterModel
from ..clusters.placement import Placement
from .building import TERM_MARK, marked, taken_names
from .computed import Column, Recipe
from .documents import TableDocuments, TableReader
from .study import wave_numbers

#: Goes before the text in an attribute, which Orange would otherwise read back as a number.
TEXT_PREFIX = "is:"
FITS = ("good", "poor", "no cluster")
#: The combinations of several clusters that get a value of their own. Rarer ones share one.
MAX_COMBINATIONS = 40


class ClusterRecipe(Recipe):
    """The cluster columns of new rows."""

    has_told = False
    #: The rows of memberships that have a value of their own. An older table has none.
    combinations: Sequence[bytes] = ()

    def __init__(self, reader: TableReader, model: ClusterModel) -> None:
        super().__init__()
        self.reader = reader
        self.model = model

    def __call__(self, data: Table) -> dict[Any, Any]:
        warn_of(() if self.has_told else self.model.notices)
        self.has_told = True
        return self.values(Placement.of(self.model, TableDocuments(data, self.reader)))

    def values(self, clustering: Clustering) -> dict[Any, Any]:
        """Give each column's values, by role or by (role, cluster)."""
        strongest = clustering.strongest
        codes = {row: code for code, row in enumerate(self.combinations)}
        combination = [codes.get(row.tobytes(), len(codes)) for row in clustering.memberships]
        values: dict[Any, Any] = {
            "strongest": np.where(strongest < 0, np.nan, strongest),
            "fit": np.where(strongest < 0, 2.0, clustering.fits_nowhere()),
            "count": clustering.memberships.sum(axis=1, dtype=float),
            "combination": np.where(strongest < 0, np.nan, combination),
        }
        if isinstance(clustering, Placement):
            values["subcluster"] = _strongest_subcluster(clustering)
        for index, members in enumerate(clustering.memberships.T):
            values["member", index] = members
            values["strength", index] = clustering.strengths[:, index]
        return values


def _usual_combinations(memberships: Bools, waves: Floats) -> list[bytes]:
    """Give the row of each cluster by itself, and then the commonest rows that have several.

    Those of earlier waves come first, so that a further wave changes no earlier row.
    """
    alone = np.eye(memberships.shape[1], dtype=bool)
    has_several = memberships.sum(axis=1) > 1
    usual: dict[bytes, int] = {}
    for wave in np.unique(waves):
        rows = map(bytes, memberships[has_several & (waves == wave)])
        usual |= Counter(sorted(rows, reverse=True)).most_common()
    return [*map(bytes, alone), *list(usual)[:MAX_COMBINATIONS]]


def _strongest_subcluster(result: Placement) -> Floats:
    """Within each document's strongest cluster."""
    fine = result.subclusters
    best = strongest_of(
        fine.memberships & (fine.parents == result.strongest[:, None]), fine.strengths
    )
    return np.where(best < 0, np.nan, best)


def safe_names(names: Sequence[str]) -> list[str]:
    """Save Data would write "=1+1" as a formula; a space before it is not read back."""
    return [f" {name}" if name.startswith("=") else name for name in free_names(names)]


def write_clustering(
    documents: TableDocuments,
    clustering: Clustering,
    model: ClusterModel,
    method: str,
    *,
    replaced: Sequence[Variable] = (),
    keep_terms: bool = True,
    with_fit: bool = False,
    settings: Mapping[str, Any] | str = "",
) -> Table:
    """Give the table with `Cluster`, its companions, and each cluster's members and strengths."""
    data = documents.table
    names = safe_names(clustering.names)
    dropped = [*replaced, *([] if keep_terms else marked(data.domain, TERM_MARK))]
    own = next((v.name for v in replaced if v.is_discrete), "Cluster")
    wishes = [own, "Fit", "Subcluster", "Number of clusters", "Combination", *names]
    wishes += [f"{name} (strength)" for name in names]
    own, fit, sub, count, combination, *titles = free_names(wishes, taken_names(data, dropped))
    recipe = ClusterRecipe(documents.reader, model)
    recipe.combinations = _usual_combinations(clustering.memberships, wave_numbers(data))
    values = recipe.values(clustering)
    added = {}

    def add(variable: Variable, key: Any, marks: Mapping[str, Any] = {}) -> None:
        variable = variable.copy(Column(recipe, key))
        role = key if isinstance(key, str) else key[0]
        variable.attributes |= {"cluster-role": role, "cluster-set": TEXT_PREFIX + own, **marks}
        added[variable] = values[key]

    marks: dict[str, Any] = {"cluster-method": TEXT_PREFIX + method}
    if settings:
        record = settings if isinstance(settings, str) else as_record(settings)
        marks["_cluster-settings"] = TEXT_PREFIX + record
    marks["colors"] = dict(zip(names, clustering.colors or palette(len(names)), strict=True))
    add(DiscreteVariable(own, names), "strongest", marks)
    if with_fit:
        add(DiscreteVariable(fit, FITS), "fit")
    if len(model.clusters) > len(names):
        add(DiscreteVariable(sub, safe_names([c.name for c in model.all_leaves()])), "subcluster")
    add(ContinuousVariable(count, 0), "count")
    joined = [" + ".join(compress(names, row)) for row in recipe.combinations]
    add(DiscreteVariable(combination, safe_names([*joined, "Other combination"])), "combination")
    for index, cluster in enumerate(model.children(None)):
        marks = {
            "cluster-index": index,
            "cluster-name": TEXT_PREFIX + names[index].strip(),
            "_cluster-id": cluster.id,
        }
        add(DiscreteVariable(titles[index], ("no", "yes")), ("member", index), marks)
    for index, title in enumerate(titles[len(names) :]):
        add(ContinuousVariable(title, 3), ("strength", index), {"cluster-index": index})
    return documents.output(added=added, dropped=dropped)


def memberships_table(clustering: Clustering) -> Table:
    """The long form: a row for each document in each of its clusters. Documents count from 1."""
    documents, clusters = np.nonzero(clustering.memberships)
    domain = Domain(
        [
            ContinuousVariable("Document", number_of_decimals=0),
            DiscreteVariable("Cluster", values=safe_names(clustering.names)),
            ContinuousVariable("Strength", number_of_decimals=3),
        ]
    )
    rows = np.column_stack((documents + 1, clusters, clustering.strengths[documents, clusters]))
    table = Table.from_numpy(domain, rows)
    table.name = "Memberships"
    return table


def centroids_table(centres: Floats, variables: Sequence[Variable], names: list[str]) -> Table:
    """A row for each cluster, as k-Means sends it."""
    title = free_names(["Cluster"], [variable.name for variable in variables])[0]
    domain = Domain(variables, metas=[DiscreteVariable(title, values=names)])
    numbers = np.arange(len(names), dtype=float)[:, None]
    table = Table.from_numpy(domain, np.array(centres, order="C"), metas=numbers)
    table.name = "Centroids"
    return table
