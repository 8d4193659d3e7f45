"""The events of socket.io that ask for an acknowledgement. That is their reply."""

from typing import Any

from z1py.contract.findings import FixedReply
from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import WEBSOCKET
from z1py.sweep.experiments import Answer
from z1py.sweep.protocols.rest import Rest

_OUTCOMES = frozenset(("ok", "success"))


class SocketIo(Rest):
    rank = 9
    follows_a_schema = False

    def speaks(self, request: Request, reply: Any) -> bool:
        return request.address.method == WEBSOCKET

    def cannot_give(self, answer: Answer, reply: Any) -> str | None:
        if answer.kind == "text" or answer.status not in (200, 500):
            return "a socket's message has no status, and arrives whole"
        can_fail = isinstance(reply, dict) and not _OUTCOMES.isdisjoint(reply)
        return (
            None if answer.kind != "error" or can_fail else "the form of its failure is not known"
        )

    def error(self, status: int, message: str, reply: Any) -> FixedReply:
        said = dict.fromkeys(("error", "msg", "message"), message)
        return FixedReply.of_json(
            200, dict.fromkeys(sorted(_OUTCOMES.intersection(reply)), False) | said
        )

    def success_statuses(self, request: Request) -> tuple[int, int]:
        return 200, 200


PROTOCOL = SocketIo()
