"""Clauses, of which passages are made: where they are among the tokens, and in the raw text.

A clause ends at the end of a sentence, at a comma or semicolon, and before a conjunction. Every
text has at least one. Tokens and spans both get their clauses from `find_clauses`, so that they
match one to one.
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

#: For each code point up to the last space, and one more that stands for all later ones.
_IS_SPACE = np.array([chr(code).isspace() for code in range(0x3002)])


def find_clauses(pieces: Pieces) -> tuple[Ints, Bools]:
    """Give the offsets of the clauses among the pieces, and which clauses end a sentence.

    Each clause has a word, unless its whole text has none.
    """
    kinds = pieces.kinds
    words = np.flatnonzero(kinds <= Kind.CONJUNCTION)
    strongest_mark_before = np.roll(np.maximum.reduceat(kinds, words), 1)
    is_conjunction = kinds == Kind.CONJUNCTION
    is_conjunction &= ~np.roll(is_conjunction, 1)  # "but also" opens one clause
    opens_clause = (strongest_mark_before >= Kind.COMMA) | is_conjunction[words]
    # The clause of a text's first word starts with the text, whatever comes before that word.
    first_words = np.searchsorted(words, pieces.offsets)
    opens_clause[first_words[first_words < len(words)]] = False

    # An opening quote or bracket belongs to the word that it touches.
    is_opening = (kinds == Kind.OTHER) & np.roll(pieces.glued, -1)
    others = np.flatnonzero(~is_opening)
    starts = 1 + others[np.searchsorted(others, words[opens_clause]) - 1]

    places = np.searchsorted(starts, pieces.offsets)
    opens_sentence = np.insert(strongest_mark_before[opens_clause] >= Kind.STOP, places, True)
    return np.insert(starts, places, pieces.offsets), opens_sentence[1:]


def split_sentences(text: str, language: Language) -> list[str]:
    """Give the sentences of a text, each exactly as it stands there."""
    ends = [end for _, end, is_last in all_clause_spans([text], language)[0] if is_last and end]
    return [text[start:end].strip() for start, end in pairwise([0, *ends])]


def all_clause_spans(texts: Sequence[str], language: Language) -> list[list[Span]]:
    """Give the clauses of texts as they were given, markup and all.

    An empty text has the one span (0, 0, True).
    """
    pieces = cut_into_pieces(split_at_spaces(texts), language)
    clauses, ends_sentence = find_clauses(pieces)
    offsets = np.searchsorted(clauses, pieces.offsets).tolist()

    # Pieces know their widths, so count in characters that are no spaces.
    characters = np.append(0, np.cumsum(pieces.widths))
    written = np.flatnonzero((pieces.kinds != Kind.END) & (pieces.widths > 0))
    bounds = np.searchsorted(written, clauses)
    spans = []
    for text, (first, end) in zip(texts, pairwise(offsets), strict=True):
        own = bounds[first : end + 1]
        if own[0] == own[1]:
            spans.append([(0, 0, True)])
            continue
        origin = characters[clauses[first]]
        firsts = characters[written[own[:-1]]] - origin
        lasts = characters[written[own[1:] - 1] + 1] - 1 - origin
        starts, ends = _in_raw_text(text, firsts, lasts)
        spans.append(list(zip(starts, ends, ends_sentence[first:end].tolist(), strict=True)))
    return spans


def _in_raw_text(text: str, firsts: Ints, lasts: Ints) -> tuple[list[int], list[int]]:
    """Give the starts and ends of spans whose characters were counted without spaces."""
    prose, starts, ends = traced_text(text, TO_CHUNKS)
    codes = np.frombuffer(prose.encode("utf-32-le"), np.uint32)
    places = np.flatnonzero(~_IS_SPACE.take(codes, mode="clip"))
    starts = starts[places[firsts]]
    ends = ends[places[lasts]]
    starts[1:] = np.maximum(starts[1:], ends[:-1])  # one entity may stand for two characters
    return starts.tolist(), ends.tolist()
