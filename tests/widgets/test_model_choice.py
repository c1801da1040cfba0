"""Sentence models that are in a folder, or that cannot be run, on the canvas."""

import pytest
from AnyQt.QtWidgets import QFileDialog

from orangecontrib.textclustering.text.meaning import ENGLISH, SentenceModel, folders
from tests.samples import TEXTS, groups, table, true_groups
from tests.test_meaning import copy_model
from tests.test_model_folders import break_library, other_model, settings_files
from tests.widgets.bench import EMBEDDING, EXPLORER, OKM, clustering, messages
from tests.widgets.test_meaning import settings
from tools.canvas import wait_for


def edited_explorer(bench, meaning):
    bench.run(OKM, table(), meaning=meaning)
    explorer = bench.after(OKM, EXPLORER)
    explorer.session.select([0])
    explorer.session.rename("Mine")
    bench.settle()


@pytest.mark.parametrize("name", [OKM, EXPLORER])
def test_when_the_runtime_does_not_load_words_alone_are_offered(bench, tmp_path, monkeypatch, name):
    edited_explorer(bench, "")
    break_library("onnxruntime", tmp_path, monkeypatch)
    later = table([f"{text} Again." for text in TEXTS])
    widget = bench.run(name, later, "reopened", **settings(bench[name]))
    assert "does not load on this computer" in messages(widget)
    assert widget.offer.words_button.isVisibleTo(widget)
    assert not widget.offer.button.isVisibleTo(widget)
    widget.offer.words_button.click()
    bench.settle()
    assert groups(clustering(bench.output("reopened", "Data")).memberships) == true_groups()


def test_a_workflow_has_no_path_and_keeps_to_its_own_folder(bench, tmp_path):
    mine = other_model(tmp_path / "Ann Lee" / "model", settings_files("cls"))
    widget = bench.run(EMBEDDING, table())
    widget.choose_meaning(mine)
    bench.settle()
    used, stored = widget.result.sentence_model, settings(widget)
    assert "Ann Lee" not in repr(stored)
    folders._recent.clear()
    assert SentenceModel.find(copy_model(tmp_path / "later" / "model")) != used
    reopened = bench.after("input", EMBEDDING, "reopened", **stored)
    bench.send("input", table())
    assert reopened.result.sentence_model == used


def test_an_older_workflow_with_a_path_opens_and_forgets_the_path(bench, tmp_path):
    folder = copy_model(tmp_path / "Ann Lee" / "model")
    used = {"name": folder, "digest": SentenceModel.find(ENGLISH).digest}
    widget = bench.add(OKM, meaning=folder, model_used=used)
    assert "Ann Lee" not in repr(settings(widget))
    bench.link(bench.source(table()), "Data", OKM, "Data")
    bench.settle()
    assert widget.result.sentence_model.name == "model"


@pytest.mark.parametrize("name", [OKM, EXPLORER])
def test_a_folder_that_has_moved_can_be_shown(bench, tmp_path, monkeypatch, name):
    edited_explorer(bench, copy_model(tmp_path / "model"))
    moved = (tmp_path / "model").rename(tmp_path / "moved")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(moved))
    widget = bench.run(name, table(), "reopened", **settings(bench[name]))
    assert widget.offer.button.text() == "Choose the Model's Folder…"
    widget.offer.button.click()
    wait_for(lambda: widget.offer.task is None)
    bench.settle()
    assert "sentence model" not in messages(widget)
    assert groups(clustering(bench.output("reopened", "Data")).memberships) == true_groups()
