"""Give a model of version 1 a counter that leaves out the stop words of that version."""

import stopwordsiso
from whoosh.lang.stopwords import stoplists as snowball

from ..clusters.spaces import PlainWords
from ..text import get_language
from ..text.languages import fold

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


def counter_of_version_1(code: str) -> PlainWords:
    language = get_language(code)
    if code in _DIFFERENCES_FROM_TODAY:
        words = set(language.stop_words) ^ set(map(fold, _DIFFERENCES_FROM_TODAY[code].split()))
    elif code in _DIFFERENCES:
        words = set(snowball[code]) ^ set(_DIFFERENCES[code].split())
    else:
        words = stopwordsiso.stopwords(code)
    return PlainWords(code, frozenset(map(fold, [*words, *language.elisions.split()])))
