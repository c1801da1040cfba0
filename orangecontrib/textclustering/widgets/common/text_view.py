"""Show documents with some of their words marked."""

from collections.abc import Iterable, Sequence
from html import escape

from AnyQt.QtGui import QColor
from AnyQt.QtWidgets import QTextBrowser

from ...base.colors import tint
from ...base.wording import MAX_SHOWN, snippet
from ...chat.screening import WRITTEN_BY_MODEL
from ...naming.quotes import Quote, as_text

HIGHLIGHT = QColor(255, 200, 0)


def text_view(placeholder: str) -> QTextBrowser:
    return QTextBrowser(placeholderText=placeholder, openLinks=False)


def marked_text(text: str, marks: Iterable[tuple[int, int, QColor, float]]) -> str:
    """Markup for the start of a text. Each mark is a start, an end, a colour and its strength."""
    parts = []
    done = 0
    for start, end, color, strength in sorted(marks, key=lambda mark: mark[0]):
        if start >= done and end <= MAX_SHOWN:
            parts += [escape(text[done:start]), tint(text[start:end], color.name(), strength)]
            done = end
    parts.append(escape(text[done:MAX_SHOWN]) + (" …" if len(text) > MAX_SHOWN else ""))
    return "".join(parts).replace("\n", "<br/>")


def model_summary(text: str) -> str:
    """Markup for what a language model has said, which says who wrote it."""
    return text and f"<i>{WRITTEN_BY_MODEL}:</i> {escape(text)}"


def summaries_markup(
    names: list[str], summaries: list[list[Quote]], clusters: list[int], said: Sequence[str] = ()
) -> str:
    """The quotes of some clusters, each after its name and what a language model has `said`."""
    paragraphs = []
    for cluster in clusters:
        quotes = "".join(f"<br/>• {escape(as_text([quote]))}" for quote in summaries[cluster])
        summary = f"<br/>{model_summary(said[cluster])}" if said and said[cluster] else ""
        paragraphs.append(f"<p><b>{escape(names[cluster])}</b>{summary}{quotes}</p>")
    return "".join(paragraphs)


class Snippets:
    """A column of snippets, made only for the rows that come into view."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts

    def __len__(self) -> int:
        return len(self._texts)

    def __getitem__(self, row: int) -> str:
        return snippet(self._texts[row])
