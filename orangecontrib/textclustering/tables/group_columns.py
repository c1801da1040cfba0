"""A table's columns as groups of documents."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

import numpy as np
import pandas as pd
from dateutil.parser import parserinfo
from Orange.data import StringVariable, Table, Variable
from Orange.misc.collections import natural_sorted

from ..analysis.groups import MISSING, ByGroup, Groups
from ..base.arrays import Floats
from ..base.clustering import free_names
from ..base.errors import InputError
from ..base.progress import Progress, silent
from ..base.wording import quoted
from ..files.values import LabelsError, is_code, is_plain_number, looks_like_value, read_values
from .building import column, new_table, strings, without_excel_escapes
from .column_types import CHOSEN
from .gaps import numbers_with_gaps, strings_with_gaps
from .own_cells import own_columns
from .people import read_people
from .profiles import is_id
from .study import QUESTION, RESPONDENT, WAVE, study_column
from .texts import find_column
from .ticks import ticked_options

_MOST_COLUMNS = 500
_SAMPLE = 2000  # rows, in which a column of strings is judged
_LONGEST_NAME = 100  # characters of a group's name
_DATE_HEADING = re.compile(r"(?i:(?<![a-z])date(?![a-z])|datum|fecha)|[a-z]Date").search
_DAYS_TO_EPOCH = 25_569  # Excel's number for 1 January 1970
_CENTURY = 36_525  # days
_MONTH_NUMBER = parserinfo().month


def group_columns(data: Table) -> list[Variable]:
    """Give the columns that could group the documents, the likeliest first."""

    def rank(variable: Variable) -> tuple[bool, ...]:
        has_few_values = variable.is_discrete and 1 < len(variable.values) <= 30
        is_class = variable in data.domain.class_vars
        return (
            variable != wave,
            variable == question,
            not is_class,
            not has_few_values,
            not variable.is_time,
            is_id(data, variable),
            variable.is_string,
        )

    wave, question, respondent = (study_column(data, role) for role in (WAVE, QUESTION, RESPONDENT))
    variables = [each for each in own_columns(data.domain)[:_MOST_COLUMNS] if each != respondent]
    return sorted((v for v in variables if not v.is_string or _holds_groups(data, v)), key=rank)


def read_groups(data: Table, name: str, progress: Progress = silent, period: str = "") -> Groups:
    """Group the rows by a column. Its cells decide what it holds, whatever type Orange gave it.

    Dates are cut into one of the `PERIODS`, or by default into those that suit their span.
    """
    variable = find_column(data.domain, name)
    if variable is None or (variable.is_string and not _holds_groups(data, variable)):
        problem = f'There is no column "{name}"'
        if variable is not None:
            problem = f'"{variable.name}" holds texts or ids, and is no column'
        usable = quoted(each.name for each in group_columns(data)[:10]) or "none"
        raise InputError(
            f"{problem} to group by. Those with categories, numbers or dates: {usable}."
        )
    if variable.is_time:
        offset = variable.timezone.utcoffset(None) or timedelta()
        seconds = column(data, variable) + offset.total_seconds()
        groups = Groups.of_times(variable.name, seconds, period)
    elif variable == study_column(data, WAVE):
        groups = _category_groups(variable, strings(data, variable))
        waves = tuple(name for name in groups.names if name != MISSING)
        groups = replace(groups, kind="wave", periods=waves)
    elif variable == study_column(data, QUESTION):
        groups = replace(_category_groups(variable, strings(data, variable)), kind="question")
    elif variable.is_continuous:
        numbers, notices = numbers_with_gaps(data, variable)
        groups = _noting(notices, _number_groups(variable, numbers, period))
    else:
        cells, notices = strings_with_gaps(data, variable)
        groups = _noting(notices, _string_groups(variable, cells, period, progress))
    return replace(groups, people=read_people(data))


def read_crossed(
    data: Table, names: Sequence[str], progress: Progress = silent, period: str = ""
) -> Groups:
    """Group the rows by one column, or by the pairs of values of two."""
    outer, *others = (read_groups(data, name, progress, period) for name in names)
    if len(others) > 1:
        raise InputError(f"Groups can be made of one column or two, but not of {len(names)}.")
    return outer.crossed(others[0]) if others and others[0].title != outer.title else outer


def _holds_groups(data: Table, variable: Variable) -> bool:
    """Tell whether strings are numbers, dates or repeated labels, rather than texts or ids."""
    sample = data.get_column(variable)[:: len(data) // _SAMPLE + 1]
    counts = Counter(cell for cell in sample if isinstance(cell, str) and cell not in ("", "?"))
    if ticked_options(counts):
        return True
    if not counts or max(map(len, counts)) > _LONGEST_NAME:
        return False
    if 2 * len(set(map(_label_key, counts))) <= counts.total():
        return True
    some = list(counts)[:50]
    return 2 * sum(looks_like_value(cell) and not is_code(cell) for cell in some) > len(some)


def _noting(notices: Sequence[str], groups: Groups) -> Groups:
    return replace(groups, notices=(*notices, *groups.notices))


def _number_groups(variable: Variable, numbers: Floats, period: str) -> Groups:
    """Dates whose cells have lost their format are a spreadsheet's counts of days."""
    title = variable.name
    days = numbers - _DAYS_TO_EPOCH
    is_named_date = _DATE_HEADING(title) and CHOSEN not in variable.attributes
    if not is_named_date or (days < 0).any() or (days > _CENTURY).any():
        return Groups.of_numbers(title, numbers)
    notice = f'The numbers in "{title}" were read as dates, in the way that Excel counts days.'
    return _noting([notice], Groups.of_times(title, (days * 86_400).round(), period))


def _string_groups(variable: Variable, cells: list[str], period: str, progress: Progress) -> Groups:
    """Among values, a frequent remark such as "Don't know" is a group. A rare one is a gap."""
    title = variable.name
    # Orange reads plain numbers as numbers. So these are categories because somebody says so.
    are_numbered = variable.is_discrete and all(map(is_plain_number, variable.values))
    are_labels = are_numbered or CHOSEN in variable.attributes
    doubts = []
    try:
        values = None if are_labels else read_values(title, cells, progress)
    except LabelsError as error:
        values = None
        doubts.append(str(error))
    if values is None:
        if options := ticked_options(Counter(cells)):
            return _tick_groups(title, cells, options)
        return _noting(doubts, _category_groups(variable, cells))
    if values.are_dates:
        groups = Groups.of_times(title, values.numbers, period)
    else:
        groups = _number_groups(variable, values.numbers, period)
    if values.has_few_strays:
        return _noting(values.notices(title), groups)
    for stray in sorted(values.strays):
        groups = groups.setting_apart(np.array(cells) == stray, stray)
    return _noting(values.doubts, groups)


def _category_groups(variable: Variable, cells: Sequence[str]) -> Groups:
    """Labels that differ only in how they were typed are one group, under the usual spelling."""
    counts = Counter(cells)
    order = natural_sorted(counts)
    if variable.is_discrete:
        order = [label for label in map(without_excel_escapes, variable.values) if label in counts]
    spellings: dict[str, list[str]] = {}
    for label in filter(str.strip, order):
        spellings.setdefault(_label_key(label), []).append(label)
    names = [
        max(own, key=lambda label: (counts[label], not label.isupper())).strip()
        for own in spellings.values()
    ]
    codes = {label: code for code, own in enumerate(spellings.values()) for label in own}
    labels = np.array([codes.get(cell, np.nan) for cell in cells], float)
    return _as_months(Groups.of_categories(variable.name, names, labels))


def _tick_groups(title: str, cells: Sequence[str], options: dict[str, list[str]]) -> Groups:
    """Give a group for each option. `options` are those of each distinct cell."""
    labels, distinct = pd.factorize(np.array(cells, object))
    pairs = [(label, each) for label, cell in enumerate(distinct) for each in options[cell] or [""]]
    owners, ticked = zip(*pairs, strict=True)
    groups = _category_groups(StringVariable(title), ticked)
    ticks = np.zeros((len(distinct), len(groups.names)), bool)
    ticks[owners, groups.labels] = True
    return Groups(title, "ticks", groups.names, labels, ticks=ticks)


def _as_months(groups: Groups) -> Groups:
    """Take the English names of months for periods, and put them in order if nobody has."""
    names = [name for name in groups.names if name != MISSING]
    months = [_MONTH_NUMBER(name.rstrip(".")) for name in names]
    if len(names) < 2 or None in months:
        return groups
    order = np.arange(len(names))
    if names in (sorted(names), sorted(names, key=str.casefold)):
        order = np.argsort(months, kind="stable")
        gaps = np.diff(np.sort(months), prepend=max(months) - 12)
        order = np.roll(order, -gaps.argmax())  # November to February go across a new year
    periods = [names[place] for place in order]
    codes = np.append(np.argsort(order), np.nan)[groups.labels]
    return replace(Groups.of_categories(groups.title, periods, codes, "time"), periods=(*periods,))


def _label_key(label: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", label).casefold().split()).rstrip(".")


def counts_table(found: ByGroup, words: np.ndarray | None = None) -> Table:
    """Give a row for each cluster in each group. `words` are those of `cell_words`."""
    clusters, groups = (each.ravel() for each in np.indices(found.counts.shape))
    low, high = found.intervals
    numbers = {"Count": found.counts, "Share": found.shares, "Share from": low, "Share to": high}
    numbers = {title: cells.ravel() for title, cells in numbers.items()}
    if (means := found.means) is not None:
        numbers |= {
            "Cluster's mean": means.means[clusters],
            "Cluster's mean ±": means.margins[clusters],
            "Overall mean": np.full(len(clusters), means.overall),
        }
    numbers["Group size"] = found.sizes[groups]
    if found.base.is_weighted:
        numbers["Effective group size"] = found.effective_sizes[groups]
    texts = {
        "Cluster": np.array(found.clustering.names, object)[clusters],
        "Group": np.array(found.groups.names, object)[groups],
        "Difference": np.array(["", "more", "less"], object)[found.marks.ravel()],
    }
    if words is not None:
        texts["Words"] = words.ravel()
    texts["Base"] = np.full(len(clusters), found.base.statement, object)
    if parts := found.groups.parts:
        titles = free_names([part.title for part in parts], [*numbers, *texts])
        places = divmod(groups, len(parts[1].names))
        for title, part, own in zip(titles, parts, places, strict=True):
            texts[title] = np.array(part.names, object)[own]
    return new_table("Counts", numbers, texts)
