import threading
from contextlib import closing

import pytest

from tests.harness.chat import ChatProcess
from tests.harness.chat_client import NodeClient
from tests.harness.mock_model import MockModel


@pytest.fixture(scope="module")
def model():
    with closing(MockModel()) as model:
        yield model


@pytest.fixture(scope="module")
def chat(model, tmp_path_factory):
    with ChatProcess(tmp_path_factory.mktemp("chat"), model) as chat:
        yield chat


@pytest.fixture(scope="module")
def node():
    with closing(NodeClient()) as node:
        yield node


@pytest.fixture
def gate():
    """Holds the model's stream until it is set."""
    gate = threading.Event()
    yield gate
    gate.set()
