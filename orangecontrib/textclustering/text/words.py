"""Cut text into words, and give each word its stem."""

import re
from functools import cache

import regex

from .kana import KANA_WORD, is_kana, is_kana_function_word, kana_stem
from .languages import WORD_LISTS, Language, fold
from .markup import traced_text

# Scripts that are written without spaces. Each character is a word; complete phrases and
# pairs of neighbours then stand in for a dictionary.
_UNSPACED = r"[\p{Han}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_LETTER = rf"[[\p{{L}}\p{{N}}]--{_UNSPACED}--[\p{{Hiragana}}\p{{Katakana}}ー]]"
_RUN = rf"{_LETTER}(?:{_LETTER}|[\p{{M}}\u200c\u200d])*"
_GENERIC_DOMAINS = "com|org|net|edu|gov|io|info"
# Not every two letters, or "node.js/react" and "late.no/few" would be addresses.
_COUNTRY_DOMAINS = (
    "ar|au|br|ca|ch|cn|co|cz|de|dk|es|eu|fi|fr|gl|gr|hu|ie|il|jp|kr|ly|mx|nl|nz|pl|pt|ro|ru|se|si"
    "|sk|tr|tv|tw|ua|uk|za"
)
_DOMAINS = f"{_GENERIC_DOMAINS}|{_COUNTRY_DOMAINS}"
_LABEL = r"[-a-z0-9]{1,63}\."
# An address has a scheme, "www", an @, a path or a subdomain. After an unknown domain or one with
# capitals, the path must hold a code. An address leaves a last stop or comma to its text.
_ADDRESS = (
    r"(?:(?i:(?:https?|ftp)://|www\.)[!-~]+"
    r"|[-+.a-zA-Z0-9_]{1,64}@[-a-zA-Z0-9]+\.[-.a-zA-Z0-9]+"
    rf"|(?:{_LABEL}){{1,4}}(?:{_DOMAINS})/[!-~]*"
    rf"|(?:{_LABEL}){{2,4}}[a-z]{{2,3}}/[!-~]*"
    rf"|(?i:(?:{_LABEL}){{1,4}})[a-z]{{2,3}}/(?=[!-~]{{0,63}}?[a-zA-Z][0-9=])[!-~]*"
    rf"|(?:{_LABEL}){{2,4}}(?:{_GENERIC_DOMAINS})\b"
    r")(?<![.,;!?)])"
)
#: A bare domain is a name: "Booking.com", "ASP.NET", "amazon.co.uk", but not "slow.Net result".
_DOMAIN_NAME = (
    rf"(?![a-z]+\.[A-Z][a-z])[a-zA-Z0-9][-a-zA-Z0-9]{{1,62}}"
    rf"\.(?i:com?\.(?:{_COUNTRY_DOMAINS})|com|org|net|edu|gov|io)\b"
)
# Symbols before U+2600, such as © and ™, are emoji only if a selector says so.
_PICTURE = (
    r"(?:[\p{Emoji_Presentation}[\p{Extended_Pictographic}--[\x00-\u25ff]]]"
    r"|\p{Extended_Pictographic}\ufe0f)[\ufe0f\p{Emoji_Modifier}\U000e0020-\U000e007f]*"
)
_EMOJI = rf"\p{{Regional_Indicator}}{{2}}|{_PICTURE}(?:\u200d{_PICTURE})*"
_EMOJI_STYLE = regex.compile(r"\ufe0f|(?<=.)\p{Emoji_Modifier}")
#: Words whose full stop ends no sentence: "Dr.", and "U.S." or "e.g.".
TITLE = r"(?i:mrs?|ms|dr|prof|st|sen|gov|mme|vs)\."
_ABBREVIATION = rf"(?:[\p{{Lu}}\p{{Ll}}]\.){{2,8}}(?![\p{{L}}\p{{N}}])|{TITLE}(?!\S)"
_is_unspaced = regex.compile(_UNSPACED, regex.V1).match
_HANDLE = r"(?<![\p{L}\p{N}])@[a-zA-Z0-9_]+"
#: They end a phrase like punctuation, but show that the number beside them is an amount.
_SIGNS = "%$€£¥°"
_SPECIAL_WORDS = (
    r"[a-zA-Z]{1,10}\+\+(?:\d\d)?|[a-zA-Z]#(?![\p{L}\p{N}])",  # C++, C#
    r"[a-zA-Z]{1,10}\d{1,3}(?:\.\d{1,3}){1,3}",  # v2.1
    r"(?i:n/a)\b",
    "ไม่",  # Thai "not"
    f"[{_SIGNS}]",
    _DOMAIN_NAME,
    _EMOJI,
)
_is_emoji = regex.compile(_EMOJI, regex.V1).match
_is_version = re.compile(r"[a-zA-Z]+\d+(?:\.\d+)+").fullmatch
_has_letter = regex.compile(r"\p{L}").search
_is_domain_name = regex.compile(_DOMAIN_NAME, regex.V1).fullmatch

#: Starts the stem of a stop word, so that "wills" and the stop word "will" stay apart.
STOP_MARK = "_"
#: Start the stems of a negated word and of a speaker's label: "¬satisfi", "@marta".
NOT_MARK, SPEAKER_MARK = "¬", "@"
#: Stands before a code in a stem: "window#10", "#r".
CODE_MARK = "#"


@cache
def word_pattern(elisions: str) -> regex.Pattern[str]:
    """Give the pattern of each piece of a text. Its group 1 is a word, or else empty."""
    elided = "|".join(word.removesuffix("'") for word in elisions.split()) or "(?!)"
    words = (
        *_SPECIAL_WORDS,
        _ABBREVIATION,
        r"\p{Lu}(?:\.\p{Lu}){1,8}\b",  # U.S
        r"\d+(?:[.,:/]\d+)+",  # 1,250.5
        rf"(?i:{elided})['’ʼ](?=\p{{L}})",
        rf"{_RUN}(?:[-\u2010\u2011'’&]{_RUN})*",
        rf"{_UNSPACED}\p{{M}}*",
        r"[\p{Katakana}ー]+",
        KANA_WORD,
    )
    address = f"{_ADDRESS}|{_HANDLE}"
    return regex.compile(rf"{address}|({'|'.join(words)})|\S", regex.V1)


def stem_words(words: list[str], language: Language) -> list[str]:
    """Give the stem of each word as it is spelt in a text. That of a stop word is marked."""
    folded = [fold(word) or word for word in words]
    listed = _possible_stop_words(language)
    return [
        stem  # as for most words
        if word.isascii() and word.isalnum() and len(stem) > 1 and key not in listed
        else _final_stem(word, key, stem, language)
        for word, key, stem in zip(words, folded, language.stem(folded), strict=True)
    ]


@cache
def _possible_stop_words(language: Language) -> frozenset[str]:
    return language.stop_words | WORD_LISTS["marks"] | WORD_LISTS["hesitations"]


def _final_stem(spelling: str, folded: str, stem: str, language: Language) -> str:
    """Mark a stop word, and stem the words that Snowball does not know how to."""
    if _is_stop_word(spelling, folded, language):
        return STOP_MARK + folded
    if len(stem) == 1 < len(folded) and folded.isalpha():  # Turkish "iyi" is more than "i"
        return folded
    if spelling.isascii() and (spelling.isalnum() or spelling[:1].isdigit()):
        return stem
    if is_emoji(spelling):
        return _emoji_stem(spelling)
    if spelling in _SIGNS:
        return ""
    if _is_version(spelling):  # "v2.1" is not "v21"
        return spelling.lower()
    return kana_stem(stem) if is_kana(stem) else stem


def _emoji_stem(emoji: str) -> str:
    """A thumb is one term in every skin tone, and a heart with or without its selector."""
    bare = _EMOJI_STYLE.sub("", emoji)
    return str(bare if is_emoji(bare) else bare[0] + "\ufe0f")


def _is_stop_word(spelling: str, folded: str, language: Language) -> bool:
    if folded in WORD_LISTS["marks"] or is_hesitation(spelling, folded, language):
        return True
    if not folded.isascii():
        if is_kana_function_word(folded) or language.is_negator(folded):
            return True
        if is_unspaced(folded):  # a stop list's single characters are also parts of words
            return folded in WORD_LISTS["particles"]
    return language.is_stop_word(folded)


def is_hesitation(word: str, folded: str, language: Language) -> bool:
    """Tell a sound such as "um". "UM" is an acronym, and in German "um" is a word."""
    is_listed = folded in WORD_LISTS["hesitations"]
    return is_listed and not word.isupper() and folded not in language.stop_words


def is_unspaced(word: str) -> bool:
    """Tell whether a word is a character of a script that is written without spaces."""
    return not word.isascii() and bool(_is_unspaced(word))


def is_emoji(word: str) -> bool:
    """Tell whether a word or stem is an emoji."""
    return not word.isascii() and bool(_is_emoji(word))


def site_name(word: str) -> str:
    """Give "Booking" for "Booking.com", and "" for a word that is no domain."""
    return word.partition(".")[0] if "." in word and _is_domain_name(word) else ""


def is_term(stem: str) -> bool:
    """Tell whether a stem can carry a subject: stop words, numbers and single letters cannot."""
    if stem.startswith(STOP_MARK) or not (stem.isalpha() or _has_letter(stem)):
        return is_emoji(stem)
    return len(stem) > 1 or stem >= "\u0900"  # from here on, one character is a syllable


def find_words(text: str, language: Language) -> list[tuple[int, int, str]]:
    """Give the start, end and stem of each word of a text as it was given, for highlighting.

    The stems are plain: those of `Tokens.plain`.
    """
    prose, starts, ends = traced_text(text)
    matches = [match for match in word_pattern(language.elisions).finditer(prose) if match[1]]
    stems = stem_words([match[1] for match in matches], language)
    return [
        (int(starts[match.start()]), int(ends[match.end() - 1]), stem)
        for match, stem in zip(matches, stems, strict=True)
        if stem
    ]
