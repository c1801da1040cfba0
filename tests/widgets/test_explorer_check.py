"""The Check view of Cluster Explorer."""

import threading

import numpy as np
import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtTest import QTest

from orangecontrib.textclustering.result import ClusteredDocuments
from orangecontrib.textclustering.session import kept, steps
from orangecontrib.textclustering.widgets import owexplorer
from tests.samples import TEXTS, table
from tests.widgets.bench import EXPLORER, clustering, messages
from tests.widgets.exploring import current, highlighted, pick, press, reopened, shown, type_into
from tools.canvas import wait_for


@pytest.fixture(autouse=True)
def no_pause(monkeypatch):
    """Only the tests of the pause let it end by itself."""
    monkeypatch.setattr(owexplorer, "_PAUSE", 600_000)


def opened(bench, texts=TEXTS):
    widget = bench.run(EXPLORER, table(texts), meaning="words")
    widget.pages.setCurrentWidget(widget.check_pane)
    bench.settle()
    return widget


@pytest.fixture
def explorer(bench):
    return opened(bench)


def keys(widget, *pressed):
    """Press keys, or type words. Give the row that was shown."""
    wait_for(lambda: widget.check_pane.card is not None, 20)
    row = widget.check_pane.card.row
    for key in pressed:
        (QTest.keyClicks if isinstance(key, str) else QTest.keyClick)(widget.check_pane.finder, key)
    return row


def learnt(widget):
    wait_for(lambda: widget.task is None)
    return ClusteredDocuments(widget.session.view.explored.placement)


def leave(bench):
    bench[EXPLORER].pages.setCurrentIndex(0)
    bench.settle()


def listed(widget):
    items = map(widget.check_pane.list.item, range(widget.check_pane.list.count()))
    return {item.text(): item.checkState() == Qt.Checked for item in items}


def test_it_shows_the_document_that_teaches_most_with_its_passages_and_clusters(bench, explorer):
    result, pane = current(bench), explorer.check_pane
    assert pane.card.row == result.to_check(1)[0]
    assert TEXTS[pane.card.row][:15] in pane.document.toPlainText()
    assert list(listed(explorer).values()) == result.memberships[pane.card.row].tolist()
    assert highlighted(pane.card.markup)[0] in TEXTS[pane.card.row]


def test_enter_confirms_and_digits_names_and_arrows_change_the_ticks(bench, explorer):
    before, expected = shown(bench), {}
    for pressed, toggled in (
        ((), []),
        (("1", "3"), [0, 2]),
        ((before.names[1][:4].upper(), Qt.Key_Return), [1]),
        ((Qt.Key_Down, Qt.Key_Down, Qt.Key_Space), [1]),
    ):
        suggested = np.isin(learnt(explorer).ids, list(explorer.check_pane.card.suggested))
        expected[keys(explorer, *pressed, Qt.Key_Return)] = suggested ^ np.isin(range(3), toggled)
    assert (
        "Checked: 4. For the last 4 documents, 1 needed no change"
        in explorer.check_pane.progress.text()
    )
    leave(bench)
    assert np.array_equal(shown(bench).memberships[list(expected)], list(expected.values()))


def test_a_new_name_makes_a_cluster_that_can_be_ticked_before_it_is_there(bench, explorer):
    rows = [
        keys(explorer, "Odd ones", Qt.Key_Return, Qt.Key_Return),
        keys(explorer, "odd", Qt.Key_Return, Qt.Key_Return),
    ]
    keys(explorer, "mistake", Qt.Key_Return, "mist", Qt.Key_Return, Qt.Key_Return)
    leave(bench)
    assert shown(bench).names[3:] == ["Odd ones"]
    assert shown(bench).memberships[rows, 3].all()
    assert not messages(explorer)


def test_back_answers_anew_skip_leaves_out_and_undo_takes_back(bench, explorer):
    skipped = keys(explorer, Qt.Key_Right)
    row = keys(explorer, "1", "2", "3", Qt.Key_Return)
    following = keys(explorer, Qt.Key_Left)
    assert keys(explorer, "1", "2", "3", Qt.Key_Return) == row
    assert (
        learnt(explorer).memberships[row].tolist()
        == (np.arange(3) == clustering(bench.output(EXPLORER, "Data")).strongest[row]).tolist()
    )
    assert keys(explorer, Qt.Key_Return) == following
    assert sorted(np.flatnonzero(learnt(explorer).decided())) == sorted([row, following])
    QTest.keyClick(explorer.check_pane.finder, Qt.Key_Z, Qt.ControlModifier)
    assert np.flatnonzero(current(bench).decided()).tolist() == [row]
    assert explorer.check_pane.progress.text().startswith("Checked: 1. For the last 1 document,")
    assert skipped not in [card.row for card in explorer.session.queue.deck.cards]


def test_identical_answers_are_shown_once_with_their_count(bench):
    widget, seen = opened(bench, [*TEXTS[::2], *TEXTS[:1] * 3]), {}
    for _ in range(15):
        keys(widget)
        heading = widget.check_pane.card.heading
        seen[keys(widget, Qt.Key_Return)] = heading
    assert learnt(widget).decided().all()
    assert [row for row, heading in seen.items() if "4 identical" in heading] == [0]
    assert widget.check_pane.document.placeholderText() == "No document is left."


def test_keys_wait_for_nothing_and_no_answer_is_lost_while_the_worker_learns(
    bench, explorer, monkeypatch
):
    go_on, batches, checked = threading.Event(), [], steps.Answers._checked

    def slow(self, *arguments):
        assert go_on.wait(60)
        batches.append(len(self.clusters))
        return checked(self, *arguments)

    monkeypatch.setattr(steps.Answers, "_checked", slow)
    rows = {keys(explorer, Qt.Key_Return) for _ in range(6)}
    go_on.set()
    assert set(np.flatnonzero(learnt(explorer).decided())) == rows
    assert batches == [1, 5]


def test_a_key_neither_writes_the_model_nor_sends_outputs(bench, explorer, monkeypatch):
    written, write = [], kept.write_archive
    monkeypatch.setattr(kept, "write_archive", lambda *both: written.append(write(*both)))
    before = bench.output(EXPLORER, "Data")
    for _ in range(3):
        keys(explorer, "1", Qt.Key_Return)
        learnt(explorer)
    assert (written, explorer.isInvalidated()) == ([], True)
    assert bench.output(EXPLORER, "Data") is before
    explorer._pause.start(1)
    assert np.array_equal(shown(bench).memberships, learnt(explorer).memberships)
    assert len(written) == 1


def test_a_workflow_that_is_saved_in_the_middle_of_checking_has_the_answers(bench, explorer):
    row = keys(explorer, "1", Qt.Key_Return)
    learnt(explorer)
    settings = explorer.settingsHandler.pack_data(explorer)
    leave(bench)
    bench.run(EXPLORER, table(), "reopened", **settings)
    assert np.flatnonzero(current(bench, "reopened").decided()).tolist() == [row]


def test_closing_the_window_sends_the_outputs(bench, explorer):
    explorer.show()
    row = keys(explorer, "1", "2", "3", Qt.Key_Return)
    explorer.hide()
    assert shown(bench).memberships[row].sum() == 2


def test_an_answer_stays_with_its_text_when_other_rows_arrive(bench, explorer):
    row = keys(explorer, Qt.Key_Return)
    explorer.set_data(table(TEXTS[::-1]))
    explorer.handleNewSignals()
    assert np.flatnonzero(current(bench).decided()).tolist() == [29 - row]
    assert TEXTS[29 - explorer.check_pane.card.row][:15] in explorer.check_pane.card.markup


def test_the_members_of_a_group_are_ticked_one_by_one(bench, explorer):
    names = shown(bench).names
    explorer.session.select([0, 1])
    press(bench, "Group")
    assert [text.split("  ")[1] for text in listed(explorer)] == names


def measure(bench, widget, count, *pressed):
    widget.pages.setCurrentWidget(widget.check_pane)
    widget.check_pane.measure.click()
    rows = [keys(widget, *pressed, Qt.Key_Return) for _ in range(count)]
    progress = widget.check_pane.progress.text()
    leave(bench)
    return rows, progress


def test_measuring_takes_a_random_sample_that_cannot_be_skipped_and_moves_no_other(bench, explorer):
    before = current(bench)
    assert "have not been checked" in explorer.status.text()
    rows, progress = measure(
        bench, explorer, 20, Qt.Key_Right, "zzz", Qt.Key_Return, Qt.Key_Escape, "1"
    )
    assert rows == before.to_measure(20).tolist()
    assert progress == "Measured: 20 of 200."
    answered = before.memberships.copy()
    answered[rows] = [True, False, False]
    assert np.array_equal(shown(bench).memberships, answered)
    assert "random sample of 20 documents" in explorer.status.text()
    first, expected = explorer.session.view.browsed.figures.bars[0], current(bench).shares().iloc[0]
    assert first.interval == (expected.low, expected.high)
    assert f"Measured range: {expected.low:.0%} to {expected.high:.0%}." in first.lines[0]
    assert f"need more teaching: “{first.cluster.name}”." in explorer.caption.text()
    assert reopened(bench, table()).session.view.browsed.figures.bars[0].interval == first.interval


def test_measuring_shows_nothing_of_our_own_answer(bench, explorer):
    explorer.check_pane.measure.click()
    bench.settle()
    assert not explorer.check_pane.ticked
    assert not highlighted(explorer.check_pane.card.markup)
    assert "<sup>" not in explorer.check_pane.card.markup


def test_figures_that_no_longer_hold_are_marked(bench, explorer):
    measure(bench, explorer, 15)
    pick(bench, "space")
    type_into(bench, "rule", "yeast")
    stale = [bar for bar in explorer.session.view.browsed.figures.bars if bar.interval is None]
    assert [(bar.cluster.name, bar.lines) for bar in stale] == [
        (*explorer.selection, ["Out of date."])
    ]
    bench.send("input", table([f"{text} Again." for text in TEXTS]))
    assert "out of date" in explorer.status.text()
    assert not any(bar.interval for bar in explorer.session.view.browsed.figures.bars)


def test_the_sample_can_be_given_up_to_teach(bench, explorer):
    rows, _ = measure(bench, explorer, 5)
    press(bench, "Learn from the Sample")
    assert np.flatnonzero(current(bench).decided()).tolist() == sorted(rows)
    assert "have not been checked" in explorer.status.text()
