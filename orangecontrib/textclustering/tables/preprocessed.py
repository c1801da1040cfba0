"""Respect what Preprocess Text has done to a corpus."""

from copy import copy
from typing import Any

import numpy as np
import scipy.sparse as sp
from Orange.data import Domain, StringVariable, Table

from ..base.arrays import Rows
from ..base.progress import Progress, silent
from ..base.schema import Stored
from ..text import TermCounts, Tokens
from .building import is_corpus
from .texts import TextSource


class TermTokens:
    """Stands last among a corpus's preprocessors if its tokens are Term Weighting's terms."""

    def __init__(self, before: "Preprocessing | None") -> None:
        self.before = before

    def __call__(self, corpus: Table, callback: object = None) -> Table:
        return corpus


def with_terms_as_tokens(corpus: Any, counts: Rows, before: "Preprocessing | None") -> None:
    """Topic Modelling takes the term columns to be just the corpus's tokens, so make them that."""
    from orangecontrib.text.preprocess import PreprocessorList

    names = np.array([variable.name for variable in corpus.domain.attributes], object)
    counts = sp.csr_matrix(counts.multiply(corpus.X != 0))
    counts.eliminate_zeros()
    repeats = np.ceil(counts.data).astype(int).clip(max=1000)
    ends = np.append(0, np.cumsum(repeats))[counts.indptr[1:-1]]
    corpus.store_tokens(
        [r.tolist() for r in np.split(names[np.repeat(counts.indices, repeats)], ends)]
    )
    corpus.pos_tags = None
    corpus.ngram_range = (1, 1)
    steps = corpus.used_preprocessor.preprocessors
    corpus.used_preprocessor = PreprocessorList([*steps, TermTokens(before)])


def preprocessing_of(data: Table, source: TextSource) -> "Preprocessing | None":
    """Give what Preprocess Text did to the columns that are to be read, if it ran."""
    if not is_corpus(data) or source.columns != tuple(v.name for v in data.text_features):
        return None
    steps = data.used_preprocessor.preprocessors
    if not data.has_tokens() or not (steps or data.pos_tags is not None):
        return None
    return steps[-1].before if steps and isinstance(steps[-1], TermTokens) else Preprocessing(data)


def _is_overwritten(corpus: Any) -> bool:
    """Bag of Words puts n-grams and word_TAG in place of the tokens, and Term Weighting terms."""
    if any(isinstance(step, TermTokens) for step in corpus.used_preprocessor.preprocessors[-1:]):
        return True
    if corpus.pos_tags is not None:
        rows = zip(corpus.tokens, corpus.pos_tags, strict=True)
        return any(len(a) != len(b) or (len(a) and a[0].endswith(f"_{b[0]}")) for a, b in rows)
    return corpus.ngram_range[1] > 1 and any(" " in row[-1] for row in corpus.tokens if len(row))


class Preprocessing(Stored):
    """A corpus's preprocessors, ready to treat new texts as they treated its own.

    Frequency filters would fit themselves anew, so the tokens that they left stand in for them.
    """

    def __init__(self, corpus: Table) -> None:
        from orangecontrib.text import preprocess as text
        from orangecontrib.text.preprocess.filter import FitDictionaryFilter

        steps = list(corpus.used_preprocessor.preprocessors)
        # A step that found no tokens is recorded before the tokenizer that it called.
        first = next((i for i, s in enumerate(steps) if isinstance(s, text.BaseTokenizer)), 0)
        if first and isinstance(steps[first - 1], text.TokenizedPreprocessor):
            steps[first - 1 : first + 1] = steps[first], steps[first - 1]
        skipped = FitDictionaryFilter | text.NGrams | TermTokens
        self.steps = [copy(step) for step in steps if not isinstance(step, skipped)]
        self.vocabulary = {token for tokens in corpus.tokens for token in tokens}
        if _is_overwritten(corpus):
            words = {word for token in self.vocabulary for word in token.split(" ")}
            self.vocabulary = (
                words if corpus.pos_tags is None else {w.rpartition("_")[0] for w in words}
            )
        self.ngram_range = corpus.ngram_range

    def made(self, corpus: Table, source: TextSource) -> bool:
        """Tell whether a corpus has tokens such as these steps make."""
        other = preprocessing_of(corpus, source)
        if other is None or _is_overwritten(corpus):
            return False
        kinds = [[type(step) for step in each.steps] for each in (self, other)]
        return kinds[0] == kinds[1] and other.vocabulary <= self.vocabulary

    @property
    def has_tagger(self) -> bool:
        from orangecontrib.text.tag import POSTagger

        return any(isinstance(step, POSTagger) for step in self.steps)

    def apply(self, texts: list[str]) -> Any:
        """Make a corpus of the texts, with only such tokens as the original has."""
        corpus = self.tagged(texts)
        corpus.store_tokens([[t for t in row if t in self.vocabulary] for row in corpus.tokens])
        corpus.pos_tags = None
        corpus.ngram_range = self.ngram_range
        return corpus

    def tagged(self, texts: list[str]) -> Any:
        """Make a corpus of the texts, with all its tokens, and their tags if there is a tagger."""
        from orangecontrib.text import Corpus

        corpus = Corpus.from_numpy(
            Domain([], metas=[StringVariable("text")]),
            np.empty((len(texts), 0)),
            metas=np.array(texts, object)[:, None],
        )
        for step in self.steps:
            corpus = copy(step)(corpus)  # a tokenizer has a state, which threads must not share
        return corpus


def count_tokens(corpus: Any, progress: Progress = silent) -> TermCounts:
    """Count a corpus's own tokens and n-grams, just as they are."""
    rows: list[list[str]] = []
    for ngrams in corpus.ngrams:
        if len(rows) % 200 == 0:
            progress(len(rows) / len(corpus))
        rows.append(list(filter(str.strip, ngrams)))
    return TermCounts.of(rows)


def removed_stems(tokens: Tokens, preprocessing: Preprocessing) -> frozenset[str]:
    """Give the stems of which Preprocess Text leaves no spelling."""
    words = np.flatnonzero((tokens.is_term & ~tokens.unspaced)[tokens.stem_of])
    if not len(words):
        return frozenset()
    stems = tokens.stem_of[words]
    survivors = preprocessing.apply([tokens.spellings[word] for word in words]).tokens
    kept = stems[[len(row) > 0 for row in survivors]]
    return frozenset(tokens.stems[stem] for stem in np.setdiff1d(stems, kept))
