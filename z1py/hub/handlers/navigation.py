"""Navigating and reloading."""

from typing import assert_never

from z1py.contract.effects import Changes, Effects, Settle
from z1py.contract.errors import Code, Z1Error
from z1py.contract.navigation import BrowserOperation, Go, Navigate, Reload
from z1py.contract.operation import Result
from z1py.contract.rules import EmptyCache
from z1py.core.destinations import destination
from z1py.hub.effects import EffectWatch
from z1py.hub.handlers.launched_tabs import steer, tab_to_steer
from z1py.hub.invocation import Invocation, document_of
from z1py.hub.tabs import Tab

_HISTORY_STEPS = {"back": -1, "forward": 1}


async def handle(call: Invocation, operation: BrowserOperation) -> Result:
    match operation:
        case Navigate():
            return await navigate(call, operation.url)
        case Reload():
            tab = await call.tab()
            if operation.bypass_cache:
                await document_of(tab).ask(EmptyCache())
            return await go(call, tab, Go(), "reloaded")
        case _:
            assert_never(operation)


async def navigate(call: Invocation, url: str) -> Effects:
    context = call.context
    if (direction := url.strip().lower()) in _HISTORY_STEPS:
        step = Go(history=_HISTORY_STEPS[direction])
        return await go(
            call, await tab_to_steer(call) or await call.tab(), step, f"went {direction}"
        )
    destination(url, "", context.own, context.settings.target)  # Refused before any tab is needed.
    did = "navigated"
    tab = await tab_to_steer(call)
    if tab is None:
        launched = await context.browser.open()
        tab = steer(call, launched)
        did = f"opened tab {tab.id} in headless {launched.browser.name} and navigated"
    step = Go(url=destination(url, tab.url, context.own, context.settings.target))
    return await go(call, tab, step, did)


async def go(call: Invocation, tab: Tab, step: Go, did: str) -> Effects:
    watch = EffectWatch(call.context, tab)
    launched = call.context.browser.find(tab)
    if launched and not tab.document and step.url:
        launched.page.start_navigation(step.url)
        changes = Changes(navigating=True)
    else:
        changes = await _go_from_page(tab, step)
    effects = await watch.effects(did, changes)
    if changes.navigating and not watch.arrived:
        _explain_absence(effects, tab)
    elif tab.title:
        effects.did += f': "{tab.title}"'
    return effects


async def _go_from_page(tab: Tab, step: Go) -> Changes:
    document = document_of(tab)
    try:
        if not (await document.ask(step)).leaves_document:
            return await document.ask(Settle())
    except Z1Error as error:
        if error.code != Code.NAVIGATED:
            raise
    return Changes(navigating=True)


def _explain_absence(effects: Effects, tab: Tab) -> None:
    if any(request.stalled for request in effects.requests):
        effects.did = "navigating; a rule keeps the page waiting"
        return
    fetched = "; ".join(request.line() for request in effects.requests[:3])
    state = "still shows the old page" if tab.document else "no longer shows a page of the app"
    raise Z1Error(
        Code.TIMEOUT if tab.document else Code.NO_TAB,
        f"no new page connected, and tab {tab.id} {state}" + (f" ({fetched})" if fetched else ""),
        "Only HTML pages get Z1's agent; a download, or a prompt before leaving, also stops it.",
    )
