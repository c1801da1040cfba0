"""How much less the rows tell if one person has several, as in a panel or with two questions."""

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Floats, Ints, Rows


def design_effects(members: Rows, factors: Floats, shares: Floats, people: Ints | None) -> Floats:
    """(clusters,) give the design effect of the sum of factor × (membership - share) over the rows.

    It is the sum's variance with people as the independent units, over that with rows (Rao and
    Scott), and at least 1. `members` is sparse, (clusters, documents).
    """
    if people is None:
        return np.ones(len(shares))
    rows = np.flatnonzero(factors)
    shares = np.nan_to_num(shares)

    def sums_of_squares(units: Ints) -> tuple[Floats, float]:
        """Give the sum of each unit's squared total, and that of the factors alone."""
        in_unit = sp.csr_matrix((factors[rows], (rows, units[rows])), (len(units), len(units)))
        hits = members @ in_unit
        totals = np.bincount(units, factors, len(units))
        squares = np.ravel(hits.power(2).sum(axis=1)) - 2 * shares * (hits @ totals)
        return squares + shares**2 * (totals @ totals), float(totals @ totals)

    of_people, most_of_people = sums_of_squares(people)
    of_rows, most_of_rows = sums_of_squares(np.arange(len(people)))
    with np.errstate(all="ignore"):
        # Where all rows agree, nothing speaks against a person always saying the same.
        varies = of_rows > 1e-9 * most_of_rows
        return np.fmax(
            np.where(varies, of_people / of_rows, np.divide(most_of_people, most_of_rows)), 1
        )
