"""Cut numbers into ranges, and times into periods."""

import numpy as np

from ..base.arrays import Bools, Floats, Ints

_MOST_PERIODS = 36
_MOST_WEEKS = 26  # past half a year, people think in months
_MOST_VALUES = 11
_RANGES = 5
_DAY = 86_400  # seconds
_YEAR = 366 * _DAY
_UNITS = ("hour", "day", "week", "month", "quarter", "year")
#: A date is an outlier beyond this many median absolute deviations from the median.
_OUTLIER_DEVIATIONS = 20
#: If more of the rows than this share are that far off, they are another wave of the data ...
_OUTLIER_SHARE = 0.1
#: ... unless they are so far off that they stand for "unknown", as 1900 and 9999 do.
_PLACEHOLDER_DISTANCE = 50 * _YEAR


def number_ranges(values: Floats) -> tuple[list[str], Ints]:
    """Give the names of the ranges, and the range of each value. All values must be finite.

    Each of a few distinct values is a range. Of many, a value that would fill a range by itself
    gets its own, and the others are cut at their quantiles.
    """
    distinct, counts = np.unique(values, return_counts=True)
    starts = np.arange(len(distinct))
    if len(distinct) > _MOST_VALUES:
        frequent = np.flatnonzero(counts > len(values) / _RANGES)
        others = np.repeat(np.delete(starts, frequent), np.delete(counts, frequent))
        n_ranges = _RANGES - len(frequent)
        cuts = np.quantile(others, np.arange(n_ranges) / n_ranges, method="lower")
        starts = np.intersect1d(starts, np.concatenate((cuts, frequent, frequent + 1)))
    ends = np.append(starts[1:], len(distinct))[: len(starts)] - 1
    shown = _distinct_numerals(distinct[np.union1d(starts, ends)])
    names = [
        shown[low] if low == high else f"{shown[low]} to {shown[high]}"
        for low, high in zip(distinct[starts], distinct[ends], strict=True)
    ]
    return names, np.searchsorted(distinct[starts], values, "right") - 1


def _distinct_numerals(values: Floats) -> dict[float, str]:
    """Write numbers with their whole part in full, and with decimals enough to tell them apart."""

    def numeral(value: float, digits: int) -> str:
        precision = max(digits, len(str(int(abs(value)))))
        return np.format_float_positional(value + 0.0, precision, fractional=False, trim="-")

    for digits in range(6, 18):
        numerals = {value: numeral(value, digits) for value in values}
        if len(set(numerals.values())) == len(values):
            break
    return numerals


def outlying_times(seconds: Floats) -> Bools:
    """Find the placeholders and typing errors, which would stretch the periods of all the rest."""
    days, counts = np.unique(seconds // _DAY * _DAY, return_counts=True)
    # Each day counts once, since a placeholder may fill most of the rows.
    middle = days[len(days) // 2] if len(days) > 2 else days[counts.argmax()]
    deviation = np.quantile(abs(days - middle), 0.5, method="lower")
    distances = abs(seconds - middle)
    is_far = distances > max(_OUTLIER_DEVIATIONS * deviation, _YEAR)
    if is_far.sum() > max(_OUTLIER_SHARE * len(seconds), 1):
        return is_far & (distances > _PLACEHOLDER_DISTANCE)
    return is_far


def time_periods(seconds: Floats) -> tuple[list[str], Ints]:
    """Give the names of consecutive periods, and the period of each time.

    The unit is the shortest that gives few periods and is no finer than the times themselves.
    """
    times = _as_times(seconds)
    finest = "hour"
    if (times == times.astype("datetime64[D]")).all():
        finest = "day"
    if (times == times.astype("datetime64[M]")).all() and np.ptp(seconds):
        finest = "month"
    for unit in _UNITS[_UNITS.index(finest) :]:
        numbers = _period_numbers(times, unit)
        if np.ptp(numbers) < (_MOST_WEEKS if unit == "week" else _MOST_PERIODS):
            break
    names = [_period_name(number, unit) for number in range(numbers.min(), numbers.max() + 1)]
    return names, numbers - numbers.min()


def date_range_name(seconds: Floats) -> str:
    """Name the days from the first of some times to the last."""
    first, last = _as_times(np.array([seconds.min(), seconds.max()])).astype("datetime64[D]")
    return str(first) if first == last else f"{first} to {last}"


def _as_times(seconds: Floats) -> np.ndarray:
    """NumPy's times reach any year, where those of pandas end at 1677 and 2262."""
    return np.floor(seconds).astype("int64").astype("datetime64[s]")


def _period_numbers(times: np.ndarray, unit: str) -> Ints:
    """Count the periods since 1970. That year began three days after a Monday."""
    if unit == "week":
        return (_period_numbers(times, "day") + 3) // 7
    if unit == "quarter":
        return _period_numbers(times, "month") // 3
    code = {"hour": "h", "day": "D", "month": "M", "year": "Y"}[unit]
    return times.astype(f"datetime64[{code}]").astype("int64")


def _period_name(number: int, unit: str) -> str:
    match unit:
        case "hour":
            return f"{np.datetime64(number, 'h')}:00".replace("T", " ")
        case "day":
            return str(np.datetime64(number, "D"))
        case "week":
            return f"week of {np.datetime64(7 * number - 3, 'D')}"
        case "month":
            return str(np.datetime64(number, "M"))
        case "quarter":
            return f"{1970 + number // 4} Q{number % 4 + 1}"
    return str(1970 + number)
