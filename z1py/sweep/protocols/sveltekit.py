"""The form actions of SvelteKit."""

from typing import Any

from z1py.contract.findings import FixedReply
from z1py.core.rules.conditions import Request
from z1py.sweep.protocols import Protocol


class SvelteKitActions(Protocol):
    rank = 11

    def speaks(self, request: Request, reply: Any) -> bool:
        return "x-sveltekit-action" in request.headers

    def error(self, status: int, message: str, reply: Any) -> FixedReply:
        return FixedReply.of_json(status, {"type": "error", "error": {"message": message}})


PROTOCOL = SvelteKitActions()
