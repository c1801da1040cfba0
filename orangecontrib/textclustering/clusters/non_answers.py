"""The documents that a user may leave out of the base."""

import numpy as np

from ..base.arrays import Bools, Ints
from ..text.documents import Documents
from ..text.pieces import BREAK
from ..text.terms import non_answers
from .decisions import BY_PERSON, among
from .model import NO_ANSWERS, ClusterModel


def find_non_answers(documents: Documents) -> Bools:
    """(documents,) mark the texts with no word, and those that decline to answer, as "n/a" does."""
    if not documents.are_prose or not len(documents):
        return np.zeros(len(documents), bool)
    tokens = documents.all_tokens()
    has_word = np.logical_or.reduceat(tokens.words != BREAK, tokens.offsets[:-1])
    return non_answers(tokens) | ~has_word


def made_answers(model: ClusterModel, memberships: Bools, keys: Ints) -> Bools:
    """(documents,) mark those that a person has put in a real cluster, and so counts as answers.

    The person has either decided so about the document, or has named or defined that cluster.
    """
    found = np.zeros(len(keys), bool)
    for top, members in zip(model.children(None), memberships.T, strict=True):
        if top.kind != NO_ANSWERS:
            is_decided = among(keys, model.decisions_on(top.id, BY_PERSON).added)
            found |= members & (top.is_touched | is_decided)
    return found
