"""Record decisions about documents, and let the clusters learn from them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from ..base.errors import InputError
from ..base.progress import Progress, silent
from .decisions import BY_PERSON, Decisions, Source, among
from .model import Cluster
from .nodes import Node, Scorer, Subcluster, Subset
from .placement import Placement, RowNumbers, Which
from .teaching import taught


def add(placement: Placement, rows: RowNumbers, cluster: Which) -> Placement:
    """Put documents in a cluster, as well as those that they are in."""
    return move(placement, rows, cluster, away_from=[])


def move(
    placement: Placement,
    rows: RowNumbers,
    to: Which | Sequence[Which],
    away_from: Sequence[Which] | None = None,
) -> Placement:
    """Put documents in some clusters, and take them out of others: by default, of all.

    That stays so, for them and their exact copies. The clusters that they enter or leave learn
    from it at once, and no other cluster changes.
    """
    model, chosen = placement.model, placement.positions(rows)
    targets = _clusters(placement, to)
    others = model.children(None) if away_from is None else _clusters(placement, away_from)
    result = decide(placement, dict.fromkeys(chosen.tolist(), targets), others)
    if away_from is None:
        left = placement.memberships[chosen] & ~result.memberships[chosen]
        others = [cluster for cluster, rows in zip(others, left.T, strict=True) if rows.any()]
    return relearnt(result, [cluster.id for cluster in (*targets, *others)])


def check(
    placement: Placement,
    answers: Mapping[int, Sequence[Which]],
    progress: Progress = silent,
) -> Placement:
    """Say that some rows are in exactly these clusters. All clusters learn from it at once."""
    targets = clusters_by_row(placement, answers)
    if not targets:
        return placement
    top = placement.model.children(None)
    result = decide(placement, targets, top)
    checked = placement.model.checked.union(placement.keys[list(targets)].tolist())
    model = replace(result.model, checked=checked)
    named = {cluster.id for own in targets.values() for cluster in own} - {c.id for c in top}
    model = taught(model, placement.corpus, placement.keys, sorted(named), False, progress)
    return result.with_model(
        taught(model, placement.corpus, placement.keys, [c.id for c in top], True, progress),
        progress,
    )


def clusters_by_row(
    placement: Placement, answers: Mapping[int, Sequence[Which]]
) -> dict[int, list[Cluster]]:
    if not isinstance(answers, Mapping):
        raise InputError('Give the clusters of each row, as in {3: ["Parking"], 7: []}.')
    rows = placement.positions(list(answers)).tolist()
    return dict(zip(rows, (_clusters(placement, own) for own in answers.values()), strict=True))


def confirm(placement: Placement, rows: RowNumbers) -> Placement:
    """Check that documents are right where they are."""
    ids = np.array(placement.ids)
    return check(
        placement,
        {row: ids[placement.memberships[row]].tolist() for row in placement.positions(rows)},
    )


def relearnt(
    placement: Placement,
    ids: Sequence[int],
    is_check: bool = False,
    progress: Progress = silent,
) -> Placement:
    """Let some clusters learn from the decisions about them."""
    return placement.with_model(
        taught(placement.model, placement.corpus, placement.keys, ids, is_check, progress), progress
    )


def locked(placement: Placement, is_locked: bool = True) -> Placement:
    """While the clusters are locked, decisions move only the documents decided."""
    return placement.with_model(replace(placement.model, is_locked=is_locked))


def decided(placement: Placement, cluster: Which | None = None) -> Bools:
    """(documents,) give those that a user has put in a cluster; by default, has placed at all."""
    model = placement.model
    if cluster is None:
        return among(placement.keys, model.checked | model.keys_decided_by(BY_PERSON))
    return among(placement.keys, model.decisions_on(placement.cluster(cluster).id, BY_PERSON).added)


def absence_notices(placement: Placement) -> list[str]:
    """Say how many of the decided texts are not among the documents."""
    decided = placement.model.keys_decided_by(BY_PERSON)
    n_absent = len(decided) - len(np.unique(placement.keys[among(placement.keys, decided)]))
    if not n_absent or not len(placement.keys):
        return []
    return [
        f"Of the {len(decided):,} texts that you have decided, {n_absent:,} "
        f"{'is' if n_absent == 1 else 'are'} not in this data, or changed. Your decisions are "
        "kept for their return, and what was learnt from them still applies."
    ]


def nearest_leaves(placement: Placement, cluster: Cluster, rows: Ints) -> Ints:
    """(rows,) give the id of the leaf under a cluster that suits each document best."""
    model = placement.model
    leaves = model.leaves(cluster.id)
    if len(leaves) == 1 or not len(rows):
        return np.full(len(rows), leaves[0].id)
    vectors = placement.corpus.vectors()
    vectors = vectors.take(np.flatnonzero(np.isin(vectors.owners, rows)))
    scorer = Scorer(placement.corpus, vectors)

    def fit(node: Node) -> Floats:
        """A part's centre also has a strength for documents that are not in the parent."""
        if isinstance(node, Subcluster):
            return node.centre.decision_function(scorer)[1]
        margins, strengths = node.decision_function(scorer)
        return margins if isinstance(node, Subset) else strengths

    strengths = np.array([vectors.best(fit(c.classifier.node)) for c in leaves if c.classifier])
    best = strengths.argmax(axis=0)[np.searchsorted(vectors.rows, rows)]
    return np.array([leaf.id for leaf in leaves])[best]


def _clusters(placement: Placement, which: Which | Sequence[Which]) -> list[Cluster]:
    is_single = isinstance(which, int | str | np.integer)
    return [placement.cluster(each) for each in ([which] if is_single else which)]  # type: ignore


def decide(
    placement: Placement,
    targets: Mapping[int, Sequence[Cluster]],
    others: Sequence[Cluster],
    source: Source = Source.USER,
) -> Placement:
    """Record that each row is in its targets, and otherwise in none of the `others`."""
    model, leaves = placement.model, placement.model.all_leaves()
    column_of = {leaf.id: column for column, leaf in enumerate(leaves)}
    last_of_key = {int(placement.keys[row]): row for row in targets}  # copies share their decision
    rows = np.array(list(last_of_key.values()), int)
    keys = placement.keys[rows]
    is_out, is_in = np.zeros((2, len(rows), len(leaves)), bool)
    is_out[:, [column_of[leaf.id] for other in others for leaf in model.leaves(other.id)]] = True
    places: dict[int, list[int]] = {}
    for place, row in enumerate(rows.tolist()):
        for cluster in targets[row]:
            places.setdefault(cluster.id, []).append(place)
    for id_, own in places.items():  # a document stays in the leaves that it is in, or gets one
        columns = np.array([column_of[leaf.id] for leaf in model.leaves(id_)])
        inside = placement.leaf_memberships[np.ix_(rows[own], columns)]
        is_in[np.ix_(np.array(own), columns)] |= inside
        homeless = np.array(own)[~inside.any(axis=1)]
        homes = nearest_leaves(placement, model[id_], rows[homeless])
        is_in[homeless, [column_of[home] for home in homes]] = True

    changed = {}
    for leaf, inside, outside in zip(leaves, is_in.T, (is_out & ~is_in).T, strict=True):
        changed[leaf.id] = _recorded(leaf, Decisions.of(keys[inside], keys[outside]), source)
    model = model.having(changed.get(cluster.id, cluster) for cluster in model.clusters)
    decided_rows = np.flatnonzero(among(placement.keys, model.keys_decided_by(BY_PERSON)))
    row_of_key = dict(model.rows)
    row_of_key.update(
        zip(placement.keys[decided_rows].tolist(), decided_rows.tolist(), strict=True)
    )
    return placement.with_model(
        replace(model, rows=tuple(row_of_key.items()), n_rows=len(placement.keys))
    )


def _recorded(leaf: Cluster, new: Decisions, source: Source) -> Cluster:
    """An answer about a document that a person has already decided replaces that decision."""
    if source == Source.SAMPLE:
        earlier = leaf.decisions[Source.USER]
        leaf = leaf.with_decisions(Source.USER, earlier.then(new.only(earlier.keys)))
        new = new.without(earlier.keys)
    return leaf.with_decisions(source, leaf.decisions[source].then(new))
