"""All that Cluster Explorer can do to clusters. Each edit gives a new result."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from ..base.arrays import (
    Bools,
    Ints,
    count_true,
    distinct_rows,
    largest,
    means,
    squared_lengths,
    unit_rows,
)
from ..base.clustering import shared_counts
from ..base.errors import InputError
from ..base.progress import Progress, silent
from ..okm import Centres
from ..okm.k_means import OverlappingKMeans
from ..okm.start.starter import Guide
from ..text import find_words
from ..text.documents import Documents
from ..text.meaning import SentenceModel, download
from ..text.search import search
from . import learning
from .divisions import ByCentres
from .fitting import centres_around, fit_division, vectors_in
from .joint import JointSpace
from .known import Known, Seeds, checked_names, keywords, known_division, seeds
from .model import ClusterModel
from .results import PlacedDocuments, Which
from .spaces import Space, Vectors
from .storage import read_model
from .vocabulary import with_new_terms

#: Row numbers, or a bool for each document.
Rows = Sequence[int] | np.ndarray
_SAME_CLUSTER = 0.5  # of the documents of either are in both
_SAME_SUBJECT = 0.25  # the cosine of two clusters' means


@dataclass(frozen=True, eq=False)
class ClusteredDocuments(PlacedDocuments):
    """Named clusters of documents. An edit takes ids or names, and renames no other cluster."""

    def rename(self, cluster: Which, name: str) -> Self:
        return self.under(self.cluster_model.rename(self.cluster(cluster).id, name))

    def annotate(self, cluster: Which, note: str) -> Self:
        return self.under(self.cluster_model.changed(self.cluster(cluster).id, note=note))

    def with_strictness(self, cluster: Which, strictness: float) -> Self:
        """From -1, which takes in more documents, to 1, which keeps only the most typical."""
        id_ = self.cluster(cluster).id
        return self.under(learning.with_strictness(self.cluster_model, id_, strictness))

    def merge(self, clusters: Sequence[Which], progress: Progress = silent) -> Self:
        """Make one of several. It has the first one's id."""
        ids = self._ids(clusters)
        model, parts = self.cluster_model.merge(ids), [self.cluster_model[id_] for id_ in ids]
        if not model.children(ids[0]):
            inside = np.any([self.members(id_) for id_ in ids], axis=0)
            pins = {name: {key for part in parts for key in getattr(part, name)} for name in _PINS}
            there = set(self.keys[inside].tolist())
            kept = {
                name: keys - there if name in _PINS[2:] else keys for name, keys in pins.items()
            }
            model = model.changed(
                ids[0], **{name: tuple(sorted(keys)) for name, keys in kept.items()}
            )
        return self.under(model).completed(progress)

    def split(
        self, cluster: Which, n_clusters: int | str = "auto", progress: Progress = silent
    ) -> Self:
        """Give a cluster children, by what was clustered: as many as it has subjects."""
        self = self._with_new_terms()
        model, own, members = self.cluster_model, self.cluster(cluster), self.members(cluster)
        if not own.centres or any(c.typed or c.note for c in model.branch(own.id)[1:]):
            raise InputError(
                f'"{own.name}" has parts that you have named or put there. Split those instead.'
            )
        vectors = self._vectors()
        okm = OverlappingKMeans(n_clusters, vectors.usual_metric)
        counted = members if vectors.counted is None else members & vectors.counted
        guide = Guide(keys=self.texts.keys[counted] if vectors.space.of_texts else None)
        rows = vectors.rows[counted]
        if (
            count_true(squared_lengths(rows)) < 2
            or okm.learn(rows, progress, guide).n_clusters_ < 2
        ):
            raise InputError(f'"{own.name}" cannot be split: its documents are all alike.')
        leaves, split = model.leaves(own.id), model.split(own.id, okm.centres_)
        for name in _PINS:  # what was decided of the whole holds for its parts
            keys = {key for leaf in leaves for key in getattr(leaf, name)}
            keys |= {key for leaf in leaves for key in leaf.removed if name == "added"}
            rows = np.flatnonzero(np.isin(self.keys, list(keys)) & (members == (name in _PINS[:2])))
            homes = learning.nearest_leaves(split, own.id, self.texts, rows)
            for child in split.children(own.id):
                mine = rows[homes == child.id] if name in _PINS[:2] else rows
                split = split.changed(
                    child.id, **{name: tuple(np.unique(self.keys[mine]).tolist())}
                )
        return self.under(split, progress).completed(progress)

    def group(self, clusters: Sequence[Which], progress: Progress = silent) -> Self:
        """Put clusters under a new one."""
        return self.under(self.cluster_model.group(self._ids(clusters))).completed(progress)

    def ungroup(self, cluster: Which) -> Self:
        """Let a cluster's children take its place."""
        return self.under(self.cluster_model.ungroup(self.cluster(cluster).id))

    def move_under(self, clusters: Sequence[Which], parent: Which | None) -> Self:
        """With None, to the top."""
        above = None if parent is None else self.cluster(parent).id
        return self.under(self.cluster_model.move(self._ids(clusters), above)).completed()

    def discard(self, clusters: Sequence[Which]) -> Self:
        return self.under(self.cluster_model.discard(self._ids(clusters)))

    def add(self, rows: Rows, cluster: Which) -> Self:
        """Put documents in a cluster, as well as those that they are in."""
        return self.move(rows, [cluster], away_from=[])

    def remove(self, rows: Rows, cluster: Which) -> Self:
        return self.move(rows, [], away_from=[cluster])

    def move(
        self, rows: Rows, to: Which | Sequence[Which], away_from: Sequence[Which] | None = None
    ) -> Self:
        """Put documents in some clusters, and take them out of others: by default, of all.

        That stays so, for them and their exact copies. The clusters learn from it, but no other
        document moves: see `offers`.
        """
        documents, model = self.texts, self.cluster_model
        keys = documents.keys
        chosen = np.flatnonzero(np.isin(keys, keys[self._positions(rows)]))
        leaves, before = model.all_leaves(), self.subclusters.memberships
        column, wanted = {leaf.id: place for place, leaf in enumerate(leaves)}, before.copy()
        decided = np.zeros((len(chosen), len(leaves)), bool)
        for id_ in column if away_from is None else self._ids(away_from):
            decided[:, [column[leaf.id] for leaf in model.leaves(id_)]] = True
        inside = np.zeros_like(decided)
        for id_ in self._ids([to] if isinstance(to, int | str | np.integer) else to):
            own = [column[leaf.id] for leaf in model.leaves(id_)]
            inside[:, own] = before[chosen][:, own]
            homeless = np.flatnonzero(~inside[:, own].any(axis=1))
            homes = learning.nearest_leaves(model, id_, documents, chosen[homeless])
            inside[homeless, [column[home] for home in homes]] = True
        decided |= inside
        wanted[chosen] = np.where(decided, inside, before[chosen])
        distinct = np.isin(np.arange(len(chosen)), np.unique(keys[chosen], return_index=True)[1])
        for cluster in self.cluster_model.clusters:
            own = [column[leaf.id] for leaf in model.leaves(cluster.id)]
            was, right = np.any(before[:, own], axis=1), inside[:, own].any(axis=1)
            wrong = np.take(was, chosen) & ~wanted[chosen][:, own].any(axis=1)
            lesson = chosen[right & distinct], chosen[wrong & distinct]
            model = learning.taught(model, cluster, count_true(was), documents, *lesson)
        for leaf, is_decided, is_in in zip(leaves, decided.T, inside.T, strict=True):
            yes, no = (set(keys[chosen[each]].tolist()) for each in (is_in, is_decided & ~is_in))
            added, removed = set(leaf.added) - no | yes, set(leaf.removed) - yes | no
            model = model.changed(
                leaf.id, added=tuple(sorted(added)), removed=tuple(sorted(removed))
            )
        return self._held(model, wanted)

    def confirm(self, rows: Rows) -> Self:
        """Decide that documents are right where they are."""
        result, chosen, fine = self, self._positions(rows), self.subclusters
        firsts, kind, _ = distinct_rows(fine.memberships[chosen])
        for number, first in enumerate(chosen[firsts]):
            result = result.move(
                chosen[kind == number], np.array(fine.ids)[fine.memberships[first]].tolist()
            )
        return result

    def decided(self, cluster: Which | None = None) -> Bools:
        """(documents,) those that a user has put in a cluster; by default, has placed at all."""
        model = self.cluster_model
        if cluster is None:
            return np.isin(
                self.keys, [key for c in model.all_leaves() for key in c.added + c.removed]
            )
        return np.isin(
            self.keys, [key for c in model.leaves(self.cluster(cluster).id) for key in c.added]
        )

    def offers(self, cluster: Which | None = None) -> Ints:
        """The documents that would follow the corrections: into or out of a cluster, or any."""
        free = self.under(learning.without_holds(self.cluster_model))
        if cluster is None:
            return np.flatnonzero((free.memberships != self.memberships).any(axis=1))
        return np.flatnonzero(free.members(cluster) != self.members(cluster))

    def accept(self, rows: Rows | None = None) -> Self:
        """Let offered documents follow; by default, all."""
        free = self.under(learning.without_holds(self.cluster_model))
        if rows is None:
            return free
        wanted, chosen = (
            self.subclusters.memberships.copy(),
            np.isin(self.keys, self.keys[self._positions(rows)]),
        )
        wanted[chosen] = free.subclusters.memberships[chosen]
        return self._held(self.cluster_model, wanted)

    def doubtful(self, cluster: Which | None = None) -> Ints:
        """The members of a cluster, or of any, most doubtful first; not those a user has placed.

        A document is doubtful if another cluster is about as near as its own.
        """
        strengths, model = self.strengths, self.cluster_model
        if cluster is None:
            members, (other, own) = (
                self.strongest >= 0,
                np.sort(np.pad(strengths, ((0, 0), (1, 0))))[:, -2:].T,
            )
        else:
            one = self.cluster(cluster)
            rivals = self.showing([one, *(c for c in model.children(one.parent) if c.id != one.id)])
            members, own = rivals.memberships[:, 0], rivals.strengths[:, 0]
            other = rivals.strengths[:, 1:].max(axis=1, initial=0)
        rows = np.flatnonzero(members & ~self.decided())
        return rows[largest((other - own)[rows], len(rows))]

    def search(self, query: str) -> Bools:
        """(documents,) the hits. See `search.search`."""
        return search(self.texts, query, self.cluster_model.naming.meaning).hits

    def add_known(self, known: Known, progress: Progress = silent) -> Self:
        """New clusters, from names with keywords or example texts. The others stay as they are."""
        names = checked_names(known, [cluster.name for cluster in self.cluster_model.clusters])
        wider = self._with_new_terms(keywords(known, self._vectors().space, self.texts))
        return wider._grown(names, seeds(known, wider._vectors().space, self.texts), progress)

    def add_from(self, rows: Rows, name: str, progress: Progress = silent) -> Self:
        """A new cluster of just these documents, which offers more like them."""
        wider, chosen = self._with_new_terms(), self._positions(rows)
        names = checked_names({name: []}, [cluster.name for cluster in self.cluster_model.clusters])
        if not len(chosen):
            raise InputError("Choose some documents for the new cluster.")
        members = np.isin(self.texts.keys, self.texts.keys[chosen])
        mean = means(wider._vectors().rows, members[:, None])
        grown = wider._grown(names, Seeds(mean, mean, np.zeros(1, bool)), progress)
        added = tuple(np.unique(self.texts.keys[members]).tolist())
        model = grown.cluster_model.changed(self.cluster_model.next_id, added=added)
        return grown._held(model, np.column_stack((self.subclusters.memberships, members)))

    def cluster_rest(self, n_clusters: int | str = "auto", progress: Progress = silent) -> Self:
        """Find clusters among the documents that are in none."""
        wider, rest = self._with_new_terms(), self.strongest < 0
        vectors, model = wider._vectors(), wider.cluster_model
        counted = rest & (squared_lengths(vectors.rows) > 0)
        apart = None if vectors.non_answers is None else rest & vectors.non_answers
        counted &= True if vectors.counted is None else vectors.counted
        if count_true(counted) < 2:
            raise InputError("The documents in no cluster are too few, or have no word in common.")
        okm = OverlappingKMeans(n_clusters, vectors.usual_metric)
        own = Vectors(vectors.space, vectors.rows, [], counted, apart)
        division = fit_division(self.texts, own, okm, progress)[0]
        outside = tuple(centre for leaf in model.all_leaves() for centre in leaf.centres)
        model = model.extended(replace(division, outside=outside), [""] * okm.n_clusters_)
        found = division.match(self.texts, [])
        wanted = np.zeros((len(rest), okm.n_clusters_), bool)
        wanted[found.documents] = found.memberships
        wanted = np.hstack((self.subclusters.memberships, wanted & rest[:, None]))
        result, first = self._held(model, wanted), self.cluster_model.next_id
        own_members = wanted[:, -okm.n_clusters_ :]
        if n_clusters == "auto" and (same := _one_subject(vectors, counted, own_members)):
            result = result.merge([first + place for place in same], progress)
        if empty := (first + np.flatnonzero(~own_members.any(axis=0))).tolist():
            result = result.discard(empty)
        return result.completed(progress)

    def ignore(self, words: Iterable[str], progress: Progress = silent) -> Self:
        """Keep words out of the names, and let them draw no document to a cluster."""
        if isinstance(words, str):
            raise InputError("Give the words to ignore as a list, not as one string.")
        model, words = self.cluster_model, [word.strip() for word in words if word.strip()]
        language = self.texts.tokens().language
        stems = {stem for word in words for *_, stem in find_words(word, language)}
        for number, division in enumerate(model.divisions):
            if isinstance(division, ByCentres):
                points = division.centres.points.copy()
                points[:, learning.columns_of(words, division.space, self.texts)] = 0
                centres = replace(division.centres, points=points)
                model = model.with_division(number, centres=centres)
        for cluster in model.clusters:
            if not cluster.typed and stems & {s for *_, s in find_words(cluster.name, language)}:
                model = model.changed(cluster.id, name="")
        banned = tuple(dict.fromkeys([*model.naming.banned_words, *words]))
        model = replace(model, naming=replace(model.naming, banned_words=banned))
        return self.under(model, progress).completed(progress)

    def with_names_of(self, former: "ClusteredDocuments") -> Self:
        """Typed names and notes go to the clusters that have much the same documents."""
        model, typed = (
            self.cluster_model,
            [c for c in former.cluster_model.clusters if c.typed or c.note],
        )
        old, new = former.showing(typed), self.showing(list(model.clusters))
        both = shared_counts(old.memberships, new.memberships)
        alike = both / np.maximum(old.sizes[:, None] + new.sizes - both, 1)
        while alike.size and alike.max() >= _SAME_CLUSTER:
            first, second = np.unravel_index(alike.argmax(), alike.shape)
            giver, id_ = typed[first], model.clusters[second].id
            for other in [c for c in model.clusters if giver.typed and c.name == giver.name]:
                model = model.changed(other.id, name="")
            model = model.changed(id_, note=giver.note)
            model = model.changed(id_, name=giver.name, typed=True) if giver.typed else model
            alike[first], alike[:, second] = 0, 0
        return self.under(model).completed()

    def with_centres(self, space: Space) -> Self:
        """The same clusters, around the means of their documents: for those that had no centres."""
        memberships = self.memberships
        centres = centres_around(vectors_in(space, self.texts), memberships)
        fresh = ClusterModel.of(ByCentres(space, centres), space, self.names)
        result = self.of(replace(fresh, naming=self.cluster_model.naming), self.texts)
        result = result._held(result.cluster_model, memberships)
        pairs = zip(result.cluster_model.clusters, result.median_strengths(), strict=True)
        clusters = tuple(replace(cluster, usual_strength=usual) for cluster, usual in pairs)
        return result.under(replace(result.cluster_model, clusters=clusters))

    def _ids(self, clusters: Iterable[Which]) -> list[int]:
        return [self.cluster(cluster).id for cluster in clusters]

    def _vectors(self) -> Vectors:
        if self.cluster_model.space is None:
            raise InputError("These clusters have no centres. Use `with_centres` first.")
        return vectors_in(self.cluster_model.space, self.texts)

    def _with_new_terms(self, wanted: Sequence[str] = ()) -> Self:
        """So that new documents can have subjects of their own. No document moves."""
        model = with_new_terms(self.cluster_model, self.texts, wanted)
        return (
            self if model is self.cluster_model else self._held(model, self.subclusters.memberships)
        )

    def _positions(self, rows: Rows) -> Ints:
        given, size = np.asarray(rows), len(self.memberships)
        found = np.flatnonzero(given) if given.dtype == bool else given.astype(int).ravel()
        if len(outside := found[(found >= size) | (found < -size)]):
            raise InputError(f"There is no row {outside[0]}: they go from 0 to {size - 1}.")
        return found

    def _grown(self, names: list[str], first: Seeds, progress: Progress) -> Self:
        vectors, model = self._vectors(), self.cluster_model
        if vectors.space.of_texts:
            division = known_division(self.texts, vectors, first, 0.5, progress)
        else:  # the clusters that are there keep the new ones to their own corner
            points = np.vstack((first.points, means(vectors.rows, self.memberships)))
            centres = Centres(points, "euclidean", 1.0, float(points.var(axis=0).sum() or 1))
            division = ByCentres(vectors.space, centres)
        result = self.under(model.extended(division, names, typed=True), progress)
        extended = result.cluster_model
        for id_, usual in enumerate(result.median_strengths()[-len(names) :], model.next_id):
            extended = extended.changed(id_, usual_strength=usual)
        return result.under(extended)

    def _held(self, model: ClusterModel, wanted: Bools) -> Self:
        """Under a model, with the leaves' documents as `wanted`."""
        free = self.under(learning.without_holds(model))
        found = free.subclusters.memberships
        return free.under(learning.holding(free.cluster_model, found, wanted, self.texts.keys))


_PINS = "added", "held_in", "removed", "held_out"


def _one_subject(vectors: Vectors, counted: Bools, memberships: Bools) -> list[int]:
    """The two clusters that texts are in only because the automatic number is never 1; or none."""
    found = np.flatnonzero(memberships[counted].any(axis=0))
    if len(found) != 2 or not vectors.space.of_texts:
        return []
    first, second = unit_rows(means(vectors.rows, memberships[:, found]))
    return found.tolist() if first @ second >= _SAME_SUBJECT else []


def with_sentence_model(model: ClusterModel, meaning: bool | str) -> ClusterModel:
    """True downloads the sentence model that was used, and a folder says where it is. False does
    without it, and places texts by their words."""
    used = model.space.model if isinstance(model.space, JointSpace) else model.naming.meaning
    if used is None:
        return model
    found: SentenceModel | None = None
    if meaning:
        found = SentenceModel(
            download(used.name if meaning is True else str(meaning)).name, used.digest
        )
        found.files()
    model = replace(model, naming=replace(model.naming, meaning=model.naming.meaning and found))
    if isinstance(model.space, JointSpace):
        changes: dict[str, Any] = {"model": found} if found else {"key_limit": 0}
        model = replace(model, space=replace(model.space, **changes))
        for number in range(len(model.divisions)):
            model = model.with_division(number, space=model.space)
    return model


def load_clusters(path: str | Path, meaning: bool | str | None = None) -> ClusteredDocuments:
    """The clusters that `save` wrote, with no documents in them.

    If they need a sentence model that is not on this computer, placing texts is an error that
    says so. `meaning` can then be True to download it, its folder, or False for words alone.
    """
    model = read_model(Path(path))
    return ClusteredDocuments.of(
        model if meaning is None else with_sentence_model(model, meaning), Documents([])
    )
