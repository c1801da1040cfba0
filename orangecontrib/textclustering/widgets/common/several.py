"""The base of the widgets that take any number of tables."""

import re
from contextlib import suppress
from typing import Any

from AnyQt.QtCore import Qt, QTimer
from AnyQt.QtWidgets import QButtonGroup, QComboBox
from Orange.data import Table
from Orange.widgets.widget import Msg, MultiInput, OWWidget
from orangecanvas.scheme import SchemeLink, SchemeNode
from orangewidget.utils.signals import LazyValue

from ...base.clustering import free_names
from ...tables.inputs import Input, Sender
from .base import ThreadedWidget
from .reading import ClustersWidget

_NOT_OF_THE_METHOD = {
    *ThreadedWidget.VIEW_SETTINGS,
    *"auto_apply autocommit auto_run zoom_factor pruning max_depth label_only_subset".split(),
    *"annotation annotation_if_names annotation_if_enumerate color_by".split(),
    *"path relative_path url".split(),
}


class SeveralInputsWidget(ThreadedWidget, openclass=True):
    """Keeps its inputs in the order in which they were connected."""

    class Inputs:
        data = MultiInput("Data", Table, default=True, auto_summary=False)

    class Warning(ThreadedWidget.Warning):
        nothing_sent = Msg("Left out, since they send no data: {}.")

    def __init__(self) -> None:
        super().__init__()
        self._inputs: list[Table | None] = []
        self._relinked = QTimer(self, singleShot=True, timeout=self.linked_inputs)
        self._scheme: Any = None
        if hasattr(self.signalManager, "scheme"):  # on a canvas
            self._scheme = self.signalManager.scheme()
            for signal in (self._scheme.link_added, self._scheme.link_removed):
                signal.connect(self._links_changed)

    def _links_changed(self) -> None:
        self._relinked.start()

    @Inputs.data
    def replace_data(self, index: int, data: Table | None) -> None:
        self._inputs[index] = data

    @Inputs.data.insert
    def insert_data(self, index: int, data: Table | None) -> None:
        self._inputs.insert(index, data)

    @Inputs.data.remove
    def remove_data(self, index: int) -> None:
        del self._inputs[index]

    def input_tables(self) -> list[Table]:
        return [table for table in self._inputs if table is not None]

    def linked_inputs(self) -> list[Input]:
        """Give the tables with their senders, and tell the user of the links that bring none."""
        # Orange gives no place among the inputs to a link that has never carried anything.
        links = self._links()
        inputs: list[Input] = []
        for number, table in enumerate(self.input_tables(), 1):
            sender = Sender()
            if link := next((each for each in links if self._carries(each, table)), None):
                links.remove(link)
                sender = self._sender(link.source_node)
                with suppress(TypeError):  # it is connected already
                    link.source_node.title_changed.connect(self.input_renamed, Qt.UniqueConnection)
            name = free_names([sender.title or f"Input {number}"], [each.name for each in inputs])
            inputs.append(Input(table, name[0], sender))
        silent = [f'"{link.source_node.title}"' for link in links]
        if self._scheme is None:
            silent = [f"input {n}" for n, table in enumerate(self._inputs, 1) if table is None]
        self.Warning.nothing_sent(", ".join(silent), shown=bool(silent and inputs))
        return inputs

    def input_renamed(self) -> None:
        """Called when a user gives another title to the widget that an input comes from."""

    def onDeleteWidget(self) -> None:
        self._relinked.stop()
        self._scheme = None
        super().onDeleteWidget()

    def _links(self, node: SchemeNode | None = None) -> list[SchemeLink]:
        """Give the links that bring data to a node, by default to this widget's."""
        if self._scheme is None:
            return []
        links = self._scheme.find_links(sink_node=node or self._scheme.node_for_widget(self))
        return [link for link in links if link.sink_channel.name == "Data"]

    def _carries(self, link: SchemeLink, table: Table) -> bool:
        sent: Any = next(iter(self.signalManager.link_contents(link).values()), None)
        if LazyValue.is_lazy(sent) and sent.is_cached:  # as it is once it has been delivered
            sent = sent.get_value()
        return sent is table

    def _sender(self, node: SchemeNode) -> Sender:
        widget = self._scheme.widget_for_node(node)
        names = widget.settingsHandler.provider.settings.keys() - _NOT_OF_THE_METHOD
        values = {name: _as_shown(widget, name) for name in sorted(names)}
        before = self._links(node) if isinstance(widget, ClustersWidget) else []
        return Sender(
            node.title,
            {name: value for name, value in values.items() if isinstance(value, int | float | str)},
            # The canvas itself numbers the second widget of a kind.
            not re.fullmatch(rf"{re.escape(widget.name)}( \(\d+\))?", node.title),
            isinstance(widget, ThreadedWidget) or widget.name == "k-Means",
            self._sender(before[0].source_node) if before else None,
        )


def _as_shown(widget: OWWidget, setting: str) -> object:
    """Orange stores most choices by their position, which tells a reader nothing."""
    control = getattr(widget.controls, setting, None)
    if isinstance(control, QComboBox):
        return control.currentText()
    group = getattr(control, "group", None)
    if isinstance(group, QButtonGroup) and group.checkedButton():
        return group.checkedButton().text().strip(" :")
    return getattr(widget, setting)
