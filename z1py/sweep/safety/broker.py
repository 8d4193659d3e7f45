"""Carries every renewal of the session, the lanes' and the user's own.

A refresh token may work only once, and its second use may end the session. The user's tab may
keep it where Z1 cannot reach, as in a variable. So renewals go one at a time, and whoever still
holds a spent token has it swapped for the newest on the way.
"""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from z1py.contract.origin import Origin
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
        self._bearers: dict[str, Origin] = {}  # That a server has refused.
        self._answers: dict[Hashable, Reply] = {}  # To the lanes' renewals.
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
            self._answers.clear()
            self._forget_if_idle()

    def note_refusal(self, request: Request) -> None:
        """The next renewal replaces the token that this request has shown."""
        if bearer := bearer_of(request):
            self._bearers[bearer] = request.address.origin
        self._answers = {k: v for k, v in self._answers.items() if bearer.encode() not in v.start}

    async def consider(self, exchange: WholeExchange) -> None:
        """For a call from one of the user's tabs."""
        request = await exchange.read(0)
        if request.headers.get("content-length"):  # A body of unknown length may be a stream.
            request = await exchange.read(MAX_RENEWAL_BYTES)
        is_known = _path_of(request) in self.paths and not request.is_graphql
        if is_known or renews_the_session(request, is_unprompted=True, is_refused=True):
            exchange.fetch_by = partial(self._renew, request)

    async def renew_for_a_lane(
        self, request: Request, exchange: Exchange, tab: Tab | None
    ) -> Reply:
        """`tab` is the one whose session the lane has borrowed."""
        async with self._turn:
            # Z1 may not have told which token follows this one, and must not spend it again.
            headers = (request.headers.get(each, "") for each in ("authorization", "cookie"))
            key = (
                request.address,
                *(swapped(e, self.newest) for e in headers),
                self._swap(request.body or b""),
            )
            if earlier := self._answers.get(key):
                return Reply.made(earlier.status, list(earlier.headers), earlier.start)
            reply, found = await self._fetch(request, exchange)
            if reply.status < 400:
                self._answers[key] = Reply.made(reply.status, list(reply.headers), reply.start)
            self.note_spent(request, found, tab)
            return reply

    def note_spent(self, renewal: Request, found: dict[str, str], tab: Tab | None) -> None:
        """`found` has the successors of what a lane has spent."""
        if (path := _path_of(renewal)) not in self.paths:
            self.paths.append(path)
            self._on_new_path()
        self._learn(found)
        if tab and found:
            self._holders.update(e for each in (tab, *self._tabs.open()) for e in each.documents)
            self.is_owing = True

    def _forget_if_idle(self) -> None:
        if not self.is_watching:
            self.newest, self._bearers, self._holders = {}, {}, set()

    async def _renew(self, request: Request, exchange: Exchange) -> Reply:
        async with self._turn:
            reply, found = await self._fetch(request, exchange)
            self._learn(found)
            return reply

    async def _fetch(self, request: Request, exchange: Exchange) -> tuple[Reply, dict[str, str]]:
        sent, fetching = self._send_newest(request, exchange)
        reply, issuer = await fetching, request.address.origin
        if reply.status >= 400:
            return reply, {}
        headers = [(str(n, "latin-1"), str(v, "latin-1")) for n, v in reply.headers]
        body = bytes(await read_body(reply) or b"")
        # The key that a third party has refused is none of the session's.
        bearers = [each for each, at in self._bearers.items() if at.is_loopback or at == issuer]
        return reply, successors(sent, headers, body, bearers)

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
        self._bearers = {found.get(each, each): at for each, at in self._bearers.items()}


def _path_of(request: Request) -> str:
    return "/".join(request.address.segments)
