"""An input of a comparison: the widget that it comes from, its truth and its clusters."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any

from Orange.data import Table

from ..base.errors import InputError
from ..base.versions import as_record
from ..base.wording import listed
from .building import EMBEDDING_MARK, TERM_MARK
from .read_clusters import ClusterColumns, find_clusterings, single_column
from .soft_columns import soft_memberships
from .truth import are_plainly_labels, may_have_seen

#: The choice of a user who wants no truth, or no clusters of an input. "" is automatic.
NONE = "(none)"
_MOST_COLUMNS = 200


@dataclass(frozen=True)
class Sender:
    """The widget that a table comes from. Outside a canvas, nothing is known of it."""

    title: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    #: Whether a user has given it its title.
    has_own_title: bool = False
    #: Whether it is one of ours or k-Means, rather than one that may only pass clusters on.
    is_known: bool = False
    #: For a widget that only names or edits clusters, the one that it has them from.
    before: "Sender | None" = None

    @property
    def is_renamed(self) -> bool:
        """Whether its title is what a user calls its result."""
        return self.has_own_title and self.is_known

    @property
    def origin(self) -> "Sender":
        """The widget that made the clusters, or one after it that a user has given a title."""
        return self if self.is_renamed or self.before is None else self.before.origin


@dataclass(frozen=True, eq=False)
class Input:
    """A table that a widget has been sent, and what the user has chosen in it.

    Parameters
    ----------
    data : Table
    name : str
        Unlike those of the widget's other inputs.
    sender : Sender
    truth_title, column : str
        The titles of the truth and of the clusters: "" for automatic, or `NONE`.
    guesses : bool
        Whether any column but the truth may be taken for the clusters, if none is a method's.
    """

    data: Table
    name: str
    sender: Sender = Sender()
    truth_title: str = ""
    column: str = ""
    guesses: bool = False

    @cached_property
    def clusterings(self) -> list[ClusterColumns]:
        """All that the table is seen to hold, the likeliest results first."""
        found = find_clusterings(self.data)
        soft = soft_memberships(self.data)
        return found if soft is None else sorted([*found, soft], key=lambda c: not c.is_result)

    @property
    def labels(self) -> dict[str, ClusterColumns]:
        """What could be the truth, by title."""
        return {c.title: c for c in self.clusterings if not c.is_result and c.title != self.column}

    @cached_property
    def truth(self) -> ClusterColumns | None:
        """The chosen labels; else a class, or labels that plainly are such."""
        if self.truth_title == NONE:
            return None
        plain = (each for each in self.labels.values() if are_plainly_labels(each, self.data))
        return self.labels.get(self.truth_title) or next(plain, None)

    @cached_property
    def result(self) -> ClusterColumns | None:
        """The chosen clusters, or else a method's."""
        if self.column == NONE:
            return None
        found = {each.title: each for each in self.clusterings if each is not self.truth}
        likely = (title for title, own in found.items() if own.is_result or own.has_cluster_numbers)
        title = self.column or next(chain(likely, found if self.guesses else ()), None)
        if title is None:
            return None
        if title in found:
            return replace(found[title], is_result=True)
        if title not in self.data.domain:
            raise InputError(f'"{self.name}" has no column "{title}". Choose another.')
        return single_column(self.data.domain[title], is_result=True)

    @property
    def record(self) -> str:
        """The settings of the `result`: those in its columns, or else those of its widget."""
        assert self.result is not None
        own = {"column": self.result.title} | self.sender.origin.settings
        return self.result.settings or as_record(own)


def leak_notices(results: Mapping[str, Input], truth: ClusterColumns) -> list[str]:
    """Warn of those of some results, by name, that may have seen the truth."""
    names = [
        f'"{name}"'
        for name, each in results.items()
        if each.result and may_have_seen(each.result, each.data, truth)
    ]
    notice = (
        f'The truth, "{truth.title}", was among the features of {listed(names)}, or was learnt '
        "from, so those scores may be far too high. Make it the target or a meta with Select "
        "Columns before clustering, and do not use it as codes."
    )
    return [notice] if names else []


def cluster_column_choices(data: Table) -> list[str]:
    """Give the names of the columns that a user may choose as the clusters."""
    return [
        variable.name
        for variable in (*data.domain.metas, *data.domain.variables)
        if variable.attributes.get("cluster-role") in (None, "strongest", "subcluster")
        and variable.attributes.keys().isdisjoint((TERM_MARK, EMBEDDING_MARK))
    ][:_MOST_COLUMNS]
