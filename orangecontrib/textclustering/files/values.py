"""Read the cells of a column as numbers or dates, however people write them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import partial

import numpy as np
from babel.numbers import parse_decimal
from dateutil import parser as date_parser
from openpyxl.utils.datetime import from_excel

from ..base.arrays import Floats
from ..base.errors import InputError
from ..base.progress import Progress, silent
from ..base.wording import quoted

EPOCH = datetime(1970, 1, 1)
#: The notations of numbers, and of dates.
POINT, COMMA = "decimal point", "decimal comma"
DAY_FIRST, MONTH_FIRST = "day first", "month first"

#: What programs write for no value: punctuation, a spreadsheet's error, or their word for it.
is_gap = re.compile(
    r"[-–—.?_/*]*|#[A-ZÀ-Þ¡¿][A-ZÀ-Þ0-9/]*[!?]|#N/?[A-Z]|(?i:n[./]?a\.?|nan|nat|null|-?inf(inity)?)"
).fullmatch
#: What any program would read as a number.
is_plain_number = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?").fullmatch
#: Digits that would not come back from a number: ids, postcodes and telephone numbers.
is_code = re.compile(r"0\d[\d ]*|\+\d[\d ]{6,}|\d{16,}").fullmatch

_NUMBER = re.compile(r"[$€£¥₹]? ?([-+]?\d[\d.,' ]*?) ?[%$€£¥₹]?").fullmatch
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[ '](?=\d{3}(?!\d))")
#: A point that cannot part thousands, or a comma that must.
_SHOWS_POINT = re.compile(r"\.(?!\d{3}(?!\d))|^\W?(0|\d{4,})?\.|,\d{3}[.,]").search
_SWAPPED_MARKS = str.maketrans(".,", ",.")
_VERSION = re.compile(r"(\d+\.)([1-46-9])0").fullmatch  # 2.50 is rather a price
_TICKS = re.compile(r"[1-9]\d?(,[1-9]\d?)*").fullmatch

_YEAR_FIRST = re.compile(r"\d{4}([-/.]) ?\d\d?\1 ?\d\d?(?!\d)|\d{4}-\d\d$").match
#: With points, a short year needs a padded day and month: 1.2.10 is a version.
_YEAR_LAST = re.compile(
    r"(?!\d\.\d\d?\.\d\d\b|\d\d\.\d\.\d\d\b)(\d\d?)([-/.]) ?(\d\d?)\2 ?(?:\d{4}|\d\d)(?!\d)"
).match
_MONTHS = "|".join(name for names in date_parser.parserinfo.MONTHS for name in names)
_NAMED_MONTH = re.compile(rf"(?i)(?=.*\b({_MONTHS})\b)(.*\b\d{{4}}\b|\d\d?\W\w+\W\d\d\b)").match
#: A spreadsheet's count of days, which is what is left of a date whose cell has lost its format.
_SERIAL_DATE = re.compile(r"[2-6]\d{4}(\.\d+)?").fullmatch

_LONGEST = 50  # characters of a number or a date, or of a remark in its place
_MOST_STRAYS = 3  # distinct remarks
_FEW = 0.1  # of the filled cells
_YEARS_AHEAD = 5  # at most, of a year with two digits
_CURE = "In Import Texts, you can choose the column's type."


class LabelsError(InputError):
    """Cells that look like decimal numbers may be labels: versions, or lists of ticked options."""


@dataclass(frozen=True, eq=False)
class Values:
    """A column of numbers or dates."""

    are_dates: bool
    #: Dates are seconds since 1970 on the writer's clock. Gaps and strays are NaN.
    numbers: Floats
    #: The cells that are neither a value nor a gap, such as "Don't know", with their counts.
    strays: Counter[str]
    #: A notice, if another reading is unlikely but possible.
    doubts: tuple[str, ...]

    @property
    def has_few_strays(self) -> bool:
        """Whether the strays are slips, rather than answers of their own."""
        return self.strays.total() <= max(_FEW * np.isfinite(self.numbers).sum(), 1)

    def notices(self, title: str) -> tuple[str, ...]:
        """Give the doubts, and name the strays for a reader that takes them as missing."""
        if not self.strays:
            return self.doubts
        kind = "dates" if self.are_dates else "numbers"
        named = quoted(cell[:_LONGEST] for cell, _ in self.strays.most_common(5))
        return (*self.doubts, f'"{title}" holds {kind}, so cells like {named} count as missing.')


def read_values(
    title: str,
    cells: Sequence[str],
    progress: Progress = silent,
    notation: str = "",
    has_point: bool = False,
) -> Values | None:
    """Read a column as numbers or dates, or give None if it holds something else.

    Unless the `notation` is given, the whole column decides what its commas mean, and whether days
    or months come first. If it cannot, that is an `InputError`. `has_point` says that the
    column is known to have a decimal point.
    """
    if not notation and max(map(len, cells), default=0) > _LONGEST:
        return None
    texts = {cell: _normalised(cell) for cell in set(cells)}
    counts = Counter(text for cell in cells if not is_gap(text := texts[cell]))
    found, doubts = (notation, ()) if notation else _find_notation(title, counts, has_point)
    if not found:
        return None
    are_dates = found in (DAY_FIRST, MONTH_FIRST)
    parse = _parse_date if are_dates else _parse_number
    parsed = {}
    for text in counts:
        progress(0)
        with suppress(ValueError, ArithmeticError):
            parsed[text] = parse(text, found)
    if not notation and not _are_values(parsed, counts):
        return None
    numbers = np.array([parsed.get(texts[cell], np.nan) for cell in cells])
    unread = counts.keys() - parsed.keys()
    strays = Counter(cell for cell in cells if texts[cell] in unread)
    return Values(are_dates, numbers, strays, doubts)


def later_values(
    title: str,
    cells: Sequence[str],
    earlier: Sequence[str],
    notation: str,
    are_dates: bool,
    has_point: bool,
) -> Values:
    """Read further cells of a column that is known to hold numbers, or to hold dates.

    If they can be read in two ways, the `earlier` cells may decide. If not, they are all strays.
    """
    find = _date_notation if are_dates else partial(_number_notation, has_point=has_point)
    looks_right = _looks_like_date if are_dates else _looks_like_number
    doubts: tuple[str, ...] = ()
    for evidence in () if notation else (cells, [*cells, *earlier]):
        texts = list(filter(looks_right, map(_normalised, dict.fromkeys(evidence))))
        try:
            notation, doubts = find(title, texts)
        except InputError as error:
            doubts = (str(error),)
        if not doubts:
            break
    if notation and (values := read_values(title, cells, notation=notation)):
        return replace(values, doubts=doubts)
    return Values(are_dates, np.full(len(cells), np.nan), Counter(filter(None, cells)), doubts)


def looks_like_value(cell: str) -> bool:
    """Tell whether a cell has the form of a number or a date."""
    if len(cell) > _LONGEST:
        return False
    text = _normalised(cell)
    return _looks_like_number(text) or _looks_like_date(text)


def _normalised(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).replace("−", "-").replace("’", "'").strip()


def _looks_like_number(text: str) -> bool:
    return bool(is_plain_number(text) or (_NUMBER(text) and not _looks_like_date(text)))


def _looks_like_date(text: str) -> bool:
    return bool(_YEAR_FIRST(text) or _YEAR_LAST(text) or _NAMED_MONTH(text))


def _are_values(texts: Collection[str], counts: Counter[str]) -> bool:
    """Tell whether these texts make a column one of values, with the others as strays.

    Another with a digit that comes again, such as "5 or more", is a step of a scale of categories.
    """
    others = counts.keys() - texts
    if len(others) > _MOST_STRAYS:
        return False
    if any(counts[text] > 1 and any(map(str.isdigit, text)) for text in others):
        return False
    return 2 * sum(counts[text] for text in others) < counts.total()


def _find_notation(
    title: str, counts: Counter[str], has_point: bool
) -> tuple[str, tuple[str, ...]]:
    """Give the notation of a column, or "" if it holds no values, and any doubt about it."""
    if any(map(is_code, counts)):
        return "", ()
    if _are_values(numbers := list(filter(_looks_like_number, counts)), counts):
        _refuse_labels(title, numbers)
        return _number_notation(title, numbers, has_point)
    if _are_values(dates := list(filter(_looks_like_date, counts)), counts):
        return _date_notation(title, dates)
    return "", ()


def _refuse_labels(title: str, texts: list[str]) -> None:
    """Raise a `LabelsError` for the versions 2.1 and 2.10, or Qualtrics' "1,2" for two ticks."""
    known = set(texts)
    for text in texts:
        version = _VERSION(text)
        if version and (text[:-1] in known or (version[2] == "1" and version[1] + "9" in known)):
            raise LabelsError(f'In "{title}", {text} may be a version and no number. {_CURE}')
    if all(map(_TICKS, texts)):
        lists = {text: list(map(int, text.split(","))) for text in texts if "," in text}
        are_rising = all(ticks[0] < ticks[1] for ticks in lists.values())
        for text, ticks in lists.items():
            if len(ticks) > 2 or (are_rising and ticks[1] != 5):  # 3,5 is rather half a star
                raise LabelsError(
                    f'In "{title}", "{text}" may be a list of ticked options and no number. {_CURE}'
                )


def _digits(text: str) -> str:
    """Give a number without its currency, per cent sign, plus sign and spaces."""
    match = _NUMBER(text)
    return _SPACED_THOUSANDS.sub("", match[1]).removeprefix("+") if match else text


def _shows_comma(digits: str) -> bool:
    return bool(_SHOWS_POINT(digits.translate(_SWAPPED_MARKS)))


def _number_notation(title: str, texts: list[str], has_point: bool) -> tuple[str, tuple[str, ...]]:
    marked = [text for text in texts if "." in text or "," in text]
    digits = list(map(_digits, marked))
    n_points = has_point + sum(bool(_SHOWS_POINT(text)) for text in digits)
    n_commas = sum(map(_shows_comma, digits))
    if n_points or n_commas or not marked:
        return (COMMA if n_commas > n_points else POINT), ()
    mark = "comma" if "," in marked[0] else "point"
    doubt = f'In "{title}", the {mark} of "{marked[0]}" may mark decimals or thousands.'
    # Beside 950 or 12.000, "1.200" is hardly a little over one. Beside 3.059, it may well be.
    are_round = 2 * sum(text.endswith("0") for text in digits) > len(marked)
    if are_round or len(marked) < len(texts) or "," in "".join(marked):
        raise InputError(f"{doubt} {_CURE} Or write the numbers with no mark for thousands.")
    return POINT, (f"{doubt} It was read as a decimal point. {_CURE}",)


def _parse_number(text: str, notation: str) -> float:
    """A number that shows the other notation, as one of a mixed column may, is read in that."""
    if notation == POINT and is_plain_number(text):
        return float(text)
    if not _looks_like_number(text):
        raise ValueError(text)
    digits = _digits(text)
    has_comma = _shows_comma(digits) or (notation == COMMA and not _SHOWS_POINT(digits))
    if not has_comma and is_plain_number(digits):
        return float(digits)
    return float(parse_decimal(digits, "de" if has_comma else "en", strict=True))


def _date_notation(title: str, texts: list[str]) -> tuple[str, tuple[str, ...]]:
    """Find the order of day and month from the dates that can be read in one order only."""
    dates = {match[0]: (int(match[1]), int(match[3])) for match in map(_YEAR_LAST, texts) if match}
    days_first = [text for text, (first, second) in dates.items() if second <= 12 < first <= 31]
    months_first = [text for text, (first, second) in dates.items() if first <= 12 < second <= 31]
    cure = f"{_CURE} Or write the dates like 2025-01-31."
    if days_first and months_first:
        raise InputError(
            f'In "{title}", the day comes first in {days_first[0]} and the month comes first in '
            f"{months_first[0]}. {cure}"
        )
    if months_first:
        return MONTH_FIRST, ()
    for text, (first, second) in dates.items():
        # No country puts the month first and parts it from the day with a point.
        if not days_first and "." not in text and second != first <= 12:
            raise InputError(
                f'The dates in "{title}" are ambiguous: in {text}, either the day or the month '
                f"may come first. {cure}"
            )
    return DAY_FIRST, ()


class _RecentYears(date_parser.parserinfo):
    """dateutil would put a birthday on 31/01/65 in 2065."""

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        latest = date.today().year + _YEARS_AHEAD
        return year if century_specified or year > 99 else latest - (latest - year) % 100


_DATE_PARSER = date_parser.parser(_RecentYears())


def _parse_date(text: str, notation: str) -> float:
    return (_moment(text, notation).replace(tzinfo=None) - EPOCH).total_seconds()


def _moment(text: str, notation: str) -> datetime:
    if _SERIAL_DATE(text):
        return from_excel(float(text))
    if not _looks_like_date(text):
        raise ValueError(text)
    with suppress(ValueError):
        return datetime.fromisoformat(text)  # which is a hundred times as fast
    is_day_first = notation == DAY_FIRST and not _YEAR_FIRST(text)
    return _DATE_PARSER.parse(text, default=EPOCH, dayfirst=is_day_first, ignoretz=True)
