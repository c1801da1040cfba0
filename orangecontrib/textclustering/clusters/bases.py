"""The base of a table: the documents that its shares are shares of, and their survey weights."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike

from ..base.arrays import Bools, Floats, count_true
from ..base.errors import InputError
from ..base.wording import counted
from ..text.study import Questions
from .estimates import effective_size


@dataclass(frozen=True, eq=False)
class Base:
    #: (documents,) 0 outside the base.
    weights: Floats
    is_weighted: bool = False
    n_non_answers: int = 0
    #: In a study with several questions: the one whose answers these are, or "" for all.
    question: str | None = None
    #: (documents, documents) for all questions: each person's first row has all their answers.
    pooling: sp.csr_matrix | None = None
    #: The documents, or the respondents, that have no weight.
    n_weightless: int = 0

    @classmethod
    def of(
        cls,
        n_documents: int,
        weights: ArrayLike | None = None,
        left_out: Bools | None = None,
        questions: Questions | None = None,
        question: str = "",
    ) -> Self:
        """Check the weights, and leave out the non-answers. A missing weight counts as 0.

        With `questions`, the base is the respondents of one `question`. With none chosen, it is all
        respondents, and each counts once in a cluster that has any of their answers.
        """
        own = np.ones(n_documents) if weights is None else numbers(weights, n_documents, "weight")
        own = np.nan_to_num(own)
        if (own < 0).any():
            raise InputError(f"A weight cannot be negative, and one is {own.min():g}.")
        if n_documents and not own.any():
            raise InputError("All weights are 0 or missing.")
        left_out = np.zeros(n_documents, bool) if left_out is None else left_out
        is_asked, pooling = np.ones(n_documents, bool), None
        if question and questions is None:
            raise InputError(f'There is no question "{question}": these texts answer only one.')
        if questions is not None and question:
            is_asked = questions.answers_to(question)
        elif questions is not None:
            _, firsts, people = np.unique(questions.respondents, True, True)
            rows = np.arange(n_documents)
            pooling = sp.csr_matrix((~left_out, (firsts[people], rows)), (n_documents, n_documents))
            is_asked = np.isin(rows, firsts)
            left_out = ~(pooling @ np.ones(n_documents, bool))
        is_counted = is_asked & ~left_out
        if n_documents and not own[is_counted].any():
            raise InputError("Every text is a non-answer, so no document is left in the base.")
        return cls(
            np.where(is_counted, own, 0.0),
            weights is not None,
            count_true(is_asked & left_out),
            None if questions is None else question,
            pooling,
            count_true(is_counted & (own == 0)),
        )

    def without(self, answers: Bools) -> Self:
        """Leave out some of the pooled answers, and the people who gave no other."""
        assert self.pooling is not None
        pooling = sp.csr_matrix(self.pooling.multiply(~answers))
        pooling.eliminate_zeros()
        return replace(self, weights=self.weights * (pooling @ ~answers), pooling=pooling)

    def pooled(self, memberships: Bools) -> Bools:
        """Give the row that stands for a person the memberships of all their answers."""
        return memberships if self.pooling is None else self.pooling @ memberships

    def of_answers(self, values: np.ndarray) -> np.ndarray:
        """Give each answer what the row has that stands for its person. One left out gets 0."""
        return values if self.pooling is None else self.pooling.T @ values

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
        return np.count_nonzero(self.pooled(memberships)[self.included], axis=0)

    def shares(self, memberships: Bools) -> Floats:
        """(clusters,) give the weighted share of the base that each cluster has."""
        totals = np.einsum("d,dc->c", self.weights, self.pooled(memberships))
        return totals / (self.weights.sum() or 1)

    @property
    def statement(self) -> str:
        """The sentence that stands under a table."""
        left_out = [
            *([counted(self.n_non_answers, "non-answer")] if self.n_non_answers else []),
            *([f"{self.n_weightless:,} with no weight"] if self.n_weightless else []),
        ]
        text = f"Base: {counted(self.size, 'document' if self.question is None else 'respondent')}"
        if self.question is not None:
            text += f' to "{self.question}"' if self.question else " to any question"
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
