"""Connect, whose calls are at `/package.Service/Method`."""

from typing import Any

from z1py.contract.findings import FixedReply
from z1py.core.rules.conditions import Request
from z1py.sweep.protocols import Protocol, Read

_CODES = {401: "unauthenticated", 403: "permission_denied", 429: "resource_exhausted"}


class Connect(Protocol):
    rank = 21
    follows_a_schema = True

    def speaks(self, request: Request, reply: Any) -> bool:
        return (
            "connect-protocol-version" in request.headers or "connect=v1" in request.address.query
        )

    def error(self, status: int, message: str, reply: Any) -> FixedReply:
        return FixedReply.of_json(
            status, {"code": _CODES.get(status, "internal"), "message": message}
        )

    def success(self, request: Request, reads: list[Read]) -> Any:
        """A message may leave out any field, and one of the wrong type would be an error."""
        is_binary = "proto" in request.headers.get("content-type", "")
        return (
            FixedReply(status=200, body="", headers={"content-type": "application/proto"})
            if is_binary
            else {}
        )

    def success_statuses(self, request: Request) -> tuple[int, int]:
        return 200, 200


PROTOCOL = Connect()
