"""Take out the words that say nothing of a document's own subject, though many documents have them.

These are salutations, signatures, legal notices and quoted replies, which different documents
repeat, and the few words that people add to a text that they repost. No word list is needed.
"""

from dataclasses import replace

import numpy as np

from ..base.arrays import Bools, Ints
from ..text import Tokens
from ..text.pieces import BREAK

_RUN = 7  # so many words in a row are not repeated by chance
_FEWEST_DOCUMENTS = 3
#: Of the documents that end in one signature, at least this share say something that no other says.
_ORIGINAL = 2 / 3
_DUPLICATE = -1  # stands for a document that has the same terms as an earlier one
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def without_boilerplate(tokens: Tokens, owners: Ints) -> Tokens:
    """Turn those words into breaks. `owners` gives the document of each text, and is sorted."""
    at = np.flatnonzero(tokens.sequence != BREAK)
    if not len(at):
        return tokens
    stems = tokens.sequence[at]
    owners = owners[tokens.documents_at(at)]
    documents = np.cumsum(np.diff(owners, prepend=owners[0]) != 0)
    is_term = tokens.is_term[stems]
    hashes = _hashed(stems)
    is_first = np.zeros(documents[-1] + 1, bool)
    is_first[np.unique(_sums(hashes, documents, is_term), return_index=True)[1]] = True
    writers = np.where(is_first[documents], documents, _DUPLICATE)

    is_repeated = _in_repeated_run(hashes, documents, writers)
    is_repeated |= _in_repeated_clause(at, stems, is_term, writers)
    is_copy, is_repost = _copies_and_reposts(hashes, is_term, is_repeated, documents, is_first)

    is_dropped = np.zeros(len(tokens.words), bool)
    is_dropped[at] = np.where(is_repeated, ~is_copy[documents], is_repost[documents])
    return replace(
        tokens,
        words=np.where(is_dropped, BREAK, tokens.words),
        to_negator=np.where(is_dropped, 0, tokens.to_negator),
    )


def _in_repeated_run(hashes: np.ndarray, documents: Ints, writers: Ints) -> Bools:
    count = max(len(hashes) - _RUN + 1, 0)
    codes = np.zeros(count, np.uint64)
    for offset in range(_RUN):
        codes = codes * _MIXER + hashes[offset : offset + count]
    starts = np.flatnonzero(documents[:count] == documents[_RUN - 1 :][:count])
    starts = starts[_are_repeated(codes[starts], writers[starts])]
    marked = np.zeros(len(hashes), bool)
    marked[starts[:, None] + np.arange(_RUN)] = True
    return marked


def _in_repeated_clause(at: Ints, stems: Ints, is_term: Bools, writers: Ints) -> Bools:
    """Many write "Kind regards" and "Great location", but only "location" is used elsewhere too."""
    is_first = np.diff(at, prepend=-2) > 1
    firsts = np.flatnonzero(is_first)
    clauses = np.cumsum(is_first) - 1
    codes = np.add.reduceat(_hashed(stems), firsts)
    is_repeated = _are_repeated(codes, writers[firsts])[clauses]
    share_repeated = np.bincount(stems, is_repeated)[stems] / np.bincount(stems)[stems]
    is_formula = np.bincount(clauses, is_term * (share_repeated - 0.5)) > 0
    return is_repeated & is_formula[clauses]


def _copies_and_reposts(
    hashes: np.ndarray, is_term: Bools, is_repeated: Bools, documents: Ints, is_first: Bools
) -> tuple[Bools, Bools]:
    """(documents,) give those that add little to what they repeat, as most that repeat it do.

    Also give those of them that are reposts, since the repeated text occurs alone too. The others
    may have filled in a form, and then the few words that they add are their subject.
    """
    n_repeated = np.bincount(documents, is_term & is_repeated)
    n_own = np.bincount(documents, is_term & ~is_repeated)
    groups = np.unique(_sums(hashes, documents, is_term & is_repeated), return_inverse=True)[1]
    originals = np.bincount(groups, is_first & (n_own > 1)) / np.bincount(groups)
    is_copy = (n_own == 0) | ((originals < _ORIGINAL)[groups] & (n_repeated > 2 * n_own))
    return is_copy, is_copy & (np.bincount(groups, n_own == 0) > 0)[groups]


def _hashed(stems: Ints) -> np.ndarray:
    """Give numbers whose sums tell different sets of words apart."""
    mixed = stems.astype(np.uint64) * _MIXER
    return (mixed ^ (mixed >> np.uint64(29))) * _MIXER


def _sums(hashes: np.ndarray, documents: Ints, chosen: Bools) -> np.ndarray:
    """(documents,) give a number that is the same for the same chosen words."""
    firsts = np.flatnonzero(np.diff(documents, prepend=-1))
    return np.add.reduceat(hashes * chosen, firsts)


def _are_repeated(codes: np.ndarray, writers: Ints) -> Bools:
    """Tell for each code whether enough different documents have it."""
    order = np.argsort(codes, kind="stable")
    codes, writers = codes[order], writers[order]
    is_new = np.append(True, codes[1:] != codes[:-1])[: len(codes)]
    is_counted = (is_new | (np.diff(writers, prepend=_DUPLICATE) != 0)) & (writers != _DUPLICATE)
    kind = np.cumsum(is_new) - 1
    counts = np.empty(len(codes), int)
    counts[order] = np.bincount(kind, is_counted)[kind]
    return counts >= _FEWEST_DOCUMENTS
