"""What a reader does with the exported page, in a real browser."""

import re
from dataclasses import replace

import numpy as np
import pytest
from bs4 import BeautifulSoup

from orangecontrib.textclustering import cluster_documents
from orangecontrib.textclustering.analysis.groups import Groups
from orangecontrib.textclustering.base.progress import silent
from orangecontrib.textclustering.base.wording import percent
from orangecontrib.textclustering.export.content import Report
from orangecontrib.textclustering.export.entries import list_entries
from orangecontrib.textclustering.export.writing import export
from orangecontrib.textclustering.result import ClusteredDocuments
from tests.browser import Browser
from tests.samples import BOTH, LABELS, TEXTS, posts

#: Eight waves of answers. Those on football come from the North, but for the first wave.
ANSWERS = [f"{text[:-1]} in week{wave}." for wave in range(8) for text in TEXTS] + [BOTH]
IS_NORTH = np.append(np.tile(LABELS == 0, 8) & (np.arange(240) >= 30), False)
REGIONS = ["North", *(f"Southern district {letter}" for letter in "ABCDEF")]
ODD = [
    "The parking was full",
    "A long wait",
    "Tea or coffee and cake",
    "Loved it 👍🏽👍🏽",
    "Thanks ❤️ 🇩🇪",
    "So so 👨‍👩‍👧 👎",
    "Photo-\nvoltaic panels and an e\u2011mail",
    "My email to the U.S. office",
    "Soft\u00adware from Booking.com, v2.1 in C++",
    "We sat by the river. Bank staff waved",
    "The <b>river</b> bank flooded",
    "See https://example.org/parking for 1,250.5",
    "停车很难",
    "Amazon.de lost it, again",
]
QUERIES = [
    *("parking or wait", "parking OR wait", "tea and cake", '"tea or coffee"', "or", "wait or"),
    *(
        "👍",
        "👍🏿",
        "❤",
        "🇩🇪",
        "👨‍👩‍👧",
        "👨",
        "👍 or 👎",
        "photovoltaic",
        "voltaic",
        "photo-voltaic",
    ),
    *("email", "e-mail", "US", "software", "booking.com", "booking", "v2.1", "c++", '"river bank"'),
    *("river -staff", "b", "parking", "1,250.5", "停车", "€", "NOT the"),
    *("amazon.de", '"lost it, again"', '"river. bank"', "(parking)"),
]


@pytest.fixture(scope="module")
def report():
    regions = np.where(IS_NORTH, 0, 1 + np.arange(len(ANSWERS)) // 30 % 6)
    groups = Groups.of_categories("region", REGIONS, regions * 1.0)
    return replace(
        Report.of("Answers", cluster_documents(ANSWERS, 3).placement, {}, silent), groups=groups
    )


@pytest.fixture
def opened(report, tmp_path):
    def open_page(own=report, full_texts=True, **options):
        export(own, tmp_path / "page.html", full_texts)
        return Browser(tmp_path / "page.html", **options)

    return open_page


def test_the_page_finds_what_explorer_finds(opened):
    result = cluster_documents([*ODD, *TEXTS[:10]], 2)
    expected = {query: np.flatnonzero(result.search(query)).tolist() for query in QUERIES}
    assert [expected[q] for q in ("parking or wait", "👍", "photovoltaic")] == [[0, 1], [3], [6]]
    assert expected["booking"] == expected["booking.com"] != []
    assert [expected[q] for q in ("amazon.de", '"lost it, again"')] == [[13], [13]]
    with opened(Report.of("Odd", result.placement, {}, silent)) as browser:
        found = {query: (browser.search(query), browser.rows())[1] for query in QUERIES}
        assert found == expected
        browser.search("photovoltaic or 👎")
        marked = browser("[...document.querySelectorAll('mark')].map(m => m.textContent)")
    assert marked == ["👎", "Photo-\nvoltaic"]


def test_a_reload_after_show_more_keeps_the_place(opened):
    top = "Math.round(list.children[70].getBoundingClientRect().top)"
    with opened() as browser:
        browser.press('[href="#c=all"]')
        browser.until("!documents.hidden")
        browser("(more.click(), more.click(), list.children[70].scrollIntoView())")
        browser.loading(browser.view.reload)
        assert browser.rows() == list(range(90))
        assert abs(browser(top)) <= 1


@pytest.mark.parametrize("link", [".bars li:nth-child(2) a", "#cards h3 a", "#findings a"])
def test_after_back_the_focus_is_on_the_link_that_was_followed(opened, link):
    with opened() as browser:
        browser.press(link)
        browser.until("document.activeElement.id == 'documents'")
        browser("history.back()")
        browser.until("documents.hidden")
        assert browser(f"document.activeElement == document.querySelector('{link}')")
        assert 0 <= browser("document.activeElement.getBoundingClientRect().top") < 700


def test_the_counts_of_a_search_are_those_of_the_lists_that_they_open(opened, report):
    football = report.top.memberships[0].argmax()
    with opened() as browser:
        places = [cluster.id for cluster in report.tops]
        browser.press(f'[data-cluster="{places[football]}"] a')
        browser.until("!documents.hidden")
        browser.search("coach or flour")
        hits = report.result.search("coach or flour") & report.top.memberships[:, football]
        for cluster, members in zip(places, report.top.memberships.T, strict=True):
            bar, count = (
                f"document.querySelector('[data-cluster=\"{cluster}\"]')",
                sum(hits & members),
            )
            assert browser(f"{bar}.querySelector('.hits').textContent") == f"{count} found"
            browser(f"{bar}.querySelector('a').click()")
            assert sorted(browser.rows()) == np.flatnonzero(hits & members).tolist()
            assert browser("search.value") == "coach or flour"
            browser("(addEventListener('popstate', () => document.title = 'back'), history.back())")
            browser.until("document.title == 'back' && (document.title = 'on')")


def test_at_320_pixels_every_share_is_in_sight_with_its_row_and_its_group(opened):
    with opened(full_texts=False, width=320) as browser:
        cells = browser(
            "[...document.querySelectorAll('tbody :is(th, td)')].map((cell) => ["
            "cell.getBoundingClientRect().right, getComputedStyle(cell, '::before').content])"
        )
        assert browser("document.documentElement.scrollWidth <= innerWidth")
    assert all(0 < right <= 320 for right, _ in cells)
    assert all(sum(region in label for _, label in cells) == 4 for region in REGIONS)


@pytest.mark.parametrize("width", [320, 1000])
def test_a_finding_about_a_group_is_on_the_first_screen_with_its_own_quotes(opened, width):
    item = (
        "[...findings.children].find((each) => each.textContent.includes('more common in North'))"
    )
    with opened(width=width) as browser:
        assert browser(f"{item}.querySelector('blockquote').getBoundingClientRect().bottom") < 700
        quotes = browser(f"[...{item}.querySelectorAll('blockquote')].map((q) => q.textContent)")
        assert len(quotes) == 3
        northern = [ANSWERS[row] for row in np.flatnonzero(IS_NORTH)]
        assert all(any(quote in text for text in northern) for quote in quotes)
        browser(f"({item}.querySelector('a').click(), more.click(), more.click())")
        assert sorted(browser.rows()) == np.flatnonzero(IS_NORTH).tolist()


def test_a_quote_is_the_passage_that_is_about_its_cluster():
    texts = [f"{TEXTS[row]} {TEXTS[(row + 13) % 30]}" for row in (4, 5, 6, 14, 15, 16, 24, 25, 26)]
    short = [text for row, text in enumerate(TEXTS) if row % 10 < 4]
    result = cluster_documents([*short, *texts], 3)
    quoters, is_long = Report.of("T", result.placement, {}, silent).quoters, np.arange(21) >= 12
    for subject in range(3):
        own = TEXTS[10 * subject : 10 * subject + 10]
        quotes = quoters[result.ids[result.strongest[4 * subject]]].best(is_long, 3)
        assert len(quotes) == 3
        assert all(is_long[q.row] and any(q.text in text for text in own) for q in quotes)


def test_a_page_has_the_quotes_that_explorer_shows(report):
    shown = [
        [quote.text for quote in each.quotes]
        for each in ClusteredDocuments(report.result).descriptions
    ]
    assert [[quote.text for quote in report.quotes[id_]] for id_ in report.result.ids] == shown


def test_quotes_are_full_and_varied_sentences():
    scraps = [
        "Parking.",
        "More parking.",
        "Parking, parking.",
        "and the parking costs too much money",
    ]
    twins = ["Parking costs far too much money here.", "Parking costs far too much money today."]
    others = ["The parking spaces are too narrow for a van.", "Parking is always full by nine."]
    result = cluster_documents([*scraps, *twins, *others, *TEXTS[:10]], 2, known={"Parking": []})
    found = Report.of("T", result.placement, {}, silent).quotes[result.cluster("Parking").id]
    quotes = [quote.text for quote in found]
    assert (len(set(quotes) & set(twins)), set(quotes) - set(twins)) == (1, set(others))


def test_what_is_printed_is_true(opened):
    texts, labels = posts()
    groups = Groups.of_categories("group", list("abc"), labels * 1.0)
    report = replace(
        Report.of("Posts", cluster_documents(texts, 28).placement, {}, silent), groups=groups
    )
    assert len(report.tops) > 24
    with opened(report, width=700) as browser:
        browser.press('[href="#c=all"]')
        browser.until("!documents.hidden")
        text = browser.printed()
        bars = browser(
            "[...document.querySelectorAll('ol.bars a')].map((a) => a.checkVisibility())"
        )
        assert browser("document.querySelector('table').getBoundingClientRect().right") <= 700
    assert bars == [True] * len(report.tops)
    assert len(re.findall("% [▲▼]", text)) == np.count_nonzero(report.by_group.marks) > 0
    assert "The first 30 of 180 are listed." in text
    assert " ".join(texts[29].split()) in " ".join(text.split())
    assert "Show more" not in text


def test_the_lists_leave_out_what_the_base_leaves_out(opened):
    result = cluster_documents([*TEXTS, "", "n/a", "No comment"], 3)
    weights = np.append(0, np.ones(32))
    report = replace(
        Report.of("T", result.placement, {}, silent), weights=weights, without_non_answers=True
    )
    with opened(report) as browser:
        assert "Base: 29 documents, without 3 non-answers and 1 with no" in browser.printed()
        for bar in range(browser("document.querySelectorAll('.bars li').length")):
            own = f"document.querySelectorAll('.bars li')[{bar}]"
            browser(f"{own}.querySelector('a').click()")
            assert browser(f"parseInt({own}.querySelector('.n').textContent)") == len(
                browser.rows()
            )
            assert not {0, 30, 31, 32} & set(browser.rows())


@pytest.fixture(scope="module")
def forty():
    """Each of forty things is in fewer texts than the one before, and the last draws complaints."""
    things = [
        f"{first}{second}"
        for first in ("bar", "cor", "dun", "fel", "gim")
        for second in ("ab", "ek", "im", "ol", "ut", "yn", "ax", "oz")
    ]
    texts = [
        f"The {thing} was lovely" for place, thing in enumerate(things) for _ in range(45 - place)
    ]
    texts += [f"The {things[-1]} was filthy, and the worst that I have seen in years."]
    known = {f"{thing.capitalize()} and the like": [thing] for thing in things}
    result = cluster_documents(texts, 40, known=known).with_tones(meaning=False)
    groups = Groups.of_categories("side", ["a", "b"], np.arange(len(texts)) % 2 * 1.0)
    return replace(
        Report.of("What people said of forty things", result.placement, {}, silent), groups=groups
    )


@pytest.mark.parametrize("full_texts", [False, True])
@pytest.mark.parametrize(("width", "n_bars"), [(1200, 12), (800, 6), (360, 3)])
def test_the_first_screen_has_the_largest_clusters_and_the_main_complaint(
    opened, forty, width, n_bars, full_texts
):
    complaint = "findings.querySelector('li')"
    with opened(forty, full_texts, width=width, height=650) as browser:
        assert "“Gimoz and the like” draws the most complaints" in browser(f"{complaint}.innerText")
        for element in (complaint, f"document.querySelectorAll('.bars li')[{n_bars - 1}]"):
            assert browser(f"{element}.getBoundingClientRect().bottom") <= 650


def test_small_clusters_are_folded_together_with_no_script_and_are_printed(opened, forty):
    names, rows = forty.top.names, "tbody:not(.base) th"
    assert (np.diff(forty.top.sizes) <= 0).all()
    with opened(forty, full_texts=False) as browser:
        assert browser("document.scripts.length") == 0
        assert browser.visible("ol.bars a") == browser.visible(rows) == names[:12]
        assert browser.visible("#shares summary")[0].startswith("28 smaller clusters, together")
        browser.press("#shares summary")
        browser.until("shares.querySelector('details').open")
        assert browser.visible("ol.bars a") == names
        browser.printed()
        assert browser.visible(rows) == names


def test_a_few_keys_bring_up_any_cluster_with_no_script(opened, forty):
    with opened(forty, full_texts=False, height=650) as browser:
        assert browser("document.querySelector('a, summary, select, input').id") == "pick"
        browser("pick.focus()")
        browser.type("gimy")
        browser.until("pick.selectedOptions[0].text.startsWith('Gimy')")
        assert browser.visible("h3 a") == ["Gimyn and the like"]
        assert browser("cards.getBoundingClientRect().bottom") < 650
        browser.printed()
        assert browser.visible("h3 a") == forty.top.names


def test_an_overlap_has_a_quote_of_a_document_in_both_which_the_review_lists(opened):
    texts = [*TEXTS, "The coach praised the football striker. Bake a chocolate cake."]
    report = Report.of("T", cluster_documents(TEXTS, 3).on(texts).placement, {}, silent)
    with opened(report, full_texts=False) as browser:
        quotes = browser.visible("#overlaps blockquote")
    assert " ".join(sorted(quotes, key=texts[-1].index)) == texts[-1]
    [entry] = (each for each in list_entries(report) if "overlaps" in each.label)
    assert [each.text for each in entry.children] == quotes
    with opened(replace(report, removed=frozenset(quotes)), full_texts=False) as browser:
        assert browser.visible("#overlaps blockquote") == []


@pytest.mark.parametrize("name", ["Forensic", "Psychotherapeutic"])
def test_the_printed_table_has_whole_words_and_fits_the_paper(opened, report, name):
    names = [f"{name} {letter}" for letter in "ABCDEFGHIJKL"]
    groups = Groups.of_categories("service", names, np.arange(len(ANSWERS)) % 12 * 1.0)
    lines_of_a_word = f"""[...document.querySelectorAll('thead span')].map((heading) => {{
        const range = new Range();
        range.setStart(heading.firstChild, 0);
        range.setEnd(heading.firstChild, {len(name)});
        return range.getClientRects().length;
    }})"""
    with opened(replace(report, groups=groups), width=700) as browser:
        browser.printed()
        assert browser(lines_of_a_word) == [1] * 12
        assert browser("document.querySelector('table').getBoundingClientRect().right") <= 700


def test_a_table_of_thirty_days_has_its_lines_and_fits_the_paper(opened, report):
    days = Groups.of_times("day", 86_400.0 * (np.arange(len(ANSWERS)) % 30))
    with opened(replace(report, groups=days), width=700) as browser:
        assert browser.printed().count("%") > 90
        assert len(browser.visible("svg.line")) == 3
        assert browser("document.documentElement.scrollWidth <= innerWidth")


def test_tiny_groups_are_pooled_or_else_left_out(opened, report):
    def table(sizes):
        codes = np.repeat(np.arange(len(sizes)), sizes) * 1.0
        groups = Groups.of_categories("ward", list("ABCDE"[: len(sizes)]), codes)
        with opened(replace(report, groups=groups)) as browser:
            rows = browser.visible("tbody:not(.base) tr:first-child td")
            return browser.visible("thead th, .base td"), rows, browser.printed()

    headings, shares, _ = table([120, 109, 1, 5, 6])
    assert headings == ["A", "B", "Small groups, pooled", "120", "109", "12"]
    assert shares[2] == percent(report.top.memberships[-12:, 0].mean())
    headings, _, text = table([120, 120, 1])
    assert headings == ["A", "B", "120", "120"]
    assert "Small groups with 1 document in all are not shown." in text


def test_show_more_by_keyboard_goes_to_the_first_new_document(opened):
    with opened() as browser:
        browser.press('[href="#c=all"]')
        browser.until("!documents.hidden")
        browser.press("#more")
        browser.until("list.children.length == 60")
        assert browser("document.activeElement == list.children[30]")


def test_without_scripts_the_full_page_says_so_and_has_no_dead_link(opened):
    with opened(scripts=False) as browser:
        text = browser.answer(browser.view.page().toPlainText)
        page = BeautifulSoup(browser.answer(browser.view.page().toHtml), "html.parser")
    assert ("Scripts are off" in text, "Read " in text, "All documents" in text) == (
        True,
        False,
        False,
    )
    links = [link["href"] for link in page.select("a[href]")]
    assert links
    assert all(page.find(id=link[1:]) for link in links)
    with opened() as browser:
        assert "Scripts are off" not in browser("document.body.innerText")
