import json
from itertools import combinations

import numpy as np
import pytest
from AnyQt.QtCore import Qt, QUrl
from AnyQt.QtTest import QTest
from AnyQt.QtWebEngineWidgets import QWebEngineView
from AnyQt.QtWidgets import QGraphicsEllipseItem, QGraphicsSimpleTextItem
from Orange.data import Table

from tests.samples import BOTH, LABELS, NAMES, TEXTS, groups, table, true_groups
from tests.widgets.bench import EXPLORER, OKM, clustering, messages
from tools.canvas import wait_for


@pytest.fixture
def explorer(bench):
    bench.run(OKM, table([*TEXTS, BOTH]))
    return bench.after(OKM, EXPLORER)


def shown(bench):
    bench.settle()
    return clustering(bench.output(EXPLORER, "Data"))


def pick(bench, *names):
    bench[EXPLORER].select([shown(bench).names.index(name) for name in names])
    bench.settle()


def click(view, item):
    QTest.mouseClick(
        view.viewport(), Qt.LeftButton, pos=view.mapFromScene(item.sceneBoundingRect().center())
    )


def type_name(widget, name):
    widget.name_box.lineEdit().setText(name)
    QTest.keyClick(widget.name_box, Qt.Key_Return)


def test_a_cluster_lists_its_documents_most_typical_first(bench, explorer):
    assert set(shown(bench).names) == NAMES
    explorer.show()
    cluster = shown(bench).names.index("space station")
    click(
        explorer.map_view,
        next(item for item, own, *_ in explorer.map_view.parts if own == (cluster,)),
    )
    bench.settle()
    selected = bench.output(EXPLORER, "Selected Data")
    assert set(selected.documents) == set(TEXTS[20:])
    assert (np.diff(clustering(selected).strengths[:, cluster]) <= 0).all()
    assert any(text in explorer.heading.toPlainText() for text in TEXTS[20:])
    explorer.search.setText("MÔON")
    bench.settle()
    assert (
        len(bench.output(EXPLORER, "Selected Data")) == len(explorer.document_view.shown_rows) == 3
    )


def test_an_intersection_shows_why_its_document_is_in_both(bench, explorer):
    explorer.show()
    explorer.tabs.setCurrentIndex(1)
    before = bench.output(EXPLORER, "Data")
    click(explorer.upset_view, explorer.upset_view.parts[-1][0])
    bench.settle()
    assert bench.output(EXPLORER, "Selected Data").documents == [BOTH]
    assert bench.output(EXPLORER, "Data") is before
    explored = explorer.listing.explored
    pulls = explored.overview.pulls(BOTH, 30, np.arange(3))
    towards = {BOTH[p.start : p.end]: explored.clustering.names[p.cluster] for p in pulls}
    assert (towards["coach"], towards["flour"]) == ("football team", "chocolate cake")
    assert "space station (not in it)" in explorer.document_text.toPlainText()


@pytest.mark.parametrize("count", [3, 100])
def test_labels_never_collide(bench, count):
    random = np.random.default_rng(0)
    names = [f"{n} " + "WIDE Wörds 足球 " * (n % 6) for n in range(count)]
    labels = [f"{names[row % count]};{random.choice(names)}" for row in range(600)]
    widget = bench.run(EXPLORER, table(TEXTS * 20, labels=labels))
    kinds = QGraphicsSimpleTextItem, QGraphicsEllipseItem
    boxes = [
        item.sceneBoundingRect().adjusted(0.6, 0.6, -0.6, -0.6)
        for item in widget.map_view.items()
        if isinstance(item, kinds)
    ]
    assert len(boxes) >= 2 * count
    links = widget.listing.explored.cluster_map.links
    assert len({end for link in links for end in (link.first, link.second)}) == count
    assert not any(first.intersects(second) for first, second in combinations(boxes, 2))


def test_edits_reach_the_output_and_new_documents_and_can_be_undone(bench, explorer):
    original, colors = shown(bench), explorer.listing.explored.colors
    pick(bench, "space station")
    type_name(explorer, "Space")
    pick(bench, "football team", "chocolate cake")
    explorer.buttons["Merge"].click()
    assert shown(bench).sizes.tolist() == [21, 10]
    assert len(bench.output(EXPLORER, "Selected Data")) == 21  # the merger is selected
    assert shown(bench).names[1] == "Space"
    assert shown(bench).colors == [colors[0], colors[2]]
    pick(bench, shown(bench).names[0])
    explorer.buttons["Split"].click()
    assert groups(shown(bench).memberships[:30]) == true_groups()
    pick(bench, "Space")
    explorer.buttons["Discard"].click()
    assert set(shown(bench).names) == NAMES - {"space station"}
    assert str(bench.output(EXPLORER, "Data")[25]["Fit"]) == "no cluster"
    again = table([*TEXTS, BOTH]).transform(bench.output(EXPLORER, "Data").domain)
    assert np.array_equal(clustering(again).memberships, shown(bench).memberships)
    for _ in range(4):
        explorer.buttons["Undo"].click()
    assert shown(bench).names == original.names
    explorer.buttons["Redo"].click()
    assert "Space" in shown(bench).names


def test_a_runner_up_can_be_picked_but_no_name_twice(bench, explorer):
    pick(bench, "space station")
    runner_up = explorer.name_box.itemText(1)
    explorer.name_box.textActivated.emit(runner_up)
    assert runner_up in shown(bench).names
    type_name(explorer, "football team")
    assert "Another cluster" in messages(explorer)
    assert len(explorer.edits) == 1


def test_a_typed_name_follows_its_documents_or_is_set_aside(bench):
    widget = bench.run(EXPLORER, table(Cluster=[f"C{label + 1}" for label in LABELS]))
    pick(bench, "space station")
    type_name(widget, "Space")
    bench.send(
        "input",
        table([f"{text}\n" for text in TEXTS[::-1]], Cluster=[f"C{label + 1}" for label in LABELS]),
    )
    assert shown(bench).names[0] == "Space"
    bench.send("input", table(Cluster=[f"C{row % 3 + 1}" for row in range(30)]))
    assert "Space" not in shown(bench).names
    assert "Set aside" in messages(widget)
    assert 'the name "Space"' in messages(widget)
    bench.send("input", table(Cluster=[f"C{label + 1}" for label in LABELS]))
    assert shown(bench).names[2] == "Space"
    assert not messages(widget)


def test_clusters_of_measurements_can_be_explored_and_split(bench):
    widget = bench.run(EXPLORER, bench.result(OKM, Table("iris"), n_clusters=2))
    pick(bench, "C1")
    assert "sepal length" in widget.document_text.toPlainText()
    widget.edit("split")
    assert len(set(shown(bench).names)) == 3


def test_the_exported_page_works_in_a_browser_and_keeps_markup_as_text(bench, tmp_path):
    hostile = (
        "</script><script>window.broken = 1</script><img src=x onerror='window.broken = 1'> $title"
    )
    widget = bench.run(EXPLORER, table([f"{TEXTS[0]} {hostile}", *TEXTS[1:]], subject=LABELS))
    widget.select([0])
    type_name(widget, "<b>x</b> =1+1")
    widget.export(str(tmp_path / "page.html"))
    bench.settle()
    browser, answers = QWebEngineView(), []
    page = browser.page()
    script = """
        document.querySelector('section a').click();
        const search = document.getElementById('search');
        const listed = document.querySelectorAll('article').length;
        search.value = 'onerror';
        search.dispatchEvent(new Event('input'));
        JSON.stringify([document.querySelector('section a').textContent, listed,
            document.querySelector('article p').textContent, window.broken || 0,
            document.querySelectorAll('img, section b, [src], link').length])
    """
    page.loadFinished.connect(lambda _: page.runJavaScript(script, answers.append))
    page.load(QUrl.fromLocalFile(str(tmp_path / "page.html")))
    wait_for(lambda: answers, 120)
    assert json.loads(answers[0]) == ["<b>x</b> =1+1", 10, f"{TEXTS[0]} {hostile}", 0, 0]
    browser.deleteLater()
    widget.export(str(tmp_path / "no folder" / "page.html"))
    bench.settle()
    assert "could not be written" in messages(widget)
