"""Rank clusters by how much they go with low and high ratings."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import t as student

from ..base.arrays import Floats, count_true
from ..base.clustering import Clustering
from ..base.errors import InputError
from ..base.wording import counted
from ..clusters.bases import Base, numbers
from ..clusters.estimates import RISK, effective_size


def rank_by_rating(
    clustering: Clustering, ratings: ArrayLike, weights: ArrayLike | None = None
) -> pd.DataFrame:
    """Compare the mean rating of each cluster with that of the other documents, lowest first.

    Parameters
    ----------
    clustering : Clustering
        The clusters of the documents.
    ratings : array-like of shape (n_documents,)
        Documents whose rating is NaN are left out.
    weights : array-like of shape (n_documents,), optional
        Survey weights.

    Returns
    -------
    pandas.DataFrame
        A row for each cluster. `low` and `high` bound the `difference` at 95%. `is_clear` says that
        it is beyond chance, even among this many clusters (Bonferroni).
    """
    size = len(clustering.memberships)
    values = numbers(ratings, size, "rating")
    is_rated = ~np.isnan(values) & Base.of(size, weights).included
    if not is_rated.any():
        raise InputError("No document has a rating.")
    own_weights = None if weights is None else np.asarray(weights, float)[is_rated]
    base = Base.of(count_true(is_rated), own_weights)
    values = values[is_rated]
    memberships = clustering.memberships[is_rated]

    sides = [
        [_moments(values[side], base.weights[side]) for side in (members, ~members)]
        for members in np.ascontiguousarray(memberships.T)
    ]
    means, variances, sizes = np.array(sides).reshape(-1, 2, 3).T
    # Three members that all gave a 1 have no variance, yet say little. So each side has at least
    # the variance of both together.
    pooled = (variances * sizes).sum(axis=0) / (sizes.sum(axis=0) - 2).clip(1)
    errors = np.sqrt((np.maximum(variances, pooled) / sizes).sum(axis=0))
    freedom = np.where(sizes.min(axis=0) >= 2 - 1e-9, sizes.min(axis=0) - 1, np.nan)
    differences = means[0] - means[1]
    margins = student.isf(RISK / 2, freedom) * errors
    chance = student.isf(RISK / 2 / max(len(sides), 1), freedom) * errors
    columns = {
        "position": np.arange(len(sides)),
        "count": base.counts(memberships),
        "mean": means[0],
        "others": means[1],
        "difference": differences,
        "low": differences - margins,
        "high": differences + margins,
        "is_clear": np.abs(differences) > chance + 1e-9,
    }
    frame = pd.DataFrame(columns, pd.Index(clustering.names, name="cluster"))
    frame = frame.sort_values("difference", kind="stable")
    frame.attrs.update(base=base.statement, size=base.size)
    if unrated := size - base.size:
        lack = "rating" if weights is None else "rating or no weight"
        frame.attrs["base"] += f" That leaves out {counted(unrated, 'document')} with no {lack}."
    return frame


def _moments(values: Floats, weights: Floats) -> tuple[float, float, float]:
    """Give the weighted mean, the variance and the effective size."""
    if not len(values):
        return np.nan, np.nan, np.nan
    mean = np.average(values, weights=weights)
    variance = np.average(np.square(values - mean), weights=weights)
    return float(mean), float(variance), effective_size(weights)
