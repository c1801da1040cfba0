"""Cut numbers into ranges, and times into periods."""

import numpy as np

from ..base.arrays import Bools, Floats, Ints

_MOST_VALUES = 11
_RANGES = 5
_DAY = 86_400  # seconds
_YEAR = 366 * _DAY
#: NumPy's units from hours to years, and the most periods of each. Past half a year, people think
#: in months rather than weeks.
_MOST_PERIODS = {"h": 36, "D": 36, "W": 26, "M": 36, "3M": 36, "Y": np.inf}
#: The units that a user may choose.
PERIODS = {"weeks": "W", "months": "M", "quarters": "3M", "years": "Y"}
#: NumPy's weeks start on a Thursday, and so it is given times that are three days later.
_MONDAY_TO_THURSDAY = np.timedelta64(3, "D")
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


def time_periods(seconds: Floats, period: str = "") -> tuple[list[str], Ints]:
    """Give the names of consecutive periods, and the period of each time.

    The unit is one of the `PERIODS`, or else the shortest that gives few periods and is no finer
    than the times themselves.
    """
    times = _as_times(seconds)
    units = list(_MOST_PERIODS)
    if (times == times.astype("datetime64[D]")).all():
        units.remove("h")
    if (times == times.astype("datetime64[M]")).all() and np.ptp(seconds):
        units = units[units.index("M") :]
    for unit in [PERIODS[period]] if period else units:
        periods = (times + _MONDAY_TO_THURSDAY if unit == "W" else times).astype(
            f"datetime64[{unit}]"
        )
        numbers = (periods - periods.min()).astype(int)
        if numbers.max() < _MOST_PERIODS[unit]:
            break
    names = [_period_name(periods.min() + number, unit) for number in range(numbers.max() + 1)]
    return names, numbers


def date_range_name(seconds: Floats) -> str:
    """Name the days from the first of some times to the last."""
    first, last = _as_times(np.array([seconds.min(), seconds.max()])).astype("datetime64[D]")
    return str(first) if first == last else f"{first} to {last}"


def _as_times(seconds: Floats) -> np.ndarray:
    """NumPy's times reach any year, where those of pandas end at 1677 and 2262."""
    return np.floor(seconds).astype("int64").astype("datetime64[s]")


def _period_name(period: np.datetime64, unit: str) -> str:
    match unit:
        case "h":
            return f"{period}:00".replace("T", " ")
        case "W":
            return f"week of {period - _MONDAY_TO_THURSDAY}"
        case "3M":
            return f"{period.astype('datetime64[Y]')} Q{period.astype(int) % 4 + 1}"
    return str(period)
