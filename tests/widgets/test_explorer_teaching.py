"""The user's own clusters in Cluster Explorer: definitions, decisions, and what they move."""

import base64
import zipfile
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtTest import QTest
from Orange.data import StringVariable

from orangecontrib.textclustering.session import steps
from orangecontrib.textclustering.session.outline import ALL
from orangecontrib.textclustering.tables.building import rebuild
from tests.samples import TEXTS, posts, table
from tests.widgets.bench import EXPLORER, OKM, messages
from tests.widgets.exploring import (
    add_clusters,
    current,
    pick,
    place_of,
    press,
    reopened,
    shown,
    type_into,
)
from tools.canvas import dialog_of, on_result

OLD_FILE = Path(__file__).parents[1] / "stored" / "version-2" / "words.clusters"


@pytest.fixture
def explorer(bench):
    return bench.run(EXPLORER, table(), meaning="words")


@pytest.fixture
def on_posts(bench):
    return bench.run(EXPLORER, bench.result(OKM, table(posts(each=30)[0]), n_clusters=3))


def rows_of(bench, name):
    return set(np.flatnonzero(current(bench).members(name)).tolist())


def test_a_cluster_is_made_from_a_name_and_keywords_and_shows_them(bench, explorer):
    press(bench, "New…")
    dialog_of(explorer).name.setText("Bread")
    dialog_of(explorer).examples.setPlainText("dough\nyeast\nKnead it well and let it rise")
    dialog_of(explorer).accept()
    assert {11, 13, 17} <= rows_of(bench, "Bread") <= set(range(10, 20))
    fields = explorer.details.fields
    assert (fields["description"].text(), fields["keywords"].text()) == ("Bread", "dough, yeast")
    assert fields["examples"].toPlainText() == "Knead it well and let it rise"


def test_a_list_of_names_can_replace_the_clusters_even_those_with_the_same_names(bench, explorer):
    taken = shown(bench).names[0]
    add_clusters(bench, [taken, "", "Bread: dough, yeast"], alone=False)
    assert (len(shown(bench).names), shown(bench).names[3:]) == (5, [taken, "Bread"])
    add_clusters(bench, ["Bread: dough", "Rockets\tlaunch; orbit"])
    assert shown(bench).names == ["Bread", "Rockets"]
    assert current(bench).cluster("Rockets").definition.keywords == ("launch", "orbit")


def test_a_definition_can_be_edited_and_changes_no_other_cluster(bench, explorer):
    add_clusters(bench, ["Mine: yeast"], alone=False)
    others = shown(bench).memberships[:, :3]
    type_into(bench, "keywords", "telescope, planet")
    assert {23, 26} <= rows_of(bench, "Mine") <= set(range(20, 30))
    type_into(bench, "rule", "goalkeeper")
    assert {2, 6, 7} <= rows_of(bench, "Mine")
    type_into(bench, "description", "Looking up")
    type_into(bench, "examples", "The moon is bright")
    mine = current(bench).cluster("Mine")
    assert mine.definition.texts == ["Looking up", "telescope", "planet", "The moon is bright"]
    assert np.array_equal(shown(bench).memberships[:, :3], others)
    type_into(bench, "rule", "~goalkeeper")
    assert "A rule searches by words" in messages(explorer)
    assert explorer.details.fields["rule"].toPlainText() == "goalkeeper"


def test_a_search_becomes_the_rule_and_applies_alike_to_the_next_batch(bench, explorer, tmp_path):
    explorer.search.setText("telescope OR yeast NOT moon")
    bench.settle()
    press(bench, "New…")
    assert dialog_of(explorer).name.text() == "telescope, yeast"
    dialog_of(explorer).name.setText("Mine")
    dialog_of(explorer).accept()
    assert rows_of(bench, "Mine") == {11, 13, 17, 23}
    assert not current(bench).decided().any()
    explorer.session.do(partial(steps.save, str(tmp_path / "my.clusters")))
    bench.settle()
    loader = bench.run(EXPLORER, table([f"{text} Again." for text in TEXTS]), "loader")
    loader.session.do(partial(steps.load, str(tmp_path / "my.clusters")))
    assert np.flatnonzero(current(bench, "loader").members("Mine")).tolist() == [11, 13, 17, 23]


def test_a_cluster_is_made_from_selected_documents(bench, explorer):
    explorer.document_view.select_rows([11, 13])
    press(bench, "Make Cluster…")
    dialog_of(explorer).name.setText("Bread")
    dialog_of(explorer).accept()
    assert {11, 13} <= rows_of(bench, "Bread") <= set(range(10, 20))


def test_save_says_what_the_file_holds(bench, explorer, tmp_path):
    add_clusters(bench, ["Bread: Knead it well and let it rise"], alone=False)
    explorer.document_view.select_rows([13])
    press(bench, "Confirm")
    explorer.session.do(partial(steps.save, str(tmp_path / "my.clusters")))
    bench.settle()
    assert "definitions that you typed" in str(explorer.Information.done)
    assert "checked are not" in str(explorer.Information.done)
    with zipfile.ZipFile(tmp_path / "my.clusters") as archive:
        held = archive.read("model.json").decode()
    assert "Knead it well and let it rise" in held
    assert "let the yeast work" not in held


def test_an_edit_says_what_it_moved_lists_that_and_is_undone(bench, on_posts):
    widget, name, bar = on_posts, shown(bench).names[0], on_posts.change_bar
    before = rows_of(bench, name)
    assert bar.isHidden()
    widget.session.select([0])
    widget.details.strictness.setValue(8)
    left = before - rows_of(bench, name)
    assert bar.label.text() == f"{len(left)} documents left “{name}”, and none joined."
    bar.buttons["List Them"].click()
    bench.settle()
    assert set(widget.document_view.shown_rows) == left
    assert len(bench.output(EXPLORER, "Selected Data")) == len(left)
    assert "left" in "".join(widget.session.view.browsed.listing.row_labels(min(left)))
    widget.commands.move(1, add=True)  # the list stays while the user works through it
    bench.settle()
    assert set(widget.document_view.shown_rows) == left
    for _ in range(2):
        press(bench, "Undo")
    assert rows_of(bench, name) == before
    assert bar.label.text() == f"{len(left)} documents joined “{name}”, and none left."


def test_a_merger_under_the_second_clusters_name_says_who_left_the_first(bench, on_posts):
    first, second = shown(bench).names[:2]
    joining, leaving = rows_of(bench, first) - rows_of(bench, second), rows_of(bench, first)
    on_posts.session.edit(on_result(lambda result, _: result.rename(second, "Mine")))
    bench.settle()
    on_posts.session.edit(on_result(lambda result, _: result.merge([first, "Mine"])))
    bench.settle()
    said = f"{len(joining)} documents joined “Mine”, and {len(leaving)} left “{first}”."
    assert on_posts.change_bar.label.text() == said


def test_grouping_and_splitting_move_no_document(bench, on_posts):
    for clusters, title in (([0, 1], "Group"), ([3], "Ungroup"), ([0], "Split")):
        on_posts.session.select(clusters)
        press(bench, title)
        assert on_posts.change_bar.label.text() == "No document joined or left a cluster.", title


@pytest.mark.parametrize("is_locked", [False, True])
def test_removing_documents_teaches_only_their_cluster_and_none_if_locked(bench, is_locked):
    widget = bench.run(
        EXPLORER, table(TEXTS + [f"{text} Indeed." for text in TEXTS]), meaning="words"
    )
    before = shown(bench).memberships
    if is_locked:
        press(bench, "Lock")
        assert "locked" in widget.status.text()
    pick(bench, "space")
    widget.document_view.select_rows(range(20, 29))
    press(bench, "Remove")
    rows, clusters = np.nonzero(before != shown(bench).memberships)
    assert set(clusters) == {place_of(bench, "space")}
    assert (len(rows) == 9) == is_locked


def test_a_notch_looser_on_an_empty_cluster_changes_next_to_nothing(bench, on_posts):
    add_clusters(bench, ["Knitting: crochet"], alone=False)
    before = shown(bench).memberships
    on_posts.details.strictness.setValue(-1)
    assert (before != shown(bench).memberships).sum() <= 1
    assert "No document matches" in on_posts.details.summary.toPlainText()


def test_after_ungrouping_the_sliders_show_what_holds(bench, on_posts):
    before = shown(bench).sizes
    on_posts.session.select([0, 1])
    press(bench, "Group")
    on_posts.details.strictness.setValue(6)
    bench.settle()
    press(bench, "Ungroup")
    for cluster in (0, 1):
        on_posts.session.select([cluster])
        assert on_posts.details.strictness.value() == 6
        on_posts.details.strictness.setValue(0)
        bench.settle()
    assert shown(bench).sizes.tolist() == before.tolist()


def test_a_group_keeps_its_name_and_note_when_its_children_leave(bench, explorer):
    children = current(bench).ids[:2]
    explorer.session.select([0, 1])
    press(bench, "Group")
    explorer.session.rename("Hobbies")
    bench.settle()
    type_into(bench, "note", "for Monday")
    explorer.session.select(children)
    explorer.session.move_under(ALL)
    assert current(bench).cluster("Hobbies").note == "for Monday"


def with_typos():
    return table([TEXTS[0].replace("striker", "stricker"), TEXTS[1].upper(), *TEXTS[2:]])


def with_titles():
    data = rebuild(table(), added={StringVariable("title"): np.array(["Today"] * 30, object)})
    data.set_text_features([data.domain["title"], data.domain["text"]])
    return data


@pytest.mark.parametrize(("changed", "kept"), [(with_typos, [1, 2]), (with_titles, [])])
def test_decisions_stay_with_their_texts_and_changed_rows_are_asked_first(
    bench, explorer, changed, kept
):
    explorer.document_view.select_rows([0, 1, 2])
    explorer.commands.move(current(bench).ids[place_of(bench, "space")])
    bench.settle()
    data = changed()
    bench.send("input", data)
    reopened(bench, data)
    for title in (EXPLORER, "reopened"):
        assert current(bench, title).placement.texts.texts[0] != TEXTS[0]
        assert np.flatnonzero(current(bench, title).decided()).tolist() == kept
        assert f"you have decided, {3 - len(kept)} " in messages(bench[title])
        assert current(bench, title).to_check()[0] == 0


def test_the_user_is_told_how_many_decisions_cannot_follow(bench, explorer):
    explorer.document_view.select_rows([0, 1, 2])
    press(bench, "Remove")
    bench.send("input", table(["Zebras juggle", *TEXTS[1:]]))
    assert "Of the 3 texts that you have decided, 1 is not in this data" in messages(explorer)
    bench.send("input", table())
    assert not messages(explorer)


def test_converted_clusters_say_so_once(bench, explorer):
    explorer.session.do(partial(steps.load, str(OLD_FILE)))
    bench.settle()
    assert "have been converted" in messages(explorer)
    assert "converted" not in messages(bench.after(EXPLORER, EXPLORER, "downstream"))
    assert "converted" not in messages(reopened(bench, table()))


def test_a_converted_workflow_says_so_once(bench):
    stored = base64.b64encode(OLD_FILE.read_bytes()).decode()
    widget = bench.run(EXPLORER, table(), __version__=2, stored_model=stored)
    assert "have been converted" in messages(widget)
    assert "converted" not in messages(reopened(bench, table()))


def test_the_strictness_does_not_jump_back_while_the_worker_is_busy(bench, on_posts):
    on_posts.session.select([0])
    for _ in range(3):
        QTest.keyClick(on_posts.details.strictness, Qt.Key_Right)
    assert current(bench).cluster(0).strictness == pytest.approx(0.3)
