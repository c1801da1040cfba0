"""English parts of speech, from the lexicon that TextBlob ships. Nothing is downloaded."""

import threading
from functools import cache
from typing import Any

_loading = threading.Lock()


@cache
def _english() -> Any:
    """TextBlob's English module. No thread may see its lexicon half loaded."""
    with _loading:
        import textblob.en  # slow, and of no use for other languages

        len(textblob.en.lexicon)
        return textblob.en


def is_english_word(word: str) -> bool:
    """Whether the lexicon has a word, in any case."""
    lexicon = _english().lexicon
    return any(form in lexicon for form in (word, word.lower(), word.title()))


def english_tag(word: str) -> str:
    """The Penn tag that a word most often has; for an unknown word, a guess from its ending."""
    lexicon = _english().lexicon
    known = lexicon.get(word.lower()) or lexicon.get(word) or lexicon.get(word.title())
    return str(known or _english().parser.find_tags([word])[0][1]).split("|")[0]
