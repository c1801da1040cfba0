"""Find the text in a table."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from Orange.data import Domain, StringVariable, Table, Variable

from ..base.errors import InputError
from ..base.schema import Stored
from ..base.wording import quoted
from ..text import LANGUAGES, language_code
from .building import is_corpus, rebuild, require_rows, strings
from .profiles import Profile, measurements, text_or_numbers

#: In `table.attributes`: what a user chose upstream, so that later widgets read the same text.
_CHOICE = "text-clustering-source"
_TITLES = "title headline heading subject name titre titel título titolo".split()
_ANSWER_HEADING = re.compile(
    r"(?i)\b(?:answer|antwort|[ck]omm?ent|feedback|response|répons|respuest)"
).search
_UNNAMED = re.compile(r"Feature \d+").fullmatch  # what Orange calls a column with no heading
#: Goes before a column's name in a widget's choice of input.
TEXT = "text:"
#: In `variable.attributes`: what a file's lower heading rows say, such as a survey's question.
LABEL = "label"


@dataclass(frozen=True)
class TextSource(Stored):
    """Which columns make a document, and how to read them."""

    columns: tuple[str, ...]
    language: str = "en"
    #: Who says so: the "user", the "corpus", or "nobody". Only a user is never overruled.
    stated_by: str = "nobody"
    notices: tuple[str, ...] = ()

    def sections(self, data: Table) -> list[list[str]]:
        """Give the strings of each column."""
        return [strings(data, _same_column(data, name)) for name in self.columns]

    def texts(self, data: Table) -> list[str]:
        """Give the documents. A blank line parts the columns, so that no phrase crosses them."""
        sections = self.sections(data)
        if len(sections) == 1:
            return sections[0]
        return ["\n\n".join(filter(None, row)) for row in zip(*sections, strict=True)]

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


def text_columns(domain: Domain) -> list[Variable]:
    """Give the columns that could be the text. Short, repeated answers may be categories."""
    variables = [*domain.metas, *domain.class_vars, *domain.attributes]
    categories = [v for v in variables if v.is_discrete and "cluster-role" not in v.attributes]
    wordiest = set(sorted(categories, key=lambda v: -sum(map(len, v.values)))[:100])
    return [v for v in variables if v.is_string] + [v for v in categories if v in wordiest]


def has_prose(data: Table, insist: bool = False) -> bool:
    """Tell whether a table is about its text, rather than numbers.

    A toss-up is not. If we `insist` on knowing, it is an error.
    """
    _check_separator(data)
    if is_corpus(data) or _remembered(data) or not data.domain.attributes:
        return bool(text_columns(data.domain))
    verdict, name = _verdict(data)
    if verdict == "toss-up" and insist:
        numbers = quoted(each.name for each in measurements(data)[:4] if each.name != name)
        raise InputError(
            f'Should the texts in "{name}" be clustered, or the features {numbers}? '
            "Choose one or the other under Input."
        )
    return verdict == "text"


def choose_text(data: Table, columns: Sequence[str] = (), language: str = "") -> TextSource:
    """Take the given columns and language; else those chosen upstream; else the likeliest."""
    require_rows(data)
    _check_separator(data)
    remembered = _remembered(data)
    notices: list[str] = []
    if chosen := [_text_column(data, name) for name in columns] or remembered.get("columns"):
        names = _with_prose(data, chosen)
        if not names:
            raise InputError(
                f'The column "{chosen[0]}" holds ids or nothing, not text. {_suggestion(data)}'
            )
    else:
        names, notices = _automatic_columns(data)
    if not remembered and _UNNAMED(names[-1]):
        notices.append(
            "No headings were found, so every row was read as a document. If the file has "
            "headings, load it with Import Texts."
        )
    if language := language or remembered.get("language", ""):
        return TextSource(tuple(names), language_code(language), "user", tuple(notices))
    # The Corpus widget guesses the language from its text column, be that ids.
    if not notices and not remembered.get("doubt") and data.attributes.get("language"):
        stated = language_code(data.attributes["language"])
        if stated in LANGUAGES:
            return TextSource(tuple(names), stated, "corpus")
        notices.append(f'There is no stop list for the language "{stated}"; it is read as English.')
    return TextSource(tuple(names), notices=tuple(notices))


def _text_column(data: Table, name: str) -> str:
    """Give the exact name of a column that a user has chosen as the text."""
    variable = find_column(data.domain, name)
    if variable is None:
        raise InputError(f'There is no column "{name}". {_suggestion(data)}')
    if variable.is_continuous:
        raise InputError(f'The column "{variable.name}" holds numbers. {_suggestion(data)}')
    return variable.name


def _automatic_columns(data: Table) -> tuple[list[str], list[str]]:
    """Give a corpus's own text columns, or else the likeliest, and a notice if it is overruled."""
    own = _own_columns(data)
    usable = _with_prose(data, own)
    if usable and not _is_just_the_title(data, usable):
        return usable, []
    likeliest = _likeliest_columns(data)
    if not likeliest:
        raise InputError(
            "The data has no column with text: there are only numbers, ids or empty cells. "
            "Load a corpus, or a spreadsheet or CSV file with a column of text."
        )
    if not own:
        return likeliest, []
    names = [*usable, likeliest[-1]] if usable else likeliest
    fault = "only titles" if usable else "ids or nothing"
    return names, [
        f'The corpus\'s text column "{own[0]}" holds {fault}, so "{" + ".join(names)}" was used. '
        "Choose the text in the Corpus widget, or here."
    ]


def _with_prose(data: Table, names: Sequence[str]) -> list[str]:
    return [name for name in names if Profile.of(data, data.domain[name]).characters]


def with_text(data: Table, names: Sequence[str]) -> Table:
    """Give a table in which these columns are the text, for our widgets and for Corpus."""
    chosen = [data.domain[name] for name in names]
    former = [v for v in chosen if v not in data.domain.class_vars and not data.is_sparse()]
    added = {}
    for variable in former:
        text = StringVariable(variable.name)
        text.attributes = variable.attributes | {"include": True}
        cells = data.get_column(variable) if variable.is_string else strings(data, variable)
        added[text] = np.array(cells, object)
    result = rebuild(data, added=added, dropped=former)
    TextSource(tuple(names), stated_by="corpus").remember(result)
    return result


def find_column(domain: Domain, name: str) -> Variable | None:
    """Find the column that a user means, whatever its case and spaces, or by its label."""
    if name in domain:
        return domain[name]
    variables = [*domain.metas, *domain.variables]
    alike = [v for v in variables if _plain(v.name) == _plain(name)] or [
        v for v in variables if _plain(str(v.attributes.get(LABEL, v.name))) == _plain(name)
    ]
    if len(alike) > 1:
        listed = " or ".join(f'"{variable.name}"' for variable in alike[:5])
        raise InputError(f'"{name}" could be the column {listed}. Write it just as it is spelt.')
    return alike[0] if alike else None


def found_columns(data: Table, names: Sequence[str]) -> list[str]:
    """Give the text columns with these names, in any case; none if one is missing."""
    there = {variable.name.casefold(): variable.name for variable in text_columns(data.domain)}
    wanted = [name.casefold() for name in names]
    return [there[name] for name in wanted] if there.keys() >= set(wanted) else []


def chosen_columns(data: Table, choice: str) -> list[str]:
    """Give the text column that a widget's choice names, if the table has it."""
    name = choice.removeprefix(TEXT)
    return [name] if choice.startswith(TEXT) and name in data.domain else []


def title_column(data: Table) -> Variable | None:
    """Give the column that the corpus marks as its title, or else one that is called so."""
    candidates = text_columns(data.domain)
    titles = [variable for variable in candidates if variable.name.lower() == "title"]
    marked = [variable for variable in candidates if variable.attributes.get("title")]
    return next((v for v in marked + titles if Profile.of(data, v).characters), None)


def _likeliest_columns(data: Table) -> list[str]:
    """Give the column with the most prose, after the title if there is one."""
    takes_words = not measurements(data) or _verdict(data)[0] == "text"
    profiles = {}
    for variable in text_columns(data.domain):
        profile = Profile.of(data, variable)
        is_label = variable.is_discrete and profile.kind == "words"
        if profile.characters and (takes_words or not is_label or _ANSWER_HEADING(variable.name)):
            profiles[variable] = profile
    if not profiles:
        return []
    answers = [variable for variable in profiles if _ANSWER_HEADING(variable.name)]
    has_open = any(own.is_open and (own.is_prose or v in answers) for v, own in profiles.items())
    # Ticked options give way to an open question, and people's names to short answers.
    candidates = [
        variable
        for variable, own in profiles.items()
        if not (own.is_list and has_open)
        and not (own.kind == "names" and answers and variable not in answers)
    ]
    body = max(candidates, key=lambda v: (profiles[v].is_prose, profiles[v].characters))
    longest = max(candidates, key=lambda v: profiles[v].characters)
    if 3 * profiles[body].characters < profiles[longest].characters:  # a tag, beside headlines
        body = longest
    title = title_column(data)
    return [body.name] if title in (None, body) else [title.name, body.name]


def _verdict(data: Table) -> tuple[str, str]:
    return text_or_numbers(data, text_columns(data.domain))


def _is_just_the_title(data: Table, names: list[str]) -> bool:
    """The Corpus widget takes the first column of strings, be that the headlines."""
    if len(names) != 1 or names[0].casefold() not in _TITLES:
        return False
    title, body = (
        Profile.of(data, data.domain[n]) for n in (names[0], _likeliest_columns(data)[-1])
    )
    return body.characters > 2 * title.characters


def _check_separator(data: Table) -> None:
    """Orange may part a CSV file of long texts at its spaces, and its headings then stay joined."""
    variables = list(data.domain)
    unnamed = [variable for variable in variables[:500] if _UNNAMED(variable.name)]
    headings = [variable.name for variable in variables] if len(variables) <= 2 else []
    for heading in headings + [strings(data[:1], v)[0] for v in unnamed[:1] if len(data)]:
        if joined := re.fullmatch(r'"?\w+"?(?:([,;])"?[^\W\d]\w*"?)+', heading):
            raise InputError(
                f'The file was parted at its spaces, though its separator is "{joined[1]}". Load '
                "it with the Import Texts widget."
            )


def _plain(name: str) -> str:
    return re.sub(r"[\s_]", "", unicodedata.normalize("NFKC", name)).casefold()


def _same_column(data: Table, name: str) -> Variable:
    """Find a text column whatever its case and spaces, or a number that a widget has added."""

    def plain(title: str) -> str:
        return _plain(re.sub(r" \(\d+\)$", "", title))

    alike = [v for v in data.domain if not v.is_continuous and plain(v.name) == plain(name)]
    exact = [v for v in alike if v.name == name]
    if len(exact or alike) != 1:
        how_many = "several" if alike else "none"
        raise InputError(
            f'The texts were in the column "{name}", and this data has {how_many}'
            " like it. Give the column that name, with Edit Domain."
        )
    return (exact or alike)[0]


def _suggestion(data: Table) -> str:
    likeliest = _likeliest_columns(data)
    return f'The text seems to be in "{likeliest[-1]}".' if likeliest else "No column holds text."


def _own_columns(data: Table) -> list[str]:
    return [variable.name for variable in data.text_features] if is_corpus(data) else []


def _remembered(data: Table) -> dict:
    """Give the choice made upstream, unless its columns are gone or the corpus has chosen anew."""
    choice = data.attributes.get(_CHOICE)
    if not isinstance(choice, dict) or choice["for"] != _own_columns(data):
        return {}
    return choice if all(name in data.domain for name in choice["columns"]) else {}
