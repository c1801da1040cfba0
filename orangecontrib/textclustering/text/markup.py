"""From a text as it was given to its prose: no HTML, no invisible characters, whole words."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
import regex

from ..base.arrays import Ints

# Elements whose content is no part of the prose. A body never holds the next element of its
# kind, so that a tag that is never closed costs no search to the end of the text.
_AUXILIARY = (
    r"<(script|style|nav|menu|button|select|footer|aside|noscript)(?:\s[^<>]*)?>"
    r"(?:(?!<\1\b).)*?</\1\s*>|<!--(?:(?!<!--).)*?-->|<[!?][a-z][^<>]*>"
)
# A tag is bare, or has an attribute with a value: "x <y and y> z" is prose.
_TAG = r'</?(?P<name>[a-z][a-z0-9:]*)(?:\s[^<>=]*=(?:(?<==)"[^"<]*"|[^<>])*+|\s*/?)>'
_MARKUP = re.compile(f"{_AUXILIARY}|{_TAG}", re.IGNORECASE | re.DOTALL)
# People write about "a <div>" and "<my name>". HTML closes its tags, gives them attributes, or
# has one of the few that it may leave open.
_SIGN_OF_HTML = re.compile(
    r"</[a-z][a-z0-9:]*\s*>|<[a-z][a-z0-9:]*(?:\s[^<>=]*[a-z]=|\s*/>)|<[!?][-a-z]"
    r"|<(?:br|hr)\s*>|<(?:p|li)>\w",
    re.IGNORECASE,
)
_INLINE_TAGS = frozenset("a abbr b code em font i mark small span strong sub sup u".split())
# Only with its semicolon: "R&D" and "this&not that" are prose.
_ENTITY = re.compile(r"&(?:[a-zA-Z][a-zA-Z0-9]{1,30}|#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6});")
# The word goes on in the case that it had. "Pros-" above "Good food" is a heading.
_LINE_END_HYPHEN = regex.compile(
    r"(?<=[\p{L}\p{M}])[-\u2010\u00ad][ \t]*\r?\n[ \t]*(?=[\p{Ll}\p{Lo}])"
    r"|(?<=\p{Lu}{2})[-\u2010\u00ad][ \t]*\r?\n[ \t]*(?=\p{Lu}{2})"
)
_INVISIBLE = re.compile("[\u00ad\u200e\u200f\u2060\ufeff\ud800-\udfff]")
_COMPOSABLE = regex.compile(r"\S?[[\p{M}\P{NFC_QC=Y}]--\s]+", regex.V1)
#: A line break ends a sentence, unless the next line runs on in lower case.
LINE_END = regex.compile(r"\n(?![ \t]*\p{Ll})|[\u2028\u2029]")


class Edit(NamedTuple):
    """One step from a text to its prose, which replaces every match of a pattern."""

    #: A quick test, which most texts fail.
    is_needed: Callable[[str], object]
    pattern: re.Pattern[str] | regex.Pattern[str]
    replacement: Callable[[Any], str]


_STRIP_HTML = Edit(
    lambda text: "<" in text and _SIGN_OF_HTML.search(text),
    _MARKUP,
    lambda match: "" if (match["name"] or "").lower() in _INLINE_TAGS else "\n\n",
)
_COMPOSE = Edit(
    lambda text: not unicodedata.is_normalized("NFC", text),
    _COMPOSABLE,
    lambda match: unicodedata.normalize("NFC", match[0]),
)
#: Accents are composed first, so that no later step depends on their form, and again last, since
#: an entity may stand for one. HTML is stripped before entities are read, since a page writes
#: "&lt;div&gt;" to speak of a tag, and again after, since a feed escapes its whole page.
TO_PROSE = (
    _COMPOSE,
    _STRIP_HTML,
    Edit(lambda text: "&" in text, _ENTITY, lambda match: html.unescape(match[0])),
    _STRIP_HTML,
    Edit(
        lambda text: "\n" in text and ("-" in text or not text.isascii()),
        _LINE_END_HYPHEN,
        lambda match: "",
    ),
    Edit(lambda text: not text.isascii(), _INVISIBLE, lambda match: ""),
    _COMPOSE,
)


def plain_text(text: object, edits: Iterable[Edit] = TO_PROSE) -> str:
    """Give the prose of a text, with accents composed. A missing value (None, NaN) has none.

    Tags that start a block become blank lines, so that they end a sentence.
    """
    if not isinstance(text, str):
        return ""
    if text.isascii() and "<" not in text and "&" not in text and "\n" not in text:
        return text  # as most are; no edit has anything to do
    for is_needed, pattern, replacement in edits:
        if is_needed(text):
            text = pattern.sub(replacement, text)
    return text


def traced_text(text: str, edits: Iterable[Edit] = TO_PROSE) -> tuple[str, Ints, Ints]:
    """Give the `plain_text`, and where each of its characters starts and ends in the original."""
    starts = np.arange(len(text))
    ends = starts + 1
    for edit in edits:
        if edit.is_needed(text):
            text, firsts, lasts = _edited(text, edit)
            starts = starts[firsts]
            ends = ends[lasts]
    return text, starts, ends


def _edited(text: str, edit: Edit) -> tuple[str, list[int], list[int]]:
    """Give the edited text, and the first and last character that each of its own stands for."""
    firsts: list[int] = []
    lasts: list[int] = []
    done = 0
    for match in edit.pattern.finditer(text):
        start, end = match.span()
        length = len(edit.replacement(match))
        firsts += [*range(done, start), *[start] * length]
        lasts += [*range(done, start), *[end - 1] * length]
        done = end
    rest = range(done, len(text))
    return edit.pattern.sub(edit.replacement, text), [*firsts, *rest], [*lasts, *rest]
