"""How much overlap the data call for."""

import numpy as np

from ..base.arrays import Floats, unit_rows
from .steps import Costs

_MIXTURES = 2000
#: However tight the clusters are, a second one that takes 7% off a row's error is real.
_MOST = 0.1
#: α for passages. Most have one subject, so a second cluster must lower the error by more.
PASSAGE_PENALTY = 0.125


def passage_penalty(overlap: float) -> float:
    """Give the α of passages for an amount of overlap: 0 is k-means, and 1 is plain OKM."""
    return PASSAGE_PENALTY * (1 - overlap) / overlap if overlap else np.inf


def overlap_to_penalty(overlap: float, start: Costs) -> float:
    """The α for an amount of overlap: 0 is k-means, ½ the data's own amount, and 1 plain OKM."""
    if overlap in (0, 1):
        return 0.0 if overlap else np.inf
    return own_penalty(start) * (1 - overlap) / overlap


def own_penalty(start: Costs) -> float:
    """A second cluster must lower a row's error by α bits. What is much depends on the data.

    So rows with two subjects are made, by adding up rows of different clusters. Their median gain
    is the bar. It is lowered by the share of the real rows that behave as they do, at most to half.
    """
    n_rows, nearest = start.rows.shape[0], start.nearness().argmax(axis=1)
    first = np.arange(_MIXTURES) % n_rows
    second = (first + 1 + np.arange(_MIXTURES) // n_rows) % n_rows
    differ = nearest[first] != nearest[second]
    if not differ.any():
        return _MOST
    mixed = (start.rows[first[differ]] + start.rows[second[differ]]) / 2
    mixed = unit_rows(mixed) if start.metric == "cosine" else mixed
    real, made = _gains(start), _gains(Costs(mixed, start.centres, start.metric, 0))
    share_with_two = (real > 0).mean() / max((made > 0).mean(), 1e-9)
    return float(np.clip(np.median(made) * max(1 - share_with_two, 0.5), 1e-3, _MOST))


def _gains(costs: Costs) -> Floats:
    """(rows,) the bits by which the second nearest centre lowers the error."""
    nearest = np.argsort(-costs.nearness(), axis=1, kind="stable")[:, :2]
    rows, floor = np.arange(len(nearest)), 1e-9 * costs.lengths.mean() + 1e-300
    one, two = (costs.error(rows, nearest[:, :size]) + floor for size in (1, 2))
    return np.log2(one / two)
