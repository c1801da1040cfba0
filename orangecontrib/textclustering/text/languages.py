"""The languages and their word lists, which are read from the folder `data`."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import Stemmer
import stopwordsiso
from whoosh.lang.stopwords import stoplists as snowball

from ..base.errors import InputError

# Dots and hyphens vary with the typist (U.S. and US, e-mail and email), and so does the dot
# of a Turkish i once it has been in capitals.
_SAME_HOWEVER_TYPED = str.maketrans("’ʼı", "''i", ".-\u2010\u2011\u0307")
_ACCENTS = re.compile("[\u0300-\u036f]")
_I_AFTER_BACK_VOWEL = re.compile("[aou][^eöü]*")


def fold(word: str) -> str:
    """Remove the differences that come from typing: case, ligatures, dots and hyphens."""
    if word.isascii():  # the same, but quicker
        return word.lower().replace(".", "").replace("-", "")
    return unicodedata.normalize("NFKC", word).casefold().translate(_SAME_HOWEVER_TYPED)


def without_accents(word: str) -> str:
    """Replace accented letters by their plain forms."""
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", word)))


class Negators(NamedTuple):
    """The words with which a language says "not". Each field holds words, with spaces between."""

    #: Negate what follows: "not helpful". English words that end in "n't" need no listing.
    before: str = ""
    #: Negate what precedes: "iyi değil". One that is also in `before` does so if nothing follows.
    after: str = ""
    #: Say that a thing is missing. It is still the subject: "no parking" is about parking.
    lacking: str = ""
    #: End a negation: "not cheap *but* good", "not *only* cheap".
    ends: str = ""
    #: Are passed over, like stop words: "not *really* helpful".
    degrees: str = ""
    #: Belong in a phrase with the negator: "*could* not fault", "*ne* marche pas".
    helpers: str = ""
    #: Negate only after a helper: "ne marche *plus*", but not "plus de bus".
    halves: str = ""
    #: Make a negator say that a thing is missing: "pas *de* bus", "no *hay* agua".
    of: str = ""


@dataclass(frozen=True)
class Language:
    """What is known of one language. Lists have spaces between words, and ignore case."""

    #: The ISO 639-1 code.
    code: str
    name: str
    negators: Negators
    #: The Snowball stemmer; with none, words are compared whole.
    stemmer: str = ""
    #: Words that announce a noun. They let names be nouns with no tagger.
    articles: str = ""
    #: Function words that may stand inside a name, as in "cost of living".
    links: str = ""
    #: Words that join the next with an apostrophe, as in "l'énergie".
    elisions: str = ""
    #: Words that open a new clause, by adding to the one before or by contrasting with it.
    conjunctions: str = ""
    #: The stop list is this, or else Snowball's short one, or else that of stopwordsiso.
    own_stop_words: str = ""
    #: Function words that the stop list lacks, and words in it that can carry a subject.
    added_stop_words: str = ""
    removed_stop_words: str = ""
    #: Phrases that decline to answer, with commas between. "a/b" is either word, and "(a)" may be
    #: left out. One that may also be a complaint, as "no reply" may, is not listed.
    non_answers: str = ""
    #: What may stand before or after such a phrase: "No, nothing", "Not sure, sorry".
    courtesies: str = ""

    @cached_property
    def stop_words(self) -> frozenset[str]:
        """The function words, which are never terms."""
        listed = (
            self.own_stop_words.split()
            or snowball.get(self.code)
            or stopwordsiso.stopwords(self.code)
        )
        words = {*listed, *self.added_stop_words.split()} - set(self.removed_stop_words.split())
        folded = frozenset(map(fold, [*words, *self.elisions.split()])) - {""}
        return folded | self._negating_words

    @cached_property
    def vague_words(self) -> frozenset[str]:
        """The long stop list. It has real subjects ("system"), so it only counts against names."""
        return frozenset(map(fold, [*stopwordsiso.stopwords(self.code), *self.elisions.split()]))

    @cached_property
    def _negating_words(self) -> frozenset[str]:
        before, after, lacking, *_ = self.negators
        return frozenset(map(fold, f"{before} {after} {lacking}".split()))

    def is_negator(self, folded: str) -> bool:
        """Tell whether a folded word says "not"."""
        return folded in self._negating_words or (self.code == "en" and folded.endswith("n't"))

    def is_stop_word(self, folded: str) -> bool:
        """Tell whether a folded word is a stop word, or a contraction of such ("they're")."""
        if "'" not in folded or folded in self.stop_words:
            return folded in self.stop_words
        parts = filter(None, folded.split("'"))
        return self.is_negator(folded) or self.stop_words.issuperset(parts)

    def stem(self, folded: list[str]) -> list[str]:
        """Give the stems of folded words, without accents, which people often leave out."""
        if not self.stemmer:
            return folded
        if self.code == "tr":
            folded = [_restore_vowel_harmony(word) for word in folded]
        stems = Stemmer.Stemmer(self.stemmer, 0).stemWords(folded)
        return [
            (stem if stem.isascii() else without_accents(stem)) or word
            for stem, word in zip(stems, folded, strict=True)
        ]


def _restore_vowel_harmony(word: str) -> str:
    """Give back the dotless i that `fold` removed, without which Turkish suffixes stay on."""
    return _I_AFTER_BACK_VOWEL.sub(lambda match: match[0].replace("i", "ı"), word)


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "data" / name).read_text(encoding="utf-8"))


LANGUAGES = {
    code: Language(code, negators=Negators(**entry.pop("negators")), **entry)
    for code, entry in _read("languages.toml").items()
}
#: The lists that are not looked up by language.
WORD_LISTS = {name: frozenset(words.split()) for name, words in _read("words.toml").items()}


def language_code(code: str) -> str:
    """Give our code for a corpus's: "nb" and "nn" are "no", "zh_char" is "zh", "pt-BR" is "pt"."""
    base = re.split("[-_]", code.lower())[0]
    return "no" if base in ("nb", "nn") else base


def get_language(code: str) -> Language:
    """Give the language with an ISO 639-1 code, or raise an `InputError` that lists the codes."""
    if not isinstance(code, str) or language_code(code) not in LANGUAGES:
        known = ", ".join(sorted(LANGUAGES))
        raise InputError(f"There is no language with the code {code!r}. Choose one of: {known}.")
    return LANGUAGES[language_code(code)]
