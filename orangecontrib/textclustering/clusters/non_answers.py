"""The documents that a user may leave out of the base."""

import numpy as np

from ..base.arrays import Bools, Floats
from ..base.errors import InputError
from ..base.progress import Progress, silent
from ..text import non_answers as declining
from ..text.documents import Documents
from ..text.pieces import BREAK
from .bases import Base


def base_of_documents(
    documents: Documents,
    weights: Floats | None,
    without_non_answers: bool,
    progress: Progress = silent,
) -> Base:
    left_out = non_answers(documents, progress) if without_non_answers else None
    base = Base.of(len(documents), weights, left_out)
    if not base.size:
        raise InputError("Every text is a non-answer, so no document is left in the base.")
    return base


def non_answers(documents: Documents, progress: Progress = silent) -> Bools:
    """(documents,) mark the texts with no word, and those that decline to answer: "n/a"."""
    if not documents.are_prose or not len(documents):
        return np.zeros(len(documents), bool)
    tokens = documents.all_tokens(progress)
    has_word = np.logical_or.reduceat(tokens.words != BREAK, tokens.offsets[:-1])
    return declining(tokens) | ~has_word
