"""The routes by which a sender asks about a call, and collects its reply."""

import asyncio
from contextlib import suppress
from urllib.parse import urlsplit

from aiohttp import WSMsgType, web
from pydantic import ValidationError

from z1py.contract.access import MAX_MESSAGE_BYTES, REPLY_PATH
from z1py.contract.interception import AskedCall, CallOutcome
from z1py.contract.origin import Origin
from z1py.contract.timing import WRAP_UP_SECONDS
from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import Address
from z1py.core.traffic.captures import Capture, CaptureLog
from z1py.core.traffic.message import Message
from z1py.proxy.answering import Answering
from z1py.proxy.client import Client, Written
from z1py.proxy.interception.exchange import AskedCalls, AskedExchange, raw_headers
from z1py.proxy.messages import BrokenReply, as_fields

MAX_REMEMBERED_CALLS = 2000


class Interception:
    def __init__(self, calls: AskedCalls, captures: CaptureLog, answering: Answering) -> None:
        self.by_key: dict[str, Capture] = {}  # The server's calls, which it reports more of later.
        self._calls = calls
        self._captures = captures
        self._answering = answering

    async def take_call(self, client: Client, cause: Capture | None) -> web.StreamResponse:
        socket = web.WebSocketResponse(
            max_msg_size=MAX_MESSAGE_BYTES, compress=False, timeout=WRAP_UP_SECONDS
        )
        if not socket.can_prepare(client.request):
            return web.Response(status=400, text="This route is a WebSocket.\n")
        with suppress(ConnectionError, ValidationError, TypeError):  # It has left, or is no sender.
            await socket.prepare(client.request)
            asked = AskedCall.model_validate_json(await socket.receive_str())
            body = await socket.receive_bytes() if asked.has_body else None
            if begun := self.begin(asked, client.origin, cause):
                capture, target = begun
                capture.request.add(body or b"")
                address = Address.of(asked.method, capture.origin, target)
                headers = as_fields(raw_headers(asked.headers))
                if not cause:
                    headers.setdefault("origin", str(client.origin))
                request = Request(address, headers, body, capture.side)
                await self._follow(
                    socket, AskedExchange(socket, request, target, capture, self._calls)
                )
        await socket.close()
        return socket

    def begin(
        self, asked: AskedCall, own: Origin, cause: Capture | None
    ) -> tuple[Capture, str] | None:
        """Its capture and its target, unless the URL is none of HTTP."""
        origin = Origin.of(asked.url)
        if origin is None:
            return None
        parts = urlsplit(asked.url)
        target = f"{parts.path}?{parts.query}" if "?" in asked.url else parts.path
        if origin.same_server(own):
            origin = self._calls.app
        headers = raw_headers(asked.headers)
        capture = self._captures.begin(asked.method, origin, target, headers, "api", cause)
        capture.intercepted = True
        if cause and asked.key:
            self.by_key[asked.key] = capture
            if len(self.by_key) > MAX_REMEMBERED_CALLS:
                del self.by_key[next(iter(self.by_key))]
        return capture, target

    async def give_reply(self, client: Client) -> web.StreamResponse:
        ticket = client.request.path.removeprefix(REPLY_PATH)
        if not ticket:
            await asyncio.Future()  # An XHR waits here for its own timeout.
        with suppress(ConnectionError, web.RequestPayloadError):
            if client.request.body_exists:
                await client.discard_body(Message(None))
            if deliver := self._calls.replies.pop(ticket, None):
                await deliver(client)
            else:
                client.send_network_error()
        return Written(client.keep_alive)

    async def _follow(self, socket: web.WebSocketResponse, exchange: AskedExchange) -> None:
        """Until the call is answered, or its sender gives it up by closing the socket."""
        tasks = [
            asyncio.create_task(self._answer(exchange)),
            asyncio.create_task(_listen(socket, exchange)),
        ]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            outcomes = await asyncio.shield(asyncio.gather(*tasks, return_exceptions=True))
        for outcome in outcomes:
            if isinstance(outcome, Exception):
                raise outcome

    async def _answer(self, exchange: AskedExchange) -> None:
        capture = exchange.capture
        try:
            await self._answering.answer(exchange)
        except BrokenReply as failure:
            if capture.status is None:
                await exchange.send_network_error(str(failure))
            capture.end(str(failure))
        finally:
            if not exchange.is_at_the_proxy:
                capture.end(None if capture.kind == "events" else "aborted")


async def _listen(socket: web.WebSocketResponse, exchange: AskedExchange) -> None:
    async for message in socket:
        if message.type == WSMsgType.BINARY:
            await exchange.incoming.put(message.data)
        elif message.type == WSMsgType.TEXT:
            await exchange.incoming.put(CallOutcome.model_validate_json(message.data))
