"""The base of the widgets that take any number of tables."""

from Orange.data import Table
from Orange.widgets.widget import Msg, MultiInput

from ...tables.methods import Sender
from .base import ThreadedWidget

_NOT_OF_THE_METHOD = {*ThreadedWidget.VIEW_SETTINGS, "auto_apply", "autocommit", "auto_run"}


class SeveralInputsWidget(ThreadedWidget, openclass=True):
    """Keeps its inputs in the order in which they were connected."""

    class Inputs:
        data = MultiInput("Data", Table, default=True, auto_summary=False)

    class Warning(ThreadedWidget.Warning):
        nothing_sent = Msg("Left out, since they send no data: {}.")

    def __init__(self) -> None:
        super().__init__()
        self._inputs: list[Table | None] = []

    @Inputs.data
    def set_data(self, index: int, data: Table | None) -> None:
        self._inputs[index] = data

    @Inputs.data.insert
    def insert_data(self, index: int, data: Table | None) -> None:
        self._inputs.insert(index, data)

    @Inputs.data.remove
    def remove_data(self, index: int) -> None:
        del self._inputs[index]

    def input_tables(self) -> list[Table]:
        return [table for table in self._inputs if table is not None]

    def senders(self) -> list[Sender]:
        """Those of `input_tables`. The user is told of the others."""
        senders = self._linked()
        if len(senders) != len(self._inputs):  # outside a canvas
            senders = [Sender()] * len(self._inputs)
        silent = [
            f'"{sender.title}"' if sender.title else f"input {number}"
            for number, (sender, table) in enumerate(zip(senders, self._inputs, strict=True), 1)
            if table is None
        ]
        self.Warning.nothing_sent(", ".join(silent), shown=bool(silent and self.input_tables()))
        pairs = zip(senders, self._inputs, strict=True)
        return [sender for sender, table in pairs if table is not None]

    def _linked(self) -> list[Sender]:
        if not hasattr(self.signalManager, "scheme"):
            return []
        scheme, senders = self.signalManager.scheme(), []
        for link in scheme.find_links(sink_node=scheme.node_for_widget(self)):
            if link.sink_channel.name == "Data":
                widget = scheme.widget_for_node(link.source_node)
                names = widget.settingsHandler.provider.settings.keys() - _NOT_OF_THE_METHOD
                values = {name: getattr(widget, name) for name in sorted(names)}
                plain = {n: v for n, v in values.items() if isinstance(v, int | float | str)}
                title = link.source_node.title
                is_renamed = isinstance(widget, ThreadedWidget) and title != widget.name
                senders.append(Sender(title, plain, is_renamed))
        return senders
