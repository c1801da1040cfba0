"""Read the cells of a column as numbers or dates, however people write them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

import numpy as np
from babel.numbers import parse_decimal
from dateutil import parser as date_parser
from openpyxl.utils.datetime import WINDOWS_EPOCH

from ..base.arrays import Floats
from ..base.errors import InputError
from ..base.progress import Progress, silent

EPOCH = datetime(1970, 1, 1)
#: What programs write for no value: punctuation, a spreadsheet's error, or their word for it.
is_gap = re.compile(
    r"[-–—.?_/*]*|#[A-ZÀ-Þ¡¿][A-ZÀ-Þ0-9/]*[!?]|#N/?[A-Z]|(?i:n[./]?a\.?|nan|nat|null|-?inf(inity)?)"
).fullmatch

_PLAIN_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?").fullmatch
_NUMBER = re.compile(r"[$€£¥₹]? ?([-+]?\d[\d.,' ]*?) ?[%$€£¥₹]?").fullmatch
#: Digits that would not come back from a number: ids, postcodes and telephone numbers.
is_code = re.compile(r"0\d[\d ]*|\+\d[\d ]{6,}|\d{16,}").fullmatch
#: Babel's locales for 1,234.5 and for 1.234,5.
_POINT, _COMMA = "en", "de"
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[ '](?=\d{3}(?!\d))")

_YEAR_FIRST = re.compile(r"\d{4}([-/.]) ?\d\d?\1 ?\d\d?(?!\d)|\d{4}-\d\d$").match
#: With points, a short year needs a padded day and month: 1.2.10 is a version.
_YEAR_LAST = re.compile(
    r"(?!\d\.\d\d?\.\d\d\b|\d\d\.\d\.\d\d\b)(\d\d?)([-/.]) ?(\d\d?)\2 ?(?:\d{4}|\d\d)(?!\d)"
).match
_MONTHS = "|".join(name for names in date_parser.parserinfo.MONTHS for name in names)
_NAMED_MONTH = re.compile(rf"(?i)(?=.*\b({_MONTHS})\b)(.*\b\d{{4}}\b|\d\d?\W\w+\W\d\d\b)").match

_DATE_HEADING = re.compile(r"(?i:(?<![a-z])date(?![a-z])|datum|fecha)|[a-z]Date").search
_CENTURY = 36_525  # days

_LONGEST = 50  # characters of a number or a date, or of a remark in its place
_MOST_STRAYS = 3  # distinct remarks
_FEW = 0.1  # of the filled cells


@dataclass(frozen=True, eq=False)
class Values:
    """A column of numbers or dates."""

    #: "number" or "time"
    kind: str
    #: Times are seconds since 1970 on the writer's clock. Gaps and strays are NaN.
    numbers: Floats
    #: The cells that are neither a value nor a gap, such as "Don't know", with their counts.
    strays: Counter[str]

    @property
    def has_few_strays(self) -> bool:
        """Whether the strays are slips, rather than answers of their own."""
        return self.strays.total() <= max(_FEW * np.isfinite(self.numbers).sum(), 1)

    def notices(self, title: str) -> tuple[str, ...]:
        """Name the strays, for a reader that takes them as missing."""
        if not self.strays:
            return ()
        listed = ", ".join(f'"{cell}"' for cell in sorted(self.strays))
        kind = "dates" if self.kind == "time" else "numbers"
        return (f'"{title}" holds {kind}, so these cells count as missing: {listed}.',)


def read_values(title: str, cells: Sequence[str], progress: Progress = silent) -> Values | None:
    """Read a column as numbers or dates, or give None if it holds something else.

    The whole column decides what its commas mean, and whether days or months come first. If it
    cannot, that is an `InputError`.
    """
    counts = Counter(cells)
    if any(len(cell) > _LONGEST for cell in counts):
        return None
    plain = {cell: text for cell in counts if not is_gap(text := _normalised(cell))}
    if any(map(is_code, plain.values())):
        return None
    for kind, looks_right, parse in _KINDS:
        candidates = {text for text in plain.values() if looks_right(text)}
        if not _are_strays(counts, plain, candidates):
            continue
        parsed = parse(title, sorted(candidates), progress)
        if _are_strays(counts, plain, parsed):
            by_cell = {cell: parsed.get(text, np.nan) for cell, text in plain.items()}
            numbers = np.array([by_cell.get(cell, np.nan) for cell in cells])
            strays = {cell: counts[cell] for cell, text in plain.items() if text not in parsed}
            return Values(kind, numbers, Counter(strays))
    return None


def serial_dates(title: str, numbers: Floats) -> Floats | None:
    """Give the times, if a column named as a date holds a spreadsheet's counts of days.

    That is what is left of dates whose cells have lost their format.
    """
    days = numbers - (EPOCH - WINDOWS_EPOCH).days
    known = days[np.isfinite(days)]
    if not _DATE_HEADING(title) or not len(known) or known.min() < 0 or known.max() > _CENTURY:
        return None
    return (days * 86_400).round()


def looks_like_value(cell: str) -> bool:
    """Tell whether a cell has the form of a number or a date."""
    if len(cell) > _LONGEST:
        return False
    text = _normalised(cell)
    return _looks_like_number(text) or _looks_like_date(text)


def is_plain_number(cell: str) -> bool:
    """Tell whether any program would read a cell as a number."""
    return bool(_PLAIN_NUMBER(cell))


def _normalised(cell: str) -> str:
    if cell.isascii():
        return cell.strip()
    return unicodedata.normalize("NFKC", cell).replace("−", "-").replace("’", "'").strip()


def _are_strays(counts: Counter[str], plain: dict[str, str], values: Collection[str]) -> bool:
    """Tell whether the cells other than `values` leave a column one of values.

    One with a digit that comes again, such as "5 or more", is a step of a scale of categories.
    """
    others = [cell for cell, text in plain.items() if text not in values]
    if len(others) > _MOST_STRAYS:
        return False
    if any(counts[cell] > 1 and any(map(str.isdigit, cell)) for cell in others):
        return False
    return 2 * sum(counts[cell] for cell in others) < sum(counts[cell] for cell in plain)


def _looks_like_number(text: str) -> bool:
    return bool(_PLAIN_NUMBER(text) or (_NUMBER(text) and not _looks_like_date(text)))


def _looks_like_date(text: str) -> bool:
    return bool(_YEAR_FIRST(text) or _YEAR_LAST(text) or _NAMED_MONTH(text))


def _parse_numbers(title: str, texts: list[str], progress: Progress) -> dict[str, float]:
    if all(map(_PLAIN_NUMBER, texts)):
        return {text: float(text) for text in texts}
    with_point, with_comma = (_parse_in(locale, texts, progress) for locale in (_POINT, _COMMA))
    only_point = len(with_point.keys() - with_comma.keys())
    only_comma = len(with_comma.keys() - with_point.keys())
    if only_point == only_comma:
        # Beside "950 €", "1.200 €" is hardly a little over one. Beside "3.100 €", it may well be.
        has_hundreds = any(abs(number) >= 100 for number in with_point.values())
        for text in texts:
            differs = (
                text in with_point and with_comma.get(text, with_point[text]) != with_point[text]
            )
            if differs and ("," in text or has_hundreds):
                mark = "comma" if "," in text else "point"
                raise InputError(
                    f'In "{title}", the {mark} of "{text}" may mark decimals or thousands. Write '
                    "the numbers with no mark for thousands, or save the file as .xlsx."
                )
    return with_point | with_comma if only_comma > only_point else with_comma | with_point


def _parse_in(locale: str, texts: list[str], progress: Progress) -> dict[str, float]:
    """Parse the texts that are numbers in a locale."""
    numbers = {}
    for text in texts:
        progress(0)
        match = _NUMBER(text)
        digits = _SPACED_THOUSANDS.sub("", match[1]).removeprefix("+") if match else text
        if locale == _POINT and _PLAIN_NUMBER(digits):
            numbers[text] = float(digits)
            continue
        with suppress(ValueError, ArithmeticError):
            numbers[text] = float(parse_decimal(digits, locale, strict=True))
    return numbers


def _parse_dates(title: str, texts: list[str], progress: Progress) -> dict[str, float]:
    is_day_first = _is_day_first(title, texts)
    seconds = {}
    for text in texts:
        progress(0)
        with suppress(ValueError, OverflowError):
            moment = _parse_date(text, is_day_first).replace(tzinfo=None)
            seconds[text] = (moment - EPOCH).total_seconds()
    return seconds


def _parse_date(text: str, is_day_first: bool) -> datetime:
    with suppress(ValueError):
        return datetime.fromisoformat(text)  # which is a hundred times as fast
    is_day_first = is_day_first and not _YEAR_FIRST(text)
    return date_parser.parse(text, default=EPOCH, dayfirst=is_day_first, ignoretz=True)


def _is_day_first(title: str, texts: list[str]) -> bool:
    """Find the order of day and month from the dates that can be read in one order only."""
    matches = [match for text in texts if (match := _YEAR_LAST(text))]
    days_first = [match[0] for match in matches if int(match[3]) <= 12 < int(match[1]) <= 31]
    months_first = [match[0] for match in matches if int(match[1]) <= 12 < int(match[3]) <= 31]
    cure = "Write the dates like 2025-01-31, or save the file as .xlsx with these cells as dates."
    if days_first and months_first:
        raise InputError(
            f'In "{title}", the day comes first in {days_first[0]} and the month comes first in '
            f"{months_first[0]}. {cure}"
        )
    if not days_first and not months_first:
        for match in matches:
            first, mark, second = match.groups()
            # No country puts the month first and parts it from the day with a point.
            if mark != "." and int(first) != int(second) and int(first) <= 12:
                raise InputError(
                    f'The dates in "{title}" are ambiguous: in {match[0]}, either the day or the '
                    f"month may come first. {cure}"
                )
    return not months_first


_Parser = Callable[[str, list[str], Progress], dict[str, float]]
_KINDS: tuple[tuple[str, Callable[[str], bool], _Parser], ...] = (
    ("number", _looks_like_number, _parse_numbers),
    ("time", _looks_like_date, _parse_dates),
)
