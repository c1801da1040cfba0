"""How a language model is reached. This is the user's own choice, and is in no workflow."""

from AnyQt.QtCore import QSettings
from AnyQt.QtWidgets import (
    QComboBox,
    QFormLayout,
    QLineEdit,
    QPushButton,
    QRadioButton,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)
from Orange.widgets.credentials import CredentialManager
from Orange.widgets.utils.concurrent import ConcurrentMixin

from ...base.errors import InputError
from ...base.wording import counted
from ...chat.conversation import LEAST_CONTEXT
from ...chat.server import ChatServer, local_servers
from ..common.controls import plain_label

_GROUP = "text-clustering/language-model"


def with_key(server: ChatServer, typed: str) -> ChatServer:
    """Keep a typed key in the keyring, or else take the one that is there for this address."""
    keyring = CredentialManager("Text Clustering")
    key = typed or getattr(keyring, server.address)
    server = ChatServer(server.address, server.model, key, server.context)
    if typed:
        setattr(keyring, server.address, typed)
    return server


class ConnectionForm(QWidget, ConcurrentMixin):
    """The choice between copy and paste and a server."""

    def __init__(self) -> None:
        QWidget.__init__(self)
        ConcurrentMixin.__init__(self)
        self._settings = QSettings()
        self._settings.beginGroup(_GROUP)
        #: The models of each server that was found.
        self._found: dict[str, list[str]] = {}
        self.by_paste = QRadioButton("Copy and paste, with a chat assistant in your browser")
        self.by_server = QRadioButton("A server, such as Ollama, LM Studio or llama.cpp")
        self.look = QPushButton("Look for Servers on This Computer", autoDefault=False)
        self.address = QComboBox(editable=True)
        self.model = QComboBox(editable=True)
        self.key = QLineEdit(echoMode=QLineEdit.Password)
        self.context = QSpinBox(minimum=LEAST_CONTEXT, maximum=10**7, suffix=" tokens")
        self.note = plain_label()

        self.address.setEditText(self._settings.value("address", "", type=str))
        self.address.lineEdit().setPlaceholderText("http://127.0.0.1:11434/v1")
        self.model.setEditText(self._settings.value("model", "", type=str))
        self.key.setPlaceholderText("If it needs one. Your keyring remembers it.")
        self.context.setValue(self._settings.value("context", 4096, type=int))
        self.context.setToolTip("The most that the server reads and writes for one prompt.")

        fields = QWidget()
        form = QFormLayout(fields, fieldGrowthPolicy=QFormLayout.AllNonFixedFieldsGrow)
        form.addRow(self.look)
        form.addRow("Address:", self.address)
        form.addRow("Model:", self.model)
        form.addRow("Key:", self.key)
        form.addRow("Context:", self.context)
        form.addRow(self.note)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for each in (self.by_paste, self.by_server, fields):
            layout.addWidget(each)

        fields.setEnabled(False)
        self.by_server.toggled.connect(fields.setEnabled)
        uses_server = self._settings.value("uses-server", False, type=bool)
        (self.by_server if uses_server else self.by_paste).setChecked(True)
        self.look.clicked.connect(self._look)
        self.address.currentTextChanged.connect(self._show_models)

    def confirm(self) -> ChatServer | None:
        """Remember the choice, and give the server without its key; or None for copy and paste."""
        self._settings.setValue("uses-server", self.by_server.isChecked())
        if self.by_paste.isChecked():
            return None
        model = self.model.currentText().strip()
        server = ChatServer(self.address.currentText(), model, context=self.context.value())
        if not model:
            raise InputError("Give the name by which the server knows the model.")
        for name in ("address", "model", "context"):
            self._settings.setValue(name, getattr(server, name))
        return server

    def on_done(self, found: dict[str, list[str]]) -> None:
        self._found = found
        if found:
            self.address.clear()
            self.address.addItems(list(found))
            self.note.setText(f"Found {counted(len(found), 'server')}.")
        else:
            self.note.setText("No server answered. Start one, or type its address.")

    def _look(self) -> None:
        self.note.setText("Looking…")
        self.start(lambda state: local_servers())

    def _show_models(self, address: str) -> None:
        self.key.clear()  # a key goes only to the address that it was typed for
        if address in self._found:
            chosen = self.model.currentText()
            self.model.clear()
            self.model.addItems(self._found[address])
            self.model.setCurrentIndex(max(self.model.findText(chosen), 0))
