"""The base of a table: the documents that its shares are shares of, and their survey weights."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Bools, Floats, count_true
from ..base.errors import InputError
from ..base.wording import counted
from .estimates import effective_size


@dataclass(frozen=True, eq=False)
class Base:
    #: (documents,) 0 outside the base.
    weights: Floats
    is_weighted: bool = False
    n_non_answers: int = 0

    @classmethod
    def of(
        cls, n_documents: int, weights: ArrayLike | None = None, left_out: Bools | None = None
    ) -> Self:
        """Check the weights, and leave out the non-answers. A missing weight counts as 0."""
        own = np.ones(n_documents) if weights is None else numbers(weights, n_documents, "weight")
        own = np.nan_to_num(own)
        if (own < 0).any():
            raise InputError(f"A weight cannot be negative, and one is {own.min():g}.")
        if n_documents and not own.any():
            raise InputError("All weights are 0 or missing.")
        left_out = np.zeros(n_documents, bool) if left_out is None else left_out
        if n_documents and not own[~left_out].any():
            raise InputError("Every text is a non-answer, so no document is left in the base.")
        return cls(np.where(left_out, 0.0, own), weights is not None, count_true(left_out))

    @property
    def included(self) -> Bools:
        return self.weights > 0

    @property
    def is_plain(self) -> bool:
        """Whether every document counts once, so that the counts say all."""
        return not self.is_weighted and bool(self.included.all())

    @property
    def size(self) -> int:
        return count_true(self.included)

    @property
    def effective_size(self) -> float:
        return effective_size(self.weights)

    def counts(self, memberships: Bools) -> np.ndarray:
        """(clusters,) give the number of members in the base, without their weights."""
        return np.count_nonzero(memberships[self.included], axis=0)

    def shares(self, memberships: Bools) -> Floats:
        """(clusters,) give the weighted share of the base that each cluster has."""
        return np.einsum("d,dc->c", self.weights, memberships) / (self.weights.sum() or 1)

    @property
    def statement(self) -> str:
        """The sentence that stands under a table."""
        weightless = len(self.weights) - self.size - self.n_non_answers
        left_out = [
            *([counted(self.n_non_answers, "non-answer")] if self.n_non_answers else []),
            *([f"{weightless:,} with no weight"] if weightless else []),
        ]
        text = f"Base: {counted(self.size, 'document')}"
        if left_out:
            text += f", without {' and '.join(left_out)}"
        if self.is_weighted:
            text += f"; weighted (effective size {self.effective_size:,.0f})"
        return f"{text}."


def numbers(values: ArrayLike, n_documents: int, noun: str) -> Floats:
    """Check that there is one finite or missing number for each document."""
    try:
        found = np.asarray(values, float)
    except (TypeError, ValueError) as error:
        raise InputError(f"Each {noun} must be a number.") from error
    if found.shape != (n_documents,):
        raise InputError(
            f"Give one {noun} for each of the {n_documents:,} documents, not {found.size:,}."
        )
    if np.isinf(found).any():
        raise InputError(f"A {noun} cannot be infinite.")
    return found
