"""How a model takes in what a user has decided."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..base.arrays import Bools, Floats, Ints, Rows, dense, unit_rows
from ..base.errors import InputError
from ..okm.centres import compact
from ..text import find_words
from ..text.documents import Documents
from .divisions import ByCentres, Centre, rows_in
from .fitting import FLOOR
from .joint import JointSpace, terms_of
from .model import Cluster, ClusterModel
from .spaces import Space, TermSpace

#: How far a document that a user has put in pulls a centre of length 1. One that is taken out
#: pushes half as far, and more than `_FEW` at once share the pull of so many.
_STEP, _AGAINST, _FEW = 0.15, 0.5, 40
#: One text's words say little of the next. So its neighbours pull too, and its meaning pulls more.
_NEIGHBOURS, _MEANING = 6, 1.6


def by_centres(model: ClusterModel, centre: Centre) -> ByCentres:
    division = model.divisions[centre[0]]
    if not isinstance(division, ByCentres):
        raise InputError("These clusters have no centres that could learn.")
    return division


def nearness(
    model: ClusterModel, centres: list[Centre], documents: Documents, rows: Ints
) -> Floats:
    """(rows, centres) the strengths that some documents would have."""
    numbers = {number: by_centres(model, (number, 0)) for number, _ in centres}
    placed = {number: division.place(documents, rows)[1] for number, division in numbers.items()}
    return np.column_stack([placed[number][:, index] for number, index in centres])


def nearest_leaves(model: ClusterModel, id_: int, documents: Documents, rows: Ints) -> Ints:
    """(rows,) the id of the leaf under a cluster that suits each document best."""
    owners = [(leaf.id, centre) for leaf in model.leaves(id_) for centre in leaf.centres]
    best = nearness(model, [centre for _, centre in owners], documents, rows).argmax(axis=1)
    return np.array([leaf for leaf, _ in owners])[best]


def taught(
    model: ClusterModel, cluster: Cluster, size: int, documents: Documents, right: Ints, wrong: Ints
) -> ClusterModel:
    """Move a cluster's centres toward its `right` documents and away from the `wrong` (Rocchio)."""
    rows, weights = np.append(right, wrong), np.repeat([1, -_AGAINST], [len(right), len(wrong)])
    if not len(rows) or not cluster.centres:
        return model
    nearest = nearness(model, list(cluster.centres), documents, rows).argmax(axis=1)
    for place in np.unique(nearest):
        number, index = cluster.centres[place]
        division, own = by_centres(model, (number, index)), nearest == place
        vectors, points = rows_in(division.space, documents), division.centres.points.copy()
        if division.centres.metric == "cosine":
            pull = _pull(division.space, vectors, rows[own], weights[own])
            banned = columns_of(model.naming.banned_words, division.space, documents)
            pull[banned[~points[:, banned].any(axis=0)]] = 0  # ignored words stay ignored
            length = np.linalg.norm(points[index]) or 0.5  # it weighs in the mean of two centres
            points[index] = compact(unit_rows(points[[index]] / length + pull) * length)[0]
        else:
            gaps = dense(vectors[rows[own]]) - points[index]
            points[index] += weights[own] @ gaps / (size + own.sum())
        model = model.with_division(number, centres=replace(division.centres, points=points))
    return model


def _pull(space: Space, vectors: Rows, rows: Ints, weights: Floats) -> Floats:
    own = unit_rows(vectors[rows])
    if len(rows) <= _FEW:
        cosines = (vectors @ dense(own).T).T.clip(0)
        least = np.sort(cosines)[:, -_NEIGHBOURS:][:, :1]
        own = unit_rows(dense(own) + unit_rows((cosines * (cosines >= least)) @ vectors))
    pull = own.T @ weights * _STEP * min(1, _FEW / len(rows))
    if isinstance(space, JointSpace):
        pull[-len(space.origin) :] *= _MEANING
    return pull


def columns_of(words: Sequence[str], space: Space, documents: Documents) -> Ints:
    """Those of some words, in any inflection."""
    terms = terms_of(space)
    if not words or not isinstance(terms, TermSpace):
        return np.zeros(0, int)
    stems = {stem for word in words for *_, stem in find_words(word, documents.tokens().language)}
    return np.flatnonzero([terms.keys[column] in stems for column in terms.weighting.kept_])


def holding(model: ClusterModel, free: Bools, wanted: Bools, keys: Ints) -> ClusterModel:
    """Hold documents in the leaves where they are `wanted`, wherever the centres differ."""
    held: dict[int, dict[str, Any]] = {
        leaf.id: {
            "held_in": tuple(np.unique(keys[should & ~is_in]).tolist()),
            "held_out": tuple(np.unique(keys[is_in & ~should]).tolist()),
        }
        for leaf, is_in, should in zip(model.all_leaves(), free.T, wanted.T, strict=True)
    }
    return replace(model, clusters=tuple(replace(c, **held.get(c.id, {})) for c in model.clusters))


def without_holds(model: ClusterModel) -> ClusterModel:
    clusters = (replace(cluster, held_in=(), held_out=()) for cluster in model.clusters)
    return replace(model, clusters=tuple(clusters))


def with_strictness(model: ClusterModel, id_: int, strictness: float) -> ClusterModel:
    """At 1, members need the usual strength. At -1, a third of it is enough."""
    if not -1 <= strictness <= 1:
        raise InputError(f"Strictness goes from -1 to 1, and cannot be {strictness}.")
    cluster = model[id_]
    for child in [] if cluster.centres else model.children(id_):
        model = with_strictness(model, child.id, strictness)
    for number, index in cluster.centres:
        division, usual = by_centres(model, (number, index)), cluster.usual_strength
        count = len(division.centres)
        least = np.zeros(count) if division.least is None else division.least.copy()
        reach = np.full(count, 2.0) if division.reach is None else division.reach.copy()
        least[index] = usual * (FLOOR + (0.999 - FLOOR) * strictness) * (strictness > 0)
        reach[index] = max(usual * (1 + strictness * 2 / 3), 1e-6) if strictness < 0 else 2
        model = model.with_division(number, least=least, reach=reach)
    return model.changed(id_, strictness=float(strictness))
