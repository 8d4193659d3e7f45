"""The lanes of one sweep. Each visit borrows one."""

import asyncio
import logging
import os
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from z1py.contract.browser_state import BrowserState
from z1py.contract.errors import Code, Z1Error
from z1py.sweep.caller import Progress
from z1py.sweep.judging.arrival import dev_server_down
from z1py.sweep.lanes.code_run import CodeRun
from z1py.sweep.lanes.lane import Lane, LaneMaker
from z1py.sweep.lanes.queue import Priority, VisitQueue
from z1py.sweep.lanes.user_session import UserSession
from z1py.sweep.traffic.traffic import Traffic
from z1py.workspace.dev_server.process import is_listening

log = logging.getLogger(__name__)

MAX_DEFAULT_LANES = 6


def lanes_for(cores: int) -> int:
    """As many as keep the cores busy. Each one more must load and compile the app anew."""
    return min(cores + 1, MAX_DEFAULT_LANES)


class SpareLanes:
    """Emptied lanes wait here for the next sweep: a new one costs as much as three visits."""

    def __init__(self, maker: LaneMaker) -> None:
        self.maker = maker
        self._lanes: list[Lane] = []
        maker.browser.on_stop.append(self._close)

    def take(self, start: BrowserState) -> Lane | None:
        lane = next((each for each in self._lanes if each.suits(start)), None)
        if lane:
            self._lanes.remove(lane)
        return lane

    async def keep(self, lane: Lane) -> None:
        with suppress(Z1Error):
            if (
                len(self._lanes) < (self.maker.settings.lanes or MAX_DEFAULT_LANES)
                and await lane.empty()
            ):
                self._lanes.append(lane)
                return
        await lane.close()

    async def _close(self) -> None:
        lanes, self._lanes = self._lanes, []
        await asyncio.gather(*(lane.close() for lane in lanes))


class LanePool:
    def __init__(self, spares: SpareLanes, session: UserSession, progress: Progress) -> None:
        self.code_run: CodeRun | None = None  # If it is to be learnt.
        self._progress = progress
        self._spares = spares
        self._session = session
        self._queue = VisitQueue(spares.maker.settings.lanes or lanes_for(os.cpu_count() or 1))
        self._browser_lost = spares.maker.browser.lost
        self._idle: list[Lane] = []
        self._openings: dict[Lane, asyncio.Task[None]] = {}

    @asynccontextmanager
    async def lane_for(self, traffic: Traffic, priority: Priority) -> AsyncIterator[Lane]:
        start = traffic.policy.start
        async with self._queue.turn(priority):
            lane = self._idle.pop() if self._idle else self._spares.take(start)
            lane = lane or await self._open(start)
            lane.session = self._session
            self._progress.loads += 1
            is_clean, began = False, time.monotonic()
            try:
                if self.code_run:
                    await self.code_run.begin(lane, traffic.policy.start.url)
                try:
                    yield lane
                except Exception as error:
                    await self.check_for_losses(traffic)
                    lane.note(error)
                    await self._note_the_code(lane, traffic)
                    is_clean = True
                    raise
                await self.check_for_losses(traffic)
                await self._note_the_code(lane, traffic)
                is_clean = True
            finally:
                log.debug("a load of %.2f s: %s", time.monotonic() - began, traffic.purpose)
                lane.end_visit()
                if is_clean and not lane.is_spoiled:
                    self._idle.append(lane)
                else:
                    await asyncio.shield(lane.close())

    async def _note_the_code(self, lane: Lane, traffic: Traffic) -> None:
        if self.code_run:
            await self.code_run.note(lane, traffic.policy.start.url)

    async def check_for_losses(self, traffic: Traffic | None = None) -> None:
        """What a visit has seen without its browser or its server says nothing about the app."""
        target = self._spares.maker.settings.target
        if self._browser_lost.done():
            raise Z1Error(Code.NO_BROWSER, "the sweep's browser has ended", "Sweep again.")
        if (traffic is None or traffic.has_missed_a_server) and not await is_listening(target):
            raise dev_server_down(f"nothing listens on {target.authority}")

    async def await_a_loss(self) -> None:
        """Raises once the browser has ended. A visit would wait long for its page."""
        await asyncio.wait([self._browser_lost])
        await self.check_for_losses()

    async def close(self) -> None:
        idle, self._idle = self._idle, []
        ending = [*map(self._spares.keep, idle), *map(self._abandon, list(self._openings))]
        await asyncio.shield(asyncio.gather(*ending))

    async def _open(self, start: BrowserState) -> Lane:
        """A lane that is cancelled half open would leave its profile in the browser."""
        lane = Lane(self._spares.maker, start)
        self._openings[lane] = asyncio.create_task(lane.open())
        await asyncio.shield(self._openings[lane])
        del self._openings[lane]
        return lane

    async def _abandon(self, lane: Lane) -> None:
        await asyncio.gather(self._openings.pop(lane), return_exceptions=True)
        await lane.close()
