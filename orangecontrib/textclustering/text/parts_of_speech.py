"""Tag the words of a text with one letter each, so that a grammar can be a regular expression.

n noun   s plural noun   p proper noun   j adjective   g -ing form   e -ed form
v verb   z -s verb       r adverb        b auxiliary   t "to"        m modal
d determiner   w pronoun   c "and", "or"   o "of"   i preposition
9 number       l single letter             x other  , punctuation    . end of a sentence
"""

import re
from collections import defaultdict, deque
from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

from .languages import Language, fold
from .markup import LINE_END, plain_text
from .tagging import english_singular, english_tag, is_english_word, is_filler
from .words import STOP_MARK, is_term, stem_words, word_pattern

# Penn tags, then Universal ones.
_LETTERS = {
    "n": "NN FW NOUN", "s": "NNS", "p": "NNP NNPS PROPN", "j": "JJ JJR JJS ADJ", "g": "VBG",
    "e": "VBD VBN", "v": "VB VBP VERB", "z": "VBZ", "r": "RB RBR RBS ADV", "b": "AUX", "t": "TO",
    "m": "MD", "d": "DT PDT PRP$ WP$ DET", "w": "PRP WP WDT EX PRON", "c": "CC CCONJ CONJ",
    "i": "IN ADP SCONJ", "9": "CD NUM",
}  # fmt: skip
_LETTER_OF_TAG = {tag: letter for letter, tags in _LETTERS.items() for tag in tags.split()}
#: The tags of the words that carry meaning: the paper's informative words.
INFORMATIVE = "nspjgevzr"
_FUNCTION_WORDS = {"of": "o", "and": "c", "or": "c", "but": "i", "us": "w", "that": "i"}

# A capital letter is the tag of a capitalised word, until its place shows whether it is a name.
# In a headline every word has a capital, so none is a name for that.
_HEADLINE = re.compile(r"(?<![^.])[^.nsjgevzr]{4,}(?=\.)")
_OPENING_WORD = re.compile(r"(?<![^.]),?[A-Z](?![A-Zp])")
_CAPITAL = re.compile("[A-Z]")
#: The lexicon has one tag for each word; its neighbours can show that another is meant.
_CORRECTIONS = [
    (re.compile(pattern), tag)
    for pattern, tag in (
        (r"(?<=[mw])n|(?<=mr)n|(?<=[ts])n(?=[dw])", "v"),  # will *report*, to *report* the
        (r"(?<=w)s|(?<=[npr])s(?=d)|(?<![^.])[sp](?=d)", "z"),  # it *reports*, *Amends* the
        (r"(?<=[djo])v|(?<=[inp])v(?![dwjnspt])|(?<=[djo])g(?![dwjnsp])", "n"),  # the *vote*
        (r"(?<=[djo])z", "s"),  # the *votes*
        (r"(?<=[djo])[eg](?=[jnsp])|(?<=[np])g(?=[ns])", "j"),  # the *proposed* merger
    )
]


class Word(NamedTuple):
    spelling: str
    stem: str
    #: Its tag out of context.
    tag: str


class Tagged(NamedTuple):
    """Words, punctuation included, and a string with the tag of each."""

    words: list[Word]
    tags: str


_END = Word("", "", ".")
_PUNCTUATION = Word("", "", ",")


class Tagger:
    """Tags texts, and remembers the words that it has seen.

    Without a lexicon for the language, every word that could be a term passes for a noun.
    """

    def __init__(self, language: Language) -> None:
        self.language = language
        self._find_pieces = word_pattern(language.elisions).finditer
        self._cut = cache(self._cut_chunk)
        #: Gives the `Word` for a spelling.
        self.word = cache(self._look_up)

    def tag(self, text: str) -> Tagged:
        """Tag a text by the lexicon, and by each word's neighbours."""
        words = self._split(text)
        tags = "".join([word.tag for word in words])
        tags = _HEADLINE.sub(lambda match: match[0].lower(), tags)
        tags = _CAPITAL.sub("p", _OPENING_WORD.sub(lambda match: match[0].lower(), tags))
        if self.language.code == "en":
            for pattern, tag in _CORRECTIONS:
                tags = pattern.sub(tag, tags)
        return Tagged(words, tags)

    def with_given_tags(
        self, texts: Sequence[str], tokens: Sequence[str], tags: Sequence[str]
    ) -> list[Tagged]:
        """Lay the tagged tokens of a document, which may be filtered or stemmed, over its texts."""
        given: dict[str, deque[str]] = defaultdict(deque)
        for token, tag in zip(tokens, tags, strict=True):
            for word in self._cut(token):
                given[word.stem].append(_LETTER_OF_TAG.get(tag, "x"))

        def letter(word: Word) -> str:
            if word.tag in ".,ocl9":
                return word.tag
            if given[word.stem]:
                return given[word.stem].popleft()
            return word.tag.lower() if word.stem.startswith(STOP_MARK) else "x"

        sections = map(self._split, texts)
        return [Tagged(words, "".join(map(letter, words))) for words in sections]

    def find_words(self, text: str) -> list[tuple[int, int, str]]:
        """Give the start and end of each word of a text, and the stem that topics know it by."""
        return [
            (match.start(), match.end(), self.word(word).stem)
            for match in self._find_pieces(text)
            if (word := match[1])
        ]

    def _split(self, text: str) -> list[Word]:
        chunks = LINE_END.sub(" . ", plain_text(text)).split()
        return [*chain.from_iterable(map(self._cut, chunks)), _END]

    def _cut_chunk(self, chunk: str) -> list[Word]:
        if chunk.isascii() and chunk.isalpha():  # the same, but quicker
            return [self.word(chunk)]
        words = []
        for match in self._find_pieces(chunk):
            if match[1]:
                words.append(self.word(match[1]))
            else:
                ends = match[0] in "。！？" or (match[0] in ".!?…" and not chunk[-1].isalnum())
                words.append(_END if ends else _PUNCTUATION)
        return words

    def _look_up(self, spelling: str) -> Word:
        stem = stem_words([spelling], self.language)[0]
        if not stem:
            tag = ","
        elif spelling[0].isdigit() and not is_term(stem):
            tag = "9"
        elif self.language.code == "en":
            tag = _english_letter(spelling, stem)
            if tag in "sS" and not spelling.endswith(("s", "S")):  # "children" is "child"
                stem = stem_words([english_singular(spelling.lower())], self.language)[0]
        elif fold(spelling) in self.language.vague_words or not is_term(stem):
            tag = "x"
        else:
            tag = "n" if spelling.islower() or self.language.code == "de" else "N"
        return Word(spelling, stem, tag)


def _english_letter(word: str, stem: str) -> str:
    if len(word) == 1 and word.isascii() and word not in "aI":
        return "l"
    tag = _FUNCTION_WORDS.get(word.lower()) or _LETTER_OF_TAG.get(english_tag(word), "x")
    if stem.startswith(STOP_MARK):
        return "b" if tag in "vzge" else "x" if tag in INFORMATIVE else tag
    if is_filler(word) or (word.endswith(".") and word.count(".") == 1):
        return "x"  # dates, shorthand, and titles such as "Mr."
    if word.islower() or word[0].isdigit():
        return "n" if tag == "p" else tag
    if tag in INFORMATIVE and is_english_word(word):
        return tag if tag == "p" else tag.upper()
    return "p" if tag in INFORMATIVE or word.isupper() else tag
