"""Starts a sweep, and keeps what the sweeps of one proxy share."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack

from z1py.contract.coverage import Hindrance
from z1py.contract.errors import Code, Z1Error
from z1py.contract.origin import Origin
from z1py.contract.sweep import Sweep, Swept
from z1py.proxy.interception.server_calls import Servers
from z1py.sweep.caller import Listener, Progress, Source
from z1py.sweep.changes.memory import Memory
from z1py.sweep.evidence.saving import begin_file
from z1py.sweep.explore.file_routes import pages_that_write
from z1py.sweep.explore.preparing import Preparer
from z1py.sweep.explore.screens import ScreenRecorder
from z1py.sweep.judging.arrival import is_a_loss
from z1py.sweep.knowledge import Knowledge
from z1py.sweep.lanes.browser import LaneBrowser
from z1py.sweep.lanes.cookie_tickets import CookieTickets
from z1py.sweep.lanes.lane import LaneHub, LaneMaker
from z1py.sweep.lanes.modules import CachedModules
from z1py.sweep.lanes.pool import LanePool, SpareLanes
from z1py.sweep.lanes.user_session import UserSession
from z1py.sweep.results.repeats import Repeats, narrowed
from z1py.sweep.results.results import Results
from z1py.sweep.run import SweepRun
from z1py.sweep.safety.broker import TokenBroker
from z1py.sweep.schemas.finding import Schemas
from z1py.sweep.trials.page_health import PageHealth
from z1py.sweep.trials.plan import Plan, UnknownId
from z1py.workspace.kept_findings import keep_findings, kept_findings
from z1py.workspace.settings import Settings
from z1py.workspace.source_files import SourceFiles
from z1py.workspace.state import explaining_state_errors, state_folder

EVIDENCE = "evidence.jsonl.gz"
_LOSSES: dict[Code, tuple[str, Hindrance]] = {
    Code.DEV_SERVER_DOWN: ("its dev server", "server"),
    Code.NO_BROWSER: ("its browser", "browser"),
}


class _TooNarrow(Exception):
    """What a change reaches has turned out to be more than was thought."""


class Sweeper:
    def __init__(
        self,
        settings: Settings,
        own: Origin,
        tickets: CookieTickets,
        broker: TokenBroker,
        new_hub: Callable[[], LaneHub],
        servers: Servers | None,
    ) -> None:
        browser, modules = LaneBrowser(settings), CachedModules(settings.target, own)
        browser.on_stop.append(modules.forget)
        self._maker = LaneMaker(settings, own, browser, new_hub, servers, modules)
        self._spares = SpareLanes(self._maker)
        self._project = settings.project
        self._tickets = tickets
        self._broker = broker
        self._turn = asyncio.Lock()

    async def sweep(self, asked: Sweep, source: Source, listener: Listener) -> Swept:
        if asked.only:
            return await self._repeat(asked, source, listener)
        memory = Memory(self._project, asked) if asked.scope == "app" else None
        if memory:
            await memory.recall()
        try:
            return await self._sweep(asked, source, listener, Repeats([], {}), memory)
        except _TooNarrow as doubt:
            assert memory
            memory.widen(str(doubt))
            return await self._sweep(asked, source, listener, Repeats([], {}), memory)

    async def _repeat(self, asked: Sweep, source: Source, listener: Listener) -> Swept:
        repeats = Repeats(asked.only or [], kept_findings(self._project))
        try:
            findings = asked.model_copy(update={"only": repeats.ids})
            return await self._sweep(findings, source, listener, repeats)
        except UnknownId:
            if repeats.are_all_known or source.guard.may_write:
                raise
            # A problem that another machine has found is known only once its findings are.
            whole = await self.sweep(asked.model_copy(update={"only": None}), source, listener)
            if swept := narrowed(whole, asked.only or []):
                return swept
            raise

    async def _sweep(
        self,
        asked: Sweep,
        source: Source,
        listener: Listener,
        repeats: Repeats,
        memory: Memory | None = None,
    ) -> Swept:
        self._maker.modules.begin_sweep()
        source.guard.writing_pages = await asyncio.to_thread(pages_that_write, self._project)
        schemas = Schemas(self._project, asked.api_schema, may_ask=not self._maker.settings.replay)
        await schemas.read_the_projects()
        progress = Progress(listener)
        app, ledger = self._maker.settings.target, source.guard.ledger
        results = Results(
            asked, listener, progress, app, ledger, SourceFiles(self._project), repeats
        )
        if asked.save_evidence:
            results.evidence = state_folder(self._project) / EVIDENCE
            with explaining_state_errors(results.evidence):
                begin_file(results.evidence)
        listener.on_start(results.swept)
        session = UserSession(
            source.tab, source.pulse, self._tickets, self._maker.own, self._broker
        )
        results.notes = session.notes
        knowledge, preparer = Knowledge(), Preparer(schemas, asked.states, repeats.known)
        if memory:
            memory.carry_over(results, knowledge, preparer.nulls)
        if memory and memory.has_nothing_to_open:
            memory.finish(swept := results.swept(), results, knowledge, preparer.nulls)
            return swept
        try:
            async with AsyncExitStack() as on_exit:
                on_exit.callback(
                    lambda: keep_findings(
                        self._project, results.kept, are_whole=not (asked.only or asked.changed)
                    )
                )
                on_exit.callback(schemas.close)
                on_exit.enter_context(self._broker.during_a_sweep())
                await on_exit.enter_async_context(self._maker.browser.in_use())
                await self._maker.browser.running()  # First, so that the copy is fresh when used.
                lanes = LanePool(self._spares, session, progress)
                lanes.code_run = memory.code_run if memory else None
                on_exit.push_async_callback(lanes.close)
                plan = Plan(asked, lanes, progress, results, knowledge)
                screens = ScreenRecorder(
                    asked, source, lanes, session, progress, self._turn, preparer
                )
                health = PageHealth(asked, lanes, results)
                run = SweepRun(
                    asked, source, app, screens, health, plan, results, knowledge, memory
                )
                async with asyncio.timeout(asked.max_seconds) as limit:
                    await plan.carry_out(self._run(asked, run, repeats))
                await lanes.check_for_losses()
        except TimeoutError:
            if not limit.expired():
                raise
            return results.swept(f"The sweep reached its limit of {asked.max_seconds} s.")
        except Z1Error as error:
            if not (is_a_loss(error) and results.pages):
                raise
            lost, loss = _LOSSES[error.code]
            return results.swept(f"The sweep lost {lost}: {error.cause}. {error.remedy}", loss)
        swept = results.swept()
        if doubt := memory and memory.doubt_about(swept):
            raise _TooNarrow(doubt)
        _check_that_it_saw(asked, results, has_had_targets=plan.has_had_targets)
        if memory:
            memory.finish(swept, results, knowledge, preparer.nulls)
        return swept

    async def close(self) -> None:
        await self._maker.browser.close()

    async def _run(self, asked: Sweep, run: SweepRun, repeats: Repeats) -> None:
        if repeats.are_all_known:
            await run.repeat(repeats.known)
        elif asked.scope == "app":
            await run.sweep_the_app(self._project)
        else:
            await (run.sweep_the_page() if asked.scope == "page" else run.sweep_the_load())


def _check_that_it_saw(asked: Sweep, results: Results, *, has_had_targets: bool) -> None:
    """No findings must never mean that nothing was looked at."""
    judged = [each for each in results.all if each.verdict not in ("skipped", "unsure")]
    has_an_outcome = results.has_seen_a_broken_page or results.coverage.hindrance()
    is_shared = asked.share()[1] > 1 and (has_had_targets or has_an_outcome)
    is_about_pages = asked.states == ["healthy"] or results.repeats.standings
    if judged or is_shared or (is_about_pages and results.pages):
        return
    if first := next(iter(results.all), None):
        cause = f"no state of {results.url} could be judged; for {first.endpoint}: {first.reason}"
        raise Z1Error(Code.NOT_REACHED, cause, "Mend that, or sweep another page or state.")
    found = [each for each in results.coverage.entries if each.status == "gap"]
    gaps = "".join(list(dict.fromkeys(f"; {e.name or e.page}: {e.reason}" for e in found))[:5])
    if hindered := next((each for each in found if each.hindrance), None):
        raise Z1Error(
            Code.NOT_REACHED, f"the sweep judged no API request{gaps}", hindered.remedy or ""
        )
    what = "request that has such a state" if has_had_targets else "API request"
    cause = f"the sweep found no {'matching ' * bool(asked.match)}{what} from {results.url}{gaps}"
    remedies = (each.remedy for each in found if each.kind == "request" and each.remedy)
    remedy = next(remedies, "Pass `url` for another page, or `steps` that send one.")
    raise Z1Error(Code.NOT_FOUND, cause, remedy)
