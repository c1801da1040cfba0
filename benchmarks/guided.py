"""Known clusters, and what a user's corrections teach."""

import numpy as np
import pandas as pd

from .corpora import frame, load
from .quality import VIEWS, ours
from .report import show

_CORPORA = """
    patient-feedback assistant-queries stackoverflow-titles newsgroups-2000 congress-bills
""".split()
_CORRECTED = 100


def task(name: str, n_examples: int):
    """Each label with 20 documents or more, with examples; the truth; and the rows to score."""
    corpus, labels = load(name), frame(name).labels.str.get_dummies(";")
    labels, random = labels.loc[:, labels.sum() >= 20].astype(bool), np.random.RandomState(0)
    known, scored = {}, np.ones(len(labels), bool)
    for label, members in labels.items():
        rows = random.choice(np.flatnonzero(members), n_examples, replace=False)
        known[label.replace("_", " ")], scored[rows] = [corpus.texts[row] for row in rows], False
    return corpus, known, labels.to_numpy(), scored


def f1(truth, found) -> float:
    return 2 * (truth & found).sum() / (truth.sum() + found.sum())


def corrected(result, truth, rows):
    """As a user would: put some documents right, and accept what is then offered."""
    for labels in np.unique(truth[rows], axis=0):
        same = rows[(truth[rows] == labels).all(axis=1)]
        result = result.move(same, np.flatnonzero(labels).tolist())
    return result.accept()


def known_clusters() -> None:
    table = []
    for name in _CORPORA:
        row = {"corpus": name}
        for n_examples, title in ((0, "names"), (5, "examples")):
            corpus, known, truth, scored = task(name, n_examples)
            for view in VIEWS:
                found = ours(corpus, view, len(known), known=known).memberships
                row[f"{title}, {view}"] = f1(truth[scored], found[scored])
        corpus, known, truth, _ = task(name, 0)
        start = ours(corpus, "meaning", len(known), known=known)
        at_random = [np.random.default_rng(seed).permutation(len(truth)) for seed in range(3)]
        for title, orders in (("doubtful", [start.doubtful()]), ("random", at_random)):
            results = [corrected(start, truth, order[:_CORRECTED]) for order in orders]
            row[f"gain, {title}"] = np.mean(
                [
                    f1(truth[free], each.memberships[free])
                    - f1(truth[free], start.memberships[free])
                    for each in results
                    for free in [~each.decided()]
                ]
            )
        table.append(row)
    show("F1", [*table, {"corpus": "mean", **pd.DataFrame(table).mean(numeric_only=True)}])
