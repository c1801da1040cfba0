"""Measured shares, and the tones of memberships."""

import numpy as np
import pandas as pd

from orangecontrib.textclustering import cluster_documents
from orangecontrib.textclustering.analysis.ratings import rank_by_rating
from orangecontrib.textclustering.clusters.estimates import effective_size, wilson
from orangecontrib.textclustering.clusters.tones import tone_kinds
from orangecontrib.textclustering.text.tagging import english_polarity

from .corpora import frame, load
from .report import seconds, show
from .teaching import CORPORA

_REVIEWS = ("restaurant-reviews", "hotel-reviews")
_ROUNDS, _MEASURED = 5, 200
#: Samples are drawn until each corpus has about this many intervals.
_INTERVALS = 1200


def from_names(name: str):
    """Give the clusters that the names of the common labels find, and the truth."""
    labels = frame(name).labels.str.get_dummies(";")
    labels = labels.loc[:, labels.sum() >= 20].astype(bool)
    known = {label.replace("_", " "): [] for label in labels}
    found = cluster_documents(load(name).texts, len(known), meaning=True, known=known)
    return found, labels.to_numpy()


def answers(result, truth, rows) -> dict:
    return {row: np.array(result.ids)[truth[row]].tolist() for row in rows}


def taught(result, truth):
    for _ in range(_ROUNDS):
        result = result.check(answers(result, truth, result.to_check()))
    return result


def judged(result, truth, weights=None) -> pd.DataFrame:
    """Compare each cluster's figures with the truth, and with those of the sample alone."""
    table, rows = result.shares(weights), result.measured
    weights = np.ones(len(truth)) if weights is None else weights
    true, alone = np.average(truth, 0, weights), np.average(truth[rows], 0, weights[rows])
    low, high = wilson(alone, effective_size(weights[rows]))
    return pd.DataFrame({
        "covers": (table.low - 1e-9 <= true) & (true <= table.high + 1e-9),
        "width": (table.high - table.low) / (high - low),
        "error of count": np.abs(table.share - true) / true.mean(),
        "error, corrected": np.abs(table.corrected - true) / true.mean(),
    })  # fmt: skip


def shares() -> None:
    """The width is relative to Wilson's interval, and the errors to the mean true share."""
    table = []
    for name in CORPORA:
        start, truth = from_names(name)
        result, plain, weighted, later = taught(start, truth), [], [], []
        n_samples = _INTERVALS // truth.shape[1]
        for seed in range(n_samples):
            sample = answers(start, truth, result.to_measure(_MEASURED, seed))
            measured = result.check(sample, measure=True)
            weights = np.random.default_rng(seed).lognormal(0.5 * truth[:, 0], 0.7)
            plain.append(judged(measured, truth))
            weighted.append(judged(measured, truth, weights))
        for seed in range(n_samples // 10):
            sample = answers(start, truth, start.to_measure(_MEASURED, seed))
            later.append(judged(taught(start.check(sample, measure=True), truth), truth))
        row = {"corpus": name, **pd.concat(plain).mean()}
        row["covers, weighted"] = pd.concat(weighted).covers.mean()
        row["covers, taught later"] = pd.concat(later).covers.mean()
        table.append(row)
    mean = {"corpus": "mean", **pd.DataFrame(table).mean(numeric_only=True)}
    show("Measured shares", [*table, mean])


def polarities(name: str, clusters: list[str]) -> np.ndarray:
    """(documents, clusters) 1 for positive, -1 for negative, and 0 for any other."""
    pairs = frame(name).polarity.str.get_dummies(";")
    positive, negative = (
        pairs.reindex(
            columns=[f"{cluster}:{word}" for cluster in clusters], fill_value=0
        ).to_numpy()
        for word in ("positive", "negative")
    )
    return positive - negative


def balanced_accuracy(truth, tones) -> float:
    """A tone of exactly 0, which a lexicon gives when it knows no word, counts as half right."""
    return np.mean([(1 + np.sign(tones[truth == side]) * side).mean() / 2 for side in (1, -1)])


def tones() -> None:
    table = []
    for name in _REVIEWS:
        result, _ = from_names(name)
        truth, texts = (
            polarities(name, result.names) * result.memberships,
            result.placement.texts.texts,
        )
        lexicon = np.zeros(truth.shape)
        for row, column in np.argwhere(truth):
            spans = result.evidence(row, result.ids[column])
            lexicon[row, column] = np.mean([english_polarity(texts[row][a:b]) for a, b in spans])
        ours = result.with_tones().tones
        is_clear = (truth != 0) & (tone_kinds(ours) != 0)
        table.append({
            "corpus": name,
            "memberships": np.count_nonzero(truth),
            "ours": balanced_accuracy(truth, ours),
            "ours by words": balanced_accuracy(truth, result.with_tones(meaning=False).tones),
            "TextBlob": balanced_accuracy(truth, lexicon),
            "shown as neutral": 1 - is_clear.sum() / np.count_nonzero(truth),
            "ours on the rest": balanced_accuracy(truth * is_clear, ours),
        })  # fmt: skip
    show("Tones: balanced accuracy", table)
    patients = frame("patient-feedback")
    found = cluster_documents(load("patient-feedback").texts, meaning=True)
    kinds = tone_kinds(found.with_tones().tones)
    is_positive = patients.labels.str.contains("Positive experience")
    is_of_staff = patients.labels.str.contains("Staff manner")
    answers = {
        "coded as positive or on staff, with the best rating": (is_positive | is_of_staff)
        & patients.rating.str.startswith("1"),
        "coded as positive alone": is_positive & ~patients.labels.str.contains(";"),
        "coded as positive": is_positive,
        "the two worst ratings": patients.rating.str.match("[45]")
        & ~is_positive
        & ~found.non_answers,
    }
    shown = [
        {"answers": title, "complaints": (kinds[rows] == -1).sum() / found.memberships[rows].sum()}
        for title, rows in answers.items()
    ]
    show("Patients' memberships that are shown as complaints", shown)


def speed() -> None:
    corpus = load("assistant-148316")
    found = cluster_documents(corpus.texts[:100_000], 50)
    found = found.check(answers(found, found.memberships, found.to_measure()), measure=True)
    toned, weights = found.with_tones(meaning=False), np.random.default_rng(0).random(100_000)
    jobs = {
        "to_measure": found.to_measure,
        "measure a document": lambda: found.check({0: []}, measure=True),
        "shares": lambda: found.shares(weights, non_answers=False),
        "tone_shares": lambda: toned.tone_shares(weights),
        "rank_by_rating": lambda: rank_by_rating(found, weights, weights),
    }
    show("Seconds for 100,000 documents", [{name: seconds(job) for name, job in jobs.items()}])
