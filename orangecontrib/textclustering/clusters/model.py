"""The model: a tree of clusters that keep their identity through edits, and hold no document."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from sklearn.base import clone

from ..base.arrays import Floats, Ints
from ..base.clustering import numbered
from ..base.errors import InputError
from ..base.schema import FILE_KINDS, Stored, kind_of
from ..chat.screening import Summary
from ..naming.options import NamingOptions
from ..okm import Centres
from ..okm.k_means import OverlappingKMeans
from ..text import TOKENIZER_VERSION
from ..text.documents import Documents, folded, keys_of
from ..text.tone import ToneJudge
from ..vectors.corpus import Vectorizer
from .decisions import NO_DECISIONS, Decisions, Source
from .nodes import AnyOf, ByMethod, Centre, Classifier, Method, Node, Subset, rewriter, walk
from .samples import Measurement

#: The kinds of cluster that have no subject of their own: the texts that decline to answer, and
#: remarks that only repeat the subject of the whole study.
NO_ANSWERS, GENERAL = "no answers", "general"
#: What corrections of tone have taught: the name of each question, or "", with (1, features)
#: weights. Their product with a passage is added to its tone.
ToneWeights = tuple[tuple[str, Floats], ...]

_CONVERTED = (
    "These clusters were stored by an earlier version, and have been converted. Names, notes and "
    "your decisions are as they were, but a few other documents may now be placed differently."
)


@dataclass(frozen=True)
class Definition(Stored):
    """What a user has said that a cluster is about."""

    description: str = ""
    keywords: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    #: Whether a language model wrote it, and not the user.
    is_drafted: bool = False

    @property
    def texts(self) -> list[str]:
        return [text for text in (self.description, *self.keywords, *self.examples) if text]


@dataclass(frozen=True)
class Cluster(Stored):
    """A cluster with children has their documents. Any other has those of its classifier."""

    #: Never changes, and is never used again.
    id: int
    name: str
    #: None for a group, which only holds other clusters.
    classifier: Classifier | None
    parent: int | None = None
    #: Whether a user gave the name.
    typed: bool = False
    #: The median strength of the documents that it was made with.
    usual_strength: float = 0.0
    note: str = ""
    #: As "#rrggbb", once it has been shown in one.
    color: str = ""
    #: From -1, which takes in more documents, to 1, which keeps only the most typical.
    strictness: float = 0.0
    definition: Definition = field(default_factory=Definition)
    #: Searches, one on each line. Every document that one of them finds is in the cluster.
    rule: str = ""
    #: `NO_ANSWERS`, `GENERAL`, or "" for a cluster with a subject.
    kind: str = ""
    #: Those of each `Source`. Only leaves have any.
    decisions: tuple[Decisions, ...] = NO_DECISIONS
    measurement: Measurement | None = None
    #: The key and the tone of each member whose tone a user has corrected.
    tones: tuple[tuple[int, int], ...] = ()
    is_named_by_model: bool = False
    #: Written by a language model.
    summary: Summary | None = None

    @property
    def is_touched(self) -> bool:
        """Whether it holds something that a user has typed."""
        is_defined = self.definition.texts and not self.definition.is_drafted
        return bool(self.typed or self.note or self.rule or is_defined)

    def decided_by(self, sources: Iterable[Source]) -> Decisions:
        return Decisions.in_order(self.decisions[source] for source in sources)

    def with_decisions(self, source: Source, decisions: Decisions) -> "Cluster":
        layers = list(self.decisions)
        layers[source] = decisions
        return replace(self, decisions=tuple(layers))


class Conversion(Protocol):
    """What is left to convert of a model from an earlier format, once its texts are seen."""

    def applied(self, model: "ClusterModel", documents: Documents) -> tuple["ClusterModel", Ints]:
        """Give the model converted as far as the documents allow, and their keys in it."""


@dataclass(frozen=True, eq=False)
class ClusterModel(Stored):
    """Clusters, and the settings that they were fitted with. Each edit gives a new model."""

    clusters: tuple[Cluster, ...]
    vectorizer: Vectorizer
    next_id: int
    #: Not fitted. It has the settings with which more clusters are found.
    okm: OverlappingKMeans = field(default_factory=OverlappingKMeans)
    #: How new clusters are named.
    naming: NamingOptions = field(default_factory=NamingOptions)
    #: The table's columns that the texts were in, for the command line to find in the next table.
    text_columns: tuple[str, ...] = ()
    #: The keys of the documents of which a user has decided all clusters.
    checked: frozenset[int] = frozenset()
    #: Whether decisions move only the documents decided, and teach nothing.
    is_locked: bool = False
    #: The key of each decided document and the row in which it last stood, of `n_rows`.
    rows: tuple[tuple[int, int], ...] = ()
    n_rows: int = 0
    #: The version of the tokeniser that the terms were made with.
    tokenizer: int = TOKENIZER_VERSION
    #: Whether it was converted from an earlier format when it was opened. This is not stored.
    is_converted: bool = False
    conversion: Conversion | None = None
    #: The sorted keys of each set of texts that the random sample was drawn from.
    frames: tuple[Ints, ...] = ()
    tone_judge: ToneJudge | None = None
    tone_weights: ToneWeights = ()
    #: Each job that a language model has done, such as "drafted", with the model's name.
    helpers: tuple[tuple[str, str], ...] = ()
    #: In a study with several questions, the name of each and what its texts' keys are mixed with.
    questions: tuple[tuple[str, int], ...] = ()

    @classmethod
    def of(
        cls, run: Centres | Method, vectorizer: Vectorizer, names: list[str] | int
    ) -> "ClusterModel":
        """Make a cluster of each centre of a run, with no threshold. Its position is its id."""
        names = numbered(names) if isinstance(names, int) else names
        kind: Any = Centre if isinstance(run, Centres) else ByMethod
        classifiers = [Classifier(kind(run, index)) for index in range(len(names))]
        return cls((), vectorizer, 0, OverlappingKMeans(metric=vectorizer.metric)).extended(
            classifiers, names
        )

    @property
    def overlap(self) -> float:
        """At 0, a document is in one cluster at most."""
        return self.okm.overlap

    @property
    def has_tones(self) -> bool:
        return self.tone_judge is not None

    @property
    def help_statement(self) -> str:
        """Says which language models have helped, as in "drafted by qwen3, named by qwen3"."""
        return ", ".join(f"{job} by {name}" for job, name in self.helpers)

    def helped(self, job: str, name: str) -> "ClusterModel":
        return replace(self, helpers=tuple(dict.fromkeys([*self.helpers, (job, name)])))

    def estimator(self, n_clusters: int | str, detail: float = 0.5) -> OverlappingKMeans:
        """Give an estimator with the settings that these clusters were found with."""
        okm = clone(self.okm).set_params(n_clusters=n_clusters, detail=detail)
        okm.check_parameters()
        return okm

    def __getitem__(self, id_: int) -> Cluster:
        if id_ not in self._by_id:
            raise InputError(f"There is no cluster {id_!r}.")
        return self._by_id[id_]

    def children(self, id_: int | None) -> list[Cluster]:
        """With None, give the clusters that have no parent."""
        return list(self._by_parent.get(id_, ()))

    def branch(self, id_: int) -> list[Cluster]:
        """Give a cluster and all below it, each before its children."""
        return [self[id_], *(c for child in self.children(id_) for c in self.branch(child.id))]

    def leaves(self, id_: int) -> list[Cluster]:
        return [cluster for cluster in self.branch(id_) if not self.children(cluster.id)]

    def all_leaves(self) -> list[Cluster]:
        return [leaf for cluster in self.children(None) for leaf in self.leaves(cluster.id)]

    def leaf_ids(self, id_: int) -> list[int]:
        return [leaf.id for leaf in self.leaves(id_)]

    @cached_property
    def leaf_classifiers(self) -> list[Classifier]:
        """Those of `all_leaves`, of which each has one."""
        return [leaf.classifier for leaf in self.all_leaves() if leaf.classifier]

    def decisions_on(self, id_: int, sources: Sequence[Source]) -> Decisions:
        """Give what some sources have decided about a cluster of any level."""
        return Decisions.of_union([leaf.decided_by(sources) for leaf in self.leaves(id_)])

    def keys_decided_by(self, sources: Sequence[Source]) -> frozenset[int]:
        """Give the documents that some sources have decided for any cluster."""
        layers = (cluster.decisions[source] for cluster in self.clusters for source in sources)
        return frozenset().union(*(layer.keys for layer in layers))

    @cached_property
    def sample_keys(self) -> frozenset[int]:
        return self.keys_decided_by([Source.SAMPLE])

    def for_documents(self, documents: Documents) -> tuple["ClusterModel", Ints]:
        """Give the model to use on some documents, and the keys by which it knows them."""
        model, keys = self, documents.keys
        if self.conversion is not None:
            model, keys = self.conversion.applied(self, documents)
        salts = dict(self.questions)
        if documents.questions is None:
            is_question = salts and documents.column
            return model, keys ^ _salt(documents.column, salts) if is_question else keys
        # "Nothing" means other things under other questions, and so has another key. A question
        # that was coded by itself before the others were added keeps its keys.
        if not salts and len(self.text_columns) == 1:
            salts[self.text_columns[0]] = 0
        own = {name: _salt(name, salts) for name in documents.questions.names}
        salts |= {name: salt for name, salt in own.items() if salt not in salts.values()}
        if len(salts) > len(self.questions):
            model = replace(model, questions=tuple(salts.items()))
        return model, keys ^ np.array(list(own.values()), np.int64)[documents.questions.positions]

    @property
    def nodes(self) -> list[Node]:
        return [node for each in self.clusters if each.classifier for node in walk(each.classifier)]

    @property
    def can_be_saved(self) -> bool:
        """Whether a file can hold it: not if another method or a table places the documents."""
        counter = getattr(self.vectorizer, "counter", self.vectorizer)
        return all(kind_of(each) in FILE_KINDS for each in (self.vectorizer, counter, *self.nodes))

    @property
    def notices(self) -> list[str]:
        return [_CONVERTED] if self.is_converted else []

    def points(self, clusters: Sequence[Cluster]) -> Floats | None:
        """(clusters, terms or features) give the centres, if each cluster has just one of OKM's."""
        nodes = [cluster.classifier and cluster.classifier.node for cluster in clusters]
        points = [node.run.points[node.index] for node in nodes if isinstance(node, Centre)]
        if len(points) < len(clusters):
            return None
        width = min(map(len, points))  # terms that were added later come last
        return self.vectorizer.terms_of(np.array([point[:width] for point in points]))

    def flattened(self) -> "ClusterModel":
        """Keep the leaves alone."""
        return self.having(replace(leaf, parent=None) for leaf in self.all_leaves())

    def having(self, clusters: Iterable[Cluster]) -> "ClusterModel":
        kept = tuple(clusters)
        if not kept:
            raise InputError("At least one cluster must be left.")
        return replace(self, clusters=kept, next_id=max(self.next_id, *(c.id + 1 for c in kept)))

    def extended(
        self, classifiers: Sequence[Classifier], names: Sequence[str] = (), **fields: Any
    ) -> "ClusterModel":
        """Add a cluster for each classifier. With no names, they are yet to be named."""
        pairs = enumerate(zip(names or [""] * len(classifiers), classifiers, strict=True))
        new = [Cluster(self.next_id + place, *pair, **fields) for place, pair in pairs]
        return self.having([*self.clusters, *new]) if new else self

    def changed(self, id_: int, **changes: Any) -> "ClusterModel":
        """Give some fields of a cluster other values."""
        new = replace(self[id_], **changes)
        return self.having(new if cluster.id == id_ else cluster for cluster in self.clusters)

    def with_classifier(self, id_: int, new: Classifier) -> "ClusterModel":
        """Replace a cluster's classifier. Its subclusters then divide what the new one takes."""
        old, below = self[id_].classifier, {cluster.id for cluster in self.branch(id_)}
        assert old is not None
        followed = {old: new}

        def following(classifier: Classifier) -> Classifier:
            node = classifier.node
            if classifier not in followed and isinstance(node, Subset):
                parent = following(node.parent)
                if parent is not node.parent:
                    followed[classifier] = replace(classifier, node=replace(node, parent=parent))
            return followed.get(classifier, classifier)

        return self.having(
            replace(c, classifier=following(c.classifier)) if c.id in below and c.classifier else c
            for c in self.clusters
        )

    def rewritten(self, change: Callable[[Any], Any]) -> "ClusterModel":
        """Apply a change to every node, run and judge of tones. See `rewriter`."""
        rewrite = rewriter(change)
        clusters = (replace(each, classifier=rewrite(each.classifier)) for each in self.clusters)
        return replace(self.having(clusters), tone_judge=rewrite(self.tone_judge))

    def with_strictness(self, id_: int, strictness: float) -> "ClusterModel":
        """A group has no threshold of its own, and so sets the strictness of its children."""
        model, classifier = self, self[id_].classifier
        if classifier is None:
            for child in self.children(id_):
                model = model.with_strictness(child.id, strictness)
        elif classifier.strictness != strictness:
            model = self.with_classifier(id_, replace(classifier, strictness=strictness))
        return model.changed(id_, strictness=strictness)

    def rename(self, id_: int, name: str) -> "ClusterModel":
        name = " ".join(name.split())
        if not name or any(c.name == name and c.id != id_ for c in self.clusters):
            taken = f' Another cluster is called "{name}".' if name else ""
            raise InputError(f"A cluster needs a name of its own.{taken}")
        is_general = self[id_].kind == GENERAL  # a user who names it has found a subject in it
        kind = "" if is_general else self[id_].kind
        return self.changed(id_, name=name, typed=True, is_named_by_model=False, kind=kind)

    def move(self, ids: Sequence[int], parent: int | None) -> "ClusterModel":
        """Put clusters under another, or at the top. A new parent keeps its own documents."""
        return self.with_parents(dict.fromkeys(ids, parent))

    def with_parents(self, parents: Mapping[int, int | None]) -> "ClusterModel":
        """Move several clusters at once, each under the parent that is given for its id."""
        model = self._with_inherited_tones(parents)
        for id_ in {self[id_].parent for id_ in parents} | set(parents.values()):
            model = model if id_ is None else model._as_group(id_)
        model = model.having(replace(c, parent=parents.get(c.id, c.parent)) for c in model.clusters)
        if sum(len(model.branch(top.id)) for top in model.children(None)) < len(model.clusters):
            raise InputError("A cluster cannot be moved into itself.")
        return model.without_empty_groups()

    def group(self, ids: Sequence[int]) -> "ClusterModel":
        """Put clusters under a new one, which has no name yet."""
        parents = {self[id_].parent for id_ in ids}
        group = Cluster(self.next_id, "", None, parents.pop() if len(parents) == 1 else None)
        first = self.clusters.index(self[ids[0]])
        return self.having([*self.clusters[:first], group, *self.clusters[first:]]).move(
            ids, group.id
        )

    def ungroup(self, id_: int) -> "ClusterModel":
        """Let a cluster's children take its place."""
        if not self.children(id_):
            return self
        model = self._with_inherited_tones(child.id for child in self.children(id_))._as_group(id_)
        parent = self[id_].parent
        if parent is not None:
            model = model._as_group(parent) if self[id_].classifier is None else model
        children = [replace(child, parent=parent) for child in model.children(id_)]
        others = [cluster for cluster in model.clusters if cluster.parent != id_]
        place = others.index(model[id_])
        return model.having([*others[:place], *children, *others[place + 1 :]])

    def discard(self, ids: Sequence[int]) -> "ClusterModel":
        """Remove clusters, with all below them. Their documents join no others for that."""
        gone = {cluster.id for id_ in ids for cluster in self.branch(id_)}
        parents = {cluster.parent for cluster in self.clusters if cluster.id not in gone}
        emptied = {cluster.parent for cluster in self.clusters} - parents
        kept = (
            replace(cluster, classifier=None) if cluster.id in emptied else cluster
            for cluster in self.clusters
            if cluster.id not in gone
        )
        return self.having(kept).without_empty_groups()

    def without_empty_groups(self) -> "ClusterModel":
        """A group that a user has named, or written a note on, stays, with no documents."""
        empty = [c for c in self.clusters if not c.classifier and not self.children(c.id)]
        model = self
        for group in empty:
            model = model.changed(group.id, classifier=Classifier(AnyOf()))
        gone = {group.id for group in empty if not group.is_touched}
        if not gone:
            return model
        return model.discard(list(gone))

    def corrected_tones(self, id_: int) -> dict[int, int]:
        """Give the corrections of tone that hold in a cluster, by their keys."""
        return dict(pair for each in self.lineage(id_) for pair in each.tones)

    def lineage(self, id_: int) -> list[Cluster]:
        """Give the clusters above one, from the top, and then its branch, with itself last."""
        found, above = self.branch(id_)[::-1], self[id_].parent
        while above is not None:
            found.insert(0, self[above])
            above = self[above].parent
        return found

    def _with_inherited_tones(self, ids: Iterable[int]) -> "ClusterModel":
        """Let clusters keep the corrections of tone that were made in the parents they leave."""
        model = self
        for id_ in ids:
            model = model.changed(id_, tones=tuple(sorted(self.corrected_tones(id_).items())))
        return model

    def _as_group(self, id_: int) -> "ClusterModel":
        """Make a cluster the mere sum of its children, so that these can come and go."""
        cluster, model = self[id_], self
        if cluster.classifier is None:
            return self
        if self.children(id_):  # its strictness goes to them, where it can still be seen
            model = self.with_strictness(id_, 0.0)
            for child in self.children(id_) if cluster.strictness else ():
                model = model.with_strictness(child.id, cluster.strictness)
        elif not _takes_nothing(cluster.classifier.node) or cluster.decided_by(Source).added:
            own = replace(cluster, id=self.next_id, name="", typed=False, note="", parent=id_)
            model = self.having([*self.clusters, own]).changed(
                id_, definition=Definition(), rule=""
            )
        return model.changed(id_, classifier=None, decisions=NO_DECISIONS)

    @cached_property
    def _by_id(self) -> dict[int, Cluster]:
        return {cluster.id: cluster for cluster in self.clusters}

    @cached_property
    def _by_parent(self) -> dict[int | None, list[Cluster]]:
        children: dict[int | None, list[Cluster]] = {}
        for cluster in self.clusters:
            children.setdefault(cluster.parent, []).append(cluster)
        return children


def _salt(question: str, salts: Mapping[str, int]) -> int:
    """Give what a question's keys are mixed with. The next file may write it in another case."""
    in_any_case = {folded(name): salt for name, salt in salts.items()}
    return salts.get(question, in_any_case.get(folded(question), int(keys_of([question])[0])))


def _takes_nothing(node: Node) -> bool:
    return isinstance(node, AnyOf) and not node.nodes
