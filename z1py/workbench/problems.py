"""Whatever went wrong with the server, as a cause and a next step."""

from dataclasses import dataclass
from typing import Any

import httpx2
from mcp import MCPError
from mcp.client.oauth import AuthorizationRequiredError, OAuthError
from mcp.shared.exceptions import ConnectionClosedError, SessionNotFoundError
from pydantic import ValidationError

from z1py.contract.text import shortened

CAUSE_CHARS = 2000
REPORTED_FIELDS = 3


@dataclass(frozen=True)
class Problem:
    cause: str
    remedy: str = ""
    stderr: tuple[str, ...] = ()
    data: Any = None  # What the server attached to its error.


class Failure(Exception):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.cause)
        self.problem = problem


def root_of(error: BaseException) -> BaseException:
    """The SDK's task groups wrap an error once each."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error


def is_disconnection(error: BaseException) -> bool:
    return isinstance(error, ConnectionClosedError | SessionNotFoundError | httpx2.TransportError)


def invalid_fields(error: ValidationError, skip: int = 0) -> str:
    """`skip` drops that many steps from the start of each field's path."""
    details = error.errors()[:REPORTED_FIELDS]
    places = (".".join(map(str, detail["loc"][skip:])) for detail in details)
    return "; ".join(
        f"{place}: {detail['msg']}".removeprefix(": ")
        for place, detail in zip(places, details, strict=True)
    )


def explain(error: BaseException) -> Problem:
    match error:
        case Failure():
            return error.problem
        case AuthorizationRequiredError():
            return Problem("The server asks you to sign in")
        case OAuthError():
            return Problem(f"Authorization failed: {_said(error)}")
        case MCPError():
            cause = f"The server answered with error {error.code}: {_said(error.message)}"
            return Problem(cause, data=error.data)
        case ValidationError():
            cause = f"The server's reply is not valid MCP: {_said(invalid_fields(error))}"
            return Problem(cause, "Correct the reply; other clients will refuse it too.")
    return Problem(f"{type(error).__name__}: {_said(error)}")


def _said(text: object) -> str:
    return shortened(str(text), CAUSE_CHARS)
