"""Find the words of a signature or a notice that most texts repeat."""

import numpy as np

from ..arrays import Bools
from ..text import Tokens
from ..text.tokens import BREAK

_MOST_TEXTS = 0.55
_MIN_TEXTS = 5


def boilerplate_stems(tokens: Tokens) -> Bools:
    """(stems,) which stems mostly occur in clauses that stand word for word in most texts."""
    stems = tokens.sequence
    ends = np.flatnonzero(stems == BREAK)
    starts = np.append(0, ends[:-1] + 1)
    codes = np.random.RandomState(0).randint(0, 2**40, len(tokens.stems), dtype=np.int64)
    codes[~tokens.is_term] = 0
    clauses = np.add.reduceat(codes[stems], starts)
    distinct, counts = np.unique(clauses[clauses > 0], return_counts=True)
    needed = max(_MOST_TEXTS * len(tokens), _MIN_TEXTS)
    repeated = np.zeros(len(clauses), bool)
    for clause in distinct[counts > needed]:
        if len(np.unique(tokens.documents_at(starts[clauses == clause]))) > needed:
            repeated |= clauses == clause
    inside = np.bincount(stems[np.repeat(repeated, ends - starts + 1)], minlength=len(codes))
    return tokens.is_term & (inside > 0.8 * np.bincount(stems, minlength=len(codes)))
