"""Put the pieces of a fine cut together again, two at a time.

Spectral clustering, like k-means, cuts a large subject into pieces and lumps small ones. So we cut
finer than needed, and join the pieces that are about the same thing.
"""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from ...base.arrays import Floats, Ints
from .graph import indicators, renumbered


@dataclass(frozen=True, eq=False)
class Merging:
    """The partitions from the pieces down to one group."""

    #: (rows,)
    pieces: Ints
    #: (steps, pieces) the group of each piece.
    groups: Ints
    #: (steps,) the share of the links that stay within groups, and the share that would by chance.
    within: Floats
    chance: Floats

    @classmethod
    def of(cls, graph: sp.csr_matrix, similarity: Floats, pieces: Ints) -> "Merging":
        own, sizes = indicators(pieces), np.bincount(pieces)
        links = (own.T @ graph @ own).toarray() / graph.sum()
        products = _products(similarity, pieces)
        group, alive, steps = np.arange(len(sizes)), np.arange(len(sizes)), []
        while True:
            volumes = links.sum(axis=1) + 1e-12
            steps.append((group.copy(), links.trace(), volumes @ volumes))
            if len(alive) == 1:
                return cls(pieces, *map(np.array, zip(*steps, strict=True)))
            cosines = np.maximum(_cosines(products), 0.01)
            # Chance would divide by both volumes in full, and so keep a large subject in pieces.
            scale = np.outer(volumes, volumes) / np.sqrt(np.maximum.outer(volumes, volumes))
            affinity = (links + 1e-12) / scale * cosines
            np.fill_diagonal(affinity, -1)
            first, second = divmod(int(affinity.argmax()), len(alive))
            group[group == alive[second]] = alive[first]
            others = np.arange(len(alive)) != second
            for matrix in (links, products):
                matrix[first] += matrix[second]
                matrix[:, first] += matrix[:, second]
            alive, links, products = (
                alive[others],
                links[others][:, others],
                products[others][:, others],
            )

    def into(self, n_groups: int) -> Ints:
        return renumbered(self.groups[max(len(self.groups) - n_groups, 0)])[self.pieces]

    def best_number(self, price: float, power: float) -> int:
        return 2 + int(self.merits(price, power)[1:].argmax())

    def merits(self, price: float, power: float) -> Floats:
        """For 1, 2... groups. With price and power 1, this is modularity.

        Under a lower power, a group costs more when there are few. So three large subjects stay
        whole, and sixty small ones stay apart.
        """
        return (self.within - price * self.chance**power)[::-1]


def families(similarity: Floats, subjects: Ints, n_groups: int) -> Ints:
    """Join whole subjects, which have few links between them: the alike and the small first."""
    known = np.flatnonzero(subjects >= 0)
    products, family = (
        _products(similarity[np.ix_(known, known)], subjects[known]),
        np.unique(subjects[known]),
    )
    while family.max() >= n_groups:
        own, sizes = indicators(family).toarray(), np.bincount(family[subjects[known]])
        weights = np.sqrt(np.outer(sizes, sizes) / np.add.outer(sizes, sizes))
        costs = (1 - _cosines(own.T @ products @ own)) * weights
        np.fill_diagonal(costs, np.inf)
        first, second = divmod(int(costs.argmin()), len(costs))
        family = renumbered(np.where(family == second, first, family))
    return np.where(subjects >= 0, family[subjects], -1)


def _products(similarity: Floats, pieces: Ints) -> Floats:
    """Of the pieces' sums, less the mean, since any two share the everyday words."""
    own, sizes = indicators(pieces), np.bincount(pieces)
    centring = np.eye(len(sizes)) - sizes[:, None] / len(pieces)
    return centring @ (own.T @ (own.T @ similarity).T + np.diag(sizes)) @ centring.T


def _cosines(products: Floats) -> Floats:
    lengths = np.sqrt(np.maximum(products.diagonal(), 1e-12))
    return products / np.outer(lengths, lengths)
