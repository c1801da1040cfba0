"""The ways of counting the terms of documents."""

from dataclasses import dataclass
from typing import Protocol

from ..base.progress import Progress, silent
from ..base.schema import Stored
from ..text.documents import Documents
from ..text.terms import TermCounts


class Counter(Protocol):
    def count(self, documents: Documents, progress: Progress = silent) -> TermCounts: ...


@dataclass(frozen=True)
class Words(Stored):
    """Counts the stems of words."""

    language: str

    def count(self, documents: Documents, progress: Progress = silent) -> TermCounts:
        return documents.read_as(self.language).counts(progress)


@dataclass(frozen=True)
class OwnTokens(Stored):
    """Counts the tokens that a corpus brings."""

    def count(self, documents: Documents, progress: Progress = silent) -> TermCounts:
        return documents.own_terms(progress)
