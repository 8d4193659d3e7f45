"""The proxy: takes each request to the hub, the relay or the dev server."""

import asyncio
import socket
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from aiohttp import web

from z1py.contract.access import (
    CALL_TARGET,
    CAUSE_HEADER,
    RELAY_PATH,
    REPLY_PATH,
    SERVER_REPORT_PATH,
    TICKET_HEADER,
)
from z1py.contract.errors import Code, Z1Error
from z1py.contract.origin import Origin
from z1py.core.access import is_same_origin, own_origin
from z1py.core.pages.delivery import Delivery
from z1py.core.rules.book import RuleBook
from z1py.core.rules.matching import WEBSOCKET
from z1py.core.traffic.captures import Capture, CaptureLog
from z1py.core.traffic.kinds import kind_of
from z1py.core.traffic.replay import read_replay
from z1py.proxy import gate, naming, waiting
from z1py.proxy.admission import Admission
from z1py.proxy.answering import Answering
from z1py.proxy.client import Client, Written
from z1py.proxy.dev_server import DevServerRoute
from z1py.proxy.http_exchange import HttpExchange, Route
from z1py.proxy.interception.exchange import AskedCalls
from z1py.proxy.interception.routes import Interception
from z1py.proxy.interception.server_calls import ServerCalls, Servers
from z1py.proxy.messages import BrokenReply, Diagnosed, Reply
from z1py.proxy.pool import Pool
from z1py.proxy.preflights import Preflights
from z1py.proxy.relay import Relay
from z1py.proxy.replaying import Replaying
from z1py.system import raise_open_file_limit

MAX_LINE_BYTES = 256 * 1024
MAX_HEADERS = 2000
_STOP_GRACE_S = 0.25
_BACKLOG = 1024


class Proxy:
    def __init__(
        self,
        target: Origin,
        rules: RuleBook,
        captures: CaptureLog,
        reserved: Callable[[web.BaseRequest], Awaitable[web.StreamResponse]],
        page_credential: str,
        relay: tuple[Origin, ...],
        explain_down: Callable[[], str | None],
        delivery: Delivery | None = None,
        servers: Servers | None = None,
        project: Path = Path(),
        replay: Path | None = None,
    ) -> None:
        self.answering = Answering(rules)
        if replay:
            self.answering.replaying = Replaying(read_replay(replay), target, project)
        self.on_fetched: Callable[[HttpExchange, Reply], Awaitable[None]] | None = None
        self._calls = AskedCalls(target)
        self._interception = Interception(self._calls, captures, self.answering)
        self._servers = servers
        self._server_calls = servers and ServerCalls(
            servers, self._interception, captures, self._texts_for_server
        )
        self._project = project
        self._target = target
        self._rules = rules
        self._captures = captures
        self._reserved = reserved
        self._explain_down = explain_down
        self._delivery = delivery
        self._own_ports: set[int] = set()
        self._pool = Pool()
        preflights = Preflights(self._pool, captures.clock)
        self._relay = Relay(target, relay, self._own_ports, page_credential, preflights)
        self._listeners: list[asyncio.Server] = []
        self._server: web.Server | None = None

    async def start(self, sockets: list[socket.socket], *, allow_other_users: bool = False) -> None:
        """Takes over sockets that are already bound and listening."""
        raise_open_file_limit()
        self._own_ports.update(each.getsockname()[1] for each in sockets)
        loop = asyncio.get_running_loop()
        admission = partial(Admission, self._new_server(), allow_other_users=allow_other_users)
        for each in sockets:
            listener = await loop.create_server(admission, sock=each, backlog=_BACKLOG)
            self._listeners.append(listener)

    def stand_in_at(self, own: Origin) -> web.Server:
        """For a lane, whose browser asks for Z1's address and is connected to this instead."""
        self._own_ports.add(own.port)
        return self._new_server()

    def _new_server(self) -> web.Server:
        self._server = web.Server(
            self._handle,
            handler_cancellation=True,
            access_log=None,
            auto_decompress=False,
            max_line_size=MAX_LINE_BYTES,
            max_field_size=MAX_LINE_BYTES,
            max_headers=MAX_HEADERS,
        )
        return self._server

    async def stop(self) -> None:
        if self._server_calls:
            self._server_calls.close()
        for listener in self._listeners:
            listener.close()
        if self._server:
            transports = [each.transport for each in self._server.connections if each.transport]
            self._server.pre_shutdown()
            await self._server.shutdown(_STOP_GRACE_S)
            for transport in transports:
                transport.abort()  # Closing alone would wait for a client that does not read.
            await asyncio.sleep(0)
        self._pool.close()

    async def _handle(self, request: web.BaseRequest) -> web.StreamResponse:
        own = own_origin(request.headers.get("host", ""))
        target = gate.origin_form(request.raw_path, own) if own else None
        if own is None or target is None:
            cause = "Z1 answers only to localhost and loopback addresses"
            return _forbidden(Z1Error(Code.DENIED, cause, "Open the address that z1 printed."))
        client = Client(request, own)
        if TICKET_HEADER in request.headers:  # It comes with cookies that are for Z1 alone.
            return await self._reserved(request)
        if target.startswith(RELAY_PATH) and target[len(RELAY_PATH) :][:1] in ("", "/", "?"):
            try:
                route = self._relay.route(client, target)
            except Z1Error as error:
                return _forbidden(error)
            await self._serve(client, route)
        elif gate.is_reserved(target):
            return await self._serve_reserved(client, target)
        elif waiting.PROBE_HEADER in request.headers:
            await client.send(await waiting.probe(self._pool, self._target, self._explain_down))
        else:
            route_to_app = DevServerRoute(client, self._target, target, self._explain_down)
            await self._serve(client, route_to_app)
        return Written(client.keep_alive)

    async def _serve_reserved(self, client: Client, target: str) -> web.StreamResponse:
        request, is_reply = client.request, target.startswith(REPLY_PATH)
        if not (is_reply or target in (CALL_TARGET, SERVER_REPORT_PATH)):
            return await self._reserved(request)
        ticket = request.headers.get(CAUSE_HEADER, "")
        found = self._servers.find(ticket) if self._servers else None
        interception = found[0].interception if found else self._interception
        if is_reply:  # Its ticket is its credential.
            return await interception.give_reply(client)
        if target == CALL_TARGET and (found or is_same_origin(request.headers)):
            return await interception.take_call(client, found[1] if found else None)
        if found:
            return await found[0].take_report(request, found[1])
        return _forbidden(Z1Error(Code.DENIED, "only the app's pages and its server may ask this"))

    def _texts_for_server(self) -> list[str] | None:
        is_all = self.answering.director or self.answering.replaying
        return None if is_all else self._rules.texts("server")

    def _begin(self, client: Client, route: Route) -> tuple[Capture, bool]:
        """The request's capture, and whether it is decided already that it goes to the server."""
        headers, arrivals = client.request.headers, self._calls.arrivals
        method = WEBSOCKET if client.is_websocket else client.request.method
        destination = headers.get("sec-fetch-dest")
        if arrivals.expected and (arrival := arrivals.claim(method, route.origin, route.target)):
            capture, is_decided = arrival.capture, arrival.is_decided
            capture.intercepted = False
            capture.request.size = 0
            capture.request.keep_headers(route.headers)
            if capture.request.sample:
                capture.request.sample.clear()
            is_decided |= self.answering.director is not None
        else:
            kind = kind_of(method, route.target, destination)
            capture = self._captures.begin(method, route.origin, route.target, route.headers, kind)
            is_decided = False
        capture.destination = destination or ""
        if capture.kind in ("api", "page"):
            capture.name = naming.name_of(headers, self._project)
            if self._server_calls and route.origin.is_loopback:
                route.headers = self._server_calls.marked(route.headers, capture)
        return capture, is_decided

    async def _serve(self, client: Client, route: Route) -> None:
        capture, is_decided = self._begin(client, route)
        exchange = HttpExchange(client, route, capture, self._pool, self._delivery)
        exchange.on_fetched = self.on_fetched
        try:
            try:
                await (exchange.forward() if is_decided else self.answering.answer(exchange))
            except BrokenReply as failure:
                if isinstance(failure, Diagnosed) and failure.error.code == Code.LIMIT:
                    client.keep_alive = False  # Its connection is one file more.
                await exchange.report(failure)
            if exchange.delivered and client.request.body_exists:
                await exchange.finish_request()
        except (ConnectionError, web.RequestPayloadError):
            client.keep_alive = False
        finally:
            exchange.close()


def _forbidden(error: Z1Error) -> web.Response:
    return web.Response(status=403, text=f"{error}\n")
