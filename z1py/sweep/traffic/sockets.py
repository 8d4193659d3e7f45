"""The WebSockets of one visit."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from z1py.contract.access import MAX_MESSAGE_BYTES
from z1py.contract.timing import NEXT_STEP_SECONDS
from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import query_pairs
from z1py.proxy.http_exchange import HttpExchange
from z1py.proxy.messages import Headers, Reply
from z1py.proxy.tunnel import Tunnel
from z1py.sweep.safety.ledger import match_for
from z1py.sweep.safety.messages import Message, messages_in
from z1py.sweep.safety.requests import is_a_long_poll
from z1py.sweep.traffic.debug_channel import DebugChannel
from z1py.sweep.traffic.policy import Policy
from z1py.sweep.traffic.recording import Recorded
from z1py.sweep.traffic.socket_calls import Serve, SocketIoLine
from z1py.sweep.traffic.socket_filter import SocketFilter

_NEXTS_OWN = ("hmr", "webpack-hmr")
# Its address is often a plain `/ws`, so only its first message tells it from a socket of the app.
_WEBPACKS_GREETING = re.compile(rb'\{"type":"(hot|liveReload)"\}')

MAX_HEARD_BYTES = 64 * 1024
_SUBSCRIBING = re.compile(r"^(?!.*(un|stop)).*(sub|join|listen|watch)", re.IGNORECASE)


@dataclass
class Socket:
    recorded: Recorded
    line: SocketIoLine | None
    tunnel: Tunnel | None = None
    has_subscribed: bool = False

    def may_reach_page(self, received: bytes) -> bool:
        self.recorded.body += received[
            : max(MAX_HEARD_BYTES - len(self.recorded.body), 0)
        ] + b"\n" * (len(self.recorded.body) < MAX_HEARD_BYTES)
        return self.line is None or self.line.may_reach_page(received)


class Sockets:
    def __init__(self, policy: Policy, is_recording: Callable[[], bool], serve: Serve) -> None:
        self.is_closed = False
        self.refusals_left = 0  # Few, since a browser delays each socket after many have failed.
        self.opened: list[Socket] = []  # The app's own.
        self._has_polled = False
        # Since the last step began: each event's match, and whether it expects a reply.
        self.kept_events: dict[str, bool] = {}
        self.debug_channel = DebugChannel(policy.recording.debug_chunks)
        self._acknowledged: list[str] = []
        self._new_line = partial(SocketIoLine, self._acknowledged)
        self._lines: dict[str, SocketIoLine] = defaultdict(self._new_line)  # By session.
        self.follow(policy, is_recording, serve)

    @property
    def has_one_of_the_app(self) -> bool:
        return self._has_polled or bool(self.opened)

    def follow(self, policy: Policy, is_recording: Callable[[], bool], serve: Serve) -> None:
        self._policy = policy
        self._is_recording = is_recording
        self._serve = serve

    def take_acknowledged(self) -> list[str]:
        """The calls that have been answered since this was last asked."""
        taken = self._acknowledged.copy()
        self._acknowledged.clear()
        return taken

    def admits(self, exchange: HttpExchange, request: Request, step: int) -> bool:
        segments = request.address.segments
        protocols = request.headers.get("sec-websocket-protocol", "")
        if "_next" in segments and segments[-1] in _NEXTS_OWN:
            self.debug_channel.join(exchange, request)
        elif not protocols.startswith("vite-"):
            line = self._line_of(request) if is_a_long_poll(request) else None
            socket = Socket(
                Recorded(request, exchange.capture, False, step, None, status=101), line
            )
            self.opened.append(socket)
            self._policy.recording.sockets += [socket.recorded] * self._is_recording()
            exchange.on_tunnel = partial(self._filter, socket)
            if line:
                line.has_a_socket.set()
            self.refusals_left -= 1
            return self.refusals_left < 0
        return True

    async def carries(self, exchange: HttpExchange) -> bool:
        """Answers a long poll of socket.io that only reads. Its session lasts one visit."""
        if exchange.capture.kind != "api" or not is_a_long_poll(await exchange.read(0)):
            return False
        request = await exchange.read(MAX_MESSAGE_BYTES)
        self._has_polled = True
        if request.address.method == "GET" and "sid=" in request.address.query:
            exchange.capture.become_event_stream()  # It stays open until the server has news.
        elif not all(each.is_read for each in messages_in(request.body or b"")):
            return False
        elif (request.body or b"").startswith(b"40") and await self._upgrades(request):
            self._line_of(request).put_off(request.body or b"", exchange.capture)
            await exchange.send(Reply.made(200, _allowing(request), b"ok"))
            return True
        await exchange.forward()
        return True

    async def _upgrades(self, poll: Request) -> bool:
        with suppress(TimeoutError):
            return await asyncio.wait_for(
                self._line_of(poll).has_a_socket.wait(), NEXT_STEP_SECONDS * 4
            )
        return False

    def _line_of(self, request: Request) -> SocketIoLine:
        session = dict(query_pairs(request.address.query)).get("sid")
        return self._lines[session] if session else self._new_line()

    def _filter(self, socket: Socket, tunnel: Tunnel) -> None:
        socket.tunnel = tunnel
        tunnel.filter = SocketFilter(partial(self._may_send, socket))
        tunnel.filter_for_page = SocketFilter(partial(self._may_hear, socket), is_for_server=False)
        if socket.line:
            socket.line.tunnel, tunnel.on_end = tunnel, socket.line.fail_open_calls

    def _may_hear(self, socket: Socket, received: bytes) -> bool:
        if _WEBPACKS_GREETING.match(received):
            recording = self._policy.recording
            self.opened = [each for each in self.opened if each is not socket]
            recording.sockets = [e for e in recording.sockets if e is not socket.recorded]
        return socket.may_reach_page(received)

    def _may_send(self, socket: Socket, sent: bytes) -> bool:
        if self.is_closed:
            return False
        request, capture, line = socket.recorded.request, socket.recorded.capture, socket.line
        messages = messages_in(sent, request.headers.get("sec-websocket-protocol", ""))
        socket.has_subscribed |= any(_SUBSCRIBING.match(each.name or "") for each in messages)
        if line and sent == b"5":
            line.note_upgrade()
        if line and not messages[0].is_read and line.takes(sent, request, capture, self._serve):
            return False
        verdicts = [self._passes(each, request, sent) for each in messages]
        return all(verdicts)

    def _passes(self, message: Message, socket: Request, sent: bytes) -> bool:
        policy, guard = self._policy, self._policy.guard
        request, effect = guard.effect_of_message(message, socket)
        if effect.is_write and not guard.takes_permit(replace(request, body=sent)):
            policy.note_kept_back(request, effect, is_new=self._is_recording())
            if not guard.excludes(request):
                self.kept_events[match_for(request, policy.recording.ids)] = message.expects_reply
            return False
        policy.note_sent(request, effect)
        if message.name and not effect.is_write:
            policy.recording.subscriptions.add(message.name)
        return True


def _allowing(request: Request) -> Headers:
    origin = request.headers.get("origin", "").encode("latin-1", "replace")
    return [
        (b"Access-Control-Allow-Origin", origin),
        (b"Access-Control-Allow-Credentials", b"true"),
    ]
