"""The codebook as a spreadsheet, out and in."""

import random
import warnings

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook

from orangecontrib.textclustering import (
    InputError,
    cluster_documents,
    load_clusters,
    read_codebook,
    write_codebook,
)
from orangecontrib.textclustering.__main__ import main
from orangecontrib.textclustering.files.codebook import pasted_codebook
from orangecontrib.textclustering.text.codebook import Codebook, column_roles
from tests.samples import TEXTS
from tests.tables.test_files import workbook
from tests.test_command_line import clusters, save

OWN = [
    ["Code", "Net", "Label", "Definition", "Base"],
    [101, "Leisure", "Sport", "A football match or its team", "all"],
    [102, "Leisure", "Food", "Baking a cake or bread in the oven", "all"],
    [201, "", "Space", "A rocket or a satellite in orbit", "all"],
]


@pytest.fixture(scope="module")
def found():
    result = cluster_documents(TEXTS, 3)
    for name, row in (("Sport", 0), ("Food", 10), ("Space", 20)):
        result = result.rename(result.ids[result.strongest[row]], name)
    return result


@pytest.fixture(scope="module")
def worked(found):
    result = found.split("Space", 2).group(["Sport", "Food"]).add([20], "Food").check({3: []})
    result = result.add_known({"=1+1": ["rocket fuel"], "007": []}).with_rule("Sport", "moon\nfuel")
    examples = ["Ring ann@example.org on 0123 456789 about cake", "-5 for the bread"]
    keywords = ["flour, eggs", "a; b", "a very long key phrase"]
    return result.define("Food", "<r>x</r>", keywords, examples).annotate("Food", "Mine")


def applied(result, table, *options):
    with warnings.catch_warnings(record=True) as notices:
        warnings.simplefilter("always")
        edited = result.with_codebook(table, *options)
    return edited, " ".join(str(notice.message) for notice in notices)


def frame(rows):
    return pd.DataFrame(rows[1:], columns=rows[0])


def tree(result):
    return dict(zip(*(result.codebook()[role] for role in ("Name", "Parent")), strict=True))


def edited(result, name, **cells):
    table = result.codebook()
    for heading, cell in cells.items():
        table.loc[table.Number == result.cluster(name).id + 1, heading] = cell
    return table


def test_reading_back_unchanged_changes_nothing_also_on_other_texts(worked, tmp_path):
    write_codebook(worked.codebook(), tmp_path / "a.xlsx")
    worked.save(tmp_path / "a.clusters")
    tables = read_codebook(tmp_path / "a.xlsx"), pd.read_excel(tmp_path / "a.xlsx")
    pasted = pasted_codebook(worked.codebook().to_csv(sep="\t", index=False))
    for result in (worked, worked.on(TEXTS[::4]), load_clusters(tmp_path / "a.clusters")):
        for table in (*tables, pasted):
            again, notices = applied(result, table)
            assert again.placement.model.clusters == result.placement.model.clusters
            assert not notices


def test_written_cells_are_text_and_hold_no_contacts(worked, tmp_path):
    write_codebook(worked.codebook(), tmp_path / "a.xlsx")
    cells = [cell for row in load_workbook(tmp_path / "a.xlsx").active for cell in row[1:]]
    assert {cell.data_type for cell in cells if cell.value} == {"s"}
    assert {"=1+1", "007"} <= {cell.value for cell in cells}
    assert "Ring [e-mail] on [number] about cake" in "".join(worked.codebook().Examples)
    quoted = cluster_documents([f"{text[:-1]} at bo@example.org." for text in TEXTS], 3).codebook()
    assert all("[e-mail]" in cell and "@" not in cell for cell in quoted.Examples)
    with pytest.raises(InputError, match="must end in"):
        write_codebook(quoted, tmp_path / "a.csv")


def test_an_edited_cell_keeps_the_masked_example_whole(worked):
    table = worked.codebook()
    table.loc[table.Name == "Food", "Examples"] += "\nSoft dough"
    examples = worked.with_codebook(table).cluster("Food").definition.examples
    assert examples == (*worked.cluster("Food").definition.examples, "Soft dough")


@pytest.mark.parametrize("seed", range(8))
def test_any_renaming_and_regrouping_keeps_what_was_taught(worked, seed):
    draw = random.Random(seed)
    leaves = worked.placement.model.all_leaves()
    table = worked.codebook().sample(frac=1, random_state=seed)
    wished = {}
    for leaf in leaves:
        wished[leaf.id] = draw.choice([leaf.name, f"New {leaf.id}"]), draw.choice(["", "A", "B"])
        table.loc[table.Number == leaf.id + 1, ["Name", "Parent"]] = wished[leaf.id]
    result = worked.with_codebook(table)
    for leaf in leaves:
        assert tree(result)[result.cluster(leaf.id).name] == wished[leaf.id][1]
        assert result.cluster(leaf.id).name == wished[leaf.id][0]
        assert result.cluster(leaf.id).decisions == leaf.decisions
        assert result.cluster(leaf.id).classifier.lesson is leaf.classifier.lesson
        assert np.array_equal(result.members(leaf.id), worked.members(leaf.id))


def test_names_can_be_swapped_and_a_parent_renamed_in_its_own_row(worked):
    parent = tree(worked)["Food"]
    table = worked.codebook()
    table["Name"] = table.Name.replace({"Sport": "Food", "Food": "Sport", parent: "Fun"})
    result, notices = applied(worked, table)
    assert result.cluster("Sport").note == "Mine"
    assert tree(result)["Food"] == "Fun"
    assert '"Sport" to "Food"' in notices
    assert "Moved" not in notices


def test_a_parent_and_its_child_can_change_places(found):
    result = found.group(["Sport", "Food"])
    table = edited(result, "Food", Parent="")
    table.loc[table.Name == tree(result)["Food"], "Parent"] = "Food"
    turned = result.with_codebook(table)
    assert turned.members("Food").tolist() == [True] * 20 + [False] * 10
    assert all(turned.codebook().Name)


def test_new_rows_are_added_once_and_absent_clusters_stay(found):
    rows = [["Number", "Name", "Keywords"], [9, "Fuel", "fuel"], [4, "Ovens", "oven, heat"]]
    result, notices = applied(found, frame([*rows, [None, "Moons", "moon"]]))
    assert result.ids == [*found.ids, 8, 3, 9]
    assert result.cluster("Ovens").definition.keywords == ("oven", "heat")
    assert result.members("Fuel")[[25, 27]].all()
    assert np.array_equal(result.memberships[:, :3], found.memberships)
    assert 'Added: "Fuel", "Ovens", "Moons"' in notices
    assert "Not in the codebook, and kept" in notices
    assert result.with_codebook(frame(rows)).names == result.names


def test_somebody_elses_numbers_rename_nothing(found):
    rows = [["Code", "Label"], [1, found.names[0]], [2, "Referees"], [3, "Ovens"]]
    result, notices = applied(found, frame(rows))
    assert result.names == [*found.names, "Referees", "Ovens"]
    assert "names were matched" in notices
    assert found.with_codebook(frame(rows), by_number=True).names == [row[1] for row in rows[1:]]


def test_names_and_numbers_match_however_they_are_typed(found):
    rows = [["Code", "Net", "Label"], ["40.0", "Café", "Food"], ["41.0", "CAFE\u0301", "Ovens"]]
    result = found.with_codebook(frame(rows))
    assert tree(result)["Food"] == tree(result)["Ovens"] == "Café"
    assert result.cluster(40).name == "Ovens"


def test_a_gap_deletes_only_in_the_clusters_own_codebook(worked):
    assert not worked.with_codebook(edited(worked, "Sport", Rule="")).cluster("Sport").rule
    own = frame([["Label", "Net", "Rule"], ["sport", "", ""]])
    assert worked.with_codebook(own).cluster("sport").rule == "moon\nfuel"


def test_the_definition_of_a_group_goes_to_its_note(found):
    rows = [["Net", "Label", "Definition"], ["Fun", "", "Pastimes"], ["", "Sport", ""]]
    result, notices = applied(found, frame(rows))
    assert (tree(result)["Sport"], result.cluster("Fun").note) == ("Fun", "Pastimes")
    assert "in its note" in notices
    assert result.with_codebook(frame(rows)).cluster("Fun").note == "Pastimes"


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"Name": ""}, "has no name"),
        ({"Name": "Sport"}, 'both called "Sport"'),
        ({"Rule": "~cake"}, 'rule of "Food"'),
    ],
)
def test_a_faulty_row_is_named(found, cells, message):
    with pytest.raises(InputError, match=message):
        found.with_codebook(edited(found, "Food", **cells))


def test_a_copied_number_and_a_circle_are_refused(found):
    with pytest.raises(InputError, match="Two rows"):
        found.with_codebook(frame([["Number", "Name"], [1, "A"], [1, "B"]]))
    with pytest.raises(InputError, match="into itself"):
        found.with_codebook(frame([["Name", "Parent"], ["Food", "Sport"], ["Sport", "Food"]]))


@pytest.mark.parametrize(
    ("headings", "first", "roles"),
    [
        ("Code,Definition,Example", "A", "name,description,examples"),
        ("Code,Net,Label,Definition", "1", "number,parent,name,description"),
        ("Code,Description", "1", "number,name"),
        ("Code,Code name,Code description", "P1", "number,name,description"),
        ("Theme,Sub-theme,Example 1,Example 2", "A", "parent,name,examples,examples"),
        ("Category,Code,Coding rule,Exclusion examples", "A", "parent,name,,"),
        ("CodeID,ParentCode,CodeLabel", "1", "number,parent,name"),
        ("Words,Thing", "A", "keywords,name"),
        ("Thing,Hints", "A", "name,keywords"),
    ],
)
def test_usual_headings_are_recognised(headings, first, roles):
    table = frame([headings.split(","), [first] + ["some text"] * headings.count(",")])
    assert ",".join(column_roles(table).values()) == roles


def test_the_user_can_say_which_column_is_which(found):
    table = frame([["Name", "Kurz", "Oben"], ["Ann", "Moons", "Sky"]])
    result, notices = applied(found, table, {"Kurz": "name", "Oben": "parent"})
    assert tree(result)["Moons"] == "Sky"
    assert 'not used: "Name"' in notices
    with pytest.raises(InputError, match='"Kurz", "Oben"'):
        found.with_codebook(table, {"Short": "name"})


def test_names_that_nets_share_are_told_apart():
    rows = [["Net", "Label"], ["Food", "Other"], ["Food", "Food"], ["Sport", "Other"]]
    assert [(entry.name, entry.parent) for entry in Codebook.of(frame(rows)).entries] == [
        ("Food: Other", "Food (all)"),
        ("Food", "Food (all)"),
        ("Sport: Other", "Sport"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Group classes\tyoga, spin\r\nStaff\treception\r\n",
        "Name;Keywords\nGroup classes;yoga, spin\n\nStaff;reception",
        "| Name | Keywords |\n| --- | --- |\n| Group classes | yoga, spin |\n| Staff | reception |",
        "Our codes\n\nLabel\tTerms\nGroup classes\tyoga, spin\nStaff\treception",
    ],
)
def test_a_pasted_table_is_read(text):
    entries = Codebook.of(pasted_codebook(text)).entries
    assert [(e.name, e.keywords) for e in entries] == [
        ("Group classes", "yoga, spin"),
        ("Staff", "reception"),
    ]


def test_peoples_own_sheet_gives_known_clusters_with_its_nets_and_numbers(tmp_path):
    sheets = {"Answers": [["answer"], *zip(TEXTS, strict=True)], "Frame": [["Wave 3"], [], *OWN]}
    path = workbook(tmp_path / "a.xlsx", **sheets)
    book = load_workbook(path)
    book["Frame"].merge_cells("B4:B5")
    book.save(path)
    with pytest.warns(UserWarning, match='not used: "Base"'):
        result = cluster_documents(TEXTS, 3, known=read_codebook(path))
    assert tree(result) == {"Space": "", "Leisure": "", "Sport": "Leisure", "Food": "Leisure"}
    assert [result.cluster(name).id + 1 for name in ("Sport", "Food", "Space")] == [101, 102, 201]
    assert result.members("Food").tolist() == [False] * 10 + [True] * 10 + [False] * 10
    again = frame(OWN).replace("Space", "Sky")
    assert result.with_codebook(again).cluster(200).name == "Sky"


def test_the_command_line_writes_and_reads_a_codebook(tmp_path, capsys):
    data, saved, book = save(tmp_path / "a.csv"), tmp_path / "a.clusters", tmp_path / "a.xlsx"
    first = clusters(capsys, data, "-k", 3, "--save", saved, "--save-codebook", book)
    table = read_codebook(book).assign(Mine=["A", "B", "C"])
    write_codebook(table, book)
    options = "--use", saved, "--known", book, "--known-column", "Mine", "name"
    second = clusters(capsys, data, *options, "--known-column", "Name", "")
    assert (list(second), list(second.values())) == (["A", "B", "C"], list(first.values()))
    assert main([data, "--known", str(book), "--save-codebook", str(book)]) == 1
