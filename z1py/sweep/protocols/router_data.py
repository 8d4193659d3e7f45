"""The data that a framework's router reads for a page, in a format of its own."""

import re
from typing import Any

from z1py.contract.findings import FixedReply
from z1py.core.rules.conditions import Request
from z1py.sweep.experiments import Answer
from z1py.sweep.protocols import Protocol, Read, html

_OF_A_ROUTER = re.compile(r"__data\.json|_payload\.json|.*\.data")


class RouterData(Protocol):
    rank = 14

    def speaks(self, request: Request, reply: Any) -> bool:
        name = "".join(request.address.segments[-1:])
        return "rsc" in request.headers or bool(_OF_A_ROUTER.fullmatch(name))

    def error(self, status: int, message: str, reply: Any) -> FixedReply:
        return html.PROTOCOL.error(status, message, reply)

    def cannot_give(self, answer: Answer, reply: Any) -> str | None:
        is_a_failure = answer.kind == "network error" or answer.status >= 500
        return None if is_a_failure or answer.kind == "real" else "it is in the router's own format"

    def success(self, request: Request, reads: list[Read]) -> Any:
        """Of React Router's actions. It is `{data: null}` as a turbo-stream."""
        headers = {"content-type": "text/x-script", "x-remix-response": "yes"}
        is_an_action = request.address.segments[-1].endswith(".data")
        return (
            FixedReply(status=200, body='[{"_1":-5},"data"]\n', headers=headers)
            if is_an_action
            else None
        )

    def success_statuses(self, request: Request) -> tuple[int, int]:
        return 200, 200


PROTOCOL = RouterData()
