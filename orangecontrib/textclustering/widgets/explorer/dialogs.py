"""The questions that Cluster Explorer asks."""

from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from ...review.report import Report
from ..common.controls import plain_label
from .steps import Export

_KINDS = {
    "summary": "Summary page: only names, phrases and the quotes below",
    "full": "Full page: with search, and the text of every document",
    "workbook": "Workbook: with every document and all your columns",
}


class _Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent, windowTitle=title, minimumWidth=460)
        self.setAttribute(Qt.WA_DeleteOnClose)
        self.form = QFormLayout(self)

    def ask(self) -> None:
        buttons = QDialogButtonBox(QDialogButtonBox.Ok | QDialogButtonBox.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.form.addRow(buttons)
        self.open()


class NewCluster(_Dialog):
    """From some documents; or else from the name, and any keywords or examples."""

    def __init__(self, parent: QWidget, name: str, n_documents: int) -> None:
        super().__init__(parent, "New Cluster")
        self.name, self.examples = QLineEdit(name), QPlainTextEdit()
        self.form.addRow("Name:", self.name)
        if n_documents:
            self.form.addRow(
                plain_label(
                    f"It starts with these documents: {n_documents:,}. More like them are offered."
                )
            )
        else:
            self.examples.setPlaceholderText(
                "Keywords or example texts, one on each line. The name may be enough."
            )
            self.form.addRow(self.examples)

    def lines(self) -> list[str]:
        return [line for line in self.examples.toPlainText().splitlines() if line.strip()]


class ExportReview(_Dialog):
    """Shows all that a summary would hold of the documents."""

    def __init__(self, parent: QWidget, report: Report, columns: list[str], former: Export) -> None:
        super().__init__(parent, "Export")
        self.title, self.kind, self.group = (
            QLineEdit(former.title or report.title),
            QComboBox(),
            QComboBox(),
        )
        self.kind.addItems(list(_KINDS.values()))
        self.group.addItems(["(none)", *columns])
        self.group.setCurrentIndex(max(self.group.findText(former.group_by), 0))
        self.texts, self.items, self._before = QTreeWidget(headerHidden=True), [], former.removed
        for cluster in report.result.cluster_model.children(None):
            above = QTreeWidgetItem(self.texts, [cluster.name])
            for text in (*report.quotes[cluster.id], *report.phrases[cluster.id]):
                self.items.append(QTreeWidgetItem(above, [text]))
                self.items[-1].setCheckState(
                    0, Qt.Unchecked if text in former.removed else Qt.Checked
                )
        self.texts.expandAll()
        self.texts.resizeColumnToContents(0)
        for label, control in (
            ("Title:", self.title),
            ("Kind:", self.kind),
            ("Compare by:", self.group),
        ):
            self.form.addRow(label, control)
        self.form.addRow(plain_label("Untick any quote or phrase that is not to be shown."))
        self.form.addRow(self.texts)
        self.resize(760, 560)

    @property
    def ending(self) -> str:
        return "xlsx" if list(_KINDS)[self.kind.currentIndex()] == "workbook" else "html"

    def wish(self) -> Export:
        unticked = {item.text(0) for item in self.items if item.checkState(0) != Qt.Checked}
        removed = self._before - {item.text(0) for item in self.items} | unticked
        group = self.group.currentText() if self.group.currentIndex() else ""
        return Export(
            self.title.text(),
            group,
            list(_KINDS)[self.kind.currentIndex()] == "full",
            frozenset(removed),
        )
