"""Choose what to cluster: term or embedding columns, else the text, else the table's features."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import scipy.sparse as sp
from Orange.data import Domain, Table, Variable
from Orange.preprocess import Continuize
from sklearn.preprocessing import StandardScaler

from ..base.arrays import canonical
from ..base.errors import InputError
from ..base.progress import Progress
from ..base.wording import listed
from ..text import TermCounts
from ..text.meaning import SentenceModel
from ..text.weighting import TermWeighting
from ..vectors.corpus import EncodedCorpus
from ..vectors.counters import Counter, OwnTokens, Words
from ..vectors.passages import PassageVectorizer
from ..vectors.rows import Columns, RowVectorizer, Weighted, weigh_terms
from .building import EMBEDDING_MARK, TERM_MARK, columns, marked, require_rows
from .documents import TableDocuments, TableReader, read_documents
from .profiles import measurements
from .term_columns import TermRecipe, scheme_of, term_of, term_variables
from .texts import chosen_columns, has_prose
from .truth import likely_labels

#: What a user can choose, besides "" for automatic and "text:" followed by a column's name.
KINDS = {"terms": "Term columns", "embedding": "Embedding", "features": "All features"}


@dataclass(frozen=True, eq=False)
class Counted:
    """The terms of a table, not yet weighted."""

    documents: TableDocuments
    counter: Counter
    counts: TermCounts
    description: str
    notices: tuple[str, ...] = ()

    def weighted(self, weighting: TermWeighting | None = None) -> "Features":
        vectors = weigh_terms(self.counter, self.counts, weighting)
        return Features(self.documents, vectors, f"{self.description}, weighted by TF×IDF", self)


@dataclass(frozen=True, eq=False)
class Features:
    """Vectors to cluster, and where they came from."""

    documents: TableDocuments
    vectors: Weighted
    description: str
    #: What the weights were computed from; or else the columns that hold the vectors.
    counted: Counted | None = None
    columns: Sequence[Variable] = ()

    @property
    def notices(self) -> tuple[str, ...]:
        return () if self.counted is None else self.counted.notices

    @property
    def is_text(self) -> bool:
        """Whether a sentence model could be added. Columns from upstream stay as they are."""
        return self.counted is not None and self.documents.are_prose

    def corpus(
        self, passages: bool, sentence_model: SentenceModel | None, exact: bool, progress: Progress
    ) -> EncodedCorpus:
        """Columns, and the settings of a paper, give whole rows with exact OKM."""
        if not self.is_text or self.counted is None or (exact and sentence_model is None):
            return self.vectors.corpus(self.documents)
        own = self.documents, self.counted.counter, passages and not exact, sentence_model
        return PassageVectorizer.fit_transform(*own, progress, is_exact=exact)

    @cached_property
    def variables(self) -> Sequence[Variable]:
        return self.columns or term_variables(self.documents.reader, self.vectors, ["Cluster"])


def available_kinds(domain: Domain) -> list[str]:
    """Those of `KINDS` that a table has."""
    found = marked(domain, TERM_MARK), marked(domain, EMBEDDING_MARK), domain.attributes
    return [kind for kind, variables in zip(KINDS, found, strict=True) if variables]


def read_features(
    data: Table, choice: str, language: str, normalize: bool, progress: Progress
) -> Features:
    """What a user chose; if that is nothing, or is not in the table, what they most likely mean."""
    require_rows(data)
    kinds = available_kinds(data.domain)
    if choice not in kinds and not chosen_columns(data, choice):
        choice = next((kind for kind in kinds if kind != "features"), "")
        if not choice and kinds and not has_prose(data, insist=True):
            return _without_labels(data, normalize)
    if choice == "features":
        return _measurements(data, data.domain.attributes, normalize)
    if choice not in kinds:
        return count_text(read_documents(data, choice, language), progress).weighted()
    variables = marked(data.domain, TERM_MARK if choice == "terms" else EMBEDDING_MARK)
    if choice == "terms" and holds_counts(data, variables):
        return count_columns(data, variables).weighted()
    what = f"{'Term weights' if choice == 'terms' else 'Embedding'} in {len(variables):,} columns"
    return _in_columns(data, variables, Columns([v.name for v in variables]), what)


def count_text(documents: TableDocuments, progress: Progress) -> Counted:
    """The tokens that Preprocess Text left, if it ran; otherwise the stems of the words."""
    if documents.reader.preprocessing is not None:
        counts = documents.own_terms(progress)
        notices = documents.source.notices
        return Counted(documents, OwnTokens(), counts, "The corpus's tokens", notices)
    counts = documents.counts(progress)
    description = f"Words of {documents.description}"
    return Counted(documents, Words(documents.language), counts, description, documents.notices)


def count_columns(data: Table, variables: Sequence[Variable]) -> Counted:
    """Columns that already hold counts. A missing count is 0."""
    variables = [variable for variable in variables if variable.is_continuous]
    if not variables:
        raise InputError("The data has neither text nor numeric columns. Connect a corpus.")
    documents = TableDocuments(data, TableReader(variables=variables))
    counter = Columns([variable.name for variable in variables])
    counts = counter.count(documents)
    if counts.matrix.nnz and counts.matrix.data.min() < 0:
        name = counts.keys[counts.matrix.indices[counts.matrix.data.argmin()]]
        raise InputError(
            f'The column "{name}" has negative values, so it does not hold counts. '
            "Connect a corpus, or a table of counts."
        )
    return Counted(documents, counter, counts, f"Counts in {len(variables):,} columns")


def holds_counts(data: Table, variables: Sequence[Variable]) -> bool:
    """Whether term columns are plain counts, which nobody has weighted yet."""
    if not variables or scheme_of(variables[0]):
        return False
    values = np.nan_to_num(sp.csr_matrix(columns(data, variables)).data)
    return bool((values >= 0).all() and (values == values.round()).all())


def _in_columns(data: Table, variables: Sequence[Variable], own: Columns, what: str) -> Features:
    documents = TableDocuments(data, TableReader(variables=variables))
    rows = own.rows(documents)
    labels = list(map(term_of, variables))
    vectorizer: RowVectorizer = own
    if own.of_texts and (recipe := TermRecipe.behind(data, variables)):  # it knows their words
        documents = TableDocuments(data, recipe.reader)
        vectorizer = recipe.space
    return Features(documents, Weighted(vectorizer, rows, labels), what, columns=variables)


def _without_labels(data: Table, normalize: bool) -> Features:
    """Clusters that were made from the labels would seem to match them far too well."""
    candidates = measurements(data)
    labels = likely_labels(data)
    kept = [variable for variable in candidates if variable not in labels]
    if not kept or len(kept) == len(candidates):
        return _measurements(data, candidates, normalize)
    features = _measurements(data, kept, normalize)
    names = listed([f'"{variable.name}"' for variable in labels])
    return replace(features, description=f"{features.description}, without the labels in {names}")


def _measurements(data: Table, features: Sequence[Variable], normalize: bool) -> Features:
    """As k-Means prepares them: categories as indicators, gaps as means, numbers standardised."""
    variables = features
    if any(variable.is_discrete for variable in features):
        variables = Continuize()(data.transform(Domain(variables))).domain.attributes
    matrix = canonical(columns(data, variables) if variables else np.full((1, 1), np.nan))
    with np.errstate(invalid="ignore", divide="ignore"):
        scaler = StandardScaler(with_mean=False).fit(matrix)
    known = np.flatnonzero(np.broadcast_to(scaler.n_samples_seen_, matrix.shape[1]))
    if not len(known):
        raise InputError("The features have no values. Connect data with numbers or text.")
    variables = [variables[index] for index in known]
    mean, deviation = scaler.mean_[known], scaler.scale_[known]
    scaled = np.array([normalize and variable in data.domain for variable in variables])
    offset = mean * (scaled & (not sp.issparse(matrix)))  # zeros must stay zeros
    # In single precision, so that the order of the rows in the sums cannot matter.
    numbers = (np.float32(x).astype(float) for x in (mean, offset, np.where(scaled, deviation, 1)))
    what = f"{len(features):,} features{', normalized' if normalize else ''}"
    return _in_columns(data, variables, Columns([v.name for v in variables], False, *numbers), what)
