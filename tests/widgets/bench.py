"""A real workflow, to which tests add real widgets."""

import re
from itertools import count

import numpy as np
import scipy.sparse as sp
from AnyQt.QtWidgets import QApplication, QPushButton

from orangecontrib.textclustering.tables.read_clusters import choose_clustering
from tools.canvas import Workflow

OKM, NAMER, EXPLORER = "Overlapping K-Means", "Cluster Namer", "Cluster Explorer"
WEIGHTING, PHRASES = "Term Weighting", "Complete Phrase Extractor"
TREE, TOPICS, STEPS = "Topic Tree", "Topic Clustering", "OKM Step by Step"
COMPARE, SWEEP, GRADES = "Compare Clusterings", "Clustering Sweep", "Grade Names"
ALL = [WEIGHTING, OKM, PHRASES, NAMER, EXPLORER, TREE, TOPICS, COMPARE, SWEEP, GRADES, STEPS]
EMBEDDING, GROUPS = "Sentence Embedding", "Clusters by Group"
FIRST_ELEVEN, ALL = ALL, [*ALL, EMBEDDING, GROUPS]


class Bench(Workflow):
    _numbers = count()

    def add(self, name: str, title: str = "", /, **settings):
        """By words, unless a test asks for meaning."""
        words = {"meaning": "words"} if name == OKM else {}
        return super().add(name, title, **words | settings)

    def send(self, source: str, data) -> None:
        self[source].Outputs.data.send(data)
        self.settle()

    def after(self, sender: str, name: str, title="", /, output="Data", signal=None, **settings):
        """Add a widget, connect it, and wait for it."""
        widget = self.add(name, title, **settings)
        signal = signal or self.node(title or name).input_channels()[0].name
        self.link(sender, output, title or name, signal)
        self.settle()
        return widget

    def run(self, name: str, data, title="", **settings):
        """Add a widget that gets a table from the node "input"."""
        taken = any(node.title == "input" for node in self.scheme.nodes)
        return self.after(self.source(data, None if taken else "input"), name, title, **settings)

    def result(self, name: str, data, output="Data", **settings):
        """What a new widget sends for a table."""
        title = f"{name} {next(self._numbers)}"
        self.after(self.source(data), name, title, **settings)
        return self.output(title, output)

    def outputs(self, title: str) -> dict:
        return {
            c.name: content(self.output(title, c.name)) for c in self.node(title).output_channels()
        }


def clustering(data):
    return choose_clustering(data)[0](data)


def scores(bench, column, name=COMPARE) -> dict:
    """A column of the output Scores, by method. What a label says in brackets is left out."""
    output = bench.output(name, "Scores")
    methods = [re.sub(r" \(.*, .*\)$", "", label) for label in output.get_column("Method")]
    return dict(zip(methods, output.get_column(column), strict=True))


def messages(widget) -> str:
    return " ".join(str(m) for group in (widget.Error, widget.Warning) for m in group.active)


def choose(combo, text: str) -> None:
    """Pick an item, as a user does."""
    assert combo.findText(text) >= 0, [combo.itemText(i) for i in range(combo.count())]
    combo.setCurrentIndex(combo.findText(text))
    combo.activated.emit(combo.currentIndex())


def copies(widget) -> dict:
    """What the buttons LaTeX and Markdown put on the clipboard."""
    copied = {}
    for button in widget.findChildren(QPushButton):
        if button.text() in ("LaTeX", "Markdown"):
            button.click()
            copied[button.text()] = QApplication.clipboard().text()
    return copied


def content(table):
    """A table as something that can be compared."""
    if table is None:
        return None
    numbers = table.X.toarray() if sp.issparse(table.X) else table.X
    variables = [
        (v.name, getattr(v, "values", ())) for v in (*table.domain.variables, *table.domain.metas)
    ]
    return (
        variables,
        np.nan_to_num(numbers, nan=-1).round(7).tolist(),
        table.metas.astype(str).tolist(),
    )
