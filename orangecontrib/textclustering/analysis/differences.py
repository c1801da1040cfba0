"""The differences between groups that are more than chance, in plain words."""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Bools
from ..base.wording import percent
from ..clusters.tones import JUDGED_BY_PROGRAM
from .groups import COUNTED_TONES, MISSING, ByGroup, Groups

#: What a sentence calls a cluster, by the tone that is counted.
_SUBJECTS = {"": "“{}”", "complaint": "a complaint about “{}”", "praise": "praise for “{}”"}
#: How a sentence says where documents are, by the kind of the groups.
_PLACES = {"number": "where {} is {}", "ticks": "with {1} ticked", "question": "under “{1}”"}
_OTHERS = {
    "wave": "the wave before",
    "time": "the other periods",
    "ticks": "those without that tick",
    "question": "the other questions",
}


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
        members = found.documents(self.cluster)
        if self.group is None and found.means:
            is_beyond = np.greater if self.is_higher else np.less
            return members & is_beyond(np.asarray(found.groups.values), found.means.overall)
        return members & found.groups.documents(self.group or 0)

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
        name = _SUBJECTS[found.tone].format(found.clustering.names[cluster])
        if group is None:
            assert found.means is not None
            text = (
                f"{'with' if found.tone else 'in'} {name}, {found.groups.title} is "
                f"{'higher' if self.is_higher else 'lower'}: "
                f"{found.means.means[cluster]:,.2f} on average, against "
                f"{found.means.overall:,.2f} overall"
            )
        else:
            *outer, inner = _places(found.groups, group)
            others = "of the others"
            if found.groups.columns[-1].kind == "wave":
                others = _places(found.groups, group - 1)[-1]
            text = (
                f"{name} is {'more' if self.is_higher else 'less'} common {inner}: "
                f"{percent(found.shares[cluster, group])} {found.worded('of those documents')}, "
                f"against {percent(found.shares_elsewhere[cluster, group])} {others}"
            )
            for place in outer:
                text = f"{place}, {text} there"
        if self.rests_on_copies:
            text += ". Without the copies of rows, this may be chance"
        return f"{text[0].upper()}{text[1:]}."


def differences(found: ByGroup) -> list[Difference]:
    """List each cluster's surest difference, then the rest, and last those of missing values."""
    inner = found.groups.columns[-1]
    n_groups = np.sign(found.sizes).reshape(-1, len(inner.names)).sum(axis=1)
    # Of two groups that are compared with each other, one's more is the other's less.
    is_pair = (n_groups == 2).repeat(len(inner.names)) & (inner.kind not in ("wave", "ticks"))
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
    sentences = [found.worded("One document can be in several clusters."), marks_legend(found)]
    if found.base.is_weighted:
        sentences.insert(0, "Shares are weighted, and counts are not.")
    if found.people is not None:
        sentences.append("The tests allow for people who have several rows.")
    if found.tone:
        sentences += [f"This counts only {COUNTED_TONES[found.tone]}.", JUDGED_BY_PROGRAM]
    return " ".join(sentences)


def marks_legend(found: ByGroup) -> str:
    *outer, inner = found.groups.columns
    others = _OTHERS.get(inner.kind)
    if outer:
        others = f"{others or 'the rest'} with the same {outer[0].title}"
    text = f"▲ and ▼ mark what differs from {others or 'the other groups'} by more than chance."
    if found.lacks_questions:
        has_waves = any(each.kind == "wave" for each in found.groups.columns)
        text += f" Only the questions asked in every {'wave' if has_waves else 'period'} count."
    return text


def _places(groups: Groups, group: int) -> list[str]:
    """Say where a group's documents are in each column."""
    return [
        _PLACES.get(column.kind, "in {1}").format(column.title, name)
        for column, name in groups.parts_of(group)
    ]
