"""The sweep."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from urllib.parse import unquote

from z1py.contract.errors import Code, Z1Error
from z1py.contract.steps import Move, labels_of
from z1py.contract.sweep import StopSweep, Sweep, SweepOperation, Swept
from z1py.contract.sweep_text import is_cut
from z1py.contract.timing import LOAD_SECONDS
from z1py.core.pages.destinations import destination
from z1py.hub.context import Context
from z1py.hub.handlers.launched_tabs import launched_only, tab_to_steer
from z1py.hub.handlers.screenshots import save_sweep_picture, save_sweep_report
from z1py.hub.invocation import Invocation
from z1py.hub.sweep_jobs import SweepJob
from z1py.page.dev_server_check import scheme_mistake
from z1py.page.navigation import await_dev_server
from z1py.page.tabs import Tab
from z1py.sweep.caller import Listener, Source
from z1py.sweep.endpoints import Endpoint
from z1py.sweep.lanes.blank_pages import page_with_agent
from z1py.sweep.safety.guard import Guard
from z1py.workspace.project_file import sweep_settings


async def handle(call: Invocation, asked: SweepOperation) -> Swept:
    jobs = call.context.sweep_jobs
    if isinstance(asked, StopSweep):
        return await _stop(jobs.latest(with_settings(call.context, asked.sweep)))
    asked = with_settings(call.context, asked)
    _check_steps(call, asked)
    job = (jobs.left_behind(asked) if call.is_over_mcp else None) or await _start(call, asked)
    if job.ended:
        call.notices.append(f"this sweep ended {time.monotonic() - job.ended:.0f} s ago")
    job.progress = call.progress
    try:
        swept = await asyncio.shield(job.task)
    except asyncio.CancelledError:
        job.progress = None
        if not job.goes_on:
            await job.stop()
        raise
    jobs.forget(job)
    return swept


def with_settings(context: Context, asked: Sweep) -> Sweep:
    return sweep_settings(context.settings.project).applied_to(asked)


def _check_steps(call: Invocation, asked: Sweep) -> None:
    if asked.steps:  # What is typed may be a password.
        call.audit.arguments["steps"] = [*labels_of([Move.given(step) for step in asked.steps])]
    selectors = [
        asked.trigger or "",
        *(each for step in asked.steps or () for each in step.selectors),
    ]
    if any(each.strip().startswith("@") for each in selectors):
        cause = "a ref belongs to your tab, and a sweep works in copies of it"
        raise Z1Error(Code.INVALID_ARGUMENT, cause, "Give the selector as text=, role= or CSS.")


async def _start(call: Invocation, asked: Sweep) -> SweepJob:
    context, tab = call.context, await tab_to_steer(call)
    if tab and not tab.document and call.client.lane:
        await _show_a_blank_page(call, tab)
    job = SweepJob(asked, goes_on=call.is_over_mcp and asked.scope != "load")
    keep = partial(save_sweep_picture, context)
    listener = Listener(job.tell, keep, partial(setattr, job, "so_far"))

    async def work() -> Swept:
        async with context.pause.guarding():
            swept = await sweep_from(
                context, tab if tab and tab.document else None, asked, listener
            )
        if call.is_over_mcp and (asked.scope == "app" or is_cut(swept)):
            swept.report = await save_sweep_report(context, swept)
        return swept

    context.sweep_jobs.add(job)
    job.start(work())
    return job


async def _show_a_blank_page(call: Invocation, tab: Tab) -> None:
    """A run's tab needs a page to give its state from. One of the app's would send its writes."""
    context = call.context
    with context.tickets.showing(page_with_agent()) as (path, _):
        launched_only(call, tab, "sweep").page.start_navigation(f"{context.own}{path}")
        await context.pulse.until(lambda: tab.document, LOAD_SECONDS)


async def _stop(job: SweepJob | None) -> Swept:
    if job is None or job.so_far is None:
        raise Z1Error(Code.NOT_FOUND, "the sweep was stopped before it had begun")
    await job.stop()
    return job.so_far("The sweep was stopped before its end.")


async def sweep_from(context: Context, tab: Tab | None, asked: Sweep, listener: Listener) -> Swept:
    if context.sweeper is None:
        raise Z1Error(Code.DENIED, "a lane cannot start a sweep")
    shown = tab.url if tab else ""
    path = asked.url and destination(asked.url, context.own, context.settings.target, shown)
    if asked.signed_out:
        page = destination(asked.signed_out, context.own, context.settings.target, "")
        asked = asked.model_copy(update={"signed_out": page})
    excluded = tuple(
        filter(None, (endpoint_named(context, e) for e in asked.exclude if "#/" not in e))
    )
    routes = (context.pattern(each.replace("#/", "/")) for each in asked.exclude)
    pages = tuple(each for each in routes if each.method is None)
    match = endpoint_named(context, asked.match)
    allowed = asked.allow_writes if isinstance(asked.allow_writes, list) else []
    guard = Guard(
        _exactly(context, asked.reads),
        _exactly(context, allowed),
        asked.allow_writes is True,
        excluded,
    )
    source = Source(tab, context.pulse, context.rules, path, match, guard, pages)
    await await_dev_server(context)
    context.sweeps_running += 1
    try:
        async with _at_rest(context, tab):
            return await context.sweeper().sweep(asked, source, listener)
    except Z1Error as error:
        if error.code != Code.DEV_SERVER_DOWN:
            raise
        raise await scheme_mistake(context.settings.target, context.captures) or error from None
    finally:
        context.sweeps_running -= 1


@asynccontextmanager
async def _at_rest(context: Context, tab: Tab | None) -> AsyncIterator[None]:
    """With no GPU, one spinner in a launched tab takes half a core from the sweep."""

    async def hold(*, is_held: bool) -> None:
        with suppress(Z1Error):  # The tab has gone.
            if launched := context.browser.find(tab):
                await launched.page.hold_animations(is_held=is_held)

    await hold(is_held=True)
    try:
        yield
    finally:
        await asyncio.shield(hold(is_held=False))


def _exactly(context: Context, matches: list[str]) -> tuple[Endpoint, ...]:
    """To allow `POST /orders` is not to allow `POST /orders/7/pay`."""
    named = (endpoint_named(context, each.replace("/#/", "/"), exact=True) for each in matches)
    return tuple(filter(None, named))


def endpoint_named(context: Context, match: str | None, *, exact: bool = False) -> Endpoint | None:
    if not match:
        return None
    return Endpoint(
        context.pattern(match, exact=exact), unquote(match.partition("#")[2]).strip() or None
    )
