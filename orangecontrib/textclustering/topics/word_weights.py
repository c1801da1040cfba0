"""How much each word of a document matters."""

from collections import defaultdict
from typing import NamedTuple

from ..text.parts_of_speech import INFORMATIVE, Tagged
from .syntax import Span, main_word, relations

# What an occurrence of a word gains for each of the paper's six conditions. The paper gives no
# numbers. Ours double a word in a noun phrase, and let a title count as two more occurrences.
IN_SENTENCE = 1.0
IN_NOUN_PHRASE = 1.0
HEAD_OF_NOUN_PHRASE = 0.5
IN_RELATION = 0.5
HEAD_OF_SUBJECT_OR_OBJECT = 0.5
IN_TITLE = 4.0
# The importance of sections.
TITLE_SECTION = 1.5
OTHER_SECTION = 1.0


class Section(NamedTuple):
    """A part of a document, parsed."""

    text: Tagged
    phrases: list[Span]
    is_title: bool = False


def occurrence_weights(section: Section) -> list[float]:
    """Give what each word of a section gains, by the six conditions."""
    tags = section.text.tags
    gains = [IN_SENTENCE + IN_TITLE if section.is_title else IN_SENTENCE] * len(tags)
    for start, end in section.phrases:
        for index in range(start, end):
            gains[index] += IN_NOUN_PHRASE
        gains[start + main_word(tags[start:end])] += HEAD_OF_NOUN_PHRASE
    for relation in relations(tags, section.phrases):
        for index in range(relation.subject[0], relation.object[1]):
            gains[index] += IN_RELATION
        for start, end in (relation.subject, relation.object):
            gains[start + main_word(tags[start:end])] += HEAD_OF_SUBJECT_OR_OBJECT
    return gains


def word_weights(sections: list[Section]) -> dict[str, float]:
    """Give the weight of each informative stem, the greatest being 1.

    A word's gains are scaled by the most important section that it is in.
    """
    totals: dict[str, float] = defaultdict(float)
    in_title: set[str] = set()
    for section in sections:
        text = section.text
        for word, tag, gain in zip(text.words, text.tags, occurrence_weights(section), strict=True):
            if tag in INFORMATIVE:
                totals[word.stem] += gain
        if section.is_title:
            in_title.update(word.stem for word in text.words)
    for stem in totals:
        totals[stem] *= TITLE_SECTION if stem in in_title else OTHER_SECTION
    greatest = max(totals.values(), default=1)
    return {stem: total / greatest for stem, total in totals.items()}
