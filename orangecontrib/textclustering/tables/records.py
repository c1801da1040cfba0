"""What a run records of the vectors that it clustered."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from Orange.data import Variable
from Orange.preprocess.transformation import Normalizer

from ..text.weighting import SCHEMES, TermWeighting
from ..vectors.corpus import Vectorizer
from ..vectors.passages import PassageVectorizer
from ..vectors.rows import WeightedTerms
from .building import EMBEDDING_MARK, TERM_MARK, sources_of
from .computed import recipe_of
from .term_columns import TermRecipe, scheme_of

_WHOLE_ROWS: dict[str, Any] = {"pipeline": False, "passages": False, "meaning": "none"}


def vectorizer_record(vectorizer: Vectorizer, columns: Sequence[Variable]) -> dict[str, Any]:
    """Say how a space stands for texts. `columns` are those that it reads, if it reads any."""
    if isinstance(vectorizer, PassageVectorizer):
        meaning = vectorizer.sentence_model.name if vectorizer.sentence_model else "none"
        return {
            "pipeline": vectorizer.has_thresholds,
            "passages": vectorizer.has_passages,
            "meaning": meaning,
        }
    if isinstance(vectorizer, WeightedTerms):
        own = features_record(columns) if columns else _WHOLE_ROWS
        return own | {"weighting": weighting_title(vectorizer.weighting)}
    return features_record(columns, bool(np.any(getattr(vectorizer, "scale", 1) != 1)))


def features_record(variables: Sequence[Variable], is_scaled: bool = False) -> dict[str, Any]:
    """Say which columns were clustered, and how they stand for texts if they do."""
    if not variables:
        return {}
    term = next((each for each in variables if each.attributes.get(TERM_MARK)), None)
    is_embedded = any(each.attributes.get(EMBEDDING_MARK) for each in variables)
    if term is None and not is_embedded:
        steps = (each.compute_value for variable in variables for each in sources_of(variable))
        # As in "4 features from PC1", without the marks that part a record's settings.
        first = re.sub(r"[,;:]", " ", min(each.name for each in variables))
        return {
            "features": f"{len(variables)} features from {first}",
            "normalized": is_scaled or any(isinstance(step, Normalizer) for step in steps),
        }
    record = _WHOLE_ROWS | {"meaning": "embedding" if is_embedded else "none"}
    if term is None:
        return record
    return record | _weighting_record(term) | {"terms": len(variables)}


def weighting_title(weighting: TermWeighting) -> str:
    """Give "Log TF×IDF", or the title of another scheme."""
    is_log = weighting.sublinear and weighting.scheme in ("tf", "tfidf")
    return f"{'Log ' if is_log else ''}{SCHEMES[weighting.scheme]}"


def _weighting_record(term: Variable) -> dict[str, Any]:
    """Say how a term column was weighted, by Term Weighting or by Bag of Words."""
    *_, term = sources_of(term)  # k-Means fills the gaps of its features
    recipe = recipe_of(term)
    if isinstance(recipe, TermRecipe):
        weighting = recipe.space.weighting
        return {"weighting": weighting_title(weighting), "unit_length": weighting.unit_length}
    bag = getattr(recipe, "vectorizer", None)
    return {
        "weighting": SCHEMES.get(scheme_of(term), "Bag of Words"),
        "unit_length": bag and bag.norm == bag.L2,
    }
