import socket
from contextlib import ExitStack

import pytest

from z1py.contract.origin import Origin


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A project folder with an awkward name, and a state folder of its own."""
    monkeypatch.setenv("Z1_STATE_DIR", str(tmp_path / "state"))
    folder = tmp_path / "mon café [2]"
    folder.mkdir()
    return folder


@pytest.fixture
def listener():
    """Opens listening sockets on free loopback ports."""
    with ExitStack() as opened:

        def listen(port=0, host="127.0.0.1"):
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            server = opened.enter_context(socket.create_server((host, port), family=family))
            return Origin("http", "localhost", server.getsockname()[1])

        yield listen


@pytest.fixture
def target():
    """An origin where nothing listens."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        return Origin("http", "localhost", server.getsockname()[1])
