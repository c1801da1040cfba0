"""Tie Cluster Explorer's recovery file to the saving of its workflow."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from AnyQt.QtCore import QObject, QTimer
from AnyQt.QtWidgets import QApplication
from Orange.misc.environ import data_dir
from Orange.widgets.widget import OWWidget
from orangecanvas.document.schemeedit import SchemeEditWidget

from ...session.recovery import Recovery

_DELAY = 1000  # milliseconds, so that a quick user's decisions are written together


def recovery_folder() -> Path:
    return Path(data_dir(versioned=False), "text-clustering-recovery")


class Autosave(QObject):
    """Orange notices only changes to the canvas, and tells no widget that a workflow was saved."""

    def __init__(self, widget: OWWidget, widget_id: str) -> None:
        super().__init__(widget)
        self._widget = widget
        self.recovery = Recovery(recovery_folder(), widget_id)
        self._timer = QTimer(self, singleShot=True, interval=_DELAY)
        self._timer.timeout.connect(lambda: self._write())
        self._write: Callable[[], object] = self.recovery.delete
        widget.settingsAboutToBePacked.connect(self._watch_for_saving)

    def changed(self, content: Callable[[], bytes] | None, texts: str) -> None:
        """Write the clusters soon, or delete the file if there are none to keep, and mark the
        workflow as modified."""
        self._write = (
            partial(self.recovery.write, content, texts) if content else self.recovery.delete
        )
        if not self._timer.isActive():
            self._timer.start()
        workflow = self._widget.signalManager and self._widget.signalManager.workflow()
        for each in QApplication.allWidgets():
            if isinstance(each, SchemeEditWidget) and each.scheme() is workflow:
                each.undoStack().resetClean()

    def close(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
            self._write()
        self.recovery.close()

    def _watch_for_saving(self) -> None:
        """The settings were packed for saving if a workflow file has changed right afterwards."""
        before = self._workflow_files()
        timer = QTimer(self, singleShot=True)
        timer.timeout.connect(partial(self._forget_if_saved, before))
        timer.timeout.connect(timer.deleteLater)
        timer.start()

    def _forget_if_saved(self, before: dict[Path, int]) -> None:
        if self._workflow_files() != before:
            self._timer.stop()
            self.recovery.delete()

    def _workflow_files(self) -> dict[Path, int]:
        folder = self._widget.workflowEnv().get("basedir")
        paths = Path(folder).glob("*.ows") if folder else ()
        return {path: path.stat().st_mtime_ns for path in paths if path.exists()}
