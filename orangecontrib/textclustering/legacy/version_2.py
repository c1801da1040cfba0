"""Convert the models and results of version 2.

There, a model had *divisions*: runs of OKM, each over all documents, or `within` or `outside` some
earlier centres. A cluster was a list of centres, each the number of a division and a place in it.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from .. import result
from ..base.clustering import Clustering
from ..base.errors import warn_of
from ..base.schema import restore
from ..clusters import model as today
from ..clusters import placement
from ..clusters.nodes import ByMethod, Centre, Classifier
from ..clusters.scoring import Scores
from ..okm import Centres
from ..result import Description
from ..vectors.corpus import Vectorizer
from ..vectors.counters import OwnTokens, Words
from ..vectors.passages import PassageVectorizer
from ..vectors.rows import Columns, RowVectorizer, WeightedTerms
from .stand_ins import StandIn
from .version_1_words import PlainWords, counter_of_version_1
from .version_3 import classifier_of, estimator_for, kind_of_cluster, layers, with_exact_keys

__all__ = ["Columns", "Description", "OwnTokens", "Words"]  # old pickles look for them here

#: A document needed a centre's floor in one cluster, and then this share of it in any other.
_OF_FLOOR = 0.5**0.5
#: The centres of a cluster, as stored.
Places = tuple[tuple[int, int], ...]


class Cluster(StandIn):
    pass


class ByCentres(StandIn):
    pass


class Match(StandIn):
    pass


class JointSpace(StandIn):
    pass


class Words1(StandIn):
    def today(self) -> PlainWords:
        return counter_of_version_1(self.language)


class TermSpace(StandIn):
    def today(self) -> WeightedTerms:
        new = WeightedTerms(self.counter, self.keys, self.weighting)
        vars(new)["rare_idf"] = self.rare_idf  # for `_space`
        return new


class Subclusters(StandIn):
    def today(self) -> Clustering:
        shown = self.memberships, self.strengths, self.names
        return Clustering(*shown, ids=self.ids, usual=self.usual, parents=self.parents)


class ClusterModel(StandIn):
    def today(self) -> today.ClusterModel:
        has_floors = any(getattr(each, "floors", None) is not None for each in self.divisions)
        space = _space(self.space, has_floors)
        classifiers = _Classifiers(self.divisions, self.space, self.clusters)
        clusters = tuple(
            today.Cluster(
                **{name: getattr(old, name) for name in _SAME_FIELDS},
                classifier=classifiers.of(old.centres),
                kind=kind_of_cluster(old.name),
                decisions=layers((old.held_in, old.held_out), (old.added, old.removed)),
            )
            for old in self.clusters
        )
        runs = [each.centres for each in self.divisions if isinstance(each, ByCentres)]
        is_partition = runs and all(np.isinf(run.penalty) for run in runs)
        overlap = 0.0 if is_partition and not any(c.added for c in self.clusters) else 0.5
        new = today.ClusterModel(
            clusters,
            space,
            self.next_id,
            estimator_for(space, overlap),
            self.naming,
            self.text_columns,
        )
        new = converted(new, tokenizer=2)
        vars(new)["places"] = [old.centres for old in self.clusters]  # for `ClusteredDocuments`
        return new


_SAME_FIELDS = "id name parent typed usual_strength note color strictness".split()


class ClusteredDocuments(StandIn):
    def today(self) -> result.ClusteredDocuments:
        model, size, found = self.cluster_model, len(self.keys), {}
        for cluster, places in zip(model.clusters, model.places, strict=True):
            members, strengths = found[cluster.classifier] = np.zeros(size, bool), np.zeros(size)
            for match, index in ((self.matches[number], index) for number, index in places):
                rows = match.documents
                members[rows] |= match.memberships[:, index]
                strengths[rows] = np.maximum(strengths[rows], match.strengths[:, index])
        return result.ClusteredDocuments(as_stored(model, found, self.keys, self.model))


PlacedDocuments = ClusteredDocuments


def as_stored(
    model: today.ClusterModel, found: dict, keys: np.ndarray, estimator: Any
) -> placement.Placement:
    """Make a result with exactly the members and strengths that each classifier has `found`."""
    rows = np.arange(len(keys))
    scores = {
        classifier: Scores(np.where(members, strengths, -1.0), strengths, rows[members], rows)
        for classifier, (members, strengths) in found.items()
    }
    warn_of(model.notices)
    return placement.Placement.assemble(model, scores, {}, keys, None, estimator)


def converted(model: today.ClusterModel, tokenizer: int) -> today.ClusterModel:
    return with_exact_keys(replace(model, tokenizer=tokenizer, is_converted=True))


def from_file(kind: str, values: dict) -> Any:
    """Make an object of a file. Some kinds were the same then as in version 3."""
    if kind in _SAME_KINDS:
        return restore(3, kind, values)
    stand_in = _FILE_KINDS[kind]()
    stand_in.__setstate__(values)
    return stand_in


_SAME_KINDS = {"naming", "centres", "sentence model", "words", "own tokens", "columns", "weighting"}
_FILE_KINDS = {
    "model": ClusterModel,
    "cluster": Cluster,
    "by centres": ByCentres,
    "terms": TermSpace,
    "words and meaning": JointSpace,
    "words of version 1": Words1,
}


def _space(old: Any, has_floors: bool) -> Vectorizer:
    """Give a space of whole documents, with the same terms and weights."""
    terms = old.terms if isinstance(old, JointSpace) else old
    unknown = getattr(terms, "rare_idf", 0.0) * has_floors
    if old is terms and not unknown:
        return old or RowVectorizer()
    weighting = terms.weighting
    keys, weights = [terms.keys[kept] for kept in weighting.kept_], weighting.idf_[weighting.kept_]
    if "idf" not in weighting.scheme:
        weights = np.ones(len(keys))
    space = PassageVectorizer(terms.counter, keys, weights, unknown, has_thresholds=has_floors)
    if old is terms or not old.key_limit:
        return space
    return replace(space, sentence_model=old.model, origin=old.origin, meaning_share=old.share)


class _Classifiers:
    """Makes one classifier for each list of centres, so that subclusters share their parent's."""

    def __init__(self, divisions: Any, space: Any, clusters: Any) -> None:
        self.divisions = divisions
        self.runs = [_run(division, space) for division in divisions]
        self.clusters = {cluster.centres: cluster for cluster in clusters}
        self.fitting: dict[int, Classifier] = {}
        self.made: dict[Places, Classifier | None] = {(): None}

    def of(self, places: Places) -> Classifier | None:
        if places not in self.made:
            parts = [self.of((place,)) for place in places] if len(places) > 1 else []
            made = (
                classifier_of(list(filter(None, parts))) if parts else self._of_centre(*places[0])
            )
            cluster = self.clusters.get(places)
            if cluster is not None and cluster.strictness:
                # Its thresholds have its strictness in them. The slider goes on from there.
                scale: Any = {"usual_margin": cluster.usual_strength / 2}
                inner = replace(made, strictness=-cluster.strictness, **scale)
                made = Classifier(inner, strictness=cluster.strictness, **scale)
            self.made[places] = made
        return self.made[places]

    def _of_centre(self, number: int, index: int) -> Classifier:
        division, run = self.divisions[number], self.runs[number]
        if not isinstance(division, ByCentres):
            return Classifier(ByMethod(run, index))
        floor, least, reach = (
            absent if values is None else float(values[index])
            for values, absent in ((division.floors, 0), (division.least, 0), (division.reach, 2))
        )
        sources = [Centre(run, index, max(_OF_FLOOR * floor, least))]
        if reach <= 1:  # with no rivals, it takes every document that is so near
            weights = None if run.weights is None else run.weights[[index]]
            alone = replace(run, points=run.points[[index]], weights=weights)
            sources.append(Centre(alone, 0, reach))
        within, outside = self.of(division.within), self.of(division.outside)
        if floor:
            within = self.fitting.setdefault(number, self._fitting_somewhere(number))
        placed = classifier_of(sources[:1], within, outside)
        if reach > 1:
            return placed
        near = classifier_of(sources[1:], self.of(division.within), outside)
        return classifier_of((placed, near))

    def _fitting_somewhere(self, number: int) -> Classifier:
        floors = enumerate(self.divisions[number].floors.tolist())
        return classifier_of([Centre(self.runs[number], *each) for each in floors])


def _run(division: Any, space: Any) -> Any:
    """Meaning came after the terms, and now comes before them."""
    if not isinstance(division, ByCentres):
        return division
    run: Centres = division.centres
    if not isinstance(space, JointSpace):
        return run

    def reordered(array: np.ndarray | None) -> Any:
        if array is None:
            return None
        terms, meaning = np.split(array, [-len(space.origin)], axis=-1)
        return np.concatenate((meaning, terms), axis=-1) if space.key_limit else terms

    arrays = {name: reordered(getattr(run, name)) for name in ("points", "origin", "weights")}
    return replace(run, **arrays)
