"""A fictional survey of a leisure centre's members, for the guide and the examples.

A language model wrote the answers to "What would you like to tell us about the centre?". The
centre and its members do not exist, and the other columns are invented too. The survey is never
used for a benchmark or for training.

The columns are `id`, `answer`, `rating` (1 to 5, of which 5 is best), `membership`, `date` and
`weight`.
"""

from pathlib import Path

SURVEY = Path(__file__).with_name("leisure-centre-survey.csv")
#: The answers of the following quarter, which bring one new subject.
NEXT_SURVEY = Path(__file__).with_name("leisure-centre-survey-next.csv")
