"""Read the phrases and the centroids that Cluster Namer can be given."""

from collections.abc import Sequence

import numpy as np
from Orange.data import Table
from scipy.optimize import linear_sum_assignment

from ..base.arrays import Floats, dense, means
from ..base.errors import InputError
from ..naming.profiles import Profiles
from ..text import Tokens
from ..text.weighting import TermWeighting
from ..text.words import stem_words
from ..vectors.counters import Words
from ..vectors.passages import PassageVectorizer
from ..vectors.rows import WeightedTerms
from .building import TERM_MARK, columns, marked, strings
from .clustered_table import ClusteredTable
from .read_clusters import single_column
from .term_columns import TermRecipe, scheme_of, term_of


def read_phrases(phrases: Table) -> tuple[str, ...]:
    """The phrases of a table: its column of words, or else its first of strings."""
    candidates = [variable for variable in phrases.domain.metas if variable.is_string]
    words = [variable for variable in candidates if variable.attributes.get("type") == "words"]
    if not candidates:
        raise InputError("The Phrases input has no column of text. Connect a Phrase Extractor.")
    return tuple(filter(None, strings(phrases, (words or candidates)[0])))


def own_profiles(table: ClusteredTable) -> Profiles:
    """Give the clustering's own centroids and weights, as the thesis's rule needs them (5.5).

    If its centres are not over terms, the centroids are the means of the documents.
    """
    result = table.result
    data = table.documents.table
    tokens = result.texts.tokens()
    vectorizer = result.model.vectorizer
    points = result.model.points(result.model.children(None))
    weighting = TermWeighting()
    keys: Sequence[str] = ()
    if isinstance(vectorizer, PassageVectorizer):
        keys = vectorizer.keys
    elif isinstance(vectorizer, WeightedTerms):
        keys = vectorizer.terms
        weighting = vectorizer.weighting
    elif terms := marked(data.domain, TERM_MARK):
        keys = list(map(term_of, terms))
        recipe = TermRecipe.behind(data, terms)
        plain = TermWeighting(scheme_of(terms[0]) or "tf", sublinear=False)
        weighting = recipe.space.weighting if recipe else plain
        if points is None or points.shape[1] != len(terms):
            points = means(columns(data, terms), result.memberships)
    if not isinstance(getattr(vectorizer, "counter", None), Words):
        keys = stem_words(list(keys), tokens.language)
    weighting = TermWeighting(weighting.scheme, sublinear=weighting.sublinear)
    weights = None if points is None else _by_stem(keys, points, tokens)
    return Profiles(tokens, result.memberships, weighting, weights)


def connected_profiles(centroids: Table, table: ClusteredTable, own: Profiles) -> Profiles | None:
    """Give the profiles of some centroids, or None if they belong to other clusters.

    They do if another run has made them, or if they would fit the clusters better in another order.
    """
    names = table.result.names
    terms = marked(centroids.domain, TERM_MARK)
    if len(centroids) != len(names) or not terms:
        return None
    points = dense(columns(centroids, terms))
    for variable in centroids.domain.metas:
        labels = strings(centroids, variable)
        if variable.is_discrete and sorted(labels) == sorted(names):
            if single_column(variable, True).settings not in ("", table.columns.settings):
                return None
            points = points[list(map(labels.index, names))]  # they may have been sorted
    stems = stem_words(list(map(term_of, terms)), own.tokens.language)
    weights = _by_stem(stems, points, own.tokens)
    given = Profiles(own.tokens, own.memberships, own.weighting, weights)
    cosines = dense(own.centroids @ given.centroids.T)
    best = cosines[linear_sum_assignment(cosines, maximize=True)].sum()
    return given if weights and np.isclose(cosines.trace(), best) else None


def _by_stem(stems: Sequence[str], points: Floats, tokens: Tokens) -> dict[str, Floats] | None:
    """Give each stem's weight in each centroid, or None if most are no stems of the texts."""
    weights: dict[str, Floats] = {}
    for stem, own in zip(stems, np.nan_to_num(points).T, strict=False):
        weights[stem] = weights.get(stem, 0) + own
    return weights if 2 * len(weights.keys() & set(tokens.stems)) > len(weights) else None
