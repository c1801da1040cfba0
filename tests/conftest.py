import os
import socket
import tempfile

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("QTWEBENGINE_CHROMIUM_FLAGS", "--disable-gpu")
if hasattr(os, "geteuid") and os.geteuid() == 0:
    os.environ["QTWEBENGINE_DISABLE_SANDBOX"] = "1"  # Chromium does not start as root otherwise

import AnyQt.QtWebEngineWidgets  # noqa: F401  must be imported before there is an application
import pytest
from AnyQt.QtWidgets import QApplication
from hypothesis import HealthCheck, settings
from orangewidget.settings import set_widget_settings_dir_components

from tools.offline import stay_offline

stay_offline()
# Neither read the settings that the user last used, nor change them.
_settings_folder = tempfile.TemporaryDirectory()
set_widget_settings_dir_components(_settings_folder.name, "tests")
APPLICATION = QApplication.instance() or QApplication(["tests"])

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    """Any test fails in which something tried to reach the network."""
    attempts = []

    def refuse(*args, **kwargs):
        attempts.append(args)
        raise OSError("tests use no network")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    yield
    assert not attempts
