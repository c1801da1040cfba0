"""Read what a user knows beforehand: the codes of some rows, and a table of clusters."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd
from Orange.data import Domain, Table, Variable

from ..base.errors import InputError
from ..base.wording import quoted
from ..text.codebook import heading_notices
from ..text.documents import Documents
from ..text.study import Questions
from .building import strings
from .own_cells import in_file_order
from .read_clusters import split_labels
from .study import FOLLOWS
from .texts import find_column

#: A column with more different codes than this holds texts or ids.
MAX_CODES = 300
_TICKS, _BLANKS = {"1", "x", "yes", "true"}, {"", "0", "no", "false"}


def code_columns(domain: Domain) -> list[Variable]:
    """Give the columns that could hold codes."""
    variables = (*domain.metas, *domain.variables)
    return [v for v in variables if not v.is_time and not v.attributes.get("hidden")]


def read_codes(
    data: Table, names: Sequence[str], documents: Documents
) -> tuple[dict[int, list[str]], list[str]]:
    """Give the codes of each row that has any in some columns, and what a user should know.

    Several codes in a cell are parted by ";" or "|". Case and spaces do not tell codes apart. If
    there are several columns with nothing but ticks, their headings are the codes.
    """
    variables = list(dict.fromkeys(_code_column(data, name) for name in names))
    columns = [[" ".join(cell.split()) for cell in strings(data, v)] for v in variables]
    marks = {cell.casefold() for own in columns for cell in set(own)}
    if len(columns) > 1 and marks <= _TICKS | _BLANKS:
        columns = [
            [variable.name if cell.casefold() in _TICKS else "" for cell in own]
            for variable, own in zip(variables, columns, strict=True)
        ]
    questions = documents.questions
    if questions is not None:
        columns = _by_question(variables, columns, questions)
    cells = [";".join(filter(None, row)) for row in zip(*columns, strict=True)]
    codes = _codes_of_cells(cells)
    coded = {row: codes[cell] for row, cell in enumerate(cells) if codes[cell]}
    headings = quoted(variable.name for variable in variables)
    if not coded:
        raise InputError(f"There are no codes in {headings}. Fill in some rows first.")
    if (count := len({code for own in codes.values() for code in own})) > MAX_CODES:
        raise InputError(
            f"There are {count:,} different codes in {headings}, and the limit is {MAX_CODES}. "
            "Is it the right column?"
        )
    positions = np.zeros(len(data), int) if questions is None else questions.positions
    agreed = _by_majority(
        coded, list(zip(documents.keys.tolist(), positions.tolist(), strict=True))
    )
    notices = []
    if overruled := sum(agreed[row] != own for row, own in coded.items()):
        notices.append(
            f"Identical texts are always in the same clusters, so {overruled:,} coded "
            f"{'row has' if overruled == 1 else 'rows have'} the codes that most copies have."
        )
    series = {_without_number(variable.name) for variable in variables}
    alike = [v for v in code_columns(data.domain) if _without_number(v.name) in series]
    if left_out := [variable.name for variable in alike if variable not in variables]:
        notices.append(f"Any codes in {quoted(left_out[:8])} were left out. You can add columns.")
    return agreed, notices


def _code_column(data: Table, name: str) -> Variable:
    variable = find_column(data.domain, name)
    if variable is None or variable not in code_columns(data.domain):
        raise InputError(f'There is no column "{name}" to take the codes from.')
    return variable


def _without_number(heading: str) -> str:
    """Give what "Code", "Code 2" and "Code (3)" share. Of "Q1" and "Q2", that says nothing."""
    return re.sub(r"(?<=\w\w\w)[\W_]*\d+\)?$", "", heading)


def _by_question(
    variables: list[Variable], columns: list[list[str]], questions: Questions
) -> list[list[str]]:
    """A respondent's column is repeated for every question, but its codes are for only one.

    That is the question in its heading, or else the one that it follows in the file. Columns after
    the last question could be for any, unless the other questions have theirs.
    """
    _, firsts, people = np.unique(questions.respondents, return_index=True, return_inverse=True)
    follow = [variable.attributes.get(FOLLOWS) for variable in variables]
    are_apart = any(name in questions.names[:-1] for name in follow)
    result = []
    for variable, own, previous in zip(variables, columns, follow, strict=True):
        cells = np.array(own, object)
        if cells.any() and len(firsts) < len(cells) and (cells == cells[firsts][people]).all():
            named = [
                name
                for name in sorted(questions.names, key=len, reverse=True)
                if re.search(rf"(?i)(?<![^\W_]){re.escape(name)}(?!\d)", variable.name)
            ]
            if not named and not (are_apart and previous in questions.names):
                raise InputError(
                    f'Which question are the codes in "{variable.name}" for? Put the name of that '
                    "question in their heading, or put each question's codes right after it."
                )
            cells[~questions.answers_to(named[0] if named else previous)] = ""
        result.append(cells.tolist())
    return result


def _codes_of_cells(cells: list[str]) -> dict[str, list[str]]:
    """A comma parts codes only where each part is also a code by itself."""
    counts = Counter(cells)
    parts = {cell: list(split_labels(cell)) for cell in counts}
    alone = {code.casefold() for own in parts.values() for code in own}

    def divided(code: str) -> list[str]:
        pieces = [piece.strip() for piece in code.split(",")]
        return pieces if all(piece.casefold() in alone for piece in pieces) else [code]

    parts = {
        cell: [piece for code in own for piece in divided(code)] for cell, own in parts.items()
    }
    spelling: dict[str, str] = {}
    for cell in sorted(counts, key=lambda cell: (-counts[cell], cell)):
        for code in parts[cell]:
            spelling.setdefault(code.casefold(), code)
    return {
        cell: sorted({spelling[code.casefold()] for code in own}) for cell, own in parts.items()
    }


def _by_majority(coded: dict[int, list[str]], keys: list[tuple[int, int]]) -> dict[int, list[str]]:
    votes: dict[tuple[int, int], Counter] = defaultdict(Counter)
    for row, own in coded.items():
        votes[keys[row]][tuple(own)] += 1
    winners = {key: max(sorted(own), key=own.__getitem__) for key, own in votes.items()}
    return {row: list(winners[keys[row]]) for row in coded}


def known_table(data: Table) -> pd.DataFrame:
    """Give the cells of a codebook as strings, in rows that are numbered from 1."""
    table = pd.DataFrame({v.name: strings(data, v) for v in in_file_order(data)})
    table.index += 1
    table.attrs["notices"] = heading_notices(list(table))
    return table
