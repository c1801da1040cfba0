import csv
import io
import json
import subprocess
import sys

import pandas as pd
import pytest
from huggingface_hub import constants
from Orange.data import Table
from Orange.data.io import FileFormat

from orangecontrib.textclustering.__main__ import main
from orangecontrib.textclustering.loading import read_model
from orangecontrib.textclustering.tables.files import read_table
from tests.samples import LABELS, NAMES, TEXTS, lead, table

ROWS = [["id", "answer"]] + [
    [f"r{number}", text.replace("cake", "gâteau")] for number, text in enumerate(TEXTS)
]


def save(path, rows=ROWS, delimiter=",", encoding="utf-8", line_end="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=line_end).writerows(rows)
    path.write_bytes(text.getvalue().encode(encoding))
    return str(path)


def clusters(capsys, *arguments):
    assert main([*map(str, arguments), "--json"]) == 0
    return {
        lead(c["name"]): c["documents"] for c in json.loads(capsys.readouterr().out)["clusters"]
    }


EXPECTED = {
    "Football team": list(range(10)),
    "Chocolate gâteau": list(range(10, 20)),
    "Space station": list(range(20, 30)),
}


@pytest.mark.parametrize(
    "form",
    [
        {},
        {"delimiter": ";"},
        {"delimiter": "\t"},
        {"encoding": "utf-8-sig"},
        {"encoding": "cp1252", "line_end": "\r\n", "delimiter": ";"},
        {"encoding": "utf-16", "line_end": "\r\n", "delimiter": "\t"},
        {"rows": [*ROWS[:9], [], *ROWS[9:], [], ["", ""]]},
    ],
)
def test_files_as_people_save_them_give_the_same_clusters(tmp_path, capsys, form):
    assert clusters(capsys, save(tmp_path / "answers.csv", **form)) == EXPECTED


def test_a_spreadsheet_gives_the_same_clusters(tmp_path, capsys):
    pd.DataFrame(ROWS[1:], columns=ROWS[0]).to_excel(tmp_path / "answers.xlsx", index=False)
    assert clusters(capsys, tmp_path / "answers.xlsx") == EXPECTED


def test_short_repeated_answers_are_text_though_orange_reads_categories(tmp_path, capsys):
    answers = ["high prices", "prices too high", "slow delivery", "delivery was slow"] * 25
    path = save(tmp_path / "a.csv", [["age", "answer"], *enumerate(answers)])
    assert set(clusters(capsys, path, "-k", 2)) == {"High prices", "Slow delivery"}


def test_the_title_is_read_but_not_ids_or_labels(tmp_path, capsys):
    rows = [[f"d{i}", "Notes", text, f"secret{LABELS[i]};other"] for i, text in enumerate(TEXTS)]
    assert main([save(tmp_path / "a.csv", [["id", "title", "text", "labels"], *rows])]) == 0
    printed = capsys.readouterr()
    assert "title + text (English)" in printed.err
    assert all(name in printed.out for name in NAMES)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--text", "id"], 'seems to be in "answer"'),
        (["--text", "nope"], 'no column "nope"'),
        (["--language", "xx"], "no language"),
        (["--seed", "-1"], "seed from 0"),
        (["-k", "0"], "n_clusters"),
        (["--known-column", "Label", "name"], "Add --known"),
        (["--use", "a.xlsx", "--save-codebook", "a.xlsx"], "would overwrite the clusters"),
    ],
)
def test_mistakes_get_a_message(tmp_path, capsys, options, message):
    assert main([save(tmp_path / "answers.csv"), *options]) == 1
    assert message in capsys.readouterr().err


def test_a_title_a_hint_of_excel_and_an_ending_in_capitals_change_nothing(tmp_path, capsys):
    for above in ([["Survey", ""], ["", ""]], [["sep=;"]]):
        path = tmp_path / "ANSWERS.CSV"
        save(path, above + ROWS, ";")
        path.write_bytes(path.read_bytes().replace(b'"sep=;"', b"sep=;"))
        assert clusters(capsys, path) == EXPECTED


def test_a_sheet_of_notes_is_passed_over(tmp_path, capsys):
    with pd.ExcelWriter(tmp_path / "answers.xlsx") as book:
        pd.DataFrame({"Notes": ["Exported on Monday"]}).to_excel(book, sheet_name="About")
        pd.DataFrame(ROWS[1:], columns=ROWS[0]).to_excel(book, index=False)
    assert clusters(capsys, tmp_path / "answers.xlsx") == EXPECTED


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("utf-8", "'Quoted' words; then a \"long\" story, in two\nlines. " * 40),
        ("cp1252", "Les économies d’énergie sont très coûteuses, à côté de l'école"),
        ("cp1251", "Доставка была очень медленной, а цены слишком высокие"),
        ("cp1250", "Dostawa była bardzo wolna, a ceny są zbyt wysokie. Obsługa też źle działa"),
    ],
)
def test_texts_come_back_as_they_were_written(tmp_path, encoding, text):
    texts = [f"{text} {row}" for row in range(30)]
    path = save(tmp_path / "a.csv", [["id", "comment"], *enumerate(texts)], ";", encoding, "\r\n")
    assert list(read_table(path).get_column("comment")) == texts


@pytest.mark.parametrize("ending", ["csv", "xlsx", "tab"])
def test_a_file_of_save_data_keeps_its_types(tmp_path, ending):
    for data in (Table("iris"), table(subject=LABELS)):
        FileFormat.readers[f".{ending}"].write(str(tmp_path / f"a.{ending}"), data, True)
        assert read_table(str(tmp_path / f"a.{ending}")).domain == data.domain


def test_an_unknown_file_lists_the_sample_corpora(capsys):
    assert main(["nothing.csv"]) == 1
    assert "book-excerpts" in capsys.readouterr().err


@pytest.mark.parametrize("has_model", [True, False])
def test_with_no_file_the_survey_is_clustered_with_a_model_that_is_here(
    has_model, tmp_path, monkeypatch, capsys
):
    if not has_model:
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    assert main(["--save", str(tmp_path / "a.clusters")]) == 0
    printed, notes = capsys.readouterr()
    assert printed.startswith("326 documents")
    assert "a language model wrote" in notes
    assert ("Add --meaning" in notes) != has_model
    assert (read_model(tmp_path / "a.clusters").vectorizer.sentence_model is not None) == has_model


def test_a_sample_corpus_is_clustered_without_any_network_call():
    script = (
        "import os, runpy, sys;"
        "sys.addaudithook(lambda event, _: event in ('socket.connect', 'socket.getaddrinfo')"
        " and os._exit(3));"
        "sys.argv[1:] = ['grimm-tales-selected', '-k', '2'];"
        "runpy.run_module('orangecontrib.textclustering', run_name='__main__')"
    )
    assert b"44 documents in 2 clusters" in subprocess.check_output([sys.executable, "-c", script])


def test_a_language_that_the_user_gives_is_never_overruled(tmp_path, capsys):
    texts = [f"Nous ne sommes pas dans le {word} avec les autres" for word in ["bus", "pré"] * 9]
    path = save(tmp_path / "a.csv", [["id", "text"], *enumerate(texts)], "\t")
    for options, language in (([], "French"), (["--language", "en"], "English")):
        assert main([path, *options]) == 0
        assert f"({language})" in capsys.readouterr().err


def test_commas_in_a_single_column_cut_no_text(tmp_path):
    path = save(tmp_path / "a.csv", [["text"], *([text] for text in TEXTS)], ";")
    assert list(read_table(path).get_column("text")) == TEXTS


def test_known_clusters_may_share_a_keyword(tmp_path, capsys):
    rows = [["name", "keywords"], ["Sport", "team"], ["Club", "team"], ["Food", "cake"]]
    known = save(tmp_path / "known.csv", rows)
    found = clusters(capsys, save(tmp_path / "a.csv"), "--known", known, "-k", 3)
    assert list(found) == ["Sport", "Club", "Food"]


def test_a_list_of_known_clusters_with_no_heading_gets_a_note(tmp_path, capsys):
    known = save(tmp_path / "known.csv", [["Football"], ["Space"], ["Baking"]])
    main([save(tmp_path / "a.csv"), "--known", known])
    assert '"Football" was read as the heading' in capsys.readouterr().err


def test_the_data_are_never_overwritten(tmp_path, capsys):
    path = save(tmp_path / "a.csv")
    assert main([path, "--save", path]) == 1
    assert "would be overwritten" in capsys.readouterr().err
    assert len(read_table(path)) == 30


def test_the_settings_of_an_export_do_not_list_the_start(tmp_path):
    texts = save(tmp_path / "a.csv", [["text"], *([text] for text in TEXTS)])
    assert main([texts, "--export", str(tmp_path / "a.html")]) == 0
    page = (tmp_path / "a.html").read_text("utf-8")
    assert "n_clusters: " in page
    assert " init: " not in page
