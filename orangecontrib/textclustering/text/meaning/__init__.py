"""Sentence models, which run on this computer: where they are, and the vectors that they give."""

from .encoder import embed
from .models import (
    ENGLISH,
    MULTILINGUAL,
    MissingModelError,
    SentenceModel,
    asked_model,
    default_model,
    download,
    size_of,
)

__all__ = [
    "ENGLISH",
    "MULTILINGUAL",
    "MissingModelError",
    "SentenceModel",
    "asked_model",
    "default_model",
    "download",
    "embed",
    "size_of",
]
