"""The server functions of TanStack Start."""

import json
from base64 import urlsafe_b64decode
from contextlib import suppress
from typing import Any

from z1py.contract.findings import FixedReply
from z1py.core.rules.conditions import Request
from z1py.sweep import seroval
from z1py.sweep.protocols import Protocol, Read
from z1py.sweep.protocols.rest import fields_of, record_for
from z1py.sweep.records import records_in

_MARK = "x-tss-serialized"


class TanStackStart(Protocol):
    rank = 13
    follows_a_schema = True

    def speaks(self, request: Request, reply: Any) -> bool:
        return "_serverFn" in request.address.segments or "x-tsr-serverfn" in request.headers

    def operations(self, request: Request) -> list[str]:
        """A dev server's id says in base64 which file exports it, and under what name."""
        with suppress(ValueError, LookupError, TypeError):
            if request.address.segments[-2] == "_serverFn":
                named = json.loads(urlsafe_b64decode(request.address.segments[-1] + "=="))
                return [str(named["export"]).partition("_createServerFn")[0]]
        return []

    def value_of(self, text: str) -> Any:
        value = json.loads(text)
        return seroval.value_of(value) if _is_a_tree(text) else value

    def reply_with(self, value: Any, real: str) -> FixedReply:
        if not _is_a_tree(real):
            return super().reply_with(value, real)
        reply = FixedReply.of_json(200, seroval.tree_of(value))
        reply.headers[_MARK] = "true"
        return reply

    def error(self, status: int, message: str, reply: Any) -> FixedReply:
        """The client throws the text of a reply that is not seroval's."""
        headers = {"content-type": "text/plain", _MARK: ""}
        return FixedReply(status=status, body=message, headers=headers)

    def success(self, request: Request, reads: list[Read]) -> Any:
        """The client takes plain JSON as well, in which Z1 can see what the page looks for."""
        sent = fields_of(request)
        with suppress(ValueError, LookupError, TypeError):  # A form's fields are sent as they are.
            sent = seroval.value_of(sent["t"])["data"]
        return {"result": record_for(request, next(records_in([sent]), {}), reads), "context": {}}

    def success_statuses(self, request: Request) -> tuple[int, int]:
        return 200, 200


def _is_a_tree(text: str) -> bool:
    """A function may also answer with a response of its own."""
    return text.startswith('{"t":')


PROTOCOL = TanStackStart()
