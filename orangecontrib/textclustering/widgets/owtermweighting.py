"""The Term Weighting widget."""

from dataclasses import dataclass
from functools import partial
from itertools import starmap
from typing import Any, ClassVar

import numpy as np
from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QHBoxLayout, QLabel, QSplitter
from Orange.data import Table, Variable
from Orange.widgets import gui
from Orange.widgets.settings import Setting

from ..base.arrays import largest
from ..base.memo import Memo
from ..base.progress import Progress, part
from ..clusters.spaces import Weighted
from ..tables.building import (
    TERM_MARK,
    is_corpus,
    mark_as_words,
    marked,
    new_table,
    rebuild,
    require_rows,
    taken_names,
)
from ..tables.documents import read_documents
from ..tables.preprocessed import preprocessing_of, with_terms_as_tokens
from ..tables.term_columns import term_variables
from ..tables.texts import TextSource, chosen_columns, has_prose
from ..tables.topic_trees import TableTopics
from ..tables.vectors import Counted, count_columns, count_text, holds_counts
from ..text.weighting import SCHEMES, TermWeighting, default_min_df
from ..topics import CutOff
from . import icon_path
from .common.base import Job, table_input, table_output
from .common.controls import Choice, Presets, check, form, plain_label, search_box, spin
from .common.reading import TextWidget
from .common.reports import report_settings, report_view
from .common.table_view import Column, TableView
from .common.text_view import snippet

_COUNTS = "counts"
_UNITS = {"words": "Words", "topics": "Topics"}

_UNCOUNTED = " Non-answers, empty texts and most of many copies are not counted."


@dataclass(frozen=True, eq=False)
class Result:
    counted: Counted
    weighting: TermWeighting
    vectors: Weighted
    columns: list[Column]
    description: str
    notices: tuple[str, ...]
    outputs: dict[str, Table]


def formula(scheme: str, sublinear: bool) -> str:
    """A scheme's weight of term t in document d, as markup."""
    count = "n<sub>td</sub>"
    tf = f"(1 + ln {count})" if sublinear else f"{count} / Σ<sub>k</sub> n<sub>kd</sub>"
    idf = "ln(N / N<sub>t</sub>)"
    return {"presence": "1", "tf": tf, "idf": idf, "tfidf": f"{tf} · {idf}"}[scheme]


def count(
    data: Table, choice: str, language: str, unit: str, progress: Progress
) -> tuple[Counted, list[Variable]]:
    """The terms, and the columns that their weights replace."""
    require_rows(data)
    replaced = marked(data.domain, TERM_MARK)
    has_counts = choice == _COUNTS or (unit == "words" and holds_counts(data, replaced))
    if not chosen_columns(data, choice) and (has_counts or not has_prose(data)):
        replaced = replaced or [v for v in data.domain.attributes if v.is_continuous]
        return count_columns(data, replaced), replaced
    documents = read_documents(data, choice, language)
    if unit == "words":
        return count_text(documents, progress), replaced
    found = TableTopics.find(documents, CutOff(), progress)
    counts = found.reader.count(found.documents)
    return Counted(
        found.documents, found.reader, counts, found.description, found.notices
    ), replaced


def run(
    data: Table,
    choices: tuple[str, str, str],
    weighting: TermWeighting,
    memo: Memo,
    progress: Progress,
) -> Result:
    read = partial(count, data, *choices, part(progress, 0, 0.7))
    counted, replaced = memo.once("counts", choices, read, progress)
    weighting.min_df = weighting.min_df or default_min_df(counted.counts.matrix)
    documents, vectors = counted.documents, counted.weighted(weighting).vectors
    progress(0.8)
    variables = term_variables(documents.reader, vectors, taken_names(data, replaced))
    output = rebuild(data, features=(variables, vectors.rows), dropped=replaced)
    if documents.are_prose:
        documents.source.remember(output)
    if is_corpus(output):
        before = preprocessing_of(data, TextSource(tuple(v.name for v in data.text_features)))
        with_terms_as_tokens(output, counted.counts.matrix[:, weighting.kept_], before)
    progress(0.95)
    numbers = {
        "Documents": weighting.document_frequency_[weighting.kept_],
        "Occurrences": counted.counts.matrix.sum(axis=0).A1[weighting.kept_].round().astype(int),
        "IDF": weighting.idf_[weighting.kept_],
        "Total weight": vectors.rows.sum(axis=0).A1,
    }
    columns = [Column("Term", vectors.labels, wide=True), *starmap(Column, numbers.items())]
    notices = counted.notices
    if n_empty := np.count_nonzero(vectors.rows.getnnz(axis=1) == 0):
        notices += (
            f"Documents with none of the terms will be in no cluster. There are {n_empty:,}.",
        )
    description = f"{counted.description}: {len(vectors.labels):,} terms"
    terms = mark_as_words(new_table("Terms", numbers, {"Term": vectors.labels}))
    outputs = {"data": output, "terms": terms}
    return Result(counted, weighting, vectors, columns, description, notices, outputs)


class OWTermWeighting(TextWidget):
    name = "Term Weighting"
    description = "Turn documents into weighted terms: presence, TF, IDF or TF×IDF."
    icon = icon_path("TermWeighting")
    priority = 10
    keywords = "tf-idf, bag of words, vector space"

    class Inputs:
        data = table_input("Data")

    class Outputs:
        data = table_output("Data", default=True)
        terms = table_output("Terms", dynamic=False)

    RECOMMENDED: ClassVar[dict[str, Any]] = {
        "scheme": "tfidf",
        "sublinear": True,
        "unit_length": True,
        "min_documents": 0,
        "max_percent": 100,
        "max_terms": 0,
    }
    THESIS: ClassVar[dict[str, Any]] = RECOMMENDED | {
        "scheme": "tf",
        "sublinear": False,
        "unit_length": False,
        "min_documents": 1,
    }

    unit = Setting("words")
    scheme = Setting("tfidf")
    sublinear = Setting(True)
    unit_length = Setting(True)
    min_documents = Setting(0)  # 0 is automatic
    max_percent = Setting(100)
    max_terms = Setting(0)  # 0 is all

    def __init__(self) -> None:
        super().__init__()
        self._add_controls()
        splitter = QSplitter()
        self.mainArea.layout().addWidget(splitter)
        left, right = gui.vBox(None, "Terms"), gui.vBox(None, "Weights of one document")
        self.search = search_box("Search terms…", lambda _: self._filter())
        self.terms_view = TableView(TableView.NoSelection)
        left.layout().addWidget(self.search)
        left.layout().addWidget(self.terms_view)

        self.document = 1
        self.document_spin = gui.spin(None, self, "document", 1, 1, callback=self._preview)
        self.document_text = plain_label()
        self.preview = TableView(TableView.NoSelection)
        row = QHBoxLayout()
        row.addWidget(QLabel("Row:"))
        row.addWidget(self.document_spin, 1)
        right.layout().addLayout(row)
        right.layout().addWidget(self.document_text)
        right.layout().addWidget(self.preview, 1)
        splitter.addWidget(left)
        splitter.addWidget(right)
        splitter.setSizes([440, 240])
        self.show_result()

    def _add_controls(self) -> None:
        tip = "The terms are single words, or the noun phrases that Topic Tree shows as topics."
        self.input_form.insertRow(2, "Terms:", Choice(self, "unit", _UNITS, tip))
        box = weights = form(self.controlArea, "Weights")
        tip = "The scheme turns counts into weights. Its formula is shown below."
        box.addRow("Scheme:", Choice(self, "scheme", SCHEMES, tip))
        self.formula = QLabel(textFormat=Qt.RichText, wordWrap=True)
        box.addRow(self.formula)
        tip = "A word that is repeated ten times counts about three times, not ten."
        box.addRow(check(self, "sublinear", "Use the logarithm of counts", tip))
        tip = "Long and short documents weigh the same."
        box.addRow(check(self, "unit_length", "Scale documents to unit length", tip))
        for setting in ("scheme", "sublinear"):
            self.connect_control(setting, self._show_formula)
        self._show_formula()

        box = form(self.controlArea, "Terms to keep")
        tip = "Terms in fewer documents are dropped. Automatic is 2, or 1 if texts share few words."
        control = spin(self, "min_documents", 0, 100_000, tip, lowest="Automatic")
        box.addRow("Minimum documents:", control)
        tip = "Terms that occur in more than this share of the documents are dropped."
        box.addRow("Maximum documents:", spin(self, "max_percent", 1, 100, tip, suffix=" %"))
        tip = "Only the terms with the most weight are kept. Orange's k-Means is quick with 500."
        control = spin(self, "max_terms", 0, 10**6, tip, step=100, lowest="All")
        box.addRow("Number of terms:", control)
        self.presets = Presets(self, "As in the thesis", self.THESIS)
        weights.insertRow(0, "Settings:", self.presets)
        gui.rubber(self.controlArea)

    @Inputs.data
    def set_data(self, data: Table | None) -> None:
        self.data = data

    def other_sources(self, data: Table) -> dict[str, str]:
        return {_COUNTS: "Counts in the features"} if data.domain.attributes else {}

    def job(self) -> Job | None:
        if self.data is None:
            return None
        weighting = TermWeighting(
            self.scheme,
            sublinear=self.sublinear,
            unit_length=self.unit_length,
            min_df=self.min_documents,
            max_df=self.max_percent / 100,
            max_terms=self.max_terms or None,
        )
        choice = self.source if self.source in self.controls.source.keys else ""
        return partial(run, self.data, (choice, self.language, self.unit), weighting, self.memo)

    def show_result(self) -> None:
        super().show_result()
        self.terms_view.set_columns([] if self.result is None else self.result.columns)
        if self.result is not None:
            self.document_spin.setMaximum(len(self.result.counted.documents))
        self._filter()
        self._preview()

    def _show_formula(self, _: object = None) -> None:
        self.controls.sublinear.setEnabled(self.scheme in ("tf", "tfidf"))
        self.formula.setText(
            f"<p align=center><b>weight = {formula(self.scheme, self.sublinear)}</b></p>"
            "<small>Term t occurs n<sub>td</sub> times in document d, "
            f"and in N<sub>t</sub> of all N documents.{_UNCOUNTED * self.sublinear}</small>"
        )

    def _filter(self) -> None:
        if self.result is not None:
            labels, *_, totals = (column.values for column in self.result.columns)
            query = self.search.text().strip().lower()
            order = largest(totals, len(totals))
            self.terms_view.show_only(order[[query in labels[row].lower() for row in order]])

    def _preview(self) -> None:
        self.document_text.clear()
        if self.result is None:
            self.preview.set_columns([])
            return
        counted, vectors, row = self.result.counted, self.result.vectors, self.document - 1
        counts = counted.counts.matrix[row][:, self.result.weighting.kept_]
        weights = vectors.rows[row].toarray()[0, counts.indices]
        if counted.documents.are_prose:
            self.document_text.setText(snippet(counted.documents.texts[row], 150))
        columns = [
            Column("Term", [vectors.labels[index] for index in counts.indices], wide=True),
            Column("Count", counts.data.round().astype(int)),
            Column("Weight", weights),
        ]
        self.preview.set_columns(columns, largest(weights, len(weights)))

    def send_report(self) -> None:
        if self.result is not None:
            settings = {
                "Input": self.result.description,
                "Scheme": SCHEMES[self.scheme],
                "Logarithm of counts": "yes" if self.sublinear else "no",
                "Unit length": "yes" if self.unit_length else "no",
                "Terms kept": f"in {self.result.weighting.min_df} documents to "
                f"{self.max_percent} % of them; {self.max_terms or 'all'} of those",
            }
            report_settings(self, settings)
            report_view(self, "Terms", self.terms_view)
