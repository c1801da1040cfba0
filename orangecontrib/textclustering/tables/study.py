"""The columns by which a table is a study: its questions, respondents and waves.

The attribute `study-role` of such a column says which it is. Text files and Excel lose attributes,
so the three usual names together count as well.
"""

import numpy as np
import pandas as pd
from Orange.data import Table, Variable

from ..base.arrays import Bools, Floats
from ..text.study import Questions
from .building import strings

ROLE = "study-role"
#: In `variable.attributes`: the last question before this column in the user's file.
FOLLOWS = "follows-question"
ANSWER, QUESTION, RESPONDENT, WAVE = "Answer", "Question", "Respondent", "Wave"


def study_column(data: Table, role: str) -> Variable | None:
    """Find the column that is the `QUESTION`, the `RESPONDENT` or the `WAVE`."""
    domain = data.domain
    variables = (*domain.metas, *domain.class_vars, *domain.attributes[:1000])
    marked = [each for each in variables if each.attributes.get(ROLE) == role]
    is_long = all(name in domain for name in (ANSWER, QUESTION, RESPONDENT))
    if not marked and role in domain and (is_long or role == WAVE):
        return domain[role]
    return next(iter(marked), None)


def read_questions(data: Table) -> Questions | None:
    question = study_column(data, QUESTION)
    if question is None:
        return None
    positions, names = pd.factorize(np.array(strings(data, question), object))
    respondent = study_column(data, RESPONDENT)
    if respondent is None:
        return Questions(list(names), positions, np.arange(len(data)))
    wave = study_column(data, WAVE)
    people = pd.DataFrame(dict(enumerate(data.get_column(v) for v in (respondent, wave) if v)))
    # A number that answers a question again is another person's, as after Concatenate.
    people["turn"] = people.groupby([*people, positions], dropna=False).cumcount()
    numbers = people.groupby(list(people), dropna=False, sort=False).ngroup()
    return Questions(list(names), positions, numbers.to_numpy())


def wave_numbers(data: Table) -> Floats:
    """Give each row a number that grows with its wave. Rows with no wave come first."""
    wave = study_column(data, WAVE)
    if wave is None or wave.is_string:
        return np.zeros(len(data))
    return np.nan_to_num(data.get_column(wave).astype(float), nan=-np.inf)


def latest_wave(data: Table) -> Bools | None:
    """Mark the rows of the last wave, if there are several."""
    numbers = wave_numbers(data)
    is_latest = numbers == numbers.max(initial=-np.inf)
    return None if is_latest.all() else is_latest
