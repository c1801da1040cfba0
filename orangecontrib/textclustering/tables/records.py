"""What a run records of the vectors that it clustered."""

from collections.abc import Sequence
from typing import Any

from Orange.data import Variable

from ..clusters.spaces import Space, TermSpace
from ..clusters.text_space import TextSpace
from ..text.weighting import SCHEMES, TermWeighting
from .building import EMBEDDING_MARK, TERM_MARK
from .term_columns import TermRecipe, scheme_of

_WHOLE_ROWS: dict[str, Any] = {"pipeline": False, "passages": False, "meaning": "none"}


def space_record(space: Space, columns: Sequence[Variable]) -> dict[str, Any]:
    """Say how a space stands for texts. `columns` are those that it reads, if it reads any."""
    if isinstance(space, TextSpace):
        meaning = space.sentence_model.name if space.sentence_model else "none"
        return {
            "pipeline": space.has_thresholds,
            "passages": space.has_passages,
            "meaning": meaning,
        }
    if isinstance(space, TermSpace):
        return _WHOLE_ROWS | {"weighting": weighting_title(space.weighting)}
    return features_record(columns)


def features_record(variables: Sequence[Variable]) -> dict[str, Any]:
    """Say how the columns stand for texts. Of measurements there is nothing to say."""
    term = next((each for each in variables if each.attributes.get(TERM_MARK)), None)
    is_embedded = any(each.attributes.get(EMBEDDING_MARK) for each in variables)
    if term is None and not is_embedded:
        return {}
    record = _WHOLE_ROWS | {"meaning": "embedding" if is_embedded else "none"}
    return record if term is None else record | {"weighting": _weighting_of(term)}


def weighting_title(weighting: TermWeighting) -> str:
    is_log = weighting.sublinear and weighting.scheme in ("tf", "tfidf")
    return f"{'Log ' if is_log else ''}{SCHEMES[weighting.scheme]}"


def _weighting_of(term: Variable) -> str:
    recipe = getattr(term.compute_value, "compute_shared", None)
    if isinstance(recipe, TermRecipe):
        return weighting_title(recipe.space.weighting)
    return SCHEMES.get(scheme_of(term), "Bag of Words")
