"""Words whose neighbours change their meaning: "not satisfied", "Windows 10"."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..base.arrays import Bools, Ints
from .codes import find_letters, find_versions
from .negation import find_negations
from .pieces import positions_in
from .words import is_emoji

if TYPE_CHECKING:
    from .tokens import Tokens

#: Starts the stem of a negated word, and stands before a code: "¬satisfi", "window#10", "#r".
NOT_MARK, CODE_MARK = "¬", "#"
#: Starts the stem of a speaker's label, which is no term: "@marta".
_SPEAKER_MARK = "@"
_BARE_REACH = 4  # words from a negator to the stop word that stands in for a term
_UNSPACED = ("ja", "th", "zh")


def read_in_context(tokens: "Tokens", speakers: Ints) -> "Tokens":
    """Give negated words, versions, letters and speakers their own spellings and stems.

    `speakers` has the positions of the words that say who speaks.
    """
    spellings, words, stem_of = tokens.spellings, tokens.words, tokens.stem_of
    negators = tokens.language.negators
    contractions = " ".join(stem[1:] for stem in tokens.stems if stem.endswith("n't"))
    negators = negators._replace(
        before=f"{negators.before} {contractions}",
        ends=f"{negators.ends} {tokens.language.conjunctions}",  # so it stays within its clause
    )
    is_worded = tokens.is_term & ~np.array(list(map(is_emoji, tokens.stems)))
    to_negator, negated = find_negations(tokens.sequence, is_worded, tokens.among, negators)
    is_spaced_term = (is_worded & ~tokens.unspaced)[stem_of]
    versions = find_versions(spellings, words, is_spaced_term, tokens.language.code == "en")
    letters = find_letters(spellings, words, tokens.glued, tokens.is_stop[stem_of])
    is_term = tokens.is_term.take(tokens.sequence)
    is_term[letters] = True
    is_term[speakers] = False
    is_negator = tokens.among(f"{negators.before} {negators.after} {negators.lacking}")
    bare, reach = _bare_negations(tokens, is_term, is_negator, tokens.among(negators.ends))
    to_negator[bare + reach] = -reach
    negated = np.append(negated, (bare + reach)[reach > 0])

    new_words, added = words.copy(), list[tuple[int, str, str]]()  # old spelling, stem, label

    def add(at: Ints, steps: Ints | int, stem: str, label: str) -> None:
        """`stem` and `label` are templates of the word, and of its neighbour `steps` away."""
        codes = words[at].astype(np.int64) * len(spellings) + words[at + steps]
        distinct, inverse = np.unique(codes, return_inverse=True)
        new_words[at] = len(spellings) + len(added) + inverse
        for word, other in (divmod(code, len(spellings)) for code in distinct.tolist()):
            own = spellings[word] if spellings[word][0].isdigit() else tokens.stems[stem_of[word]]
            shown = label.replace(" ", "") if tokens.language.code in _UNSPACED else label
            added.append((
                word,
                stem.format(own.lower(), tokens.stems[stem_of[other]]),
                shown.format(spellings[word], spellings[other]),
            ))  # fmt: skip

    leading, trailing = negated[to_negator[negated] < 0], negated[to_negator[negated] > 0]
    add(leading, to_negator[leading], NOT_MARK + "{0}", "{1} {0}")
    add(trailing, to_negator[trailing], NOT_MARK + "{0}", "{0} {1}")
    add(versions, -1, "{1}" + CODE_MARK + "{0}", "{1} {0}")
    add(letters, 0, CODE_MARK + "{0}", "{0}")
    add(bare[reach == 0], 0, NOT_MARK + "{0}", "{0}")
    add(speakers, 0, _SPEAKER_MARK + "{0}", "{0}")

    origins = np.array([word for word, _, _ in added], int)
    new_stems = [stem for _, stem, _ in added]
    stems = sorted([*tokens.stems, *set(new_stems)])
    positions = positions_in(stems, [*tokens.stems, *new_stems])
    moved, new = np.split(positions, [len(tokens.stems)])
    source = np.empty(len(stems), int)  # the old stem that each stem comes from
    source[moved], source[new] = np.arange(len(moved)), stem_of[origins]
    is_new = moved[source] != np.arange(len(stems))
    is_speaker = np.zeros(len(stems), bool)
    is_speaker[new] = [stem.startswith(_SPEAKER_MARK) for stem in new_stems]
    return replace(
        tokens,
        spellings=spellings + [spellings[word] for word in origins.tolist()],
        labels=spellings + [label for _, _, label in added],
        stems=stems,
        plain=moved[source],
        stem_of=np.append(moved[stem_of], new),
        in_capitals=np.append(tokens.in_capitals, tokens.in_capitals[origins]),
        is_stop=tokens.is_stop[source] & ~is_new,
        is_term=(tokens.is_term[source] | is_new) & ~is_speaker,
        unspaced=tokens.unspaced[source],
        words=new_words,
        to_negator=to_negator,
    )


def _bare_negations(
    tokens: "Tokens", is_term: Bools, is_negator: Bools, is_end: Bools
) -> tuple[Ints, Ints]:
    """Find a term for the texts that deny something in stop words alone: "It was not there".

    Gives the position of each one's last negator, and the steps from there to the last word
    that it reaches. `is_term` is for each token, and the other flags are for each stem.
    """
    has_term = np.logical_or.reduceat(is_term | tokens.in_non_answer, tokens.offsets[:-1])
    at = np.flatnonzero(is_negator.take(tokens.sequence))
    texts = tokens.documents_at(at)
    at = at[~has_term[texts] & (np.diff(texts, append=-1) != 0)]
    following = tokens.sequence.take(at[:, None] + np.arange(1, _BARE_REACH + 1), mode="clip")
    goes_on = tokens.is_stop[following] & ~is_end[following]
    return at, np.logical_and.accumulate(goes_on, axis=1).sum(axis=1)
