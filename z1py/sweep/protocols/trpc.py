"""tRPC, with superjson as its transformer or with none."""

from typing import Any

from z1py.contract.findings import FixedReply
from z1py.core.batches.trpc import is_superjson, is_trpc_answer, trpc_error
from z1py.core.rules.conditions import Request
from z1py.sweep.effects import READ_BY_PROTOCOL, Effect
from z1py.sweep.protocols import Protocol, Read
from z1py.sweep.protocols.rest import fields_of, record_for


class Trpc(Protocol):
    rank = 40
    follows_a_schema = True

    def speaks(self, request: Request, reply: Any) -> bool:
        return "trpc" in request.address.segments or _is_a_result(reply)

    def effect(self, request: Request, method: str) -> Effect | None:
        """It takes mutations only by POST."""
        return READ_BY_PROTOCOL if method != "POST" and self.speaks(request, None) else None

    def error(self, status: int, message: str, reply: Any) -> FixedReply:
        as_superjson = _is_a_result(reply) and is_superjson(reply["result"].get("data"))
        return FixedReply.of_json(status, trpc_error(status, message, as_superjson=as_superjson))

    def success(self, request: Request, reads: list[Read]) -> Any:
        sent = fields_of(request)
        given = sent["json"] if is_superjson(sent) else sent
        record = record_for(request, given if isinstance(given, dict) else {}, reads)
        return {"result": {"data": {"json": record} if is_superjson(sent) else record}}


def _is_a_result(reply: Any) -> bool:
    return is_trpc_answer(reply) and "result" in reply


PROTOCOL = Trpc()
