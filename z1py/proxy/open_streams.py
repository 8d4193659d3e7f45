"""Lets a new rule act on a WebSocket or an event stream that is open already."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable

from z1py.core.traffic.captures import Capture
from z1py.proxy.messages import Reply


def make_interruptible(reply: Reply, capture: Capture, client: asyncio.Transport | None) -> None:
    waits: list[Callable[[], Awaitable[None]]] = []

    def drop(error: str) -> None:
        capture.end(error)
        if client:
            client.abort()

    async def passing(body: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
        async for chunk in body:
            while waits:
                await waits.pop()()
            yield chunk

    capture.drop, capture.wait_before_more = drop, waits.append
    reply.rest = passing(reply.take_body())
