"""The form actions of SvelteKit."""

from typing import Any
from urllib.parse import parse_qsl

from z1py.contract.findings import FixedReply
from z1py.core.rules.conditions import Request
from z1py.sweep.experiments import Answer
from z1py.sweep.protocols import Protocol, Read


class SvelteKitActions(Protocol):
    rank = 11

    def speaks(self, request: Request, reply: Any) -> bool:
        return "x-sveltekit-action" in request.headers

    def operations(self, request: Request) -> list[str]:
        """A named one is at `?/name`."""
        names = (name for name, _ in parse_qsl(request.address.query, keep_blank_values=True))
        return [
            each[1:] for each in names if each.startswith("/") and request.address.method == "POST"
        ]

    def success(self, request: Request, reads: list[Read]) -> Any:
        return FixedReply.of_json(200, {"type": "success", "status": 204, "data": "-1"})

    def success_statuses(self, request: Request) -> tuple[int, int]:
        return 200, 200

    def cannot_give(self, answer: Answer, reply: Any) -> str | None:
        return "its reply is SvelteKit's own" if answer.kind == "text" else None

    def error(self, status: int, message: str, reply: Any) -> FixedReply:
        return FixedReply.of_json(status, {"type": "error", "error": {"message": message}})


PROTOCOL = SvelteKitActions()
