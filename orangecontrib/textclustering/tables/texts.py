"""Find the text in a table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from Orange.data import Domain, Table, Variable

from ..errors import InputError
from ..text import LANGUAGES
from ..text.words import is_unspaced
from .building import column, is_corpus, require_rows

#: In `table.attributes`: what a user chose upstream, so that later widgets read the same text.
_CHOICE = "text-clustering-source"
_IDENTIFIER = re.compile(r"(?=\S*(?:\d|://))[!-~]+").fullmatch
_NUMBERED = re.compile(r"(?:\S{1,12} )?(?=\S*(?:\d|://))[!-~]+").fullmatch  # "HR 1000" too
_UNNAMED = re.compile(r"Feature \d+").fullmatch  # what Orange calls a column with no heading
#: Goes before a column's name in a widget's choice of input.
TEXT = "text:"
_MISSING = ("", "?")


@dataclass(frozen=True)
class TextSource:
    """Which columns make a document, and how to read them."""

    columns: tuple[str, ...]
    language: str = "en"
    #: Who says so: the "user", the "corpus", or "nobody". Only a user is never overruled.
    stated_by: str = "nobody"
    notices: tuple[str, ...] = ()

    def sections(self, data: Table) -> list[list[str]]:
        """The strings of each column. Another table may call its text something else."""
        names = self.columns
        if not all(name in data.domain for name in names):
            names = choose_text(data).columns
        return [strings(data, data.domain[name]) for name in names]

    def texts(self, data: Table) -> list[str]:
        """The documents. A blank line parts the columns, so that no phrase crosses them."""
        return ["\n\n".join(filter(None, row)) for row in zip(*self.sections(data), strict=True)]

    def remember(self, data: Table) -> None:
        """Note the choice in a table that is about to be sent on."""
        language = self.language if self.stated_by == "user" else ""
        own = _own_columns(data)
        data.attributes[_CHOICE] = {
            "columns": list(self.columns),
            "language": language,
            "for": own,
            "doubt": self.stated_by == "nobody",
        }


def strings(data: Table, variable: Variable) -> list[str]:
    """A column as text. A missing value is empty."""
    values = column(data, variable)
    if variable.is_discrete:
        names = np.array([*variable.values, ""], object)
        return list(names[np.where(np.isnan(values), -1, values).astype(int)])
    if not variable.is_string:
        return ["" if np.isnan(value) else variable.str_val(value) for value in values]
    return [value if isinstance(value, str) and value not in _MISSING else "" for value in values]


def text_columns(domain: Domain) -> list[Variable]:
    """The columns that could be the text. Orange reads short, repeated answers as categories."""
    variables = [*domain.metas, *domain.class_vars, *domain.attributes]
    categories = [v for v in variables if v.is_discrete and "cluster-role" not in v.attributes]
    return [variable for variable in variables if variable.is_string] + categories[:100]


def has_prose(data: Table) -> bool:
    """Whether a table is about its text, rather than numbers that come with a name."""
    if is_corpus(data) or _remembered(data) or not data.domain.attributes:
        return bool(text_columns(data.domain))
    return any(_Profile.of(data, variable).is_prose for variable in text_columns(data.domain))


def choose_text(data: Table, columns: Sequence[str] = (), language: str = "") -> TextSource:
    """The given columns and language; else those chosen upstream; else the likeliest."""
    require_rows(data)
    remembered = _remembered(data)
    names, notices = [name for name in columns if name in data.domain], []
    if len(names) < len(columns):
        missing = next(name for name in columns if name not in data.domain)
        raise InputError(f'There is no column "{missing}". {_suggestion(data)}')
    names = names or remembered.get("columns") or _own_columns(data)
    usable = [name for name in names if _Profile.of(data, data.domain[name]).characters]
    if not usable and (columns or remembered) and names:
        reason = "holds ids or nothing, not text"
        raise InputError(f'The column "{names[0]}" {reason}. {_suggestion(data)}')
    if not usable:
        usable = _likeliest_columns(data)
        if names and usable:
            notices.append(
                f'The corpus\'s text column "{names[0]}" holds ids or nothing, so '
                f'"{" + ".join(usable)}" was used. Choose the text in the Corpus widget, or here.'
            )
    if not usable:
        raise InputError(
            "The data has no column with text: there are only numbers, ids or empty cells. "
            "Load a corpus, or a table with a text column. In a file, the headings must be in "
            "the first row, with no title or other line above them."
        )
    if not remembered and _UNNAMED(usable[-1]):
        notices.append(
            "No headings were found, so every row was read as a document. If the file has "
            "headings, put them in its first row alone."
        )
    language = language or remembered.get("language", "")
    if language:
        return TextSource(tuple(usable), language, "user", tuple(notices))
    # The Corpus widget guesses the language from its text column, be that ids.
    stated = None if notices or remembered.get("doubt") else data.attributes.get("language")
    if stated and stated not in LANGUAGES:
        notices.append(f'There is no stop list for the language "{stated}"; it is read as English.')
    if stated in LANGUAGES:
        return TextSource(tuple(usable), stated, "corpus", tuple(notices))
    return TextSource(tuple(usable), notices=tuple(notices))


def chosen_columns(data: Table, choice: str) -> list[str]:
    """The text column that a widget's choice names, if the table has it."""
    name = choice.removeprefix(TEXT)
    return [name] if choice.startswith(TEXT) and name in data.domain else []


def title_column(data: Table) -> Variable | None:
    """The column that the corpus marks as its title, or else one that is called so."""
    candidates = text_columns(data.domain)
    titles = [variable for variable in candidates if variable.name.lower() == "title"]
    marked = [variable for variable in candidates if variable.attributes.get("title")]
    return next((v for v in marked + titles if _Profile.of(data, v).characters), None)


@dataclass(frozen=True)
class _Profile:
    """How much prose a column has: none, if it holds ids."""

    #: Of the distinct values, so that a long question does not outweigh its answers.
    characters: int = 0
    #: Per value that is not empty.
    words: float = 0
    #: Whether it reads like sentences, not like names ("Ford Escort") or a rare note.
    is_prose: bool = False

    @classmethod
    def of(cls, data: Table, variable: Variable) -> "_Profile":
        values = [value for value in strings(data, variable) if value]
        distinct = set(values)
        pattern = _NUMBERED if len(distinct) > 0.9 * len(values) else _IDENTIFIER
        if sum(len(v) < 500 and bool(pattern(v)) for v in values) >= 0.8 * len(values):
            return cls()
        words = sum(len(v) / 2 if is_unspaced(v[0]) else v.count(" ") + 1 for v in values) / len(
            values
        )
        is_prose = words >= 4 or (
            variable.is_string
            and 2 * sum(" " in v and not v.istitle() for v in values) > len(values)
        )
        return cls(sum(map(len, distinct)), words, is_prose and 5 * len(values) >= len(data))


def _likeliest_columns(data: Table) -> list[str]:
    """The column with the most prose, after the title if there is one."""
    profiles = {variable: _Profile.of(data, variable) for variable in text_columns(data.domain)}
    only_words = not any(variable.is_continuous for variable in data.domain.attributes)
    prose = {
        variable: profile.characters
        for variable, profile in profiles.items()
        if profile.characters and (variable.is_string or profile.words >= 1.5 or only_words)
    }
    if not prose:
        return []
    body, title = max(prose, key=prose.__getitem__), title_column(data)
    return [body.name] if title in (None, body) else [title.name, body.name]


def _suggestion(data: Table) -> str:
    likeliest = _likeliest_columns(data)
    return f'The text seems to be in "{likeliest[-1]}".' if likeliest else "No column holds text."


def _own_columns(data: Table) -> list[str]:
    return [variable.name for variable in data.text_features] if is_corpus(data) else []


def _remembered(data: Table) -> dict:
    """The choice made upstream, unless its columns are gone or the corpus has chosen anew."""
    choice = data.attributes.get(_CHOICE)
    if not isinstance(choice, dict) or choice["for"] != _own_columns(data):
        return {}
    return choice if all(name in data.domain for name in choice["columns"]) else {}
