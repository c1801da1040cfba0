"""Tell the rows of titles, headings and totals from the rows of data.

A row is judged by the columns under it. In a column of numbers, dates or ids, a row of data has
one too, and a heading has words. All rows here are of equal length, and none is empty.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Ints
from .values import is_gap, is_plain_number, looks_like_value

Row = Sequence[str]
MOST_HEADING_ROWS = 20
_SAMPLE = 200  # rows
_ID = re.compile(r"(?=\S*\d)[!-~]+").fullmatch
#: Qualtrics has a row of these under its headings.
_QUALTRICS = '{"ImportId"'
#: SurveyMonkey has one of these under each question that fills one column.
_OPEN_ENDED, _CLOSED = "Open-Ended Response", "Response"


def count_heading_rows(texts: np.ndarray, places: Ints) -> int:
    """Count the rows above the data, titles included. `places` are the rows' places in the file."""
    rows = texts[:_SAMPLE].tolist()
    first = _count_titles(rows, places)
    if first == 0 and _is_data(rows[0], rows[1:]):
        return 0
    count = first + 1
    most = min(len(rows) - 1, MOST_HEADING_ROWS)
    while count < most and _is_further_heading(rows[count], rows[first], rows[count + 1 :]):
        count += 1
    return count


def heading_notices(rows: Sequence[Row]) -> list[str]:
    """Tell of a guess about the heading rows, unless it is the usual one or a known export's."""
    cure = "If that is wrong, set the number of heading rows."
    if not rows:
        return [f"No headings were found, so every row was read as data. {cure}"]
    last = max(rows[-1], key=len)
    if _is_from_survey_tool(rows[-1]):
        return []
    if len(rows) > 1:
        return [f'The first {len(rows)} rows, down to "{last[:60]}", were read as headings. {cure}']
    is_sentence = len(last.split()) > 3 and "?" not in last and not last.endswith(":")
    if is_sentence and len(rows[0]) == 1:
        return [f'"{last[:60]}" was read as the heading, not as a text. {cure}']
    return []


def column_headings(rows: Sequence[Row], width: int) -> list[tuple[str, str]]:
    """Give each column's heading, and what the other heading rows say of it. Both may be empty."""
    rows = [row for row in rows if not _is_from_qualtrics(row)] or [[""] * width]
    most = max(map(_filled, rows))
    while _filled(rows[0]) < most and _is_title(rows[0], rows[1:]):
        rows = rows[1:]
    top, *below = rows
    # A heading that stands over several columns is written in the first of them alone.
    spanning = ""
    headings = []
    for column, own in enumerate(top):
        spanning = own or spanning
        label = " ".join(row[column] for row in below if not is_gap(row[column]))
        spans = "" in top[column : column + 2]
        if spans and label not in ("", _OPEN_ENDED, _CLOSED):
            headings.append((" - ".join(filter(None, (spanning, label))), ""))
        else:
            headings.append((own, label))
    return headings


def is_total(row: Row, above: np.ndarray) -> bool:
    """Tell whether a last row has the sum of a column, and lacks a cell that the others have."""
    pairs = list(zip(row, above.T, strict=True))
    has_gap = any(not cell and all(column) for cell, column in pairs)
    return has_gap and any(_is_sum(cell, column) for cell, column in pairs if is_plain_number(cell))


def _is_sum(cell: str, column: Sequence[str]) -> bool:
    terms = list(map(float, filter(is_plain_number, column)))
    return math.isclose(float(cell), sum(terms)) and sum(map(bool, terms)) > 2


@dataclass
class _Evidence:
    """Counts the columns in which a row is like the rows under it, and those where it is not."""

    #: It has a number or a date where they have.
    values: int = 0
    #: It has an id where they have, or one of their few categories.
    others: int = 0
    #: It has words where they have numbers, dates or ids.
    words: int = 0
    #: It has nothing where every one of them has a number, a date or an id.
    blanks: int = 0
    #: It has something new where they have a few categories.
    novelties: int = 0

    @classmethod
    def of(cls, row: Row, below: Sequence[Row]) -> "_Evidence":
        evidence = cls()
        for column, cell in enumerate(row):
            cells = [each[column] for each in below if not is_gap(each[column])]
            if not cells:
                continue
            kind, count = Counter(map(_kind, cells)).most_common(1)[0]
            is_typed = bool(kind) and count > 0.7 * len(cells)
            if is_gap(cell):
                evidence.blanks += is_typed and not cell and len(cells) == len(below)
            elif is_typed and _kind(cell) == kind == "value":
                evidence.values += 1
            elif cell in cells or (is_typed and _kind(cell) == kind):
                evidence.others += 1
            elif is_typed:
                evidence.words += 1
            elif 3 * len(set(cells)) <= len(cells):
                evidence.novelties += 1
        return evidence

    @property
    def fits(self) -> int:
        return self.values + self.others


def _kind(cell: str) -> str:
    return "value" if looks_like_value(cell) else "id" if _ID(cell) else ""


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _is_from_qualtrics(row: Row) -> bool:
    return any(cell.startswith(_QUALTRICS) for cell in row)


def _is_from_survey_tool(row: Row) -> bool:
    """Tell whether a row is the last heading row of Qualtrics or SurveyMonkey."""
    return _is_from_qualtrics(row) or _OPEN_ENDED in row or (not row[0] and _CLOSED in row)


def _is_title(row: Row, below: Sequence[Row]) -> bool:
    """Among heading rows, a title adds no column to those that the rows under it name."""
    if _filled(row) <= 2 and any(_filled(each) > _filled(row) and each[0] for each in below):
        return True
    return any(all(each) and len(set(each)) == len(each) for each in below)


def _count_titles(rows: Sequence[Row], places: Ints) -> int:
    """Count the rows above the first heading: a title, or pairs such as "Exported", "Monday"."""
    count = widest = 0
    for index in range(1, min(len(rows) - 1, MOST_HEADING_ROWS)):
        widest = max(widest, _filled(rows[index - 1]))
        if widest > 2:
            break
        is_wider = _filled(rows[index]) > widest
        follows_gap = places[index] > places[index - 1] + 1
        if not is_wider and not follows_gap:
            continue
        below = rows[index + 1 :]
        evidence = _Evidence.of(rows[index], below)
        others_are_wider = 2 * sum(_filled(row) > widest for row in below) > len(below)
        if evidence.words > evidence.fits or (is_wider and others_are_wider and not evidence.fits):
            count = index
        if evidence.fits > evidence.words:
            break
    return count


def _has_sentence(row: Row) -> bool:
    return any(len(cell.split()) > 2 and not cell.endswith("?") and not _kind(cell) for cell in row)


def _is_data(row: Row, below: Sequence[Row]) -> bool:
    """Tell whether the first row is no heading. A year may be one, but not beside a sentence."""
    evidence = _Evidence.of(row, below)
    if evidence.words or not evidence.values:
        return False
    return _has_sentence(row) or evidence.others > 0 or all(map(_kind, row))


def _is_further_heading(row: Row, first: Row, below: Sequence[Row]) -> bool:
    if _is_from_survey_tool(row) or _is_from_qualtrics(below[0]):
        return True
    evidence = _Evidence.of(row, below)
    if evidence.words > evidence.fits and any(map(_is_echo, row, first)):
        return True
    # A row that names the options of a question lacks the id that every respondent has.
    lacks_id = evidence.blanks > 0 and not row[0] and not evidence.values
    if lacks_id and any(cell and not heading for cell, heading in zip(row, first, strict=True)):
        return True
    if evidence.fits:
        return False
    # One odd cell is no more than a respondent's slip.
    questions = sum(
        cell.endswith("?") and bool(_ID(heading)) for cell, heading in zip(row, first, strict=True)
    )
    if evidence.words + questions > 0 and evidence.words + evidence.novelties + questions > 1:
        return True
    # A row of units, of dashes or of kinds of question is blank where all others have values.
    is_remark = evidence.words > 0 or all(map(is_gap, row)) or (lacks_id and evidence.blanks > 1)
    return evidence.blanks > 0 and is_remark and not _has_sentence(row)


def _is_echo(cell: str, heading: str) -> bool:
    """Tell whether a cell says its heading again, as "Start Date" does under "StartDate"."""
    return bool(cell) and cell.replace(" ", "").casefold() == heading.replace(" ", "").casefold()
