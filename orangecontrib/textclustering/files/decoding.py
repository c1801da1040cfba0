"""Turn the bytes of a text file into text."""

import re
from collections import Counter
from itertools import islice

import chardetng_py
from bs4 import UnicodeDammit

from ..base.errors import InputError
from ..base.wording import quoted
from ..text import LANGUAGES

_SAMPLE = 1000  # lines or words that are not ASCII
#: The detector has the web's names, which stand for Microsoft's larger sets of characters.
_CODECS = {"Big5": "cp950", "Shift_JIS": "cp932", "EUC-KR": "cp949"}


def decode(content: bytes, encoding: str, name: str) -> tuple[str, str]:
    """Give the text of a file and its encoding. With no `encoding`, it is detected."""
    if not encoding:
        decoded = UnicodeDammit(content, user_encodings=["utf-8", _older_encoding(content)])
        if content and decoded.contains_replacement_characters:
            raise InputError(f'The encoding of "{name}" was not recognised. Choose it yourself.')
        return decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    try:
        return content.decode(encoding).removeprefix("\ufeff"), encoding
    except LookupError:
        raise InputError(f'There is no encoding "{encoding}". Try utf-8 or cp1252.') from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(
            f'Line {line:,} of "{name}" is not in the encoding {encoding}. Choose another.'
        ) from None


def encoding_notice(text: str, encoding: str, name: str) -> str:
    """No detector is sure of an older encoding, so the user gets some words to check."""
    words = Counter(islice((word[:30] for word in text.split() if not word.isascii()), _SAMPLE))
    examples = quoted(word for word, _ in words.most_common(3))
    return (
        f'"{name}" was read in the encoding {encoding}, which gives {examples}. '
        "If that is wrong, choose another encoding."
    )


def _older_encoding(content: bytes) -> str:
    """Ask Firefox's detector. The chardet of Orange's installers knows no Polish or Czech.

    It goes by letters, so it must be told that a text is English: it would read £ as Polish Ł.
    """
    sample = b"\n".join([line for line in content.splitlines() if not line.isascii()][:_SAMPLE])
    words = re.findall(r"[a-z\x80-\xff]+", sample.lower().decode("latin-1"))
    n_english = sum(len(word) > 1 and word in LANGUAGES["en"].stop_words for word in words)
    guess = chardetng_py.detect(sample, tld=b"uk" if n_english > 0.15 * len(words) else None)
    return _CODECS.get(guess, guess)
