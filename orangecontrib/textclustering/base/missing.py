"""Find the codes that stand for a missing value: -99, 99 among ratings, #NULL!."""

import re
from collections.abc import Collection, Iterable, Mapping

from .wording import quoted

#: The errors of spreadsheets, and what databases and pandas write.
_ERRORS = set("#NULL! #N/A #DIV/0! #VALUE! #REF! #NUM! #NAME? NULL NaN \\N".split())
#: The numbers that survey tools and statisticians use.
_SUSPECT = re.compile(r"-?(9{1,6}[6-9]|7{2,7}|8{2,7}|9)|-(66|666|[178])").fullmatch
_WHOLE = re.compile(r"([-−]?\d+)(?:[.,]0{1,2})?").fullmatch
_FIRST_NUMBER = re.compile(r"(?:^[-−])?\d{1,15}").search
_TOP_OF_SCALES = 10
_FAR = 4  # times as far from 0 as any other number


def as_code(cell: str) -> str:
    """Give the form in which a cell is compared with codes: -99 for "-99.00"."""
    whole = _WHOLE(cell)
    return whole[1].replace("−", "-") if whole else cell


def find_missing_codes(cells: Iterable[str]) -> list[str]:
    """Give the codes in a column. A number is one only if it lies far from the other cells."""
    distinct = set(map(as_code, set(cells))) - {""}
    suspects = set(filter(_SUSPECT, distinct))
    others = distinct - suspects - _ERRORS
    codes = distinct & _ERRORS
    if suspects:
        matches = list(filter(None, map(_FIRST_NUMBER, others)))
        numbers = sorted({int(as_code(match[0])) for match in matches})
        # Among prices or longer texts, 99 and -1 may be meant. So they may beside a single value.
        are_whole = all(match[0] == match.string for match in matches)
        varies = bool(others) and len(numbers) != 1
        is_scale = varies and (are_whole or numbers[-1] <= _TOP_OF_SCALES)
        codes |= {code for code in suspects if _is_apart(int(code), numbers or [1], is_scale)}
    return sorted(codes)


def _is_apart(code: int, numbers: list[int], is_scale: bool) -> bool:
    """Tell whether a number lies outside the range of the other `numbers`, which are sorted."""
    if code < -1:
        return code < _FAR * min(numbers[0], 0)
    if code == -1:
        return is_scale and numbers[0] > 0
    if code == 9:
        return numbers == [1, 2, 3, 4, 5]
    return is_scale and code > _FAR * numbers[-1]


def without_codes(cells: Iterable[str], codes: Collection[str]) -> list[str]:
    """Give the cells of a column, with those that are codes made empty."""
    return ["" if codes and as_code(cell) in codes else cell for cell in cells]


def missing_notices(codes: Mapping[str, Collection[str]]) -> tuple[str, ...]:
    """Name the codes of some columns, which are given by their titles. A survey has hundreds."""
    found = [f'{quoted(own)} in "{title}"' for title, own in codes.items() if own]
    if len(found) > 5:
        found[4:] = [f"and those of {len(found) - 4:,} more columns"]
    notice = (
        f"These were taken for codes of a missing value, and count as gaps: {'; '.join(found)}. "
        "Import Texts lets you change a column's codes."
    )
    return (notice,) if found else ()
