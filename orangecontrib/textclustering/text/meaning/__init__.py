"""Sentence models, which run on this computer: where they are, and the vectors that they give."""

from .encoder import embed
from .errors import MissingModelError, UnusableModelError
from .folders import is_path, public_name
from .hub import ENGLISH, MULTILINGUAL, is_hub_name, size_of
from .models import SentenceModel, asked_model, bring, default_model, download

__all__ = [
    "ENGLISH",
    "MULTILINGUAL",
    "MissingModelError",
    "SentenceModel",
    "UnusableModelError",
    "asked_model",
    "bring",
    "default_model",
    "download",
    "embed",
    "is_hub_name",
    "is_path",
    "public_name",
    "size_of",
]
