"""Tell who speaks in a transcript ("Marta: ...") from what a text is about ("Food: cold")."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby, takewhile
from typing import NamedTuple

import numpy as np

from ..base.arrays import Ints
from .languages import Language, fold
from .pieces import Kind, Pieces
from .tagging import is_common_english_word
from .tokens import count_words
from .words import is_hesitation

_LABEL_PIECES = 6  # "[00:12] Dr. Lee"
_SENTENCE_WORDS = 4  # fewer make a verdict, as in "Food: Too cold"


class _Turn(NamedTuple):
    text: int
    #: The positions of the label's words, and those words.
    positions: list[int]
    label: list[str]
    #: The words after the colon, as far as the next label.
    words: list[str]

    @property
    def has_capital(self) -> bool:
        """Whether it opens as a sentence does."""
        return bool(self.words) and not self.words[0][0].islower()


def find_speakers(pieces: Pieces, language: Language) -> tuple[Ints, list[str]]:
    """Find the speakers of transcripts.

    Returns the positions of the labels that their own text shows to be speakers, since they take
    turns or hesitate; and the names that only the texts together show to be speakers.
    """
    turns = _find_turns(pieces)
    positions = []
    for _, group in groupby(turns, lambda turn: turn.text):
        own = list(group)
        if _alternate(own) or any(_hesitates(turn, language) for turn in own):
            positions += [position for turn in own for position in turn.positions]
    return np.array(positions, int), _speakers_of_corpus(turns, pieces, language)


def _alternate(turns: list[_Turn]) -> bool:
    """Tell whether a label comes back after another, and the turns are sentences on average."""
    labels = [label for label, _ in groupby(tuple(turn.label) for turn in turns)]
    n_words = sum(len(turn.words) for turn in turns)
    return len(set(labels)) < len(labels) and n_words >= _SENTENCE_WORDS * len(turns)


def _hesitates(turn: _Turn, language: Language) -> bool:
    """Tell whether a name comes before a sentence with a sound such as "um"."""
    return (
        turn.has_capital
        and any(is_hesitation(word, fold(word), language) for word in turn.words)
        and any(_may_be_name(word, language) for word in turn.label)
    )


def _may_be_name(word: str, language: Language) -> bool:
    """Only English has a lexicon, which knows that "Food" is no name."""
    return not (language.code == "en" and word.isalpha() and is_common_english_word(word))


def _speakers_of_corpus(turns: list[_Turn], pieces: Pieces, language: Language) -> list[str]:
    """If most texts are a label and a sentence, give the names that are mostly used as labels."""
    texts = {turn.text for turn in turns if turn.has_capital and len(turn.words) >= _SENTENCE_WORDS}
    if 2 * len(texts) < len(pieces.offsets):
        return []
    uses = count_words(pieces.spellings, pieces.words)
    as_label = Counter(word for turn in turns for word in turn.label)
    return [
        word
        for word, count in as_label.items()
        if count > max(1, uses[word.lower()] / 2) and _may_be_name(word, language)
    ]


def _find_turns(pieces: Pieces) -> list[_Turn]:
    """A label is a few capitalised words between the start of a sentence and a colon."""
    colons = np.flatnonzero(pieces.kinds == Kind.COLON)
    colons = colons[~pieces.pass_test(colons - 1, lambda word: word[:1].islower())]
    stops = np.append(-1, np.flatnonzero(pieces.kinds >= Kind.STOP))
    starts = 1 + stops[np.searchsorted(stops, colons) - 1]
    is_short = colons - starts <= _LABEL_PIECES

    def spelt(positions: Iterable[int]) -> list[str]:
        return [pieces.spellings[pieces.words[at]] for at in positions]

    turns = []
    next_label = len(pieces.words)
    for start, colon in zip(starts[is_short][::-1], colons[is_short][::-1], strict=True):
        words = enumerate(spelt(range(start, colon)), start)
        label = [at for at, word in words if word and ":" not in word]  # not the time
        if not label or pieces.kinds[start:colon].max() >= Kind.COLON:
            continue
        before_brackets = takewhile(bool, spelt(range(label[0], colon)))  # "Ann (nurse):"
        if not any(word[0].islower() for word in before_brackets):
            text = int(np.searchsorted(pieces.offsets, colon, side="right")) - 1
            said = spelt(range(colon, min(pieces.offsets[text + 1], next_label)))
            turns.append(_Turn(text, label, spelt(label), list(filter(None, said))))
            next_label = label[0]
    return turns[::-1]
