"""The loaders and actions of React Router and Remix, which answer with a turbo-stream."""

import json
from typing import Any

from z1py.contract.findings import FixedReply
from z1py.contract.text import compact_json
from z1py.core.rules.conditions import Request
from z1py.sweep.flat_json import TURBO_STREAM, UNREAD
from z1py.sweep.protocols import Read
from z1py.sweep.protocols.rest import fields_of
from z1py.sweep.protocols.router_data import RouterData

_HEADERS = {"content-type": "text/x-script", "x-remix-response": "yes"}
_NAMES_THE_ACTION = ("intent", "_action", "_intent")


class ReactRouter(RouterData):
    rank = 15
    follows_a_schema = True

    def speaks(self, request: Request, reply: Any) -> bool:
        return "".join(request.address.segments[-1:]).endswith(".data")

    def operations(self, request: Request) -> list[str]:
        """A route has one action, so by custom a field says which form has been sent."""
        is_an_action = request.address.method != "GET" and self.speaks(request, None)
        sent = fields_of(request) if is_an_action else {}
        named = (sent.get(each) for each in _NAMES_THE_ACTION) if isinstance(sent, dict) else ()
        return [each for each in named if isinstance(each, str) and each][:1]

    def value_of(self, text: str) -> Any:
        return TURBO_STREAM.value_of(json.loads(text))

    def reply_with(self, value: Any, real: str = "") -> FixedReply:
        body = compact_json(TURBO_STREAM.table_of(value))
        return FixedReply(status=200, body=f"{body}\n", headers=_HEADERS)

    def error(self, status: int, message: str, reply: Any) -> FixedReply:
        """The innermost route has thrown. A production server hides the message and the stack."""
        if not isinstance(reply, dict) or not reply:
            return super().error(status, message, reply)
        thrown = {"error": ("SanitizedError", "Error", "Unexpected Server Error", {UNREAD: "-7"})}
        value = thrown if "data" in reply else reply | {[*reply][-1]: thrown}
        return self.reply_with(value).model_copy(update={"status": status})

    def success(self, request: Request, reads: list[Read]) -> Any:
        return self.reply_with({"data": None})

    def success_statuses(self, request: Request) -> tuple[int, int]:
        return 200, 200


PROTOCOL = ReactRouter()
