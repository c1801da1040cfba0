"""Prepare rows for OKM, and give it its starts."""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import scipy.sparse as sp
from sklearn.utils import check_array

from ...base import arrays
from ...base.arrays import Bools, Floats, Ints, Rows
from ...base.errors import InputError
from ...base.memo import Memo
from ...base.progress import Progress
from .centres import Sample, Start, drawn_once, informed_start, random_start, sample_size

_FEWEST_APART = 0.01  # of the rows
_FEW_CLUSTERS = 6  # among more, one can be spared


@dataclass(frozen=True, eq=False)
class Guide:
    """What the rows of a matrix do not say of themselves."""

    #: Keeps the starts for the next fit of the same rows.
    memo: Memo = field(default_factory=Memo)
    #: Given for texts. They choose the sample, which so stays the same when a few texts change.
    keys: Ints | None = None
    #: The rows to learn from. All are placed.
    counted: Bools | None = None
    #: Rows that share nothing with the others, and get one cluster at most: the non-answers.
    apart: Bools | None = None
    wants_fine_groups: bool = False

    @property
    def is_for_texts(self) -> bool:
        return self.keys is not None


class Starter:
    """Holds the rows to learn from, sorted by content, so that their order does not matter."""

    def __init__(self, rows: Rows, metric: str, guide: Guide) -> None:
        self.metric, self.guide, self._all = metric, guide, rows
        self._sample: Sample | None = None
        usable = np.ones(rows.shape[0], bool)
        if metric == "cosine":
            rows, usable = arrays.unit_rows(rows), arrays.squared_lengths(rows) > 0
        if not usable.any():
            raise InputError("Every row is all zeros, so there is nothing to cluster.")
        if guide.counted is not None and (usable & guide.counted).any():
            usable &= guide.counted
        prints = arrays.fingerprints(rows)[usable]
        order = np.argsort(prints, kind="stable")
        self.positions = np.flatnonzero(usable)[order]
        #: How many equal rows come before each.
        self.copy = np.arange(len(order)) - np.searchsorted(prints[order], prints[order])
        self.rows, self.n_distinct = rows[self.positions], arrays.count_true(self.copy == 0)
        #: See `Centres.origin`.
        self.origin: Floats | None = None
        if metric == "euclidean":
            self.origin = np.asarray(self.rows.mean(axis=0)).ravel()
            if sp.issparse(rows):  # only such columns can be far from 0, and they fill no cell
                self.origin *= self.rows.getnnz(axis=0) == len(order)
            self.rows = arrays.shifted(self.rows, self.origin)

    def start(
        self,
        init: str | Floats,
        restart: int,
        n_clusters: int | None,
        random: np.random.RandomState,
        progress: Progress,
    ) -> Start:
        if not isinstance(init, str):
            return self._given(check_array(init, dtype=np.float64))
        if n_clusters and init == "random":
            return random_start(self.rows, self.copy, n_clusters, random)
        sample = self._draw(restart, n_clusters, random)
        self._sample = self._sample or sample
        make = partial(informed_start, self.rows, sample, n_clusters, self.metric, random, progress)
        start = drawn_once(self.guide.memo, restart, (n_clusters, *self._key()), random, make)
        if init == "random":
            n_clusters = min(len(start.centres), self.n_distinct)
            return replace(
                random_start(self.rows, self.copy, n_clusters, random), merits=start.merits
            )
        return start

    def centre_apart(self, n_clusters: int | None, progress: Progress) -> Floats:
        """That of the rows apart; none if they are few, or if a subject would lose its own."""
        apart, none = self.guide.apart, np.zeros((0, self.rows.shape[1]))
        if apart is None or apart[self.positions].any():
            return none
        if apart.sum() < max(2, _FEWEST_APART * (len(self.positions) + apart.sum())):
            return none
        if n_clusters and n_clusters <= _FEW_CLUSTERS:
            subjects = self._draw(0, None, np.random.RandomState(0)).subjects(progress)
            if n_clusters <= max(subjects.natural(progress).max() + 1, 1):
                return none
        return arrays.dense(self._all[np.flatnonzero(apart)[:1]])

    def fine_groups(self, progress: Progress) -> Ints | None:
        """(rows,) the fine subject of each row of the sample, and -1 for the others."""
        if not self.guide.wants_fine_groups or self._sample is None:
            return None
        groups = np.full(self._all.shape[0], -1)
        labels = self._sample.subjects(progress).natural(progress, fine=True)
        groups[self.positions[self._sample.chosen]] = labels
        return groups

    def _draw(self, restart: int, n_clusters: int | None, random: np.random.RandomState) -> Sample:
        size, keys, seed = sample_size(n_clusters), self.guide.keys, random.randint(2**30)
        if len(self.copy) <= size:  # all rows, whatever the seed
            restart = seed = 0

        def make() -> Sample:
            priority: Ints = np.random.RandomState(seed).permutation(len(self.copy))
            if keys is not None:
                priority = (keys[self.positions] % 2**31) * (2 * seed + 1) % 2**31
            return Sample(self.rows, self.copy, priority, size)

        return self.guide.memo.once(("sample", restart > 0), (size, seed, *self._key()), make)

    def _key(self) -> tuple:
        return self.metric, len(self.copy), self.guide.is_for_texts

    def _given(self, centres: Floats) -> Start:
        if centres.shape[1] != self.rows.shape[1]:
            raise InputError(f"init has {centres.shape[1]} features, not {self.rows.shape[1]}.")
        if self.metric == "cosine":  # a mean of unit rows is never longer than they are
            centres = centres / np.maximum(np.linalg.norm(centres, axis=1, keepdims=True), 1)
        return Start(centres if self.origin is None else centres - self.origin)
