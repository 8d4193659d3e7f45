"""The way into the sweep, and what the sweeps of one proxy share."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack

from z1py.contract.errors import Code, Z1Error
from z1py.contract.origin import Origin
from z1py.contract.sweep import Sweep, Swept
from z1py.contract.text import counted
from z1py.proxy.interception.server_calls import Servers
from z1py.sweep.branches import Branches
from z1py.sweep.caller import Listener, Progress, Source
from z1py.sweep.judging.arrival import SIGN_IN_REMEDY
from z1py.sweep.lanes.browser import LaneBrowser
from z1py.sweep.lanes.cookie_tickets import CookieTickets
from z1py.sweep.lanes.lane import LaneHub, LaneMaker
from z1py.sweep.lanes.modules import CachedModules
from z1py.sweep.lanes.pool import LanePool, SpareLanes
from z1py.sweep.lanes.user_session import UserSession
from z1py.sweep.results import Results
from z1py.sweep.run import SweepRun
from z1py.sweep.schedule import Schedule
from z1py.workspace.kept_findings import keep_findings, kept_findings
from z1py.workspace.settings import Settings


class Sweeper:
    def __init__(
        self,
        settings: Settings,
        own: Origin,
        tickets: CookieTickets,
        new_hub: Callable[[], LaneHub],
        servers: Servers | None,
    ) -> None:
        browser, modules = LaneBrowser(settings), CachedModules(settings.target, own)
        browser.on_stop.append(modules.forget)
        self._maker = LaneMaker(settings, own, browser, new_hub, servers, modules)
        self._spares = SpareLanes(self._maker)
        self._project = settings.project
        self._tickets = tickets
        self._turn = asyncio.Lock()

    async def sweep(self, asked: Sweep, source: Source, listener: Listener) -> Swept:
        self._maker.modules.begin_sweep()
        progress = Progress(listener)
        results = Results(asked, listener, progress, self._maker.settings.target)
        listener.on_start(results.swept)
        session = UserSession(source.tab, source.pulse, self._tickets, self._maker.own)
        lanes = LanePool(self._spares, session)
        branches = Branches(asked, source, lanes, session, progress, self._turn)
        schedule = Schedule(asked, lanes, progress, results)
        async with AsyncExitStack() as on_exit:
            on_exit.callback(lambda: keep_findings(self._project, results.kept))
            await on_exit.enter_async_context(self._maker.browser.in_use())
            on_exit.push_async_callback(lanes.close)
            on_exit.push_async_callback(schedule.close)
            await self._maker.browser.running()  # First, so that the copy is fresh when it is used.
            try:
                async with asyncio.timeout(asked.max_seconds) as limit:
                    await self._run(asked, SweepRun(asked, source, branches, schedule, results))
                    await schedule.finish()
            except TimeoutError:
                if not limit.expired():
                    raise
        results.notes[:0] = session.notes
        if limit.expired():
            return results.swept(f"The sweep reached its limit of {asked.max_seconds} s.")
        _check_that_it_saw(asked, results, has_had_targets=schedule.has_had_targets)
        locked = sum(gap.needs_sign_in for gap in results.not_reached) if session.is_empty else 0
        return results.swept(
            f"A sign-in keeps it from {counted(locked, 'page')}. {SIGN_IN_REMEDY}"
            if locked
            else None
        )

    async def close(self) -> None:
        await self._maker.browser.close()

    async def _run(self, asked: Sweep, run: SweepRun) -> None:
        known = kept_findings(self._project) if asked.only else {}
        if asked.only and all(each in known for each in asked.only):
            await run.repeat([known[each] for each in asked.only])
        elif asked.scope == "app":
            await run.sweep_the_app(self._project)
        else:
            await (run.sweep_the_page() if asked.scope == "page" else run.sweep_the_load())


def _check_that_it_saw(asked: Sweep, results: Results, *, has_had_targets: bool) -> None:
    """No findings must never mean that nothing was looked at."""
    judged = [each for each in results.all if each.verdict not in ("skipped", "unsure")]
    if judged or (has_had_targets and asked.share()[1] > 1):
        return
    if first := next(iter(results.all), None):
        cause = f"no state of {results.url} could be judged; for {first.endpoint}: {first.reason}"
        raise Z1Error(Code.NOT_REACHED, cause, "Mend that, or sweep another page or state.")
    gaps = "".join(f"; {e.control or e.page}: {e.reason}" for e in results.not_reached[:5])
    if any(gap.needs_sign_in for gap in results.not_reached):
        raise Z1Error(Code.NOT_REACHED, f"the sweep saw no API request{gaps}", SIGN_IN_REMEDY)
    what = "request that has such a state" if has_had_targets else "API request"
    cause = f"the sweep found no {'matching ' * bool(asked.match)}{what} from {results.url}{gaps}"
    raise Z1Error(Code.NOT_FOUND, cause, "Pass `url` for another page, or `steps` that send one.")
