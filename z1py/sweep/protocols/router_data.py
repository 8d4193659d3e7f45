"""The data that Next.js and Nuxt read for a page, in formats that Z1 does not edit."""

import re
from dataclasses import replace
from typing import Any

from z1py.contract.findings import FixedReply
from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import Address
from z1py.sweep.experiments import Answer
from z1py.sweep.protocols import Protocol, html

OWN_FORMAT = "it is in the router's own format"
_ENDING = re.compile(r"^(__data|_payload)\.json$|(^_root)?\.data$")
_OF_THE_ROUTER = re.compile(r"x-sveltekit-|_routes=|_rsc=")


class RouterData(Protocol):
    rank = 14

    def speaks(self, request: Request, reply: Any) -> bool:
        return "rsc" in request.headers or request.address.segments[-1:] == ("_payload.json",)

    def page_of(self, request: Request) -> Address | None:
        address = request.address
        *folder, last = address.segments or [""]
        name = _ENDING.sub("", last)
        own = (each for each in address.query.split("&") if not _OF_THE_ROUTER.match(each))
        return replace(address, segments=(*folder, *[name] * bool(name)), query="&".join(own))

    def error(self, status: int, message: str, reply: Any) -> FixedReply:
        return html.PROTOCOL.error(status, message, reply)

    def cannot_give(self, answer: Answer, reply: Any) -> str | None:
        """Its server leads to a sign-in in place of a 401, and never sends broken data."""
        is_a_failure = answer.kind == "network error" or answer.status >= 500
        is_edited = answer.kind == "emptied" and self.follows_a_schema and reply is not None
        return None if is_a_failure or is_edited or answer.kind == "real" else OWN_FORMAT


PROTOCOL = RouterData()
