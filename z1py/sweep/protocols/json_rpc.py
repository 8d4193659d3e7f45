"""JSON-RPC, which has one address for all methods."""

from typing import Any

from z1py.core.rules.conditions import Request
from z1py.sweep.protocols.rest import Rest


class JsonRpc(Rest):
    rank = 20

    def speaks(self, request: Request, reply: Any) -> bool:
        return bool(self.operations(request))

    def operations(self, request: Request) -> list[str]:
        calls = (each for each in request.graphql_calls if "jsonrpc" in each and "method" in each)
        return [str(each["method"]) for each in calls]


PROTOCOL = JsonRpc()
