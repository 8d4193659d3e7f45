"""What a rule can do to a request, and the conditions that it can carry."""

import json
import re
from typing import Annotated, Any, ClassVar, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, JsonValue, model_validator

from z1py.contract.arguments import from_json_text
from z1py.contract.model import Model
from z1py.contract.text import compact_json

MAX_DELAY_MS = 30_000
MIN_KBPS = 1
MAX_KBPS = 100_000
MAX_BODY_BYTES = 512 * 1024
MAX_HEADER_BYTES = 64 * 1024  # In all. Chromium drops a reply whose head is over 256 KB.

_HEADER_NAME = re.compile(r"[!#$%&'*+\-.^_`|~0-9A-Za-z]+")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")
_FRAMING_HEADERS = ("content-length", "transfer-encoding", "content-encoding", "connection")


def _as_text(value: Any) -> Any:
    """`{"Retry-After": 5}` and `{"page": 2}` mean the obvious thing."""
    return json.dumps(value) if isinstance(value, bool | int | float) else value


def _sendable(headers: dict[str, str]) -> dict[str, str]:
    _check_size("in all", _json_size(headers), MAX_HEADER_BYTES)
    for name, value in headers.items():
        if not _HEADER_NAME.fullmatch(name):
            raise ValueError(f"has {name[:80]!r}, which is not a header name")
        if _CONTROL_CHARACTER.search(value):
            raise ValueError(f"has a line break or control character in {name}")
        if name.lower() in _FRAMING_HEADERS:
            raise ValueError(f"cannot set {name}: Z1 frames the reply itself")
    return headers


Scalar = Annotated[str, BeforeValidator(_as_text)]
ReplyHeaders = Annotated[dict[str, Scalar], AfterValidator(_sendable)]
Structure = Annotated[JsonValue, BeforeValidator(from_json_text)]
Status = Annotated[int, Field(ge=200, le=599)]
Side = Literal["browser", "server"]  # Who sends a request.
Action = Literal[
    "delay", "respond", "drop", "throttle", "hold", "fail", "patch", "offline", "expire"
]


def _check_size(name: str, size: int, limit: int = MAX_BODY_BYTES) -> None:
    if size > limit:
        raise ValueError(f"{name} is {size:,} bytes, over the limit of {limit // 1024} KB")


def _json_size(value: Any) -> int:
    return len(compact_json(value).encode(errors="replace"))


class BaseFault(Model):
    action: ClassVar[Action]
    # Set where the fault keeps a request waiting: what that request is then said to be.
    stalls_as: ClassVar[str | None] = None

    def describe(self) -> str:
        return self.action


class Delay(BaseFault):
    action = "delay"
    stalls_as = "delayed"
    ms: int = Field(ge=0, le=MAX_DELAY_MS)
    jitter_ms: int = Field(default=0, ge=0, le=MAX_DELAY_MS)

    def describe(self) -> str:
        return f"delay {self.ms}{f'±{self.jitter_ms}' if self.jitter_ms else ''} ms"


class Respond(BaseFault):
    action = "respond"
    status: Status = 200
    body: JsonValue = None
    headers: ReplyHeaders = {}

    @model_validator(mode="after")
    def _fits(self) -> Self:
        _check_size("body", len(self.content))
        return self

    @property
    def content(self) -> bytes:
        if "body" not in self.model_fields_set:
            return b""
        text = self.body if isinstance(self.body, str) else compact_json(self.body)
        return text.encode(errors="replace")

    @property
    def content_type(self) -> str:
        """The given header; else JSON for a JSON body, also one that came as text."""
        for name, value in self.headers.items():
            if name.lower() == "content-type":
                return value
        try:
            json.loads(self.content)
        except (ValueError, RecursionError):
            return "text/plain; charset=utf-8"
        return "application/json"

    def describe(self) -> str:
        return f"respond {self.status}"


class Drop(BaseFault):
    action = "drop"


class Throttle(BaseFault):
    action = "throttle"
    stalls_as = "throttled"
    kbps: float = Field(ge=MIN_KBPS, le=MAX_KBPS)  # 1,000 bits a second

    def describe(self) -> str:
        return f"throttle {self.kbps:g} kbps"


class Hold(BaseFault):
    action = "hold"
    stalls_as = "held"
    after_bytes: int | None = Field(default=None, ge=0)

    def describe(self) -> str:
        return "hold" if self.after_bytes is None else f"hold after {self.after_bytes} bytes"


class Offline(BaseFault):
    action = "offline"


class Expire(BaseFault):
    action = "expire"


class Fail(BaseFault):
    action = "fail"
    after_bytes: int | None = Field(default=None, ge=0)
    cleanly: bool = False

    def describe(self) -> str:
        verb = "end" if self.cleanly else "fail"
        return verb if self.after_bytes is None else f"{verb} after {self.after_bytes} bytes"


class Patch(BaseFault):
    action = "patch"
    merge: Structure = None  # RFC 7386; None leaves the body alone.
    status: Status | None = None
    headers: ReplyHeaders = {}

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if self.merge is None and self.status is None and not self.headers:
            raise ValueError("needs merge, status or headers")
        _check_size("merge", _json_size(self.merge))
        return self


Fault = Delay | Respond | Drop | Throttle | Hold | Fail | Patch | Offline | Expire
FAULTS: dict[str, type[Fault]] = {fault.action: fault for fault in get_args(Fault)}


class When(Model):
    """Conditions besides method and path. All must hold."""

    query: dict[str, Scalar] = {}
    headers: dict[str, Scalar] = {}
    body: Structure = None  # A subset of the request's JSON body.
    graphql: str | None = None  # An operation name.
    side: Side | None = None

    @model_validator(mode="after")
    def _fits(self) -> Self:
        _check_size("body", _json_size(self.body))
        _check_size("query", _json_size(self.query), MAX_HEADER_BYTES)
        _check_size("headers", _json_size(self.headers), MAX_HEADER_BYTES)
        return self
