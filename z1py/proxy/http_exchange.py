"""A request that has come to the proxy."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import Protocol

from z1py.contract.origin import Origin
from z1py.core.pages.delivery import Delivery
from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import Address
from z1py.core.traffic.captures import Capture
from z1py.proxy import events, pages
from z1py.proxy.client import Client
from z1py.proxy.exchange import WholeExchange
from z1py.proxy.messages import CONDITIONS, BrokenReply, Headers, Reply, replaced, without
from z1py.proxy.naming import action_in
from z1py.proxy.open_streams import make_interruptible
from z1py.proxy.pool import Pool
from z1py.proxy.tunnel import Tunnel
from z1py.proxy.upstream import Call

_FILE_TYPES = (b"text/javascript", b"application/javascript", b"text/css", b"image/", b"font/")


class Route(Protocol):
    """Where a request goes: to the dev server, or through the relay."""

    origin: Origin
    target: str  # Path and query, as the server gets them.
    headers: Headers

    def fetch(self, exchange: "HttpExchange") -> Awaitable[Reply]:
        """The server's reply, or BrokenReply."""

    def adapt(self, reply: Reply) -> None:
        """Makes a reply, the server's or a rule's, work at the address that the browser used."""

    def explain(self, failure: BrokenReply) -> Reply | None:
        """What the browser gets where no reply came; None for a network error."""


class HttpExchange(WholeExchange):
    # Sees each reply of a server before anything else does.
    on_fetched: Callable[["HttpExchange", Reply], Awaitable[None]] | None = None
    page_headers: Sequence[tuple[bytes, bytes]] = ()  # For the reply, if it is a page.
    _request: Request | None = None

    def __init__(
        self,
        client: Client,
        route: Route,
        capture: Capture,
        pool: Pool,
        delivery: Delivery | None = None,
    ) -> None:
        self.client = client
        self.route = route
        self.capture = capture
        self._pool = pool
        self._delivery = delivery or Delivery()
        self.delivered = False
        self.target = route.target
        self.on_tunnel: Callable[[Tunnel], None] | None = None
        self._call: Call | None = None
        self.tunnel: Tunnel | None = None

    @property
    def is_navigation(self) -> bool:  # type: ignore[override]
        return pages.is_navigation(self.client.request)

    async def read(self, body_limit: int) -> Request:
        request = self.client.request
        if self._request is None:
            address = Address.of(self.capture.method, self.route.origin, self.target)
            self._request = Request(address, request.headers, action=action_in(self.capture.name))
        if body_limit and request.body_exists and self._request.body is None:
            body = await self.client.peek_body(body_limit)
            self._request = replace(self._request, body=body)
        return self._request

    def fetch(self) -> Awaitable[Reply]:
        request = self.client.request
        if self.stand_in:
            return self.ask_stand_in(self.target)
        if pages.is_navigation(request) or pages.is_worker_script(request):
            self.ask_for_whole_reply(uncompressed=True)
        return self._fetch_and_show(self.on_fetched) if self.on_fetched else self.route.fetch(self)

    async def _fetch_and_show(
        self, on_fetched: Callable[["HttpExchange", Reply], Awaitable[None]]
    ) -> Reply:
        reply = await self.route.fetch(self)
        await on_fetched(self, reply)
        return reply

    def fetch_instead(self, target: str, body: bytes | None) -> Awaitable[Reply]:
        if self.stand_in:
            return self.ask_stand_in(target, body)
        route = self.route
        route.target = target
        route.headers = replaced(without(route.headers, (b"trpc-accept",)), b"Accept", b"*/*")
        if body is not None:
            self.client.replace_body(body)
            if "content-length" in self.client.request.headers:
                route.headers = replaced(route.headers, b"Content-Length", b"%d" % len(body))
        self.ask_for_whole_reply(uncompressed=True)
        return self.fetch()

    def can_see_cut(self, reply: Reply) -> bool:
        return self.client.can_see_cut(reply)

    def ask_for_whole_reply(self, *, uncompressed: bool) -> None:
        route = self.route
        if self.client.request.method in ("GET", "HEAD"):
            route.headers = without(route.headers, CONDITIONS)
        if uncompressed:
            route.headers = replaced(route.headers, b"Accept-Encoding", b"identity")

    async def call_server(self) -> Reply:
        route, client = self.route, self.client
        if self._call:
            self._call.close()
            self._call = None
        connection = await self._pool.acquire(route.origin)
        self._call = Call(self._pool, connection, client.send_interim)
        start, rest = client.encode_request(route.target, route.headers, self.capture.request)
        return await self._call.ask(start, rest)

    async def send(self, reply: Reply) -> None:
        if self.before_reply:
            await self.before_reply(reply)
        capture, request = self.capture, self.client.request
        self.route.adapt(reply)
        media_type = reply.media_type
        if media_type == b"text/html" and pages.is_shown_as_page(request, reply):
            pages.inject(reply, capture, self._delivery, self.client.origin)
            for name, value in self.page_headers:
                reply.add_header(name, value)
        elif pages.is_worker_script(request):
            await pages.extend_worker(request, reply, self._delivery, self.client.origin, capture)
        elif capture.kind == "api" and not capture.tab and media_type.startswith(_FILE_TYPES):
            capture.kind = "asset"  # A service worker has passed it on.
        reply.add_header(b"Server-Timing", b"z1;desc=%d" % capture.id)
        capture.answer(reply.status, reply.headers)
        if media_type == b"text/event-stream":
            events.watch(reply, capture)
        elif reply.status == 101 and self._call:
            self.tunnel = Tunnel(request, self._call, reply, capture)
            if self.on_tunnel:
                self.on_tunnel(self.tunnel)
        if capture.kind in ("websocket", "events") and reply.rest:
            make_interruptible(reply, capture, request.transport)
        await self.client.send(reply, capture.reply)
        self.delivered = True

    async def send_network_error(self, error: str) -> None:
        await self.finish_request()
        self.client.send_network_error()
        self.capture.end(error)

    async def report(self, failure: BrokenReply) -> None:
        if self.capture.status is not None:
            self.capture.end(str(failure))
        elif reply := self.route.explain(failure):
            await self.send(reply)
            self.capture.end(str(failure))
        else:
            await self.send_network_error(str(failure))

    async def finish_request(self) -> None:
        """Takes in the rest of an upload that was answered before its end."""
        if self.client.request.body_exists and not self.client.awaits_continue:
            if self._call:
                await self._call.finish_upload()
            await self.client.discard_body(self.capture.request)

    def close(self) -> None:
        if self._call:
            self._call.close()
        # Leaving is how a page ends an event stream, and how it answers a close frame.
        expected = self.capture.kind == "events" or (self.tunnel and self.tunnel.closed_properly)
        if self.delivered and self.tunnel and not expected:
            self.capture.end("the server hung up without a close frame")
        self.capture.end(None if self.delivered or expected else "aborted")
