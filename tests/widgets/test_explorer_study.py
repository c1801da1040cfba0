"""A whole study in Cluster Explorer: questions, waves, the codebook and charts."""

import numpy as np
import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QApplication, QFileDialog
from openpyxl import load_workbook

from orangecontrib.textclustering.tables import cluster_columns
from orangecontrib.textclustering.tables.building import strings
from tests.samples import BAKING, FOOTBALL, SPACE, TEXTS, posts, table
from tests.test_command_line import save
from tests.widgets.bench import EXPLORER, choose, messages
from tests.widgets.exploring import add_clusters, current, pick, press, reopened, shown
from tests.widgets.test_explorer_check import keys, leave
from tests.widgets.test_explorer_shares import reviews
from tests.widgets.test_import_study import survey, with_waves
from tests.widgets.test_import_texts import IMPORT, tick
from tools.canvas import dialog_of


@pytest.fixture
def two_questions(bench, tmp_path):
    with_waves(bench, survey(tmp_path / "a.csv"), questions=["liked", "better"])
    return bench.after(IMPORT, EXPLORER, meaning="words")


def test_one_question_or_all_are_listed_and_counted(bench, two_questions):
    widget = two_questions
    assert "30 respondents to any question" in widget.status.text()
    assert len(widget.document_view.shown_rows) == 60
    labels = widget.session.view.browsed.listing.row_labels
    assert [labels(row)[0] for row in (2, 3)] == ["<b>liked</b>", "<b>better</b>"]
    choose(widget.controls.question, "better")
    expected = current(bench).shares(question="better")
    assert sorted(widget.document_view.shown_rows) == list(range(1, 60, 2))
    bars = widget.session.view.browsed.figures.bars
    assert {bar.cluster.name: bar.share for bar in bars} == expected.share.to_dict()
    sizes = {item.text(0): item.text(1) for item in widget.tree.rows.values()}
    assert all(sizes[name] == str(count) for name, count in expected["count"].items())
    assert len(bench.output(EXPLORER, "Data")) == 60
    assert '"better"' in reopened(bench, widget.data).status.text()


def test_a_respondent_is_in_no_cluster_only_if_none_of_their_answers_is(bench, two_questions):
    assert (current(bench).strongest < 0).any()
    assert list(two_questions.tree.rows.values())[-1].text(1) == "0"
    assert not messages(two_questions)


def test_the_sample_is_large_enough_for_each_question(bench, two_questions):
    pane = two_questions.check_pane
    two_questions.pages.setCurrentWidget(pane)
    pane.measure.click()
    bench.settle()
    assert pane.progress.text() == "Measured: 0 of 400, or about 200 for each question."


def test_a_wave_changes_no_cell_of_an_earlier_row(bench, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster_columns, "MAX_COMBINATIONS", 1)

    def wave(name, first, second, count):
        mixed = [f"{a} {b}" for a in first for b in second][:count]
        return save(tmp_path / name, [["text"], *([text] for text in (*TEXTS, *mixed))], ";")

    def cells():
        bench.settle()
        data = bench.output(EXPLORER, "Data")
        return {v.name: strings(data, v)[:35] for v in data.domain.metas if v.name != "Wave"}

    importer = with_waves(bench, wave("a.csv", BAKING, SPACE, 5))
    bench.after(IMPORT, EXPLORER, meaning="words")
    add_clusters(bench, ["Bread: yeast, dough, oven", "Sky: orbit, rocket", "Ball: goal, match"])
    before = cells()
    assert "Bread + Sky" in before["Combination"]
    importer.add_wave(str(wave("b.csv", FOOTBALL, SPACE, 50)))
    assert cells() == before


def test_check_shows_the_question_and_keeps_to_the_chosen_one(bench, two_questions):
    widget = two_questions
    widget.pages.setCurrentWidget(widget.check_pane)
    for position, question in enumerate(("liked", "better")):
        choose(widget.controls.question, question)
        for _ in range(3):
            keys(widget)
            assert question in widget.check_pane.document.toPlainText()
            assert keys(widget, Qt.Key_Return) % 2 == position
    leave(bench)
    assert current(bench).decided().sum() == 6


def test_clusters_of_one_question_carry_over_when_another_is_ticked(bench, tmp_path):
    importer = with_waves(bench, survey(tmp_path / "a.csv"))
    widget = bench.after(IMPORT, EXPLORER, meaning="words")
    assert not widget.controls.question.isVisibleTo(widget)
    widget.document_view.select_rows([4])
    press(bench, "Remove")
    before = shown(bench).memberships
    tick(importer, "better")
    assert np.array_equal(shown(bench).memberships[::2], before)
    assert np.flatnonzero(current(bench).decided()).tolist() == [8]
    assert not messages(widget)


def test_one_question_of_a_study_is_no_other_text_column(bench, tmp_path):
    importer = with_waves(bench, survey(tmp_path / "a.csv"))
    tick(importer, "better")
    widget = bench.after(IMPORT, EXPLORER, meaning="words")
    widget.document_view.select_rows([4])
    press(bench, "Remove")
    tick(importer, "better")
    bench.settle()
    assert current(bench).placement.questions is None
    assert "made from the texts" not in messages(widget)


def test_a_subject_that_is_new_in_a_wave_is_proposed_and_made_in_one_step(bench, tmp_path):
    usual = posts(each=100)[0]
    places = "hall lobby attic cellar porch garage stairs landing balcony corridor".split()
    new = [f"The broken lift by the {a} and the {b} is stuck" for a in places for b in places[:2]]
    waves = [
        save(tmp_path / f"{name}.csv", [["text"], *([text] for text in texts)], ";")
        for name, texts in (("spring", usual[::2]), ("autumn", usual[1::2] + new))
    ]
    importer = with_waves(bench, waves[0])
    widget = bench.after(IMPORT, EXPLORER, meaning="words")
    widget.session.select([0])
    widget.session.rename("Mine")
    before = shown(bench)
    assert widget.news_bar.isHidden()
    importer.add_wave(str(waves[1]))
    bench.settle()
    assert "12% of the last wave's documents, and was in 0% before" in widget.news_bar.label.text()
    widget.news_bar.buttons["List Them"].click()
    bench.settle()
    listed = sorted(widget.document_view.shown_rows)
    assert listed[-20:] == list(range(300, 320))
    assert len(listed) <= 22
    [proposed] = widget.session.subjects
    add_clusters(bench, ["Aviary: aardvark, budgerigar"], alone=False)
    assert widget.session.subjects == [proposed]  # which was not looked for again
    widget.news_bar.buttons["Make Cluster"].click()
    assert np.flatnonzero(shown(bench).memberships[:, -1]).tolist() == listed
    assert np.array_equal(shown(bench).memberships[:150, :-2], before.memberships)
    assert widget.news_bar.isHidden()
    made = shown(bench).names[-1]
    widget.detail.setValue(3)
    assert np.flatnonzero(current(bench).members(made)).tolist() == listed
    for _ in range(3):
        press(bench, "Undo")
    assert shown(bench).names == before.names
    assert not widget.news_bar.isHidden()
    widget.news_bar.buttons["Dismiss"].click()
    bench.settle()
    assert widget.news_bar.isHidden()
    assert reopened(bench, widget.data).news_bar.isHidden()


@pytest.fixture
def explorer(bench):
    return bench.run(EXPLORER, table(), meaning="words")


def test_the_codebook_goes_to_a_spreadsheet_and_comes_back_edited(
    bench, explorer, tmp_path, monkeypatch
):
    path = tmp_path / "book.xlsx"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "book"), ""))
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    pick(bench, "space")
    press(bench, "Remove")
    before = shown(bench)
    press(bench, "Save Codebook…")
    book = load_workbook(path)
    book.active["C4"] = "The sky"
    book.active["B2"] = book.active["B3"] = "Hobbies"
    book.save(path)
    press(bench, "Read Codebook…")
    assert dialog_of(explorer).by_number.isChecked()
    dialog_of(explorer).accept()
    assert sorted(shown(bench).names) == ["Hobbies", "The sky"]
    assert np.array_equal(current(bench).members("The sky"), before.memberships[:, 2])
    assert "The sky" in str(explorer.Information.done)
    press(bench, "Undo")
    assert shown(bench).names == before.names


def test_a_pasted_table_is_read_as_the_user_says(bench, explorer):
    QApplication.clipboard().setText(
        "Label\tOwner\tHints\nBread\tAnn\tyeast; dough\nSky\tBo\torbit"
    )
    press(bench, "Paste Codebook…")
    dialog = dialog_of(explorer)
    choose(dialog.roles["Hints"], "Keywords")
    dialog.alone.setChecked(True)
    dialog.accept()
    assert shown(bench).names == ["Bread", "Sky"]
    assert current(bench).cluster("Bread").definition.keywords == ("yeast", "dough")


def test_an_empty_clipboard_gets_a_message(bench, explorer):
    QApplication.clipboard().clear()
    press(bench, "Paste Codebook…")
    assert "empty" in messages(explorer)
    assert dialog_of(explorer) is None


def test_the_charts_are_copied_and_saved_at_a_slides_proportions(bench, tmp_path, monkeypatch):
    widget = bench.run(EXPLORER, reviews())
    assert not widget.commands["Copy Chart by Tone"].isVisible()
    press(bench, "Copy Chart")
    picture = QApplication.clipboard().image()
    assert picture.width() / picture.height() == pytest.approx(16 / 9, 0.01)
    widget.tones_box.click()
    bench.settle()
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "a.svg"), ""))
    press(bench, "Save Chart by Tone…")
    drawn = (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert all(text in drawn for text in ("Parking", "Complaints", "Base: 7 documents"))


def test_the_export_has_the_users_words_and_compares_waves(bench, tmp_path, monkeypatch):
    waves = survey(tmp_path / "spring.csv"), survey(tmp_path / "autumn.csv", id=range(30))
    with_waves(bench, *waves, questions=["liked", "better"])
    widget = bench.after(IMPORT, EXPLORER, meaning="words")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "page"), ""))
    press(bench, "Export…")
    dialog = dialog_of(widget)
    assert dialog.combos["group_by"].currentText() == "Wave"
    assert dialog.combos["tone"].isHidden()
    dialog.cluster_noun.setText("theme")
    choose(dialog.combos["question"], "better")
    bench.settle()
    assert 'respondents to "better"' in dialog.status.text()
    dialog.accept()
    bench.settle()
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert all(text in page for text in ("Themes of spring and autumn", "autumn"))
    assert "liked" not in page.partition("</style>")[2]
    again = reopened(bench, widget.data)
    assert again.session.view.browsed.figures.charts[0].title.startswith("Themes")
