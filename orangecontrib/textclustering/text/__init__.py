"""Sentences, words, stems and stop words: the only package that knows a language."""

from .clauses import all_clause_spans, split_sentences
from .languages import LANGUAGES, Language, get_language, language_code
from .markup import plain_text
from .misspellings import counts_with_misspellings
from .terms import TermCounts, count_terms, non_answers
from .tokenizer import tokenize
from .tokens import Tokens
from .words import find_words

#: Raised whenever any text would get other terms than before. Saved models record it.
TOKENIZER_VERSION = 4

__all__ = [
    "LANGUAGES",
    "TOKENIZER_VERSION",
    "Language",
    "TermCounts",
    "Tokens",
    "all_clause_spans",
    "count_terms",
    "counts_with_misspellings",
    "find_words",
    "get_language",
    "language_code",
    "non_answers",
    "plain_text",
    "split_sentences",
    "tokenize",
]
