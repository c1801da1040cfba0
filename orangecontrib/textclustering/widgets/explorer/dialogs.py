"""The questions that Cluster Explorer asks."""

from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from ..common.controls import plain_label


class Dialog(QDialog):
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


class NewCluster(Dialog):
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
