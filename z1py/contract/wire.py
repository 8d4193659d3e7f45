"""The JSON messages on the hub's WebSocket.

A client proves itself with the session token in the handshake and then sends calls. A page
proves itself with its Origin and the page credential; it can report, answer and ask, and none of
its messages is a call.
"""

from typing import Annotated, Any, Literal

from pydantic import Field, field_validator

from z1py.contract.errors import Code
from z1py.contract.model import Model
from z1py.contract.operation import Command, Done
from z1py.contract.reports import Event, Long, Place, Short
from z1py.contract.text import well_formed

MAX_EVENTS_PER_MESSAGE = 5000


class Call(Model):
    """Answered with `progress` messages, then a `reply` or a `failure` of the same id."""

    type: Literal["call"]
    id: int
    tool: str
    arguments: Any = {}
    tab: str | None = None
    mcp_client: Short | None = None  # Set by `z1 mcp`: the name that its client gave.


class Cancel(Model):
    type: Literal["cancel"]
    id: int


class FromClient(Model):
    message: Annotated[Call | Cancel, Field(discriminator="type")]


class Hello(Model):
    type: Literal["hello"]
    credential: Short
    tab_key: Short  # Random and private: it survives navigation, and proves which tab this is.
    document: Short
    frame: bool
    place: Place


class Report(Model):
    type: Literal["report"]
    events: list[Event] = Field(max_length=MAX_EVENTS_PER_MESSAGE)


class PageFailure(Model):
    code: Code
    cause: Long


class Answer(Model):
    """Carries the events so far, so that the hub knows them before it reads the answer."""

    type: Literal["answer"]
    id: int
    events: list[Event] = Field(max_length=MAX_EVENTS_PER_MESSAGE)
    value: Any = None
    failure: PageFailure | None = None


class Ask(Model):
    """A `PageRequest`; answered with a `response` of the same id."""

    type: Literal["ask"]
    id: int
    name: Short
    arguments: Any = {}


class FromPage(Model):
    message: Annotated[Hello | Report | Answer | Ask, Field(discriminator="type")]

    @field_validator("message", mode="before")
    @classmethod
    def _has_whole_characters(cls, given: Any) -> Any:
        """An answer's value is left to `Document`, which knows the command that it is for."""
        if not (isinstance(given, dict) and "value" in given):
            return well_formed(given)
        return well_formed(given | {"value": None}) | {"value": given["value"]}


class Interest(Model):
    """A page asks Z1 before it sends a call whose path has one of these texts."""

    stalling: list[str]  # Sent to Z1, where they may wait and fill the browser's connections.
    direct: list[str]  # Sent to another host.
    worker: list[str]  # Sent to a service worker.
    offline: list[str] = []  # The rules that take the page offline.


class AgentSettings(Model):
    """Sent with the agent's script, because they are needed before the app's first line."""

    console: bool
    panel: bool
    relay: list[str]
    rate_limit: int
    target_port: int
    interest: Interest | None


class Flush(Command[Done]):
    """Makes the page send what it has not reported yet."""

    command = "flush"
    part = "core"


class PartSource(Model):
    code: str


class LoadPart(Command[PartSource]):
    """Parts come over the socket, which still works when held requests fill every connection."""

    command = "load_part"

    name: str = Field(pattern=r"^[a-z-]+$")
