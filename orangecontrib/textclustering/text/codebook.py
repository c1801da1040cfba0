"""Read a codebook from a table that has a row for each cluster, whatever its headings are."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import pandas as pd

from ..base.errors import InputError
from ..base.missing import as_code
from ..base.wording import listed, quoted, split_words
from .languages import fold

#: What a column can hold. With capitals, these are the headings of a written codebook.
ROLES = "number", "parent", "name", "description", "keywords", "examples", "rule"
#: A longer text is an example.
KEYWORD_WORDS = 3

_MAY_REPEAT = "", "keywords", "examples"
_USUAL = tomllib.loads((Path(__file__).parent / "data" / "codebook.toml").read_text("utf-8"))


@dataclass(frozen=True)
class Entry:
    """The cells of one row. A column that the table lacks gives None."""

    name: str
    number: str | None = None
    parent: str | None = None
    description: str | None = None
    keywords: str | None = None
    examples: str | None = None
    rule: str | None = None


@dataclass(frozen=True)
class Codebook:
    """Entries whose names all differ."""

    entries: list[Entry]
    #: Whether it has the headings Number and Name, as one that the add-on has written does.
    has_own_headings: bool
    notices: list[str]

    @classmethod
    def of(cls, table: pd.DataFrame, columns: Mapping[str, str] | None = None) -> Self:
        """Read a table. `columns` gives the roles of some headings, or "" to leave one out."""
        if not isinstance(table, pd.DataFrame):
            raise InputError("Give the codebook as a DataFrame, such as `read_codebook` gives.")
        cells = _cells(table)
        roles = column_roles(table, columns)
        if "name" not in roles.values():
            raise InputError("The codebook has no column with the names of the clusters.")
        notices = list(table.attrs.get("notices", ()))
        unused = [h for h, role in roles.items() if not role and h not in (columns or {})]
        if unused := [heading for heading in unused if any(cells[heading])]:
            notices.append(f"These columns of the codebook were not used: {quoted(unused)}.")
        entries = _distinct(_entries(cells, roles, table.index))
        if not entries:
            raise InputError("The codebook has no row with a name.")
        return cls(entries, {"number", "name"} <= set(map(str.casefold, cells)), notices)

    def named(self, codes: Mapping[int, Sequence[str]]) -> dict[int, list[str]]:
        """Give the codes of some rows by this codebook's names, where they are its numbers."""
        names = {entry.number.casefold(): entry.name for entry in self.entries if entry.number}
        names |= {entry.name.casefold(): entry.name for entry in self.entries}
        return {
            row: [names.get(str(code).casefold(), code) for code in own]
            for row, own in codes.items()
        }


def heading_count(cells: Iterable[str]) -> int:
    """Count the cells of a row that are made of the usual words of headings."""
    words = _words(" ".join(usual["words"] for usual in _USUAL["columns"]))
    return sum(bool(own := _words(cell)) and own <= words for cell in cells)


def heading_notices(headings: list[str]) -> list[str]:
    """A list with no headings would lose its first cluster unseen."""
    notice = f"{quoted(headings[:1])} was read as the heading of the codebook, not as a cluster."
    return [] if heading_count(headings) else [notice]


def column_roles(table: pd.DataFrame, columns: Mapping[str, str] | None = None) -> dict[str, str]:
    """Give the role of each heading: as `columns` says, or else as is usual; "" if it has none."""
    cells = _cells(table)
    roles = dict(columns or {})
    for heading, role in roles.items():
        if heading not in cells or role not in ("", *ROLES):
            raise InputError(
                f'"{heading}" cannot be the column of "{role}". The codebook has the columns '
                f"{quoted(cells)}, and each can be {listed(ROLES, 'or')}."
            )
        if role not in _MAY_REPEAT and list(roles.values()).count(role) > 1:
            raise InputError(f'Only one column of the codebook can be the "{role}".')

    def give(role: str, headings: Iterable[str]) -> None:
        for heading in headings:
            if heading not in roles and (role in _MAY_REPEAT or role not in roles.values()):
                roles[heading] = role

    numeric = [h for h, own in cells.items() if re.fullmatch(r"[\d.]+", "".join(own))]
    for usual in _USUAL["columns"]:
        headings = numeric if usual.get("has_digits") else list(cells)
        headings = [h for h in headings if len(h.split()) == 1 or not usual.get("is_whole")]
        for word in usual["words"].split():
            give(
                usual["role"], (heading for heading in headings if _words(word) <= _words(heading))
            )
    # With unknown headings, the names are in the first column of text that has no gaps.
    worded = [heading for heading, own in cells.items() if heading not in numeric and any(own)]
    worded.sort(key=lambda heading: not all(cells[heading]))
    give("name", worded)
    if "name" not in roles.values():  # as beside "Code" and "Description"
        guessed = [h for h in worded if h not in (columns or {}) and roles[h] not in ("", "parent")]
        roles.update(dict.fromkeys(guessed[:1], "name"))
    if len(worded) == 2:
        give("keywords", worded)
    return {heading: roles.get(heading, "") for heading in cells}


def split_keywords(cell: str) -> list[str]:
    """Give the entries of a list. A line with a long one is a text, whose commas part nothing."""
    keywords: list[str] = []
    for line in re.split(r"[\n;]", cell):
        pieces = split_words(line)
        is_list = all(len(piece.split()) <= KEYWORD_WORDS for piece in pieces)
        keywords.extend(pieces if is_list else [line.strip()])
    return keywords


def _words(heading: str) -> set[str]:
    words = re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", heading).casefold())
    return {word.removesuffix("s") for word in words}


def _cells(table: pd.DataFrame) -> dict[str, list[str]]:
    """Give each column as strings. pandas makes floats of whole numbers that have gaps."""

    def text(cell: object) -> str:
        if pd.isna(cell):
            return ""
        written = f"{cell:.15g}" if isinstance(cell, float) else str(cell)
        return "\n".join(filter(None, map(str.strip, written.splitlines())))

    return {str(heading): list(map(text, own)) for heading, own in table.items()}


def _entries(cells: dict[str, list[str]], roles: dict[str, str], rows: pd.Index) -> list[Entry]:
    """A row with a parent and no name is a heading, for those below it that name no parent."""
    columns = {role: [cells[h] for h in roles if roles[h] == role] for role in roles.values()}
    columns.pop("", None)
    entries = []
    heading = ""
    for place, row in enumerate(rows):
        own = {role: _joined(each[place] for each in columns[role]) for role in columns}
        for role in own.keys() & {"name", "parent", "description"}:
            own[role] = " ".join(own[role].split())
        if "number" in own:
            own["number"] = as_code(own["number"])  # not "101.0"
        entry = Entry(**own)
        if entry.name:
            entries.append(replace(entry, parent=entry.parent or heading or entry.parent))
        elif entry.parent:
            heading = entry.parent
            entries.append(replace(entry, name=heading, parent=None))
        elif any(own.values()):
            raise InputError(f"Row {row} of the codebook has no name.")
    return entries


def _distinct(entries: list[Entry]) -> list[Entry]:
    """Join the rows of one cluster, and tell apart the clusters and the parents of one name."""
    own_parents = {fold(e.name) for e in entries if fold(e.name) == fold(e.parent or "")}
    parents = Counter(name for name, _ in {(e.name, e.parent) for e in entries if e.parent})
    by_name: dict[str, Entry] = {}
    for entry in entries:
        if parents[entry.name] > 1 and entry.parent:
            entry = replace(entry, name=f"{entry.parent}: {entry.name}")
        if entry.parent and fold(entry.parent) in own_parents:
            entry = replace(entry, parent=f"{entry.parent} (all)")
        first = by_name.setdefault(entry.name, entry)
        if first.number and entry.number and first.number != entry.number:
            raise InputError(
                f'The numbers {first.number} and {entry.number} are both called "{entry.name}". '
                "Give each cluster a name of its own."
            )
        both = {role: (getattr(first, role), cell) for role, cell in vars(entry).items()}
        by_name[entry.name] = replace(
            first, **{role: _joined(own) for role, own in both.items() if any(own)}
        )
    return list(by_name.values())


def _joined(cells: Iterable[str | None]) -> str:
    return "\n".join(filter(None, dict.fromkeys(cells)))
