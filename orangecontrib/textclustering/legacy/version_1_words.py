"""Give a model of version 1 a counter that leaves out the stop words of that version."""

from dataclasses import dataclass

import numpy as np
import stopwordsiso
from whoosh.lang.stopwords import stoplists as snowball

from ..base.progress import Progress, silent
from ..text import get_language
from ..text.documents import Documents
from ..text.languages import fold
from ..text.pieces import BREAK
from ..text.terms import TermCounts, with_character_pairs
from ..text.words import is_unspaced
from ..vectors.counters import Words

#: How its stop lists differed from Snowball's: each of these words is in just one of the two.
_DIFFERENCES = {
    "de": "dass unse unsem unsen unses unsere unserem unseren unseres",
    "en": "ain aren couldn d didn doesn hadn hasn haven isn ll m ma mightn mustn needn o re shan"
    " shouldn ve wasn weren won wouldn y",
    "es": "vosostras vosostros vosotras vosotros",
    "fr": "ils les",
    "pt": "é estar haver ser",
    **dict.fromkeys(("it", "nl", "no", "ru", "sv"), ""),
}
#: Its Danish and Turkish lists are nearer to today's, and differ from those in these words.
_DIFFERENCES_FROM_TODAY = {
    "da": "ad aldrig disse hos ja jer kom mange thi",
    "tr": "bende bir bizden değildi değildir değilim değiliz olan olarak onda sana size var yok"
    " yoktu",
}


@dataclass(frozen=True)
class PlainWords(Words):
    """Counts the stems of all words but the `stop_words`, with no regard to negation."""

    stop_words: frozenset[str] = frozenset()

    def count(self, documents: Documents, progress: Progress = silent) -> TermCounts:
        tokens = documents.read_as(self.language).all_tokens(progress)
        words = [fold(word) or word for word in tokens.spellings]
        is_counted = np.array([word not in self.stop_words or is_unspaced(word) for word in words])
        stems = tokens.language.stem(words)
        keys, columns = np.unique(np.array(stems, object), return_inverse=True)
        positions = np.flatnonzero((tokens.words != BREAK) & is_counted[tokens.words])
        matrix = tokens.tally(positions, columns[tokens.words[positions]], len(keys))
        return with_character_pairs(TermCounts(matrix, keys.tolist(), keys.tolist()), tokens)


def counter_of_version_1(code: str) -> PlainWords:
    language = get_language(code)
    if code in _DIFFERENCES_FROM_TODAY:
        words = set(language.stop_words) ^ set(map(fold, _DIFFERENCES_FROM_TODAY[code].split()))
    elif code in _DIFFERENCES:
        words = set(snowball[code]) ^ set(_DIFFERENCES[code].split())
    else:
        words = stopwordsiso.stopwords(code)
    return PlainWords(code, frozenset(map(fold, [*words, *language.elisions.split()])))
