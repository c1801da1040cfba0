"""The differences between groups that are more than chance, in plain words."""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Bools
from ..base.wording import percent
from .groups import MISSING, ByGroup, Groups


@dataclass(frozen=True, eq=False)
class Difference:
    """A cluster's share of a group, or its mean, that stands out."""

    found: ByGroup
    cluster: int
    #: None for the mean.
    group: int | None

    @property
    def is_higher(self) -> bool:
        if self.group is None:
            return bool(self.found.mean_marks[self.cluster] > 0)
        return bool(self.found.marks[self.cluster, self.group] > 0)

    @property
    def rests_on_copies(self) -> bool:
        column = -1 if self.group is None else self.group
        return bool(self.found.rest_on_copies[self.cluster, column])

    @property
    def is_of_missing(self) -> bool:
        """Whether the group is that of the documents with no value."""
        parts = [] if self.group is None else self.found.groups.parts_of(self.group)
        return any(groups.names[group] == MISSING for groups, group in parts)

    @property
    def documents(self) -> Bools:
        """(documents,) the cluster's members in the group, or on its side of the overall mean."""
        found = self.found
        members = found.clustering.memberships[:, self.cluster] & found.base.included
        if self.group is not None:
            return members & (found.groups.labels == self.group)
        assert found.means is not None
        assert found.groups.values is not None
        distances = found.groups.values - found.means.overall
        return members & (distances > 0 if self.is_higher else distances < 0)

    @property
    def place(self) -> str:
        """Say which of the cluster's members the `documents` are: "in North"."""
        groups = self.found.groups
        if self.group is None:
            return f"where {groups.title} is {'above' if self.is_higher else 'below'} the mean"
        return ", ".join(_place(*part) for part in groups.parts_of(self.group))

    @property
    def text(self) -> str:
        claim = self._of_mean() if self.group is None else self._of_share(self.group)
        return claim + " Without the copies of rows, this may be chance." * self.rests_on_copies

    def _of_mean(self) -> str:
        found = self.found
        assert found.means is not None
        return (
            f"In “{found.clustering.names[self.cluster]}”, {found.groups.title} is "
            f"{'higher' if self.is_higher else 'lower'}: {found.means.means[self.cluster]:,.2f} "
            f"on average, against {found.means.overall:,.2f} overall."
        )

    def _of_share(self, group: int) -> str:
        found = self.found
        *outer, inner = (_place(*part) for part in found.groups.parts_of(group))
        opening = "".join(f"{place[0].upper()}{place[1:]}, " for place in outer)
        return (
            f"{opening}“{found.clustering.names[self.cluster]}” is "
            f"{'more' if self.is_higher else 'less'} common {inner}: "
            f"{percent(found.shares[self.cluster, group])} of those documents, against "
            f"{percent(found.shares_elsewhere[self.cluster, group])} of the others"
            f"{' there' * bool(outer)}."
        )


def differences(found: ByGroup) -> list[Difference]:
    """List each cluster's surest difference, then the rest, and last those of missing values."""
    is_used = (found.sizes > 0).astype(int)
    is_pair = found.groups.sum_beside(is_used) == 1  # one's more is the other's less
    of_shares = np.where(is_pair, found.marks > 0, found.marks != 0)
    worth_saying = np.column_stack((of_shares, found.mean_marks != 0))
    cells = np.argwhere(worth_saying)[np.argsort(found.p_values[worth_saying], kind="stable")]
    firsts: dict[int, Difference] = {}
    rest, last = [], []
    for cluster, group in cells.tolist():
        each = Difference(found, cluster, group if group < len(is_used) else None)
        if each.is_of_missing:
            last.append(each)
        elif firsts.setdefault(cluster, each) is not each:
            rest.append(each)
    return [*firsts.values(), *rest, *last]


def in_words(found: ByGroup, count: int = 50) -> list[str]:
    """Give a sentence for each of the first differences, and say how many there are beyond."""
    listed = differences(found)
    lines = [each.text for each in listed[:count]]
    if len(listed) > count:
        lines.append(f"And {len(listed) - count:,} more, marked ▲ or ▼.")
    return lines or ["No difference is more than chance."]


def legend(found: ByGroup) -> str:
    """Say how a table of the shares is read."""
    weighted = "Shares are weighted, and counts are not. " * found.base.is_weighted
    others = "the other groups"
    if found.groups.parts:
        others = f"the rest with the same {found.groups.parts[0].title}"
    return (
        f"{weighted}A document counts in each of its clusters. "
        f"▲ and ▼ mark what differs from {others} by more than chance."
    )


def _place(groups: Groups, group: int) -> str:
    where = f"where {groups.title} is" if groups.kind == "number" else "in"
    return f"{where} {groups.names[group]}"
