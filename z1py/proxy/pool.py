"""Connections to the app's servers, kept for reuse for a short while."""

import asyncio
import os
import ssl
import sys
import time
from contextlib import suppress
from functools import cached_property
from typing import Any, Protocol, cast

from z1py.contract.origin import Origin
from z1py.contract.timing import LOAD_SECONDS
from z1py.proxy.messages import BrokenReply, Diagnosed
from z1py.workspace import loopback, open_files
from z1py.workspace.dev_server.wrong_scheme import wrong_scheme

# Node closes an idle connection after 5 s, and a request sent at that moment is lost.
KEEP_ALIVE_S = 2.0
READ_BYTES = 128 * 1024
_SAFE_IDLE_S = 0.1  # Other servers close sooner: gunicorn after 2 s, and some after 1 s.


class Unreachable(BrokenReply):
    """No connection could be made, so the server has not seen the request."""


class Receiver(Protocol):
    def receive(self, data: memoryview) -> None:
        """The next read overwrites `data`."""

    def receive_end(self, error: Exception | None) -> None: ...


class Connection(asyncio.BufferedProtocol):
    transport: asyncio.Transport

    def __init__(self, origin: Origin, buffer: memoryview, *, is_local: bool) -> None:
        self.origin = origin
        self._buffer = buffer
        self.is_local = is_local
        self.was_pooled = False  # If so, the server may be closing it just now.
        self.loop = asyncio.get_running_loop()  # Kept, because asking costs a system call.
        self.receiver: Receiver | None = None
        self.idle_since = time.monotonic()
        self.writable = asyncio.Event()
        self.writable.set()

    def may_be_closing(self) -> bool:
        """Asked for what cannot be sent again. On loopback, a new connection costs little."""
        idle_s = time.monotonic() - self.idle_since
        return self.was_pooled and self.is_local and idle_s > _SAFE_IDLE_S

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._buffer

    def buffer_updated(self, nbytes: int) -> None:
        if self.receiver:
            self.receiver.receive(self._buffer[:nbytes])
        else:
            self.transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        if exc and self.origin.scheme == "http":
            self._read_last_words()
        self.writable.set()
        if self.receiver:
            self.receiver.receive_end(exc)

    def _read_last_words(self) -> None:
        """A server that refuses an upload and hangs up fails our write with its reply unread."""
        with suppress(OSError, AttributeError), self.transport.get_extra_info("socket").dup() as s:
            while self.receiver and (nbytes := s.recv_into(self._buffer)):
                self.buffer_updated(nbytes)

    def pause_writing(self) -> None:
        self.writable.clear()

    def resume_writing(self) -> None:
        self.writable.set()


class Pool:
    def __init__(self) -> None:
        self._idle: dict[Origin, list[Connection]] = {}
        self._buffer = memoryview(bytearray(READ_BYTES))  # Shared by its connections.
        self._sweep: asyncio.TimerHandle | None = None

    async def acquire(self, origin: Origin) -> Connection:
        """An idle connection if there is one."""
        idle = self._idle.get(origin)
        while idle:
            connection = idle.pop()
            if self._is_fresh(connection):
                return connection
            connection.transport.abort()
        return await self.connect(origin)

    async def connect(self, origin: Origin) -> Connection:
        try:
            async with asyncio.timeout(LOAD_SECONDS):
                connection = await self._open(origin)
        except OSError as failure:
            if failure.errno in open_files.NO_MORE_FILES:
                raise Diagnosed(open_files.too_many_files()) from None
            if isinstance(failure, ssl.SSLError) and (mistake := await wrong_scheme(origin)):
                raise Diagnosed(mistake) from None
            raise Unreachable(f"cannot connect to {origin} ({describe(failure)})") from None
        opened = connection.transport.get_extra_info("socket")
        if opened and not open_files.leaves_spare(opened, open_files.SPARE_FOR_TOOLS):
            connection.transport.abort()
            raise Diagnosed(open_files.too_many_files())
        return connection

    def release(self, connection: Connection) -> None:
        connection.was_pooled = True
        self._idle.setdefault(connection.origin, []).append(connection)
        if self._sweep is None:
            self._plan_sweep()

    def close(self) -> None:
        if self._sweep:
            self._sweep.cancel()
        for idle in self._idle.values():
            for connection in idle:
                connection.transport.abort()
        self._idle.clear()

    async def _open(self, origin: Origin) -> Connection:
        is_local, is_tls = origin.is_loopback, origin.scheme == "https"
        options: dict[str, Any] = {}
        if is_tls:
            tls = loopback.trusting_tls() if is_local else self._verifying_tls
            options |= {"ssl": tls, "server_hostname": origin.host}
        if is_local:
            options |= {"sock": await loopback.connect(origin)}
        else:
            options |= {"host": origin.host, "port": origin.port}
        _, connection = await asyncio.get_running_loop().create_connection(
            lambda: Connection(origin, self._buffer, is_local=is_local), **options
        )
        return connection

    def _is_fresh(self, connection: Connection) -> bool:
        idle_s = time.monotonic() - connection.idle_since
        return idle_s < KEEP_ALIVE_S and not connection.transport.is_closing()

    def _close_stale(self) -> None:
        for origin, idle in list(self._idle.items()):
            for stale in [each for each in idle if not self._is_fresh(each)]:
                idle.remove(stale)
                stale.transport.abort()
            if not idle:
                del self._idle[origin]
        self._sweep = None
        if self._idle:
            self._plan_sweep()

    def _plan_sweep(self) -> None:
        self._sweep = asyncio.get_running_loop().call_later(KEEP_ALIVE_S, self._close_stale)

    @cached_property
    def _verifying_tls(self) -> ssl.SSLContext:
        """Trusts what the system trusts, as the browser does, and what SSL_CERT_FILE names."""
        if sys.platform == "linux" and ssl.get_default_verify_paths().cafile:
            # truststore would parse this same file anew for each connection, for 30 ms.
            return ssl.create_default_context()
        import truststore

        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.load_default_certs()
        return context


def describe(failure: Exception) -> str:
    if isinstance(failure, ssl.SSLCertVerificationError):
        return f"its certificate is not trusted: {getattr(failure, 'verify_message', failure)}"
    if isinstance(failure, ssl.SSLError):
        return f"TLS failed: {getattr(failure, 'reason', failure)}"
    if isinstance(failure, OSError) and failure.errno and failure.errno > 0:
        return os.strerror(failure.errno).lower()
    return str(failure) or type(failure).__name__
