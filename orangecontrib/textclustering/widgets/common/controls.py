"""Controls that several widgets have."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import (
    QAction,
    QCheckBox,
    QComboBox,
    QFormLayout,
    QGridLayout,
    QLabel,
    QLineEdit,
    QMenu,
    QPushButton,
    QSizePolicy,
    QSplitter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)
from Orange.widgets import gui

from .base import ThreadedWidget


def form(parent: QWidget, title: str) -> QFormLayout:
    """A titled box of labelled controls."""
    layout = QFormLayout(fieldGrowthPolicy=QFormLayout.AllNonFixedFieldsGrow, verticalSpacing=4)
    gui.widgetBox(parent, title, orientation=layout)
    return layout


def plain_label(text: str = "") -> QLabel:
    """A wrapping label that never takes its text for markup."""
    label = QLabel(text, wordWrap=True, textFormat=Qt.PlainText)
    label.setSizePolicy(QSizePolicy.Ignored, QSizePolicy.Preferred)
    return label


def splitter(orientation: Qt.Orientation, sizes: Mapping[QWidget, int]) -> QSplitter:
    """Put views side by side, or one above the other, each with its first size."""
    made = QSplitter(orientation)
    for view in sizes:
        made.addWidget(view)
    made.setSizes(list(sizes.values()))
    return made


def search_box(placeholder: str, on_change: Callable[[str], None]) -> QLineEdit:
    return QLineEdit(placeholderText=placeholder, clearButtonEnabled=True, textChanged=on_change)


def spin(
    widget: ThreadedWidget,
    setting: str,
    low: float,
    high: float,
    tip: str,
    lowest: str = "",
    **options: Any,
) -> Any:
    """A number that recomputes the widget. `lowest` is a word to show for the lowest value."""
    return gui.spin(
        None, widget, setting, low, high, callback=widget.setting_changed, tooltip=tip,
        keyboardTracking=False, specialValueText=lowest, **options,
    )  # fmt: skip


def check(widget: ThreadedWidget, setting: str, label: str, tip: str) -> QWidget:
    """A check box that recomputes the widget."""
    return gui.checkBox(None, widget, setting, label, callback=widget.setting_changed, tooltip=tip)


def slider(widget: ThreadedWidget, setting: str, left: str, right: str, tip: str) -> QGridLayout:
    """A slider in per cent that recomputes the widget, with a label under each end."""
    control = gui.hSlider(
        None, widget, setting, minValue=0, maxValue=100, step=5, ticks=25, createLabel=False,
        callback=widget.setting_changed, tooltip=tip, tracking=False,
    )  # fmt: skip
    scale = QGridLayout(spacing=0)
    scale.addWidget(control, 0, 0, 1, 2)
    scale.addWidget(QLabel(f"<small>{left}</small>"), 1, 0)
    scale.addWidget(QLabel(f"<small>{right}</small>"), 1, 1, Qt.AlignRight)
    return scale


def overlap_slider(widget: ThreadedWidget) -> QGridLayout:
    tip = "Further right, documents join more clusters."
    return slider(widget, "overlap", "none (k-means)", "plain OKM", tip)


class Advanced(QWidget):
    """A box for the controls that most users do not need. It is folded until it is clicked.

    It adds itself to `parent`. Put controls into its `body`, as in `form(box.body, "")`.
    """

    def __init__(self, parent: QWidget, title: str = "Advanced") -> None:
        super().__init__(parent)
        self.button = QToolButton(
            text=title,
            toolTip="Show or hide the settings that are seldom needed.",
            checkable=True,
            toolButtonStyle=Qt.ToolButtonTextBesideIcon,
            styleSheet="QToolButton { border: none; }",
        )

        layout = QVBoxLayout(self, spacing=2)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.button)
        self.body = gui.vBox(self)
        self.button.toggled.connect(self._show)
        self._show(False)
        parent.layout().addWidget(self)

    def _show(self, is_open: bool) -> None:
        self.button.setArrowType(Qt.DownArrow if is_open else Qt.RightArrow)
        self.body.setVisible(is_open)


class Choice(QComboBox):
    """A combo box over a setting that is stored by key, so that its labels are free to change.

    A key that is not on offer shows as the first item, but stays stored for when it is again.
    """

    def __init__(
        self,
        widget: ThreadedWidget,
        setting: str,
        items: Mapping[Any, str],
        tip: str = "",
        callback: Callable[[], None] | None = None,
    ) -> None:
        super().__init__(toolTip=tip, minimumContentsLength=14)
        self.setSizeAdjustPolicy(QComboBox.AdjustToMinimumContentsLengthWithIcon)
        self._widget = widget
        self._setting = setting
        self._callback = callback or widget.setting_changed
        self.set_items(items)
        self.activated.connect(self._chosen)
        widget.connect_control(setting, self._show)
        setattr(widget.controls, setting, self)

    def set_items(self, items: Mapping[Any, str]) -> None:
        self.keys = list(items)
        self.clear()
        self.addItems(list(items.values()))
        self._show(getattr(self._widget, self._setting))

    def _show(self, key: Any) -> None:
        self.setCurrentIndex(self.keys.index(key) if key in self.keys else 0)

    def _chosen(self, index: int) -> None:
        setattr(self._widget, self._setting, self.keys[index])
        self._callback()


class TickMenu(QPushButton):
    """A menu over a setting that lists the ticked names. One that is not on offer stays stored."""

    def __init__(self, widget: ThreadedWidget, setting: str, tip: str) -> None:
        super().__init__(toolTip=tip, autoDefault=False)
        self.setSizePolicy(QSizePolicy.Ignored, QSizePolicy.Fixed)
        self.setMenu(QMenu(self, triggered=self._ticked))
        self._widget = widget
        self._setting = setting
        self.set_items([])
        setattr(widget.controls, setting, self)

    def set_items(self, names: list[str]) -> None:
        self.menu().clear()
        for name in names:
            action = self.menu().addAction(name.replace("&", "&&"))
            action.setData(name)
            action.setCheckable(True)
            action.setChecked(name in getattr(self._widget, self._setting))
        self._show()

    def _show(self) -> list[QAction]:
        ticked = [action for action in self.menu().actions() if action.isChecked()]
        self.setText(", ".join(action.text() for action in ticked) or "None")
        return ticked

    def _ticked(self) -> None:
        setattr(self._widget, self._setting, [action.data() for action in self._show()])
        self._widget.setting_changed()


class CheckList(QWidget):
    """Check boxes over a setting that lists the keys that are ticked."""

    def __init__(
        self, widget: ThreadedWidget, setting: str, items: Mapping[str, str], columns: int
    ) -> None:
        super().__init__()
        self.boxes = {key: QCheckBox(title) for key, title in items.items()}
        layout = QGridLayout(self, spacing=1)
        layout.setContentsMargins(0, 0, 0, 0)

        def store() -> None:
            setattr(widget, setting, [key for key, box in self.boxes.items() if box.isChecked()])
            widget.setting_changed()

        for place, box in enumerate(self.boxes.values()):
            column, row = divmod(place, math.ceil(len(items) / columns))
            layout.addWidget(box, row, column)
            box.clicked.connect(store)
        self._show(getattr(widget, setting))
        widget.connect_control(setting, self._show)
        setattr(widget.controls, setting, self)

    def _show(self, keys: list[str]) -> None:
        for key, box in self.boxes.items():
            box.setChecked(key in keys)


class Presets(QComboBox):
    """Sets several settings at once: to our defaults, or to those of the paper.

    It adds itself at the top of `box`. Make it after the controls of those settings.
    """

    def __init__(
        self, widget: ThreadedWidget, box: QFormLayout, paper: dict, source: str = "thesis"
    ) -> None:
        super().__init__(toolTip="This sets the controls to our defaults, or as in the source.")
        self._widget = widget
        # A new widget starts with the values that were used last, but its class keeps ours.
        ours = {name: getattr(type(widget), name).default for name in paper}
        self._presets = [ours, paper]
        self.addItems(["Recommended", f"As in the {source}", "Custom"])
        self.model().item(2).setEnabled(False)
        self.activated.connect(self._apply)
        for name in paper:
            widget.connect_control(name, self._show)
        self._show()
        box.insertRow(0, "Settings:", self)

    def _show(self, _: object = None) -> None:
        current = {name: getattr(self._widget, name) for name in self._presets[0]}
        self.setCurrentIndex(self._presets.index(current) if current in self._presets else 2)

    def _apply(self, index: int) -> None:
        for name, value in self._presets[index].items():
            setattr(self._widget, name, value)
        self._widget.setting_changed()
