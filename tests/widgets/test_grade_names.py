"""Grade Names."""

import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtTest import QTest
from Orange.data import Table

from tests.samples import LABELS, TEXTS, table
from tests.widgets.bench import GRADES, messages, scores


def named(*names):
    return table(Cluster=[names[label] for label in LABELS])


def grade_all(bench, widget, grade_of):
    asked = []
    while widget.position < len(widget.items):
        asked.append(widget.name_label.text())
        QTest.keyClick(widget, str(grade_of(asked[-1])))
    bench.settle()
    return asked


def test_names_are_graded_blind_once_and_never_lost(bench):
    widget = bench.add(GRADES)
    bench.link(bench.source(named("good a", "good b", "poor"), "first"), "Data", GRADES, "Data")
    bench.link(bench.source(named("Poor", "fair a", "fair b"), "second"), "Data", GRADES, "Data")
    bench.settle()
    assert "first" not in widget.count_label.text() + widget.documents.toPlainText().split("\n")[0]
    assert len(grade_all(bench, widget, lambda name: "pfg".index(name[0].lower()))) == 5
    assert scores(bench, "Score", GRADES) == pytest.approx({"first": 2 / 3, "second": 1 / 3})
    assert scores(bench, "Share of 2", GRADES) == pytest.approx({"first": 2 / 3, "second": 0})

    bench.send("second", None)
    bench.send("first", None)
    assert len(bench.output(GRADES, "Grades")) == 5
    bench.send("first", named("good a", "new", "fair b")[::-1])
    assert grade_all(bench, widget, lambda name: 0) == ["new"]
    QTest.keyClick(widget, Qt.Key_Left)
    shown = widget.name_label.text()
    QTest.keyClick(widget, "2")
    assert [row[3] for row in widget.grades if row[1] == shown] == [2]
    bench.send("first", table(TEXTS[:3], Cluster=["good a"] * 3))
    assert widget.name_label.text() == "good a"  # another corpus


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "tab"])
def test_grades_are_saved_read_back_and_merged(bench, tmp_path, suffix):
    data = named("a", "b", "1984")
    first = bench.run(GRADES, data, "first")
    grade_all(bench, first, lambda name: 2)
    bench.output("first", "Grades").save(str(tmp_path / f"grades.{suffix}"))
    second = bench.run(GRADES, data)
    bench.link(bench.source(Table(str(tmp_path / f"grades.{suffix}"))), "Data", GRADES, "Grades")
    bench.settle()
    assert second.name_label.text() == "All names are graded."
    second.controls.ask_again.click()
    assert len(grade_all(bench, second, lambda name: 1)) == 3
    assert list(scores(bench, "Score", GRADES).values()) == [0.75]
    assert "agree on 0% of 3 names" in second.agreement.text()
    second.controls.grader.setText("B")
    second._grader_changed()
    assert [row[2] for row in second.grades].count("B") == 3


def test_numbered_clusters_and_broken_grades_get_messages(bench):
    widget = bench.run(GRADES, named("C1", "C2", "C3"))
    bench.link(bench.source(Table("iris")), "Data", GRADES, "Grades")
    bench.settle()
    assert "Cluster Namer" in messages(widget)
    assert 'no column "Corpus"' in messages(widget)
