"""The complete phrases of a table's documents."""

from collections.abc import Iterator
from itertools import starmap

import numpy as np
from Orange.data import Table

from ..base.errors import InputError
from ..base.progress import Progress, part
from ..text.phrases import index_phrases
from ..text.pieces import BREAK
from .building import mark_as_words, new_table, select_rows
from .documents import TableDocuments

_REACH = 8  # words of context on each side


class TablePhrases:
    """What Complete Phrase Extractor finds in a table."""

    def __init__(
        self,
        documents: TableDocuments,
        min_frequency: int,
        min_words: int,
        max_words: int,
        progress: Progress,
    ) -> None:
        self.data = documents.table
        tokens = documents.tokens(part(progress, 0, 0.3))
        if not tokens.is_term.any():
            raise InputError(
                "The texts have only stop words and numbers. Check the text column and the "
                "language."
            )
        if min_words > max_words:
            raise InputError("The minimum length is above the maximum length. Change one of them.")
        index = index_phrases(tokens, min_frequency, min_words, max_words, part(progress, 0.3, 0.6))
        texts, n_documents = index.describe(part(progress, 0.6, 0.95))

        self.index = index
        self.texts = texts

        self._row_of = {text: row for row, text in enumerate(texts)}
        self.numbers = {
            "Frequency": index.frequencies,
            "Documents": n_documents,
            "Length": index.lengths,
        }
        self.description = f"{documents.description}: {len(texts):,} phrases"
        self.notices = documents.notices
        if not texts:
            self.notices += (
                "No phrase is frequent enough. Lower the minimum frequency or length.",
            )
        self.outputs = {
            "phrases": mark_as_words(new_table("Phrases", self.numbers, {"Phrase": texts}))
        }

    def rows(self, phrases: list[str]) -> list[int]:
        """Give the rows of those of some phrases that were found."""
        return [self._row_of[phrase] for phrase in phrases if phrase in self._row_of]

    def having(self, phrases: list[str]) -> Table | None:
        """Select the documents that have any of some phrases."""
        documents = self.index.documents(np.array(self.rows(phrases), int))
        return select_rows(self.data, documents)

    def contexts(self, row: int, limit: int) -> Iterator[tuple]:
        """Yield a phrase's documents, each with the words before it, its own, and those after."""
        tokens = self.index.tokens
        length = self.index.lengths[row]
        for start in self.index.occurrences(row)[:limit]:
            end = start + length
            # As far as the nearest break, which is the least of all words.
            before = np.append(tokens.words[:start][::-1][:_REACH], BREAK).argmin()
            after = np.append(tokens.words[end:][:_REACH], BREAK).argmin()
            spans = (start - before, before), (start, length), (end, after)
            yield tokens.documents_at(start), *starmap(tokens.spell, spans)
