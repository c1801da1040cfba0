"""Let decisions follow their documents, when a typo is fixed or a title is added.

A decision is kept under the digest of a text, which any change breaks. So each decided document
also leaves a *sketch*: its key, its row, its length, and the lowest hashes of its runs of letters.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Ints, count_true
from ..text.documents import Documents
from .model import ClusterModel

_HASHES, _RUN, _BITS = 16, 4, 16
#: The share of a sketch that a text must have: in the same row, or else anywhere.
_IN_ITS_ROW, _ANYWHERE = 0.5, 0.8
_CHARACTERS = 5000  # of a text


def with_sketches(model: ClusterModel, documents: Documents, rows: Ints) -> ClusterModel:
    """Add the sketches of some documents to a model."""
    sketches = [] if model.sketches is None else model.sketches.tolist()
    by_key = {sketch[0]: sketch for sketch in sketches}
    for row in rows.tolist():
        hashes, key = _hashes(documents.texts[row]), int(documents.keys[row])
        by_key[key] = [key, row, len(hashes), *np.resize(hashes, _HASHES).tolist()]
    return replace(
        model, sketches=np.array(list(by_key.values()), np.int64).reshape(-1, 3 + _HASHES)
    )


def follow(model: ClusterModel, documents: Documents) -> tuple[ClusterModel, list[str]]:
    """Give the decisions on texts that are gone to the texts that these have become.

    Unless most decided documents are found, this is another batch, and nothing follows. The notice
    says how many decided documents are not there.
    """
    decided = {key for leaf in model.clusters for key in leaf.added + leaf.removed}
    gone = decided - set(documents.keys.tolist())
    if not gone or not len(documents):
        return model, []
    if mended := {old: new for old, new in _keys_with_escapes(documents).items() if old in gone}:
        return follow(_with_keys(model, mended), documents)
    sketches = np.zeros((0, 3 + _HASHES), int) if model.sketches is None else model.sketches
    sketches = sketches[np.isin(sketches[:, 0], list(gone))]
    rows = _find(sketches, documents, np.flatnonzero(~np.isin(documents.keys, list(decided))))
    is_found = rows >= 0
    lost = len(gone) - count_true(is_found)
    if 2 * lost >= len(decided):
        lost = len(gone)
    elif is_found.any():
        pairs = zip(
            sketches[is_found, 0].tolist(), documents.keys[rows[is_found]].tolist(), strict=True
        )
        model = with_sketches(_with_keys(model, dict(pairs)), documents, rows[is_found])
    notice = (
        f"Of the {len(decided):,} documents that you have decided, {lost:,} "
        f"{'is' if lost == 1 else 'are'} not in this data. What was learnt from them still applies."
    )
    return model, [notice] if lost else []


def _keys_with_escapes(documents: Documents) -> dict[int, int]:
    """Versions 1 and 2 read Excel's line breaks as "_x000D_". Map those texts' keys to today's."""
    rows = [row for row, text in enumerate(documents.texts) if "\n" in text]
    escaped = Documents(documents.texts[row].replace("\n", "_x000D_\n") for row in rows)
    return dict(zip(escaped.keys.tolist(), documents.keys[rows].tolist(), strict=True))


def _hashes(text: str) -> Ints:
    """Give the distinct hashes of a text's runs of letters, sorted. Case does not count."""
    plain = " ".join(text[:_CHARACTERS].casefold().split()).ljust(_RUN)
    codes = np.frombuffer(plain.encode("utf-32-le", "replace"), np.uint32)
    runs = np.lib.stride_tricks.sliding_window_view(codes, _RUN)
    mixed = runs @ np.array([0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D, 0x27D4EB2F], np.uint32)
    return np.unique(mixed >> (32 - _BITS))


def _matrix(rows: Sequence[Ints]) -> sp.csr_matrix:
    ends = np.cumsum([0, *map(len, rows)])
    return sp.csr_matrix((np.ones(ends[-1]), np.concatenate(rows), ends), (len(rows), 2**_BITS))


def _find(sketches: Ints, documents: Documents, free: Ints) -> Ints:
    """(sketches,) give the row among the `free` ones that each has become, or -1."""
    found = np.full(len(sketches), -1)
    if not len(sketches) or not len(free):
        return found
    texts = _matrix([_hashes(documents.texts[row]) for row in free.tolist()])
    sizes, by_hash = texts.getnnz(axis=1), texts.T.tocsr()
    for place, (_, row, size, *hashes) in enumerate(sketches.tolist()):
        shares = np.bincount(by_hash[hashes].indices, minlength=len(free)) / _HASHES
        is_alike = (shares >= _ANYWHERE) & (np.abs(sizes - size) <= size / 5)
        if (shares[free == row] >= _IN_ITS_ROW).any():
            found[place] = row
        elif len(np.unique(documents.keys[free[is_alike]])) == 1:
            found[place] = free[is_alike][0]
    return found


def _with_keys(model: ClusterModel, new: dict[int, int]) -> ClusterModel:
    """Put new keys in place of old ones, wherever a model has them."""

    def renewed(keys: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(sorted(new.get(key, key) for key in keys))

    clusters = []
    for cluster in model.clusters:
        clusters.append(
            replace(cluster, added=renewed(cluster.added), removed=renewed(cluster.removed))
        )
    model = replace(model, clusters=tuple(clusters), checked=renewed(model.checked))
    for cluster in model.clusters:
        classifier = model[cluster.id].classifier
        if classifier is not None and classifier.lesson is not None:
            lesson = replace(classifier.lesson, keys=renewed(classifier.lesson.keys))
            model = model.with_classifier(cluster.id, replace(classifier, lesson=lesson))
    return model
