"""A link to the hub for calls that run side by side. It connects on first use, and reconnects."""

import asyncio
import json
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed

from z1py.clients import protocol
from z1py.clients.protocol import Progress, Reply
from z1py.workspace.session import Session

Inbox = asyncio.Queue[dict[str, Any] | ConnectionClosed]


class _Connection:
    def __init__(self, socket: ClientConnection) -> None:
        self.socket = socket
        self.inboxes: dict[int, Inbox] = {}
        self.reading = asyncio.create_task(self._read())
        self._pace = protocol.pace_for(socket.response)

    async def send(self, text: str) -> None:
        if early := self._pace.take():
            await asyncio.sleep(early)
        await self.socket.send(text)

    async def _read(self) -> None:
        try:
            while True:
                message = json.loads(await self.socket.recv())
                if inbox := self.inboxes.get(message["id"]):
                    inbox.put_nowait(message)
        except ConnectionClosed as closed:
            for inbox in self.inboxes.values():
                inbox.put_nowait(closed)


class AsyncHubLink:
    def __init__(self, locate: Callable[[], Session]) -> None:
        self._locate = locate
        self._client_key = secrets.token_hex(8)
        self._connection: _Connection | None = None
        self._connecting = asyncio.Lock()
        self._cancelling: set[asyncio.Task[None]] = set()
        self._calls = 0

    async def call(
        self,
        tool: str,
        arguments: Any,
        *,
        mcp_client: str,
        on_progress: Callable[[Progress], Awaitable[None]],
    ) -> Reply:
        self._calls += 1
        call_id = self._calls
        text = protocol.encode_call(call_id, tool, arguments, mcp_client=mcp_client)
        with protocol.explaining_link_errors():
            connection = await self._connected()
            inbox = connection.inboxes[call_id] = Inbox()
            try:
                await connection.send(text)
                while not isinstance(message := await inbox.get(), ConnectionClosed):
                    outcome = protocol.interpret(message)
                    if isinstance(outcome, Reply):
                        return outcome
                    await on_progress(outcome)
                raise message
            except asyncio.CancelledError:
                # In a task of its own, because this one can no longer wait for anything.
                task = asyncio.create_task(_cancel(connection, call_id))
                self._cancelling.add(task)
                task.add_done_callback(self._cancelling.discard)
                raise
            finally:
                del connection.inboxes[call_id]

    async def close(self) -> None:
        if self._connection:
            await self._connection.socket.close()
            await self._connection.reading

    async def _connected(self) -> _Connection:
        async with self._connecting:
            if self._connection is None or self._connection.reading.done():
                options = protocol.connection_options(self._locate(), self._client_key)
                self._connection = _Connection(await connect(**options))
            return self._connection


async def _cancel(connection: _Connection, call_id: int) -> None:
    with suppress(ConnectionClosed):
        await connection.send(json.dumps({"type": "cancel", "id": call_id}))
