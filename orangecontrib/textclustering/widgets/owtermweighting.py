"""The Term Weighting widget."""

from functools import partial
from itertools import starmap

from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QLabel
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting

from ..base.arrays import largest
from ..base.wording import snippet
from ..tables.term_weights import COUNTS, TermWeights
from ..text.weighting import SCHEMES, TermWeighting
from . import icon_path
from .common.base import Job, table_output
from .common.controls import Choice, Presets, check, form, plain_label, search_box, spin, splitter
from .common.reading import TextWidget
from .common.reports import report_view
from .common.table_view import Column, TableView

_UNITS = {"words": "Words", "topics": "Topics"}

_THESIS = {
    "scheme": "tf",
    "sublinear": False,
    "unit_length": False,
    "min_documents": 1,
    "max_percent": 100,
    "max_terms": 0,
}
_UNCOUNTED = " Non-answers, empty texts and most of many copies are not counted."


def formula(scheme: str, sublinear: bool) -> str:
    """A scheme's weight of term t in document d, as markup."""
    count = "n<sub>td</sub>"
    tf = f"(1 + ln {count})" if sublinear else f"{count} / Σ<sub>k</sub> n<sub>kd</sub>"
    idf = "ln(N / N<sub>t</sub>)"
    return {"presence": "1", "tf": tf, "idf": idf, "tfidf": f"{tf} · {idf}"}[scheme]


class OWTermWeighting(TextWidget):
    name = "Term Weighting"
    description = "Turn documents into weighted terms: presence, TF, IDF or TF×IDF."
    icon = icon_path("TermWeighting")
    priority = 10
    keywords = "tf-idf, bag of words, vector space"

    class Outputs:
        data = table_output("Data", default=True)
        terms = table_output("Terms", dynamic=False)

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
        left = gui.vBox(None, "Terms")
        right = gui.vBox(None, "Weights of one document")
        self.mainArea.layout().addWidget(splitter(Qt.Horizontal, {left: 440, right: 240}))
        self.terms_view = TableView(TableView.NoSelection)
        self.search = search_box("Search terms…", self.terms_view.search)
        left.layout().addWidget(self.search)
        left.layout().addWidget(self.terms_view)

        self.document = 1
        self.document_spin = gui.spin(
            right, self, "document", 1, 1, label="Row:", callback=self._preview
        )
        self.document_text = plain_label()
        self.preview = TableView(TableView.NoSelection)
        right.layout().addWidget(self.document_text)
        right.layout().addWidget(self.preview, 1)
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
        self.presets = Presets(self, weights, _THESIS)
        gui.rubber(self.controlArea)

    def other_sources(self, data: Table) -> dict[str, str]:
        return {COUNTS: "Counts in the features"} if data.domain.attributes else {}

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
        return partial(
            TermWeights, self.data, (choice, self.language, self.unit), weighting, self.memo
        )

    def show_result(self) -> None:
        super().show_result()
        if self.result is None:
            self.terms_view.set_columns([])
        else:
            numbers = self.result.numbers
            terms = Column("Term", self.result.labels, wide=True)
            order = largest(numbers["Total weight"])
            self.terms_view.set_columns([terms, *starmap(Column, numbers.items())], order)
            self.document_spin.setMaximum(len(self.result.documents))
        self._preview()

    def _show_formula(self, _: object = None) -> None:
        self.controls.sublinear.setEnabled(self.scheme in ("tf", "tfidf"))
        uncounted = _UNCOUNTED if self.sublinear else ""
        self.formula.setText(
            f"<p align=center><b>weight = {formula(self.scheme, self.sublinear)}</b></p>"
            "<small>Term t occurs n<sub>td</sub> times in document d, "
            f"and in N<sub>t</sub> of all N documents.{uncounted}</small>"
        )

    def _preview(self) -> None:
        self.document_text.clear()
        found = self.result
        if found is None:
            self.preview.set_columns([])
            return
        row = self.document - 1
        counts = found.counts[row]
        weights = found.weights[row].toarray()[0, counts.indices]
        if found.documents.are_prose:
            self.document_text.setText(snippet(found.documents.texts[row], 150))
        columns = [
            Column("Term", [found.labels[index] for index in counts.indices], wide=True),
            Column("Count", counts.data.round().astype(int)),
            Column("Weight", weights),
        ]
        self.preview.set_columns(columns, largest(weights))

    def report_result(self) -> None:
        self.report_input(
            {
                "Scheme": SCHEMES[self.scheme],
                "Logarithm of counts": "yes" if self.sublinear else "no",
                "Unit length": "yes" if self.unit_length else "no",
                "Terms kept": f"in {self.result.min_df} documents to "
                f"{self.max_percent} % of them; {self.max_terms or 'all'} of those",
            }
        )
        report_view(self, "Terms", self.terms_view)
