"""Notice texts that are not in the language that they are said to be in.

The script tells first, since short answers have few stop words. Within a script, stop words tell.
"""

import unicodedata
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import numpy as np
import scipy.sparse as sp
from langdetect import DetectorFactory, LangDetectException
from langdetect.detector_factory import PROFILES_DIRECTORY

from ..base.arrays import Ints
from .languages import LANGUAGES, Language, language_code
from .stop_lists import has_short_list

_LANGUAGES = list(LANGUAGES.values())
# Another language is believed when this many of its stop words are seen, they make this share
# of the words, and they outnumber those of the stated language by this factor.
_MIN_DISTINCT = 4
_MIN_DISTINCT_OF_LONG_LIST = 10  # which also hold letters, months and numbers
_MIN_SHARE = 0.15
_MIN_FACTOR = 1.5
_NEEDED = np.array(
    [_MIN_DISTINCT if has_short_list(code) else _MIN_DISTINCT_OF_LONG_LIST for code in LANGUAGES]
)
_LATIN = "LATIN"
_SAMPLE = 1000  # distinct words, which tell apart the languages of one script


@cache
def _languages_of_stop_words() -> dict[str, list[int]]:
    languages = defaultdict(list)
    for index, language in enumerate(_LANGUAGES):
        for word in language.stop_words:
            if len(word) > 1:
                languages[word].append(index)
    return dict(languages)


def detect_languages(
    words: list[str], ids: Ints, offsets: Ints, stated: Language
) -> tuple[Language, list[Language], float]:
    """The language of the texts as a whole, other languages that some are in, and their share.

    Text i is made of the `words` at `ids[offsets[i]:offsets[i + 1]]`.
    """
    lookup = _languages_of_stop_words()
    lowered = list(map(str.lower, words))
    stop_words = sorted(lookup.keys() & lowered)
    column_of = {word: column for column, word in enumerate(stop_words)}
    in_language = np.zeros((len(stop_words), len(_LANGUAGES)), np.float32)
    for word, column in column_of.items():
        in_language[column, lookup[word]] = 1

    columns = np.array([column_of.get(word, -1) for word in lowered], np.int32)[ids]
    found = np.flatnonzero(columns >= 0)
    counts = sp.csr_matrix(
        (np.ones(len(found), np.float32), columns[found], np.searchsorted(found, offsets)),
        shape=(len(offsets) - 1, len(stop_words)),
    )
    counts.sum_duplicates()

    def likeliest(rows: sp.csr_matrix, lengths: Ints, default: Language) -> Ints:
        own = _LANGUAGES.index(default)
        hits, distinct = rows @ in_language, rows.sign() @ in_language
        needed = np.maximum(_MIN_FACTOR * hits[:, own], _MIN_SHARE * lengths)
        hits[(hits <= needed[:, None]) | (distinct < _NEEDED)] = 0
        return np.where(hits.any(axis=1), hits.argmax(axis=1), own)

    by_script = _languages_by_script(words, ids, offsets)
    total = sp.csr_matrix(counts.sum(axis=0, dtype=float))
    main = _LANGUAGES[likeliest(total, offsets[-1:], stated)[0]]
    for language, _, share in by_script:
        if share > 0.5 and _script_of(language) != _script_of(stated):
            main = language
    each = likeliest(counts, np.diff(offsets), main)
    for language, rows, _ in by_script:
        if _script_of(language) != _script_of(main):
            each[rows] = _LANGUAGES.index(language)
    other = each[each != _LANGUAGES.index(main)]
    return main, [_LANGUAGES[index] for index in np.unique(other)], len(other) / max(len(each), 1)


def _languages_by_script(
    words: list[str], ids: Ints, offsets: Ints
) -> list[tuple[Language, Ints, float]]:
    """For each script other than Latin: its language, its texts, and their share of all texts."""
    if {_script(word) for word in words if not word.isascii()} <= {"", _LATIN}:
        return []
    scripts = np.array([_script(word) for word in words])
    # A character that takes more bytes says more, as a Chinese one does.
    weights = np.array([len(word.encode(errors="replace")) for word in words], np.int32)
    present = sorted(set(scripts.tolist()) - {""})
    occurrences = sp.csr_matrix((weights[ids], ids, offsets), shape=(len(offsets) - 1, len(words)))
    amounts = occurrences @ (scripts[:, None] == np.array(present)).astype(np.int32)
    has_letters = amounts.any(axis=1)
    found: list[tuple[Language, Ints, float]] = []
    for column, script in enumerate(present):
        rows = np.flatnonzero(has_letters & (amounts.argmax(axis=1) == column))
        candidates = tuple(each.code for each in _LANGUAGES if _script_of(each) == script)
        if script != _LATIN and candidates and len(rows):
            own = sorted(words[index] for index in np.flatnonzero(scripts == script))
            language = _likeliest_by_letters(own[:: len(own) // _SAMPLE + 1], candidates)
            found.append((language, rows, len(rows) / has_letters.sum()))
    return found


def _script(word: str) -> str:
    """Give the script of most of a word's letters. One letter alone is a symbol, and has none."""
    if word.isascii():
        return _LATIN if word.lower() != word.upper() else ""
    scripts = [_script_of_letter(letter) for letter in word[:30] if letter.isalpha()]
    if len(scripts) < 2 and scripts != ["CJK"]:
        return ""
    return max(sorted(set(scripts)), key=scripts.count)


@cache
def _script_of_letter(letter: str) -> str:
    """Unicode's name for a letter starts with its script. Kana count as Chinese characters."""
    script = unicodedata.name(unicodedata.normalize("NFKC", letter)[0], "?").split()[0]
    return "CJK" if script.startswith(("HIRAGANA", "KATAKANA", "IDEOGRAPHIC")) else script


@cache
def _script_of(language: Language) -> str:
    return Counter(filter(None, map(_script, language.stop_words))).most_common(1)[0][0]


def _likeliest_by_letters(words: list[str], codes: tuple[str, ...]) -> Language:
    """Choose among the languages of one script, by the letter n-grams of some words."""
    if len(codes) == 1:
        return LANGUAGES[codes[0]]
    detector = _detectors(codes).create()
    detector.append(" ".join(words))
    try:
        return LANGUAGES.get(language_code(detector.detect()), LANGUAGES[codes[0]])
    except LangDetectException:  # the words have only letters that no profile knows
        return LANGUAGES[codes[0]]


@cache
def _detectors(codes: tuple[str, ...]) -> DetectorFactory:
    paths = sorted(Path(PROFILES_DIRECTORY).iterdir())
    factory = DetectorFactory()
    factory.load_json_profile(
        [path.read_text(encoding="utf-8") for path in paths if language_code(path.name) in codes]
    )
    factory.set_seed(0)
    return factory
