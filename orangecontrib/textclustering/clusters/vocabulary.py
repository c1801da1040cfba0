"""Let a fitted model learn terms that it had no use for: those of new documents, and keywords."""

from collections.abc import Collection
from copy import copy
from dataclasses import replace

import numpy as np

from ..text.documents import Documents
from .divisions import ByCentres
from .joint import JointSpace, terms_of
from .model import ClusterModel
from .spaces import Columns, Space, TermSpace

_LEAST_IDF = 0.1


def wider_space(space: Space, documents: Documents, keywords: Collection[str] = ()) -> Space:
    """With more terms after its own. A space whose terms a user has limited stays as it is."""
    if isinstance(space, JointSpace):
        terms = wider_space(space.terms, documents, keywords)
        assert isinstance(terms, TermSpace)
        return space if terms is space.terms else replace(space, terms=terms)
    if not isinstance(space, TermSpace) or not space.rare_idf or isinstance(space.counter, Columns):
        return space
    counts = space.counter.count(documents)
    counted = counts.counted | counts.non_answers
    frequency = dict(zip(counts.keys, counts.matrix[counted].getnnz(axis=0), strict=True))
    new = sorted({*keywords, *(key for key, n in frequency.items() if n > 1)} - set(space.keys))
    if not new:
        return space
    # They were rare when the space was fitted, and so those documents still count for their IDF.
    found = np.array([max(frequency.get(key, 0), 1) for key in new])
    idf = max(space.rare_idf, np.log(counted.sum() + 1)) - np.log(found)
    weighting, size = copy(space.weighting), len(space.keys) + len(new)
    weighting.idf_ = np.append(weighting.idf_, idf.clip(_LEAST_IDF))
    weighting.document_frequency_ = np.append(weighting.document_frequency_, found)
    weighting.kept_, weighting.n_features_in_ = np.arange(size), size
    return replace(space, keys=[*space.keys, *new], weighting=weighting)


def muted(space: Space, keys: Collection[str]) -> Space:
    """In which some terms weigh nothing, if it weighs by IDF."""
    if isinstance(space, JointSpace):
        return replace(space, terms=muted(space.terms, keys))  # type: ignore[arg-type]
    assert isinstance(space, TermSpace)
    weighting = copy(space.weighting)
    weighting.idf_ = weighting.idf_ * [key not in keys for key in space.keys]
    return replace(space, weighting=weighting)


def with_new_terms(
    model: ClusterModel, documents: Documents, keywords: Collection[str] = ()
) -> ClusterModel:
    """In a wider space. The centres that it has give the new terms no weight."""
    own = {
        number: division.centres
        for number, division in enumerate(model.divisions)
        if isinstance(division, ByCentres) and division.space is model.space
    }
    if model.space is None or any(
        c.metric != "cosine" or c.weights is not None for c in own.values()
    ):
        return model
    space = wider_space(model.space, documents, keywords)
    if space is model.space:
        return model
    before, after = (len(terms_of(each).keys) for each in (model.space, space))  # type: ignore[union-attr]
    for number, centres in own.items():
        points = np.insert(centres.points, [before] * (after - before), 0, axis=1)
        model = model.with_division(number, space=space, centres=replace(centres, points=points))
    return replace(model, space=space)
