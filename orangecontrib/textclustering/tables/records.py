"""What a run records of the columns that it clustered."""

from collections.abc import Sequence
from typing import Any

from Orange.data import Variable

from ..text.weighting import SCHEMES, TermWeighting
from .building import EMBEDDING_MARK, TERM_MARK
from .term_columns import TermRecipe, scheme_of


def features_record(variables: Sequence[Variable]) -> dict[str, Any]:
    """Say how the columns stand for texts. Of measurements there is nothing to say."""
    term = next((each for each in variables if each.attributes.get(TERM_MARK)), None)
    is_embedded = any(each.attributes.get(EMBEDDING_MARK) for each in variables)
    if term is None and not is_embedded:
        return {}
    record = {"passages": False, "meaning": "embedding" if is_embedded else "none"}
    return record if term is None else record | {"weighting": _weighting_of(term)}


def weighting_title(weighting: TermWeighting) -> str:
    is_log = weighting.sublinear and weighting.scheme in ("tf", "tfidf")
    return f"{'Log ' if is_log else ''}{SCHEMES[weighting.scheme]}"


def _weighting_of(term: Variable) -> str:
    recipe = getattr(term.compute_value, "compute_shared", None)
    if isinstance(recipe, TermRecipe):
        return weighting_title(recipe.space.weighting)
    return SCHEMES.get(scheme_of(term), "Bag of Words")
