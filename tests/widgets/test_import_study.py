"""Several questions and waves in Import Texts."""

import shutil

import pytest
from AnyQt.QtCore import Qt
from Orange.data import Table

from orangecontrib.textclustering.tables.building import strings
from orangecontrib.textclustering.tables.own_cells import own_cells
from orangecontrib.textclustering.tables.study import latest_wave, read_questions
from orangecontrib.textclustering.tables.texts import choose_text
from tests.samples import TEXTS, table
from tests.tables.test_files import workbook
from tests.test_codebook import OWN
from tests.test_command_line import save
from tests.widgets.bench import EXPLORER, NAMER, OKM, Bench, choose, clustering, messages
from tests.widgets.test_import_texts import IMPORT, set_type, tick

LIKED = [f"{text} Truly, it is so." for text in TEXTS]
BETTER = ["" if row % 5 == 0 else text for row, text in enumerate(TEXTS[::-1])]


def survey(path, **more):
    columns = {"id": range(101, 131), "liked": LIKED, "better": BETTER} | more
    return save(path, [list(columns), *zip(*columns.values(), strict=True)], ";")


def cells(bench):
    bench.settle()
    data = bench.output(IMPORT, "Data")
    return {v.name: strings(data, v) for v in (*data.domain.variables, *data.domain.metas)}


def with_waves(bench, first, *later, **settings):
    widget = bench.add(IMPORT, path=first, **settings)
    for path in later:
        widget.add_wave(str(path))
    bench.settle()
    return widget


def test_another_open_question_is_named_and_can_be_ticked(bench, tmp_path):
    widget = with_waves(bench, survey(tmp_path / "a.csv", town=["Old Town", "New Town"] * 15))
    assert [str(each) for each in widget.Information.active] == [
        'There seem to be more open questions, which you can tick: "better".'
    ]
    assert list(cells(bench)) == ["id", "town", "better", "liked"]
    tick(widget, "better")
    found = cells(bench)
    assert not widget.Information.active
    assert "Text: liked + better." in widget.note.text()
    assert list(found) == ["id", "town", "Respondent", "Question", "Answer"]
    assert found["Answer"] == [text for pair in zip(LIKED, BETTER, strict=True) for text in pair]
    assert found["Question"] == ["liked", "better"] * 30
    assert found["id"][:4] == ["101", "101", "102", "102"]
    assert found["Respondent"][:4] == ["1", "1", "2", "2"]
    bench.after(IMPORT, OKM)
    data = bench.output(OKM, "Data")
    assert choose_text(data).columns == ("Answer",)
    assert len(clustering(data).memberships) == len(set(data.ids)) == 60
    assert read_questions(data).names == ["liked", "better"]
    assert own_cells(data)[0] == ("id", [101 + row // 2 for row in range(60)])


@pytest.mark.parametrize(("stored", "text"), [("", ("title", "liked")), ("better", ("better",))])
def test_stored_settings_give_the_text_that_they_gave(bench, tmp_path, stored, text):
    with_waves(bench, survey(tmp_path / "a.csv", title=["Some visit"] * 30), text=stored)
    assert choose_text(bench.output(IMPORT, "Data")).columns == text


def test_the_users_columns_of_the_same_names_are_kept_apart(bench, tmp_path):
    own = {name: [f"{name} {row % 3}" for row in range(30)] for name in ("Question", "Wave")}
    own["Respondent"] = ["same"] * 30
    paths = [survey(tmp_path / name, **own, Answer=TEXTS) for name in ("a.csv", "b.csv")]
    widget = with_waves(bench, *paths, questions=["liked", "Answer"])
    found = cells(bench)
    assert '"Question" is called "Question in the file"' in messages(widget)
    assert found["Question in the file"][:60:2] == own["Question"]
    assert found["Respondent in the file"] == ["same"] * 120
    assert found["Wave"][:60:2] == own["Wave"]
    assert found["Answer"][1:60:2] == TEXTS
    data = bench.output(IMPORT, "Data")
    assert len(set(found["Respondent"])) == len(set(read_questions(data).respondents)) == 60
    assert latest_wave(data).tolist() == [False] * 60 + [True] * 60
    headings = [heading for heading, _ in own_cells(data)]
    assert len(set(headings)) == len(headings)


@pytest.mark.parametrize(
    ("first", "second", "read", "notice"),
    [
        (["3", "4", "5"], ["4", "unsure", "2"], ["4", "", "2"], 'cells like "unsure"'),
        (["3", "4", "5"], ["18-24", "25-34", "35+"], ["", "", ""], 'cells like "18-24"'),
        (["3", "4", "5"], ["1", "1", "0"], ["1", "1", "0"], ""),
        (["3", "4", "5"], ["4", "-99", "5"], ["4", "", "5"], '"-99" in "x"'),
        (["3", "4", "9"], ["1", "2", "5"], ["1", "2", "5"], ""),
        (["South", "West", "West"], ["East", "West", ""], ["East", "West", ""], ""),
        (["007", "008", "009"], ["10", "11", "12"], ["10", "11", "12"], ""),
        (["1,25", "9,5", "7,75"], ["1,250", "2,000", "3,000"], ["1.25", "2.00", "3.00"], ""),
        (["25/01/2025"] * 3, ["01/02/2025"] * 3, ["2025-02-01"] * 3, ""),
        (["25/01/2025"] * 3, ["02/13/2025"] * 3, ["2025-02-13"] * 3, ""),
        (["2025-01-25"] * 3, ["01/02/2025"] * 3, [""] * 3, "ambiguous"),
    ],
)
def test_a_wave_changes_no_earlier_row(bench, tmp_path, first, second, read, notice):
    widget = with_waves(bench, survey(tmp_path / "a.csv", x=first * 10))
    before, variable = cells(bench), bench.output(IMPORT, "Data").domain["x"]
    longer = [text * 9 for text in TEXTS]
    widget.add_wave(survey(tmp_path / "b.csv", x=second * 10, better=longer))
    after, data = cells(bench), bench.output(IMPORT, "Data")
    assert {name: after[name][:30] for name in before} == before
    assert type(data.domain["x"]) is type(variable)
    assert choose_text(data).columns == ("liked",)
    assert after["x"][30:] == read * 10
    assert after["Wave"] == ["a"] * 30 + ["b"] * 30
    assert notice in messages(widget) if notice else not messages(widget)


def test_a_type_is_chosen_for_all_waves(bench, tmp_path):
    first = survey(tmp_path / "a.csv", age=[20, 30, 40] * 10)
    widget = with_waves(bench, first, survey(tmp_path / "b.csv", age=["18-24"] * 30))
    assert dict(own_cells(bench.output(IMPORT, "Data")))["age"][29:31] == [40, "18-24"]
    set_type(bench, "age", "Category")
    assert cells(bench)["age"][29:31] == ["40", "18-24"]
    assert not messages(widget)


def test_columns_are_matched_by_name_and_the_others_are_named(bench, tmp_path):
    rows = [["score", "Liked ", "ID"], *zip(range(30), TEXTS, range(30), strict=True)]
    widget = with_waves(bench, survey(tmp_path / "a.csv"), save(tmp_path / "b.csv", rows))
    found = cells(bench)
    assert found["liked"] == LIKED + TEXTS
    assert found["score"][29:32] == ["", "0", "1"]
    assert 'b: This file lacks "better"' in messages(widget)
    assert 'b: No earlier file has "score"' in messages(widget)
    widget.add_wave(save(tmp_path / "c.csv", [["other"], *zip(TEXTS, strict=True)]))
    bench.settle()
    assert '"c" has no column "liked"' in messages(widget)
    widget.remove_button.click()
    assert cells(bench) == found
    widget.add_wave(str(tmp_path / "a.csv"))
    assert set(cells(bench)["Wave"]) == {"a", "b", "a (1)"}
    assert "repeats 30 rows" in messages(widget)


def test_oranges_own_files_are_waves_with_their_weights(bench, tmp_path):
    head = [
        ["liked", "kind", "n", "w"],
        ["string", "x y", "c", "c"],
        ["meta", "class", "", "weight"],
    ]
    tab = save(tmp_path / "a.tab", head + [[text, "y", 3, 2] for text in TEXTS], "\t")
    csv = save(tmp_path / "b.csv", [["liked", "kind", "n"], *([text, "z", 4] for text in LIKED)])
    with_waves(bench, tab, csv, tab)
    data = bench.output(IMPORT, "Data")
    assert data.domain.class_var.values == (*Table(tab).domain.class_var.values, "z")
    assert data.W.tolist() == [2] * 30 + [1] * 30 + [2] * 30
    assert data.get_column("n").tolist() == [3] * 30 + [4] * 30 + [3] * 30


def test_waves_keep_their_names_and_sheets_in_a_moved_workflow(bench, tmp_path):
    (tmp_path / "old").mkdir()
    rows = [["liked", "better"], *zip(LIKED, TEXTS, strict=True)]
    path = workbook(tmp_path / "old" / "a.xlsx", May=rows[:11], June=rows[:1] + rows[11:])
    widget = with_waves(bench, str(path), path, questions=["liked", "better"])
    for place, name in enumerate(["May", "June"]):
        widget.file_list.setCurrentRow(place)
        choose(widget.controls.sheet, name)
    for place, name in enumerate(["In May", "In June"]):
        widget.file_list.item(place).setText(name)
    found = cells(bench)
    assert found["Wave"] == ["In May"] * 20 + ["In June"] * 40
    widget.file_list.setCurrentRow(0)
    assert widget.controls.sheet.currentText() == "May"
    assert "Rows in the file: 10." in widget.note.text()
    bench.scheme.set_runtime_env("basedir", str(tmp_path / "old"))
    bench.save(tmp_path / "old" / "a.ows")
    shutil.move(tmp_path / "old", tmp_path / "new")
    with Bench(tmp_path / "new" / "a.ows") as moved:
        assert cells(moved) == found
        assert moved[IMPORT].question_list.item(1).checkState() == Qt.Checked


def test_a_codebook_with_nets_is_read_as_known_clusters(bench, tmp_path):
    okm = bench.run(OKM, table(), only_known=True)
    bench.add(IMPORT, path=save(tmp_path / "codes.csv", OWN))
    bench.link(IMPORT, "Data", OKM, "Known Clusters")
    bench.after(OKM, NAMER)
    found = clustering(bench.output(NAMER, "Data"))
    assert found.names == ["Space", "Leisure"]
    assert found.memberships[[0, 10, 20]].tolist() == [[False, True], [False, True], [True, False]]
    assert len(bench.output(OKM, "Centroids")) == 3
    assert 'not used: "Base"' in messages(okm)
    bench.after(OKM, EXPLORER)
    assert clustering(bench.output(EXPLORER, "Data")).names == found.names


def test_codes_are_learnt_from_several_ticked_columns(bench, tmp_path):
    codes = {"Code 1": ["A", "B", "C"] * 10, "R&D": ["B"] + [""] * 29}
    with_waves(bench, survey(tmp_path / "a.csv", **codes))
    okm = bench.after(IMPORT, OKM, codes="Code 1")
    next(each for each in okm.controls.codes.menu().actions() if each.data() == "R&D").trigger()
    bench.settle()
    assert okm.codes == list(codes)
    found = clustering(bench.output(OKM, "Data"))
    assert found.memberships[:2].tolist() == [[True, True, False], [False, True, False]]


def test_a_question_that_a_wave_lacks_has_no_base_there(bench, tmp_path):
    second = save(tmp_path / "b.csv", [["liked"], *zip(TEXTS, strict=True)])
    widget = bench.add(IMPORT, path=survey(tmp_path / "a.csv"), questions=["liked", "better"])
    widget.add_wave(second)
    bench.settle()
    found = cells(bench)
    assert found["Question"] == ["liked", "better"] * 30 + ["liked"] * 30
    assert found["Answer"][60:] == TEXTS
