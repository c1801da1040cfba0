"""Record decisions about documents, and let the clusters learn from them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from ..base.errors import InputError
from ..base.progress import Progress, silent
from .decisions import BY_PERSON, Decisions, Source, among
from .model import Cluster
from .nodes import Node, Part, Scorer, Subset
from .teaching import taught

if TYPE_CHECKING:
    from .results import ClusteredDocuments, Rows, Which


def add(
    self: "ClusteredDocuments", rows: "Rows", cluster: "Which", teach: bool = True
) -> "ClusteredDocuments":
    """Put documents in a cluster, as well as those that they are in."""
    own = self.cluster(cluster)
    result = decide(self, dict.fromkeys(self.positions(rows).tolist(), (own,)), [])
    return result.relearnt([own.id]) if teach else result


def remove(self: "ClusteredDocuments", rows: "Rows", cluster: "Which") -> "ClusteredDocuments":
    """Take documents out of a cluster."""
    return self.move(rows, [], away_from=[cluster])


def move(
    self: "ClusteredDocuments",
    rows: "Rows",
    to: "Which | Sequence[Which]",
    away_from: "Sequence[Which] | None" = None,
) -> "ClusteredDocuments":
    """Put documents in some clusters, and take them out of others: by default, of all.

    That stays so, for them and their exact copies. The clusters that they enter or leave learn
    from it at once, and no other cluster changes.
    """
    model, chosen = self.cluster_model, self.positions(rows)
    targets = _clusters(self, to)
    others = model.children(None) if away_from is None else _clusters(self, away_from)
    result = decide(self, dict.fromkeys(chosen.tolist(), targets), others)
    if away_from is None:
        left = self.memberships[chosen] & ~result.memberships[chosen]
        others = [cluster for cluster, rows in zip(others, left.T, strict=True) if rows.any()]
    return result.relearnt([cluster.id for cluster in (*targets, *others)])


def check(
    self: "ClusteredDocuments",
    answers: "Mapping[int, Sequence[Which]]",
    measure: bool = False,
    progress: Progress = silent,
) -> "ClusteredDocuments":
    """Say that some rows are in exactly these clusters. All clusters learn from it at once.

    Rows from `to_measure` `measure` the clusters instead. They move no other row, and never teach.
    """
    if not isinstance(answers, Mapping):
        raise InputError('Give the clusters of each row, as in {3: ["Parking"], 7: []}.')
    rows = self.positions(list(answers)).tolist()
    targets = dict(zip(rows, (_clusters(self, own) for own in answers.values()), strict=True))
    if not targets:
        return self
    if measure:
        return self.with_answers(targets)
    top = self.cluster_model.children(None)
    result = decide(self, targets, top)
    checked = self.cluster_model.checked.union(self.keys[rows].tolist())
    model = replace(result.cluster_model, checked=checked)
    named = {cluster.id for own in targets.values() for cluster in own} - {c.id for c in top}
    model = taught(model, self.texts, sorted(named), False, progress)
    return result.under(taught(model, self.texts, [c.id for c in top], True, progress), progress)


def confirm(self: "ClusteredDocuments", rows: "Rows") -> "ClusteredDocuments":
    """Check that documents are right where they are."""
    ids = np.array(self.ids)
    return self.check({row: ids[self.memberships[row]].tolist() for row in self.positions(rows)})


def relearnt(
    self: "ClusteredDocuments",
    ids: Sequence[int],
    is_check: bool = False,
    progress: Progress = silent,
) -> "ClusteredDocuments":
    """Let some clusters learn from the decisions about them."""
    return self.under(taught(self.cluster_model, self.texts, ids, is_check, progress), progress)


def locked(self: "ClusteredDocuments", is_locked: bool = True) -> "ClusteredDocuments":
    """While the clusters are locked, decisions move only the documents decided."""
    return self.under(replace(self.cluster_model, is_locked=is_locked))


def decided(self: "ClusteredDocuments", cluster: "Which | None" = None) -> Bools:
    """(documents,) give those that a user has put in a cluster; by default, has placed at all."""
    model = self.cluster_model
    if cluster is None:
        return among(self.keys, model.keys_decided_by(BY_PERSON))
    return among(self.keys, model.decisions_on(self.cluster(cluster).id, BY_PERSON).added)


def absence_notices(result: "ClusteredDocuments") -> list[str]:
    """Say how many of the decided texts are not among the documents."""
    decided = result.cluster_model.keys_decided_by(BY_PERSON)
    n_absent = len(decided) - len(np.unique(result.keys[among(result.keys, decided)]))
    if not n_absent or not len(result.keys):
        return []
    return [
        f"Of the {len(decided):,} texts that you have decided, {n_absent:,} "
        f"{'is' if n_absent == 1 else 'are'} not in this data, or changed. Your decisions are "
        "kept for their return, and what was learnt from them still applies."
    ]


def nearest_leaves(result: "ClusteredDocuments", cluster: Cluster, rows: Ints) -> Ints:
    """(rows,) give the id of the leaf under a cluster that suits each document best."""
    model = result.cluster_model
    leaves = model.leaves(cluster.id)
    if len(leaves) == 1 or not len(rows):
        return np.full(len(rows), leaves[0].id)
    vectors = model.space.vectors(result.texts)
    vectors = vectors.take(np.flatnonzero(np.isin(vectors.owners, rows)))
    scorer = Scorer(model.space, result.texts, vectors)

    def fit(node: Node) -> Floats:
        """A part's centre also has a strength for documents that are not in the parent."""
        if isinstance(node, Part):
            return node.centre.decision_function(scorer)[1]
        margins, strengths = node.decision_function(scorer)
        return margins if isinstance(node, Subset) else strengths

    strengths = np.array([vectors.best(fit(c.classifier.node)) for c in leaves if c.classifier])
    best = strengths.argmax(axis=0)[np.searchsorted(vectors.rows, rows)]
    return np.array([leaf.id for leaf in leaves])[best]


def _clusters(result: "ClusteredDocuments", which: "Which | Sequence[Which]") -> list[Cluster]:
    is_single = isinstance(which, int | str | np.integer)
    return [result.cluster(each) for each in ([which] if is_single else which)]  # type: ignore


def decide(
    result: "ClusteredDocuments",
    targets: Mapping[int, Sequence[Cluster]],
    others: Sequence[Cluster],
    source: Source = Source.USER,
) -> "ClusteredDocuments":
    """Record that each row is in its targets, and otherwise in none of the `others`."""
    model, leaves = result.cluster_model, result.cluster_model.all_leaves()
    column_of = {leaf.id: column for column, leaf in enumerate(leaves)}
    last_of_key = {int(result.keys[row]): row for row in targets}  # copies share their decision
    rows = np.array(list(last_of_key.values()), int)
    keys = result.keys[rows]
    is_out, is_in = np.zeros((2, len(rows), len(leaves)), bool)
    is_out[:, [column_of[leaf.id] for other in others for leaf in model.leaves(other.id)]] = True
    places: dict[int, list[int]] = {}
    for place, row in enumerate(rows.tolist()):
        for cluster in targets[row]:
            places.setdefault(cluster.id, []).append(place)
    for id_, own in places.items():  # a document stays in the leaves that it is in, or gets one
        columns = np.array([column_of[leaf.id] for leaf in model.leaves(id_)])
        inside = result.leaf_memberships[np.ix_(rows[own], columns)]
        is_in[np.ix_(np.array(own), columns)] |= inside
        homeless = np.array(own)[~inside.any(axis=1)]
        homes = nearest_leaves(result, model[id_], rows[homeless])
        is_in[homeless, [column_of[home] for home in homes]] = True

    changed = {}
    for leaf, inside, outside in zip(leaves, is_in.T, (is_out & ~is_in).T, strict=True):
        changed[leaf.id] = _recorded(leaf, Decisions.of(keys[inside], keys[outside]), source)
    model = model.having(changed.get(cluster.id, cluster) for cluster in model.clusters)
    decided_rows = np.flatnonzero(among(result.keys, model.keys_decided_by(BY_PERSON)))
    row_of_key = dict(model.rows)
    row_of_key.update(zip(result.keys[decided_rows].tolist(), decided_rows.tolist(), strict=True))
    return result.under(replace(model, rows=tuple(row_of_key.items()), n_rows=len(result.keys)))


def _recorded(leaf: Cluster, new: Decisions, source: Source) -> Cluster:
    """An answer about a document that a person has already decided replaces that decision."""
    if source == Source.SAMPLE:
        earlier = leaf.decisions[Source.USER]
        leaf = leaf.with_decisions(Source.USER, earlier.then(new.only(earlier.keys)))
        new = new.without(earlier.keys)
    return leaf.with_decisions(source, leaf.decisions[source].then(new))
