"""The sentences that tones are learnt from. A language model wrote them for this project.

`praise.txt`, `complaints.txt` and `neutral.txt` have one on each line. More are made from the
words in `qualities.txt`, plain and negated.
"""

from functools import cache
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

_FRAMES = (
    "The {thing} was {quality}",
    "the {thing} is very {quality}",
    "{quality} {thing}",
    "and {quality}",
    "but the {thing} was {quality}",
    "I found the {thing} really {quality}",
    "{thing} is always {quality}",
    "Because the {thing} was {quality}",
    "From the first day to the last everything was {quality}",
)
_DENIED_PRAISE = (
    "The {thing} was not {quality}",
    "the {thing} wasn't very {quality}",
    "not {quality} at all",
    "{thing} is never {quality}",
)
_DENIED_COMPLAINT = (
    "The {thing} was not {quality} at all",
    "the {thing} is never {quality}",
    "not too {quality}",
    "without being {quality}",
)
#: These have a negator, and yet keep the tone of their quality.
_EMPHATIC = (
    "The {thing} could not have been more {quality}",
    "Nothing, the {thing} was {quality}",
    "couldn't be more {quality}",
    "No, it was all very {quality}",
    "I have never known a {thing} so {quality}",
    "nothing but {quality}",
    "Nothing they were all {quality}",
)
_DENIED_FAULT = (
    "Can't fault the {thing}",
    "No complaints about the {thing}",
    "I could not fault the {thing}",
    "Nothing wrong with the {thing}",
    "cannot fault {thing}",
)
#: Sentences from frames are much alike, so each counts for less than a written one.
_FRAMED_WEIGHT = 0.5


class Example(NamedTuple):
    text: str
    #: 1 for praise, -1 for a complaint and 0 for neither.
    tone: int
    weight: float = 1.0


@cache
def examples() -> list[Example]:
    tones = {"praise": 1, "complaints": -1, "neutral": 0}
    found = [Example(text, tone) for name, tone in tones.items() for text in _lines(name)]
    plain = cycle(_FRAMES)
    denied = {1: cycle(_DENIED_PRAISE), -1: cycle(_DENIED_COMPLAINT)}
    faultless = cycle(_DENIED_FAULT)
    second = cycle((plain, cycle(_EMPHATIC)))
    for subjects, good, bad in _qualities():
        found += [Example(next(faultless).format(thing=thing), 1) for thing in subjects]
        things = cycle(subjects)
        for qualities, tone in ((good, 1), (bad, -1)):
            for quality in qualities:
                for frames, sign in ((plain, 1), (next(second), 1), (denied[tone], -1)):
                    text = next(frames).format(thing=next(things), quality=quality)
                    found.append(Example(text, sign * tone, _FRAMED_WEIGHT))
    return found


@cache
def quality_tones() -> dict[str, int]:
    """Give 1 or -1 for each quality: "friendly", "out of the way"."""
    tones: dict[str, int] = {}
    for _, good, bad in _qualities():
        tones |= dict.fromkeys(good, 1) | dict.fromkeys(bad, -1)
    return tones


def _qualities() -> list[list[list[str]]]:
    """Each row has some things, what is said of them in praise, and what in complaint."""
    return [[column.split(", ") for column in line.split(" | ")] for line in _lines("qualities")]


def _lines(name: str) -> list[str]:
    lines = Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]
