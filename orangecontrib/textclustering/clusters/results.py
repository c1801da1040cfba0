"""Documents in the clusters of a model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Self

import numpy as np

from ..base.archive import write_archive
from ..base.arrays import Bools, Floats, Ints, count_true
from ..base.clustering import Clustering, free_names
from ..base.errors import InputError, warn_of
from ..base.progress import Progress, part, silent
from ..base.saving import replacing
from ..naming import ClusterName, NamingOptions, suggest_names
from ..naming.general import GENERAL_REMARKS, general_remarks
from ..naming.quotes import Quote, summarize
from ..okm.k_means import OverlappingKMeans
from ..text.documents import Documents, Texts
from ..text.passages import Passages
from ..text.search import search
from . import choosing, correcting, editing, known, measuring, shares, tones
from .membership import leaf_memberships, strengths_of
from .model import GENERAL, NO_ANSWERS, Cluster, ClusterModel
from .nodes import Classifier
from .non_answers import find_non_answers
from .scoring import Scores, score_documents

#: A cluster's id or its name.
Which = int | str
#: Row numbers, or a bool for each document.
Rows = Sequence[int] | np.ndarray


@dataclass(frozen=True)
class Description:
    key_phrases: list[str]
    #: Typical, and different from each other.
    quotes: list[Quote]


@dataclass(frozen=True, eq=False)
class ClusteredDocuments(Clustering):
    """Named clusters of documents: those at the top, and the way to all the others.

    Each edit takes ids or names, gives a new result, and renames no other cluster.
    """

    cluster_model: ClusterModel
    #: What each classifier has made of the documents, and what each rule has found.
    scores: Mapping[Classifier, Scores]
    hits: Mapping[str, Bools]
    #: (documents,) by which a user's decisions are known.
    keys: Ints
    #: (documents, leaves)
    leaf_memberships: Bools
    #: None after pickling, which keeps no text.
    documents: Documents | None = None
    #: The estimator that found the first clusters, from a sample of the passages.
    model: OverlappingKMeans | None = None
    #: The `tones`, which a pickle must keep since it has no texts to judge.
    pickled_tones: Floats | None = None

    rename = editing.rename
    annotate = editing.annotate
    with_strictness = editing.with_strictness
    with_rule = editing.with_rule
    merge = editing.merge
    split = editing.split
    splittable = editing.splittable
    with_parts = editing.with_parts
    group = editing.group
    ungroup = editing.ungroup
    move_under = editing.move_under
    discard = editing.discard
    cluster_rest = editing.cluster_rest
    with_more = editing.with_more
    ignore = editing.ignore
    with_names_of = editing.with_names_of
    with_centres = editing.with_centres
    as_given = editing.as_given
    add_known = known.add_known
    add_from = known.add_from
    define = known.define
    add = correcting.add
    remove = correcting.remove
    move = correcting.move
    check = correcting.check
    confirm = correcting.confirm
    relearnt = correcting.relearnt
    locked = correcting.locked
    decided = correcting.decided
    doubtful = choosing.doubtful
    to_check = choosing.to_check
    to_measure = measuring.to_measure
    with_answers = measuring.with_answers
    measured = cached_property(measuring.measured)
    without_sample = measuring.without_sample
    learn_from_sample = measuring.learn_from_sample
    non_answers = cached_property(shares.non_answers)
    shares = shares.shares
    with_tones = tones.with_tones
    without_tones = tones.without_tones
    has_tones = cached_property(tones.has_tones)
    tones_of = tones.tones_of
    tone_shares = tones.tone_shares
    correct_tone = tones.correct_tone
    split_by_tone = tones.split_by_tone
    tones = cached_property(tones.tones)

    @classmethod
    def of(
        cls, cluster_model: ClusterModel, documents: Documents, progress: Progress = silent
    ) -> Self:
        """Place documents in a model."""
        model, keys = cluster_model.for_documents(documents)
        return cls.assemble(model, {}, {}, keys, documents, None, progress)

    @classmethod
    def assemble(
        cls,
        model: ClusterModel,
        scores: Mapping[Classifier, Scores],
        hits: Mapping[str, Bools],
        keys: Ints,
        documents: Documents | None = None,
        estimator: OverlappingKMeans | None = None,
        progress: Progress = silent,
    ) -> Self:
        """Apply the rule for membership. Only the scores and hits that are lacking are made."""
        classifiers = [cluster.classifier for cluster in model.clusters if cluster.classifier]
        rules = {cluster.rule for cluster in model.clusters if cluster.rule}
        lacking = [classifier for classifier in classifiers if classifier not in scores]
        if lacking or rules - hits.keys():
            if documents is None:
                raise InputError(_NO_TEXTS)
            scores = {**scores, **score_documents(lacking, model.space, documents, progress)}
            texts = model.space.as_fitted(documents)
            hits = {**hits, **{rule: _hits(texts, rule) for rule in rules - hits.keys()}}
        scores = {classifier: scores[classifier] for classifier in classifiers}
        hits = {rule: hits[rule] for rule in rules}
        leaves = leaf_memberships(model, scores, hits, keys)
        top = _showing(model, model.children(None), scores, leaves)
        shown = top.memberships, top.strengths, top.names
        own = model, scores, hits, keys, leaves, documents, estimator
        return cls(*shown, *own, ids=top.ids, usual=top.usual)  # type: ignore[arg-type]

    def under(self, model: ClusterModel, progress: Progress = silent) -> Self:
        """Give the same documents under an edited model."""
        scores = self.scores if model.space.scores_as(self.cluster_model.space) else {}
        return self.assemble(
            model, scores, self.hits, self.keys, self.documents, self.model, progress
        )

    def on(self, texts: Texts) -> Self:
        """Place other texts in these clusters."""
        result = replace(self.of(self.cluster_model, Documents.of(texts)), model=self.model)
        warn_of(correcting.absence_notices(result))
        return result

    def place(self, texts: Texts) -> Clustering:
        """Give the memberships and strengths of other texts."""
        placed = self.of(self.cluster_model, Documents.of(texts))
        if len(placed.memberships) and not placed.memberships.any():
            warn_of(["None of the texts fits a cluster. Are they in the clusters' language?"])
        return placed.showing(self.cluster_model.children(None))

    def predict(self, texts: Texts) -> Bools:
        """(texts, clusters) give the clusters that each text is in."""
        return self.place(texts).memberships

    def save(self, path: str | Path) -> None:
        """Write the clusters, without the documents, for `load_clusters`."""
        with replacing(path) as file:
            write_archive(self.cluster_model, file)

    def for_storage(self) -> Self:
        return replace(self, documents=None, pickled_tones=self.tones)

    @property
    def texts(self) -> Documents:
        if self.documents is None or not len(self.documents):
            raise InputError(_NO_TEXTS)
        return self.documents

    def cluster(self, which: Which) -> Cluster:
        """Find a cluster of any level. Capitals matter only where two names differ by them."""
        clusters = self.cluster_model.clusters
        named = [each for each in clusters if each.name == which]
        if not named and isinstance(which, str):
            named = [each for each in clusters if each.name.casefold() == which.casefold()]
        return next(iter(named), None) or self.cluster_model[which]  # type: ignore[index]

    def positions(self, rows: Rows) -> Ints:
        """Give row numbers from 0, of rows that are given by number or by a bool for each."""
        given, size = np.asarray(rows), len(self.memberships)
        if given.dtype == bool and given.shape != (size,):
            raise InputError(f"Give a bool for each of the {size} documents, or row numbers.")
        found = np.flatnonzero(given) if given.dtype == bool else given.astype(int).ravel()
        if len(outside := found[(found >= size) | (found < -size)]):
            raise InputError(f"There is no row {outside[0]}: they go from 0 to {size - 1}.")
        return found % max(size, 1)

    def members(self, which: Which) -> Bools:
        return self.showing([self.cluster(which)]).memberships[:, 0]

    def showing(self, clusters: Sequence[Cluster]) -> Clustering:
        """Give the arrays of some clusters, of any level."""
        return _showing(self.cluster_model, clusters, self.scores, self.leaf_memberships)

    def margins(self, cluster: Cluster) -> Floats:
        """(documents,) give how far each is above or below the cluster's threshold."""
        leaves = self.cluster_model.leaves(cluster.id)
        return np.max(
            [self.scores[leaf.classifier].margins for leaf in leaves if leaf.classifier], 0
        )

    @cached_property
    def subclusters(self) -> Clustering:
        """The clusters that have no children, with their `parents`."""
        model = self.cluster_model
        counts = [len(model.leaves(cluster.id)) for cluster in model.children(None)]
        parents = np.repeat(np.arange(len(counts)), counts)
        return replace(self.showing(model.all_leaves()), parents=parents)

    def search(self, query: str) -> Bools:
        """(documents,) give the hits. See `search.search`."""
        return search(self.texts, query, self.cluster_model.naming.meaning).hits

    # The passages behind the memberships

    @property
    def units(self) -> Documents:
        """The texts that were clustered: the passages, or else the whole documents."""
        return self.cluster_model.space.units(self.texts)

    def unit_memberships(self, clusters: Sequence[Cluster]) -> Bools:
        """(units, clusters) give the passages that put documents in clusters.

        A document that is there by a rule or by hand counts with one: see `passages_of`.
        """
        model, owners = self.cluster_model, self.units.owners
        column_of = {leaf.id: column for column, leaf in enumerate(model.all_leaves())}
        found = np.zeros((len(clusters), len(owners)), bool)
        for own, cluster in zip(found, clusters, strict=True):
            for leaf in model.leaves(cluster.id):
                taken, best = self.passages_of(leaf, self.leaf_memberships[:, column_of[leaf.id]])
                own[taken] = own[best] = True
        return found.T

    def passages_of(self, cluster: Cluster, members: Bools) -> tuple[Ints, Ints]:
        """Give the passages of some documents that a cluster takes, and each one's best passage.

        In a document that only a rule puts there, the best is the first that the rule finds.
        """
        assert cluster.classifier is not None
        model, scores, units = self.cluster_model, self.scores[cluster.classifier], self.units
        best = scores.best.copy()
        for ruled in (c for c in model.clusters if c.rule and isinstance(units, Passages)):
            if cluster.id in (each.id for each in model.branch(ruled.id)):
                find = partial(_hits, units, ruled.rule)
                hits = np.flatnonzero(units.once(("hits", ruled.id), ruled.rule, find))
                rows, firsts = np.unique(units.owners[hits], return_index=True)
                best[rows] = np.where(scores.margins[rows] < 0, hits[firsts], best[rows])
        return scores.taken[members[units.owners[scores.taken]]], best[members]

    def evidence(self, row: int, cluster: Which) -> list[tuple[int, int]]:
        """Give the start and end, in a document's text, of the passages that put it in a cluster.

        By rule, that is a passage that the rule finds; by hand, its best; and otherwise none.
        """
        [row], units = self.positions([row]).tolist(), self.units
        own = self.unit_memberships([self.cluster(cluster)])[units.owners == row, 0]
        spans = units.spans([row]) if isinstance(units, Passages) else [(0, len(units.texts[row]))]
        return [span for span, is_evidence in zip(spans, own, strict=True) if is_evidence]

    # Names and quotes, which come from those passages

    @cached_property
    def descriptions(self) -> list[Description]:
        """The key phrases and the quotes of each cluster."""
        top = self.cluster_model.children(None)
        pairs = zip(self.suggested_names(top), self.quotes(top), strict=True)
        return [Description(name.key_phrases, quotes) for name, quotes in pairs]

    def suggested_names(
        self, clusters: Sequence[Cluster], progress: Progress = silent, taken: Sequence[str] = ()
    ) -> list[ClusterName]:
        naming = self.cluster_model.naming
        if naming.rule == "thesis":
            return suggest_names(self.texts, self.showing(clusters).memberships, naming, progress)
        return suggest_names(self.units, self.unit_memberships(clusters), naming, progress, taken)

    def quotes(self, clusters: Sequence[Cluster], progress: Progress = silent) -> list[list[Quote]]:
        """Choose a few quotes for each cluster."""
        return summarize(self.units, self.unit_memberships(clusters), progress)

    def named(self, options: NamingOptions, progress: Progress = silent) -> Self:
        """Give new names to all clusters that a user has not named, or split by tone."""
        clusters = (
            c if c.typed or tones.tone_of(c) is not None else replace(c, name="")
            for c in self.cluster_model.clusters
        )
        model = replace(self.cluster_model, naming=options, clusters=tuple(clusters))
        return self.under(model).completed(progress, former=self.cluster_model)

    def completed(
        self, progress: Progress = silent, by_words: bool = True, former: ClusterModel | None = None
    ) -> Self:
        """Give a name to each cluster that has none, the top level first. Unless the clusters are
        those of a `former` model, this also records how strong their members usually are."""
        model = self.cluster_model
        for step, is_top in enumerate((True, False)):
            new = [c for c in model.clusters if not c.name and (c.parent is None) == is_top]
            taken = [cluster.name for cluster in model.clusters if cluster.name]
            wishes = [""] * len(new)
            if new and by_words:
                found = self.suggested_names(new, part(progress, step / 2, (step + 1) / 2), taken)
                wishes = [name.text for name in found]
            named = {}
            for cluster, wish in zip(new, wishes, strict=True):
                wish = wish or (former[cluster.id].name if former else _number(model, cluster))
                taken += free_names([wish], taken)
                named[cluster.id] = replace(cluster, name=taken[-1])
            model = model.having(named.get(cluster.id, cluster) for cluster in model.clusters)
        progress(1)
        new_ids = [cluster.id for cluster in self.cluster_model.clusters if not cluster.name]
        result = self.under(model).with_usual_strengths([] if former else new_ids)
        result = result.with_kinds(new_ids)
        return result.with_general_remarks(new_ids) if by_words else result

    def with_general_remarks(self, ids: Sequence[int]) -> Self:
        """Say so in the names of those found clusters that only repeat the study's subject."""
        model = self.cluster_model
        top = model.children(None)
        own = [each for each in top if each.id in ids and each.kind != NO_ANSWERS]
        if not own or model.naming.rule == "thesis" or not self.texts.are_prose:
            return self
        names = [each.name for each in own]
        flags = general_remarks(self.units, self.unit_memberships(top), names, model.naming.meaning)
        for cluster, is_general in zip(own, flags, strict=True):
            model = model.changed(cluster.id, kind=GENERAL if is_general else "")
            if is_general:
                taken = [each.name for each in model.clusters]
                [name] = free_names([f"{GENERAL_REMARKS}: {cluster.name}"], taken)
                model = model.changed(cluster.id, name=name)
        return self.under(model)

    def with_kinds(self, ids: Sequence[int]) -> Self:
        """Mark those of some clusters whose members are mostly non-answers."""
        model = self.cluster_model
        declines = find_non_answers(model.space.as_fitted(self.texts))
        for id_ in ids:
            members = self.members(id_)
            if 2 * count_true(members & declines) > count_true(members):
                model = model.changed(id_, kind=NO_ANSWERS)
        return self.under(model)

    def with_usual_strengths(self, ids: Sequence[int]) -> Self:
        """Record the median strength of the members of some clusters, for `fits_nowhere`."""
        model = self.cluster_model
        usual = {id_: self.showing([model[id_]]).median_strengths()[0] for id_ in ids}
        clusters = (
            replace(c, usual_strength=usual.get(c.id, c.usual_strength)) for c in model.clusters
        )
        return self.under(model.having(clusters)) if ids else self


_NO_TEXTS = "This needs texts, which are not stored. Use `.on(texts)` first."


def _hits(documents: Documents, rule: str) -> Bools:
    if not len(documents):
        return np.zeros(0, bool)
    return np.any([search(documents, query).hits for query in rule.splitlines()], axis=0)


def _showing(
    model: ClusterModel,
    clusters: Sequence[Cluster],
    scores: Mapping[Classifier, Scores],
    leaves: Bools,
) -> Clustering:
    column_of = {leaf.id: column for column, leaf in enumerate(model.all_leaves())}
    memberships = np.zeros((len(clusters), len(leaves)), bool)
    strengths = np.zeros(memberships.shape)
    for place, cluster in enumerate(clusters):
        for leaf in model.leaves(cluster.id):
            memberships[place] |= leaves[:, column_of[leaf.id]]
        strengths[place] = strengths_of(model, cluster, scores)
    return Clustering(
        np.ascontiguousarray(memberships.T),
        np.ascontiguousarray(strengths.T),
        [cluster.name for cluster in clusters],
        ids=[cluster.id for cluster in clusters],
        usual=np.array([cluster.usual_strength for cluster in clusters]),
    )


def _number(model: ClusterModel, cluster: Cluster) -> str:
    """Give C2, or C2.1 for its first child."""
    place = [each.id for each in model.children(cluster.parent)].index(cluster.id) + 1
    if cluster.parent is None:
        return f"C{place}"
    return f"{_number(model, model[cluster.parent])}.{place}"
