"""The replies that the first, healthy visit got. Every later visit is served from these."""

import asyncio
from collections.abc import AsyncIterator, Callable, Hashable, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from z1py.contract.findings import FixedReply
from z1py.contract.origin import Origin
from z1py.contract.sweep_results import State
from z1py.core.batches.batch import encoded
from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import Address
from z1py.core.secrets.names import is_secret
from z1py.core.traffic.captures import Capture
from z1py.core.traffic.content_coding import Undecodable, decode_start
from z1py.core.traffic.likeness import likenesses
from z1py.proxy.exchange import Exchange
from z1py.proxy.messages import Headers, Reply, without
from z1py.sweep.emptying import holds_list
from z1py.sweep.endpoints import RecordIds
from z1py.sweep.protocols import Protocol, Read, html, operations_of, protocol_of
from z1py.sweep.traffic.debug_channel import Chunks

MAX_REPLY_BYTES = 16 * 1024 * 1024
HOLDER = "sweep"  # Stands on a capture where a rule's id would.
# By these the lane's page knows a made-up reply: see inject/lane/made-up-replies.ts.
_MADE_UP_HEADER = b"Z1-Made-Up"
_MADE_UP_ENDING = b"\t \t\n"

_OF_THE_BODY = (b"content-encoding", b"etag", b"last-modified", _MADE_UP_HEADER.lower())


async def hold(exchange: Exchange) -> None:
    """Until the page gives up or is left."""
    exchange.capture.fall_under(HOLDER, "held")
    await asyncio.Future()


@dataclass(frozen=True)
class Prepared:
    """One way to force a state on one request."""

    reply: FixedReply
    paths: Sequence[str] = ()  # Of the fields that were edited.
    narrowed_to: Callable[[list[str]], "Prepared"] | None = None  # Gives the same for fewer.
    breaks_off: bool = False


@dataclass(eq=False)
class Recorded:
    """One request of the healthy visit, unredacted, and as much of its reply as came."""

    request: Request
    capture: Capture
    is_write: bool
    step: int  # 0 for the load.
    page_origin: str | None  # From its Origin header.
    is_renewal: bool = False  # Of the session.
    kept_back: bool = False
    is_made_up: bool = False  # Its reply is.
    is_late: bool = False  # A long timer has sent it, or one from before its step.
    is_batched: bool = False  # If only alone.
    shares_a_batch: bool = False
    status: int | None = None
    headers: Headers = field(default_factory=list)
    body: bytearray = field(default_factory=bytearray)
    is_complete: bool = False
    failure: str | None = None  # Why no reply came.
    was_abandoned: bool = False  # By the page, before its end.
    prepared: dict[State, list[Prepared]] = field(default_factory=dict)  # The first is in force.
    ended: asyncio.Event = field(default_factory=asyncio.Event)

    def keep(self, reply: Reply) -> None:
        self.status, self.headers = reply.status, list(reply.headers)
        self.body = bytearray(reply.start)
        self.is_complete = reply.rest is None
        if reply.rest:
            reply.rest = self._kept(reply.rest)

    def make_up(self, value: Any) -> None:
        """From a JSON value, or from a whole reply in another format."""
        told = [(_MADE_UP_HEADER, b"1"), (b"Access-Control-Expose-Headers", _MADE_UP_HEADER)]
        is_json = not isinstance(value, FixedReply)
        body = encoded(value) + _MADE_UP_ENDING if is_json else value.body.encode()
        reply = Reply.made(200, [(b"Content-Type", b"application/json"), *self._cors, *told], body)
        reply.set_headers({} if is_json else value.headers)
        self.headers, self.body = reply.headers, bytearray(reply.start)
        self.status = self.protocol.success_statuses(self.request)[0]
        self.is_complete = self.is_made_up = True

    def for_call(self, request: Request) -> "Recorded":
        """A client may number its calls, and take only the reply that has the same number."""
        if (value := self.protocol.addressed_to(request, self.json)) is self.json:
            return self
        ending = _MADE_UP_ENDING if self.is_made_up else b""
        headers = without(self.headers, (b"content-length", b"content-encoding"))
        return replace(self, headers=headers, body=bytearray(encoded(value) + ending))

    def with_other_status(self) -> "Recorded":
        """Of a made-up reply, for an app that insists on one status."""
        status = self.protocol.success_statuses(self.request)[1]
        return replace(self, status=status, body=bytearray() if status == 204 else self.body)

    @property
    def protocol(self) -> Protocol:
        if (
            self.is_complete
            and self.json is None
            and "html" in self.header(b"content-type")
            and not self.is_made_up
        ):
            return html.PROTOCOL
        return protocol_of(self.request, self.json if self.is_complete else None)

    @property
    def is_an_answer(self) -> bool:
        return self.is_sound and self.protocol.holds_data(self.json)

    @property
    def reads_by_post(self) -> bool:
        """A write that was allowed, and has turned out to bring the page data."""
        is_real = self.is_sound and not (self.step or self.is_made_up)
        return is_real and self.request.address.method == "POST" and holds_list(self.json)

    @property
    def is_an_open_stream(self) -> bool:
        is_open = self.status == 200 and not (self.is_complete or self.was_abandoned)
        return is_open and self.capture.kind == "events" and not self.is_write

    @property
    def is_too_large(self) -> bool:
        return len(self.body) > MAX_REPLY_BYTES

    @property
    def is_sound(self) -> bool:
        return self.is_complete and self.status is not None and self.status < 400

    @property
    def is_refused(self) -> bool:
        return self.status in (401, 403)

    @property
    def may_renew(self) -> bool:
        """Whether the server may replace a token in answering it."""
        return self.is_write or self.is_renewal or "cookie" in self.request.headers

    def header(self, name: bytes) -> str:
        found = (value for key, value in self.headers if key.lower() == name)
        return next(found, b"").decode("latin-1")

    @cached_property
    def text(self) -> str:
        with suppress(Undecodable):
            coding = self.header(b"content-encoding")
            return decode_start(bytes(self.body), coding, MAX_REPLY_BYTES).decode(errors="replace")
        return ""

    @cached_property
    def json(self) -> Any:
        with suppress(ValueError, RecursionError):
            return protocol_of(self.request).value_of(self.text.removeprefix("\ufeff"))
        return None

    def edited_to(self, value: Any) -> FixedReply:
        return protocol_of(self.request).reply_with(value, self.text)

    def reply(self) -> Reply:
        reply = Reply(0, b"")
        reply.set_status(self.status or 200)
        # A page that tells of a reply cannot see the headers that let it be read.
        is_told = self.capture.intercepted and not self.header(b"access-control-allow-origin")
        reply.replace_headers(self.headers + (self._cors if is_told else []))
        reply.start = bytes(self.body)
        reply.forbid_caching()
        return reply

    def replaced_by(self, fixed: FixedReply) -> Reply:
        """A success keeps the real headers, such as a count. Any page may read it as before."""
        keeps_headers = self.is_sound and fixed.status < 400
        reply = self.reply() if keeps_headers else Reply.made(fixed.status, self._cors)
        reply.remove_headers(_OF_THE_BODY)
        reply.set_status(fixed.status)
        reply.set_headers(fixed.headers)
        reply.set_body(fixed.body.encode(errors="backslashreplace"))
        return reply

    @property
    def _cors(self) -> Headers:
        if not self.page_origin:
            return []
        return [
            (b"Access-Control-Allow-Origin", self.page_origin.encode()),
            (b"Access-Control-Allow-Credentials", b"true"),
        ]

    async def replay(self, exchange: Exchange) -> None:
        if self.failure:
            await exchange.send_network_error(self.failure)
        elif self.status is None:
            await hold(exchange)  # A long poll.
        else:
            reply = self.reply()
            reply.rest = None if self.is_complete else _staying_open(exchange)
            await exchange.send(reply)

    async def send_only_the_head(self, exchange: Exchange) -> None:
        """Until that has come, Chromium keeps a write to the same address to itself."""
        reply = self.reply()
        reply.remove_headers((b"content-length",))
        reply.start, reply.rest = b"", _staying_open(exchange)
        await exchange.send(reply)

    async def _kept(self, rest: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
        async for chunk in rest:
            if not self.is_too_large:
                self.body += chunk
            yield chunk
        self.is_complete = True


async def _staying_open(exchange: Exchange) -> AsyncIterator[bytes]:
    await hold(exchange)
    yield b""


@dataclass
class Recording:
    requests: list[Recorded] = field(default_factory=list)
    sockets: list[Recorded] = field(default_factory=list)  # Each has its first messages as a body.
    subscriptions: set[str] = field(default_factory=set)  # The names of messages that passed.
    kept_back: set[str] = field(default_factory=set)  # A match for each write, of any visit.
    debug_chunks: Chunks = field(default_factory=dict)
    code: set[tuple[Origin, str]] = field(default_factory=set)  # Scripts and style sheets.
    images: set[str] = field(default_factory=set)
    endless: set[tuple[str, ...]] = field(default_factory=set)  # Paths that once stayed open.
    ids: RecordIds = field(default_factory=RecordIds)
    first_step: int = 0  # The earlier ones were recorded by another visit.
    is_finished: bool = False
    _alike: dict[Hashable, list[Recorded]] = field(default_factory=dict)

    def continued(self, first_step: int) -> "Recording":
        """For a visit that does the same as this one's did, and then more."""
        earlier = [each for each in self.requests if each.step < first_step]
        return replace(
            self,
            requests=earlier,
            sockets=[],
            ids=deepcopy(self.ids),
            first_step=first_step,
            is_finished=False,
        )

    def reads(self) -> list[Read]:
        real = (each for each in self.requests if each.is_sound and not each.kept_back)
        return [Read(e.request.address.segments, e.json) for e in real if e.json]

    def finish(self) -> None:
        self.is_finished, self._alike = True, {}
        answered = {_exactly(each.request) for each in self.requests if not each.was_abandoned}
        # What was refused only for an expired token is no part of the healthy page.
        granted = {(each.step, _exactly(each.request)) for each in self.requests if each.is_sound}
        self.requests = [
            each
            for each in self.requests
            if not each.was_abandoned or (each.status and _exactly(each.request) not in answered)
            if each.status != 401 or (each.step, _exactly(each.request)) not in granted
        ]
        for each in self.requests:
            if each.is_complete and not each.is_made_up:
                self.ids.learn(each.json)
        for each in self.requests:
            for likeness in self._likenesses(each.request, each.step):
                self._alike.setdefault(likeness, []).append(each)

    def was_refused(self) -> bool:
        """Whether the server's last word on any path was a 401 or a 403."""
        last = {each.request.address.segments: each for each in self.requests if each.status}
        return any(each.is_refused for each in last.values())

    def last_page(self) -> Recorded | None:
        pages = (each for each in reversed(self.requests) if each.capture.destination == "document")
        return next((each for each in pages if not each.kept_back and each.status != 204), None)

    def page_at(self, address: Address) -> Recorded | None:
        pages = (each for each in reversed(self.requests) if each.capture.kind == "page")
        return next((each for each in pages if each.request.address == address), None)

    def twin_of(self, request: Request, step: int) -> Recorded | None:
        """While recording: the step's latest identical request that has gone to the server."""
        sent = (e for e in reversed(self.requests) if e.step == step and not e.kept_back)
        return next((each for each in sent if _exactly(each.request) == _exactly(request)), None)

    def alike(self, request: Request, step: int) -> tuple[Hashable, list[Recorded]]:
        """The closest requests, in their order, and what they have in common."""
        for likeness in self._likenesses(request, step):
            if likeness in self._alike:
                return likeness, self._alike[likeness]
        return None, []

    def granted_instead_of(self, refused: Recorded, request: Request) -> Recorded | None:
        """A made-up success may have made the page drop a token that it now still has."""
        if _credentials(request) == _credentials(refused.request):
            return None
        _, earlier = self.alike(request, 0)
        return next((each for each in earlier if each.is_sound), None)

    def _likenesses(self, request: Request, step: int) -> list[Hashable]:
        """Closest first. Unlike a HAR file, it answers any request for a path that it has."""
        address = request.address
        path = address.method, address.origin, address.segments, *_calls_in(request)
        closest_first = [*((path, each) for each in likenesses(request)), path]
        return [key for each in closest_first for key in ((step, each), each)]


def _credentials(request: Request) -> Hashable:
    """Not their text, which a renewal changes."""
    headers = request.headers
    named = frozenset(name for name in headers if is_secret(name))
    return named, len(headers.get("authorization", "")), headers.get("cookie", "").count("=")


def _exactly(request: Request) -> Hashable:
    return request.address, request.body, *_calls_in(request)


def _calls_in(request: Request) -> list[str]:
    """What tells apart requests that share one URL."""
    return [request.side, *operations_of(request), request.headers.get("next-action", "")]
