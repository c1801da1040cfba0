"""What a simulated user's checks teach, measured on documents that the user never sees."""

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from orangecontrib.textclustering.result import ClusteredDocuments

from .corpora import frame, load
from .quality import ours
from .report import seconds, show

CORPORA = """
    restaurant-reviews hotel-reviews happy-moments patient-feedback congress-bills
    stackoverflow-titles assistant-queries banking-intents
""".split()
_ROUND = 20  # checks


def kappas(truth, found):
    """(labels, clusters) Cohen's kappa, weighted by the label's share of all labels."""
    true, got = truth.mean(axis=0)[:, None], found.mean(axis=0)
    both = truth.T.astype(float) @ found / len(truth)
    kappa = 2 * (both - true * got) / np.maximum(true + got - 2 * true * got, 1e-12)
    return kappa * true / true.sum()


def curve(name: str, view: str, from_names: bool = True, stops=(0, 100, 300)) -> list[float]:
    """Give the agreement after so many checks. Each label with 20 documents is a cluster.

    Without names, clusters are found, and the user takes each for the label that it fits best.
    """
    corpus, labels = load(name), frame(name).labels.str.get_dummies(";")
    labels = labels.loc[:, labels.sum() >= 20]
    truth, names = labels.to_numpy(bool), [label.replace("_", " ") for label in labels]
    distinct, which = np.unique(corpus.texts, return_inverse=True)
    scored = (np.random.RandomState(0).rand(len(distinct)) < 1 / 3)[which]

    known = dict.fromkeys(names, ()) if from_names else None
    result = ClusteredDocuments(ours(corpus, view, len(names), known=known))
    own = columns = np.arange(len(names))
    if not from_names:
        own, columns = linear_sum_assignment(-kappas(truth[~scored], result.memberships[~scored]))
    ids, scores = np.array(result.ids)[columns], []
    for done in range(0, max(stops) + 1, _ROUND):
        if done in stops:
            scores.append(kappas(truth[scored], result.memberships[scored])[own, columns].sum())
        if done < max(stops):
            rows = result.to_check(_ROUND, ~scored).tolist()
            result = result.check({row: ids[truth[row, own]].tolist() for row in rows})
    return scores


def curves() -> None:
    starts = {"meaning": ("meaning",), "words": ("words",), "found, meaning": ("meaning", False)}
    table = pd.DataFrame(
        {title: {name: curve(name, *start) for name in CORPORA} for title, start in starts.items()}
    )
    table.loc["mean"] = [np.mean(table[title].tolist(), axis=0).tolist() for title in starts]
    cells = table.map(lambda scores: " / ".join(f"{each:.3f}" for each in scores))
    show("Agreement after 0 / 100 / 300 checks", cells.reset_index(names="corpus"))


def speed() -> None:
    rows = []
    for name, view in (("reuters-10788", "words"), ("assistant-148316", "meaning")):
        corpus = load(name)
        corpus.texts[10_000:] = []
        result = ClusteredDocuments(ours(corpus, view, "auto")).confirm(range(100))
        row = {"10,000 of": name, "by": view, "passages": len(result.placement.units)}
        row["a check, s"] = seconds(lambda result=result: result.confirm([500]))
        row["the next 20, s"] = seconds(result.to_check)
        rows.append(row)
    show("After 100 checks", rows)
