"""Who says what, and when: how clusters differ between groups of documents."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd
import scipy.sparse as sp
from scipy import special, stats

from ..base.arrays import Bools, Floats, Ints, Rows
from ..base.clustering import Clustering
from ..base.errors import InputError
from ..clusters.bases import Base
from ..text.study import Questions
from .bins import date_range_name, number_ranges, outlying_times, time_periods
from .copied_rows import find_copies
from .design_effects import design_effects
from .fisher import fisher_p_values
from .means import Means
from .nouns import Nouns

MISSING = "(missing)"
MAX_GROUPS = 1000
#: The expected share of the marked differences that are chance (Benjamini and Hochberg 1995).
LEVEL = 0.05
#: What follows a figure, by its mark.
SIGNS = ("", " ▲", " ▼")
#: The tones that can be counted by themselves.
COUNTED_TONES = {"complaint": "complaints", "praise": "praise"}
_FEWEST = 10  # documents
_FEWEST_EXPECTED = 5  # answers; by chance, there are then none less than once in a hundred times
#: The positions of the two `Groups.sides`.
_INSIDE, _BESIDE = range(2)


@dataclass(frozen=True, eq=False)
class Groups:
    title: str
    #: "category", "number", "time", "wave", "question", "ticks" or "crossed"
    kind: str
    names: list[str]
    #: (documents,) the number of each one's group. Missing values have the last. With ticks, or if
    #: crossed, a label stands for a combination of groups: see `sides`.
    labels: Ints
    #: (documents,) for a number.
    values: Floats | None = None
    #: What the user should be told about how the column was read.
    notices: tuple[str, ...] = ()
    #: For a time or waves: the names of the groups that follow each other. They come first.
    periods: tuple[str, ...] = ()
    #: If crossed: the outer groups, and the inner ones into which each of them is divided.
    parts: tuple["Groups", ...] = ()
    #: (labels, groups) for a column in which several options can be ticked.
    ticks: Bools | None = None
    #: (documents,) a number that the rows of one person share, if anybody has several.
    people: Ints | None = None

    @classmethod
    def of_categories(
        cls, title: str, names: list[str], codes: Floats, kind: str = "category"
    ) -> "Groups":
        """`codes` number the names, and are NaN where the value is missing."""
        if len(names) > MAX_GROUPS:
            raise InputError(
                f'"{title}" makes {len(names):,} groups, and the limit is {MAX_GROUPS:,}.'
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
    def of_times(cls, title: str, seconds: Floats, period: str = "") -> "Groups":
        """Periods from hours to years. Dates far before or after the rest are set apart."""
        is_known = np.isfinite(seconds)
        codes = np.full(len(seconds), np.nan)
        if not is_known.any():
            return cls.of_categories(title, [], codes, "time")
        is_usual = is_known.copy()
        is_usual[is_known] = ~outlying_times(seconds[is_known])
        names, codes[is_usual] = time_periods(seconds[is_usual], period)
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
            np.unique(self.labels * len(inner.sides[0]) + inner.labels, return_inverse=True)[1],
            notices=(*self.notices, *inner.notices),
            parts=(self, inner),
            people=self.people,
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
    def sides(self) -> tuple[Bools, Bools]:
        """(labels, groups) mark the labels in each group, and those that it is compared with.

        Those are all that are not in it, or for a wave the one before. If crossed, they are within
        its outer group. So no document is on both sides of a test, even if groups overlap.
        """
        if self.parts:
            outer, inner = self.parts
            rows = np.unique(self.labels, return_index=True)[1]
            within = outer.sides[0][outer.labels[rows], :, None]
            inside, beside = (within & side[inner.labels[rows], None] for side in inner.sides)
            return inside.reshape(len(rows), -1), beside.reshape(len(rows), -1)
        inside = np.eye(len(self.names), dtype=bool) if self.ticks is None else self.ticks
        if self.kind == "wave":
            return inside, np.eye(len(inside), k=1, dtype=bool) & np.isin(self.names, self.periods)
        return inside, ~inside

    @cached_property
    def sizes(self) -> Ints:
        inside = self.sides[0]
        return np.bincount(self.labels, minlength=len(inside)) @ inside

    def documents(self, groups: int | Ints) -> Bools:
        """(documents,) mark those that are in a group, or in any of several."""
        return np.take(self.sides[0][:, np.ravel(groups)].any(axis=1), self.labels)


@dataclass(frozen=True, eq=False)
class ByGroup:
    """Every membership counts, and so a group's shares can add up to more than all of it."""

    clustering: Clustering
    groups: Groups
    base: Base
    #: The documents' texts, by which copies of rows are known.
    texts: Sequence[str] = ()
    #: "complaint" or "praise", if the clustering has only such memberships.
    tone: str = ""
    #: The positions of the clusters that have no subject, such as that of the non-answers.
    last: Sequence[int] = ()
    nouns: Nouns = field(default_factory=Nouns)
    #: Whether the answers to some questions do not count. See `like_for_like`.
    lacks_questions: bool = False

    def like_for_like(self, questions: Questions | None) -> "ByGroup":
        """Pool only the questions that were asked all along. One more would look like a change."""
        periods = [each.labels for each in self.groups.columns if each.periods]
        if not periods or questions is None or self.base.pooling is None or self._divides_people:
            return self
        answers = pd.crosstab(questions.positions, periods[0])
        # A few people may all have skipped a question that they were asked.
        is_unasked = (answers == 0) & (stats.contingency.expected_freq(answers) >= _FEWEST_EXPECTED)
        is_left_out = np.isin(questions.positions, answers.index[is_unasked.any(axis=1)])
        if not is_left_out.any():
            return self
        return replace(self, base=self.base.without(is_left_out), lacks_questions=True)

    @cached_property
    def weights(self) -> Floats:
        """(documents,) those of the rows that are counted; 0 for the others."""
        weights = self.base.weights
        return self.base.of_answers(weights) if self._divides_people else weights

    @cached_property
    def memberships(self) -> Bools:
        """(documents, clusters) those of the rows that are counted."""
        own = self.clustering.memberships
        return own if self._divides_people else self.base.pooled(own)

    @cached_property
    def people(self) -> Ints | None:
        """Those of the `groups`, if somebody has several of the rows that are counted."""
        people = self.groups.people
        repeats = people is not None and np.bincount(people[self.weights > 0]).max(initial=0) > 1
        return people if repeats else None

    def documents(self, cluster: int) -> Bools:
        """(documents,) mark a cluster's members in the base."""
        return self.clustering.memberships[:, cluster] & self.base.of_answers(self.base.included)

    def worded(self, text: str) -> str:
        """Put the nouns in a sentence about the shares."""
        return self.nouns.counting(self.base)(text)

    @cached_property
    def sizes(self) -> Ints:
        """(groups,) the documents in the base."""
        return self._totals(self.weights > 0, _INSIDE).astype(int)

    @cached_property
    def effective_sizes(self) -> Floats:
        """(groups,) how many documents of equal weight would tell as much (Kish)."""
        return self._effective_sizes(_INSIDE)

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
        return self._in_cells(self.weights > 0, _INSIDE)

    @cached_property
    def shares(self) -> Floats:
        """(clusters, groups) of the group's weight; NaN if it has none."""
        return self._shares(_INSIDE)

    @cached_property
    def shares_elsewhere(self) -> Floats:
        """(clusters, groups) of the documents that each group is compared with."""
        return self._shares(_BESIDE)

    @cached_property
    def overall(self) -> Floats:
        """(clusters,) the shares of the whole base."""
        return self.base.shares(self.clustering.memberships).clip(0, 1)

    @cached_property
    def order(self) -> Ints:
        """The positions of the clusters, the largest first, but for those that come `last`."""
        return np.lexsort((-self.overall.round(12), np.isin(range(len(self.overall)), self.last)))

    @cached_property
    def over_time(self) -> Floats:
        """(clusters, lines, periods) the shares; NaN where a period has very few documents."""
        return self.by_period(np.where(self.are_thin, np.nan, self.shares))

    def by_period(self, cells: np.ndarray) -> np.ndarray:
        """(clusters, lines, periods) a line for each group that time is crossed with, or one."""
        outer, inner = self.groups.columns[0], self.groups.columns[-1]
        cells = cells.reshape(len(cells), -1, len(inner.names))
        if inner.periods:
            return cells[:, :, : len(inner.periods)]
        return cells.swapaxes(1, 2)[:, :, : len(outer.periods)]

    @cached_property
    def intervals(self) -> tuple[Floats, Floats]:
        """(clusters, groups) the ends of the shares' 95 % intervals.

        They are Clopper and Pearson's, at the effective sizes.
        """
        sizes = self.effective_sizes / self._design_effects(compares=False)
        hits = np.nan_to_num(self.shares) * sizes
        low = special.betaincinv(hits, sizes - hits + 1, 0.025)
        high = special.betaincinv(hits + 1, sizes - hits, 0.975)
        return np.nan_to_num(low), np.nan_to_num(high, nan=1)

    @cached_property
    def means(self) -> Means | None:
        values = self.groups.values
        return (
            None if values is None else Means.of(self._members, values, self.weights, self.people)
        )

    @cached_property
    def p_values(self) -> Floats:
        """(clusters, groups + 1) test each share, and last the mean, and correct them together."""
        effects = self._design_effects(compares=True)
        other_sizes = self._effective_sizes(_BESIDE)
        p_values = np.ones((len(self.counts), len(self.sizes) + 1))
        p_values[:, :-1] = fisher_p_values(
            *_whole_counts(self.shares, self.effective_sizes / effects),
            *_whole_counts(self.shares_elsewhere, other_sizes / effects),
        )
        if self.means:
            p_values[:, -1] = self.means.p_values
        tested = np.append((self.sizes > 0) & (other_sizes > 0), self.means is not None)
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
        included = self.weights > 0
        copies = np.zeros_like(included)
        if len(self.texts):
            texts = list(compress(self.texts, included))
            if (pooling := self.base.pooling) is not None and not self._divides_people:
                answers = np.split(pooling.indices, pooling.indptr[1:-1])
                texts = [
                    "".join(self.texts[row] for row in own) for own in compress(answers, included)
                ]
            # That many answer one question with "Nothing", and not the other, makes no copies.
            labels = self.base.of_answers(self.groups.labels)
            copies[included] = find_copies(texts, labels[included])
        return copies

    @cached_property
    def rest_on_copies(self) -> Bools:
        """(clusters, groups + 1) the marks that would be chance without the copies."""
        is_marked = self.p_values <= LEVEL
        if not is_marked.any() or not self.copies.any():
            return np.zeros_like(is_marked)
        clustering = replace(self.clustering, memberships=self.memberships)
        without = ByGroup(clustering, self.groups, Base(self.weights * ~self.copies)).p_values
        # A mark that was only just made is tipped by any few rows, be they copies or not.
        return is_marked & (without > LEVEL) & (without > 2 * self.p_values)

    @property
    def notices(self) -> tuple[str, ...]:
        notices = (*self.groups.notices, *self.copy_notices)
        if self.lacks_questions and not self.base.size:
            notices += ("No question was asked all along. Choose one question.",)
        return notices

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
    def _divides_people(self) -> bool:
        """Whether one person's answers differ in their groups, as they do by question."""
        labels = self.groups.labels
        differs = self.base.of_answers(labels) != labels
        return bool(differs[self.base.of_answers(self.base.included)].any())

    @cached_property
    def _members(self) -> Rows:
        """(clusters, documents)"""
        return sp.csr_matrix(self.memberships, dtype=int).T

    def _totals(self, amounts: np.ndarray, side: int) -> Floats:
        """(groups,) add up the amounts of the documents on one side."""
        marks = self.groups.sides[side]
        return np.bincount(self.groups.labels, amounts, len(marks)) @ sp.csr_matrix(marks)

    def _in_cells(self, amounts: np.ndarray, side: int) -> np.ndarray:
        """(clusters, groups) add up the amounts of the members on one side."""
        marks = self.groups.sides[side]
        has_label = sp.identity(len(marks), int, "csr")[self.groups.labels]
        return (self._members.multiply(amounts) @ has_label @ sp.csr_matrix(marks)).toarray()

    def _shares(self, side: int) -> Floats:
        weights = self.weights
        return _ratio(self._in_cells(weights, side), self._totals(weights, side)).clip(0, 1)

    def _effective_sizes(self, side: int) -> Floats:
        weights = self.weights
        return _ratio(self._totals(weights, side) ** 2, self._totals(weights**2, side), 0)

    def _design_effects(self, compares: bool) -> Floats:
        """(clusters, groups) how much more each share, or difference, varies than Kish's size says.

        That of a small cluster of heavy documents does, and one in which people count repeatedly.
        """
        weights = self.weights
        share = _ratio(self._members @ weights, weights.sum()).clip(0, 1)
        heavy = _ratio(self._members @ weights**2, weights @ weights)
        spreads = heavy * (1 - share) ** 2 + (1 - heavy) * share**2
        effects = np.fmax(_ratio(spreads, share * (1 - share)), 1)
        effects = np.outer(effects, np.ones(len(self.sizes)))
        for group in np.flatnonzero(self.sizes) if self.people is not None else ():
            own, other = (
                weights * side[:, group][self.groups.labels] for side in self.groups.sides
            )
            other *= compares
            factors = own / own.sum() - other / (other.sum() or 1)
            shares = self._members @ (own + other) / (own + other).sum()
            effects[:, group] *= design_effects(self._members, factors, shares, self.people)
        return effects


def of_one_tone(clustering: Clustering, kinds: Floats, tone: str) -> Clustering:
    """Keep the memberships with one of the `COUNTED_TONES`. `kinds` are those of `tone_kinds`."""
    has_tone = kinds == (1 if tone == "praise" else -1)
    return replace(clustering, memberships=clustering.memberships & has_tone)


def _whole_counts(shares: Floats, sizes: Floats) -> tuple[Ints, Ints]:
    """Give the hits and the sizes of samples of equal weights that would tell as much."""
    whole = np.rint(sizes)
    return np.rint(np.nan_to_num(shares) * whole).astype(int), whole.astype(int)


def _ratio(above: Floats, below: Floats | float, otherwise: float = np.nan) -> Floats:
    """Divide where there is something to divide by."""
    return np.where(below > 0, above / np.where(below > 0, below, 1), otherwise)
