"""The languages. To add one, add a line to `LANGUAGES`."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

import Stemmer
import stopwordsiso

from ..base.errors import InputError
from .negators import NEGATORS, Negators
from .stop_lists import function_words

# Dots and hyphens vary with the typist (U.S. and US, e-mail and email), and so does the dot
# of a Turkish i once it has been in capitals.
_SAME_HOWEVER_TYPED = str.maketrans("’ʼı", "''i", ".-\u2010\u2011\u0307")
_ACCENTS = re.compile("[\u0300-\u036f]")
_I_AFTER_BACK_VOWEL = re.compile("[aou][^eöü]*")


def fold(word: str) -> str:
    """A word without the differences that come from typing: case, ligatures, hyphens."""
    if word.isascii() and word.isalnum():
        return word.lower()
    if word.isascii():
        return word.lower().replace(".", "").replace("-", "")
    return unicodedata.normalize("NFKC", word).casefold().translate(_SAME_HOWEVER_TYPED)


@dataclass(frozen=True)
class Language:
    """What is known of one language. All its words are compared after `fold`."""

    #: ISO 639-1 code, which is also the key of the stop lists and the negators.
    code: str
    name: str
    #: The Snowball stemmer; with none, words are compared whole.
    stemmer: str | None = None
    #: Words that announce a noun. They let names be nouns with no tagger.
    articles: str = ""
    #: Function words that may stand inside a name, as in "cost of living".
    links: str = ""
    #: Words that join the next with an apostrophe, as in "l'énergie".
    elisions: str = ""
    #: Words that open a new clause, by adding to the one before or by contrasting with it.
    conjunctions: str = ""

    @cached_property
    def stop_words(self) -> frozenset[str]:
        """Function words, which are never terms."""
        words = [*function_words(self.code), *self.elisions.split()]
        return frozenset(map(fold, words)) | self._negating_words

    @property
    def negators(self) -> Negators:
        return NEGATORS.get(self.code, Negators())

    @cached_property
    def _negating_words(self) -> frozenset[str]:
        before, after, lacking, *_ = self.negators
        return frozenset(map(fold, f"{before} {after} {lacking}".split()))

    def is_negator(self, folded: str) -> bool:
        """Whether a folded word says "not"."""
        return folded in self._negating_words or (self.code == "en" and folded.endswith("n't"))

    @cached_property
    def vague_words(self) -> frozenset[str]:
        """The long stop list. It has real subjects ("system"), so it only counts against names."""
        return frozenset(map(fold, [*stopwordsiso.stopwords(self.code), *self.elisions.split()]))

    def is_stop_word(self, folded: str) -> bool:
        """Whether a folded word is a stop word, or a contraction of stop words ("they're")."""
        if "'" not in folded or folded in self.stop_words:
            return folded in self.stop_words
        parts = filter(None, folded.split("'"))
        return self.is_negator(folded) or self.stop_words.issuperset(parts)

    def stem(self, folded: list[str]) -> list[str]:
        """The stems of folded words, without accents, which people often leave out."""
        if self.stemmer is None:
            return folded
        if self.code == "tr":
            folded = [_restore_vowel_harmony(word) for word in folded]
        stems = Stemmer.Stemmer(self.stemmer, 0).stemWords(folded)
        return [
            (stem if stem.isascii() else without_accents(stem)) or word
            for stem, word in zip(stems, folded, strict=True)
        ]


def without_accents(word: str) -> str:
    """A word with the plain forms of its accented letters."""
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", word)))


def _restore_vowel_harmony(word: str) -> str:
    """Give back the dotless i that `fold` removed, without which Turkish suffixes stay on."""
    return _I_AFTER_BACK_VOWEL.sub(lambda match: match[0].replace("i", "ı"), word)


LANGUAGES = {
    language.code: language
    for language in (
        Language("ar", "Arabic", "arabic", conjunctions="و لكن ولكن لكنه لكنها"),
        Language("hy", "Armenian", "armenian", conjunctions="և բայց սակայն իսկ"),
        Language("eu", "Basque", "basque", conjunctions="eta baina ordea"),
        Language("bn", "Bengali", conjunctions="এবং কিন্তু তবে"),
        Language("bg", "Bulgarian", conjunctions="и но обаче въпреки"),
        Language(
            "ca", "Catalan", "catalan",
            articles="el la els les l' un una del dels",
            links="de d' del dels la l' les i",
            elisions="d' l' m' n' s' t'",
            conjunctions="i però també tanmateix",
        ),
        Language("zh", "Chinese"),
        Language("hr", "Croatian", "serbian", conjunctions="i ali također međutim iako"),
        Language("cs", "Czech", "czech", conjunctions="a ale také však ačkoli"),
        Language("da", "Danish", "danish", links="af og", conjunctions="og men også selvom"),
        Language(
            "nl", "Dutch", "dutch",
            articles="de het een deze", links="van de het en",
            conjunctions="en maar ook echter hoewel",
        ),
        Language(
            "en", "English", "english",
            articles="the a an its their his our your my", links="of and for the",
            conjunctions="and but however although",
        ),
        Language(
            "eo", "Esperanto", "esperanto", articles="la", links="de la kaj",
            conjunctions="kaj sed ankaŭ tamen kvankam",
        ),
        Language("et", "Estonian", "estonian", conjunctions="ja ning aga kuid kuigi"),
        Language("fi", "Finnish", "finnish", conjunctions="ja mutta myös vaikka"),
        Language(
            "fr", "French", "french",
            articles="le la les l' un une des du au aux cette cet ces son sa ses leurs mon ma mes"
            " notre nos votre vos",
            links="de d' du des à au aux en la l' et sur",
            elisions="c' d' j' l' m' n' s' t' qu' jusqu' lorsqu' puisqu' quoiqu'",
            conjunctions="et mais cependant toutefois pourtant",
        ),
        Language(
            "de", "German", "german",
            articles="der die das den dem des ein eine einen einem einer eines im am zum zur vom",
            links="der des und für von im",
            conjunctions="und aber sondern jedoch allerdings außerdem obwohl",
        ),
        Language("el", "Greek", "greek", conjunctions="και αλλά όμως επίσης"),
        Language("he", "Hebrew", conjunctions="אבל אך אולם וגם"),
        Language("hi", "Hindi", "hindi", conjunctions="और लेकिन मगर परंतु हालांकि"),
        Language("hu", "Hungarian", "hungarian", conjunctions="és de azonban viszont bár"),
        Language("id", "Indonesian", "indonesian", conjunctions="dan tapi tetapi namun meskipun"),
        Language("ga", "Irish", "irish", conjunctions="agus ach"),
        Language(
            "it", "Italian", "italian",
            articles="il lo la i gli le l' un uno una un' del della dei degli delle dell' al alla"
            " nel nella",
            links="di d' del della dei degli delle dell' e",
            elisions="c' d' l' un' all' dall' dell' nell' sull' quest' quell'",
            conjunctions="e ed ma però inoltre tuttavia sebbene",
        ),
        Language("ja", "Japanese"),
        Language("ko", "Korean", conjunctions="그리고 하지만 그러나 그런데"),
        Language("lv", "Latvian", conjunctions="un bet tomēr"),
        Language("lt", "Lithuanian", "lithuanian", conjunctions="ir bet tačiau nors"),
        Language("no", "Norwegian", "norwegian", links="av og", conjunctions="og men også"),
        Language("fa", "Persian", "persian", conjunctions="و اما ولی اگرچه"),
        Language("pl", "Polish", "polish", conjunctions="i oraz ale także jednak chociaż"),
        Language(
            "pt", "Portuguese", "portuguese",
            articles="o a os as um uma do da dos das no na nos nas ao",
            links="de do da dos das e",
            conjunctions="e mas também porém contudo embora",
        ),
        Language("ro", "Romanian", "romanian", conjunctions="și şi dar însă totuși deși"),
        Language("ru", "Russian", "russian", links="и", conjunctions="и а но также однако хотя"),
        Language("st", "Sesotho", "sesotho", conjunctions="empa"),
        Language("sk", "Slovak", conjunctions="a ale tiež však hoci"),
        Language("sl", "Slovenian", conjunctions="in ampak vendar toda čeprav"),
        Language(
            "es", "Spanish", "spanish",
            articles="el la los las un una del al su sus",
            links="de del la los las y",
            conjunctions="y pero sino también además aunque",
        ),
        Language("sv", "Swedish", "swedish", links="av och", conjunctions="och men också dessutom"),
        Language("th", "Thai"),
        Language("tr", "Turkish", "turkish", links="ve", conjunctions="ve ama fakat ancak ayrıca"),
        Language("uk", "Ukrainian", conjunctions="і й а але також однак проте хоча"),
        Language("vi", "Vietnamese", conjunctions="và nhưng"),
    )
}  # fmt: skip


def language_code(code: str) -> str:
    """Our code for a corpus's: "nb" and "nn" are "no", "zh_char" is "zh", "pt-BR" is "pt"."""
    base = re.split("[-_]", code.lower())[0]
    return "no" if base in ("nb", "nn") else base


def get_language(code: str) -> Language:
    """The language with an ISO 639-1 code."""
    if not isinstance(code, str) or language_code(code) not in LANGUAGES:
        known = ", ".join(sorted(LANGUAGES))
        raise InputError(f"There is no language with the code {code!r}. Choose one of: {known}.")
    return LANGUAGES[language_code(code)]
