"""`/socket`: the built-in page's streams, each on a WebSocket.

Over HTTP, a few tabs would fill the browser's six connections, and no Stop could get through.
"""

import asyncio
from collections.abc import AsyncGenerator, Callable, Mapping
from contextlib import aclosing, suppress
from typing import Any

from aiohttp import WSMsgType, web
from pydantic import BaseModel
from pydantic_core import to_json

from z1py.chat.bodies import MAX_BODY_BYTES, parse_json
from z1py.chat.state import Failure
from z1py.companion.door import Door
from z1py.contract.errors import Code, Z1Error
from z1py.contract.model import Model, validated

Stream = Callable[[Any], AsyncGenerator[BaseModel]]


class Wanted(Model):
    stream: str
    body: Any = None


class PageSocket:
    """The page sends the token and what it wants. It gets events or `{"refusal"}`, then a close."""

    def __init__(self, door: Door, streams: Mapping[str, Stream]) -> None:
        self._door = door
        self._streams = streams
        self._open: set[web.WebSocketResponse] = set()

    def add_to(self, app: web.Application) -> None:
        self._door.leave_open(app.router.add_get("/socket", self._serve).resource)
        app.on_shutdown.append(self._close_all)

    async def _serve(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(max_msg_size=MAX_BODY_BYTES, compress=False)
        await socket.prepare(request)
        self._open.add(socket)
        try:
            with suppress(ConnectionError):
                await self._answer(socket)
        finally:
            self._open.discard(socket)
        return socket

    async def _answer(self, socket: web.WebSocketResponse) -> None:
        try:
            await self._door.admit_socket(socket)
            if (message := await socket.receive()).type == WSMsgType.TEXT:
                wanted = validated(Wanted, parse_json(message.data.encode()), "the request")
                await _until_closed(socket, self._events(wanted))
        except Z1Error as error:
            await socket.send_json({"refusal": Failure.of(error).model_dump()})

    def _events(self, wanted: Wanted) -> AsyncGenerator[BaseModel]:
        if wanted.stream not in self._streams:
            raise Z1Error(Code.NOT_FOUND, "there is no such stream", "Reload the page.")
        return self._streams[wanted.stream](wanted.body)

    async def _close_all(self, _: web.Application) -> None:
        await asyncio.gather(*(socket.close() for socket in self._open))


async def _until_closed(socket: web.WebSocketResponse, events: AsyncGenerator[BaseModel]) -> None:
    async def send() -> None:
        async with aclosing(events):
            async for event in events:
                await socket.send_frame(to_json(event, by_alias=True), WSMsgType.TEXT)

    sending = asyncio.create_task(send())
    closing = asyncio.create_task(socket.receive())  # The page says nothing more but goodbye.
    try:
        await asyncio.wait([sending, closing], return_when="FIRST_COMPLETED")
    finally:
        sending.cancel()
        closing.cancel()
        await asyncio.gather(sending, closing, return_exceptions=True)
    if not sending.cancelled():
        sending.result()
