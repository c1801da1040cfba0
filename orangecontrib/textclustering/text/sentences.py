"""Where sentences end."""

import regex

from .languages import Language, fold
from .words import ABBREVIATION

#: A line break ends a sentence, unless the next line runs on in lower case.
LINE_END = regex.compile(r"\n(?![ \t]*\p{Ll})|[\u2028\u2029]")
_FULL_STOP = regex.compile(r"""(?<![.!?…])[.!?…]++["'”’»)\]]*+(?=\s)|[。！？।؟]+[」』”]*""")
_ENDS_IN_ABBREVIATION = regex.compile(rf"(?<![\p{{Lu}}\p{{Ll}}])(?:{ABBREVIATION})$")
_ENDS_IN_INITIAL = regex.compile(r"\p{Lu}[\p{L}.]* \p{Lu}\.$")
_NEXT_WORD = regex.compile(r"\s*(\p{L}*)")


def opens_sentence(word: str, language: Language) -> bool:
    """Whether a word starts a sentence even after an abbreviation: "in the U.S. The"."""
    return word.istitle() and language.is_stop_word(fold(word))


def split_sentences(text: str, language: Language) -> list[str]:
    """The sentences of a plain text, each exactly as it stands there."""
    sentences = []
    for block in LINE_END.split(text):
        start = 0
        for stop in _FULL_STOP.finditer(block):
            if _ends_sentence(block, stop.end(), language):
                sentences.append(block[start : stop.end()].strip())
                start = stop.end()
        sentences.append(block[start:].strip())
    return [sentence for sentence in sentences if sentence]


def _ends_sentence(block: str, end: int, language: Language) -> bool:
    before = block[max(end - 30, 0) : end]
    if _ENDS_IN_ABBREVIATION.search(before) or _ENDS_IN_INITIAL.search(before):
        following = _NEXT_WORD.match(block, end)
        return following is not None and opens_sentence(following[1], language)
    return True
