"""Read the phrases and the centroids that Cluster Namer can be given."""

import numpy as np
from Orange.data import Domain, Table

from ..base.arrays import Floats, dense, means
from ..base.errors import InputError
from ..clusters.placement import Placement
from ..naming.profiles import Profiles
from ..text import Tokens
from ..text.weighting import TermWeighting
from ..text.words import stem_words
from ..vectors.counters import Words
from ..vectors.passages import PassageVectorizer
from ..vectors.rows import WeightedTerms
from .building import TERM_MARK, columns, marked, strings
from .term_columns import TermRecipe, scheme_of, term_of


def read_phrases(phrases: Table) -> list[str]:
    """The phrases of a table: its column of words, or else its first of strings."""
    candidates = [variable for variable in phrases.domain.metas if variable.is_string]
    words = [variable for variable in candidates if variable.attributes.get("type") == "words"]
    if not candidates:
        raise InputError("The Phrases input has no column of text. Connect a Phrase Extractor.")
    return [phrase for phrase in strings(phrases, (words or candidates)[0]) if phrase]


def weights_by_stem(centroids: Table, names: list[str], tokens: Tokens) -> dict[str, Floats] | None:
    """Each stem's weight in each centroid, or None if the centroids do not fit the clusters."""
    terms = marked(centroids.domain, TERM_MARK)
    if len(centroids) != len(names) or not terms:
        return None
    rows = np.arange(len(centroids))
    for variable in centroids.domain.metas:  # the centroids may have been sorted
        labels = strings(centroids, variable)
        if variable.is_discrete and sorted(labels) == sorted(names):
            rows = np.array([labels.index(name) for name in names])
    matrix = np.nan_to_num(dense(centroids.X))[rows]
    stems = stem_words([term_of(variable) for variable in terms], tokens.language)
    weights: dict[str, Floats] = {}
    for variable, stem in zip(terms, stems, strict=True):
        weights[stem] = weights.get(stem, 0) + matrix[:, centroids.domain.index(variable)]
    known = weights.keys() & set(tokens.stems)
    return weights if 2 * len(known) > len(weights) else None


def thesis_profiles(result: Placement, data: Table, given: dict | None) -> Profiles:
    """The clustering's own centroids and weights, as the thesis's rule needs them (5.5).

    If its centres are not over words, the centroids are the means of the documents.
    """
    tokens, model, weighting = result.texts.tokens(), result.model, TermWeighting()
    vectorizer, terms = model.vectorizer, marked(data.domain, TERM_MARK)
    recipe = TermRecipe.behind(data, terms) if terms else None
    if not isinstance(vectorizer, WeightedTerms | PassageVectorizer) and recipe is not None:
        vectorizer = recipe.space
    if isinstance(vectorizer, WeightedTerms):
        weighting = TermWeighting(
            vectorizer.weighting.scheme, sublinear=vectorizer.weighting.sublinear
        )
    elif terms and not isinstance(vectorizer, PassageVectorizer):
        weighting = TermWeighting(scheme_of(terms[0]) or "tf", sublinear=False)
    points = model.points(model.children(None)) if vectorizer is model.vectorizer else None
    is_of_words = isinstance(getattr(vectorizer, "counter", None), Words)
    if given is None and points is not None and is_of_words:
        assert isinstance(vectorizer, WeightedTerms | PassageVectorizer)
        keys = vectorizer.terms if isinstance(vectorizer, WeightedTerms) else vectorizer.keys
        given = dict(zip(keys, points.T, strict=False))
    if given is None and terms:
        centroids = Table.from_numpy(Domain(terms), means(columns(data, terms), result.memberships))
        given = weights_by_stem(centroids, result.names, tokens)
    return Profiles(tokens, result.memberships, weighting, given)
