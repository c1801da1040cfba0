"""Cluster Explorer loses no decision, and shows no clusters on other texts unsaid."""

import zipfile
from functools import partial

import numpy as np
import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QFileDialog, QMessageBox
from Orange.data import StringVariable
from orangecanvas.document.schemeedit import SchemeEditWidget

from orangecontrib.textclustering import load_clusters
from orangecontrib.textclustering.session import steps
from orangecontrib.textclustering.tables.building import rebuild
from tests.samples import TEXTS, groups, plain_table, table, true_groups
from tests.widgets.bench import EXPLORER, GROUPS, NAMER, Bench, choose, messages
from tests.widgets.exploring import current, press, shown
from tests.widgets.test_explorer_check import keys, opened
from tools.canvas import on_result, wait_for


def check_three(widget):
    return sorted(keys(widget, Qt.Key_Return) for _ in range(3))


def decided_in(folder):
    files = list(folder.glob("*.clusters"))
    return np.flatnonzero(load_clusters(files[0]).on(TEXTS).decided()).tolist() if files else []


def test_work_that_was_never_saved_is_offered_and_recovered(recovery_files):
    with Bench() as crashed:
        rows = check_three(opened(crashed))
        wait_for(lambda: decided_in(recovery_files) == rows, 20)
        other = crashed.run(EXPLORER, table(), "other", meaning="words")
        assert other.recovery_bar.isHidden()
    [file] = recovery_files.iterdir()
    with zipfile.ZipFile(file) as archive:
        assert not any(text.encode() in archive.read("model.json") for text in TEXTS)
    with Bench() as bench:
        widget = bench.run(EXPLORER, table(), meaning="words")
        assert not widget.recovery_bar.isHidden()
        widget.recovery_bar.buttons["Recover"].click()
        assert np.flatnonzero(current(bench).decided()).tolist() == rows
        assert widget.recovery_bar.isHidden()
        wait_for(lambda: not file.exists(), 20)
        assert decided_in(recovery_files) == rows


def test_unsaved_work_can_be_discarded_and_is_not_offered_for_other_texts(recovery_files):
    with Bench() as crashed:
        rows = check_three(opened(crashed))
        wait_for(lambda: decided_in(recovery_files) == rows, 20)
    with Bench() as bench:
        assert bench.run(EXPLORER, table(TEXTS[:20]), "other").recovery_bar.isHidden()
        bench.run(EXPLORER, table()).recovery_bar.buttons["Discard"].click()
        wait_for(lambda: not any(recovery_files.iterdir()), 20)


def test_saving_right_after_checks_keeps_them_and_removes_the_recovery_file(
    bench, recovery_files, tmp_path
):
    widget = opened(bench)
    rows = check_three(widget)
    wait_for(lambda: decided_in(recovery_files) == rows, 20)
    rows += check_three(widget)
    assert widget.session.history.pending
    bench.save(tmp_path / "saved.ows")
    wait_for(lambda: not any(recovery_files.iterdir()), 20)
    again = bench.run(EXPLORER, table(), "again", **bench.node(EXPLORER).properties)
    assert np.flatnonzero(current(bench, "again").decided()).tolist() == sorted(rows)
    assert again.recovery_bar.isHidden()


def test_an_edit_marks_the_workflow_as_modified(bench):
    document = SchemeEditWidget()
    widget = bench.run(EXPLORER, table(), meaning="words")
    document.setScheme(bench.scheme)
    document.setModified(False)
    widget.session.select([0])
    bench.settle()
    assert not document.isModified()
    widget.session.rename("Mine")
    bench.settle()
    assert document.isModified()


def renamed(bench, title, name):
    bench[title].session.select([0])
    bench[title].session.rename(name)
    bench.settle()


def test_a_rename_upstream_of_an_edited_explorer_is_announced(bench):
    bench.run(EXPLORER, table(), meaning="words")
    second = bench.after(EXPLORER, EXPLORER, "second")
    renamed(bench, "second", "Mine")
    assert second.banner.isHidden()
    renamed(bench, EXPLORER, "Theirs")
    assert not second.banner.isHidden()


@pytest.mark.parametrize("answer", [QMessageBox.Yes, QMessageBox.No])
def test_loading_over_edits_asks_first(bench, monkeypatch, tmp_path, answer):
    widget = bench.run(EXPLORER, table(), meaning="words")
    widget.session.do(partial(steps.save, str(tmp_path / "a.clusters")))
    renamed(bench, EXPLORER, "Mine")
    monkeypatch.setattr(QMessageBox, "question", lambda *_: answer)
    monkeypatch.setattr(
        QFileDialog, "getOpenFileName", lambda *_: (str(tmp_path / "a.clusters"), "")
    )
    press(bench, "Load…")
    assert ("Mine" in shown(bench).names) == (answer == QMessageBox.No)


@pytest.fixture
def two_texts():
    order = np.arange(30).reshape(3, 10).T.ravel()
    other = np.array([TEXTS[row][:-1] for row in order], object)
    return rebuild(plain_table(), added={StringVariable("other"): other}), order // 10


def test_another_text_column_gets_clusters_of_its_own(bench, two_texts):
    data, labels = two_texts
    bench.run(EXPLORER, data, meaning="words")
    second = bench.after(EXPLORER, EXPLORER, "second", meaning="words", source="text:other")
    assert groups(current(bench, "second").memberships) == true_groups(labels)
    assert not messages(second)
    namer = bench.after(EXPLORER, NAMER, source="text:other")
    assert 'made from the texts in "text"' in messages(namer)


def test_edited_clusters_say_so_when_they_place_another_column(bench, two_texts):
    widget = bench.run(EXPLORER, two_texts[0], meaning="words")
    renamed(bench, EXPLORER, "Mine")
    choose(widget.controls.source, "other")
    bench.settle()
    assert 'made from the texts in "text", and now place those in "other"' in messages(widget)


def test_concatenated_clusterings_are_not_taken_for_one(bench):
    bench.run(EXPLORER, plain_table(), meaning="words")
    bench.run(EXPLORER, plain_table(TEXTS[5:25]), "second", meaning="words")
    bench.add("Concatenate", append_source_column=True)
    for title in (EXPLORER, "second"):
        bench.link(title, "Data", "Concatenate", "Additional Data")
    assert "two clusterings" in messages(bench.after("Concatenate", GROUPS))


def test_a_size_and_a_share_count_the_same_documents(bench):
    texts = [*TEXTS, *["n/a"] * 10, "Nothing"]
    data = table(texts, group=["a", "b"] * 20 + ["a"])
    widget = bench.run(EXPLORER, data, meaning="words", without_non_answers=True)
    widget.session.edit(on_result(lambda result, _: result.move([40], int(result.strongest[0]))))
    bench.settle()
    cells = {item.text(0): (item.text(1), item.text(2)) for item in widget.tree.rows.values()}
    assert cells["No answer"] == ("0", "0%")
    assert cells["Football team"] == ("11", "35%")
    assert bench.after(EXPLORER, GROUPS, without_non_answers=True).result.found.base.size == 31
