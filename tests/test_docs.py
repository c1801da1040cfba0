import doctest
import re
from pathlib import Path

import pytest

from orangecontrib.textclustering.base import limits
from orangecontrib.textclustering.text import LANGUAGES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "doc").rglob("*.md"))]


def read(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize("page", [p for p in PAGES if "```python" in read(p)], ids=lambda p: p.stem)
def test_code_examples_give_what_they_show(page):
    results = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert results.attempted
    assert not results.failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", read(page)):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", read(target), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_the_stated_limits_and_languages_are_those_of_the_code():
    page = read(ROOT / "doc" / "data.md")
    assert all(f"| {value:,}" in page for name, value in vars(limits).items() if "MAX_" in name)
    assert all(language.name in page for language in LANGUAGES.values())
