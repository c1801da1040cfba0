"""Who says what, and when: how clusters differ between groups of documents."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import scipy.sparse as sp
from scipy import stats

from ..base.arrays import Bools, Floats, Ints
from ..base.clustering import Clustering
from ..base.errors import InputError
from .bins import date_range_name, number_ranges, outlying_times, time_periods
from .fisher import fisher_p_values

MISSING = "(missing)"
MAX_GROUPS = 1000
#: The expected share of the marked differences that are chance (Benjamini and Hochberg 1995).
LEVEL = 0.05
_FEWEST = 10  # documents


@dataclass(frozen=True, eq=False)
class Groups:
    title: str
    #: "category", "number" or "time"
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
        return cls(title, kind, [*names, *[MISSING] * bool(is_missing.any())], labels)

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
        rows = np.flatnonzero(np.isfinite(seconds))
        codes = np.full(len(seconds), np.nan)
        if not len(rows):
            return cls.of_categories(title, [], codes, "time")
        is_outlier = outlying_times(seconds[rows])
        usual, outliers = rows[~is_outlier], rows[is_outlier]
        names, codes[usual] = time_periods(seconds[usual])
        groups = replace(cls.of_categories(title, names, codes, "time"), periods=tuple(names))
        is_early = seconds[outliers] < seconds[usual[0]]
        for side in filter(len, (outliers[is_early], outliers[~is_early])):
            dates = date_range_name(seconds[side])
            notice = (
                f'In "{title}", {dates} is far from the other dates, and was set apart. '
                f"Documents with such a date: {len(side):,}."
            )
            groups = groups.setting_apart(side, f"{dates} (set apart)")
            groups = replace(groups, notices=(*groups.notices, notice))
        return groups

    def setting_apart(self, rows: Ints | Bools, name: str) -> "Groups":
        """Give some of the documents with a missing value a group of their own."""
        names = self.names[:-1]
        codes = np.where(self.labels < len(names), self.labels, np.nan)
        codes[rows] = len(names)
        groups = self.of_categories(self.title, [*names, name], codes)
        return replace(self, names=groups.names, labels=groups.labels)

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.labels, minlength=len(self.names))

    @property
    def are_thin(self) -> Bools:
        """(groups,) those with so few documents that their shares jump about."""
        return self.sizes < max(min(_FEWEST, self.sizes.max() / 5), 1)


@dataclass(frozen=True, eq=False)
class Means:
    """A number's mean in each cluster."""

    means: Floats
    #: Half the width of a 95 % interval.
    margins: Floats
    overall: float
    p_values: Floats

    @classmethod
    def of(cls, memberships: Bools, values: Floats) -> "Means":
        """The test is by ranks (Mann and Whitney), which a few huge values do not mislead."""
        known = ~np.isnan(values)
        members, values = sp.csr_matrix(memberships[known], dtype=float).T, values[known]
        n, sizes, overall = (
            len(values),
            members.getnnz(axis=1),
            values.mean() if known.any() else np.nan,
        )
        ranks = stats.rankdata(values) - (n + 1) / 2
        with np.errstate(all="ignore"):
            shift = members @ (values - overall) / sizes
            variances = (members @ (values - overall) ** 2 - sizes * shift**2).clip(0) / (sizes - 1)
            z = members @ ranks / np.sqrt(sizes * (n - sizes) / (n - 1) * (ranks @ ranks) / n)
            margins = stats.t.ppf(0.975, sizes - 1) * np.sqrt(variances / sizes)
        can_tell = (np.minimum(sizes, n - sizes) >= 10) & (z * shift > 0)
        return cls(
            overall + shift,
            margins,
            float(overall),
            np.where(can_tell, 2 * stats.norm.sf(abs(z)), 1),
        )


@dataclass(frozen=True, eq=False)
class ByGroup:
    """Every membership counts, and so a group's shares can add up to more than all of it."""

    clustering: Clustering
    groups: Groups

    @cached_property
    def counts(self) -> Ints:
        """(clusters, groups)"""
        rows, clusters = np.nonzero(self.clustering.memberships)
        shape = len(self.clustering.names), len(self.groups.names)
        cells = clusters * shape[1] + self.groups.labels[rows]
        return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)

    @cached_property
    def shares(self) -> Floats:
        """(clusters, groups) of the group's documents; NaN if it has none."""
        return self.counts / np.where(self.groups.sizes, self.groups.sizes, np.nan)

    @cached_property
    def over_time(self) -> Floats:
        """(clusters, periods) the shares; NaN where a period has very few documents."""
        return np.where(self.groups.are_thin, np.nan, self.shares)[:, : len(self.groups.periods)]

    @cached_property
    def shares_elsewhere(self) -> Floats:
        others = len(self.groups.labels) - self.groups.sizes
        return (self.clustering.sizes[:, None] - self.counts) / np.where(others, others, np.nan)

    def intervals(self, cluster: int) -> tuple[Floats, Floats]:
        """(groups,) the ends of the exact 95 % intervals of the shares (Clopper and Pearson)."""
        hits, misses = self.counts[cluster], self.groups.sizes - self.counts[cluster]
        low, high = stats.beta.ppf(0.025, hits, misses + 1), stats.beta.ppf(0.975, hits + 1, misses)
        return np.nan_to_num(low), np.nan_to_num(high, nan=1)

    @cached_property
    def means(self) -> Means | None:
        values = self.groups.values
        return None if values is None else Means.of(self.clustering.memberships, values)

    @cached_property
    def _corrected(self) -> Floats:
        """(clusters, groups + 1) Fisher's exact test of each group against the rest, and the test
        of the mean; all corrected together for their number."""
        total = len(self.groups.labels)
        cells = fisher_p_values(self.counts, self.clustering.sizes, self.groups.sizes, total)
        p_values = np.column_stack((cells, np.ones(len(cells))))
        tested = np.append(self.groups.sizes > 0, self.means is not None)
        if self.means is not None:
            p_values[:, -1] = self.means.p_values
        own = p_values[:, tested]
        p_values[:, tested] = stats.false_discovery_control(own.ravel()).reshape(own.shape)
        return p_values

    @property
    def marks(self) -> Ints:
        """(clusters, groups) 1 where a share is higher than chance explains, and -1 where lower."""
        higher = self.shares > self.shares_elsewhere
        return np.where(higher, 1, -1) * (self._corrected[:, :-1] <= LEVEL)

    @property
    def marked_means(self) -> Bools:
        return self._corrected[:, -1] <= LEVEL

    def mean_as_text(self, cluster: int) -> str:
        """With ▲ or ▼ if it differs from the overall mean by more than chance."""
        assert self.means is not None
        mean = self.means.means[cluster]
        mark = (" ▲" if mean > self.means.overall else " ▼") * bool(self.marked_means[cluster])
        return "–" if np.isnan(mean) else f"{mean:,.2f}{mark}"

    def findings(self, count: int = 50) -> list[str]:
        """The marked differences in plain words: each cluster's surest, and then the rest."""
        marks, names, found = self.marks, self.clustering.names, list[str]()
        is_pair = np.count_nonzero(self.groups.sizes) == 2  # one's more is the other's less
        worth_saying = np.column_stack((marks > 0 if is_pair else marks != 0, self.marked_means))
        cells = np.argwhere(worth_saying)[np.argsort(self._corrected[worth_saying], kind="stable")]
        of_missing = np.array([*self.groups.names, ""])[cells[:, 1]] == MISSING
        cells, last = cells[~of_missing], cells[of_missing]
        is_first = np.isin(np.arange(len(cells)), np.unique(cells[:, 0], return_index=True)[1])
        cells = np.vstack((cells[is_first], cells[~is_first], last))
        for cluster, group in cells[:count]:
            name, title = f"“{names[cluster]}”", self.groups.title
            if group < len(self.groups.names):
                where = f"where {title} is" if self.groups.kind == "number" else "in"
                own, others = self.shares[cluster, group], self.shares_elsewhere[cluster, group]
                found.append(
                    f"{name} is {'more' if own > others else 'less'} common {where} "
                    f"{self.groups.names[group]}: {percent(own)} of those documents, "
                    f"against {percent(others)} of the others."
                )
            elif self.means is not None:
                mean, overall = self.means.means[cluster], self.means.overall
                found.append(
                    f"In {name}, {title} is {'higher' if mean > overall else 'lower'}: "
                    f"{mean:,.2f} on average, against {overall:,.2f} overall."
                )
        return found + [f"And {len(cells) - count:,} more, marked ▲ or ▼."] * (len(cells) > count)


def percent(share: float) -> str:
    if np.isnan(share):
        return "–"
    return f"{share:.1%}" if 0 < share < 0.0995 or 0.995 < share < 1 else f"{share:.0%}"
