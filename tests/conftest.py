import socket
import uuid

import pytest
from huggingface_hub import constants
from hypothesis import HealthCheck, settings

from orangecontrib.textclustering.text.meaning import folders
from orangecontrib.textclustering.widgets.explorer import autosave
from tools.canvas import IS_WINE, start_application

start_application()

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
def no_known_folders(monkeypatch, tmp_path_factory):
    """Tests neither read nor change the user's list of folders with sentence models."""
    assets = tmp_path_factory.getbasetemp() / f"assets-{uuid.uuid4().hex}"
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(assets))
    monkeypatch.setenv("HF_ASSETS_CACHE", str(assets))
    monkeypatch.setattr(folders, "_recent", [])


@pytest.fixture(autouse=True)
def recovery_files(monkeypatch, tmp_path_factory):
    """Each test has its own folder for the recovery files of Cluster Explorer."""
    folder = tmp_path_factory.getbasetemp() / f"recovery-{uuid.uuid4().hex}"
    monkeypatch.setattr(autosave, "recovery_folder", lambda: folder)
    return folder


@pytest.fixture(autouse=IS_WINE)
def blank_web_views(monkeypatch):
    """Corpus Viewer and Word Cloud load no page under Wine, where Qt's browser would crash."""
    for method in ("setHtml", "setUrl", "evalJS", "exposeObject"):
        monkeypatch.setattr(f"orangewidget.utils.webview.WebviewWidget.{method}", lambda *_: None)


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
