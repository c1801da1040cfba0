"""Respect what Preprocess Text has done to a corpus."""

from collections import Counter
from copy import copy
from typing import Any

import numpy as np
from Orange.data import Domain, StringVariable, Table

from ..progress import Progress, silent
from ..text import TermCounts, Tokens
from .building import is_corpus
from .texts import TextSource


def is_preprocessed(data: Table, source: TextSource) -> bool:
    """Whether a corpus has its own tokens, for the columns that are to be read."""
    return (
        is_corpus(data)
        and data.has_tokens()
        and source.columns == tuple(variable.name for variable in data.text_features)
    )


class Preprocessing:
    """A corpus's preprocessors, ready to treat new texts as they treated its own.

    Frequency filters would fit themselves anew, so the tokens that they left stand in for them.
    """

    def __init__(self, corpus: Table) -> None:
        from orangecontrib.text.preprocess import NGrams
        from orangecontrib.text.preprocess.filter import FitDictionaryFilter

        steps = corpus.used_preprocessor.preprocessors
        self.steps = [copy(s) for s in steps if not isinstance(s, FitDictionaryFilter | NGrams)]
        self.vocabulary = {token for tokens in corpus.tokens for token in tokens}
        self.ngram_range = corpus.ngram_range

    def made(self, corpus: Table) -> bool:
        """Whether a corpus has tokens such as these steps make."""
        other = Preprocessing(corpus)
        kinds = [[type(step) for step in each.steps] for each in (self, other)]
        return kinds[0] == kinds[1] and other.vocabulary <= self.vocabulary

    def apply(self, texts: list[str]) -> Any:
        """A corpus of the texts, with only such tokens as the original has."""
        corpus = self.tagged(texts)
        corpus.store_tokens([[t for t in row if t in self.vocabulary] for row in corpus.tokens])
        corpus.ngram_range = self.ngram_range
        return corpus

    def tagged(self, texts: list[str]) -> Any:
        """A corpus of the texts, with all its tokens, and their tags if there is a tagger."""
        from orangecontrib.text import Corpus

        corpus = Corpus.from_numpy(
            Domain([], metas=[StringVariable("text")]),
            np.empty((len(texts), 0)),
            metas=np.array(texts, object)[:, None],
        )
        for step in self.steps:
            corpus = step(corpus)
        return corpus


def count_tokens(corpus: Any, progress: Progress = silent) -> TermCounts:
    """Count a corpus's own tokens and n-grams, just as they are."""
    rows: list[Counter[str]] = []
    for ngrams in corpus.ngrams:
        if len(rows) % 200 == 0:
            progress(len(rows) / len(corpus))
        rows.append(Counter(ngrams))
    keys = sorted(filter(str.strip, {key for row in rows for key in row}))
    return TermCounts.from_rows(rows, keys, keys)


def removed_stems(tokens: Tokens, preprocessing: Preprocessing) -> frozenset[str]:
    """The stems of which Preprocess Text leaves no spelling."""
    words, kept = np.flatnonzero((tokens.is_term & ~tokens.unspaced)[tokens.stem_of]), set()
    if len(words):
        survivors = preprocessing.apply([tokens.spellings[word] for word in words]).tokens
        kept = set(tokens.stem_of[words[[len(row) > 0 for row in survivors]]])
    return frozenset(tokens.stems[stem] for stem in set(tokens.stem_of[words]) - kept)
