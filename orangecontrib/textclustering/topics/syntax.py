"""Noun phrases and subject-action-object relations, found in a string of tags.

The letters are explained in `text.parts_of_speech`.
"""

import re
from collections.abc import Collection
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ..text.parts_of_speech import Tagged

#: A start and an end in a text's words.
Span = tuple[int, int]

_SIMPLE = "d?9{0,2}[jnsp]{0,5}[nsp]l?"
_ENGLISH = re.compile(f"{_SIMPLE}(?:c{_SIMPLE}){{0,3}}(?:o{_SIMPLE})?")
_SIMPLE_ANYWHERE = "d?[jnsp]{0,4}[nsp]j{0,2}"  # many languages put the adjective last
_OTHER = re.compile(f"{_SIMPLE_ANYWHERE}(?:c{_SIMPLE_ANYWHERE}){{0,3}}")
_ACTION = re.compile("[bmr]{0,4}[bvzeg]r?(?:tv)?")


class Relation(NamedTuple):
    """Who does what to what. The subject and the object are noun phrases."""

    subject: Span
    action: Span
    object: Span


def noun_phrases(tags: str, is_english: bool = True) -> list[Span]:
    """Find the noun phrases, each with those that "and", "or" or "of" join to it."""
    return [match.span() for match in (_ENGLISH if is_english else _OTHER).finditer(tags)]


def known_phrases(text: Tagged, phrases: Collection[tuple[str, ...]], longest: int) -> list[Span]:
    """With no tagger, find the longest of some phrases, given as stems, at each place."""
    stems = [word.stem for word in text.words]
    spans = []
    start = 0
    while start < len(stems):
        ends = range(min(start + longest, len(stems)), start, -1)
        known = (end for end in ends if tuple(stems[start:end]) in phrases)
        end = next(known, None) if text.tags[start] in "np" else None
        if end is not None:
            spans.append((start, end))
        start = end or start + 1
    return spans


def relations(tags: str, phrases: list[Span]) -> list[Relation]:
    """Find two noun phrases with nothing but a verb, and its helpers, between them."""
    return [
        Relation(first, (first[1], second[0]), second)
        for first, second in pairwise(phrases)
        if _ACTION.fullmatch(tags, first[1], second[0])
    ]


@lru_cache(10_000)
def main_word(tags: str) -> int:
    """Tell which word of a noun phrase is its head: the last noun before any "of"."""
    head = tags.partition("o")[0]
    return max(head.rfind("n"), head.rfind("s"), head.rfind("p"), 0)
