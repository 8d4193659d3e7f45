"""Replays what Next.js sends beside a reply, on its hot-reload socket.

In development, React gets a part of each Server Component from there, and renders nothing until
it has it. The server sends it once, under the request's id, so a recorded reply needs it again.
"""

import asyncio
import secrets
from collections.abc import AsyncIterator
from urllib.parse import parse_qs

from websockets.frames import Frame, Opcode

from z1py.core.rules.conditions import Request
from z1py.proxy.frames import BINARY, FrameReader, SocketMessage
from z1py.proxy.http_exchange import HttpExchange
from z1py.proxy.messages import Reply, replaced

_REQUEST_ID = "x-nextjs-request-id"
_PAGE_ID = "x-nextjs-html-request-id"
_DEBUG_CHUNK = 0  # Then come the id's length, the id, and a chunk that is empty at the end.

Chunks = dict[str, list[bytes]]  # By the id of their request.


class DebugChannel:
    """Of one visit."""

    def __init__(self, recorded: Chunks) -> None:
        self._recorded = recorded
        self._heard: set[str] = set()
        # The server knows a socket by its page's id, which all replays of one page have.
        self._suffix = f"-{secrets.token_hex(4)}"
        self._replayed_page = ""
        self._to_page: asyncio.Queue[bytes | Exception | None] = asyncio.Queue()

    def join(self, socket: HttpExchange, request: Request) -> None:
        page_id = parse_qs(request.address.query).get("id", [""])[0]
        to_page = self._to_page = asyncio.Queue()
        if page_id in self._recorded and page_id not in self._heard:
            self._replayed_page = page_id
            socket.route.target = socket.route.target.replace(page_id, page_id + self._suffix)
            self._play(page_id, page_id)

        async def listen(reply: Reply) -> None:
            if reply.status == 101:
                reply.rest = self._merged(reply.take_body(), to_page)

        socket.before_reply = listen

    def address(self, exchange: HttpExchange) -> None:
        """So that the server sends the chunks of a real request to this visit's socket."""
        if exchange.client.request.headers.get(_PAGE_ID) == self._replayed_page:
            own_id = (self._replayed_page + self._suffix).encode()
            exchange.route.headers = replaced(exchange.route.headers, _PAGE_ID.encode(), own_id)

    def replay(self, recorded: Request, asked: Request) -> None:
        if _REQUEST_ID in recorded.headers and _REQUEST_ID in asked.headers:
            self._play(recorded.headers[_REQUEST_ID], asked.headers[_REQUEST_ID])

    def _play(self, recorded_id: str, asked_id: str) -> None:
        head = bytes([_DEBUG_CHUNK, len(asked_id[:255])]) + asked_id[:255].encode(
            "ascii", "replace"
        )
        for chunk in self._recorded.get(recorded_id, ()):
            self._to_page.put_nowait(Frame(Opcode.BINARY, head + chunk).serialize(mask=False))

    async def _merged(
        self, from_server: AsyncIterator[bytes], to_page: asyncio.Queue[bytes | Exception | None]
    ) -> AsyncIterator[bytes]:
        async def pump() -> None:
            messages = FrameReader()
            try:
                async for data in from_server:
                    for message in messages.feed(data):
                        self._record(message)
                        to_page.put_nowait(
                            Frame(Opcode(message.opcode), message.start).serialize(mask=False)
                        )
            except Exception as failure:
                to_page.put_nowait(failure)
            to_page.put_nowait(None)

        pumping = asyncio.create_task(pump())
        try:
            while (item := await to_page.get()) is not None:
                if isinstance(item, Exception):
                    raise item
                yield item
        finally:
            pumping.cancel()

    def _record(self, message: SocketMessage) -> None:
        data = bytes(message.start) if message.opcode == BINARY else b""
        if len(data) > 1 and data[0] == _DEBUG_CHUNK:
            request_id = data[2 : 2 + data[1]].decode(errors="replace")
            self._heard.add(request_id)
            self._recorded.setdefault(request_id, []).append(data[2 + data[1] :])
