"""Tell codes and versions ("error 404", "Windows 10", "R") from amounts, times and dates."""

import re

import numpy as np

from ..base.arrays import Bools, Ints
from .languages import WORD_LISTS
from .pieces import BREAK, Pieces

_UNITS = WORD_LISTS["units"]
#: A number beside one of these is an amount or a date.
_UNITS_AND_DATES = _UNITS | WORD_LISTS["calendar"]
#: Many more units are written small and with no vowel: "rpm", "tsp", "sqft".
_is_short_unit = re.compile("[b-df-hj-np-tv-xz]{2,}").fullmatch
_CODE = re.compile(r"\d{1,5}|\d{1,2}(?:\.\d{1,3}){1,2}")
_CODE_WORD = re.compile(r"[A-Za-z]|\S*[\d+#]\S*")
_YEAR = re.compile(r"(?:19|20)\d\d")
_NUMBER_AND_UNIT = re.compile(r"\d+(\D+)\d*")


def is_code(word: str) -> bool:
    """Tell whether a term is a code rather than a word: "5G", "C++", "v2.1", "R"."""
    return _CODE_WORD.fullmatch(word) is not None


def is_amount(stem: str) -> bool:
    """Tell whether a word is a number with its unit: "5pm", "20kg", "3rd", but not "5G"."""
    match = stem[0].isdigit() and _NUMBER_AND_UNIT.fullmatch(stem)
    return bool(match and (match[1] in _UNITS or match[1] + "e" in _UNITS))


def find_versions(pieces: Pieces, is_term: Bools, is_english: bool) -> Ints:
    """Give the positions of the numbers that say which of its kind the word before is.

    `is_term` is for each piece.
    """
    test = pieces.pass_test
    is_number = np.array([word[:1].isdigit() for word in pieces.spellings])
    at = np.flatnonzero(is_number.take(pieces.words))
    at = at[is_term[at - 1]]
    at = at[~test(at + 1, lambda word: word.lower() in _UNITS_AND_DATES or _is_short_unit(word))]
    at = at[test(at - 1, lambda word: _could_have_versions(word.lower(), is_english))]
    at = at[test(at, _CODE.fullmatch)]
    # After a plain word, a year is a date, and a number before a noun counts it: "sell 3 cars".
    counts = is_term[at + 1] & test(at + 1, lambda word: word.endswith("s") or not is_english)
    return at[test(at - 1, _announces_code) | ~(counts | test(at, _YEAR.fullmatch))]


def find_letters(pieces: Pieces, is_stop: Bools) -> Ints:
    """Give the positions of the single letters that name something: "R", "vitamin C".

    `is_stop` is for each piece.
    """
    test = pieces.pass_test
    is_letter = [
        len(word) == 1 and ("B" <= word <= "Z" or word in "cr") for word in pieces.spellings
    ]
    # Not "(C)".
    at = np.flatnonzero(np.array(is_letter).take(pieces.words) & ~is_stop & ~pieces.glued)
    at = at[~test(at - 1, lambda word: word[:1].isdigit())]  # not "20 C"
    # Nor "John F. Kennedy". The break that ends a text is not glued, so no other text counts.
    has_dot = pieces.glued[at + 1] & (pieces.words[at + 1] == BREAK)
    beyond = np.minimum(at + 2, len(is_stop) - 1)
    has_surname = test(beyond, lambda word: word.istitle() and len(word) > 2) & ~is_stop[beyond]
    return at[~(has_dot & has_surname)]


def _announces_code(word: str) -> bool:
    """A name does, or a word such as "error". A headline or a shout is all capitals."""
    is_name = not word.islower() and not (word.isupper() and len(word) > 3)
    return is_name or word.lower() in WORD_LISTS["code_labels"]


def _could_have_versions(word: str, is_english: bool) -> bool:
    if word in _UNITS_AND_DATES or word in WORD_LISTS["measures"] or word[0].isdigit():
        return False
    return not (is_english and word.endswith(("ed", "ly")))
