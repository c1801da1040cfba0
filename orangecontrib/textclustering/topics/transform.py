"""From a noun phrase to topics: the paper's five transformations and its two filters."""

import re
from itertools import pairwise

from ..text.languages import WORD_LISTS, Language
from ..text.parts_of_speech import INFORMATIVE, Word
from ..text.tagging import english_singular, english_tag
from ..text.words import is_term

#: Words with the tags that they have in their sentence.
NounPhrase = tuple[Word, ...]

_NO_SPACE = re.compile("(?<=['’]) |(?<=[\u0e00-\u0eff\u3000-\u9fff]) ")  # "l'eau", Thai, Chinese
_COMPOUND = re.compile("n{1,2}[ns]")
_POSSESSIVE = re.compile("['’]s$")


def split_at_conjunctions(phrase: NounPhrase) -> list[NounPhrase]:
    """Make "oil" and "gas" of "oil and gas"."""
    bounds = [index for index, word in enumerate(phrase) if word.tag == "c"]
    return [phrase[before + 1 : end] for before, end in pairwise([-1, *bounds, len(phrase)])]


def share_head(parts: list[NounPhrase]) -> list[NounPhrase]:
    """Make "oil prices" and "gas prices" of the parts "oil" and "gas prices"."""
    *others, last = parts
    tags = _tags(last)
    if not _COMPOUND.fullmatch(tags):
        return parts
    # A plural ("cats and dog owners") or a name beside a noun stands by itself.
    shared = [part + last[1:] if _tags(part).endswith(tags[0]) else part for part in others]
    return [*shared, last]


def drop_by_tags(phrase: NounPhrase) -> NounPhrase:
    """Leave out articles and numerals."""
    return tuple([word for word in phrase if word.tag not in "d9"])


def drop_by_dictionary(phrase: NounPhrase) -> NounPhrase:
    """Make "device" of "said device", and "people" of "a lot of people"."""
    kept = tuple(
        word for word in phrase if word.spelling.lower() not in WORD_LISTS["uninformative"]
    )
    if kept and kept[0].tag == "o":
        return kept[1:]
    return kept[:-1] if kept and kept[-1].tag == "o" else kept


def turn_around_of(phrase: NounPhrase) -> NounPhrase:
    """Make "hazardous materials producers" of "producers of hazardous materials".

    A name such as "Bank of Japan" stays as it is.
    """
    tags = _tags(phrase)
    of = tags.find("o")
    if of < 1 or tags[of - 1] == "p":
        return phrase
    adjectives = len(tags[:of]) - len(tags[:of].lstrip("j"))  # these stay in front
    return phrase[:adjectives] + phrase[of + 1 :] + phrase[adjectives:of]


def make_singular(phrase: NounPhrase) -> NounPhrase:
    """Put the main word in the singular."""
    if not phrase or "o" in _tags(phrase):
        return phrase
    head = phrase[-1]
    spelling = _POSSESSIVE.sub("", head.spelling)
    is_plural = head.tag == "s" or (head.tag == "n" and english_tag(spelling) == "NNS")
    if is_plural and not spelling.endswith("a"):  # nobody says "big datum" or "social medium"
        spelling = english_singular(spelling)  # Universal tags do not tell the number
    return (*phrase[:-1], Word(spelling, head.stem, head.tag))


def is_informative_by_tags(phrase: NounPhrase) -> bool:
    """The first filter: a topic has a noun that is a real word."""
    return any(word.tag in "nsp" and is_term(word.stem) for word in phrase)


def is_informative_by_words(phrase: NounPhrase) -> bool:
    """The second filter: "step A" and "figure 2" are no topics."""
    nouns = [word.spelling.lower() for word in phrase if word.tag != "l"]
    return not (len(nouns) == 1 and nouns[0] in WORD_LISTS["pointers"])


def in_context(word: Word, tag: str, language: Language) -> Word:
    """Give a word its tag. An ordinary word is written small, though it stood in a headline."""
    if tag == word.tag:
        return word
    is_small = tag in "nsjge" and language.code != "de"
    return Word(word.spelling.lower() if is_small else word.spelling, word.stem, tag)


def topics_of_phrase(phrase: NounPhrase, language: Language) -> list[tuple[str, str]]:
    """Give the text and the key of each topic in a noun phrase."""
    topics = []
    parts = split_at_conjunctions(phrase)
    for part in map(drop_by_tags, share_head(parts) if language.code == "en" else parts):
        if language.code == "en":
            part = make_singular(turn_around_of(drop_by_dictionary(part)))
        if is_informative_by_tags(part) and is_informative_by_words(part):
            topics.append(describe(part))
    return topics


def describe(phrase: NounPhrase) -> tuple[str, str]:
    """Give a topic's text, and its key: its informative stems, sorted and joined by spaces."""
    text = _NO_SPACE.sub("", " ".join([word.spelling for word in phrase]))
    return text, " ".join(sorted({word.stem for word in phrase if word.tag in INFORMATIVE}))


def _tags(phrase: NounPhrase) -> str:
    return "".join([word.tag for word in phrase])
