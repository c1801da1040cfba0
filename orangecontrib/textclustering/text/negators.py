"""The words with which each language says "not". `negation.py` applies them."""

from typing import NamedTuple


class Negators(NamedTuple):
    """Each field holds words, with spaces between."""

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


NEGATORS = {
    "ar": Negators("لا لم لن ليس ليست لست غير مش", lacking="بدون بلا دون عدم", ends="لكن ولكن"),
    "bg": Negators("не нито никога", lacking="без няма", ends="и но само"),
    "bn": Negators(after="না নয় নেই নাই নি ছাড়া"),
    "ca": Negators("no mai ni tampoc", lacking="sense", ends="i però només sinó"),
    "cs": Negators(
        "ne není nejsou nejsem nebyl nebyla nebylo nebyli nebyly nemá nemám nemají nemáme nikdy",
        lacking="bez žádný žádná žádné", ends="a ale jen",
    ),
    "da": Negators("ikke aldrig ej", "ikke aldrig", "ingen intet uden", "og men kun"),
    "de": Negators(
        "nicht nie niemals nichts niemand weder", "nicht nie",
        "kein keine keinen keinem keiner keines ohne", "und aber sondern nur weil",
        "gar ganz wirklich besonders immer",
    ),
    "el": Negators("δεν δε μη μην όχι οχι ούτε", lacking="χωρίς χωρις", ends="και αλλά μόνο"),
    "en": Negators(
        "not never cannot nothing nobody none neither nor hardly dont doesnt didnt isnt wasnt arent"
        " werent cant couldnt wont wouldnt hasnt havent",
        lacking="no without",
        ends="and but because only just more so although though while when if until unless except"
        " everything",
        degrees="really always even ever quite particularly entirely fully longer yet",
        helpers="can could did do does will would", of="any",
    ),
    "eo": Negators("ne neniam nek", lacking="sen neniu", ends="kaj sed nur"),
    "es": Negators(
        "no nunca jamás ni nada nadie tampoco", lacking="sin ningún ninguna ninguno",
        ends="y pero sino solo sólo porque", degrees="realmente siempre demasiado", of="hay",
    ),
    "et": Negators("ei pole mitte polnud", lacking="ilma", ends="ja aga kuid"),
    "eu": Negators("ez", "gabe", ends="eta baina"),
    "fa": Negators("نه غیر", "نیست نبود نیستم نیستند ندارد نشد", "بدون", "و اما ولی"),
    "fi": Negators("ei en et emme ette eivät eikä", lacking="ilman", ends="ja mutta vaan vain"),
    "fr": Negators(
        "pas jamais non ni", "pas jamais", "sans aucun aucune",
        "et mais car parce seulement que qu'", "assez vraiment toujours encore forcément",
        helpers="ne n'", halves="plus rien guère", of="de d'",
    ),
    "ga": Negators("ní níl níor nach", lacking="gan", ends="agus ach"),
    "he": Negators("לא אינו אינה ולא שלא", lacking="אין בלי ללא", ends="אבל רק"),
    "hi": Negators("नहीं न मत", "नहीं", "बिना", "और लेकिन"),
    "hr": Negators("ne nije nisu nisam nismo neće nikad nikada", lacking="bez nema", ends="i ali"),
    "hu": Negators("nem sem soha", "nélkül nincs", "nincs nincsenek", "és de hanem csak"),
    "hy": Negators("ոչ չի չեմ չեն", "չէ չէր չկա", "առանց", "և բայց"),
    "id": Negators("tidak tak bukan belum jangan kurang gak", lacking="tanpa", ends="dan tapi"),
    "it": Negators(
        "non mai né niente nulla", lacking="senza nessun nessuna nessuno",
        ends="e ma solo perché", degrees="affatto proprio sempre troppo",
    ),
    "ja": Negators("不 無 非", "ない なかった なく ません ありません なし"),
    "ko": Negators(
        "안 못", "않다 않아요 않습니다 않았다 않았어요 않은 않고 없다 없어요 없습니다 없음 없는"
    ),
    "lt": Negators("ne nėra nebuvo niekada", lacking="be", ends="ir bet tik"),
    "lv": Negators("ne nav nebija nekad", lacking="bez", ends="un bet tikai"),
    "nl": Negators(
        "niet nooit niets niemand", "niet nooit", "geen zonder", "en maar alleen", "echt erg heel"
    ),
    "no": Negators("ikke ikkje aldri", "ikke ikkje aldri", "ingen uten utan", "og men bare"),
    "pl": Negators("nie nigdy ani", lacking="bez brak", ends="i ale tylko"),
    "pt": Negators(
        "não nao nunca nem nada ninguém", lacking="sem nenhum nenhuma", ends="e mas só porque"
    ),
    "ro": Negators("nu nici niciodată", lacking="fără fara niciun nicio", ends="și şi dar doar"),
    "ru": Negators("не ни никогда нельзя ничего", "нет", "нет без", "и а но только"),
    "sk": Negators("nie nebol nebola nebolo neboli nemá nikdy", lacking="bez", ends="a ale len"),
    "sl": Negators("ne ni niso nisem nikoli", lacking="brez", ends="in ampak samo"),
    "st": Negators("ha", lacking="ntle"),
    "sv": Negators("inte aldrig ej", "inte aldrig", "ingen inget inga utan", "och men bara"),
    "th": Negators("ไม่"),
    "tr": Negators(after="değil değildi değilim değiliz değildir yok yoktu", ends="ve ama"),
    "uk": Negators("не ні ніколи", lacking="без немає нема", ends="і а але лише"),
    "vi": Negators("không chưa chẳng đừng", ends="và nhưng chỉ"),
    "zh": Negators("不 没 沒 无 無", ends="但 而 却 仅 过"),
}  # fmt: skip
