"""English parts of speech, from the lexicon that TextBlob ships. Nothing is downloaded."""

import re
import threading
from functools import cache
from typing import Any

from .languages import WORD_LISTS

_SHORTHAND = re.compile("[B-DF-HJ-NP-TV-XZ]?[b-df-hj-np-tv-xz]{2,}")  # no vowel: "Shr", "cts"
_loading = threading.Lock()


@cache
def _english() -> tuple[dict[str, str], Any]:
    """TextBlob's lexicon and parser. No thread may see the lexicon half loaded."""
    with _loading:
        import textblob.en  # slow, and of no use for other languages

        return dict(textblob.en.lexicon.items()), textblob.en.parser


def english_words() -> list[str]:
    """List the words of the lexicon."""
    return list(_english()[0])


def is_english_word(word: str) -> bool:
    """Tell whether the lexicon has a word, in any case."""
    lexicon = _english()[0]
    return word in lexicon or word.lower() in lexicon or word.title() in lexicon


def is_common_english_word(word: str) -> bool:
    """Tell whether the lexicon has a word in lower case, and not as a proper name."""
    return not _english()[0].get(word.lower(), "NNP").startswith("NNP")


def english_spelling(word: str) -> str:
    """Give a word the capitals without which the lexicon lacks it: "Israel", "FBI"."""
    forms = word, word.title(), word.upper()
    return next((form for form in forms if form in _english()[0]), word)


def english_tag(word: str) -> str:
    """Give the Penn tag that a word most often has, or else a guess from its ending."""
    lexicon, parser = _english()
    known = lexicon.get(word.lower()) or lexicon.get(word) or lexicon.get(word.title())
    return str(known or parser.find_tags([word])[0][1]).split("|")[0]


def is_filler(word: str) -> bool:
    """Tell whether an English word is a date or shorthand, which say nothing of a subject."""
    return word.lower() in WORD_LISTS["dates"] or bool(_SHORTHAND.fullmatch(word))


@cache
def english_singular(plural: str) -> str:
    """Give the singular that the lexicon knows. Rules alone would make "pri" of "prices"."""
    from textblob.en.inflect import singularize

    if not plural.islower():
        return plural
    if plural.endswith(("us", "ss", "is", "ics", "news")) or _english()[0].get(plural) == "NN":
        return plural
    forms = plural.removesuffix("s"), plural.removesuffix("es"), singularize(plural)
    nouns = (form for form in forms if form != plural and is_english_word(form))
    regular = plural.removesuffix("s") if forms[0] == forms[2] else plural
    return next((form for form in nouns if english_tag(form) in ("NN", "VB", "VBP")), regular)


@cache
def english_polarities() -> dict[str, float]:
    """Give TextBlob's rating of each word, from -1 for a complaint to 1 for praise."""
    with _loading:
        import textblob.en

        return {word: senses[None][0] for word, senses in textblob.en.sentiment.items()}


def english_polarity(text: str) -> float:
    """Give the mean polarity of a text's words, with TextBlob's rules for "not" and "very"."""
    english_polarities()
    from textblob.en import polarity

    return float(polarity(text))
