"""Check by simulation that intervals and marks mean what they say."""

import numpy as np

from orangecontrib.textclustering import compare_clusterings
from orangecontrib.textclustering.analysis.groups import ByGroup, Groups
from orangecontrib.textclustering.analysis.intervals import evidence
from orangecontrib.textclustering.analysis.measures import SCORES
from orangecontrib.textclustering.base.clustering import Clustering
from orangecontrib.textclustering.clusters.bases import Base

from .report import show

#: ARI is Omega where it is defined, and NMI has no interval.
_KEYS = [key for key in SCORES if key not in ("ari", "nmi")]


def _documents(size: int, random: np.random.Generator) -> list[np.ndarray]:
    """Overlapping labels of unequal sizes, and two methods that are equally often wrong."""

    def sets() -> np.ndarray:
        first = random.choice(5, size, p=[0.35, 0.25, 0.2, 0.1, 0.1])
        return (first[:, None] == np.arange(5)) | (random.random((size, 5)) < 0.06)

    truth = sets()
    return [truth, *(np.where(random.random((size, 1)) < 0.3, sets(), truth) for _ in range(2))]


def simulate_intervals(size: int, runs: int, keys=_KEYS) -> dict[str, tuple[float, float]]:
    """How often an interval covers the score of endless documents, and the two methods differ."""
    random = np.random.default_rng(0)
    limits, results = compare_clusterings(*_documents(300_000, random)[:2]), []
    for _ in range(runs):
        truth, *found = _documents(size, random)
        results.append(evidence(truth, found))
    return {
        key: (
            np.mean([abs(r[key].values[0] - limits[key]) <= r[key].margins[0] for r in results]),
            np.mean([r[key].difference(0, 1).is_real for r in results]),
        )
        for key in keys
    }


def intervals() -> None:
    found = {size: simulate_intervals(size, 300) for size in (200, 2000)}
    rows = [
        {"score": SCORES[key].title}
        | {f"covered, {size}": own[key][0] for size, own in found.items()}
        | {f"false alarms, {size}": own[key][1] for size, own in found.items()}
        for key in _KEYS
    ]
    show("Intervals, 300 simulations", rows)


def groups() -> None:
    """20 clusters of a tenth of the documents each, and two groups of 500."""
    random, sides = np.random.default_rng(0), np.repeat([0.0, 1], 500)
    designs = {
        "plain": (lambda members: np.ones(1000), 1),
        "log-normal weights": (lambda members: random.lognormal(0, 0.7, 1000), 1),
        "one cluster weighs 5 times as much": (lambda members: 1 + 4 * members[:, 1], 1),
        "every row 5 times": (lambda members: np.ones(1000), 5),
    }

    def by_group(memberships: np.ndarray, labels: np.ndarray, weights: np.ndarray, copies: int):
        rows = np.repeat(np.arange(1000), copies)
        found = Clustering(memberships[rows], memberships[rows] * 1.0, list(map(str, range(20))))
        groups = Groups.of_categories("", ["a", "b"], labels[rows])
        return ByGroup(found, groups, Base.of(len(rows), weights[rows]), list(map(str, rows)))

    table = []
    for design, (weigh, copies) in designs.items():
        runs = []
        for _ in range(1000):
            memberships = random.random((1000, 20)) < 0.1
            memberships[500:, 0] = random.random(500) < 0.2
            real, shuffled = (
                by_group(memberships, labels, weigh(memberships), copies)
                for labels in (sides, random.permutation(sides))
            )
            is_marked = shuffled.marks != 0
            unwarned = is_marked & ~shuffled.rest_on_copies[:, :-1]
            runs.append((is_marked.any(), unwarned.any(), real.marks[0].any()))
        titles = "shuffled", "shuffled, with no warning", "planted"
        table.append({"design": design, **dict(zip(titles, np.mean(runs, axis=0), strict=True))})
    show("Marked, of 1,000", table)
