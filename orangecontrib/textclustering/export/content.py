"""All that a workbook or a page tells."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..analysis.charts import Chart, groups_chart, share_charts, time_chart
from ..analysis.differences import Difference, differences
from ..analysis.groups import COUNTED_TONES, MISSING, ByGroup, Groups, of_one_tone
from ..analysis.nouns import Nouns
from ..base.arrays import Bools, Floats, Ints, largest
from ..base.clustering import Clustering, free_names, shared_counts
from ..base.errors import InputError
from ..base.progress import Progress, part, tracked
from ..base.versions import versions
from ..clusters.assisting import summaries
from ..clusters.bases import Base
from ..clusters.explanations import needs_teaching
from ..clusters.model import Cluster
from ..clusters.names import suggested_names
from ..clusters.placement import Placement
from ..clusters.shares import base_of, share_table
from ..clusters.tones import JUDGED_BY_PROGRAM, tone_shares
from ..text.masking import mask_contacts
from . import findings
from .findings import Finding
from .quoting import ClusterQuoter, Quotation
from .rare_words import RareWords

_PHRASES = 6
_OVERLAPS = 8
#: Up to so many bare digits in a column to group by are the number of a store, a ward or the like.
_DIGITS_OF_A_STORE = 8


class Overlap(NamedTuple):
    first: Cluster
    second: Cluster
    #: (documents,) those of the base that are in both.
    documents: Bools
    quotes: list[Quotation]


@dataclass(frozen=True, eq=False)
class Report:
    """The fields without a default take long to make. Change the others with `replace`."""

    title: str
    result: Placement
    #: How the clusters were made.
    method: Mapping[str, str]
    #: By the id of each cluster at the top.
    phrases: dict[int, list[str]]
    quoters: dict[int, ClusterQuoter]
    quotes: dict[int, list[Quotation]]
    groups: Groups | None = None
    #: The user's own columns: each is a heading and its cells.
    columns: Sequence[tuple[str, Sequence[Any]]] = ()
    #: (documents,) survey weights.
    weights: Floats | None = None
    without_non_answers: bool = False
    #: Of a study, the one question to report on. By default, there are all together and then each.
    question: str = ""
    #: "complaint" or "praise", if only those are counted by group.
    tone: str = ""
    #: The words for clusters and documents, on the page and in the charts.
    nouns: Nouns = field(default_factory=Nouns)
    #: The quotes that the user has chosen: each is the id of a cluster and the key of a passage.
    chosen: frozenset[tuple[int, int]] = frozenset()
    #: The texts that the user has taken out. A cluster or a group then has a number for its name.
    removed: frozenset[str] = frozenset()
    #: Whether contact details are masked, and names and phrases with a rare word are left out.
    is_summary: bool = False

    @classmethod
    def of(
        cls, title: str, result: Placement, method: Mapping[str, str], progress: Progress
    ) -> "Report":
        tops = result.model.children(None)
        names = suggested_names(result, tops, part(progress, 0, 0.6))
        phrases = {c.id: name.key_phrases[:_PHRASES] for c, name in zip(tops, names, strict=True)}
        quoters, quotes = {}, {}
        for cluster in tracked(tops, part(progress, 0.6, 1), 1):
            quoters[cluster.id] = quoter = ClusterQuoter(result, cluster)
            quotes[cluster.id] = quoter.usual(np.ones(len(result.memberships), bool))
        if result.model.helpers:
            method = {**method, "Language model": result.model.help_statement}
        return cls(title, result, {**method, "Exported with": versions()}, phrases, quoters, quotes)

    def weighted(self, weights: Floats | None, source: str) -> "Report":
        """Use survey weights, and say in the method where they come from."""
        if weights is None:
            return self
        return replace(self, weights=weights, method={"Weights": f"From {source}", **self.method})

    # The clusters and their figures

    @cached_property
    def base(self) -> Base:
        return base_of(self.result, self.weights, not self.without_non_answers, self.question)

    @cached_property
    def weights_in_base(self) -> Floats:
        """(documents,) in a study, each answer has the weight of its respondent."""
        return self.base.of_answers(self.base.weights)

    @cached_property
    def included(self) -> Bools:
        return self.weights_in_base > 0

    @property
    def has_own_base(self) -> bool:
        """Whether some documents count more than others."""
        return self.base.is_weighted or not self.included.all()

    @cached_property
    def worded(self) -> Nouns:
        """Puts the nouns in a sentence about shares."""
        return self.nouns.counting(self.base)

    @cached_property
    def by_question(self) -> list["Report"]:
        """A report on each question that anybody has answered, unless one is chosen."""
        questions = self.result.questions
        if questions is None or self.question:
            return []
        others = (
            [each for each in self.groups.columns if each.kind != "question"] if self.groups else []
        )
        groups = reduce(Groups.crossed, others) if others else None
        return [
            replace(self, question=name, groups=groups)
            for name in questions.names
            if self.included[questions.answers_to(name)].any()
        ]

    @cached_property
    def figures(self) -> pd.DataFrame:
        """The `shares` and any `tone_shares` of the clusters of all levels, by id."""
        ids = [cluster.id for cluster in self.result.model.clusters]
        frame = share_table(self.result, self.base, ids)
        if self.result.model.has_tones:
            frame = frame.assign(**tone_shares(self.result, self.base, ids))
        return frame.set_axis(ids)

    @cached_property
    def statements(self) -> dict[str, str]:
        """What a reader must know of the figures, by heading."""
        frame = share_table(self.result, self.base)
        found = {
            "Base": self.worded(self.base.statement),
            "Checks": self.nouns(frame.attrs["status"]),
        }
        if self.base.pooling is not None and "status" in self.by_question[0].figures:
            found["Checks"] = "The sample measures each question by itself."
        return found | {"Tones": JUDGED_BY_PROGRAM} if self.result.model.has_tones else found

    def children(self, parent: int | None) -> list[Cluster]:
        """List the largest share first, and last the clusters that have no subject."""
        return sorted(
            self.result.model.children(parent),
            key=lambda cluster: (bool(cluster.kind), -self.figures.share[cluster.id].round(12)),
        )

    def descendants(self, parent: int | None) -> list[Cluster]:
        """List each cluster before its children."""
        return [c for child in self.children(parent) for c in (child, *self.descendants(child.id))]

    @cached_property
    def clusters(self) -> list[Cluster]:
        return self.descendants(None)

    @cached_property
    def tops(self) -> list[Cluster]:
        return self.children(None)

    @cached_property
    def everything(self) -> Clustering:
        return self._clustering(self.clusters)

    @cached_property
    def top(self) -> Clustering:
        return self._clustering(self.tops)

    @cached_property
    def tones(self) -> Floats:
        """(documents, tops) 1 for praise, -1 for a complaint, 0 for neither, or else NaN."""
        return np.column_stack([self.quoters[each.id].kinds for each in self.tops])

    def amount(self, documents: Bools) -> dict[str, float]:
        """Give the count and the share of some documents in the base."""
        count = self.base.counts(documents[:, None])[0]
        return {"count": count, "share": self.base.shares(documents[:, None])[0]}

    @property
    def unclustered(self) -> Bools:
        """(documents,) in a study, the answers of those who have none in any cluster."""
        return self.base.of_answers(~self.base.pooled(self.top.strongest >= 0))

    @cached_property
    def shared(self) -> Ints:
        """(tops, tops) the number of documents of the base that are in both."""
        counted = self.top.memberships[self.included]
        return shared_counts(counted, counted)

    @cached_property
    def overlaps(self) -> list[Overlap]:
        """The largest ones."""
        above = np.triu(self.shared, 1)
        found = []
        for pair in np.argwhere(above)[largest(above[above > 0], _OVERLAPS)]:
            first, second = (self.tops[position] for position in pair)
            documents = self.top.memberships[:, pair].all(axis=1) & self.included
            quotes = self.quoters[first.id].shared_with(self.quoters[second.id], documents)
            found.append(Overlap(first, second, documents, quotes))
        return found

    @cached_property
    def by_group(self) -> ByGroup | None:
        return self._counted_by(self._shown_groups(self.groups)) if self.groups else None

    @cached_property
    def charts(self) -> list[Chart]:
        """The shares, by any tones, by each column of the groups, and over any time."""
        charts = share_charts(self.result, self.base, self.nouns, self.names)
        for groups in self.by_group.groups.columns if self.by_group else ():
            found = self._counted_by(groups)
            charts += (
                [groups_chart(found), time_chart(found)]
                if groups.periods
                else [groups_chart(found)]
            )
        return charts

    def _counted_by(self, groups: Groups) -> ByGroup:
        documents = self.result.texts
        texts = documents.texts if documents.are_prose else ()
        if self.tone and not self.result.model.has_tones:
            raise InputError(
                f"These clusters have no tones, by which to count only {COUNTED_TONES[self.tone]}."
            )
        top = of_one_tone(self.top, self.tones, self.tone) if self.tone else self.top
        last = [place for place, each in enumerate(self.tops) if each.kind]
        found = ByGroup(top, groups, self.base, texts, self.tone, last, self.nouns)
        return found.like_for_like(self.result.questions)

    @property
    def notices(self) -> list[str]:
        """What the one who exports should be told."""
        notices = list(self.by_group.notices) if self.by_group else []
        return [*notices, JUDGED_BY_PROGRAM] if self.result.model.has_tones else notices

    # Findings. Which they are does not depend on what is removed or masked.

    @cached_property
    def skipped(self) -> Bools:
        """(tops,) the clusters with no subject, or measured as poor under any question."""
        poor = {id_ for each in (self, *self.by_question) for id_ in needs_teaching(each.figures)}
        return np.array([bool(each.kind) or each.id in poor for each in self.tops])

    @cached_property
    def differences(self) -> list[Difference]:
        found = differences(self.by_group) if self.by_group else []
        return [each for each in found if not self.skipped[each.cluster]]

    @cached_property
    def findings(self) -> list[Finding]:
        """The main ones. The sizes come last, since the bars show them too."""
        found = findings.of_tones(self.top, self.base, self.tones, self.skipped, self.worded)
        found += findings.of_groups(self.differences)
        sizes = findings.of_sizes(
            self.top, self.base, self.figures.loc[self.top.ids], self.skipped, self.worded
        )
        return found + sizes[:1] if found else sizes

    # The user's texts

    def shown(self, text: str) -> str:
        """Give a text as it is handed over. One that was removed is empty."""
        if text in self.removed:
            return ""
        return mask_contacts(text) if self.is_summary else text

    def shown_name(self, name: str) -> str:
        """Give a name or a phrase as it is handed over. It may be empty."""
        shown = self.shown(name)
        return "" if self.is_summary and self.rare_words.occur_in(shown) else shown

    @cached_property
    def rare_words(self) -> RareWords:
        typed = [self.shown(cluster.name) for cluster in self.clusters if cluster.typed]
        return RareWords(self.result.texts, typed)

    @cached_property
    def names(self) -> dict[int | None, str]:
        """By id, as they are shown."""
        wishes = [self.shown_name(c.name) or f"Cluster {n}" for n, c in enumerate(self.clusters, 1)]
        return dict(zip((c.id for c in self.clusters), free_names(wishes), strict=True))

    @cached_property
    def summaries(self) -> dict[int, str]:
        """By id, what a language model has said of each cluster."""
        scope = "Of all questions: " if self.question else ""
        texts = zip(self.clusters, summaries(self.result, self.clusters), strict=True)
        return {cluster.id: text and scope + text for cluster, text in texts}

    @property
    def shown_method(self) -> dict[str, str]:
        return {heading: text for heading, text in self.method.items() if text not in self.removed}

    def phrases_of(self, cluster: Cluster) -> list[str]:
        return list(filter(None, map(self.shown_name, self.phrases.get(cluster.id, ()))))

    def quotes_of(self, cluster: Cluster) -> list[Quotation]:
        """Those that the user has chosen come first."""
        if cluster.parent is not None:
            return []
        return self.shown_quotes(self.chosen_for(cluster) + self.usual_quotes(cluster))

    def quotes_behind(self, finding: Finding) -> list[Quotation]:
        """A quote that is removed gets no successor, which the user would not have seen."""
        chosen = self.chosen_for(self.result.model[finding.cluster])
        backing = [each for each in chosen if finding.documents[each.row]]
        return self.shown_quotes(backing + self.usual_quotes_behind(finding))

    def usual_quotes(self, cluster: Cluster) -> list[Quotation]:
        """With tones, the commoner tone comes first."""
        figures = self.figures.loc[cluster.id]
        quotes = (
            self.quoters[cluster.id].usual(self.included)
            if self.question
            else self.quotes[cluster.id]
        )
        return sorted(quotes, key=lambda q: -figures.get(f"{q.tone}_share", 0))

    def usual_quotes_behind(self, finding: Finding) -> list[Quotation]:
        quoter = self.quoters[finding.cluster]
        return quoter.best(finding.documents, tone=finding.tone)

    def chosen_for(self, cluster: Cluster) -> list[Quotation]:
        keys = [key for id_, key in self.chosen if id_ == cluster.id]
        quotes = self.quoters[cluster.id].with_keys(keys)
        return [each for each in quotes if self.included[each.row] or not self.question]

    def shown_quotes(self, quotes: Iterable[Quotation]) -> list[Quotation]:
        by_text = {self.shown(quote.text): quote for quote in quotes}
        return [replace(quote, text=text) for text, quote in by_text.items() if text]

    def _clustering(self, clusters: list[Cluster]) -> Clustering:
        return replace(
            self.result.clustering_of(clusters), names=[self.names[c.id] for c in clusters]
        )

    def _shown_groups(self, groups: Groups) -> Groups:
        if groups.parts:
            return Groups.crossed(*map(self._shown_groups, groups.parts))

        def is_hidden(name: str) -> bool:
            may_be_contact = groups.kind in ("category", "ticks", "wave")
            if name.isdigit():
                may_be_contact = len(name) > _DIGITS_OF_A_STORE
            is_changed = self.shown(name) != name if may_be_contact else name in self.removed
            return is_changed and name != MISSING

        names = [
            f"Group {n}" if is_hidden(name) else name for n, name in enumerate(groups.names, 1)
        ]
        return replace(groups, names=names, periods=tuple(names[: len(groups.periods)]))
