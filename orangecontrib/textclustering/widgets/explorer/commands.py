"""Buttons and menus. The widget says what each does, and when it can be done."""

from collections.abc import Callable, Iterable

from AnyQt.QtCore import Qt
from AnyQt.QtGui import QKeySequence
from AnyQt.QtWidgets import QAction, QMenu, QPushButton, QWidget


def push_button(title: str, tip: str, action: Callable[[], object] | None = None) -> QPushButton:
    """Give a button that Enter does not press."""
    button = QPushButton(title, autoDefault=False, toolTip=tip)
    if action is not None:
        button.clicked.connect(lambda: action())
    return button


class Commands(dict[str, QAction]):
    """All that a user can ask for, by title."""

    def __init__(self, window: QWidget) -> None:
        super().__init__()
        self._window = window

    def add(
        self,
        title: str,
        action: Callable[[], object],
        tip: str,
        key: str | QKeySequence.StandardKey = "",
        view: QWidget | None = None,
    ) -> None:
        """The `key` works while the `view` has the focus, or else anywhere in the window."""
        command = self[title] = QAction(title, self._window, toolTip=tip)
        command.triggered.connect(lambda: action())
        command.setShortcut(QKeySequence(key))
        command.setShortcutContext(Qt.WidgetShortcut if view else Qt.WindowShortcut)
        (view or self._window).addAction(command)

    def button(self, title: str) -> QPushButton:
        command = self[title]
        button = push_button(title, command.toolTip(), command.trigger)
        command.changed.connect(lambda: button.setEnabled(command.isEnabled()))
        return button

    def menu_button(self, title: str, tip: str, *sections: Iterable[str]) -> QPushButton:
        button = push_button(title, tip)
        menu = QMenu(button, toolTipsVisible=True)
        for section in sections:
            menu.addSeparator()
            menu.addActions([self[each] for each in section])
        button.setMenu(menu)
        return button

    def enable(self, possible: dict[str, bool], others: bool) -> None:
        for title, command in self.items():
            command.setEnabled(possible.get(title, others))
