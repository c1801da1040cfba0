"""The lines above and below Cluster Explorer's views."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from AnyQt.QtWidgets import QHBoxLayout, QWidget

from ..common.controls import plain_label
from .changes import Change
from .commands import push_button

_CHANGED = "The clusters upstream have changed. If you take them, only your names and notes follow."


class _Bar(QWidget):
    """A sentence, and buttons after it. Each is a title, a tooltip and an action."""

    def __init__(self, *buttons: tuple[str, str, Callable[[], object]]) -> None:
        super().__init__()
        self.label = plain_label()
        self.buttons = {each[0]: push_button(*each) for each in buttons}
        layout = QHBoxLayout(self)
        layout.setContentsMargins(4, 0, 0, 0)
        layout.addWidget(self.label, 1)
        for button in self.buttons.values():
            layout.addWidget(button)
        self.hide()


class Banner(_Bar):
    """Asks whether to take the clusters from upstream."""

    def __init__(self, take: Callable[[], None], keep: Callable[[], None]) -> None:
        super().__init__(
            ("Take the New", "Names follow to clusters with much the same documents.", take),
            ("Keep Mine", "New rows are placed in your clusters.", keep),
        )
        self.label.setText(_CHANGED)


class RecoveryBar(_Bar):
    """Offers the work that a crash has left unsaved."""

    def __init__(self, recover: Callable[[], None], discard: Callable[[], None]) -> None:
        super().__init__(
            ("Recover", "Take those clusters in place of these. This can be undone.", recover),
            ("Discard", "Delete that work for good.", discard),
        )

    def offer(self, file: Path | None) -> None:
        self.setVisible(file is not None and file.exists())
        if file is not None and file.exists():
            written = datetime.fromtimestamp(file.stat().st_mtime)
            self.label.setText(f"Work from {written:%Y-%m-%d %H:%M} was not saved.")


class ChangeBar(_Bar):
    """Says how many documents the last edit has moved."""

    def __init__(self, show: Callable[[], None], undo: Callable[[], None]) -> None:
        super().__init__(
            ("List Them", "List the documents that joined or left a cluster.", show),
            ("Undo", "Take this edit back.", undo),
        )
        self.change: Change | None = None

    def show_change(self, change: Change | None, can_undo: bool = False) -> None:
        self.change = change
        self.setVisible(change is not None)
        self.label.setText("" if change is None else change.summary)
        self.buttons["List Them"].setEnabled(
            change is not None and bool(change.joined or change.left)
        )
        self.buttons["Undo"].setEnabled(can_undo)
