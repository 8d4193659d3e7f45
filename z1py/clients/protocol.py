"""A client's side of the hub's protocol, shared by the blocking link and the async one."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.http11 import Response

from z1py.contract import access
from z1py.contract.errors import Code, Z1Error
from z1py.core.rate import MessageRate
from z1py.workspace.session import Session

# Below the hub's limit, because messages that were sent evenly can arrive in a bunch.
_SHARE_OF_LIMIT = 0.9
_RESTART = "Start it again with z1 proxy; the next call reconnects."


@dataclass(frozen=True)
class Reply:
    text: str
    value: dict[str, Any]
    images: list[dict[str, str]]
    notices: list[str]


@dataclass(frozen=True)
class Progress:
    done: float
    total: float
    doing: str


def with_notices(text: str, notices: list[str]) -> str:
    return "\n".join([text, *(f"note: {notice}" for notice in notices)])


def connection_options(session: Session, client_key: str) -> dict[str, Any]:
    headers = {"Authorization": f"Bearer {session.token}", access.CLIENT_HEADER: client_key}
    return {
        "uri": f"ws{session.url.removeprefix('http')}{access.HUB_PATH}",
        "additional_headers": headers,
        "proxy": None,  # HTTP_PROXY must never see the token.
        "compression": None,
        "ping_interval": None,
        "close_timeout": 1,
        "max_size": None,
    }


def pace_for(handshake: Response | None) -> MessageRate:
    assert handshake is not None, "the connection is open"
    return MessageRate(int(handshake.headers[access.RATE_HEADER]) * _SHARE_OF_LIMIT, time.monotonic)


def encode_call(call_id: int, tool: str, arguments: Any, **extra: str | None) -> str:
    text = json.dumps({"type": "call", "id": call_id, "tool": tool, "arguments": arguments} | extra)
    if len(text) >= access.MAX_MESSAGE_BYTES:
        cause = f"the call is {len(text):,} bytes, over the limit of {access.MAX_MESSAGE_BYTES:,}"
        raise Z1Error(Code.LIMIT, cause, "Send less.")
    return text


def interpret(message: dict[str, Any]) -> Reply | Progress:
    if message["type"] == "progress":
        return Progress(message["done"], message["total"], message["doing"])
    if message["type"] == "reply":
        return Reply(message["text"], message["value"], message["images"], message["notices"])
    error = Z1Error(Code(message["code"]), message["cause"], message["remedy"])
    error.notices = message["notices"]
    raise error


@contextmanager
def explaining_link_errors() -> Iterator[None]:
    try:
        yield
    except ConnectionClosed as closed:
        if closed.rcvd and closed.rcvd.reason:
            cause = f"the proxy refused the call: {closed.rcvd.reason}"
            raise Z1Error(Code.INVALID_ARGUMENT, cause, "The next call reconnects.") from None
        raise Z1Error(Code.PROXY_DOWN, "the proxy ended before it replied", _RESTART) from None
    except InvalidStatus as refused:
        if refused.response.status_code == 403:
            remedy = "If Z1_TOKEN is set, it belongs to another run."
            raise Z1Error(Code.DENIED, "the proxy refused the session token", remedy) from None
        raise Z1Error(Code.PROXY_DOWN, "another program has the proxy's port", _RESTART) from None
    except (OSError, WebSocketException) as error:
        raise Z1Error(Code.PROXY_DOWN, f"the proxy does not answer ({error})", _RESTART) from None
