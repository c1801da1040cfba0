"""Call each input of a comparison by what it ran."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ..analysis.factors import Factors, differing, factors_of, label, phrases
from ..base.clustering import Clustering, free_names
from ..base.versions import as_record, read_record
from .read_clusters import ClusterColumns

BASELINES = ("All in one cluster", "Random")


@dataclass(frozen=True)
class Sender:
    """The widget that a table comes from. Outside a canvas, nothing is known of it."""

    title: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    #: Whether a user has given it its title.
    is_renamed: bool = False
    #: For a widget that only names or edits clusters, the one that it has them from.
    before: "Sender | None" = None

    @property
    def origin(self) -> "Sender":
        """The widget that made the clusters, or one after it that a user has given a title."""
        return self if self.is_renamed or self.before is None else self.before.origin


@dataclass(frozen=True, eq=False)
class Method:
    clustering: Clustering
    #: Short, and unlike the others': "OKM, no overlap".
    name: str
    #: With all that it ran: "OKM (passages, words, informed start, no overlap)".
    label: str
    factors: Factors
    #: Its settings, its seed and the versions.
    record: str
    is_renamed: bool
    #: Whether its strengths say which of a document's clusters is the strongest.
    is_graded: bool


def method_titles(found: Sequence[ClusterColumns], senders: Sequence[Sender]) -> list[str]:
    """Call each input after its widget. Where that has its usual title, such as Cluster Namer, the
    method says more if it is known and tells the input apart."""
    methods = [each.method for each in found]
    return free_names(
        [
            sender.title or method
            if sender.is_renamed or methods.count(method) > 1 or method == each.title
            else method
            for each, method, sender in zip(found, methods, senders, strict=True)
        ],
        BASELINES,
    )


def describe_methods(inputs: Sequence[tuple[ClusterColumns, Sender, Clustering]]) -> list[Method]:
    """Methods of one kind are told apart by their factors, and else by their widgets' titles."""
    origins = [sender.origin for _, sender, _ in inputs]
    titles, all_factors = [], []
    for (columns, _, clustering), origin in zip(inputs, origins, strict=True):
        is_known = columns.method != columns.title
        method = columns.method.split(", ")[0] if is_known else origin.title or columns.title
        titles.append(origin.title if origin.is_renamed else method)
        count = {"number of clusters": f"k = {(clustering.sizes > 0).sum()}"}
        all_factors.append(factors_of(method, read_record(columns.settings)) | count)

    names, labels = [], []
    for number, (title, factors) in enumerate(zip(titles, all_factors, strict=True)):
        alike = [own for own, other in zip(all_factors, titles, strict=True) if other == title]
        # The clusters of one widget may arrive twice, once as they are and once edited.
        is_shared = origins.count(origins[number]) > 1
        widget = inputs[number][1] if is_shared else origins[number]
        shown = (widget.title or title) if alike.count(factors) > 1 else title
        names.append(", ".join([shown, *phrases(factors, differing(alike))]))
        labels.append(label(shown, factors, differing(alike)))
    names, labels = free_names(names, BASELINES), free_names(labels, BASELINES)
    return [
        Method(
            clustering,
            names[number],
            labels[number],
            all_factors[number],
            columns.settings or as_record(origins[number].settings),
            origins[number].is_renamed,
            columns.kind in ("ours", "topics"),
        )
        for number, (columns, _, clustering) in enumerate(inputs)
    ]
