"""Make one table of a study: join the files of its waves, and stack its open questions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from Orange.data import ContinuousVariable, DiscreteVariable, StringVariable, Table, Variable

from ..base.clustering import free_names
from ..base.errors import InputError
from ..base.missing import missing_notices
from ..base.progress import Progress, silent
from ..base.wording import counted, quoted
from ..files.columns import SheetColumn
from .building import column, rebuild, strings, taken_names
from .column_types import ColumnChoice, continued_column, typed_column
from .files import Imported, table_of
from .own_cells import file_columns, in_file_order, keep_cells
from .profiles import Profile
from .study import ANSWER, FOLLOWS, QUESTION, RESPONDENT, ROLE, WAVE, study_column
from .texts import choose_text, find_column, with_text


def join_waves(
    waves: Sequence[Imported],
    names: Sequence[str],
    choices: Mapping[str, ColumnChoice],
    progress: Progress = silent,
) -> Imported:
    """Put the rows of several files below each other, with a column that `names` their waves.

    The first file decides each column's type. The others should be imported `as_written`.
    """
    joined, *later = waves
    if not later:
        return joined
    for wave in later:
        joined = _with_wave(joined, wave, choices, progress)
    heading = free_names([WAVE], taken_names(joined.table))[0]
    variable = _with_role(DiscreteVariable(heading, free_names(names)), WAVE)
    positions = np.repeat(np.arange(len(waves), dtype=float), [len(wave.table) for wave in waves])
    table = rebuild(joined.table, added={variable: positions})
    first, *between, last = variable.values
    table.name = f"{first} to {last}" if between else f"{first} and {last}"
    return replace(joined, table=table)


def _with_wave(
    earlier: Imported, wave: Imported, choices: Mapping[str, ColumnChoice], progress: Progress
) -> Imported:
    data = earlier.table
    before = file_columns(data)
    after = _matched_columns(data, wave.table)
    notices = [*wave.notices, *_mismatches(before, after)]
    values, sources, found = {}, {}, {}
    codes = dict(earlier.missing_codes)
    for name in before | after:
        old = before.get(name) or after[name].blank(len(data))
        new = after.get(name) or old.blank(len(wave.table))
        sources[name] = old.followed_by(new)
        choice = choices.get(name, ColumnChoice())
        if name in before:
            variable = data.domain[name]
            known = codes.get(name, [])
            typed = continued_column(variable, column(data, variable), sources[name], choice, known)
        else:
            typed = typed_column(name, sources[name], choice, progress)
        progress(0)
        values[typed.variable] = typed.values
        notices += typed.notices
        if choice.missing_codes is None:
            found[name] = [code for code in typed.missing_codes if code not in codes.get(name, [])]
        codes[name] = typed.missing_codes
    weights = [own.W if own.has_weights() else np.ones(len(own)) for own in (data, wave.table)]
    is_weighted = data.has_weights() or wave.table.has_weights()
    table = table_of(values, data, np.concatenate(weights) if is_weighted else None)
    keep_cells(table, sources)
    notices += missing_notices(found)
    told = tuple(f"{wave.table.name}: {notice}" for notice in notices)
    return replace(earlier, table=table, missing_codes=codes, notices=earlier.notices + told)


def _matched_columns(data: Table, wave: Table) -> dict[str, SheetColumn]:
    """Give a wave's columns under the names that they have in the earlier `data`."""
    matched = {}
    for name, cells in file_columns(wave).items():
        same = find_column(data.domain, name)
        is_free = same is not None and same.name not in wave.domain and same.name not in matched
        matched[same.name if same and is_free else name] = cells
    return matched


def _mismatches(before: dict[str, SheetColumn], after: dict[str, SheetColumn]) -> list[str]:
    """Name the columns that only one side has, and tell of a file that repeats earlier rows."""
    notices = []
    for own, other, remark in (
        (before, after, "This file lacks {}, so its rows are empty there."),
        (after, before, "No earlier file has {}, so the earlier rows are empty there."),
    ):
        if names := [name for name in own if name not in other]:
            more = f" and {counted(len(names) - 8, 'other column')}" if len(names) > 8 else ""
            notices.append(remark.format(quoted(names[:8]) + more))
    common = [name for name in before if name in after]
    old = set(zip(*(before[name].texts for name in common), strict=True))
    new = set(zip(*(after[name].texts for name in common), strict=True))
    if 2 * len(old & new) > min(len(old), len(new)):
        notices.append(
            f"It repeats {counted(len(old & new), 'row')} of an earlier file. They count twice."
        )
    return notices


def text_of_waves(waves: Sequence[Imported], chosen: Sequence[str], joined: Table) -> list[str]:
    """Give the `chosen` text columns, or else the likeliest of the first wave."""
    if chosen:
        names = [choose_text(joined, [name]).columns[0] for name in chosen]
    else:
        names = list(choose_text(waves[0].table).columns)
    for wave in waves[1:]:
        if _matched_columns(joined, wave.table).keys().isdisjoint(names):
            raise InputError(
                f'"{wave.table.name}" has no column {quoted(names)}. Give a question the same '
                "heading in every file."
            )
    return list(dict.fromkeys(names))


def open_questions(data: Table) -> list[str]:
    """Give the columns that look like the answers to an open question."""
    profiles = {v.name: Profile.of(data, v) for v in in_file_order(data) if v.is_string}
    return [name for name, profile in profiles.items() if profile.is_open and profile.is_prose]


def stack_questions(imported: Imported, names: Sequence[str]) -> Imported:
    """Give each row of a file a row for each of the questions in the columns with these `names`.

    A question that nobody in a wave has answered was not asked then, and has no rows there.
    """
    data = imported.table
    names = [variable.name for variable in in_file_order(data) if variable.name in names]
    answers = np.array([strings(data, data.domain[name]) for name in names], object).T
    wave = study_column(data, WAVE)
    waves = strings(data, wave) if wave else np.zeros(len(data))
    has_answers = pd.DataFrame(answers != "").groupby(np.array(waves)).transform("any")
    rows, positions = np.nonzero(has_answers.to_numpy() | ~(answers != "").any(axis=0))
    own = file_columns(data)
    values, sources = {}, {}
    notices = imported.notices
    previous: dict[str, str] = {}
    for variable in in_file_order(data):
        name = variable.name
        if name in names:
            previous = {FOLLOWS: name}
            continue
        if name.capitalize() in (RESPONDENT, QUESTION, ANSWER):
            name = free_names([f"{name} in the file"], list(own))[0]
            notices += (f'Your column "{variable.name}" is called "{name}" in the output.',)
        repeated = variable.copy(compute_value=None, name=name)
        repeated.attributes.update(previous)
        if name != variable.name:
            repeated.attributes.pop(ROLE, None)
        values[repeated] = column(data, variable)[rows]
        if cells := own.get(variable.name):
            heading = cells.heading if name == variable.name else name
            sources[name] = replace(cells.take(rows), heading=heading)
    added = {
        _with_role(ContinuousVariable(RESPONDENT, number_of_decimals=0), RESPONDENT): rows + 1.0,
        _with_role(DiscreteVariable(QUESTION, names), QUESTION): positions.astype(float),
        StringVariable(ANSWER): answers[rows, positions],
    }
    table = table_of(values | added, data, data.W[rows])
    keep_cells(table, sources)
    return replace(imported, table=with_text(table, [ANSWER]), notices=notices)


def _with_role(variable: Variable, role: str) -> Variable:
    variable.attributes[ROLE] = role
    return variable
