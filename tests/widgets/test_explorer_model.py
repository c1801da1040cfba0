"""The jobs of a language model in Cluster Explorer, beside its other features."""

import threading

import numpy as np
import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QFileDialog, QLineEdit

from orangecontrib.textclustering.chat.screening import WRITTEN_BY_MODEL
from orangecontrib.textclustering.widgets.assistant.pages import CodebookEditor
from tests.chat.stand_ins import THEMES, Model, as_reply, parts_of, serving
from tests.samples import LABELS, TEXTS, groups, posts, table, true_groups
from tests.widgets import assisting
from tests.widgets.assisting import by_paste, paste, use_server
from tests.widgets.bench import COMPARE, EXPLORER, NAMER, OKM, messages
from tests.widgets.exploring import current, pick, press, reopened
from tools.canvas import dialog_of, example, on_result, wait_for

pytestmark = pytest.mark.usefixtures("user")
DRAFT, CHECK, NAME = "Draft the Clusters…", "Check Documents…", "Name and Summarise…"
REMOVE = "Remove the Model's Decisions"


@pytest.fixture
def explorer(bench):
    bench.run(OKM, table(), n_clusters=3, meaning="default")
    return bench.after(OKM, EXPLORER)


def start(bench, title, number=None):
    press(bench, title)
    dialog = dialog_of(bench[EXPLORER])
    if number:
        dialog.set_up.number.setValue(number)
    return dialog


def do(bench, title, ask, number=None):
    dialog = start(bench, title, number)
    if by_paste(dialog, ask):
        assisting.press(dialog)
    return current(bench)


def wrong(prompt):
    return as_reply(prompt, [{"themes": [1]}] * len(parts_of(prompt)[1]))


def test_each_job_is_one_step_and_reopening_asks_nothing(bench, explorer, monkeypatch):
    states = [current(bench)]
    model = Model()
    with serving(model, monkeypatch) as running:
        for title in (DRAFT, CHECK, NAME):
            dialog = start(bench, title)
            use_server(dialog, running.address, "secret")
            if assisting.press(dialog):
                assisting.press(dialog)
            states.append(current(bench))
        running.requests.clear()
        reopened(bench, bench.output(OKM, "Data"))
        assert not running.requests
    assert bench.outputs(EXPLORER) == bench.outputs("reopened")
    assert current(bench, "reopened").summaries == [model.summary] * 3
    assert states[1].names == list(THEMES)
    assert groups(states[3].memberships) == true_groups()
    bench.after(EXPLORER, COMPARE)
    assert "helped by stand-in" in bench.output(COMPARE, "Scores").get_column("Method")[0]
    bench.after(EXPLORER, NAMER)
    assert list(bench.output(NAMER, "Names").get_column("Name")) == list(THEMES)
    for state in states[2::-1]:
        press(bench, "Undo")
        assert current(bench).placement.model.helpers == state.placement.model.helpers
    assert current(bench).names == states[0].names
    assert not explorer.commands["Undo"].isEnabled()


def test_the_codebook_is_edited_before_it_applies(bench, explorer):
    before = current(bench).names
    dialog = start(bench, DRAFT)
    dialog.set_up.about.setText("Your hobbies")
    model = Model()
    editor = by_paste(dialog, model)
    assert isinstance(editor, CodebookEditor)
    assert "Your hobbies" in model.prompts[0]
    assert current(bench).names == before
    editor.table.setCurrentCell(2, 0)
    editor.remove.click()
    editor.table.item(1, 2).setText("cake; bread")
    editor.add.click()
    QTest.keyClicks(editor.table.findChild(QLineEdit), "Rockets")
    assisting.press(dialog)
    clusters = current(bench).placement.model.clusters
    assert [each.name for each in clusters] == ["Football matches", "Home baking", "Rockets"]
    assert clusters[1].definition.keywords == ("cake", "bread")
    assert [each.is_touched for each in clusters] == [False, True, True]


def test_a_cancelled_draft_changes_nothing(bench, explorer):
    before = current(bench).names
    dialog = start(bench, DRAFT)
    by_paste(dialog, Model())
    assisting.press(dialog, dialog.cancel_button)
    assert current(bench).names == before
    assert not explorer.commands["Undo"].isEnabled()


def test_the_models_decisions_are_marked_disputed_first_and_removable(bench, explorer):
    assert not explorer.commands[REMOVE].isEnabled()
    press(bench, "Lock")
    before = current(bench).memberships
    moved = np.flatnonzero((do(bench, CHECK, wrong, 9).memberships != before).any(axis=1))

    def marked():
        labels = map(explorer.session.view.browsed.listing.row_labels, range(len(TEXTS)))
        return sum("the model's" in own[0] for own in labels)

    assert marked() == 9
    explorer.pages.setCurrentWidget(explorer.check_pane)
    bench.settle()
    cards = explorer.session.queue.deck.cards
    assert len(moved) > 1
    assert [card.row for card in cards[: len(moved)]] == moved.tolist()
    assert sum("against the clusters" in card.heading for card in cards) == len(moved)
    explorer.check_pane.confirmed.emit()
    explorer.pages.setCurrentIndex(0)
    bench.settle()
    assert marked() == 8
    press(bench, REMOVE)
    assert np.flatnonzero((current(bench).memberships != before).any(axis=1)) == moved[0]
    assert marked() == 0


def test_the_model_neither_measures_nor_sways_a_sample(bench, explorer):
    assert not do(bench, CHECK, wrong).measured.any()
    assert "not been checked" in explorer.status.text()
    explorer.pages.setCurrentWidget(explorer.check_pane)
    explorer.check_pane.measure.click()
    bench.settle()
    assert not any(c.suggested or "model" in c.heading for c in explorer.session.queue.deck.cards)


@pytest.mark.parametrize("how", ["stop", "fail", "paste"])
def test_a_job_that_ends_early_keeps_what_was_done(bench, monkeypatch, how):
    explorer = bench.run(EXPLORER, table(posts(each=40)[0]), meaning="words")
    model = Model()
    waits, released = threading.Event(), threading.Event()

    def ask(prompt):
        if len(model.prompts) < 2:
            return model(prompt)
        waits.set()
        released.wait(60 if how == "stop" else 0)
        return 500, {}

    dialog = start(bench, CHECK)
    with serving(ask, monkeypatch) as running:
        if how == "paste":
            assisting.press(dialog)
            paste(dialog, wrong)
        else:
            use_server(dialog, running.address)
            dialog.go_button.click()
            wait_for(waits.is_set)
        if how != "fail":
            wait_for(dialog.stop_button.isVisible)
            dialog.stop_button.click()
        wait_for(lambda: dialog.task is None)
        released.set()
    bench.settle()
    n_coded = len(explorer.session.view.explored.model_keys)
    assert 0 < n_coded < 120
    assert f"coded {n_coded} of the" in dialog.page.message.text()
    assert len(explorer.session.history.past) == 1


def test_a_summary_is_shown_as_text_and_goes_through_the_review(
    bench, explorer, tmp_path, monkeypatch
):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out"), ""))

    def ask(prompt):
        words = ["<b>one</b>", "two", "three"]
        return as_reply(
            prompt, [{"name": f"N{n}", "summary": f"It is {w}."} for n, w in enumerate(words)]
        )

    do(bench, NAME, ask)
    assert WRITTEN_BY_MODEL in explorer.heading.text()
    pick(bench, "N0")
    assert explorer.heading.text().endswith(f"{WRITTEN_BY_MODEL}: It is <b>one</b>.")
    assert explorer.heading.textFormat() == Qt.PlainText
    press(bench, "Export…")
    review = dialog_of(explorer)
    [item] = [each for each in review.items if each.text(0) == f"{WRITTEN_BY_MODEL}: It is two."]
    item.setCheckState(0, Qt.Unchecked)
    review.accept()
    bench.settle()
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "It is &lt;b&gt;one" in page
    assert "It is two" not in page
    assert "named by a chat assistant" in page


def test_a_job_has_the_edits_before_it_and_outlasts_a_new_batch(bench):
    explorer = bench.run(EXPLORER, table(Cluster=LABELS), clustering="Cluster")
    explorer.session.edit(on_result(lambda result, _: result.rename(result.ids[0], "Mine")))
    dialog = start(bench, NAME)
    assisting.press(dialog)
    bench.send("input", table(TEXTS[5:], Cluster=LABELS[5:]))
    paste(dialog, Model())
    assert current(bench).names == ["Mine", "Home baking", "Space travel"]
    assert len(current(bench).memberships) == 25
    assert not messages(explorer)


def test_the_lesson_compares_found_drafted_and_taught_clusters():
    with example(60) as workflow:
        workflow["Drafted"].commands[DRAFT].trigger()
        workflow.settle()
        dialog = dialog_of(workflow["Drafted"])
        by_paste(dialog, lambda p: as_reply(p, [{"name": "Swimming"}, {"name": "Parking"}]))
        assisting.press(dialog)
        workflow.settle()
        assert not workflow["Drafted"].session.chosen
        workflow["Taught"].session.edit(on_result(lambda result, _: result.check({0: ["Parking"]})))
        workflow.settle()
        labels = [method.label for method in workflow[COMPARE].result.comparison.methods]
    assert [label.split()[0] for label in labels] == ["Found", "Drafted", "Taught"]
    assert ["helped by" in label for label in labels] == [False, True, True]
    assert ["taught" in label for label in labels] == [False, False, True]


def test_of_a_study_only_the_answers_are_sent(bench, tmp_path):
    rows = (f'owner{n},"{TEXTS[n]}","{TEXTS[n + 15]}"' for n in range(15))
    (tmp_path / "a.csv").write_text("\n".join(["who,Q1st,Q2nd", *rows]), encoding="utf-8")
    bench.add("Import Texts", path=str(tmp_path / "a.csv"), questions=["Q1st", "Q2nd"])
    bench.after("Import Texts", EXPLORER)
    model = Model("Some say “chocolate cake needs butter”.")
    for title in (DRAFT, CHECK, NAME):
        result = do(bench, title, model)
    assert result.placement.questions
    assert dict(zip(result.names, result.sizes, strict=True)) == dict.fromkeys(THEMES, 10)
    assert model.summary in result.summaries
    assert not any(each in "".join(model.prompts) for each in ("owner", "Q1st"))
