"""Reading the hub's WebSockets: one limit on size, one on rate, and no malformed message."""

import json
import time
from collections.abc import AsyncIterator, Callable
from typing import TypeVar

from aiohttp import WSCloseCode, WSMsgType, web

from z1py.contract.access import MAX_MESSAGE_BYTES
from z1py.contract.model import Model
from z1py.core.rate import MessageRate

M = TypeVar("M", bound=Model)


def new_socket() -> web.WebSocketResponse:
    return web.WebSocketResponse(max_msg_size=MAX_MESSAGE_BYTES, compress=False, timeout=1)


async def messages(
    socket: web.WebSocketResponse, kind: type[M], per_second: int, is_free: Callable[[M], bool]
) -> AsyncIterator[M]:
    """Ends, having closed the socket with the reason, at the first message that breaks a rule."""
    rate = MessageRate(per_second, time.monotonic)
    async for frame in socket:
        if frame.type != WSMsgType.TEXT:
            break
        try:
            parsed = kind.model_validate({"message": json.loads(frame.data)})
        except (ValueError, RecursionError):
            await refuse(socket, "malformed message")
            break
        if not is_free(parsed) and rate.take():
            await refuse(socket, f"over the limit of {per_second} messages a second")
            break
        yield parsed


async def refuse(socket: web.WebSocketResponse, reason: str) -> None:
    await socket.close(code=WSCloseCode.POLICY_VIOLATION, message=reason.encode()[:120])
