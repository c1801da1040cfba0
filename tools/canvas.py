"""Run workflow files with Orange's own scheme and signal manager."""

import ctypes
import os
import sys
import tempfile
import time
import uuid
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from pathlib import Path

from AnyQt.QtCore import QEvent, QEventLoop, QSettings
from AnyQt.QtWidgets import QApplication, QDialog
from Orange.canvas.config import Config
from Orange.data import Table
from Orange.widgets.widget import Output, OWWidget
from orangecanvas.registry import WidgetDescription, WidgetRegistry
from orangecanvas.utils import name_lookup
from orangewidget.settings import SettingsHandler
from orangewidget.workflow.widgetsscheme import WidgetsScheme

from orangecontrib.textclustering.result import ClusteredDocuments

from .offline import stay_offline

EXAMPLES = sorted(Path(str(files("orangecontrib.textclustering.tutorials"))).glob("*.ows"))
_SETTINGS = tempfile.TemporaryDirectory()
IS_WINE = sys.platform == "win32" and hasattr(ctypes.CDLL("ntdll"), "wine_get_version")


@cache
def start_application() -> QApplication:
    """Qt with no screen and no network. Widgets neither read nor change the user's settings."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    if sys.platform == "win32":  # with no screen, Qt finds no fonts there by itself
        os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))
    os.environ.setdefault("QTWEBENGINE_CHROMIUM_FLAGS", "--disable-gpu")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        os.environ["QTWEBENGINE_DISABLE_SANDBOX"] = "1"  # Chromium does not start as root otherwise
    import AnyQt.QtWebEngineWidgets  # noqa: F401  must come before the application

    stay_offline()
    QSettings.setDefaultFormat(QSettings.IniFormat)
    QSettings.setPath(QSettings.IniFormat, QSettings.UserScope, _SETTINGS.name)
    for method in ("read_defaults", "write_defaults", "update_defaults", "fast_save"):
        setattr(SettingsHandler, method, lambda *args, **kwargs: None)
    return QApplication.instance() or QApplication(["orange"])


@cache
def registry() -> WidgetRegistry:
    """The widgets that the canvas would find."""
    found = WidgetRegistry()
    Config.widget_discovery(found).run(Config.widgets_entry_points())
    return found


def wait_for(condition: Callable[[], bool], seconds: float = 300) -> None:
    """Handle events until a condition holds. What a widget raises meanwhile is raised here."""
    raised = []
    hook, sys.excepthook = sys.excepthook, lambda kind, error, trace: raised.append(error)
    deadline = time.monotonic() + seconds
    try:
        while True:
            QApplication.processEvents(QEventLoop.AllEvents)
            if raised:
                raise raised[0]
            if condition():
                return
            if time.monotonic() > deadline:
                raise TimeoutError
            time.sleep(0.01)
    finally:
        sys.excepthook = hook


class Source(OWWidget):
    """Sends whatever a test gives it."""

    name = "Source"

    class Outputs:
        data = Output("Data", Table, auto_summary=False)


class Workflow:
    """An open workflow. `workflow["Title"]` is the widget of the node with that title."""

    def __init__(self, path: Path | None = None) -> None:
        self.scheme = WidgetsScheme()
        self.scheme.signal_manager.pause()
        if path is not None:
            self.scheme.set_runtime_env("basedir", str(path.parent))
            with path.open("rb") as file:
                self.scheme.load_from(file, registry=registry())
        self.widgets()
        self.scheme.signal_manager.resume()

    def __enter__(self) -> "Workflow":
        self.settle()
        return self

    def __exit__(self, *_: object) -> None:
        self.scheme.clear()
        QApplication.sendEvent(self.scheme, QEvent(QEvent.Close))
        QApplication.processEvents()
        QApplication.sendPostedEvents(
            None, QEvent.DeferredDelete
        )  # no event loop is there to do it

    def __getitem__(self, title: str):
        return self.scheme.widget_for_node(self.node(title))

    def node(self, title: str):
        return next(node for node in self.scheme.nodes if node.title == title)

    def widgets(self) -> list:
        return [self.scheme.widget_for_node(node) for node in self.scheme.nodes]

    def add(self, name: str, title: str = "", /, **settings):
        """Drop the widget with a name on the canvas."""
        description = next(each for each in registry().widgets() if each.name == name)
        version = getattr(name_lookup(description.qualified_name), "settings_version", 1)
        properties = {"__version__": version, **settings}
        node = self.scheme.new_node(description, title or name, properties=properties)
        return self.scheme.widget_for_node(node)

    def source(self, data, title=None) -> str:
        """Add a node that sends a table, and give its title."""
        title = title or f"source {uuid.uuid4().hex}"
        self.scheme.new_node(WidgetDescription(**Source.get_widget_description()), title)
        self[title].Outputs.data.send(data)
        return title

    def link(self, source: str, output: str, sink: str, signal: str):
        first, second = self.node(source), self.node(sink)
        channels = first.output_channel(output), second.input_channel(signal)
        return self.scheme.new_link(first, channels[0], second, channels[1])

    def output(self, title: str, name: str):
        """What a node last sent."""
        node = self.node(title)
        sent = self.scheme.signal_manager._SignalManager__node_outputs[node]
        return next(iter(sent[node.output_channel(name)].outputs.values()), None)

    def errors(self) -> list[str]:
        return [str(message) for widget in self.widgets() for message in widget.Error.active]

    def settle(self) -> None:
        """Wait until every signal is delivered and every widget is done."""

        widgets = self.widgets()

        def idle() -> bool:
            manager = self.scheme.signal_manager
            busy = any(
                widget.isInvalidated() or widget.isBlocking() or getattr(widget, "task", None)
                for widget in widgets
            )
            return not busy and not manager.has_pending()

        for _ in range(3):  # some widgets start their work from a timer
            wait_for(idle)
            time.sleep(0.01)

    def save(self, path: Path) -> None:
        self.scheme.set_runtime_env("basedir", str(path.parent))
        self.scheme.sync_node_properties()
        with path.open("wb") as file:
            self.scheme.save_to(file, pretty=True, pickle_fallback=True)


def example(number: int) -> Workflow:
    """The shipped workflow whose file starts with a number."""
    return Workflow(next(path for path in EXAMPLES if path.name.startswith(f"{number:02}")))


def on_result(edit):
    """Let Cluster Explorer make an edit that is written with the methods of a result."""
    return lambda placement, progress: edit(ClusteredDocuments(placement), progress).placement


def dialog_of(widget: OWWidget) -> QDialog | None:
    """The dialog that a widget has open."""
    return next((each for each in widget.findChildren(QDialog) if each.isVisible()), None)
