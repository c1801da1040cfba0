"""Read the rows of a CSV file, or of any text file with one separator."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import chardetng_py
from bs4 import UnicodeDammit
from clevercsv.consistency import ConsistencyDetector
from clevercsv.dialect import SimpleDialect
from Orange.data.io_util import open_compressed

from ...base.errors import InputError
from ...base.limits import MAX_CHARACTERS
from ...base.progress import Progress
from ...text import LANGUAGES
from .sheet import Sheet

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"  # for a file of one column
_SNIFFED = 50_000  # characters, in which the separator is looked for
_SAMPLE = 1000  # lines, in which the encoding and the number of columns are looked for
_HEADING_WORDS = 2  # a line with so short a part is no sentence
_EXCELS_HINT = re.compile(r'"?sep=(.)"?\s*').fullmatch
_FENCE = re.compile(r"\s*`{3,}\w*\s*").fullmatch


def read_delimited(path: Path, encoding: str, progress: Progress) -> Sheet:
    """Read a text file. With no `encoding`, a library finds it."""
    with open_compressed(str(path), "rb") as file:
        text, used = _decode(file.read(), encoding, path.name)
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    if "\0" in lines[0].rstrip("\0"):
        raise InputError(
            f'"{path.name}" is no text in the encoding {used}. Choose its encoding, or if it is '
            "a workbook, give it the ending .xlsx."
        )
    lines = [line.replace("\0", "") for line in lines]  # with which some exports pad their cells
    _blank_fences(lines)
    separators = _SEPARATORS
    if hint := _EXCELS_HINT(lines[0]):
        separators, lines[0] = hint[1], ""
    csv.field_size_limit(MAX_CHARACTERS)
    sheet = _find_layout(lines, separators).read(lines, path.name, progress)
    sheet.encoding = used
    if not encoding and not used.startswith("utf"):
        sheet.notices.append(_encoding_notice(path.name, used, text))
    return sheet


def _blank_fences(lines: list[str]) -> None:
    """A table that was copied from a chat or a README may still have its Markdown code fence."""
    filled = [index for index, line in enumerate(lines) if line.strip()]
    for index in filled[:1] + filled[-1:]:
        if _FENCE(lines[index]):
            lines[index] = ""


def _decode(content: bytes, encoding: str, name: str) -> tuple[str, str]:
    """Give the text and its encoding."""
    if not encoding:
        # This is Firefox's detector. The chardet of Orange's installers knows no Polish or Czech.
        telling = (line for line in content.splitlines() if not line.isascii())
        sample = b"\n".join(islice(telling, _SAMPLE))
        guess = chardetng_py.detect(sample, tld=b"uk" if _is_english(sample) else None)
        decoded = UnicodeDammit(content, user_encodings=["utf-8", guess])
        return decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    try:
        return content.decode(encoding).removeprefix("\ufeff"), encoding
    except LookupError:
        raise InputError(f'There is no encoding "{encoding}". Try utf-8 or cp1252.') from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(
            f'Line {line:,} of "{name}" is not in the encoding {encoding}. Choose another.'
        ) from None


def _is_english(sample: bytes) -> bool:
    """The detector needs to be told, since English has no letters to go by: it reads £ as Ł."""
    words = re.findall(r"[a-z\x80-\xff]+", sample[:_SNIFFED].lower().decode("latin-1"))
    stop_words = LANGUAGES["en"].stop_words
    return sum(len(word) > 1 and word in stop_words for word in words) > 0.15 * len(words)


def _encoding_notice(name: str, encoding: str, text: str) -> str:
    """No detector is sure of an older encoding, so the user gets some words to check."""
    words = (word[:30] for word in text.split() if not word.isascii())
    frequent = Counter(islice(words, _SAMPLE)).most_common(3)
    examples = ", ".join(f'"{word}"' for word, _ in frequent)
    return (
        f'"{name}" was read in the encoding {encoding}, which gives {examples}. '
        "If that is wrong, choose another encoding."
    )


@dataclass(frozen=True)
class _Layout:
    """How the lines of a file are parted into cells."""

    separator: str
    escape: str | None = None
    #: Whether a space follows each separator.
    is_spaced: bool = False
    #: The usual number of cells in a row.
    width: int = 1

    def reader(self, lines: Sequence[str], start: int = 0, **options: Any) -> Iterator[list[str]]:
        return csv.reader(
            (lines[index] + "\n" for index in range(start, len(lines))),
            delimiter=self.separator,
            escapechar=self.escape,
            skipinitialspace=self.is_spaced,
            **options,
        )

    def records(self, lines: Sequence[str]) -> Iterator[tuple[int, int, list[str] | None]]:
        """Give each row's first line, the line after it, and its cells.

        A line with a stray quotation mark has None. Reading goes on with the next line, where a
        lenient reader would take all up to the next mark for one cell.
        """
        start = 0
        while start < len(lines):
            origin = start
            reader: Any = self.reader(lines, origin, strict=True)
            try:
                for cells in reader:
                    yield start, origin + reader.line_num, cells
                    start = origin + reader.line_num
            except csv.Error:
                yield start, start + 1, None
                start += 1

    def read(self, lines: Sequence[str], name: str, progress: Progress) -> Sheet:
        sheet = Sheet(rows=[], numbers=[])
        repaired: list[int] = []
        swallowing: dict[int, int] = {}  # by the first line of a cell, how many it has
        for start, end, cells in self.records(lines):
            if start % 1000 == 0:
                progress(start / len(lines))
            if cells is None:
                cells = self._repair(lines[start], start + 1, name)
                repaired.append(start + 1)
            elif repaired[-1:] == [start] and 0 < len(cells) < self.width:
                raise _quote_error(start, name)  # the cell goes on in this line
            elif end - start > 1 and self._are_like_rows(lines[start + 1 : end]):
                swallowing[start + 1] = end - start
            sheet.rows.append(cells)
            sheet.numbers.append(start + 1)
        if repaired:
            sheet.notices.append(
                f'Line {repaired[0]:,} of "{name}" has a quotation mark that opens no cell '
                f"rightly, so it was kept as part of the text. Such lines: {len(repaired):,}."
            )
        if self.is_spaced and _is_wordy(next(filter(None, sheet.rows))):
            sheet.notices.append(
                f'"{name}" was split into {self.width} columns at "{self.separator}". If each line '
                "is one text, put a heading such as Text above the first."
            )
        # In one column any line is like a row, so only a cell that outweighs the others is suspect.
        longest = max(swallowing, key=swallowing.__getitem__, default=0)
        if longest and (self.width > 1 or 2 * swallowing[longest] > sum(swallowing.values())):
            sheet.notices.append(
                f'The quotation mark in line {longest:,} of "{name}" makes one cell of '
                "several lines that look like rows. If they are rows, remove that mark."
            )
        return sheet

    def _repair(self, line: str, number: int, name: str) -> list[str]:
        """Read one line as a row: with its marks as text, or else with an open cell closed."""
        literal = next(self.reader([line], quoting=csv.QUOTE_NONE))
        if len(literal) == self.width:
            return [re.sub(r'^"(.*)"$', r"\1", cell) for cell in literal]
        lenient = next(self.reader([line]))
        if len(lenient) == self.width:
            return [cell.removesuffix("\n") for cell in lenient]
        raise _quote_error(number, name)

    def _are_like_rows(self, lines: Sequence[str]) -> bool:
        counts = [
            line.count(self.separator) if self.is_spaced else _count_tight(self.separator, line)
            for line in filter(str.strip, lines)
        ]
        return min(counts, default=-1) >= self.width - 1


def _quote_error(line: int, name: str) -> InputError:
    return InputError(
        f'Line {line:,} of "{name}" has a quotation mark that is never closed, or one inside a '
        "quoted text that is not doubled. Correct that line, or save the file as .xlsx."
    )


def _count_tight(separator: str, line: str) -> int:
    """Count the separators that no space follows. In prose, a space follows a comma."""
    return line.count(separator) - line.count(separator + " ")


def _find_layout(lines: Sequence[str], separators: str) -> _Layout:
    filled = list(islice(filter(str.strip, lines), _SAMPLE))
    separator = _find_separator(filled, separators)
    # A database writes a backslash before a quotation mark, where a spreadsheet doubles it.
    readings = {
        escape: list(islice(_Layout(separator, escape, is_spaced=True).records(lines), _SAMPLE))
        for escape in (None, "\\")
    }
    faults = {mark: sum(cells is None for *_, cells in own) for mark, own in readings.items()}
    escape = "\\" if faults[None] and not faults["\\"] else None
    records = readings[escape]
    rows = [(len(cells), lines[start]) for start, _, cells in records if cells and any(cells)]
    parted = [(width, line) for width, line in rows if width > 1]
    if not parted:
        return _Layout(_NO_SEPARATOR, escape)
    width, count = Counter(width for width, _ in parted).most_common(1)[0]
    headings = parted[0][1]
    is_tight = _count_tight(separator, headings) > 0
    is_regular = count >= 0.8 * (len(rows) - rows.index(parted[0])) and count > 1
    if rows[0][0] == 1:  # a title, or else the heading of the only column
        is_table = is_tight and is_regular
    else:
        is_table = is_tight or (is_regular and not _is_sentence(headings, separator))
    if not is_table:
        return _Layout(_NO_SEPARATOR, escape)
    return _Layout(separator, escape, not is_tight, width)


def _is_sentence(line: str, separator: str) -> bool:
    """Tell "The pool was cold, and far too busy" from "Your name, Your answer"."""
    first, *others = parts = [part.strip() for part in line.split(separator)]
    goes_on = first[:1].isupper() and all(part[:1].islower() for part in others)
    return separator in ",;" and goes_on and _is_wordy(parts)


def _is_wordy(cells: Sequence[str]) -> bool:
    return min(len(cell.split()) for cell in cells) > _HEADING_WORDS


def _find_separator(lines: Sequence[str], separators: str) -> str:
    sample = "\n".join(lines)[:_SNIFFED]
    likely = [
        each
        for each in separators
        if each in "".join(lines[:2]) or 2 * sum(each in line for line in lines) > len(lines)
    ]
    dialects = [SimpleDialect(each, '"', "") for each in likely or separators]
    scores = ConsistencyDetector(skip=False).compute_consistency_scores(sample, dialects)
    return max(dialects, key=lambda dialect: scores[dialect].Q or 0).delimiter or ","
