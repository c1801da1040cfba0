"""Count words as version 1 did, for the models that it stored."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import regex
import scipy.sparse as sp
import stopwordsiso
from whoosh.lang.stopwords import stoplists as snowball

from ..base.progress import Progress, silent
from ..text import Language, TermCounts, get_language, plain_text
from ..text.documents import Documents
from ..text.languages import fold
from ..text.sentences import LINE_END
from ..text.words import is_term, is_unspaced, word_pattern

_is_particle = regex.compile(
    r"[\p{Hiragana}ー]+|[的了是在和与與也都很我你他她它们們这這那就而及或吗呢吧被把]"
).fullmatch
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


@dataclass(frozen=True, eq=False)
class Words1:
    """The counter of a model of version 1."""

    language: str
    keys: Sequence[str]

    def count(self, documents: Documents, progress: Progress = silent) -> TermCounts:
        keys = list(self.keys)
        return TermCounts(count_words_1(list(documents.texts), self.language, keys), keys, keys)


def count_words_1(texts: list[str], language: str, keys: list[str]) -> sp.csr_matrix:
    """(texts, keys) the counts of stems and, in scripts without spaces, of pairs of characters."""
    known = get_language(language)
    cut, stop_words = cache(word_pattern(known.elisions, plain=True).findall), _stop_words(known)
    chunks = (LINE_END.sub(" . ", plain_text(text)).split() for text in texts)
    rows = [[word for chunk in row for word in cut(chunk)] for row in chunks]
    spellings = list({word for row in rows for word in row if word})
    folded = [fold(word) or word for word in spellings]
    terms = {
        spelling: stem
        for spelling, word, stem in zip(spellings, folded, known.stem(folded), strict=True)
        if is_term(stem)
        and not _is_particle(word)
        and (is_unspaced(word) or not _is_listed(word, stop_words))
    }
    counts = []
    for row in rows:
        stems = [terms.get(word, "") for word in row]
        pairs = [a + b for a, b in pairwise(stems) if is_unspaced(a) and is_unspaced(b)]
        counts.append(Counter(stems + pairs))
    return TermCounts.from_rows(counts, keys, keys).matrix.astype("int32")


def _stop_words(language: Language) -> set[str]:
    code = language.code
    if code in _DIFFERENCES_FROM_TODAY:
        return set(language.stop_words) ^ set(map(fold, _DIFFERENCES_FROM_TODAY[code].split()))
    if code in _DIFFERENCES:
        words = set(snowball[code]) ^ set(_DIFFERENCES[code].split())
    else:
        words = stopwordsiso.stopwords(code)
    return set(map(fold, [*words, *language.elisions.split()]))


def _is_listed(word: str, stop_words: set[str]) -> bool:
    return word in stop_words or stop_words.issuperset(filter(None, word.split("'")))
