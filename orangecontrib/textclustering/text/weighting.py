"""Term weighting schemes (Rizoiu 2009, section 5.1)."""

from copy import copy
from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted, check_non_negative

from ..base.arrays import Bools, Floats, Ints, Rows, largest, unit_rows
from ..base.errors import InputError
from ..base.schema import Stored
from ..base.validation import checked_rows

#: The schemes, and what people call them.
SCHEMES = {"presence": "Presence", "tf": "TF", "idf": "IDF", "tfidf": "TF×IDF"}


def term_frequency(counts: sp.csr_matrix) -> Floats:
    """Divide each count by the sum of the document's counts."""
    return counts.data / np.repeat(counts @ np.ones(counts.shape[1]), np.diff(counts.indptr))


def log_counts(counts: sp.csr_matrix) -> Floats:
    """1 + ln(count). Values below 1, which are no counts, are left as they are."""
    return np.where(counts.data < 1, counts.data, 1 + np.log(counts.data))


def inverse_document_frequency(document_frequency: Ints, n_documents: int) -> Floats:
    """ln(documents / documents with the term), and 0 for a term that no document has."""
    return np.log(n_documents / np.where(document_frequency, document_frequency, n_documents))


class TermWeighting(Stored, TransformerMixin, BaseEstimator):
    """Turn counts (documents x terms) into weights. Sparse counts stay sparse.

    With ``sublinear=False, unit_length=False`` each scheme is exactly the thesis's formula.

    Parameters
    ----------
    scheme : "presence", "tf", "idf" or "tfidf"
        "idf" is presence times IDF.
    sublinear : bool
        Use 1 + ln(count) in place of TF, so that a repeated word does not swamp the others.
    unit_length : bool
        Scale each document to length 1.
    min_df, max_df : int or float
        Drop terms that are in fewer or more documents: a number, or as a float a share.
    max_terms : int or None
        Keep only this many terms: those with the most weight over all documents.

    Attributes
    ----------
    kept_ : array of shape (kept terms,)
        The columns of the counts that are kept.
    document_frequency_, idf_ : arrays of shape (terms,)
        For every column of the counts, kept or not.
    """

    def __init__(
        self,
        scheme: str = "tfidf",
        *,
        sublinear: bool = True,
        unit_length: bool = True,
        min_df: float = 0,
        max_df: float = 1.0,
        max_terms: int | None = None,
    ) -> None:
        self.scheme = scheme
        self.sublinear = sublinear
        self.unit_length = unit_length
        self.min_df = min_df
        self.max_df = max_df
        self.max_terms = max_terms

    def fit(self, X: Rows, y: object = None) -> "TermWeighting":
        """Learn the IDF of each term, and which terms to keep.

        Parameters
        ----------
        X : array or sparse matrix of shape (documents, terms)
            The counts.
        y : ignored

        Returns
        -------
        self
        """
        if self.scheme not in SCHEMES:
            raise InputError(f"scheme must be one of {list(SCHEMES)}, not {self.scheme!r}.")
        if self.max_terms is not None and self.max_terms < 1:
            raise InputError(f"max_terms must be at least 1, not {self.max_terms}.")
        counts = self._sparse_counts(X, reset=True)
        n_documents = counts.shape[0]
        frequency = self.document_frequency_ = counts.getnnz(axis=0)
        self.idf_ = inverse_document_frequency(frequency, n_documents)
        fewest, most = (
            limit * n_documents if isinstance(limit, float) else limit
            for limit in (self.min_df, self.max_df)
        )
        self.kept_ = np.flatnonzero((frequency >= fewest) & (frequency <= most))
        if not len(self.kept_):
            raise InputError(
                "No term is left. Lower the least number of documents that a term must be in, "
                "or raise the greatest."
            )
        if self.max_terms is not None and self.max_terms < len(self.kept_):
            # Rounded, so that the order of the rows in the sum cannot break a tie.
            totals = self._weigh(counts).sum(axis=0).A1.round(8)
            self.kept_ = self.kept_[np.sort(largest(totals, self.max_terms))]
        return self

    def transform(self, X: Rows) -> Rows:
        """Weigh the kept terms.

        Parameters
        ----------
        X : array or sparse matrix of shape (documents, terms)
            The counts.

        Returns
        -------
        array or sparse matrix of shape (documents, kept terms)
            It is sparse if `X` is.
        """
        check_is_fitted(self)
        weights = self._weigh(self._sparse_counts(X, reset=False))
        return weights if sp.issparse(X) else weights.toarray()

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        """Give the names of the kept terms.

        Parameters
        ----------
        input_features : sequence of str, optional
            The names of all terms.

        Returns
        -------
        array of str
        """
        check_is_fitted(self)
        if input_features is None:
            numbered = [f"x{column}" for column in range(self.n_features_in_)]
            input_features = getattr(self, "feature_names_in_", numbered)
        return np.asarray(input_features, dtype=object)[self.kept_]

    def without_dropped_terms(self) -> tuple[Ints, "TermWeighting"]:
        """Give the columns that the weights depend on, and this weighting over only those.

        A stored model then holds no word of a single document, such as a name.
        """
        if self.scheme in ("tf", "tfidf") and not self.sublinear:  # TF divides by all counts
            return np.arange(self.n_features_in_), self
        kept = self.kept_
        fewer = copy(self)
        fewer.idf_ = self.idf_[kept]
        fewer.document_frequency_ = self.document_frequency_[kept]
        fewer.kept_ = np.arange(len(kept))
        fewer.n_features_in_ = len(kept)
        return kept, fewer

    def _weigh(self, counts: sp.csr_matrix) -> sp.csr_matrix:
        if self.scheme in ("presence", "idf"):
            values = np.ones(counts.nnz)
        else:
            values = log_counts(counts) if self.sublinear else term_frequency(counts)
        if self.scheme in ("idf", "tfidf"):
            values = values * self.idf_[counts.indices]
        weights = sp.csr_matrix((values, counts.indices, counts.indptr), counts.shape)
        weights = weights[:, self.kept_]
        weights.eliminate_zeros()
        return unit_rows(weights) if self.unit_length else weights

    def _sparse_counts(self, X: Rows, reset: bool) -> sp.csr_matrix:
        checked = checked_rows(self, X, reset)
        check_non_negative(checked, "TermWeighting")
        counts = sp.csr_matrix(checked, copy=True)
        counts.sum_duplicates()
        counts.eliminate_zeros()
        return counts

    def _more_tags(self) -> dict:  # for scikit-learn 1.5
        return {"requires_positive_X": True}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.positive_only = True
        return tags


def default_min_df(counts: Rows) -> int:
    """Give 2, since a term of one document groups nothing; but 1 if most would have no term."""
    present = sp.csr_matrix(counts != 0, dtype=np.float32)
    frequency = present.getnnz(axis=0)
    shared = (frequency >= 2) & (frequency < present.shape[0])
    return 2 if 2 * np.count_nonzero(present @ shared) > np.count_nonzero(present.getnnz(1)) else 1


def fit_weights(
    counts: Rows, weighting: TermWeighting | None = None, counted: Bools | None = None
) -> tuple[TermWeighting, Rows]:
    """Fit a weighting, by default the best for clustering, and give it with the weights.

    It learns from the `counted` rows.
    """
    if not counts.shape[0]:
        raise InputError("There are no documents.")
    if not counts.sum():
        raise InputError(
            "The texts have no words to work with: they are empty, or only stop words and "
            "numbers. Check which column is used as the text, and the language."
        )
    learnt = counts if counted is None or not counted.any() else counts[counted]
    if weighting is None:
        weighting = TermWeighting(min_df=default_min_df(learnt))
    weights = weighting.fit(learnt).transform(counts)
    if not weights.sum():
        raise InputError(
            "All documents have the same words, so nothing sets one apart. "
            "Add documents that differ."
        )
    return weighting, weights
