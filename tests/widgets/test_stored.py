"""What users have stored must open whole. The files in tests/stored never change."""

import ast
import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from Orange.data import ContinuousVariable, Table

from orangecontrib.textclustering.tables.building import rebuild
from tests.samples import LABELS, posts, table
from tests.widgets.bench import (
    COMPARE,
    EXPLORER,
    FIRST_ELEVEN,
    GRADES,
    OKM,
    SWEEP,
    Bench,
    clustering,
    messages,
)

STORED = Path(__file__).parents[1] / "stored"
WORKFLOW = STORED / "workflow-1.ows"


def open_input(bench):
    """Feed the samples to each widget that has no other input."""
    plane = np.column_stack((np.arange(30) % 4, LABELS)).astype(float)
    data = rebuild(table(subject=LABELS), features=(list(map(ContinuousVariable, "xy")), plane))
    titles, source = [node.title for node in bench.scheme.nodes], bench.source(data)
    for title in titles:
        if title not in (OKM, COMPARE, GRADES):
            bench.link(source, "Data", title, "Data")
    bench.settle()
    return source


def stored_settings():
    root = ElementTree.parse(WORKFLOW).getroot()
    titles = {node.get("id"): node.get("title") for node in root.iter("node")}
    return {
        titles[each.get("node_id")]: ast.literal_eval(each.text) for each in root.iter("properties")
    }


def test_every_stored_setting_comes_back():
    with Bench(WORKFLOW) as bench:
        open_input(bench)
        assert {node.description.name for node in bench.scheme.nodes} >= set(FIRST_ELEVEN)
        assert not bench.errors()
        for title, settings in stored_settings().items():
            if title == SWEEP:  # its variant "informed" is now bare OKM with no overlap
                settings |= {"algorithms": ["okm"], "overlaps": [0], "starts": ["informed"]}
                settings["selection"] = ["tf", "okm", 3, 1, "documents", "words", "informed", 0]
            for name in settings.keys() - {"__version__", "savedWidgetGeometry"}:
                assert getattr(bench[title], name) == settings[name], (title, name)
            assert all(bench.outputs(title).values()), title


def test_edits_and_grades_come_back():
    with Bench(WORKFLOW) as bench:
        open_input(bench)
        edited = clustering(bench.output(EXPLORER, "Data"))
        assert edited.names == ["Sport & games", "Space station"]
        assert np.array_equal(edited.memberships, LABELS[:, None] == [0, 2])
        assert not messages(bench[EXPLORER])
        assert len(bench.output(GRADES, "Grades")) == 2
        # Both graded names are still there, though one now starts with a capital.
        assert bench.output(GRADES, "Scores").get_column("Score").tolist() == [0.75]
        bench[EXPLORER].session.undo()
        bench.settle()
        assert len(clustering(bench.output(EXPLORER, "Data")).names) == 3


def test_older_edits_survive_though_the_clusters_are_others():
    subjects = "rec.sport.hockey sci.space talk.politics.mideast rec.autos sci.med sci.crypt"
    then = json.loads((STORED / "edits-1.json").read_text(encoding="utf-8"))
    with Bench(STORED / "edits-1.ows") as bench:
        bench.link(bench.source(table(posts(tuple(subjects.split()), 150)[0])), "Data", OKM, "Data")
        bench.settle()
        now = clustering(bench.output(EXPLORER, "Data"))
        assert "edit" not in messages(bench[EXPLORER])
        assert "earlier version" in messages(bench[OKM])
        typed = {edit["text"] for edit in bench[EXPLORER].edits} & then.keys()
    assert typed
    for name in typed:
        before, after = (
            set(then[name]),
            set(np.flatnonzero(now.memberships[:, now.names.index(name)])),
        )
        assert len(before & after) >= 0.75 * len(before | after)


def test_a_stored_table_still_carries_its_clustering():
    stored = clustering(Table(str(STORED / "table-1.tab")))
    assert stored.names == ["Sport & games", "space station"]
    assert np.array_equal(stored.memberships, LABELS[:, None] == [0, 2])


def test_saving_and_reopening_gives_the_same_outputs(tmp_path):
    with Bench(WORKFLOW) as bench:
        source = open_input(bench)
        before = {title: bench.outputs(title) for title in stored_settings()}
        bench.scheme.remove_node(bench.node(source))
        bench.settle()
        bench.save(tmp_path / "again.ows")
    with Bench(tmp_path / "again.ows") as bench:
        open_input(bench)
        assert {title: bench.outputs(title) for title in before} == before
