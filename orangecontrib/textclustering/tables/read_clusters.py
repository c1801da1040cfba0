"""Read a clustering from any table: ours, a category, labels, yes/no columns or topic weights."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from Orange.data import Domain, Table, Variable

from ..base.arrays import Floats, Ints, dense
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
        return bool(self.variables[0].attributes.get("cluster-role") == "subcluster")

    def replaceable(self, data: Table) -> list[Variable]:
        """The columns that named clusters take the place of. People's labels are never lost."""
        values = [v for v in getattr(self.variables[0], "values", ["?"]) if v != "Other"]
        if self.kind != "ours" and not (self.is_result and are_numbered(values)):
            return []
        return [variable for variable in self.variables if variable in data.domain.metas]

    def companions(self, data: Table, role: str) -> list[Variable]:
        """The column with the role "fit" or "subcluster" that goes with these, if there is one."""
        marks = {"cluster-role": role, "cluster-set": TEXT_PREFIX + self.title}
        return [v for v in data.domain.metas if all(v.attributes.get(k) == marks[k] for k in marks)]

    def __call__(self, data: Table, of_members: bool = False) -> Clustering:
        """With `of_members`, the strengths of non-members may be left 0, which is faster."""
        if not all(variable in data.domain for variable in self.variables):
            data = data.transform(Domain([], metas=self.variables))
        if self.kind == "ours":
            return _read_ours(data, self.variables, of_members)
        if self.kind == "topics":
            return _read_topics(data, self.variables, self.threshold)
        if self.kind == "yes/no":
            memberships = np.column_stack([_is_yes(data, variable) for variable in self.variables])
            names = [variable.name for variable in self.variables]
        elif self.kind == "labels":
            memberships, names = _read_labels(strings(data, self.variables[0]))
        elif self.kind == "numbers":
            values = column(data, self.variables[0])
            numbers = np.unique(values[np.isfinite(values)])
            check_clusters(len(numbers), len(data), 1)
            numbers = numbers[(numbers >= 0) | (not self.is_result)]  # -1 is a method's "noise"
            memberships, names = values[:, None] == numbers, [f"{each:.0f}" for each in numbers]
        else:
            names = list(self.variables[0].values)
            check_clusters(len(names), len(data), 1)
            memberships = one_hot(column(data, self.variables[0]), len(names))
        colors = _colors(self.variables[0], names)
        return Clustering(memberships, memberships.astype(np.float32), names, colors=colors)


def find_clusterings(data: Table) -> list[ClusterColumns]:
    """Every clustering in a table: the results of methods first, the newest of them first."""
    domain = data.domain
    variables = [*domain.class_vars, *reversed(domain.metas), *domain.attributes]
    ours, found = defaultdict(list), []
    for variable in [*domain.metas, *domain.variables]:
        if variable.attributes.get("cluster-role") in ("strongest", "member", "strength"):
            ours[_text(variable.attributes.get("cluster-set"))].append(variable)
    for variable in variables:
        role, title = (variable.attributes.get(key) for key in ("cluster-role", "cluster-set"))
        group = ours.get(_text(title), [])
        if any(each.attributes["cluster-role"] == "member" for each in group):
            if variable is group[0]:
                found.append(ClusterColumns(_text(title), "ours", tuple(group), True))
        elif variable.is_discrete and variable.values and role in (None, "strongest", "subcluster"):
            kind = "labels" if _are_labels(variable.values) else "category"
            is_result = bool(_CLUSTER_COLUMN(variable.name)) and variable not in domain.class_vars
            found.append(ClusterColumns(variable.name, kind, (variable,), is_result))
        elif variable.is_continuous and _are_class_numbers(data, variable):
            is_result = bool(_CLUSTER_COLUMN(variable.name)) and variable not in domain.class_vars
            found.append(ClusterColumns(variable.name, "numbers", (variable,), is_result))
        elif variable.is_string and _are_labels(strings(data[:1000], variable), repeated=True):
            found.append(ClusterColumns(variable.name, "labels", (variable,)))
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


def choose_clustering(data: Table, title: str = "") -> tuple[ClusterColumns, list[str]]:
    """The clustering with a title or, if there is none such, the likeliest; and all the titles."""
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


def _text(attribute: object) -> str:
    return str(attribute).removeprefix(TEXT_PREFIX)


def _colors(variable: Variable, names: list[str]) -> list[str] | None:
    """The colours that the Color widget, or Cluster Explorer, has given to a column's values."""
    colors = variable.attributes.get("colors")
    colors = (
        {key.strip(): color for key, color in colors.items()} if isinstance(colors, dict) else {}
    )
    return [colors[name] for name in names] if colors and colors.keys() >= set(names) else None


def _read_ours(data: Table, variables: Sequence[Variable], of_members: bool) -> Clustering:
    by_role: dict[str, dict[int, Variable]] = defaultdict(dict)
    for variable in variables:
        marks = variable.attributes
        own, index = by_role[marks["cluster-role"]], int(marks.get("cluster-index", 0))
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
    values, labels = [value.strip() for value in strongest.values], column(data, strongest)
    by_value, own_names = one_hot(labels, len(values)), list(clustering.names)
    if values and (len(own_names) >= len(values) or set(own_names) - set(values)):
        alone = clustering.memberships.sum(axis=1) == 1
        votes = shared_counts(clustering.memberships[alone], by_value[alone])
        own_names = [
            values[v.argmax()] if v.any() and not _is_in(n, values, v) else n
            for v, n in zip(votes, own_names, strict=True)
        ]
    used = {value for value, rows in zip(values, by_value.T, strict=True) if rows.any()}
    names = [
        name for name in dict.fromkeys(values + own_names) if name in used or name in own_names
    ]
    memberships, strengths = clustering.memberships, clustering.strengths
    if names != own_names:
        memberships, strengths = (
            np.zeros((len(names), len(data)), kind).T for kind in (bool, float)
        )
        for place, name in enumerate(names):
            own = [cluster for cluster, each in enumerate(own_names) if each == name]
            if own:
                memberships[:, place] = clustering.memberships[:, own].any(axis=1)
                strengths[:, place] = clustering.strengths[:, own].max(axis=1)
            else:
                memberships[:, place] = strengths[:, place] = by_value[:, values.index(name)]
    # Saving rounds the strengths, which may then tie: the column knows which was the strongest.
    places = np.array([names.index(value) if value in names else -1 for value in values] + [-1])
    preferred = places[np.nan_to_num(labels, nan=-1).astype(int)]
    # A cell that was changed by hand moves its row out of the cluster that it named before.
    is_own = np.isin(names, own_names)
    before, chosen = strongest_of(memberships & is_own, strengths), one_hot(preferred, len(names))
    has_dropped = (chosen[before < 0] & ~is_own).any(axis=0)  # its columns are gone
    moved = (before >= 0) & ~(chosen & ((memberships & is_own) | has_dropped)).any(axis=1)
    moved &= (preferred >= 0) | (preferred >= 0).any()
    memberships[moved, before[moved]] = False
    memberships[moved & (preferred < 0)] = False
    memberships |= chosen
    return Clustering(
        memberships, strengths, names, preferred=preferred, colors=_colors(strongest, names)
    )


def _is_in(name: str, values: list[str], votes: np.ndarray) -> bool:
    """Whether a cluster's name is still a value, which some of its rows have."""
    return name in values and bool(votes[values.index(name)])


def _read_topics(data: Table, variables: Sequence[Variable], threshold: float) -> Clustering:
    weights = np.abs(np.nan_to_num(dense(columns(data, variables))))  # LSI's signs are arbitrary
    strengths = weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-12)
    names = [variable.name for variable in variables]
    return Clustering(cut_weights(weights, threshold), strengths, names)


def split_labels(cell: str) -> list[str]:
    """The labels in a cell such as "grain; wheat"."""
    labels = (label.strip() for label in _SEPARATOR.split(cell))
    return [label for label in labels if label not in ("", "?")]


def _read_labels(cells: list[str]) -> tuple[np.ndarray, list[str]]:
    labels = {cell: split_labels(cell) for cell in set(cells)}
    names = sorted({label for each in labels.values() for label in each})
    check_clusters(len(names), len(cells), 1)
    index = {name: place for place, name in enumerate(names)}
    memberships = np.zeros((len(cells), len(names)), bool)
    for row, cell in enumerate(cells):
        memberships[row, [index[label] for label in labels[cell]]] = True
    return memberships, names


def _are_labels(cells: Sequence[str], repeated: bool = False) -> bool:
    """Whether cells hold separated labels. Text has semicolons too, but does not repeat itself."""
    if not repeated:
        return any(_SEPARATOR.search(cell) for cell in cells)
    labels = [label for cell in cells for label in split_labels(cell)]
    short = sum(map(len, labels)) <= 50 * len(labels)
    return bool(labels) and short and len(set(labels)) <= 0.6 * len(labels)


def _are_class_numbers(data: Table, variable: Variable) -> bool:
    """Other programs write clusters and classes as 0, 1, 2. Only the heading tells them apart."""
    is_named = _CLUSTER_COLUMN(variable.name) or variable.name.lower() in LABEL_TITLES
    if not is_named or variable.attributes.get(TERM_MARK):
        return False
    values = column(data, variable)
    values = np.unique(values[np.isfinite(values)])
    return bool((values == values.round()).all()) and 2 <= len(values) <= len(data) / 2


def _yes_no_columns(data: Table) -> tuple[Variable, ...]:
    """The classes, if several are yes/no; otherwise all such columns that are not ours."""

    def is_flag(variable: Variable) -> bool:
        if "cluster-role" in variable.attributes or variable.name == "Selected":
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
    renamed = not yes and "cluster-role" in variable.attributes and len(variable.values) == 2
    return np.isin(column(data, variable), [1] if renamed else yes)
