"""socket.io's calls as exchanges, so that they are recorded, kept back and forced like requests.

The client begins by long polling, and sends no event until its namespace is connected. So Z1 keeps
that message until the client has moved to its WebSocket, and every call then goes the same way.
"""

import asyncio
import json
import re
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import replace
from typing import Any

from z1py.contract.timing import RETURN_SECONDS
from z1py.core.batches.batch import encoded
from z1py.core.rules.conditions import Request
from z1py.core.traffic.captures import Capture
from z1py.proxy.exchange import Exchange
from z1py.proxy.messages import BrokenReply, Reply
from z1py.proxy.tunnel import Tunnel
from z1py.sweep.protocols import sails
from z1py.sweep.traffic.answers import BrokenOff
from z1py.sweep.traffic.socket_filter import text_frame

# The page's agent answers on another socket, and may look before this one has opened or closed.
_DELIVERY_SECONDS = 0.1
_CALL = re.compile(rb"42((?:/[^,]*,)?\d+)(\[.*)", re.DOTALL)
_ACKNOWLEDGEMENT = re.compile(rb"43((?:/[^,]*,)?\d+)(\[.*)", re.DOTALL)
_SEVERAL = "arguments"
_GONE = "its socket has closed"
_JSON = [(b"Content-Type", b"application/json")]

Serve = Callable[[Exchange], Coroutine[Any, Any, None]]


class SocketIoLine:
    """One connection of a client."""

    def __init__(self, acknowledged: list[str]) -> None:
        """`acknowledged` gets the namespace and number of each call that is answered."""
        self.acknowledged = acknowledged
        self.has_a_socket = asyncio.Event()
        self.tunnel: Tunnel | None = None
        self.awaited: dict[bytes, asyncio.Future[bytes]] = {}  # By namespace and number.
        self._connects: list[bytes] = []
        self._is_connected = asyncio.Event()
        self._is_upgraded = False
        self._tasks: set[asyncio.Task[None]] = set()

    def put_off(self, connect: bytes, poll: Capture) -> None:
        self._connects += connect.split(b"\x1e")
        if self._is_upgraded:
            self._connect()
        # The page is not at rest until it is connected.
        self._start(self._await_connection(poll.log.begin("GET", poll.origin, "/", (), "asset")))

    def note_upgrade(self) -> None:
        self._is_upgraded = True
        asyncio.get_running_loop().call_soon(self._connect)  # After the message that says so.

    def takes(self, sent: bytes, socket: Request, capture: Capture, serve: Serve) -> bool:
        """Whether it is a call, which `serve` then answers."""
        found = _CALL.fullmatch(sent)
        with suppress(ValueError, RecursionError):
            if found and self.tunnel:
                name, *arguments = json.loads(found[2])
                address, body = replace(socket.address, query=""), encoded(_as_one(arguments))
                wrapped = sails.request_in(name, arguments, address)
                request = wrapped or Request(
                    address, {"content-type": "application/json"}, body, action=str(name)
                )
                # Or one call that is never answered would stand for all of its socket's.
                path = f"/{'/'.join(request.address.segments)}#{request.action}"
                own = capture.log.begin(capture.method, capture.origin, path, (), "api")
                call = SailsCall if wrapped else SocketCall
                self._start(call(self, self.tunnel, request, own, sent).run(serve))
                return True
        return False

    def may_reach_page(self, received: bytes) -> bool:
        if received.startswith((b"40", b"44")):
            self._is_connected.set()
        found = _ACKNOWLEDGEMENT.fullmatch(received)
        if found and (awaited := self.awaited.pop(found[1], None)):
            if not awaited.done():
                awaited.set_result(found[2])
            return False
        return True

    async def outlast_open_calls(self) -> None:
        await asyncio.sleep(_DELIVERY_SECONDS)  # Those that have left beside it are on their way.
        if self.awaited:
            await asyncio.wait(self.awaited.values(), timeout=RETURN_SECONDS)
            await asyncio.sleep(_DELIVERY_SECONDS)

    def fail_open_calls(self) -> None:
        for awaited in self.awaited.values():
            if not awaited.done():
                awaited.set_exception(BrokenOff(_GONE))

    def _connect(self) -> None:
        while self._connects and self.tunnel:
            self.tunnel.send_to_server(text_frame(self._connects.pop(0), is_for_server=True))

    async def _await_connection(self, capture: Capture) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._is_connected.wait(), RETURN_SECONDS)
            await asyncio.sleep(_DELIVERY_SECONDS)
        capture.end()

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)


class SocketCall(Exchange):
    def __init__(
        self, line: SocketIoLine, tunnel: Tunnel, request: Request, capture: Capture, sent: bytes
    ) -> None:
        self.capture, self.target = capture, capture.target
        self._line, self._tunnel, self._request, self._sent = line, tunnel, request, sent
        self._number = _CALL.findall(sent)[0][0]

    async def run(self, serve: Serve) -> None:
        try:
            with suppress(BrokenReply):
                await serve(self)
        finally:
            self.capture.end()

    async def read(self, body_limit: int) -> Request:
        return self._request

    async def fetch(self) -> Reply:
        if self._tunnel.has_ended:
            raise BrokenOff(_GONE)
        awaited = self._line.awaited[self._number] = asyncio.get_running_loop().create_future()
        self._tunnel.send_to_server(text_frame(self._sent, is_for_server=True))
        try:
            status, body = self._reply_in(_as_one(json.loads(await awaited)))
        except (ValueError, RecursionError):
            raise BrokenReply("its acknowledgement cannot be read") from None
        return Reply.made(status, _JSON, body)

    async def send(self, reply: Reply) -> None:
        if self.before_reply:
            await self.before_reply(reply)
        body = reply.start.rstrip()
        value = self._acknowledgement_of(reply.status, body)
        arguments = (
            value[_SEVERAL] if isinstance(value, dict) and value.keys() == {_SEVERAL} else [value]
        )
        # The page knows a made-up reply by its ending.
        text = b"43" + self._number + encoded(arguments) + reply.start[len(body) :]
        self._tunnel.send_to_page(text_frame(text, is_for_server=False))
        if not self._tunnel.has_ended:
            self._line.acknowledged.append(self._number.decode(errors="replace"))
        self.capture.answer(reply.status, reply.headers)

    async def send_network_error(self, error: str) -> None:
        await self._line.outlast_open_calls()  # Or it is chance which of them fail with this one.
        self._tunnel.drop()
        await asyncio.sleep(_DELIVERY_SECONDS)

    def _reply_in(self, acknowledgement: Any) -> tuple[int, bytes]:
        return 200, encoded(acknowledgement)

    def _acknowledgement_of(self, status: int, body: bytes) -> Any:
        return json.loads(body or b"null")


class SailsCall(SocketCall):
    _real: Any = None  # The server's own acknowledgement.

    def _reply_in(self, acknowledgement: Any) -> tuple[int, bytes]:
        reply, self._real = sails.reply_in(acknowledgement), acknowledgement
        return reply

    def _acknowledgement_of(self, status: int, body: bytes) -> Any:
        return sails.acknowledgement_of(status, body, self._real)


def _as_one(arguments: list[Any]) -> Any:
    return arguments[0] if len(arguments) == 1 else {_SEVERAL: arguments}
