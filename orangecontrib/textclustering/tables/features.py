"""What gets clustered: marked columns, else the text, else the table's features."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from Orange.data import Domain, Table, Variable
from Orange.preprocess import Continuize

from ..arrays import Floats, Rows, dense
from ..errors import InputError
from ..progress import Progress
from ..weighting import SCHEMES
from .building import EMBEDDING_MARK, TERM_MARK, columns, marked, require_rows
from .counting import Counted, count_columns, count_text, holds_counts
from .terms import TermRecipe, Terms
from .texts import TextSource, choose_text, has_prose

#: What a user can choose, besides "" for automatic and "text:" followed by a column's name.
KINDS = {"terms": "Term columns", "embedding": "Embedding", "features": "All features"}
TEXT = "text:"


@dataclass(frozen=True, eq=False)
class Features:
    """A matrix to cluster, and where it came from."""

    #: "terms", "embedding" or "features". Text becomes terms.
    kind: str
    matrix: Rows
    variables: Sequence[Variable]
    #: Gives the matrix of new rows.
    reader: Callable[[Table], Rows]
    description: str
    notices: tuple[str, ...] = ()
    #: The matrix is (the columns − offset) / scale.
    offset: Floats | float = 0.0
    scale: Floats | float = 1.0
    #: If the weights were computed here: the text that was read, and the counts.
    text: TextSource | None = None
    counted: Counted | None = None

    @property
    def usual_metric(self) -> str:
        """Cosine for documents, Euclidean for measurements."""
        return "euclidean" if self.kind == "features" else "cosine"


def available_kinds(domain: Domain) -> list[str]:
    """Those of `KINDS` that a table has."""
    found = marked(domain, TERM_MARK), marked(domain, EMBEDDING_MARK), domain.attributes
    return [kind for kind, variables in zip(KINDS, found, strict=True) if variables]


def chosen_columns(data: Table, choice: str) -> list[str]:
    """The text column that a choice names, if the table has it."""
    name = choice.removeprefix(TEXT)
    return [name] if choice.startswith(TEXT) and name in data.domain else []


def read_features(
    data: Table, choice: str, language: str, normalize: bool, progress: Progress
) -> Features:
    """What a user chose; if that is nothing, or is not in the table, what they most likely mean."""
    require_rows(data)
    kinds, text = available_kinds(data.domain), chosen_columns(data, choice)
    if choice not in kinds and not text:
        choice = next((kind for kind in kinds if kind != "features"), "")
        if not choice and kinds and not has_prose(data):
            choice = "features"
    if choice == "features":
        return _measurements(data, normalize)
    if choice == "embedding":
        return _as_they_are(data, "embedding", marked(data.domain, EMBEDDING_MARK), "Embedding in")
    if choice == "terms":
        variables = marked(data.domain, TERM_MARK)
        if not holds_counts(data, variables):
            return _as_they_are(data, "terms", variables, "Term weights in")
        return term_features(Terms.fit(count_columns(data, variables)), None)
    source = choose_text(data, text, language)
    counted = count_text(data, source, progress)
    progress(1)
    return term_features(Terms.fit(counted), source)


def term_features(terms: Terms, text: TextSource | None) -> Features:
    """Weights that were computed just for clustering."""
    counted = terms.counted
    description = f"{counted.description}, weighted by {SCHEMES[terms.weighting.scheme]}"
    variables = terms.variables(["Cluster"])
    return Features(
        "terms", terms.weights, variables, terms.recipe.rows, description, counted.notices,
        text=text, counted=counted,
    )  # fmt: skip


@dataclass(frozen=True, eq=False)
class _ColumnReader:
    """Reads columns. Missing values become `fill`, before the columns are shifted and scaled."""

    variables: Sequence[Variable]
    fill: Floats | float = 0.0
    offset: Floats | float = 0.0
    scale: Floats | float = 1.0

    def __call__(self, data: Table) -> Rows:
        recipes = {getattr(v.compute_value, "compute_shared", None) for v in self.variables}
        recipe = recipes.pop()
        if not recipes and isinstance(recipe, TermRecipe) and self.variables[0] not in data.domain:
            # All at once, where Orange would put the matrix together column by column.
            return recipe.rows(data)[:, [variable.compute_value.key for variable in self.variables]]
        matrix = columns(data, self.variables)
        if sp.issparse(matrix):
            matrix = sp.csr_matrix(matrix, copy=True)
            matrix.data[~np.isfinite(matrix.data)] = 0
            return matrix
        return (np.where(np.isfinite(matrix), matrix, self.fill) - self.offset) / self.scale


def _as_they_are(data: Table, kind: str, variables: Sequence[Variable], what: str) -> Features:
    reader = _ColumnReader(variables)
    return Features(kind, reader(data), variables, reader, f"{what} {len(variables):,} columns")


def _measurements(data: Table, normalize: bool) -> Features:
    """As k-Means prepares them: categories as indicators, gaps as means, numbers standardised."""
    if sp.issparse(data.X):
        return _as_they_are(data, "features", data.domain.attributes, "Features in")
    variables = Continuize()(data.transform(Domain(data.domain.attributes))).domain.attributes
    matrix = dense(columns(data, variables)) if variables else np.empty((len(data), 0))
    known = np.flatnonzero(np.isfinite(matrix).any(axis=0))
    if not len(known):
        raise InputError("The features have no values. Connect data with numbers or text.")
    variables = [variables[index] for index in known]
    ordered = np.sort(matrix[:, known], axis=0)  # so that the order of the rows does not matter
    mean, deviation = np.nanmean(ordered, axis=0), np.nanstd(ordered, axis=0)
    scaled = np.array([normalize and variable in data.domain for variable in variables])
    offset = np.where(scaled, mean, 0)
    scale = np.where(scaled & (deviation > 1e-12 * np.abs(mean)), deviation, 1)
    reader = _ColumnReader(variables, mean, offset, scale)
    description = f"{len(data.domain.attributes):,} features{', normalized' if normalize else ''}"
    return Features("features", reader(data), variables, reader, description, (), offset, scale)
