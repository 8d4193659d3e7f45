"""The Server Actions of Next.js."""

from typing import Any

from z1py.contract.findings import FixedReply
from z1py.core.rules.conditions import Request
from z1py.sweep.protocols import Protocol


class ServerActions(Protocol):
    rank = 10

    def speaks(self, request: Request, reply: Any) -> bool:
        return "next-action" in request.headers

    def operations(self, request: Request) -> list[str]:
        return [request.action] if request.action else []

    def error(self, status: int, message: str, reply: Any) -> FixedReply:
        """For exactly this type, the page throws the text, as it throws an action's own error."""
        return FixedReply(status=status, body=message, headers={"content-type": "text/plain"})


PROTOCOL = ServerActions()
