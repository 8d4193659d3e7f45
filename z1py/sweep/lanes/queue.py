"""The one queue in which all visits of a sweep wait for a lane."""

import asyncio
import heapq
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from enum import IntEnum
from itertools import count


class Stage(IntEnum):
    """Broad first, so that a sweep which is cut short has judged the most that it could."""

    PAGES = 0
    STATES_OF_LOADS = 1
    STATES_OF_ACTIONS = 2
    CONTROLS = 3


Priority = tuple[int, ...]  # A stage, and a place in it. The lowest goes first.


class VisitQueue:
    def __init__(self, width: int) -> None:
        self._free = width
        self._waiting: list[tuple[Priority, int, asyncio.Future[None]]] = []
        self._arrivals = count()

    @asynccontextmanager
    async def turn(self, priority: Priority) -> AsyncIterator[None]:
        granted = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, (priority, next(self._arrivals), granted))
        self._grant()
        try:
            await granted
            yield
        finally:
            if granted.done() and not granted.cancelled():
                self._free += 1
                # Later, so that whoever has finished can first ask for its next turn.
                granted.get_loop().call_soon(self._grant)

    def _grant(self) -> None:
        while self._free and self._waiting:
            if not (granted := heapq.heappop(self._waiting)[2]).done():
                self._free -= 1
                granted.set_result(None)
