"""Tell who speaks in a transcript ("Marta: ...") from what a text is about ("Food: cold")."""

from collections import Counter
from itertools import groupby, takewhile, zip_longest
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
    #: The words that only the texts together show to be speakers.
    of_corpus: list[str]


class _Label(NamedTuple):
    #: The positions of its words, and of the colon after them.
    positions: list[int]
    colon: int


class _Turn(NamedTuple):
    text: int
    #: The positions of the label's words, and those words.
    positions: list[int]
    label: tuple[str, ...]
    #: The words after the colon, as far as the next label.
    words: tuple[str, ...]

    @property
    def has_capital(self) -> bool:
        """Whether it opens as a sentence does."""
        return bool(self.words) and not self.words[0][0].islower()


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
    """Whether a label comes back after another, and the turns are sentences on average."""
    labels = [label for label, _ in groupby(turn.label for turn in turns)]
    n_words = sum(len(turn.words) for turn in turns)
    return len(set(labels)) < len(labels) and n_words >= _SENTENCE_WORDS * len(turns)


def _hesitates(turn: _Turn, language: Language) -> bool:
    """Whether a name comes before a sentence with a sound such as "um"."""
    has_sound = turn.has_capital and any(is_hesitation(word, language) for word in turn.words)
    return has_sound and any(_may_be_name(word, language) for word in turn.label)


def _may_be_name(word: str, language: Language) -> bool:
    """Only English has a lexicon, which knows that "Food" is no name."""
    return not (language.code == "en" and word.isalpha() and is_common_english_word(word))


def _speakers_of_corpus(turns: list[_Turn], pieces: Pieces, language: Language) -> list[str]:
    """If most texts are a label and a sentence, the names that are mostly used as labels."""
    sentences = (turn for turn in turns if turn.has_capital and len(turn.words) >= _SENTENCE_WORDS)
    if 2 * len({turn.text for turn in sentences}) <= len(pieces.offsets) - 1:
        return []
    uses = Counter[str]()
    for word, count in zip(pieces.spellings, np.bincount(pieces.words).tolist(), strict=True):
        uses[word.lower()] += count
    as_label = Counter(word for turn in turns for word in turn.label)
    return [
        word
        for word, count in as_label.items()
        if count > max(1, uses[word.lower()] / 2) and _may_be_name(word, language)
    ]


def _find_turns(pieces: Pieces) -> list[_Turn]:
    labels = _find_labels(pieces)
    turns = []
    for (positions, colon), following in zip_longest(labels, labels[1:]):
        text = int(np.searchsorted(pieces.offsets, colon, side="right")) - 1
        end = pieces.offsets[text + 1]
        if following is not None:
            end = min(end, following.positions[0])
        label = _spelt(pieces, pieces.words[positions])
        turns.append(_Turn(text, positions, label, _spelt(pieces, pieces.words[colon:end])))
    return turns


def _find_labels(pieces: Pieces) -> list[_Label]:
    """A few capitalised words between the start of a sentence and a colon: "Ann (nurse):"."""
    kinds = pieces.kinds
    colons = np.flatnonzero(kinds == Kind.COLON)
    colons = colons[~has_spelling(pieces, colons - 1, lambda word: word[:1].islower())]
    stops = np.append(-1, np.flatnonzero(kinds >= Kind.STOP))
    starts = 1 + stops[np.searchsorted(stops, colons) - 1]
    is_short = colons - starts <= _LABEL_PIECES

    labels = []
    for start, colon in zip(starts[is_short].tolist(), colons[is_short].tolist(), strict=True):
        words = {at: pieces.spellings[pieces.words[at]] for at in range(start, colon)}
        named = [at for at, word in words.items() if word and ":" not in word]  # not the time
        is_unbroken = kinds[start:colon].max(initial=0) < Kind.COLON
        before_brackets = takewhile(
            bool, (words[at] for at in range(min(named, default=colon), colon))
        )
        if named and is_unbroken and not any(word[0].islower() for word in before_brackets):
            labels.append(_Label(named, colon))
    return labels


def _spelt(pieces: Pieces, words: Ints) -> tuple[str, ...]:
    return tuple(pieces.spellings[word] for word in words.tolist() if word != BREAK)
