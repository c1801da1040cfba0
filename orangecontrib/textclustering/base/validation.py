"""Check an estimator's input. scikit-learn's own function for it is new in 1.6, and Orange's
installers have 1.5."""

from typing import Any

import numpy as np
from sklearn.utils import check_array

from .arrays import Rows
from .errors import InputError


def checked_rows(estimator: Any, X: Rows, fitting: bool) -> Rows:
    """Finite floats, with the columns that the estimator was fitted on."""
    rows = check_array(X, accept_sparse="csr", dtype=np.float64, order="C", estimator=estimator)
    names = list(getattr(X, "columns", [None]))
    is_named = all(isinstance(name, str) for name in names)
    if fitting:
        estimator.n_features_in_ = rows.shape[1]
        vars(estimator).pop("feature_names_in_", None)
        if is_named:
            estimator.feature_names_in_ = np.array(names, object)
    elif rows.shape[1] != estimator.n_features_in_:
        raise InputError(
            f"X has {rows.shape[1]} features, but {type(estimator).__name__} is expecting "
            f"{estimator.n_features_in_} features as input."
        )
    elif is_named and names != list(getattr(estimator, "feature_names_in_", names)):
        raise InputError("The feature names should match those that were passed during fit.")
    return rows
