"""One request to one of the app's servers, and its reply.

Only a read is ever sent twice: when the server closed a pooled connection instead of answering.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Callable

from httptools import HttpParserError, HttpParserUpgrade, HttpResponseParser

from z1py.proxy.head_repair import repair
from z1py.proxy.messages import HOP_BY_HOP, BrokenReply, Diagnosed, Reply, hop_by_hop
from z1py.proxy.pool import READ_BYTES, Connection, Pool, describe
from z1py.workspace.dev_server.wrong_scheme import wrong_scheme

MAX_HEAD_BYTES = 1024 * 1024
_MAX_UNREAD_BYTES = READ_BYTES - 1  # So that a download's reads are never joined and copied.
_READS = (b"GET ", b"HEAD ", b"OPTIONS ")
_TLS_ANSWERS = (b"", b"\x15")  # To plain HTTP: nothing, or an alert.


class Call:
    """The `on_` methods are httptools' callbacks. Whoever makes a call must `close` it."""

    def __init__(
        self, pool: Pool, connection: Connection, on_interim: Callable[[Reply], None] | None
    ) -> None:
        self._pool = pool
        self._on_interim = on_interim
        self._is_head = False
        self._upload: asyncio.Task[None] | None = None
        self._uploaded = True
        self._waiter: asyncio.Future[None] | None = None
        self._use(connection)

    def _use(self, connection: Connection) -> None:
        self.connection = connection
        self._start_parser()
        self._before_reply = bytearray()  # All that came, while there is no whole head in it.
        self._interim_replies = 0
        self._needs_repair = False
        self._reply: Reply | None = None
        self._unread: list[bytes] = []
        self._unread_bytes = 0
        self._complete = self._reusable = self._paused = False
        self._failure: str | None = None
        connection.receiver = self

    def _start_parser(self) -> None:
        self._parser = HttpResponseParser(self)
        # Browsers accept all of these, so a server that relies on it must work here too.
        self._parser.set_dangerous_leniencies(
            lenient_headers=True,
            lenient_chunked_length=True,
            lenient_optional_cr_before_lf=True,
            lenient_spaces_after_chunk_size=True,
        )
        self._head = Reply(0, b"")  # As it arrives.
        self._hop_by_hop = HOP_BY_HOP
        self._has_length = self._chunked = False

    async def ask(self, start: bytes, rest: AsyncIterator[bytes] | None = None) -> Reply:
        """Sends a request, given in wire form, and returns once the head of its reply is in."""
        self._is_head = start.startswith(b"HEAD ")
        is_repeatable = rest is None and start.startswith(_READS)
        if not is_repeatable and self.connection.may_be_closing():
            await self._reconnect()
        self.write(start)
        if rest:
            self._uploaded = False
            self._upload = asyncio.create_task(self._send(rest))
        while self._reply is None and not self._failure:
            await self._progress()
        # Some servers write a 408 as they close an idle connection.
        was_closing = self._reply.status == 408 if self._reply else not self._before_reply
        if was_closing and is_repeatable and self.connection.was_pooled:
            await self._reconnect()
            return await self.ask(start)
        if self._reply is None:
            raise await self._lack_of_reply()
        self._reply.start = self._take_unread()
        if not self._complete:
            self._reply.rest = self._rest()
        return self._reply

    async def _lack_of_reply(self) -> BrokenReply:
        origin = self.connection.origin
        if self.connection.was_pooled and not self._before_reply:
            return BrokenReply(f"{origin} {self._failure}, and Z1 never sends a write twice")
        may_be_tls = origin.scheme == "http" and self._before_reply[:1] in _TLS_ANSWERS
        if may_be_tls and (mistake := await wrong_scheme(origin)):
            return Diagnosed(mistake)
        return BrokenReply(f"{origin} {self._failure}")

    async def _reconnect(self) -> None:
        self.connection.receiver = None
        self.connection.transport.abort()
        self._reusable = False
        self._use(await self._pool.connect(self.connection.origin))

    def write(self, data: bytes) -> None:
        if not self.connection.transport.is_closing():
            self.connection.transport.write(data)

    async def finish_upload(self) -> None:
        """A server may answer first and read afterwards."""
        if self._upload:
            await self._upload

    def close(self) -> None:
        if self._upload:
            self._upload.cancel()
        self.connection.receiver = None
        del self._parser  # It points back here, and a cycle would wait for the collector.
        if self._reusable and self._uploaded and not self._paused:
            self._pool.release(self.connection)
        elif self._uploaded:
            self.connection.transport.close()
        else:
            self.connection.transport.abort()

    async def _send(self, body: AsyncIterator[bytes]) -> None:
        try:
            async for data in body:
                if self.connection.transport.is_closing():
                    return
                self.write(data)
                await self.connection.writable.wait()
        except Exception as error:
            self._fail(f"did not get the whole request ({describe(error)})")
        else:
            self._uploaded = True

    async def _rest(self) -> AsyncIterator[bytes]:
        while self._unread or not self._complete:
            if self._unread:
                yield self._take_unread()
            else:
                await self._progress()

    def _take_unread(self) -> bytes:
        data = b"".join(self._unread)
        self._unread.clear()
        self._unread_bytes = 0
        if self._paused and not self.connection.transport.is_closing():
            self._paused = False
            self.connection.transport.resume_reading()
        return data

    def _progress(self) -> asyncio.Future[None]:
        if self._failure:
            raise BrokenReply(f"{self.connection.origin} {self._failure}")
        self._waiter = self.connection.loop.create_future()
        return self._waiter

    def _wake(self) -> None:
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)

    def _fail(self, failure: str) -> None:
        self._failure = self._failure or failure
        self._reusable = False
        self.connection.transport.abort()
        self._wake()

    def receive(self, data: memoryview) -> None:
        if self._reply and self._reply.status == 101:
            self.on_body(bytes(data))
        else:
            if not self._needs_repair:
                self._parse(data)
            if self._reply is None:
                self._await_head(data)
        if self._unread_bytes > _MAX_UNREAD_BYTES and not self._paused:
            self._paused = True
            if not self.connection.transport.is_closing():
                self.connection.transport.pause_reading()
        self._wake()

    def _await_head(self, data: memoryview) -> None:
        self._before_reply += data
        if len(self._before_reply) > MAX_HEAD_BYTES:
            self._fail(f"sent more than {MAX_HEAD_BYTES} bytes of headers")
        elif self._needs_repair and (
            repaired := repair(bytes(self._before_reply), self._interim_replies)
        ):
            self._start_parser()
            self._parse(repaired)
            self._needs_repair = False

    def _parse(self, data: bytes | memoryview) -> None:
        try:
            self._parser.feed_data(data)
        except HttpParserUpgrade as upgrade:
            if tunnelled := bytes(data[upgrade.args[0] :]):
                self.on_body(tunnelled)
        except HttpParserError as error:
            is_http = (self._before_reply + data).lstrip().startswith(b"HTTP/")
            if is_http and not self._reply and not self._needs_repair:
                self._needs_repair = True
            else:
                self._fail(f"sent a reply that is not valid HTTP ({error})")

    def receive_end(self, error: Exception | None) -> None:
        if self._reply and not (self._has_length or self._chunked or error or self._failure):
            self._complete = True
        moment = "before the end of its reply" if self._reply else "without a reply"
        self._fail(f"closed the connection {moment}")

    def on_status(self, reason: bytes) -> None:
        if not self._reply:
            self._head.reason += reason

    def on_header(self, name: bytes, value: bytes) -> None:
        key, head = name.lower(), self._head
        if self._reply:
            head.trailers.append((name, value))
        elif key not in HOP_BY_HOP or self._parser.get_status_code() == 101:
            head.headers.append((name, value))
            head.fields.setdefault(key, value)
        elif key == b"connection" and value != b"keep-alive":
            self._hop_by_hop |= hop_by_hop(value.decode(errors="surrogateescape"))
        elif key == b"transfer-encoding":
            self._chunked = value.rstrip().lower().endswith(b"chunked")

    def on_headers_complete(self) -> None:
        if self._reply:
            self._reusable = False
            return
        reply = self._head
        status = reply.status = self._parser.get_status_code()
        self._has_length = b"content-length" in reply.fields
        if self._chunked and self._has_length:
            reply.remove_headers((b"content-length",))
        if self._hop_by_hop is not HOP_BY_HOP:
            reply.remove_headers(self._hop_by_hop)
        if status < 200 and status != 101:
            self._head = Reply(0, b"")
            self._interim_replies += 1
            if self._on_interim:
                self._on_interim(reply)
            return
        self._reply = reply
        if self._is_head or status in (204, 304):
            self.on_message_complete()

    def on_body(self, data: bytes) -> None:
        if self._complete:
            self._reusable = False
        else:
            self._unread.append(data)
            self._unread_bytes += len(data)

    def on_message_complete(self) -> None:
        if self._reply and self._reply.status != 101 and not self._complete:
            self._complete = True
            self._reusable = self._parser.should_keep_alive()
            # The server's idle timer starts now, however long the client takes to read.
            self.connection.idle_since = time.monotonic()
