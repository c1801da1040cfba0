"""Questions, waves and columns of codes, on the command line and in the library."""

import json

import pandas as pd
import pytest
from openpyxl import load_workbook

from orangecontrib.textclustering import InputError, cluster_documents
from orangecontrib.textclustering.__main__ import main
from tests.samples import TEXTS
from tests.test_command_line import clusters, save

NAMES = ["Sport"] * 10 + ["Food"] * 10 + ["Space"] * 10
LATER = TEXTS[10:] + TEXTS[:10]


def file(path, columns):
    return save(path, [list(columns), *zip(*columns.values(), strict=True)])


def halved(codes):
    return ["" if row % 2 else code for row, code in enumerate(codes)]


def test_the_library_takes_the_answers_to_each_question():
    answers = pd.DataFrame({"liked": TEXTS, "better": [None] * 10 + TEXTS[:20]})
    result = cluster_documents(answers, 3)
    assert sorted(result.shares(question="liked")["count"]) == [10, 10, 10]
    assert sorted(result.shares(question="better")["count"]) == [0, 10, 10]
    assert (result.predict(answers.to_dict("list")) == result.memberships).all()
    assert (result.memberships[0] == result.memberships[21]).all()
    with pytest.raises(InputError, match="every respondent"):
        cluster_documents({"liked": TEXTS, "better": TEXTS[1:]})
    with pytest.raises(InputError, match="name of its own"):
        cluster_documents(answers.set_axis(["Why?", "Why?"], axis=1))


def test_questions_and_waves_are_coded_saved_and_exported(tmp_path, capsys):
    first = file(tmp_path / "May.csv", {"Q1": TEXTS, "Q2": LATER})
    second = file(tmp_path / "June.csv", {"q2": TEXTS[:10], "q1": TEXTS[10:20]})
    saved, book = str(tmp_path / "a.clusters"), str(tmp_path / "a.xlsx")
    options = ["-k", "3", "--save", saved, "--export", book]
    assert main([first, second, "--questions", "q1", "Q2", *options]) == 0
    printed = capsys.readouterr().out
    assert printed.startswith("40 respondents in 3 clusters, 2.00 clusters a respondent")
    assert "Base: 40 respondents to any question." in printed
    assert "June" in str(list(load_workbook(book)["Groups"].values))
    assert main([second, "--use", saved, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)["clusters"]
    assert {tuple(each["documents"]): each["questions"] for each in found} == {
        tuple(range(0, 20, 2)): {"q2": 1, "q1": 0},
        tuple(range(1, 20, 2)): {"q2": 0, "q1": 1},
        (): {"q2": 0, "q1": 0},
    }
    assert main([first, second, "--save", second]) == 1


def test_the_page_has_the_users_words(tmp_path, capsys):
    path, page = file(tmp_path / "a.csv", {"Q1": TEXTS}), tmp_path / "a.html"
    assert main([path, "--words", "motif", "reply"]) == 1
    assert main([path, "--words", "motif", "reply", "--export", str(page)]) == 0
    assert "30 replies" in page.read_text("utf-8")
    assert "motifs" in page.read_text("utf-8")


def test_text_joins_its_columns_and_another_question_is_named(tmp_path, capsys):
    path = file(tmp_path / "a.csv", {"Q1": TEXTS, "Q2": LATER})
    main([path, "--text", "Q1", "Q2"])
    assert capsys.readouterr().out.startswith("30 documents")
    main([path])
    assert 'more open questions, for --questions: "Q2"' in capsys.readouterr().err
    assert main([path, "--text", "Q1", "--questions", "Q2"]) == 1


@pytest.mark.parametrize(
    "codes",
    [
        {"Code 1": halved(NAMES), "Code 2": ["food"] + [""] * 29},
        {"Code 1": halved([101] * 10 + [102] * 10 + [201] * 10), "Code 2": [102] + [""] * 29},
        {n: halved([int(n == own or (n, row) == ("Food", 0)) for row, own in enumerate(NAMES)])
         for n in ("Sport", "Food", "Space")},
    ],
)  # fmt: skip
def test_a_row_is_in_the_codes_of_all_its_columns(tmp_path, capsys, codes):
    path = file(tmp_path / "a.csv", {"answer": TEXTS} | codes)
    book = file(tmp_path / "b.csv", {"Code": [101, 102, 201], "Label": ["Sport", "Food", "Space"]})
    first, *others = codes
    found = clusters(capsys, path, "--codes", first, "--known", book, "--codes", *others)
    assert {name: [row for row in rows if row % 2 == 0] for name, rows in found.items()} == {
        "Sport": [0, 2, 4, 6, 8],
        "Food": [0, 10, 12, 14, 16, 18],
        "Space": [20, 22, 24, 26, 28],
    }


def test_a_column_of_codes_that_is_left_out_is_named(tmp_path, capsys):
    path = file(tmp_path / "a.csv", {"answer": TEXTS, "Code 1": NAMES, "Code 2": NAMES[::-1]})
    main([path, "--codes", "Code 1"])
    assert 'Any codes in "Code 2" were left out' in capsys.readouterr().err


@pytest.mark.parametrize("order", ["Q1,Codes,Q10,More", "Q1,Q10,Q10_code,q1 code"])
def test_codes_belong_to_their_own_question(tmp_path, capsys, order):
    later = NAMES[10:] + NAMES[:10]
    cells = {"Q1": TEXTS, "Q10": LATER, "Codes": NAMES, "More": later}
    cells |= {"q1 code": NAMES, "Q10_code": later}
    path = file(tmp_path / "a.csv", {name: cells[name] for name in order.split(",")})
    codes = [name for name in order.split(",") if name not in ("Q1", "Q10")]
    found = clusters(capsys, path, "--questions", "Q1", "Q10", "--codes", *codes)
    assert found["Sport"] == [*range(0, 20, 2), *range(41, 60, 2)]


def test_codes_that_may_be_for_any_question_are_refused(tmp_path, capsys):
    path = file(tmp_path / "a.csv", {"Q1": TEXTS, "Q2": LATER, "Code": NAMES})
    assert main([path, "--questions", "Q1", "Q2", "--codes", "Code"]) == 1
    assert "Which question" in capsys.readouterr().err


def test_the_next_batch_may_have_only_some_of_the_saved_questions(tmp_path, capsys):
    answers = {"Q1": TEXTS, "Q2": LATER, "Q3": TEXTS[::-1]}
    saved = tmp_path / "a.clusters"
    result = cluster_documents(answers, 3).locked()
    result.move([0], []).save(saved)
    later = file(tmp_path / "June.csv", {"q3": TEXTS[::-1], "q1": TEXTS})
    found = clusters(capsys, later, "--use", saved)
    assert sorted(row for rows in found.values() for row in rows) == [0, *range(2, 60)]


def test_codes_in_another_case_teach_the_saved_clusters(tmp_path, capsys):
    saved = tmp_path / "a.clusters"
    cluster_documents(TEXTS, codes={0: ["Sport"], 10: ["Food"], 20: ["Space"]}).save(saved)
    coded = file(tmp_path / "a.csv", {"text": TEXTS, "code": halved(map(str.lower, NAMES))})
    assert set(clusters(capsys, coded, "--use", saved, "--codes", "code")) == set(NAMES)
