"""F1: the manual, turned into HTML in Orange's cache when it is first asked for."""

import re
import shutil
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

import markdown
from Orange.misc.environ import cache_dir

_STYLE = """
body { font: 15px/1.5 sans-serif; max-width: 58rem; margin: auto; padding: 1rem }
img { max-width: 100% }  pre { background: #8882; padding: .6rem; overflow: auto }
table { border-collapse: collapse }  td, th { border: 1px solid #8885; padding: .2rem .5rem }
"""
_LINK_TO_PAGE = re.compile(r'(href="[^":]+)\.md(?=["#])')


def render_manual(folder: Path) -> Path:
    """Write the manual into a folder, and give its index page."""
    source = Path(str(files("orangecontrib.textclustering.doc")))
    shutil.copytree(
        source / "images", folder / "images", copy_function=shutil.copyfile, dirs_exist_ok=True
    )
    for page in source.rglob("*.md"):
        extensions = ["tables", "fenced_code", "toc"]
        body = markdown.markdown(page.read_text(encoding="utf-8"), extensions=extensions)
        body = _LINK_TO_PAGE.sub(r"\1.html", body)
        target = folder / page.relative_to(source).with_suffix(".html")
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(
            f'<!doctype html><html><head><meta charset="utf-8"/><style>{_STYLE}</style></head>'
            f"<body>{body}</body></html>",
            encoding="utf-8",
        )
    return folder / "index.html"


class _Locations:
    """Orange goes through this to find the index page, and the links in it to the widgets."""

    def __iter__(self) -> Iterator[tuple[str, str]]:
        index = render_manual(Path(cache_dir(), "text-clustering-help"))
        yield str(index).replace("{", "{{").replace("}", "}}"), ".//td/a"


LOCATIONS = _Locations()
