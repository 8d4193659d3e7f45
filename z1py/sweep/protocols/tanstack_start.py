"""The server functions of TanStack Start."""

from typing import Any

from z1py.core.rules.conditions import Request
from z1py.sweep.protocols import Protocol


class TanStackStart(Protocol):
    rank = 13

    def speaks(self, request: Request, reply: Any) -> bool:
        return "_serverFn" in request.address.segments or "x-tsr-serverfn" in request.headers

    def holds_data(self, reply: Any) -> bool:
        """Its lists are seroval's own, and hold the keys and the values of objects."""
        return False


PROTOCOL = TanStackStart()
