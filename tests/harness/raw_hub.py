"""The hub's routes without Z1's own clients in between, for sending what those never would."""

import json
import secrets
from http.client import HTTPConnection

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from z1py.contract import access

PLACE = {"kind": "place", "url": "", "title": "", "hidden": False, "focused": False}
HANDSHAKE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


def http(z1, method, path, headers=None):
    """Always goes to Z1's loopback port, whatever Host it claims. The reply has a `text`."""
    connection = HTTPConnection("127.0.0.1", z1.port, timeout=60)
    connection.request(method, path, headers={"Host": f"localhost:{z1.port}"} | (headers or {}))
    reply = connection.getresponse()
    reply.text = reply.read().decode()
    connection.close()
    return reply


def credential_of(z1):
    return http(z1, "POST", access.CREDENTIAL_PATH, {"Origin": z1.url}).text


class RawSocket:
    def __init__(self, z1, headers):
        uri = f"ws://localhost:{z1.port}{access.HUB_PATH}"
        options = {"proxy": None, "max_size": None, "ping_interval": None, "close_timeout": 1}
        self._opening = connect(uri, additional_headers=headers, **options)
        self.socket = self._opening.__enter__()

    def send(self, **message):
        self.socket.send(json.dumps(message))

    def receive(self):
        return json.loads(self.socket.recv(60))

    def closing(self):
        """The hub's close frame, after whatever it sent first."""
        with pytest.raises(ConnectionClosed) as closed:
            while True:
                self.socket.recv(60)
        return closed.value.rcvd

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._opening.__exit__(None, None, None)


def raw_client(z1):
    return RawSocket(z1, {"Authorization": f"Bearer {z1.session.token}"})


def greeting_page(z1, **hello):
    """A page's socket that has said hello, and has not read the hub's answer."""
    page = RawSocket(z1, {"Origin": z1.url})
    honest = {"credential": credential_of(z1), "tab_key": secrets.token_hex(), "frame": False}
    page.send(type="hello", document="d", place=PLACE, **(honest | hello))
    return page


def raw_page(z1):
    """A connected page's socket, with the id of its `tab`."""
    page = greeting_page(z1)
    page.tab = page.receive()["tab"]
    return page
