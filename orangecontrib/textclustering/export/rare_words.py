"""Words that so few texts have that they may tell who is meant, as a nurse's name does."""

from collections.abc import Iterable
from itertools import compress, pairwise

from ..text import find_words
from ..text.documents import Documents

#: What the program itself puts in names. Those words say nothing of a text that has them too.
_OWN_WORDS = "No answer, general remarks, praise, complaints, neutral"


class RareWords:
    """The rare terms of some documents, except those of the names that a user has `typed`."""

    def __init__(self, documents: Documents, typed: Iterable[str]) -> None:
        if not documents.are_prose:
            documents = Documents([""])  # rows of measurements have no words
        tokens = documents.all_tokens()
        self._language = tokens.language
        stop_words = set(compress(tokens.stems, tokens.is_stop))
        allowed = stop_words.union(*map(self._terms, [*typed, _OWN_WORDS]))
        self._rare = {key.lstrip("¬") for key in documents.rare_terms} - allowed

    def occur_in(self, name: str) -> bool:
        return not self._rare.isdisjoint(self._terms(name))

    def _terms(self, name: str) -> list[str]:
        """Give the stems of a name and, in scripts without spaces, its pairs of characters."""
        words = find_words(name, self._language)
        pairs = [a + b for (_, end, a), (start, _, b) in pairwise(words) if end == start]
        return [stem for *_, stem in words] + pairs
