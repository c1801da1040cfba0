"""Measured shares and tones, in the workbook, on the page and on the command line."""

import json
from dataclasses import replace

import numpy as np
import pytest
from openpyxl import load_workbook

from orangecontrib.textclustering import cluster_documents
from orangecontrib.textclustering.__main__ import main
from orangecontrib.textclustering.analysis.groups import Groups
from orangecontrib.textclustering.base.progress import silent
from orangecontrib.textclustering.base.wording import percent
from orangecontrib.textclustering.clusters.tones import JUDGED_BY_PROGRAM
from orangecontrib.textclustering.export.content import Report
from orangecontrib.textclustering.export.entries import list_entries
from orangecontrib.textclustering.export.writing import export
from tests.browser import Browser
from tests.samples import TEXTS
from tests.test_command_line import save

PRAISE = [f"The food was {word} that evening." for word in ("delicious", "excellent", "wonderful")]
COMPLAINTS = [f"The waiter was {word} to us." for word in ("rude", "horrible", "awful", "nasty")]
REVIEWS = [*PRAISE, *COMPLAINTS, "The food was superb. The waiter was dreadful."]
KNOWN = {"Food": ["food"], "Waiter": ["waiter"]}


def exports(report, folder):
    for name in ("a.xlsx", "a.html"):
        export(report, folder / name, full_texts=True)
    book = load_workbook(folder / "a.xlsx")
    headings, *rows = book["Clusters"].values
    clusters = {row[0]: dict(zip(headings, row, strict=True)) for row in rows}
    return book, clusters, (folder / "a.html").read_text(encoding="utf-8")


def test_measured_shares_are_exported_while_they_hold(tmp_path):
    result = cluster_documents(TEXTS, 3)
    _, clusters, page = exports(Report.of("T", result.placement, {}, silent), tmp_path)
    assert "The counts have not been checked." in clusters
    assert "The counts have not been checked." in page.partition("Main findings")[0]

    weights, rows = 1 + np.arange(30) % 3, result.to_measure(20).tolist()
    answers = {row: [result.names[result.strongest[row] if row % 5 else 0]] for row in rows}
    measured = result.check(answers, measure=True)
    report = replace(Report.of("T", measured.placement, {}, silent), weights=weights)
    _, clusters, page = exports(report, tmp_path)
    headings = ["Share", "Corrected share", "From (95%)", "To (95%)", "Precision", "Recall"]
    for name, own in measured.shares(weights).iterrows():
        expected = own[["share", "corrected", "low", "high", "precision", "recall"]].tolist()
        cells = np.array([clusters[name][heading] for heading in headings], float)
        assert cells == pytest.approx(expected, nan_ok=True)
        assert f"Measured range: {percent(own.low)} to {percent(own.high)}" in page

    _, clusters, page = exports(
        Report.of("T", measured.on(TEXTS[:1] + REVIEWS).placement, {}, silent), tmp_path
    )
    assert all(clusters[name]["Corrected share"] is None for name in result.names)
    assert ("out of date" in page, "Measured range" in page) == (True, False)


def test_an_answer_in_the_sample_holds_in_the_workbook(tmp_path):
    result = cluster_documents(TEXTS, 3).check({0: []}, measure=True)
    book, *_ = exports(Report.of("T", result.placement, {}, silent), tmp_path)
    assert 2 not in [row[0] for row in book["Memberships"].values]


def test_a_cluster_that_was_measured_as_poor_makes_no_finding():
    result = cluster_documents([f"{text} {n}th" for n in "abc" for text in TEXTS], 3)
    poor = result.names[0]
    truth = result.memberships & ((np.arange(90) % 10 == 0)[:, None] | [False, True, True])
    answers = {row: np.array(result.ids)[truth[row]].tolist() for row in result.to_measure(45)}
    findings = Report.of("T", result.check(answers, measure=True).placement, {}, silent).findings
    assert findings
    assert not any(f"“{poor}” is" in each.text for each in findings)


def test_a_whole_document_backs_a_finding_of_complaints_with_its_complaint():
    texts = [
        f"The food and the meal were very nice on that day. But the {thing} was filthy, and awful."
        + " It was a horrible, rude, disgusting place."
        for thing in ("floor", "lift", "door")
    ]
    found = cluster_documents([*texts, "Kind waiter"], 2, known=KNOWN, passages=False).with_tones()
    report = Report.of("T", found.placement, {}, silent)
    [finding] = (each for each in report.findings if each.tone == -1)
    quotes = report.quotes_behind(finding)
    assert quotes
    assert not any("nice" in quote.text for quote in quotes)


def test_a_tie_for_the_most_complaints_is_told():
    texts = ["The food was awful", "Disgusting food", "The waiter was rude", "Awful waiter"]
    report = Report.of(
        "T", cluster_documents(texts, 2, known=KNOWN).with_tones().placement, {}, silent
    )
    [text] = (each.text for each in report.findings if "most complaints" in each.text)
    assert text.endswith("It ties with “Waiter”.")


def test_tones_are_counted_drawn_quoted_and_listed(tmp_path):
    result = cluster_documents(REVIEWS, 2, known=KNOWN).with_tones()
    book, clusters, _ = exports(Report.of("T", result.placement, {}, silent), tmp_path)
    counts = [(clusters[name]["Praise"], clusters[name]["Complaints"]) for name in KNOWN]
    assert counts == [(4, 0), (0, 5)]
    headings, *rows = book["Memberships"].values
    of_last = {row[1]: row[headings.index("Tone")] for row in rows if row[0] == len(REVIEWS) + 1}
    assert of_last == {"Food": "praise", "Waiter": "complaint"}
    item = "[...findings.children].find((each) => each.textContent.includes('most complaints'))"
    with Browser(tmp_path / "a.html") as browser:
        assert browser(f"{item}.textContent").startswith("“Waiter” draws the most complaints: 62%")
        assert "food" not in browser(f"{item}.textContent")
        widths = browser("[...document.querySelectorAll('ol.bars i')].map((i) => i.offsetWidth)")
        assert np.array(widths) / max(widths) == pytest.approx([1, 0, 0, 0, 0, 0.8], abs=0.01)
        browser(f"{item}.querySelector('a').click()")
        assert sorted(browser.rows()) == [3, 4, 5, 6, 7]


def test_the_command_line_gives_tones_only_when_asked(tmp_path, capsys):
    path = save(tmp_path / "a.csv", [["review"], *([text] for text in REVIEWS)])
    known = save(tmp_path / "k.csv", [["name", "keywords"], ["Food", "food"], ["Waiter", "waiter"]])
    arguments = [path, "--known", known, "-k", "2"]
    assert main(arguments) == 0
    assert "praise" not in capsys.readouterr().out
    assert main([*arguments, "--tones"]) == 0
    lines = [line.split() for line in capsys.readouterr().out.splitlines()[2:]]
    assert [line[2:] for line in lines] == [
        ["praise", "complaint", "name"],
        ["4", "0", "Food"],
        ["0", "5", "Waiter"],
    ]
    assert main([*arguments, "--tones", "--json"]) == 0
    food, waiter = json.loads(capsys.readouterr().out)["clusters"]
    assert (food["praise"], waiter["complaint"]) == ([0, 1, 2, 7], [3, 4, 5, 6, 7])


def miscounted():
    """The largest of three clusters is measured as poor, and far smaller than its count."""
    texts = [f"{text} {n}th" for n in "abc" for text in TEXTS] + TEXTS[:5]
    result = cluster_documents(texts, 3)
    poor = result.strongest[0]
    truth = result.memberships.copy()
    truth[np.arange(len(texts)) % 10 > 0, poor] = False
    answers = {row: np.array(result.ids)[truth[row]].tolist() for row in result.to_measure(35)}
    return result.check(answers, measure=True), result.names[poor]


def test_a_share_has_its_range_beside_it_and_a_mark_if_it_lies_outside(tmp_path):
    result, poor = miscounted()
    shares = result.shares()
    assert shares.index[shares.outside].tolist() == [poor]
    _, clusters, _ = exports(Report.of("T", result.placement, {}, silent), tmp_path)
    assert [name for name in result.names if clusters[name]["Count is outside"]] == [poor]
    assert list(clusters[poor])[3:6] == ["Share", "From (95%)", "To (95%)"]
    assert clusters[poor]["Corrected share"] == pytest.approx(shares.corrected[poor])
    own = shares.loc[poor]
    with Browser(tmp_path / "a.html") as browser:
        [bar] = browser.visible(".bars li:has(.outside)")
        [card] = browser.visible("section:has(h3 .outside)")
    figures = f"{own['count']} · {percent(own.share)} ({percent(own.low)}–{percent(own.high)}) !"
    assert " ".join(bar.split()) == f"{poor} {figures}"
    assert "The count is too high." in card


def test_a_poor_cluster_makes_no_finding_about_a_group(tmp_path):
    result, poor = miscounted()
    groups = Groups.of_categories("side", ["a", "b"], result.members(poor) * 1.0)
    report = replace(Report.of("T", result.placement, {}, silent), groups=groups)
    book, _, page = exports(report, tmp_path)
    for text in (page, repr(list(book["Findings"].values))):
        assert ("is more common" in text, f"“{poor}” is" in text) == (True, False)


def test_a_cluster_with_no_subject_is_last_and_the_findings_say_that_they_pass_it_over(tmp_path):
    result = cluster_documents([*REVIEWS, "Awful food"], 2, known=KNOWN).with_tones()
    general = result.placement.model.changed(result.cluster("Waiter").id, kind="general")
    report = Report.of(
        "T", result.on(REVIEWS * 2 + ["Awful food"]).placement.with_model(general), {}, silent
    )
    assert [each.text.partition(":")[0].partition(", with")[0] for each in report.findings] == [
        "Apart from “Waiter”, “Food” draws the most complaints",
        "“Food” draws the most praise",
        "Apart from “Waiter”, “Food” is the largest cluster",
    ]
    _, clusters, _ = exports(report, tmp_path)
    assert list(clusters)[:2] == ["Food", "Waiter"]
    with Browser(tmp_path / "a.html") as browser:
        assert browser.visible("ol.bars a") == browser.visible("h3 a") == ["Food", "Waiter"]


def test_an_export_says_that_a_program_judged_its_tones(tmp_path):
    result = cluster_documents(REVIEWS, 2, known=KNOWN)
    for own in (result, result.with_tones()):
        report = Report.of("T", own.placement, {}, silent)
        book, _, page = exports(report, tmp_path)
        sheets = [repr(list(book[name].values)) for name in ("Clusters", "Findings", "Method")]
        says = {JUDGED_BY_PROGRAM in text for text in (page, report.notices, *sheets)}
        assert says == {own.placement.model.has_tones}


@pytest.mark.parametrize("commoner", ["Complaint", "Praise"])
def test_a_cluster_has_a_labelled_quote_of_each_tone_the_commoner_first(tmp_path, commoner):
    words = {
        "Complaint": ["disgusting", "horrible", "awful"],
        "Praise": ["superb", "excellent", "wonderful"],
    }
    [rarer] = set(words) - {commoner}
    texts = [f"The food was {word}." for word in (words[rarer][0], *words[commoner])]
    result = cluster_documents([*texts, *COMPLAINTS], 2, known=KNOWN).with_tones()
    report = Report.of("T", result.placement, {}, silent)
    _, clusters, _ = exports(report, tmp_path)
    first, second = quotes = clusters["Food"]["Quotes"].split("\n")
    assert first in [f"{commoner}: {text}" for text in texts[1:]]
    assert second == f"{rarer}: {texts[0]}"
    [entry] = (each for each in list_entries(report) if each.text == "Food")
    assert [each.label for each in entry.children[:2]] == quotes
    with Browser(tmp_path / "a.html") as browser:
        browser.printed()
        card = f"#cluster-{result.cluster('Food').id}"
        assert [text.strip() for text in browser.visible(f"{card} figure")] == quotes
        assert len(browser.visible(f"{card} blockquote")) == 2


def test_a_cluster_that_is_poor_under_a_question_makes_no_finding_about_all_questions():
    answers = {question: [f"{text} {n}th" for n in "abc" for text in TEXTS] for question in "AB"}
    result = cluster_documents(answers, 3)
    rows = result.to_measure(100)
    right = {row: np.array(result.ids)[result.memberships[row]].tolist() for row in rows}
    wrong = {row: [id_ for id_ in own if id_ != result.ids[0]] for row, own in right.items()}
    for said, poor in ((right, []), (wrong, result.ids[:1])):
        report = Report.of("T", result.check(said, measure=True).placement, {}, silent)
        assert np.array(report.top.ids)[report.skipped].tolist() == poor
