"""The workflows that we ship, and those that users have stored."""

import re
from pathlib import Path

import pytest
from AnyQt.QtWidgets import QFileDialog
from Orange.canvas.config import Config
from orangecanvas.application.examples import workflows
from orangecanvas.canvas.items import TextAnnotation
from orangecanvas.canvas.scene import font_from_dict

from orangecontrib.textclustering.datasets import NEXT_SURVEY, SURVEY
from orangecontrib.textclustering.session.steps import with_own_cluster
from tests.widgets.bench import ALL, NAMER, OKM, PHRASES, WEIGHTING
from tools.canvas import EXAMPLES, Workflow, example, registry


def ours(workflow):
    return [node for node in workflow.scheme.nodes if node.description.name in ALL]


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_runs(path):
    with Workflow(path) as workflow:
        assert not workflow.errors()
        assert workflow.scheme.annotations
        assert not any(workflow[n.title].Warning.changed_method.is_shown() for n in ours(workflow))
        assert all(workflow[node.title].result is not None for node in ours(workflow))
        for note in workflow.scheme.annotations:
            item = TextAnnotation()
            item.setFont(font_from_dict(note.font, item.font()))
            item.setPlainText(note.text)
            item.resize(note.rect[2], 0)
            item.adjustSize()
            assert item.size().height() <= note.rect[3], note.text


def test_orange_lists_the_examples_and_they_use_every_widget():
    listed = {Path(each.abspath()).name for each in workflows(Config())}
    assert listed >= {path.name for path in EXAMPLES}
    text = "".join(path.read_text(encoding="utf-8") for path in EXAMPLES)
    assert all(f'name="{name}"' in text for name in ALL)


def test_the_founding_widgets_come_first_in_the_toolbox_and_in_the_examples():
    founding = [WEIGHTING, OKM, PHRASES, NAMER]
    assert [each.name for each in registry().widgets("Text Clustering")][:4] == founding
    assert all(f'name="{name}"' in EXAMPLES[0].read_text(encoding="utf-8") for name in founding)


def test_the_examples_with_the_survey_say_who_wrote_it():
    texts = [path.read_text(encoding="utf-8") for path in EXAMPLES]
    assert SURVEY.name in texts[1]
    for text in texts:
        assert SURVEY.name not in text or re.search("language model|model-written", text)


@pytest.mark.parametrize(
    ("stored", "found"),
    [
        (SURVEY.name, SURVEY),
        (rf"C:\Orange\orangecontrib\textclustering\datasets\{NEXT_SURVEY.name}", NEXT_SURVEY),
        (f"/elsewhere/orangecontrib/textclustering/datasets/{SURVEY.name}", SURVEY),
        (f"/my/own/datasets/{SURVEY.name}", None),
    ],
)
def test_a_workflow_finds_the_shipped_survey_on_any_computer(stored, found):
    with Workflow() as workflow:
        widget = workflow.add("Import Texts", path=stored)
        workflow.settle()
        assert Path(widget.files[0]["path"]) == Path(found or stored)
        assert bool(workflow.errors()) == (found is None)


@pytest.mark.parametrize("is_example", [True, False])
def test_file_dialogs_start_in_a_folder_of_the_user(is_example, tmp_path, monkeypatch):
    starts = []

    def cancel(parent, title, start, kinds):
        starts.append(Path(start))
        return "", ""

    monkeypatch.setattr(QFileDialog, "getOpenFileName", cancel)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", cancel)
    with Workflow() as workflow:
        basedir = EXAMPLES[0].parent if is_example else tmp_path
        workflow.scheme.set_runtime_env("basedir", str(basedir))
        workflow.add("Import Texts", path=SURVEY.name).open_button.click()
        workflow.add("Cluster Explorer").commands.ask_to_save()
        workflow.settle()
    folder = Path.home() if is_example else tmp_path
    assert starts == [folder, folder / "my.clusters"]


def test_the_guides_next_wave_lies_beside_the_first_and_brings_a_new_subject(monkeypatch):
    def choose(parent, title, start, kinds):
        return str(Path(start).with_name(NEXT_SURVEY.name)), ""

    monkeypatch.setattr(QFileDialog, "getOpenFileName", choose)
    with example(20) as workflow:
        explorer = workflow["Cluster Explorer"]
        explorer.session.edit(with_own_cluster, "Cleanliness", ["dirty", "clean"], "")
        workflow.settle()
        workflow["Survey"].add_button.click()
        workflow.settle()
        assert not workflow.errors()
        assert explorer.session.view.explored.placement.questions.names == ["answer", "suggestion"]
        assert "Building" in explorer.news_bar.label.text()
        assert workflow["Clusters by Group"].chart.chart.title == "Clusters by Wave"
