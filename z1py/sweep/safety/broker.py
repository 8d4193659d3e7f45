"""Carries every renewal of the session, the lanes' and the user's own.

A refresh token may work only once, and its second use may end the session. The user's tab may
keep it where Z1 cannot reach, as in a variable. So renewals go one at a time, and whoever still
holds a spent token has it swapped for the newest on the way.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import Address
from z1py.page.document import Document
from z1py.page.tabs import Tab, Tabs
from z1py.proxy.exchange import Exchange, WholeExchange
from z1py.proxy.http_exchange import HttpExchange
from z1py.proxy.json_body import read_body
from z1py.proxy.messages import Reply, as_fields
from z1py.sweep.safety.sessions import renews_the_session
from z1py.sweep.safety.tokens import bearer_of, successors, swapped

MAX_RENEWAL_BYTES = 64 * 1024
MAX_TOKENS = 500


class TokenBroker:
    def __init__(self, tabs: Tabs, on_new_path: Callable[[], None]) -> None:
        self.paths: list[str] = []  # Where a lane has renewed. Tabs bring such calls to Z1.
        self.newest: dict[str, str] = {}  # Under each token that it has replaced.
        self.is_owing = False  # The user's browser has stored a token that a lane has spent.
        self._tabs = tabs
        self._on_new_path = on_new_path
        self._bearers: dict[str, None] = {}
        self._holders: set[Document] = set()  # The pages that may have one in a variable.
        self._sweeps = 0
        self._turn = asyncio.Lock()

    @property
    def is_watching(self) -> bool:
        return self._sweeps > 0 or self.is_owing or any(e.connected for e in self._holders)

    @contextmanager
    def during_a_sweep(self) -> Iterator[None]:
        self._forget_if_idle()
        self._sweeps += 1
        try:
            yield
        finally:
            self._sweeps -= 1
            self._forget_if_idle()

    def note_refusal(self, request: Request) -> None:
        """The next renewal replaces the token that this request has shown."""
        if bearer := bearer_of(request):
            self._bearers[bearer] = None

    async def consider(self, exchange: WholeExchange) -> None:
        """For a call from one of the user's tabs."""
        request = await exchange.read(0)
        if request.headers.get("content-length"):  # A body of unknown length may be a stream.
            request = await exchange.read(MAX_RENEWAL_BYTES)
        if renews_the_session(request, is_unprompted=True, is_refused=True):
            exchange.fetch_by = partial(self._renew, request)

    async def renew_for_a_lane(
        self, request: Request, exchange: Exchange, tab: Tab | None
    ) -> Reply:
        """`tab` is the one whose session the lane has borrowed."""
        if (path := "/".join(request.address.segments)) not in self.paths:
            self.paths.append(path)
            self._on_new_path()
        before = self.newest
        reply = await self._renew(request, exchange)
        if tab and self.newest != before:
            self._holders.update(e for each in (tab, *self._tabs.open()) for e in each.documents)
            self.is_owing = True
        return reply

    def _forget_if_idle(self) -> None:
        if not self.is_watching:
            self.newest, self._bearers, self._holders = {}, {}, set()

    async def _renew(self, request: Request, exchange: Exchange) -> Reply:
        async with self._turn:
            sent, fetching = self._send_newest(request, exchange)
            reply = await fetching
            if reply.status < 400:
                headers = [(str(n, "latin-1"), str(v, "latin-1")) for n, v in reply.headers]
                body = bytes(await read_body(reply) or b"")
                self._learn(successors(sent, headers, body, list(self._bearers)))
            return reply

    def _send_newest(
        self, request: Request, exchange: Exchange
    ) -> tuple[Request, Awaitable[Reply]]:
        """Also gives the request as it is sent."""
        if not isinstance(exchange, WholeExchange):  # One call of a batch goes as it is.
            return request, exchange.fetch()
        body, target = (
            request.body and self._swap(request.body),
            swapped(exchange.target, self.newest),
        )
        address = Address.of(request.address.method, request.address.origin, target)
        sent = replace(request, address=address, body=body)
        if isinstance(exchange, HttpExchange):
            route = exchange.route
            route.headers = [(name, self._swap(value)) for name, value in route.headers]
            sent.headers = as_fields(route.headers)
        is_same = (target, body) == (exchange.target, request.body)
        return sent, exchange.fetch() if is_same else exchange.fetch_instead(target, body)

    def _swap(self, data: bytes) -> bytes:
        return swapped(data.decode("latin-1"), self.newest).encode("latin-1")

    def _learn(self, found: dict[str, str]) -> None:
        newest = {old: found.get(new, new) for old, new in self.newest.items()} | found
        pairs = [(old, new) for old, new in newest.items() if old != new]
        # The first ones are those that the user's tab may still hold.
        self.newest = dict(pairs[: MAX_TOKENS // 2] + pairs[MAX_TOKENS // 2 :][-MAX_TOKENS // 2 :])
        self._bearers = {found[each]: None for each in self._bearers if each in found}
