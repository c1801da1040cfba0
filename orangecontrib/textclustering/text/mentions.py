"""Find the texts that have all the words of a phrase, in any order."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..base.arrays import Bools, Floats
from .documents import Documents
from .languages import fold
from .tokenizer import tokenize
from .tokens import Tokens

_FEW_TERMS = 8


def count_mentions(passages: Documents, phrases: Sequence[str]) -> tuple[Floats, Bools]:
    """(passages,) count up to two of a definition's phrases, and tell which are sure members.

    Those have the first phrase, which is the description, in a document of only a few words.
    """
    found = mentions(passages.all_tokens(), list(dict.fromkeys(map(fold, phrases))))
    n_terms = np.bincount(passages.owners, passages.counts().matrix.getnnz(axis=1))
    is_short = n_terms[passages.owners] <= _FEW_TERMS
    return found.sum(axis=1).clip(max=2), (found[:, 0] > 0) & is_short


def mentions(tokens: Tokens, phrases: Sequence[str]) -> Floats:
    """(texts, phrases) give 1 for the very words of a phrase, and ½ for other forms of them.

    Articles and linking words need not be there, but other stop words must: "more staff" is not
    "staff". A negated word is another word, but what is missing is mentioned: "no parking".
    """
    language = tokens.language
    asked = tokenize(phrases, language.code, detect=False)
    is_optional = asked.among(f"{language.articles} {language.links} {language.conjunctions}")
    is_needed = (asked.is_term | asked.is_stop & ~is_optional & ~asked.is_negator)[asked.sequence]
    found = np.zeros((len(tokens), len(phrases)), np.float32)
    for column, (start, end) in enumerate(pairwise(asked.offsets)):
        words = asked.words[start:end][is_needed[start:end]]
        if asked.is_term[asked.stem_of[words]].any() and not asked.in_non_answer[start]:
            forms = [
                _forms(tokens, asked.stems[asked.stem_of[w]], asked.spellings[w]) for w in words
            ]
            found[:, column] = np.min(forms, axis=0)
    return found


def _forms(tokens: Tokens, stem: str, spelling: str) -> Floats:
    """(texts,) give 1 to those with a word as it is spelt, and ½ to others with its stem."""
    found = np.zeros(len(tokens), np.float32)
    column = bisect_left(tokens.stems, stem)
    if tokens.stems[column : column + 1] == [stem]:
        found[tokens.counts[:, column].nonzero()[0]] = 0.5
        words = np.flatnonzero(tokens.stem_of == column)
        is_same = tokens.is_stop[column] | np.array(
            [fold(tokens.spellings[w]) == fold(spelling) for w in words]
        )
        is_found = np.isin(tokens.words, words[is_same], kind="sort")  # faster for a few words
        found[tokens.documents_at(np.flatnonzero(is_found))] = 1
    return found * ~tokens.in_non_answer[tokens.offsets[:-1]]
