"""Which of a document's noun phrases are heavy enough to be its topics."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import accumulate

from ..base.errors import InputError
from ..base.schema import Stored

_RULES = ["coverage", "count", "weight", "relative"]


@dataclass(frozen=True)
class CutOff(Stored):
    """The rule for how many of a document's heaviest noun phrases are its topics.

    Parameters
    ----------
    rule : "coverage", "count", "weight" or "relative"
        The paper's four rules keep the fewest that make up a share of the total weight; a number
        of them; those above a weight; or those above a share of the greatest weight.
    value : float
        That number, or that share or weight from 0 to 1.
    """

    rule: str = "coverage"
    value: float = 0.8

    def __post_init__(self) -> None:
        if self.rule not in _RULES:
            raise InputError(f"The cut-off must be one of {_RULES}, not {self.rule!r}.")
        if self.value < 0 or (self.value > 1 and self.rule != "count"):
            raise InputError(f"The cut-off {self.rule!r} cannot be {self.value}.")

    def kept(self, weights: list[float]) -> int:
        """Give how many phrases to keep, of those with these weights, heaviest first."""
        if self.rule == "count" or not weights:
            return min(int(self.value), len(weights))
        if self.rule == "coverage":
            totals = list(accumulate(weights))
            return bisect_left(totals, self.value * totals[-1] - 1e-9) + 1
        least = self.value * weights[0] if self.rule == "relative" else self.value
        return sum(weight > least for weight in weights)
