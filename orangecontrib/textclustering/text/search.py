"""Search documents: words in any inflection, "quoted phrases", OR, NOT, and ~by meaning."""

import re
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Bools, Floats, unit_rows
from ..base.errors import InputError
from ..base.progress import Progress, silent
from .documents import Documents
from .markup import plain_text
from .meaning import SentenceModel, embed
from .tokenizer import tokenize
from .tokens import Tokens
from .words import find_words, site_name, stem_words

#: "not" is missing, since people search for "not helpful".
_OPERATORS = ("OR", "Or", "or", "AND", "and", "NOT")
_PIECE = re.compile(r'(-?)(?:["“”„«]([^"“”»]*)["“”»]?|(\S+))')
#: By meaning, a hit is at least this close to the query, and this share as close as the best,
#: unless it is surely close.
_CLOSE, _OF_BEST, _SURELY_CLOSE = 0.25, 0.55, 0.35


@dataclass(frozen=True, eq=False)
class Found:
    """The result of a search."""

    #: (documents,)
    hits: Bools
    #: The stems of each word or phrase that was asked for.
    phrases: list[tuple[str, ...]]
    #: (documents,) for a search by meaning.
    closeness: Floats | None = None


def search(
    documents: Documents,
    query: str,
    model: SentenceModel | None = None,
    progress: Progress = silent,
) -> Found:
    """Find the documents that match a query.

    Parameters
    ----------
    documents : Documents
    query : str
        All its words must be there, but for those that OR joins. NOT or - rules out what follows.
        Between two words, "or" and "and" may be in small letters. After ~ it is found by meaning.
    model : SentenceModel, optional
        For a search by meaning.
    progress : callable

    Returns
    -------
    Found
    """
    if query.lstrip().startswith("~"):
        return _by_meaning(documents, query.lstrip()[1:], model, progress)
    if re.search(r"[()]", query) and re.search(r"\b(OR|NOT)\b|\([^()]*\s[Oo]r\s|-\(", query):
        raise InputError("A search has no brackets. OR joins the two words beside it.")
    tokens = documents.all_tokens(progress)
    conditions: list[Bools] = []
    phrases = []
    is_or = is_not = False
    pieces = _PIECE.findall(query)
    for place, (minus, quoted, word) in enumerate(pieces):
        is_between = 0 < place < len(pieces) - 1
        if word in _OPERATORS and not minus and (word.isupper() or is_between):
            is_or |= word.upper() == "OR"
            is_not = word == "NOT"
        elif stems := tuple(stem for *_, stem in find_words(quoted or word, tokens.language)):
            holds = _having(tokens, quoted or word)
            if is_not or minus:
                holds = ~holds
            else:
                phrases.append(stems)
            conditions.append(holds | conditions.pop() if is_or and conditions else holds)
            is_or = is_not = False
    if not conditions:  # no text has a word that is only signs
        return Found(np.full(len(documents), not query.strip()), phrases)
    return Found(np.all(conditions, axis=0), phrases)


def site_stems(tokens: Tokens) -> dict[str, str]:
    """Map the stem of each domain in the texts to that of its name, by which it is also found."""
    domains = list(filter(site_name, tokens.spellings))
    names = stem_words(list(map(site_name, domains)), tokens.language)
    return dict(zip(stem_words(domains, tokens.language), names, strict=True))


def _having(tokens: Tokens, phrase: str) -> Bools:
    """Mark the texts that have a phrase. If it has a mark, as "Amazon.de" does, so must they."""
    asked = tokenize([phrase], tokens.language.code, detect=False)
    stems = [asked.stems[stem] for stem in np.trim_zeros(asked.plain[asked.sequence])] or [""]
    sites = site_stems(tokens)
    own = np.array(tokens.stems, object)[tokens.plain]
    named = np.array([sites.get(stem, stem) for stem in own], object)
    first, *others = [(own == stem) | (named == stem) for stem in stems]
    starts = np.flatnonzero(first[tokens.sequence])
    for offset, matches in enumerate(others, 1):
        starts = starts[matches[tokens.sequence.take(starts + offset, mode="clip")]]
    return np.bincount(tokens.documents_at(starts), minlength=len(tokens)) > 0


def _by_meaning(
    documents: Documents, query: str, model: SentenceModel | None, progress: Progress
) -> Found:
    if model is None:
        raise InputError(
            "A search by meaning needs clusters or names that were made with a sentence model. "
            "Choose or download one in Overlapping K-Means."
        )
    vectors = embed(model, documents.texts, progress).astype(np.float32)
    origin = vectors.sum(axis=0) / (len(vectors) + 1)
    asked = embed(model, [query])
    closeness = unit_rows(vectors - origin) @ unit_rows(asked - origin)[0]
    closeness *= vectors.any(axis=1) & asked.any()
    hits = closeness >= np.clip(_OF_BEST * closeness.max(), _CLOSE, _SURELY_CLOSE)
    by_words = search(documents, query.replace("~", " "))
    return Found(hits | (by_words.hits & bool(by_words.phrases)), by_words.phrases, closeness)


def hit_spans(text: str, found: Found, tokens: Tokens) -> list[tuple[int, int]]:
    """Give where in one text the phrases of a search start and end."""
    words = find_words(text, tokens.language) if found.phrases else []
    spellings = [plain_text(text[start:end]) for start, end, _ in words]
    names = stem_words(list(map(site_name, spellings)), tokens.language)
    stems = [{stem, name} for (*_, stem), name in zip(words, names, strict=True)]
    return [
        (words[index][0], words[index + len(phrase) - 1][1])
        for index in range(len(words))
        for phrase in found.phrases
        if index + len(phrase) <= len(words)
        and all(stem in stems[place] for place, stem in enumerate(phrase, index))
    ]
