"""The part of Cluster Explorer that exports, and remembers what the user chose for that."""

from functools import partial
from typing import Any

from AnyQt.QtWidgets import QFileDialog
from Orange.widgets.settings import Setting

from .export_dialog import ExportReview
from .export_steps import Draft, Export, draft, write
from .history import KeepingWidget


class ExportingWidget(KeepingWidget, openclass=True):
    VIEW_SETTINGS = (
        *KeepingWidget.VIEW_SETTINGS,
        *"export_title export_group export_then_by weights without_non_answers".split(),
        *"unquoted quoted".split(),
    )

    export_title = Setting("", schema_only=True)
    export_group = Setting("", schema_only=True)
    export_then_by = Setting("", schema_only=True)
    #: The base of the shares. See `read_weights`.
    weights = Setting("", schema_only=True)
    without_non_answers = Setting(False, schema_only=True)
    #: The digests of the quotes and phrases that the user has taken out of exports.
    unquoted: list[str] = Setting([], schema_only=True)
    #: The quotes that the user has put in: each is the id of a cluster and the key of a passage.
    quoted: list[list[int]] = Setting([], schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.dialog: Any = None
        self._review: ExportReview | None = None

    def ask_to_export(self) -> None:
        """Open the dialog. Each draft that it asks for comes back to `review`."""
        dialog = ExportReview(self, self._wish())
        dialog.changed.connect(self._ask_for_draft)
        dialog.accepted.connect(partial(self._ask_for_file, dialog))
        dialog.finished.connect(lambda: setattr(self, "_review", None))
        self.dialog = self._review = dialog
        dialog.ask()
        self._ask_for_draft(self._wish())

    def review(self, answer: Draft) -> None:
        if self._review is not None:
            self._review.show_draft(answer)

    def export(self, path: str, wish: Export | None = None) -> None:
        """The ending picks the kind."""
        self.do(partial(write, path, wish or self._wish()))

    def _wish(self) -> Export:
        return Export(
            title=self.export_title,
            group_by=self.export_group,
            removed=frozenset(self.unquoted),
            then_by=self.export_then_by,
            weights=self.weights,
            without_non_answers=self.without_non_answers,
            chosen=frozenset((id_, key) for id_, key in self.quoted),
        )

    def _ask_for_draft(self, wish: Export) -> None:
        self.do(partial(draft, wish))

    def _ask_for_file(self, dialog: ExportReview) -> None:
        wish, ending = dialog.wish(), dialog.ending
        self.export_title = wish.title
        self.export_group, self.export_then_by = wish.group_by, wish.then_by
        self.weights, self.without_non_answers = wish.weights, wish.without_non_answers
        self.unquoted, self.quoted = sorted(wish.removed), sorted(map(list, wish.chosen))
        start = self.dialog_path(f"clusters.{ending}")
        path, _ = QFileDialog.getSaveFileName(self, "Export", start, f"*.{ending}")
        if path:
            self.export(path if path.lower().endswith(f".{ending}") else f"{path}.{ending}", wish)
