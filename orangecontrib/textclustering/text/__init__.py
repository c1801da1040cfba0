"""Sentences, words, stems and stop words: the only package that knows a language."""

from .languages import LANGUAGES, Language, get_language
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
    "plain_text",
    "split_sentences",
    "tokenize",
]
