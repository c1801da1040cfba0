"""Whatever a user does in Cluster Explorer, and however fast, its views and outputs agree."""

import random

import numpy as np
import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtTest import QTest
from Orange.data import Table

from orangecontrib.textclustering.result import ClusteredDocuments
from orangecontrib.textclustering.widgets.explorer.dialogs import ClusterPicker
from tests.samples import LABELS, TEXTS, posts, table
from tests.widgets.bench import EXPLORER, OKM
from tools.canvas import dialog_of, wait_for

KEYS = [Qt.Key_Return] * 4 + [Qt.Key_1, Qt.Key_2, Qt.Key_Left, Qt.Key_Right, Qt.Key_Q, Qt.Key_Space]
WITH_FILES_OR_WORDS = {
    "Save Clusters…",
    "Save Chart…",
    "Save Chart by Tone…",
    "Load…",
    "Export…",
    "Ignore Words…",
}
WITH_FILES_OR_WORDS |= {"Save Codebook…", "Read Codebook…", "Paste Codebook…"}
WITH_FILES_OR_WORDS |= {"Draft the Clusters…", "Check Documents…", "Name and Summarise…"}


def inputs(bench, kind):
    if kind == "measurements":
        return [bench.result(OKM, Table("iris")[start::3], n_clusters=3) for start in (0, 1)]
    if kind == "categories":
        return [table(Cluster=LABELS), table(TEXTS[5:], Cluster=LABELS[5:])]
    return [table([*TEXTS, "", "n/a", TEXTS[0]]), table(posts(each=8)[0])]


def run_a_command(widget, rng):
    titles = [title for title, each in widget.commands.items() if each.isEnabled()]
    if not (titles := sorted(set(titles) - WITH_FILES_OR_WORDS)):
        return
    widget.commands[rng.choice(titles)].trigger()
    if isinstance(dialog := dialog_of(widget), ClusterPicker):
        dialog.tree.setCurrentItem(rng.choice(list(dialog.tree.rows.values())))
    elif dialog is not None:
        name = rng.choice(["oven", "rocket", "goal", ""])
        dialog.name.setText(name) if hasattr(dialog, "name") else dialog.lines.setPlainText(name)
        dialog.accept()


@pytest.mark.parametrize("kind", ["texts", "categories", "measurements"])
@pytest.mark.parametrize("seed", range(2))
def test_any_history_ends_as_a_reopened_workflow_does(bench, kind, seed):
    rng, tables = random.Random(f"{kind}{seed}"), inputs(bench, kind)
    widget = bench.run(EXPLORER, tables[0], meaning="words")
    widget.show()

    def select():
        ids = list(widget.tree.rows)
        widget.session.select(rng.sample(ids, min(len(ids), rng.choice([1, 1, 2]))))

    def press_keys():
        widget.pages.setCurrentIndex(1)
        wait_for(lambda: widget.task is None)
        for key in rng.choices(KEYS, k=6):
            QTest.keyClick(widget.check_pane.finder, key)

    actions = [
        *[select, press_keys, lambda: run_a_command(widget, rng)] * 3,
        *[lambda: wait_for(lambda: widget.task is None)] * 3,
        lambda: widget.pages.setCurrentIndex(0),
        lambda: rng.choice([widget.check_pane.teach, widget.check_pane.measure]).click(),
        lambda: widget.search.setText(rng.choice(["", "goal OR oven"])),
        lambda: widget.details.strictness.setValue(rng.randint(-10, 10)),
        lambda: bench["input"].Outputs.data.send(rng.choice(tables)),
        widget.session.undo,
        lambda: widget.session.set_detail(rng.random()),
    ]
    for _ in range(40):
        rng.choice(actions)()
        wait_for(lambda: True)
    widget.pages.setCurrentIndex(0)
    bench.settle()

    assert not widget.session.history.pending
    assert not bench.errors()
    result = ClusteredDocuments(widget.session.view.explored.placement)
    sizes = [widget.tree.rows[id_].text(1) for id_ in result.ids]
    assert sizes == [str(size) for size in result.sizes]
    assert np.array_equal(widget.document_view.shown_rows, widget.session.view.browsed.listing.rows)
    bench.after("input", EXPLORER, "reopened", **widget.settingsHandler.pack_data(widget))
    assert bench.outputs(EXPLORER) == bench.outputs("reopened")
