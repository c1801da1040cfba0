from functools import partial
from itertools import combinations

import numpy as np
import pytest
from AnyQt.QtCore import QMimeData, QPointF, Qt
from AnyQt.QtGui import QDropEvent
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QFileDialog, QGraphicsEllipseItem, QGraphicsSimpleTextItem
from Orange.data import Table

from orangecontrib.textclustering.session import steps
from orangecontrib.textclustering.session.outline import NONE
from orangecontrib.textclustering.widgets.owexplorer import INTERSECTIONS, MAP
from tests.samples import BOTH, NAMES, TEXTS, groups, leads, posts, table, true_groups
from tests.widgets.bench import EXPLORER, OKM, choose, clustering, messages
from tests.widgets.exploring import (
    add_clusters,
    click,
    current,
    highlighted,
    pick,
    place_of,
    press,
    reopened,
    shown,
    type_name,
)
from tools.canvas import dialog_of


@pytest.fixture
def explorer(bench):
    bench.run(OKM, table([*TEXTS, BOTH]))
    return bench.after(OKM, EXPLORER)


def test_a_cluster_lists_its_documents_most_typical_first(bench, explorer):
    assert leads(shown(bench).names) == NAMES
    explorer.show()
    explorer.open_tab(MAP)
    cluster = place_of(bench, "space")
    click(explorer.map_view, next(i for i, own, *_ in explorer.map_view.parts if own == {cluster}))
    bench.settle()
    selected = bench.output(EXPLORER, "Selected Data")
    assert set(selected.documents) == set(TEXTS[20:])
    assert (np.diff(clustering(selected).strengths[:, cluster]) <= 0).all()
    assert sum(text in explorer.details.summary.toPlainText() for text in TEXTS[20:]) in (2, 3)


def test_hits_are_highlighted_and_counted_by_cluster(bench, explorer):
    explorer.search.setText("MÔONS OR yeast")
    bench.settle()
    assert len(bench.output(EXPLORER, "Selected Data")) == 6
    at_top = [item for item in explorer.tree.rows.values() if item.parent() is None]
    assert sorted(item.text(3) for item in at_top) == ["", "", "3", "3", "6"]
    assert ">moon</span>" in explorer.session.view.browsed.listing.row_markup(26)
    explorer.search.setText("~cosmos and astronomy")
    bench.settle()
    assert set(bench.output(EXPLORER, "Selected Data").documents) <= set(TEXTS[20:])


def test_an_intersection_shows_why_its_document_is_in_both(bench, explorer):
    explorer.show()
    explorer.open_tab(INTERSECTIONS)
    before = bench.output(EXPLORER, "Data")
    click(explorer.upset_view, explorer.upset_view.parts[-1][0])
    bench.settle()
    assert bench.output(EXPLORER, "Selected Data").documents == [BOTH]
    assert bench.output(EXPLORER, "Data") is before
    assert "(not in it)" in explorer.document_text.toPlainText()


def test_the_passages_that_are_evidence_are_highlighted(bench):
    long = " ".join([*TEXTS[:5], TEXTS[22]])
    widget = bench.run(EXPLORER, table([*TEXTS, long]), meaning="words")
    add_clusters(
        bench, ["Sport: football, goal, match, penalty", "Space: orbit, satellite, rocket"]
    )
    pick(bench, "Space")
    result = current(bench)
    sport, space = ([long[a:b] for a, b in result.evidence(30, name)] for name in result.names)
    assert TEXTS[22] in space
    assert not any("striker" in text for text in space)
    in_list = widget.session.view.browsed.listing.row_markup(30)
    assert " ".join(space).endswith(" ".join(highlighted(in_list)))
    assert in_list.startswith("…<span")  # the list goes straight to them
    in_document = " ".join(highlighted(widget.session.view.browsed.listing.document_markup(30, [])))
    assert sport
    assert all(text in in_document for text in sport + space)


def test_of_whole_documents_only_the_telling_words_are_highlighted(bench):
    widget = bench.run(EXPLORER, bench.result(OKM, table([*TEXTS, BOTH]), units="documents"))
    words = highlighted(widget.session.view.browsed.listing.document_markup(30, []))
    assert 2 <= len(words) <= 6
    assert set(words) <= set(BOTH.strip(".").split())


def test_other_columns_are_shown_beside_the_documents(bench):
    widget = bench.run(EXPLORER, table(branch=["North", "<b>South"] * 15), meaning="words")
    menu, view = widget.buttons["Columns"].menu(), widget.document_view
    menu.aboutToShow.emit()
    [entry] = menu.actions()
    entry.trigger()
    bench.settle()
    cells = [view.model().index(place, 1).data() for place in range(30)]
    assert cells == [["North", "<b>South"][row % 2] for row in view.shown_rows]
    assert f"branch: {cells[0]}" in widget.document_text.toPlainText()
    assert len(reopened(bench, table()).document_view.columns) == 1  # that table lacks it


@pytest.mark.parametrize("count", [3, 100])
def test_labels_never_collide_and_no_line_crosses_a_third_cluster(bench, count):
    random = np.random.default_rng(0)
    names = [f"{n} " + "WIDE Wörds 足球 " * (n % 6) for n in range(count)]
    labels = [f"{names[row % count]};{random.choice(names)}" for row in range(600)]
    widget = bench.run(EXPLORER, table(TEXTS * 20, labels=labels), clustering="labels")
    kinds = QGraphicsSimpleTextItem, QGraphicsEllipseItem
    items = [item for item in widget.map_view.items() if isinstance(item, kinds)]
    boxes = [item.sceneBoundingRect().adjusted(0.6, 0.6, -0.6, -0.6) for item in items]
    assert len(boxes) >= 2 * count
    assert not any(first.intersects(second) for first, second in combinations(boxes, 2))
    discs = {min(own): item for item, own, mode, _ in widget.map_view.parts if mode == "any"}
    lines = [(item, own) for item, own, mode, _ in widget.map_view.parts if mode == "all"]
    assert len(lines) >= count * 2 // 3
    for line, ends in lines:
        assert not any(line.collidesWithItem(disc) for i, disc in discs.items() if i not in ends)


def test_edits_reach_the_output_and_new_documents_and_can_be_undone(bench, explorer):
    original, before = shown(bench), explorer.session.view.browsed.pictures
    pick(bench, "space")
    type_name(explorer, "Space")
    pick(bench, "football", "chocolate")
    press(bench, "Merge")
    assert shown(bench).sizes.tolist() == [21, 10]
    assert len(bench.output(EXPLORER, "Selected Data")) == 21  # the merger is selected
    assert set(shown(bench).names[0].lower().split(" and ")) == {"football team", "chocolate cake"}
    assert shown(bench).colors == [original.colors[0], original.colors[2]]
    assert explorer.session.view.browsed.pictures.nodes[2].x == before.nodes[2].x
    press(bench, "Split")
    assert len(shown(bench).names) == 2  # the parent stays
    choose(explorer.controls.level, "Finest subclusters")
    assert groups(shown(bench).memberships[:30]) == true_groups()
    explorer.session.select([2])
    press(bench, "Discard")
    assert str(bench.output(EXPLORER, "Data")[25]["Fit"]) == "no cluster"
    again = table([*TEXTS, BOTH]).transform(bench.output(EXPLORER, "Data").domain)
    assert np.array_equal(clustering(again).memberships, shown(bench).memberships)
    choose(explorer.controls.level, "Clusters at the top")
    for _ in range(4):
        press(bench, "Undo")
    assert (shown(bench).names, explorer.settingsHandler.pack_data(explorer)["stored_model"]) == (
        original.names,
        "",
    )
    press(bench, "Redo")
    assert "Space" in shown(bench).names


def test_quick_edits_are_all_made(bench, explorer):
    for cluster, name in enumerate("abc"):
        explorer.session.select([cluster])
        explorer.session.rename(name)
    assert shown(bench).names == ["a", "b", "c"]


def test_an_edit_is_made_though_new_rows_arrive_before_it_is_done(bench):
    other = bench.result(OKM, table(TEXTS[::-1]))
    widget = bench.run(EXPLORER, bench.result(OKM, table()))
    widget.document_view.select_rows([0])
    widget.commands.move(None)
    widget.set_data(other)
    widget.handleNewSignals()
    assert np.flatnonzero(shown(bench).strongest < 0).tolist() == [len(TEXTS) - 1]


def test_a_runner_up_can_be_picked_but_no_name_twice(bench, explorer):
    pick(bench, "space")
    runner_up = explorer.name_box.itemText(2)
    explorer.name_box.textActivated.emit(runner_up)
    assert runner_up in shown(bench).names
    type_name(explorer, shown(bench).names[0])
    bench.settle()
    assert "a name of its own" in messages(explorer)


def test_documents_are_moved_by_menu_keyboard_and_drag(bench, explorer):
    explorer.show()
    space, view = place_of(bench, "space"), explorer.document_view
    pick(bench, "football")
    view.select_rows([0])
    press(bench, "Move to…")
    finder = dialog_of(explorer).tree.finder
    QTest.keyClicks(finder, "spa")
    QTest.keyClick(finder, Qt.Key_Return)
    assert np.flatnonzero(shown(bench).memberships[0]).tolist() == [space]
    view.select_rows([1])
    next(a for a in view.actions() if a.shortcut().toString() == "Del").trigger()
    assert not shown(bench).memberships[1].any()
    view.select_rows([2])
    point, data = (
        QPointF(explorer.tree.visualItemRect(explorer.tree.rows[space]).center()),
        QMimeData(),
    )
    explorer.tree.dropEvent(QDropEvent(point, Qt.CopyAction, data, Qt.LeftButton, Qt.NoModifier))
    assert shown(bench).memberships[2, space]
    explorer.session.select([])
    choose(explorer.controls.order, "Placed by you")
    bench.settle()
    assert sorted(view.shown_rows) == [0, 1, 2]
    assert "yours" in "".join(explorer.session.view.browsed.listing.row_labels(0))


def test_new_rows_are_placed_and_the_rest_can_be_clustered(bench):
    widget = bench.run(EXPLORER, bench.result(OKM, table()))
    pick(bench, "space")
    type_name(widget, "Space")
    bench.settle()
    bench.send(
        "input", bench.result(OKM, table([*TEXTS[3:], "A rocket in orbit", *posts(each=9)[0]]))
    )
    assert shown(bench).names[shown(bench).strongest[27]] == "Space"
    assert len(shown(bench).names) == 3
    assert not widget.banner.isHidden()
    widget.banner.buttons["Keep Mine"].click()
    widget.session.select([NONE])
    bench.settle()
    assert widget.banner.isHidden()
    assert len(bench.output(EXPLORER, "Selected Data")) > 10


def test_typed_names_follow_when_the_new_clusters_are_taken(bench, explorer):
    pick(bench, "space")
    type_name(explorer, "Space")
    bench.settle()
    explorer.details.fields["note"].setPlainText("for Monday")
    pick(bench, "football")
    bench[OKM].controls.n_clusters.setValue(4)
    assert len(shown(bench).names) == 3
    explorer.banner.buttons["Take the New"].click()
    assert len(shown(bench).names) == 4
    assert explorer.session.view.explored.placement.cluster("Space").note == "for Monday"
    press(bench, "Undo")
    assert len(shown(bench).names) == 3


def test_a_workflow_and_a_file_keep_the_clusters_without_their_data(bench, explorer, tmp_path):
    pick(bench, "space")
    type_name(explorer, "Space")
    explorer.details.strictness.setValue(-2)
    explorer.session.do(partial(steps.save, str(tmp_path / "my.clusters")))
    bench.settle()
    new = table(["A rocket in orbit", "zebras juggle"])
    reopened(bench, new)
    loader = bench.after(bench.source(new), EXPLORER, "loader")
    loader.session.do(partial(steps.load, str(tmp_path / "my.clusters")))
    for title in ("reopened", "loader"):
        assert shown(bench, title).strongest.tolist() == [shown(bench).names.index("Space"), -1]
        last = bench[title].tree.rows[NONE]
        assert [last.text(column) for column in range(3)] == ["In no cluster", "1", "50%"]


def test_clusters_from_elsewhere_keep_their_members_when_they_become_the_workflows(bench):
    labels = np.arange(30) % 3
    widget = bench.run(EXPLORER, table(subject=labels), clustering="subject")
    widget.session.select([0])
    widget.session.rename("Mine")
    assert groups(shown(bench).memberships) == true_groups(labels)
    reopened(bench, table(TEXTS[::-1]))
    assert groups(shown(bench, "reopened").memberships) == true_groups(labels[::-1])


def test_clusters_of_measurements_can_be_explored_split_and_corrected(bench):
    widget = bench.run(EXPLORER, bench.result(OKM, Table("iris"), n_clusters=2), level="fine")
    pick(bench, "C1")
    assert "sepal length" in widget.document_text.toPlainText()
    press(bench, "Split")
    assert len(set(shown(bench).names)) >= 3
    widget.document_view.select_rows([100])
    widget.commands.move(1)
    reopened(bench, Table("iris"))
    assert np.array_equal(shown(bench, "reopened").memberships, shown(bench).memberships)
    assert shown(bench).memberships[100, -1]


def test_an_export_is_reviewed_and_holds_no_unticked_quote(bench, explorer, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "page"), ""))
    press(bench, "Export…")
    quotes = [item.text(0) for item in dialog_of(explorer).items[:2]]
    dialog_of(explorer).title.setText("What people say")
    dialog_of(explorer).items[0].setCheckState(0, Qt.Unchecked)
    dialog_of(explorer).accept()
    bench.settle()
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert [text in page for text in (*quotes, "What people say")] == [False, True, True]
    explorer.export(str(tmp_path / "no folder" / "book.xlsx"))
    bench.settle()
    assert "could not be written" in messages(explorer)
    assert bench.output(EXPLORER, "Data") is not None
