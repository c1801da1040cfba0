"""The workbook and the command line, with weights and a base."""

import json
import zipfile

import numpy as np
import pytest
from openpyxl import load_workbook
from python_calamine import CalamineWorkbook

from orangecontrib.textclustering import cluster_documents
from orangecontrib.textclustering.__main__ import main
from orangecontrib.textclustering.base.progress import silent
from orangecontrib.textclustering.export import workbook as module
from orangecontrib.textclustering.export.content import Report
from orangecontrib.textclustering.export.writing import export
from tests.samples import LABELS, TEXTS
from tests.test_command_line import save

WEIGHTS = np.where(LABELS == 0, 2.4, 0.3).tolist()
WEIGHTED = "Base: 30 documents; weighted (effective size 15)."


def survey(folder, weights=WEIGHTS, texts=TEXTS, separator=","):
    rows = [
        [text, ["North", "South"][row >= 10], ["May", "June"][row % 2], weight]
        for row, (text, weight) in enumerate(zip(texts, weights, strict=True))
    ]
    return save(folder / "a.csv", [["answer", "region", "month", "weight"], *rows], separator)


def workbook(path, *options):
    assert main([path, "--export", f"{path}.xlsx", *options]) == 0
    return load_workbook(f"{path}.xlsx")


def tops(book):
    """The rows of the clusters that have no parent."""
    return [row for row in list(book["Clusters"].values)[1:] if row[1] is None]


def test_the_command_line_prints_weighted_shares_and_their_base(tmp_path, capsys):
    path = survey(tmp_path, [str(weight).replace(".", ",") for weight in WEIGHTS], separator=";")
    assert main([path, "--weights", "Weight"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert sorted(line.split()[1] for line in lines[3:6]) == ["10%", "10%", "80%"]
    assert lines[-1] == WEIGHTED
    assert main([path, "--weights", "weight", "--json"]) == 0
    shares = [each["share"] for each in json.loads(capsys.readouterr().out)["clusters"]]
    assert sorted(shares) == pytest.approx([0.1, 0.1, 0.8])


@pytest.mark.parametrize(
    ("column", "weights", "message"),
    [
        ("size", WEIGHTS, 'no column "size" to weight by. Columns with numbers: "weight".'),
        ("region", WEIGHTS, 'no numbers in "region"'),
        ("weight", [1.5, -2, *WEIGHTS[2:]], 'row 2 has -2 in the column "weight"'),
        ("weight", [0] * 30, "No row has a weight above 0"),
    ],
)
def test_bad_weights_get_a_message(tmp_path, capsys, column, weights, message):
    assert main([survey(tmp_path, weights), "--weights", column]) == 1
    assert message in capsys.readouterr().err


def test_rows_with_no_weight_are_counted_in_a_note(tmp_path, capsys):
    assert main([survey(tmp_path, ["", 0, *WEIGHTS[2:]]), "--weights", "weight"]) == 0
    printed = capsys.readouterr()
    assert "outside the base: 2." in printed.err
    assert "Base: 28 documents, without 2 with no weight" in printed.out


def test_groups_are_a_weighted_crosstab_and_every_table_states_its_base(tmp_path):
    book = workbook(survey(tmp_path), "--weights", "weight", "--group", "region")
    assert [row[2:4] for row in tops(book)[:3]] == [
        (10, pytest.approx(share)) for share in (0.8, 0.1, 0.1)
    ]
    headings, *rows = book["Groups"].values
    assert headings == ("Cluster", "All", "North", "South")
    assert [row[0] for row in rows[:3]] == [row[0] for row in tops(book)[:3]]
    shares = np.array([row[1:] for row in rows[:3]])
    assert shares == pytest.approx(np.array([[0.8, 1, 0], [0.1, 0, 0.5], [0.1, 0, 0.5]]))
    assert rows[3:5] == [("Base: documents", 30, 10, 20), ("Effective base", 15, 10, 20)]
    assert book["Groups"]["C2"].number_format == '0.0%" ▲"'
    assert list(book["Group counts"].values)[1][1:] == (10, 10, 0)
    for name in ("Clusters", "Groups", "Group counts", "Findings", "Method"):
        assert any(WEIGHTED in row for row in book[name].values), name
    assert dict(book["Method"].values)["Weights"] == 'From the column "weight"'


def test_two_columns_are_crossed(tmp_path):
    book = workbook(survey(tmp_path), "--group", "region", "--group", "month")
    headings, *rows = book["Group counts"].values
    assert headings[2:] == ("North · May", "North · June", "South · May", "South · June")
    assert sorted(row[2:] for row in rows[:3]) == [(0, 0, 5, 5), (0, 0, 5, 5), (5, 5, 0, 0)]


def test_non_answers_leave_the_base_but_keep_their_rows(tmp_path):
    path = survey(tmp_path, [1] * 40, [*TEXTS, *["n/a", "No comment"] * 5])
    book = workbook(path, "--without-non-answers")
    rows = tops(book)
    assert [row[3] for row in rows[:3]] == pytest.approx([1 / 3] * 3)
    assert "Base: 30 documents, without 10 non-answers." in [row[0] for row in rows]
    headings, *cells = book["Documents"].values
    assert [row[headings.index("Weight in the base")] for row in cells] == [1] * 30 + [0] * 10


def test_a_cluster_of_non_answers_is_no_main_finding(tmp_path):
    book = workbook(survey(tmp_path, [1] * 50, [*TEXTS, *["n/a", "No comment"] * 10]))
    findings = [row[0] for row in book["Findings"].values][1:4]
    assert all("20% of the documents" in finding for finding in findings)


def test_the_flags_stay_with_their_rows_in_a_long_sheet(tmp_path):
    texts = [f"{text} </row> {'#' * 2000}" for text in TEXTS * 8]
    headings, *rows = workbook(survey(tmp_path, [1] * 240, texts), "-k", "3")["Documents"].values
    first = 1 + max(place for place, cell in enumerate(rows[0]) if isinstance(cell, str))
    assert [row[0] for row in rows] == texts
    for row in rows:
        assert set(row[first:]) == {0, 1}
        flagged = [name for name, flag in zip(headings[first:], row[first:], strict=True) if flag]
        assert set(flagged) == set("; ".join(filter(None, row[4:first])).split("; "))


def exported(result, folder):
    export(Report.of("Title", result.placement, {}, silent), folder / "a.xlsx")
    return load_workbook(folder / "a.xlsx")


def test_each_membership_has_a_row_with_its_evidence(tmp_path, monkeypatch):
    texts = [*TEXTS, " ".join(TEXTS[row] for row in (1, 20, 21, 22, 3))]
    result = cluster_documents(TEXTS, 3).on(texts)
    headings, *rows = exported(result, tmp_path)["Memberships"].values
    found = {(row[0] - 2, row[1]): row[headings.index("Evidence")] for row in rows}
    assert len(rows) == len(found) == result.memberships.sum()
    for (row, name), evidence in found.items():
        spans = result.evidence(row, name)
        assert evidence.replace(" …", "") == " ".join(texts[row][start:end] for start, end in spans)
    of_last = {evidence for (row, _), evidence in found.items() if row == 30}
    assert f"{TEXTS[1]} … {TEXTS[3]}" in of_last

    monkeypatch.setattr(module, "MAX_ROWS", 32)  # the documents fit, but not their memberships
    book = exported(result, tmp_path)
    assert [*book["Memberships"].values, *list(book["Memberships 2"].values)[1:]] == [
        headings,
        *rows,
    ]


def test_evidence_and_names_stay_text_whatever_they_hold(tmp_path):
    odd = "=1+1 <b>&amp; \x07 _x000D_ 👍 </row>"
    texts = [f"{odd} {TEXTS[0]}", *TEXTS[1:]]
    exported(cluster_documents(texts, 3, passages=False).rename(0, "=A1"), tmp_path)
    book = CalamineWorkbook.from_path(tmp_path / "a.xlsx")
    _, *rows = book.get_sheet_by_name("Memberships").to_python()
    assert rows[0][-1] == texts[0]
    assert "=A1" in {row[1] for row in rows}
    assert load_workbook(tmp_path / "a.xlsx", read_only=True)["Memberships"].max_row == 31


def test_a_merged_cluster_appears_once_and_a_split_one_with_its_parts(tmp_path):
    result = cluster_documents(TEXTS, 3)
    merged = result.merge(result.ids[:2]).rename(result.ids[0], "Both")
    book = exported(merged, tmp_path)
    assert list(book["Clusters"].values)[1][:3] == ("Both", None, 20)
    assert list(next(book["Documents"].values)[1:]) == ["Both", result.names[2]]
    assert {row[1] for row in book["Memberships"].values} == {"Cluster", *merged.names}
    split = merged.split("Both")
    headings, *rows = exported(split, tmp_path)["Memberships"].values
    assert headings[2] == "Subclusters"
    parts = [(row[0] - 2, name) for row in rows if row[1] == "Both" for name in row[2].split("; ")]
    assert len(parts) >= 20
    assert all(split.members(name)[row] for row, name in parts)


def test_copies_of_rows_are_noted_on_the_console_and_in_the_exports(tmp_path, capsys):
    sides = ["a"] * 7 + ["b"] * 3 + ["a"] * 3 + ["b"] * 7
    path = save(tmp_path / "a.csv", [["answer", "side"], *[*zip(TEXTS, sides, strict=False)] * 5])
    book = workbook(path, "--group", "side", "-k", "2")
    assert "80 rows repeat" in capsys.readouterr().err
    assert "80 rows repeat" in repr(list(book["Groups"].values))
    assert main([path, "--group", "side", "-k", "2", "--export", f"{path}.html"]) == 0
    main_findings, _, rest = (tmp_path / "a.csv.html").read_text("utf-8").partition("<h2>By side")
    assert ("more common" in main_findings, "80 rows repeat" in rest) == (False, True)


def test_strings_are_shared_unless_the_workbook_is_too_large_for_memory(tmp_path, monkeypatch):
    def written():
        book = exported(cluster_documents(TEXTS, 3).rename(0, "<r>x</r>"), tmp_path)
        with zipfile.ZipFile(tmp_path / "a.xlsx") as archive:
            is_inline = any(b"inlineStr" in archive.read(name) for name in archive.namelist())
        return is_inline, [list(sheet.values) for sheet in book]

    is_inline, cells = written()
    assert not is_inline
    assert "<r>x</r>" in cells[0][0]
    monkeypatch.setattr(module, "_CELLS_IN_MEMORY", 100)
    assert written() == (True, cells)


def test_a_row_is_high_enough_for_its_quotes(tmp_path):
    sheet = exported(cluster_documents(TEXTS, 3), tmp_path)["Clusters"]
    assert len(sheet[2][-1].value.splitlines()) == 3
    assert 3 * 15 <= sheet.row_dimensions[2].height <= 6 * 15
