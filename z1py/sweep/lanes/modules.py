"""Lets lanes reuse the app's modules from their caches, for as long as none has changed.

A browser asks the dev server about each module on each load, which is most of what a visit of an
unbundled app costs. Z1 asks in its place, for all lanes at once. After any change every lane's
cache is cleared whole, since old and new modules in one page could crash it.
"""

import asyncio
import re
import time
from collections.abc import Iterator

from z1py.contract.origin import Origin
from z1py.contract.sources import ScriptSource
from z1py.contract.timing import LOAD_SECONDS
from z1py.proxy.http_exchange import HttpExchange
from z1py.proxy.messages import BrokenReply, Reply, encode_head
from z1py.proxy.pool import Pool
from z1py.proxy.upstream import Call
from z1py.sweep.tasks import together

MAX_CHANGES = 5  # In one sweep. A module may differ on each request, or need the user's cookies.
CHECKS_AT_ONCE = 4
PAUSE_AFTER_A_CHECK = 10  # Times as long as it took.
_HOT_UPDATE = re.compile(r'"type":\s*"(update|full-reload)"')


class CachedModules:
    def __init__(self, app: Origin, own: Origin) -> None:
        self.version = 0  # A lane with another must clear its cache.
        self.sources: dict[tuple[str, int], ScriptSource] = {}  # With their maps, for one sweep.
        self._app = app
        self._own = own
        self._tags: dict[str, bytes] = {}  # The ETag under each path and query.
        self._changes = 0
        self._may_have_changed = False
        self._next_check = 0.0
        self._checking = asyncio.Lock()
        self._pool = Pool()

    def begin_sweep(self) -> None:
        self._changes, self._may_have_changed = 0, True
        self.sources.clear()

    def hear(self, dev_server_message: str) -> None:
        self._may_have_changed |= bool(_HOT_UPDATE.search(dev_server_message))

    def allow_caching(self, exchange: HttpExchange, reply: Reply) -> bool:
        """Whether it is a module that Z1 can check later. If so, the browser is told to keep it."""
        tag = _tag_of_module(exchange, reply) if exchange.route.origin == self._app else None
        if tag is None or self._changes >= MAX_CHANGES:
            return False
        if self._tags.setdefault(exchange.target, tag) != tag:
            self._note_change()
            return False
        reply.set_headers({"Cache-Control": "max-age=86400"})
        # Vite serves a CSS file at one address both as a sheet and as a module.
        reply.add_header(b"Vary", b"Sec-Fetch-Dest")
        return True

    async def check(self) -> None:
        """Before a page loads. Not every server tells of an edit, so it also asks now and then."""
        async with self._checking:
            began = time.monotonic()
            if not self._may_have_changed and began < self._next_check:
                return
            self._may_have_changed = False
            try:
                async with asyncio.timeout(LOAD_SECONDS):
                    tags = iter(list(self._tags.items()))
                    await together(self._compare(tags) for _ in range(CHECKS_AT_ONCE))
            except (_Changed, BrokenReply, TimeoutError):
                self._note_change()
            except asyncio.CancelledError:
                self._may_have_changed = True
                raise
            ended = time.monotonic()
            self._next_check = ended + (ended - began) * PAUSE_AFTER_A_CHECK

    async def forget(self) -> None:
        """The lanes' browser has stopped."""
        self._tags.clear()
        self.sources.clear()
        self._pool.close()

    def _note_change(self) -> None:
        self._tags.clear()
        self._changes += 1
        self.version += 1

    async def _compare(self, tags: Iterator[tuple[str, bytes]]) -> None:
        asked = [(b"Host", self._own.authority.encode()), (b"Accept", b"*/*")]
        for target, tag in tags:
            line = f"GET {target} HTTP/1.1".encode(errors="surrogateescape")
            headers = [*asked, (b"Sec-Fetch-Dest", b"script"), (b"If-None-Match", tag)]
            call = Call(self._pool, await self._pool.acquire(self._app), None)
            try:
                reply = await call.ask(encode_head(line, headers))
            finally:
                call.close()
            if reply.status != 304 and (reply.status, reply.header(b"etag")) != (200, tag):
                raise _Changed


class _Changed(Exception):
    pass


def _tag_of_module(exchange: HttpExchange, reply: Reply) -> bytes | None:
    asked = exchange.client.request.headers
    is_module = exchange.capture.destination == "script" and asked.get("sec-fetch-mode") == "cors"
    if not is_module or b"set-cookie" in reply.fields:
        return None
    if reply.status == 304:  # Vite leaves the tag out.
        return asked.get("if-none-match", "").encode(errors="surrogateescape") or None
    return reply.fields.get(b"etag") if reply.status == 200 else None
