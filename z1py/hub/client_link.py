"""A client's socket: runs its calls side by side, and cancels them when it leaves."""

import asyncio
import json
from contextlib import suppress
from typing import Any

from aiohttp import web

from z1py.contract.wire import Call, Cancel, FromClient
from z1py.hub.context import Context
from z1py.hub.dispatch import dispatch
from z1py.hub.invocation import Client
from z1py.hub.sockets import messages, refuse

MAX_OPEN_CALLS = 256  # Also bounds the replies kept for a client that has stopped reading.


class ClientLink:
    def __init__(self, context: Context, client: Client, socket: web.WebSocketResponse) -> None:
        self._context = context
        self._client = client
        self._socket = socket
        self._running: dict[int, asyncio.Task[None]] = {}

    async def serve(self) -> None:
        limit = self._context.settings.rate_limit
        try:
            async for received in messages(self._socket, FromClient, limit, lambda _: False):
                await self._take(received.message)
        finally:
            for task in self._running.values():
                task.cancel()

    async def _take(self, message: Call | Cancel) -> None:
        if isinstance(message, Cancel):
            if task := self._running.get(message.id):
                task.cancel()
        elif message.id in self._running:
            await refuse(self._socket, "that call id is in use")
        elif len(self._running) >= MAX_OPEN_CALLS:
            await refuse(self._socket, f"over the limit of {MAX_OPEN_CALLS} open calls")
        else:
            task = self._running[message.id] = asyncio.create_task(self._answer(message))
            task.add_done_callback(lambda _: self._running.pop(message.id))

    async def _answer(self, call: Call) -> None:
        async def progress(done: float, total: float, doing: str) -> None:
            await self._send(
                call, {"type": "progress", "done": done, "total": total, "doing": doing}
            )

        await self._send(call, await dispatch(self._context, self._client, call, progress))

    async def _send(self, call: Call, message: dict[str, Any]) -> None:
        with suppress(ConnectionError):
            await self._socket.send_str(json.dumps(message | {"id": call.id}))
