"""The workbook, and the page in a real browser."""

from dataclasses import replace

import numpy as np
import pytest
from openpyxl import load_workbook

from orangecontrib.textclustering import InputError, cluster_documents
from orangecontrib.textclustering.__main__ import main
from orangecontrib.textclustering.analysis.groups import Groups
from orangecontrib.textclustering.base.progress import silent
from orangecontrib.textclustering.export.content import Report
from orangecontrib.textclustering.export.writing import export
from tests.browser import Browser
from tests.samples import BOTH, LABELS, TEXTS, posts
from tests.test_command_line import save

HOSTILE = "</script><img src=x onerror='window.broken = 1'> $title"
MORE = [BOTH, f"{TEXTS[0]} {HOSTILE}", "My pin won’t work", "Shopping"]


@pytest.fixture(scope="module")
def report():
    found = cluster_documents([*TEXTS, *MORE], 3)
    return Report.of("A <b>title</b>", found.rename(0, "<b>x</b> =1+1").placement, {}, silent)


def test_the_workbook_keeps_the_users_cells_and_has_each_cluster(tmp_path):
    rows = [
        [f"{row:03}", text, "=1+1", row / 2, f"g{LABELS[row % 30]}"]
        for row, text in enumerate([*TEXTS, BOTH])
    ]
    path = save(tmp_path / "a.csv", [["id", "answer", "note", "score", "team"], *rows])
    assert main([path, "--export", str(tmp_path / "a.xlsx"), "--group", "team"]) == 0
    book = load_workbook(tmp_path / "a.xlsx")
    assert book.sheetnames == [
        "Documents",
        "Clusters",
        "Charts",
        "Groups",
        "Group counts",
        "Findings",
        "Memberships",
        "Method",
    ]
    headings, *cells = book["Documents"].values
    assert [list(row[:5]) for row in cells] == rows
    assert book["Documents"]["C2"].data_type == "s"
    assert headings[5] == "Clusters"
    assert cells[30][5].split("; ") == [
        h for h, flag in zip(headings[6:], cells[30][6:], strict=True) if flag
    ]
    assert [row[2] for row in book["Clusters"].values][1:5] == [11, 11, 10, 0]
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
    quotes = {quote.text for own in report.quotes.values() for quote in own}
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
        browser.search("title")
        assert HOSTILE in browser("list.textContent")
        assert browser("document.querySelectorAll('img, [src], link, h1 b').length") == 0
        browser.search("")
        browser.press(".bars a")
        browser.until(f"count.textContent == '{report.top.sizes[0]} documents'")
        browser.loading(browser.view.reload)
        assert browser("[count.textContent, filters.textContent]") == [
            f"{report.top.sizes[0]} documents",
            "in <b>x</b> =1+1 ",
        ]
        browser("document.querySelector('[href=\"#c=none\"]').click()")
        browser.until("list.textContent.includes('Shopping')")
        browser("history.back()")
        browser.until(f"count.textContent == '{report.top.sizes[0]} documents'")


@pytest.mark.parametrize(
    "pages", [3, pytest.param(2, marks=pytest.mark.xfail(reason="the quotes take a third"))]
)
def test_a_large_report_prints_on_a_few_pages(tmp_path, pages):
    texts, labels = posts(each=200)
    found = Report.of("Posts", cluster_documents(texts, 30).placement, {}, silent)
    groups = Groups.of_categories("group", list("abc"), labels.astype(np.float64))
    export(replace(found, groups=groups), tmp_path / "a.html", full_texts=True)
    with Browser(tmp_path / "a.html") as browser:
        printed = bytes(browser.answer(browser.view.page().printToPdf))
    assert 1 <= printed.count(b"/Type /Page\n") <= pages


def test_a_number_gets_each_clusters_mean_in_the_workbook_and_on_the_page(report, tmp_path):
    values = np.arange(len(report.top.memberships), dtype=float)
    rated = replace(report, groups=Groups.of_numbers("rating", values))
    for name in ("a.xlsx", "a.html"):
        export(rated, tmp_path / name, False, silent)
    means = [values[members].mean() for members in report.top.memberships.T]
    rows = list(load_workbook(tmp_path / "a.xlsx")["Means"].values)[1:5]
    assert [row[1] for row in rows] == pytest.approx([values.mean(), *means])
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert all(f">{mean:.2f}" in page for mean in means)
