"""Put the pieces of a fine cut together again, two at a time.

Spectral clustering, like k-means, cuts a large subject into pieces and lumps small ones. So we cut
finer than needed, and join the pieces that are about the same thing.
"""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from ..arrays import Floats, Ints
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
        own = indicators(pieces)
        links, sizes = (own.T @ graph @ own).toarray() / graph.sum(), np.bincount(pieces)
        # The products of the pieces' sums, less the mean, since any two share the everyday words.
        centring = np.eye(len(sizes)) - sizes[:, None] / len(pieces)
        products = own.T @ (own.T @ similarity).T + np.diag(sizes)
        products = centring @ products @ centring.T
        group, alive, steps = np.arange(len(sizes)), np.arange(len(sizes)), []
        while True:
            volumes = links.sum(axis=1) + 1e-12
            steps.append((group.copy(), links.trace(), volumes @ volumes))
            if len(alive) == 1:
                return cls(pieces, *map(np.array, zip(*steps, strict=True)))
            lengths = np.sqrt(np.maximum(products.diagonal(), 1e-12))
            cosines = np.maximum(products / np.outer(lengths, lengths), 0.01)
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
