"""Tells a page whose script never returns from one that waits."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, TypeVar

from z1py.contract.errors import Z1Error
from z1py.contract.timing import RETURN_SECONDS, WRAP_UP_SECONDS
from z1py.sweep.lanes.lane import Lane
from z1py.sweep.traffic.traffic import Traffic
from z1py.sweep.visits.watcher import LeftTheApp

T = TypeVar("T")


class Frozen(Exception):
    """The page has stopped responding since its state was forced."""


async def unless_frozen(lane: Lane, traffic: Traffic, visit: Coroutine[Any, Any, T]) -> T:
    visiting = asyncio.create_task(visit)
    watching = asyncio.create_task(_watch(lane, traffic))
    try:
        await asyncio.wait([visiting, watching], return_when=asyncio.FIRST_COMPLETED)
        is_lost = visiting.done() and isinstance(visiting.exception(), LeftTheApp)
        if visiting.done() and not (is_lost and await _is_frozen(lane, traffic)):
            return visiting.result()
        lane.is_spoiled = True
        raise Frozen
    finally:
        for task in (visiting, watching):
            task.cancel()
        await asyncio.gather(visiting, watching, return_exceptions=True)


async def _watch(lane: Lane, traffic: Traffic) -> None:
    is_frozen = False
    while not is_frozen:
        await asyncio.sleep(WRAP_UP_SECONDS)
        is_frozen = await _is_frozen(lane, traffic)


async def _is_frozen(lane: Lane, traffic: Traffic) -> bool:
    """The browser runs this between two of the page's tasks, but not while it awaits a document."""
    if not traffic.is_disturbed:
        return False
    try:
        with suppress(Z1Error):
            async with asyncio.timeout(max(traffic.policy.seconds, RETURN_SECONDS)):
                await lane.page.evaluate("0")
    except TimeoutError:
        return not any(each.kind == "page" for each in lane.hub.captures.open.values())
    return False
