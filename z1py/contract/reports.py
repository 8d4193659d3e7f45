"""What a page tells the hub unasked. It is all untrusted, so it is all capped."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from z1py.contract.model import Model
from z1py.contract.runtime import Level

Short = Annotated[str, AfterValidator(lambda text: text[:300])]
Long = Annotated[str, AfterValidator(lambda text: text[:4000])]
Stack = Annotated[list[Short], AfterValidator(lambda frames: frames[:30])]


class Place(Model):
    kind: Literal["place"]
    url: Long
    title: Short
    hidden: bool
    focused: bool
    leaving_for: Long | None = None  # Another origin that the page has begun to navigate to.


class RequestStarted(Model):
    kind: Literal["request_started"]
    key: int  # Counts the document's requests.
    method: Short
    url: Long
    proxied: bool  # Whether it was sent to Z1, relayed calls included, or asked about.
    is_askable: bool = True  # Whether the page could have asked about it.
    age_ms: float  # How long before this report.


class RequestEnded(Model):
    """The page has the reply's head, or an error."""

    kind: Literal["request_ended"]
    key: int
    capture: int | None = None  # From Server-Timing.
    status: int | None = None
    error: Short | None = None
    redirected: bool = False
    has_service_worker: bool = False
    duration_ms: float


class RequestAttributed(Model):
    kind: Literal["request_attributed"]
    key: int
    component: Short | None = None
    source: Short | None = None
    no_source: Short | None = None  # Why there is none.
    stack: Stack = []


class Logged(Model):
    kind: Literal["logged"]
    level: Level
    text: Long
    uncaught: bool = False
    is_caught: bool = False  # By an error boundary, in a lane of a sweep.
    count: int = Field(default=1, ge=1)
    component: Short | None = None
    source: Short | None = None
    stack: Stack = []
    component_stack: Stack = []


class LinesDropped(Model):
    kind: Literal["lines_dropped"]
    count: int = Field(ge=1)


class HotUpdated(Model):
    """An edit has reached the page."""

    kind: Literal["hot_updated"]
    files: Stack = []  # As the dev server names them.
    age_ms: float = 0  # How long before this report the update came. A later edit is not in it.
    needs_reload: bool = False  # It came at a moment when the framework may drop it.


class AgentFailed(Model):
    """The page agent has kept an error of its own from the app."""

    kind: Literal["agent_failed"]
    text: Long


Event = Annotated[
    Place
    | RequestStarted
    | RequestEnded
    | RequestAttributed
    | Logged
    | LinesDropped
    | HotUpdated
    | AgentFailed,
    Field(discriminator="kind"),
]
