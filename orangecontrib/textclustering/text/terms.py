"""From tokens to a table of term counts."""

import hashlib
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, compress

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Bools, Ints
from .copies import Copies, find_copies
from .pieces import positions_in
from .tokens import Tokens

#: The key of the one term that all non-answers have, and no other text.
NO_ANSWER = "∅"
#: A word is rare if fewer texts have it. In a small corpus, one text in thirty is enough.
FEW_TEXTS = 5
_DIGEST_MARK = "\x00"


@dataclass(frozen=True, eq=False)
class TermCounts:
    """How often each document has each term."""

    #: (documents, terms)
    matrix: sp.csr_matrix
    #: What identifies each term: its stem, as a rule.
    keys: list[str]
    #: How each term is shown: "violins" for the stem "violin".
    labels: list[str]

    @cached_property
    def non_answers(self) -> Bools:
        """(documents,) those that only decline to answer."""
        column = [len(self.keys) - 1] if self.keys[-1:] == [NO_ANSWER] else []
        return self.matrix[:, column].getnnz(axis=1) > 0

    @cached_property
    def copies(self) -> Copies:
        return find_copies(self.matrix, self.keys)

    @cached_property
    def counted(self) -> Bools:
        """(documents,) those to learn from: no empty ones, no non-answers, few of many copies."""
        return self.copies.counted & ~self.non_answers

    @cached_property
    def frequencies(self) -> Ints:
        """(terms,) the number of documents that have each. Near copies count as one, unless they
        are so short that different people may have written them."""
        rows = np.arange(self.matrix.shape[0])
        is_short = self.matrix.getnnz(axis=1) <= 2
        groups = np.where(is_short, rows, len(rows) + self.copies.groups)
        grouping = sp.csr_matrix((np.ones(len(groups), bool), (groups, rows)))
        return (grouping @ self.matrix.astype(bool)).getnnz(axis=0)

    @cached_property
    def rare_terms(self) -> frozenset[str]:
        """The terms that may tell who is meant, as a nurse's name in four complaints does."""
        enough = np.clip(self.matrix.shape[0] // 30, 2, FEW_TEXTS)
        words = {key.lstrip("¬") for key in compress(self.keys, self.frequencies >= enough)}
        return frozenset(key for key in self.keys if key.lstrip("¬") not in words) - {NO_ANSWER}

    @cached_property
    def contents(self) -> Ints:
        """(documents,) a number that is the same for the same terms, in any corpus."""
        codes = [zlib.crc32(key.encode(errors="replace")) for key in self.keys]
        return self.matrix.sign().astype(np.int64) @ np.array(codes, np.int64)

    def revealed(self, keys: Sequence[str]) -> list[str]:
        """Give stored keys, with each digest replaced by its term if these documents have that."""
        if not any(key.startswith(_DIGEST_MARK) for key in keys):
            return list(keys)
        terms = {term_digest(key): key for key in self.keys}
        return [terms.get(key, key) for key in keys]

    @classmethod
    def of(cls, rows: Sequence[Sequence[str]]) -> "TermCounts":
        """Count the terms that each document lists. They are their own labels."""
        keys = sorted(set[str]().union(*rows))
        columns = positions_in(keys, chain.from_iterable(rows))
        ends = np.cumsum([0, *map(len, rows)])
        matrix = sp.csr_matrix((np.ones(len(columns)), columns, ends), (len(rows), len(keys)))
        matrix.sum_duplicates()
        return cls(matrix, keys, keys)

    def keep(self, columns: Ints) -> "TermCounts":
        """Only some of the terms."""
        return TermCounts(
            self.matrix[:, columns],
            [self.keys[column] for column in columns],
            [self.labels[column] for column in columns],
        )

    def for_keys(self, keys: Sequence[str]) -> sp.csr_matrix:
        """(documents, keys) the counts over another vocabulary, such as a fitted one."""
        index = {key: column for column, key in enumerate(self.revealed(keys))}
        target = np.array([index.get(key, -1) for key in self.keys], np.int32)
        known = np.flatnonzero(target >= 0)
        move = sp.csr_matrix(
            (np.ones(len(known), self.matrix.dtype), (known, target[known])),
            shape=(len(self.keys), len(keys)),
        )
        return (self.matrix @ move).sorted_indices()


def term_digest(key: str) -> str:
    """Give what stands for a term in a file that must not show it."""
    return _DIGEST_MARK + hashlib.blake2b(key.encode(errors="replace"), digest_size=6).hexdigest()


def concealed(keys: Sequence[str], private: frozenset[str]) -> list[str]:
    return [term_digest(key) if key in private else key for key in keys]


def non_answers(tokens: Tokens) -> Bools:
    """(texts,) those that only decline to answer, or are passages of such. Empty ones do not."""
    return tokens.in_non_answer[tokens.offsets[:-1]]


def count_terms(tokens: Tokens) -> TermCounts:
    """The terms of texts. "No comment" is not about comments, and has `NO_ANSWER` alone."""
    counts = _count_stems(tokens)
    declines = non_answers(tokens)
    if not declines.any():
        return counts
    answers = sp.diags((~declines).astype(np.int32), dtype=np.int32) @ counts.matrix
    matrix = sp.hstack([answers, sp.csr_matrix(declines[:, None], dtype=np.int32)], format="csr")
    matrix.eliminate_zeros()
    whole = TermCounts(
        matrix.sorted_indices(), [*counts.keys, NO_ANSWER], [*counts.labels, "(no answer)"]
    )
    return whole.keep(np.flatnonzero(matrix.getnnz(axis=0)))


def _count_stems(tokens: Tokens) -> TermCounts:
    """Count the stems that are terms and, in scripts without spaces, pairs of characters."""
    tokens = replace(tokens)  # the large arrays that this copy caches are freed with it
    used = np.flatnonzero(tokens.document_frequency).tolist()  # a word may occur only negated
    keys = [tokens.stems[stem] for stem in used]
    shown = (tokens.usual_spellings[stem].lower() for stem in used)
    # Most labels are their keys, and then one string serves for both.
    labels = [key if key == label else label for key, label in zip(keys, shown, strict=True)]
    return with_character_pairs(TermCounts(tokens.counts[:, used], keys, labels), tokens)


def with_character_pairs(stems: TermCounts, tokens: Tokens) -> TermCounts:
    if not tokens.unspaced.any():
        return stems
    pairs = _count_character_pairs(tokens)
    return TermCounts(
        sp.hstack([stems.matrix, pairs.matrix], format="csr"),
        stems.keys + pairs.keys,
        stems.labels + pairs.labels,
    )


def _count_character_pairs(tokens: Tokens) -> TermCounts:
    is_character = (tokens.unspaced & tokens.is_term)[tokens.sequence]
    firsts = np.flatnonzero(is_character[:-1] & is_character[1:])
    width = len(tokens.stems)
    codes = tokens.sequence[firsts].astype(np.int64) * width + tokens.sequence[firsts + 1]
    distinct, columns = np.unique(codes, return_inverse=True)
    pairs = [divmod(code, width) for code in distinct.tolist()]
    keys = [tokens.stems[first] + tokens.stems[second] for first, second in pairs]
    shown = tokens.usual_spellings
    labels = [shown[first] + shown[second] for first, second in pairs]
    return TermCounts(tokens.tally(firsts, columns, len(keys)), keys, labels)
