"""A word that few texts have names nothing on a summary page."""

import re
from dataclasses import replace

import pytest

from orangecontrib.textclustering import Documents, cluster_documents
from orangecontrib.textclustering.analysis.groups import Groups
from orangecontrib.textclustering.base.progress import silent
from orangecontrib.textclustering.export.content import Report
from orangecontrib.textclustering.export.entries import list_entries
from orangecontrib.textclustering.export.rare_words import RareWords
from orangecontrib.textclustering.export.writing import export
from orangecontrib.textclustering.result import ClusteredDocuments
from tests.samples import TEXTS

COMPLAINTS = [
    "Okafor shouted at my mother on Monday.",
    "We waited three hours for Okafor to bring the tablets.",
    "Nobody should let Okafor near a needle.",
    "My letter about Okafor got no reply from the manager.",
]


def report_with(complaints, is_typed=False):
    """Some method has put the name in a cluster's name, a subcluster's and a key phrase."""
    texts = [*TEXTS * 10, *complaints]
    result = cluster_documents(texts, 3)
    first, second, third = result.ids
    result = result.group([first, second])
    model = result.placement.model.changed(first, name="Okafor's football")
    result = ClusteredDocuments(
        result.placement.with_model(model.changed(third, name="Nurse Okafor", typed=is_typed))
    )
    report = Report.of("T", result.placement, {}, silent)
    groups = Groups.of_categories("side", ["a", "b"], result.members(third) * 1.0)
    return replace(
        report, phrases={**report.phrases, third: ["rude OKAFOR", "fuel"]}, groups=groups
    )


def without_quotes(report, folder, full_texts=False):
    export(report, folder / "a.html", full_texts)
    page = (folder / "a.html").read_text(encoding="utf-8")
    return re.sub("<blockquote.*?</blockquote>|<script.*</script>", "", page, flags=re.DOTALL)


@pytest.mark.parametrize(
    "complaints",
    [
        COMPLAINTS[:1] * 6,
        COMPLAINTS,
    ],
)
def test_a_rare_word_names_nothing_on_a_summary_page(tmp_path, complaints):
    report = report_with(complaints)
    summary = without_quotes(report, tmp_path)
    assert "okafor" not in summary.lower()
    assert re.search(r"“Cluster \d” is more common in b", summary)
    assert "Nurse Okafor" in without_quotes(report, tmp_path, full_texts=True)
    labels = [each.label for entry in list_entries(report) for each in entry.branch()]
    assert "Nurse Okafor (has a rare word, and is on no summary page)" in labels


def test_a_word_that_the_user_typed_is_shown_until_that_name_is_unticked(tmp_path):
    report = report_with(COMPLAINTS[:1], is_typed=True)
    assert "Nurse Okafor" in without_quotes(report, tmp_path)
    unticked = replace(report, removed=frozenset(["Nurse Okafor"]))
    assert "okafor" not in without_quotes(unticked, tmp_path).lower()


@pytest.mark.parametrize(
    ("rare_text", "name", "is_rare"),
    [
        ("It was not Okafor", "Okafor", True),
        ("Ask the Okafors", "okafor", True),
        ("There was no football", "No football", False),
        ("It is not nothing, and I would not not go", "Not football", False),
        ("A general complaint with no answer", "Football: complaints", False),
        ("A general complaint with no answer", "No answer", False),
    ],
)
def test_a_word_is_rare_in_all_its_forms_or_in_none(rare_text, name, is_rare):
    assert RareWords(Documents([*TEXTS * 4, rare_text]), []).occur_in(name) == is_rare


def test_a_rare_name_of_common_characters_is_rare():
    texts = [f"{start}{end}" for start in ("王子很好", "明天下雨") for end in "一二三四五六七八"]
    rare = RareWords(Documents([*texts, "王明骂人"], "zh"), [])
    assert (rare.occur_in("王明"), rare.occur_in("明天")) == (True, False)
