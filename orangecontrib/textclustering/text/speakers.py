"""Tell who speaks in a transcript ("Marta: ...") from what a text is about ("Food: cold")."""

from collections import Counter
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ..base.arrays import Ints
from .languages import Language
from .pieces import BREAK, Kind, Pieces, has_spelling
from .tagging import is_common_english_word
from .words import is_hesitation

_LABEL_PIECES = 6  # "[00:12] Dr. Lee"
_SENTENCE_WORDS = 4  # fewer make a verdict, as in "Food: Too cold"


class Speakers(NamedTuple):
    #: The positions of the labels that their own text shows to be speakers.
    positions: Ints
    #: The spellings that only the texts together show to be speakers.
    of_corpus: set[int]


class _Turn(NamedTuple):
    text: int
    #: The positions of the label's words, and their spellings.
    positions: list[int]
    label: tuple[int, ...]
    #: The words after the colon, as far as the next label.
    words: list[str]


def find_speakers(pieces: Pieces, language: Language) -> Speakers:
    """A text shows its speakers if they take turns, or if they hesitate as people do in speech."""
    turns = _find_turns(pieces)
    spoken = []
    for _, group in groupby(turns, lambda turn: turn.text):
        own = list(group)
        if _alternate(own) or any(_hesitates(turn, language) for turn in own):
            spoken += own
    positions = np.array([position for turn in spoken for position in turn.positions], int)
    return Speakers(positions, _speakers_of_corpus(turns, pieces, language))


def _alternate(turns: list[_Turn]) -> bool:
    """Whether a label comes back after another. The fields of a form do not."""
    labels = [label for label, _ in groupby(turn.label for turn in turns)]
    return len(set(labels)) < len(labels)


def _hesitates(turn: _Turn, language: Language) -> bool:
    return any(is_hesitation(word, language) for word in turn.words)


def _speakers_of_corpus(turns: list[_Turn], pieces: Pieces, language: Language) -> set[int]:
    """If most texts are a label and a sentence, the names that are mostly used as labels."""
    with_sentence = {turn.text for turn in turns if len(turn.words) >= _SENTENCE_WORDS}
    if 2 * len(with_sentence) <= len(pieces.offsets) - 1:
        return set()
    uses = Counter[str]()
    for word, count in enumerate(np.bincount(pieces.words).tolist()):
        uses[pieces.spellings[word].lower()] += count
    as_label = Counter(word for turn in turns for word in turn.label)
    return {
        word
        for word, count in as_label.items()
        if 2 * count > uses[pieces.spellings[word].lower()]
        and not (language.code == "en" and is_common_english_word(pieces.spellings[word]))
    }


def _find_turns(pieces: Pieces) -> list[_Turn]:
    """Labels in capitals that open a sentence, before a colon and what may be a new sentence."""
    kinds = pieces.kinds
    colons = np.flatnonzero(kinds == Kind.COLON)
    colons = colons[~has_spelling(pieces, colons + 1, lambda word: word[:1].islower())]
    colons = colons[~has_spelling(pieces, colons - 1, lambda word: word[:1].islower())]
    stops = np.append(-1, np.flatnonzero(kinds >= Kind.STOP))
    starts = 1 + stops[np.searchsorted(stops, colons) - 1]
    is_short = colons - starts <= _LABEL_PIECES

    labels = []
    for start, colon in zip(starts[is_short].tolist(), colons[is_short].tolist(), strict=True):
        words = {at: pieces.spellings[pieces.words[at]] for at in range(start, colon)}
        named = [at for at, word in words.items() if word and ":" not in word]  # not the time
        is_plain = not np.isin(kinds[start:colon], (Kind.COLON, Kind.COMMA)).any()
        if named and is_plain and not any(words[at][0].islower() for at in named):
            labels.append((named, colon))

    next_labels = [*(named[0] for named, _ in labels), len(kinds)][1:]
    turns = []
    for (named, colon), next_label in zip(labels, next_labels, strict=True):
        text = int(np.searchsorted(pieces.offsets, colon, side="right")) - 1
        end = min(next_label, pieces.offsets[text + 1])
        said = pieces.words[colon + 1 : end].tolist()
        said_words = [pieces.spellings[word] for word in said if word != BREAK]
        turns.append(_Turn(text, named, tuple(pieces.words[named].tolist()), said_words))
    return turns
