"""The documents, and all that follows from their texts alone."""

import hashlib
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property
from itertools import chain
from typing import Any, Self, TypeAlias
from weakref import WeakValueDictionary

import numpy as np
import pandas as pd

from ..base.arrays import Ints, Rows
from ..base.errors import InputError
from ..base.limits import check_texts
from ..base.memo import Memo, Value
from ..base.progress import Progress, silent
from . import TermCounts, Tokens, count_terms, tokenize
from .study import Questions

_MEMOS: WeakValueDictionary[tuple[str, ...], Memo] = WeakValueDictionary()


def digest(text: str) -> bytes:
    """Eight bytes that stand for a text in any process, even after saving has trimmed it."""
    if "  " in text or not text.isprintable():  # most texts have only single, plain spaces
        text = " ".join(text.split())
    return hashlib.blake2b(text.strip().encode(errors="replace"), digest_size=8).digest()


def folded(text: str) -> str:
    """Give a text in one form for all its capitals and all encodings of its accents."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).casefold())


def keys_of(texts: Iterable[str]) -> Ints:
    """Give the first 48 bits of the digest of each text."""
    return (np.frombuffer(b"".join(map(digest, texts)), ">u8") >> 16).astype(np.int64)


class Documents:
    """Texts, with their tokens, terms and keys, each made when it is first asked for.

    Equal texts share all that for as long as one of their `Documents` lives, and so a chain of
    widgets computes it once.

    Parameters
    ----------
    texts : iterable of str
        Anything but a string among them is an empty text.
    language : str
        An ISO 639-1 code.
    fixed : bool
        Whether to keep to that language, even if the texts are plainly in another.
    questions : Questions, optional
        Which question each text answers, and who wrote it. `Documents.of` works that out.
    """

    #: False for measurements, whose texts only list their values.
    are_prose = True
    #: The name of the column that the texts are in, if they come from a table.
    column = ""

    def __init__(
        self,
        texts: Iterable[str],
        language: str = "en",
        *,
        fixed: bool = False,
        questions: Questions | None = None,
    ) -> None:
        self.questions = questions
        self.texts: Sequence[str] = [t if isinstance(t, str) else "" for t in check_texts(texts)]
        self.stated = language
        self.fixed = fixed

    @staticmethod
    def of(texts: "Texts", language: str = "en") -> "Documents":
        """Lets every public function take plain texts, or the answers to each of some questions."""
        if isinstance(texts, pd.Series) and isinstance(texts.name, str):
            texts = texts.to_frame()
        if not isinstance(texts, Mapping | pd.DataFrame):
            return texts if isinstance(texts, Documents) else Documents(texts, language)
        columns = {str(name): check_texts(answers) for name, answers in texts.items()}
        if len(columns) < len(texts.keys()):
            raise InputError("Each question needs a name of its own.")
        if len(lengths := set(map(len, columns.values()))) != 1:
            raise InputError("Give each question an answer for every respondent, be it empty.")
        questions = Questions.of(list(columns), lengths.pop()) if len(columns) > 1 else None
        answers = chain.from_iterable(zip(*columns.values(), strict=True))
        documents = Documents(answers, language, questions=questions)
        documents.column = "" if questions else next(iter(columns))
        return documents

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def language(self) -> str:
        """The code of the language that the texts are read as."""
        return self.stated if self.fixed else self.all_tokens().language.code

    @property
    def notices(self) -> tuple[str, ...]:
        """What a user should be told about how the texts are read."""
        return self.all_tokens().notices

    @property
    def keys(self) -> Ints:
        """A number for each text, whatever its case, its spacing and the form of its accents."""
        return self._memo.once("keys", None, lambda: keys_of(map(folded, self.texts)))

    def all_tokens(self, progress: Progress = silent) -> Tokens:
        def make() -> Tokens:
            return tokenize(self.texts, self.stated, progress, detect=not self.fixed)

        return self._memo.once(("tokens", self.fixed), self.stated, make, progress)

    def ignored(self, progress: Progress = silent) -> frozenset[str]:
        """Stems that count as stop words in phrases and names."""
        return frozenset()

    def tokens(self, progress: Progress = silent) -> Tokens:
        """For phrases and names: with the ignored words and any speakers as stop words."""
        tokens = self.all_tokens(progress)
        ignored = self.ignored(progress) | tokens.speakers
        if not ignored:
            return tokens
        key = tokens, ignored
        return self._memo.once("ignoring", key, lambda: tokens.with_stop_words(ignored))

    def counts(self, progress: Progress = silent) -> TermCounts:
        """How often each document has each term."""
        tokens = self.all_tokens(progress)
        progress(1)
        return self._memo.once("counts", self.language, lambda: count_terms(tokens), progress)

    @property
    def rare_terms(self) -> frozenset[str]:
        """See `TermCounts.rare_terms`. For passages, it is their documents that count."""
        return self.counts().rare_terms

    @property
    def owners(self) -> Ints:
        """(texts,) the row of the document that each text is, or is a passage of."""
        return np.arange(len(self))

    def spans(self, rows: Sequence[int]) -> list[tuple[int, int]]:
        """Give the start and end of each of some documents' texts, or of their passages."""
        return [(0, len(self.texts[row])) for row in rows]

    def read(self, rows: Ints, progress: Progress = silent) -> list[str]:
        """Give the texts of some rows."""
        return [self.texts[row] for row in rows.tolist()]

    def sections(self) -> tuple[Sequence[Sequence[str]], int | None, Any]:
        """The parts of each text, which part is the title, and any tags that came with them."""
        return [[text] for text in self.texts], None, None

    def columns(self, names: Sequence[str]) -> Rows:
        """Numbers that came with the documents, as they do in a table."""
        raise InputError("These clusters were made from a table's columns, not from texts alone.")

    def own_terms(self, progress: Progress = silent) -> TermCounts:
        """Tokens that came with the documents, as they do in a preprocessed corpus."""
        raise InputError("These clusters were made after Preprocess Text, and need the same first.")

    def like(self, texts: Sequence[str]) -> "Documents":
        """Other texts, which get whatever came with these."""
        return Documents(texts)

    def read_as(self, language: str) -> Self:
        """The same texts, read just as a fitted model has read its own."""
        other = copy(self)
        other._memo = self._memo
        other.texts = self.texts
        stated, tokens = self._memo.kept.get(("tokens", self.fixed), (None, None))
        if stated != self.stated or tokens.language.code != language:
            other.stated = language
            other.fixed = True
        return other

    def once(self, slot: str, key: object, make: Callable[[], Value], progress: Progress) -> Value:
        """Keep what follows from the texts and a `key`, for the later widgets of a chain too."""
        return self._memo.once(slot, key, make, progress)

    @cached_property
    def _memo(self) -> Memo:
        return _MEMOS.setdefault(tuple(self.texts), Memo())

    def __getstate__(self) -> dict:
        return {name: value for name, value in vars(self).items() if not name.endswith("_memo")}


#: What the public functions take.
#: Texts, or by the name of each question the answers of the same respondents.
Texts: TypeAlias = Iterable[str] | Mapping[str, Iterable[str]] | pd.DataFrame | Documents
