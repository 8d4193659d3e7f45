"""The browser's end of one request.

aiohttp parses the request, but the reply is written here: its own writer adds headers and
re-encodes the others.
"""

from collections.abc import AsyncIterator

from aiohttp import HttpVersion11, web

from z1py.contract.origin import Origin
from z1py.core.traffic.message import Message
from z1py.proxy.messages import (
    CHUNKED,
    Headers,
    Reply,
    encode_chunk,
    encode_head,
    encode_last_chunk,
    hop_by_hop,
    without,
)

# Browsers take two lengths as a network error. After a reset they would send the request again.
_UNREADABLE = b"HTTP/1.1 502 Network Error\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n"


class Written(web.StreamResponse):
    """Tells aiohttp that the reply is already out."""

    def __init__(self, keep_alive: bool) -> None:
        self._keep_alive = keep_alive  # All that the server reads.

    async def prepare(self, request: web.BaseRequest) -> None:
        pass

    async def write_eof(self, data: bytes = b"") -> None:
        pass


class Client:
    def __init__(self, request: web.BaseRequest, origin: Origin) -> None:
        self.request = request
        self.origin = origin  # Z1's own, as this client spells it.
        # aiohttp would put a chunked request's last trailer among the next request's headers.
        self.keep_alive = request.keep_alive and "transfer-encoding" not in request.headers
        self.is_websocket = request.headers.get("upgrade", "").lower() == "websocket"
        self._body_start = b""
        self._continued = False

    def headers(self) -> Headers:
        request = self.request
        return without(request.raw_headers, hop_by_hop(*request.headers.getall("connection", ())))

    async def peek_body(self, limit: int) -> bytes | None:
        """The whole body, or None if it is longer. Either way it can still be forwarded."""
        if (self.request.content_length or 0) > limit:
            return None
        if self.awaits_continue:
            self.send_interim(Reply(100, b"Continue"))
        body = bytearray(self._body_start)
        while len(body) <= limit and (chunk := await self.request.content.readany()):
            body += chunk
        self._body_start = bytes(body)
        return self._body_start if len(body) <= limit else None

    def replace_body(self, body: bytes) -> None:
        """Once `peek_body` has read all of it."""
        self._body_start = body

    def encode_request(
        self, target: str, headers: Headers, record: Message
    ) -> tuple[bytes, AsyncIterator[bytes] | None]:
        """What can be sent on now, and what follows as the client sends it."""
        request = self.request
        line = f"{request.method} {target} HTTP/1.1".encode(errors="surrogateescape")
        if not request.body_exists:
            return encode_head(line, headers), None
        start, self._body_start = self._body_start + request.content.read_nowait(), b""
        record.add(start)
        if coding := request.headers.get("transfer-encoding"):
            headers = [*headers, (CHUNKED[0], coding.encode(errors="surrogateescape"))]
            start = encode_chunk(start)
        elif request.content.at_eof():
            return encode_head(line, headers) + start, None
        return encode_head(line, headers) + start, self._rest_of_body(record, chunked=bool(coding))

    async def _rest_of_body(self, record: Message, *, chunked: bool) -> AsyncIterator[bytes]:
        while chunk := await self.request.content.readany():
            record.add(chunk)
            yield encode_chunk(chunk) if chunked else chunk
        if chunked:
            yield encode_last_chunk([])

    async def discard_body(self, record: Message) -> None:
        """A browser reads no reply until it has sent its whole request."""
        record.add(self._body_start)
        self._body_start = b""
        if not self.awaits_continue:
            async for _ in self._rest_of_body(record, chunked=False):
                pass

    @property
    def awaits_continue(self) -> bool:
        request = self.request
        return (
            request.body_exists
            and not self._continued
            and request.headers.get("expect", "").lower() == "100-continue"
            and request.content.total_bytes == 0
        )

    def send_interim(self, reply: Reply) -> None:
        transport = self.request.transport
        if transport and not transport.is_closing() and self.request.version >= HttpVersion11:
            self._continued |= reply.status == 100
            transport.write(_encode_reply_head(reply, []))

    def send_network_error(self) -> None:
        self.keep_alive = False
        self._write(_UNREADABLE)

    async def send(self, reply: Reply, record: Message | None = None) -> None:
        """If the body breaks off, so does the connection, and the client sees it as cut."""
        has_body = self._gets_body(reply)
        framing = self._choose_framing(reply, has_body)
        chunked = CHUNKED in framing
        keep_alive, self.keep_alive = self.keep_alive, False
        start = reply.start if has_body else b""
        if record:
            record.add(start)
        self._write(
            _encode_reply_head(reply, framing) + (encode_chunk(start) if chunked else start)
        )
        if has_body and reply.rest:
            async for chunk in reply.rest:
                if record:
                    record.add(chunk)
                self._write(encode_chunk(chunk) if chunked else chunk)
                await self.request.writer.drain()
        if chunked:
            self._write(encode_last_chunk(reply.trailers))
        if self.request.protocol.writing_paused:
            await self.request.writer.drain()
        self.keep_alive = keep_alive

    def can_see_cut(self, reply: Reply) -> bool:
        """To HTTP/1.0, a body that breaks off is just a short one."""
        return self._gets_body(reply) and self.request.version >= HttpVersion11

    def _gets_body(self, reply: Reply) -> bool:
        return reply.status == 101 or (reply.allows_body and self.request.method != "HEAD")

    def _choose_framing(self, reply: Reply, has_body: bool) -> Headers:
        if reply.status == 101:
            self.keep_alive = False
            return []
        framing: Headers = []
        is_modern = self.request.version >= HttpVersion11
        if has_body and not reply.fields.get(b"content-length"):
            if is_modern:
                framing.append(CHUNKED)
            else:
                self.keep_alive = False
        if self.awaits_continue:
            self.keep_alive = False
        if not self.keep_alive:
            framing.append((b"Connection", b"close"))
        elif not is_modern:
            framing.append((b"Connection", b"keep-alive"))
        return framing

    def _write(self, data: bytes) -> None:
        transport = self.request.transport
        if transport is None or transport.is_closing():
            raise ConnectionResetError
        transport.write(data)


def _encode_reply_head(reply: Reply, framing: Headers) -> bytes:
    return encode_head(b"HTTP/1.1 %d %b" % (reply.status, reply.reason), reply.headers + framing)
