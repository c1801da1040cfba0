"""Choose the documents that are most worth a person's time."""

import numpy as np

from ..base.arrays import Bools, Ints, count_true, largest
from . import decisions
from .correcting import decided
from .decisions import Source
from .placement import Placement, RowNumbers, Which

#: A document counts as uncertain if its margin is within about this much of a threshold.
UNCERTAIN = 0.06
_CANDIDATES = 600  # documents, among which those to check are chosen
#: One check in so many may go to a cluster that has lost its members, until so many are refused.
_TURN, _REFUSALS = 5, 3


def doubtful(placement: Placement, cluster: Which | None = None) -> Ints:
    """Give the members of a cluster, or of any, that a user has not placed: first those that are
    nearest to its threshold, or to another cluster."""
    model = placement.model
    own = None if cluster is None else placement.cluster(cluster)
    level = model.children(None if own is None else own.parent)
    shown = placement.clustering_of(level)
    margins = np.array([placement.margins(each) for each in level]).T
    rivals = np.where(shown.memberships, 0, shown.strengths).max(axis=1, keepdims=True)
    certainty = np.where(shown.memberships, np.minimum(margins, shown.strengths - rivals), np.inf)
    certainty = certainty.min(axis=1) if own is None else certainty[:, level.index(own)]
    rows = np.flatnonzero(np.isfinite(certainty) & ~decided(placement))
    return rows[largest(-certainty[rows], len(rows))]


def to_check(placement: Placement, n: int = 20, among: RowNumbers | None = None) -> Ints:
    """Give the rows that would teach most: uncertain, typical of many others, and unlike each
    other and those already checked. Of identical texts, one row is given."""
    model, keys = placement.model, placement.keys
    vectors = placement.corpus.vectors().documents
    is_checked = decisions.among(keys, model.checked)
    is_free = ~is_checked & np.array([bool(text.strip()) for text in placement.texts.texts])
    is_free &= ~decisions.among(keys, model.sample_keys)
    if among is not None:
        is_free &= np.isin(np.arange(len(keys)), placement.positions(among))
    margins = np.array([placement.margins(cluster) for cluster in model.children(None)])
    doubt = np.exp(-np.square(np.abs(margins).min(axis=0) / UNCERTAIN))
    doubt = doubt * vectors.usable + 1e-6

    rows = np.flatnonzero(is_free)
    rows = rows[np.unique(keys[rows], return_index=True)[1]]
    luck = 1 + keys[rows] * (2 * len(model.checked) + 1) % 1009 / 1009  # so that not all are alike
    rows = rows[largest(doubt[rows] * luck, max(_CANDIDATES, n))]
    by_model = decisions.among(keys, model.keys_decided_by([Source.LANGUAGE_MODEL]))
    seen = np.flatnonzero(is_checked | by_model)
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
    first = _lost_typical(placement, is_free, is_checked)[: n // _TURN or 1] if n else []
    rows = np.array([*_changed_rows(placement, is_free, n), *first, *rows[chosen]], int)
    return rows[np.sort(np.unique(keys[rows], return_index=True)[1])][:n]


def _changed_rows(placement: Placement, is_free: Bools, n: int) -> list[int]:
    """Give the rows in which an undecided text now stands in place of a decided one."""
    model, size = placement.model, len(placement.keys)
    keys, rows = np.array(model.rows, np.int64).reshape(-1, 2).T
    rows = rows[~np.isin(keys, placement.keys)]
    is_other_batch = size != model.n_rows and len(rows) > max(len(keys) / 2, n)
    rows = np.sort(rows[rows < size])
    return [] if is_other_batch else rows[(is_free & ~decided(placement))[rows]].tolist()


def _lost_typical(placement: Placement, is_free: Bools, is_checked: Bools) -> list[int]:
    """Give the most typical document of each cluster that has lost even that one.

    A cluster that hears only "no" about its borderline documents shrinks until it has none. It is
    then near no document, and so would never be asked about again.
    """
    model, rows = placement.model, list[int]()
    if not model.checked or len(model.checked) % _TURN or not is_free.any():
        return rows
    columns = zip(model.children(None), placement.memberships.T, placement.strengths.T, strict=True)
    for cluster, members, strengths in columns:
        row = int(np.where(is_free, strengths, -1).argmax())
        is_refused = count_true(is_checked & (strengths >= strengths[row])) >= _REFUSALS
        is_lost = cluster.usual_strength and not members[row]
        if is_lost and not is_refused and not decided(placement, cluster.id).any():
            rows.append(row)
    return rows
