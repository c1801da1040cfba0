"""Find the subjects in a sample of unit rows: the informed start under cosine.

The graph of neighbours is cut in several ways, each cut is merged down, and the cuts then vote.
"""

import numpy as np
import scipy.sparse as sp
from sklearn.metrics import silhouette_score

from ...base.arrays import Floats, Ints, Rows, largest, unit_rows
from ...base.memo import Memo
from ...base.progress import Progress, silent
from . import graph
from .consensus import consensus
from .merging import Merging, families

_NEIGHBOURS = 15
_CUTS = 9
#: For the two levels: the price and the power of `Merging.merits`, and the share of the votes.
_BROAD, _FINE = (0.7, 2 / 3, 0.35), (1.0, 0.5, 0.5)
#: A group whose rows are less alike than this share of the usual is a heap of stray rows.
_LOOSE = 0.2
#: With so many subjects for each cluster, a cut of the graph would only chip off the odd ones.
_MANY_MORE = 2.5
#: With so few rows, more groups are taken if their silhouette is this much higher.
_FEW_ROWS, _CLEARER = 60, 0.15
#: Rare subjects have so many rows, and at most this share of the links to others that chance gives.
_FEWEST_RARE, _UNRELATED = 8, 0.25
#: Their rows are so many times more alike than those of the group that they were in.
_TIGHTER = 1.35


class Subjects:
    """The neighbour graph of a sample, and the partitions that it suggests.

    Labels are -1 for rows that have nothing in common with any group.
    """

    def __init__(self, sample: Rows, progress: Progress) -> None:
        if not sp.issparse(sample) and sample.min() < 0:
            # All the rows of an embedding point roughly the same way; what differs is the rest.
            sample = unit_rows(sample - sample.mean(axis=0))
        similarity, self.size = graph.similarities(sample, progress), sample.shape[0]
        links = graph.neighbour_graph(
            similarity, min(_NEIGHBOURS, int(self.size**0.5) + 1, self.size)
        )
        self.linked = np.flatnonzero(links.getnnz(axis=1))
        self.graph, self.similarity = links[self.linked][:, self.linked], similarity
        if len(self.linked) < self.size:
            self.similarity = similarity[np.ix_(self.linked, self.linked)]
        self.fewest_rows = max(2, round(len(self.linked) ** 0.5 / 5))
        self._memo = Memo()

    def partition(self, n_clusters: int, progress: Progress) -> Ints:
        """Into `n_clusters` groups, or fewer if there are too few rows."""
        if not len(self.linked):
            return np.full(self.size, -1)
        numbers = (cut.best_number(*_BROAD[:2]) for cut in self._natural_cuts(progress))
        if self.size <= _FEW_ROWS or 2 * n_clusters <= max(numbers, default=0):  # or spare the vote
            subjects = self.natural(progress)[self.linked]
            if _MANY_MORE * n_clusters <= subjects.max() + 1:
                return self._with_unlinked(families(self.similarity, subjects, n_clusters))
        return self._cut_into(n_clusters, progress)

    def _cut_into(self, n_clusters: int, progress: Progress) -> Ints:
        cuts = self._cuts(n_clusters, max(1.7 * n_clusters, n_clusters + 4), progress)
        votes = [graph.follow_neighbours(self.graph, cut.into(n_clusters)) for cut in cuts]
        fewest = max(2, len(self.linked) // n_clusters // 10)
        return self._with_unlinked(consensus(votes, fewest, n_clusters))

    def natural(self, progress: Progress, fine: bool = False) -> Ints:
        """Into as many groups as there are subjects: broad ones, or `fine` ones."""

        def make() -> Ints:
            price, power, share = _FINE if fine else _BROAD
            votes = [
                graph.follow_neighbours(self.graph, cut.into(cut.best_number(price, power)))
                for cut in self._natural_cuts(progress)
            ]
            progress(1)
            if not votes:
                return np.full(self.size, -1)
            labels = consensus(votes, self.fewest_rows, votes=share)
            labels = self._with_unlinked(self._without_loose(labels))
            if self.size <= _FEW_ROWS:
                return self._or_tiny_subjects(labels, progress)
            return self._with_rare_subjects(labels, progress) if fine else labels

        return self._memo.once(("natural", fine), None, make, progress)

    def merits(self, progress: Progress) -> dict[int, float]:
        """Of each number of broad groups from 2, best first: the mean over the cuts."""
        each = [cut.merits(*_BROAD[:2])[1:] for cut in self._natural_cuts(progress)]
        longest = max(map(len, each), default=0)
        means = np.array([np.mean([m[i] for m in each if i < len(m)]) for i in range(longest)])
        return {int(index) + 2: float(means[index]) for index in largest(means, longest)}

    def _natural_cuts(self, progress: Progress) -> list[Merging]:
        def make() -> list[Merging]:
            size = len(self.linked)
            if size < 3:
                return []
            fewest, most = (
                max(0.7 * size**0.5, min(size / 3, 12)),
                max(2 * size**0.5, min(size / 2, 24)),
            )
            return [cut for cut in self._cuts(fewest, most, progress) if len(cut.groups) > 1]

        return self._memo.once("cuts", None, make, progress)

    def _cuts(self, fewest: float, most: float, progress: Progress) -> list[Merging]:
        sizes = np.unique(
            np.ceil(np.geomspace(fewest, most, _CUTS) - 1e-9).clip(1, len(self.linked))
        )
        coordinates, cuts = self._coordinates(int(sizes[-1]), progress), []
        for done, size in enumerate(sizes.astype(int)):
            progress(done / len(sizes))
            pieces = graph.follow_neighbours(
                self.graph, graph.spectral_partition(coordinates[:, :size])
            )
            cuts.append(Merging.of(self.graph, self.similarity, pieces))
        return cuts

    def _coordinates(self, dimensions: int, progress: Progress) -> Floats:
        """As many as the natural cuts need, so that most numbers of clusters share them."""
        dimensions = max(dimensions, int(2 * len(self.linked) ** 0.5) + 1)
        make = lambda: graph.spectral_coordinates(self.graph, dimensions, progress)  # noqa: E731
        return self._memo.once("coordinates", dimensions, make, progress)

    def _or_tiny_subjects(self, labels: Ints, progress: Progress) -> Ints:
        """Among so few rows, one chance link joins two subjects. The silhouette is not misled."""
        distances = (1 - self.similarity).clip(0)
        np.fill_diagonal(distances, 0)

        def silhouette(own: Ints) -> float:
            own = own[self.linked]
            is_defined = 1 < len(np.unique(own)) < len(own)
            return silhouette_score(distances, own, metric="precomputed") if is_defined else 0

        def parts_are_unrelated(finer: Ints) -> bool:
            """The parts of a real subject share its words, and also have a high silhouette."""
            before, after = (own[self.linked, None] == own[self.linked] for own in (labels, finer))
            parted, kept = self.similarity[before & ~after], self.similarity[after]
            return not len(parted) or bool(parted.mean() <= _UNRELATED * kept.mean())

        numbers = range(labels.max() + 2, len(self.linked) // 4 + 1)
        cuts = filter(parts_are_unrelated, (self._cut_into(k, progress) for k in numbers))
        best = max(cuts, key=silhouette, default=labels)
        return best if silhouette(best) >= silhouette(labels) + _CLEARER else labels

    def _with_rare_subjects(self, labels: Ints, progress: Progress) -> Ints:
        """A subject with fewer rows than a row has neighbours is linked to other rare ones. They
        end in one small, loose group, far from the rest, which is then looked at by itself."""
        own = labels[self.linked]
        leaving = _leaving(self.graph, own + 1)[0][1:]
        is_mixed = (self._likeness(own)[1:] < 1) & (leaving < np.median(leaving) / 2)
        for group in np.flatnonzero(is_mixed & (np.bincount(own + 1)[1:] <= 2 * _FEW_ROWS)):
            progress(1)
            rows = np.flatnonzero(own == group)
            alike = self.similarity[np.ix_(rows, rows)]
            if len(rows) >= 2 * _FEWEST_RARE:
                parts = _unrelated_parts(alike)
                within = alike[(parts[:, None] == parts)].mean()
                if within >= _TIGHTER * alike.mean():
                    own[rows[parts > 0]] = own.max() + parts[parts > 0]
        return self._with_unlinked(own)

    def _without_loose(self, labels: Ints) -> Ints:
        return graph.renumbered(np.where(self._likeness(labels)[labels + 1] < _LOOSE, -1, labels))

    def _likeness(self, labels: Ints) -> Floats:
        """Of the rows of each group from -1, as a share of the usual."""
        own, sizes = graph.indicators(labels + 1), np.bincount(labels + 1)
        sums = (own.T @ (own.T @ self.similarity).T).diagonal()
        alike = sums / np.maximum(sizes * (sizes - 1), 1)
        return alike / max(np.median(alike[1:]), 1e-12)

    def _with_unlinked(self, labels: Ints) -> Ints:
        everyone = np.full(self.size, -1)
        everyone[self.linked] = labels
        return everyone


def _unrelated_parts(similarity: Floats) -> Ints:
    """The finest partition whose parts have little to do with each other; or else one part."""
    links = graph.neighbour_graph(similarity, _FEWEST_RARE // 2)
    most = len(similarity) // _FEWEST_RARE
    if not links.getnnz(axis=1).all():
        return np.zeros(len(similarity), int)
    coordinates = graph.spectral_coordinates(links, most, silent)
    for count in range(most, 1, -1):
        parts = graph.follow_neighbours(links, graph.spectral_partition(coordinates[:, :count]))
        leaving, by_chance = _leaving(links, parts)
        if np.bincount(parts).min() >= _FEWEST_RARE and (leaving <= _UNRELATED * by_chance).all():
            return parts
    return np.zeros(len(similarity), int)


def _leaving(links: sp.csr_matrix, labels: Ints) -> tuple[Floats, Floats]:
    """(groups,) the share of its links that lead to others, and what chance would give."""
    own = graph.indicators(labels)
    shares = (own.T @ links @ own).toarray() / links.sum()
    return 1 - shares.diagonal() / np.maximum(shares.sum(axis=1), 1e-12), 1 - shares.sum(axis=1)
