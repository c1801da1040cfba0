"""The edits of clusters. New clusters are left without a name: see `names.with_names`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ..base.arrays import Bools, Ints, count_true, largest
from ..base.clustering import shared_counts
from ..base.errors import InputError
from ..base.progress import Progress, part, silent
from ..okm.k_means import OverlappingKMeans
from ..text import find_words
from ..text.search import search
from ..vectors.corpus import EncodedCorpus
from .correcting import nearest_leaves
from .decisions import BY_PERSON, NO_DECISIONS, Decisions, Source, among
from .finding import beside, centres_around, find, mean_vectors
from .measuring import joint_measurement, meaning_of
from .model import Cluster, ClusterModel, Definition
from .nodes import AnyOf, Centre, Classifier, Node, Outside, Subcluster
from .placement import Placement, Which
from .teaching import learners

_SAME_CLUSTER = 0.5  # of the documents of either are in both
_LEAST_MARGIN = 0.05  # so that strictness also moves the threshold of a cluster with no members


def rename(placement: Placement, cluster: Which, name: str) -> Placement:
    return placement.with_model(placement.model.rename(placement.cluster(cluster).id, name))


def annotate(placement: Placement, cluster: Which, note: str) -> Placement:
    return placement.with_model(placement.model.changed(placement.cluster(cluster).id, note=note))


def with_strictness(placement: Placement, cluster: Which, strictness: float) -> Placement:
    """From -1, which takes in more documents, to 1, which keeps only the more typical half."""
    if not -1 <= strictness <= 1:
        raise InputError(f"Strictness goes from -1 to 1, and cannot be {strictness}.")
    model, id_ = placement.model, placement.cluster(cluster).id
    for below in reversed(model.branch(id_)):  # the slider's range is the members' usual margin
        own = below.classifier
        if own is not None and not own.strictness and (not own.usual_margin or own.lesson):
            margins = placement.scores[own].margins
            usual = float(np.median(margins[margins >= 0])) if (margins >= 0).any() else 0.0
            usual = round(max(usual, _LEAST_MARGIN) - 1e-8, 9)  # so that the median one stays
            model = model.with_classifier(below.id, replace(own, usual_margin=usual))
    return placement.with_model(model.with_strictness(id_, float(strictness)))


def with_rule(placement: Placement, cluster: Which, query: str) -> Placement:
    """Put every document that a search finds in a cluster, on new data too. "" is no rule."""
    queries = [line.strip() for line in query.splitlines() if line.strip()]
    for line in queries:
        if line.startswith("~"):
            raise InputError(
                "A rule searches by words. To match by meaning, put the text in the cluster's "
                "description or examples."
            )
        if placement.encoded is not None and len(placement.keys):
            search(placement.texts, line)  # which refuses one that cannot be made
    return placement.with_model(
        placement.model.changed(placement.cluster(cluster).id, rule="\n".join(queries))
    )


def merge(
    placement: Placement, clusters: Sequence[Which], progress: Progress = silent
) -> Placement:
    """Make one cluster of several. It has the first one's id, and a name that a user gave.

    It has no subclusters, unless a user has worked on any of theirs.
    """
    model, ids = placement.model, list(dict.fromkeys(_ids(placement, clusters)))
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
        inside = np.any([placement.members(id_) for id_ in ids], axis=0)
        leaves = [leaf for id_ in ids for leaf in model.leaves(id_)]
        merged = replace(
            model[ids[0]],
            classifier=Classifier(AnyOf(classifiers)),
            strictness=0.0,
            definition=_joined([part.definition for part in parts]),
            rule="\n".join(part.rule for part in parts if part.rule),
            decisions=_decisions_of_whole(leaves, placement.keys[inside]),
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
        usual_strength=0.0,
        is_named_by_model=False,
        summary=None,
        kind=parts[0].kind if len({part.kind for part in parts}) == 1 else "",
        measurement=joint_measurement(placement.model, parts, meaning_of(model, model[ids[0]])),
        tones=tuple(sorted(tones.items())),
    )
    return placement.with_model(model, progress).with_new(ids[:1])


def split(
    placement: Placement,
    cluster: Which,
    n_clusters: int | str = "auto",
    progress: Progress = silent,
) -> Placement:
    """Give a cluster children, one for each subject in it, in place of those that it has."""
    own = splittable(placement, cluster)
    assert own.classifier is not None
    corpus = placement.corpus.widened()
    model = replace(placement.model, vectorizer=corpus.vectorizer)
    wanted = placement.unit_memberships([own])[:, 0]
    parts = []
    if count_true(wanted & ~corpus.non_answers) > 1:
        okm = model.estimator(n_clusters)
        run = find(corpus, okm, wanted, part(progress, 0, 0.7)).centres
        parts = [
            Classifier(Subcluster(own.classifier, Centre(run, index))) for index in range(len(run))
        ]
    if len(parts) < 2:
        raise InputError(f'"{own.name}" cannot be split: its documents are all alike.')
    return with_parts(placement, model, own, parts)


def splittable(placement: Placement, cluster: Which) -> Cluster:
    """Find a cluster whose children may be replaced."""
    own = placement.cluster(cluster)
    former = placement.model.branch(own.id)[1:]
    if own.classifier is None or any(below.is_touched for below in former):
        raise InputError(
            f'"{own.name}" has parts that you have named or put there. Split those instead.'
        )
    return own


def with_parts(
    placement: Placement,
    model: ClusterModel,
    own: Cluster,
    parts: Sequence[Classifier],
    names: Sequence[str] = (),
) -> Placement:
    """Give a cluster new children, which take over the decisions about it."""
    members, former = placement.members(own.id), model.branch(own.id)[1:]
    whole = _decisions_of_whole(model.leaves(own.id), placement.keys[members])
    model = model.changed(own.id, tones=tuple(sorted(model.corrected_tones(own.id).items())))
    model = model.having(cluster for cluster in model.clusters if cluster not in former)
    model = model.changed(own.id, decisions=NO_DECISIONS).extended(parts, names, parent=own.id)
    result = placement.with_model(model)
    # What was put in the whole goes to its nearest part, and an absent text to the first.
    added = frozenset().union(*(layer.added for layer in whole))
    rows = np.flatnonzero(among(placement.keys, added))
    homes = nearest_leaves(result, own, rows)
    for child in model.children(own.id)[::-1]:
        is_first = child.id == model.children(own.id)[0].id
        keys = added if is_first else frozenset(placement.keys[rows[homes == child.id]].tolist())
        decisions = tuple(Decisions(layer.added & keys, layer.removed) for layer in whole)
        model = model.changed(child.id, decisions=decisions)
        added -= keys
    return result.with_model(model)


def group(
    placement: Placement, clusters: Sequence[Which], progress: Progress = silent
) -> Placement:
    """Put clusters under a new one."""
    return placement.with_model(placement.model.group(_ids(placement, clusters)))


def ungroup(placement: Placement, cluster: Which) -> Placement:
    """Let a cluster's children take its place."""
    return placement.with_model(placement.model.ungroup(placement.cluster(cluster).id))


def move_under(placement: Placement, clusters: Sequence[Which], parent: Which | None) -> Placement:
    """Put clusters under another; with None, at the top."""
    above = None if parent is None else placement.cluster(parent).id
    return placement.with_model(placement.model.move(_ids(placement, clusters), above))


def discard(placement: Placement, clusters: Sequence[Which]) -> Placement:
    """Drop clusters. Their documents join no others for that."""
    return placement.with_model(placement.model.discard(_ids(placement, clusters)))


def cluster_rest(
    placement: Placement, n_clusters: int | str = "auto", progress: Progress = silent
) -> Placement:
    """Find clusters among the documents that are in none."""
    corpus = placement.corpus.widened()
    model = replace(placement.model, vectorizer=corpus.vectorizer)
    vectors = corpus.vectors(progress)
    wanted = (placement.strongest < 0)[vectors.owners] & vectors.usable
    if count_true(vectors.best(wanted & ~corpus.non_answers)) < 2:
        raise InputError("The documents in no cluster are too few, or have no word in common.")
    okm = model.estimator(n_clusters)
    others = AnyOf(
        tuple(c.classifier for c in learners(model, placement.ids or []) if c.classifier)
    )
    return with_further_clusters(placement, model, okm, wanted, progress, outside=others)


def with_further_clusters(
    placement: Placement,
    model: ClusterModel,
    okm: OverlappingKMeans,
    wanted: Bools,
    progress: Progress,
    outside: Node | None = None,
) -> Placement:
    """Add the clusters that OKM finds among some passages to a model, largest first.

    They keep `outside` a classifier; or else they compete with the clusters that are there.
    """
    corpus = placement.corpus.with_vectorizer(model.vectorizer)
    there = [cluster for cluster in model.children(None) if placement.members(cluster.id).any()]
    found = find(corpus, okm, wanted, part(progress, 0, 0.8), 1 if there else 2)
    run = found.centres
    if there and outside is None:
        run = beside(run, mean_vectors(corpus, placement.unit_memberships(there)))
    centres = [Centre(run, index, found.threshold) for index in range(len(found.centres))]
    classifiers = [Classifier(Outside(each, outside) if outside else each) for each in centres]
    result = placement.with_model(model.extended(classifiers), part(progress, 0.8, 1))
    sizes = result.sizes[len(model.children(None)) :]
    order = [classifiers[place] for place in largest(sizes, count_true(sizes) or 1)]
    return replace(
        result.with_model(model.extended(order)), estimator=placement.estimator or found.estimator
    )


def ignore(placement: Placement, words: Iterable[str], progress: Progress = silent) -> Placement:
    """Keep words out of the names, and let them draw no document to a cluster.

    The clusters that were named after them are found anew, unless a user has worked on them.
    """
    if isinstance(words, str):
        raise InputError("Give the words to ignore as a list, not as one string.")
    model, words = placement.model, [word.strip() for word in words if word.strip()]
    language = placement.texts.tokens().language
    stems = frozenset(stem for word in words for *_, stem in find_words(word, language))
    named_after = [
        cluster
        for cluster in model.clusters
        if not cluster.typed and stems & {stem for *_, stem in find_words(cluster.name, language)}
    ]
    vectorizer = model.vectorizer.ignoring(stems)
    anew = [
        cluster
        for cluster in named_after
        if cluster.parent is None and cluster.classifier and vectorizer is not model.vectorizer
        if not any(c.is_touched or c.decided_by(BY_PERSON).keys for c in model.branch(cluster.id))
    ]
    wanted = np.asarray(placement.unit_memberships(anew).any(axis=1))
    banned = tuple(dict.fromkeys([*model.naming.banned_words, *words]))
    model = replace(model, vectorizer=vectorizer, naming=replace(model.naming, banned_words=banned))
    for cluster in named_after:
        model = model.changed(cluster.id, name="")
    if not (wanted & placement.corpus.with_vectorizer(vectorizer).vectors(progress).usable).any():
        return placement.with_model(model, progress)
    gone = {below.id for cluster in anew for below in model.branch(cluster.id)}
    others = replace(model, clusters=tuple(c for c in model.clusters if c.id not in gone))
    return with_further_clusters(placement, others, model.estimator(len(anew)), wanted, progress)


def with_names_of(placement: Placement, former: Placement) -> Placement:
    """Give typed names and notes to the clusters that have much the same documents."""
    model = placement.model
    typed = [cluster for cluster in former.model.clusters if cluster.typed or cluster.note]
    old, new = former.clustering_of(typed), placement.clustering_of(model.clusters)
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
    return placement.with_model(model)


def with_centres(placement: Placement, corpus: EncodedCorpus) -> Placement:
    """Give centres to clusters that another method made. Their documents stay as they are."""
    centres = centres_around(corpus, placement.memberships)
    model = ClusterModel.of(centres, corpus.vectorizer, placement.names)
    result = Placement.of(replace(model, naming=placement.model.naming), corpus)
    return as_given(result, placement.memberships).with_new(range(len(placement.names)))


def as_given(placement: Placement, memberships: Bools) -> Placement:
    """Keep documents in the clusters at the top as they are given, where the model differs."""
    model = placement.model
    for top, given, found in zip(
        model.children(None), memberships.T, placement.memberships.T, strict=True
    ):
        joining = np.flatnonzero(given & ~found)
        homes = nearest_leaves(placement, top, joining)
        for leaf in model.leaves(top.id):
            new = Decisions.of(
                placement.keys[joining[homes == leaf.id]], placement.keys[found & ~given]
            )
            leaf = leaf.with_decisions(Source.GIVEN, leaf.decisions[Source.GIVEN].then(new))
            model = model.changed(leaf.id, decisions=leaf.decisions)
    return placement.with_model(model)


def _ids(placement: Placement, clusters: Iterable[Which]) -> list[int]:
    return [placement.cluster(cluster).id for cluster in clusters]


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
        all(each.is_drafted or not each.texts for each in definitions),
    )


def _merged_as_group(model: ClusterModel, ids: list[int], name: str) -> ClusterModel:
    """The first cluster takes in the children of the others, and those that have none."""
    model = model.move(ids[1:], ids[0])
    for id_ in ids[1:]:
        is_giver = model[id_].name == name
        model = model.changed(id_, note="", **({"name": "", "typed": False} if is_giver else {}))
        model = model.ungroup(id_)
    return model
