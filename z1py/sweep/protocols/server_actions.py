"""The Server Actions of Next.js."""

from typing import Any

from z1py.contract.findings import FixedReply
from z1py.core.rules.conditions import Request
from z1py.sweep.protocols import Protocol, Read


class ServerActions(Protocol):
    rank = 10

    def speaks(self, request: Request, reply: Any) -> bool:
        return "next-action" in request.headers

    def operations(self, request: Request) -> list[str]:
        """A socket's message has its name in the same place."""
        return [request.action] if request.action else []

    def error(self, status: int, message: str, reply: Any) -> FixedReply:
        """For exactly this type, the page throws the text, as it throws an action's own error."""
        return FixedReply(status=status, body=message, headers={"content-type": "text/plain"})

    def success(self, request: Request, reads: list[Read]) -> Any:
        """An action that changes nothing of the page. The tabs mark its value as made up."""
        body = '0:{"a":"$@1","f":"","b":"development"}\n1:{"ok":true,"success":true}\t \t\n'
        return FixedReply(status=200, body=body, headers={"content-type": "text/x-component"})

    def success_statuses(self, request: Request) -> tuple[int, int]:
        return 200, 200


PROTOCOL = ServerActions()
