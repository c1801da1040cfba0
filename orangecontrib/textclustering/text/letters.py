"""Take the salutation, signature and legal notice off a letter or an e-mail.

Texts would otherwise be grouped by who wrote them. These are told by their form, so a text fares
alike in any corpus. `naming/passages.py` keeps other repeated passages out of the names.
"""

import re

_TAIL = 80  # characters, in which a device signs
_GREETINGS = r"dear|sehr geehrter?|chers?|chères?|estimad[oa]s?|gentil[ei]|prezad[oa]s?|geachte"
_FAREWELLS = (
    r"(?:(?:with )?(?:kind|kindest|best|warm|warmest) )?regards|best wishes"
    r"|(?:yours )?(?:sincerely|faithfully)(?: yours)?|yours truly"
    r"|(?:mit )?(?:freundlichen?|besten?|viele|liebe) grü(?:ß|ss)en?|mfg"
    r"|(?:bien )?cordialement|bien à vous|(?:un )?saludos?(?: cordial(?:es)?)?|atentamente"
    r"|(?:cordiali|distinti) saluti|atenciosamente|met vriendelijke groet(?:en)?"
)
_DEVICES = (
    r"sent from my|get outlook for|envoyé de mon|von meinem(?=.{1,40} gesendet)|enviado desde mi"
)
# On a line of its own, since "cher" and "gentile" also begin answers; but for a short English one.
_SALUTATION = re.compile(
    rf"\s*(?:(?:{_GREETINGS})(?: [^\s,:]{{1,30}}){{1,4}} ?[,:] *\r?\n"
    r"|dear(?: [^\s,]{1,30}){1,2},)",
    re.I,
)
# A farewell on a line of its own, and then short lines as far as a blank one.
_SIGNATURE = re.compile(
    rf"\n[ \t]*(?:(?:{_FAREWELLS})[,.!]?|-- )[ \t]*\n?(?:\n[^\n]{{1,80}}$){{0,8}}$",
    re.I | re.M,
)
_DEVICE = re.compile(
    rf"(?:\n|(?<=[.!?]) )(?:{_DEVICES}) (?-i:i?[A-Z])[^\n.!?,]{{1,40}}\.?\s*\Z", re.I
)
# Its paragraph speaks of itself, and of whom it is meant for.
_NOTICE = re.compile(
    r"\n[ \t]*(?:[a-z ]{1,30}: *)?(?:this|the (?:information|contents?) .{0,30}this) "
    r"(?:e-?mail|message|communication)\b(?=[^\0]{0,300}?\b(?:confidential|privileged))"
    r"(?=[^\0]{0,400}?\b(?:intended|addressee))[^\n]*(?:\n[^\n]*\S[^\n]*)*",
    re.I,
)


def without_formalities(text: str) -> str:
    """A text that is nothing else stays as it is."""
    salutation = _SALUTATION.match(text)
    body = text[salutation.end() :] if salutation else text
    if "\n" in body:
        body = _SIGNATURE.sub("\n", _NOTICE.sub("\n", body.replace("\r\n", "\n")))
    body = body.rstrip()
    body = body[:-_TAIL] + _DEVICE.sub("", body[-_TAIL:])
    return body if body.strip() else text
