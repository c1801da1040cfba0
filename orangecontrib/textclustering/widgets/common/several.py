"""The base of the widgets that take any number of tables."""

from Orange.data import Table
from Orange.widgets.widget import MultiInput

from .base import ThreadedWidget


class SeveralInputsWidget(ThreadedWidget, openclass=True):
    """Keeps its inputs in `tables`, in the order in which they were connected."""

    class Inputs:
        data = MultiInput("Data", Table, default=True, filter_none=True, auto_summary=False)

    def __init__(self) -> None:
        super().__init__()
        self.tables: list[Table] = []

    @Inputs.data
    def set_data(self, index: int, data: Table) -> None:
        self.tables[index] = data

    @Inputs.data.insert
    def insert_data(self, index: int, data: Table) -> None:
        self.tables.insert(index, data)

    @Inputs.data.remove
    def remove_data(self, index: int) -> None:
        del self.tables[index]

    def input_tables(self) -> list[Table]:
        return list(self.tables)

    def source_titles(self) -> list[str]:
        """For each table, the title of the widget that sent it; "" outside a canvas."""
        titles, manager = {}, self.signalManager
        if hasattr(manager, "link_contents"):
            scheme = manager.scheme()
            for link in scheme.find_links(sink_node=scheme.node_for_widget(self)):
                for value in manager.link_contents(link).values():
                    titles[id(value)] = link.source_node.title
        return [titles.get(id(table), "") for table in self.tables]
