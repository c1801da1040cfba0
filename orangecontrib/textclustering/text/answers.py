"""Find the non-answers: texts that are, as a whole, "no comment", "don't know", "n/a" or "-99"."""

from functools import cache
from itertools import product

import numpy as np
import regex

from ..base.arrays import Bools
from .languages import Language, fold, without_accents
from .pieces import Chunks, Pieces

#: Survey tools write a negative number for a missing value, spreadsheets an error, and databases
#: and pandas a word of their own.
_MISSING_CODE = regex.compile(
    r"[-−][1-9][0-9]{0,4}(?:[.,]0+)?|#(?:NULL|VALUE|REF|NUM|DIV/0)!|#NAME\?|NULL|NaN"
)
_MOST_PIECES = 20  # no phrase is longer
_PUNCTUATION = regex.compile(r"[\p{P}\sʼ]")


def find_missing_codes(chunks: Chunks) -> Bools:
    """(texts,) mark those that are only a code for a missing value: "-99", "#NULL!"."""
    found = np.diff(chunks.offsets) == 2  # one chunk, and the end of the text
    only_chunks = chunks.ids[chunks.offsets[:-1][found]].tolist()
    found[found] = [bool(_MISSING_CODE.fullmatch(chunks.distinct[each])) for each in only_chunks]
    return found


def find_declining_phrases(pieces: Pieces, language: Language) -> Bools:
    """(texts,) mark those that are one of the language's `non_answers`."""
    phrases, listed = _known_phrases(language)
    lengths = np.diff(pieces.offsets)
    found = lengths <= _MOST_PIECES

    # Nearly every text has a word that is in no phrase, and needs no closer look.
    may_be_listed = np.zeros(len(pieces.spellings), bool)
    may_be_listed[pieces.words[np.repeat(found, lengths)]] = True
    keys = {word: _key(pieces.spellings[word]) for word in np.flatnonzero(may_be_listed).tolist()}
    may_be_listed[list(keys)] = [key in listed for key in keys.values()]
    found &= np.logical_and.reduceat(may_be_listed.take(pieces.words), pieces.offsets[:-1])

    for row in np.flatnonzero(found):
        words = pieces.words[pieces.offsets[row] : pieces.offsets[row + 1]].tolist()
        found[row] = "".join(keys[word] for word in words) in phrases
    return found


@cache
def _known_phrases(language: Language) -> tuple[set[str], str]:
    """Give the keys of all non-answers, and a string that has the key of each of their words."""
    negators = ",".join(f"{language.negators.before} {language.negators.after}".split())
    phrases = {"na", *_wordings(language.non_answers or negators)} - {""}
    courtesies = {"", *_wordings(language.courtesies)}
    whole = set(map("".join, product(courtesies, phrases, courtesies)))
    return whole, " ".join(phrases | courtesies)


def _wordings(phrases: str) -> list[str]:
    """Give the key of every wording of some phrases, in the notation of `Language.non_answers`."""

    def choices(word: str) -> list[str]:
        return [*map(_key, word.split("/")), *([""] if word.startswith("(") else [])]

    return [
        "".join(words)
        for phrase in phrases.split(",")
        for words in product(*map(choices, phrase.split()))
    ]


def _key(word: str) -> str:
    """Remove a word's case, accents and punctuation."""
    if word.isascii() and word.isalnum():  # the same, but quicker
        return word.lower()
    return str(_PUNCTUATION.sub("", without_accents(fold(word))))
