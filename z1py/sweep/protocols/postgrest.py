"""PostgREST, which is also Supabase's database API."""

from typing import Any

from z1py.contract.findings import FixedReply
from z1py.core.rules.conditions import Request
from z1py.sweep.protocols import Protocol, Read
from z1py.sweep.protocols.rest import fields_of, record_for

_CODES = {401: "PGRST301", 403: "42501"}
_ONE_OBJECT = "vnd.pgrst.object"


class PostgRest(Protocol):
    rank = 22
    follows_a_schema = True

    def speaks(self, request: Request, reply: Any) -> bool:
        headers = request.headers
        is_named = "postgrest" in headers.get("x-client-info", "") or "pgrst" in headers.get(
            "accept", ""
        )
        has_a_schema = "accept-profile" in headers or "content-profile" in headers
        return is_named or has_a_schema or "/rest/v1/" in f"/{'/'.join(request.address.segments)}"

    def error(self, status: int, message: str, reply: Any) -> FixedReply:
        error = {"code": _CODES.get(status, "XX000"), "details": None, "hint": None}
        return FixedReply.of_json(status, error | {"message": message})

    def success(self, request: Request, reads: list[Read]) -> Any:
        """It sends the rows only if it is asked to."""
        is_a_function = request.address.segments[-2:-1] == ("rpc",)
        if not is_a_function and "representation" not in request.headers.get("prefer", ""):
            return FixedReply(status=201, body="")
        sent = fields_of(request)
        rows = [
            record_for(request, e, reads)["data"]
            for e in (sent if isinstance(sent, list) else [sent])
            if isinstance(e, dict)
        ]
        is_one = is_a_function or _ONE_OBJECT in request.headers.get("accept", "")
        return rows[0] if is_one and rows else rows

    def success_statuses(self, request: Request) -> tuple[int, int]:
        return (201, 201) if request.address.method == "POST" else (200, 200)


PROTOCOL = PostgRest()
