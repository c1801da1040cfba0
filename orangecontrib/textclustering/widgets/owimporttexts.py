"""The Import Texts widget."""

import re
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path
from typing import Any

from AnyQt.QtCore import QSignalBlocker, Qt
from AnyQt.QtWidgets import (
    QFileDialog,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QSizePolicy,
)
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
from Orange.widgets.widget import Msg, OWWidget
from orangewidget.utils.filedialogs import RecentPath

from ..base.errors import InputError
from ..base.memo import Memo
from ..base.missing import as_code
from ..base.progress import part
from ..base.wording import quoted
from ..datasets import shipped_file
from ..files.headings import MOST_HEADING_ROWS
from ..files.reading import TEXT_ENDINGS, file_kind
from ..files.values import COMMA, DAY_FIRST, MONTH_FIRST, POINT
from ..files.workbooks import WORKBOOK_ENDINGS
from ..tables.building import column, strings
from ..tables.column_types import CATEGORY, STRING, ColumnChoice
from ..tables.files import Imported, OpenFile
from ..tables.own_cells import in_file_order
from ..tables.study import ANSWER, ROLE
from ..tables.study_files import join_waves, open_questions, stack_questions, text_of_waves
from ..tables.texts import LABEL, text_columns, with_text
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
_OF_A_FILE = "sheet", "heading_rows", "encoding"
_PREVIEW_ROWS, _PREVIEW_COLUMNS, _PREVIEW_CHARACTERS = 200, 300, 1000


@dataclass(frozen=True)
class FileChoice:
    """A file, and how the user wants it read. An empty string and -1 stand for automatic."""

    path: str
    #: From the workflow's folder, if the file is in or under it.
    relative_path: str = ""
    sheet: str = ""
    heading_rows: int = -1
    encoding: str = ""
    wave: str = ""

    @property
    def name(self) -> str:
        return self.wave or Path(self.path).stem


@dataclass(frozen=True, eq=False)
class Reading:
    """The table, and what the widget shows of it."""

    #: By the names of the columns.
    preview: dict[str, Column]
    #: The column that holds the text, or the last of them.
    text: str
    #: For each file, what was read, and how.
    facts: list[dict[str, str]]
    #: The columns that look like open questions, and are not used.
    other_questions: list[str]
    notices: tuple[str, ...]
    outputs: dict[str, Table]


def run(
    files: list[FileChoice],
    questions: list[str],
    choices: dict[str, ColumnChoice],
    memo: Memo,
    progress: TaskProgress,
) -> Reading:
    """The choices that the files allow are reported early, so that a wrong one can be put right."""
    waves = []
    for place, own in enumerate(files):
        step = part(progress, 0.9 * place / len(files), 0.9 * (place + 1) / len(files))
        read = partial(OpenFile.read, Path(own.path), own.encoding, part(step, 0, 0.5))
        file = memo.once(own.path, own.encoding, read, progress)
        progress.report({"sheets": {own.path: [sheet.name for sheet in file.sheets]}})
        heading_rows = None if own.heading_rows < 0 else own.heading_rows
        waves.append(file.imported(own.sheet, heading_rows, choices, part(step, 0.5, 1), place > 0))
    study = join_waves(waves, [own.name for own in files], choices, part(progress, 0.9, 0.9))
    table = study.table
    candidates = {v.name for v in text_columns(table.domain) if ROLE not in v.attributes}
    offered = [variable.name for variable in in_file_order(table) if variable.name in candidates]
    likely = open_questions(table)
    progress.report({"questions": likely + offered, "codes": study.missing_codes})

    try:
        names = text_of_waves(waves, questions, table)
    except InputError as error:
        if questions or waves[1:]:
            raise
        names = []
        study = replace(study, notices=(*study.notices, str(error)))
    others = [name for name in likely if name not in names]
    facts = [_facts(wave, names) for wave in waves]
    if len(questions) > 1:
        study = stack_questions(study, names)
        table = study.table
        names = [ANSWER]
    elif names:
        table = with_text(table, names)
    head = table[:_PREVIEW_ROWS]
    preview = {
        v.name: _preview_column(head, v, v.name in names, study.missing_codes.get(v.name))
        for v in in_file_order(table)[:_PREVIEW_COLUMNS]
    }
    return Reading(preview, "".join(names[-1:]), facts, others, study.notices, {"data": table})


def _facts(wave: Imported, text: list[str]) -> dict[str, str]:
    facts = {
        "Sheet": wave.sheet,
        "Encoding": wave.encoding,
        "Heading rows": wave.heading_rows,
        "Text": " + ".join(text),
        "Rows in the file": f"{len(wave.table):,}",
    }
    return {name: str(fact) for name, fact in facts.items() if fact not in ("", None)}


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

    class Inputs:
        """It has none."""

    class Outputs:
        data = table_output("Data")

    class Information(OWWidget.Information):
        other_questions = Msg("There seem to be more open questions, which you can tick: {}.")

    #: For each wave, the fields of a `FileChoice`.
    files: list[dict] = Setting([], schema_only=True)
    #: The ticked columns. With None, the automatic choice is shown as ticked.
    questions: list[str] | None = Setting(None, schema_only=True)
    #: By the names of the columns that the user has changed, the fields of a `ColumnChoice`.
    column_choices: dict[str, dict] = Setting({}, schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.input_summaries = {}
        #: What the controls show of the selected file, and of the selected column.
        self.sheet = self.encoding = self.column = self.column_type = ""
        self.heading_rows = -1
        #: The sheets of each file, and the codes with which each column was last read.
        self._sheets: dict[str, list[str]] = {}
        self._codes: dict[str, list[str]] = {}

        box = form(self.controlArea, "Files")
        self.open_button = _button("Open…", "Start again with another file.", self._open)
        self.add_button = _button("Add Wave…", "Add a later file of the same survey.", self._add)
        self.remove_button = _button("Remove", "Take the selected wave out.", self._remove)
        self.reload_button = _button("Reload", "Read the files again.", self.reload)
        buttons = QHBoxLayout()
        for button in (self.open_button, self.add_button, self.remove_button, self.reload_button):
            buttons.addWidget(button)
        box.addRow(buttons)
        self.file_list = QListWidget(toolTip="Double-click a wave to give it another name.")
        self.file_list.setFixedHeight(5 * self.fontMetrics().lineSpacing())
        self.file_list.currentRowChanged.connect(self._show_file)
        self.file_list.itemChanged.connect(self._wave_renamed)
        box.addRow(self.file_list)
        tip = "Automatic takes the sheet with the most text."
        box.addRow("Sheet:", Choice(self, "sheet", _AUTOMATIC, tip))
        tip = "This many rows stand above the data. Titles count, and empty rows do not."
        box.addRow(
            "Heading rows:",
            spin(self, "heading_rows", -1, MOST_HEADING_ROWS, tip, lowest="Automatic"),
        )
        tip = "Choose another encoding if the preview has wrong letters."
        box.addRow("Encoding:", Choice(self, "encoding", _ENCODINGS, tip))

        tip = "Tick the columns to cluster. Several share one set of clusters."
        self.question_list = QListWidget(toolTip=tip, minimumHeight=self.file_list.height())
        self.question_list.setSizePolicy(QSizePolicy.Ignored, QSizePolicy.Ignored)
        self.question_list.itemChanged.connect(self._questions_ticked)
        box = gui.vBox(self.controlArea, "Open questions")
        box.layout().addWidget(self.question_list)
        self.controlArea.layout().setStretchFactor(box, 1)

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

        self.view = TableView(TableView.NoSelection)
        self.view.horizontalHeader().setStretchLastSection(True)
        self.view.clicked.connect(lambda index: self._select_column(index.column()))
        self.view.horizontalHeader().sectionClicked.connect(self._select_column)
        self.note = plain_label()
        self.mainArea.layout().addWidget(self.view, 1)
        self.mainArea.layout().addWidget(self.note)
        self.files = [self._found(own) for own in self.files]
        self._show_column()
        self._list_files()
        self.commit.now()

    @classmethod
    def migrate_settings(cls, settings: dict, version: int | None) -> None:
        """There used to be one file, and one text column."""
        super().migrate_settings(settings, version)
        own = {f.name: settings.pop(f.name) for f in fields(FileChoice) if f.name in settings}
        if own.get("path"):
            settings["files"] = [own]
        if text := settings.pop("text", ""):
            settings["questions"] = [text]

    def open_file(self, path: str) -> None:
        """Read another file, with every choice back on automatic."""
        self.files = []
        self.questions = None
        self.column_choices = {}
        self.on_partial_result({"questions": [], "codes": {}})
        self.memo = Memo()
        self.add_wave(path)

    def add_wave(self, path: str) -> None:
        self.files.append(self._place(path))
        self.result = None
        self._list_files()
        self.commit.now()

    def reload(self) -> None:
        self.memo = Memo()
        self.commit.now()

    def workflowEnvChanged(self, key: str, value: Any, oldvalue: Any) -> None:
        """The workflow is being saved in another folder."""
        if key == "basedir":
            self.files = [own | self._place(own["path"]) for own in self.files]

    def setting_changed(self) -> None:
        if self.files:
            shown = {name: getattr(self, name) for name in _OF_A_FILE}
            if replace(self._file(), **shown) != self._file():
                self.files[self.file_list.currentRow()].update(shown)
        super().setting_changed()

    def job(self) -> Job | None:
        if not self.files:
            return None
        files = [FileChoice(**own) for own in self.files]
        choices = {name: ColumnChoice(**own) for name, own in self.column_choices.items()}
        return partial(run, files, list(self.questions or ()), choices, self.memo)

    def on_partial_result(self, result: dict[str, Any]) -> None:
        """Offer the files' sheets or columns. A chosen one that is gone stays in sight."""
        if "sheets" in result:
            self._sheets |= result["sheets"]
            self._show_file()
            return
        with QSignalBlocker(self.question_list):
            self.question_list.clear()
            for name in dict.fromkeys([*result["questions"], *(self.questions or ())]):
                item = QListWidgetItem(name, self.question_list)
                item.setToolTip(plain_tooltip(name))
                item.setCheckState(Qt.Checked if name in (self.questions or ()) else Qt.Unchecked)
        self._codes = result["codes"]
        self.controls.column.set_items({name: name for name in self._codes})
        self.column = self.controls.column.currentText()
        self._show_column()

    def show_result(self) -> None:
        self.view.set_columns(list(self.result.preview.values()) if self.result else [])
        self._show_file()
        if self.result is None:
            return
        others = self.result.other_questions
        self.Information.other_questions(quoted(others), shown=bool(others))
        if self.questions is None:
            with QSignalBlocker(self.question_list):
                for item in self.question_list.findItems(self.result.text, Qt.MatchExactly):
                    item.setCheckState(Qt.Checked)
                    self.question_list.scrollToItem(item)
        self._scroll()

    def showEvent(self, event: Any) -> None:
        super().showEvent(event)
        self._scroll()

    def send_report(self) -> None:
        if self.result is not None:
            for own, facts in zip(self.files, self.result.facts, strict=False):
                report_settings(self, {"File": Path(own["path"]).name} | facts)

    def _scroll(self) -> None:
        """Show the column that was just changed, or else the text, which may be far right."""
        if self.result is not None:
            name = self.column if self.column in self.column_choices else self.result.text
            if name in self.result.preview:
                place = list(self.result.preview).index(name)
                self.view.scrollTo(self.view.model().index(0, place))

    def _file(self) -> FileChoice:
        """Give the selected file."""
        return FileChoice(**self.files[self.file_list.currentRow()] if self.files else {"path": ""})

    def _list_files(self) -> None:
        with QSignalBlocker(self.file_list):
            self.file_list.clear()
            for own in self.files:
                item = QListWidgetItem(FileChoice(**own).name, self.file_list)
                item.setToolTip(plain_tooltip(own["path"]))
                item.setFlags(item.flags() | Qt.ItemIsEditable)
            self.file_list.setCurrentRow(len(self.files) - 1)
        self._show_file()

    def _show_file(self) -> None:
        file = self._file()
        sheets = filter(None, [*self._sheets.get(file.path, ()), file.sheet])
        self.controls.sheet.set_items(_AUTOMATIC | {name: name for name in sheets})
        for name in _OF_A_FILE:
            setattr(self, name, getattr(file, name))
        kind = file_kind(Path(file.path))
        self.controls.sheet.setEnabled(kind == "workbook")
        self.controls.encoding.setEnabled(kind == "text")
        self.controls.heading_rows.setEnabled(kind != "orange")
        self.add_button.setEnabled(bool(self.files))
        self.reload_button.setEnabled(bool(self.files))
        self.remove_button.setEnabled(len(self.files) > 1)
        facts = self.result.facts[self.file_list.currentRow()] if self.result else {}
        told = [f"{name}: {fact}." for name, fact in facts.items()]
        if len(self.view.shown_rows) == _PREVIEW_ROWS:
            told.append(f"The preview shows the first {_PREVIEW_ROWS} rows.")
        self.note.setText("   ".join(told))

    def _wave_renamed(self, item: QListWidgetItem) -> None:
        own = self.files[self.file_list.row(item)]
        own["wave"] = item.text().strip()
        item.setText(FileChoice(**own).name)
        self.setting_changed()

    def _questions_ticked(self) -> None:
        items = map(self.question_list.item, range(self.question_list.count()))
        self.questions = [item.text() for item in items if item.checkState() == Qt.Checked]
        self.setting_changed()

    def _select_column(self, place: int) -> None:
        if (name := list(self.result.preview)[place]) in self._codes:
            self.column = name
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

    def _change_column(self, **changes: Any) -> None:
        own = self.column_choices.pop(self.column, {}) | changes
        if ColumnChoice(**own) != ColumnChoice():
            self.column_choices[self.column] = own
        self.setting_changed()

    def _open(self) -> None:
        last = self._file().path
        if path := self._ask_for_file("" if shipped_file(last) else last):
            self.open_file(path)

    def _add(self) -> None:
        if path := self._ask_for_file(self._file().path):
            self.add_wave(path)

    def _remove(self) -> None:
        del self.files[self.file_list.currentRow()]
        self.result = None
        self._list_files()
        self.commit.now()

    def _ask_for_file(self, beside: str) -> str:
        start = beside or self.dialog_path()
        kinds = f"Spreadsheets and text files ({_PATTERNS});;All files (*)"
        return str(QFileDialog.getOpenFileName(self, "Import Texts", start, kinds)[0])

    def _found(self, own: dict) -> dict:
        """Look for a file as Orange's File widget does, since the workflow may have moved."""
        file = FileChoice(**own)
        stored = RecentPath(
            file.path, "basedir" if file.relative_path else None, file.relative_path
        )
        found = stored.resolve(self._folders())
        path = found.abspath if found else shipped_file(file.path)
        return own | self._place(str(path)) if path else own

    def _folders(self) -> list[tuple[str, str]]:
        folder = self.workflowEnv().get("basedir")
        return [("basedir", folder)] if folder else []

    def _place(self, path: str) -> dict[str, str]:
        place = RecentPath.create(path, self._folders())
        return {"path": place.abspath, "relative_path": place.relpath or ""}


def _button(text: str, tip: str, on_click: Callable[[], None]) -> QPushButton:
    return QPushButton(text, autoDefault=False, toolTip=tip, clicked=lambda: on_click())
