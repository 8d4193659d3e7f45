"""The server functions of TanStack Start."""

import json
from base64 import urlsafe_b64decode
from contextlib import suppress
from typing import Any

from z1py.contract.findings import FixedReply
from z1py.core.rules.conditions import Request
from z1py.sweep.protocols import Protocol


class TanStackStart(Protocol):
    rank = 13

    def speaks(self, request: Request, reply: Any) -> bool:
        return "_serverFn" in request.address.segments or "x-tsr-serverfn" in request.headers

    def operations(self, request: Request) -> list[str]:
        """A dev server's id says in base64 which file exports it, and under what name."""
        with suppress(ValueError, LookupError, TypeError):
            if request.address.segments[-2] == "_serverFn":
                named = json.loads(urlsafe_b64decode(request.address.segments[-1] + "=="))
                return [str(named["export"]).partition("_createServerFn")[0]]
        return []

    def error(self, status: int, message: str, reply: Any) -> FixedReply:
        """The client throws the text of a reply that is not seroval's."""
        headers = {"content-type": "text/plain", "x-tss-serialized": ""}
        return FixedReply(status=status, body=message, headers=headers)

    def holds_data(self, reply: Any) -> bool:
        """Its lists are seroval's own, and hold the keys and the values of objects."""
        return False


PROTOCOL = TanStackStart()
