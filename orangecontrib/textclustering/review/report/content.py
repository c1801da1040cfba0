"""All that a workbook or a page tells."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ...base.clustering import Clustering, free_names
from ...base.progress import Progress, part
from ...base.versions import versions
from ...clusters.model import Cluster
from ...clusters.results import PlacedDocuments
from ...naming import suggest_names
from ...naming.quotes import summarize
from ..groups import ByGroup, Groups
from .masking import mask_contacts

_PHRASES = 6


@dataclass(frozen=True, eq=False)
class Report:
    title: str
    result: PlacedDocuments
    #: By the id of each cluster at the top. These are all that a summary has of the documents.
    phrases: dict[int, list[str]]
    quotes: dict[int, list[str]]
    #: How the clusters were made.
    method: Mapping[str, str]
    groups: Groups | None = None
    #: The user's own columns: each is a heading and its cells.
    columns: Sequence[tuple[str, Sequence[Any]]] = field(default=())
    #: For the review: the names of the groups in each column that could be chosen for `groups`.
    group_names: Mapping[str, Sequence[str]] = field(default_factory=dict)

    @classmethod
    def of(
        cls, title: str, result: PlacedDocuments, method: Mapping[str, str], progress: Progress
    ) -> "Report":
        documents, naming, ids = result.texts, result.cluster_model.naming, result.ids or []
        names = suggest_names(documents, result.memberships, naming, part(progress, 0, 0.4))
        summaries = summarize(documents, result.memberships, part(progress, 0.4, 1))
        phrases = {id_: name.key_phrases[:_PHRASES] for id_, name in zip(ids, names, strict=True)}
        quotes = {
            id_: [quote.text for quote in own] for id_, own in zip(ids, summaries, strict=True)
        }
        return cls(title, result, phrases, quotes, {**method, "Exported with": versions()})

    def reviewed_texts(self) -> list[str]:
        """List every text that a user can take out with `without`."""
        clusters = self.result.cluster_model.clusters
        return [
            *(text for cluster in clusters for text in (cluster.name, *self.texts_of(cluster))),
            *(name for names in self.group_names.values() for name in names),
            *self.method.values(),
        ]

    def texts_of(self, cluster: Cluster) -> list[str]:
        """List what a page shows under a cluster's name: its quotes, phrases and note."""
        texts = (*self.quotes.get(cluster.id, ()), *self.phrases.get(cluster.id, ()), cluster.note)
        return [text for text in texts if text]

    def without(self, texts: set[str]) -> "Report":
        """Leave some texts out. A cluster or a group that loses its name gets a number."""
        method = {key: value for key, value in self.method.items() if value not in texts}
        report = self._reworded(lambda text: "" if text in texts else text)
        return replace(report, method=method)._without_groups(texts)

    def masked(self) -> "Report":
        """Hide e-mail addresses and telephone numbers, as a summary page does."""
        groups = self.groups
        names = groups.names if groups is not None and groups.kind == "category" else []
        # Bare digits in a column to group by are the numbers of stores, wards and the like.
        contacts = {name for name in names if mask_contacts(name) != name and not name.isdigit()}
        return self._reworded(mask_contacts)._without_groups(contacts)

    def _reworded(self, reword: Callable[[str], str]) -> "Report":
        """Change every name, note, phrase and quote. An empty text stands for none."""

        def lists(by_id: dict[int, list[str]]) -> dict[int, list[str]]:
            return {id_: list(filter(None, map(reword, own))) for id_, own in by_id.items()}

        model = self.result.cluster_model
        names = free_names(
            [reword(each.name) or f"Cluster {n}" for n, each in enumerate(self.clusters, 1)]
        )
        for cluster, name in zip(self.clusters, names, strict=True):
            if (name, reword(cluster.note)) != (cluster.name, cluster.note):
                model = model.changed(cluster.id, name=name, note=reword(cluster.note))
        result = self.result if model is self.result.cluster_model else self.result.under(model)
        return replace(self, result=result, phrases=lists(self.phrases), quotes=lists(self.quotes))

    def _without_groups(self, hidden: set[str]) -> "Report":
        if self.groups is None:
            return self
        names = [
            f"Group {number}" if name in hidden else name
            for number, name in enumerate(self.groups.names, 1)
        ]
        return replace(self, groups=replace(self.groups, names=names))

    @cached_property
    def clusters(self) -> list[Cluster]:
        """Of all levels: the largest first, and each before its children."""
        model = self.result.cluster_model
        sizes = dict(
            zip(
                (c.id for c in model.clusters),
                self.result.showing(list(model.clusters)).sizes,
                strict=True,
            )
        )

        def below(id_: int | None) -> list[Cluster]:
            children = sorted(model.children(id_), key=lambda cluster: -sizes[cluster.id])
            return [each for child in children for each in (child, *below(child.id))]

        return below(None)

    @cached_property
    def everything(self) -> Clustering:
        """The documents of `clusters`."""
        return self.result.showing(self.clusters)

    @cached_property
    def top(self) -> Clustering:
        return self.result.showing([cluster for cluster in self.clusters if cluster.parent is None])

    @cached_property
    def by_group(self) -> ByGroup | None:
        return None if self.groups is None else ByGroup(self.top, self.groups)
