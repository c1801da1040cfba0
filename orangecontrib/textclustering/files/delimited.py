"""Read the rows of a CSV file, or of any text file with one separator."""

import csv
import re

from clevercsv.consistency import ConsistencyDetector
from clevercsv.dialect import SimpleDialect

from ..base.errors import InputError
from ..base.limits import MAX_CHARACTERS
from ..base.progress import Progress
from .decoding import decode, encoding_notice
from .sheet import Sheet, as_grid

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"  # for a file of one column
_SAMPLE = 50_000  # characters, in which the separator is looked for
#: Excel's "sep=;" above a table, and the Markdown fence around one that was copied from a chat.
_WRAPPING = re.compile(r'\A\s*(?:"?sep=(.)"?|`{3,}\w*) *$|^ *`{3,}(?=\s*\Z)', re.MULTILINE)
#: "The pool was cold, and far too busy", but not "Your name, Your answer".
_SENTENCE = re.compile(r"[^,;]+( [^ ,;]+){2}[,;] [^\sA-Z,;][^ ,;]* [^ ,;]+ \S").match


def read_delimited(content: bytes, encoding: str, name: str, progress: Progress) -> Sheet:
    """Read the content of the text file `name`. With no `encoding`, it is detected."""
    text, used = decode(content, encoding, name)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if re.match(".*\0[^\0\n]", text):
        raise InputError(
            f'"{name}" is no text in the encoding {used}. Choose its encoding, or if it is '
            "a workbook, give it the ending .xlsx."
        )
    stated = _WRAPPING.match(text)
    text = _WRAPPING.sub("", text.replace("\0", ""))  # some exports pad their cells with NUL
    csv.field_size_limit(MAX_CHARACTERS)
    separator = (stated and stated[1]) or _find_separator(text[:_SAMPLE])
    sheet = _parse(text, separator, name, progress)
    sheet.encoding = used
    if not encoding and not used.startswith("utf"):
        sheet.notices.append(encoding_notice(text, used, name))
    return sheet


def _find_separator(sample: str) -> str:
    """Let CleverCSV choose, but not among the punctuation of a single column of prose."""
    dialects = [SimpleDialect(each, '"', "") for each in _SEPARATORS if _parts_cells(each, sample)]
    scores = ConsistencyDetector(skip=False).compute_consistency_scores(sample, dialects)
    best = max(dialects, key=lambda dialect: scores[dialect].Q or 0, default=None)
    return (best and best.delimiter) or _NO_SEPARATOR


def _parts_cells(mark: str, sample: str) -> bool:
    """Tell whether a mark can be the separator. In prose, a space follows it."""
    lines = sample.split("\n")
    rows = filter(any, csv.reader(lines, delimiter=mark))
    are_tight = [any(not cell.startswith(" ") for cell in row[1:]) for row in rows]
    if any(are_tight[:1]) or 2 * sum(are_tight) > len(are_tight):
        return True
    widths = list(map(len, filter(any, csv.reader(lines, delimiter=mark, skipinitialspace=True))))
    is_regular = bool(widths) and widths[0] > 1 and widths.count(widths[0]) > 0.8 * len(widths)
    return is_regular and not _SENTENCE(sample.lstrip().partition("\n")[0])


def _parse(text: str, separator: str, name: str, progress: Progress) -> Sheet:
    lines = text.split("\n")
    headings = next(filter(None, lines), "")
    is_spaced = f"{separator} " in headings
    # A file that encloses no cell in quotation marks, such as a list of lines, has them as text.
    mark = re.escape(separator)
    opening = f'(?m)(?:^|{mark}) *"'
    has_quoting = re.search(rf'{opening}(?:(?:[^"]++|"")*+|.*)"(?:{mark}|$)', text)
    reader = csv.reader(
        (line + "\n" for line in lines),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if has_quoting else csv.QUOTE_NONE,
        skipinitialspace=is_spaced,
        strict=True,  # or a stray quotation mark would swallow the rows after it
    )
    rows = {}
    number = 1
    try:
        for row in reader:
            progress(number / len(lines))
            rows[number] = row
            number = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f'Line {number:,} of "{name}" has a quotation mark that is never closed, or one inside '
            "a quoted text that is not doubled. Correct that line, or save the file as .xlsx."
        ) from None
    notices = []
    if not has_quoting and (stray := re.search(opening, text)):
        number = text.count("\n", 0, stray.end()) + 1
        notices.append(
            f'Line {number:,} of "{name}" has a quotation mark that encloses no cell, so all such '
            "marks were kept as part of the texts."
        )
    if number := _swallowing_line(rows, separator, is_spaced):
        notices.append(
            f'The quotation mark in line {number:,} of "{name}" makes one cell of several lines '
            "that look like rows. If they are rows, remove that mark."
        )
    if is_spaced and all(len(part.split()) > 2 for part in headings.split(separator)):
        notices.append(
            f'"{name}" was split into columns at "{separator}". If each line is one text, put a '
            "heading such as Text above the first."
        )
    return Sheet(as_grid(rows.values()), list(rows), notices=notices)


def _swallowing_line(rows: dict[int, list[str]], separator: str, is_spaced: bool) -> int:
    """Give the line in which two stray quotation marks may have made one cell of rows, or 0."""
    is_table = separator != _NO_SEPARATOR
    pattern = re.escape(separator) + ("" if is_spaced else "(?! )")
    is_like_row = re.compile(pattern if is_table else "").search
    sizes = {
        number: cell.count("\n")
        for number, row in rows.items()
        for cell in row
        if "\n" in cell.rstrip() and all(map(is_like_row, filter(None, cell.split("\n")[1:])))
    }
    longest = max(sizes, key=sizes.__getitem__, default=0)
    # In one column any line is like a row, so only a cell that outweighs the others is suspect.
    return longest if is_table or 2 * sizes.get(longest, 0) > sum(sizes.values()) else 0
