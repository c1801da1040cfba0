"""Cut texts into pieces: words, addresses and punctuation marks, as arrays of integers.

A chunk is what stands between two spaces. A corpus has far fewer distinct chunks than chunks, so
each is cut just once, and NumPy does the rest.
"""

import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from enum import IntEnum
from functools import cache
from itertools import count
from typing import NamedTuple

import numpy as np
import regex
import scipy.sparse as sp

from ..base.arrays import Bools, Ints
from ..base.progress import Progress, silent, tracked
from .languages import Language, fold
from .markup import LINE_END, TO_PROSE, Edit, plain_text
from .words import TITLE, word_pattern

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
#: Most chunks are a number or a word between a few marks, and need no full pattern.
_SIMPLE_CHUNK = re.compile(
    rf"""(["(<]?)(?!{TITLE})([a-zA-Z]{{3,}}'s|[a-zA-Z]+(?:-[a-zA-Z]+)*|[0-9]+(?:[.,/][0-9]+)*)"""
    r"""([")>.,;]{0,3})"""
)
# A dot that runs into more text is part of "Node.js", ".NET" or ".5", but not of "rude.Food".
_is_stop = regex.compile(
    r"(?!\.)[\p{Sentence_Terminal}…]|\.(?![\p{L}\p{N}])|(?<=\.)\.|(?<=\S)\.[\p{Lu}\p{Lo}]\p{L}"
).match
_is_closing = regex.compile(r"""[\p{Pe}\p{Pf}]|["'](?![\p{L}\p{N}])""").match
_COMMAS, _COLONS = ",;，、；،؛", ":："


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

    def pass_test(self, positions: Ints, test: Callable[[str], object]) -> Bools:
        """Tell which of the words at some positions pass a test, trying each spelling once."""
        words = self.words[positions]
        passes = np.zeros(len(self.spellings), bool)
        passes[words] = True
        passes[passes] = [bool(test(self.spellings[word])) for word in passes.nonzero()[0].tolist()]
        return passes[words]


def split_at_spaces(texts: Sequence[str], progress: Progress = silent) -> Chunks:
    """Split the prose of some texts into chunks."""
    id_of: dict[str, int] = defaultdict(count().__next__)
    ids = array("i")
    offsets = array("q", [0])
    for text in tracked(texts, progress, 100):
        chunks = plain_text(text, TO_CHUNKS).split()
        chunks.append(_END)
        ids.fromlist(list(map(id_of.__getitem__, chunks)))
        offsets.append(len(ids))
    return Chunks(list(id_of), np.asarray(ids), np.asarray(offsets))


def cut_into_pieces(chunks: Chunks, language: Language, progress: Progress = silent) -> Pieces:
    """Cut all texts into pieces. Those of one text do not depend on the others."""
    pattern = word_pattern(language.elisions)
    pieces: list[str | _Mark] = []
    ends = [0]
    for chunk in tracked(chunks.distinct, progress, 10_000):
        pieces += _cut(chunk, pattern)
        ends.append(len(pieces))

    distinct = dict.fromkeys(["", *pieces])
    spellings = sorted(piece for piece in distinct if isinstance(piece, str))
    marks = [piece for piece in distinct if isinstance(piece, _Mark)]
    conjunctions = set(language.conjunctions.split())
    is_conjunction = [word.lower() in conjunctions for word in spellings]
    word_kinds = np.where(is_conjunction, Kind.CONJUNCTION, Kind.WORD)
    kinds = np.append(word_kinds, [mark.kind for mark in marks]).astype(np.uint8)
    widths = np.array([*map(len, spellings), *(mark.width for mark in marks)], np.int32)

    # A sparse matrix with a row of pieces for each distinct chunk. Taking its rows in the order
    # of the texts replaces every chunk by its pieces.
    glued = np.ones(len(pieces), bool)
    glued[ends[:-1]] = False
    columns = positions_in([*spellings, *marks], pieces)
    table = sp.csr_matrix((glued, columns, ends), (len(chunks.distinct), len(distinct)))[chunks.ids]
    ids = table.indices
    words = np.where(ids < len(spellings), ids, BREAK)
    offsets = table.indptr[chunks.offsets].astype(np.int64)
    whole = Pieces(spellings, words, kinds.take(ids), widths.take(ids), table.data, offsets)
    return _mend_sentence_ends(whole, language)


def positions_in(vocabulary: Sequence[Hashable], items: Iterable[Hashable]) -> Ints:
    """Give the position of each item in a vocabulary."""
    index = dict(zip(vocabulary, count()))
    return np.fromiter(map(index.__getitem__, items), np.int32)


def _cut(chunk: str, pattern: regex.Pattern[str]) -> tuple[str | _Mark, ...]:
    """Give the pieces of a chunk, by a short cut where there is one."""
    if chunk.isascii() and chunk.isalnum():
        return (chunk,)
    if simple := _SIMPLE_CHUNK.fullmatch(chunk):
        before, word, after = simple.groups()
        return (*_cut_marks(before, pattern), word, *_cut_marks(after, pattern))
    return _cut_in_full(chunk, pattern)


def _cut_in_full(chunk: str, pattern: regex.Pattern[str]) -> tuple[str | _Mark, ...]:
    pieces = []
    kind = Kind.WORD
    for match in pattern.finditer(chunk):
        kind = Kind.WORD if match[1] else _kind_of_mark(chunk, match.start(), kind)
        pieces.append(match[1] or _Mark(kind, len(match[0])))
    return tuple(pieces)


_cut_marks = cache(_cut_in_full)


def _kind_of_mark(chunk: str, place: int, previous: Kind) -> Kind:
    if chunk == _END:
        return Kind.END
    if chunk[place] in _COMMAS:
        return Kind.COMMA
    if chunk[place] in _COLONS:
        return Kind.COLON
    if _is_stop(chunk, place):
        return Kind.STOP
    if previous >= Kind.COMMA and _is_closing(chunk, place):  # it stays with what it closes
        return previous
    return Kind.OTHER


def _mend_sentence_ends(pieces: Pieces, language: Language) -> Pieces:
    """After an initial or an abbreviation, the next word tells whether a sentence ends."""

    def opens_sentence(word: str) -> bool:
        return word.istitle() and language.is_stop_word(fold(word))

    # No sentence ends in "John F. Kennedy", though one does in "Plan B. The rest".
    at = np.flatnonzero(pieces.kinds == Kind.STOP)
    at = at[(at > 1) & pieces.glued[at] & (pieces.widths[at - 1] == 1)]
    at = at[pieces.pass_test(at - 1, str.isupper)]
    at = at[pieces.pass_test(at - 2, lambda word: word[:1].isupper())]
    pieces.kinds[at[~pieces.pass_test(at + 1, opens_sentence)]] = Kind.OTHER

    # In "the U.S. The rest" the dot belongs to the word, so a stop of no width is added.
    is_abbreviation = np.array([word.endswith(".") for word in pieces.spellings])
    at = 1 + np.flatnonzero(is_abbreviation.take(pieces.words))
    at = at[pieces.pass_test(at, opens_sentence)]
    return Pieces(
        pieces.spellings,
        np.insert(pieces.words, at, BREAK),
        np.insert(pieces.kinds, at, Kind.STOP),
        np.insert(pieces.widths, at, 0),
        np.insert(pieces.glued, at, True),
        pieces.offsets + np.searchsorted(at, pieces.offsets),
    )
