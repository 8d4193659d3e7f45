"""A protocol says how calls are named, which of them only read, and how replies look.

Each file here declares one, as `PROTOCOL`. Splitting a batch into its calls is in `core/batches`,
because the proxy's rules need that too.
"""

import json
from dataclasses import dataclass
from functools import cache
from typing import Any

from z1py.contract.findings import FixedReply
from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import Address
from z1py.sweep.effects import Effect
from z1py.sweep.experiments import Answer
from z1py.sweep.plugins import declared_in


@dataclass(frozen=True)
class Read:
    """What a read of the same page has got."""

    segments: tuple[str, ...]
    value: Any


class Protocol:
    """The defaults are those of JSON over plain HTTP."""

    rank: int  # Of those that speak a request, the lowest is its protocol.

    follows_a_schema = False  # Its replies hold plain data, whose fields can be edited.

    def speaks(self, request: Request, reply: Any) -> bool:
        """`reply` is the healthy one's JSON value, where that is known."""
        raise NotImplementedError

    def operations(self, request: Request) -> list[str]:
        """The names that tell apart the calls to one address."""
        return []

    def effect(self, request: Request, method: str) -> Effect | None:
        """None where this protocol does not settle it. Every protocol is asked."""
        return None

    def value_of(self, text: str) -> Any:
        """A reply's data as a JSON value. It raises ValueError for any other text."""
        return json.loads(text)

    def reply_with(self, value: Any, real: str) -> FixedReply:
        """The reverse, for a value that was edited. `real` is the text that it came from."""
        return FixedReply.of_json(200, value)

    def replaces_the_page(self, request: Request) -> bool:
        """Whether its client shows whatever page comes back, as a browser does."""
        return False

    def error(self, status: int, message: str, reply: Any) -> FixedReply:
        """How the server would fail. Its own name for the message is not known."""
        body = json.dumps(dict.fromkeys(("error", "message", "detail"), message))
        return FixedReply(status=status, body=body)

    def cannot_give(self, answer: Answer, reply: Any) -> str | None:
        """Why its server would never answer so."""
        return None

    def page_of(self, request: Request) -> Address | None:
        """The page whose data it asks for, which a load of that page has read as well."""
        return None

    def addressed_to(self, request: Request, reply: Any) -> Any:
        """A recorded reply, as the server would give it to this call."""
        return reply

    def holds_data(self, reply: Any) -> bool:
        """Whether a reply with a good status is the answer, in a form that Z1 can edit."""
        return True

    def success(self, request: Request, reads: list[Read]) -> Any:
        """What the app would take for a good write. A JSON value, a `FixedReply`, or None."""
        return None

    def success_statuses(self, request: Request) -> tuple[int, int]:
        """The usual one, and another that an app may insist on."""
        return (201, 200) if request.address.method == "POST" else (200, 204)


@cache
def protocols() -> list[Protocol]:
    return declared_in(__name__, "PROTOCOL")


def protocol_of(request: Request, reply: Any = None) -> Protocol:
    return next(each for each in protocols() if each.speaks(request, reply))


def operations_of(request: Request) -> list[str]:
    return next(filter(None, (each.operations(request) for each in protocols())), [])
