"""All that a workbook or a page tells."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..analysis.groups import MISSING, ByGroup, Groups
from ..base.arrays import Bools, Floats
from ..base.clustering import Clustering, free_names
from ..base.progress import Progress, part
from ..base.versions import versions
from ..clusters.bases import Base
from ..clusters.explanations import needs_teaching
from ..clusters.model import Cluster
from ..clusters.results import ClusteredDocuments
from ..clusters.shares import base_of
from ..naming.quotes import Passage
from . import findings
from .findings import Finding
from .masking import mask_contacts
from .quoting import Quotations

_PHRASES = 6
#: Up to so many bare digits in a column to group by are the number of a store, a ward or the like.
_DIGITS_OF_A_STORE = 8
_QUOTES = 3  # of a cluster, or of a finding


@dataclass(frozen=True, eq=False)
class Report:
    title: str
    result: ClusteredDocuments
    #: By the id of each cluster at the top.
    phrases: dict[int, list[str]]
    quotes: dict[int, list[str]]
    #: How the clusters were made.
    method: Mapping[str, str]
    quoter: Quotations
    groups: Groups | None = None
    #: The user's own columns: each is a heading and its cells.
    columns: Sequence[tuple[str, Sequence[Any]]] = field(default=())
    #: (documents,) survey weights.
    weights: Floats | None = None
    without_non_answers: bool = False
    #: The quotes that the user has chosen: each is the id of a cluster and the key of a passage.
    chosen: frozenset[tuple[int, int]] = frozenset()
    #: The texts that the user has taken out. A cluster or a group then has a number for its name.
    removed: frozenset[str] = frozenset()
    #: Whether e-mail addresses and telephone numbers are hidden, as on a summary page.
    is_masked: bool = False

    @classmethod
    def of(
        cls, title: str, result: ClusteredDocuments, method: Mapping[str, str], progress: Progress
    ) -> "Report":
        top, ids = result.cluster_model.children(None), result.ids or []
        names = result.suggested_names(top, part(progress, 0, 0.6))
        phrases = {id_: name.key_phrases[:_PHRASES] for id_, name in zip(ids, names, strict=True)}
        quoter, quotes = Quotations(result), {}
        for done, id_ in enumerate(ids):
            progress(0.6 + 0.4 * done / len(ids))
            quotes[id_] = [passage.text for passage in quoter.best(id_, None, _QUOTES)]
        method = {**method, "Exported with": versions()}
        return cls(title, result, phrases, quotes, method, quoter)

    def weighted(self, weights: Floats | None, source: str) -> "Report":
        """Use survey weights, and say in the method where they come from."""
        if weights is None:
            return self
        return replace(self, weights=weights, method={"Weights": f"From {source}", **self.method})

    # The clusters and their figures

    @cached_property
    def base(self) -> Base:
        return base_of(self.result, self.weights, not self.without_non_answers)

    @cached_property
    def clusters(self) -> list[Cluster]:
        """Of all levels: the largest share first, and each before its children."""
        model = self.result.cluster_model
        shares = self.base.shares(self.result.showing(list(model.clusters)).memberships)
        share_of = dict(zip((c.id for c in model.clusters), shares.round(12), strict=True))

        def below(id_: int | None) -> list[Cluster]:
            children = sorted(model.children(id_), key=lambda cluster: -share_of[cluster.id])
            return [each for child in children for each in (child, *below(child.id))]

        return below(None)

    @cached_property
    def tops(self) -> list[Cluster]:
        return [cluster for cluster in self.clusters if cluster.parent is None]

    @cached_property
    def names(self) -> dict[int | None, str]:
        """By id, as they are shown."""
        wishes = [self.shown(c.name) or f"Cluster {n}" for n, c in enumerate(self.clusters, 1)]
        return dict(zip((c.id for c in self.clusters), free_names(wishes), strict=True))

    @cached_property
    def everything(self) -> Clustering:
        """The documents of `clusters`."""
        return replace(self.result.showing(self.clusters), names=list(self.names.values()))

    @cached_property
    def top(self) -> Clustering:
        """The documents of `tops`."""
        return replace(self.result.showing(self.tops), names=[self.names[c.id] for c in self.tops])

    @cached_property
    def figures(self) -> pd.DataFrame:
        """Has a row for each of `clusters`, with its `shares`, and any `tone_shares`."""
        frame = self.result.shares(self.weights, **self._options(self.clusters))
        if self.result.has_tones:
            tones = self.result.tone_shares(self.weights, **self._options(self.clusters))
            frame[tones.columns] = tones
        return frame

    @cached_property
    def top_figures(self) -> pd.DataFrame:
        """The `shares` of `tops`."""
        return self.result.shares(self.weights, **self._options(self.tops))

    def _options(self, clusters: list[Cluster]) -> dict[str, Any]:
        return {"non_answers": not self.without_non_answers, "clusters": [c.id for c in clusters]}

    @property
    def is_measured(self) -> bool:
        return "corrected" in self.top_figures and bool(self.top_figures.corrected.notna().any())

    @property
    def status(self) -> str:
        """Says whether the counts have been checked."""
        return str(self.top_figures.attrs["status"])

    @cached_property
    def tones(self) -> Floats | None:
        """(documents, tops) from -1 for a complaint to 1 for praise, and NaN outside."""
        return self.result.tones_of([c.id for c in self.tops]) if self.result.has_tones else None

    def share_of(self, documents: Bools) -> float:
        return float(self.base.shares(documents[:, None])[0])

    @cached_property
    def unclustered(self) -> Bools:
        """(documents,) those of the base that are in no cluster."""
        return ~self.top.memberships.any(axis=1) & self.base.included

    @cached_property
    def by_group(self) -> ByGroup | None:
        if self.groups is None:
            return None
        documents = self.result.texts
        texts = documents.texts if documents.are_prose else ()
        return ByGroup(self.top, self._shown_groups(self.groups), self.base, texts)

    @property
    def notices(self) -> tuple[str, ...]:
        """What the one who exports should be told."""
        return () if self.by_group is None else self.by_group.notices

    @cached_property
    def findings(self) -> list[Finding]:
        """The main ones. Which they are does not depend on what is removed or masked."""
        poor = needs_teaching(self.top_figures)
        skipped = np.array([bool(each.kind) or each.name in poor for each in self.tops])
        others = [] if self.by_group is None else findings.of_groups(self.by_group, skipped)
        if self.tones is not None:
            others += findings.of_tones(self.top, self.base, self.tones, skipped)
        largest = findings.of_sizes(self.top, self.base, self.top_figures, skipped)
        return largest[: 1 if others else None] + others

    # The user's texts

    def shown(self, text: str) -> str:
        """Give a text as it is handed over. One that was removed is empty."""
        if text in self.removed:
            return ""
        return mask_contacts(text) if self.is_masked else text

    def phrases_of(self, cluster: Cluster) -> list[str]:
        return self._all_shown(self.phrases.get(cluster.id, ()))

    def quotes_of(self, cluster: Cluster) -> list[str]:
        """Those that the user has chosen come first."""
        chosen = (passage.text for passage in self.chosen_for(cluster))
        return self._all_shown([*chosen, *self.quotes.get(cluster.id, ())])

    def quotes_behind(self, finding: Finding) -> list[str]:
        """A quote that is removed gets no successor, which the user would not have seen."""
        cluster = self.tops[finding.cluster]
        chosen = [each.text for each in self.chosen_for(cluster) if finding.documents[each.row]]
        return self._all_shown([*chosen, *self.usual_quotes(finding)])

    def usual_quotes(self, finding: Finding) -> list[str]:
        id_ = self.tops[finding.cluster].id
        if not finding.place:
            return self.quotes[id_]
        among = finding.documents if finding.clearest is None else finding.clearest
        return [each.text for each in self.quoter.best(id_, among, _QUOTES, finding.tone)]

    def chosen_for(self, cluster: Cluster) -> list[Passage]:
        keys = [key for id_, key in self.chosen if id_ == cluster.id and cluster.parent is None]
        return self.quoter.with_keys(cluster.id, keys)

    @property
    def shown_method(self) -> dict[str, str]:
        return {heading: text for heading, text in self.method.items() if text not in self.removed}

    def _all_shown(self, texts: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(filter(None, map(self.shown, texts))))

    def _shown_groups(self, groups: Groups) -> Groups:
        if groups.parts:
            return Groups.crossed(*map(self._shown_groups, groups.parts))

        def is_hidden(name: str) -> bool:
            may_be_contact = groups.kind == "category"
            if name.isdigit():
                may_be_contact = len(name) > _DIGITS_OF_A_STORE
            is_changed = self.shown(name) != name if may_be_contact else name in self.removed
            return is_changed and name != MISSING

        names = [
            f"Group {n}" if is_hidden(name) else name for n, name in enumerate(groups.names, 1)
        ]
        return replace(groups, names=names)
