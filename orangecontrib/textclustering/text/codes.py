"""Tell codes and versions ("error 404", "Windows 10", "R") from amounts, times and dates."""

import re
from collections.abc import Callable

import numpy as np

from ..base.arrays import Bools, Ints

# One list serves all languages: a unit of one is seldom a product in another.
_UNITS = frozenset(
    """
    % $ € £ ¥ ° am pm h hr hrs min mins sec secs st nd rd th s er e ème eme º ª o'clock
    mm cm m km mg kg ml l lb lbs oz ft mph kb mb gb tb x bn mln bln dlr dlrs ct cts p pct stg usd
    eur gbp percent cent cents pence dollar dollars euro euros pound pounds yen francs marks
    hundred thousand million millions billion milliards millionen millones milioni
    second seconds minute minutes hour hours day days night nights week weeks month months year
    years yr yrs times people mile miles ton tons tonnes stars
    heure heures jour jours semaines mois an ans fois uhr minuten stunden tage tagen wochen monate
    jahre jahren prozent minutos hora horas día días dias semanas meses años anos veces minuti ore
    giorni mesi anni uur dagen jaar минут часа часов дня дней года лет рублей
    """.split()
)
#: A number beside one of these is a date.
_MONTHS = frozenset(
    """
    january february march april may june july august september october november december
    jan feb mar apr jun jul aug sep sept oct nov dec janvier février mars avril mai juin juillet
    août septembre octobre novembre décembre januar februar märz juni juli oktober dezember
    enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
    monday tuesday wednesday thursday friday saturday sunday spring summer autumn winter fiscal
    """.split()
)
#: A number after one of these, or after an English past tense, is an amount.
_MEASURES = frozenset(
    """
    cost costs price prices pay paid spend spent fee total worth age rate score wait take takes
    took bought sold got get gave give need needs rose fell lost won made said around almost nearly
    least last next past first every another top per plus minus vs vs. net loss profit
    sales revs shr
    prix coûte payé environ preis kostet etwa rund precio cuesta pagué prezzo costa preço custa
    """.split()
)
#: A number after one of these is a code, whatever word comes next.
_LABELS = frozenset(
    "error code status version model erreur fehler código versión errore versione erro versão fout"
    " błąd ошибка версия".split()
)
_CODE = re.compile(r"\d{1,5}|\d{1,2}(?:\.\d{1,3}){1,2}")
_CODE_WORD = re.compile(r"[A-Za-z]|\S*[\d+#]\S*")
_YEAR = re.compile(r"(?:19|20)\d\d")
_NUMBER_AND_UNIT = re.compile(r"\d+(\D+)\d*")


def is_code(word: str) -> bool:
    """Whether a term is a code rather than a word: "5G", "C++", "v2.1", "R"."""
    return _CODE_WORD.fullmatch(word) is not None


def is_amount(stem: str) -> bool:
    """Whether a word is a number with its unit: "5pm", "20kg", "3rd", but not "5G"."""
    match = _NUMBER_AND_UNIT.fullmatch(stem)
    return match is not None and (match[1] in _UNITS or match[1] + "e" in _UNITS)


def find_versions(spellings: list[str], words: Ints, is_term: Bools, is_english: bool) -> Ints:
    """The positions of the numbers that say which of its kind the word before is.

    `is_term` is for each spelling.
    """
    having = _tester(spellings, words)
    at = np.flatnonzero(np.array([word[:1].isdigit() for word in spellings]).take(words))
    at = at[is_term[words[at - 1]]]
    at = at[~having(at + 1, lambda word: word.lower() in _UNITS or word.lower() in _MONTHS)]
    at = at[having(at - 1, lambda word: _could_have_versions(word.lower(), is_english))]
    at = at[having(at, _CODE.fullmatch)]
    # After a plain word, a year is a date, and a number before a noun counts it: "sell 3 cars".
    named = having(at - 1, lambda word: _has_capital(word) or word.lower() in _LABELS)
    counts = is_term[words[at + 1]] & having(
        at + 1, lambda word: word[-1:] == "s" or not is_english
    )
    return at[named | ~(counts | having(at, _YEAR.fullmatch))]


def find_letters(spellings: list[str], words: Ints, glued: Bools, is_stop: Bools) -> Ints:
    """The positions of the single letters that name something: "R", "vitamin C".

    `is_stop` is for each spelling.
    """
    having = _tester(spellings, words)
    is_letter = [len(word) == 1 and ("B" <= word <= "Z" or word in "cr") for word in spellings]
    at = np.flatnonzero((np.array(is_letter) & ~is_stop).take(words))
    at = at[~glued[at] & ~having(at - 1, lambda word: word[:1].isdigit())]  # "(C)", "20 C"
    beyond = np.minimum(at + 2, len(words) - 1)
    # "John F. Kennedy". The break that ends a text is not glued, so no other text is looked at.
    is_initial = glued[at + 1] & having(beyond, str.istitle) & ~is_stop[words[beyond]]
    return at[~(is_initial & ~having(at + 1, bool) & ~having(beyond, lambda word: len(word) < 3))]


def _has_capital(word: str) -> bool:
    """As a name has. A headline or a shout is all capitals."""
    return not word.islower() and not (word.isupper() and len(word) > 3)


def _could_have_versions(word: str, is_english: bool) -> bool:
    if word in _UNITS or word in _MONTHS or word in _MEASURES or word[0].isdigit():
        return False
    return not (is_english and word.endswith(("ed", "ly")))


def _tester(spellings: list[str], words: Ints) -> Callable[[Ints, Callable[[str], object]], Bools]:
    """A function that tests the words at some positions, each spelling just once."""

    def having(positions: Ints, test: Callable[[str], object]) -> Bools:
        distinct, inverse = np.unique(words[positions], return_inverse=True)
        return np.array([bool(test(spellings[word])) for word in distinct.tolist()], bool)[inverse]

    return having
