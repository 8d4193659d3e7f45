"""The calls that the app's server makes. server/preload.ts sees them there.

The proxy marks each request to a server that has the preload. The mark says what to ask about, and
is the only credential for asking and reporting: it leads to this one proxy, and to nothing else.
"""

import json
import secrets
from collections.abc import Callable
from contextlib import suppress
from weakref import WeakValueDictionary

from aiohttp import web

from z1py.contract.access import CAUSE_HEADER, MAX_MESSAGE_BYTES
from z1py.contract.interception import (
    ServerCallAttributed,
    ServerCallEnded,
    ServerCallMade,
    ServerReport,
    ServerThrew,
)
from z1py.contract.origin import Origin
from z1py.contract.text import well_formed
from z1py.core.secrets.redaction import redact_text
from z1py.core.traffic.captures import Capture, CaptureLog, Thrown
from z1py.proxy.interception.exchange import raw_headers
from z1py.proxy.interception.routes import Interception
from z1py.proxy.messages import Headers, replaced
from z1py.workspace.dev_server.preload import Preload


class Servers:
    """One for the process: the server reaches every lane at Z1's real port."""

    def __init__(self, preload: Preload, own: Origin) -> None:
        self.preload = preload
        self.own = own
        self.by_secret: WeakValueDictionary[str, ServerCalls] = WeakValueDictionary()

    def find(self, ticket: str) -> tuple["ServerCalls", Capture] | None:
        secret, _, number = ticket.partition(".")
        calls = self.by_secret.get(secret)
        cause = calls.captures.get(int(number[:15])) if calls and number.isdecimal() else None
        return (calls, cause) if calls and cause else None


class ServerCalls:
    def __init__(
        self,
        servers: Servers,
        interception: Interception,
        captures: CaptureLog,
        texts: Callable[[], list[str] | None],
    ) -> None:
        """`texts` are those to ask about. None is for a lane, where no call goes unasked."""
        self.interception = interception
        self.captures = captures
        self._servers = servers
        self._texts = texts
        self._secret = secrets.token_urlsafe()
        servers.by_secret[self._secret] = self

    def close(self) -> None:
        self._servers.by_secret.pop(self._secret, None)

    def marked(self, headers: Headers, capture: Capture) -> Headers:
        key = self._servers.preload.key_of(capture.origin.port)
        if key is None:
            return headers
        ticket, port = f"{self._secret}.{capture.id}", self._servers.own.port
        mark = {"key": key, "port": port, "ticket": ticket, "texts": self._texts()}
        return replaced(headers, CAUSE_HEADER.encode(), json.dumps(mark).encode())

    async def take_report(self, request: web.BaseRequest, cause: Capture) -> web.StreamResponse:
        with suppress(ValueError, RecursionError):
            given = await request.clone(client_max_size=MAX_MESSAGE_BYTES).read()
            for event in ServerReport.model_validate(well_formed(json.loads(given))).events:
                self._note(event, cause)
            return web.Response(status=204)
        return web.Response(status=400, text="That is no report.\n")

    def _note(
        self,
        event: ServerCallMade | ServerCallEnded | ServerCallAttributed | ServerThrew,
        cause: Capture,
    ) -> None:
        if isinstance(event, ServerThrew):
            if not (cause.thrown and cause.thrown.source):
                cause.thrown = Thrown(
                    redact_text(event.text), event.source and redact_text(event.source)
                )
                cause.changed()
        elif isinstance(event, ServerCallMade):
            call = event.call.model_copy(update={"key": event.key})
            if begun := self.interception.begin(call, self._servers.own, cause):
                begun[0].started -= event.age_ms / 1000
        elif capture := self.interception.by_key.get(event.key):
            if isinstance(event, ServerCallEnded):
                _end(capture, event)
            else:
                _attribute(capture, event)


def _end(capture: Capture, event: ServerCallEnded) -> None:
    if event.outcome.status:
        capture.answer(event.outcome.status, raw_headers(event.outcome.headers))
    capture.end(event.outcome.error)
    capture.ended = capture.started + event.duration_ms / 1000


def _attribute(capture: Capture, event: ServerCallAttributed) -> None:
    capture.component = event.component
    capture.source = event.source and redact_text(event.source)
    capture.stack = [redact_text(frame) for frame in event.stack]
    capture.changed()
