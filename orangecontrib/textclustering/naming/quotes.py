"""Show a cluster by a few of its passages, which are about its subject and read well alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Bools, Floats, Ints, largest
from ..base.progress import Progress, silent
from ..text import Language, find_words, plain_text, split_sentences
from ..text.documents import Documents
from ..text.passages import Passages
from ..text.words import is_term
from .sample import Sample

_QUOTES, _READ = 3, 24  # of a cluster: those that are shown, and those that they are chosen from
_FEWEST_WORDS, _MOST_WORDS = 9, 30  # in a quote of a good length
_MOST_CHARACTERS = 300
_AWKWARD = 0.5  # what is left of the score of a part of a sentence, a headline or a row of figures
_REPEATED = 0.6  # a quote with this share of its terms in an earlier one says nothing new


@dataclass(frozen=True)
class Quote:
    """A sentence of a summary, or a part of one."""

    text: str
    #: The row of the text that it stands in.
    document: int


@dataclass(frozen=True)
class _Candidate:
    quote: Quote
    owner: int
    terms: frozenset[str]
    score: float


def as_text(summary: list[Quote]) -> str:
    """A summary in which each sentence is followed by its document's row number, from 1."""
    return " ".join(f"{quote.text} [{quote.document + 1}]" for quote in summary)


def summarize(
    documents: Documents,
    memberships: Bools,
    progress: Progress = silent,
    only: Sequence[int] | None = None,
) -> list[list[Quote]]:
    """Choose up to three quotes for each cluster, or `only` for some.

    The `documents` may be passages. If they are not, any passage of a member may be quoted.
    """
    clusters = range(memberships.shape[1]) if only is None else only
    if not documents.are_prose:
        return [[] for _ in clusters]
    passages = documents if isinstance(documents, Passages) else Passages.of_documents(documents)
    rows = np.arange(len(passages)) if passages is documents else passages.owners
    summaries = list[list[Quote]]()
    for cluster in clusters:
        progress(len(summaries) / len(clusters))
        quotes = _different(_candidates(passages, memberships[rows, cluster]))
        summaries.append([Quote(quote.text, int(rows[quote.document])) for quote in quotes])
    return summaries


def _candidates(passages: Passages, members: Bools) -> list[_Candidate]:
    """Members that follow each other in a sentence are quoted together."""
    tokens, ends_sentence = passages.tokens(), passages.ends_sentence
    continues = np.append(False, members[:-1] & ~ends_sentence[:-1]) & members
    firsts = np.flatnonzero(members & ~continues)
    lasts = np.flatnonzero(members & ~np.append(continues[1:], False))
    if not len(firsts):
        return []
    n_words = np.maximum(tokens.offsets[lasts + 1] - tokens.offsets[firsts] - 1, 1)
    is_whole = ends_sentence[firsts - 1] & ends_sentence[lasts]

    scores = _relevance(Sample.of(passages).showing(passages, members), members, firsts)
    scores *= np.minimum(n_words / _FEWEST_WORDS, 1) * np.minimum(_MOST_WORDS / n_words, 1)
    scores *= np.where(is_whole, 1, _AWKWARD)
    order = np.argsort(passages.keys[firsts], kind="stable")
    order = order[scores[order] > 0] if scores.any() else order
    best = order[largest(scores[order].round(9), _READ)]

    found = []
    for place, passage in zip(best, passages.read_runs(firsts[best], lasts[best]), strict=True):
        text = _trimmed(passage, tokens.language)
        terms = frozenset(stem for *_, stem in find_words(text, tokens.language) if is_term(stem))
        is_prose = not text.isupper() and 8 * sum(map(str.isdigit, text)) < len(text)
        quote, score = (
            Quote(text, int(firsts[place])),
            scores[place] * (1 if is_prose else _AWKWARD),
        )
        found.append(_Candidate(quote, int(passages.owners[quote.document]), terms, score))
    return [candidate for candidate in found if candidate.quote.text]


def _relevance(sample: Sample, members: Bools, firsts: Ints) -> Floats:
    """(runs,) add up the F1 of each one's terms, and divide by the root of their number."""
    places = np.flatnonzero(members[sample.rows])
    runs = np.searchsorted(firsts, sample.rows[places], side="right") - 1
    joining = sp.csr_matrix((np.ones(len(places)), (runs, places)), (len(firsts), len(sample.rows)))
    terms = (joining @ sample.terms).sign()
    f1 = sample.f1_scores(sample.grouping(members) @ sample.terms)
    return np.asarray(terms @ f1 / np.sqrt(terms.getnnz(axis=1) + 1))


def _trimmed(passage: str, language: Language) -> str:
    """Cut a long passage, and drop what only tied it to the rest of its sentence."""
    text = " ".join(plain_text(passage[: 20 * _MOST_CHARACTERS]).split())
    if len(text) > _MOST_CHARACTERS:
        text = next(iter(split_sentences(text, language)), "")
    if len(text) > _MOST_CHARACTERS:
        return text[:_MOST_CHARACTERS].rsplit(" ", 1)[0] + "…"
    first, _, rest = text.partition(" ")
    return (rest if rest and first in language.conjunctions.split() else text).rstrip(" ,;:，、")


def _different(candidates: list[_Candidate]) -> list[Quote]:
    """Take the best, then the best that says something else, if possible in another document."""
    quotes: list[Quote] = []
    while candidates and len(quotes) < _QUOTES:
        best = max(candidates, key=lambda candidate: round(candidate.score, 9))
        quotes.append(best.quote)
        others = [each for each in candidates if each.terms != best.terms]
        new = [c for c in others if len(c.terms & best.terms) < _REPEATED * len(c.terms)]
        new = new or (others if len(quotes) < 2 else [])
        candidates = [each for each in new if each.owner != best.owner] or new
    return quotes
