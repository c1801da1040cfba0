"""Sentences, words, stems and stop words: the only package that knows a language."""

from .answers import non_answers
from .languages import LANGUAGES, Language, get_language, language_code
from .letters import without_formalities
from .markup import plain_text
from .sentences import split_sentences
from .terms import TermCounts, count_terms
from .tokens import Tokens, tokenize
from .words import find_words

__all__ = [
    "LANGUAGES",
    "Language",
    "TermCounts",
    "Tokens",
    "count_terms",
    "find_words",
    "get_language",
    "language_code",
    "non_answers",
    "plain_text",
    "split_sentences",
    "tokenize",
    "without_formalities",
]
