"""The vectors of passages."""

from dataclasses import dataclass, field
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Bools, Floats, Ints, Rows, dense, squared_lengths, unit_rows
from ..base.threads import one_thread

_BLOCK = 4000  # rows that are multiplied at a time, in double precision


@dataclass(frozen=True, eq=False)
class Vectors:
    """A vector for each passage: first the dimensions of its meaning, and then its terms.

    Its terms are its own, plus a share of its document's. That sum is never stored, since it would
    repeat every document once for each of its passages. A table's row is a passage with no more.
    """

    #: (passages, dimensions) with no dimensions if there is no sentence model.
    meaning: Floats
    #: (passages, terms)
    terms: Rows
    #: (passages,) the number of each one's document, from 0 and with no gaps.
    owners: Ints
    #: (documents,) the row of each document, since these may be only some of all.
    rows: Ints
    #: (passages,) which ones can be placed. An empty text cannot, nor can a point with a gap.
    usable: Bools
    #: (documents, terms), and (passages,) how much of it each passage adds.
    context: sp.csr_matrix | None = None
    context_shares: Floats | None = None
    #: The weight of the document, beside a passage's own weight of 1.
    context_weight: float = 0.0
    #: (passages,) the number of each among all passages, if these are only some.
    numbers: Ints | slice = field(default_factory=lambda: slice(None))

    @classmethod
    def of_rows(cls, rows: Rows, are_texts: bool) -> "Vectors":
        lengths = squared_lengths(rows)
        usable = lengths > 0 if are_texts else np.isfinite(lengths)
        if not usable.all() and not sp.issparse(rows):
            rows = np.nan_to_num(rows)
        numbers = np.arange(len(usable))
        return cls(np.zeros((len(usable), 0)), rows, numbers, numbers, usable)

    def __len__(self) -> int:
        return len(self.owners)

    @cached_property
    def firsts(self) -> Ints:
        """The number of each document's first passage."""
        return np.flatnonzero(np.diff(self.owners, prepend=-1))

    def best(self, scores: np.ndarray) -> np.ndarray:
        """Give each document the highest score of its passages."""
        return scores if len(self.firsts) == len(self) else np.maximum.reduceat(scores, self.firsts)

    @cached_property
    def placed(self) -> WeakKeyDictionary:
        """Keeps what each run of OKM has made of these vectors, for as long as the run lives."""
        return WeakKeyDictionary()

    def known_cosines(self, points: Floats) -> tuple[Floats, Floats]:
        """Give the (passages, points) cosines as if a passage had only the terms that the points
        have; and for each passage, the length that is left of it without its other terms."""
        width = self.meaning.shape[1]
        is_known = np.arange(self.terms.shape[1]) < points.shape[1] - width
        if is_known.sum() not in self._known_squares:
            terms = sp.csr_matrix(self.terms)[:, is_known]
            squares = squared_lengths(terms)
            if self.context is not None and self.context_shares is not None:
                context, shares = self.context[:, is_known], self.context_shares
                squares += 2 * shares * own_products(terms, context, self.owners)
                squares += shares**2 * squared_lengths(context)[self.owners]
            self._known_squares[is_known.sum()] = squares
        word_squares, meaning_squares = self._known_squares[is_known.sum()], self._meaning_squares
        # The known terms are stretched to the share of the length that all terms had.
        stretch = np.sqrt((1 - meaning_squares).clip(0) / np.maximum(word_squares, 1e-24))
        stretch *= word_squares > 0
        stretched = np.sqrt(np.maximum(meaning_squares + word_squares * stretch**2, 1e-24))
        cosines = self.products(points, stretch) / stretched[:, None]
        return cosines, np.sqrt(meaning_squares + word_squares)

    def are_own(self, strengths: Floats) -> Bools:
        """(passages,) tell which owe their strength to themselves, and not to their document.

        Such a passage is at least half as far as the best one above what the context gives to all.
        """
        if len(self.firsts) == len(self):
            return np.ones(len(self), bool)
        mean = np.add.reduceat(strengths, self.firsts) / np.diff(self.firsts, append=len(self))
        from_context = mean * self.context_weight / (1 + self.context_weight)
        return strengths >= ((self.best(strengths) + from_context) / 2)[self.owners]

    def take(self, passages: Ints) -> "Vectors":
        """Give the vectors of some passages, whose numbers are in ascending order."""
        used, owners = np.unique(self.owners[passages], return_inverse=True)
        return Vectors(
            self.meaning[passages],
            self.terms[passages],
            owners,
            self.rows[used],
            self.usable[passages],
            None if self.context is None else self.context[used],
            None if self.context_shares is None else self.context_shares[passages],
            self.context_weight,
            passages if isinstance(self.numbers, slice) else self.numbers[passages],
        )

    def sample(self, keys: Ints, size: int, also: Ints | None = None) -> "Vectors":
        """Take the documents with the lowest keys, up to about `size` passages, and `also` some."""
        if len(self) <= size:
            return self
        is_taken = keys <= np.partition(keys[self.owners], size)[size]
        is_taken[[] if also is None else also] = True
        return self.take(np.flatnonzero(is_taken[self.owners]))

    def cosines(self, points: Floats) -> Floats:
        """(passages, points) give the cosines. A table's rows are first scaled to length 1."""
        vectors = self.documents if self.context is None else self
        return vectors.products(unit_rows(points)).round(9)

    def products(self, points: Floats, stretch: Floats | None = None) -> Floats:
        """(passages, points) give the dot products. Points may lack the terms that came later.

        Each passage's terms are first multiplied by its `stretch`.
        """
        width = self.meaning.shape[1]
        on_terms = np.zeros((self.terms.shape[1], len(points)))
        on_terms[: points.shape[1] - width] = points[:, width:].T
        with one_thread():
            products = self.terms @ on_terms
            if self.context is not None:
                products += self._spread @ (self.context @ on_terms)
            if stretch is not None:
                products *= stretch[:, None]
            for start in range(0, len(self) if width else 0, _BLOCK):
                block = slice(start, start + _BLOCK)
                products[block] += self.meaning[block].astype(float) @ points[:, :width].T
        return products

    def sums(self, weights: Rows) -> Floats:
        """(sets, features) add up the vectors, with (passages, sets) weights."""
        weights = sp.csr_matrix(weights, dtype=float).T.tocsr()
        terms = dense(weights @ self.terms)
        if self.context is not None:
            terms += dense(weights @ self._spread @ self.context)
        return np.hstack((weights.astype(self.meaning.dtype) @ self.meaning, terms))

    def kernel(self) -> Floats:
        """(passages, passages) give the dot products, which is only sensible for a sample."""
        terms = self._whole_terms
        meaning = self.meaning.astype(float)
        with one_thread():
            return meaning @ meaning.T + dense(terms @ terms.T)

    def as_rows(self) -> Rows:
        """Give the vectors as one matrix, which is only sensible for a sample."""
        terms = self._whole_terms
        if not self.meaning.shape[1]:
            return terms
        return sp.hstack((sp.csr_matrix(self.meaning, dtype=float), terms), format="csr")

    @cached_property
    def documents(self) -> "Vectors":
        """One vector for each document: the sum of its passages' vectors, of length 1."""
        adding = sp.csr_matrix(
            (self.usable * 1.0, np.arange(len(self)), np.append(self.firsts, len(self))),
            shape=(len(self.firsts), len(self)),
        )
        adding.eliminate_zeros()
        terms = adding @ self.terms
        if self.context is not None:
            terms += adding @ self._spread @ self.context
        meaning = adding.astype(self.meaning.dtype) @ self.meaning
        lengths = np.sqrt(squared_lengths(terms) + squared_lengths(meaning))
        scale = 1 / np.maximum(lengths, 1e-12)
        meaning *= scale[:, None]
        numbers = np.arange(len(scale))
        return Vectors(meaning, sp.diags(scale) @ terms, numbers, self.rows, lengths > 0)

    @cached_property
    def _known_squares(self) -> dict[int, Floats]:
        return {}

    @cached_property
    def _meaning_squares(self) -> Floats:
        return np.einsum("ij,ij->i", self.meaning, self.meaning, dtype=float)

    @property
    def _whole_terms(self) -> Rows:
        return self.terms if self.context is None else self.terms + self._spread @ self.context

    @property
    def _spread(self) -> sp.csr_matrix:
        """(passages, documents) the share of its document that each passage has."""
        assert self.context is not None
        cells = self.context_shares, self.owners, np.arange(len(self) + 1)
        return sp.csr_matrix(cells, shape=(len(self), self.context.shape[0]))


def own_products(rows: sp.csr_matrix, context: sp.csr_matrix, owners: Ints) -> Floats:
    """Multiply each row by its owner's context."""
    if not rows.nnz:
        return np.zeros(rows.shape[0])
    row_of_cell = np.repeat(np.arange(rows.shape[0]), np.diff(rows.indptr))
    in_context = context[owners[row_of_cell], rows.indices].A1
    return np.bincount(row_of_cell, rows.data * in_context, rows.shape[0]).astype(float)
