from contextlib import closing

import pytest

from tests.harness.chat import ChatProcess
from tests.harness.mock_model import MockModel


@pytest.fixture(scope="module")
def chat(tmp_path_factory):
    root = tmp_path_factory.mktemp("chat")
    with closing(MockModel()) as model, ChatProcess(root, model) as chat:
        yield chat
