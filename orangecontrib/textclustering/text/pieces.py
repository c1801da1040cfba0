"""Cut texts into pieces: words, addresses and punctuation marks, as arrays of integers.

A chunk is what stands between two spaces. A corpus has far fewer distinct chunks than chunks, so
each is cut just once, and NumPy does the rest.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from functools import cache
from itertools import chain, count, pairwise
from typing import NamedTuple

import numpy as np
import regex

from ..base.arrays import Bools, Ints, ranges
from ..base.progress import Progress, part, silent
from .languages import Language
from .markup import TO_PROSE, Edit, plain_text
from .sentences import LINE_END, opens_sentence
from .words import word_pattern

#: The id, as a spelling and as a stem, of what no phrase crosses: punctuation, the end of a
#: sentence, the end of a text.
BREAK = 0
#: The chunk that stands for the end of a line or of a text.
_END = "\0"
#: From a text as it was given to one that can be split at its spaces.
TO_CHUNKS = (
    *TO_PROSE,
    Edit(lambda text: "\n" in text or not text.isascii(), LINE_END, lambda match: f" {_END} "),
)
#: Most chunks are a number or a word between a few marks, and need no full pattern. A short word
#: before a dot may be an abbreviation.
_SIMPLE_CHUNK = re.compile(
    r"""(["(<]?)((?![a-zA-Z]{1,4}\.)[a-zA-Z]+(?:-[a-zA-Z]+)*|[0-9]+(?:[.,/][0-9]+)*)"""
    r"""([")>.,;]{0,3})"""
)
# A dot that runs into more text is part of "Node.js", ".NET" or ".5", but not of "rude.Food".
_is_stop = regex.compile(
    r"(?!\.)[\p{Sentence_Terminal}…]|\.(?![\p{L}\p{N}])|(?<=\.)\.|(?<=\S)\.[\p{Lu}\p{Lo}]\p{L}"
).match
_is_closing = regex.compile(r"""[\p{Pe}\p{Pf}]|["'](?![\p{L}\p{N}])""").match
_COMMAS, _COLONS = ",;，、；،؛", ":："
_BATCH = 20_000  # words between two calls of the progress callback


class Kind(IntEnum):
    """What a piece is. Each from COMMA on ends a clause, and each from STOP on a sentence."""

    WORD = 0
    CONJUNCTION = 1
    OTHER = 2
    COLON = 3
    COMMA = 4
    STOP = 5
    #: The end of a line or of a text.
    END = 6


class _Mark(NamedTuple):
    """A piece that is no word."""

    kind: Kind
    width: int


class Chunks(NamedTuple):
    """Text i is the `distinct` chunks at `ids[offsets[i]:offsets[i + 1]]`."""

    distinct: list[str]
    ids: Ints
    offsets: Ints


class Pieces(NamedTuple):
    """Every character of the prose that is no space belongs to just one piece."""

    #: Each distinct word as it was typed, in order, after "" for BREAK.
    spellings: list[str]
    #: (pieces,) the spelling of each; its `Kind`; its number of characters; whether it follows
    #: the one before with no space.
    words: Ints
    kinds: Ints
    widths: Ints
    glued: Bools
    #: (texts + 1,) where each text starts. Each ends with an END.
    offsets: Ints


def split_at_spaces(texts: Sequence[str], progress: Progress = silent) -> Chunks:
    """The chunks of the prose of some texts."""
    ids: dict[str, int] = defaultdict(count().__next__)
    batches, batch, lengths = [], list[int](), [0]
    for row, text in enumerate(texts):
        chunks = plain_text(text, TO_CHUNKS).split()
        chunks.append(_END)
        batch.extend(map(ids.__getitem__, chunks))
        lengths.append(len(chunks))
        if len(batch) > _BATCH:
            progress(row / len(texts))
            batches.append(np.array(batch, np.int32))
            batch.clear()
    batches.append(np.array(batch, np.int32))
    return Chunks(list(ids), np.concatenate(batches), np.cumsum(lengths))


def cut_into_pieces(chunks: Chunks, language: Language, progress: Progress = silent) -> Pieces:
    """The pieces of all texts. Those of one text do not depend on the others."""
    distinct = _cut_distinct(chunks.distinct, language, part(progress, 0, 0.8))
    pieces = _expand(distinct, chunks, part(progress, 0.8, 1))
    return _stop_after_abbreviations(_run_on_after_initials(pieces, language), language)


def positions_in(vocabulary: list[str], items: Iterable[str]) -> Ints:
    """Where each item stands in a vocabulary."""
    index = dict(zip(vocabulary, count()))
    return np.fromiter(map(index.__getitem__, items), np.int32)


def has_spelling(pieces: Pieces, positions: Ints, test: Callable[[str], object]) -> Bools:
    """Which of the words at some positions pass a test. Each spelling is tested just once."""
    distinct, inverse = np.unique(pieces.words[positions], return_inverse=True)
    passes = [bool(test(pieces.spellings[word])) for word in distinct.tolist()]
    return np.array(passes, bool)[inverse]


def _cut_distinct(chunks: list[str], language: Language, progress: Progress) -> Pieces:
    """The pieces of chunks, as if each chunk were a text."""
    cut = _chunk_cutter(language)
    pieces, ends = list[str | _Mark](), [0]
    for start in range(0, len(chunks), _BATCH):
        progress(start / len(chunks))
        for chunk in chunks[start : start + _BATCH]:
            pieces += (chunk,) if chunk.isascii() and chunk.isalnum() else cut(chunk)
            ends.append(len(pieces))
    first_seen: dict[str | _Mark, int] = defaultdict(count().__next__)
    ids = np.fromiter(map(first_seen.__getitem__, ["", *pieces]), np.int32)[1:]
    marks = [piece for piece in first_seen if isinstance(piece, _Mark)]
    spellings = sorted(piece for piece in first_seen if isinstance(piece, str))
    order = [first_seen[piece] for piece in spellings] + [first_seen[mark] for mark in marks]
    ids = np.argsort(order).astype(np.int32)[ids]

    conjunctions = set(language.conjunctions.split())
    is_conjunction = [word.lower() in conjunctions for word in spellings]
    word_kinds = np.where(is_conjunction, Kind.CONJUNCTION, Kind.WORD)
    kinds = np.append(word_kinds, [mark.kind for mark in marks]).astype(np.uint8)
    widths = np.array([*map(len, spellings), *(mark.width for mark in marks)], np.int32)
    offsets = np.array(ends)
    glued = np.ones(len(ids), bool)
    glued[offsets[:-1]] = False
    words = np.where(ids < len(spellings), ids, BREAK)
    return Pieces(spellings, words, kinds[ids], widths[ids], glued, offsets)


def _chunk_cutter(language: Language) -> Callable[[str], tuple[str | _Mark, ...]]:
    """A function that gives the pieces of a chunk."""
    pattern = word_pattern(language.elisions)

    def cut_in_full(chunk: str) -> tuple[str | _Mark, ...]:
        if chunk == _END:
            return (_Mark(Kind.END, 1),)
        pieces, kind = list[str | _Mark](), Kind.WORD
        for match in pattern.finditer(chunk):
            kind = Kind.WORD if match[1] else _kind_of_mark(chunk, match.start(), kind)
            pieces.append(match[1] or _Mark(kind, len(match[0])))
        return tuple(pieces)

    cut_marks = cache(cut_in_full)

    def cut(chunk: str) -> tuple[str | _Mark, ...]:
        simple = _SIMPLE_CHUNK.fullmatch(chunk)
        if simple is None:
            return cut_in_full(chunk)
        before, word, after = simple.groups()
        return (*cut_marks(before), word, *cut_marks(after))

    return cut


def _kind_of_mark(chunk: str, place: int, previous: Kind) -> Kind:
    if chunk[place] in _COMMAS:
        return Kind.COMMA
    if chunk[place] in _COLONS:
        return Kind.COLON
    if _is_stop(chunk, place):
        return Kind.STOP
    if previous >= Kind.COMMA and _is_closing(chunk, place):  # it stays with what it closes
        return previous
    return Kind.OTHER


def _expand(distinct: Pieces, chunks: Chunks, progress: Progress) -> Pieces:
    """Replace every chunk by its pieces."""
    firsts, sizes = distinct.offsets[:-1], np.diff(distinct.offsets)
    n_texts = len(chunks.offsets) - 1
    batches, lengths = [np.zeros(0, np.int32)], [np.zeros(1, np.int64)]
    for first, last in pairwise(chain(range(0, n_texts, 2000), [n_texts])):
        progress(first / n_texts)
        bounds = chunks.offsets[first : last + 1]
        ids = chunks.ids[bounds[0] : bounds[-1]]
        own_sizes = sizes[ids]
        batches.append(ranges(firsts[ids], own_sizes).astype(np.int32))
        lengths.append(np.add.reduceat(own_sizes, bounds[:-1] - bounds[0]))
    at = np.concatenate(batches)
    return Pieces(
        distinct.spellings,
        distinct.words.take(at),
        distinct.kinds.take(at),
        distinct.widths.take(at),
        distinct.glued.take(at),
        np.cumsum(np.concatenate(lengths)),
    )


def _run_on_after_initials(pieces: Pieces, language: Language) -> Pieces:
    """Let no sentence end in "John F. Kennedy", though one does in "Plan B. The rest"."""
    at = np.flatnonzero(pieces.kinds == Kind.STOP)
    at = at[(at > 1) & pieces.glued[at] & (pieces.widths[at - 1] == 1)]
    at = at[has_spelling(pieces, at - 1, str.isupper)]
    at = at[has_spelling(pieces, at - 2, lambda word: word[:1].isupper())]
    at = at[~has_spelling(pieces, at + 1, lambda word: opens_sentence(word, language))]
    kinds = pieces.kinds.copy()
    kinds[at] = Kind.OTHER
    return pieces._replace(kinds=kinds)


def _stop_after_abbreviations(pieces: Pieces, language: Language) -> Pieces:
    """Add a stop of no width where the dot of an abbreviation also ends a sentence."""
    is_abbreviation = np.array([word.endswith(".") for word in pieces.spellings])
    at = 1 + np.flatnonzero(is_abbreviation.take(pieces.words))
    at = at[has_spelling(pieces, at, lambda word: opens_sentence(word, language))]
    if not len(at):
        return pieces
    return Pieces(
        pieces.spellings,
        np.insert(pieces.words, at, BREAK),
        np.insert(pieces.kinds, at, Kind.STOP),
        np.insert(pieces.widths, at, 0),
        np.insert(pieces.glued, at, True),
        pieces.offsets + np.searchsorted(at, pieces.offsets),
    )
