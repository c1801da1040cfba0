"""Files as people really save them."""

import csv
import gzip
import io
import pickle
import re
import zipfile
from datetime import datetime

import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook
from Orange.data import Domain, Table, TimeVariable

from orangecontrib.textclustering import InputError
from orangecontrib.textclustering.__main__ import main
from orangecontrib.textclustering.tables.building import strings
from orangecontrib.textclustering.tables.files import OpenFile
from orangecontrib.textclustering.tables.own_cells import in_file_order, own_cells
from orangecontrib.textclustering.tables.texts import choose_text
from tests.samples import TEXTS
from tests.test_command_line import EXPECTED, ROWS, clusters, save

HEADINGS = ["id", "date", "region", "rating", "answer"]
ANSWERS = [
    [f"{row:05}", f"2025-01-{row + 1:02}", ["North", "South"][row % 2], str(row % 5 + 1), text]
    for row, text in enumerate(TEXTS)
]
QUESTIONS = ["Response ID", "Start Date", "Where do you live?", "Rate us (1-5)", "Tell us why."]
QUALTRICS = [HEADINGS, QUESTIONS, [f'{{"ImportId":"QID{n}"}}' for n in range(5)]]
SURVEY_MONKEY = [HEADINGS, ["", "", "Response", "Response", "Open-Ended Response"]]
REFUSED = pytest.mark.xfail(raises=InputError, reason="The csv module refuses it.", strict=True)


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path


def open_document(path, frame):
    """Save as .ods. pandas 1.5 puts texts in the attribute for numbers, so that is taken out."""
    written = io.BytesIO()
    frame.to_excel(written, index=False, engine="odf")
    with zipfile.ZipFile(written) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(b'(?<="string") office:value="[^"]*"', b"", old.read(name)))


def read(path, encoding="", **choices):
    return OpenFile.read(path, encoding).imported(**choices)


def read_rows(folder, rows, ending="csv", **choices):
    path = folder / f"a.{ending}"
    if ending == "csv":
        save(path, rows)
    else:
        workbook(path, Sheet=rows)
    return read(path, **choices)


def read_text(folder, text):
    (folder / "a.csv").write_text(text, encoding="utf-8")
    return read(folder / "a.csv")


def content(table):
    return [(v.name, type(v).__name__, strings(table, v)) for v in in_file_order(table)]


def cells(imported, name):
    return strings(imported.table, imported.table.domain[name])


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
@pytest.mark.parametrize(
    "above",
    [
        QUALTRICS,
        QUALTRICS[:2],
        SURVEY_MONKEY,
        [["Our survey"], [], HEADINGS],
        [["Our survey"], ["Made by", "Ann"], ["Exported", "2025-03-01"], HEADINGS],
        [["About you", "", "", "Your view", ""], HEADINGS],
        [HEADINGS, ["", "", "", "points", ""]],
        [HEADINGS, ["", "", "", "-", ""]],
        [HEADINGS, ["", "", "Antwort", "", "Offene Antwort"]],
    ],
)
def test_further_heading_rows_give_the_clean_files_table(tmp_path, above, ending):
    clean = read_rows(tmp_path, [HEADINGS, *ANSWERS], ending)
    assert not clean.notices
    kinds = [kind.removesuffix("Variable") for _, kind, _ in content(clean.table)]
    assert kinds == ["String", "Time", "Discrete", "Continuous", "String"]
    assert content(read_rows(tmp_path, [*above, *ANSWERS], ending).table) == content(clean.table)


def test_a_question_over_several_columns_names_each_of_them(tmp_path):
    headings = [
        ["Respondent ID", "How do you travel?", "", "Why?"],
        ["", "Bus", "Train", "Open-Ended Response"],
    ]
    rows = [[900 + n, "Bus" * (n % 2), "Train" * (n % 3 > 0), t] for n, t in enumerate(TEXTS)]
    imported = read_rows(tmp_path, headings + rows)
    assert [name for name, *_ in content(imported.table)] == [
        "Respondent ID",
        "How do you travel? - Bus",
        "How do you travel? - Train",
        "Why?",
    ]
    assert (len(imported.table), imported.notices) == (30, ())


@pytest.mark.parametrize(
    "rows",
    [
        [["rating", "answer"], ["Not sure", TEXTS[0]], *(row[3:] for row in ANSWERS[1:])],
        [HEADINGS, ["", "", "", "", TEXTS[0]], *ANSWERS[1:]],
        [HEADINGS, ["test", "", "West", "3", TEXTS[0]], *ANSWERS[1:]],
        [["", "answer"], *enumerate(TEXTS)],
        [["2024", "2025", "answer"], *([n, 2 * n, text] for n, text in enumerate(TEXTS))],
        [["name", "answer"], *(["Ann" + "a" * n, text] for n, text in enumerate(TEXTS))],
    ],
)
def test_an_odd_first_answer_is_no_heading(tmp_path, rows):
    assert cells(read_rows(tmp_path, rows), "answer") == TEXTS


@pytest.mark.parametrize(
    "above",
    [
        [["Q1", "Q2"], ["What do you like?", "What do you dislike?"]],
        [["Q1", "Q2"], ["Open-Ended Response"] * 2],
    ],
)
def test_further_headings_are_found_with_no_column_of_numbers(tmp_path, above):
    assert cells(read_rows(tmp_path, [*above, *zip(TEXTS, TEXTS, strict=True)]), "Q2") == TEXTS


def test_a_heading_like_a_type_of_oranges_and_padding_do_no_harm(tmp_path):
    imported = read_text(tmp_path, "id,C#Skills\n1,None so far\0\0\n2,Five years\n")
    assert cells(imported, "C#Skills") == ["None so far", "Five years"]


def test_the_text_is_found_among_hundreds_of_categories(tmp_path):
    rows = [["Yes", "No"][n % 2 :][:1] * 150 + [TEXTS[n % 3]] for n in range(30)]
    data = read_rows(tmp_path, [[*(f"Item {n}" for n in range(150)), "Why"], *rows]).table
    assert choose_text(data).columns == ("Why",)


def test_a_file_with_no_headings_loses_no_row(tmp_path):
    imported = read_rows(tmp_path, ANSWERS)
    assert cells(imported, "Column 5") == TEXTS
    assert "No headings" in imported.notices[0]
    lines = [[text] for text in TEXTS]
    assert "was read as the heading" in read_rows(tmp_path, lines).notices[0]
    assert cells(read_rows(tmp_path, lines, heading_rows=0), "Column 1") == TEXTS


def test_totals_and_repeated_headings_are_left_out_with_a_note(tmp_path):
    rows = [HEADINGS, *ANSWERS[:9], HEADINGS, *ANSWERS[9:], ["Total", "", "", "90", ""]]
    imported = read_rows(tmp_path, rows)
    assert cells(imported, "answer") == TEXTS
    assert [notice[:6] for notice in imported.notices] == ["Row 11", "Row 33"]


def with_stray_mark(odd, form, others):
    texts = [f"Answer {'ab' * n} here" for n in range(120)]
    written = [others.format(text) for text in texts]
    texts[50] = written[50] = odd
    lines = [form.format(n=n, text=text) for n, text in [("id", "answer"), *enumerate(written)]]
    return "\n".join(lines), texts


@pytest.mark.parametrize("form", ["{n},{text}", "{text},{n}", "{text}"])
@pytest.mark.parametrize("odd", ['"Never again', '"Great" they said'])
class TestAStrayQuotationMark:
    @pytest.mark.parametrize("others", ["{}", pytest.param('"{}"', marks=REFUSED)])
    def test_loses_no_row(self, tmp_path, odd, form, others):
        content, texts = with_stray_mark(odd, form, others)
        imported = read_text(tmp_path, content)
        assert cells(imported, "answer") == texts
        assert imported.notices[0].startswith("Line 52 ")

    def test_is_named_among_quoted_cells(self, tmp_path, odd, form):
        with pytest.raises(InputError, match=r"Line 52 .* quotation mark"):
            read_text(tmp_path, with_stray_mark(odd, form, '"{}"')[0])


@pytest.mark.parametrize(
    "text",
    [
        'id,answer\n1,Fine\n2,"Too small\n3,Late\n\n4,It is 5"\n5,Good\n',
        'id, answer\n1, Fine\n2, "Too small\n3, Late\n4, It is 5"\n5, Good\n',
        'answer\nFine\n"Too small\nLate\nIt is 5"\nGood\n',
        'answer\nFine\n"Too small\nLate\nDull\nIt is 5"\nGood\n"Cold\nshowers"\n',
        "id,answer,\n1,Fine,\n2,Late, again\n3,Good,\n",
        "id,answer\n1,Too\nlate\n3,Good\n4,Fine\n",
    ],
)
def test_a_line_that_may_have_been_misread_is_named(tmp_path, text):
    assert "line 3 " in read_text(tmp_path, text).notices[0].lower()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('id,answer,n\n1,Fine,1\n2,"Late, again,2\n3,Good,3\n', "Line 3 .* quotation mark"),
        ('id,answer\n1,Fine\n2,"So "kind"\nof them"\n3,Good\n', "Line 3 .* quotation mark"),
        ('id,answer\n1,"They said \\"soon\\" again, twice"\n', "Line 2 .* quotation mark"),
        ("id,answer\n1,Fine\n2,Late, again\n3,Good\n", "Line 3 .* more cells"),
        ("id,answer\n", "no rows under"),
        (" \n", "is empty"),
    ],
)
def test_a_file_that_cannot_be_parted_gets_a_message(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_text(tmp_path, text)


def test_lines_of_prose_that_each_have_a_comma_are_one_column(tmp_path):
    lines = [f"{text[:-1]}, and that was all." for text in TEXTS if "," not in text]
    [(heading, _, texts)] = content(read_text(tmp_path, "\n".join(lines)).table)
    assert lines in (texts, [heading, *texts])


def test_paragraphs_with_many_commas_are_one_column(tmp_path):
    lines = [", ".join(["Well"] * (n % 4 + 1) + [text]) for n, text in enumerate(TEXTS)]
    assert len(content(read_text(tmp_path, "\n".join(lines)).table)) == 1


def test_a_space_after_each_comma_changes_nothing(tmp_path):
    clean = read_rows(tmp_path, [HEADINGS, *ANSWERS])
    lines = [", ".join([*row[:4], f'"{row[4]}"']) for row in (HEADINGS, *ANSWERS)]
    spaced = read_text(tmp_path, "\n".join(lines))
    assert (content(spaced.table), spaced.notices) == (content(clean.table), ())


def test_bytes_of_no_encoding_get_a_message(tmp_path):
    (tmp_path / "a.csv").write_bytes("id,answer\n1,Très bien\n".encode("utf-16") + b"\x81")
    with pytest.raises(InputError, match="encoding"):
        read(tmp_path / "a.csv")


def test_long_headings_may_have_a_space_after_their_commas(tmp_path):
    text = "What did you like, What did you dislike\n" + "The warm pool, The long queue\n" * 5
    imported = read_text(tmp_path, text)
    assert len(content(imported.table)) == 2
    assert "If each line is one text" in imported.notices[0]
    assert len(content(read_text(tmp_path, f"Text\n{text}").table)) == 1


@REFUSED
def test_marks_that_a_database_escaped_with_a_backslash_are_text(tmp_path):
    imported = read_text(tmp_path, "id,answer\n" + '1,"They said \\"soon\\" again, twice"\n' * 5)
    assert cells(imported, "answer") == ['They said "soon" again, twice'] * 5


@given(
    texts=st.lists(st.text(list('ab é,;\t|"\n1'), max_size=30), min_size=3, max_size=12),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_a_csv_writer_writes_comes_back(
    tmp_path_factory, texts, separator, encoding, quoting
):
    path = tmp_path_factory.mktemp("csv") / "a.csv"
    ids = [f"{row:04}" for row in range(len(texts))]
    texts = [f"So {text}" for text in texts]
    with path.open("w", encoding=encoding, newline="") as file:
        rows = [("answer", "id"), *zip(texts, ids, strict=True)]
        csv.writer(file, delimiter=separator, quoting=quoting).writerows(rows)
    assert own_cells(read(path).table) == [("answer", texts), ("id", ids)]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Obsługa była miła"),
        ("cp1250", "Příliš dlouhé čekání"),
        ("cp1252", "Größe passt nicht"),
        ("cp1252", "£5 is too much for the bus"),
        ("cp1254", "Teslimat çok yavaştı"),
        ("cp1251", "Дуже повільна доставка"),
        ("cp932", "配達がとても遅かった"),
        ("cp932", "①配達がとても遅かった"),
        ("cp950", "送貨太慢了，而且價格太高，運費要€5，這個服務不好"),
        ("gbk", "送货太慢了"),
    ],
)
def test_an_older_encoding_is_found_and_shown(tmp_path, encoding, text):
    save(tmp_path / "a.csv", [*ROWS[:9], ["r99", text]], ";", encoding)
    imported = read(tmp_path / "a.csv")
    assert cells(imported, "answer")[-1] == text
    assert text.split()[0] in imported.notices[0] or text.split()[1] in imported.notices[0]


def test_the_user_can_choose_the_encoding(tmp_path, capsys):
    path = save(tmp_path / "a.csv", encoding="mac-roman")
    assert clusters(capsys, path, "--encoding", "mac-roman") == EXPECTED
    for encoding, message in (("utf-8", "Line 12 "), ("nonsense", "no encoding")):
        assert main([path, "--encoding", encoding]) == 1
        assert message in capsys.readouterr().err


def test_the_other_sheet_is_named_and_can_be_chosen(tmp_path, capsys):
    path = workbook(tmp_path / "a.xlsx", Spring=ROWS[:21], Autumn=ROWS, Unused=[])
    assert main([str(path)]) == 0
    notes = capsys.readouterr().err
    assert '"Autumn" was read' in notes
    assert 'also has "Spring", which' in notes
    assert main([str(path), "--sheet", "spring"]) == 0
    printed = capsys.readouterr()
    assert printed.out.startswith("20 documents")
    assert "Autumn" not in printed.err
    assert main([str(path), "--sheet", "Winter"]) == 1
    assert '"Spring", "Autumn"' in capsys.readouterr().err


def test_other_kinds_of_file_are_read_alike(tmp_path):
    frame = pd.DataFrame(ANSWERS, columns=HEADINGS)
    open_document(tmp_path / "a.ods", frame)
    workbook(tmp_path / "misnamed.xls", Sheet=[HEADINGS, *ANSWERS])
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(frame.to_csv(index=False).encode()))
    clean = content(read_rows(tmp_path, [HEADINGS, *ANSWERS]).table)
    assert content(read(tmp_path / "a.ods").table) == clean
    assert content(read(tmp_path / "misnamed.xls").table) == clean
    assert content(read(tmp_path / "a.csv.gz").table) == clean


@pytest.mark.parametrize("copies", [1, 40])
def test_a_line_break_of_excel_is_one_after_either_reader(tmp_path, copies):
    texts = ["Slow delivery\r\nRude staff", "High prices\r\nLong queue", "Cold food\r\n\r\nLate"]
    path = workbook(tmp_path / "a.xlsx", Sheet=[["id", "answer"], *enumerate(texts * copies)])
    expected = [text.replace("\r", "") for text in texts] * copies
    for data in (read(path).table, Table(str(path))):
        assert choose_text(data).texts(data) == expected
        assert dict(own_cells(data))["answer"] == expected


def test_the_zeros_that_excel_shows_before_an_id_are_kept(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id"])
        sheet.write_column(1, 0, [123, 4567], book.add_format({"num_format": "00000"}))
    assert cells(read(tmp_path / "a.xlsx"), "id") == ["00123", "04567"]


def test_addresses_and_hashtags_are_neither_the_text_nor_lost(tmp_path):
    names = [f"someone.{'a' * n}@example.org" for n in range(30)]
    tags = ["#football", "😀"] * 14 + ["7", "8"]
    rows = zip(names, tags, ["Late", "Rude staff"] + [""] * 28, strict=True)
    imported = read_rows(tmp_path, [["mail", "tag", "Q3"], *rows])
    assert cells(imported, "tag") == tags
    assert choose_text(imported.table).columns != ("mail",)


def test_the_workbook_has_the_cells_as_they_stood(tmp_path):
    rows = [
        [text, f"{n:03}", "n/a" if n == 3 else n, datetime(2025, 1, n + 1), " North", n % 2 == 0]
        for n, text in enumerate(TEXTS)
    ]
    headings = ["answer", "id", "score", "when", "note", "note"]
    path = workbook(tmp_path / "a.xlsx", Sheet=[headings, *rows])
    assert main([str(path), "--export", str(tmp_path / "out.xlsx")]) == 0
    written = load_workbook(tmp_path / "out.xlsx")["Documents"].values
    assert [list(row[:6]) for row in written] == [headings, *rows]


def test_a_changed_value_is_exported_and_a_saved_table_hides_no_cells(tmp_path):
    data = read_rows(tmp_path, [HEADINGS, *ANSWERS]).table[[7, 2]].copy()
    with data.unlocked():
        data[0, "rating"] = 9
    assert dict(own_cells(data))["rating"] == [9, 3]
    assert TEXTS[0].encode() not in pickle.dumps(data)


@pytest.mark.parametrize("option", ["--save", "--use"])
@pytest.mark.parametrize("export", ["x.html", "X.html", "sub/../x.html"])
def test_an_export_never_overwrites_the_clusters(tmp_path, capsys, option, export):
    (tmp_path / "x.html").write_bytes(b"older")
    files = [option, str(tmp_path / "x.html"), "--export", str(tmp_path / export)]
    assert main([save(tmp_path / "a.csv"), *files]) == 1
    assert "would overwrite the clusters" in capsys.readouterr().err
    assert (tmp_path / "x.html").read_bytes() == b"older"


def test_columns_are_found_in_any_case_or_by_their_question(tmp_path):
    path, export = save(tmp_path / "a.csv", QUALTRICS + ANSWERS), str(tmp_path / "a.xlsx")
    assert main([path, "--text", "tell us why.", "--group", "DATE", "--export", export]) == 0
    headings, *_ = load_workbook(export)["Groups"].values
    assert headings[1:3] == ("All", "2025-01-01")


def test_the_heading_rows_can_be_given_and_a_misplaced_option_is_refused(tmp_path, capsys):
    path = save(tmp_path / "a.csv", [["answer"], ["What happened"], *(r[1:] for r in ROWS[1:])])
    assert clusters(capsys, path, "--heading-rows", 2) == EXPECTED
    assert main([path, "--sheet", "One"]) == 1
    assert "--sheet does not apply" in capsys.readouterr().err


@pytest.mark.parametrize("columns", [slice(None), slice(4, None)])
@pytest.mark.parametrize(("opening", "closing"), [("```csv\n", "```\n\n"), ("", "```")])
def test_a_markdown_fence_is_no_row(tmp_path, columns, opening, closing):
    clean = read_rows(tmp_path, [row[columns] for row in (HEADINGS, *ANSWERS)])
    text = (tmp_path / "a.csv").read_text(encoding="utf-8")
    fenced = read_text(tmp_path, opening + text + closing)
    assert (content(fenced.table), fenced.notices) == (content(clean.table), ())


@pytest.mark.parametrize("written", ["9999-12-31", "9999-12-31 23:59:59", "0202-05-01"])
def test_a_date_is_written_without_the_systems_clock(monkeypatch, written):
    class WindowsClock(datetime):
        @classmethod
        def fromtimestamp(cls, *_, **__):
            raise OSError(22, "Invalid argument")

    variable = TimeVariable("when", have_date=True, have_time=":" in written)
    seconds = (datetime.fromisoformat(written) - datetime(1970, 1, 1)).total_seconds()
    data = Table.from_list(Domain([variable]), [[seconds], [None], [1e15]])
    monkeypatch.setattr("Orange.data.variable.datetime", WindowsClock)
    assert strings(data, variable) == [written, "", ""]
    assert own_cells(data) == [("when", [datetime.fromisoformat(written), None, None])]
