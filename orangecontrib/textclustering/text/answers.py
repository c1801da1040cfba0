"""Tell the texts that decline to answer: "no comment", "don't know", "n/a"."""

import numpy as np

from ..base.arrays import Bools
from .tokens import BREAK, Tokens, tokenize

#: For each language: words that decline by themselves, and words about answering.
_WORDS = {
    "da": ("nej intet ingenting", "kommentar kommentarer ved svar"),
    "de": (
        "nein nichts nix k.A. entfällt",
        "Angabe Ahnung Antwort Kommentar Meinung Anmerkung weiß sicher sagen fällt leider danke",
    ),
    "en": (
        "nothing none nil nope na dunno idk unsure unknown blank",
        "comment answer response reply opinion idea clue suggestion know sure think say add mind"
        " comes anything else really applicable given provided prefer rather particular special"
        " moment time sorry thanks thank",
    ),
    "es": (
        "nada ninguno ninguna ns nc",
        "comentario respuesta opinión idea sé sabe contesta aplica seguro decir añadir gracias",
    ),
    "fr": (
        "rien ras néant nsp",
        "commentaire réponse avis opinion idée remarque sais sait dire ajouter signaler prononce"
        " concerné particulier spécial merci",
    ),
    "it": ("no niente nulla boh", "commento risposta idea so saprei dire aggiungere grazie"),
    "ja": ("", "特 別 分 わから わかり あり コメント 回答"),
    "nl": ("nee niets niks nvt", "commentaar mening idee antwoord opmerking weet toepassing"),
    "no": ("nei ingenting", "kommentar vet svar"),
    "pl": ("nic", "wiem komentarza zdania uwag odpowiedzi dotyczy"),
    "pt": ("nada", "comentário resposta opinião ideia sei sabe aplica declarar dizer acrescentar"),
    "ru": ("ничего затрудняюсь", "знаю комментариев ответа ответить сказать"),
    "sv": ("nej ingenting", "kommentar vet svar åsikt aning"),
    "tr": ("hayır bilmiyorum", "yorum fikrim cevap"),
    "zh": ("", "有 知道 清楚 意见 评论 建议"),
}
#: With these a text tells of others: "they never answer".
_OF_OTHERS = "they he she nobody never ils jamais nunca nadie niemand"


def non_answers(tokens: Tokens) -> Bools:
    """(texts,) which texts say only that they have nothing to say. Empty ones do not.

    Such a text has no subject: its only terms are words about answering, like "comment". And it
    declines: by a word such as "none", by negating those words, or by being a bare "no".
    """
    if not len(tokens):
        return np.zeros(0, bool)
    declining, answering = _WORDS.get(tokens.language.code, ("", ""))

    def among(words: str) -> Bools:
        stems = set(tokenize([words], tokens.language.code, detect=False).stems) - {""}
        return np.array([stem in stems for stem in tokens.stems])[tokens.plain]

    def has(stems: Bools) -> Bools:
        return np.logical_or.reduceat(stems[tokens.sequence], tokens.offsets[:-1])

    declines, answers = among(f"{declining} n/a"), among(answering)
    is_word = np.arange(len(tokens.stems)) != BREAK
    has_subject = has((is_word & ~tokens.is_stop & ~declines & ~answers) | among(_OF_OTHERS))
    is_bare = ~has(is_word & ~tokens.is_negator)
    return ~has_subject & (has(declines) | (has(tokens.is_negator) & (has(answers) | is_bare)))
