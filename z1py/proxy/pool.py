"""Connections to the app's servers, kept for reuse for a short while."""

import asyncio
import os
import ssl
import time
from contextlib import suppress
from functools import cached_property
from typing import Protocol, cast

from z1py.contract.origin import Origin
from z1py.proxy.messages import BrokenReply

# Node closes an idle connection after 5 s, and a request sent at that moment is lost.
KEEP_ALIVE_S = 2.0
CONNECT_TIMEOUT_S = 30.0
_LOOPBACK = ("127.0.0.1", "::1")


class Unreachable(BrokenReply):
    """No connection could be made, so the server has not seen the request."""


class Receiver(Protocol):
    def receive(self, data: bytes) -> None: ...
    def receive_end(self, error: Exception | None) -> None: ...


class Connection(asyncio.Protocol):
    transport: asyncio.Transport

    def __init__(self, origin: Origin) -> None:
        self.origin = origin
        self.loop = asyncio.get_running_loop()  # Kept, because asking costs a system call.
        self.receiver: Receiver | None = None
        self.idle_since = time.monotonic()
        self.writable = asyncio.Event()
        self.writable.set()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        if self.receiver:
            self.receiver.receive(data)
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
            while self.receiver and (data := s.recv(65536)):
                self.receiver.receive(data)

    def pause_writing(self) -> None:
        self.writable.clear()

    def resume_writing(self) -> None:
        self.writable.set()


class Pool:
    def __init__(self) -> None:
        self._idle: dict[Origin, list[Connection]] = {}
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
        failures: list[OSError] = []
        for address in addresses(origin):
            try:
                return await self._connect_to(address, origin)
            except OSError as failure:
                failures.append(failure)
        # A TLS failure says more than the other address's refusal.
        telling = next((f for f in failures if isinstance(f, ssl.SSLError)), failures[0])
        raise Unreachable(f"cannot connect to {origin} ({describe(telling)})")

    def release(self, connection: Connection) -> None:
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

    async def _connect_to(self, address: str, origin: Origin) -> Connection:
        tls = None
        if origin.scheme == "https":
            tls = self._trusting_tls if origin.is_loopback else self._verifying_tls
        async with asyncio.timeout(CONNECT_TIMEOUT_S):
            _, connection = await asyncio.get_running_loop().create_connection(
                lambda: Connection(origin),
                address,
                origin.port,
                ssl=tls,
                server_hostname=origin.host if tls else None,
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
        return ssl.create_default_context()

    @cached_property
    def _trusting_tls(self) -> ssl.SSLContext:
        """Dev servers sign their own certificates, and loopback traffic stays on this machine."""
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
        return context


def addresses(origin: Origin) -> tuple[str, ...]:
    """A loopback name is never looked up: a dev server may be on either address."""
    if origin.host == "::1":
        return _LOOPBACK[::-1]
    if origin.host in ("127.0.0.1", "localhost") or origin.host.endswith(".localhost"):
        return _LOOPBACK
    return (origin.host,)


def describe(failure: Exception) -> str:
    if isinstance(failure, ssl.SSLError):
        return f"TLS failed: {failure.reason}"
    if isinstance(failure, OSError) and failure.errno and failure.errno > 0:
        return os.strerror(failure.errno).lower()
    return str(failure) or type(failure).__name__
