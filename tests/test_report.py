"""The workbook, and the page in a real browser."""

import json
from dataclasses import replace

import numpy as np
import pytest
from AnyQt.QtCore import Qt, QUrl
from AnyQt.QtTest import QTest
from AnyQt.QtWebEngineWidgets import QWebEngineSettings, QWebEngineView
from openpyxl import load_workbook

from orangecontrib.textclustering import InputError, cluster_documents
from orangecontrib.textclustering.__main__ import main
from orangecontrib.textclustering.base.progress import silent
from orangecontrib.textclustering.review.groups import Groups
from orangecontrib.textclustering.review.report import Report, export
from tests.samples import BOTH, LABELS, TEXTS, posts
from tests.test_command_line import save
from tools.canvas import wait_for

HOSTILE = "</script><img src=x onerror='window.broken = 1'> $title"
MORE = [BOTH, f"{TEXTS[0]} {HOSTILE}", "My pin won’t work", "Shopping"]


@pytest.fixture(scope="module")
def report():
    found = cluster_documents([*TEXTS, *MORE], 3)
    return Report.of("A <b>title</b>", found.rename(0, "<b>x</b> =1+1"), {}, silent)


class Browser:
    def __init__(self, path, width=1000, scripts=True):
        self.view = QWebEngineView()
        self.view.page().settings().setAttribute(QWebEngineSettings.JavascriptEnabled, scripts)
        self.view.resize(width, 700)
        self.view.show()
        self.loading(lambda: self.view.load(QUrl.fromLocalFile(str(path))))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.view.close()
        self.view.deleteLater()

    def loading(self, action):
        done = []
        self.view.loadFinished.connect(done.append)
        action()
        wait_for(lambda: done, 120)

    def answer(self, ask):
        answers = []
        ask(answers.append)
        wait_for(lambda: answers, 120)
        return answers[0]

    def __call__(self, script):
        code = f"JSON.stringify(({script}) ?? null)"
        return json.loads(self.answer(lambda then: self.view.page().runJavaScript(code, 1, then)))

    def until(self, script):
        wait_for(lambda: self(script), 30)

    def search(self, query):
        self(f"(search.value = {json.dumps(query)}, search.dispatchEvent(new Event('input')))")
        return self("document.querySelectorAll('article').length")


def test_the_workbook_keeps_the_users_cells_and_has_each_cluster(tmp_path):
    rows = [
        [f"{row:03}", text, "=1+1", row / 2, f"g{LABELS[row % 30]}"]
        for row, text in enumerate([*TEXTS, BOTH])
    ]
    path = save(tmp_path / "a.csv", [["id", "answer", "note", "score", "team"], *rows])
    assert main([path, "--export", str(tmp_path / "a.xlsx"), "--group", "team"]) == 0
    book = load_workbook(tmp_path / "a.xlsx")
    assert book.sheetnames == ["Documents", "Clusters", "Groups", "Method"]
    headings, *cells = book["Documents"].values
    assert [list(row[:5]) for row in cells] == rows
    assert book["Documents"]["C2"].data_type == "s"
    assert headings[5] == "Clusters"
    assert cells[30][5].split("; ") == [
        h for h, flag in zip(headings[6:], cells[30][6:], strict=True) if flag
    ]
    assert [row[2] for row in book["Clusters"].values][1:] == [11, 11, 10, 0]
    assert "random_state: 0" in dict(book["Method"].values)["Settings"]


def test_what_excel_cannot_hold_gets_a_message_and_the_older_file_stays(tmp_path, report):
    (tmp_path / "a.xlsx").write_bytes(b"older")
    with pytest.raises(InputError, match='Row 34 of "text" has 40,000'):
        export(
            replace(report, columns=[("text", ["a"] * 33 + ["a" * 40_000])]), tmp_path / "a.xlsx"
        )
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"older"]


def test_the_summary_holds_no_text_but_its_quotes_and_needs_no_script(tmp_path, report):
    export(report, tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    quotes = {quote for own in report.quotes.values() for quote in own}
    assert {text for text in TEXTS if text in page} <= quotes
    assert "<script" not in page
    export(report, tmp_path / "a.html", full_texts=True)
    with Browser(tmp_path / "a.html", scripts=False) as browser:
        text = browser.answer(browser.view.page().toPlainText)
    assert all(
        part in text
        for part in (
            "A <b>title</b>",
            "<b>x</b> =1+1",
            f"{report.top.sizes[0]} · ",
            "more than 100%",
        )
    )


def test_the_full_page_searches_filters_and_goes_back(tmp_path, report):
    export(report, tmp_path / "a.html", full_texts=True)
    with Browser(tmp_path / "a.html", width=320) as browser:
        assert browser("document.documentElement.scrollWidth <= innerWidth")
        found = [
            browser.search(q) for q in ("pin", "won't", "Telescopes -moon", '"hot ovens" OR cargo')
        ]
        assert found == [1, 1, 1, 2]
        assert browser("[...document.querySelectorAll('mark')].map(m => m.textContent)") == [
            "hot oven",
            "cargo",
        ]
        browser.search("onerror")
        assert HOSTILE in browser("list.textContent")
        assert browser("document.querySelectorAll('img, [src], link, h1 b').length") == 0
        browser("document.querySelector('.bars a').focus()")
        QTest.keyClick(browser.view.focusProxy(), Qt.Key_Return)
        browser.until(
            f"count.textContent == '{report.top.sizes[0]} documents'"
        )  # the search is not left over
        browser.loading(browser.view.reload)
        assert browser("[count.textContent, filters.textContent]") == [
            f"{report.top.sizes[0]} documents",
            "in <b>x</b> =1+1 ×",
        ]
        browser("document.querySelector('[href=\"#c=none\"]').click()")
        browser.until("list.textContent.includes('Shopping')")
        browser("history.back()")
        browser.until(f"count.textContent == '{report.top.sizes[0]} documents'")


def test_a_large_report_prints_on_two_pages(tmp_path):
    texts, labels = posts(each=200)
    found = Report.of("Posts", cluster_documents(texts, 30), {}, silent)
    groups = Groups.of_categories("group", list("abc"), labels.astype(np.float64))
    export(replace(found, groups=groups), tmp_path / "a.html", full_texts=True)
    with Browser(tmp_path / "a.html") as browser:
        printed = bytes(browser.answer(browser.view.page().printToPdf))
    assert 1 <= printed.count(b"/Type /Page\n") <= 2


def test_a_number_gets_each_clusters_mean_in_the_workbook_and_on_the_page(report, tmp_path):
    values = np.arange(len(report.top.memberships), dtype=float)
    rated = replace(report, groups=Groups.of_numbers("rating", values))
    for name in ("a.xlsx", "a.html"):
        export(rated, tmp_path / name, False, silent)
    means = [values[members].mean() for members in report.top.memberships.T]
    rows = list(load_workbook(tmp_path / "a.xlsx")["Means"].values)[1:]
    assert [row[1] for row in rows] == pytest.approx([values.mean(), *means])
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert all(f"<td>{mean:.2f}" in page for mean in means)
