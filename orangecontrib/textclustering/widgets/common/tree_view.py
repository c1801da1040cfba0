"""A searchable view of topic trees."""

from collections.abc import Iterator

from AnyQt.QtCore import Qt, pyqtSignal
from AnyQt.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from ...topics import Topic


class TreeView(QTreeWidget):
    """Main topics are bold. With several trees, each hangs under its title."""

    #: The user has changed the selection.
    selected = pyqtSignal()

    def __init__(self) -> None:
        super().__init__(selectionMode=QTreeWidget.ExtendedSelection, uniformRowHeights=True)
        self.setHeaderLabels(["Topic", "Weight", "Count"])
        self.headerItem().setToolTip(1, "This is the topic's weight, added up over the documents.")
        self.headerItem().setToolTip(2, "This is how often the topic occurs in the documents.")
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.Stretch)
        for column in (1, 2):
            self.setColumnWidth(column, 62)
        self.itemSelectionChanged.connect(self.selected)

    def show_trees(
        self, trees: dict[str, list[Topic]], chosen: list[list[str]], open_: bool
    ) -> None:
        """`chosen` has the title of the tree, and the key, of each topic to select."""
        self.blockSignals(True)
        self.clear()
        bold = self.font()
        bold.setBold(True)
        for title, tree in trees.items():
            top = self.invisibleRootItem() if len(trees) == 1 else QTreeWidgetItem(self, [title])
            items: dict[frozenset[str], QTreeWidgetItem] = {}
            for topic in tree:
                above = top if topic.parent is None else items[topic.parent.words]
                cells = [topic.text, f"{topic.weight:.2f}", str(topic.frequency)]
                item = items[topic.words] = QTreeWidgetItem(above, cells)
                key = [title, " ".join(sorted(topic.words))]
                item.setData(0, Qt.UserRole, key)
                for column in (1, 2):
                    item.setTextAlignment(column, Qt.AlignRight | Qt.AlignVCenter)
                if topic.is_main:
                    item.setFont(0, bold)
                if key in chosen:
                    item.setSelected(True)
                    self.scrollToItem(item)
        if open_:
            self.expandAll()
        else:
            self.expandToDepth(0)
        self.blockSignals(False)

    def chosen(self) -> list[list[str]]:
        return [key for item in self.selectedItems() if (key := item.data(0, Qt.UserRole))]

    def lines(self, item: QTreeWidgetItem | None = None, depth: int = 0) -> Iterator[str]:
        """The open part of the tree, as indented text."""
        item = item or self.invisibleRootItem()
        for child in map(item.child, range(item.childCount())):
            yield f"{'    ' * depth}{child.text(0)}  {child.text(1)}"
            if child.isExpanded():
                yield from self.lines(child, depth + 1)
