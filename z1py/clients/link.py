"""A blocking link to the hub. It connects on first use, and again after the proxy restarts."""

import json
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from websockets.protocol import State
from websockets.sync.client import ClientConnection, connect

from z1py.clients import protocol
from z1py.clients.protocol import Progress, Reply
from z1py.workspace.session import Session


class HubLink:
    """Links that share a `client_key` share a tab, as if they were one client."""

    def __init__(self, locate: Callable[[], Session], client_key: str) -> None:
        self._locate = locate
        self._client_key = client_key
        self._held = ExitStack()
        self._socket: ClientConnection | None = None
        self._calls = 0

    def call(
        self,
        tool: str,
        arguments: Any = None,
        *,
        tab: str | None = None,
        on_progress: Callable[[Progress], None] = lambda _: None,
    ) -> Reply:
        self._calls += 1
        text = protocol.encode_call(
            self._calls, tool, {} if arguments is None else arguments, tab=tab
        )
        with protocol.explaining_link_errors():
            socket = self._connected()
            time.sleep(self._pace.take())
            socket.send(text)
            while True:
                outcome = protocol.interpret(self._receive(socket))
                if isinstance(outcome, Reply):
                    return outcome
                on_progress(outcome)

    def close(self) -> None:
        self._held.close()

    def _connected(self) -> ClientConnection:
        if self._socket is None or self._socket.state is not State.OPEN:
            self.close()
            options = protocol.connection_options(self._locate(), self._client_key)
            self._socket = self._held.enter_context(connect(**options))
            self._pace = protocol.pace_for(self._socket.response)
        return self._socket

    def _receive(self, socket: ClientConnection) -> dict[str, Any]:
        try:
            while (message := json.loads(socket.recv()))["id"] != self._calls:
                pass  # Left over from a call whose caller gave up.
        except KeyboardInterrupt:
            self.close()  # The hub cancels the calls of a client that leaves.
            raise
        return dict(message)
