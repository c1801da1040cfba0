"""Parts of messages."""

import math
import re
from collections.abc import Iterable, Sequence

#: The characters of one text that a view shows. Qt needs a second to lay out a novel.
MAX_SHOWN = 12_000


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    """Give "a, b and c"."""
    return f" {conjunction} ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def counted(count: int, noun: str) -> str:
    """Give "1 document" or "1,200 documents"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(share: float) -> str:
    """Give a share in per cent, with a decimal only near 0 and 100."""
    if math.isnan(share):
        return "–"
    return f"{share:.1%}" if 0 < share < 0.0995 or 0.995 < share < 1 else f"{share:.0%}"


def quoted(items: Iterable[object]) -> str:
    """Give each item in quotation marks, with commas between them."""
    return ", ".join(f'"{item}"' for item in items)


def split_words(text: str) -> list[str]:
    """Give the entries of a list that is separated by commas, semicolons or line ends."""
    return [word.strip() for word in re.split(r"[,;\t\r\n，、]", text) if word.strip()]


def snippet(text: str, length: int = 200) -> str:
    """Give the start of a text, on one line."""
    start = " ".join(text[:length].replace("\n\n", " – ").split())
    return f"{start}…" if len(text) > length else start
