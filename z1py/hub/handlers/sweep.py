"""The sweep."""

import asyncio
from contextlib import suppress
from functools import partial
from urllib.parse import unquote

from z1py.contract.errors import Code, Z1Error
from z1py.contract.sweep import Sweep, Swept
from z1py.core.sweep.endpoints import Endpoint
from z1py.hub.context import Context
from z1py.hub.handlers.launched_tabs import tab_to_steer
from z1py.hub.handlers.navigation import navigate
from z1py.hub.handlers.screenshots import save_viewport
from z1py.hub.invocation import Invocation
from z1py.hub.sweep.run import KeepPicture, SweepRun
from z1py.hub.tabs import Tab


async def handle(call: Invocation, asked: Sweep) -> Swept:
    context = call.context
    match = endpoint_named(context, asked.match)
    if asked.trigger and asked.trigger.strip().startswith("@"):
        cause = "a ref does not survive the reloads of a sweep"
        raise Z1Error(Code.INVALID_ARGUMENT, cause, "Give the trigger as text=, role= or CSS.")
    async with context.sweeping:  # A sweep directs the traffic of every tab.
        if asked.url or await tab_to_steer(call) is None:
            await navigate(call, asked.url or "/")
        tab = await call.tab()
        return await sweep_tab(call, tab, asked, match, partial(save_viewport, context, tab))


async def sweep_tab(
    call: Invocation, tab: Tab, asked: Sweep, match: Endpoint | None, keep_picture: KeepPicture
) -> Swept:
    """The caller holds `context.sweeping`."""
    await call.hear_from_pages()  # For the URL: routers announce nothing.
    run = SweepRun(call, tab, asked, match, keep_picture)
    call.context.rules.director = run.traffic
    try:
        return await _sweep_and_restore(run)
    finally:
        call.context.rules.director = None
        run.traffic.abort_held()


async def _sweep_and_restore(run: SweepRun) -> Swept:
    try:
        await run.force_all()
    except (Z1Error, asyncio.CancelledError):
        await _restore_whatever_comes(run)
        raise
    try:
        return run.judge_all(await run.restore())
    except asyncio.CancelledError:
        await _restore_whatever_comes(run)
        raise


async def _restore_whatever_comes(run: SweepRun) -> None:
    """A client that cancels and then leaves cancels twice."""
    restoring = asyncio.create_task(run.restore())
    while not restoring.done():
        with suppress(asyncio.CancelledError, Z1Error):
            await asyncio.shield(restoring)


def endpoint_named(context: Context, match: str | None) -> Endpoint | None:
    if not match:
        return None
    return Endpoint(context.pattern(match), unquote(match.partition("#")[2]).strip() or None)
