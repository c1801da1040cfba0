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

    The person has either decided so about the document, or has named or defined that cluster. A
    group that holds the cluster of the non-answers does not make answers of them.
    """
    found = np.zeros(len(keys), bool)
    for top, members in zip(model.children(None), memberships.T, strict=True):
        branch = model.branch(top.id)
        declining = {id_ for c in branch if c.kind == NO_ANSWERS for id_ in model.leaf_ids(c.id)}
        if not declining and any(cluster.is_touched for cluster in branch):
            found |= members
        for leaf in model.leaves(top.id):
            if leaf.id not in declining:
                found |= members & among(keys, leaf.decided_by(BY_PERSON).added)
    return found
