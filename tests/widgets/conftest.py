import pytest

from tests.widgets.bench import Bench


@pytest.fixture
def bench():
    with Bench() as workflow:
        yield workflow
