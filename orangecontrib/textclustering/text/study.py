"""A study with several questions or waves is one long table, with a row for each answer."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..base.arrays import Bools, Ints
from ..base.errors import InputError
from ..base.schema import Stored
from ..base.wording import quoted


@dataclass(frozen=True, eq=False)
class Questions(Stored):
    """Which question each document answers, and who wrote it."""

    names: list[str]
    #: (documents,) the position of each one's question in `names`.
    positions: Ints
    #: (documents,) a number that the answers of one person share.
    respondents: Ints

    @classmethod
    def of(cls, names: list[str], n_respondents: int) -> Self:
        """For rows that have each person's answers one after the other."""
        respondents, positions = np.divmod(np.arange(n_respondents * len(names)), len(names))
        return cls(names, positions, respondents)

    def answers_to(self, name: str) -> Bools:
        if name not in self.names:
            raise InputError(f'There is no question "{name}". There are {quoted(self.names)}.')
        return np.asarray(self.positions == self.names.index(name))
