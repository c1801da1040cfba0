"""Tell the texts that decline to answer: "no comment", "don't know", "n/a".

Such a text is, as a whole, a known phrase or a code for a missing value. A phrase that may also be
a complaint, as "no reply" and "nicht sicher" may, is not listed.
"""

from functools import cache
from itertools import chain, product

import numpy as np
import regex

from ..base.arrays import Bools, ranges
from .languages import Language, fold, without_accents
from .pieces import Chunks, Pieces

#: For each language, the phrases, with commas between. "a/b" is either word, and "(a)" may be
#: left out. Case, accents, spaces and punctuation do not count.
_PHRASES = {
    "da": "nej, intet, ingenting, ingen kommentar/kommentarer, (det) ved (jeg) ikke, jeg ved ikke",
    "de": "nein, nichts, nix, keine, k.A., entfällt, keine Angabe/Angaben/Ahnung/Meinung/Idee,"
    " kein Kommentar, keine Anmerkung/Anmerkungen, (ich) weiß (es/ich) nicht, gar nichts,"
    " (mir) fällt (mir) nichts ein, nichts zu sagen, kann ich nicht sagen, nichts Besonderes",
    "en": "no, nope, nil, none, nothing, dunno, idk, unsure, unknown, blank, not applicable,"
    " not really, (I'm) not sure, (I) don't (really) know, (I) do not know, (I) can't say,"
    " (I) (have) no (other/further/more) comment/comments/suggestion/suggestions,"
    " (I) (have) no idea/ideas/opinion/clue, did not answer, not answered, no answer given,"
    " none given/provided, (I) (would) prefer/rather not (to) say/answer,"
    " (there's) nothing (else/more/further), nothing/none at all, nothing for me,"
    " (I) (have) nothing (else/more/further) to add/say/report, nothing in particular,"
    " nothing comes/springs to mind, nothing/none/not (that) I can think of,"
    " (I) can't/cannot/couldn't think of anything (else) (in) (particular),"
    " nothing/none/not at the/this moment/time",
    "es": "no, nada, ninguno, ninguna, ns, nc, ns nc, no sabe (no) (contesta), no contesta/aplica,"
    " no (lo) sé, ni idea, sin/ningún comentario/comentarios, sin opinión, nada más,"
    " nada que decir/añadir/agregar, nada en particular/especial",
    "fr": "non, rien, aucun, aucune, ras, néant, nsp, sans objet, (je) (ne) sais pas,"
    " ne sait pas, ne se prononce pas, sans/aucun/aucune avis/opinion/commentaire/commentaires,"
    " (je) (n'ai) pas d' avis/opinion/idée, aucune idée/remarque, non/pas concerné/concernée,"
    " pas de commentaire/commentaires/remarque/remarques, rien à dire/ajouter/signaler,"
    " rien de particulier/spécial/plus, rien du tout",
    "it": "no, niente, nulla, nessuno, nessuna, boh, non (lo) so, non saprei, nessun commento,"
    " nessuna idea, niente/nulla da dire/aggiungere/segnalare",
    "ja": "(特に/別に) なし/無し/ない/ありません (です), 特に, 別に, いいえ, ノーコメント, 無回答,"
    " わからない/分からない/わかりません/分かりません (です), コメント なし",
    "nl": "nee, niets, niks, geen, nvt, niet van toepassing, (ik) weet (ik) (het) niet,"
    " geen commentaar/mening/idee/opmerking/opmerkingen",
    "no": "nei, ingenting, ingen kommentar/kommentarer, (jeg) vet ikke",
    "pl": "nie, nic, brak, nie wiem/dotyczy, bez/brak komentarza/uwag/zdania, nie mam zdania/uwag",
    "pt": "não, nada, nenhum, nenhuma, não sei/sabe, não se aplica,"
    " sem comentário/comentários/opinião, nada a declarar/dizer/acrescentar",
    "ru": "нет, ничего, (я) не знаю, затрудняюсь (ответить), без/нет комментариев, нечего сказать",
    "sv": "nej, inget, ingenting, ingen/inga kommentar/kommentarer/åsikt/aning, (jag) vet inte/ej",
    "tr": "hayır, yok, bilmiyorum, yorum/fikrim yok",
    "zh": "无, 無, 没有, 沒有, 暂无, (我) 不 知道/清楚, 无/没/没有 意见/评论/建议",
}
#: What may stand before or after a phrase: "No, nothing", "Not sure, sorry".
_COURTESIES = {
    "de": "nein, leider, danke",
    "en": "no, sorry, really, thanks, thank you",
    "es": "no, gracias",
    "fr": "non, merci",
    "it": "no, grazie",
    "nl": "nee, bedankt",
    "pt": "não, obrigado, obrigada",
    "ru": "нет, спасибо",
}
_IN_ANY_LANGUAGE = "n/a"
_MOST_PIECES = 20  # no phrase is longer
_PUNCTUATION = regex.compile(r"[\p{P}\sʼ]")
#: Survey tools write a negative number for a missing value, spreadsheets an error, and databases
#: and pandas a word of their own.
_MISSING_CODE = regex.compile(
    r"[-−][1-9][0-9]{0,4}(?:[.,]0+)?|#(?:NULL|VALUE|REF|NUM|DIV/0)!|#NAME\?|NULL|NaN"
)


def find_missing_codes(chunks: Chunks) -> Bools:
    """(texts,) mark those that are only a code for a missing value: "-99", "#NULL!"."""
    found = np.diff(chunks.offsets) == 2  # one chunk, and the end of the text
    only_chunks = chunks.ids[chunks.offsets[:-1][found]].tolist()
    found[found] = [bool(_MISSING_CODE.fullmatch(chunks.distinct[each])) for each in only_chunks]
    return found


def find_non_answers(pieces: Pieces, language: Language) -> Bools:
    """(texts,) those that are a known phrase."""
    phrases, courtesies = _known_phrases(language)
    lengths = np.diff(pieces.offsets)
    short = np.flatnonzero(lengths <= _MOST_PIECES)
    used = np.unique(pieces.words[ranges(pieces.offsets[short], lengths[short])])
    keys = {word: _key(pieces.spellings[word]) for word in used.tolist()}

    # Nearly every text has a word that is in no phrase, and needs no closer look.
    listed = " ".join([*phrases, *courtesies])
    is_unlisted = np.ones(len(pieces.spellings), bool)
    is_unlisted[used] = [key not in listed for key in keys.values()]
    has_unlisted = np.logical_or.reduceat(is_unlisted.take(pieces.words), pieces.offsets[:-1])

    found = np.zeros(len(lengths), bool)
    for row in short[~has_unlisted[short]].tolist():
        words = pieces.words[pieces.offsets[row] : pieces.offsets[row + 1]].tolist()
        key = "".join(keys[word] for word in words)
        found[row] = any(
            key.removeprefix(before).removesuffix(after) in phrases
            for before in filter(key.startswith, courtesies)
            for after in filter(key.endswith, courtesies)
        )
    return found


@cache
def _known_phrases(language: Language) -> tuple[frozenset[str], frozenset[str]]:
    """The keys of the phrases, and of the courtesies. Without a list, a bare negator declines."""
    negators = language.negators
    bare = ",".join(f"{negators.before} {negators.after}".split())
    phrases = _spelt_out(_PHRASES.get(language.code, bare)) | {_key(_IN_ANY_LANGUAGE)}
    return phrases - {""}, _spelt_out(_COURTESIES.get(language.code, "")) | {""}


def _spelt_out(phrases: str) -> frozenset[str]:
    """The key of every wording of some phrases."""

    def choices(word: str) -> list[str]:
        return [*map(_key, word.split("/")), *([""] if word.startswith("(") else [])]

    wordings = (product(*map(choices, phrase.split())) for phrase in phrases.split(","))
    return frozenset(map("".join, chain.from_iterable(wordings)))


def _key(word: str) -> str:
    """A word without its case, accents and punctuation."""
    if word.isascii() and word.isalnum():
        return word.lower()
    return str(_PUNCTUATION.sub("", without_accents(fold(word))))
