"""Notice texts that are not in the language that they are said to be in, by their stop words."""

from collections import defaultdict
from functools import cache

import numpy as np
import scipy.sparse as sp

from ..base.arrays import Ints
from .languages import LANGUAGES, Language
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

    total = sp.csr_matrix(counts.sum(axis=0, dtype=float))
    main = _LANGUAGES[likeliest(total, offsets[-1:], stated)[0]]
    each = likeliest(counts, np.diff(offsets), main)
    other = each[each != _LANGUAGES.index(main)]
    return main, [_LANGUAGES[index] for index in np.unique(other)], len(other) / max(len(each), 1)
