"""Reading the hub's WebSockets: limits on size, depth and rate, and no malformed message."""

import asyncio
import json
import math
import time
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Any, TypeVar

from aiohttp import WSCloseCode, WSMsgType, web
from pydantic import ConfigDict
from pydantic_core import from_json

from z1py.contract.access import MAX_MESSAGE_BYTES
from z1py.contract.model import Model
from z1py.core.rate import MessageRate

MAX_DEPTH = 128  # Of a whole message. Well within what pydantic and the MCP SDK can nest.
TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"
CLOSE_SECONDS = 1

M = TypeVar("M", bound=Model)


class TooDeep(Model):
    """Stands for a message past MAX_DEPTH: enough of it to fail that message alone."""

    model_config = ConfigDict(extra="ignore")

    type: str
    id: int
    tool: str = ""


def new_socket() -> web.WebSocketResponse:
    return web.WebSocketResponse(
        max_msg_size=MAX_MESSAGE_BYTES, compress=False, timeout=CLOSE_SECONDS
    )


async def messages(
    socket: web.WebSocketResponse, kind: type[M], per_second: int, is_free: Callable[[M], bool]
) -> AsyncIterator[M | TooDeep]:
    """Ends, having closed the socket with the reason, at the first message that breaks a rule."""
    rate = MessageRate(per_second, time.monotonic)
    async for frame in socket:
        parsed = _parse(frame.data, kind) if frame.type == WSMsgType.TEXT else None
        if parsed is None:
            await refuse(socket, "malformed message")
            break
        if (isinstance(parsed, TooDeep) or not is_free(parsed)) and rate.take():
            await refuse(socket, f"over the limit of {per_second} messages a second")
            break
        yield parsed


async def refuse(socket: web.WebSocketResponse, reason: str) -> None:
    await close(socket, WSCloseCode.POLICY_VIOLATION, reason)


async def close(socket: web.WebSocketResponse, code: WSCloseCode, reason: str = "") -> None:
    # aiohttp's own timeout leaves out the wait for a peer that has stopped reading.
    with suppress(TimeoutError):
        async with asyncio.timeout(CLOSE_SECONDS):
            await socket.close(code=code, message=reason.encode()[:120])


def _parse(text: str, kind: type[M]) -> M | TooDeep | None:
    """None for a malformed message."""
    with suppress(ValueError):
        try:
            message = json.loads(text, parse_float=_finite, parse_constant=_finite)
        except RecursionError:
            # Z1's clients and pages begin each message with its type and id.
            return TooDeep.model_validate(from_json(text[:MAX_DEPTH], allow_partial=True))
        if _is_too_deep(message):
            return TooDeep.model_validate(message)
        return kind.model_validate({"message": message})
    return None


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError("JSON has no such number")
    return number


def _is_too_deep(message: Any) -> bool:
    level: list[Any] = [message] if isinstance(message, dict) else []
    for _ in range(MAX_DEPTH):
        level = [
            item
            for container in level
            for item in (container.values() if isinstance(container, dict) else container)
            if isinstance(item, dict | list)
        ]
        if not level:
            return False
    return True
