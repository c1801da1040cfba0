"""The Import Texts widget."""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from AnyQt.QtWidgets import QFileDialog, QHBoxLayout, QLineEdit, QPushButton
from Orange.data import (
    ContinuousVariable,
    DiscreteVariable,
    StringVariable,
    Table,
    TimeVariable,
    Variable,
)
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from orangewidget.utils.filedialogs import RecentPath

from ..base.errors import InputError
from ..base.memo import Memo
from ..base.progress import part
from ..datasets import shipped_file
from ..files.headings import MOST_HEADING_ROWS
from ..files.missing import as_code
from ..files.reading import TEXT_ENDINGS, file_kind
from ..files.values import COMMA, DAY_FIRST, MONTH_FIRST, POINT
from ..files.workbooks import WORKBOOK_ENDINGS
from ..tables.building import column, strings
from ..tables.column_types import CATEGORY, STRING, ColumnChoice
from ..tables.files import OpenFile
from ..tables.own_cells import in_file_order
from ..tables.texts import LABEL, choose_text, text_columns, with_text
from . import icon_path
from .common.base import Job, TaskProgress, ThreadedWidget, table_output
from .common.controls import Choice, form, plain_label, spin
from .common.reports import report_settings
from .common.table_view import Column, TableView, plain_tooltip

_AUTOMATIC = {"": "Automatic"}
_ENCODINGS = _AUTOMATIC | {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European (Windows-1252)",
    "mac-roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
    "cp1250": "Central European (Windows-1250)",
    "iso8859-2": "Central European (ISO 8859-2)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1251": "Cyrillic (Windows-1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1258": "Vietnamese (Windows-1258)",
    "cp874": "Thai (Windows-874)",
    "gb18030": "Simplified Chinese (GB 18030)",
    "cp950": "Traditional Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (EUC-KR)",
}
_TYPES = _AUTOMATIC | {
    STRING: "Text",
    CATEGORY: "Category",
    POINT: "Number (1,234.5)",
    COMMA: "Number (1.234,5)",
    DAY_FIRST: "Date (31/01/2025)",
    MONTH_FIRST: "Date (01/31/2025)",
}
_TYPE_NAMES = {
    StringVariable: "text",
    DiscreteVariable: "category",
    ContinuousVariable: "number",
    TimeVariable: "date",
}
_PATTERNS = " ".join(f"*{ending}" for ending in (*WORKBOOK_ENDINGS, *TEXT_ENDINGS, ".tab"))
_PREVIEW_ROWS, _PREVIEW_COLUMNS, _PREVIEW_CHARACTERS = 200, 300, 1000


@dataclass(frozen=True)
class Choices:
    """What the user has set. An empty string and None stand for automatic."""

    sheet: str
    heading_rows: int | None
    encoding: str
    text: str
    columns: dict[str, ColumnChoice]


@dataclass(frozen=True, eq=False)
class Reading:
    """The table, and what the widget shows of it."""

    preview: list[Column]
    #: The place of the text among the preview's columns.
    text_place: int
    #: What was read, and how.
    facts: dict[str, str]
    notices: tuple[str, ...]
    outputs: dict[str, Table]


def run(path: Path, choices: Choices, memo: Memo, progress: TaskProgress) -> Reading:
    """The choices that the file allows are reported early, so that a wrong one can be put right."""
    read = partial(OpenFile.read, path, choices.encoding, part(progress, 0, 0.5))
    file = memo.once("file", (path, choices.encoding), read, progress)
    progress.report({"sheet": [sheet.name for sheet in file.sheets]})
    step = part(progress, 0.5, 0.95)
    imported = file.imported(choices.sheet, choices.heading_rows, choices.columns, step)
    table = imported.table
    notices = imported.notices
    candidates = set(text_columns(table.domain))
    texts = [variable.name for variable in in_file_order(table) if variable in candidates]
    progress.report({"text": texts, "column": imported.missing_codes})

    try:
        names = choose_text(table, [choices.text] if choices.text else []).columns
        table = with_text(table, names)
    except InputError as error:
        if choices.text:
            raise
        names = ()
        notices += (str(error),)
    shown = in_file_order(table)[:_PREVIEW_COLUMNS]
    head = table[:_PREVIEW_ROWS]
    preview = [
        _preview_column(head, each, each.name in names, imported.missing_codes.get(each.name))
        for each in shown
    ]
    place = next((n for n, variable in enumerate(shown) if variable.name in names[-1:]), 0)
    facts = {
        "Sheet": imported.sheet,
        "Encoding": imported.encoding,
        "Heading rows": imported.heading_rows,
        "Text": " + ".join(names),
        "Rows": f"{len(table):,}",
    }
    known = {name: str(fact) for name, fact in facts.items() if fact not in ("", None)}
    return Reading(preview, place, known, notices, {"data": table})


def _preview_column(
    head: Table, variable: Variable, is_text: bool, codes: list[str] | None
) -> Column:
    kind = "the text to cluster" if is_text else _TYPE_NAMES[type(variable)]
    missing = f"\nmissing: {', '.join(codes)}" if codes else ""
    return Column(
        f"{variable.name}\n({kind}){missing}",
        [" ".join(cell[:_PREVIEW_CHARACTERS].split()) for cell in strings(head, variable)],
        order=None if variable.is_string else column(head, variable),
        tip=str(variable.attributes.get(LABEL, variable.name)),
    )


class OWImportTexts(ThreadedWidget):
    name = "Import Texts"
    description = "Read a spreadsheet or a CSV file of texts, such as the answers to a survey."
    icon = icon_path("ImportTexts")
    priority = 45
    keywords = "file, open, load, csv, excel, xlsx, survey, qualtrics, surveymonkey"
    EMPTY_HINT = "Press Open… and choose a spreadsheet or a CSV file with texts."

    class Outputs:
        data = table_output("Data")

    VIEW_SETTINGS = (*ThreadedWidget.VIEW_SETTINGS, "relative_path")

    path = Setting("", schema_only=True)
    #: From the workflow's folder, if the file is in or under it.
    relative_path = Setting("", schema_only=True)
    sheet = Setting("", schema_only=True)
    #: -1 is automatic.
    heading_rows = Setting(-1, schema_only=True)
    encoding = Setting("", schema_only=True)
    text = Setting("", schema_only=True)
    #: By the names of the columns that the user has changed, the fields of a `ColumnChoice`.
    column_choices: dict[str, dict] = Setting({}, schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.input_summaries = {}
        #: The column whose type and codes are shown, and that type.
        self.column = self.column_type = ""
        #: The codes with which each column was last read.
        self._codes: dict[str, list[str]] = {}
        self.open_button = QPushButton("Open…", autoDefault=False, clicked=self._ask_for_file)
        self.reload_button = QPushButton("Reload", autoDefault=False, clicked=self.reload)
        buttons = QHBoxLayout()
        buttons.addWidget(self.open_button)
        buttons.addWidget(self.reload_button)
        self.file_label = plain_label()
        box = form(self.controlArea, "File")
        box.addRow(buttons)
        box.addRow(self.file_label)

        box = form(self.controlArea, "Reading")
        tip = "Automatic takes the sheet with the most text."
        box.addRow("Sheet:", Choice(self, "sheet", _AUTOMATIC, tip))
        tip = "This many rows stand above the data. Titles count, and empty rows do not."
        box.addRow(
            "Heading rows:",
            spin(self, "heading_rows", -1, MOST_HEADING_ROWS, tip, lowest="Automatic"),
        )
        tip = "Choose another encoding if the preview has wrong letters."
        box.addRow("Encoding:", Choice(self, "encoding", _ENCODINGS, tip))
        tip = "The next widgets read this column. Automatic takes the one with the most text."
        box.addRow("Text column:", Choice(self, "text", _AUTOMATIC, tip))
        self.note = plain_label()
        box.addRow(self.note)

        box = form(self.controlArea, "Columns")
        tip = "Choose a column here, or click it in the preview."
        box.addRow("Column:", Choice(self, "column", {}, tip, self._show_column))
        tip = "Choose the type if the column was kept as it is written, or was misread."
        box.addRow("Type:", Choice(self, "column_type", _TYPES, tip, self._type_chosen))
        tip = "Cells with these codes are gaps. Put commas between the codes, as in: -99, 98"
        self.codes_edit = QLineEdit(toolTip=tip, placeholderText="No codes")
        self.codes_edit.editingFinished.connect(self._codes_typed)
        box.addRow("Missing:", self.codes_edit)
        self.column_box = box.parentWidget()
        gui.rubber(self.controlArea)

        self.view = TableView(TableView.NoSelection)
        self.view.horizontalHeader().setStretchLastSection(True)
        self.view.clicked.connect(lambda index: self._select_column(index.column()))
        self.view.horizontalHeader().sectionClicked.connect(self._select_column)
        self.caption = plain_label(f"The preview shows the first {_PREVIEW_ROWS} rows.")
        self.mainArea.layout().addWidget(self.view, 1)
        self.mainArea.layout().addWidget(self.caption)
        self._show_column()
        if self.path:
            self._find_file()
        self.commit.now()

    def open_file(self, path: str) -> None:
        """Read another file, with every choice back on automatic."""
        self._set_path(path)
        self.sheet = self.encoding = self.text = ""
        self.heading_rows = -1
        self.column_choices = {}
        self.on_partial_result({"sheet": [], "text": [], "column": {}})
        self.reload()

    def reload(self) -> None:
        self.memo = Memo()
        self.commit.now()

    def workflowEnvChanged(self, key: str, value: Any, oldvalue: Any) -> None:
        """The workflow is being saved in another folder."""
        if key == "basedir" and self.path:
            self._set_path(self.path)

    def job(self) -> Job | None:
        if not self.path:
            return None
        heading_rows = None if self.heading_rows < 0 else self.heading_rows
        columns = {name: ColumnChoice(**own) for name, own in self.column_choices.items()}
        choices = Choices(self.sheet, heading_rows, self.encoding, self.text, columns)
        return partial(run, Path(self.path), choices, self.memo)

    def on_partial_result(self, result: dict[str, Any]) -> None:
        """Offer the file's sheets or columns. A chosen one that is gone stays in sight."""
        for setting in result.keys() - {"column"}:
            offered = filter(None, [*result[setting], getattr(self, setting)])
            getattr(self.controls, setting).set_items(_AUTOMATIC | {name: name for name in offered})
        if "column" in result:
            self._codes = result["column"]
            self.controls.column.set_items({name: name for name in self._codes})
            self.column = self.controls.column.currentText()
            self._show_column()

    def show_result(self) -> None:
        kind = file_kind(Path(self.path)) if self.path else ""
        self.file_label.setText(Path(self.path).name or "No file is open.")
        self.file_label.setToolTip(plain_tooltip(self.path))
        self.reload_button.setEnabled(bool(self.path))
        self.controls.sheet.setEnabled(kind == "workbook")
        self.controls.encoding.setEnabled(kind == "text")
        self.controls.heading_rows.setEnabled(kind in ("workbook", "text"))
        self.controls.text.setEnabled(bool(self.path))
        facts = self.result.facts if self.result else {}
        self.note.setText("\n".join(f"{name}: {fact}" for name, fact in facts.items()))
        self.view.set_columns(self.result.preview if self.result else [])
        self.caption.setVisible(len(self.view.shown_rows) == _PREVIEW_ROWS)
        self._scroll()

    def showEvent(self, event: Any) -> None:
        super().showEvent(event)
        self._scroll()

    def send_report(self) -> None:
        if self.result is not None:
            report_settings(self, {"File": Path(self.path).name} | self.result.facts)

    def _scroll(self) -> None:
        """Show the column that was just changed, or else the text, which may be far right."""
        if self.result is not None:
            is_changed = self.column in self.column_choices
            place = self.controls.column.currentIndex() if is_changed else self.result.text_place
            self.view.scrollTo(self.view.model().index(0, place))

    def _select_column(self, place: int) -> None:
        self.column = self.controls.column.itemText(place)
        self._show_column()

    def _show_column(self) -> None:
        own = self.column_choices.get(self.column, {})
        self.column_box.setEnabled(bool(self._codes))
        self.column_type = own.get("kind", "")
        self.codes_edit.setText(
            ", ".join(own.get("missing_codes", self._codes.get(self.column, [])))
        )

    def _type_chosen(self) -> None:
        self._change_column(kind=self.column_type)

    def _codes_typed(self) -> None:
        if self.codes_edit.isModified():
            self.codes_edit.setModified(False)
            codes = map(str.strip, re.split("[,;]", self.codes_edit.text()))
            self._change_column(missing_codes=[as_code(code) for code in codes if code])

    def _change_column(self, **fields: Any) -> None:
        own = self.column_choices.pop(self.column, {}) | fields
        if ColumnChoice(**own) != ColumnChoice():
            self.column_choices[self.column] = own
        self.setting_changed()

    def _ask_for_file(self) -> None:
        start = self.path if self.path and not shipped_file(self.path) else self.dialog_path()
        kinds = f"Spreadsheets and text files ({_PATTERNS});;All files (*)"
        if path := QFileDialog.getOpenFileName(self, "Import Texts", start, kinds)[0]:
            self.open_file(path)

    def _find_file(self) -> None:
        """Look for the file as Orange's File widget does, since the workflow may have moved."""
        stored = RecentPath(
            self.path, "basedir" if self.relative_path else None, self.relative_path
        )
        if found := stored.resolve(self._folders()):
            self._set_path(found.abspath)
        elif shipped := shipped_file(self.path):
            self._set_path(str(shipped))

    def _folders(self) -> list[tuple[str, str]]:
        folder = self.workflowEnv().get("basedir")
        return [("basedir", folder)] if folder else []

    def _set_path(self, path: str) -> None:
        place = RecentPath.create(path, self._folders())
        self.path, self.relative_path = place.abspath, place.relpath or ""
