"""E-mail addresses and telephone numbers stay out of a summary page."""

from dataclasses import replace

import numpy as np
import pytest

from orangecontrib.textclustering import cluster_documents
from orangecontrib.textclustering.analysis.groups import Groups
from orangecontrib.textclustering.base.progress import silent
from orangecontrib.textclustering.export.content import Report
from orangecontrib.textclustering.export.writing import export
from orangecontrib.textclustering.result import ClusteredDocuments
from orangecontrib.textclustering.text.masking import mask_contacts
from tests.samples import LABELS, TEXTS

NUMBERS = [
    "020 7946 0958",
    "+44 (0)20 7946 0958",
    "(202) 555-0143",
    "202.555.0143",
    "555-0143",
    "07700 \r\n   900456",
    "07700900123",
    "07700_900_123",
    "06.39.98.12.34",
    "06 39 98 12 34",
    "030 / 23125 – 678",
    "+1-800-555-0100",
    "612 345 678",
    "900 100 000",
    "０３－１２３４－５６７８",
    "٠٥٠١٢٣٤٥٦٧",
    "06\u00a039\u00a098\u00a012\u00a034",
]
ADDRESSES = [
    "ann@example.org",
    "Ann.O'Neil+ward7@mail.example.co.uk",
    "jörg@müller.example",
    "ann (at) example.org",
    "ann @ example.org",
    "ann@ example.org",
    "ann.lee @example.co.uk",
    "ann@example,org",
    "ann@163,com",
    "ANN.LEE @EXAMPLE.COM",
    "Ann.Lee@Example",
    "ann.lee@example",
]


@pytest.mark.parametrize("number", NUMBERS)
def test_a_telephone_number_is_masked(number):
    assert mask_contacts(f"Ring {number}. Or not ({number})") == "Ring [number]. Or not ([number])"


@pytest.mark.parametrize("address", ADDRESSES)
def test_an_address_is_masked(address):
    assert mask_contacts(f"Write to {address}.") == "Write to [e-mail]."


@pytest.mark.parametrize(
    "text",
    [
        "I came on 31/01/2025 10:30, and on 2025-02-03.",
        "From 2019 - 2024 it cost $1,250,000, or 2 500 000 kr.",
        "Error 404 in Windows 10, version 3.40.0",
        "We ate @Nandos.It was in the file 2024_01_13",
        "Thanks @ann.lee, see you @ 5.30",
    ],
)
def test_dates_sums_and_mentions_stay(text):
    assert mask_contacts(text) == text


def test_a_group_is_hidden_if_its_digits_may_be_a_telephone_number(tmp_path):
    groups = Groups.of_categories("caller", ["07700900123", "2025550143", "1000001"], LABELS * 1.0)
    report = replace(
        Report.of("T", cluster_documents(TEXTS, 3).placement, {}, silent), groups=groups
    )
    export(report, tmp_path / "summary.html")
    page = (tmp_path / "summary.html").read_text(encoding="utf-8")
    assert [name for name in groups.names if name in page] == ["1000001"]


def test_the_summary_has_no_contact_in_a_quote_a_name_a_note_or_a_group(tmp_path):
    texts = [
        f"Ring 07700 900{row:03} or mail ann{row}@example.org if {text.lower()}"
        for row, text in enumerate(TEXTS)
    ]
    found = cluster_documents(texts, 3).rename(0, "Calls to 020 7946 0958")
    found = ClusteredDocuments(
        found.placement.with_model(found.placement.model.changed(1, note="Ask bob@example.org"))
    )
    names = ["eve@example.org", "0161 496 0000", "1000001"]
    groups = Groups.of_categories("sender", names, LABELS.astype(np.float64))
    report = replace(Report.of("Title", found.placement, {}, silent), groups=groups)
    contacts = ["07700 900", "@example.org", "7946 0958", "496 0000"]
    export(report, tmp_path / "summary.html")
    export(report, tmp_path / "full.html", full_texts=True)
    summary, full = (
        (tmp_path / name).read_text(encoding="utf-8") for name in ("summary.html", "full.html")
    )
    assert [contact for contact in contacts if contact in full] == contacts
    assert [contact for contact in contacts if contact in summary] == []
    assert all(part in summary for part in ("Ring [number] or mail [e-mail]", "1000001"))
