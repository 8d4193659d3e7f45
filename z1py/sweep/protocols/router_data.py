"""The data that Next.js and Nuxt read for a page, in formats that Z1 does not edit."""

from typing import Any

from z1py.contract.findings import FixedReply
from z1py.core.rules.conditions import Request
from z1py.sweep.experiments import Answer
from z1py.sweep.protocols import Protocol, html

OWN_FORMAT = "it is in the router's own format"


class RouterData(Protocol):
    rank = 14

    def speaks(self, request: Request, reply: Any) -> bool:
        return "rsc" in request.headers or request.address.segments[-1:] == ("_payload.json",)

    def error(self, status: int, message: str, reply: Any) -> FixedReply:
        return html.PROTOCOL.error(status, message, reply)

    def cannot_give(self, answer: Answer, reply: Any) -> str | None:
        """Its server leads to a sign-in in place of a 401, and never sends broken data."""
        is_a_failure = answer.kind == "network error" or answer.status >= 500
        is_edited = answer.kind == "emptied" and self.follows_a_schema and reply is not None
        return None if is_a_failure or is_edited or answer.kind == "real" else OWN_FORMAT


PROTOCOL = RouterData()
