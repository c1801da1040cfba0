"""The Import Texts widget."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from AnyQt.QtWidgets import QFileDialog, QHBoxLayout, QPushButton
from Orange.data import Table, Variable
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from orangewidget.utils.filedialogs import RecentPath

from ..base.errors import InputError
from ..base.memo import Memo
from ..base.progress import part
from ..datasets import shipped_file
from ..tables.building import strings
from ..tables.files import TEXT_ENDINGS, WORKBOOK_ENDINGS, Imported, OpenFile, file_kind
from ..tables.importing.headings import MOST_HEADING_ROWS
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
_PATTERNS = " ".join(f"*{ending}" for ending in (*WORKBOOK_ENDINGS, *TEXT_ENDINGS, ".tab"))
_PREVIEW_ROWS, _PREVIEW_COLUMNS, _PREVIEW_CHARACTERS = 200, 300, 1000


@dataclass(frozen=True)
class Choices:
    """What the user has set. An empty string and None stand for automatic."""

    sheet: str
    heading_rows: int | None
    encoding: str
    text: str


@dataclass(frozen=True, eq=False)
class Result:
    preview: list[Column]
    #: The place of the text among the preview's columns, if there is a text.
    text_place: int | None
    #: What was read, and how.
    facts: dict[str, str]
    notices: tuple[str, ...]
    outputs: dict[str, Table]


def run(path: Path, choices: Choices, memo: Memo, progress: TaskProgress) -> Result:
    """The choices that the file allows are reported early, so that a wrong one can be put right."""
    read = partial(OpenFile.read, path, choices.encoding, part(progress, 0, 0.5))
    file = memo.once("file", (path, choices.encoding), read, progress)
    progress.report({"sheet": [sheet.name for sheet in file.sheets if sheet.name]})
    imported = file.imported(choices.sheet, choices.heading_rows, part(progress, 0.5, 0.95))
    table, notices = imported.table, imported.notices
    candidates = {variable.name for variable in text_columns(table.domain)}
    progress.report({"text": [v.name for v in in_file_order(table) if v.name in candidates]})

    try:
        names = choose_text(table, [choices.text] if choices.text else []).columns
    except InputError as error:
        if choices.text:
            raise
        names, notices = (), (*notices, str(error))
    table = with_text(table, names) if names else table
    shown = in_file_order(table)[:_PREVIEW_COLUMNS]
    head = table[:_PREVIEW_ROWS]
    preview = [_preview_column(head, variable, variable.name in names) for variable in shown]
    place = next((n for n, variable in enumerate(shown) if variable.name in names[-1:]), None)
    return Result(preview, place, _facts(path, imported, names), notices, {"data": table})


def _preview_column(head: Table, variable: Variable, is_text: bool) -> Column:
    kind = "category" if variable.is_discrete else "text" if variable.is_string else "number"
    kind = "date" if variable.is_time else kind
    cells = [" ".join(cell[:_PREVIEW_CHARACTERS].split()) for cell in strings(head, variable)]
    return Column(
        f"{variable.name}\n({'the text to cluster' if is_text else kind})",
        cells,
        order=None if variable.is_string else np.asarray(head.get_column(variable), float),
        tip=str(variable.attributes.get(LABEL, variable.name)),
    )


def _facts(path: Path, imported: Imported, text: tuple[str, ...]) -> dict[str, str]:
    facts = {
        "File": path.name,
        "Sheet": imported.sheet,
        "Encoding": imported.encoding,
        "Heading rows": "" if imported.heading_rows is None else str(imported.heading_rows),
        "Text": " + ".join(text),
        "Rows": f"{len(imported.table):,}",
    }
    return {name: fact for name, fact in facts.items() if fact}


class OWImportTexts(ThreadedWidget):
    name = "Import Texts"
    description = "Read a spreadsheet or a CSV file of texts, such as the answers to a survey."
    icon = icon_path("ImportTexts")
    priority = 5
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

    def __init__(self) -> None:
        super().__init__()
        self.input_summaries = {}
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
        gui.rubber(self.controlArea)

        self.view = TableView(TableView.NoSelection)
        self.view.horizontalHeader().setStretchLastSection(True)
        self.caption = plain_label()
        self.mainArea.layout().addWidget(self.view, 1)
        self.mainArea.layout().addWidget(self.caption)
        if self.path:
            self._find_file()
        self.commit.now()

    def open_file(self, path: str) -> None:
        """Read another file, with every choice back on automatic."""
        self._set_path(path)
        self.sheet = self.encoding = self.text = ""
        self.heading_rows = -1
        self.on_partial_result({"sheet": [], "text": []})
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
        choices = Choices(self.sheet, heading_rows, self.encoding, self.text)
        return partial(run, Path(self.path), choices, self.memo)

    def on_partial_result(self, result: dict[str, list[str]]) -> None:
        """Offer the file's sheets or columns. A chosen one that is gone stays in sight."""
        for setting, names in result.items():
            offered = filter(None, [*names, getattr(self, setting)])
            getattr(self.controls, setting).set_items(_AUTOMATIC | {name: name for name in offered})

    def show_result(self) -> None:
        kind = file_kind(Path(self.path)) if self.path else ""
        self.file_label.setText(Path(self.path).name or "No file is open.")
        self.file_label.setToolTip(plain_tooltip(self.path))
        self.reload_button.setEnabled(bool(self.path))
        self.controls.sheet.setEnabled(kind == "workbook")
        self.controls.encoding.setEnabled(kind == "text")
        self.controls.heading_rows.setEnabled(kind in ("workbook", "text"))
        self.controls.text.setEnabled(bool(self.path))
        if self.result is None:
            self.view.set_columns([])
            self.note.clear()
            self.caption.clear()
            return
        facts = self.result.facts
        self.note.setText("\n".join(f"{name}: {facts[name]}" for name in facts if name != "File"))
        self.view.set_columns(self.result.preview)
        is_cut = len(self.result.outputs["data"]) > _PREVIEW_ROWS
        self.caption.setText(f"The preview shows the first {_PREVIEW_ROWS} rows." * is_cut)
        self._scroll_to_text()

    def showEvent(self, event: Any) -> None:
        super().showEvent(event)
        self._scroll_to_text()

    def send_report(self) -> None:
        if self.result is not None:
            report_settings(self, self.result.facts)

    def _scroll_to_text(self) -> None:
        """A survey's export has a screenful of other columns before its answers."""
        if self.result is not None and self.result.text_place is not None:
            self.view.scrollTo(self.view.model().index(0, self.result.text_place))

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
