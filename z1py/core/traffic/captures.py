"""The record of each request. Everything in it is already redacted.

The proxy calls `CaptureLog.begin`, tells the capture what passes, and always calls `end`.
"""

from collections import deque
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from itertools import takewhile

from z1py.contract.faults import Side
from z1py.contract.origin import Origin
from z1py.contract.requests import Bypass, Kind
from z1py.core.ring import Ring
from z1py.core.rules.matching import Address
from z1py.core.secrets.redaction import redact_text, redact_url
from z1py.core.traffic.bodies import redact_message
from z1py.core.traffic.message import Message, RawHeaders

MAX_TARGET_LENGTH = 4000
MAX_FRAMES = 20
MAX_FRAME_LENGTH = 2000


@dataclass(frozen=True, slots=True)
class Frame:
    sent: bool  # By the page.
    at_ms: int  # Since the request began.
    text: str


@dataclass(frozen=True, slots=True)
class Thrown:
    text: str
    source: str | None

    def __str__(self) -> str:
        return f"the server threw {self.text[:140]}" + (f" ({self.source})" if self.source else "")


@dataclass(slots=True, eq=False)
class Capture:
    log: "CaptureLog"
    id: int
    method: str
    origin: Origin
    target: str  # Path and query.
    kind: Kind
    started: float
    request: Message
    reply: Message
    status: int | None = None
    replied: float | None = None
    ended: float | None = None
    error: str | None = None
    note: str | None = None  # What a reader should know, such as why a rule could not apply.
    rule: str | None = None
    stalled: str | None = None  # "held", "delayed" or "throttled", while a rule keeps it waiting.
    frames: deque[Frame] | None = None
    destination: str = ""  # Its Sec-Fetch-Dest: what the browser wants it for.
    name: str | None = None  # Where the path does not say what it is.
    operations: tuple[str, ...] = ()  # The names of a page's GraphQL operations in it.
    intercepted: bool = False  # Its sender has asked about it, and holds no connection for it.
    cause: "Capture | None" = None  # For a call by the app's server: what that was answering.
    waits_for_server: bool = False  # It is stalled only because such a call of its own is.
    thrown: Thrown | None = None  # By the server, while it answered this.
    # While it is an open socket or stream.
    drop: Callable[[str], None] | None = None
    wait_before_more: Callable[[Callable[[], Awaitable[None]]], None] | None = None
    # What the page adds.
    tab: str | None = None
    witnessed: bool = False  # It never came to the proxy; only the page saw it.
    bypass: Bypass | None = None
    component: str | None = None
    source: str | None = None
    source_obstacle: str | None = None
    stack: list[str] = field(default_factory=list)

    @property
    def pending(self) -> bool:
        return self.ended is None

    @property
    def side(self) -> Side:
        return "server" if self.cause else "browser"

    @property
    def failed(self) -> bool:
        return self.error is not None or (self.status or 0) >= 400

    @property
    def no_source(self) -> str | None:
        """Why an API call has no source line."""
        if self.source or self.kind not in ("api", "events"):
            return None
        if self.cause:
            return "none of the app's files is on the server's stack"
        if self.tab is None:
            return "no tab reported it: a worker, a beacon, a tag or another program sent it"
        return self.source_obstacle or "the page has not mapped its stack yet, or was left first"

    @property
    def address(self) -> Address:
        return Address.of(self.method, self.origin, self.target)

    @property
    def elapsed_ms(self) -> float:
        end = self.log.clock() if self.ended is None else self.ended
        return (end - self.started) * 1000

    def fall_under(self, rule: str, stalls_as: str | None) -> None:
        self.rule = rule
        self.stalled = stalls_as
        self.changed()

    def resume(self) -> None:
        """The rule no longer keeps this request waiting."""
        self.stalled = None
        self.changed()

    def answer(self, status: int, headers: RawHeaders) -> None:
        """The head of the reply, as the browser gets it."""
        self.status = status
        self.replied = self.log.clock()
        self.reply.keep_headers(headers)
        self.changed()

    def become_event_stream(self) -> None:
        """The reply is server-sent events: they are kept as frames, not as a body."""
        self.kind = "events"
        self.reply.sample = None

    def add_frame(self, *, sent: bool, text: str | None, size: int) -> None:
        """A WebSocket message or a server-sent event; `text` is None for a binary one."""
        (self.request if sent else self.reply).frames += 1
        if self.log.keeps_bodies:
            shown = f"[{size:,} bytes]" if text is None else redact_message(text[:MAX_FRAME_LENGTH])
            if self.frames is None:
                self.frames = deque(maxlen=MAX_FRAMES)
            self.frames.append(Frame(sent, round(self.elapsed_ms), shown))
        self.changed()

    def end(self, error: str | None = None) -> None:
        """Only the first call counts. `error` is "aborted" where the client left."""
        if self.ended is not None:
            return
        self.ended = self.log.clock()
        if self.waits_for_server:
            self.waits_for_server, self.rule = False, None
        self.error = error and redact_text(error)
        self.stalled = self.drop = self.wait_before_more = None
        if self.log.keeps_bodies:
            self.request.seal()
            self.reply.seal()
        self.log.open.pop(self.id)
        self.changed()

    def changed(self) -> None:
        for listener in self.log.listeners:
            listener(self)
        if self.cause:
            self.cause.follow_server_calls()

    def follow_server_calls(self) -> None:
        """A page that the server cannot finish is as good as held itself."""
        if self.rule and not self.waits_for_server:
            return
        calls = (each for each in self.log.open.values() if each.cause is self and each.stalled)
        call = next(calls, None) if self.pending else None
        if call or self.waits_for_server:
            self.waits_for_server = call is not None
            self.rule, self.stalled = (call.rule, call.stalled) if call else (None, None)
            self.changed()


class CaptureLog:
    def __init__(self, clock: Callable[[], float], capacity: int, *, keeps_bodies: bool) -> None:
        self.clock = clock
        self.keeps_bodies = keeps_bodies
        self.cursor = 0  # The newest id.
        self.open: dict[int, Capture] = {}
        self.listeners: list[Callable[[Capture], None]] = []
        self.dev_server_listeners: list[Callable[[str], None]] = []
        # Apart, so that the modules of one page load cannot flush the API calls.
        self._calls: Ring[Capture] = Ring(capacity)
        self._assets: Ring[Capture] = Ring(capacity)

    def begin(
        self,
        method: str,
        origin: Origin,
        target: str,
        headers: RawHeaders,
        kind: Kind,
        cause: Capture | None = None,
    ) -> Capture:
        """`method` is WS for an upgrade; `origin` is the server that the request is meant for."""
        capture = self._add(method, origin, target, headers, kind)
        capture.cause = cause
        capture.changed()
        return capture

    def stand_in_for(self, capture: Capture) -> Capture:
        """An unlisted twin, for a further leg of the same request."""
        log = CaptureLog(self.clock, 1, keeps_bodies=False)
        log.cursor = capture.id - 1
        return log.begin(capture.method, capture.origin, capture.target, (), capture.kind)

    def witnessed(self, method: str, origin: Origin, target: str, tab: str) -> Capture:
        capture = self._add(method, origin, target, (), "api")
        capture.witnessed = True
        capture.tab = tab
        return capture

    def _add(
        self, method: str, origin: Origin, target: str, headers: RawHeaders, kind: Kind
    ) -> Capture:
        self.cursor += 1
        sampled = self.keeps_bodies and kind in ("api", "page")
        request = Message(bytearray() if sampled else None)
        reply = Message(bytearray() if sampled else None)
        request.keep_headers(headers)
        target = redact_url(target[:MAX_TARGET_LENGTH])
        capture = Capture(
            self, self.cursor, method, origin, target, kind, self.clock(), request, reply
        )
        (self._assets if kind == "asset" else self._calls).append(capture)
        self.open[capture.id] = capture
        return capture

    def on_dev_server_message(self, text: str) -> None:
        """A message from the dev server on a tunnelled socket; build errors arrive this way."""
        for listener in self.dev_server_listeners:
            listener(text)

    def all(self, since: int = 0) -> list[Capture]:
        """Oldest first. An open request stays, however many came after it."""
        kept = {
            capture
            for store in (self._calls, self._assets, self.open.values())
            for capture in takewhile(lambda capture: capture.id > since, reversed(store))
        }
        return sorted(kept, key=lambda capture: capture.id)

    def started_since(self, moment: float) -> list[Capture]:
        """Oldest first, with only those assets that a script may have fetched."""

        def since(ring: Ring[Capture]) -> Iterable[Capture]:
            return takewhile(lambda c: c.witnessed or c.started >= moment, reversed(ring))

        fetched = (c for c in since(self._assets) if c.destination == "empty")
        return sorted([*since(self._calls), *fetched], key=lambda capture: capture.id)

    def has_reply_from(self, server: Origin) -> bool:
        return any(
            capture.origin == server and capture.status and not (capture.error or capture.rule)
            for capture in self.all()
        )

    def get(self, capture_id: int) -> Capture | None:
        if capture_id in self.open:
            return self.open[capture_id]
        for ring in (self._calls, self._assets):
            for capture in reversed(ring):
                if capture.id == capture_id:
                    return capture
                if capture.id < capture_id:
                    break
        return None

    def clear(self, unwanted: Callable[[Capture], bool]) -> int:
        """Forget ended requests, and say how many."""
        return sum(
            ring.remove(lambda capture: not capture.pending and unwanted(capture))
            for ring in (self._calls, self._assets)
        )

    @property
    def dropped(self) -> int:
        return self._calls.dropped
