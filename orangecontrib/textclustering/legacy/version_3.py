"""Convert what version 3 stored.

It knew a document by a key of its exact text, where today's keys ignore case and the form of
accents. Nor did it record the texts that a sample was drawn from. Both can only be converted when
the texts are seen.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import Any

import numpy as np

from ..base.arrays import Ints
from ..base.schema import VERSION, Stored, restore
from ..base.sketches import resemblance, sketch
from ..clusters.correcting import nearest_leaves
from ..clusters.decisions import BY_PERSON, NO_DECISIONS, Decisions, Source, among
from ..clusters.model import NO_ANSWERS, Cluster, ClusterModel
from ..clusters.nodes import AnyOf, ByMethod, Centre, Classifier, Outside, Subcluster
from ..clusters.placement import Placement
from ..clusters.samples import Measurement, refined
from ..clusters.tones import ByTone
from ..okm.centres import Centres
from ..okm.k_means import OverlappingKMeans
from ..result import ClusteredDocuments
from ..text.documents import Documents, keys_of
from ..vectors.corpus import Vectorizer

#: Data were the same as those of a sample if they shared this much of their texts.
_SAME_DATA = 0.98
Keys = Iterable[int]


@dataclass(frozen=True, eq=False)
class ExactKeys(Stored):
    """The part of a model that waits for its texts."""

    #: Those that are still keys of exact texts.
    keys: frozenset[int]
    #: For each sample whose data have not been seen: the lowest keys of those, and its own keys.
    samples: tuple[tuple[tuple[int, ...], tuple[int, ...]], ...] = ()

    def applied(self, model: ClusterModel, documents: Documents) -> tuple[ClusterModel, Ints]:
        exact = keys_of(documents.texts)
        # Versions 1 and 2 read Excel's line breaks in this way.
        escaped = keys_of(text.replace("\n", "_x000D_\n") for text in documents.texts)
        exact = np.where(among(escaped, self.keys) & ~among(exact, self.keys), escaped, exact)
        variants = defaultdict(set)
        for row in np.flatnonzero(among(exact, self.keys)).tolist():
            variants[int(documents.keys[row])].add(int(exact[row]))
        converted = _keys_of_model(model) - self.keys
        new_keys: dict[int, int] = {}
        for key, own in variants.items():  # variants that were decided differently stay apart
            if len({_all_about(model, each) for each in own | {key} & converted}) == 1:
                new_keys |= dict.fromkeys(own, key)
        seen = self.samples_of(exact)
        unseen = tuple(each for each in self.samples if each not in seen)
        rest = ExactKeys(self.keys.difference(new_keys), unseen)
        keys = np.where(among(exact, rest.keys), exact, documents.keys)
        if new_keys or seen:
            model = _rekeyed(model, lambda key: new_keys.get(key, key))
            model = replace(model, conversion=rest if rest.keys or unseen else None)
        for _, drawn in seen:
            result = Placement.assemble(model, {}, {}, keys, model.vectorizer.transform(documents))
            model = _with_frame(result, frozenset(new_keys.get(key, key) for key in drawn))
        return model, keys

    def samples_of(self, exact: Ints) -> list:
        return [each for each in self.samples if resemblance(each[0], sketch(exact)) >= _SAME_DATA]


def with_exact_keys(model: ClusterModel, samples: tuple = ()) -> ClusterModel:
    keys = _keys_of_model(model)
    return replace(model, conversion=ExactKeys(keys, samples) if keys else None)


def layers(given: tuple[Keys, Keys], by_user: tuple[Keys, Keys]) -> tuple[Decisions, ...]:
    """Make a cluster's decisions, of the documents that are in and out."""
    first, last = (Decisions(*map(frozenset, pair)) for pair in (given, by_user))
    return first, Decisions(), Decisions(), last


def estimator_for(space: Vectorizer, overlap: float) -> OverlappingKMeans:
    return OverlappingKMeans(metric=space.metric, overlap=overlap)


def kind_of_cluster(name: str) -> str:
    return NO_ANSWERS if name == "No answer" else ""


def classifier_of(
    sources: Sequence[Any],
    within: Classifier | None = None,
    outside: Classifier | None = None,
    **own: Any,
) -> Classifier:
    """A classifier took what any of its sources took, `within` one and `outside` another."""
    node: Any = sources[0] if len(sources) == 1 else AnyOf(tuple(sources))
    if within is not None:
        is_tone = isinstance(node, SimpleNamespace)
        node = ByTone(within, node.judge, node.tone) if is_tone else Subcluster(within, node)
    return Classifier(Outside(node, outside) if outside else node, **own)


def centre_of(run: Any, index: int, **own: Any) -> Any:
    """A centre could also be a cluster of another method."""
    return Centre(run, index, **own) if isinstance(run, Centres) else ByMethod(run, index)


def _cluster(values: dict[str, Any]) -> Cluster:
    given = values.pop("given_in"), values.pop("given_out")
    by_user = values.pop("added"), values.pop("removed")
    answers = values.pop("answers")
    values |= {"decisions": layers(given, by_user), "cluster_kind": kind_of_cluster(values["name"])}
    cluster = restore(VERSION, "cluster", values)
    vars(cluster)["answers"] = answers  # for `_model`
    return cluster


def _model(values: dict[str, Any]) -> ClusterModel:
    sample = values.pop("sample")
    sketches = values.pop("sketches")
    values["okm"] = estimator_for(values["space"], values.pop("overlap"))
    values["checked"] = frozenset(values["checked"])
    values["rows"] = () if sketches is None else tuple(map(tuple, sketches[:, :2].tolist()))
    model = restore(VERSION, "model", values)
    draws = [sample, *sample.others] if sample else []
    for cluster in model.clusters:
        if answers := cluster.answers:
            # They did not say which part of a cluster they were for. `_with_frame` finds that out.
            for place, leaf in enumerate(model.leaves(cluster.id)):
                added = frozenset(() if place else answers.inside)
                model = _answered(model, leaf, Decisions(added, frozenset(answers.outside)))
            model = model.changed(cluster.id, measurement=Measurement(answers.meaning))
    return with_exact_keys(model, tuple((draw.sketch, draw.keys) for draw in draws))


def _result(values: dict[str, Any]) -> ClusteredDocuments:
    tones = values.pop("tones")
    del values["strengths"]  # they follow from the scores
    values["model"] = values.pop("cluster_model")
    result = restore(VERSION, "placement", values)
    model = result.model
    for _, drawn in model.conversion.samples_of(result.keys) if model.conversion else ():
        model = _with_frame(result.with_model(model), frozenset(drawn))
    return ClusteredDocuments(result.with_model(model), tones)


def _answered(model: ClusterModel, leaf: Cluster, new: Decisions) -> ClusterModel:
    answers = leaf.decisions[Source.SAMPLE].then(new)
    return model.changed(leaf.id, decisions=leaf.with_decisions(Source.SAMPLE, answers).decisions)


def _with_frame(result: Placement, drawn: frozenset[int]) -> ClusterModel:
    """Record the data of a sample, and its clusters' members as the classifiers alone give them.

    Nothing tells which decisions came after the sample, so none of them may shape its strata.
    """
    model, keys = result.model, result.keys
    bare = result.with_model(
        model.having(replace(c, decisions=NO_DECISIONS) for c in model.clusters)
    )
    for cluster in model.clusters:
        if (record := cluster.measurement) is None:
            continue
        answers = model.decisions_on(cluster.id, [Source.SAMPLE])
        members = bare.members(cluster.id)
        record = Measurement(
            record.meaning,
            record.drawn | drawn & model.decisions_on(cluster.id, BY_PERSON).keys,
            record.known | model.checked - drawn,
            np.union1d(record.members, keys[members]),
        )
        model = model.changed(cluster.id, measurement=record)
        rows = np.flatnonzero(among(keys, answers.added))
        leaves = model.leaves(cluster.id)
        homes = nearest_leaves(bare, cluster, rows) if bare.encoded else leaves[0].id
        for leaf in leaves:
            is_home = bare.members(leaf.id)[rows] | (homes == leaf.id) & ~members[rows]
            model = _answered(model, leaf, Decisions.of(keys[rows[is_home]], keys[rows[~is_home]]))
    return replace(model, frames=refined(model.frames, np.unique(keys)))


def _keys_of_model(model: ClusterModel) -> frozenset[int]:
    toned = (key for cluster in model.clusters for key, _ in cluster.tones)
    return model.keys_decided_by(list(Source)).union(toned)


def _all_about(model: ClusterModel, key: int) -> tuple:
    layers = (layer for cluster in model.clusters for layer in cluster.decisions)
    tones = (dict(cluster.tones).get(key) for cluster in model.clusters)
    return *((key in each.added, key in each.removed) for each in layers), *tones


def _rekeyed(model: ClusterModel, new: Callable[[int], int]) -> ClusterModel:
    """Put new keys in place of old ones, wherever a model has them."""

    def renewed(keys: Keys) -> frozenset[int]:
        return frozenset(map(new, keys))

    for cluster in model.clusters:
        model = model.changed(
            cluster.id,
            decisions=tuple(
                Decisions(renewed(d.added), renewed(d.removed)) for d in cluster.decisions
            ),
            tones=tuple((new(key), tone) for key, tone in cluster.tones),
        )
        classifier = model[cluster.id].classifier
        if classifier is not None and classifier.lesson is not None:
            lesson = replace(classifier.lesson, keys=tuple(renewed(classifier.lesson.keys)))
            model = model.with_classifier(cluster.id, replace(classifier, lesson=lesson))
    rows = tuple((new(key), row) for key, row in model.rows)
    return replace(model, checked=renewed(model.checked), rows=rows)


def _record(values: dict[str, Any]) -> SimpleNamespace:
    return SimpleNamespace(**values)


#: The kinds that have changed or gone, with what makes today's object of their values.
FORMER_FILE_KINDS: dict[str, Callable[[dict[str, Any]], Any]] = {
    "model": _model,
    "cluster": _cluster,
    "classifier": lambda values: classifier_of(**values),
    "centre": lambda values: centre_of(**values),
    **dict.fromkeys(("sample", "answers", "by tone"), _record),
}
FORMER_KINDS = FORMER_FILE_KINDS | {"result": _result}
