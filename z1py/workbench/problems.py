"""Whatever went wrong with the server, as a cause and a next step."""

import re
from dataclasses import dataclass
from typing import Any

import httpx2
from mcp import MCPError, types
from mcp.client.oauth import AuthorizationRequiredError, OAuthError
from mcp.shared.exceptions import ConnectionClosedError, SessionNotFoundError
from pydantic import ValidationError

from z1py.contract.text import shortened

CAUSE_CHARS = 2000
REPORTED_FIELDS = 3
# The SDK ends some errors with advice for its own programmers, which a user cannot follow.
_SDK_ADVICE = re.compile(r"\. (?:(?!\. ).)*\bServerSettings\b.*", re.DOTALL)
_OAUTH_REMEDIES = {
    "resource_mismatch": "Make the server's `resource` and the workbench's address the same.",
    "issuer_not_listed": "Check --issuer.",
}


@dataclass(frozen=True)
class Problem:
    cause: str
    remedy: str = ""
    stderr: tuple[str, ...] = ()
    data: Any = None  # What the server attached to its error.
    pages: tuple[dict[str, str], ...] = ()  # What it wants opened first: each a message and a URL.
    revision: str | None = None  # One with which the call could work.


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
            cause = f"Authorization failed: {_said(_SDK_ADVICE.sub('', str(error)))}"
            return Problem(cause, _OAUTH_REMEDIES.get(error.reason, ""))
        case MCPError():
            cause = f"The server answered with error {error.code}: {_said(error.message)}"
            if pages := _pages_to_open(error):
                return Problem(cause, "Open what it names, and then press Replay.", pages=pages)
            return Problem(cause, data=error.data)
        case ValidationError():
            cause = f"The server's reply is not valid MCP: {_said(invalid_fields(error))}"
            return Problem(cause, "Correct the reply; other clients will refuse it too.")
    return Problem(f"{type(error).__name__}: {_said(error)}")


def _pages_to_open(error: MCPError) -> tuple[dict[str, str], ...]:
    if error.code != types.URL_ELICITATION_REQUIRED:
        return ()
    try:
        asked = types.ElicitationRequiredErrorData.model_validate(error.data).elicitations
    except ValidationError:
        return ()  # Its data is shown as it came.
    return tuple({"message": page.message, "url": page.url} for page in asked)


def _said(text: object) -> str:
    return shortened(str(text), CAUSE_CHARS)
