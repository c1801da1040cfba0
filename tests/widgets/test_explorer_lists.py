"""Long lists of clusters in Cluster Explorer, and its control for detail."""

import threading

import numpy as np
import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QMessageBox

from orangecontrib.textclustering.base.colors import palette
from orangecontrib.textclustering.clusters.model import GENERAL
from orangecontrib.textclustering.naming.profiles import Profiles
from orangecontrib.textclustering.session.outline import SMALL
from tests.samples import TEXTS, posts, table
from tests.widgets.bench import EXPLORER, OKM, clustering
from tests.widgets.exploring import add_clusters, current, press, reopened, shown
from tests.widgets.test_explorer_check import keys, leave, listed
from tools.canvas import dialog_of, wait_for


@pytest.fixture
def forty(bench):
    """Subject 00 has one document, and subject 39 has forty."""
    labels = [f"subject {n:02}" for n in range(40) for _ in range(n + 1)]
    texts = [f"{TEXTS[int(label[-2:]) % 30]} Number {row}." for row, label in enumerate(labels)]
    widget = bench.run(EXPLORER, table(texts, Cluster=labels))
    widget.show()
    return widget


def in_view(tree):
    rows = tree.rows.values()
    return [item.text(0) for item in rows if not tree.visualItemRect(item).isEmpty()]


def test_the_largest_clusters_come_first_and_the_small_ones_are_folded(bench, forty):
    largest = [f"subject {n}" for n in range(39, 27, -1)]
    folded = ["All documents", *largest, "28 smaller clusters", "In no cluster"]
    assert in_view(forty.tree) == folded
    assert forty.tree.rows[SMALL].text(1) == str(sum(range(29)))
    bars = forty.session.view.browsed.figures.bars
    assert [bar.cluster.name for bar in bars[:12]] == largest
    QTest.keyClicks(forty.tree.finder, "t 03")
    assert in_view(forty.tree) == ["28 smaller clusters", "subject 03"]
    QTest.keyClick(forty.tree.finder, Qt.Key_Escape)
    assert in_view(forty.tree) == folded
    assert forty.isVisible()


def test_a_few_keys_select_any_cluster_or_move_a_document_there(bench, forty):
    QTest.keyClicks(forty.tree.finder, "03")
    QTest.keyClick(forty.tree.finder, Qt.Key_Return)
    bench.settle()
    assert len(bench.output(EXPLORER, "Selected Data")) == 4
    assert "subject 03" in in_view(forty.tree)
    [row] = forty.document_view.selected_rows()
    press(bench, "Move to…")
    finder = dialog_of(forty).focusWidget()
    QTest.keyClicks(finder, "07")
    QTest.keyClick(finder, Qt.Key_Return)
    assert current(bench).members("subject 07")[row]
    assert not current(bench).members("subject 03")[row]


def test_check_folds_the_small_clusters_unless_they_are_ticked_or_it_measures(bench, forty):
    forty.pages.setCurrentWidget(forty.check_pane)
    row = keys(forty, "t 01", Qt.Key_Return)
    lines = listed(forty)
    assert next(iter(lines)) == "1  subject 39"
    assert lines["39  subject 01"]
    assert len(lines) <= 23
    assert "more" in list(lines)[-1]
    keys(forty, Qt.Key_Return)
    forty.check_pane.measure.click()
    bench.settle()
    assert len(listed(forty)) == 40
    leave(bench)
    assert current(bench).members("subject 01")[row]


def test_the_keys_of_clusters_stay_the_same_while_their_sizes_change(bench):
    widget = bench.run(EXPLORER, table(), meaning="words")
    widget.pages.setCurrentWidget(widget.check_pane)
    bench.settle()
    before = list(listed(widget))
    while widget.session.view.explored.top[0].name not in before[2]:
        keys(widget, *([] if listed(widget)[before[2]] else ["3"]), Qt.Key_Return)
        wait_for(lambda: widget.task is None)
    assert list(listed(widget)) == before


def test_general_remarks_come_last_and_are_marked(bench, forty):
    def general(placement):
        largest = placement.cluster("subject 39").id
        return placement.with_model(placement.model.changed(largest, kind=GENERAL))

    forty.session.edit(general)
    bench.settle()
    assert in_view(forty.tree)[-3:] == ["27 smaller clusters", "subject 39", "In no cluster"]
    item = list(forty.tree.rows.values())[-2]
    assert item.font(0).italic()
    assert "only repeat" in item.toolTip(0)
    assert forty.session.view.browsed.figures.bars[-1].cluster.name == "subject 39"


def test_a_merger_of_split_clusters_is_one_cluster_to_tick(bench):
    widget = bench.run(EXPLORER, table(), meaning="words")
    for id_ in (0, 1):
        widget.session.select([id_])
        press(bench, "Split")
    widget.session.select([0, 1])
    press(bench, "Merge")
    widget.pages.setCurrentWidget(widget.check_pane)
    names = shown(bench).names
    assert [line.split("  ")[1] for line in listed(widget)] == names
    assert len(names) == 2


def test_the_output_and_the_page_have_the_colours_of_the_palette(bench, tmp_path):
    found = bench.result(OKM, table())
    widget = bench.run(EXPLORER, found)
    assert clustering(found).colors == shown(bench).colors == palette(3)
    add_clusters(bench, ["Bread: yeast"], alone=False)
    widget.export(str(tmp_path / "page.html"))
    assert shown(bench).colors == palette(4)
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert all(color in page for color in palette(4))


def test_the_telling_words_are_found_off_the_gui_thread(bench, monkeypatch):
    threads = set()
    make = Profiles.__init__

    def watched(*arguments):
        threads.add(threading.current_thread())
        make(*arguments)

    data = bench.result(OKM, table(posts(each=30)[0]), units="documents")
    monkeypatch.setattr(Profiles, "__init__", watched)
    widget = bench.run(EXPLORER, data)
    widget.show()
    widget.session.select([0, 1])
    bench.settle()
    widget.document_view.scrollToBottom()
    widget.document_view.repaint()
    assert threads
    assert threading.main_thread() not in threads


@pytest.fixture
def asked(monkeypatch):
    """The questions that were asked, each of which gets a no."""
    questions = []
    monkeypatch.setattr(QMessageBox, "question", lambda *given: questions.append(given[2]))
    return questions


@pytest.fixture
def on_posts(bench):
    return bench.run(EXPLORER, table(posts(each=30)[0]), meaning="words")


def test_the_detail_gives_the_clusters_of_overlapping_k_means_in_one_step(bench, on_posts, asked):
    before = shown(bench)
    for notch in (6, 7, 8):
        on_posts.detail.setValue(notch)
    finer = clustering(bench.result(OKM, on_posts.data, detail=100))
    assert len(finer.names) > len(before.names)
    assert np.array_equal(shown(bench).memberships, finer.memberships)
    assert reopened(bench, on_posts.data).detail.value() == 8
    press(bench, "Undo")
    assert (shown(bench).names, on_posts.detail.value(), asked) == (before.names, 4, [])


def test_the_detail_keeps_the_users_own_clusters_without_asking(bench, on_posts, asked):
    on_posts.session.select([0])
    on_posts.session.rename("Mine")
    bench.settle()
    on_posts.commands.move(None)
    add_clusters(bench, ["Bread: yeast, dough"], alone=False)
    before = current(bench)
    for notch in (8, 7):
        on_posts.detail.setValue(notch)
        after = current(bench)
    assert len(after.names) > len(before.names)
    assert all(np.array_equal(after.members(n), before.members(n)) for n in ("Mine", "Bread"))
    assert not asked


def test_the_detail_keeps_a_cluster_in_which_the_user_has_decided(bench, on_posts, asked):
    on_posts.session.select([0])
    bench.settle()
    press(bench, "Remove")
    before = current(bench)
    on_posts.detail.setValue(8)
    after = current(bench)
    assert len(after.names) > len(before.names)
    assert np.array_equal(after.members(0), before.members(0))
    assert (after.decided().sum(), asked) == (1, [])


@pytest.mark.parametrize("command", ["Discard", "Split"])
def test_the_detail_asks_before_it_drops_other_edits(bench, on_posts, asked, command, monkeypatch):
    on_posts.session.select([0])
    bench.settle()
    press(bench, command)
    before = bench.output(EXPLORER, "Data")
    on_posts.detail.setValue(8)
    bench.settle()
    assert (len(asked), on_posts.detail.value()) == (1, 4)
    assert bench.output(EXPLORER, "Data") is before
    monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.Yes)
    on_posts.detail.setValue(8)
    assert len(current(bench).names) > 3
    assert not current(bench).decided().any()
