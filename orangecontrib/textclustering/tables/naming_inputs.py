"""Read the phrases and the centroids that Cluster Namer can be given."""

import numpy as np
from Orange.data import Table

from ..arrays import Floats, dense
from ..errors import InputError
from ..text import Tokens
from ..text.words import stem_words
from .building import TERM_MARK, marked, strings
from .term_columns import term_of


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
