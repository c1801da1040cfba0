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
    is_higher: bool
    #: Whether it may be chance without the copies of rows.
    rests_on_copies: bool

    @property
    def is_an_absence(self) -> bool:
        return self.group is not None and not self.is_higher

    @property
    def is_of_missing(self) -> bool:
        """Whether the group is that of the documents with no value."""
        parts = [] if self.group is None else self.found.groups.parts_of(self.group)
        return any(name == MISSING for _, name in parts)

    @property
    def documents(self) -> Bools:
        """(documents,) the cluster's members in the group, or on its side of the overall mean."""
        found = self.found
        members = found.clustering.memberships[:, self.cluster] & found.base.included
        if self.group is None and found.means:
            is_beyond = np.greater if self.is_higher else np.less
            return members & is_beyond(np.asarray(found.groups.values), found.means.overall)
        return members & (found.groups.labels == self.group)

    @property
    def place(self) -> str:
        """Say which of the cluster's members the `documents` are: "in North"."""
        groups = self.found.groups
        if self.group is None:
            return f"where {groups.title} is {'above' if self.is_higher else 'below'} the mean"
        return ", ".join(_places(groups, self.group))

    @property
    def text(self) -> str:
        found, cluster, group = self.found, self.cluster, self.group
        name = f"“{found.clustering.names[cluster]}”"
        if group is None:
            assert found.means is not None
            text = (
                f"In {name}, {found.groups.title} is {'higher' if self.is_higher else 'lower'}: "
                f"{found.means.means[cluster]:,.2f} on average, against "
                f"{found.means.overall:,.2f} overall"
            )
        else:
            *outer, inner = _places(found.groups, group)
            text = (
                f"{name} is {'more' if self.is_higher else 'less'} common {inner}: "
                f"{percent(found.shares[cluster, group])} of those documents, against "
                f"{percent(found.shares_elsewhere[cluster, group])} of the others"
            )
            for place in outer:
                text = f"{place[0].upper()}{place[1:]}, {text} there"
        if self.rests_on_copies:
            return f"{text}. Without the copies of rows, this may be chance."
        return f"{text}."


def differences(found: ByGroup) -> list[Difference]:
    """List each cluster's surest difference, then the rest, and last those of missing values."""
    is_pair = found.groups.sum_beside(np.sign(found.sizes)) == 1  # one's more is the other's less
    marks = np.column_stack((np.where(is_pair, found.marks > 0, found.marks), found.mean_marks))
    cells = np.argwhere(marks)[np.argsort(found.p_values[marks != 0], kind="stable")]
    firsts: dict[int, Difference] = {}
    rest, last = [], []
    for cluster, column in cells.tolist():
        group = column if column < len(is_pair) else None
        is_higher = marks[cluster, column] > 0
        each = Difference(found, cluster, group, is_higher, found.rest_on_copies[cluster, column])
        if each.is_of_missing:
            last.append(each)
        elif firsts.setdefault(cluster, each) is not each:
            rest.append(each)
    return [*firsts.values(), *rest, *last]


def in_words(found: ByGroup, count: int = 50) -> list[str]:
    """Give a sentence for each of the first differences, and say how many there are beyond."""
    listed = differences(found)[:count]
    return [each.text for each in listed] + further(found, len(listed))


def further(found: ByGroup, n_listed: int) -> list[str]:
    """Give any sentence that must end a list of some of the differences."""
    if n_others := len(differences(found)) - n_listed:
        return [f"Further differences, marked ▲ or ▼: {n_others:,}."]
    return [] if n_listed else ["No difference is more than chance."]


def legend(found: ByGroup) -> str:
    """Say how a table of the shares is read."""
    parts = found.groups.parts
    others = f"the rest with the same {parts[0].title}" if parts else "the other groups"
    text = (
        "A document counts in each of its clusters. "
        f"▲ and ▼ mark what differs from {others} by more than chance."
    )
    return f"Shares are weighted, and counts are not. {text}" if found.base.is_weighted else text


def _places(groups: Groups, group: int) -> list[str]:
    """Say where a group's documents are in each column."""
    return [
        f"where {column.title} is {name}" if column.kind == "number" else f"in {name}"
        for column, name in groups.parts_of(group)
    ]
