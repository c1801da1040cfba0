"""The review before an export lists all that the page shows."""

import numpy as np
import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QDialogButtonBox, QFileDialog
from openpyxl import load_workbook

from orangecontrib.textclustering.result import ClusteredDocuments
from tests.samples import LABELS, TEXTS, table
from tests.widgets.bench import EXPLORER, OKM, choose
from tests.widgets.exploring import press
from tools.canvas import dialog_of, on_result, wait_for


@pytest.fixture
def explorer(bench, tmp_path, monkeypatch):
    """A person's name is in quotes, a name, a subcluster's name, a note, a group and a column."""
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out"), ""))
    texts = [f"Okafor: {text}" if row < 10 else text for row, text in enumerate(TEXTS)]
    doctors = [["Dr Okafor", "Dr Lund", "Dr Weiss"][label] for label in LABELS]
    data = table(texts, doctor=doctors, weight=np.where(LABELS == 2, 8, 1), gaps=[0, None] * 15)
    widget = bench.run(EXPLORER, bench.result(OKM, data, n_clusters=3))

    def edit(result, _):
        first, second, third = result.ids
        grouped = result.group([first, second])
        grouped = grouped.rename(grouped.cluster(first).parent, "Ward of Okafor")
        model = grouped.placement.model.rename(first, "Praise for Okafor")
        return ClusteredDocuments(
            grouped.placement.with_model(
                model.changed(second, note="Ask Okafor").rename(third, "Others")
            )
        )

    widget.session.edit(on_result(edit))
    bench.settle()
    return widget


def review(bench, explorer, is_unticked):
    press(bench, "Export…")
    choose(dialog_of(explorer).combos["group_by"], "doctor")
    bench.settle()
    for item in dialog_of(explorer).items:
        if is_unticked(item.text(0)):
            item.setCheckState(0, Qt.Unchecked)
    return dialog_of(explorer)


def exported_page(bench, dialog, folder):
    dialog.accept()
    bench.settle()
    return (folder / "out.html").read_text(encoding="utf-8")


def test_a_name_that_is_unticked_everywhere_is_nowhere_on_the_page(bench, explorer, tmp_path):
    whole = exported_page(bench, review(bench, explorer, lambda text: False), tmp_path)
    assert all(f"{start} Okafor" in whole for start in ("Ward of", "Praise for", "Ask", "Dr"))
    page = exported_page(bench, review(bench, explorer, lambda text: "Okafor" in text), tmp_path)
    assert "okafor" not in page.lower()
    assert all(part in page for part in ("Others", "Dr Lund", "Cluster 1", "Group 2"))
    assert "Ward of Okafor" in explorer.session.view.explored.everything.names

    dialog = review(bench, explorer, lambda text: False)  # the ticks are remembered
    dialog.kind.setCurrentIndex(2)
    dialog.accept()
    bench.settle()
    book = load_workbook(tmp_path / "out.xlsx")
    assert "Okafor" not in repr(
        [list(book[name].values) for name in set(book.sheetnames) - {"Documents", "Memberships"}]
    )


def test_with_everything_unticked_the_page_has_no_word_of_the_users(bench, explorer, tmp_path):
    page = exported_page(bench, review(bench, explorer, lambda text: True), tmp_path)
    shown = page.partition("</style>")[2]
    words = ["Okafor", "Lund", "Others", "football", "<blockquote", "random_state", "Orange3"]
    assert [word for word in words if word in shown] == []


def test_a_chosen_quote_comes_first_and_the_workflow_keeps_it_without_its_text(
    bench, explorer, tmp_path
):
    dialog = review(bench, explorer, lambda text: False)
    quote = [item.text(0) for item in dialog.items if item.checkState(0) == Qt.Unchecked][-1]
    dialog.search.setText(f'"{quote.split(",")[0]}"')
    wait_for(lambda: dialog.wish().query)
    bench.settle()
    offered = [item for item in dialog.items if item.checkState(0) == Qt.Unchecked]
    assert quote in {item.text(0) for item in offered}
    assert len({item.text(0) for item in offered}) <= 2  # the passages of one document
    offered.sort(key=lambda item: item.text(0) != quote)
    offered[0].setCheckState(0, Qt.Checked)
    cards = exported_page(bench, dialog, tmp_path).split("<section")[1:]
    assert any(card.partition('<blockquote dir="auto">')[2].startswith(quote) for card in cards)

    dialog = review(bench, explorer, lambda text: text == quote)
    assert len(explorer.quoted) == 1
    assert quote not in repr(explorer.settingsHandler.pack_data(explorer))
    assert quote not in exported_page(bench, dialog, tmp_path)


def test_the_export_is_weighted_and_waits_for_usable_weights(bench, explorer, tmp_path):
    dialog = review(bench, explorer, lambda text: False)
    ok = dialog.findChild(QDialogButtonBox).button(QDialogButtonBox.Ok)
    choose(dialog.combos["weights"], "gaps")
    bench.settle()
    assert ("No row has a weight" in dialog.status.text(), ok.isEnabled()) == (True, False)
    choose(dialog.combos["weights"], "weight")
    assert not ok.isEnabled()  # the findings that it would export are not listed yet
    bench.settle()
    assert ok.isEnabled()
    page = exported_page(bench, dialog, tmp_path)
    assert all(part in page for part in ("weighted (effective size 15)", "From the column"))
    assert explorer.weights == "weight"
