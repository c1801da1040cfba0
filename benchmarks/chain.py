"""Overlap and agreement of Term Weighting → Overlapping K-Means, through the real widgets."""

from itertools import product

import pandas as pd

from orangecontrib.textclustering.tables.read_clusters import choose_clustering
from orangecontrib.textclustering.text.weighting import SCHEMES
from tools.canvas import Workflow

from .corpora import MAIN, Corpus, load
from .quality import score
from .report import show
from .widgets import corpus_of

WEIGHTING, OKM = "Term Weighting", "Overlapping K-Means"


def _runs(corpus: Corpus) -> list[dict]:
    """Cluster under each scheme, with the number given and with the automatic one."""
    rows = []
    with Workflow() as workflow:
        source = workflow.source(corpus_of(corpus.texts))
        weighting = workflow.add(WEIGHTING, language=corpus.language)
        okm = workflow.add(OKM)
        workflow.link(source, "Data", WEIGHTING, "Data")
        workflow.link(WEIGHTING, "Data", OKM, "Data")
        for scheme, number in product(SCHEMES, (corpus.k, 0)):
            weighting.scheme = scheme
            weighting.setting_changed()
            okm.controls.n_clusters.setValue(number)
            workflow.settle()
            output = workflow.output(OKM, "Data")
            memberships = choose_clustering(output)[0](output).memberships
            rows.append(
                {
                    "corpus": corpus.name,
                    "number": "given" if number else "automatic",
                    "scheme": SCHEMES[scheme],
                    "agreement": score(corpus, memberships),
                    "in several": (memberships.sum(axis=1) > 1).mean(),
                }
            )
    return rows


def overlap() -> None:
    runs = pd.DataFrame([row for name in MAIN for row in _runs(load(name))])
    for (number, own), figure in product(runs.groupby("number"), ("in several", "agreement")):
        table = own.pivot_table(figure, "corpus", "scheme", sort=False)
        table.loc["mean"] = table.mean()
        show(f"{figure.capitalize()}, with the number {number}", table.reset_index())
