"""Hide the e-mail addresses and telephone numbers in a text.

A table does not say which country its numbers are from, so every run of seven or more digits
counts. That hides account and patient numbers too.
"""

import regex

_EMAIL = regex.compile(
    r"(?<![\w.%+'’-])[\w.%+'’-]++(?:"
    r"(?:[@＠]\s?|\s[@＠]\s|\s?[(\[]at[)\]]\s?)(?:[\w-]+\.)+\p{L}{2,}"
    r"|[@＠](?:[\w-]+,\p{L}{2,3}\b|\p{L}[\w-]+)"  # with a slip in its domain
    r"|\s[@＠](?:[\w-]+\.)+(?:com|org|net|info|(?-i:[a-z]{2}|[A-Z]{2}))\b"  # not "hi @ann.lee"
    r")",
    regex.IGNORECASE,
)
#: Digits with the signs that people put between the parts of a telephone number.
_DIGITS = regex.compile(r"\(?[+＋]?\d(?:(?:\s++|[\p{Pd}−ー_./()（）]){0,3}\d)*")
_FEWEST_DIGITS = 7
_YEAR, _DAY = r"(?:19|20)\d\d", r"(?:[0-2]?\d|3[01])"
_DATE = regex.compile(
    rf"(?<!\S)(?:{_DAY}([-./_]){_DAY}\1{_YEAR}|{_YEAR}([-./_]){_DAY}\2{_DAY})(?![^\s.)])"
)
_YEARS = regex.compile(rf"{_YEAR}(?:\D+{_YEAR})+")
_MILLIONS = regex.compile(r"[1-9]\d?[\s.]?\d00[\s.]?000")


def mask_contacts(text: str) -> str:
    """Put "[e-mail]" and "[number]" in their places. Dates, years and round sums stay."""
    return _DIGITS.sub(_masked_number, _EMAIL.sub("[e-mail]", text))


def _masked_number(match: regex.Match[str]) -> str:
    number = match[0].removeprefix("(")
    n_digits = sum(sign.isdigit() for sign in _DATE.sub("", number))
    if n_digits < _FEWEST_DIGITS or _YEARS.fullmatch(number) or _MILLIONS.fullmatch(number):
        return match[0]
    has_open_bracket = match[0].count("(") > match[0].count(")")
    return "([number]" if has_open_bracket else "[number]"
