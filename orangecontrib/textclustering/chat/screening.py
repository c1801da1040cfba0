"""Check what a language model has written against the texts that it has read.

Its words are stored and shown to clients. So they may not give a person away, copy a text, or have
a figure or a quotation that the model made up.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import regex

from ..base.schema import Stored
from ..text import find_words, split_sentences
from ..text.documents import Documents, keys_of
from ..text.masking import mask_contacts
from ..text.tagging import is_common_english_word

#: Stands wherever a summary is shown.
WRITTEN_BY_MODEL = "Summary by a language model"
_COPIED = 8  # so many words in a row are not the model's own
_QUOTATION = regex.compile(
    r'["“”„«»「『]\s*([^"“”„«»「」『』]+?)\s*["”“»«」』]|(?<!\w)[\'‘](\S.*?\S)[\'’](?!\w)'
)
#: Stands for a quotation. It cannot be in a reply, which has only printable signs.
_MARK = "\ue000"
_SMALL_NUMBER = "(?:one|two|three|four|five|six|seven|eight|nine|ten)"
_FIGURE = regex.compile(
    r"\S*\d\S*|%|\b(?:per ?cent|half|thirds?|quarters?|fifths?|tenths?|dozens?|hundreds?"
    r"|eleven|twelve|(?:twen|thir|fou?r|fif|six|seven|eigh|nine)(?:ty|teen)"
    rf"|{_SMALL_NUMBER} (?:out of|in) {_SMALL_NUMBER})\b",
    regex.IGNORECASE,
)
_CAPITALISED = regex.compile(r"(?<=[\p{L},] )\p{Lu}\p{Ll}+")


@dataclass(frozen=True)
class Summary(Stored):
    """What a model says of a cluster. It holds no text of a document."""

    #: With a mark in the place of each quotation.
    text: str
    #: For each mark, the key of the exact text that is quoted, and the start and the end in it.
    quotations: tuple[tuple[int, int, int], ...] = ()

    def shown(self, texts_by_key: Mapping[int, str]) -> str:
        """Fill in the quotations. One whose text is not at hand becomes "…"."""
        text = self.text
        for key, start, end in self.quotations:
            words = " ".join(texts_by_key.get(key, "").split())[start:end]
            text = text.replace(_MARK, f"“{words or '…'}”", 1)
        return text


class Screen:
    """Knows the `shown` examples, which come from some documents."""

    def __init__(self, documents: Documents, shown: Sequence[str]) -> None:
        self._documents = documents
        self._language = documents.all_tokens().language
        text = "\n".join(shown)
        capitalised = set(_CAPITALISED.findall(text))
        words = find_words(text, self._language)
        self._capitalised = {stem for start, end, stem in words if text[start:end] in capitalised}
        self._runs = set(_runs([stem for *_, stem in words]))
        self._rare = documents.rare_terms

    def allows(self, text: str) -> bool:
        """Refuse a rare word that may be a person's name, contact details, and a copied passage."""
        stems = [stem for *_, stem in find_words(text, self._language)]
        is_own = not self._may_name_somebody(text) and self._runs.isdisjoint(_runs(stems))
        return is_own and mask_contacts(text) == text

    def allows_name(self, name: str) -> bool:
        """Also refuse a name with a share or a quotation, which nothing would check."""
        return self.allows(name) and "%" not in name and not _QUOTATION.search(name)

    def summary(self, text: str, rows: Sequence[int]) -> Summary:
        """Keep the sentences that are allowed, have no figure, and quote only some `rows`."""
        sources = [" ".join(self._documents.texts[row].split()) for row in rows]
        places = (self._find(a or b, sources) for a, b in _QUOTATION.findall(text))
        sentences = []
        quotations: list[tuple[int, int, int]] = []
        for sentence in split_sentences(_QUOTATION.sub(_MARK, text), self._language):
            own = [next(places) for _ in range(sentence.count(_MARK))]
            # "COVID-19" and "111" are no figures if the texts are about them.
            figures = (each.strip(".,;:()") for each in _FIGURE.findall(sentence))
            has_figure = any(not self._is_term(figure, sources) for figure in figures)
            if all(own) and not has_figure and self.allows(sentence):
                sentences.append(sentence)
                quotations += filter(None, own)
        return Summary(" ".join(sentences), tuple(quotations))

    def _may_name_somebody(self, text: str) -> bool:
        """Any rare word of the documents counts, since a chat assistant recalls earlier prompts."""
        is_english = self._documents.language == "en"
        return any(
            stem in self._capitalised
            or (is_english and not is_common_english_word(text[start:end]))
            for start, end, stem in find_words(text, self._language)
            if stem in self._rare
        )

    def _is_term(self, figure: str, sources: Sequence[str]) -> bool:
        if "%" in figure or not regex.search(r"\d", figure):
            return False
        pattern = regex.compile(rf"(?<![\w.,]){regex.escape(figure)}(?![.,]?\w)", regex.IGNORECASE)
        return sum(bool(pattern.search(text)) for text in sources) >= 2 and len(figure) > 2

    def _find(self, quotation: str, sources: Sequence[str]) -> tuple[int, int, int] | None:
        words = quotation.strip(" .,;!?…")
        pattern = regex.sub(r"['’]", "['’]", regex.escape(words))
        pattern = rf"(?w)\b{pattern}\b"  # "helpful" is no quotation of "unhelpful"
        if words and not self._may_name_somebody(words):
            for text in sources:
                if match := regex.search(pattern, text, regex.IGNORECASE):
                    return int(keys_of([text])[0]), match.start(), match.end()
        return None


def _runs(stems: list[str]) -> Iterator[tuple[str, ...]]:
    return (tuple(stems[at : at + _COPIED]) for at in range(len(stems) - _COPIED + 1))
