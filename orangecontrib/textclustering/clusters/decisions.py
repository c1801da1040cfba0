"""A user's decisions about documents, and which documents are worth deciding."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..base.arrays import Bools, Floats, Ints, count_true, largest
from ..base.errors import InputError
from ..base.progress import Progress, silent
from .classifier import Classifier, Scorer
from .following import with_sketches
from .model import Cluster
from .teaching import taught

if TYPE_CHECKING:
    from .results import ClusteredDocuments, Rows, Which

#: A document counts as uncertain if its margin is within about this much of a threshold.
UNCERTAIN = 0.06
_CANDIDATES = 600  # documents, among which those to check are chosen
#: One check in so many may go to a cluster that has lost its members, until so many are refused.
_TURN, _REFUSALS = 5, 3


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

    Rows from `to_measure` `measure` the clusters instead. They move nothing and never teach.
    """
    if not isinstance(answers, Mapping):
        raise InputError('Give the clusters of each row, as in {3: ["Parking"], 7: []}.')
    rows = self.positions(list(answers)).tolist()
    targets = dict(zip(rows, (_clusters(self, own) for own in answers.values()), strict=True))
    if not targets:
        return self
    if measure:
        return self.with_measured(targets)
    top = self.cluster_model.children(None)
    result = decide(self, targets, top)
    checked = tuple(sorted({*self.cluster_model.checked, *self.keys[rows].tolist()}))
    model = replace(result.cluster_model, checked=checked)
    named = {cluster.id for own in targets.values() for cluster in own} - {c.id for c in top}
    model = taught(model, self.texts, sorted(named), False, progress) if named else model
    return result.under(taught(model, self.texts, [c.id for c in top], True, progress), progress)


def confirm(self: "ClusteredDocuments", rows: "Rows") -> "ClusteredDocuments":
    """Check that documents are right where they are."""
    ids = np.array(self.ids)
    return self.check({row: ids[self.memberships[row]].tolist() for row in self.positions(rows)})


def relearnt(
    self: "ClusteredDocuments", ids: Sequence[int], progress: Progress = silent
) -> "ClusteredDocuments":
    """Let some clusters learn from the decisions about them."""
    return self.under(taught(self.cluster_model, self.texts, ids, False, progress), progress)


def locked(self: "ClusteredDocuments", is_locked: bool = True) -> "ClusteredDocuments":
    """While the clusters are locked, decisions move only the documents decided."""
    return self.under(replace(self.cluster_model, is_locked=is_locked))


def decided(self: "ClusteredDocuments", cluster: "Which | None" = None) -> Bools:
    """(documents,) give those that a user has put in a cluster; by default, has placed at all."""
    model = self.cluster_model
    if cluster is None:
        keys = {key for leaf in model.all_leaves() for key in leaf.added + leaf.removed}
    else:
        keys = {key for leaf in model.leaves(self.cluster(cluster).id) for key in leaf.added}
    return np.isin(self.keys, list(keys))


def doubtful(self: "ClusteredDocuments", cluster: "Which | None" = None) -> Ints:
    """Give the members of a cluster, or of any, that a user has not placed: first those that are
    nearest to its threshold, or to another cluster."""
    model = self.cluster_model
    own = None if cluster is None else self.cluster(cluster)
    level = model.children(None if own is None else own.parent)
    shown = self.showing(level)
    margins = np.array([self.margins(each) for each in level]).T
    rivals = np.where(shown.memberships, 0, shown.strengths).max(axis=1, keepdims=True)
    certainty = np.where(shown.memberships, np.minimum(margins, shown.strengths - rivals), np.inf)
    certainty = certainty.min(axis=1) if own is None else certainty[:, level.index(own)]
    rows = np.flatnonzero(np.isfinite(certainty) & ~self.decided())
    return rows[largest(-certainty[rows], len(rows))]


def to_check(self: "ClusteredDocuments", n: int = 20, among: Bools | None = None) -> Ints:
    """Give the rows that would teach most: uncertain, typical of many others, and unlike each
    other and those already checked. Of identical texts, one row is given."""
    model, keys = self.cluster_model, self.keys
    vectors = model.space.vectors(self.texts).documents
    is_checked = np.isin(keys, model.checked)
    is_free = ~is_checked & np.array([bool(text.strip()) for text in self.texts.texts])
    is_free &= ~np.isin(keys, model.sample_keys)
    if among is not None:
        is_free &= np.isin(np.arange(len(keys)), self.positions(among))
    margins = np.array([self.margins(cluster) for cluster in model.children(None)])
    doubt = np.exp(-np.square(np.abs(margins).min(axis=0) / UNCERTAIN))
    doubt = doubt * vectors.usable + 1e-6

    rows = np.flatnonzero(is_free)
    rows = rows[np.unique(keys[rows], return_index=True)[1]]
    luck = 1 + keys[rows] * (2 * len(model.checked) + 1) % 1009 / 1009  # so that not all are alike
    rows = rows[largest(doubt[rows] * luck, max(_CANDIDATES, n))]
    seen = np.flatnonzero(is_checked)
    seen = seen[np.unique(keys[seen], return_index=True)[1]][:_CANDIDATES]
    every = np.union1d(rows, seen)
    cosines = vectors.take(every).kernel().clip(0)[np.searchsorted(every, rows)].astype(np.float32)
    covered = cosines[:, np.searchsorted(every, seen)].max(axis=1, initial=0)
    cosines, doubt = cosines[:, np.searchsorted(every, rows)], doubt[rows].astype(np.float32)

    chosen: list[int] = []
    for _ in range(min(n, len(rows))):  # greedy facility location
        gains = ((cosines - covered).clip(0) @ doubt * doubt).round(4)
        gains[chosen] = -1
        chosen.append(int(gains.argmax()))
        covered = np.maximum(covered, cosines[chosen[-1]])
    first = _lost_typical(self, is_free, is_checked)[: n // _TURN or 1] if n else []
    return np.array(list(dict.fromkeys([*first, *rows[chosen]]))[:n], int)


def _lost_typical(result: "ClusteredDocuments", is_free: Bools, is_checked: Bools) -> list[int]:
    """Give the most typical document of each cluster that has lost even that one.

    A cluster that hears only "no" about its borderline documents shrinks until it has none. It is
    then near no document, and so would never be asked about again.
    """
    model, rows = result.cluster_model, list[int]()
    if not model.checked or len(model.checked) % _TURN or not is_free.any():
        return rows
    columns = zip(model.children(None), result.memberships.T, result.strengths.T, strict=True)
    for cluster, members, strengths in columns:
        row = int(np.where(is_free, strengths, -1).argmax())
        is_refused = count_true(is_checked & (strengths >= strengths[row])) >= _REFUSALS
        is_lost = cluster.usual_strength and not members[row]
        if is_lost and not is_refused and not any(c.added for c in model.leaves(cluster.id)):
            rows.append(row)
    return rows


def nearest_leaves(result: "ClusteredDocuments", cluster: Cluster, rows: Ints) -> Ints:
    """(rows,) give the id of the leaf under a cluster that suits each document best."""
    model = result.cluster_model
    leaves = model.leaves(cluster.id)
    if len(leaves) == 1 or not len(rows):
        return np.full(len(rows), leaves[0].id)
    vectors = model.space.vectors(result.texts)
    vectors = vectors.take(np.flatnonzero(np.isin(vectors.owners, rows)))
    scorer = Scorer(model.space, result.texts, vectors)

    def fit(classifier: Classifier) -> Floats:
        if classifier.has_divider:
            return scorer.untaught(classifier)[0]
        return scorer.untaught(replace(classifier, within=None))[1]

    strengths = np.array([vectors.best(fit(leaf.classifier)) for leaf in leaves if leaf.classifier])
    best = strengths.argmax(axis=0)[np.searchsorted(vectors.rows, rows)]
    return np.array([leaf.id for leaf in leaves])[best]


def _clusters(result: "ClusteredDocuments", which: "Which | Sequence[Which]") -> list[Cluster]:
    is_single = isinstance(which, int | str | np.integer)
    return [result.cluster(each) for each in ([which] if is_single else which)]  # type: ignore


def decide(
    result: "ClusteredDocuments",
    targets: Mapping[int, Sequence[Cluster]],
    others: Sequence[Cluster],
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
        yes, no = set(keys[inside].tolist()), set(keys[outside].tolist())
        added, removed = set(leaf.added) - no | yes, set(leaf.removed) - yes | no
        changed[leaf.id] = replace(leaf, added=tuple(sorted(added)), removed=tuple(sorted(removed)))
    model = model.having(changed.get(cluster.id, cluster) for cluster in model.clusters)
    return result.under(with_sketches(model, result.texts, rows))
