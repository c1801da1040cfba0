"""Words whose neighbours change their meaning: "not satisfied", "Windows 10"."""

from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Ints
from .codes import find_letters, find_versions
from .negation import find_negations
from .pieces import Pieces
from .tokens import Vocabulary
from .words import CODE_MARK, NOT_MARK, SPEAKER_MARK, is_emoji, is_unspaced

_UNSPACED = ("ja", "th", "zh")


class Variant(NamedTuple):
    """A spelling that needs a stem of its own in some places."""

    #: The id of the spelling.
    origin: int
    stem: str
    #: How it is shown, with its neighbour.
    label: str


def read_in_context(
    pieces: Pieces, vocabulary: Vocabulary, speakers: Ints, is_non_answer: Bools
) -> tuple[Ints, Ints, list[Variant]]:
    """Make variants of negated words, versions, letters, and the labels at `speakers`.

    Returns the new `Tokens.words`, in which the variants' ids follow those of the spellings; then
    `Tokens.to_negator`; and the variants.
    """
    spellings = pieces.spellings
    code = vocabulary.language.code
    sequence = vocabulary.stem_of.take(pieces.words)
    is_word = vocabulary.is_term & ~vocabulary.beyond_ascii(is_emoji)
    is_spaced_word = is_word & ~vocabulary.beyond_ascii(is_unspaced)
    versions = find_versions(pieces, is_spaced_word.take(sequence), code == "en")
    letters = find_letters(pieces, vocabulary.is_stop.take(sequence))

    is_term = vocabulary.is_term.take(sequence)
    is_term[letters] = True
    is_term[speakers] = False
    lacks_term = ~(np.logical_or.reduceat(is_term, pieces.offsets[:-1]) | is_non_answer)
    to_negator, negated = find_negations(sequence, vocabulary, is_word, pieces.offsets, lacks_term)

    words = pieces.words.copy()
    variants: list[Variant] = []

    def stem_of(word: int) -> str:
        return vocabulary.stems[vocabulary.stem_of[word]]

    def add(at: Ints, steps: Ints | int, stem: str, label: str) -> None:
        """`stem` and `label` are templates of the word, and of its neighbour `steps` away."""
        if code in _UNSPACED:
            label = label.replace(" ", "")
        pairs = pieces.words[at].astype(np.int64) * len(spellings) + pieces.words[at + steps]
        distinct, inverse = np.unique(pairs, return_inverse=True)
        words[at] = len(spellings) + len(variants) + inverse
        for word, other in (divmod(pair, len(spellings)) for pair in distinct.tolist()):
            own = spellings[word] if spellings[word][0].isdigit() else stem_of(word)
            shown = label.format(spellings[word], spellings[other])
            variants.append(Variant(word, stem.format(own.lower(), stem_of(other)), shown))

    steps = to_negator[negated]
    add(negated[steps < 0], steps[steps < 0], NOT_MARK + "{0}", "{1} {0}")
    add(negated[steps > 0], steps[steps > 0], NOT_MARK + "{0}", "{0} {1}")
    add(versions, -1, "{1}" + CODE_MARK + "{0}", "{1} {0}")
    add(letters, 0, CODE_MARK + "{0}", "{0}")
    add(negated[steps == 0], 0, NOT_MARK + "{0}", "{0}")
    add(speakers, 0, SPEAKER_MARK + "{0}", "{0}")
    return words, to_negator, variants
