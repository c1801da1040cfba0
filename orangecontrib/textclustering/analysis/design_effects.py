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
    members = members.T.tocsr()[rows]
    factors = factors[rows]
    shares = np.nan_to_num(shares)
    of_person = sp.csr_matrix(
        (factors, (people[rows], np.arange(len(rows)))), (len(people), len(rows))
    )
    hits = of_person @ members
    totals = np.bincount(people[rows], factors, len(people))
    most_of_people = np.square(totals).sum()
    most_of_rows = np.square(factors).sum()
    # The sums of squares, multiplied out so that they stay sparse.
    squares = np.bincount(hits.indices, hits.data**2, len(shares))
    of_people = squares - 2 * shares * (totals @ hits) + shares**2 * most_of_people
    of_rows = (1 - 2 * shares) * (factors**2 @ members) + shares**2 * most_of_rows
    with np.errstate(all="ignore"):
        # Where all rows agree, nothing speaks against a person always saying the same.
        varies = of_rows > 1e-9 * most_of_rows
        return np.fmax(np.where(varies, of_people / of_rows, most_of_people / most_of_rows), 1)
