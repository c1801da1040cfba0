"""The part of Cluster Explorer that exports, and remembers what the user chose for that."""

from functools import partial
from typing import Any

from AnyQt.QtWidgets import QFileDialog
from Orange.widgets.settings import Setting

from ...review.report import Report
from ...tables.group_columns import group_columns
from ...text.documents import digest
from .export_dialog import ExportReview
from .export_steps import Export, draft, write
from .history import KeepingWidget


class ExportingWidget(KeepingWidget, openclass=True):
    VIEW_SETTINGS = (*KeepingWidget.VIEW_SETTINGS, "export_title", "export_group", "unquoted")

    export_title = Setting("", schema_only=True)
    export_group = Setting("", schema_only=True)
    #: The digests of the quotes and phrases that the user has taken out of exports.
    unquoted: list[str] = Setting([], schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.dialog: Any = None

    def ask_to_export(self) -> None:
        """Have a draft made. It comes back to `review`."""
        self.do(draft)

    def export(self, path: str, wish: Export | None = None) -> None:
        """The ending picks the kind."""
        self.do(partial(write, path, wish or Export(self.export_title, self.export_group)))

    def review(self, report: Report) -> None:
        texts = report.reviewed_texts()
        removed = frozenset(text for text in texts if digest(text).hex() in self.unquoted)
        columns = [variable.name for variable in group_columns(report.result.texts.table)]  # type: ignore[attr-defined]
        dialog = self.dialog = ExportReview(
            self,
            report,
            columns,
            Export(self.export_title, self.export_group, False, removed),
        )

        def accepted() -> None:
            wish, ending = dialog.wish(), dialog.ending
            self.export_title, self.export_group = wish.title, wish.group_by
            others = set(self.unquoted) - {digest(text).hex() for text in texts}
            self.unquoted = sorted(others | {digest(text).hex() for text in wish.removed})
            if path := QFileDialog.getSaveFileName(
                self, "Export", f"clusters.{ending}", f"*.{ending}"
            )[0]:
                self.export(
                    path if path.lower().endswith(f".{ending}") else f"{path}.{ending}", wish
                )

        dialog.accepted.connect(accepted)
        dialog.ask()
