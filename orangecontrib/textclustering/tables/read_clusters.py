"""Read a clustering from any table: ours, a category, labels, yes/no columns or topic weights."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
import pandas as pd
from Orange.data import Domain, Table, Variable
from sklearn.preprocessing import MultiLabelBinarizer

from ..base.arrays import Bools, Floats, Ints, dense
from ..base.clustering import Clustering, are_numbered, cut_weights, one_hot, shared_counts
from ..base.clustering import strongest as strongest_of
from ..base.errors import InputError
from ..base.limits import check_clusters
from ..base.schema import Stored
from ..base.versions import as_record
from .building import TERM_MARK, column, columns, require_rows, strings
from .cluster_columns import TEXT_PREFIX
from .records import features_record

_CLUSTER_COLUMN = re.compile(r"Cluster( \(\d+\))?").fullmatch
_TOPIC_COLUMN = re.compile(r"Topic \d+( \(\d+\))?").fullmatch
#: What other programs call their column of cluster numbers.
_RESULT_TITLES = ("cluster", "topic")
_NEGATIVE = re.compile(r"-\d+(\.0)?").fullmatch
_SEPARATOR = re.compile(r"[;|]")
_YES = {"yes", "y", "true", "1", "1.0"}
_NO = {"no", "n", "false", "0", "0.0"}
#: A column with one of these titles plainly holds people's labels.
LABEL_TITLES = ("label", "labels", "class", "category")
#: A document is in each topic that has this share of its top weight.
TOPIC_THRESHOLD = 0.5


@dataclass(frozen=True)
class ClusterColumns(Stored):
    """Columns that hold a clustering. Calling it reads the clustering, from any table."""

    #: What the user picks it by.
    title: str
    #: "ours", "category", "numbers", "labels", "yes/no" or "topics"
    kind: str
    variables: tuple[Variable, ...]
    #: Whether a method found these clusters, rather than people.
    is_result: bool = False
    threshold: float = TOPIC_THRESHOLD

    @property
    def method(self) -> str:
        """What made the clusters, as far as the columns tell."""
        first = self.variables[0]
        if "cluster-method" in first.attributes:
            return _text(first.attributes["cluster-method"])
        return "k-Means" if "KMeans" in type(first.compute_value).__name__ else self.title

    @property
    def settings(self) -> str:
        """Those of the method, with its seed and the versions, as far as the columns tell."""
        first = self.variables[0]
        if "_cluster-settings" in first.attributes:
            return _text(first.attributes["_cluster-settings"])
        fitted = getattr(first.compute_value, "projector", None)  # Orange's k-Means
        if fitted is None or not hasattr(fitted, "get_params"):
            return ""
        features = getattr(first.compute_value.domain, "attributes", ())
        return as_record(fitted.get_params() | features_record(features))

    @property
    def is_finer_level(self) -> bool:
        return _role(self.variables[0]) == "subcluster"

    @property
    def has_cluster_numbers(self) -> bool:
        """Whether this looks like another program's result, as BERTopic's column "Topic" does."""
        values = getattr(self.variables[0], "values", ())
        are_numbers = self.kind != "labels" and all(v.lstrip("-").isdigit() for v in values)
        return are_numbers and self.title.lower() in _RESULT_TITLES

    def replaceable(self, data: Table) -> list[Variable]:
        """The columns that named clusters take the place of. People's labels are never lost."""
        values = [v for v in getattr(self.variables[0], "values", ["?"]) if v != "Other"]
        if self.kind != "ours" and not (self.is_result and are_numbered(values)):
            return []
        return [variable for variable in self.variables if variable in data.domain.metas]

    def companions(self, data: Table, role: str) -> list[Variable]:
        """The column with a role such as "fit" that goes with these, if there is one."""
        marks = {"cluster-role": role, "cluster-set": TEXT_PREFIX + self.title}
        return [v for v in data.domain.metas if marks.items() <= v.attributes.items()]

    def __call__(self, data: Table, of_members: bool = False) -> Clustering:
        """With `of_members`, the strengths of non-members may be left 0, which is faster."""
        if not all(variable in data.domain for variable in self.variables):
            data = data.transform(Domain([], metas=self.variables))
        if self.kind == "ours":
            return _read_ours(data, self.variables, of_members)
        if self.kind == "topics":
            return _read_topics(data, self.variables, self.threshold)
        first = self.variables[0]
        if self.kind == "yes/no":
            memberships = np.column_stack([_is_yes(data, variable) for variable in self.variables])
            names = [variable.name for variable in self.variables]
        elif self.kind == "labels":
            memberships, names = _read_labels(strings(data, first))
        else:
            memberships, names = _read_values(data, first)
        # Methods put -1 for no cluster, which BERTopic names "-1_the_of". A class may really be -1.
        has_noise = self.is_result or self.has_cluster_numbers
        kept = [not (name.startswith("-1_") or (has_noise and _NEGATIVE(name))) for name in names]
        memberships = memberships[:, kept]
        names = list(compress(names, kept))
        colors = _colors(first, names)
        return Clustering(memberships, memberships.astype(np.float32), names, colors=colors)


def find_clusterings(data: Table) -> list[ClusterColumns]:
    """Find every clustering in a table.

    Parameters
    ----------
    data : Table

    Returns
    -------
    clusterings : list of ClusterColumns
        The results of methods come first, and the newest of them first.
    """
    domain = data.domain
    ours = defaultdict(list)
    for variable in [*domain.metas, *domain.variables]:
        if _role(variable) in ("strongest", "member", "strength"):
            ours[_text(variable.attributes.get("cluster-set"))].append(variable)
    found = []
    for variable in [*domain.class_vars, *reversed(domain.metas), *domain.attributes]:
        title = _text(variable.attributes.get("cluster-set"))
        if "member" in map(_role, ours[title]):
            if variable is ours[title][0]:
                found.append(ClusterColumns(title, "ours", tuple(ours[title]), True))
        elif _holds_clusters(data, variable):
            is_result = bool(_CLUSTER_COLUMN(variable.name)) and variable not in domain.class_vars
            found.append(single_column(variable, is_result and not variable.is_string))
        if len(found) == 200:
            break
    topics = tuple(v for v in domain.attributes if v.is_continuous and _TOPIC_COLUMN(v.name))
    if topics:
        found.append(ClusterColumns("Topic weights", "topics", topics, True))
    flags = _yes_no_columns(data)
    if len(flags) > 1:
        place = 0 if set(flags) <= set(domain.class_vars) else len(found)
        found.insert(place, ClusterColumns("Yes/no columns", "yes/no", flags))
    # Numbers are the least sure: "class" may be a school year.
    return sorted(
        found, key=lambda each: (not each.is_result, each.is_finer_level, each.kind == "numbers")
    )


def single_column(variable: Variable, is_result: bool) -> ClusterColumns:
    """Take one column for a clustering, whatever its type."""
    if variable.is_continuous:
        kind = "numbers"
    elif variable.is_string or any(map(_SEPARATOR.search, variable.values)):
        kind = "labels"
    else:
        kind = "category"
    return ClusterColumns(variable.name, kind, (variable,), is_result)


def choose_clustering(data: Table, title: str = "") -> tuple[ClusterColumns, list[str]]:
    """Find the clustering that a user means.

    Parameters
    ----------
    data : Table
    title : str, optional
        If the table has no clustering with this title, the likeliest is taken.

    Returns
    -------
    columns : ClusterColumns
    titles : list of str
        Those of all the table's clusterings.
    """
    require_rows(data)
    found = find_clusterings(data)
    if not found:
        raise InputError(
            "The data has no clusters. Put Overlapping K-Means or another clustering widget "
            "before this one."
        )
    titles = [each.title for each in found]
    if title in titles:
        return found[titles.index(title)], titles
    filled = (
        c for c in found if c.kind != "category" or np.isfinite(column(data, c.variables[0])).any()
    )
    return next(filled, found[0]), titles


def _role(variable: Variable) -> str | None:
    """Say what one of our own columns holds."""
    return variable.attributes.get("cluster-role")


def _text(attribute: object) -> str:
    return str(attribute).removeprefix(TEXT_PREFIX)


def _colors(variable: Variable, names: list[str]) -> list[str] | None:
    """The colours that the Color widget, or Cluster Explorer, has given to a column's values."""
    colors = variable.attributes.get("colors")
    if not isinstance(colors, dict):
        return None
    colors = {key.strip(): color for key, color in colors.items()}
    return [colors[name] for name in names] if colors and colors.keys() >= set(names) else None


def _read_ours(data: Table, variables: Sequence[Variable], of_members: bool) -> Clustering:
    by_role: dict[str | None, dict[int, Variable]] = defaultdict(dict)
    for variable in variables:
        own = by_role[_role(variable)]
        index = int(variable.attributes.get("cluster-index", 0))
        if index in own:
            raise InputError(
                "The data mixes the columns of two clusterings, and Concatenate places the rows of "
                "each in the other's clusters too. Join the texts first, and give them all to one "
                "Cluster Explorer."
            )
        own[index] = variable
    members = dict(sorted(by_role["member"].items()))
    memberships = np.array([_is_yes(data, variable) for variable in members.values()]).T
    strengths = memberships.astype(float)
    for place, index in enumerate(members):
        if index in by_role["strength"]:
            rows = np.flatnonzero(memberships[:, place]) if of_members else slice(None)
            strengths[rows, place] = np.nan_to_num(_cells(data, by_role["strength"][index], rows))
    names = [_text(v.attributes.get("cluster-name", v.name)) for v in members.values()]
    clustering = Clustering(memberships, strengths, names)
    if not by_role["strongest"]:
        return clustering
    return _agreeing_with(clustering, by_role["strongest"][0], data)


def _cells(data: Table, variable: Variable, rows: Ints | slice) -> Floats:
    """Read some rows of a numeric column. Orange would convert all of a meta's objects first."""
    place = data.domain.index(variable)
    if place < 0 and isinstance(data.metas, np.ndarray):
        return data.metas[rows, -1 - place].astype(float)
    return column(data, variable)[rows]


def _agreeing_with(clustering: Clustering, strongest: Variable, data: Table) -> Clustering:
    """Follow what a user has done since: renamed, merged or sorted values, or dropped columns."""
    values = [value.strip() for value in strongest.values]
    labels = np.nan_to_num(column(data, strongest), nan=-1).astype(int)
    by_value = one_hot(labels, len(values))
    memberships = clustering.memberships
    strengths = clustering.strengths
    own_names = list(clustering.names)
    if values and (len(own_names) >= len(values) or set(own_names) - set(values)):
        # A cluster whose rows no longer bear its name takes the value that most of them have.
        alone = memberships.sum(axis=1) == 1
        for cluster, votes in enumerate(shared_counts(memberships[alone], by_value[alone])):
            if votes.any() and own_names[cluster] not in compress(values, votes):
                own_names[cluster] = values[votes.argmax()]
    present = {*own_names, *compress(values, by_value.sum(axis=0))}
    names = [name for name in dict.fromkeys(values + own_names) if name in present]
    if names != own_names:
        memberships = np.zeros((len(data), len(names)), bool, order="F")
        strengths = memberships.astype(float)
        for place, name in enumerate(names):
            if name in own_names:
                own = np.array(own_names) == name
                memberships[:, place] = clustering.memberships[:, own].any(axis=1)
                strengths[:, place] = clustering.strengths[:, own].max(axis=1)
            else:
                memberships[:, place] = strengths[:, place] = by_value[:, values.index(name)]
    # Saving rounds the strengths, which may then tie: the column knows which was the strongest.
    preferred = np.append(pd.Index(names).get_indexer(values), -1)[labels]
    chosen = one_hot(preferred, len(names))
    # A cell that was changed by hand moves its row out of the cluster that it named before.
    is_own = np.isin(names, own_names)
    before = strongest_of(memberships & is_own, strengths)
    was_dropped = (chosen[before < 0] & ~is_own).any(axis=0)  # its columns are gone
    moved = (before >= 0) & ~(chosen & ((memberships & is_own) | was_dropped)).any(axis=1)
    moved &= chosen.any()
    memberships[moved, before[moved]] = False
    memberships[moved & (preferred < 0)] = False
    memberships |= chosen
    return Clustering(
        memberships, strengths, names, preferred=preferred, colors=_colors(strongest, names)
    )


def _read_topics(data: Table, variables: Sequence[Variable], threshold: float) -> Clustering:
    weights = np.abs(np.nan_to_num(dense(columns(data, variables))))  # LSI's signs are arbitrary
    strengths = weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-12)
    names = [variable.name for variable in variables]
    return Clustering(cut_weights(weights, threshold), strengths, names)


def split_labels(cell: str) -> list[str]:
    """Give the labels in a cell such as "grain; wheat"."""
    labels = (label.strip() for label in _SEPARATOR.split(cell))
    return [label for label in labels if label not in ("", "?")]


def _read_labels(cells: list[str]) -> tuple[Bools, list[str]]:
    labels = {cell: split_labels(cell) for cell in set(cells)}
    names = sorted(set().union(*labels.values()))
    check_clusters(len(names), len(cells), 1)
    binarizer = MultiLabelBinarizer(classes=names, sparse_output=True)
    return binarizer.fit_transform(map(labels.get, cells)).astype(bool).toarray(), names


def _read_values(data: Table, variable: Variable) -> tuple[Bools, list[str]]:
    """Give a cluster for each category or number. A missing value is in none."""
    values = column(data, variable)
    if variable.is_discrete:
        names = list(variable.values)
    else:
        values, numbers = pd.factorize(values, sort=True)
        if np.any(numbers % 1):
            raise InputError(
                f'The column "{variable.name}" has fractions, so it holds no clusters.'
            )
        names = [f"{number:.0f}" for number in numbers]
    check_clusters(len(names), len(data), 1)
    return one_hot(values, len(names)), names


def _holds_clusters(data: Table, variable: Variable) -> bool:
    if variable.is_discrete:
        return bool(variable.values) and _role(variable) in (None, "strongest", "subcluster")
    if variable.is_string:  # text has semicolons too, but does not repeat itself
        labels = [label for cell in strings(data[:1000], variable) for label in split_labels(cell)]
        are_short = sum(map(len, labels)) <= 50 * len(labels)
        return are_short and 0 < len(set(labels)) <= 0.6 * len(labels)
    # Other programs write clusters and classes as 0, 1, 2. Only the heading tells them apart.
    name = variable.name
    is_named = _CLUSTER_COLUMN(name) or name.lower() in LABEL_TITLES + _RESULT_TITLES
    if not is_named or variable.attributes.get(TERM_MARK):
        return False
    numbers = pd.factorize(column(data, variable))[1]
    return not np.any(numbers % 1) and 2 <= len(numbers) <= len(data) / 2


def _yes_no_columns(data: Table) -> tuple[Variable, ...]:
    """The classes, if several are yes/no; otherwise all such columns that are not ours."""

    def is_flag(variable: Variable) -> bool:
        if _role(variable) or variable.name == "Selected":
            return False
        if variable.is_discrete:
            return {value.lower() for value in variable.values} <= _YES | _NO
        if not variable.is_continuous or variable.attributes.get("hidden"):
            return False
        return bool(np.isin(np.nan_to_num(column(data, variable)), (0, 1)).all())

    domain = data.domain
    classes = tuple(filter(is_flag, domain.class_vars))
    others = [*domain.metas, *(domain.attributes if len(domain.attributes) <= 1000 else ())]
    return classes if len(classes) > 1 else classes + tuple(filter(is_flag, others))


def _is_yes(data: Table, variable: Variable) -> np.ndarray:
    if not variable.is_discrete:
        return column(data, variable) == 1
    yes = [index for index, value in enumerate(variable.values) if value.lower() in _YES]
    renamed = not yes and _role(variable) and len(variable.values) == 2
    return np.isin(column(data, variable), [1] if renamed else yes)
