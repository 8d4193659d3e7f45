"""The typed client: `from z1py import Z1`."""

import os
import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, cast

from pydantic import JsonValue, TypeAdapter
from pydantic_core import to_jsonable_python

from z1py.clients.expecting import expect_value
from z1py.clients.link import HubLink
from z1py.clients.own_proxy import own_proxy
from z1py.clients.protocol import Reply
from z1py.clients.slate import Slate
from z1py.contract.action_log import ActionLog
from z1py.contract.browser import UseBrowser
from z1py.contract.components import Components
from z1py.contract.dom import Click, Fill, Interact, Query, Snapshot
from z1py.contract.errors import Z1Error
from z1py.contract.expectations import DEFAULT_TIMEOUT_MS, ExpectValue
from z1py.contract.model import validated
from z1py.contract.navigation import Navigate, Reload
from z1py.contract.operation import Operation, Result
from z1py.contract.requests import Observe
from z1py.contract.rules import Clear, Inject, Release, Rules
from z1py.contract.runtime import Console, Eval, Storage
from z1py.contract.screenshots import Comparison, Gallery, Screenshots, Shot, TakeScreenshot
from z1py.contract.state import SetState, State, Trigger
from z1py.contract.status import Status
from z1py.contract.sweep import Sweep
from z1py.contract.waiting import Wait
from z1py.workspace.session import Session, find_session

__all__ = ["Z1", "Z1Error"]

P = ParamSpec("P")
R = TypeVar("R", bound=Result)
T = TypeVar("T")


def _tool(declaration: Callable[P, Operation[R]]) -> Callable[Concatenate["Z1", P], R]:
    """A method that takes what the declaration's constructor takes, and gives its result."""
    return _tool_giving(declaration, lambda value: _kind(declaration).answer_type()(**value))


def _tool_giving(
    declaration: Callable[P, Operation[Any]], parse: Callable[[dict[str, Any]], T]
) -> Callable[Concatenate["Z1", P], T]:
    kind = _kind(declaration)

    def method(z1: "Z1", /, *positional: P.args, **arguments: P.kwargs) -> T:
        __tracebackhide__ = True  # pytest then shows the test's own line.
        if positional:
            raise TypeError(f"name each argument of {kind.command}: {', '.join(kind.model_fields)}")
        return parse(z1.call(kind.command, **arguments).value)

    method.__name__ = method.__qualname__ = kind.command.removeprefix("z1_")
    method.__doc__ = kind.__doc__
    return method


def _kind(declaration: Callable[..., Operation[R]]) -> type[Operation[R]]:
    return cast(type[Operation[R]], declaration)


def _screenshots_result(value: dict[str, Any]) -> Gallery | Shot | Comparison:
    adapter: TypeAdapter[Gallery | Shot | Comparison] = TypeAdapter(Gallery | Shot | Comparison)
    return adapter.validate_python(value)


class Z1:
    """A client of one proxy, with a method for each tool. A failure raises `Z1Error`."""

    def __init__(self, session: Session, link: HubLink | Slate) -> None:
        self.session = session
        self._link = link

    @classmethod
    @contextmanager
    def connect(cls, project: str | Path | None = None) -> Iterator[Self]:
        """The running proxy of `project`, of Z1_URL, or of the working folder."""
        with cls._linked(find_session(Path(project) if project else None, os.environ)) as z1:
            yield z1

    @classmethod
    @contextmanager
    def start(
        cls,
        target: str | int | None = None,
        *,
        spawn: str | None = None,
        project: str | Path = ".",
        flags: Sequence[str] = (),
    ) -> Iterator[Self]:
        """A proxy of its own on a free port, with these `flags` of `z1 proxy`."""
        proxy = own_proxy(Path(project), str(target) if target else None, spawn, flags=flags)
        with proxy as session, cls._linked(session) as z1:
            yield z1

    @classmethod
    @contextmanager
    def _linked(cls, session: Session) -> Iterator[Self]:
        with closing(HubLink(lambda: session, secrets.token_hex(8))) as link:
            yield cls(session, link)

    @contextmanager
    def clean(self) -> Iterator[Self]:
        """A client with an isolated tab and no rules. Afterwards, the earlier rules are back."""
        with closing(Slate(self.session)) as slate:
            yield type(self)(self.session, slate)

    @property
    def url(self) -> str:
        """Where the app is served through Z1."""
        return self.session.url

    def call(self, tool: str, /, **arguments: Any) -> Reply:
        """Any tool's whole reply: the text that an agent reads, images and notices."""
        __tracebackhide__ = True
        try:
            return self._link.call(tool, to_jsonable_python(arguments))
        except Z1Error as error:
            raise error.with_traceback(None) from None  # The link's frames explain nothing.

    def expect(self, *, eval: str, equals: JsonValue, timeout_ms: int = DEFAULT_TIMEOUT_MS) -> None:
        """Run JavaScript in the page until it gives this value."""
        __tracebackhide__ = True
        given = {"eval": eval, "equals": equals, "timeout_ms": timeout_ms}
        expect_value(self._link.call, validated(ExpectValue, given, "expect"))

    status = _tool(Status)
    observe = _tool(Observe)
    inject = _tool(Inject)
    clear = _tool(Clear)
    release = _tool(Release)
    rules = _tool(Rules)
    sweep = _tool(Sweep)
    query = _tool(Query)
    click = _tool(Click)
    fill = _tool(Fill)
    interact = _tool(Interact)
    snapshot = _tool(Snapshot)
    wait = _tool(Wait)
    navigate = _tool(Navigate)
    reload = _tool(Reload)
    browser = _tool(UseBrowser)
    screenshot = _tool(TakeScreenshot)
    screenshots = _tool_giving(Screenshots, _screenshots_result)
    eval = _tool(Eval)
    console = _tool(Console)
    storage = _tool(Storage)
    components = _tool(Components)
    state = _tool(State)
    set_state = _tool(SetState)
    trigger = _tool(Trigger)
    action_log = _tool(ActionLog)
