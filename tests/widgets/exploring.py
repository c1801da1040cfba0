"""What a user does in Cluster Explorer."""

import re
from html import unescape

from AnyQt.QtCore import QEvent, Qt
from AnyQt.QtGui import QFocusEvent
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QApplication

from orangecontrib.textclustering.result import ClusteredDocuments
from tests.widgets.bench import EXPLORER, clustering
from tools.canvas import dialog_of


def shown(bench, title=EXPLORER):
    bench.settle()
    return clustering(bench.output(title, "Data"))


def place_of(bench, start):
    return next(
        i for i, name in enumerate(shown(bench).names) if name.lower().startswith(start.lower())
    )


def pick(bench, *starts):
    bench[EXPLORER].session.select([current(bench).ids[place_of(bench, start)] for start in starts])
    bench.settle()


def press(bench, title):
    """Press a button, or choose the entry of a menu."""
    buttons = bench[EXPLORER].buttons
    menus = [button.menu() for button in buttons.values() if button.menu()]
    entries = {entry.text(): entry for menu in menus for entry in menu.actions()}
    control = buttons.get(title) or entries[title]
    assert control.isEnabled()
    control.click() if title in buttons else control.trigger()
    bench.settle()


def click(view, item):
    place = view.mapFromScene(item.sceneBoundingRect().center())
    QTest.mouseClick(view.viewport(), Qt.LeftButton, pos=place)


def type_name(widget, name):
    widget.name_box.lineEdit().setText(name)
    QTest.keyClick(widget.name_box, Qt.Key_Return)


def reopened(bench, data):
    """A second widget with the stored settings of the first."""
    bench.settle()
    settings = bench[EXPLORER].settingsHandler.pack_data(bench[EXPLORER])
    return bench.after(bench.source(data), EXPLORER, "reopened", **settings)


def type_into(bench, field, text):
    """Fill in a field of the selected cluster, and leave it."""
    control = bench[EXPLORER].details.fields[field]
    control.selectAll()
    QTest.keyClick(control, Qt.Key_Delete)
    QTest.keyClicks(control, text)
    QApplication.sendEvent(control, QFocusEvent(QEvent.FocusOut))
    bench.settle()


def add_clusters(bench, lines, alone=True):
    press(bench, "New from a List…")
    dialog = dialog_of(bench[EXPLORER])
    dialog.lines.setPlainText("\n".join(lines))
    dialog.alone.setChecked(alone)
    dialog.accept()
    bench.settle()


def current(bench, title=EXPLORER):
    """Give the library's result that a widget shows."""
    bench.settle()
    return ClusteredDocuments(bench[title].session.view.explored.placement)


def highlighted(markup):
    return [unescape(text) for text in re.findall(r"background-color[^>]*>([^<]*)<", markup)]
