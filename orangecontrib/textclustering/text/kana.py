"""Japanese words in hiragana, told from particles and endings by where they stand."""

import regex

_KANA = r"[\p{Hiragana}ー]"
_NOUN = r"[[\p{L}\p{N}]--\p{Hiragana}]"
_ENDINGS = "ありません|なかった|ません|ない|なく|です|でした|ます|ました|だった|じゃ|では"
_MODIFIERS = "この|その|あの|とても|あまり|すごく|ちょっと|もっと|そして|しかし"
_OTHERS = "これ|それ|あれ|ここ|そこ|ついて|よって|とって|ください|なし"
# Kana straight after a kanji are its ending. A word starts a run, or follows a particle.
_START = rf"(?<!{_NOUN}|{_KANA})|(?<=[がはを]|{_NOUN}[もにでとの]|{_MODIFIERS})"

#: A function word; or a word of three kana or more, as far as its ending; or a single kana.
KANA_WORD = (
    rf"{_ENDINGS}|{_MODIFIERS}|{_OTHERS}"
    rf"|(?:{_START})(?:(?!{_ENDINGS}){_KANA}){{3,12}}?(?={_ENDINGS}|[がはを]|(?!{_KANA}))"
    rf"|{_KANA}"
)
is_kana = regex.compile(f"{_KANA}+").fullmatch
is_kana_function_word = regex.compile(
    rf"{_KANA}{{1,2}}|{_ENDINGS}|{_MODIFIERS}|{_OTHERS}|(?:して|され|でき|あり|なり|なっ){_KANA}*"
).fullmatch
_INFLECTION = regex.compile(r"(?<=..)(?:かった|くて|[いくなだ])$")


def kana_stem(word: str) -> str:
    """The same stem for おいしい, おいしく and おいしかった."""
    return str(_INFLECTION.sub("", word))
