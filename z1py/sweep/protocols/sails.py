"""Sails sends whole HTTP requests as calls of socket.io, and its server routes them as such."""

import json
from dataclasses import replace
from http import HTTPMethod
from typing import Any
from urllib.parse import urlencode, urlsplit

from z1py.contract.findings import FixedReply
from z1py.core.batches.batch import encoded
from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import Address
from z1py.sweep.experiments import Answer
from z1py.sweep.protocols import Read
from z1py.sweep.protocols.rest import Rest


class WrappedRequest(Request):
    """It is named as in `WS /api/boards/7#GET`, since no rule for HTTP would catch it."""

    @property
    def as_http(self) -> Request:
        return Request(replace(self.address, method=str(self.action)), self.headers, self.body)


def request_in(event: Any, arguments: list[Any], socket: Address) -> WrappedRequest | None:
    method = str(event).upper()
    if method not in HTTPMethod.__members__:
        return None
    match arguments:
        case [{"method": named, "url": str(url)} as call] if named == event:
            parts, data, headers = urlsplit(url), call.get("data"), call.get("headers")
        case _:
            return None
    has_a_body = method not in ("GET", "HEAD")
    fields = data.items() if isinstance(data, dict) and not has_a_body else ()
    added = urlencode([(name, e if isinstance(e, str) else json.dumps(e)) for name, e in fields])
    query = "&".join(filter(None, (parts.query, added)))
    given = headers.items() if isinstance(headers, dict) else ()
    return WrappedRequest(
        Address.of(socket.method, socket.origin, f"{parts.path}?{query}"),
        {"content-type": "application/json"} | {name.lower(): str(e) for name, e in given},
        encoded(data) if has_a_body else None,
        action=method,
    )


def reply_in(acknowledgement: Any) -> tuple[int, bytes]:
    """Its status and body. It raises ValueError for anything else."""
    match acknowledgement:
        case {"statusCode": int(status), "body": body}:
            return status, encoded(body)
        case {"statusCode": int(status)}:
            return status, b""
    raise ValueError("it has no status")


def acknowledgement_of(status: int, body: bytes, real: Any) -> Any:
    """`real` is the server's own, if it was asked."""
    said = {"statusCode": status} | ({"body": json.loads(body)} if body else {})
    return (real or {"headers": {}}) | said


class Sails(Rest):
    rank = 8
    follows_a_schema = False

    def speaks(self, request: Request, reply: Any) -> bool:
        return isinstance(request, WrappedRequest)

    def cannot_give(self, answer: Answer, reply: Any) -> str | None:
        if answer.kind == "text":
            return "a socket's message arrives whole"
        return None if answer.status in (200, 500) else "only a 500 is forced on a socket"

    def error(self, status: int, message: str, reply: Any) -> FixedReply:
        return FixedReply.of_json(status, {"message": message})

    def success(self, request: Request, reads: list[Read]) -> Any:
        assert isinstance(request, WrappedRequest)
        return super().success(request.as_http, reads)

    def success_statuses(self, request: Request) -> tuple[int, int]:
        return 200, 201


PROTOCOL = Sails()
