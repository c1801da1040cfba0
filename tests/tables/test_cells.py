"""A cell is what the user sees in the spreadsheet."""

import re
import zipfile
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from Orange.data import Table

from orangecontrib.textclustering import InputError
from orangecontrib.textclustering.__main__ import main
from orangecontrib.textclustering.base.missing import find_missing_codes
from orangecontrib.textclustering.files.values import DAY_FIRST, read_values
from orangecontrib.textclustering.tables.column_types import CATEGORY, ColumnChoice
from orangecontrib.textclustering.tables.files import read_table
from orangecontrib.textclustering.tables.group_columns import read_groups
from orangecontrib.textclustering.tables.own_cells import own_cells
from orangecontrib.textclustering.tables.texts import choose_text
from orangecontrib.textclustering.tables.weights import read_numbers
from tests.samples import TEXTS
from tests.tables.test_files import cells, open_document, read, read_rows
from tests.tables.test_group_columns import sizes
from tests.test_command_line import save

#: `awkward_workbook`, as LibreOffice saves it.
SAVED = Path(__file__).parent / "saved"
both_endings = pytest.mark.parametrize("ending", ["csv", "xlsx"])
both_readers = pytest.mark.parametrize("reader", [read_table, Table])


def read_column(folder, values, ending="csv", **choices):
    rows = [["id", "x"], *enumerate(values)]
    return read_rows(folder, rows, ending, **choices)


def table_of(reader, folder, values):
    return reader(save(folder / "a.tsv", [["id", "x"], *enumerate(values)], "\t"))


@both_endings
@pytest.mark.parametrize(
    ("written", "reason"),
    [
        (["1.200", "950", "12.000"], "decimals or thousands"),
        (["1.234", "80", "12.567"], "decimals or thousands"),
        (["1.200", "12.000", "3.500"], "decimals or thousands"),
        (["1,200", "950", "12,000"], "decimals or thousands"),
        (["2.1", "2.10", "2.2"], "may be a version"),
        (["2.8", "2.9", "2.10", "2.11"], "may be a version"),
        (["1,2", "3", "2,4", "1"], "ticked options"),
        (["1,2", "3", "3,1,2", "4,5"], "ticked options"),
        (["01/02/2025", "03/04/2025"], "the day or the month"),
    ],
)
def test_ambiguous_cells_are_kept_as_written_with_the_reason(tmp_path, ending, written, reason):
    imported = read_column(tmp_path, written * 5, ending)
    assert not imported.table.domain["x"].is_continuous
    assert cells(imported, "x") == written * 5
    [notice] = imported.notices
    assert reason in notice


@pytest.mark.parametrize(
    ("written", "numbers"),
    [
        (["1.200", "950", "1.012.000"], [1200, 950, 1_012_000]),
        (["1.200", "950", "0.875"], [1.2, 950, 0.875]),
        (["1,5", "2", "3,5", "4,5"], [1.5, 2, 3.5, 4.5]),
        (["1,3", "2,7", "3,3"], [1.3, 2.7, 3.3]),
        (["2.10", "2.50", "3.00"], [2.1, 2.5, 3]),
        (["4.5", "4.50", "3"], [4.5, 4.5, 3]),
    ],
)
def test_one_telling_cell_decides_the_column(tmp_path, written, numbers):
    imported = read_column(tmp_path, written * 5)
    assert imported.table.get_column("x").tolist() == numbers * 5
    assert not imported.notices


def test_three_decimals_are_doubted_only_where_they_are_text(tmp_path):
    assert (
        "read as a decimal point" in read_column(tmp_path, ["3.059", "3.199", "4.001"]).notices[0]
    )
    imported = read_column(tmp_path, [1.125, 950, 12.375], "xlsx")
    assert imported.table.get_column("x").tolist() == [1.125, 950, 12.375]
    assert not imported.notices


@given(
    st.lists(st.integers(-(10**9), 10**9), min_size=1, max_size=9),
    st.sampled_from([",.", ".,", " ,", "'."]),
)
def test_amounts_come_back_in_any_countrys_notation(cents, marks):
    amounts = [each / 100 for each in [*cents, 7]]
    written = [f"{each:,.2f}".translate(str.maketrans(",.", marks)) for each in amounts]
    assert read_values("x", written).numbers.tolist() == amounts


@both_readers
def test_lists_of_ticks_are_groups_as_written_and_no_ratings(tmp_path, reader):
    data = table_of(reader, tmp_path, ["1,2", "3", "2,4"] * 10)
    assert read_groups(data, "x").names == ["1,2", "2,4", "3"]
    with pytest.raises(InputError, match="ticked options"):
        read_numbers(data, "x")


def test_versions_and_chosen_categories_are_groups_as_written(tmp_path):
    data = read_column(tmp_path, ["2.1", "2.10"] * 5).table
    assert read_groups(data, "x").names == ["2.1", "2.10"]
    written = ["01/02/2025", "03/04/2025"]
    data = read_column(tmp_path, written * 5, choices={"x": ColumnChoice(CATEGORY)}).table
    assert read_groups(data, "x").names == written


def test_a_year_of_two_digits_is_not_far_in_the_future(tmp_path):
    soon = date.today().year + 1
    imported = read_column(tmp_path, ["31/01/65", "13/02/01", f"13/02/{soon % 100}"])
    assert cells(imported, "x") == ["1965-01-31", "2001-02-13", f"{soon}-02-13"]


def test_excels_counts_of_days_can_be_chosen_as_dates(tmp_path):
    imported = read_column(tmp_path, [45658, 45689], choices={"x": ColumnChoice(DAY_FIRST)})
    assert cells(imported, "x") == ["2025-01-01", "2025-02-01"]


@pytest.mark.parametrize(
    ("others", "codes"),
    [
        ("1 2 3 4 5", "-99"),
        ("1 2 3 4 5", "98 99"),
        ("1 2 3 4 5", "-1 9"),
        ("0 3 7 9 10", "-8 -9 88"),
        ("-2 -1 0 1 2", "-99"),
        ("18 45 80 99", "999"),
        ("0.5 12.25 49000.5", "-999"),
        ("1", "-99"),
        ("1.5 3.67 5", "99"),
        ("Covid-119 Flu", "-9"),
        ("North South", "#NULL! -99 99 NULL"),
        ("2025-01-31 2025-02-01", "-99"),
        ("0 31 66 77 99 100", ""),
        ("-1 0 1", ""),
        ("-1 1", ""),
        ("-120 -99 -9 40", ""),
        ("0 1 2 3 9", ""),
        ("4.99 12.50 99", ""),
        ("77 88 99", ""),
        ("5 99", ""),
        ("#FAIL! n/a NA None", ""),
    ],
)
def test_a_code_lies_apart_from_the_other_cells(others, codes):
    assert find_missing_codes(f"{others} {codes}".split()) == codes.split()


@both_readers
@pytest.mark.parametrize("code", ["-99", "99", "-99.00", "#NULL!"])
def test_a_code_among_ratings_is_a_gap(tmp_path, reader, code):
    data = table_of(reader, tmp_path, [*"12345", code] * 6)
    ratings, notices = read_numbers(data, "x")
    groups = read_groups(data, "x")
    assert np.nanmean(ratings) == np.nanmean(groups.values) == 3
    assert sizes(groups) == dict.fromkeys([*"12345", "(missing)"], 6)
    if reader is Table:
        assert code.removesuffix(".00") in notices[0]
        assert groups.notices == notices


@both_readers
@pytest.mark.parametrize("code", ["-99", "#NULL!"])
def test_a_code_is_no_group(tmp_path, reader, code):
    groups = read_groups(table_of(reader, tmp_path, ["North", code, "South"] * 9), "x")
    assert sizes(groups) == {"North": 9, "South": 9, "(missing)": 9}
    assert bool(groups.notices) == (reader is Table)


def test_a_code_is_no_answer_but_is_exported_as_it_stood(tmp_path, capsys):
    answers = [*TEXTS, "-99", "#NULL!", "n/a"]
    imported = read_column(tmp_path, answers)
    assert cells(imported, "x") == [*TEXTS, "", "", "n/a"]
    assert dict(own_cells(imported.table))["x"] == answers
    assert main([str(tmp_path / "a.csv"), "--without-non-answers"]) == 0
    printed = capsys.readouterr()
    assert printed.out.startswith("30 documents")
    assert '"#NULL!", "-99" in "x"' in printed.err


def test_the_codes_of_many_columns_make_one_notice(tmp_path):
    rows = [[f"Q{n}" for n in range(50)], *([value] * 50 for value in (1, 2, 3, 4, -99))]
    [notice] = read_rows(tmp_path, rows).notices
    assert "46 more columns" in notice


def awkward_workbook(path):
    with xlsxwriter.Workbook(path) as book:
        hidden, sheet = book.add_worksheet("Old"), book.add_worksheet("Answers")
        hidden.write_column(0, 0, TEXTS)
        sheet.activate()
        hidden.hide()
        sheet.merge_range(0, 0, 0, 4, "Our survey")
        sheet.write_row(1, 0, ["region", "id", "version", "answer", "note"])
        for row in range(2, 8):
            sheet.write(row, 1, 120 + row, book.add_format({"num_format": "00000"}))
            sheet.write(row, 2, 2.1, book.add_format({"num_format": ["0.0", "0.00"][row % 2]}))
            sheet.write_row(row, 3, ["pool\nrude", "seen"])
        sheet.merge_range(2, 0, 4, 0, "North")
        sheet.merge_range(5, 0, 7, 0, "South")
        for row in (3, 4, 20):
            sheet.set_row(row, options={"hidden": True})
        sheet.set_column(4, 9, options={"hidden": True})
    return path


def as_strict(path):
    usual, strict = b"http://schemas.openxmlformats.org/", b"http://purl.oclc.org/ooxml/"
    target = path.with_name("strict.xlsx")
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            for kind in (b"spreadsheetml/", b"officeDocument/"):
                content = content.replace(usual + kind + b"2006/", strict + kind)
            new.writestr(name, content)
    return target


@pytest.mark.parametrize("kind", ["xlsx", "strict", "xls", "ods"])
def test_a_workbook_is_read_as_it_is_shown(tmp_path, kind):
    path = awkward_workbook(tmp_path / "a.xlsx")
    imported = read({"xlsx": path, "strict": as_strict(path)}.get(kind, SAVED / f"awkward.{kind}"))
    assert imported.sheet == "Answers"
    assert cells(imported, "region") == ["North"] * 3 + ["South"] * 3
    assert cells(imported, "id")[:2] == ["00122", "00123"]
    assert cells(imported, "version") == ["2.1", "2.10"] * 3
    assert cells(imported, "answer") == ["pool\nrude"] * 6
    rows, columns, *others = imported.notices
    assert ("hidden rows" in rows, rows[-2:]) == (True, "2.")
    assert ("hidden columns" in columns, columns[-2:]) == (True, "1.")
    assert "Old" not in "".join(others)


def test_merged_headings_span_and_a_merged_remark_is_no_answer(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range("A1:A2", "id")
        sheet.merge_range("B1:C1", "Why?")
        sheet.write_row("B2", ["Good", "Bad"])
        for row, text in enumerate(TEXTS, 2):
            sheet.write_row(row, 0, [row, text, text.upper()])
        sheet.merge_range("B33:C33", "The same for both")
        sheet.write("A33", 32)
        sheet.merge_range("A34:C34", "Exported on Monday")
    assert cells(read(tmp_path / "a.xlsx"), "Why? - Bad")[-2:] == ["The same for both", ""]


@pytest.mark.parametrize(("stored", "is_told"), [("", True), (0, True), (7, False)])
def test_a_formula_with_no_stored_value_gets_a_notice(tmp_path, stored, is_told):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["answer", *TEXTS])
        sheet.write(0, 1, "score")
        sheet.write_formula(4, 1, "=3+4", None, stored)
    notices = read(tmp_path / "a.xlsx").notices
    assert [notice[:40] for notice in notices] == [
        'Row 5 of the sheet "Sheet1" has a formul'
    ] * is_told


def test_a_formula_with_no_stored_value_gets_a_notice_in_an_ods(tmp_path):
    frame = pd.DataFrame({"answer": TEXTS, "score": ["HERE", *range(29)]})
    open_document(tmp_path / "a.ods", frame)
    formula = b'<table:table-cell table:formula="of:=3+4"/>'
    with (
        zipfile.ZipFile(tmp_path / "a.ods") as old,
        zipfile.ZipFile(tmp_path / "b.ods", "w") as new,
    ):
        for name in old.namelist():
            cell = b"<table:table-cell[^>]*><text:p>HERE.*?</table:table-cell>"
            new.writestr(name, re.sub(cell, formula, old.read(name)))
    assert read(tmp_path / "b.ods").notices[0].startswith("Row 2 of the sheet")


@pytest.mark.parametrize("separator", [", ", ";", ",", "\n"])
@pytest.mark.parametrize("n_answers", [6, 30])
def test_an_open_question_is_preferred_to_a_list_of_ticks(tmp_path, separator, n_answers):
    options = [f"Using the {each} with my family" for each in "pool gym cafe sauna hall".split()]
    ticks = [separator.join(o for i, o in enumerate(options) if n >> i & 1) for n in range(1, 31)]
    answers = TEXTS[:n_answers] + [""] * (30 - n_answers)
    data = read_rows(tmp_path, [["Q1", "Q2"], *zip(ticks, answers, strict=True)]).table
    assert choose_text(data).columns == ("Q2",)


def test_lists_are_the_text_if_no_other_column_is_open(tmp_path):
    brands = "Coke Fanta Sprite Pepsi Tango".split()
    lists = [", ".join(b for i, b in enumerate(brands) if n >> i & 1) for n in range(1, 31)]
    rows = zip(lists, ["Very satisfied", "Not at all satisfied"] * 15, strict=True)
    assert choose_text(read_rows(tmp_path, [["Q1", "Q2"], *rows]).table).columns == ("Q1",)
