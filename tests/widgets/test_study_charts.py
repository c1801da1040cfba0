"""A study in Clusters by Group, its slides, and its exports."""

import re
import zipfile
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import xlsxwriter
from AnyQt.QtGui import QImage
from AnyQt.QtWidgets import QApplication, QFileDialog
from openpyxl import load_workbook
from Orange.data import Domain, StringVariable, Table, TimeVariable

from orangecontrib.textclustering import cluster_documents
from orangecontrib.textclustering.__main__ import main
from orangecontrib.textclustering.analysis.charts import chart_of, groups_chart, share_charts
from orangecontrib.textclustering.analysis.groups import ByGroup, Groups
from orangecontrib.textclustering.analysis.nouns import Nouns
from orangecontrib.textclustering.base.clustering import Clustering
from orangecontrib.textclustering.base.progress import silent
from orangecontrib.textclustering.clusters.bases import Base
from orangecontrib.textclustering.clusters.shares import base_of
from orangecontrib.textclustering.export.content import Report
from orangecontrib.textclustering.export.entries import list_entries
from orangecontrib.textclustering.export.excel_charts import add_charts
from orangecontrib.textclustering.export.sheets import Sheets
from orangecontrib.textclustering.export.writing import export
from orangecontrib.textclustering.tables.cluster_columns import write_clustering
from orangecontrib.textclustering.tables.documents import read_documents
from orangecontrib.textclustering.tables.group_columns import read_crossed
from orangecontrib.textclustering.tables.own_cells import own_cells
from orangecontrib.textclustering.text.study import Questions
from orangecontrib.textclustering.widgets.common.slides import slide
from tests.analysis.test_by_group import by_group
from tests.browser import Browser
from tests.chat.stand_ins import Model
from tests.samples import BAKING, FOOTBALL, SPACE, TEXTS, plain_table, table
from tests.test_command_line import save
from tests.widgets.bench import EXPLORER, GROUPS, OKM, choose, messages

LIKE, DISLIKE = "What did you like?", "=What <b>document</b> was bad?"
N = 80


@cache
def study():
    """Forty people in each wave like football or baking. Only the second wave dislikes space."""
    people = np.arange(N)
    likes = [f"Wonderful, I love it: {(FOOTBALL, BAKING)[int(n % 4 == 0)][n % 10]}" for n in people]
    dislikes = [f"Awful, I hate it: {SPACE[n % 10]}" if n >= 50 else "" for n in people]
    data = plain_table(
        np.column_stack((likes, dislikes)).ravel().tolist(),
        Question=[LIKE, DISLIKE] * N,
        Wave=np.repeat(["2025", "2026"], N),
        region=np.repeat(np.where(people % 2, "North", "=South"), 2),
    )
    ids = np.repeat([f"R{N - n}" for n in people], 2).astype(object)
    data = data.add_column(StringVariable("Respondent"), ids, to_metas=True)
    for name in ("Question", "Wave", "Respondent"):
        data.domain[name].attributes["study-role"] = name
    known = {"Football": FOOTBALL, "Baking": BAKING, "=Space <i>cluster</i>": SPACE}
    result = cluster_documents(read_documents(data, "text"), 3, meaning=False)
    for name, texts in known.items():
        row = next(row for row, text in enumerate(data.get_column("text")) if texts[0] in text)
        result = result.rename(result.ids[result.strongest[row]], name)
    return data, result.with_tones(meaning=False)


def clustered(result):
    placement = result.placement
    return write_clustering(placement.texts, placement, placement.model, "OKM")


def report(*columns, **fields):
    data, result = study()
    groups = read_crossed(data, columns) if columns else None
    plain = Report.of("Study", result.placement, {}, silent)
    return replace(plain, groups=groups, columns=own_cells(data), **fields)


def panels(chart):
    return {
        each.name: dict(zip(chart.categories, each.labels, strict=True)) for each in chart.series
    }


def test_a_study_opens_with_all_clusters_by_wave_and_a_question_can_be_chosen(bench):
    widget = bench.run(GROUPS, clustered(study()[1]))
    chart = widget.chart.chart
    assert (chart.title, chart.notes[0]) == (
        "Clusters by Wave",
        "Base: 80 respondents to any question.",
    )
    assert panels(chart)["2026 (n = 40)"] == {
        "Football": "75%",
        "=Space <i>cluster</i>": "75% ▲",
        "Baking": "25%",
    }
    widget.table.select_cells([["=Space <i>cluster</i>", "2026"]])
    bench.settle()
    assert {row["Question"].value for row in bench.output(GROUPS, "Selected Data")} == {DISLIKE}
    assert widget.chart.chart.kind == "lines"
    choose(widget.controls.chart_kind, "All clusters by group")
    choose(widget.controls.question, LIKE)
    bench.settle()
    assert widget.chart.chart.title == LIKE
    assert panels(widget.chart.chart)["2026 (n = 40)"]["=Space <i>cluster</i>"] == "0%"
    choose(widget.controls.question, "All questions")
    choose(widget.controls.group_by, "Question")
    bench.settle()
    assert panels(widget.chart.chart)[f"{DISLIKE} (n = 80)"]["=Space <i>cluster</i>"] == "38% ▲"


@pytest.mark.parametrize("questions", [[], ["liked", "disliked"]])
def test_a_panel_is_known_by_its_own_ids_and_counts_nobody_twice(bench, tmp_path, questions):
    rows = [
        [f"P{n}", "NS"[n % 2], TEXTS[n % 30], TEXTS[n % 20], "ab"[n % 6 in (0, 1, 2)]]
        for n in range(60)
    ]

    def wave(name, people):
        headings = ["no", "panelist", "side", "liked", "disliked", "code"]
        return save(tmp_path / name, [headings, *([n, *row] for n, row in enumerate(people, 1))])

    files = bench.add("Import Texts", path=wave("a.csv", rows), questions=questions)
    widget = bench.after("Import Texts", GROUPS, clustering="code", group_by="side")
    once = widget.result.found
    files.add_wave(wave("b.csv", rows[::-1]))
    bench.settle()
    twice = widget.result.found
    assert (once.sizes.tolist(), twice.sizes.tolist()) == ([30, 30], [60, 60])
    assert twice.p_values == pytest.approx(once.p_values)
    assert np.array(twice.intervals) == pytest.approx(np.array(once.intervals))


def test_a_question_that_a_wave_was_not_asked_makes_no_change(bench, tmp_path):
    first = save(tmp_path / "a.csv", [["liked", "disliked"], *([t, ""] for t in FOOTBALL * 4)])
    rows = [[text, SPACE[row % 10]] for row, text in enumerate(FOOTBALL * 4)]
    second = save(tmp_path / "b.csv", [["liked", "disliked"], *rows])
    bench.add("Import Texts", path=first, questions=["liked", "disliked"]).add_wave(second)
    bench.after("Import Texts", OKM, n_clusters=2)
    widget = bench.after(OKM, GROUPS)
    assert (widget.result.found.sizes.tolist(), widget.result.found.marks.any()) == (
        [40, 40],
        False,
    )
    assert "Only the questions asked in every wave count." in " ".join(widget.chart.chart.notes)
    choose(widget.controls.question, "disliked")
    bench.settle()
    assert (widget.result.found.sizes.tolist(), widget.result.found.marks.any()) == ([0, 40], False)
    path = str(tmp_path / "a.xlsx")
    assert main([first, second, "--questions", "liked", "disliked", "--export", path]) == 0
    book = load_workbook(path)
    assert book["Respondents"].max_row == 81
    assert not any("▲" in cell.number_format for row in book["Groups"] for cell in row)


@pytest.mark.parametrize("kind", ["wave", "time"])
def test_those_who_answered_only_a_new_question_are_not_in_the_base(kind):
    # Forty people in each period like football. In the second, forty more answer a new question.
    period = np.repeat([0.0, 1, 1], 40)
    is_new = np.arange(120) >= 80
    questions = Questions([LIKE, DISLIKE], is_new.astype(int), np.arange(120))
    groups = Groups.of_categories("When", ["a", "b"], period, kind)
    memberships = np.column_stack((~is_new, is_new))
    found = ByGroup(
        Clustering(memberships, memberships * 1.0, ["Football", "Space"]),
        replace(groups, periods=("a", "b")),
        Base.of(120, questions=questions),
    ).like_for_like(questions)
    assert (found.sizes.tolist(), found.shares.tolist()) == ([40, 40], [[1, 1], [0, 0]])
    assert not found.marks.any()


def test_waves_with_no_question_in_common_are_not_compared(bench, tmp_path):
    headings = ["liked", "disliked"]
    first = save(tmp_path / "a.csv", [headings, *([text, ""] for text in FOOTBALL * 4)])
    second = save(tmp_path / "b.csv", [headings, *(["", text] for text in SPACE * 4)])
    bench.add("Import Texts", path=first, questions=headings).add_wave(second)
    bench.after("Import Texts", OKM, n_clusters=2)
    assert "No question was asked all along" in messages(bench.after(OKM, GROUPS))
    path = str(tmp_path / "a.xlsx")
    assert main([first, second, "--questions", *headings, "--export", path]) == 0
    assert not any(
        "▲" in cell.number_format for row in load_workbook(path)["Groups"] for cell in row
    )


def test_a_summary_of_all_questions_says_so_in_the_report_on_one():
    report = Report.of("A", study()[1].named_by(Model()).placement, {}, silent)
    assert set(report.summaries.values()) - {""} == {Model().summary}
    of_one = replace(report, question=LIKE).summaries
    assert set(of_one.values()) - {""} == {f"Of all questions: {Model().summary}"}


def test_only_complaints_are_counted_with_the_users_corrections(bench):
    result = study()[1].locked().correct_tone([0], "Baking", -1)
    widget = bench.run(GROUPS, clustered(result), group_by="region", tone="complaint")
    found = widget.result.found
    assert found.counts.sum(axis=1).tolist() == result.tone_shares().complaint.tolist()
    assert found.counts[result.names.index("Baking")].sum() >= 1
    assert (found.sizes.tolist(), widget.chart.chart.title) == ([40, 40], "Complaints by region")
    choose(widget.controls.tone, "Only praise")
    bench.settle()
    assert widget.result.found.counts.sum(axis=1).tolist() == result.tone_shares().praise.tolist()
    bench.send("input", clustered(result.without_tones()))
    assert "These clusters have no tones" in messages(widget)


def test_the_tones_come_through_explorer_also_for_clusters_from_elsewhere(bench):
    texts = [f"{tone}: {text}" for text in TEXTS[:20] for tone in ("Wonderful", "Awful")]
    data = table(texts, Cluster=["C1"] * 20 + ["C2"] * 20, side=["glad", "cross"] * 20)
    explorer = bench.run(EXPLORER, data)
    explorer.tones_box.click()
    bench.settle()
    widget = bench.after(EXPLORER, GROUPS, OKM, group_by="side", tone="complaint")
    cross, glad = widget.result.found.counts.sum(axis=0)
    assert cross > 10 > glad


def test_the_chart_is_copied_and_saved_as_a_slide(bench, tmp_path, monkeypatch):
    widget = bench.run(GROUPS, clustered(study()[1]))
    widget.copy_to_clipboard()
    copied = QApplication.clipboard().image()
    assert (copied.width(), copied.height()) == (2560, 1440)
    for chosen in ("Picture (*.png)", "Drawing (*.svg)", "PDF (*.pdf)"):
        answer = str(tmp_path / "a"), chosen
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, answer=answer: answer)
        widget.save_graph()
    assert QImage(str(tmp_path / "a.png")) == copied
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    drawing = (tmp_path / "a.svg").read_text("utf-8")
    for text in ("Clusters by Wave", "=Space &lt;i&gt;cluster&lt;/i&gt;", "Base: 80 respondents"):
        assert text in drawing


def test_a_slide_has_forty_whole_names_and_says_what_it_leaves_out(bench):
    random = np.random.default_rng(0)
    memberships = random.random((400, 45)) < np.linspace(0.2, 0.5, 45)
    memberships[:, 0] = np.arange(400) % 12 == 0  # the smallest, but all in one group
    found = by_group(memberships, np.arange(400) % 4)
    names = [f"Waiting times and queues {number}" for number in range(45)]
    chart = groups_chart(replace(found, clustering=replace(found.clustering, names=names)))
    drawing = slide(chart, ".svg").decode()
    assert re.findall(r">(Waiting[^<]*)<", drawing) == [*chart.categories[:39], names[0]]
    assert np.all(np.diff(found.overall[list(map(names.index, chart.categories))]) <= 0)
    assert "Of 45 rows, 40 are shown." in chart.for_slide().notes
    narrow = replace(chart, series=chart.series[:3])
    assert slide(narrow, ".svg").count(b">Waiting") == 45


@pytest.mark.parametrize("seed", range(12))
def test_every_chart_of_few_or_odd_rows_can_be_drawn(bench, tmp_path, seed):
    random = np.random.default_rng(seed)
    size = [1, 3, 30][seed % 3]
    memberships = random.random((size, 2)) < [0, 0.5, 1, 0.5][seed % 4]
    values = np.where(random.random(size) < seed / 11, np.nan, random.integers(1, 4, size))
    numbers, times = Groups.of_numbers("n", values), Groups.of_times("t", 86_400 * values)
    for groups in (numbers, times, numbers.crossed(times), times.crossed(numbers)):
        found = by_group(memberships, groups)
        for chart in (chart_of(found, []), chart_of(found, [1]), chart_of(found, [], "all")):
            drawing = slide(chart, ".svg").decode()
            assert "Base: " in drawing
            assert "nan" not in drawing
        with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
            add_charts(Sheets(book), "Charts", [groups_chart(found), chart_of(found, [1], "lines")])


def test_the_charts_of_shares_and_tones_are_sorted_and_have_the_measured_ranges(bench):
    result = study()[1]
    rows = result.to_measure(100)
    answers = {row: np.compress(result.memberships[row], result.ids).tolist() for row in rows}
    placement = result.check(answers, measure=True).placement
    shares, tones = share_charts(placement, base_of(placement, None, False, LIKE), Nouns("theme"))
    assert (shares.title, shares.caption) == (LIKE, "Themes, % of respondents")
    assert shares.categories == tones.categories == ["Football", "Baking", "=Space <i>cluster</i>"]
    assert re.fullmatch(r"75% \(\d+%–\d+%\)", shares.series[0].labels[0])
    assert sum(each.values for each in tones.series) == pytest.approx([0.75, 0.25, 0])
    for chart in (shares, tones):
        assert "Football" in slide(chart, ".svg").decode()


def test_the_workbook_has_each_questions_shares_and_a_row_for_each_respondent(tmp_path):
    export(report("Question", "region"), tmp_path / "a.xlsx")
    book = load_workbook(tmp_path / "a.xlsx")
    headings, *rows = book["Questions"].values
    assert headings == ("Cluster", f"Q1: {LIKE}", f"Q2: {DISLIKE}")
    assert rows[:2] == [("Football", 0.75, 0), ("=Space <i>cluster</i>", 0, 0.375)]
    assert next(book["Q2 Groups"].values) == ("Cluster", "All", "=South", "North")
    assert "hate" in list(book["Q2 Clusters"].values)[1][-1]
    headings, *rows = book["Respondents"].values
    people = [dict(zip(headings, row, strict=True)) for row in rows]
    assert [each["Respondent"] for each in people] == [f"R{N - n}" for n in range(N)]
    assert "Question" not in headings
    last = people[-1]
    assert last[f"{LIKE} (text)"].endswith(FOOTBALL[9])
    assert (last[f"{LIKE} (Clusters)"], last[f"{DISLIKE} (Clusters)"]) == (
        "Football",
        "=Space <i>cluster</i>",
    )
    flagged = [heading for heading in headings[-6:] if last[heading]]
    assert flagged == ["Q1: Football", "Q2: =Space <i>cluster</i>"]
    assert {cell.data_type for sheet in book for row in sheet for cell in row} <= {"s", "n"}


def test_the_workbook_has_excels_own_charts_of_the_same_figures(tmp_path):
    own = report("region", "Wave", question=DISLIKE)
    export(own, tmp_path / "a.xlsx")
    assert [each.kind for each in own.charts] == ["bars", "stacked", "panels", "panels", "lines"]
    sheet = load_workbook(tmp_path / "a.xlsx")["Charts"]

    def cells(source):
        return [cell.value for cell in np.ravel(sheet[source.f.partition("!")[2]])]

    for chart, drawn in zip(own.charts, sheet._charts, strict=True):
        assert cells(drawn.title.tx.strRef) == [f"{DISLIKE}\n{chart.caption}"]
        values = {cells(each.tx.strRef)[0]: cells(each.val.numRef) for each in drawn.series}
        for each in chart.series:
            assert values[each.name] == pytest.approx(each.values)
    with zipfile.ZipFile(tmp_path / "a.xlsx") as archive:
        assert "75% ▲" in archive.read("xl/charts/chart4.xml").decode()


def test_an_export_can_count_only_complaints_by_group():
    found = report("Wave", tone="complaint").by_group
    complaints = study()[1].tone_shares().complaint[found.clustering.names]
    assert found.counts.sum(axis=1).tolist() == complaints.tolist()
    assert "A complaint about “=Space" in report("Wave", tone="complaint").differences[0].text


def test_the_page_has_each_question_in_the_users_words(bench, tmp_path):
    export(report("Wave", nouns=Nouns("themes", "answers")), tmp_path / "a.html", True)
    with Browser(tmp_path / "a.html") as page:
        assert page.visible("h2.title") == [LIKE, DISLIKE]
        text = page("document.body.innerText").replace(DISLIKE, "").replace("<i>cluster</i>", "")
        assert not re.findall(r"(?i)\b(?:cluster|document)s?\b", text)
        assert "Base: 80 respondents to" in text
        page("document.querySelector('#shares-2 li a').click()")
        assert page("count.textContent") == "30 answers"
        page("document.querySelector('#shares-2 ul a').click()")
        assert page("count.textContent") == "50 answers"


def test_every_quote_of_a_summary_page_is_in_the_review(tmp_path):
    own = report("Wave")
    texts = {each.text for entry in list_entries(own) for each in entry.branch()}
    export(replace(own, removed=frozenset(texts)), tmp_path / "a.html")
    assert "<blockquote" not in (tmp_path / "a.html").read_text("utf-8")


def test_a_slide_gives_no_advice_on_measuring():
    result = study()[1]
    answers = {row: [] for row in result.to_measure(3)}
    placement = result.check(answers, measure=True).placement
    [chart, _] = share_charts(placement, base_of(placement, None, True, LIKE))
    assert chart.notes[-1] == "The counts have not been checked."


def test_a_time_chart_starts_with_the_first_period_that_is_drawn():
    days = np.repeat(["2025-01-15", "2025-03-15", "2025-04-15", "2025-05-15"], [1, 60, 60, 60])
    seconds = days.astype("datetime64[s]").astype(float)
    data = Table.from_numpy(Domain([TimeVariable("date", have_date=1)]), seconds[:, None])
    members = np.arange(len(days))[:, None] % 2 == 0
    chart = chart_of(by_group(members, read_crossed(data, ["date"], period="months")), [])
    assert list(chart.categories) == ["2025-03", "2025-04", "2025-05"]
    assert chart.series[0].values.tolist() == [0.5] * 3
