"""A study as the user's file had it: a row for each respondent."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..base.arrays import Ints
from ..text.study import Questions
from .sheets import Column


def respondent_columns(
    questions: Questions, own: Sequence[Column], of_answers: Sequence[Column]
) -> list[Column]:
    """Turn columns with a row for each answer into columns with a row for each respondent.

    Those of the user's `own` that are the same in all of a person's rows stand once. The others,
    and those `of_answers`, stand under each question.
    """
    people = pd.factorize(questions.respondents)[0]
    firsts = np.unique(people, return_index=True)[1]
    asked = np.array(questions.names, object)[questions.positions]
    columns, varying = [], []
    for heading, cells in own:
        values = np.fromiter(cells, object, len(cells))
        codes = pd.factorize(values)[0]
        if np.array_equal(codes[firsts][people], codes):
            columns.append((heading, values[firsts].tolist()))
        elif not np.array_equal(values, asked):
            varying.append((heading, cells))
    for name in questions.names:
        rows = answer_rows(questions, name)
        for heading, cells in [*varying, *of_answers]:
            columns.append(
                (f"{name} ({heading})", [cells[row] if row >= 0 else None for row in rows.tolist()])
            )
    return columns


def answer_rows(questions: Questions, name: str) -> Ints:
    """(respondents,) give the row of each one's answer to a question, or -1 if there is none."""
    people = pd.factorize(questions.respondents)[0]
    rows = np.full(people.max() + 1, -1)
    answers = np.flatnonzero(questions.answers_to(name))
    rows[people[answers]] = answers
    return rows
