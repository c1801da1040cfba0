"""Complete phrases (Rizoiu 2009, section 5.4)."""

from .complete import MAX_WORDS, Phrase, PhraseIndex, complete_phrases, index_phrases
from .spelling import usual_spelling

__all__ = [
    "MAX_WORDS",
    "Phrase",
    "PhraseIndex",
    "complete_phrases",
    "index_phrases",
    "usual_spelling",
]
