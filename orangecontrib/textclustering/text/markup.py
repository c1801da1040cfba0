"""Take out of a text what is not prose: HTML and invisible characters."""

import html
import re
import unicodedata

# Elements whose content is no part of the prose. A body never holds the next element of its
# kind, so that a tag that is never closed costs no search to the end of the text.
_AUXILIARY = re.compile(
    r"<(script|style|nav|menu|button|select|footer|aside|noscript)(?:\s[^<>]*)?>"
    r"(?:(?!<\1\b).)*?</\1\s*>|<!--(?:(?!<!--).)*?-->|<[!?][a-z][^<>]*>",
    re.IGNORECASE | re.DOTALL,
)
# A tag is bare, or has an attribute with a value: "x <y and y> z" is prose.
_TAG = re.compile(
    r'</?([a-z][a-z0-9:]*)(?:\s[^<>=]*=(?:(?<==)"[^"<]*"|[^<>])*+|\s*/?)>', re.IGNORECASE
)
_INLINE_TAGS = frozenset("a abbr b code em font i mark small span strong sub sup u".split())
# Only with its semicolon: "R&D" and "this&not that" are prose.
_ENTITY = re.compile(r"&(?:[a-zA-Z][a-zA-Z0-9]{1,30}|#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6});")
_INVISIBLE = re.compile("[\u00ad\u200e\u200f\u2060\ufeff\ud800-\udfff]")


def plain_text(text: object) -> str:
    """The prose of a text, with accents composed. A missing value (None, NaN) has none.

    Tags that start a block become blank lines, so that they end a sentence.
    """
    if not isinstance(text, str):
        return ""
    if "&" in text:
        text = _ENTITY.sub(lambda match: html.unescape(match[0]), text)
    if "<" in text:
        text = _TAG.sub(_tag_replacement, _AUXILIARY.sub("\n\n", text))
    if not text.isascii():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return text


def _tag_replacement(match: re.Match[str]) -> str:
    return "" if match[1].lower() in _INLINE_TAGS else "\n\n"
