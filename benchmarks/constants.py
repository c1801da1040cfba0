"""Switch off each tuned constant of the core in turn, or give it a plain value."""

from unittest.mock import patch

import numpy as np

from . import teaching
from .corpora import MAIN, load
from .quality import ours, score
from .report import show

_PACKAGE = "orangecontrib.textclustering"


def _found(view: str, k=None) -> float:
    corpora = map(load, MAIN)
    return float(np.mean([score(own, ours(own, view, k or own.k).memberships) for own in corpora]))


def _taught(checks: int) -> float:
    return float(np.mean([teaching.curve(n, "meaning", stops=[checks]) for n in teaching.CORPORA]))


#: For each measure: how it is taken, and the other values of the constants that it depends on.
MEASURES = {
    "found, by words": (
        lambda: _found("words"),
        {
            "text.passages.MAX_PASSAGES": 1,
            "vectors.passages.CONTEXT": 0.01,
            "vectors.passages.IDF_POWER": 1,
            "vectors.passages.REPEATS": 10**9,
            "vectors.passages.OPINION_WEIGHT": 1,
            "vectors.passages.TRAINING_SAMPLE": 3000,
            "okm.start.START_SAMPLE": 1000,
            "okm.graph.NEIGHBOURS": 8,
            "okm.graph.REGULARISATION": 0,
            "okm.subjects.OVERCUT": 1,
            "okm.overlap.PENALTY": 100,
            "clusters.finding.THRESHOLD": 0,
        },
    ),
    "found, with meaning": (lambda: _found("meaning"), {"vectors.passages.MEANING": 0.99}),
    "automatic, by words": (
        lambda: _found("words", "auto"),
        {
            "okm.subjects.PASSAGES_PRICE": 0.4,
            "okm.subjects.PIECES": 0.5,
        },
    ),
    "automatic, with meaning": (
        lambda: _found("meaning", "auto"),
        {"okm.subjects.MEANING_PRICE": 2.2},
    ),
    "from names": (
        lambda: _taught(0),
        {
            "clusters.known.CORE": 0.3,
            "clusters.known.GROWTH": 0,
            "clusters.known.BONUS": 0,
            "clusters.known.WORDS": 1,
            "vectors.passages.SEED_TONE": 0,
        },
    ),
    "after 100 checks": (
        lambda: _taught(100),
        {
            "clusters.teaching.RIDGE": 1e6,
            "clusters.teaching.SHRINKAGE": 1e6,
            "clusters.teaching.PRIOR": np.full(4, 1e6),
            "clusters.teaching.NOISE": 0.25,
            "clusters.teaching.FEW_CHECKS": 0,
            "clusters.choosing.UNCERTAIN": 1e6,
        },
    ),
}


def main() -> None:
    for title, (measure, others) in MEASURES.items():
        usual, rows = measure(), []
        for name, value in others.items():
            with patch(f"{_PACKAGE}.{name}", value):
                rows.append({"constant": name, "set to": str(value), "change": measure() - usual})
        show(f"Agreement {title}: {usual:.3f}", rows)
