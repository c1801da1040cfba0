"""Words whose neighbours change their meaning: "not satisfied", "Windows 10"."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..base.arrays import Ints
from .codes import find_letters, find_versions
from .negation import find_negations

if TYPE_CHECKING:
    from .tokens import Tokens

#: Starts the stem of a negated word, and stands before a code: "¬satisfi", "window#10", "#r".
NOT_MARK, CODE_MARK = "¬", "#"
_UNSPACED = ("ja", "th", "zh")


def read_in_context(tokens: "Tokens") -> "Tokens":
    """Give negated words, versions and letters their own spellings and stems."""
    spellings, words, stem_of = tokens.spellings, tokens.words, tokens.stem_of
    before = tokens.language.negators.before
    contractions = " ".join(stem[1:] for stem in tokens.stems if stem.endswith("n't"))
    negators = tokens.language.negators._replace(before=f"{before} {contractions}")
    to_negator, negated = find_negations(tokens.sequence, tokens.is_term, tokens.among, negators)
    is_spaced_term = (tokens.is_term & ~tokens.unspaced)[stem_of]
    versions = find_versions(spellings, words, is_spaced_term, tokens.language.code == "en")
    letters = find_letters(spellings, words, tokens.glued, tokens.is_stop[stem_of])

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

    origins = np.array([word for word, _, _ in added], int)
    new_stems = [stem for _, stem, _ in added]
    stems = sorted([*tokens.stems, *set(new_stems)])
    index = {stem: position for position, stem in enumerate(stems)}
    moved, new = (
        np.array([index[s] for s in each], np.int32) for each in (tokens.stems, new_stems)
    )
    source = np.empty(len(stems), int)  # the old stem that each stem comes from
    source[moved], source[new] = np.arange(len(moved)), stem_of[origins]
    return replace(
        tokens,
        spellings=spellings + [spellings[word] for word in origins.tolist()],
        labels=spellings + [label for _, _, label in added],
        stems=stems,
        plain=moved[source],
        stem_of=np.append(moved[stem_of], new),
        in_capitals=np.append(tokens.in_capitals, tokens.in_capitals[origins]),
        is_stop=tokens.is_stop[source],
        is_term=tokens.is_term[source] | (moved[source] != np.arange(len(stems))),
        unspaced=tokens.unspaced[source],
        words=new_words,
        to_negator=to_negator,
    )
