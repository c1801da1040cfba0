"""Rerun chapter 6 of the thesis on reuters-262, and redraw its figures 5 to 7.

python -m benchmarks thesis                 the tables, and the figures in doc/images
python -m benchmarks.thesis sheet FOLDER    sheets of the names that have no grade yet
python -m benchmarks.thesis store FOLDER    keep their grades (see `benchmarks.grading`)
"""

import json
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from orangecontrib.textclustering import compare_clusterings
from orangecontrib.textclustering.analysis.grades import phrase_key
from orangecontrib.textclustering.analysis.internal import all_in_one, shuffled
from orangecontrib.textclustering.analysis.sweep import Setup, weighting_for
from orangecontrib.textclustering.base.clustering import clusters_per_document
from orangecontrib.textclustering.base.progress import silent
from orangecontrib.textclustering.naming.options import NamingOptions
from orangecontrib.textclustering.naming.profiles import Profiles
from orangecontrib.textclustering.naming.thesis import nearest_to_centroids
from orangecontrib.textclustering.text.documents import Documents, digest
from orangecontrib.textclustering.text.weighting import SCHEMES

from .corpora import load
from .grading import read_grades, write_sheets
from .report import show

COUNTS, RESTARTS, ALGORITHMS = range(5, 31), 10, ("thesis", "kmeans")
#: Model-labelled grades, by the digest of a name, so that no text of the corpus is kept here.
GRADES = Path(__file__).with_name("thesis_grades.json")
IMAGES = Path(__file__).parents[1] / "doc" / "images"


def weighted(texts: list[str], schemes) -> dict:
    counts = Documents(texts).counts().matrix
    return {scheme: weighting_for(scheme).fit_transform(counts) for scheme in schemes}


def model_of(scheme: str, algorithm: str, k: int, restart: int):
    """The thesis's k-means is OKM from a random start, with no overlap."""
    own = "thesis" if algorithm == "thesis" else "okm"
    return Setup(scheme, own, k, restart, start="random", overlap=0).model()


def grid(corpus) -> pd.DataFrame:
    matrices, rows = weighted(corpus.texts, SCHEMES), []
    for algorithm, scheme, k, restart in product(ALGORITHMS, SCHEMES, COUNTS, range(RESTARTS)):
        found = model_of(scheme, algorithm, k, restart).fit(matrices[scheme])
        run = {"algorithm": algorithm, "weighting": scheme, "n_clusters": k, "restart": restart}
        run["per_document"] = clusters_per_document(found.memberships_)
        rows.append(run | compare_clusterings(corpus.truth, found.memberships_))
    return pd.DataFrame(rows)


def draw(name: str, title: str, curves: dict, baseline: float) -> None:
    figure = Figure(figsize=(6, 3.4), layout="constrained")
    axes = figure.subplots()
    for label, curve in curves.items():
        axes.plot(curve, marker=".", label=label)
    axes.axhline(baseline, color="grey", linestyle=":", label="All in one cluster")
    axes.set(title=title, xlabel="Clusters", ylabel="Pairwise F, best of 10", ylim=(0, 0.7))
    axes.legend(ncols=3, frameon=False, fontsize="small")
    figure.savefig(IMAGES / name, dpi=100)


def thesis_names(corpus):
    """Each name that the thesis's rule gives over the thesis's grid, with its cluster."""
    documents, matrices = Documents(corpus.texts), weighted(corpus.texts, SCHEMES)
    for scheme, k, seed in product(SCHEMES, range(5, 26, 5), range(2)):
        model = model_of(scheme, "thesis", k, seed).fit(matrices[scheme])
        centroids = dict(zip(documents.counts().keys, model.cluster_centers_.T, strict=True))
        weighting = weighting_for(scheme)
        profiles = Profiles(documents.tokens(), model.memberships_, weighting, centroids)
        options = NamingOptions("thesis", scheme=scheme)
        names = nearest_to_centroids(profiles, options, silent)
        for name, members in zip(names, model.memberships_.T, strict=True):
            yield scheme, k, name.text, members


def key_of(name: str) -> str:
    return digest(phrase_key(name)).hex()


def stored_grades() -> dict:
    return json.loads(GRADES.read_text(encoding="utf-8")) if GRADES.exists() else {}


def main() -> None:
    corpus = load("reuters-262")
    runs = grid(corpus)
    best = runs.loc[runs.groupby(["algorithm", "weighting", "n_clusters"]).pairwise_f.idxmax()]
    best = best.set_index(["algorithm", "weighting", "n_clusters"]).sort_index()
    f = best.pairwise_f
    baseline = compare_clusterings(corpus.truth, all_in_one(len(corpus.texts)))["pairwise_f"]
    for number, algorithm, title in ((5, "thesis", "OKM"), (6, "kmeans", "k-means")):
        curves = {label: f[algorithm, scheme] for scheme, label in SCHEMES.items()}
        draw(f"thesis-{number}.png", f"{title}, by weighting scheme", curves, baseline)
    both = {"OKM": f["thesis", "tf"], "k-means": f["kmeans", "tf"]}
    draw("thesis-7.png", "OKM and k-means, with TF", both, baseline)

    table = f.unstack()
    summary = table[[5, 10, 15, 20, 30]].assign(mean=table.mean(axis=1), peak=table.idxmax(axis=1))
    show(f"Best pairwise F by k; all in one cluster has {baseline:.3f}", summary.reset_index())
    rows, matrix = [], weighted(corpus.texts, ["tf"])["tf"]
    for algorithm, k in product(ALGORITHMS, (5, 15, 30)):
        run = best.loc[algorithm, "tf", k]
        found = model_of("tf", algorithm, k, int(run.restart)).fit(matrix).memberships_
        chance = compare_clusterings(corpus.truth, shuffled(found, corpus.truth))["pairwise_f"]
        scores = run[
            ["per_document", "pairwise_precision", "pairwise_recall", "pairwise_f", "omega"]
        ]
        rows.append(
            {"algorithm": algorithm, "k": k, **scores.astype(float), "F when shuffled": chance}
        )
    show("The best runs with TF", rows)

    models = (model_of("tf", "thesis", k, seed) for k, seed in product(COUNTS, range(RESTARTS)))
    iterations = pd.Series([model.fit(matrix).n_iter_ for model in models], name="iterations")
    show("Runs of the thesis's OKM with TF", iterations.value_counts().sort_index().reset_index())

    grades = stored_grades()
    names = pd.DataFrame(
        [(scheme, k, grades.get(key_of(name))) for scheme, k, name, _ in thesis_names(corpus)],
        columns=["scheme", "k", "grade"],
    ).assign(score=lambda table: table.grade / 2)
    scores = names.pivot_table("score", "scheme", "k", margins=True).reset_index()
    show(f"Name scores, model-labelled; {names.grade.notna().mean():.0%} have a grade", scores)


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in ("sheet", "store"):
        sys.exit(__doc__)
    folder, known = Path(sys.argv[2]), stored_grades()
    if sys.argv[1] == "sheet":
        reuters, new = load("reuters-262"), {}
        for *_, text, own in thesis_names(reuters):
            if key_of(text) not in known:
                texts = [reuters.texts[row] for row in np.flatnonzero(own)]
                new.setdefault(key_of(text), ({"corpus": reuters.name}, text, texts))
        write_sheets(folder, list(new.values()), 0, shown=8)
    else:
        known |= {key_of(row["name"]): row.grade for _, row in read_grades(folder).iterrows()}
        GRADES.write_text(json.dumps(known, sort_keys=True, indent=0) + "\n", encoding="utf-8")
