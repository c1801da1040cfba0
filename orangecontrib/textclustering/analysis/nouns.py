"""The words that a chart or a page has for clusters and documents."""

import re
from dataclasses import dataclass, replace

from ..clusters.bases import Base

#: What stands in quotation marks is the user's text.
_NOUN = re.compile(r'".*"|\b(cluster|document)(s?)\b', re.IGNORECASE | re.DOTALL)
#: The endings of English nouns, each in the singular and the plural.
_ENDINGS = (("ss", "sses"), ("ch", "ches"), ("ry", "ries"), ("ly", "lies"), ("", "s"))


@dataclass(frozen=True)
class Nouns:
    """Each is a singular, a plural, or both, as in "person/people". An empty one is ours."""

    cluster: str = ""
    document: str = ""

    def __call__(self, text: str) -> str:
        """Put these nouns in one of the program's own sentences."""
        return _NOUN.sub(self._replacement, text)

    def counting(self, base: Base) -> "Nouns":
        """In a study with several questions, shares are shares of respondents."""
        return self if base.question is None else replace(self, document="respondent")

    def _replacement(self, match: re.Match) -> str:
        if not match[1]:
            return match[0]
        ours = match[1].lower()
        singular, plural = _forms(getattr(self, ours).strip() or ours)
        noun = plural if match[2] else singular
        return noun[:1].upper() + noun[1:] if match[1].istitle() else noun


def _forms(noun: str) -> tuple[str, str]:
    singular, _, plural = map(str.strip, noun.partition("/"))
    if plural:
        return singular, plural
    for one, many in _ENDINGS:
        if singular.endswith(many):
            return singular.removesuffix(many) + one, singular
        if singular.endswith(one):
            break
    return singular, singular.removesuffix(one) + many
