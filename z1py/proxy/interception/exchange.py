"""One call that its sender has asked about. inject/intercept/ask.ts is the other end."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import urljoin

from aiohttp import web

from z1py.contract.interception import CallOutcome
from z1py.contract.origin import Origin
from z1py.core.rules.conditions import Request
from z1py.core.traffic.captures import Capture
from z1py.proxy import events
from z1py.proxy.client import Client
from z1py.proxy.exchange import WholeExchange
from z1py.proxy.interception.arrivals import Arrival, Arrivals
from z1py.proxy.messages import HOP_BY_HOP, BrokenReply, Headers, Reply, without

Delivery = Callable[[Client], Awaitable[None]]


@dataclass
class AskedCalls:
    """What the asked calls of one proxy share."""

    app: Origin
    arrivals: Arrivals = field(default_factory=Arrivals)
    replies: dict[str, Delivery] = field(default_factory=dict)  # By ticket, until collected.


def raw_headers(headers: list[tuple[str, str]]) -> Headers:
    """No text of a sender's can end a header early."""
    pairs = (pair for pair in headers if not any(end in "".join(pair) for end in "\r\n"))
    return [(n.encode("latin-1", "replace"), v.encode("latin-1", "replace")) for n, v in pairs]


class AskedExchange(WholeExchange):
    def __init__(
        self,
        socket: web.WebSocketResponse,
        request: Request,
        target: str,
        capture: Capture,
        calls: AskedCalls,
    ) -> None:
        self.capture = capture
        self.target = target
        self.incoming: asyncio.Queue[CallOutcome | bytes] = asyncio.Queue(maxsize=16)
        self.is_at_the_proxy = False  # Which then ends its capture.
        self._socket = socket
        self._request = request
        self._calls = calls

    async def read(self, body_limit: int) -> Request:
        return self._request

    async def forward(self) -> None:
        if self.before_reply or self.stand_in or self.fetch_by:
            await super().forward()
            return
        capture = self.capture
        is_decided = capture.rule is not None
        arrival = Arrival(capture.origin, self.target, capture, is_decided)
        try:
            with self._calls.arrivals.expecting(arrival):
                await self._socket.send_json({"step": "pass"})
                outcome = await self._outcome()
        finally:
            self.is_at_the_proxy = arrival.has_come
        if not arrival.has_come:
            if outcome.status:
                capture.answer(outcome.status, raw_headers(outcome.headers))
            capture.end(outcome.error)

    def fetch(self) -> Awaitable[Reply]:
        return self.ask_stand_in(self.target) if self.stand_in else self._fetch(self.target, {})

    def fetch_instead(self, target: str, body: bytes | None) -> Awaitable[Reply]:
        if self.stand_in:
            return self.ask_stand_in(target, body)
        return self._fetch(target, {"instead": {"target": target, "body": body and body.decode()}})

    async def _fetch(self, target: str, details: dict[str, object]) -> Reply:
        stand_in = self.capture.log.stand_in_for(self.capture)
        with self._calls.arrivals.expecting(Arrival(stand_in.origin, target, stand_in, True)):
            await self._socket.send_json({"step": "fetch", **details})
            head = await self._outcome()
        if head.status is None:
            raise BrokenReply(head.error or "network error")
        reply = Reply(0, b"")
        reply.set_status(head.status)
        reply.replace_headers(without(raw_headers(head.headers), HOP_BY_HOP | {b"content-length"}))
        reply.rest = self._body()
        return reply

    async def send(self, reply: Reply) -> None:
        if self.before_reply:
            await self.before_reply(reply)
        capture = self.capture
        self._adapt(reply)
        reply.add_header(b"Server-Timing", b"z1;desc=%d" % capture.id)
        capture.answer(reply.status, reply.headers)
        if reply.media_type == b"text/event-stream":
            events.watch(reply, capture)
        await self._have_collected(lambda client: client.send(reply, capture.reply))
        capture.end()

    async def send_network_error(self, error: str) -> None:
        async def fail(client: Client) -> None:
            client.send_network_error()

        await self._have_collected(fail)
        self.capture.end(error)

    def _adapt(self, reply: Reply) -> None:
        """The sender gets it from Z1's address, whatever the call's was."""
        capture = self.capture
        if not capture.cause and not capture.origin.same_server(self._calls.app):
            reply.remove_headers((b"set-cookie",))
        if reply.is_redirect:
            is_own = not capture.cause and capture.origin.same_server(self._calls.app)
            base = f"{'' if is_own else capture.origin}{self.target}"
            with suppress(ValueError):
                location = urljoin(base, reply.header(b"location").decode("latin-1"))
                reply.set_headers({"Location": location})

    async def _have_collected(self, deliver: Delivery) -> None:
        """By a real request, so that the app gets real events, streams and errors."""
        ticket = secrets.token_urlsafe()
        ended: asyncio.Future[BaseException | None] = asyncio.Future()

        async def collect(client: Client) -> None:
            failure: BaseException | None = ConnectionResetError()
            try:
                await deliver(client)
                failure = None
            except BrokenReply as broken:
                failure = broken
            finally:
                if not ended.done():
                    ended.set_result(failure)

        self._calls.replies[ticket] = collect
        try:
            await self._socket.send_json({"step": "collect", "ticket": ticket})
            if failure := await ended:
                raise failure
        finally:
            self._calls.replies.pop(ticket, None)

    async def _outcome(self) -> CallOutcome:
        while not isinstance(message := await self.incoming.get(), CallOutcome):
            pass
        return message

    async def _body(self) -> AsyncIterator[bytes]:
        while isinstance(message := await self.incoming.get(), bytes):
            yield message
        if message.error:
            raise BrokenReply(message.error)
