"""The review before an export."""

from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import (
    QComboBox,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from ...review.report import Report, mask_contacts
from ..common.controls import plain_label
from .dialogs import Dialog
from .export_steps import Export

_KINDS = {
    "summary": "Summary page: only what is listed below, and counts",
    "full": "Full page: with search, and the text of every document",
    "workbook": "Workbook: with every document and all your columns",
}


class ExportReview(Dialog):
    """Lists every text that a summary page would show, for the user to untick."""

    def __init__(self, parent: QWidget, report: Report, columns: list[str], former: Export) -> None:
        super().__init__(parent, "Export")
        self.report = report
        self.title = QLineEdit(former.title or report.title)
        self.kind = QComboBox()
        self.kind.addItems(list(_KINDS.values()))
        self.group = QComboBox()
        self.group.addItems(["(none)", *columns])
        self.group.setCurrentIndex(max(self.group.findText(former.group_by), 0))
        self.texts = QTreeWidget(headerHidden=True)
        self._removed = set(former.removed)
        self._list_clusters(self.texts.invisibleRootItem(), None)
        self._groups = QTreeWidgetItem(self.texts, ["Groups"])
        self._list_groups()
        method = QTreeWidgetItem(self.texts, ["How the clusters were made"])
        for heading, text in report.method.items():
            self._add(method, text, f"{heading}: {text}")
        self.texts.expandAll()
        self.texts.resizeColumnToContents(0)
        self.group.currentIndexChanged.connect(self._list_groups)
        self.texts.itemChanged.connect(self._ticked)
        self.form.addRow("Title:", self.title)
        self.form.addRow("Kind:", self.kind)
        self.form.addRow("Compare by:", self.group)
        self.form.addRow(
            plain_label(
                "Untick anything that is not to be shown. "
                "A cluster or a group that is unticked gets a number for its name."
            )
        )
        self.form.addRow(self.texts)
        self.resize(760, 560)

    @property
    def items(self) -> list[QTreeWidgetItem]:
        """Those that can be unticked."""
        rows = self.texts.findItems("", Qt.MatchContains | Qt.MatchRecursive)
        return [row for row in rows if row.data(0, Qt.UserRole) is not None]

    @property
    def ending(self) -> str:
        return "xlsx" if list(_KINDS)[self.kind.currentIndex()] == "workbook" else "html"

    def wish(self) -> Export:
        group = self.group.currentText() if self.group.currentIndex() else ""
        return Export(
            self.title.text(),
            group,
            list(_KINDS)[self.kind.currentIndex()] == "full",
            frozenset(self._removed),
        )

    def _list_clusters(self, above: QTreeWidgetItem, parent: int | None) -> None:
        for cluster in self.report.result.cluster_model.children(parent):
            item = self._add(above, cluster.name, mask_contacts(cluster.name))
            font = item.font(0)
            font.setBold(True)
            item.setFont(0, font)
            for text in self.report.texts_of(cluster):
                self._add(item, text, mask_contacts(text))
            self._list_clusters(item, cluster.id)

    def _list_groups(self) -> None:
        self._groups.takeChildren()
        for name in self.report.group_names.get(self.wish().group_by, ()):
            self._add(self._groups, name, name)
        self._groups.setHidden(not self._groups.childCount())
        self._groups.setExpanded(True)

    def _add(self, above: QTreeWidgetItem, text: str, label: str) -> QTreeWidgetItem:
        item = QTreeWidgetItem([" ".join(label.split())])
        item.setData(0, Qt.UserRole, text)
        item.setCheckState(0, Qt.Unchecked if text in self._removed else Qt.Checked)
        above.addChild(item)
        return item

    def _ticked(self, item: QTreeWidgetItem) -> None:
        """A text that is listed twice is shown in both places, or in neither."""
        text, state = item.data(0, Qt.UserRole), item.checkState(0)
        if text is None:
            return
        if state == Qt.Checked:
            self._removed.discard(text)
        else:
            self._removed.add(text)
        for other in self.items:
            if other.data(0, Qt.UserRole) == text:
                other.setCheckState(0, state)
