"""JSON-RPC, which has one address for all methods."""

from typing import Any

from z1py.contract.findings import FixedReply
from z1py.core.rules.conditions import Request
from z1py.sweep.protocols import Protocol, Read
from z1py.sweep.protocols.rest import record_for
from z1py.sweep.records import Record, records_in

_INTERNAL_ERROR, _OF_THE_SERVER = -32603, -32000


class JsonRpc(Protocol):
    rank = 20
    follows_a_schema = True

    def speaks(self, request: Request, reply: Any) -> bool:
        return bool(self.operations(request))

    def operations(self, request: Request) -> list[str]:
        calls = (each for each in request.graphql_calls if "jsonrpc" in each and "method" in each)
        return [str(each["method"]) for each in calls]

    def error(self, status: int, message: str, reply: Any) -> FixedReply:
        error = {"code": _INTERNAL_ERROR if status >= 500 else _OF_THE_SERVER, "message": message}
        errors = [_envelope(each) | {"error": error} for each in _each_of(reply)]
        return FixedReply.of_json(
            200 if status >= 500 else status, errors if isinstance(reply, list) else errors[0]
        )

    def addressed_to(self, request: Request, reply: Any) -> Any:
        pairs = zip(_each_of(request.json), _each_of(reply), strict=False)
        replies = [each | _envelope(call) for call, each in pairs]
        return (
            reply
            if not replies or reply is None
            else replies
            if isinstance(reply, list)
            else replies[0]
        )

    def holds_data(self, reply: Any) -> bool:
        return isinstance(reply, dict) and "error" not in reply

    def success(self, request: Request, reads: list[Read]) -> Any:
        def answer(call: Record) -> Record:
            sent = next(records_in([call.get("params")]), {})
            return _envelope(call) | {"result": record_for(request, sent, reads)}

        answers = list(map(answer, _each_of(request.json)))
        return answers if isinstance(request.json, list) else answers[0]

    def success_statuses(self, request: Request) -> tuple[int, int]:
        return 200, 200


def _each_of(value: Any) -> list[Record]:
    return [
        e if isinstance(e, dict) else {} for e in (value if isinstance(value, list) else [value])
    ]


def _envelope(call: Record) -> Record:
    return {"jsonrpc": "2.0", "id": call.get("id")}


PROTOCOL = JsonRpc()
