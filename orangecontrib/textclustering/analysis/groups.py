"""Who says what, and when: how clusters differ between groups of documents."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np
import scipy.sparse as sp
from scipy import special, stats

from ..base.arrays import Bools, Floats, Ints, Rows
from ..base.clustering import Clustering
from ..base.errors import InputError
from ..clusters.bases import Base
from .bins import date_range_name, number_ranges, outlying_times, time_periods
from .copied_rows import find_copies
from .fisher import fisher_p_values
from .means import Means

MISSING = "(missing)"
MAX_GROUPS = 1000
#: The expected share of the marked differences that are chance (Benjamini and Hochberg 1995).
LEVEL = 0.05
#: What follows a figure, by its mark.
SIGNS = ("", " ▲", " ▼")
_FEWEST = 10  # documents


@dataclass(frozen=True, eq=False)
class Groups:
    title: str
    #: "category", "number", "time" or "crossed"
    kind: str
    names: list[str]
    #: (documents,) the number of each one's group. Missing values have the last.
    labels: Ints
    #: (documents,) for a number.
    values: Floats | None = None
    #: What the user should be told about how the column was read.
    notices: tuple[str, ...] = ()
    #: For a time: the names of the groups that follow each other. They come first.
    periods: tuple[str, ...] = ()
    #: If crossed: the outer groups, and the inner ones into which each of them is divided.
    parts: tuple["Groups", ...] = ()

    @classmethod
    def of_categories(
        cls, title: str, names: list[str], codes: Floats, kind: str = "category"
    ) -> "Groups":
        """`codes` number the names, and are NaN where the value is missing."""
        if len(names) > MAX_GROUPS:
            raise InputError(
                f'"{title}" has {len(names):,} values, and the limit is {MAX_GROUPS:,} groups.'
            )
        is_missing = np.isnan(codes)
        labels = np.where(is_missing, len(names), codes).astype(int)
        return cls(title, kind, [*names, MISSING] if is_missing.any() else names, labels)

    @classmethod
    def of_numbers(cls, title: str, values: Floats) -> "Groups":
        """A group for each value, as of a rating; or else about five ranges of like size."""
        known = np.isfinite(values)
        codes = np.full(len(values), np.nan)
        names, codes[known] = number_ranges(values[known])
        groups = cls.of_categories(title, names, codes, "number")
        return replace(groups, values=np.where(known, values, np.nan))

    @classmethod
    def of_times(cls, title: str, seconds: Floats) -> "Groups":
        """Periods from hours to years. Dates far before or after the rest are set apart."""
        is_known = np.isfinite(seconds)
        codes = np.full(len(seconds), np.nan)
        if not is_known.any():
            return cls.of_categories(title, [], codes, "time")
        is_usual = is_known.copy()
        is_usual[is_known] = ~outlying_times(seconds[is_known])
        names, codes[is_usual] = time_periods(seconds[is_usual])
        groups = replace(cls.of_categories(title, names, codes, "time"), periods=tuple(names))
        for side in (seconds < seconds[is_usual].min(), seconds > seconds[is_usual].max()):
            if len(rows := np.flatnonzero(side & is_known)):
                dates = date_range_name(seconds[rows])
                notice = (
                    f'In "{title}", {dates} is far from the other dates, and was set apart. '
                    f"Documents with such a date: {len(rows):,}."
                )
                groups = groups.setting_apart(rows, f"{dates} (set apart)")
                groups = replace(groups, notices=(*groups.notices, notice))
        return groups

    def setting_apart(self, rows: Ints | Bools, name: str) -> "Groups":
        """Give some of the documents with a missing value a group of their own."""
        names = self.names[:-1]
        codes = np.where(self.labels < len(names), self.labels, np.nan)
        codes[rows] = len(names)
        groups = self.of_categories(self.title, [*names, name], codes)
        return replace(self, names=groups.names, labels=groups.labels)

    def crossed(self, inner: "Groups") -> "Groups":
        """Divide each group into those of another column, such as its months."""
        if (count := len(self.names) * len(inner.names)) > MAX_GROUPS:
            raise InputError(
                f'"{self.title}" by "{inner.title}" makes {count:,} groups, and the limit is '
                f"{MAX_GROUPS:,}. Choose a column with fewer values."
            )
        return Groups(
            f"{self.title} and {inner.title}",
            "crossed",
            [f"{first} · {second}" for first in self.names for second in inner.names],
            self.labels * len(inner.names) + inner.labels,
            notices=(*self.notices, *inner.notices),
            parts=(self, inner),
        )

    @property
    def columns(self) -> tuple["Groups", ...]:
        """The groups of each column, the inner ones last."""
        return self.parts or (self,)

    def parts_of(self, group: int) -> list[tuple["Groups", str]]:
        """Give the groups of each column that make up a group, each with its name there."""
        places = np.unravel_index(group, [len(each.names) for each in self.columns])
        return [(each, each.names[place]) for each, place in zip(self.columns, places, strict=True)]

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.labels, minlength=len(self.names))

    def sum_beside(self, amounts: np.ndarray) -> np.ndarray:
        """(..., groups) add up the amounts of the groups that each is compared with.

        Those are all the others; if crossed, the others within its outer group.
        """
        blocks = amounts.reshape(-1, len(self.columns[-1].names))
        return (blocks.sum(axis=1, keepdims=True) - blocks).reshape(amounts.shape)


@dataclass(frozen=True, eq=False)
class ByGroup:
    """Every membership counts, and so a group's shares can add up to more than all of it."""

    clustering: Clustering
    groups: Groups
    base: Base
    #: The documents' texts, by which copies of rows are known.
    texts: Sequence[str] = ()

    @cached_property
    def sizes(self) -> Ints:
        """(groups,) the documents in the base."""
        return self.base.included @ self._in_group

    @cached_property
    def effective_sizes(self) -> Floats:
        """(groups,) how many documents of equal weight would tell as much (Kish)."""
        return _ratio(self._weights**2, self._squares, 0)

    @property
    def fewest(self) -> float:
        """With fewer documents than this, the shares of a group jump about."""
        return np.clip(self.sizes.max() / 5, 1, _FEWEST)

    @property
    def are_thin(self) -> Bools:
        return self.sizes < self.fewest

    @cached_property
    def counts(self) -> Ints:
        """(clusters, groups) the documents in the base, whatever they weigh."""
        return self._in_cells(self.base.included)

    @cached_property
    def shares(self) -> Floats:
        """(clusters, groups) of the group's weight; NaN if it has none."""
        return _ratio(self._cell_weights, self._weights).clip(0, 1)

    @cached_property
    def overall(self) -> Floats:
        """(clusters,) the shares of the whole base."""
        return _ratio(self._cell_weights.sum(axis=1), self._weights.sum()).clip(0, 1)

    @cached_property
    def shares_elsewhere(self) -> Floats:
        beside = self.groups.sum_beside
        return _ratio(beside(self._cell_weights), beside(self._weights)).clip(0, 1)

    @cached_property
    def over_time(self) -> Floats:
        """(clusters, lines, periods) the shares; NaN where a period has very few documents.

        There is a line for each group that the time is crossed with, or else just one.
        """
        shares = np.where(self.are_thin, np.nan, self.shares)
        outer, inner = self.groups.columns[0], self.groups.columns[-1]
        shares = shares.reshape(len(shares), -1, len(inner.names))
        if inner.periods:
            return shares[:, :, : len(inner.periods)]
        return shares.swapaxes(1, 2)[:, :, : len(outer.periods)]

    @cached_property
    def intervals(self) -> tuple[Floats, Floats]:
        """(clusters, groups) the ends of the shares' 95 % intervals.

        They are Clopper and Pearson's, at the effective sizes.
        """
        sizes = self.effective_sizes / self._design_effects[:, None]
        hits = np.nan_to_num(self.shares) * sizes
        low = special.betaincinv(hits, sizes - hits + 1, 0.025)
        high = special.betaincinv(hits + 1, sizes - hits, 0.975)
        return np.nan_to_num(low), np.nan_to_num(high, nan=1)

    @cached_property
    def means(self) -> Means | None:
        values = self.groups.values
        return None if values is None else Means.of(self._members, values, self.base.weights)

    @cached_property
    def p_values(self) -> Floats:
        """(clusters, groups + 1) test each share, and last the mean, and correct them together."""
        beside = self.groups.sum_beside
        other_sizes = _ratio(beside(self._weights) ** 2, beside(self._squares), 0)
        p_values = np.ones((len(self.counts), len(self.sizes) + 1))
        p_values[:, :-1] = fisher_p_values(
            *self._effective_counts(self.shares, self.effective_sizes),
            *self._effective_counts(self.shares_elsewhere, other_sizes),
        )
        if self.means:
            p_values[:, -1] = self.means.p_values
        tested = np.append(self.sizes > 0, self.means is not None)
        own = p_values[:, tested]
        p_values[:, tested] = stats.false_discovery_control(own.ravel()).reshape(own.shape)
        return p_values

    @cached_property
    def marks(self) -> Ints:
        """(clusters, groups) 1 where a share is higher than chance explains, and -1 where lower."""
        higher = self.shares > self.shares_elsewhere
        return np.where(higher, 1, -1) * (self.p_values[:, :-1] <= LEVEL)

    @cached_property
    def mean_marks(self) -> Ints:
        """(clusters,) the same for the means."""
        higher = self.means is not None and self.means.means > self.means.overall
        return np.where(higher, 1, -1) * (self.p_values[:, -1] <= LEVEL)

    @cached_property
    def copies(self) -> Bools:
        """(documents,) those of the base that repeat the text and the group of another."""
        included = self.base.included
        copies = np.zeros_like(included)
        if len(self.texts):
            texts = list(compress(self.texts, included))
            copies[included] = find_copies(texts, self.groups.labels[included])
        return copies

    @cached_property
    def rest_on_copies(self) -> Bools:
        """(clusters, groups + 1) the marks that would be chance without the copies."""
        is_marked = self.p_values <= LEVEL
        if not is_marked.any() or not self.copies.any():
            return np.zeros_like(is_marked)
        base = Base(self.base.weights * ~self.copies)
        without = ByGroup(self.clustering, self.groups, base).p_values
        # A mark that was only just made is tipped by any few rows, be they copies or not.
        return is_marked & (without > LEVEL) & (without > 2 * self.p_values)

    @property
    def notices(self) -> tuple[str, ...]:
        return (*self.groups.notices, *self.copy_notices)

    @property
    def copy_notices(self) -> tuple[str, ...]:
        if not self.rest_on_copies.any():
            return ()
        notice = (
            f"{self.copies.sum():,} rows repeat the text and the group of another. Without these "
            f"copies, {self.rest_on_copies.sum():,} of the {(self.p_values <= LEVEL).sum():,} "
            "differences that were found may be chance. Remove the copies, unless they are the "
            "answers of different people."
        )
        return (notice,)

    @cached_property
    def _members(self) -> Rows:
        """(clusters, documents)"""
        return sp.csr_matrix(self.clustering.memberships, dtype=int).T.tocsr()

    @cached_property
    def _in_group(self) -> Rows:
        """(documents, groups)"""
        return sp.identity(len(self.groups.names), int, "csr")[self.groups.labels]

    @cached_property
    def _weights(self) -> Floats:
        return self.base.weights @ self._in_group

    @cached_property
    def _squares(self) -> Floats:
        return self.base.weights**2 @ self._in_group

    @cached_property
    def _cell_weights(self) -> Floats:
        return self._in_cells(self.base.weights)

    @cached_property
    def _design_effects(self) -> Floats:
        """(clusters,) how much more a share varies than Kish's size says, as that of a small
        cluster of heavy documents does."""
        inside = _ratio(self._members @ self.base.weights**2, self._squares.sum())
        spreads = inside * (1 - self.overall) ** 2 + (1 - inside) * self.overall**2
        return np.fmax(_ratio(spreads, self.overall * (1 - self.overall)), 1)

    def _effective_counts(self, shares: Floats, sizes: Floats) -> tuple[Ints, Ints]:
        """Give the hits and the sizes of samples of equal weights that would tell as much."""
        whole = np.rint(sizes / self._design_effects[:, None])
        return np.rint(np.nan_to_num(shares) * whole).astype(int), whole.astype(int)

    def _in_cells(self, amounts: np.ndarray) -> np.ndarray:
        """(clusters, groups) add up the amounts of the documents."""
        return (self._members.multiply(amounts) @ self._in_group).toarray()


def _ratio(above: Floats, below: Floats | float, otherwise: float = np.nan) -> Floats:
    """Divide where there is something to divide by."""
    return np.where(below > 0, above / np.where(below > 0, below, 1), otherwise)
