"""The base of the widgets that score clusterings: their truth, their inputs and their caveats."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QApplication, QComboBox, QHBoxLayout, QLabel, QPushButton
from Orange.widgets.settings import Setting

from ...analysis.markup import Cells, as_latex, as_markdown
from ...tables.inputs import NONE, Input, cluster_column_choices
from .controls import Choice, form
from .several import SeveralInputsWidget
from .table_view import TableView

_USUAL = {"": "Automatic", NONE: "None"}


class ScoringWidget(SeveralInputsWidget, openclass=True):
    """Its result has the `inputs`, and those of them whose clusters were `scored`."""

    truth = Setting("", schema_only=True)
    #: The chosen column of clusters, by the name of its input.
    columns: dict[str, str] = Setting({}, schema_only=True)

    def truth_choice(self) -> Choice:
        tip = "A class, yes/no columns, or a column of labels such as grain;wheat."
        return Choice(self, "truth", _USUAL, tip)

    def add_column_choices(self, title: str) -> None:
        """Add the box that has a choice of columns for each input."""
        self._column_form = form(self.controlArea, title)
        #: By the name of the input.
        self.column_choices: dict[str, QComboBox] = {}

    def linked_inputs(self) -> list[Input]:
        return [
            replace(each, truth_title=self.truth, column=self.columns.get(each.name, ""))
            for each in super().linked_inputs()
        ]

    def handleNewSignals(self) -> None:
        self._list_inputs()
        super().handleNewSignals()

    def input_renamed(self) -> None:
        """A choice stays with its input. A result is called by the new name."""
        former = list(self.column_choices)
        names = [each.name for each in self.linked_inputs()]
        renamed = {old: new for old, new in zip(former, names, strict=False) if old != new}
        self.columns = {renamed.get(name, name): column for name, column in self.columns.items()}
        self._list_inputs()
        if renamed.keys() & ([own.name for own in self.result.scored] if self.result else former):
            self.commit.deferred()

    def show_inputs(self) -> None:
        """Offer what the result has found in the inputs, and say what Automatic has taken."""
        inputs = self.result.inputs
        self.controls.truth.set_items(_USUAL | {t: t for each in inputs for t in each.labels})
        for each, combo in zip(inputs, self.column_choices.values(), strict=False):
            read = each.result.title if each in self.result.scored else "none"
            combo.setItemText(0, "Automatic" if each.column else f"Automatic: {read}")
            for columns in each.clusterings:
                if combo.findData(columns.title) < 0:
                    combo.addItem(columns.title, columns.title)

    def with_warnings(self, caption: str) -> str:
        """Add the warnings that the window shows to the caption of a table or a figure."""
        return " ".join([caption, *map(str, self.Warning.active)]).replace("\n", " ")

    def copy_buttons(self, view: TableView, caption: Callable[[], str]) -> QHBoxLayout:
        """Make the buttons that copy a view as it is sorted, with a caption below it."""
        layout = QHBoxLayout()
        layout.addWidget(QLabel("Copy as:"))
        for title, as_text in (("LaTeX", as_latex), ("Markdown", as_markdown)):
            copy = partial(_copy, view, as_text, caption)
            layout.addWidget(QPushButton(title, autoDefault=False, clicked=copy))
        return layout

    def _list_inputs(self) -> None:
        while self._column_form.rowCount():
            self._column_form.removeRow(0)
        self.column_choices = {}
        for each in self.linked_inputs():
            combo = QComboBox(toolTip="The column with the clusters, in which -1 means none.")
            combo.setSizeAdjustPolicy(QComboBox.AdjustToMinimumContentsLengthWithIcon)
            for key in dict.fromkeys([*_USUAL, *cluster_column_choices(each.data), each.column]):
                combo.addItem(_USUAL.get(key, key), key)
            combo.setCurrentIndex(combo.findData(each.column))
            combo.activated.connect(partial(self._column_chosen, each.name))
            self._column_form.addRow(
                QLabel(f"{each.name}:", textFormat=Qt.PlainText, wordWrap=True), combo
            )
            self.column_choices[each.name] = combo

    def _column_chosen(self, name: str, index: int) -> None:
        columns = self.columns | {name: self.column_choices[name].itemData(index)}
        self.columns = {name: column for name, column in columns.items() if column}
        self.setting_changed()


def _copy(
    view: TableView, as_text: Callable[[Cells, str], str], caption: Callable[[], str], *_: object
) -> None:
    if view.columns:
        rows = [
            [(each.text(row), each.bold is not None and each.bold[row]) for each in view.columns]
            for row in view.shown_rows
        ]
        headings = [(column.title, False) for column in view.columns]
        QApplication.clipboard().setText(as_text([headings, *rows], caption()))
