"""The Grade Names widget."""

import secrets
from functools import partial
from html import escape

from AnyQt.QtCore import Qt
from AnyQt.QtGui import QKeyEvent
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Input, Msg

from ..analysis.grades import SCALE, Grade, GradeBook
from ..base.errors import InputError
from ..base.wording import snippet
from ..tables.grade_sheets import Item, grade_tables, read_grades, read_names
from . import icon_path
from .common.base import Job, OutputJob, table_output
from .common.controls import form, plain_label
from .common.reports import report_settings, report_view
from .common.several import SeveralInputsWidget
from .common.table_view import Column, TableView
from .common.text_view import text_view

_UNNAMED = "Unnamed "
_ALONE = "Once two graders have graded the same names, their agreement is shown here."


class OWGradeNames(SeveralInputsWidget):
    name = "Grade Names"
    description = "Grade the names of several clusterings blind, and score each method."
    icon = icon_path("GradeNames")
    priority = 120
    keywords = "evaluate, rate, labels"
    EMPTY_HINT = "Connect named clusters, for example from one or more Cluster Namers."

    class Inputs(SeveralInputsWidget.Inputs):
        grades = Input("Grades", Table)

    class Outputs:
        grades = table_output("Grades", default=True, dynamic=False)
        scores = table_output("Scores", dynamic=False)

    class Warning(SeveralInputsWidget.Warning):
        other_corpus = Msg(
            "Grades that were given on other documents are kept, but not counted. There are {}."
        )

    class Error(SeveralInputsWidget.Error):
        bad_grades = Msg("{}")

    #: Each is [corpus, name, grader, grade]. Nothing is ever removed.
    grades: list[list] = Setting([], schema_only=True)
    sketches: dict[str, list[int]] = Setting({}, schema_only=True)
    grader = Setting("", schema_only=True)
    ask_again = Setting(False, schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        # Two people who type no name must not pass for one when their grades are merged.
        self.grader = self._last_grader = self.grader or _UNNAMED + secrets.token_hex(3)
        self.book = GradeBook((Grade(*row) for row in self.grades), self.sketches)
        self.position = 0
        self._import_problem = ""

        box = form(self.controlArea, "Grader")
        box.addRow("Your name:", gui.lineEdit(None, self, "grader", callback=self._grader_changed))
        label = "Include names that others have graded"
        box.addRow(gui.checkBox(None, self, "ask_again", label, callback=lambda: self._advance(0)))
        box.addRow(
            plain_label(
                "Read the name and its documents, then press 0, 1 or 2. The arrow keys go back and "
                "forth. Names are shuffled, and their method is hidden."
            )
        )
        gui.rubber(self.controlArea)

        self.tabs = gui.tabWidget(self.mainArea)
        self.tabs.setFocusPolicy(Qt.NoFocus)
        page = gui.createTabPage(self.tabs, "Grade")
        self.count_label = plain_label()
        self.name_label = plain_label()
        self.name_label.setStyleSheet(f"font-size: {1.8 * self.font().pointSizeF():.0f}pt")
        self.documents = text_view("")
        self.documents.setFocusPolicy(Qt.NoFocus)
        for each in (self.count_label, self.name_label, self.documents):
            page.layout().addWidget(each)
        row = gui.hBox(page)
        self.buttons = [
            gui.button(
                row,
                self,
                f"{grade}  {meaning}",
                partial(self.give, grade),
                autoDefault=False,
                checkable=True,
                focusPolicy=Qt.NoFocus,
            )
            for grade, meaning in enumerate(SCALE)
        ]
        page.setFocusPolicy(Qt.StrongFocus)
        page.setFocus()

        self.view = TableView(TableView.NoSelection)
        self.agreement = plain_label()
        page = gui.createTabPage(self.tabs, "Scores (shows the methods)")
        page.layout().addWidget(self.view)
        page.layout().addWidget(self.agreement)
        self.commit.now()

    @Inputs.grades
    def set_grades(self, table: Table | None) -> None:
        self._import_problem = ""
        try:
            if table is not None:
                self._store(self.book.merged(*read_grades(table)))
        except InputError as error:
            self._import_problem = str(error)

    @property
    def items(self) -> list[Item]:
        return [] if self.result is None else self.result.items

    def job(self) -> Job | None:
        self.Error.bad_grades(self._import_problem, shown=bool(self._import_problem))
        inputs = self.linked_inputs()
        return partial(read_names, inputs) if inputs or self.grades else None

    def output_job(self) -> OutputJob:
        return partial(grade_tables, self.book.merged((), {}))

    def show_result(self) -> None:
        if self.result is not None and self.result.sketches:
            self._store(self.book.merged((), self.result.sketches))
            elsewhere = self.book.n_elsewhere(self.result.sketches)
            self.Warning.other_corpus(elsewhere, shown=bool(elsewhere))
        self.view.set_columns([])
        self._advance(0)

    def show_selection(self, view: tuple[dict, list[str]]) -> None:
        scores, agreement = view
        self.agreement.setText("\n".join(agreement) or _ALONE)
        columns = [Column(title, values) for title, values in scores.items()]
        methods = Column("Method", list(self.result.methods), wide=True)
        self.view.set_columns([methods, *columns] if columns else [])

    def give(self, grade: int) -> None:
        """Grade the name that is shown, and go on to the next that needs it."""
        if self.position < len(self.items):
            item = self.items[self.position]
            self.book.give(Grade(item.corpus, item.name, self.grader, grade))
            self._store(self.book)
            self._advance(self.position + 1)
            self.update_outputs()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text() in ("0", "1", "2") and self.tabs.currentIndex() == 0:
            if not event.isAutoRepeat():
                self.give(int(event.text()))
        elif event.key() in (Qt.Key_Left, Qt.Key_Right):
            step = -1 if event.key() == Qt.Key_Left else 1
            self.position = min(max(self.position + step, 0), len(self.items))
            self._show_item()
        else:
            super().keyPressEvent(event)

    def _waiting(self) -> list[int]:
        """The positions of the names that are still to be graded."""
        graders = [self.book.of(item.corpus, item.name) for item in self.items]
        return [
            position
            for position, known in enumerate(graders)
            if (self.grader not in known if self.ask_again else not known)
        ]

    def _advance(self, start: int) -> None:
        waiting = self._waiting()
        self.position = next(iter([p for p in waiting if p >= start] or waiting), len(self.items))
        self._show_item()

    def _show_item(self) -> None:
        item = self.items[self.position] if self.position < len(self.items) else None
        own = self.book.of(item.corpus, item.name).get(self.grader) if item else None
        for grade, button in enumerate(self.buttons):
            button.setEnabled(item is not None)
            button.setChecked(grade == own)
        left = len(self._waiting())
        if item is None:
            self.count_label.clear()
            self.name_label.setText("" if left or not self.items else "All names are graded.")
            if any(self.grader not in self.book.of(each.corpus, each.name) for each in self.items):
                hint = "To grade them yourself, tick “Include names that others have graded”."
                self.count_label.setText("" if left else hint)
            self.documents.clear()
            return
        self.count_label.setText(
            f"Name {self.position + 1} of {len(self.items)}, with {left} left to grade. "
            f"Below are {len(item.documents)} of the cluster's {item.size:,} documents."
        )
        self.name_label.setText(item.name)
        self.documents.setHtml(
            "".join(f"<p>{escape(snippet(text, 300))}</p>" for text in item.documents)
        )

    def _grader_changed(self) -> None:
        """Someone who types their name after they have started keeps their grades."""
        former = self._last_grader
        self.grader = self._last_grader = self.grader.strip() or former
        if former.startswith(_UNNAMED):
            self._store(self.book.renamed(former, self.grader))
        self.tabs.widget(0).setFocus()
        self._advance(0)
        self.update_outputs()

    def _store(self, book: GradeBook) -> None:
        self.book = book
        self.grades = [*map(list, book.grades())]
        self.sketches = book.sketches

    def send_report(self) -> None:
        if self.view.columns:
            report_view(self, "Scores of the names", self.view)
            report_settings(self, {"Agreement": self.agreement.text()})
