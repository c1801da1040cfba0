"""Read from a model's sentence-transformers files how it makes one vector of a text."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

POOLING_FILE = "1_Pooling/config.json"
PROMPTS_FILE = "config_sentence_transformers.json"
MODULES_FILE = "modules.json"
RECIPE_FILES = (POOLING_FILE, PROMPTS_FILE, MODULES_FILE)

#: The poolings that we have, under the keys of older files.
_POOLINGS = {"pooling_mode_mean_tokens": "mean", "pooling_mode_cls_token": "cls"}
_MODULES = {"Transformer", "Pooling", "Normalize"}
#: The names that publishers give to a prompt for texts like ours, the best first.
_PROMPTS = ("clustering", "Clustering", "document", "passage", "corpus")


class UnknownRecipeError(Exception):
    """The files do not say how a model is run, or they ask for a way that we lack."""


@dataclass(frozen=True)
class Recipe:
    """The way in which a model's network is used."""

    #: "mean" averages the vectors of all tokens, and "cls" takes that of the first.
    pooling: str = "mean"
    #: The words that are put before each text.
    prefix: str = ""


def read_recipe(folder: Path) -> Recipe:
    """Nothing is assumed: with a wrong pooling or prefix, vectors look fine and are poor."""
    absent = [name for name in (POOLING_FILE, PROMPTS_FILE) if not (folder / name).is_file()]
    if absent:
        raise UnknownRecipeError(
            f"it lacks {' and '.join(absent)}, so its pooling or its prefix is unknown. "
            'The manual says under "Sentence models" what to add'
        )
    try:
        pooling = _read(folder / POOLING_FILE)
        recipe = Recipe(_pooling(pooling), _prefix(_read(folder / PROMPTS_FILE)))
        modules = _read(folder / MODULES_FILE) if (folder / MODULES_FILE).is_file() else []
        layers = {module["type"].rpartition(".")[2] for module in modules}
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise UnknownRecipeError("the files with its settings are damaged") from error
    if others := sorted(layers - _MODULES):
        raise UnknownRecipeError(f"it needs a layer that this add-on lacks ({others[0]})")
    if recipe.prefix and not pooling.get("include_prompt", True):
        raise UnknownRecipeError("it pools without its prefix, which this add-on cannot do")
    return recipe


def _read(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _pooling(settings: dict[str, Any]) -> str:
    switches = [key for key, is_on in settings.items() if key.startswith("pooling_mode_") and is_on]
    modes = settings.get("pooling_mode") or [_POOLINGS.get(key, key) for key in switches]
    mode = modes if isinstance(modes, str) else " and ".join(modes)
    if mode not in _POOLINGS.values():
        raise UnknownRecipeError(f"it needs a pooling that this add-on lacks ({mode or 'unnamed'})")
    return mode


def _prefix(settings: dict[str, Any]) -> str:
    prompts = settings.get("prompts") or {}
    names = (settings.get("default_prompt_name"), *_PROMPTS)
    return next((str(prompts[name]) for name in names if prompts.get(name)), "")
