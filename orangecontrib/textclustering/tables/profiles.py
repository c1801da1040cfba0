"""What the columns of a plain table hold, and so whether it is about texts or about numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from Orange.data import Table, Variable

from ..text.words import is_unspaced
from .building import column, strings

_IDENTIFIER = re.compile(r"(?=\S*(?:[\d@]|://))[!-~]+").fullmatch
_NUMBERED = re.compile(r"(?:\S{1,12} )?(?=\S*(?:[\d@]|://))[!-~]+").fullmatch  # "HR 1000" too
_ID_HEADING = re.compile(r"(?:\b|_)(?i:id|nr|no|number|index|key|respondent)\b|[a-z]I[Dd]$").search
_BETWEEN_OPTIONS = re.compile(r"[,;|\n]")
_SAMPLE = 2000  # distinct values
_NUMBERS, _TOSS_UP, _TEXT = range(3)


@dataclass(frozen=True)
class Profile:
    """How much prose a column has: none, if it holds ids."""

    #: "sentences", "phrases", single "words", "names" such as addresses, or "".
    kind: str = ""
    #: Of the distinct values, so that a long question does not outweigh its answers.
    characters: int = 0
    n_distinct: int = 0
    #: The share of the rows that have a value.
    filled: float = 0
    #: Whether the values are made of the same few options, as those of "tick all that apply" are.
    is_list: bool = False
    #: Whether people wrote the values themselves, so that many of them differ.
    is_open: bool = False

    @classmethod
    def of(cls, data: Table, variable: Variable) -> "Profile":
        values = list(filter(None, strings(data, variable)))
        distinct = list(dict.fromkeys(values))
        sample = distinct[:: len(distinct) // _SAMPLE + 1]
        pattern = _NUMBERED if len(distinct) > 0.9 * len(values) else _IDENTIFIER
        n_ids = sum(
            len(value) < 500 and bool(pattern(value) or _is_stamp(value)) for value in sample
        )
        if n_ids >= 0.8 * len(sample):
            return cls()
        words = np.mean([len(v) / 2 if is_unspaced(v[0]) else v.count(" ") + 1 for v in sample])
        kind = "sentences" if words >= 4 else "phrases" if words > 1.4 else "words"
        if kind != "words" and 2 * sum(map(_is_name, sample)) > len(sample):
            kind = "names"
        options = set(map(str.strip, _BETWEEN_OPTIONS.split(",".join(sample))))
        is_list = 2 * sum(map(len, options)) < sum(map(len, sample))
        filled = len(values) / len(data)
        is_open = not is_list and 5 * len(distinct) > len(values)
        return cls(kind, sum(map(len, distinct)), len(distinct), filled, is_list, is_open)

    @property
    def is_prose(self) -> bool:
        return self.kind in ("sentences", "phrases")


def _is_stamp(value: str) -> bool:
    """Tell a time stamp, such as "1/2/2026 10:01 AM" or "3 March 2026"."""
    return len(value) < 40 and 3 * sum(map(str.isdigit, value)) > len(value) > 9


def _is_name(value: str) -> bool:
    """Tell "Ford Escort" or "12 rue de la Paix, Paris" from a headline."""
    words = value[:200].split()
    if len(words) < 4 and value.istitle():
        return True
    marked = sum(word[0].isupper() or word[0].isdigit() for word in words)
    has_number = any(word[0].isdigit() for word in words)
    return has_number and len(words) <= 12 and 2 * marked >= len(words) and marked > 1


def is_id(data: Table, variable: Variable) -> bool:
    """Tell whether a numeric column only numbers the rows."""
    if not variable.is_continuous or variable.is_time or variable.sparse:
        return False
    values = column(data, variable)
    steps = np.diff(np.sort(values))
    if len(values) < 3 or not (steps > 0).all() or not (values == values.round()).all():
        return False
    return bool(_ID_HEADING(variable.name) or (len(values) >= 10 and (steps == 1).all()))


def measurements(data: Table) -> list[Variable]:
    """Give the features but for ids. A wide table has none."""
    features = data.domain.attributes
    return [v for v in features if len(features) > 200 or not is_id(data, v)]


def text_or_numbers(data: Table, candidates: Sequence[Variable]) -> tuple[str, str]:
    """Give the verdict "text", "numbers" or "toss-up", and the column that would be the text."""
    numeric = measurements(data)
    features = [variable for variable in numeric if not variable.is_time]
    has_id = len(numeric) < len(data.domain.attributes)
    verdicts = []
    for variable in candidates:
        profile = Profile.of(data, variable)
        n_others = len(features) - (variable in features)
        if profile.kind and not (variable in data.domain.class_vars and n_others):
            verdict = _verdict(profile, variable.is_string, n_others, has_id, len(data))
            verdicts.append((verdict, profile.characters, variable.name))
    best, _, name = max(verdicts, default=(_NUMBERS, 0, ""))
    return ("numbers", "toss-up", "text")[best], name


def _verdict(profile: Profile, is_string: bool, n_others: int, has_id: bool, n_rows: int) -> int:
    """The less a column reads like answers, the fewer other features it may stand beside."""
    is_free = is_string or profile.n_distinct >= 8 or profile.kind == "sentences"
    varies = profile.n_distinct > 1
    if profile.is_prose and is_free and (varies or n_rows == 1):
        is_text = profile.filled >= 0.2 or n_others <= 3
        is_close = profile.filled >= 0.05
    elif profile.kind == "phrases" and varies:
        is_text = n_others <= 2
        is_close = has_id and n_others <= 5
    else:
        is_answer = profile.kind == "words" and profile.n_distinct > 2
        is_text = n_others == 0 or (n_others == 1 and is_answer and (has_id or is_string))
        is_close = is_answer and has_id and n_others <= 3
    return _TEXT if is_text else _TOSS_UP if is_close else _NUMBERS
