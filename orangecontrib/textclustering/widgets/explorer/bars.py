"""Buttons, and the lines above and below Cluster Explorer's views."""

from collections.abc import Callable

from AnyQt.QtWidgets import QHBoxLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from ..common.controls import plain_label


def push_button(title: str, tip: str, action: Callable[[], object] | None = None) -> QPushButton:
    """Give a button that Enter does not press."""
    button = QPushButton(title, autoDefault=False, toolTip=tip)
    if action is not None:
        button.clicked.connect(lambda: action())
    return button


def beside(*parts: QWidget, grows: QWidget | None = None) -> QWidget:
    return _lined_up(QHBoxLayout, 0, parts, grows)


def stacked(*parts: QWidget, grows: QWidget) -> QWidget:
    return _lined_up(QVBoxLayout, 4, parts, grows)


def _lined_up(
    kind: type, margin: int, parts: tuple[QWidget, ...], grows: QWidget | None
) -> QWidget:
    """The part that `grows` takes the spare room. By default, all but labels share it."""
    whole = QWidget()
    layout = kind(whole, spacing=4)
    layout.setContentsMargins(*[margin] * 4)
    for part in parts:
        layout.addWidget(part, int(part is grows if grows else not isinstance(part, QLabel)))
    return whole


class Bar(QWidget):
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

    def say(self, sentence: str) -> None:
        """With nothing to say, the bar is hidden."""
        self.label.setText(sentence)
        self.setVisible(bool(sentence))
