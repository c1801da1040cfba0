"""Which of a document's noun phrases are heavy enough to be its topics."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import accumulate

from ..base.errors import InputError
from ..base.schema import Stored


def heaviest(weights: list[float], count: float) -> int:
    """At most so many."""
    return min(int(count), len(weights))


def above_weight(weights: list[float], least: float) -> int:
    """Those that weigh more than this."""
    return sum(weight > least for weight in weights)


def above_share_of_heaviest(weights: list[float], share: float) -> int:
    """Those that weigh more than this share of the heaviest."""
    return above_weight(weights, share * weights[0])


def covering(weights: list[float], share: float) -> int:
    """The fewest that make up this share of the total weight."""
    totals = list(accumulate(weights))
    return bisect_left(totals, share * totals[-1] - 1e-9) + 1


_RULES = {
    "coverage": covering,
    "count": heaviest,
    "weight": above_weight,
    "relative": above_share_of_heaviest,
}


@dataclass(frozen=True)
class CutOff(Stored):
    """One of the paper's four rules: "coverage", "count", "weight" or "relative"."""

    rule: str = "coverage"
    #: A number of topics for "count"; otherwise from 0 to 1.
    value: float = 0.8

    def __post_init__(self) -> None:
        if self.rule not in _RULES:
            raise InputError(f"The cut-off must be one of {list(_RULES)}, not {self.rule!r}.")
        if self.value < 0 or (self.value > 1 and self.rule != "count"):
            raise InputError(f"The cut-off {self.rule!r} cannot be {self.value}.")

    def kept(self, weights: list[float]) -> int:
        """How many phrases to keep, of those with these weights, heaviest first."""
        return _RULES[self.rule](weights, self.value) if weights else 0
