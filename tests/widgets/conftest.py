import pytest
from AnyQt.QtCore import QSettings

from tests.widgets.bench import Bench


@pytest.fixture
def bench():
    with Bench() as workflow:
        yield workflow


@pytest.fixture
def user(monkeypatch):
    """Has empty settings and no servers of the usual kind. It gives the user's keyring."""
    keys = {}
    monkeypatch.setattr("keyring.get_password", lambda _, name: keys.get(name))
    monkeypatch.setattr("keyring.set_password", lambda _, name, key: keys.update({name: key}))
    monkeypatch.setattr("orangecontrib.textclustering.chat.server.USUAL_ADDRESSES", [])
    yield keys
    QSettings().clear()
