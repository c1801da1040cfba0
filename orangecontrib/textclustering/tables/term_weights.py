"""Weigh the terms of a table's documents."""

from functools import partial

import numpy as np
from Orange.data import Table, Variable

from ..base.memo import Memo
from ..base.progress import Progress, part
from ..text.weighting import TermWeighting, default_min_df
from ..topics.cutoff import CutOff
from .building import (
    TERM_MARK,
    is_corpus,
    mark_as_words,
    marked,
    new_table,
    require_rows,
    taken_names,
)
from .documents import read_documents
from .preprocessed import preprocessing_of, with_terms_as_tokens
from .term_columns import term_variables
from .texts import TextSource, chosen_columns, has_prose
from .topic_trees import TableTopics
from .vectors import Counted, count_columns, count_text, holds_counts

#: The choice of input for features that hold counts.
COUNTS = "counts"


class TermWeights:
    """What Term Weighting makes of a table.

    `choices` are the input, the language, and "words" or "topics". The `memo` keeps their counts.
    """

    def __init__(
        self,
        data: Table,
        choices: tuple[str, str, str],
        weighting: TermWeighting,
        memo: Memo,
        progress: Progress,
    ) -> None:
        count = partial(_count, data, *choices, part(progress, 0, 0.7))
        counted, replaced = memo.once("counts", choices, count, progress)
        self.min_df = weighting.min_df = weighting.min_df or default_min_df(counted.counts.matrix)
        vectors = counted.weighted(weighting).vectors
        kept = weighting.kept_
        self.documents = documents = counted.documents
        #: Those of the kept terms.
        self.labels = vectors.labels
        self.counts = counted.counts.matrix[:, kept]
        self.weights = vectors.rows
        self.numbers = {
            "Documents": weighting.document_frequency_[kept],
            "Occurrences": self.counts.sum(axis=0).A1.round().astype(int),
            "IDF": weighting.idf_[kept],
            "Total weight": self.weights.sum(axis=0).A1,
        }
        self.description = f"{counted.description}: {len(kept):,} terms"
        self.notices = counted.notices
        if n_empty := np.count_nonzero(self.weights.getnnz(axis=1) == 0):
            empty = "1 document has" if n_empty == 1 else f"{n_empty:,} documents have"
            self.notices += (f"{empty} none of the terms, and will be in no cluster.",)

        progress(0.8)
        variables = term_variables(documents.reader, vectors, taken_names(data, replaced))
        output = documents.output(features=(variables, self.weights), dropped=replaced)
        if is_corpus(output):
            before = preprocessing_of(data, TextSource(tuple(v.name for v in data.text_features)))
            with_terms_as_tokens(output, self.counts, before)
        progress(0.95)
        terms = mark_as_words(new_table("Terms", self.numbers, {"Term": self.labels}))
        self.outputs = {"data": output, "terms": terms}


def _count(
    data: Table, choice: str, language: str, unit: str, progress: Progress
) -> tuple[Counted, list[Variable]]:
    """Count the terms, and give the columns that their weights replace."""
    require_rows(data)
    replaced = marked(data.domain, TERM_MARK)
    has_counts = choice == COUNTS or (unit == "words" and holds_counts(data, replaced))
    if not chosen_columns(data, choice) and (has_counts or not has_prose(data)):
        replaced = replaced or [v for v in data.domain.attributes if v.is_continuous]
        return count_columns(data, replaced), replaced
    documents = read_documents(data, choice, language)
    if unit == "words":
        return count_text(documents, progress), replaced
    found = TableTopics.find(documents, CutOff(), progress)
    counts = found.reader.count(found.documents)
    counted = Counted(found.documents, found.reader, counts, found.description, found.notices)
    return counted, replaced
