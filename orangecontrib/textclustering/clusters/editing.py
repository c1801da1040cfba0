"""The edits of clusters. Each is a method of `ClusteredDocuments`, and gives a new result."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..base.arrays import Bools, Ints, count_true, largest
from ..base.clustering import shared_counts
from ..base.errors import InputError
from ..base.progress import Progress, part, silent
from ..okm.k_means import OverlappingKMeans
from ..text import find_words
from ..text.search import search
from .correcting import nearest_leaves
from .decisions import BY_PERSON, NO_DECISIONS, Decisions, Source, among
from .finding import beside, centres_around, find, mean_vectors
from .measuring import joint_measurement, meaning_of
from .model import Cluster, ClusterModel, Definition
from .nodes import AnyOf, Centre, Classifier, Node, Outside, Part
from .spaces import Space
from .teaching import learners

if TYPE_CHECKING:
    from .results import ClusteredDocuments as Result
    from .results import Which

_SAME_CLUSTER = 0.5  # of the documents of either are in both
_LEAST_MARGIN = 0.05  # so that strictness also moves the threshold of a cluster with no members


def rename(self: "Result", cluster: "Which", name: str) -> "Result":
    return self.under(self.cluster_model.rename(self.cluster(cluster).id, name))


def annotate(self: "Result", cluster: "Which", note: str) -> "Result":
    return self.under(self.cluster_model.changed(self.cluster(cluster).id, note=note))


def with_strictness(self: "Result", cluster: "Which", strictness: float) -> "Result":
    """From -1, which takes in more documents, to 1, which keeps only the more typical half."""
    if not -1 <= strictness <= 1:
        raise InputError(f"Strictness goes from -1 to 1, and cannot be {strictness}.")
    model, id_ = self.cluster_model, self.cluster(cluster).id
    for below in reversed(model.branch(id_)):  # the slider's range is the members' usual margin
        own = below.classifier
        if own is not None and not own.strictness and (not own.usual_margin or own.lesson):
            margins = self.scores[own].margins
            usual = float(np.median(margins[margins >= 0])) if (margins >= 0).any() else 0.0
            usual = round(max(usual, _LEAST_MARGIN) - 1e-8, 9)  # so that the median one stays
            model = model.with_classifier(below.id, replace(own, usual_margin=usual))
    return self.under(model.with_strictness(id_, float(strictness)))


def with_rule(self: "Result", cluster: "Which", query: str) -> "Result":
    """Put every document that a search finds in a cluster, on new data too. "" is no rule."""
    queries = [line.strip() for line in query.splitlines() if line.strip()]
    for line in queries:
        if line.startswith("~"):
            raise InputError(
                "A rule searches by words. To match by meaning, put the text in the cluster's "
                "description or examples."
            )
        if self.documents is not None and len(self.documents):
            search(self.documents, line)  # which refuses one that cannot be made
    return self.under(self.cluster_model.changed(self.cluster(cluster).id, rule="\n".join(queries)))


def merge(self: "Result", clusters: Sequence["Which"], progress: Progress = silent) -> "Result":
    """Make one cluster of several. It has the first one's id, and a name that a user gave.

    It has no subclusters, unless a user has worked on any of theirs.
    """
    model, ids = self.cluster_model, list(dict.fromkeys(_ids(self, clusters)))
    parts = [model[id_] for id_ in ids]
    below = [cluster for id_ in ids for cluster in model.branch(id_)[1:]]
    if len(ids) < 2 or any(cluster.id in ids for cluster in below):
        raise InputError("Merge two or more clusters, of which none is inside another.")
    name = next((part.name for part in parts if part.typed), "")
    notes = "\n".join(part.note for part in parts if part.note)
    if len({part.parent for part in parts}) > 1:
        model = model.move(ids, parts[0].parent)
    classifiers = tuple(part.classifier for part in parts if part.classifier)
    if len(classifiers) < len(parts) or any(cluster.is_touched for cluster in below):
        model = _merged_as_group(model, ids, name)
    else:
        inside = np.any([self.members(id_) for id_ in ids], axis=0)
        leaves = [leaf for id_ in ids for leaf in model.leaves(id_)]
        merged = replace(
            model[ids[0]],
            classifier=Classifier(AnyOf(classifiers)),
            strictness=0.0,
            definition=_joined([part.definition for part in parts]),
            rule="\n".join(part.rule for part in parts if part.rule),
            decisions=_decisions_of_whole(leaves, self.keys[inside]),
        )
        gone = {*ids[1:], *(cluster.id for cluster in below)}
        model = model.having(
            merged if c.id == ids[0] else c for c in model.clusters if c.id not in gone
        )
    tones = dict(pair for cluster in (*parts, *below) for pair in cluster.tones)
    model = model.changed(
        ids[0],
        name=name,
        typed=bool(name),
        note=notes,
        kind=parts[0].kind if len({part.kind for part in parts}) == 1 else "",
        measurement=joint_measurement(self.cluster_model, parts, meaning_of(model, model[ids[0]])),
        tones=tuple(sorted(tones.items())),
    )
    return self.under(model, progress).completed(progress).with_usual_strengths(ids[:1])


def split(
    self: "Result", cluster: "Which", n_clusters: int | str = "auto", progress: Progress = silent
) -> "Result":
    """Give a cluster children, one for each subject in it, in place of those that it has."""
    own = self.splittable(cluster)
    assert own.classifier is not None
    model = replace(self.cluster_model, space=self.cluster_model.space.widened(self.texts))
    wanted = self.unit_memberships([own])[:, 0]
    parts = []
    if count_true(wanted & ~model.space.non_answers(self.texts)) > 1:
        okm = model.estimator(n_clusters)
        run = find(model.space, self.texts, okm, wanted, part(progress, 0, 0.7)).centres
        parts = [Classifier(Part(own.classifier, Centre(run, index))) for index in range(len(run))]
    if len(parts) < 2:
        raise InputError(f'"{own.name}" cannot be split: its documents are all alike.')
    return self.with_parts(model, own, parts).completed(part(progress, 0.7, 1))


def splittable(self: "Result", cluster: "Which") -> Cluster:
    """Find a cluster whose children may be replaced."""
    own = self.cluster(cluster)
    former = self.cluster_model.branch(own.id)[1:]
    if own.classifier is None or any(below.is_touched for below in former):
        raise InputError(
            f'"{own.name}" has parts that you have named or put there. Split those instead.'
        )
    return own


def with_parts(
    self: "Result",
    model: ClusterModel,
    own: Cluster,
    parts: Sequence[Classifier],
    names: Sequence[str] = (),
) -> "Result":
    """Give a cluster new children, which take over the decisions about it."""
    members, former = self.members(own.id), model.branch(own.id)[1:]
    whole = _decisions_of_whole(model.leaves(own.id), self.keys[members])
    model = model.having(cluster for cluster in model.clusters if cluster not in former)
    model = model.changed(own.id, decisions=NO_DECISIONS).extended(parts, names, parent=own.id)
    result = self.under(model)
    # What was put in the whole goes to its nearest part, and an absent text to the first.
    added = frozenset().union(*(layer.added for layer in whole))
    rows = np.flatnonzero(among(self.keys, added))
    homes = nearest_leaves(result, own, rows)
    for child in model.children(own.id)[::-1]:
        is_first = child.id == model.children(own.id)[0].id
        keys = added if is_first else frozenset(self.keys[rows[homes == child.id]].tolist())
        decisions = tuple(Decisions(layer.added & keys, layer.removed) for layer in whole)
        model = model.changed(child.id, decisions=decisions)
        added -= keys
    return result.under(model)


def group(self: "Result", clusters: Sequence["Which"], progress: Progress = silent) -> "Result":
    """Put clusters under a new one."""
    return self.under(self.cluster_model.group(_ids(self, clusters))).completed(progress)


def ungroup(self: "Result", cluster: "Which") -> "Result":
    """Let a cluster's children take its place."""
    return self.under(self.cluster_model.ungroup(self.cluster(cluster).id))


def move_under(self: "Result", clusters: Sequence["Which"], parent: "Which | None") -> "Result":
    """Put clusters under another; with None, at the top."""
    above = None if parent is None else self.cluster(parent).id
    return self.under(self.cluster_model.move(_ids(self, clusters), above)).completed()


def discard(self: "Result", clusters: Sequence["Which"]) -> "Result":
    """Drop clusters. Their documents join no others for that."""
    return self.under(self.cluster_model.discard(_ids(self, clusters)))


def cluster_rest(
    self: "Result", n_clusters: int | str = "auto", progress: Progress = silent
) -> "Result":
    """Find clusters among the documents that are in none."""
    model = replace(self.cluster_model, space=self.cluster_model.space.widened(self.texts))
    vectors = model.space.vectors(self.texts, progress)
    wanted = (self.strongest < 0)[vectors.owners] & vectors.usable
    if count_true(vectors.best(wanted & ~model.space.non_answers(self.texts))) < 2:
        raise InputError("The documents in no cluster are too few, or have no word in common.")
    okm = model.estimator(n_clusters)
    others = AnyOf(tuple(c.classifier for c in learners(model, self.ids or []) if c.classifier))
    return self.with_more(model, okm, wanted, progress, outside=others).completed(progress)


def with_more(
    self: "Result",
    model: ClusterModel,
    okm: OverlappingKMeans,
    wanted: Bools,
    progress: Progress,
    outside: Node | None = None,
) -> "Result":
    """Add the clusters that OKM finds among some passages to a model, largest first.

    They keep `outside` a classifier; or else they compete with the clusters that are there.
    """
    there = [cluster for cluster in model.children(None) if self.members(cluster.id).any()]
    found = find(model.space, self.texts, okm, wanted, part(progress, 0, 0.8), 1 if there else 2)
    run = found.centres
    if there and outside is None:
        run = beside(run, mean_vectors(model.space, self.texts, self.unit_memberships(there)))
    centres = [Centre(run, index, found.threshold) for index in range(len(found.centres))]
    classifiers = [Classifier(Outside(each, outside) if outside else each) for each in centres]
    result = self.under(model.extended(classifiers), part(progress, 0.8, 1))
    sizes = result.sizes[len(model.children(None)) :]
    order = [classifiers[place] for place in largest(sizes, count_true(sizes) or 1)]
    return replace(result.under(model.extended(order)), model=self.model or found.estimator)


def ignore(self: "Result", words: Iterable[str], progress: Progress = silent) -> "Result":
    """Keep words out of the names, and let them draw no document to a cluster.

    The clusters that were named after them are found anew, unless a user has worked on them.
    """
    if isinstance(words, str):
        raise InputError("Give the words to ignore as a list, not as one string.")
    model, words = self.cluster_model, [word.strip() for word in words if word.strip()]
    language = self.texts.tokens().language
    stems = frozenset(stem for word in words for *_, stem in find_words(word, language))
    named_after = [
        cluster
        for cluster in model.clusters
        if not cluster.typed and stems & {stem for *_, stem in find_words(cluster.name, language)}
    ]
    space = model.space.ignoring(stems)
    anew = [
        cluster
        for cluster in named_after
        if cluster.parent is None and cluster.classifier and space is not model.space
        if not any(c.is_touched or c.decided_by(BY_PERSON).keys for c in model.branch(cluster.id))
    ]
    wanted = np.asarray(self.unit_memberships(anew).any(axis=1))
    banned = tuple(dict.fromkeys([*model.naming.banned_words, *words]))
    model = replace(model, space=space, naming=replace(model.naming, banned_words=banned))
    for cluster in named_after:
        model = model.changed(cluster.id, name="")
    if not (wanted & space.vectors(self.texts, progress).usable).any():
        return self.under(model, progress).completed(progress)
    gone = {below.id for cluster in anew for below in model.branch(cluster.id)}
    others = replace(model, clusters=tuple(c for c in model.clusters if c.id not in gone))
    return self.with_more(others, model.estimator(len(anew)), wanted, progress).completed(progress)


def with_names_of(self: "Result", former: "Result") -> "Result":
    """Give typed names and notes to the clusters that have much the same documents."""
    model = self.cluster_model
    typed = [cluster for cluster in former.cluster_model.clusters if cluster.typed or cluster.note]
    old, new = former.showing(typed), self.showing(model.clusters)
    both = shared_counts(old.memberships, new.memberships)
    alike = both / np.maximum(old.sizes[:, None] + new.sizes - both, 1)
    while alike.size and alike.max() >= _SAME_CLUSTER:
        first, second = np.unravel_index(alike.argmax(), alike.shape)
        giver, id_ = typed[first], model.clusters[second].id
        for other in [c for c in model.clusters if giver.typed and c.name == giver.name]:
            model = model.changed(other.id, name="")
        model = model.changed(id_, note=giver.note)
        model = model.changed(id_, name=giver.name, typed=True) if giver.typed else model
        alike[first] = 0
        alike[:, second] = 0
    return self.under(model).completed()


def with_centres(self: "Result", space: Space) -> "Result":
    """Give centres to clusters that another method made. Their documents stay as they are."""
    model = ClusterModel.of(centres_around(space, self.texts, self.memberships), space, self.names)
    result = self.of(replace(model, naming=self.cluster_model.naming), self.texts)
    ids = range(len(self.names))
    return result.as_given(self.memberships).with_usual_strengths(ids).with_kinds(ids)


def as_given(self: "Result", memberships: Bools) -> "Result":
    """Keep documents in the clusters at the top as they are given, where the model differs."""
    model = self.cluster_model
    for top, given, found in zip(
        model.children(None), memberships.T, self.memberships.T, strict=True
    ):
        joining = np.flatnonzero(given & ~found)
        homes = nearest_leaves(self, top, joining)
        for leaf in model.leaves(top.id):
            new = Decisions.of(self.keys[joining[homes == leaf.id]], self.keys[found & ~given])
            leaf = leaf.with_decisions(Source.GIVEN, leaf.decisions[Source.GIVEN].then(new))
            model = model.changed(leaf.id, decisions=leaf.decisions)
    return self.under(model)


def _ids(result: "Result", clusters: Iterable["Which"]) -> list[int]:
    return [result.cluster(cluster).id for cluster in clusters]


def _decisions_of_whole(leaves: list[Cluster], member_keys: Ints) -> tuple[Decisions, ...]:
    """Give the decisions of a cluster that replaces some leaves, and keeps their members."""
    members = frozenset(member_keys.tolist())
    layers = []
    for source in Source:
        own = [leaf.decisions[source] for leaf in leaves]
        added = Decisions.of_union(own).added
        removed = frozenset().union(*(each.removed for each in own)) - added
        still_in = frozenset().union(*(leaf.decided_by(Source).added for leaf in leaves))
        out_of_all = Decisions.of_union(own).removed
        layers.append(Decisions(added, removed - members - still_in | out_of_all))
    return tuple(layers)


def _joined(definitions: list[Definition]) -> Definition:
    return Definition(
        ", ".join(each.description for each in definitions if each.description),
        tuple(word for each in definitions for word in each.keywords),
        tuple(text for each in definitions for text in each.examples),
    )


def _merged_as_group(model: ClusterModel, ids: list[int], name: str) -> ClusterModel:
    """The first cluster takes in the children of the others, and those that have none."""
    model = model.move(ids[1:], ids[0])
    for id_ in ids[1:]:
        is_giver = model[id_].name == name
        model = model.changed(id_, note="", **({"name": "", "typed": False} if is_giver else {}))
        model = model.ungroup(id_)
    return model
