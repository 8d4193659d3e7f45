"""A WebSocket after its handshake: bytes pass untouched both ways, and are read on the side."""

import asyncio
from collections.abc import AsyncIterator, Callable
from typing import Any, cast

from aiohttp import web

from z1py.core.secrets.redaction import redact_text
from z1py.core.traffic.captures import MAX_FRAME_LENGTH, Capture
from z1py.proxy.frames import BINARY, CLOSE, TEXT, FrameReader, SocketMessage
from z1py.proxy.messages import Reply
from z1py.proxy.upstream import Call

MAX_DEV_SERVER_MESSAGE_BYTES = 512 * 1024
_NO_STATUS = 1005


class Tunnel:
    """`feed_data` and `feed_eof` are what aiohttp asks of a parser."""

    def __init__(
        self, request: web.BaseRequest, call: Call, reply: Reply, capture: Capture
    ) -> None:
        self.closed_properly = self.has_ended = False
        self.on_end: Callable[[], None] | None = None
        self.filter: Callable[[bytes], bytes] | None = None  # Gives what the server may get.
        self.filter_for_page: Callable[[bytes], bytes] | None = None
        self._client = request.transport
        self._call = call
        self._capture = capture
        self._from_page = FrameReader(MAX_FRAME_LENGTH)
        self._resumer: asyncio.Task[None] | None = None
        reply.rest = self._watched(reply.take_body())
        request.protocol.set_parser(cast(Any, self))

    def feed_data(self, data: bytes) -> tuple[bool, bytes]:
        self._call.write(self.filter(data) if self.filter else data)
        self._capture.request.add(data)
        for message in self._from_page.feed(data):
            self._record(message, sent=True)
        if self._client and not self._call.connection.writable.is_set() and not self._resumer:
            self._client.pause_reading()
            self._resumer = asyncio.create_task(self._resume_reading(self._client))
        return False, b""

    def send_to_server(self, frame: bytes) -> None:
        """Only between the whole frames that a filter gives. The same goes for the page."""
        self._call.write(frame)

    def send_to_page(self, frame: bytes) -> None:
        if self._client and not self._client.is_closing():
            self._client.write(frame)

    def drop(self) -> None:
        """As a network that fails does, with no close frame."""
        self._capture.end("dropped by Z1")
        if self._client:
            self._client.close()

    def feed_eof(self) -> None:
        self.has_ended = True
        if self.on_end:
            self.on_end()
        if self._resumer:
            self._resumer.cancel()

    async def _resume_reading(self, client: asyncio.Transport) -> None:
        await self._call.connection.writable.wait()
        self._resumer = None
        if not client.is_closing():
            client.resume_reading()

    async def _watched(self, body: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
        from_server = FrameReader(MAX_DEV_SERVER_MESSAGE_BYTES)
        async for chunk in body:
            for message in from_server.feed(chunk):
                self._record(message, sent=False)
            yield self.filter_for_page(chunk) if self.filter_for_page else chunk

    def _record(self, message: SocketMessage, *, sent: bool) -> None:
        capture = self._capture
        if message.opcode == BINARY:
            capture.add_frame(sent=sent, text=None, size=message.size)
        elif message.opcode == TEXT:
            text = message.start.decode(errors="replace")
            capture.add_frame(sent=sent, text=text, size=message.size)
            if not sent and message.size <= MAX_DEV_SERVER_MESSAGE_BYTES:
                capture.log.on_dev_server_message(text)
        elif message.opcode == CLOSE and not self.closed_properly:
            self.closed_properly = True
            code = int.from_bytes(message.start[:2]) or _NO_STATUS
            reason = redact_text(message.start[2:125].decode(errors="replace"))
            closer = "page" if sent else "server"
            capture.note = f"closed by the {closer} with {code} {reason}".rstrip()
