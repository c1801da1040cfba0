"""All that a workbook or a page tells."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ...base.clustering import Clustering
from ...base.progress import Progress, part
from ...base.versions import versions
from ...clusters.model import Cluster
from ...clusters.results import PlacedDocuments
from ...naming import suggest_names
from ...naming.quotes import summarize
from ..groups import ByGroup, Groups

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

    def without(self, texts: set[str]) -> "Report":
        """With some phrases and quotes left out."""
        phrases, quotes = (
            {id_: [text for text in own if text not in texts] for id_, own in each.items()}
            for each in (self.phrases, self.quotes)
        )
        return replace(self, phrases=phrases, quotes=quotes)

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
