"""Clauses, of which passages are made: where they are among the tokens, and in the raw text.

    tokens.clauses        (clauses + 1,) offsets into `tokens.words`; all of `tokens.offsets` too
    tokens.ends_sentence  (clauses,)
    tokens.split(offsets: Ints) -> Tokens
    clause_spans(text: str, language: Language) -> list[tuple[int, int, bool]]
    all_clause_spans(texts: Sequence[str], language: Language) -> list[list[tuple[int, int, bool]]]

A clause ends at the end of a sentence, at a comma or semicolon, and before a conjunction. Every
text has at least one. Tokens and spans both get their clauses from `find_clauses`, so that those
of text i match `clause_spans(texts[i], tokens.language)` one to one.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..base.arrays import Bools, Ints
from .languages import Language
from .markup import traced_text
from .pieces import TO_CHUNKS, Kind, Pieces, cut_into_pieces, split_at_spaces

#: The start and end of a clause in its text, and whether it ends a sentence.
Span = tuple[int, int, bool]

_LAST_SPACE = 0x3000
_IS_SPACE = np.array([chr(code).isspace() for code in range(_LAST_SPACE + 2)])


def find_clauses(pieces: Pieces) -> tuple[Ints, Bools]:
    """The offsets of the clauses among the pieces, and which clauses end a sentence.

    Each clause has a word, unless its whole text has none.
    """
    kinds = pieces.kinds
    is_word = kinds <= Kind.CONJUNCTION
    # Each run of marks between two words is a gap. All that follows is about gaps.
    gap_starts = 1 + np.flatnonzero(is_word[:-1] & ~is_word[1:])
    next_words = 1 + np.flatnonzero(~is_word[:-1] & is_word[1:])
    next_words = next_words[next_words > gap_starts.min(initial=len(kinds))]
    gap_starts = gap_starts[: len(next_words)]
    strongest = np.maximum.reduceat(kinds, np.stack((gap_starts, next_words), 1).ravel())[::2]

    after_marks = next_words[strongest >= Kind.COMMA]
    conjunctions = np.flatnonzero(kinds == Kind.CONJUNCTION)
    conjunctions = conjunctions[kinds[conjunctions - 1] != Kind.CONJUNCTION]  # "but also"
    is_first = np.zeros(len(kinds) + 1, bool)  # the first words of clauses
    is_first[after_marks] = is_first[conjunctions] = True
    # The clause of a text's first word starts with the text, whatever comes before that word.
    word_runs = np.flatnonzero(np.append(is_word & ~np.roll(is_word, 1), True))
    is_first[word_runs[np.searchsorted(word_runs, pieces.offsets)]] = False
    first_words = np.flatnonzero(is_first)

    # An opening quote or bracket belongs to the word that it touches.
    is_opening = np.append((kinds[:-1] == Kind.OTHER) & pieces.glued[1:], False)
    others = np.append(-1, np.flatnonzero(~is_opening))
    starts = 1 + others[np.searchsorted(others, first_words) - 1]

    opens_sentence = np.zeros(len(kinds) + 1, bool)
    opens_sentence[next_words[strongest >= Kind.STOP]] = True
    offsets = np.append(starts, pieces.offsets)
    opens = np.append(opens_sentence[first_words], np.ones(len(pieces.offsets), bool))
    order = np.argsort(offsets, kind="stable")
    return offsets[order], opens[order][1:]


def clause_spans(text: str, language: Language) -> list[Span]:
    """The clauses of a text as it was given, markup and all. An empty text has (0, 0, True)."""
    return all_clause_spans([text], language)[0]


def all_clause_spans(texts: Sequence[str], language: Language) -> list[list[Span]]:
    """The `clause_spans` of many texts, in much less time than one text at a time takes."""
    pieces = cut_into_pieces(split_at_spaces(texts), language)
    clauses, ends_sentence = find_clauses(pieces)

    # Count in characters that are no spaces, from the start of the clause's text.
    characters = np.append(0, np.cumsum(pieces.widths))
    written = np.flatnonzero((pieces.kinds != Kind.END) & (pieces.widths > 0))
    bounds = np.searchsorted(written, clauses)
    is_empty = bounds[:-1] == bounds[1:]
    written = np.append(written, 0)  # for the empty ones to point at
    first_clauses = np.searchsorted(clauses, pieces.offsets)
    origins = np.repeat(characters[pieces.offsets[:-1]], np.diff(first_clauses))
    firsts = characters[written[bounds[:-1]]] - origins
    lasts = characters[written[bounds[1:] - 1] + 1] - 1 - origins

    spans = []
    for text, (first, end) in zip(texts, pairwise(first_clauses.tolist()), strict=True):
        if is_empty[first]:
            spans.append([(0, 0, True)])
        else:
            own = slice(first, end)
            starts, ends = _in_raw_text(text, firsts[own], lasts[own])
            spans.append(list(zip(starts, ends, ends_sentence[own].tolist(), strict=True)))
    return spans


def _in_raw_text(text: str, firsts: Ints, lasts: Ints) -> tuple[list[int], list[int]]:
    """The starts and ends of spans whose first and last characters were counted without spaces."""
    traced = traced_text(text, TO_CHUNKS)
    codes = np.frombuffer(traced.text.encode("utf-32-le"), np.uint32)
    places = np.flatnonzero(~_IS_SPACE.take(codes, mode="clip"))
    starts, ends = traced.starts[places[firsts]], traced.ends[places[lasts]]
    starts[1:] = np.maximum(starts[1:], ends[:-1])  # one entity may stand for two characters
    return starts.tolist(), ends.tolist()
