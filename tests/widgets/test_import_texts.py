"""Import Texts, and what its table becomes downstream."""

import shutil
import threading
from pathlib import Path

import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QFileDialog
from openpyxl import load_workbook
from Orange.data import Table
from orangecanvas.help import HelpManager
from orangecontrib.text import Corpus

from orangecontrib.textclustering.tables import files
from tests.samples import LABELS, TEXTS, groups, posts, true_groups
from tests.tables.test_files import ANSWERS, HEADINGS, QUALTRICS, SURVEY_MONKEY, workbook
from tests.test_command_line import save
from tests.widgets.bench import (
    EXPLORER,
    GROUPS,
    NAMER,
    OKM,
    WEIGHTING,
    Bench,
    choose,
    clustering,
    messages,
)
from tools.canvas import registry, wait_for

IMPORT = "Import Texts"


@pytest.fixture
def opened(bench, monkeypatch):
    """Open a file through the button and its dialog."""
    widget = bench.add(IMPORT)

    def open_file(path):
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
        widget.open_button.click()
        bench.settle()
        return widget

    return open_file


def column(bench, name):
    bench.settle()
    return list(bench.output(IMPORT, "Data").get_column(name))


def tick(widget, *names):
    """Click the boxes of some open questions."""
    for name in names:
        wait_for(lambda: widget.task is None)
        (item,) = widget.question_list.findItems(name, Qt.MatchExactly)
        item.setCheckState(Qt.Unchecked if item.checkState() == Qt.Checked else Qt.Checked)


def test_it_has_an_icon_a_help_page_and_a_small_window(bench):
    description = next(each for each in registry().widgets() if each.name == IMPORT)
    assert Path(description.icon).is_file()
    manager = HelpManager()
    manager.set_registry(registry())
    page = Path(manager.search({"id": description.qualified_name}).toLocalFile())
    assert f">{IMPORT}</h1>" in page.read_text(encoding="utf-8")
    widget = bench.add(IMPORT)
    assert not messages(widget)
    assert widget.minimumSizeHint().height() <= 700


@pytest.mark.parametrize("above", [[HEADINGS], QUALTRICS, SURVEY_MONKEY])
def test_an_export_is_clustered_with_no_setting_touched(bench, opened, tmp_path, above):
    widget = opened(save(tmp_path / "a.csv", above + ANSWERS))
    assert not messages(widget)
    assert (
        f"Heading rows: {len(above)}.   Text: answer.   Rows in the file: 30" in widget.note.text()
    )
    model = widget.view.model()
    assert model.headerData(3, Qt.Horizontal) == "rating\n(number)"
    assert [model.index(1, place).data() for place in range(5)] == ANSWERS[1]
    bench.after(IMPORT, OKM)
    assert groups(clustering(bench.output(OKM, "Data")).memberships) == true_groups()


def test_long_texts_and_padded_ids_are_read_whole(bench, opened, tmp_path):
    texts = [f'{text.strip()}, he said, "so"' for text in posts(each=10)[0]]
    ids = [f"{row:05}" for row in range(30)]
    opened(save(tmp_path / "a.csv", [["id", "story"], *zip(ids, texts, strict=True)]))
    assert (column(bench, "id"), column(bench, "story")) == (ids, texts)


def test_the_chosen_text_is_the_one_that_the_next_widgets_read(bench, opened, tmp_path):
    short = ["high prices", "slow delivery", "rude staff"] * 10
    rows = [["long", "short"], *zip(TEXTS, short, strict=True)]
    tick(opened(save(tmp_path / "a.csv", rows)), "long", "short")
    assert bench.after(IMPORT, OKM).source_note.text().startswith("Words of short")
    data = bench.output(IMPORT, "Data")
    assert Corpus.from_table(data.domain, data).documents == short


def test_the_sheet_the_headings_and_the_encoding_can_be_chosen(bench, opened, tmp_path):
    sheets = {"Spring": [HEADINGS, *ANSWERS[:12]], "Autumn": [HEADINGS, *ANSWERS]}
    widget = opened(workbook(tmp_path / "a.xlsx", **sheets))
    assert '"Spring"' in messages(widget)
    choose(widget.controls.sheet, "Spring")
    assert column(bench, "answer") == TEXTS[:12]
    assert not messages(widget)
    widget.controls.heading_rows.setValue(3)
    assert column(bench, "answer") == TEXTS[2:12]

    opened(save(tmp_path / "b.csv", [["id", "answer"], [1, "Très coûteux"]], ";", "cp850"))
    assert "encoding" in messages(widget)
    choose(widget.controls.encoding, "Western European (DOS)")
    assert column(bench, "answer") == ["Très coûteux"]
    assert not messages(widget)


def set_type(bench, name, label):
    choose(bench[IMPORT].controls.column, name)
    choose(bench[IMPORT].controls.column_type, label)
    bench.settle()


def type_codes(bench, text):
    field = bench[IMPORT].codes_edit
    field.selectAll()
    QTest.keyClick(field, Qt.Key_Delete)
    QTest.keyClicks(field, text)
    QTest.keyClick(field, Qt.Key_Return)
    bench.settle()


def test_the_type_of_an_ambiguous_column_can_be_chosen_and_is_saved(bench, opened, tmp_path):
    rows = zip(
        TEXTS, ["1.200", "950", "12.000"] * 10, ["01/02/2025", "03/04/2025"] * 15, strict=True
    )
    widget = opened(save(tmp_path / "a.csv", [["answer", "spend", "day"], *rows], ";"))
    assert '"spend" was kept as it is written' in messages(widget)
    set_type(bench, "spend", "Number (1.234,5)")
    set_type(bench, "day", "Date (01/31/2025)")
    assert not messages(widget)
    assert [widget.view.model().index(0, n).data() for n in (1, 2)] == ["1200", "2025-01-02"]
    bench.save(tmp_path / "a.ows")
    with Bench(tmp_path / "a.ows") as reopened:
        assert column(reopened, "spend")[:3] == [1200, 950, 12000]
    set_type(bench, "spend", "Automatic")
    assert "kept as it is written" in messages(widget)
    assert list(widget.column_choices) == ["day"]
    assert not opened(save(tmp_path / "b.csv")).column_choices


def test_a_type_that_leaves_no_text_can_be_taken_back(bench, opened, tmp_path):
    widget = opened(save(tmp_path / "a.csv", [HEADINGS, *ANSWERS]))
    tick(widget, "answer", "answer")
    set_type(bench, "answer", "Number (1,234.5)")
    assert "holds numbers" in messages(widget)
    assert widget.controls.column_type.isEnabled()
    set_type(bench, "answer", "Automatic")
    assert column(bench, "answer") == TEXTS


def test_the_missing_codes_are_shown_and_a_change_holds_downstream(bench, opened, tmp_path):
    rows = zip(TEXTS, [1, 2, 3, 0, 99] * 6, strict=True)
    widget = opened(save(tmp_path / "a.csv", [["answer", "rating"], *rows]))
    assert '"99" in "rating"' in messages(widget)
    assert widget.view.model().headerData(1, Qt.Horizontal) == "rating\n(number)\nmissing: 99"
    widget.view.horizontalHeader().sectionClicked.emit(1)
    assert widget.codes_edit.text() == "99"
    result = widget.result
    widget.codes_edit.editingFinished.emit()
    assert widget.result is result
    bench.after(IMPORT, OKM)
    by_group = bench.after(OKM, GROUPS)
    assert by_group.result.found.groups.names == ["0", "1", "2", "3", "(missing)"]
    type_codes(bench, "0.0; 3")
    assert by_group.result.found.groups.names == ["1", "2", "99", "(missing)"]
    type_codes(bench, "")
    assert by_group.result.found.groups.names == ["0", "1", "2", "3", "99"]
    assert not messages(widget)


def test_explorer_leaves_the_codes_of_oranges_own_reader_out_of_its_means(bench, tmp_path):
    rows = zip(TEXTS, [4, 4, 5, 3, -99] * 6, strict=True)
    data = Table(save(tmp_path / "a.tsv", [["answer", "rating"], *rows], "\t"))
    explorer = bench.run(EXPLORER, data, rating="rating")
    assert '"-99" in "rating"' in messages(explorer)
    means = [bar.lines[0][:16] for bar in explorer.session.view.browsed.figures.bars]
    assert set(means) == {"Mean rating 4.00"}


def test_a_file_that_changed_gets_a_message_and_can_be_put_right(bench, opened, tmp_path):
    path = workbook(tmp_path / "a.xlsx", Old=[HEADINGS, *ANSWERS])
    widget = opened(path)
    choose(widget.controls.sheet, "Old")
    bench.settle()
    for change, message in (
        (path.unlink, "no file"),
        (lambda: path.write_bytes(b"broken"), "cannot be read"),
        (lambda: workbook(path, New=[HEADINGS, *ANSWERS]), 'no sheet "Old"'),
    ):
        change()
        widget.reload_button.click()
        bench.settle()
        assert message in messages(widget)
        assert bench.output(IMPORT, "Data") is None
    choose(widget.controls.sheet, "New")
    assert column(bench, "answer") == TEXTS


def test_the_workbook_has_the_users_cells_after_other_widgets(bench, opened, tmp_path):
    headings = ["answer", "id", "when", "rating", "region"]
    rows = [
        [text, f"{n:05}", f"{n + 1:02}/01/2025", "n/a" if n == 4 else f"{n},5", "North"]
        for n, text in enumerate(TEXTS)
    ]
    rows[7][4] = "NORTH "
    opened(save(tmp_path / "a.csv", [headings, *rows], ";"))
    bench.after(IMPORT, "Data Sampler", sampleSizePercentage=90)
    bench.after("Data Sampler", WEIGHTING, output="Data Sample")
    bench.after(WEIGHTING, OKM)
    bench.after(OKM, NAMER)
    bench.after(NAMER, EXPLORER).export(str(tmp_path / "out.xlsx"))
    bench.settle()
    first, *written = (list(row[:5]) for row in load_workbook(tmp_path / "out.xlsx").active.values)
    sampled = bench.output("Data Sampler", "Data Sample").get_column("id")
    assert (first, written) == (headings, [rows[int(id_)] for id_ in sampled])


def test_a_moved_workflow_finds_its_file_and_keeps_its_choices(bench, opened, tmp_path):
    (tmp_path / "old" / "data").mkdir(parents=True)
    sheets = {"Spring": [HEADINGS, *ANSWERS[:12]], "Autumn": [HEADINGS, *ANSWERS]}
    widget = opened(workbook(tmp_path / "old" / "data" / "a.xlsx", **sheets))
    choose(widget.controls.sheet, "Spring")
    bench.settle()
    bench.scheme.set_runtime_env("basedir", str(tmp_path / "old"))  # as Save As does
    bench.save(tmp_path / "old" / "a.ows")
    shutil.copytree(tmp_path / "old", tmp_path / "new")
    workbook(tmp_path / "old" / "data" / "a.xlsx", Other=[["answer"], ["Not this one"]])
    with Bench(tmp_path / "new" / "a.ows") as moved:
        assert column(moved, "answer") == TEXTS[:12]
        assert moved[IMPORT].controls.sheet.currentText() == "Spring"


def test_reading_is_off_the_gui_thread_and_can_be_cancelled(bench, tmp_path, monkeypatch):
    started, go_on, read = threading.Event(), threading.Event(), files.read_sheets

    def slow_read(*arguments):
        assert threading.current_thread() is not threading.main_thread()
        started.set()
        assert go_on.wait(60)
        return read(*arguments)

    monkeypatch.setattr(files, "read_sheets", slow_read)
    widget = bench.add(IMPORT, path=save(tmp_path / "a.csv"))
    wait_for(started.is_set)
    future = widget.task.future
    widget.cancel_button.click()
    go_on.set()
    assert "Cancelled" in type(future.exception()).__name__
    widget.cancel_button.click()
    assert len(column(bench, "answer")) == 30


def test_clusters_by_group_reads_what_people_type(bench, opened, tmp_path):
    dates = [f"{n % 15 + 13}/{n % 10 + 1:02}/2025" for n in range(29)] + ["31/12/9999"]
    stores = [1000001 + label for label in LABELS]
    unclear = ["01/02/2025", "03/04/2025"] * 15
    rows = zip(TEXTS, dates, stores, unclear, strict=True)
    opened(save(tmp_path / "a.csv", [["answer", "date", "store", "unclear"], *rows]))
    bench.after(IMPORT, OKM)
    widget = bench.after(OKM, GROUPS)
    assert "9999-12-31 is far from the other dates" in messages(widget)
    assert (widget.chart.chart.kind, len(widget.chart.chart.categories)) == ("lines", 10)
    choose(widget.controls.group_by, "unclear")
    bench.settle()
    assert "ambiguous" in messages(widget)
    choose(widget.controls.group_by, "store")
    bench.settle()
    names = clustering(bench.output(OKM, "Data")).names
    widget.table.select_cells([[name, "1000003"] for name in names])
    bench.settle()
    assert list(bench.output(GROUPS, "Selected Data").get_column("answer")) == TEXTS[20:]
