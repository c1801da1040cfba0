"""Rank clusters by how much they go with low and high ratings."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import scipy.sparse as sp
from numpy.typing import ArrayLike
from scipy.stats import t as student

from ..base.arrays import Floats
from ..base.clustering import Clustering
from ..base.errors import InputError, warn_of
from ..base.missing import find_missing_codes
from ..base.wording import counted
from ..clusters.bases import Base, numbers
from ..clusters.estimates import RISK, effective_size
from .design_effects import design_effects
from .nouns import Nouns


def rank_by_rating(
    clustering: Clustering,
    ratings: ArrayLike,
    weights: ArrayLike | None = None,
    question: str = "",
    respondents: ArrayLike | None = None,
    missing_codes: Sequence[float] | None = None,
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
    question : str, optional
        Of a study with several. By default, a respondent is in the clusters of all their answers.
    respondents : array-like of shape (n_documents,), optional
        Ids, if the same people answer in several waves. The intervals allow for that.
    missing_codes : list of numbers, optional
        Ratings that stand for no rating. By default, codes such as -99 are found, with a notice.

    Returns
    -------
    pandas.DataFrame
        A row for each cluster. `low` and `high` bound the `difference` at 95%. `is_clear` says that
        it is beyond chance, even among this many clusters (Bonferroni).
    """
    size = len(clustering.memberships)
    values = numbers(ratings, size, "rating")
    if missing_codes is None:
        distinct = np.unique(values[~np.isnan(values)])
        missing_codes = list(map(float, find_missing_codes(f"{each:.15g}" for each in distinct)))
        warn_of(f"The rating {code:g} was taken for a missing value." for code in missing_codes)
    values = np.where(np.isin(values, missing_codes), np.nan, values)
    questions = getattr(getattr(clustering, "placement", clustering), "questions", None)
    asked = Base.of(size, weights, None, questions, question)
    is_rated = ~np.isnan(values) & asked.included
    if not is_rated.any():
        raise InputError("No document has a rating.")
    base = Base(asked.weights[is_rated], asked.is_weighted, question=asked.question)
    values = values[is_rated]
    memberships = asked.pooled(clustering.memberships)[is_rated]

    sides = [
        [_moments(values[side], base.weights[side]) for side in (members, ~members)]
        for members in np.ascontiguousarray(memberships.T)
    ]
    means, variances, sizes = np.array(sides).reshape(-1, 2, 3).T
    # Three members that all gave a 1 have no variance, yet say little. So each side has at least
    # the variance of both together.
    pooled = (variances * sizes).sum(axis=0) / (sizes.sum(axis=0) - 2).clip(1)
    errors = np.sqrt((np.maximum(variances, pooled) / sizes).sum(axis=0))
    if respondents is not None:
        factors = base.weights * (values - np.average(values, weights=base.weights))
        people = pd.factorize(np.asarray(respondents)[is_rated], use_na_sentinel=False)[0]
        members = sp.csr_matrix(memberships.T)
        errors *= np.sqrt(design_effects(members, factors, base.shares(memberships), people))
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
    if unrated := asked.size + asked.n_weightless - base.size:
        lack = "rating" if weights is None else "rating or no weight"
        sentence = f" That leaves out {counted(unrated, 'document')} with no {lack}."
        frame.attrs["base"] += Nouns().counting(base)(sentence)
    return frame


def _moments(values: Floats, weights: Floats) -> tuple[float, float, float]:
    """Give the weighted mean, the variance and the effective size."""
    if not len(values):
        return np.nan, np.nan, np.nan
    mean = np.average(values, weights=weights)
    variance = np.average(np.square(values - mean), weights=weights)
    return float(mean), float(variance), effective_size(weights)
