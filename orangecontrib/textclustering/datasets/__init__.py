"""A fictional survey of a leisure centre's members, for the guide and the examples.

A language model wrote the answers to "What would you like to tell us about the centre?" and to
"If we could change one thing, what should it be?". The centre and its members do not exist, and the
other columns are invented too. The survey is never used for a benchmark or for training.

The columns are `id`, `answer` (to the first question), `rating` (1 to 5, of which 5 is best),
`membership`, `date`, `weight` and `suggestion` (the second question).
"""

from pathlib import Path, PureWindowsPath

SURVEY = Path(__file__).with_name("leisure-centre-survey.csv")
#: The answers of the following quarter, which bring one new subject.
NEXT_SURVEY = Path(__file__).with_name("leisure-centre-survey-next.csv")


def shipped_file(path: str) -> Path | None:
    """Give this computer's copy of one of these files, from its name or its path on another."""
    stored = PureWindowsPath(path)  # which reads the paths of every system
    for own in (SURVEY, NEXT_SURVEY):
        if stored.parts in ((own.name,), (*stored.parts[:-3], *own.parts[-3:])):
            return own
    return None
